package org.varve.analysis;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.expression.Call;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.fitting.GuideTree;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.density.Range;
import org.varve.api.format.TreeFormat;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.CladeNames;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** An analysis's files and names, read and checked against each other, before any model is made of them. */
final class AnalysisInputs {
    final AnalysisRequest request;
    final Inputs inputs;
    final Job job;
    final Settings settings;
    final boolean control;
    final DensityBuilder densities;
    final List<Locus> loci;
    final Optional<LabelledTree> tree;
    final Taxa taxa;
    final CladeNames names;
    final List<FossilRow> rows;

    /** The rows of the table of tips whose taxa are not excluded; none if the tree has no ages. */
    final List<TipRow> tipRows;

    final Requirements requirements = new Requirements();
    final Map<String, Constraint> hypotheses = new LinkedHashMap<>();
    final Optional<Constraint> background;

    AnalysisInputs(
            AnalysisRequest request, AnalysisReader.Rooting rooting, @Nullable Taxa sampled, Inputs inputs, Job job) {
        this.request = request;
        this.inputs = inputs;
        this.job = job;
        settings = Settings.read(request, inputs, job);
        control = settings.has(Settings.CONTROL_FILE);
        densities = new DensityBuilder(job, Map.of("cladeage", cladeAgeRates()));
        List<Locus> read = readLoci();
        Optional<Source> treeFile = settings.find("tree").map(setting -> setting.read(inputs));
        Optional<Tree> written = treeFile.map(this::readTree);
        List<Locus> named =
                written.map(one -> TipNames.adopt(read, one.taxa(), job)).orElse(read);
        List<TipRow> listed = settings.find(Settings.TIPS)
                .map(setting -> TipTable.read(setting.read(inputs), densities, job))
                .or(() -> settings.find(Settings.TIP_DATES)
                        .map(unit -> TipDates.rows(unit, written.orElseThrow().taxa(), job)))
                .orElse(List.of());
        Taxa known = written.isEmpty() && named.isEmpty() && (listed.isEmpty() || sampled != null)
                ? Optional.ofNullable(sampled)
                        .orElseThrow(() -> settings.location()
                                .error(
                                        "The analysis has neither an alignment nor a tree.",
                                        "Give alignment = \"FILE\" or --alignment, or tree = \"FILE\" or --tree."))
                : Locus.taxaOf(written.map(one -> one.taxa().names()).orElse(List.of()), named);
        Taxa all = withTips(known, listed, known);
        names = new CladeNames(all, named.isEmpty() ? "the tree" : "the alignment");
        named.forEach(locus -> names.addTaxsets(locus.alignment()));
        settings.table("clades")
                .forEach((name, setting) -> setting.location().blame(() -> names.declare(name, setting.values())));
        TipEdits tipEdits = new TipEdits(settings, listed);
        TaxonChoice choice = new TaxonChoice(settings, all, names, named, densities, job);
        loci = choice.kept(named);
        tree = written.map(one -> choice.tree(treeFile.orElseThrow(), one));
        boolean undated = rooting == AnalysisReader.Rooting.UNROOTED
                || (rooting == AnalysisReader.Rooting.AS_WRITTEN
                        && settings.get("model.clock", "").text().equalsIgnoreCase("none"));
        tipRows = listed.stream()
                .filter(row -> !undated && choice.isKept(row.taxon()))
                .toList();
        taxa = withTips(
                tree.map(labelled -> labelled.topology.taxa()).orElseGet(() -> choice.kept(known)), tipRows, all);
        if (!loci.isEmpty()) {
            Taxa sequenced = Locus.taxaOf(loci);
            Set<String> bare = tipRows.stream()
                    .filter(row -> sequenced.indexOf(row.taxon()) < 0)
                    .map(row -> Taxa.key(row.taxon()))
                    .collect(Collectors.toSet());
            TipNames.match(
                    loci,
                    new Taxa(taxa.names().stream()
                            .filter(name -> !bare.contains(Taxa.key(name)))
                            .toList()),
                    treeFile.map(Source::location).orElse(settings.location()),
                    control,
                    job);
        }
        rows = choice.rows(
                tipEdits.rows(
                        new FossilEdits(settings, names, densities).rows(inputs, job), all, names, densities, job),
                taxa);
        names.keepOnly(taxa);
        if (tree.isEmpty()) {
            choice.requireRoot(requirements, taxa);
        }
        settings.find("constraints")
                .ifPresent(setting -> constraint(setting)
                        .conjuncts()
                        .forEach(part -> requirements.add(
                                part, "the constraint " + Spelling.quote(part.text()), setting.location())));
        settings.table("hypotheses").forEach((name, setting) -> hypotheses.put(name, constraint(setting)));
        background = settings.find("background").map(this::constraint);
    }

