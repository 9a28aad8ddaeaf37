package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Operator;
import org.varve.inference.rankings.Reranking;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Metropolis;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/**
 * One chain and any heated companions (Geyer 1991). Each iteration has its own random stream, and ends with every
 * cache computed from scratch, so that a snapshot needs neither a generator nor a cache.
 */
public final class MarkovChain implements Chain {
    /** The first iterations of tuning leave the start behind on the surrogate alone. */
    private static final int UNCORRECTED_ITERATIONS = 30;

    private static final int ITERATIONS_BETWEEN_AUDITS = 250;

    /** A snapshot that lacks some step sizes gets them from so many iterations, which are then taken back. */
    private static final int RETUNING_ITERATIONS = 100;

    /** It marks a snapshot whose likelihoods are those of cut mixtures, which another backend may not have. */
    private static final String CUT = "cut mixtures";

    private final Recipe recipe;
    private final Target target;
    private final long seed;
    private final Likelihood likelihood;

    /** By level, from the one that is read to the hottest. States change levels, and step sizes stay. */
    private final List<Engine> engines = new ArrayList<>();

    private final List<Schedule> schedules = new ArrayList<>();
    private final double[] powers;
    private final Heating heating;
    private final Attention attention;
    private final KnownClades known;
    private final @Nullable Reranking reranking;
    private final boolean corrected;
    private @Nullable ExactLikelihood exact;
    private @Nullable MixtureSteps mixtures;
    private long iteration;
    private boolean untuned;

    /** {@code start} is asked only without a snapshot. */
    public MarkovChain(Recipe recipe, Target target, long seed, Supplier<Position> start, @Nullable Snapshot snapshot) {
        known = Optional.ofNullable(snapshot)
                .flatMap(KnownClades::load)
                .orElseGet(recipe.efforts().known()::copy);
        this.recipe = recipe;
        this.target = target;
        this.seed = seed;
        Model model = recipe.model();
        Snapshot saved = snapshot == null ? null : FormatOne.upgrade(snapshot, model);
        likelihood = recipe.likelihood(target.usesLikelihood());
        Position first = saved == null ? start.get() : Position.load(prefix(0), saved);
        heating = new Heating(recipe, target.likelihoodPower(), likelihood.isCostly() ? target.heated() : 0);
        powers = heating.powers;
        for (int level = 0; level < powers.length; level++) {
            Position position = saved == null ? first : Position.load(prefix(level), saved);
            engines.add(new Engine(new ChainState(model, recipe.space(), position), likelihood, target));
        }
        reranking = Reranking.serves(model)
                        && target.reference() == null
                        && target.biases().isEmpty()
                ? new Reranking(model, recipe.space())
                : null;
        List<Operator> operators = reranking != null && Reranking.isEnough(model)
                ? List.of()
                : recipe.withEfforts(recipe.efforts().withKnown(known)).operators(cold());
        attention = new Attention(recipe.efforts());
        engines.forEach(engine ->
                schedules.add(new Schedule(operators, engine, recipe, !schedules.isEmpty(), attention::efforts)));
        corrected = recipe.isCheap() && model.uses(SequenceData.Use.EXACT);
        if (recipe.allowsTrajectories(cold()) && recipe.roughness() < Corrections.ROUGHEST_FOR_TRAJECTORIES) {
            schedules.get(0).addTrajectories(cold(), recipe, recipe.typical());
        }
        if (corrected) {
            schedules.get(0).correctBy(cold(), (Surrogates) likelihood, exact(), recipe);
            evaluateExactly();
        }
        if (model.isDated() && cold().isOnPartialsOfPosterior()) {
            schedules.get(0).addHistories(cold(), recipe, exact());
        }
        if ((corrected || likelihood.isCostly()) && MixtureSteps.areNeeded(recipe)) {
            mixtures = new MixtureSteps(
                    cold().state, exact(), recipe.expansions(), schedules.get(0).isOnHistories(), powers.length);
        }
        if (saved != null) {
            restore(saved);
        }
    }

