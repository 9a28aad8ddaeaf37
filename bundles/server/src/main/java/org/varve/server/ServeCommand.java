package org.varve.server;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.Servlet;
import java.io.IOException;
import java.io.StringReader;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.host.Threads;
import org.varve.runs.RunOptions;
import org.varve.runs.SafeFiles;
import org.varve.text.Spelling;

/** Hands the settings to Config Admin, which starts Jetty and the queue, and waits. */
@Component
public final class ServeCommand implements Command {
    private static final Parameter<String> CONFIG = Parameter.text(
            "config",
            "FILE",
            "Settings as lines of NAME = VALUE, named as these options are. An option overrules the file.");
    private static final int USUAL_PORT = 8750;
    private static final int REQUEST_THREADS = 64;
    private static final Duration LOOK = Duration.ofMillis(100);
    private static final int LOOKS_TO_START = 600;

    private final BundleContext context;
    private final ConfigurationAdmin admin;

    @Activate
    public ServeCommand(BundleContext context, @Reference ConfigurationAdmin admin) {
        this.context = context;
        this.admin = admin;
    }

    @Override
    public String name() {
        return "serve";
    }

    @Override
    public String description() {
        return "Start the server: a JSON API and a web page.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.concat(Stream.of(CONFIG), ServerSettings.ALL.stream()).toList();
    }

    @Override
    public boolean isServed() {
        return false;
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        try {
            Arguments given = arguments
                    .only(ServerSettings.ALL)
                    .orElse(
                            arguments.has(CONFIG)
                                    ? read(job.inputs().read(Path.of(arguments.require(CONFIG))))
                                    : new Arguments(Map.of()));
            RunOptions.executor(given, job);
            Path data = job.directory()
                    .resolve(given.find(ServerSettings.DATA).orElse("varve-server"))
                    .normalize();
            if (!Files.isDirectory(data)) {
                Files.createDirectories(requireNonNull(data.getParent()));
                Files.createDirectory(
                        data, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            try (FileChannel lock =
                    FileChannel.open(data.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (lock.tryLock() == null) {
                    throw new InputException(
                            "Another server is using " + data + ".", "Stop it, or name another folder with --data.");
                }
                serve(given.with(ServerSettings.DATA, List.of(data.toString())), data, job);
            }
        } catch (IOException e) {
            throw new InputException("The server cannot start (" + e + ").", "Check --data, --host and --port.");
        }
        return new Report(Map.of(), "");
    }

    private static Arguments read(Source source) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(source.text()));
        List<String> known = ServerSettings.ALL.stream().map(Parameter::name).toList();
        for (String name : properties.stringPropertyNames()) {
            if (!known.contains(name)) {
                throw source.location()
                        .error(
                                "There is no setting named " + Spelling.quote(name) + ".",
                                Spelling.suggest(name, known));
            }
        }
        Arguments settings = ServerSettings.arguments(properties);
        ServerSettings.ALL.forEach(settings::all);
        return settings;
    }

    private void serve(Arguments settings, Path data, Job job) throws IOException {
        InetAddress address =
                InetAddress.getByName(settings.find(ServerSettings.HOST).orElse(ServerSettings.LOOPBACK));
        if (!address.isLoopbackAddress()) {
            if (settings.find(ServerSettings.NAMES).orElse("").isBlank()) {
                throw new InputException(
                        "Other machines could reach " + address.getHostAddress()
                                + ", but the server would answer to none of its names.",
                        "Give them with --names.");
            }
            job.notice(
                    "The server speaks plain HTTP, so the token can be read on the network. Put a proxy with TLS in front of it.");
        }
        int port;
        // Jetty only logs a port that is taken, so it is tried here first.
        try (ServerSocket trial =
                new ServerSocket(settings.find(ServerSettings.PORT).orElse(USUAL_PORT), 1, address)) {
            port = trial.getLocalPort();
        }
        String token = Gate.token(data);
        Configuration own = configure(
                ServerSettings.PID,
                settings.words().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().get(0))));
        try {
            await(() -> context.getServiceReference(Servlet.class) != null);
            ((ServerServlet) context.getService(context.getServiceReference(Servlet.class)))
                    .faults()
                    .forEach(job::notice);
            Configuration jetty = configure(
                    "org.apache.felix.http",
                    Map.of(
                            "org.apache.felix.http.enable",
                            "true",
                            "org.apache.felix.http.host",
                            address.getHostAddress(),
                            "org.osgi.service.http.port",
                            Integer.toString(port),
                            "org.apache.felix.http.jetty.threadpool.max",
                            Integer.toString(REQUEST_THREADS),
                            "org.apache.felix.http.jetty.sendServerHeader",
                            "false"));
            try {
                await(() -> Optional.ofNullable(
                                context.getServiceReference("org.osgi.service.servlet.runtime.HttpServiceRuntime"))
                        .map(runtime -> runtime.getProperty("osgi.http.endpoint"))
                        .filter(endpoints ->
                                Arrays.toString((String[]) endpoints).contains(":" + port))
                        .isPresent());
                String url = "http://"
                        + (address instanceof Inet6Address
                                ? "[" + address.getHostAddress().replace("0:0:0:0:0:0:0:1", "::1") + "]"
                                : address.getHostAddress())
                        + ":" + port + "/";
                SafeFiles.replace(data.resolve("address"), url + "\n");
                // A log may be read by others, and a terminal by its user alone.
                job.notice("Listening on " + url + (Boolean.getBoolean("varve.terminal") ? "#token=" + token : "")
                        + "\n  The token is in " + data.resolve(Gate.TOKEN_FILE));
                while (true) {
                    job.proceed();
                    Threads.pause(LOOK);
                }
            } finally {
                jetty.delete();
            }
        } finally {
            own.delete();
        }
    }

    private Configuration configure(String pid, Map<String, String> properties) throws IOException {
        Configuration configuration = admin.getConfiguration(pid, "?");
        configuration.update(FrameworkUtil.asDictionary(new HashMap<>(properties)));
        return configuration;
    }

    private static void await(BooleanSupplier ready) {
        for (int look = 0; !ready.getAsBoolean(); look++) {
            if (look == LOOKS_TO_START) {
                throw new IllegalStateException(
                        "The server did not start within a minute. Check that its port is free, and its data folder writable.");
            }
            Threads.pause(LOOK);
        }
    }
}
