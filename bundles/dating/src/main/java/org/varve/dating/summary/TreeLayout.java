package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.ModelJump;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.TreeAnalysis;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.TreeDraw;
import org.varve.domain.NodeNames;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.statistics.Mixing;
import org.varve.text.NexusWriter;
import org.varve.text.Spelling;

/**
 * A draw over topologies as one row of numbers: the log prior, the log likelihood, the tree's length, the named nodes'
 * ages, the parameters as they are shown and as they are, and then each node's parent, length and age.
 */
public final class TreeLayout implements RowLayout {
    private static final int TREE_LENGTH = 2;
    private static final int FIRST_AGE = 3;
    private static final int FEWEST_DRAWS = 400;
    private static final int MOST_SPARE_DRAWS = 10_000;

    /** A clade is watched while it is in doubt: between this probability and 1 minus it. */
    private static final double DOUBTFUL = 0.05;

    /** A hypothesis counts as having the ESS 200 when its probability has this standard error. */
    private static final double HYPOTHESIS_ERROR = 0.01;

    /**
     * A node that has a name in every topology.
     *
     * @param label with " (stem)" after a stem's name
     */
    public record Mark(String label, Ancestor node, List<Calibration> calibrations) {}

    public final TreeModel model;

    /** By their names in a trace. */
    public final Map<String, Mark> marks = new LinkedHashMap<>();

    /** The column of each component of each free parameter. */
    public final Map<String, Integer> parameters = new LinkedHashMap<>();

    /** The columns that say which substitution model holds. */
    public final Map<String, Integer> modelLabels = new LinkedHashMap<>();

    private final Map<String, Constraint> hypotheses;
    private final Map<Integer, ModelJump> jumps = new LinkedHashMap<>();
    private final int nodes;
    private final int firstShown;
    private final int values;

    public TreeLayout(TreeAnalysis analysis) {
        model = analysis.model();
        hypotheses = analysis.hypotheses();
        nodes = model.example().nodes();
        if (model.branches() instanceof Branches.Dated dated) {
            addMarks(dated, analysis.clades());
        } else {
            parameters.put("tree_length", TREE_LENGTH);
        }
        firstShown = FIRST_AGE + marks.size();
        List<String> columns = model.parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .toList();
        values = columns.size();
        Map<String, Integer> columnOf =
                IntStream.range(0, values).boxed().collect(Collectors.toMap(columns::get, index -> firstShown + index));
        model.parameters().stream()
                .filter(ModelParameter::isFree)
                .flatMap(parameter -> parameter.columns().stream())
                .forEach(name -> parameters.put(name, requireNonNull(columnOf.get(name))));
        for (Partition partition : model.partitions()) {
            partition.model().jump().ifPresent(jump -> {
                int first = requireNonNull(columnOf.get(
                        partition.model().parameters().get(0).columns().get(0)));
                jumps.put(first, jump);
                modelLabels.put(partition.name(), first + jump.label());
            });
        }
    }

    private void addMarks(Branches.Dated dated, Map<String, BitSet> clades) {
        List<Calibration> calibrations = dated.example().calibrations();
        // A crown keeps its bare name; a stem takes it only if no crown is calibrated under it.
        IntStream.range(0, calibrations.size())
                .boxed()
                .sorted(Comparator.comparing(i -> calibrations.get(i).stem()))
                .forEach(i -> {
                    Calibration calibration = calibrations.get(i);
                    String name = marks.containsKey(calibration.clade()) ? calibration.label() : calibration.clade();
                    marks.put(
                            marks.containsKey(name) ? name + " " + (i + 1) : name,
                            new Mark(calibration.label(), dated.calibrated().get(i), List.of(calibration)));
                });
        Topology example = model.example();
        marks.putIfAbsent("root", new Mark("root", new Ancestor(example.clade(example.root()), false), List.of()));
        clades.forEach((name, taxa) -> {
            Mark mark = new Mark(name, new Ancestor(taxa, false), List.of());
            Mark earlier = taxa.cardinality() < 2 ? null : marks.putIfAbsent(name, mark);
            if (earlier != null && !earlier.node.equals(mark.node)) {
                marks.put(name + " (crown)", mark);
            }
        });
        Set<Integer> marked =
                marks.values().stream().map(mark -> mark.node.in(example)).collect(Collectors.toSet());
        for (int node = example.root(); model.fixed() && node >= example.tips(); node--) {
            if (!marked.contains(node)) {
                marks.put(
                        NodeNames.spanning(example, node),
                        new Mark("", new Ancestor(example.clade(node), false), List.of()));
            }
        }
    }

    @Override
    public int width() {
        return firstShown + 2 * values + 3 * nodes;
    }

    @Override
    public Taxa taxa() {
        return model.taxa();
    }

    public int age(Mark mark) {
        return FIRST_AGE + List.copyOf(marks.values()).indexOf(mark);
    }

    @Override
    public Map<String, Integer> traced() {
        Map<String, Integer> columns = new LinkedHashMap<>();
        marks.keySet().forEach(name -> columns.put("age(" + name + ")", FIRST_AGE + columns.size()));
        columns.putAll(parameters);
        return columns;
    }

