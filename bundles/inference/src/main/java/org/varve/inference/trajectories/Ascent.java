package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.jspecify.annotations.Nullable;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.moves.Means;
import org.varve.inference.moves.Typical;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.statistics.QuasiNewton;

/** Climbs a chart's density to the nearest peak. That takes about as many slopes as it takes a scout passes. */
public final class Ascent implements QuasiNewton.Objective {
    /** Each stage has a chart around the end of the last. There are more while one gains more than the posterior lies below its peak. */
    private static final int MOST_STAGES = 6;

    /** The SD of an age is taken to be this share of it, until a peak shows better. */
    private static final double SPREAD = 0.05;

    /** No step changes a coordinate by more than this, so none strides across a valley. */
    private static final double LONGEST_STEP = 0.5;

    private static final double SMALL_GAIN = 0.02;

    /** The first guess at the curvature along an age's odds or a clock's parameter. */
    private static final double CURVATURE = 20;

    /** The draws around the peak that give the ages' SDs. */
    private static final int DRAWS = 30;

    /**
     * What a climb finds.
     *
     * @param start the peak's ages and parameters, with rates that are drawn around it. At the peak itself an autocorrelated rate that no sequence
     *     sees is exactly the one above it. Given such rates, the density has no bound as a cherry's age nears 0, and a chain would sink there.
     */
    public record Summit(Typical typical, Position start) {}

    private final Chart chart;
    private final Runnable proceed;
    private final double[] trialSlope;

    /** The last point that was taken. A chart has only slopes, so heights are sums of those along the steps. */
    private double[] here;

    private double[] slopeHere;
    private double height;

    private Ascent(Chart chart, double[] start, Runnable proceed) {
        this.chart = chart;
        this.proceed = proceed;
        here = start;
        trialSlope = new double[start.length];
        slopeHere = new double[start.length];
    }

    /** The posterior around the peak above a state, which stays as it is. Empty if none is found. {@code proceed} may stop the work. */
    public static Optional<Summit> from(
            ChainState start, List<Expansion> expansions, RandomGenerator random, Runnable proceed) {
        if (!Prospects.areGood(start, expansions)) {
            return Optional.empty();
        }
        ChainState state = new ChainState(start.model, start.space, start.position());
        for (int stage = 1; ; stage++) {
            Chart chart = new Chart(
                    state, Arrays.stream(state.ages).map(age -> SPREAD * age).toArray(), expansions);
            double[] position = new double[chart.size];
            chart.read(state, position);
            Arrays.fill(position, chart.leading, chart.size, 0);
            chart.blurWidely(true);
            Ascent ascent = new Ascent(chart, position, proceed);
            double[] peak = QuasiNewton.maximise(position, ascent, SMALL_GAIN);
            if (!chart.move(state, peak)) {
                return Optional.empty();
            }
            state.refresh();
            if (stage == MOST_STAGES || ascent.height < chart.leading / 2.0) {
                return Metric.at(chart, peak).flatMap(metric -> around(state, chart, peak, metric, random));
            }
        }
    }

    private static Optional<Summit> around(
            ChainState state, Chart chart, double[] peak, Metric metric, RandomGenerator random) {
        Means top = new Means(state);
        top.add();
        Means drawn = new Means(state);
        for (int draw = 0; draw < DRAWS; draw++) {
            double[] shift = new double[chart.size];
            IntStream.range(0, chart.leading).forEach(i -> shift[i] = random.nextGaussian());
            metric.toVelocity(shift);
            chart.move(state, MathArrays.ebeAdd(peak, shift));
            drawn.add();
            state.journal.rollBack(0);
        }
        double[] start = peak.clone();
        IntStream.range(chart.leading, chart.size).forEach(i -> start[i] += random.nextGaussian());
        return chart.move(state, start)
                ? Optional.of(
                        new Summit(top.typical().withSpreads(drawn.typical().spreads()), state.position()))
                : Optional.empty();
    }

    @Override
    public double at(double[] point, double @Nullable [] slope, double[] curvature) {
        proceed.run();
        if (MathArrays.distanceInf(point, here) > LONGEST_STEP || !chart.slopeAt(point, trialSlope)) {
            return Double.NEGATIVE_INFINITY;
        }
        double reached = height;
        for (int i = 0; i < point.length; i++) {
            reached += (point[i] - here[i]) * (slopeHere[i] + trialSlope[i]) / 2;
        }
        if (slope != null) {
            here = point.clone();
            slopeHere = trialSlope.clone();
            height = reached;
            System.arraycopy(trialSlope, 0, slope, 0, slope.length);
            Arrays.fill(curvature, 1);
            Arrays.fill(curvature, 0, chart.leading, CURVATURE);
        }
        return reached;
    }
}
