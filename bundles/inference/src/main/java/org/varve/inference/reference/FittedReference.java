package org.varve.inference.reference;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Gamma;
import org.jspecify.annotations.Nullable;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Branches;
import org.varve.api.model.Domain;
import org.varve.api.model.Model;
import org.varve.api.model.Prior;
import org.varve.api.sampling.Draw;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.TreeCounts;
import org.varve.statistics.Sample;
import org.varve.statistics.Seeds;

/**
 * A normalised density on all that the likelihood sees, fitted to a posterior sample (Fan et al. 2011; Holder et al.
 * 2014): conditional clades, a gamma density for each common edge, and a Student t for each partition's parameters.
 */
public final class FittedReference implements ReferenceTerms.Source {
    private static final int FEWEST_DRAWS = 10;
    private static final int MASS_DRAWS = 20_000;
    private static final double UNSEEN_LENGTH = 1e-12;

    /** A reference that is narrower than the posterior anywhere would give weights without a variance. */
    private static final double WIDENING = 1.15;

    /** A gamma density. */
    record Edge(double shape, double rate, double logConstant) {
        static Edge fit(DoubleArrayList lengths) {
            Sample sample = new Sample(lengths.toArray());
            if (sample.mean() < UNSEEN_LENGTH) {
                // The prior holds it at 0, and the draws say nothing of the likelihood.
                return new Edge(1, 1, 0);
            }
            double shape = Math.min(1e6, Math.pow(sample.mean() / sample.sd(), 2) / WIDENING);
            double rate = shape / sample.mean();
            return new Edge(shape, rate, shape * Math.log(rate) - Gamma.logGamma(shape));
        }
    }

    /** Null on a fixed topology. */
    final @Nullable CladeDistribution topologies;

    final ParameterReference parameters;

    private final Model model;
    private final long seed;
    private final LongObjectHashMap<Edge> edges = new LongObjectHashMap<>();
    private Edge rareEdge = new Edge(1, 1, 0);

    public FittedReference(Model model, List<Draw> draws, long seed) {
        this.model = model;
        this.seed = seed;
        List<IndexedTree> trees = draws.stream()
                .map(draw -> IndexedTree.of(draw.topology(), draw.meanLengths()).unrooted())
                .toList();
        topologies = model.trees().fixed() || model.tips() < 4 ? null : new CladeDistribution(trees);
        fitEdges(trees);
        parameters = ParameterReference.fit(model, draws, parameter -> true);
    }

    @Override
    public ReferenceTerms at(ChainState state, LogPrior prior) {
        return new ReferenceDensity(this, state, prior);
    }

    private void fitEdges(List<IndexedTree> trees) {
        Map<Long, DoubleArrayList> lengths = new HashMap<>();
        for (IndexedTree tree : trees) {
            long[] keys = tree.cladeKeys();
            keys[0] = keys[tree.root()] - keys[0];
            for (int node = 0; node < (tree.tips() == 2 ? 1 : tree.root()); node++) {
                lengths.computeIfAbsent(keys[node], key -> new DoubleArrayList())
                        .add(tree.lengths()[node] + (tree.tips() == 2 ? tree.lengths()[1] : 0));
            }
        }
        lengths.forEach((key, seen) -> {
            if (seen.size() >= FEWEST_DRAWS) {
                edges.put(key, Edge.fit(seen));
            }
        });
        // An edge that was seldom or never seen is exponential, and as short as the rarest that were.
        int rarest = Math.max(
                FEWEST_DRAWS,
                lengths.values().stream().mapToInt(DoubleArrayList::size).min().orElseThrow());
        double mean = lengths.values().stream()
                .filter(seen -> seen.size() <= rarest)
                .flatMapToDouble(seen -> Arrays.stream(seen.toArray()))
                .average()
                .orElseThrow();
        rareEdge = new Edge(1, 1 / mean, -Math.log(mean));
    }

    /** The density of an edge, by the key of its side without the first taxon. */
    Edge edge(long key) {
        return edges.getOrDefault(key, rareEdge);
    }

    /**
     * In an unrooted model the reference replaces the whole prior. If that is normalised and is 0 nowhere, the mean of
     * reference/prior is the reference's mass on the permitted topologies over their number.
     */
    @Override
    public Optional<double[]> logMass() {
        boolean whole = !model.isDated()
                && (!(model.branches() instanceof Branches.Independent each) || covers(each.density(), Domain.POSITIVE))
                && model.parameters().stream()
                        .allMatch(parameter -> !(parameter.prior() instanceof Prior.Independent own)
                                || covers(own.density(), parameter.domain()));
        if (!whole || topologies == null) {
            return whole ? Optional.of(new double[2]) : Optional.empty();
        }
        CladeDistribution distribution = topologies;
        ConstraintMatcher matcher = new ConstraintMatcher(model.trees().constraint(), model.tips(), false);
        RandomGenerator random = Seeds.stream(seed, "reference");
        double mass = model.trees().constraint().conjuncts().isEmpty()
                ? 1
                : (double) IntStream.range(0, MASS_DRAWS)
                                .filter(draw -> matcher.matches(distribution.draw(random)))
                                .count()
                        / MASS_DRAWS;
        return TreeCounts.of(model.trees().constraint(), model.tips(), TreeCounts.Kind.UNROOTED)
                .filter(count -> mass > 0.01)
                .map(count ->
                        new double[] {Math.log(mass) - TreeCounts.log(count), Math.sqrt((1 - mass) / mass / MASS_DRAWS)
                        });
    }

    static boolean covers(Density density, Domain domain) {
        return density.parts().isEmpty()
                && density.support().equals(new Range(0, domain == Domain.UNIT ? 1 : Double.POSITIVE_INFINITY));
    }
}
