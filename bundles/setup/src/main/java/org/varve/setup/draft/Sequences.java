package org.varve.setup.draft;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;

/**
 * Aligned letters.
 *
 * @param rows by taxon, all of one length
 */
public record Sequences(Alphabet alphabet, Map<String, String> rows) {
    public int sites() {
        return rows.values().stream().findFirst().map(String::length).orElse(0);
    }

    /** These columns, counted from 0. */
    public Sequences columns(int[] chosen) {
        Map<String, String> kept = new LinkedHashMap<>();
        rows.forEach((taxon, row) -> {
            StringBuilder letters = new StringBuilder(chosen.length);
            for (int column : chosen) {
                letters.append(row.charAt(column));
            }
            kept.put(taxon, letters.toString());
        });
        return new Sequences(alphabet, kept);
    }

    /** One after another. A taxon that a part lacks is missing there. */
    public static Sequences joined(List<Sequences> parts) {
        if ((long) parts.get(0).rows.size()
                        * parts.stream().mapToLong(Sequences::sites).sum()
                > Limits.FILE_BYTES) {
            throw new InputException("The partitions hold over 1 GiB of letters.", "Import fewer sites.");
        }
        Map<String, String> whole = new LinkedHashMap<>();
        parts.stream()
                .flatMap(part -> part.rows.keySet().stream())
                .distinct()
                .forEach(taxon -> whole.put(
                        taxon,
                        parts.stream()
                                .map(part -> Objects.requireNonNullElseGet(
                                        part.rows.get(taxon), () -> "-".repeat(part.sites())))
                                .collect(Collectors.joining())));
        return new Sequences(parts.get(0).alphabet, whole);
    }

    /** The shares of the states among the unambiguous letters. None is 0. */
    public List<Double> frequencies() {
        double[] counts = new double[alphabet.states()];
        Arrays.fill(counts, 1e-6);
        rows.values()
                .forEach(row ->
                        row.chars().map(this::state).filter(state -> state >= 0).forEach(state -> counts[state]++));
        double total = Arrays.stream(counts).sum();
        return Arrays.stream(counts).map(count -> count / total).boxed().toList();
    }

    /** Whether any letter stands for some of the states, but not for all. */
    public boolean hasAmbiguities() {
        String partial = alphabet == Alphabet.DNA ? "RYKMSWBDHV" : "BZJ";
        return rows.values().stream()
                .flatMapToInt(String::chars)
                .anyMatch(letter -> partial.indexOf(Character.toUpperCase(letter)) >= 0);
    }

    private int state(int letter) {
        int upper = Character.toUpperCase(letter);
        return alphabet.letters().indexOf(alphabet == Alphabet.DNA && upper == 'U' ? 'T' : upper);
    }
}
