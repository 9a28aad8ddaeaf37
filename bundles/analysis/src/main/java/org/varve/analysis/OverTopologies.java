package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.varve.analysis.settings.Settings;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Chronology;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreeAnalysis;
import org.varve.api.model.TreeModel;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Topology;
import org.varve.text.Spelling;

/** Makes the model of an analysis whose topology is sampled, under all that constrains it. */
record OverTopologies(Ingredients read) {
    TreeAnalysis analysis(boolean dated) {
        Settings settings = read.settings;
        if (read.use() == SequenceData.Use.APPROXIMATE
                || (settings.has(Settings.HESSIANS) && read.use() != SequenceData.Use.IGNORED)) {
            throw settings.location()
                    .error(
                            "An approximate likelihood holds only near the best lengths of one topology, and this work goes beyond them.",
                            read.control ? "Set usedata = 1." : "Leave out --approximate.");
        }
        if (read.taxa.size() < (dated ? 2 : 3)) {
            throw settings.location()
                    .error(
                            "The analysis has only " + read.taxa.size() + " taxa.",
                            "A dated tree needs two, and an unrooted one three.");
        }
        return dated ? dated() : unrooted();
    }

    private TreeAnalysis finish(TreeModel model, String unit, Map<String, Object> settings) {
        settings.put("constraints", read.requirements.stated().text());
        Map<String, BitSet> clades = new LinkedHashMap<>(read.names.declared());
        read.tree.ifPresent(
                tree -> tree.names.forEach((name, node) -> clades.putIfAbsent(name, tree.topology.clade(node))));
        return new TreeAnalysis(
                read.name(),
                model,
                unit,
                settings,
                read.settings.runOptions(),
                clades,
                read.hypotheses,
                read.background);
    }

    private void requireTreesClades() {
        read.tree.ifPresent(tree -> tree.written.forEach(node -> read.requirements.addImplied(
                tree.topology.clade(node), read.taxa, "the tree's clade " + tree.describe(node), tree.location)));
    }

    private TreeAnalysis unrooted() {
        Settings settings = read.settings;
        if (!read.rows.isEmpty()
                || !settings.get("model.clock", "none").text().equalsIgnoreCase("none")
                || settings.has("model.clocks")) {
            read.job.notice(
                    "An unrooted tree has one set of lengths and no ages, so the clock and the calibrations are not used.");
        }
        boolean fixed = read.tree
                .filter(tree -> tree.polytomies.stream().allMatch(LabelledTree.Polytomy::isBasal))
                .isPresent();
        Topology example;
        if (fixed) {
            example = read.tree.orElseThrow().topology;
            read.requirements.check(example, false, read.tree.orElseThrow().location);
            read.job.notice("The analysis has a tree, so the topology is fixed. Remove it to infer one.");
        } else {
            requireTreesClades();
            example = read.requirements.example(read.taxa, false, List.of());
        }
        PriorBinder priors = new PriorBinder(settings, read.densities, 1, read.taxa.size());
        Branches branches = priors.unrootedBranches();
        SequenceData data = read.loci.isEmpty()
                ? new SequenceData.None()
                : new SequenceModelBuilder(settings, read.taxa, priors, read.job)
                        .alignments(read.loci, read.use(), true);
        requireSequences();
        priors.checkUnused(read.job);
        TreeModel model = new TreeModel(example, fixed, read.requirements.all(), branches, data);
        return finish(
                model,
                "",
                ResolvedSettings.ofUnrooted(
                        model, read.loci, settings.get("model.clock", "").text().equalsIgnoreCase("none")));
    }

    private void requireSequences() {
        if (read.loci.isEmpty() && read.use() != SequenceData.Use.IGNORED && read.request.placeholderSites() >= 0) {
            throw OnOneTopology.noAlignment(read.settings);
        }
    }

    private TreeAnalysis dated() {
        boolean fixed = read.isFixed();
        Analysis example =
                fixed ? new OnOneTopology(read).analysis() : new OnOneTopology(read).analysis(permittedTree());
        Chronology chronology = example.model().chronology();
        if (chronology.hasTies()) {
            throw read.tree.orElseThrow().tiesRefused();
        }
        if (!fixed && chronology.treePrior().conditionsOnCalibrations()) {
            throw read.settings
                    .get("model.tree_prior", "")
                    .location()
                    .error(
                            "The " + chronology.treePrior().name() + " prior is defined on one topology.",
                            "Give a binary tree, or use the birth-death or the multiplicative prior.");
        }
        List<Ancestor> calibrated = chronology.calibrations().stream()
                .map(calibration -> new Ancestor(
                        read.rows.stream()
                                .filter(row -> !row.wholeClade()
                                        && row.clade().equals(calibration.clade())
                                        && row.location().equals(calibration.location()))
                                .findFirst()
                                .map(FossilRow::taxa)
                                .orElseGet(() -> chronology.topology().clade(calibration.crown())),
                        calibration.stem()))
                .toList();
        TreeModel model = new TreeModel(
                chronology.topology(),
                fixed,
                read.requirements.all(),
                new Branches.Dated(chronology, calibrated, example.model().clocks()),
                example.model().data());
        return finish(
                model,
                example.timeUnit(),
                fixed
                        ? example.settings()
                        : ResolvedSettings.withoutTopology(example.settings(), model, read.names.declared()));
    }

    /** One topology on which the calibrations can be placed and checked as on a fixed one. */
    private LabelledTree permittedTree() {
        List<PermittedTrees.Bound> bounds = new ArrayList<>();
        read.tree.ifPresent(tree -> {
            for (LabelledTree.Polytomy polytomy : tree.polytomies) {
                if (read.control || (polytomy.isBasal() && tree.looksUnrooted)) {
                    throw polytomy.refusal();
                }
            }
            if (!tree.ties.isEmpty()) {
                throw tree.tiesRefused();
            }
            read.job.notice("The tree has a polytomy at the ancestor of "
                    + Spelling.list(tree.polytomies.stream()
                            .map(LabelledTree.Polytomy::clade)
                            .toList()) + ", so its resolutions are sampled."
                    + (tree.polytomies.stream().anyMatch(LabelledTree.Polytomy::isBasal)
                            ? " The root is taken to lie at the basal one: if the tree is unrooted, root it first."
                            : ""));
            tree.calibrations.forEach(calibration ->
                    bounds.add(bound(tree.topology.clade(calibration.crown()), false, List.of(calibration.density()))));
        });
        requireTreesClades();
        read.rows.stream()
                .filter(row -> !row.taxa().isEmpty() && row.wholeClade())
                .forEach(row -> read.requirements.addImplied(
                        row.taxa(), read.taxa, "the calibration " + row.label(), row.location()));
        BitSet all = new BitSet();
        all.set(0, read.taxa.size());
        read.rows.stream()
                .collect(Collectors.groupingBy(
                        row -> List.of(row.clade(), row.stem()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(rows -> bounds.add(bound(
                        rows.get(0).taxa().isEmpty() ? all : rows.get(0).taxa(),
                        rows.get(0).stem(),
                        rows.stream().map(row -> row.density().density()).toList())));
        Topology example = read.requirements.example(read.taxa, true, bounds);
        return new LabelledTree(example, read.tree, read.settings.location(), read.densities);
    }

    private static PermittedTrees.Bound bound(BitSet taxa, boolean stem, List<Density> competing) {
        List<Range> stated = competing.stream().map(Density::statedBounds).toList();
        return new PermittedTrees.Bound(
                taxa,
                stem,
                stated.stream().mapToDouble(Range::min).min().orElseThrow(),
                stated.stream().mapToDouble(Range::max).max().orElseThrow());
    }
}
