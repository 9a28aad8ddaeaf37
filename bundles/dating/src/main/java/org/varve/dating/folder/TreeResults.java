package org.varve.dating.folder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.TreeDraw;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.TreeLayout;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.SummaryMethod;
import org.varve.domain.samples.SummaryTree;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.CladeKeys;
import org.varve.text.Json;

/** The results of a run over topologies, on the tree of maximum clade credibility. */
public final class TreeResults {
    /** A row of ages.tsv before its figures: a node of the summary tree, or a named node that is not always one. */
    private record Place(
            Ancestor node, int summaryNode, boolean isSummaryNode, double[][] ages, List<TreeLayout.Mark> marks) {}

    private final TreeLayout layout;
    private final Draws draws;
    private final CladeCensus census;
    private final SummaryTree summary;
    private final List<Place> places = new ArrayList<>();

    public TreeResults(TreeLayout layout, Draws draws) {
        this.layout = layout;
        this.draws = draws;
        List<List<TreeDraw>> chains = layout.draws(draws);
        census = new CladeCensus(TreeSample.of(layout.model, chains));
        summary = new SummaryTree(census, SummaryMethod.MCC);
        for (int node : layout.model.isDated() ? summary.nodes() : new int[0]) {
            Ancestor ancestor = new Ancestor(summary.clades[node], false);
            double[][] ages = chains.stream()
                    .map(chain -> chain.stream()
                            .mapToDouble(draw -> draw.ages()[ancestor.in(draw.topology())])
                            .toArray())
                    .toArray(double[][]::new);
            places.add(new Place(ancestor, node, true, ages, new ArrayList<>()));
        }
        layout.marks.values().forEach(this::place);
    }

    /** A name goes on the row whose age it has in every draw. */
    private void place(TreeLayout.Mark mark) {
        int column = layout.age(mark);
        double[][] ages = draws.series(row -> row[column]);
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
    }

    /** The nodes whose effective priors {@link #results} takes. */
    public List<Ancestor> nodes() {
        // A named node may be the summary's in every draw of the posterior, and another under the prior.
        return Stream.concat(
                        places.stream()
                                .map(place -> place.marks.isEmpty()
                                        ? place.node
                                        : place.marks.get(0).node()),
                        layout.marks.values().stream().map(TreeLayout.Mark::node))
                .toList();
    }

    private String label(Place place) {
        List<String> labels = place.marks.stream()
                .map(TreeLayout.Mark::label)
                .filter(label -> !label.isEmpty())
                .distinct()
                .sorted(Comparator.comparing(label -> label.endsWith(" (stem)")))
                .toList();
        return labels.isEmpty() ? summary.spanning(place.summaryNode) : String.join("; ", labels);
    }

    public Results results(boolean converged, Optional<EffectivePrior.Marginals> priors) {
        List<NodeAge> nodes = new ArrayList<>();
        Map<Integer, String> names = new HashMap<>();
        for (Place place : places) {
            int index = nodes.size();
            BitSet taxa =
                    place.isSummaryNode || place.node.stem() ? summary.clades[place.summaryNode] : place.node.taxa();
            nodes.add(new NodeAge(
                    label(place),
                    place.marks.stream().anyMatch(mark -> !mark.label().isEmpty()),
                    layout.taxa().names(taxa),
                    census.probability(CladeKeys.of(taxa)),
                    Estimate.of(place.ages),
                    place.marks.stream()
                            .flatMap(mark -> mark.calibrations().stream())
                            .toList(),
                    priors.map(marginals -> marginals.of(index))));
            names.putIfAbsent(place.summaryNode, label(place));
        }
        List<TreeLayout.Mark> marks = List.copyOf(layout.marks.values());
        ToIntFunction<Calibration> markOf = calibration -> IntStream.range(0, marks.size())
                .filter(i -> marks.get(i).calibrations().contains(calibration))
                .findFirst()
                .orElseThrow();
        Map<String, Integer> parameters = new LinkedHashMap<>(layout.parameters);
        parameters.values().removeAll(layout.modelLabels.values());
        Results results = new Results(
                draws,
                nodes,
                layout.model.branches() instanceof Branches.Dated dated
                        ? dated.example().calibrations()
                        : List.of(),
                calibration -> layout.age(marks.get(markOf.applyAsInt(calibration))),
                calibration -> priors.map(marginals -> marginals.of(places.size() + markOf.applyAsInt(calibration))),
                parameters,
                layout.model.isPriorOnly(),
                converged);
        results.tables.put("clades", census.rows());
        results.tables.put("models", models());
        results.summaryTree =
                summary.nexus(results.title("tree of maximum clade credibility"), node -> names.getOrDefault(node, ""));
        return results;
    }

    /** Each partition's substitution models, the most probable first. */
    private List<Map<String, Object>> models() {
        List<Map<String, Object>> rows = new ArrayList<>();
        layout.modelLabels.forEach((partition, column) -> Arrays.stream(draws.pooled(column))
                .boxed()
                .collect(Collectors.groupingBy(Double::longValue, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .forEach(model -> rows.add(Json.object(
                        "partition",
                        partition,
                        "rate_classes",
                        model.getKey().toString(),
                        "probability",
                        (double) model.getValue() / draws.count()))));
        return rows;
    }
}
