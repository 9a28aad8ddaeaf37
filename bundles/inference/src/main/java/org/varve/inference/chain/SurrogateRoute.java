package org.varve.inference.chain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Route;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.likelihood.FreeRates;
import org.varve.inference.reference.LengthReference;
import org.varve.inference.reference.ParameterReference;
import org.varve.inference.reference.SurrogateReference;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/**
 * The way from the prior to the posterior of one dated topology, through the surrogate's posterior. See "Marginal likelihoods on
 * a fixed tree" in docs/methods.md.
 */
public final class SurrogateRoute {
    private static final int TUNING = 60;
    private static final int DRAWS = 300;

    private final Recipe exact;
    private final Recipe approximate;
    private final Snapshot settled;
    private final Position start;

    /** The parameters that the surrogate lacks, which stay where they are until the last leg, and their density there. */
    private final Set<ModelParameter> mixing;

    private final ParameterReference ofMixing;

    private SurrogateRoute(Recipe recipe, Snapshot settled, List<Draw> posterior) {
        Model model = recipe.model();
        SequenceData.Alignments data = (SequenceData.Alignments) model.data();
        exact = recipe;
        approximate = recipe.withoutLikenesses()
                .withModel(new Model(
                        model.trees(),
                        model.branches(),
                        new SequenceData.Alignments(data.partitions(), data.shares(), SequenceData.Use.APPROXIMATE)));
        mixing = FreeRates.heldBy(model, recipe.expansions());
        ofMixing = ParameterReference.fit(model, posterior, mixing::contains);
        this.settled = settled;
        start = position(FormatOne.upgrade(settled, model));
    }

    /** Empty if the model has no surrogate. {@code settled} is the snapshot of a chain on its posterior. */
    public static Optional<Route> of(
            Recipe recipe, Snapshot settled, List<Draw> posterior, long seed, Runnable proceed) {
        return recipe.isCheap() && recipe.model().isSmooth() && recipe.model().uses(SequenceData.Use.EXACT)
                ? new SurrogateRoute(recipe, settled, posterior).build(seed, proceed)
                : Optional.empty();
    }

    private static Position position(Snapshot snapshot) {
        return Position.load(MarkovChain.prefix(0), snapshot);
    }

    private Optional<Route> build(long seed, Runnable proceed) {
        ChainState state = new ChainState(exact.model(), exact.space(), start);
        if (state.isRelaxed() && !isNormalised(state)) {
            return Optional.empty();
        }
        List<Position> draws = new ArrayList<>();
        try (Chain chain = open(
                approximate, Target.posterior(0), Seeds.stream(seed, "route").nextLong(), null)) {
            for (int i = -TUNING; i < DRAWS; i++) {
                proceed.run();
                chain.advance(1, i < 0);
                if (i >= 0) {
                    draws.add(position(chain.snapshot()));
                }
            }
        }
        LengthReference lengths = LengthReference.fit(draws, state.isRelaxed());
        ParameterReference parameters = new ParameterReference(
                exact.model(),
                exact.space(),
                draws.stream().map(Position::coordinates).toArray(double[][]::new),
                parameter -> !mixing.contains(parameter));
        LengthReference both = lengths.with(parameters);
        List<Route.Leg> legs = new ArrayList<>();
        if (!state.isRelaxed()) {
            legs.add(new Route.Leg(
                    "prior-to-reference",
                    fromAfar(),
                    false,
                    (power, own, snapshot) -> new Measured(
                            open(approximate, new Target(true, 0, lengths, power, List.of(), 0), own, snapshot),
                            draw -> withTerms(draw, draw.logReference(), 0))));
        }
        legs.add(new Route.Leg(
                "reference-to-surrogate",
                state.isRelaxed() ? fromAfar() : new double[] {0, 0.5, 1},
                false,
                (power, own, snapshot) ->
                        open(approximate, new Target(true, power, both, 1 - power, List.of(), 0), own, snapshot)));
        legs.add(new Route.Leg("surrogate-to-posterior", new double[] {0, 1}, true, this::correcting));
        double[] mass = parameters.logMass(Seeds.stream(seed, "reference"));
        double[] rest = ofMixing.logMass(Seeds.stream(seed, "mixing"));
        return Double.isFinite(mass[0] + rest[0])
                ? Optional.of(new Route(mass[0] + rest[0], Math.hypot(mass[1], rest[1]), legs))
                : Optional.empty();
    }

