package org.varve.server;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.varve.runs.Folders;

/** Lets in only requests that are meant for this server, from its own page or from no page, and that have the token. */
final class Gate {
    static final String TOKEN_FILE = "token";
    private static final int TOKEN_BYTES = 24;

    private final Set<String> names;
    private final byte[] expected;

    Gate(ServerSettings settings) throws IOException {
        names = settings.names();
        expected = ("Bearer " + token(settings.data())).getBytes(StandardCharsets.UTF_8);
    }

    /** The data folder's token, which is made if there is none, and which only its owner can read. */
    static String token(Path data) throws IOException {
        Path file = data.resolve(TOKEN_FILE);
        if (!Files.exists(file) || Files.readString(file).isBlank()) {
            byte[] secret = new byte[TOKEN_BYTES];
            new SecureRandom().nextBytes(secret);
            Folders.move(
                    Files.writeString(
                            Files.createTempFile(data, ".token", null),
                            HexFormat.of().formatHex(secret) + "\n"),
                    file);
        }
        return Files.readString(file).strip();
    }

    /** The Host guards against a name that is rebound to this machine, and the Origin against other sites' scripts. */
    void requireOwnHost(HttpServletRequest request) {
        String host = Objects.toString(request.getHeader("Host"), "").toLowerCase(Locale.ROOT);
        if (!names.contains(host.replaceFirst(":\\d+$", ""))) {
            throw new Refusal(
                    HttpServletResponse.SC_FORBIDDEN,
                    "This server does not answer to that host name. Its owner can add it with --names.");
        }
        String origin = request.getHeader("Origin");
        if (origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host)) {
            throw new Refusal(HttpServletResponse.SC_FORBIDDEN, "Pages from other sites cannot use this server.");
        }
    }

    boolean hasToken(HttpServletRequest request) {
        return MessageDigest.isEqual(
                expected,
                Objects.toString(request.getHeader("Authorization"), "").getBytes(StandardCharsets.UTF_8));
    }
}
