package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.domain.NodeNames;
import org.varve.domain.samples.SummaryMethod;
import org.varve.domain.samples.SummaryTree;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Topology;
import org.varve.text.NexusWriter;

/** The tree on which a run is summarised, and the ages of its nodes: the only topology, or that of maximum clade credibility. */
public final class SummaryNodes {
    /** A row of ages.tsv before its figures: a node of the summary tree, or a named node that is not always one. */
    private record Place(Ancestor node, int summaryNode, boolean isSummaryNode, double[][] ages, List<Mark> marks) {}

    public final List<NodeAge> nodes = new ArrayList<>();
    private final Draws draws;
    private final Model model;

    /** The rows of the summary tree's own nodes. */
    private final Map<Integer, NodeAge> byNode = new HashMap<>();

    private final @Nullable SummaryTree credible;

    public SummaryNodes(Draws draws) {
        this.draws = draws;
        model = draws.layout.model;
        credible = model.hasFixedNodes() ? null : new SummaryTree(draws.census(), SummaryMethod.MCC);
        if (credible == null) {
            addFixedNodes();
        } else if (model.isDated()) {
            places(credible).forEach(place -> add(place, credible));
        }
    }

    private void add(
            int summaryNode,
            String label,
            boolean named,
            Ancestor node,
            BitSet taxa,
            double[][] ages,
            Estimate estimate,
            List<Calibration> calibrations) {
        nodes.add(new NodeAge(
                label,
                named,
                node,
                model.taxa().names(taxa),
                credible == null ? 1 : draws.census().probability(CladeKeys.of(taxa)),
                estimate,
                Mode.of(ages, estimate.mixing().ess()),
                calibrations));
        byNode.putIfAbsent(summaryNode, nodes.get(nodes.size() - 1));
    }

    private void addFixedNodes() {
        Chronology chronology = model.chronology();
        Topology topology = model.topology();
        NodeNames names = new NodeNames(chronology);
        Map<Integer, List<Calibration>> calibrations =
                model.calibrations().stream().collect(Collectors.groupingBy(chronology::node));
        for (int node : topology.preorder(topology.root())) {
            if (!topology.isTip(node)) {
                Ancestor ancestor = Ancestor.of(topology, node);
                int column = draws.layout.age(node);
                add(
                        node,
                        names.label(node),
                        names.isNamed(node),
                        ancestor,
                        ancestor.taxa(),
                        draws.series(column),
                        Estimate.of(draws, column),
                        calibrations.getOrDefault(node, List.of()));
            }
        }
    }

    private List<Place> places(SummaryTree summary) {
        List<List<Draw>> chains = draws.draws().stream().map(List::copyOf).toList();
        List<Place> places = new ArrayList<>();
        for (int node : summary.nodes()) {
            Ancestor ancestor = new Ancestor(summary.clades[node], false);
            double[][] ages = chains.stream()
                    .map(chain -> chain.stream()
                            .mapToDouble(draw -> draw.age(ancestor))
                            .toArray())
                    .toArray(double[][]::new);
            places.add(new Place(ancestor, node, true, ages, new ArrayList<>()));
        }
        // A name goes on the row whose age it has in every draw.
        draws.layout.marks.forEach((name, mark) -> {
            double[][] ages = draws.series(requireNonNull(draws.layout.ages.get(name)));
            places.stream()
                    .filter(place -> Arrays.deepEquals(place.ages, ages))
                    .findFirst()
                    .orElseGet(() -> {
                        int crown = mark.node().taxa().stream()
                                .reduce(summary.shape::commonAncestor)
                                .orElseThrow();
                        places.add(new Place(
                                mark.node(),
                                mark.node().stem() ? summary.shape.parents()[crown] : crown,
                                false,
                                ages,
                                new ArrayList<>()));
                        return places.get(places.size() - 1);
                    })
                    .marks
                    .add(mark);
        });
        return places;
    }

    private void add(Place place, SummaryTree summary) {
        List<String> labels = place.marks.stream()
                .map(Mark::label)
                .distinct()
                .sorted(Comparator.comparing(label -> label.endsWith(" (stem)")))
                .toList();
        // A named node may be the summary's in every draw of the posterior, and another under the prior.
        add(
                place.summaryNode,
                labels.isEmpty() ? summary.spanning(place.summaryNode) : String.join("; ", labels),
                !labels.isEmpty(),
                labels.isEmpty() ? place.node : place.marks.get(0).node(),
                place.isSummaryNode || place.node.stem() ? summary.clades[place.summaryNode] : place.node.taxa(),
                place.ages,
                Estimate.of(place.ages),
                place.marks.stream()
                        .flatMap(mark -> mark.calibrations().stream())
                        .toList());
    }

    /** The tree as a NEXUS file, whose title begins with these words. */
    public String nexus(String title) {
        if (credible != null) {
            return credible.nexus(
                    title + "tree of maximum clade credibility",
                    node -> Optional.ofNullable(byNode.get(node))
                            .map(NodeAge::label)
                            .orElse(""));
        }
        Topology topology = model.topology();
        double[] means = new double[topology.nodes()];
        byNode.forEach((node, age) -> means[node] = age.estimate().mean());
        double[] rates = new double[means.length];
        draws.draws().stream()
                .flatMap(List::stream)
                .forEach(draw -> IntStream.range(0, topology.root())
                        .forEach(branch ->
                                rates[branch] += draw.lengths()[0][branch] / draw.duration(branch) / draws.count()));
        return NexusWriter.header(topology.taxa(), title + "mean ages")
                + NexusWriter.tree("summary", topology, means, node -> {
                    StringJoiner fields = new StringJoiner(",");
                    NodeAge age = byNode.get(node);
                    if (age != null) {
                        Estimate estimate = age.estimate();
                        fields.add(NexusWriter.cladeField(age.label()))
                                .add(NexusWriter.ageFields(estimate.mean(), estimate.median(), estimate.hpd()))
                                .add("posterior=1.0");
                    }
                    if (model.clocks() != null && node != topology.root()) {
                        fields.add("rate=" + (float) rates[node]);
                    }
                    return fields.toString();
                })
                + NexusWriter.END;
    }
}
