package org.varve.setup;

import java.util.Collection;
import java.util.stream.Collectors;

/** Values as TOML has them. */
final class Toml {
    private Toml() {}

    static String text(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cc}", " ") + '"';
    }

    static String list(Collection<String> values) {
        return values.stream().map(Toml::text).collect(Collectors.joining(", ", "[", "]"));
    }

    static String comment(String words) {
        return "# " + words.replaceAll("\\p{Cc}", " ") + "\n";
    }
}
