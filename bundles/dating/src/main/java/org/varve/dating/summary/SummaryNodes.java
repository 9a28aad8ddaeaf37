package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.domain.NodeNames;
import org.varve.domain.samples.SummaryMethod;
import org.varve.domain.samples.SummaryTree;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;
import org.varve.text.NexusWriter;

/** The tree on which a run is summarised, and the ages of its nodes: the only topology, or that of maximum clade credibility. */
public final class SummaryNodes {
    /** A row of ages.tsv before its figures: a node of the summary tree, or a named node that is not always one. */
    private record Place(Ancestor node, int summaryNode, boolean isSummaryNode, double[][] ages, List<Mark> marks) {}

    /** What takes time in a row, and is computed for all rows side by side. */
    private record Figures(Estimate estimate, List<Mode> modes) {
        static Figures of(double[][] ages, Estimate estimate) {
            return new Figures(estimate, Mode.of(ages, estimate.mixing().ess()));
        }
    }

    public final FossilTips fossils;

    /** The nodes of the living taxa's summary tree by their taxa, and the rows that they have got. */
    private final Map<BitSet, Integer> livingNodes = new LinkedHashMap<>();

    private final Map<Integer, NodeAge> byLivingNode = new HashMap<>();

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
        fossils = new FossilTips(draws);
        draws.living()
                .ifPresent(living -> Arrays.stream(living.summary.nodes())
                        .forEach(node -> livingNodes.put(living.clades[node], node)));
        if (credible == null) {
            addFixedNodes();
        } else if (model.isDated()) {
            List<Place> places = places(credible);
            List<Figures> figures = Parallel.map(
                    places.size(),
                    Parallel.COARSE,
                    i -> Figures.of(places.get(i).ages, Estimate.of(places.get(i).ages)));
            for (int i = 0; i < places.size(); i++) {
                add(places.get(i), figures.get(i), credible);
            }
        }
        draws.living().ifPresent(this::addLivingNodes);
    }

    /** A living clade that is no row yet takes the names that mean just its taxa. */
    private void addLivingNodes(LivingTree living) {
        livingNodes.forEach((taxa, node) -> {
            if (!byLivingNode.containsKey(node)) {
                List<Mark> marks = marksOf(taxa);
                Estimate estimate = Estimate.of(living.ages[node]);
                String label = marks.isEmpty()
                        ? living.summary.spanning(node)
                        : marks.stream().map(Mark::label).distinct().collect(Collectors.joining("; "));
                boolean taken = nodes.stream().anyMatch(other -> other.label().equals(label));
                nodes.add(new NodeAge(
                        taken ? label + " (living)" : label,
                        !marks.isEmpty(),
                        new Ancestor(taxa, false),
                        model.taxa().names(taxa),
                        living.summary.probability(node),
                        estimate,
                        Mode.of(living.ages[node], estimate.mixing().ess()),
                        marks.stream()
                                .flatMap(mark -> mark.calibrations().stream())
                                .toList(),
                        NodeAge.Tree.LIVING));
                byLivingNode.put(node, nodes.get(nodes.size() - 1));
            }
        });
    }

    private List<Mark> marksOf(BitSet taxa) {
        return draws.layout.marks.values().stream()
                .filter(mark -> mark.node().equals(new Ancestor(taxa, false)))
                .toList();
    }

    private void add(
            int summaryNode,
            String label,
            boolean named,
            Ancestor node,
            BitSet taxa,
            Figures figures,
            List<Calibration> calibrations) {
        Integer living = node.stem() || !node.taxa().equals(taxa) ? null : livingNodes.get(taxa);
        nodes.add(new NodeAge(
                label,
                named,
                node,
                model.taxa().names(taxa),
                living != null
                        ? draws.living().orElseThrow().summary.probability(living)
                        : credible == null ? 1 : draws.census().probability(CladeKeys.of(taxa)),
                figures.estimate,
                // A node that is seldom a clade has the ages of several, as its fossils come and go.
                hasLivingTree() && living == null && !named ? List.of() : figures.modes,
                calibrations,
                living == null ? NodeAge.Tree.ALL : NodeAge.Tree.BOTH));
        byNode.putIfAbsent(summaryNode, nodes.get(nodes.size() - 1));
        if (living != null) {
            byLivingNode.putIfAbsent(living, nodes.get(nodes.size() - 1));
        }
    }

    private void addFixedNodes() {
        Chronology chronology = model.chronology();
        Topology topology = model.topology();
        NodeNames names = new NodeNames(chronology);
        Map<Integer, List<Calibration>> calibrations =
                model.calibrations().stream().collect(Collectors.groupingBy(chronology::node));
        List<Figures> figures = draws.ofEach(
                IntStream.range(topology.tips(), topology.nodes())
                        .mapToObj(draws.layout::age)
                        .toList(),
                column -> Figures.of(draws.series(column), Estimate.of(draws, column)));
        for (int node : topology.preorder(topology.root())) {
            if (!topology.isTip(node)) {
                Ancestor ancestor = Ancestor.of(topology, node);
                add(
                        node,
                        names.label(node),
                        names.isNamed(node),
                        ancestor,
                        ancestor.taxa(),
                        figures.get(node - topology.tips()),
                        calibrations.getOrDefault(node, List.of()));
            }
        }
    }

    private List<Place> places(SummaryTree summary) {
        double[][][] byShape = CommonAncestors.ages(
                summary.shape, IntStream.range(0, model.tips()).toArray(), draws.draws());
        List<Place> places = new ArrayList<>();
        for (int node : summary.nodes()) {
            places.add(
                    new Place(new Ancestor(summary.clades[node], false), node, true, byShape[node], new ArrayList<>()));
        }
        // A name goes on the row whose age it has in every draw.
        draws.layout.marks.forEach((name, mark) -> {
            if (!mark.node().stem() && livingNodes.containsKey(mark.node().taxa())) {
                places.stream().filter(place -> place.node.equals(mark.node())).forEach(place -> place.marks.add(mark));
                return;
            }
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

    private void add(Place place, Figures figures, SummaryTree summary) {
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
                figures,
                place.marks.stream()
                        .flatMap(mark -> mark.calibrations().stream())
                        .toList());
    }

    public boolean hasLivingTree() {
        return !livingNodes.isEmpty();
    }

    /** The living taxa's own summary tree, where there are fossils beside them. */
    public Optional<String> livingNexus(String title) {
        return draws.living()
                .map(living -> living.summary.nexus(
                        title + "tree of the living taxa",
                        node -> requireNonNull(byLivingNode.get(node)).label()));
    }

    /** The tree as a NEXUS file, whose title begins with these words. */
    public String nexus(String title) {
        if (!fossils.all.isEmpty()) {
            IndexedTree shape = credible != null ? credible.shape : IndexedTree.of(model.topology(), new double[0]);
            return new FossilTreeFile(
                            model.taxa(),
                            shape,
                            byNode,
                            fossils.all,
                            node -> credible == null ? 1 : credible.probability(node))
                    .nexus(title + (credible == null ? "mean ages" : "tree of maximum clade credibility"));
        }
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
