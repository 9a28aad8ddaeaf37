package org.varve.api;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.zip.GZIPInputStream;

/**
 * The text of a file.
 *
 * @param name how messages call it
 * @param text without a byte order mark, and with every line ended by a line feed alone
 * @param original exactly as it was saved; for a packed file, its mark and then its bytes in Base64
 */
public record Source(String name, String text, String original) {
    private static final String ARCHIVE = "PK\u0003\u0004";
    private static final String GZIP = "\u001f\u008b";

    /** The most bytes that a file may have, unpacked. */
    public static final int LARGEST = 1 << 30;

    public Source(String name, String original) {
        this(name, plain(original), original);
    }

    private static String plain(String saved) {
        return (saved.startsWith("\uFEFF") ? saved.substring(1) : saved)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /**
     * A file's content, which is unpacked if it is gzipped. A ZIP archive, such as a workbook, is carried as text that
     * no format for text recognises.
     */
    public static Source of(String name, byte[] content) {
        String start = new String(content, 0, Math.min(4, content.length), StandardCharsets.ISO_8859_1);
        if (start.startsWith(GZIP)) {
            return new Source(
                    name,
                    plain(new String(unpack(name, content), StandardCharsets.UTF_8)),
                    GZIP + Base64.getEncoder().encodeToString(content));
        }
        return new Source(
                name,
                start.equals(ARCHIVE)
                        ? ARCHIVE + Base64.getEncoder().encodeToString(content)
                        : new String(content, StandardCharsets.UTF_8));
    }

    private static byte[] unpack(String name, byte[] content) {
        Location file = new Location(name, 0);
        try (InputStream counted = new GZIPInputStream(new ByteArrayInputStream(content), 1 << 16);
                InputStream kept = new GZIPInputStream(new ByteArrayInputStream(content), 1 << 16)) {
            // Measured first, so that a small file cannot fill the memory.
            if (counted.skip(LARGEST + 1L) > LARGEST) {
                throw file.error("Unpacked, the file is over the limit of 1 GiB.", "Split it into several files.");
            }
            return kept.readAllBytes();
        } catch (IOException e) {
            throw file.error(
                    "The gzipped file cannot be unpacked (" + e.getMessage() + ").", "Check that it is whole.");
        }
    }

    public boolean isArchive() {
        return original.startsWith(ARCHIVE);
    }

    /** The file as it was saved. */
    public byte[] bytes() {
        String mark = isArchive() ? ARCHIVE : GZIP;
        return original.startsWith(mark)
                ? Base64.getDecoder().decode(original.substring(mark.length()))
                : original.getBytes(StandardCharsets.UTF_8);
    }

    public Location at(int line) {
        return new Location(name, line);
    }

    /** The file as a whole. */
    public Location location() {
        return at(0);
    }
}
