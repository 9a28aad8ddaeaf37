package org.varve.inference.rankings;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.api.model.TreePrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.ParameterSpace;

/** A step that renews all ages and rates of a chain on the conditional prior, by way of a {@link Ranking}. It keeps that prior, and no posterior. */
public final class Reranking {
    private static final int SWEEPS = 12;

    private final Ranking ranking;
    private final int[] ownValues;

    public Reranking(Model model, ParameterSpace space) {
        ranking = new Ranking(model.chronology());
        ownValues = space.allValuesOf(model.chronology().parameters());
    }

    public static boolean serves(Model model) {
        if (!model.isPriorOnly() || !model.isDated() || !model.hasFixedNodes() || Embedding.hasTips(model)) {
            return false;
        }
        Chronology chronology = model.chronology();
        return chronology.treePrior().kernel().isPresent()
                && !chronology.hasTies()
                && chronology.relativeAges().isEmpty()
                && chronology.calibrations().stream()
                        .anyMatch(
                                one -> chronology.node(one) == model.topology().root());
    }

    /** Whether a chain needs no other move. This one changes no parameter, and cannot cross a mixture's gaps. */
    public static boolean isEnough(Model model) {
        return serves(model)
                && model.parameters().stream().noneMatch(ModelParameter::isFree)
                && model.calibrations().stream()
                        .allMatch(one -> one.density().specified().parts().isEmpty());
    }

    /** The state's prior must then be computed again. */
    public void renew(ChainState state, RandomGenerator random) {
        ranking.read(state.ages, random);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            ranking.sweep(random);
        }
        double[] values = Arrays.stream(ownValues)
                .mapToDouble(index -> state.values[index])
                .toArray();
        TreePrior.Kernel kernel = state.model.chronology().treePrior().kernel().orElseThrow();
        double[] ages = ranking.drawAges(kernel, values, random);
        state.changes.clear();
        for (int node = state.tree.tips; node < ages.length; node++) {
            state.setAge(node, ages[node]);
        }
        // Rounding may leave a branch without duration.
        if (!state.deriveDurations(true)) {
            state.journal.rollBack(0);
            return;
        }
        for (int clock = 0; state.isRelaxed() && clock < state.logLengths.length; clock++) {
            drawRates(state, clock, random);
        }
    }

    private static void drawRates(ChainState state, int clock, RandomGenerator random) {
        for (int node = state.tree.root(); node >= state.tree.tips; node--) {
            RateDensity.Fork fork = state.fork(clock, node);
            fork.left = random.nextGaussian();
            fork.right = random.nextGaussian();
            state.rateDensity(clock).realise(fork);
            int left = state.tree.left[node];
            int right = state.tree.right[node];
            double logRight = fork.right + state.logDurations[right];
            state.setLogLength(clock, left, fork.left + state.logDurations[left]);
            state.setLogLength(clock, right, logRight);
        }
    }
}
