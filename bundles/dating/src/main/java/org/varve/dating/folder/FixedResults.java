package org.varve.dating.folder;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Calibration;
import org.varve.dating.summary.ApproximationError;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.NodeAge;
import org.varve.phylo.Topology;
import org.varve.text.NexusWriter;

/** The results of a run on one topology. */
public final class FixedResults {
    private FixedResults() {}

    public static Results of(
            DrawLayout layout, Draws draws, boolean converged, Optional<EffectivePrior.Marginals> priors) {
        Topology topology = layout.topology;
        List<Calibration> calibrations = layout.model.chronology().calibrations();
        Map<Integer, NodeAge> nodes = new LinkedHashMap<>();
        double[] means = new double[topology.nodes()];
        for (int node : layout.nodes()) {
            Estimate estimate = Estimate.of(draws, layout.age(node));
            means[node] = estimate.mean();
            nodes.put(
                    node,
                    new NodeAge(
                            layout.names.label(node),
                            layout.names.isNamed(node),
                            topology.taxa().names(topology.clade(node)),
                            1,
                            estimate,
                            calibrations.stream()
                                    .filter(calibration -> calibration.node() == node)
                                    .toList(),
                            priors.map(marginals -> marginals.of(node))));
        }
        Results results = new Results(
                draws,
                List.copyOf(nodes.values()),
                calibrations,
                calibration -> layout.age(calibration.node()),
                calibration -> priors.map(marginals -> marginals.of(calibration.node())),
                layout.parameters,
                layout.model.isPriorOnly(),
                converged);
        results.approximation = ApproximationError.of(layout, draws);
        results.summaryTree = NexusWriter.header(topology.taxa(), results.title("mean ages"))
                + NexusWriter.tree("summary", topology, means, node -> {
                    StringJoiner fields = new StringJoiner(",");
                    NodeAge age = nodes.get(node);
                    if (age != null) {
                        fields.add(NexusWriter.cladeField(age.label()))
                                .add(NexusWriter.ageFields(
                                        age.estimate().mean(),
                                        age.estimate().median(),
                                        age.estimate().hpd()))
                                .add("posterior=1.0");
                    }
                    if (layout.hasRates() && node != topology.root()) {
                        fields.add("rate="
                                + (float) (Arrays.stream(draws.pooled(layout.rate(node)))
                                                .sum()
                                        / draws.count()));
                    }
                    return fields.toString();
                })
                + NexusWriter.END;
        return results;
    }
}
