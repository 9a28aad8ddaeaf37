package org.varve.analysis.fitting;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SiteModel;
import org.varve.domain.PatternSlopes;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.statistics.QuasiNewton;

/** Fits one partition's model on a topology: its free parameters, and either every length or one factor on them all. */
final class MaximumLikelihood {
    private static final double STEP = 1e-4;
    private static final double FARTHEST = 15;

    /** The pull on each axis that keeps it finite where the data do not bound it. */
    private static final double TETHER = 1e-3;

    private static final double SMALL_GAIN = 0.03;

    private final SitePatterns patterns;
    private final SiteModel model;
    private final Topology topology;
    private final LikelihoodKernel kernel;
    private final Runnable proceed;
    private final List<ModelParameter> free;
    private Estimate start;

    /** The leading axes: the square root of each length, or else the log of the factor. */
    private int lengthAxes;

    MaximumLikelihood(
            SitePatterns patterns, SiteModel model, Topology topology, LikelihoodKernel kernel, Runnable proceed) {
        this.patterns = patterns;
        this.model = model;
        this.topology = topology;
        this.kernel = kernel;
        this.proceed = proceed;
        free = model.parameters().stream().filter(ModelParameter::isFree).toList();
        start = Estimate.first(topology);
    }

    Estimate from(Estimate first, boolean eachLength) {
        return from(first, eachLength, SMALL_GAIN);
    }

    /** It ends once its steps gain less than {@code smallGain}. */
    Estimate from(Estimate first, boolean eachLength, double smallGain) {
        start = first;
        lengthAxes = eachLength ? topology.root() : 1;
        // A length of 0 has no slope on its root's scale, and would stay there.
        DoubleStream lengths = eachLength
                ? Arrays.stream(first.lengths(), 0, lengthAxes)
                        .map(length -> Math.sqrt(Math.max(length, 0.1 / (double) patterns.sites())))
                : DoubleStream.of(0);
        Estimate best = at(QuasiNewton.maximise(
                DoubleStream.concat(
                                lengths, free.stream().map(first::coordinatesOf).flatMapToDouble(Arrays::stream))
                        .toArray(),
                this::tethered,
                smallGain));
        return new Estimate(
                kernel.logLikelihood(topology, best.lengths(), process(best)), best.lengths(), best.coordinates());
    }

    private Estimate at(double[] point) {
        double[] lengths = start.lengths().clone();
        for (int branch = 0; branch < topology.root(); branch++) {
            lengths[branch] = lengthAxes == 1 ? lengths[branch] * Math.exp(point[0]) : point[branch] * point[branch];
        }
        Map<List<String>, double[]> coordinates = new HashMap<>(start.coordinates());
        int next = lengthAxes;
        for (ModelParameter parameter : free) {
            coordinates.put(parameter.columns(), Arrays.copyOfRange(point, next, next + parameter.size()));
            next += parameter.size();
        }
        return new Estimate(Double.NaN, lengths, coordinates);
    }

    private SiteProcess process(Estimate estimate) {
        return model.process(estimate.values(model));
    }

    private double tethered(double[] point, double @Nullable [] slope, double[] curvature) {
        proceed.run();
        if (!Arrays.stream(point).allMatch(position -> Math.abs(position) < FARTHEST)) {
            return Double.NEGATIVE_INFINITY;
        }
        Estimate here = at(point);
        SiteProcess process = process(here);
        double pull = TETHER
                * Arrays.stream(point).map(position -> position * position).sum()
                / 2;
        if (slope == null) {
            return kernel.logLikelihood(topology, here.lengths(), process) - pull;
        }
        PatternSlopes slopes = new PatternSlopes(patterns, topology, here.lengths(), process, kernel, STEP);
        if (lengthAxes > 1) {
            double[] gradient = new double[topology.nodes()];
            kernel.gradient(topology, here.lengths(), process, gradient);
            for (int branch = 0; branch < lengthAxes; branch++) {
                slope[branch] = 2 * point[branch] * gradient[branch];
                // A Poisson count's curvature, which saturation lowers.
                curvature[branch] = 4 * (double) patterns.sites() / (1 + 4 * here.lengths()[branch]);
            }
        }
        for (int axis = lengthAxes == 1 ? 0 : lengthAxes; axis < point.length; axis++) {
            double[] moved = point.clone();
            moved[axis] += STEP;
            double[] own = slopes.toward(process(at(moved)), axis == 0 ? STEP : 0);
            slope[axis] = 0;
            double information = 1;
            for (int pattern = 0; pattern < own.length; pattern++) {
                slope[axis] += patterns.weight(pattern) * own[pattern];
                information += patterns.weight(pattern) * own[pattern] * own[pattern];
            }
            curvature[axis] = Math.max(information, Math.abs(slope[axis]));
        }
        Arrays.setAll(slope, axis -> slope[axis] - TETHER * point[axis]);
        return slopes.logLikelihood() - pull;
    }
}
