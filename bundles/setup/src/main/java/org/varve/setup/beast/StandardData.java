package org.varve.setup.beast;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.domain.CharacterMatrix;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.setup.draft.Sequences;

/** BEAST 2's morphology, in which all characters of an alignment or a filter have one number of states. */
final class StandardData {
    static final String TYPES = "(?i)standard(?:Data)?|binary";

    private static final Pattern CELL = Pattern.compile("[{(][^})]*+[})]|\\S");

    private StandardData() {}

    /** Reads rows such as 01{01}?-. Without a stated number of states, the highest symbol gives it. */
    static Sequences read(Element data, Map<String, String> rows, int stated) {
        Map<String, int[]> cells = new LinkedHashMap<>();
        rows.forEach((taxon, row) -> cells.put(
                taxon,
                CELL.matcher(row)
                        .results()
                        .map(MatchResult::group)
                        .mapToInt(cell -> states(data, cell))
                        .toArray()));
        if (cells.values().stream().map(row -> row.length).distinct().count() != 1) {
            throw new ForeignData(data, "empty, or rows of different lengths");
        }
        return withStates(data, cells, stated, false);
    }

    /** 0 if the cell is missing. */
    private static int states(Element data, String cell) {
        int states = 0;
        for (char symbol : cell.replaceAll("[{}(),\\s?-]", "").toCharArray()) {
            if (symbol < '0' || symbol > '9') {
                throw new ForeignData(data, "characters with other states than the digits, such as '" + symbol + "'");
            }
            states |= 1 << (symbol - '0');
        }
        return states;
    }

    /** The same cells with at least so many states. Without {@code ambiguities}, a set of states is missing. */
    static Sequences recoded(Element data, Sequences sequences, int stated, boolean ordered, boolean ambiguities) {
        CharacterMatrix matrix = sequences.matrix();
        Map<String, int[]> cells = new LinkedHashMap<>();
        matrix.rows()
                .forEach((taxon, row) -> cells.put(
                        taxon,
                        IntStream.range(0, row.length)
                                .map(site -> row[site]
                                                        == matrix.characters()
                                                                .get(site)
                                                                .all()
                                                || (!ambiguities && Integer.bitCount(row[site]) > 1)
                                        ? 0
                                        : row[site])
                                .toArray()));
        return withStates(data, cells, stated, ordered);
    }

    /** The same cells with just so many states, if that is a number of them. A cell with any other is missing. */
    static Sequences within(Element data, Sequences sequences, int stated) {
        Map<String, int[]> cells = new LinkedHashMap<>();
        recoded(data, sequences, stated, false, true)
                .matrix()
                .rows()
                .forEach((taxon, row) -> cells.put(
                        taxon,
                        Arrays.stream(row)
                                .map(cell -> stated >= 2 && (long) cell >> stated != 0 ? 0 : cell)
                                .toArray()));
        return recoded(data, withStates(data, cells, stated, false), stated, false, true);
    }

    private static Sequences withStates(Element data, Map<String, int[]> cells, int stated, boolean ordered) {
        int seen = cells.values().stream().flatMapToInt(Arrays::stream).reduce(2, (a, b) -> a | b);
        DiscreteCharacter plain = new DiscreteCharacter(
                Math.max(stated, Integer.SIZE - Integer.numberOfLeadingZeros(seen)), ordered, List.of());
        List<Integer> sets = cells.values().stream()
                .flatMapToInt(Arrays::stream)
                .filter(cell -> Integer.bitCount(cell) > 1 && cell != plain.all())
                .distinct()
                .boxed()
                .toList();
        if (sets.size() > DiscreteCharacter.MOST_SETS) {
            throw new ForeignData(
                    data, "characters with over " + DiscreteCharacter.MOST_SETS + " different sets of states");
        }
        DiscreteCharacter character = new DiscreteCharacter(plain.states(), ordered, sets);
        Map<String, String> rows = new LinkedHashMap<>();
        cells.forEach((taxon, row) -> {
            StringBuilder codes = new StringBuilder();
            Arrays.stream(row)
                    .forEach(cell -> codes.append((char) character.codeOf(cell == 0 ? character.all() : cell)));
            rows.put(taxon, codes.toString());
        });
        return new Sequences(
                Alphabet.STANDARD,
                rows,
                Collections.nCopies(cells.values().iterator().next().length, character));
    }

    /** Whether these columns are the constant ones, one for each state, by which BEAUti writes Mkv. */
    static boolean areConstant(Sequences columns) {
        List<String> rows = columns.rows().values().stream().distinct().toList();
        return rows.size() == 1
                && Arrays.equals(
                        rows.get(0).chars().sorted().toArray(),
                        IntStream.range(0, columns.characters().get(0).states()).toArray());
    }
}
