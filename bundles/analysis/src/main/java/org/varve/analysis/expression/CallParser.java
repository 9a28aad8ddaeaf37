package org.varve.analysis.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.api.density.Range;
import org.varve.host.Limits;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The grammar of expressions. Braces may stand for parentheses, as in MCMCTree. */
final class CallParser {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]*+");

    private final String text;
    private int position;

    CallParser(String text) {
        this.text = text.replace('\u00a0', ' ').replace('\u2212', '-');
    }

    Call whole() {
        Call call = call(0);
        skipBlanks();
        if (position < text.length()) {
            throw unexpected("the end");
        }
        return call;
    }

    private Call call(int depth) {
        if (depth > Limits.EXPRESSION_DEPTH) {
            throw new InputException(
                    "The expression is nested over the limit of " + Limits.EXPRESSION_DEPTH + " levels.",
                    "Write it as one flat mixture.");
        }
        String name = match(NAME).orElseThrow(() -> unexpected("a name such as lognormal"));
        List<Call.Argument> arguments = new ArrayList<>();
        List<Call.Weighted> parts = new ArrayList<>();
        String closer = accept("(") ? ")" : accept("{") ? "}" : "";
        if (!closer.isEmpty() && !accept(closer)) {
            do {
                Optional<String> key = match(NAME);
                if (key.isPresent() && !accept("=")) {
                    throw unexpected("'=' after " + key.get() + ", or a weight and ':' before it,");
                }
                double number = number();
                if (key.isEmpty() && accept(":")) {
                    parts.add(new Call.Weighted(number, call(depth + 1)));
                } else {
                    arguments.add(new Call.Argument(key.orElse(""), range(number)));
                }
            } while (accept(","));
            if (!accept(closer)) {
                throw unexpected("',' or '" + closer + "'");
            }
        }
        return new Call(name, arguments, parts);
    }

    private Range range(double min) {
        double max = accept("..") ? number() : min;
        if (max < min) {
            throw new InputException(
                    "The range " + Numbers.exact(min) + ".." + Numbers.exact(max) + " runs downward.",
                    "Write " + Numbers.exact(max) + ".." + Numbers.exact(min) + " if that is meant.");
        }
        return new Range(min, max);
    }

    private double number() {
        return Numbers.parse(match(Numbers.DECIMAL).orElseThrow(() -> unexpected("a number")));
    }

    private Optional<String> match(Pattern pattern) {
        skipBlanks();
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher.group());
    }

    private boolean accept(String symbol) {
        skipBlanks();
        boolean found = text.startsWith(symbol, position);
        position += found ? symbol.length() : 0;
        return found;
    }

    private void skipBlanks() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }

    private InputException unexpected(String wanted) {
        String found = position < text.length() ? "before " + Spelling.quote(text.substring(position)) : "at its end";
        return new InputException(
                "The expression " + Spelling.quote(text) + " needs " + wanted + " " + found + ".",
                "Write it like lognormal(offset=60, meanlog=2, sdlog=0.5) or mixture(2: B(1, 2), 1: B(3, 4)).");
    }
}
