package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.state.ChainState;
import org.varve.statistics.Seeds;

/** One chain. Each iteration has its own random stream, and ends with every cache computed from scratch. */
final class TimeTreeChain implements Chain {
    /** The first iterations of tuning leave the start behind on the surrogate alone. */
    private static final int UNCORRECTED_ITERATIONS = 30;

    private static final int ITERATIONS_BETWEEN_AUDITS = 250;

    private final long seed;
    private final int index;
    private final ChainState state;
    private final Engine engine;
    private final Schedule schedule;
    private final @Nullable ExactLikelihood exact;
    private final boolean corrected;
    private final double[] logLikelihoods;
    private long iteration;

    TimeTreeChain(
            Groundwork groundwork,
            @Nullable LikelihoodBackend backend,
            long seed,
            int index,
            @Nullable Snapshot snapshot) {
        this.seed = seed;
        this.index = index;
        DatingModel model = groundwork.model();
        state = snapshot == null
                ? StartingState.draw(
                        model, groundwork.space(), groundwork.expansions(), Seeds.stream(seed, "start", index))
                : loadState(groundwork, snapshot);
        engine = new Engine(state, groundwork.expansions());
        schedule = new Schedule(engine, groundwork.typicalAges());
        exact = model.needsBackend() ? new ExactLikelihood(model, groundwork.space(), requireNonNull(backend)) : null;
        corrected = model.uses(SequenceData.Use.EXACT);
        logLikelihoods = new double[corrected ? model.partitions().size() : 0];
        if (corrected) {
            schedule.correctBy(requireNonNull(exact), logLikelihoods);
        }
        evaluateAll();
        if (snapshot != null) {
            restore(snapshot);
        }
    }

    private void evaluateAll() {
        Arrays.setAll(logLikelihoods, partition -> requireNonNull(exact).of(partition, state));
    }

    @Override
    public void advance(int iterations, boolean tuning) {
        for (int done = 0; done < iterations; done++, iteration++) {
            RandomGenerator random = Seeds.stream(seed, "chain", index, iteration);
            boolean auditing = iteration % ITERATIONS_BETWEEN_AUDITS == 0;
            if (auditing) {
                schedule.auditOneOfEach(random);
            }
            boolean onSurrogate = !corrected || (tuning && iteration < UNCORRECTED_ITERATIONS);
            if (onSurrogate) {
                schedule.surrogateIteration(random, tuning);
            } else {
                schedule.exactIteration(random, tuning);
            }
            engine.refresh();
            if (corrected && (onSurrogate || auditing)) {
                double running = logLikelihood();
                evaluateAll();
                if (!onSurrogate) {
                    Metropolis.requireSame(
                            "log likelihood", running, logLikelihood(), "the moves that should leave it as it is");
                }
            }
        }
    }

    private double logLikelihood() {
        return corrected ? Arrays.stream(logLikelihoods).sum() : engine.surrogateValue();
    }

    @Override
    public double exactLogLikelihood() {
        return IntStream.range(0, state.model.partitions().size())
                .mapToDouble(partition -> requireNonNull(exact).of(partition, state))
                .sum();
    }

    @Override
    public Draw draw() {
        double[][] rates = new double[state.logLengths.length][state.ages.length];
        for (int clock = 0; clock < rates.length; clock++) {
            for (int branch = 0; branch < state.ages.length; branch++) {
                rates[clock][branch] = Math.exp(state.logRate(clock, branch));
            }
        }
        return new Draw(state.ages.clone(), rates, state.values.clone(), engine.prior.total(), logLikelihood());
    }

    private List<Tuner> tuners() {
        return Stream.concat(
                        schedule.steps.stream().map(Step::tuner),
                        schedule.blocks.stream().map(block -> block.reach))
                .toList();
    }

    @Override
    public Snapshot snapshot() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("iteration", new double[] {(double) iteration});
        arrays.put("ages", state.ages.clone());
        arrays.put(
                "log lengths",
                Arrays.stream(state.logLengths).flatMapToDouble(Arrays::stream).toArray());
        arrays.put("coordinates", state.coordinates.clone());
        arrays.put("log prior", new double[] {engine.prior.total()});
        arrays.put("log likelihoods", logLikelihoods.clone());
        arrays.put("tuning", tuners().stream().flatMapToDouble(Tuner::save).toArray());
        return new Snapshot(arrays);
    }

    private static ChainState loadState(Groundwork groundwork, Snapshot snapshot) {
        double[] ages = snapshot.get("ages").clone();
        double[][] logLengths = new double[groundwork.model().clockCount()][];
        Arrays.setAll(
                logLengths,
                clock -> Arrays.copyOfRange(
                        snapshot.get("log lengths"), clock * ages.length, (clock + 1) * ages.length));
        return new ChainState(
                groundwork.model(),
                groundwork.space(),
                ages,
                logLengths,
                snapshot.get("coordinates").clone());
    }

    private void restore(Snapshot snapshot) {
        double[] saved = snapshot.get("log likelihoods");
        Metropolis.requireReproduced("prior", snapshot.get("log prior")[0], engine.prior.total());
        Metropolis.requireReproduced(
                "likelihood",
                Arrays.stream(saved).sum(),
                Arrays.stream(logLikelihoods).sum());
        System.arraycopy(saved, 0, logLikelihoods, 0, saved.length);
        iteration = (long) snapshot.get("iteration")[0];
        List<Tuner> tuners = tuners();
        for (int i = 0; i < tuners.size(); i++) {
            tuners.get(i).load(snapshot.get("tuning"), i * Tuner.FIELDS);
        }
    }

    @Override
    public Map<String, Double> acceptance() {
        Map<String, List<Tuner>> kinds = new LinkedHashMap<>();
        schedule.steps.forEach(step -> kinds.computeIfAbsent(step.move().name(), key -> new ArrayList<>())
                .add(step.tuner()));
        schedule.blocks.forEach(block -> kinds.computeIfAbsent("exact correction", key -> new ArrayList<>())
                .add(block.reach));
        Map<String, Double> rates = new LinkedHashMap<>();
        kinds.forEach((name, tuners) -> rates.put(name, Tuner.acceptance(tuners)));
        schedule.blocks.stream()
                .mapToDouble(block -> block.reach.size())
                .min()
                .ifPresent(reach -> rates.put("share of moves per correction", reach));
        return rates;
    }

    @Override
    public void close() {
        if (exact != null) {
            exact.close();
        }
    }
}
