package org.varve.server;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Links by which a browser opens a job's report without the token. Each is signed, serves for a few hours, and leads only to
 * the report and the files beside it. The report is sandboxed, so it runs no script and has no origin in common with the page.
 */
final class ReportLinks {
    static final String PREFIX = "/reports/";

    private static final String REPORT = "report.html";
    private static final Pattern LINK = Pattern.compile(PREFIX + "([^/]+)/([0-9a-f]+)/(.+)");
    private static final String ALGORITHM = "HmacSHA256";

    /** A link is renewed this often, and the last one stays valid. */
    private static final Duration PERIOD = Duration.ofHours(4);

    private final SecretKeySpec key;

    ReportLinks() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        key = new SecretKeySpec(secret, ALGORITHM);
    }

    /** Relative to the page; empty if the job has no report. */
    Optional<String> of(ServerJob job, Instant now) {
        return job.state().hasEnded() && Files.exists(results(job).resolve(REPORT))
                ? Optional.of(PREFIX.substring(1) + job.id + "/" + signature(job, period(now)) + "/" + REPORT)
                : Optional.empty();
    }

    private static Path results(ServerJob job) {
        return job.directory().resolve(ServerJob.RESULTS);
    }

    private static long period(Instant now) {
        return now.getEpochSecond() / PERIOD.toSeconds();
    }

    /** A later job with the same id has other links. */
    private String signature(ServerJob job, long period) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of()
                    .formatHex(mac.doFinal(
                            (job.id + " " + job.submitted() + " " + period).getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new AssertionError("every JDK has " + ALGORITHM, e);
        }
    }

    /** The file that a link leads to. It is a page, a figure or a table, and so never a snapshot's copy of an input. */
    Optional<Path> find(String path, JobQueue queue, Instant now) {
        Matcher link = LINK.matcher(path);
        if (!link.matches()) {
            return Optional.empty();
        }
        return queue.lookUp(link.group(1))
                .filter(job -> LongStream.of(period(now), period(now) - 1)
                        .anyMatch(period -> MessageDigest.isEqual(
                                signature(job, period).getBytes(StandardCharsets.UTF_8),
                                link.group(2).getBytes(StandardCharsets.UTF_8))))
                .flatMap(job -> Optional.of(job.inputs().permitted(results(job).resolve(link.group(3))))
                        .filter(file -> file.startsWith(results(job)) && Files.isRegularFile(file)))
                .filter(file -> file.toString().matches("(?s).*\\.(?:html|svg|tsv|tree|md|bib)"));
    }

    private static String nameOf(String path, JobQueue queue) {
        Matcher link = LINK.matcher(path);
        return link.matches() ? queue.lookUp(link.group(1)).map(ServerJob::name).orElse("") : "";
    }

    void send(String path, JobQueue queue, HttpServletResponse response) throws IOException {
        Optional<Path> file = find(path, queue, Instant.now());
        response.setHeader("Referrer-Policy", "no-referrer");
        response.setHeader(
                "Content-Security-Policy",
                "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; form-action 'none'");
        if (file.isEmpty()) {
            response.setStatus(HttpServletResponse.SC_NOT_FOUND);
            Routes.text(
                    response,
                    "text/plain",
                    "This link has expired, or leads to nothing. Open the report again from its job.\n");
        } else if (file.get().endsWith(REPORT)) {
            Routes.text(response, "text/html", Wording.html(Files.readString(file.get()), nameOf(path, queue)));
        } else {
            Uploads.send(file.get(), response);
        }
    }
}
