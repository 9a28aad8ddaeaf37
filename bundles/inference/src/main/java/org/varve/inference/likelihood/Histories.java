package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Metropolis;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/**
 * The likelihood of one drawn history of substitutions, as a function of the lengths. It is a product of Poisson terms, so
 * moves on it are cheap, and need no correction. See "Drawn histories" in docs/methods.md.
 */
public final class Histories implements Likelihood {
    /** The most events that one site may expect on one edge. */
    private static final double MOST_EVENTS = 2000;

    private final ExactLikelihood exact;
    private final Topology topology;
    private final SequenceData data;
    private final PathCounts[] byClock;
    private double longest;

    /** On the model's own topology, with the edges of its surrogates. */
    public Histories(Model model, ExactLikelihood exact, List<Axes> axes) {
        this(model, exact, model.topology(), clock -> axes.get(clock).edges);
    }

    /** For states with this topology's nodes. */
    public Histories(Model model, ExactLikelihood exact, Topology topology) {
        this(model, exact, topology, clock -> new UnrootedEdges(topology, topology.clade(topology.root())));
    }

    private Histories(Model model, ExactLikelihood exact, Topology topology, IntFunction<UnrootedEdges> edges) {
        this.exact = exact;
        this.topology = topology;
        data = model.data();
        byClock = IntStream.range(0, model.clockCount())
                .mapToObj(clock -> new PathCounts(clock, edges.apply(clock)))
                .toArray(PathCounts[]::new);
    }

    /**
     * Draws a history from its distribution given the state and the sequences. That takes time and memory in proportion to the lengths,
     * so it is not done where an edge is absurdly long, and no move on a history may make one so. False if none is drawn.
     */
    public boolean draw(ChainState state, RandomGenerator random) {
        longest = MOST_EVENTS / exact.fastestRate(state.values);
        return draw(
                state,
                List.of(byClock),
                IntStream.range(0, data.partitions().size()).toArray(),
                random);
    }

    /** The same again for one clock, within the same limit. The others keep their histories. */
    public boolean draw(ChainState state, int clock, RandomGenerator random) {
        return draw(state, List.of(byClock[clock]), data.partitionsOf(clock), random);
    }

    private boolean draw(ChainState state, List<PathCounts> clocks, int[] partitions, RandomGenerator random) {
        if (!clocks.stream().allMatch(counts -> counts.limitTo(longest, state))) {
            return false;
        }
        List<SubstitutionCounts> drawn = exact.drawSubstitutions(partitions, topology, state, random);
        if (!drawn.stream().allMatch(own -> Double.isFinite(own.logLikelihood()))) {
            return false;
        }
        for (PathCounts counts : clocks) {
            counts.set(Arrays.stream(data.partitionsOf(counts.clock))
                    .mapToObj(partition -> drawn.get(Arrays.binarySearch(partitions, partition)))
                    .toList());
        }
        return true;
    }

    /** Fails if the running value is not that of the state. */
    public void audit(ChainState state) {
        double running = value(state);
        refresh(state);
        Metropolis.requireSame("log likelihood of a history", running, value(state), "an iteration");
    }

    PathCounts of(int clock) {
        return byClock[clock];
    }

    @Override
    public double rise(ChainState state, Reach reach) {
        double rise = 0;
        for (PathCounts counts : byClock) {
            rise += counts.propose(state, reach.coversClock(counts.clock));
        }
        return rise;
    }

    @Override
    public void accept() {
        for (PathCounts counts : byClock) {
            counts.accept();
        }
    }

    @Override
    public double value(ChainState state) {
        return Arrays.stream(byClock).mapToDouble(PathCounts::value).sum();
    }

    @Override
    public void refresh(ChainState state) {
        for (PathCounts counts : byClock) {
            counts.refresh(state);
        }
    }

    @Override
    public boolean isCostly() {
        return false;
    }
}
