package org.varve.formats;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The one strict, streaming tokenizer for NEXUS and Newick. */
final class Tokenizer {
    static final int END = -1;

    private final Reader reader;
    private final String file;
    private final char[] buffer = new char[1 << 14];
    private final StringBuilder comments = new StringBuilder();
    private final StringBuilder word = new StringBuilder();
    private int position;
    private int filled;
    private int line = 1;
    private boolean outside;

    Tokenizer(Source source) {
        this(source.name(), new StringReader(source.text()));
    }

    Tokenizer(String file, Reader reader) {
        this.file = file;
        this.reader = reader;
        if (peekRaw() == '\uFEFF') {
            take();
        }
    }

    /** Runs a reader, and reports a fault at the very end of the text as the file being cut short. */
    void tolerateCut(Runnable reading, Consumer<InputException> cutShort) {
        try {
            reading.run();
        } catch (InputException e) {
            while (isBlank(peekRaw())) {
                take();
            }
            if (outside || peekRaw() != END) {
                throw e;
            }
            cutShort.accept(e);
        }
    }

    /** Runs a consumer of what was read, whose faults are never a sign that the file was cut. */
    boolean outsideReader(BooleanSupplier consumer) {
        outside = true;
        boolean result = consumer.getAsBoolean();
        outside = false;
        return result;
    }

    int line() {
        return line;
    }

    Location here() {
        return new Location(file, line);
    }

    /** The next character, whatever it is. */
    int peekRaw() {
        if (position == filled) {
            try {
                filled = Math.max(0, reader.read(buffer));
            } catch (IOException e) {
                throw here().error("The file cannot be read (" + e.getMessage() + ").", "Check that it is whole.");
            }
            position = 0;
        }
        return position < filled ? buffer[position] : END;
    }

    int take() {
        int c = peekRaw();
        if (c != END) {
            position++;
            line += c == '\n' ? 1 : 0;
        }
        return c;
    }

    static boolean isBlank(int c) {
        return c >= 0 && (c <= ' ' || c > '~') && (Character.isWhitespace(c) || Character.isSpaceChar(c));
    }

    /** The next character after blanks and comments. */
    int peek() {
        while (peekInLine() == '\n') {
            take();
        }
        return peekRaw();
    }

    /** The same, but a line's end counts as a character. */
    int peekInLine() {
        while (true) {
            int c = peekRaw();
            if (c == '[') {
                readComment();
            } else if (c != '\n' && isBlank(c)) {
                take();
            } else {
                return c;
            }
        }
    }

    private void readComment() {
        Location start = here();
        take();
        comments.append(comments.isEmpty() ? "" : " ");
        for (int depth = 1; ; ) {
            int from = position;
            while (position < filled
                    && buffer[position] != '['
                    && buffer[position] != ']'
                    && buffer[position] != '\n') {
                position++;
            }
            comments.append(buffer, from, position - from);
            int c = take();
            if (c == END) {
                throw start.error(
                        "A comment starts here and never ends.", "Close it with ']'. Was the file cut short?");
            }
            depth += c == '[' ? 1 : c == ']' ? -1 : 0;
            if (depth == 0) {
                return;
            }
            comments.append((char) c);
        }
    }

    /** The comments passed since the last call. */
    String takeComments() {
        String text = comments.isEmpty() ? "" : comments.toString();
        comments.setLength(0);
        return text;
    }

    boolean accept(char punctuation) {
        boolean found = peek() == punctuation;
        if (found) {
            take();
        }
        return found;
    }

    void expect(char punctuation, String where) {
        if (!accept(punctuation)) {
            throw unexpected("'" + punctuation + "' " + where);
        }
    }

    InputException unexpected(String wanted) {
        int c = peek();
        return c == END
                ? here().error("The file ends where " + wanted + " should be.", "It seems cut short: restore its end.")
                : here().error("Expected " + wanted + ", but found '" + (char) c + "'.", "Correct the line.");
    }

    /** A quoted word, or the characters up to a blank, a comment or one of {@code stops}. It may be empty. */
    String word(String stops) {
        int c = peek();
        if (c == '\'' || c == '"') {
            return quoted(false);
        }
        word.setLength(0);
        while (c != END && c != '[' && !isBlank(c) && stops.indexOf(c) < 0) {
            // Digits and points end no word, and are most of a tree sample.
            int from = position++;
            while (position < filled
                    && ((buffer[position] >= '0' && buffer[position] <= '9') || buffer[position] == '.')) {
                position++;
            }
            if (word.isEmpty() && position < filled && stops.indexOf(buffer[position]) >= 0) {
                return new String(buffer, from, position - from);
            }
            word.append(buffer, from, position - from);
            c = peekRaw();
        }
        return word.toString();
    }

    /** A number that must be there. Most of a tree sample is numbers, so they are read where they lie in the buffer. */
    double number(String stops, String wanted) {
        peek();
        int end = position;
        while (end < filled && isInNumber(buffer[end])) {
            end++;
        }
        double value = end < filled && stops.indexOf(buffer[end]) >= 0
                ? Numbers.read(buffer, position, end - position)
                : Double.NaN;
        if (Double.isFinite(value)) {
            position = end;
            return value;
        }
        String text = word(stops, wanted);
        return here().blame(() -> Numbers.parse(text));
    }

    private static boolean isInNumber(char c) {
        return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == 'e' || c == 'E';
    }

    /** A word that must be there. */
    String word(String stops, String wanted) {
        String text = word(stops);
        if (text.isEmpty()) {
            throw unexpected(wanted);
        }
        return text;
    }

    /** Passes a word of free text, which in quotes may span lines. */
    void skipWord(String stops) {
        if (peek() == '\'' || peek() == '"') {
            quoted(true);
        } else {
            word(stops);
        }
    }

    /** The rest of the line as it stands, quotes and brackets included. */
    String restOfLine() {
        word.setLength(0);
        while (peekRaw() != '\n' && peekRaw() != '\r' && peekRaw() != END) {
            word.append((char) take());
        }
        return word.toString();
    }

    private String quoted(boolean spansLines) {
        Location start = here();
        int quote = take();
        word.setLength(0);
        while (true) {
            int c = take();
            if (c == END || (c == '\n' && !spansLines)) {
                throw start.error(
                        "A quotation mark opens " + Spelling.quote(word.toString())
                                + " and is not closed on this line.",
                        "Close it. A quotation mark inside a name is written twice.");
            }
            if (c == quote) {
                if (peekRaw() != quote) {
                    return word.toString();
                }
                take();
            }
            word.append((char) c);
        }
    }
}
