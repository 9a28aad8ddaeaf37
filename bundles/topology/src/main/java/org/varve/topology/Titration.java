package org.varve.topology;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.host.Threads;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.Series;

/**
 * The probabilities of rare classes of trees. Their prior is raised until the chains visit them often, and the draws are
 * weighted back (Suchard et al. 2005). It fails for a class that the chains cannot both enter and leave.
 */
final class Titration {
    private static final int ROUNDS = 6;
    private static final int TUNING = 150;
    private static final int USUAL_DOUBLINGS = 6;

    /** A class, and the trees of little weight, must each have this share of each chain. */
    private static final double LEAST_SHARE = 0.02;

    private final AuxiliaryRuns shop;
    private final Model model;
    private final List<Constraint> classes;
    private final String name;
    private final double[] weights;
    private final Sampler.Chains sampler;
    private List<Series> chains = List.of();
    private int draws;

    Titration(AuxiliaryRuns shop, Model model, List<Constraint> classes) {
        this.shop = shop;
        this.model = model;
        this.classes = classes;
        name = AuxiliaryRuns.nameOf(
                model.isPriorOnly() ? "prior" : "titration",
                model.trees().constraint().text(),
                classes.stream().map(Constraint::text).toList());
        weights = new double[classes.size()];
        Job job = shop.job();
        Sampler provider = Providers.only(job, Sampler.class);
        LikelihoodBackend backend = Providers.backend(job, shop.options(), model);
        sampler = Threads.helped(
                RunOptions.threads(shop.options()),
                () -> provider.prepare(model, backend, shop.seed(name), job::progress));
    }

    /** Each class's log probability, with at most this error; unknown where that was not reached. */
    List<LogEstimate> run(double error) {
        boolean inTime = true;
        for (int round = 1; inTime; round++) {
            open(round);
            inTime = extend("round " + round);
            if (round == ROUNDS || IntStream.range(0, weights.length).allMatch(this::isVisited)) {
                break;
            }
            List<LogEstimate> rough = estimates();
            // A class that was never seen had under one draw in all, so this much more cannot make it swamp the rest.
            Arrays.setAll(
                    weights,
                    k -> rough.get(k).isKnown() ? Math.max(0, -rough.get(k).value()) : weights[k] + Math.log(draws));
        }
        for (int doubling = 0; inTime && isWorthDoubling(doubling, error); doubling++) {
            draws *= 2;
            inTime = extend(draws + " draws");
        }
        shop.study().note(model.isPriorOnly() ? "the sample of the prior" : "the titration", inTime);
        List<LogEstimate> estimates = estimates();
        boolean whole = inTime;
        return IntStream.range(0, weights.length)
                .mapToObj(k -> whole && isVisited(k) && estimates.get(k).standardError() <= error
                        ? estimates.get(k)
                        : LogEstimate.UNKNOWN)
                .toList();
    }

    /** Past the usual doublings, only one that should reach the error is made, since the stones would start from nothing. */
    private boolean isWorthDoubling(int done, double error) {
        double worthwhile = done < USUAL_DOUBLINGS ? Double.POSITIVE_INFINITY : Math.sqrt(2) * error;
        List<LogEstimate> estimates = estimates();
        return done <= USUAL_DOUBLINGS
                && IntStream.range(0, weights.length)
                        .filter(this::isVisited)
                        .mapToDouble(k -> estimates.get(k).standardError())
                        .anyMatch(reached -> reached > error && reached <= worthwhile);
    }

    private void open(int round) {
        List<Target.Bias> biases = IntStream.range(0, weights.length)
                .mapToObj(k -> new Target.Bias(classes.get(k), weights[k]))
                .toList();
        Target target = new Target(true, 1, null, 0, biases, RunOptions.heated(shop.options(), model));
        List<Series> earlier = chains;
        draws = model.isPriorOnly() ? 2000 : 500;
        chains = IntStream.range(0, 2)
                .mapToObj(index -> {
                    List<ConstraintMatcher> matchers = classes.stream()
                            .map(one -> new ConstraintMatcher(one, model.tips(), model.isDated()))
                            .toList();
                    return new Series(
                            shop.folder().resolve("snapshot/" + name + "-" + round + "-" + index + ".bin"),
                            TUNING,
                            snapshot -> {
                                Chain chain = sampler.open(target, 2L * round + index, snapshot);
                                if (snapshot == null && !earlier.isEmpty()) {
                                    chain.moveTo(earlier.get(index).state());
                                }
                                return chain;
                            },
                            draw -> {
                                // Whether the draw is in each class, and then the log weight that it had.
                                IndexedTree tree = draw.tree();
                                double[] row = new double[matchers.size() + 1];
                                for (int k = 0; k < matchers.size(); k++) {
                                    row[k] = matchers.get(k).matches(tree) ? 1 : 0;
                                    row[matchers.size()] = Math.max(
                                            row[matchers.size()],
                                            row[k] * biases.get(k).logWeight());
                                }
                                return row;
                            });
                })
                .toList();
    }

    private boolean extend(String stage) {
        Map<Series, Integer> wanted = new LinkedHashMap<>();
        chains.forEach(chain -> wanted.put(chain, draws));
        return Series.extendAll(
                wanted,
                (model.isPriorOnly() ? "Sampling the prior on topologies, " : "Titrating the rare hypotheses, ")
                        + stage,
                shop.options(),
                shop.deadline(),
                shop.job());
    }

    /** Without visits to the trees that hold the bulk of the probability, there is nothing to measure a class against. */
    private boolean isVisited(int k) {
        return chains.stream()
                .allMatch(chain ->
                        Arrays.stream(chain.column(k, draws)).average().orElseThrow() >= LEAST_SHARE
                                && Arrays.stream(chain.column(weights.length, draws))
                                                .map(weight -> weight <= Math.log(5.0 * weights.length) ? 1 : 0)
                                                .average()
                                                .orElseThrow()
                                        >= LEAST_SHARE);
    }

    private List<LogEstimate> estimates() {
        LogEstimate total = LogEstimate.ofMean(name, weighted(-1));
        return IntStream.range(0, weights.length)
                .mapToObj(k -> LogEstimate.ofMean(name, weighted(k)).minus(total))
                .toList();
    }

    /** Each draw's inverse weight if it is in a class or, for -1, in any case. */
    private double[][] weighted(int k) {
        return chains.stream()
                .map(chain -> {
                    double[] logWeights = chain.column(weights.length, draws);
                    double[] inClass = k < 0 ? logWeights : chain.column(k, draws);
                    return IntStream.range(0, logWeights.length)
                            .mapToDouble(i -> (k < 0 ? 1 : inClass[i]) * Math.exp(-logWeights[i]))
                            .toArray();
                })
                .toArray(double[][]::new);
    }
}
