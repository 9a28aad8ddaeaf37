package org.varve.dating.summary;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.domain.samples.CladeCensus;

/** The autocorrelation times, in iterations, of all that the stopping rule waits for. */
public final class Pacing {
    /** A clade this close to being in doubt may soon be watched. */
    private static final double NEARLY_DOUBTFUL = 0.035;

    private final Draws draws;
    private final double iterations;

    private Pacing(Draws draws, int thinning) {
        this.draws = draws;
        iterations = (double) draws.count() * thinning;
    }

    /** Empty if the chains can make nothing of them. The few draws of warm-up say little of how clades mix. */
    public static Optional<Chain.Paces> of(Draws draws, int thinning, boolean warmUp) {
        Pacing pacing = new Pacing(draws, thinning);
        Model model = draws.layout.model;
        if (model.isDated() && model.hasFixedNodes()) {
            return Optional.of(pacing.ofNodes(model));
        }
        return warmUp ? Optional.empty() : StoppingRule.census(draws).map(pacing::ofClades);
    }

    private double time(int column) {
        return iterations / draws.roughMixing(column).ess();
    }

    private Map<String, Double> times(Map<Integer, String> columns) {
        Map<String, Double> times = new LinkedHashMap<>();
        columns.forEach((column, name) -> times.put(name, time(column)));
        return times;
    }

    private Chain.Paces ofNodes(Model model) {
        Map<Integer, String> others = StoppingRule.watched(draws);
        others.keySet().removeAll(draws.layout.ages.values());
        double[] byNode = IntStream.range(0, model.topology().nodes())
                .mapToDouble(node -> node < model.tips() ? 0 : time(draws.layout.age(node)))
                .toArray();
        return new Chain.Paces(List.of(), 0, byNode, times(others));
    }

    private Chain.Paces ofClades(CladeCensus census) {
        List<Chain.Pace> clades = census.common.stream()
                .map(clade -> new Chain.Pace(
                        census.names(clade.taxa()),
                        StoppingRule.isDoubtful(clade, draws.count(), NEARLY_DOUBTFUL)
                                ? iterations
                                        / census.sample.share(clade.trees()).ess()
                                : 0))
                .toList();
        return new Chain.Paces(
                clades,
                iterations / StoppingRule.ofTopology(draws).ess(),
                new double[0],
                times(StoppingRule.watched(draws)));
    }
}
