package org.varve.formats;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;

/**
 * A tree log without the half trees that a killed sampler leaves, when it is resumed and writes on. Half a tree may end
 * anywhere, even inside a comment, so it is found by its line before any token is read. Lines keep their numbers.
 */
final class TornRecords extends Reader {
    /** How a format's records are known. */
    enum Layout {
        NEXUS,
        NEWICK,
        TABBED
    }

    private static final Pattern TREE_COMMAND = Pattern.compile("(?i)tree\\s++[\\w.]++\\s*+(?:\\[[^\\]]*+\\]\\s*+)*+=");

    private final BufferedReader lines;
    private final Layout layout;
    private final Deque<Integer> torn = new ArrayDeque<>();
    private @Nullable String ahead;
    private String current = "";
    private int position;
    private int line;
    private boolean afterRecord;
    private boolean lineEndDue;

    TornRecords(Reader text, Layout layout) {
        this.layout = layout;
        lines = new BufferedReader(
                new FilterReader(text) {
                    @Override
                    public int read(char[] buffer, int offset, int length) throws IOException {
                        try {
                            return in.read(buffer, offset, length);
                        } catch (EOFException e) {
                            // A gzip stream that was cut ends like any other file that was.
                            return -1;
                        }
                    }
                },
                1 << 16);
    }

    /** Tells of the half trees up to a line. */
    void report(String file, int reached, Consumer<InputException> cutShort) {
        while (!torn.isEmpty() && torn.element() <= reached) {
            cutShort.accept(new Location(file, torn.remove())
                    .error("The tree breaks off, and another follows it.", "Remove the half tree."));
        }
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        while (position == current.length()) {
            if (lineEndDue) {
                lineEndDue = false;
                buffer[offset] = '\n';
                return 1;
            }
            String text = line == 0 ? lines.readLine() : ahead;
            if (text == null) {
                return -1;
            }
            line++;
            ahead = lines.readLine();
            current = whole(text, ahead == null ? "" : ahead);
            lineEndDue = ahead != null;
            position = 0;
        }
        int count = Math.min(length, current.length() - position);
        current.getChars(position, position + count, buffer, offset);
        position += count;
        return count;
    }

    /** What is left of a line without its half tree. */
    private String whole(String text, String next) {
        boolean open = !text.endsWith(";") && text.indexOf(';') < 0;
        int start = switch (layout) {
            case NEXUS -> lastCommand(text, open, next);
            case NEWICK -> open && afterRecord && text.startsWith("(") && isTree(next) ? text.length() : 0;
            case TABBED -> open && afterRecord && !text.isBlank() && next.contains(";") ? text.length() : 0;
        };
        afterRecord = !open || (afterRecord && (start > 0 || text.isBlank()));
        if (start > 0) {
            torn.add(line);
        }
        return text.substring(start);
    }

    /** Where a tree command starts before the one that opens this line has ended; 0 if none does. */
    private static int lastCommand(String text, boolean open, String next) {
        int indent = 0;
        while (indent < text.length() && text.charAt(indent) <= ' ') {
            indent++;
        }
        if (!text.regionMatches(true, indent, "tree ", 0, 5)) {
            return 0;
        }
        if (open && TREE_COMMAND.matcher(next.stripLeading()).lookingAt()) {
            return text.length();
        }
        // A sampler spells all its commands alike, and a plain search is far quicker than the pattern's.
        String word = text.substring(indent, indent + 5);
        int start = 0;
        for (int at = text.indexOf(word, indent + 5);
                at >= 0 && text.lastIndexOf(';', at) < 0;
                at = text.indexOf(word, at + 1)) {
            start = TREE_COMMAND.matcher(text).region(at, text.length()).lookingAt() ? at : start;
        }
        return start;
    }

    private static boolean isTree(String text) {
        return text.startsWith("(")
                && text.contains(";")
                && text.chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() == 0;
    }

    /** The text belongs to the caller. */
    @Override
    public void close() {}
}
