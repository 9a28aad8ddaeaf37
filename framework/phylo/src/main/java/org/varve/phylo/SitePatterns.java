package org.varve.phylo;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/** The distinct columns of a partition, with their counts. */
public final class SitePatterns {
    private final Alphabet alphabet;
    private final int taxa;
    private final byte[][] columns;
    private final int[] weights;

    private SitePatterns(Alphabet alphabet, int taxa, Map<ByteBuffer, Integer> counts) {
        this.alphabet = alphabet;
        this.taxa = taxa;
        columns = counts.keySet().stream().map(SitePatterns::bytes).toArray(byte[][]::new);
        weights = counts.values().stream().mapToInt(Integer::intValue).toArray();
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
        private final Map<ByteBuffer, Integer> counts = new LinkedHashMap<>();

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
                    counts.merge(ByteBuffer.wrap(column), alignment.weights()[site], Math::addExact);
                }
            }
            return this;
        }

        public SitePatterns build() {
            return new SitePatterns(alphabet, taxa.size(), counts);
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

    public int weight(int pattern) {
        return weights[pattern];
    }

    public long sites() {
        return Arrays.stream(weights).asLongStream().sum();
    }

    /** The states at which a pattern could be constant, one bit each. */
    public int commonStates(int pattern) {
        int common = -1;
        for (byte code : columns[pattern]) {
            common &= alphabet.stateSet(code);
        }
        return common;
    }

    /** The taxa that have any data here. */
    public BitSet observedTaxa() {
        BitSet observed = new BitSet();
        for (int taxon = 0; taxon < taxa; taxon++) {
            for (int pattern = 0; pattern < columns.length && !observed.get(taxon); pattern++) {
                observed.set(taxon, columns[pattern][taxon] != alphabet.missing());
            }
        }
        return observed;
    }
}
