package org.varve.analysis.settings;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.Location;
import org.varve.text.Spelling;

/**
 * A key under {@code [partitions.NAME]}. A name may hold dots, so a key is read from its end.
 *
 * @param pattern a partition's name, or a glob
 * @param setting {@code substitution}, {@code clock}, or {@code priors.} and a parameter
 */
public record PartitionKey(String pattern, String setting) {
    public static final String TABLE = "partitions";
    public static final String SUBSTITUTION = "substitution";
    public static final String CLOCK = "clock";
    public static final String PRIORS = "priors.";

    private static final Pattern KEY =
            Pattern.compile("partitions\\.([\"']?)(.+?)\\1\\.(substitution|clock|priors\\.\\w+)");

    static boolean isUnderTable(String key) {
        return key.startsWith(TABLE + ".");
    }

    public static PartitionKey parse(String key, Location at) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw at.error(
                    "There is no setting named " + Spelling.quote(key) + ".",
                    Spelling.nearest(key.substring(key.lastIndexOf('.') + 1), List.of(SUBSTITUTION, CLOCK))
                                    .map(known -> "Did you mean " + Spelling.quote(known) + "? ")
                                    .orElse("")
                            + "A table [partitions.NAME] takes substitution, clock and priors.");
        }
        return new PartitionKey(parts.group(2), parts.group(3));
    }

    /** The key in full, without quotes. */
    public String key() {
        return TABLE + "." + pattern + "." + setting;
    }
}