    /** Some taxa and, after them, the tips that they lack, in the spelling that other files have for them. */
    private static Taxa withTips(Taxa first, List<TipRow> tips, Taxa spelling) {
        Stream<String> added = tips.stream()
                .map(TipRow::taxon)
                .filter(name -> first.indexOf(name) < 0)
                .map(name -> spelling.indexOf(name) < 0 ? name : spelling.name(spelling.indexOf(name)));
        return new Taxa(Stream.concat(first.names().stream(), added).toList());
    }

    /** A list of expressions must all hold, and so an empty one asks nothing. */
    private Constraint constraint(Setting setting) {
        List<Constraint> parts = setting.values().stream()
                .filter(text -> !text.isBlank())
                .map(text -> setting.location().blame(() -> ConstraintParser.parse(text, names)))
                .toList();
        return parts.size() == 1 ? parts.get(0) : new Constraint.All(parts);
    }

    boolean isFixed() {
        return tree.isPresent()
                && tree.get().polytomies.isEmpty()
                && tree.get().topology.tips() == taxa.size();
    }

    boolean isDated(AnalysisReader.Rooting rooting) {
        if (rooting != AnalysisReader.Rooting.AS_WRITTEN) {
            return rooting == AnalysisReader.Rooting.DATED;
        }
        // With a sample from elsewhere and no sequences, there is no model to fit.
        boolean sampleAlone = loci.isEmpty() && tree.isEmpty() && rows.isEmpty() && tipRows.isEmpty();
        return !sampleAlone
                && settings.find("model.clock")
                        .map(clock -> !clock.text().equalsIgnoreCase("none"))
                        .orElse(!rows.isEmpty()
                                || !tipRows.isEmpty()
                                || tree.isPresent()
                                || settings.has(Settings.CLOCK_RATE));
    }

    private boolean asksForHessians() {
        return settings.get(Settings.USE_DATA, "1").text().equals("3");
    }

    /** Whether a control file asks for Hessians and lacks a prior, as tutorials write MCMCTree's first step. */
    boolean isFirstStep() {
        if (!asksForHessians() || use() == SequenceData.Use.IGNORED) {
            return false;
        }
        Optional<Setting> missing = settings.find(Settings.MISSING_PRIOR);
        boolean rootless = !settings.has(Settings.ROOT_AGE)
                && rows.isEmpty()
                && tree.stream()
                        .flatMap(given -> given.calibrations.stream())
                        .noneMatch(one -> one.ancestor().taxa().cardinality() == taxa.size());
        if ((missing.isPresent() || rootless) && !request.overrides().containsKey(AnalysisRequest.FIRST_STEP)) {
            String key = missing.map(Setting::text).orElse("RootAge");
            throw settings.location()
                    .error(
                            "This analysis needs " + key + ", and it is not set.",
                            "Add it. As it is, the file is only a first step, for which 'varve date' writes out.BV.");
        }
        return missing.isPresent() || rootless;
    }

    SequenceData.Use use() {
        return settings.get(Settings.USE_DATA, "1").text().equals("0") ? SequenceData.Use.IGNORED : request.use();
    }

    /** A tree with polytomies is a set of constraints, and so is one that lacks some tips: those float. */
    void requireTreesClades() {
        BitSet added = new BitSet();
        tree.ifPresent(given -> added.set(given.topology.tips(), taxa.size()));
        tree.ifPresent(given -> given.written.forEach(node -> requirements.addImplied(
                given.topology.clade(node), added, taxa, "the tree's clade " + given.describe(node), given.location)));
    }

