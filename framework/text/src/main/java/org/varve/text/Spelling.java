package org.varve.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Helps with names that were mistyped. */
public final class Spelling {
    private static final int LISTED = 12;
    private static final int LONGEST_QUOTE = 60;

    private Spelling() {}

    /** The nearest known name, if one is near enough to be what was meant. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        int allowed = Math.max(2, typed.length() / 3);
        return known.stream()
                .filter(name -> Math.abs(name.length() - typed.length()) <= allowed && distance(typed, name) <= allowed)
                .min(Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** A mend that suggests the nearest name, or else lists the known ones. */
    public static String suggest(String typed, Collection<String> known) {
        return nearest(typed, known)
                .map(name -> "Did you mean " + quote(name) + "?")
                .orElseGet(
                        () -> known.isEmpty() ? "There is none to choose from." : "Use one of: " + list(known) + ".");
    }

    /** The first few names, and how many more there are. */
    public static String list(Collection<String> names) {
        String first = names.stream().limit(LISTED).collect(Collectors.joining(", "));
        return names.size() > LISTED ? first + " and " + (names.size() - LISTED) + " more" : first;
    }

    /** A user's text for a message: in quotes, and cut short if it is long. */
    public static String quote(String text) {
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }

    /** The edit distance without regard to case, with a swap of neighbours as one edit. */
    static int distance(String first, String second) {
        String a = head(first);
        String b = head(second);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(change, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }

    private static String head(String name) {
        return name.substring(0, Math.min(200, name.length())).toLowerCase(Locale.ROOT);
    }

    /** A length of time, in the largest unit of which it has two. */
    public static String time(double seconds) {
        return seconds < 120
                ? (long) Math.ceil(seconds) + " s"
                : seconds < 7200
                        ? Math.round(seconds / 60) + " min"
                        : seconds < 172_800
                                ? Math.round(seconds / 3600) + " h"
                                : Math.round(seconds / 86_400) + " days";
    }
}
