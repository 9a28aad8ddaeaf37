package org.varve.api;

import java.nio.charset.StandardCharsets;
import java.util.Base64;

/**
 * The text of a file.
 *
 * @param name how messages call it
 * @param text without a byte order mark, and with every line ended by a line feed alone
 * @param original exactly as it was saved
 */
public record Source(String name, String text, String original) {
    private static final String ARCHIVE = "PK\u0003\u0004";

    public Source(String name, String original) {
        this(
                name,
                (original.startsWith("\uFEFF") ? original.substring(1) : original)
                        .replace("\r\n", "\n")
                        .replace('\r', '\n'),
                original);
    }

    /** A file's content. A ZIP archive, such as a workbook, is carried as text that no format for text recognises. */
    public static Source of(String name, byte[] content) {
        boolean zip =
                content.length > 3 && content[0] == 'P' && content[1] == 'K' && content[2] == 3 && content[3] == 4;
        return new Source(
                name,
                zip
                        ? ARCHIVE + Base64.getEncoder().encodeToString(content)
                        : new String(content, StandardCharsets.UTF_8));
    }

    public boolean isArchive() {
        return original.startsWith(ARCHIVE);
    }

    /** The file as it was saved. */
    public byte[] bytes() {
        return isArchive()
                ? Base64.getDecoder().decode(original.substring(ARCHIVE.length()))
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
