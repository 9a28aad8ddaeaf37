package org.varve.setup.draft;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.varve.text.Spelling;

/**
 * What an import did not carry over as it was. Each finding is a sentence, in which {@code {}} stands for its
 * subjects, so that the same thing found in many places is said once.
 */
public final class Findings {
    private enum Weight {
        AGES,
        MODEL,
        NOTE
    }

    private final Map<Weight, Map<String, Set<String>>> found = new EnumMap<>(Weight.class);

    /** A difference in the model that can move the ages. */
    public void change(String sentence, String... subjects) {
        add(Weight.AGES, sentence, subjects);
    }

    /** A difference in the model that sequences usually outweigh, such as the prior on kappa. */
    public void lesserChange(String sentence, String... subjects) {
        add(Weight.MODEL, sentence, subjects);
    }

    /** Something that leaves the model as it is. */
    public void note(String sentence, String... subjects) {
        add(Weight.NOTE, sentence, subjects);
    }

    private void add(Weight weight, String sentence, String... subjects) {
        found.computeIfAbsent(weight, key -> new LinkedHashMap<>())
                .computeIfAbsent(sentence, key -> new LinkedHashSet<>())
                .addAll(List.of(subjects));
    }

    /** All that alters the model, the gravest first. */
    public List<String> changes() {
        return Stream.concat(sentences(Weight.AGES), sentences(Weight.MODEL)).toList();
    }

    public List<String> notes() {
        return sentences(Weight.NOTE).toList();
    }

    private Stream<String> sentences(Weight weight) {
        return found.getOrDefault(weight, Map.of()).entrySet().stream()
                .map(entry -> entry.getKey()
                        .replace("{}", Spelling.list(entry.getValue()))
                        .replaceAll("\\p{Cc}", " "));
    }
}
