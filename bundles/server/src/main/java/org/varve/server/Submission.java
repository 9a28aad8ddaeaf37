package org.varve.server;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.varve.api.InputException;
import org.varve.text.Json;
import org.varve.text.Words;

/** What a client asks to run. The name may be empty. */
record Submission(String name, List<String> words) {
    private static final int LONGEST_NAME = 200;
    private static final String MEND =
            "Send {\"words\": [\"date\", \"analysis.toml\"]}, or {\"line\": \"date analysis.toml\"}.";

    /** The words of a line follow those that are given one by one. */
    static Submission parse(String json) {
        Map<String, Object> body;
        try {
            body = Objects.requireNonNullElse(Json.read(json), Map.of());
        } catch (IOException e) {
            throw new InputException("The body is no JSON object.", MEND);
        }
        if (!Set.of("name", "words", "line").containsAll(body.keySet())
                || !(body.getOrDefault("name", "") instanceof String name)
                || !(body.getOrDefault("line", "") instanceof String line)
                || !(body.getOrDefault("words", List.of()) instanceof List<?> listed)
                || !listed.stream().allMatch(String.class::isInstance)
                || (listed.isEmpty() && line.isBlank())) {
            throw new InputException("The body is not one command.", MEND);
        }
        if (name.length() > LONGEST_NAME) {
            throw new InputException("A job's name may have " + LONGEST_NAME + " characters.", "Shorten it.");
        }
        Words typed = Words.split(line);
        if (!typed.rest().isEmpty()) {
            throw new InputException(
                    "A job is one command, without | > ; or &.", "Put a word that has such a sign in quotes.");
        }
        List<String> words =
                new ArrayList<>(listed.stream().map(String::valueOf).toList());
        words.addAll(typed.words());
        return new Submission(name.strip(), words);
    }
}