    /** Where the prior is far wider than the posterior, equal steps are equal factors. */
    private static double[] fromAfar() {
        return IntStream.rangeClosed(0, 6)
                .mapToDouble(k -> k == 0 ? 0 : Math.pow(4, k - 6))
                .toArray();
    }

    private Chain open(Recipe recipe, Target target, long seed, @Nullable Snapshot snapshot) {
        return new MarkovChain(recipe, target, seed, () -> start, snapshot);
    }

    /** The surrogate's own chain, the corrected one, or between them one on kept partials. */
    private Chain correcting(double power, long seed, @Nullable Snapshot snapshot) {
        if (power == 0 && mixing.isEmpty()) {
            Chain chain = open(approximate, Target.posterior(0), seed, snapshot);
            return new Measured(chain, draw -> withTerms(draw, chain.exactLogLikelihood(), draw.logLikelihood()));
        }
        Target target =
                new Target(true, power, new SurrogateReference(exact.expansions(), ofMixing), 1 - power, List.of(), 0);
        return power == 1
                ? open(exact, target, seed, snapshot == null ? settled : snapshot)
                : open(exact.withExpansions(List.of()).withoutLikenesses(), target, seed, snapshot);
    }

    /**
     * Other uses of a clock need its density only up to a constant. Where both scores are 0, a normalised one is 1/2π over the
     * Jacobian of the log rates by the scores.
     */
    private static boolean isNormalised(ChainState state) {
        double step = 1e-3;
        double[][] slopes = new double[2][2];
        for (int score = 0; score < 2; score++) {
            for (int sign = -1; sign <= 1; sign += 2) {
                RateDensity.Fork fork = realised(state, score == 0 ? sign * step : 0, score == 1 ? sign * step : 0);
                slopes[score][0] += sign * fork.left / (2 * step);
                slopes[score][1] += sign * fork.right / (2 * step);
            }
        }
        double jacobian = Math.abs(slopes[0][0] * slopes[1][1] - slopes[0][1] * slopes[1][0]);
        return Math.abs(state.rateDensity(0).logDensity(realised(state, 0, 0)) + Math.log(2 * Math.PI * jacobian))
                < 1e-3;
    }

    private static RateDensity.Fork realised(ChainState state, double left, double right) {
        RateDensity.Fork fork = state.fork(0, state.tree.root());
        fork.leftDuration = state.ages[state.tree.root()];
        fork.rightDuration = fork.leftDuration;
        fork.left = left;
        fork.right = right;
        state.rateDensity(0).realise(fork);
        return fork;
    }

    private static Draw withTerms(Draw draw, double logLikelihood, double logReference) {
        return new Draw(
                draw.topology(),
                draw.ages(),
                draw.lengths(),
                draw.values(),
                draw.logPrior(),
                logLikelihood,
                logReference);
    }

    /** A chain whose draws have other terms than its own. */
    private record Measured(Chain chain, UnaryOperator<Draw> measure) implements Chain {
        @Override
        public Draw draw() {
            return measure.apply(chain.draw());
        }

        @Override
        public void advance(int iterations, boolean tuning) {
            chain.advance(iterations, tuning);
        }

        @Override
        public double exactLogLikelihood() {
            return chain.exactLogLikelihood();
        }

        @Override
        public Snapshot snapshot() {
            return chain.snapshot();
        }

        @Override
        public void moveTo(Snapshot other) {
            chain.moveTo(other);
        }

        @Override
        public Map<String, Double> acceptance() {
            return chain.acceptance();
        }

        @Override
        public void close() {
            chain.close();
        }
    }
}
