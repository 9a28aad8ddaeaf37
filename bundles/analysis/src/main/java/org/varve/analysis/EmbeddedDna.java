package org.varve.analysis;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;

/** Finds DNA among the columns of a matrix that was read as protein, as RAxML and IQ-TREE allow in one file. */
final class EmbeddedDna {
    /** No protein has so many sites in a row with nothing but the letters of DNA, each of them common. */
    private static final int LONGEST_RUN = 100;

    private static final int FEWEST_SITES = 20;
    private static final double LEAST_SHARE = 0.03;
    private static final double BASES = 0.75;

    /** By a protein code, the DNA code of its letter, or 0. The letters after the amino acids' are B, Z, J and X. */
    private static final int[] AS_DNA = (Alphabet.PROTEIN.letters() + "BZJN")
            .chars()
            .map(letter -> Math.max(0, "-ACMGRSVTWYHKDBN".indexOf(letter)))
            .toArray();

    private EmbeddedDna() {}

    /** The matrix as DNA, if these columns are that. It refuses them if only some are. */
    static Alignment read(Locus locus, BitSet sites) {
        Alignment alignment = locus.alignment();
        if (alignment.alphabet() != Alphabet.PROTEIN) {
            return alignment;
        }
        long[] counts = new long[Alphabet.DNA.codes()];
        boolean whole = true;
        int run = 0;
        for (int site = sites.nextSetBit(0), first = site; site >= 0; site = sites.nextSetBit(site + 1)) {
            for (byte[] row : alignment.codes()) {
                counts[AS_DNA[row[site]]] += row[site] == Alphabet.PROTEIN.missing() ? 0 : 1;
            }
            run += counts[0] == 0 ? 1 : 0;
            if (counts[0] > 0 || (!whole && sites.nextSetBit(site + 1) < 0)) {
                counts[0] = 0;
                if (run >= LONGEST_RUN && isDna(counts, 1, 2, 4, 8)) {
                    throw locus.location()
                            .error(
                                    "The file holds protein, but from site " + (first + 1) + " on, " + run
                                            + " sites look like DNA.",
                                    "Give the two kinds their own partitions in a partition_file, or their own files.");
                }
                Arrays.fill(counts, 0);
                whole = false;
                run = 0;
                first = sites.nextSetBit(site + 1);
            }
        }
        if (!whole || run < FEWEST_SITES || !isDna(counts, 1, 2, 4)) {
            return alignment;
        }
        if (counts[8] == 0) {
            throw locus.location()
                    .error(
                            "The file holds protein, and a partition that looks like RNA.",
                            "Write T for its U, or give it a file of its own.");
        }
        byte[][] codes = new byte[alignment.codes().length][alignment.columns()];
        for (int taxon = 0; taxon < codes.length; taxon++) {
            for (int site = sites.nextSetBit(0); site >= 0; site = sites.nextSetBit(site + 1)) {
                codes[taxon][site] = (byte) AS_DNA[alignment.codes()[taxon][site]];
            }
        }
        return new Alignment(alignment.taxa(), Alphabet.DNA, codes, alignment.weights(), Map.of(), Map.of());
    }

    /** Whether most letters are bases, and each of these is common. N is neither. */
    private static boolean isDna(long[] counts, int... bases) {
        double total = (double) (Arrays.stream(counts).sum() - counts[Alphabet.DNA.missing()]);
        return (double) (counts[1] + counts[2] + counts[4] + counts[8]) > BASES * total
                && Arrays.stream(bases).allMatch(base -> (double) counts[base] > LEAST_SHARE * total);
    }
}