    @Override
    public Map<String, Integer> watched() {
        Map<String, Integer> columns = traced();
        columns.values().removeAll(modelLabels.values());
        return columns;
    }

    /** Clades often mix far faster than the slowest parameter, and thinning by that would throw their precision away. Large trees fill the disk sooner. */
    @Override
    public double drawsPerEss() {
        return model.tips() <= 100 ? 40 : 20;
    }

    /** Clade probabilities of a few percent need more draws than a mean does, and a small problem can spare the time to look for other peaks. */
    @Override
    public int fewestDraws(int thinning) {
        double work = model.tips()
                * (200
                        + model.partitions().stream()
                                .mapToDouble(partition ->
                                        (double) partition.patterns().count()
                                                * partition.model().categories())
                                .sum());
        return model.fixed() ? 0 : (int) Math.max(FEWEST_DRAWS, Math.min(MOST_SPARE_DRAWS, 2e8 / work / thinning));
    }

    @Override
    public Draws.Verdict withTopologies(Draws.Verdict scalars, Draws draws) {
        TreeSample sample = TreeSample.of(model, draws(draws));
        CladeCensus census = new CladeCensus(sample);
        Draws.Verdict verdict =
                new Draws.Verdict(scalars.ess(), scalars.slowest(), scalars.rhat(), census.meanDifference());
        for (CladeCensus.Clade clade : census.common) {
            if (Math.abs((double) clade.trees().cardinality() / sample.size() - 0.5) < 0.5 - DOUBTFUL) {
                verdict = verdict.with(
                        "the clade of " + Spelling.list(census.names(clade.taxa())),
                        new Mixing(sample.share(clade.trees()).ess(), 0));
            }
        }
        for (Map.Entry<String, Constraint> hypothesis : hypotheses.entrySet()) {
            double error = sample.share(sample.select(
                            new ConstraintMatcher(hypothesis.getValue(), model.tips(), model.isDated())::matches))
                    .standardError();
            // This asks for more draws, not for better mixing, so it must not hold up the warm-up.
            if (sample.sizes()[0] > Draws.WARM_UP_DRAWS) {
                verdict = verdict.with(
                        "the hypothesis " + hypothesis.getKey(),
                        new Mixing(200 * Math.pow(HYPOTHESIS_ERROR / error, 2), 0));
            }
        }
        return verdict;
    }

    public double[] row(TreeDraw draw) {
        double[] row = new double[width()];
        row[LOG_PRIOR] = draw.logPrior();
        row[LOG_LIKELIHOOD] = draw.logLikelihood();
        row[TREE_LENGTH] = Arrays.stream(draw.lengths()).sum();
        int column = FIRST_AGE;
        for (Mark mark : marks.values()) {
            row[column++] = draw.ages()[mark.node.in(draw.topology())];
        }
        System.arraycopy(draw.values(), 0, row, firstShown, values);
        jumps.forEach((first, jump) -> System.arraycopy(
                jump.shown(Arrays.copyOfRange(row, first, firstShown + values)),
                0,
                row,
                first,
                firstShown + values - first));
        System.arraycopy(draw.values(), 0, row, firstShown + values, values);
        int tree = firstShown + 2 * values;
        IntStream.range(0, nodes)
                .forEach(node -> row[tree + node] = draw.topology().parent(node));
        System.arraycopy(draw.lengths(), 0, row, tree + nodes, nodes);
        System.arraycopy(draw.ages(), 0, row, tree + 2 * nodes, nodes);
        return row;
    }

    private TreeDraw draw(double[] row) {
        int tree = firstShown + 2 * values;
        int tips = model.tips();
        int[] left = new int[tips - 1];
        int[] right = new int[tips - 1];
        for (int node = 0; node < nodes - 1; node++) {
            int fork = (int) row[tree + node] - tips;
            left[fork] = right[fork];
            right[fork] = node;
        }
        return new TreeDraw(
                new Topology(model.taxa(), left, right),
                Arrays.copyOfRange(row, tree + nodes, tree + 2 * nodes),
                Arrays.copyOfRange(row, tree + 2 * nodes, tree + 3 * nodes),
                Arrays.copyOfRange(row, firstShown + values, tree),
                row[LOG_PRIOR],
                row[LOG_LIKELIHOOD],
                0);
    }

    public List<List<TreeDraw>> draws(Draws draws) {
        return draws.chains().stream()
                .map(rows -> rows.stream().map(this::draw).toList())
                .toList();
    }

    @Override
    public String treeLine(String name, double[] row) {
        TreeDraw draw = draw(row);
        IndexedTree tree = model.isDated() ? draw.tree() : draw.tree().unrooted();
        return NexusWriter.tree(
                name,
                tree,
                model.isDated(),
                node -> tree.lengths()[node],
                node -> model.clocks() != null && node != tree.root()
                        ? "rate=" + (float) (draw.lengths()[node] / tree.lengths()[node])
                        : "");
    }
}
