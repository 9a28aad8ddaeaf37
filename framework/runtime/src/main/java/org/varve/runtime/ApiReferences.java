package org.varve.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.osgi.framework.Bundle;
import org.varve.api.Provider;

/**
 * Finds the types of the API that a bundle names and that no longer exist. A package that has lost types is still exported
 * under its older version, for the plug-ins that use none of those, so such a bundle would resolve and fail in mid-run.
 */
final class ApiReferences {
    /** A class file spells each type out, and what follows it there is a semicolon, a bracket or a control character. */
    private static final Pattern TYPE = Pattern.compile("org/varve/(?:api|phylo)/(?:[a-z]+/)*[A-Z][\\w$]*");

    private ApiReferences() {}

    static SortedSet<String> missingFor(Bundle bundle) {
        SortedSet<String> missing = new TreeSet<>();
        Enumeration<URL> classes = bundle.findEntries("/", "*.class", true);
        while (classes != null && classes.hasMoreElements()) {
            try (InputStream file = classes.nextElement().openStream()) {
                TYPE.matcher(new String(file.readAllBytes(), StandardCharsets.ISO_8859_1))
                        .results()
                        .map(MatchResult::group)
                        .filter(type -> Provider.class.getResource("/" + type + ".class") == null)
                        .forEach(type -> missing.add(type.replace('/', '.').replace('$', '.')));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return missing;
    }
}
