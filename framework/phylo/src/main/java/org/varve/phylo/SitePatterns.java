package org.varve.phylo;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** The distinct columns of a partition, with their counts. */
public final class SitePatterns {
    private final Alphabet alphabet;
    private final int taxa;
    private final byte[][] columns;
    private final int[] weights;

    private final List<DiscreteCharacter> characters;
    private final Ascertainment ascertainment;

    /** Columns of morphology are the same only if their characters are too. */
    private record Column(ByteBuffer codes, List<DiscreteCharacter> character) {}

    private SitePatterns(Alphabet alphabet, int taxa, Map<Column, Integer> counts, Ascertainment ascertainment) {
        this.ascertainment = ascertainment;
        characters = counts.keySet().stream()
                .flatMap(column -> column.character.stream())
                .toList();
        this.alphabet = alphabet;
        this.taxa = taxa;
        columns = counts.keySet().stream().map(column -> bytes(column.codes)).toArray(byte[][]::new);
        weights = counts.values().stream().mapToInt(Integer::intValue).toArray();
    }

    private SitePatterns(SitePatterns all, int[] kept) {
        alphabet = all.alphabet;
        taxa = kept.length;
        weights = all.weights;
        characters = all.characters;
        ascertainment = all.ascertainment;
        columns = new byte[all.count()][taxa];
        for (int pattern = 0; pattern < columns.length; pattern++) {
            for (int taxon = 0; taxon < taxa; taxon++) {
                columns[pattern][taxon] = all.columns[pattern][kept[taxon]];
            }
        }
    }

    /** The same patterns in the same order, on some of the taxa. */
    public SitePatterns on(BitSet kept) {
        return new SitePatterns(this, kept.stream().toArray());
    }

    private static byte[] bytes(ByteBuffer column) {
        byte[] bytes = new byte[column.capacity()];
        column.get(0, bytes);
        return bytes;
    }

    /** Collects columns from alignments, joined by taxon name. A taxon that an alignment lacks is missing there. */
    public static final class Builder {
        private final Taxa taxa;
        private final Alphabet alphabet;
        private final Map<Column, Integer> counts = new LinkedHashMap<>();

        public Builder(Taxa taxa, Alphabet alphabet) {
            this.taxa = taxa;
            this.alphabet = alphabet;
        }

        public Builder add(Alignment alignment, IntPredicate wanted) {
            int[] rows =
                    taxa.names().stream().mapToInt(alignment.taxa()::indexOf).toArray();
            for (int site = 0; site < alignment.columns(); site++) {
                if (wanted.test(site) && alignment.weights()[site] > 0) {
                    byte[] column = new byte[rows.length];
                    for (int taxon = 0; taxon < rows.length; taxon++) {
                        column[taxon] =
                                rows[taxon] < 0 ? alphabet.missing() : alignment.codes()[rows[taxon]][site];
                    }
                    counts.merge(
                            new Column(
                                    ByteBuffer.wrap(column),
                                    alphabet == Alphabet.STANDARD
                                            ? List.of(alignment.characters().get(site))
                                            : List.of()),
                            alignment.weights()[site],
                            Math::addExact);
                }
            }
            return this;
        }

        public SitePatterns build() {
            return new SitePatterns(alphabet, taxa.size(), counts, Ascertainment.NONE);
        }
    }

    public static SitePatterns of(Alignment alignment) {
        return new Builder(alignment.taxa(), alignment.alphabet())
                .add(alignment, site -> true)
                .build();
    }

    public Alphabet alphabet() {
        return alphabet;
    }

    public int taxa() {
        return taxa;
    }

    public int count() {
        return weights.length;
    }

    public int code(int pattern, int taxon) {
        return columns[pattern][taxon];
    }

    /** The states that a cell allows, one bit each. */
    public int stateSet(int pattern, int taxon) {
        return characters.isEmpty()
                ? alphabet.stateSet(code(pattern, taxon))
                : character(pattern).stateSet(code(pattern, taxon));
    }

    /** A pattern's states and their order. Only morphology has them. */
    public DiscreteCharacter character(int pattern) {
        return characters.get(pattern);
    }

    /** The alphabet's states or, for morphology, the mean number that a pattern has, rounded up. */
    public int typicalStates() {
        return (int) Math.ceil(characters.stream()
                .mapToInt(DiscreteCharacter::states)
                .average()
                .orElse(alphabet.states()));
    }

    public Ascertainment ascertainment() {
        return ascertainment;
    }

    /** The patterns that could have been collected in this way. Where only variable ones were, one that may be constant is left out. */
    public SitePatterns given(Ascertainment collected) {
        if (collected == ascertainment) {
            return this;
        }
        // Molecules without any data only hold the place of sites that are to be simulated.
        boolean keepsAll = collected == Ascertainment.NONE
                || (characters.isEmpty() && observedTaxa().isEmpty());
        Map<Column, Integer> counts = new LinkedHashMap<>();
        for (int pattern = 0; pattern < count(); pattern++) {
            if (keepsAll || commonStates(pattern) == 0) {
                counts.put(
                        new Column(
                                ByteBuffer.wrap(columns[pattern]),
                                characters.isEmpty() ? List.of() : List.of(character(pattern))),
                        weights[pattern]);
            }
        }
        return new SitePatterns(alphabet, taxa, counts, collected);
    }

    /** So many sites of molecules for each state, at which all taxa that have any data here have that state. */
    public SitePatterns constant(IntUnaryOperator sitesOfState) {
        BitSet observed = observedTaxa();
        Map<Column, Integer> counts = new LinkedHashMap<>();
        for (int state = 0; state < alphabet.states(); state++) {
            byte[] column = new byte[taxa];
            for (int taxon = 0; taxon < taxa; taxon++) {
                column[taxon] = observed.get(taxon) ? (byte) alphabet.codeOf(1 << state) : alphabet.missing();
            }
            counts.put(new Column(ByteBuffer.wrap(column), List.of()), sitesOfState.applyAsInt(state));
        }
        counts.values().removeIf(sites -> sites == 0);
        return new SitePatterns(alphabet, taxa, counts, Ascertainment.NONE);
    }

    /** The taxa on which a pattern's likelihood depends: those that are scored for it, or all among which it had to vary. */
    public BitSet varyingAmong(int pattern) {
        BitSet among = new BitSet();
        for (int taxon = 0; taxon < taxa; taxon++) {
            among.set(taxon, matters(pattern, taxon));
        }
        return among;
    }

    private boolean matters(int pattern, int taxon) {
        return columns[pattern][taxon] != alphabet.missing()
                || ascertainment == Ascertainment.ALL_TAXA
                || ascertainment == Ascertainment.AS_BINARY;
    }

    public int weight(int pattern) {
        return weights[pattern];
    }

    public long sites() {
        return Arrays.stream(weights).asLongStream().sum();
    }

    /** The states at which a pattern could be constant, one bit each. */
    public int commonStates(int pattern) {
        int common = -1;
        for (int taxon = 0; taxon < taxa; taxon++) {
            common &= stateSet(pattern, taxon);
        }
        return common;
    }

    /** The taxa on which the likelihood depends: those that have any data here, or all among which characters had to vary. */
    public BitSet observedTaxa() {
        BitSet observed = new BitSet();
        for (int taxon = 0; taxon < taxa; taxon++) {
            for (int pattern = 0; pattern < columns.length && !observed.get(taxon); pattern++) {
                observed.set(taxon, matters(pattern, taxon));
            }
        }
        return observed;
    }
}
