package org.varve.inference.trees;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.TreeDraw;
import org.varve.api.sampling.TreeSampler;
import org.varve.inference.Metropolis;
import org.varve.inference.Tuner;
import org.varve.statistics.Seeds;

/** One chain and its heated companions (Geyer 1991). Each iteration has its own random stream. */
final class CoupledChain implements TreeSampler.TreeChain {
    /** From a random tree, the likelihood's power rises over the first iterations, so that the chain is not caught at once. */
    private static final int COOLING_ITERATIONS = 40;

    private static final double FIRST_POWER = 0.02;
    private static final int ITERATIONS_BETWEEN_AUDITS = 500;

    private final Posterior posterior;
    private final @Nullable LikelihoodBackend backend;
    private final long seed;
    private final List<Turn> turns;
    private final List<Walker> walkers = new ArrayList<>();
    private final Tuner exchanges = Tuner.ofStep();
    private long iteration;

    CoupledChain(
            TreeModel model,
            TreeSampler.Target target,
            @Nullable LikelihoodBackend backend,
            long seed,
            @Nullable Snapshot snapshot) {
        this.backend = backend;
        this.seed = seed;
        posterior = new Posterior(model, target, backend);
        List<TreeState> states = IntStream.rangeClosed(0, target.heated())
                .mapToObj(level -> snapshot == null
                        ? StartingTree.draw(posterior, Seeds.stream(seed, "start", level))
                        : load(prefix(level), snapshot))
                .toList();
        turns = Turns.of(posterior, states.get(0));
        // The log likelihood's SD is about √(d/2), so this step between powers lets about a third of the exchanges
        // through.
        double dimensions =
                2.0 * model.tips() * Math.max(1, states.get(0).lengths.length) + posterior.space.coordinateCount();
        for (TreeState state : states) {
            walkers.add(new Walker(
                    posterior,
                    turns,
                    state,
                    target.likelihoodPower() * Math.exp(-2 * walkers.size() / Math.sqrt(dimensions)),
                    target.referencePower(),
                    !walkers.isEmpty()));
        }
        if (snapshot != null) {
            double[] terms = snapshot.get(prefix(0) + "terms");
            Metropolis.requireReproduced("prior", terms[0], states.get(0).logPrior);
            Metropolis.requireReproduced("likelihood", terms[1], states.get(0).logLikelihood());
            iteration = (long) snapshot.get("iteration")[0];
            List<Tuner> tuners = tuners();
            IntStream.range(0, tuners.size())
                    .forEach(i -> tuners.get(i).load(snapshot.get("tuning"), i * Tuner.FIELDS));
        }
    }

    private static String prefix(int level) {
        return "level " + level + " ";
    }

    private TreeState load(String prefix, Snapshot snapshot) {
        TreeState state = new TreeState(posterior.model, posterior.space);
        state.load(prefix, snapshot);
        if (!posterior.refresh(state)) {
            Metropolis.requireReproduced("prior", snapshot.get(prefix + "terms")[0], Double.NEGATIVE_INFINITY);
        }
        return state;
    }

    @Override
    public void moveTo(Snapshot other) {
        walkers.forEach(walker -> walker.state = load(prefix(0), other));
        iteration = Math.max(iteration, COOLING_ITERATIONS);
    }

    @Override
    public void advance(int iterations, boolean tuning) {
        for (int done = 0; done < iterations; done++, iteration++) {
            RandomGenerator random = Seeds.stream(seed, "chain", iteration);
            double cooled = tuning && iteration < COOLING_ITERATIONS
                    ? Math.pow(FIRST_POWER, 1 - (double) iteration / COOLING_ITERATIONS)
                    : 1;
            for (Walker walker : walkers) {
                // The heated chains rest at every other iteration.
                if (walker == walkers.get(0) || cooled < 1 || iteration % 2 == 0) {
                    walker.iterate(random, tuning, cooled);
                }
            }
            // Even and odd pairs take turns, so that a state crosses the levels without turning back (Syed et al.
            // 2022).
            for (int level = walkers.size() == 2 ? 0 : (int) (iteration % 2); level + 1 < walkers.size(); level += 2) {
                exchange(walkers.get(level), walkers.get(level + 1), random, tuning);
            }
            TreeState cold = walkers.get(0).state;
            if (iteration % ITERATIONS_BETWEEN_AUDITS == COOLING_ITERATIONS
                    && posterior.likelihood != null
                    && Double.isFinite(cold.logLikelihood())) {
                Metropolis.requireSame(
                        "log likelihood",
                        cold.logLikelihood(),
                        posterior.likelihood.fromScratch(cold, posterior.model.taxa(), requireNonNull(backend)),
                        "an iteration");
            }
        }
    }

    private void exchange(Walker colder, Walker hotter, RandomGenerator random, boolean tuning) {
        boolean accepted = Metropolis.accepts(
                (colder.power - hotter.power) * (hotter.state.logLikelihood() - colder.state.logLikelihood()), random);
        exchanges.record(accepted, tuning);
        if (accepted) {
            TreeState risen = colder.state;
            colder.state = hotter.state;
            hotter.state = risen;
        }
    }

    @Override
    public TreeDraw draw() {
        return walkers.get(0).state.draw(posterior.model.taxa());
    }

    private List<Tuner> tuners() {
        return Stream.concat(Stream.of(exchanges), walkers.stream().flatMap(walker -> walker.tuners.stream()))
                .toList();
    }

    @Override
    public Snapshot snapshot() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("iteration", new double[] {(double) iteration});
        arrays.put("tuning", tuners().stream().flatMapToDouble(Tuner::save).toArray());
        IntStream.range(0, walkers.size())
                .forEach(level -> walkers.get(level).state.save(prefix(level), arrays));
        return new Snapshot(arrays);
    }

    @Override
    public Map<String, Double> acceptance() {
        Map<String, List<Tuner>> kinds = new LinkedHashMap<>();
        IntStream.range(0, turns.size())
                .forEach(i -> kinds.computeIfAbsent(turns.get(i).name(), name -> new ArrayList<>())
                        .add(walkers.get(0).tuners.get(i)));
        if (walkers.size() > 1) {
            kinds.put("exchange with a heated chain", List.of(exchanges));
        }
        Map<String, Double> rates = new LinkedHashMap<>();
        kinds.forEach((name, tuners) -> rates.put(name, Tuner.acceptance(tuners)));
        return rates;
    }

    @Override
    public void close() {
        posterior.close();
    }
}