    static String prefix(int level) {
        return "level " + level + " ";
    }

    private Engine cold() {
        return engines.get(0);
    }

    private ExactLikelihood exact() {
        if (exact == null) {
            exact = new ExactLikelihood(recipe.model(), recipe.space(), requireNonNull(recipe.backend()));
        }
        return exact;
    }

    private void evaluateExactly() {
        exact().renew(cold().state);
    }

    private void cutMixturesWhile(boolean tuning) {
        if (mixtures != null && mixtures.cutWhile(tuning)) {
            evaluateExactly();
        }
    }

    private double logLikelihood() {
        return corrected ? Arrays.stream(cold().state.logLikelihoods).sum() : likelihood.value(cold().state);
    }

    @Override
    public void advance(int iterations, boolean tuning) {
        if (untuned && !tuning) {
            retune();
        }
        untuned = false;
        for (int done = 0; done < iterations; done++, iteration++) {
            iterate(Seeds.stream(seed, "chain", iteration), tuning);
            if (!tuning) {
                attention.countIteration();
            }
            if (likelihood.isCostly() && !recipe.model().trees().fixed()) {
                known.see(cold().state, iteration);
            }
        }
    }

    @Override
    public void attendTo(Paces paces) {
        double slowestOther = paces.columns().values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(0);
        ChainState state = cold().state;
        if (paces.ages().length == 0) {
            SlowParameters parameters =
                    new SlowParameters(state, paces.columns(), paces.ofTopology(), attention.latest());
            schedules.forEach(schedule -> schedule.attendTo(parameters));
            heating.attendTo(paces.clades(), !recipe.jumps().isEmpty());
        } else if (likelihood instanceof Surrogates surrogates
                && recipe.typical().spreads().length > 0) {
            schedules
                    .get(0)
                    .attendTo(
                            paces,
                            new SlowAges(state, paces.ages(), recipe.typical().spreads()),
                            slowestOther,
                            attention.latest(),
                            state,
                            surrogates);
        }
        attention.attendTo(paces.clades(), slowestOther, state);
    }

    private void retune() {
        List<Position> positions =
                engines.stream().map(engine -> engine.state.position()).toList();
        for (int done = 0; done < RETUNING_ITERATIONS; done++) {
            iterate(Seeds.stream(seed, "retuning", iteration, done), true);
        }
        moveTo(positions::get);
    }

    private void iterate(RandomGenerator random, boolean tuning) {
        cutMixturesWhile(tuning);
        boolean auditing = iteration % ITERATIONS_BETWEEN_AUDITS == 0;
        boolean correcting = corrected && !(tuning && iteration < UNCORRECTED_ITERATIONS);
        if (reranking != null) {
            reranking.renew(cold().state, random);
            cold().derive();
        }
        int period = heating.period();
        for (int level = 0; level < (iteration % period == 0 ? powers.length : 1); level++) {
            Engine engine = engines.get(level);
            engine.power = powers[level];
            engine.screenBy(known);
            if (auditing && level == 0) {
                schedules.get(0).auditOneOfEach(engine, random);
            }
            if (correcting && mixtures != null) {
                mixtures.around(() -> schedules.get(0).iterateCorrected(random, tuning), engine, random, tuning);
                continue;
            }
            if (mixtures != null && !corrected) {
                mixtures.moveRates(engine, level, random, tuning);
            }
            if (correcting) {
                schedules.get(0).iterateCorrected(random, tuning);
            } else {
                schedules.get(level).iterate(engine, random, tuning);
            }
            engine.refresh(random);
        }
        heating.exchange(engines, likelihood, iteration, random, tuning);
        if (corrected && !correcting) {
            evaluateExactly();
        } else if (auditing && (corrected || likelihood.isCostly()) && Double.isFinite(logLikelihood())) {
            Metropolis.requireSame(
                    "log likelihood", logLikelihood(), exactLogLikelihood(), "the moves that should leave it as it is");
        }
    }

    @Override
    public Draw draw() {
        return cold().state.ofAllTaxa(ownDraw());
    }

