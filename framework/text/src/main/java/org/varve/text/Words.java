package org.varve.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.varve.api.InputException;

/**
 * Splits a typed command line. Quotes group words, and so do parentheses and braces that follow a name; nothing else is
 * special, so a density expression or a charset arrives as it was typed.
 *
 * @param rest the line from its first bare {@code |}, {@code >}, {@code ;} or {@code &} on
 */
public record Words(List<String> words, String rest) {
    private static final Pattern OPERATOR = Pattern.compile("\\||>>?\\s|&\\s*$|;(?:\\s|$)");

    public static Words split(String line) {
        List<String> words = new ArrayList<>();
        int at = 0;
        while (true) {
            while (at < line.length() && Character.isWhitespace(line.charAt(at))) {
                at++;
            }
            if (at == line.length()
                    || OPERATOR.matcher(line).region(at, line.length()).lookingAt()) {
                return new Words(words, line.substring(at).strip());
            }
            StringBuilder word = new StringBuilder();
            at = readWord(line, at, word);
            words.add(word.toString());
        }
    }

    private static int readWord(String line, int start, StringBuilder word) {
        int depth = 0;
        int at = start;
        for (; at < line.length() && (depth > 0 || !Character.isWhitespace(line.charAt(at))); at++) {
            char c = line.charAt(at);
            if ((c == '\'' || c == '"') && (at == start || "=(, ".indexOf(line.charAt(at - 1)) >= 0)) {
                int end = line.indexOf(c, at + 1);
                if (end < 0) {
                    throw new InputException("A quotation mark is not closed.", "Close it.");
                }
                // Inside parentheses, the marks belong to the expression.
                word.append(depth > 0 ? line.substring(at, end + 1) : line.substring(at + 1, end));
                at = end;
            } else {
                depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
                word.append(c);
            }
        }
        if (depth != 0) {
            throw new InputException(
                    "The brackets in " + Spelling.quote(word.toString()) + " do not match.",
                    "Match them, or put the word in quotes.");
        }
        return at;
    }
}
