package org.varve.analysis.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.varve.api.Inputs;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Spelling;

/**
 * The value of one key, as text.
 *
 * @param folder against which paths in it are resolved
 */
public record Setting(String key, List<String> values, Location location, Path folder) {
    public String text() {
        if (values.size() != 1) {
            throw location.error(key + " has " + values.size() + " values.", "Give it one.");
        }
        return values.get(0);
    }

    /** Runs work on the one value, and places any fault on this setting's line. */
    public <T> T parse(Function<String, T> parser) {
        return location.blame(() -> parser.apply(text()));
    }

    /** The value, which must be one of these words. */
    public String choice(String... words) {
        String word = text().toLowerCase(Locale.ROOT);
        if (!List.of(words).contains(word)) {
            throw location.error(
                    key + " cannot be " + Spelling.quote(text()) + ".", Spelling.suggest(word, List.of(words)));
        }
        return word;
    }

    public Source read(Inputs inputs) {
        return parse(path -> inputs.read(folder.resolve(path)));
    }
}
