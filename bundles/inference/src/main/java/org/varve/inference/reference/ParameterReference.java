package org.varve.inference.reference;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.stat.correlation.Covariance;
import org.varve.api.density.Density;
import org.varve.api.model.Domain;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Draw;
import org.varve.inference.likelihood.Links;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Derived;
import org.varve.inference.state.Journal;
import org.varve.inference.state.ParameterSpace;

/** A normalised density on the sequences' parameters, fitted to draws: a Student t for each partition's, and for each clock's shares. */
public final class ParameterReference {
    private static final double DEGREES_OF_FREEDOM = 15;
    private static final int MASS_DRAWS = 20_000;

    /** A multivariate t on some coordinates, which {@code whitening} turns into standard ones. */
    record Block(int[] coordinates, double[] mean, double[][] whitening, double logConstant) {
        static Block fit(int[] coordinates, double[][] draws) {
            int size = coordinates.length;
            double[][] own = Arrays.stream(draws)
                    .map(draw ->
                            Arrays.stream(coordinates).mapToDouble(c -> draw[c]).toArray())
                    .toArray(double[][]::new);
            RealMatrix covariance = new Covariance(own).getCovarianceMatrix();
            // The ridge keeps a short sample's matrix of full rank.
            IntStream.range(0, size)
                    .forEach(i -> covariance.addToEntry(i, i, covariance.getEntry(i, i) * size / draws.length + 1e-12));
            RealMatrix root = new CholeskyDecomposition(covariance, 1e-9, 0).getL();
            double logConstant = Gamma.logGamma((DEGREES_OF_FREEDOM + size) / 2)
                    - Gamma.logGamma(DEGREES_OF_FREEDOM / 2)
                    - size / 2.0 * Math.log(DEGREES_OF_FREEDOM * Math.PI)
                    - IntStream.range(0, size)
                            .mapToDouble(i -> Math.log(root.getEntry(i, i)))
                            .sum();
            return new Block(
                    coordinates,
                    IntStream.range(0, size)
                            .mapToDouble(i -> Arrays.stream(own)
                                    .mapToDouble(draw -> draw[i])
                                    .average()
                                    .orElseThrow())
                            .toArray(),
                    MatrixUtils.inverse(root).getData(),
                    logConstant);
        }

        /** Writes a draw into its own coordinates: normals over the root of a chi-square over its degrees, unwhitened. */
        void draw(double[] all, RandomGenerator random) {
            double squares = 0;
            for (int i = 0; i < DEGREES_OF_FREEDOM; i++) {
                squares += Math.pow(random.nextGaussian(), 2);
            }
            for (int i = 0; i < mean.length; i++) {
                double rest = random.nextGaussian() / Math.sqrt(squares / DEGREES_OF_FREEDOM);
                for (int j = 0; j < i; j++) {
                    rest -= whitening[i][j] * (all[coordinates[j]] - mean[j]);
                }
                all[coordinates[i]] = mean[i] + rest / whitening[i][i];
            }
        }

        double logDensity(double[] point) {
            double squares = 0;
            for (int i = 0; i < mean.length; i++) {
                double score = 0;
                for (int j = 0; j <= i; j++) {
                    score += whitening[i][j] * (point[j] - mean[j]);
                }
                squares += score * score;
            }
            return logConstant - (DEGREES_OF_FREEDOM + mean.length) / 2 * Math.log(1 + squares / DEGREES_OF_FREEDOM);
        }
    }

    private final List<Block> blocks = new ArrayList<>();
    private final ParameterSpace space;
    private final int[] replaced;

    /** On the wanted parameters alone. */
    public static ParameterReference fit(Model model, List<Draw> draws, Predicate<ModelParameter> wanted) {
        ParameterSpace space = new ParameterSpace(model.parameters());
        double[][] points = draws.stream()
                .map(draw -> IntStream.range(0, space.count())
                        .filter(p -> space.parameter(p).isFree())
                        .boxed()
                        .flatMapToDouble(p -> Arrays.stream(space.coordinatesFor(
                                p, Arrays.copyOfRange(draw.values(), space.firstValue(p), space.firstValue(p + 1)))))
                        .toArray())
                .toArray(double[][]::new);
        return new ParameterReference(model, space, points, wanted);
    }

    /** Each point has all the model's coordinates. */
    public ParameterReference(Model model, ParameterSpace space, double[][] points, Predicate<ModelParameter> wanted) {
        this.space = space;
        replaced = space.indicesOf(
                model.data().parameters().stream().filter(wanted).toList());
        Links links = new Links(model);
        Stream.concat(
                        IntStream.range(0, model.clockCount())
                                .mapToObj(clock ->
                                        model.data().sharesOf(clock).stream().toList()),
                        IntStream.range(0, model.partitions().size())
                                .mapToObj(partition -> model.partitions().get(partition).model().parameters().stream()
                                        .filter(parameter -> links.leads(partition, parameter))
                                        .toList()))
                .map(parameters -> Arrays.stream(space.indicesOf(
                                parameters.stream().filter(wanted).toList()))
                        .flatMap(p -> Arrays.stream(space.coordinatesOf(p)))
                        .toArray())
                .filter(coordinates -> coordinates.length > 0)
                .forEach(coordinates -> blocks.add(Block.fit(coordinates, points)));
    }

    /** The log of this over the prior that it replaces, wherever a chain is. */
    DoubleSupplier overPrior(ChainState state, LogPrior prior) {
        List<Derived<Double>> terms = blocks.stream()
                .map(block -> new Derived<>(block.coordinates(), block::logDensity))
                .toList();
        return () -> {
            double sum = 0;
            for (Derived<Double> term : terms) {
                sum += term.of(state.coordinates);
            }
            for (int parameter : replaced) {
                sum -= prior.ofCoordinates(parameter);
            }
            return sum;
        };
    }

    /** The log of its mass where the prior is above 0, over the mass of the priors within their domains; and the standard error. */
    public double[] logMass(RandomGenerator random) {
        double logPriorMass = 0;
        boolean everywhere = true;
        for (int index : replaced) {
            ModelParameter parameter = space.parameter(index);
            for (Density own : parameter.densities()) {
                double top = parameter.domain() == Domain.UNIT ? own.cdf(1) : 1;
                logPriorMass += Math.log(top - own.cdf(0));
                everywhere &= FittedReference.covers(own, parameter.domain());
            }
        }
        double[] coordinates = new double[space.coordinateCount()];
        double[] values = new double[space.valueCount()];
        Journal journal = new Journal();
        int outside = 0;
        for (int draw = 0; !everywhere && draw < MASS_DRAWS; draw++) {
            blocks.forEach(block -> block.draw(coordinates, random));
            outside += Arrays.stream(replaced)
                            .allMatch(index -> space.updateValues(index, coordinates, values, journal)
                                    && Double.isFinite(space.logPrior(index, values)))
                    ? 0
                    : 1;
            journal.commit();
        }
        double mass = 1 - (double) outside / MASS_DRAWS;
        return new double[] {Math.log(mass) - logPriorMass, Math.sqrt((1 - mass) / mass / MASS_DRAWS)};
    }
}
