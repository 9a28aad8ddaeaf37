package org.varve.analysis;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.varve.phylo.Alignment;
import org.varve.phylo.Taxa;

/**
 * Finds a gene that is given twice: in another file or format, aligned anew, with other taxa, or inside a concatenation.
 * The start of one sequence of each locus is looked for in that taxon's other sequences, so the cost is linear.
 */
final class RepeatedGenes {
    /** The residues that are looked for. Five bits each fit a long. */
    private static final int PROBE = 10;

    /** A shorter sequence may lie within a longer one by chance. */
    private static final int SHORTEST_PART = 50;

    /** Most taxa that the two share have all of the part's residues, in a row, in the whole, and none has another's there. */
    record Repeat(Locus part, Locus whole) {}

    private RepeatedGenes() {}

    static Optional<Repeat> find(List<Locus> loci) {
        if (loci.size() < 2) {
            return Optional.empty();
        }
        Map<String, Map<Long, List<Integer>>> probes = new LinkedHashMap<>();
        for (int locus = 0; locus < loci.size(); locus++) {
            Alignment alignment = loci.get(locus).alignment();
            int index = locus;
            // Three taxa, in case the other copy lacks one or trims it.
            alignment.taxa().names().stream()
                    .map(Taxa::key)
                    .sorted()
                    .map(taxon -> Map.entry(taxon, residues(alignment, taxon)))
                    .filter(sequence -> sequence.getValue().length() >= PROBE)
                    .limit(3)
                    .forEach(sequence -> probes.computeIfAbsent(sequence.getKey(), key -> new HashMap<>())
                            .computeIfAbsent(
                                    sequence.getValue()
                                            .chars()
                                            .limit(PROBE)
                                            .asLongStream()
                                            .reduce(0, RepeatedGenes::shift),
                                    key -> new ArrayList<>())
                            .add(index));
        }
        for (int whole = 0; whole < loci.size(); whole++) {
            for (int part : candidates(loci.get(whole).alignment(), probes)) {
                if (part != whole
                        && liesWithin(
                                loci.get(part).alignment(), loci.get(whole).alignment())) {
                    return Optional.of(new Repeat(loci.get(part), loci.get(whole)));
                }
            }
        }
        return Optional.empty();
    }

    private static long shift(long window, long code) {
        return (window << 5 | code) & ((1L << (5 * PROBE)) - 1);
    }

    private static Set<Integer> candidates(Alignment whole, Map<String, Map<Long, List<Integer>>> probes) {
        Set<Integer> found = new HashSet<>();
        probes.forEach((taxon, starts) -> {
            String sequence = residues(whole, taxon);
            long window = 0;
            for (int i = 0; i < sequence.length(); i++) {
                window = shift(window, sequence.charAt(i));
                List<Integer> loci = i < PROBE - 1 ? null : starts.get(window);
                if (loci != null) {
                    found.addAll(loci);
                }
            }
        });
        return found;
    }

    private static boolean liesWithin(Alignment part, Alignment whole) {
        if (part.alphabet() != whole.alphabet()) {
            return false;
        }
        // Loci of few taxa may well have the same site patterns, in other numbers.
        if (Stream.of(part, whole)
                        .flatMapToInt(one -> Arrays.stream(one.weights()))
                        .anyMatch(weight -> weight != 1)
                && !Arrays.equals(part.weights(), whole.weights())) {
            return false;
        }
        int lead = 0;
        int same = 0;
        List<String> different = new ArrayList<>();
        for (String taxon : part.taxa().names()) {
            String inner = residues(part, taxon);
            String outer = residues(whole, taxon);
            if (inner.length() >= PROBE && !outer.isEmpty()) {
                boolean found = inner.length() < SHORTEST_PART ? outer.equals(inner) : outer.contains(inner);
                same += found ? 1 : 0;
                lead += found ? 1 : -1;
                if (!found) {
                    different.add(inner);
                }
            }
            if (lead < -3) {
                return false;
            }
        }
        // A copy in which some taxa have swapped their sequences tells of another tree, and is other data.
        return same >= 2
                && lead > 0
                && different.stream()
                        .noneMatch(inner -> whole.taxa().names().stream()
                                .anyMatch(taxon -> residues(whole, taxon).contains(inner)));
    }

    /** A taxon's codes, without gaps and excluded sites. */
    private static String residues(Alignment alignment, String taxon) {
        int row = alignment.taxa().indexOf(taxon);
        if (row < 0) {
            return "";
        }
        byte[] codes = alignment.codes()[row];
        byte[] kept = new byte[codes.length];
        int count = 0;
        for (int site = 0; site < codes.length; site++) {
            if (codes[site] != alignment.alphabet().missing()
                    && !alignment.assumptions().excludedSites().get(site)) {
                kept[count++] = codes[site];
            }
        }
        return new String(kept, 0, count, StandardCharsets.ISO_8859_1);
    }
}
