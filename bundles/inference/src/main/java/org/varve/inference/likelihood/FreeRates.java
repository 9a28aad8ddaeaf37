package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.inference.state.ParameterSpace;

/** Which free rates move on the surrogate: those that the data hold so near one place that their ridges do not bend. See "Free rates" in docs/methods.md. */
public final class FreeRates {
    /** Of each log ratio of weights or of spacings: an SD of about 0.7. */
    private static final double LEAST_PRECISION = 2;

    private static final double TOLERANCE = 1e-4;

    private FreeRates() {}

    /** The parameters that only the exact likelihood moves, beside these expansions. */
    public static Set<ModelParameter> heldBy(Model model, List<Expansion> expansions) {
        Set<ModelParameter> held = new HashSet<>(model.mixingParameters());
        expansions.forEach(expansion -> Arrays.stream(expansion.axes().followed)
                .mapToObj(model.parameters()::get)
                .forEach(held::remove));
        return held;
    }

    /** The indices of those that one clock has alone. So much of each parameter's curvature is a {@code ridge}, and not the data's. */
    static int[] determined(Model model, ParameterSpace space, Expansion expansion, double ridge) {
        Axes axes = expansion.axes();
        Set<ModelParameter> mixing = model.mixingParameters();
        Links links = new Links(model);
        Set<ModelParameter> determined = new HashSet<>();
        Set<ModelParameter> loose = new HashSet<>();
        for (int partition : axes.partitions) {
            List<ModelParameter> own = model.partitions().get(partition).model().freeRates().stream()
                    .filter(mixing::contains)
                    .toList();
            boolean isTight = !own.isEmpty()
                    && ridge < LEAST_PRECISION
                    && links.reach(own).clock() == axes.clock
                    && own.stream()
                            .flatMapToInt(parameter -> Arrays.stream(axes.axesOf(space.indexOf(parameter))))
                            .allMatch(axis -> marginalPrecision(expansion.precision(), axes.count(), axis)
                                    > LEAST_PRECISION + ridge);
            (isTight ? determined : loose).addAll(own);
        }
        determined.removeAll(loose);
        return determined.stream().mapToInt(space::indexOf).sorted().toArray();
    }

    private static double marginalPrecision(Precision precision, int count, int axis) {
        double[] unit = new double[count];
        unit[axis] = 1;
        return LinearSolver.solve(precision::times, other -> precision.get(other, other), unit, TOLERANCE)
                .map(covariances -> 1 / covariances[axis])
                .orElse(0.0);
    }
}
