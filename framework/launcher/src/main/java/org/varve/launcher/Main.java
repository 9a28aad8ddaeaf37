package org.varve.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.osgi.framework.BundleException;

/** Starts the framework, passes it the arguments, and returns the exit status. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("varve.begun", Long.toString(System.nanoTime()));
        PrintWriter out = writer(FileDescriptor.out);
        PrintWriter err = writer(FileDescriptor.err);
        int status = 1;
        try (Microkernel kernel = new Microkernel(Path.of(System.getProperty("varve.home", ".")), plugins(), err)) {
            status = kernel.commandLine().run(out, err, arguments);
        } catch (IOException | BundleException | IllegalStateException e) {
            err.println("varve could not start: " + (e.getClass() == IOException.class ? e.getMessage() : e));
        }
        out.flush();
        err.flush();
        System.exit(status == 0 && out.checkError() ? 1 : status);
    }

    private static Path plugins() {
        Map<String, String> environment = System.getenv();
        return Path.of(environment.getOrDefault(
                        "VARVE_PLUGINS",
                        environment.getOrDefault("HOME", System.getProperty("user.home")) + "/.varve/plugins"))
                .toAbsolutePath();
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), true);
    }
}
