package org.varve.formats;

import org.varve.api.Location;
import org.varve.api.Source;

/** The characters of a TNT file. Unlike in NEXUS, brackets hold states and not comments. */
final class TntScanner {
    private final Tokenizer in;

    TntScanner(Source source) {
        in = new Tokenizer(source);
    }

    Location here() {
        return in.here();
    }

    /** The next character after blanks, of which a line's end is one only if {@code acrossLines}. */
    int peek(boolean acrossLines) {
        while (Tokenizer.isBlank(in.peekRaw()) && (acrossLines || in.peekRaw() != '\n')) {
            in.take();
        }
        return in.peekRaw();
    }

    char take() {
        return (char) in.take();
    }

    boolean accept(char sign) {
        boolean found = peek(true) == sign;
        if (found) {
            in.take();
        }
        return found;
    }

    /** The characters up to a blank or one of {@code stops}. It may be empty. */
    String word(String stops) {
        StringBuilder word = new StringBuilder();
        for (int c = peek(true);
                c != Tokenizer.END && !Tokenizer.isBlank(c) && stops.indexOf(c) < 0;
                c = in.peekRaw()) {
            word.append(take());
        }
        return word.toString();
    }

    /** The text up to a sign, which is passed. Only a last command may lack its ';'. */
    String upTo(char sign) {
        Location start = here();
        StringBuilder text = new StringBuilder();
        for (int c = in.take(); c != sign; c = in.take()) {
            if (c == Tokenizer.END && sign == ';') {
                break;
            }
            if (c == Tokenizer.END) {
                throw start.error(
                        "The file ends before the closing " + sign + ".",
                        "Close what this line opens. Was the file cut short?");
            }
            text.append((char) c);
        }
        return text.toString();
    }
}