    Analysis analysis(Model model, Map<String, Object> resolved, Map<String, List<String>> inherited) {
        resolved.put("constraints", requirements.stated().text());
        ResolvedSettings.addSharing(resolved, model);
        ResolvedSettings.addTips(resolved, model);
        settings.find(Settings.CONDITION)
                .ifPresent(condition -> resolved.put("condition", condition.choice("sample", "living")));
        if (Stream.concat(
                                settings.find(PartitionModels.KEY).stream(),
                                new PartitionTables(settings).all(PartitionKey.SUBSTITUTION).stream())
                        .anyMatch(PartitionModels::isAuto)
                || loci.stream()
                        .flatMap(locus -> locus.alignment().assumptions().partition().stream())
                        .anyMatch(part -> part.model().equals(GuideTree.AUTO)
                                && settings.find(PartitionModels.KEY).isEmpty())) {
            resolved.put("models_chosen_by", "BIC");
        }
        Map<String, BitSet> clades = new LinkedHashMap<>(names.declared());
        tree.ifPresent(
                given -> given.names.forEach((name, node) -> clades.putIfAbsent(name, given.topology.clade(node))));
        return new Analysis(
                name(),
                model,
                control || !model.isDated() ? "" : "Ma",
                resolved,
                settings.runOptions(),
                inherited,
                isFirstStep()
                        ? Analysis.Hessians.ALONE
                        : asksForHessians() && model.needsBackend()
                                ? Analysis.Hessians.BEFORE_DATING
                                : Analysis.Hessians.UNWANTED,
                clades,
                hypotheses,
                background);
    }

    private List<Locus> readLoci() {
        Optional<Setting> count = settings.find(Settings.LOCI);
        int most = count.map(setting -> Integer.parseInt(setting.text())).orElse(Integer.MAX_VALUE);
        List<Locus> read = settings.find("alignment")
                .map(files -> Locus.readAll(files, most, this::repeated, inputs, job))
                .orElse(List.of());
        if (count.isPresent() && !read.isEmpty() && read.size() < most) {
            throw count.get()
                    .location()
                    .error(
                            "ndata is " + most + ", but " + read.get(0).location() + " has " + read.size() + ".",
                            "Correct ndata, or restore the missing loci.");
        }
        return settings.find(Settings.PARTITION_FILE)
                .filter(file -> !read.isEmpty())
                .map(file -> new PartitionFile(file.read(inputs), read, job).divided())
                .orElse(read);
    }

    /** MCMCTree's users repeat a locus as a stand-in where only the prior is sampled. */
    private void repeated(InputException repeat) {
        if (inputs.followsFormatOne()) {
            job.notice(repeat.fault() + " The run goes on as it began.");
        } else if (!settings.get(Settings.USE_DATA, "1").text().equals("0")) {
            throw repeat;
        }
    }

    /** MCMCTree reads the first tree of a file, whatever follows it. */
    private Tree readTree(Source source) {
        return control
                ? Providers.format(job, TreeFormat.class, source, "a tree")
                        .read(source, 1)
                        .get(0)
                : Providers.tree(job, source);
    }

    private Map<String, Range> cladeAgeRates() {
        Map<String, Range> rates = new HashMap<>();
        settings.table("cladeage")
                .forEach((name, setting) -> rates.put(name, setting.location().blame(() -> {
                    if (setting.values().isEmpty() || setting.values().size() > 2) {
                        throw new InputException(
                                name + " has " + setting.values().size() + " values.", "Give a number or [min, max].");
                    }
                    return Call.parse(name + "(" + String.join("..", setting.values()) + ")")
                            .bind(List.of(name))
                            .get(name);
                })));
        return rates;
    }

    /** The file's stem or, when that says nothing, its folder's name. */
    String name() {
        if (request.file() == null) {
            return "run";
        }
        Path file = request.directory().resolve(request.file()).normalize();
        String stem = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
        boolean generic = List.of("", "analysis", "mcmctree").contains(stem) && file.getNameCount() > 1;
        return generic ? file.getName(file.getNameCount() - 2).toString() : stem;
    }
}
