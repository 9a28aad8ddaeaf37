package org.varve.report;

import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The templates of the page and of its figures. They escape all that is put in. */
final class Templates {
    private static final Map<String, Template> COMPILED = new ConcurrentHashMap<>();

    private Templates() {}

    static String fill(String name, Map<String, ?> values) {
        String text = COMPILED.computeIfAbsent(name, Templates::compile).execute(values);
        // XML has no way to write most control characters.
        return text.replaceAll("[\\p{Cc}\\uFFFE\\uFFFF&&[^\\n\\t]]", " ");
    }

    private static Template compile(String name) {
        try (Reader text = new InputStreamReader(
                requireNonNull(Templates.class.getResourceAsStream(name + ".mustache")), StandardCharsets.UTF_8)) {
            return Mustache.compiler().compile(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
