package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Analysis;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Peaks;
import org.varve.domain.NodeNames;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/**
 * A draw as one row of numbers: its log densities, its peak and its tree's length; the parameters; the internal nodes' ages;
 * each branch's length, averaged over the clocks; and, unless the nodes are fixed, each node's parent and each mark's age. The ages of any fossil tips come last.
 */
public final class DrawLayout {
    public static final int LOG_PRIOR = 0;
    public static final int LOG_LIKELIHOOD = 1;

    /** NaN unless an approximate likelihood was checked at this draw. */
    public static final int EXACT_LOG_LIKELIHOOD = 2;

    /** The nearest of the peaks that the search found. */
    public static final int PEAK = 3;

    private static final int TREE_LENGTH = 4;
    private static final int MOST_DISTINCT_RATES = 4;

    public final Analysis analysis;
    public final Model model;
    public final Peaks peaks;

    /** Where a dated topology is inferred, its named nodes; otherwise empty. */
    public final Map<String, Mark> marks;

    /** The column of each age that a trace has, by its node's name. */
    public final Map<String, Integer> ages = new LinkedHashMap<>();

    /** The column of each component of each free parameter. */
    public final Map<String, Integer> parameters = new LinkedHashMap<>();

    /** The columns of free rates in many categories, which data seldom tell apart. They are reported, and not waited for. */
    public final Set<Integer> interchangeable = new HashSet<>();

    /** The columns that say which substitution model holds, by partition. */
    public final Map<String, Integer> modelLabels = new LinkedHashMap<>();

    private final List<String> columns =
            new ArrayList<>(List.of("prior", "likelihood", "exact likelihood", "peak", "tree length"));
    private final Optional<UnaryOperator<double[]>> display;
    private final int valueCount;
    private final int firstValue;
    private final int firstShown;
    private final int firstAge;
    private final int firstLength;
    private final int firstParent;
    private final int firstMark;
    private final int firstFossil;
    private final List<Tip> fossils;

    public DrawLayout(Analysis analysis, Peaks peaks) {
        this.analysis = analysis;
        this.peaks = peaks;
        model = analysis.model();
        Topology topology = model.topology();
        marks = model.isDated() && !model.hasFixedNodes() ? Mark.of(analysis) : Map.of();
        List<String> values = model.parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .toList();
        valueCount = values.size();
        firstValue = add(values.stream());
        display = model.display();
        firstShown = display.isPresent() ? add(values.stream().map(name -> "shown " + name)) : firstValue;
        firstAge = add("age ", topology.tips(), model.isDated() ? topology.nodes() : 0);
        firstLength = add("length ", 0, model.clockCount() > 0 ? topology.root() : 0);
        firstParent = add("parent ", 0, model.hasFixedNodes() ? 0 : topology.root());
        firstMark = add("mark ", 0, marks.size());
        fossils = model.tipTable().fossils();
        firstFossil = add("fossil ", 0, fossils.size());
        if (model.hasFixedNodes()) {
            new NodeNames(model.chronology()).traceNames().forEach((name, node) -> ages.put(name, age(node)));
        }
        marks.keySet().forEach(name -> ages.put(name, firstMark + ages.size()));
        if (!model.isDated()) {
            parameters.put("tree_length", TREE_LENGTH);
        }
        Map<String, Integer> shown = IntStream.range(0, valueCount)
                .boxed()
                .collect(Collectors.toMap(values::get, index -> firstShown + index));
        model.parameters().stream()
                .filter(ModelParameter::isFree)
                .flatMap(parameter -> parameter.columns().stream())
                .forEach(name -> parameters.put(name, requireNonNull(shown.get(name))));
        for (Partition partition : model.partitions()) {
            List<ModelParameter> rates = partition.model().freeRates();
            if (rates.stream().anyMatch(parameter -> parameter.size() > MOST_DISTINCT_RATES)) {
                rates.forEach(parameter ->
                        parameter.columns().forEach(name -> interchangeable.add(requireNonNull(shown.get(name)))));
            }
            partition.model().jump().ifPresent(jump -> {
                int first = requireNonNull(shown.get(
                        partition.model().parameters().get(0).columns().get(0)));

                modelLabels.put(partition.name(), first + jump.label());
            });
        }
    }

    /** About how many columns a model's rows have. */
    public static int width(Model model) {
        int branches = (model.clockCount() > 0 ? 1 : 0) + (model.hasFixedNodes() ? 0 : 1);
        return model.tips() * (1 + 2 * branches)
                + model.parameters().stream()
                        .mapToInt(parameter -> parameter.columns().size())
                        .sum();
    }

    private int add(Stream<String> names) {
        int first = columns.size();
        names.forEach(columns::add);
        return first;
    }

