package org.varve.text;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Patterns in which {@code *} stands for any text and {@code ?} for one character. */
public final class Globs {
    private Globs() {}

    public static boolean isGlob(String text) {
        return text.contains("*") || text.contains("?");
    }

    public static Predicate<String> matcher(String glob) {
        String regex = Pattern.quote(glob.replaceAll("\\*+", "*"))
                .replace("*", "\\E.*\\Q")
                .replace("?", "\\E.\\Q");
        return Pattern.compile(regex).asMatchPredicate();
    }
}
