package org.varve.topology;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.varve.api.trees.TreeFilter;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.statistics.MonteCarlo;

/** A posterior sample, filtered. */
final class Tally {
    final TreeSample sample;

    private final TreeFilter filter;
    private final Map<Constraint, BitSet> known = new HashMap<>();

    Tally(TreeSample sample, TreeFilter filter) {
        this.sample = sample;
        this.filter = filter;
    }

    private BitSet matching(Constraint constraint) {
        return known.computeIfAbsent(
                constraint,
                key -> sample.select(filter.test(constraint, sample.taxa().size(), sample.isRooted())));
    }

    int count(Constraint constraint) {
        return matching(constraint).cardinality();
    }

    MonteCarlo share(Constraint constraint) {
        return sample.share(matching(constraint));
    }

    /** The log probability of one statement given another; unknown if no tree has both. */
    LogEstimate logProbability(Constraint statement, Constraint given) {
        Function<BitSet, LogEstimate> logShare =
                trees -> LogEstimate.ofMean("the sample", sample.byChain(number -> trees.get(number) ? 1 : 0));
        return logShare.apply(matching(statement.and(given))).minus(logShare.apply(matching(given)));
    }
}
