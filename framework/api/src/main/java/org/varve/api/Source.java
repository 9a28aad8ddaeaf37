package org.varve.api;

/**
 * The text of a file.
 *
 * @param name how messages call it
 * @param text without a byte order mark, and with every line ended by a line feed alone
 * @param original exactly as it was saved
 */
public record Source(String name, String text, String original) {
    public Source(String name, String original) {
        this(
                name,
                (original.startsWith("\uFEFF") ? original.substring(1) : original)
                        .replace("\r\n", "\n")
                        .replace('\r', '\n'),
                original);
    }

    public Location at(int line) {
        return new Location(name, line);
    }

    /** The file as a whole. */
    public Location location() {
        return at(0);
    }
}