    /** On the taxa of the recipe's model. */
    private Draw ownDraw() {
        return cold().state.draw(cold().prior.total(), logLikelihood(), cold().logReference());
    }

    /** By the backend's kernel for whole trees, which shares nothing with kept partials. */
    @Override
    public double exactLogLikelihood() {
        if (recipe.isCheap()) {
            return exact().of(ownDraw());
        }
        try (ExactLikelihood whole =
                new ExactLikelihood(recipe.model(), recipe.space(), requireNonNull(recipe.backend()))) {
            return whole.of(ownDraw());
        }
    }

    @Override
    public void moveTo(Snapshot other) {
        Position position = Position.load(prefix(0), FormatOne.upgrade(other, recipe.model()));
        moveTo(level -> position);
    }

    private void moveTo(IntFunction<Position> positions) {
        IntStream.range(0, powers.length).forEach(level -> engines.get(level).moveTo(positions.apply(level)));
        if (corrected) {
            evaluateExactly();
        }
    }

    private Map<String, Tuner> tuners() {
        Map<String, Tuner> tuners = new LinkedHashMap<>(Map.of("exchanges", heating.exchanges));
        IntStream.range(0, powers.length)
                .forEach(level -> schedules
                        .get(level)
                        .tuners()
                        .forEach((name, tuner) -> tuners.put(prefix(level) + name, tuner)));
        for (int level = 0; mixtures != null && level < powers.length; level++) {
            for (Step step : mixtures.steps.get(level)) {
                tuners.put(prefix(level) + "step of " + step.operator().id(), step.tuner());
            }
        }
        return tuners;
    }

    @Override
    public Snapshot snapshot() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("iteration", new double[] {(double) iteration});
        arrays.put("terms", new double[] {cold().prior.total(), logLikelihood()});
        if (mixtures != null && mixtures.isCut()) {
            arrays.put(CUT, new double[0]);
        }
        arrays.put("log likelihoods", cold().state.logLikelihoods.clone());
        IntStream.range(0, powers.length)
                .forEach(level -> engines.get(level).state.position().save(prefix(level), arrays));
        attention.save(arrays);
        known.save(arrays);
        if (!untuned) {
            tuners().forEach((name, tuner) -> arrays.put(name, tuner.save()));
        }
        return new Snapshot(arrays);
    }

    private void restore(Snapshot saved) {
        boolean cut = saved.arrays().containsKey(CUT);
        cutMixturesWhile(cut);
        double[] terms = saved.get("terms");
        Metropolis.requireReproduced("prior", terms[0], cold().prior.total());
        if (target.usesLikelihood() && !cut && !Double.isNaN(terms[1])) {
            Metropolis.requireReproduced("likelihood", terms[1], logLikelihood());
        }
        double[] exactly = saved.arrays().getOrDefault("log likelihoods", new double[0]);
        System.arraycopy(exactly, 0, cold().state.logLikelihoods, 0, corrected ? exactly.length : 0);
        iteration = (long) saved.get("iteration")[0];
        attention.load(saved);
        tuners().forEach((name, tuner) -> {
            untuned |= !saved.arrays().containsKey(name);
            Optional.ofNullable(saved.arrays().get(name)).ifPresent(tuner::load);
        });
    }

    @Override
    public Map<String, Double> acceptance() {
        Map<String, Double> rates = schedules.get(0).acceptance();
        if (mixtures != null) {
            mixtures.steps.get(0).stream()
                    .collect(Collectors.groupingBy(
                            step -> step.operator().kind(),
                            TreeMap::new,
                            Collectors.mapping(Step::tuner, Collectors.toList())))
                    .forEach((kind, tuners) -> rates.put(kind, Tuner.acceptance(tuners)));
        }
        if (powers.length > 1) {
            rates.put("exchange with a heated chain", Tuner.acceptance(List.of(heating.exchanges)));
        }
        return rates;
    }

    @Override
    public void close() {
        likelihood.close();
        if (exact != null) {
            exact.close();
        }
    }
}
