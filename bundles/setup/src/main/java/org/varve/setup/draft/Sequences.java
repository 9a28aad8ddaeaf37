package org.varve.setup.draft;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.domain.CharacterMatrix;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;

/**
 * Aligned letters or, for morphology, codes.
 *
 * @param rows by taxon, all of one length
 * @param characters for morphology, one for each column; otherwise none
 */
public record Sequences(Alphabet alphabet, Map<String, String> rows, List<DiscreteCharacter> characters) {
    public Sequences(Alphabet alphabet, Map<String, String> rows) {
        this(alphabet, rows, List.of());
    }

    /** The cells of morphology. */
    public CharacterMatrix matrix() {
        Map<String, int[]> cells = new LinkedHashMap<>();
        rows.forEach((taxon, row) -> cells.put(
                taxon,
                IntStream.range(0, row.length())
                        .map(site -> characters.get(site).stateSet(row.charAt(site)))
                        .toArray()));
        return new CharacterMatrix(characters, cells);
    }

    /** The symbols that say nothing, of which the first fills a missing row. */
    private String missing() {
        return switch (alphabet) {
            case DNA -> "-?NXnx";
            case PROTEIN -> "-?Xx*";
            case STANDARD -> Character.toString(alphabet.missing());
        };
    }

    boolean hasData(String taxon) {
        return rows.getOrDefault(taxon, "").chars().anyMatch(symbol -> missing().indexOf(symbol) < 0);
    }

    /** Whether every cell is missing, as in the dummy matrix of a study that has only ages. */
    public boolean isBlank() {
        return rows.keySet().stream().noneMatch(this::hasData);
    }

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
        return new Sequences(
                alphabet,
                kept,
                characters.isEmpty()
                        ? characters
                        : Arrays.stream(chosen).mapToObj(characters::get).toList());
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
                                        part.rows.get(taxon),
                                        () -> part.missing().substring(0, 1).repeat(part.sites())))
                                .collect(Collectors.joining())));
        return new Sequences(
                parts.get(0).alphabet,
                whole,
                parts.stream().flatMap(part -> part.characters.stream()).toList());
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
        if (alphabet == Alphabet.STANDARD) {
            return characters.stream().anyMatch(character -> !character.sets().isEmpty());
        }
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
