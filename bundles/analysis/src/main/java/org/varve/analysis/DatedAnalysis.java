package org.varve.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Branches;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.RelativeAge;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModelParser;
import org.varve.api.model.Tips;
import org.varve.api.model.TreePrior;
import org.varve.api.model.TreeSpace;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Makes the model of a dating analysis, on its one topology or under all that constrains an inferred one. */
record DatedAnalysis(AnalysisInputs read) {
    Analysis build() {
        Settings settings = read.settings;
        boolean fixed = read.isFixed();
        List<RelativeAge> relativeAges = new RelativeAges(read).all();
        TipPlacer placer = new TipPlacer(read);
        Tips tips = placer.place();
        if (!tips.isEmpty() && !fixed) {
            refuseBesideFreeTips(relativeAges);
        }
        LabelledTree tree = fixed ? read.tree.orElseThrow() : permittedTree(relativeAges, placer);
        if (fixed) {
            read.requirements.check(tree.topology, true, tree.location);
            if (tree.markedUnrooted) {
                read.job.notice(
                        tree.location
                                + ": the tree is marked as unrooted, and is dated with its root where it is written. The key outgroup puts it elsewhere.");
            }
        }
        // A misspelt word is an error even where this run has no sequences to apply it to.
        SequenceModelBuilder.clockModel(settings, read.job);
        ChronologyBuilder ages = read.isFirstStep()
                ? standInAges(tree)
                : new ChronologyBuilder(
                        settings,
                        tree,
                        read.rows.stream().map(placer::beside).toList(),
                        tips,
                        read.densities,
                        read.job);
        read.densities.caveats().forEach(read.job::notice);
        double timeScale = ages.timeScale();
        PriorBinder priors = new PriorBinder(settings, read.densities, timeScale, read.taxa.size());
        Chronology chronology = ages.build(read.names, relativeAges, priors);
        SequenceModelBuilder.Clocked sequences = sequences(
                tree.topology,
                new SequenceModelBuilder(
                        settings, read.taxa, Optional.of(tree.topology).filter(any -> fixed), priors, read.job));
        priors.checkUnused(read.job);
        Model sketch = new Model(
                new TreeSpace(tree.topology, fixed, read.requirements.all()),
                new Branches.Dated(chronology, sequences.clocks()),
                sequences.data());
        Model model = chronology.tips().isEmpty() ? sketch : new TipConflicts(sketch, read.requirements).resolved();
        Map<String, Object> resolved = ResolvedSettings.of(
                model,
                read.loci,
                timeScale,
                chronology.parameters().stream()
                                .anyMatch(parameter -> parameter.name().equals(TreePrior.SAMPLING_FRACTION))
                        ? settings.get("model.sampling", "random").choice("random", "diversified")
                        : "");
        return read.analysis(
                model,
                fixed ? resolved : ResolvedSettings.withoutTopology(resolved, model, read.names.declared()),
                Map.of(
                        Settings.TIME_SCALE,
                        List.of(Numbers.exact(timeScale)),
                        AnalysisRequest.WITHOUT,
                        settings.find(AnalysisRequest.WITHOUT)
                                .map(without -> without.values())
                                .orElse(List.of())));
    }

    private void refuseBesideFreeTips(List<RelativeAge> relativeAges) {
        for (RelativeAge pair : relativeAges) {
            if (pair.older().ancestor().stem() || pair.younger().ancestor().stem()) {
                throw pair.location()
                        .error(
                                "older names a stem, where any fossil tip might attach.",
                                "Name the crown of the clade together with its sister.");
            }
        }
        read.tree.filter(tree -> !tree.ties.isEmpty()).ifPresent(tree -> {
            throw tree.location.error(
                    "Varve cannot obey a # label while it places tips.",
                    "Give a binary tree with all the tips, or do without it.");
        });
    }

    /** Hessians depend on no age, so any prior on ages serves to make their model. */
    private ChronologyBuilder standInAges(LabelledTree tree) {
        FossilRow root = new FossilRow(
                "root", new BitSet(), true, false, Double.NaN, read.densities.build("U(1)"), tree.location, Map.of());
        return new ChronologyBuilder(
                read.settings,
                new LabelledTree(tree.topology, Optional.empty(), tree.location, read.densities),
                List.of(root),
                Tips.NONE,
                read.densities,
                read.job);
    }

