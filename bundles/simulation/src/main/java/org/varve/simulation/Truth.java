package org.varve.simulation;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.likelihood.SiteProcess;
import org.varve.domain.SiteEvolver;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * A tree and the processes that sequences evolve by on it.
 *
 * @param ages by node; empty if the tree is no time tree
 *
 * @param values the parameters that were drawn or given
 */
record Truth(Topology topology, double[] ages, List<Segment> segments, Map<String, Object> values) {
    /**
     * The sites of one partition, with its branch lengths in substitutions per site.
     *
     * @param scored the taxa that have them
     */
    record Segment(
            String name,
            int sites,
            Alphabet alphabet,
            SiteProcess process,
            double[] lengths,
            BitSet scored,
            Characters characters) {
        private static final int MOST_TRIES = 1_000_000;

        /** Evolves one site: under Mkv or +ASC, until it varies. */
        void evolve(SiteEvolver evolver, int pattern, byte[] byNode, RandomGenerator random) {
            BitSet among = characters.varyingAmong();
            int tries = 0;
            do {
                if (tries++ == MOST_TRIES) {
                    throw new InputException(
                            "Mkv and +ASC need sites that vary, and on this tree almost none does.",
                            "Raise the clock's rate, score more taxa, or use a model that has constant sites.");
                }
                evolver.evolve(pattern, byNode, random);
            } while (!among.isEmpty() && among.stream().allMatch(tip -> byNode[tip] == byNode[among.nextSetBit(0)]));
        }
    }

    /**
     * What morphology has beside its rates. Molecules have no kinds.
     *
     * @param kinds they go to the sites in turn
     * @param varyingAmong empty if a character may be constant
     */
    record Characters(List<DiscreteCharacter> kinds, BitSet varyingAmong) {
        /** Those of some patterns or, without any, binary ones. */
        static Characters like(SitePatterns patterns, BitSet scored) {
            List<DiscreteCharacter> kinds = IntStream.range(
                            0, patterns.alphabet() == Alphabet.STANDARD ? patterns.count() : 0)
                    .boxed()
                    .flatMap(pattern ->
                            Collections.nCopies(patterns.weight(pattern), patterns.character(pattern)).stream())
                    .map(kind -> new DiscreteCharacter(kind.states(), kind.ordered(), List.of()))
                    .toList();
            return new Characters(
                    kinds.isEmpty() ? List.of(new DiscreteCharacter(2, false, List.of())) : kinds,
                    patterns.ascertainment() == Ascertainment.NONE ? new BitSet() : scored);
        }

        DiscreteCharacter at(int site) {
            return kinds.get(site % kinds.size());
        }
    }
}
