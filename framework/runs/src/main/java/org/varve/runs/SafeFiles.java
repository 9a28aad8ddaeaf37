package org.varve.runs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Writes files so that a crash or a full disk leaves either the old content or the new. */
public final class SafeFiles {
    private SafeFiles() {}

    public static void replace(Path file, String text) {
        replace(file, text.getBytes(StandardCharsets.UTF_8));
    }

    public static void replace(Path file, byte[] content) {
        write(file, channel -> writeFully(channel, ByteBuffer.wrap(content)));
    }

    /** Writes a text that is too large to hold, from its pieces. */
    public static void replace(Path file, Consumer<Consumer<String>> pieces) {
        write(file, channel -> {
            PrintWriter out = new PrintWriter(Channels.newWriter(channel, StandardCharsets.UTF_8));
            pieces.accept(out::print);
            if (out.checkError()) {
                throw new IOException("the disk may be full");
            }
        });
    }

    private interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    private static void write(Path file, Content content) {
        Path draft = file.resolveSibling("." + file.getFileName() + ".part");
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            try (FileChannel channel = FileChannel.open(
                    draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                content.writeTo(channel);
                channel.force(false);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            draft.toFile().delete();
            throw failure(file, e);
        }
    }

    public static void writeFully(FileChannel channel, ByteBuffer content) throws IOException {
        while (content.hasRemaining()) {
            channel.write(content);
        }
    }

    public static UncheckedIOException failure(Path file, IOException cause) {
        return new UncheckedIOException("Cannot write " + file + " (" + cause.getMessage() + ").", cause);
    }
}
