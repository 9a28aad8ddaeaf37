package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.model.Branches;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.moves.ParsimonyStart;
import org.varve.inference.moves.Rooting;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.FossilStart;
import org.varve.inference.state.ParameterSpace;
import org.varve.inference.state.Position;
import org.varve.inference.state.StartingAges;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/** A random state that the constraints and the prior allow, with lengths that fit the data where their peak is known. */
public final class StartingState {
    private static final int ATTEMPTS = 100;
    private static final double SHORT_BRANCH = 0.02;

    /** A length of 0 starts at a rate this many log units below the mean. */
    private static final double LOWEST_RATE = 5;

    /** In the work of a likelihood times the taxa: some 40 taxa with 1,500 patterns in four rate categories. */
    private static final double LARGE = 1e7;

    private StartingState() {}

    public static Position draw(Recipe recipe, RandomGenerator random) {
        Model model = recipe.model();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            ChainState state = new ChainState(
                    model,
                    recipe.space(),
                    Embedding.hasTips(model)
                            ? FossilStart.draw(model, recipe.space(), random)
                            : withoutLengths(recipe, random));
            if (model.isDated()) {
                fit(state, recipe.expansions());
            } else {
                Rooting.hangFrom(state, 0);
                IntStream.range(0, state.ages.length)
                        .filter(state::hasLength)
                        .forEach(branch -> state.setLogLength(0, branch, Math.log(length(model.branches(), random))));
            }
            if (Double.isFinite(new LogPrior(state, List.of()).logDensity())) {
                return state.position();
            }
        }
        throw new InputException(
                "No starting tree was found to which the prior gives any density.",
                Embedding.hasTips(model)
                        ? "Check that the tree prior allows a fossil at the age of each tip."
                        : "Check that the priors on the branches allow lengths above 0.");
    }

    /** Whether a climb from a random tree would cost too much on the likelihood, and seldom reach a peak that matters. */
    public static boolean startsByParsimony(Model model) {
        return !model.trees().fixed() && model.needsBackend() && model.likelihoodWork() * model.tips() > LARGE;
    }

    /** A random state, or in a large study one on a parsimonious tree if the prior has room for that. */
    public static Position forScout(Recipe recipe, RandomGenerator random, Runnable proceed) {
        Model model = recipe.model();
        Position anywhere = draw(recipe, random);
        if (!startsByParsimony(model)) {
            return anywhere;
        }
        Draw climbed = ParsimonyStart.climb(new ChainState(model, recipe.space(), anywhere), random, proceed);
        Optional<Position> start;
        try {
            start = Embedding.hasTips(model)
                    ? withTips(recipe, climbed, random)
                    : Optional.of(on(climbed, anywhere, model, random));
        } catch (InputException boundsConflict) {
            return anywhere;
        }
        if (start.isEmpty()) {
            return anywhere;
        }
        ChainState state = new ChainState(model, recipe.space(), start.get());
        if (!model.isDated()) {
            Rooting.hangFrom(state, 0);
        }
        if (!Double.isFinite(new LogPrior(state, List.of()).logDensity())) {
            return anywhere;
        }
        try (Scout scout = new Scout(recipe, state.position(), random)) {
            scout.settleParameters(proceed);
            return scout.state().position();
        }
    }

    private static Position on(Draw climbed, Position anywhere, Model model, RandomGenerator random) {
        return Position.of(
                climbed.topology(),
                model.isDated() ? StartingAges.draw(model.chronology().on(climbed.topology()), random) : climbed.ages(),
                Arrays.stream(climbed.lengths())
                        .map(lengths ->
                                Arrays.stream(lengths).map(StartingState::logOf).toArray())
                        .toArray(double[][]::new),
                anywhere.coordinates());
    }

    private static double logOf(double length) {
        return Math.log(length + Double.MIN_NORMAL);
    }

    /** The branches that the start shares with the parsimonious tree take their lengths from it. */
    private static Optional<Position> withTips(Recipe recipe, Draw climbed, RandomGenerator random) {
        List<Long> known = Arrays.stream(climbed.tree().cladeKeys()).boxed().toList();
        return FossilStart.like(climbed.topology(), recipe.model(), recipe.space(), random)
                .map(position -> {
                    ChainState state = new ChainState(recipe.model(), recipe.space(), position);
                    fit(state, List.of());
                    long[] keys = state.tree.cladeKeys();
                    for (int node = 0; node < keys.length && state.isRelaxed(); node++) {
                        int same = known.indexOf(keys[node]);
                        for (int clock = 0; same >= 0 && clock < state.logLengths.length; clock++) {
                            state.setLogLength(clock, node, logOf(climbed.lengths()[clock][same]));
                        }
                    }
                    return state.position();
                });
    }

    private static Position withoutLengths(Recipe recipe, RandomGenerator random) {
        Model model = recipe.model();
        Topology topology = model.permitted(Constraint.none(), random).orElse(model.topology());
        double[] ages = model.isDated()
                ? StartingAges.draw(model.chronology().on(topology), random)
                : new double[topology.nodes()];
        return Position.of(
                topology,
                ages,
                new double[model.clockCount()][ages.length],
                recipe.space().typicalCoordinates());
    }

    private static double length(Branches branches, RandomGenerator random) {
        double length = SHORT_BRANCH * random.nextDouble(0.5, 1.5);
        if (branches instanceof Branches.Independent each
                && !Double.isFinite(each.density().logDensity(length))) {
            double below = each.density().cdf(0);
            return each.density().quantile(below + (1 - below) * random.nextDouble(0.1, 0.9));
        }
        return length;
    }

    /** Gives a dated state the parameters and the lengths at the expansions' centres or, without any, the mean rate throughout. */
    public static void fit(ChainState state, List<Expansion> expansions) {
        ParameterSpace space = state.space;
        double[] fitted = state.coordinates.clone();
        for (Expansion expansion : expansions) {
            expansion.writeCentre(space, fitted);
            int[] meanRates = space.coordinatesOf(
                    space.indexOf(requireNonNull(state.model.clocks()).rate()));
            double length = Arrays.stream(expansion.lengths()).sum();
            UnrootedEdges edges = expansion.axes().edges();
            if (meanRates.length > 0 && length > 0) {
                fitted[meanRates[expansion.axes().clock()]] = Math.log(length
                        / IntStream.range(0, edges.count())
                                .mapToDouble(edge -> duration(state, edges, edge))
                                .sum());
            }
        }
        adoptWhereAllowed(state, fitted);
        int root = state.tree.root();
        for (int clock = 0; clock < state.logLengths.length; clock++) {
            for (int branch = 0; branch < state.ages.length; branch++) {
                state.setLogLength(clock, branch, state.logRate(clock, root) + state.logDurations[branch]);
            }
        }
        for (Expansion expansion : state.isRelaxed() ? expansions : List.<Expansion>of()) {
            UnrootedEdges edges = expansion.axes().edges();
            int clock = expansion.axes().clock();
            for (int edge = 0; edge < edges.count(); edge++) {
                double logRate = Math.max(
                        Math.log(expansion.lengths()[edge] / duration(state, edges, edge)),
                        state.logRate(clock, root) - LOWEST_RATE);
                for (int branch : edges.branches(edge)) {
                    state.setLogLength(clock, branch, state.logDurations[branch] + logRate);
                }
            }
        }
        state.refresh();
    }

    private static double duration(ChainState state, UnrootedEdges edges, int edge) {
        return Arrays.stream(edges.branches(edge)).mapToDouble(state::duration).sum();
    }

    private static void adoptWhereAllowed(ChainState state, double[] fitted) {
        double[] values = new double[state.values.length];
        for (int parameter = 0; parameter < state.space.count(); parameter++) {
            if (state.space.updateValues(parameter, fitted, values, state.journal)
                    && Double.isFinite(state.space.logPrior(parameter, values))) {
                Arrays.stream(state.space.coordinatesOf(parameter))
                        .forEach(coordinate -> state.coordinates[coordinate] = fitted[coordinate]);
            }
        }
        state.refresh();
    }
}