    private int add(String prefix, int from, int to) {
        return add(IntStream.range(from, to).mapToObj(node -> prefix + node));
    }

    /** The name of each column, for the header of a file of rows. */
    public List<String> columns() {
        return Collections.unmodifiableList(columns);
    }

    /** The column of an internal node's age, by its number in the draw's topology. */
    public int age(int node) {
        return firstAge + node - model.tips();
    }

    public int age(Calibration calibration) {
        return model.hasFixedNodes()
                ? age(model.chronology().node(calibration))
                : firstMark
                        + marks.values().stream()
                                .map(Mark::calibrations)
                                .toList()
                                .indexOf(List.of(calibration));
    }

    /** The columns that a trace has after the likelihood, by name. */
    public Map<String, Integer> traced() {
        Map<String, Integer> traced = new LinkedHashMap<>();
        ages.forEach((name, column) -> traced.put("age(" + name + ")", column));
        traced.putAll(parameters);
        return traced;
    }

    /** The same with the fossils' uncertain ages, which the stopping rule judges apart. */
    public Map<String, Integer> logged() {
        Map<String, Integer> logged = traced();
        for (int k = 0; k < fossils.size(); k++) {
            if (!fossils.get(k).range().isPoint()) {
                logged.put("tip_age(" + model.taxa().name(fossils.get(k).taxon()) + ")", firstFossil + k);
            }
        }
        return logged;
    }

    public double[] row(Draw draw, double exactLogLikelihood) {
        double[] row = new double[columns.size()];
        double[] lengths = draw.meanLengths();
        row[LOG_PRIOR] = draw.logPrior();
        row[LOG_LIKELIHOOD] = draw.logLikelihood();
        row[EXACT_LOG_LIKELIHOOD] = exactLogLikelihood;
        row[PEAK] = peaks.count() > 0 ? peaks.nearest(draw) : 0;
        row[TREE_LENGTH] = Arrays.stream(lengths).sum();
        System.arraycopy(draw.values(), 0, row, firstValue, valueCount);
        display.ifPresent(shown -> System.arraycopy(shown.apply(draw.values()), 0, row, firstShown, valueCount));
        System.arraycopy(draw.ages(), model.tips(), row, firstAge, firstLength - firstAge);
        System.arraycopy(lengths, 0, row, firstLength, firstParent - firstLength);
        IntStream.range(0, firstMark - firstParent)
                .forEach(node -> row[firstParent + node] = draw.topology().parent(node));
        int column = firstMark;
        for (Mark mark : marks.values()) {
            row[column++] = draw.age(mark.node());
        }
        for (Tip fossil : fossils) {
            row[column++] = draw.ages()[fossil.taxon()];
        }
        return row;
    }

    public Draw draw(double[] row) {
        int nodes = model.topology().nodes();
        double[] nodeAges = new double[nodes];
        System.arraycopy(row, firstAge, nodeAges, model.tips(), firstLength - firstAge);
        for (int k = 0; k < fossils.size(); k++) {
            nodeAges[fossils.get(k).taxon()] = row[firstFossil + k];
        }
        double[] lengths = new double[nodes];
        System.arraycopy(row, firstLength, lengths, 0, firstParent - firstLength);
        return new Draw(
                model.hasFixedNodes() ? model.topology() : topology(model.taxa(), row, firstParent),
                nodeAges,
                new double[][] {lengths},
                Arrays.copyOfRange(row, firstValue, firstValue + valueCount),
                row[LOG_PRIOR],
                row[LOG_LIKELIHOOD],
                0);
    }

    /** The topology of the parents that a row has from one column on. */
    public static Topology topology(Taxa taxa, double[] row, int first) {
        int[] left = new int[taxa.size() - 1];
        int[] right = new int[left.length];
        for (int node = 0; node < 2 * left.length; node++) {
            int fork = (int) row[first + node] - taxa.size();
            left[fork] = right[fork];
            right[fork] = node;
        }
        return new Topology(taxa, left, right);
    }

    /** A row's tree as a NEXUS command. */
    public String treeLine(String name, double[] row) {
        Draw draw = draw(row);
        IntFunction<String> rates = node -> model.clocks() != null && draw.duration(node) > 0
                ? "rate=" + Numbers.shortest((float) (draw.lengths()[0][node] / draw.duration(node)))
                : "";
        if (model.hasFixedNodes()) {
            return NexusWriter.tree(name, draw.topology(), draw.ages(), rates);
        }
        IndexedTree tree = model.isDated() ? draw.tree() : draw.tree().unrooted();
        return NexusWriter.tree(name, tree, model.isDated(), node -> tree.lengths()[node], rates);
    }
}
