package org.varve.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's notes, with the repeats merged. */
final class Notes {
    private static final int MOST_ALIKE = 3;

    private Notes() {}

    /** Of many notes that differ only in their numbers and quoted names, the first stands for all. */
    static List<String> merged(List<?> notes) {
        return notes.stream()
                .map(String::valueOf)
                .collect(Collectors.groupingBy(
                        note -> note.replaceAll("\\B'[^']*'\\B|\\d+", "#"), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(alike -> alike.size() <= MOST_ALIKE
                        ? alike.stream()
                        : Stream.of(alike.get(0) + " run.json has " + (alike.size() - 1) + " more notes like this."))
                .toList();
    }
}
