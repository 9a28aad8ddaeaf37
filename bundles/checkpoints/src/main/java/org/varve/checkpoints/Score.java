package org.varve.checkpoints;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.statistics.Sample;

/**
 * One candidate's fit to the checkpoints.
 *
 * @param terms the log density at each checkpoint's mean age
 * @param contradicted the checkpoints whose fossil minimum is older than their mean age
 */
record Score(Candidate candidate, List<Checkpoint> checkpoints, int k, double[] terms, List<String> contradicted) {
    static Score of(Candidate candidate, List<Checkpoint> checkpoints, int k) {
        int count = checkpoints.size();
        return new Score(
                candidate,
                checkpoints,
                k,
                IntStream.range(0, count)
                        .mapToDouble(i -> checkpoints.get(i).density().logDensity(candidate.meanAge(i)))
                        .toArray(),
                IntStream.range(0, count)
                        .filter(i -> candidate.meanAge(i) < checkpoints.get(i).minimum())
                        .mapToObj(i -> checkpoints.get(i).label())
                        .toList());
    }

    double logLikelihood() {
        return Arrays.stream(terms).sum();
    }

    double aic() {
        return aicWithout(new BitSet());
    }

    double aicWithout(BitSet leftOut) {
        return 2 * k
                - 2
                        * IntStream.range(0, terms.length)
                                .filter(i -> !leftOut.get(i))
                                .mapToDouble(i -> terms[i])
                                .sum();
    }

    /** The score of each draw; empty for a single set of ages. */
    Optional<Sample> spread() {
        return candidate.draws().size() < 2
                ? Optional.empty()
                : Optional.of(new Sample(candidate.draws().stream()
                        .mapToDouble(ages -> IntStream.range(0, terms.length)
                                .mapToDouble(i -> checkpoints.get(i).density().logDensity(ages[i]))
                                .sum())
                        .toArray()));
    }
}