    private SequenceModelBuilder.Clocked sequences(Topology topology, SequenceModelBuilder builder) {
        int sites = read.request.placeholderSites();
        if (!read.loci.isEmpty() || sites > 0) {
            return builder.ofAlignments(read.loci.isEmpty() ? List.of(placeholder(sites)) : read.loci, read.use());
        }
        if (read.use() == SequenceData.Use.IGNORED || (sites < 0 && !read.settings.has(Settings.HESSIANS))) {
            return new SequenceModelBuilder.Clocked(null, new SequenceData.None());
        }
        return builder.ofHessians(
                topology,
                read.settings
                        .find(Settings.HESSIANS)
                        .orElseThrow(() -> noAlignment(read.settings))
                        .read(read.inputs));
    }

    static InputException noAlignment(Settings settings) {
        return settings.location()
                .error(
                        "The analysis has no alignment.",
                        "Give one with alignment = \"FILE\" or --alignment, or sample the prior alone with --prior-only.");
    }

    private Locus placeholder(int sites) {
        Alphabet alphabet = read.settings
                .get("model.substitution", "JC")
                .parse(text -> Providers.only(read.job, SiteModelParser.class).alphabet(text, read.job));
        byte[] row = new byte[sites];
        Arrays.fill(row, alphabet.missing());
        if (alphabet == Alphabet.STANDARD) {
            // Binary characters that vary, as Mkv needs, and that every taxon has.
            byte[][] rows = new byte[read.taxa.size()][sites];
            Arrays.fill(rows[0], (byte) 1);
            return new Locus(
                    "simulated",
                    read.settings.location(),
                    Alignment.of(read.taxa, alphabet, rows)
                            .withCharacters(Collections.nCopies(sites, new DiscreteCharacter(2, false, List.of()))));
        }
        return new Locus(
                "simulated",
                read.settings.location(),
                Alignment.of(
                        read.taxa,
                        alphabet,
                        Collections.nCopies(read.taxa.size(), row).toArray(byte[][]::new)));
    }

    /** One topology on which the calibrations can be placed and checked as on a fixed one. */
    private LabelledTree permittedTree(List<RelativeAge> relativeAges, TipPlacer placer) {
        List<PermittedTrees.Bound> bounds = new ArrayList<>();
        read.tree.ifPresent(tree -> {
            for (LabelledTree.Polytomy polytomy : tree.polytomies) {
                if (read.control || (polytomy.isBasal() && tree.looksUnrooted)) {
                    throw polytomy.refusal();
                }
            }

            if (!tree.polytomies.isEmpty()) {
                read.job.notice("The tree has a polytomy at the ancestor of "
                        + Spelling.list(tree.polytomies.stream()
                                .map(LabelledTree.Polytomy::clade)
                                .toList()) + ", so its resolutions are sampled."
                        + (tree.polytomies.stream().anyMatch(LabelledTree.Polytomy::isBasal)
                                ? " The root is taken to lie at the basal one: if the tree is unrooted, root it first."
                                : ""));
            }
            tree.calibrations.forEach(calibration ->
                    bounds.add(bound(calibration.ancestor().taxa(), false, List.of(calibration.density()))));
        });
        read.requireTreesClades();
        read.rows.stream()
                .filter(row -> !row.taxa().isEmpty() && row.wholeClade())
                .forEach(row -> read.requirements.addImplied(
                        row.taxa(),
                        placer.floating(row.taxa()),
                        read.taxa,
                        "the calibration " + row.label(),
                        row.location()));
        BitSet all = new BitSet();
        all.set(0, read.taxa.size());
        read.rows.stream()
                .map(placer::beside)
                .collect(Collectors.groupingBy(
                        row -> List.of(row.clade(), row.stem()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(rows -> bounds.add(bound(
                        rows.get(0).taxa().isEmpty() ? all : rows.get(0).taxa(),
                        rows.get(0).stem(),
                        rows.stream().map(row -> row.density().density()).toList())));
        Topology example = read.requirements.ordered(read.taxa, bounds, relativeAges);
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
