package org.varve.analysis;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.analysis.expression.Call;
import org.varve.analysis.expression.DensityBuilder;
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
import org.varve.api.model.Chronology;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.support.CladeNames;
import org.varve.support.Numbers;
import org.varve.support.Providers;

/** Reads an analysis and everything that it names, and resolves every default. */
@Component
public final class AnalysisResolver implements AnalysisReader {
    @Override
    public String name() {
        return "analysis";
    }

    @Override
    public String description() {
        return "Reads TOML analyses and MCMCTree control files.";
    }

    @Override
    public Analysis read(AnalysisRequest request, Inputs inputs, Job job) {
        Settings settings = Settings.read(request, inputs, job);
        boolean control = settings.has(Settings.CONTROL_FILE);
        DensityBuilder densities = new DensityBuilder(job, Map.of("cladeage", cladeAgeRates(settings)));
        List<Locus> loci = readLoci(settings, inputs, job);
        Optional<LabelledTree> tree = settings.find("tree")
                .map(setting -> setting.read(inputs))
                .map(source -> new LabelledTree(source, readTree(source, control, job), densities));
        if (tree.isPresent() && !loci.isEmpty()) {
            Locus.matchTips(loci, tree.get().topology.taxa(), tree.get().location, control, job);
        }
        if (tree.isEmpty() && loci.isEmpty()) {
            throw noTree(settings);
        }
        CladeNames names = new CladeNames(
                tree.map(labelled -> labelled.topology.taxa()).orElseGet(() -> Locus.taxaOf(loci)),
                loci.isEmpty() ? "the tree" : "the alignment");
        loci.forEach(locus -> names.addTaxsets(locus.alignment()));
        settings.table("clades")
                .forEach((name, setting) -> setting.location().blame(() -> names.declare(name, setting.values())));
        List<FossilRow> rows = new FossilEdits(settings, names, densities).rows(inputs, job);
        checkModelWords(settings, job);

        ChronologyBuilder ages =
                new ChronologyBuilder(settings, tree.orElseThrow(() -> noTree(settings)), rows, densities, job);
        densities.caveats().forEach(job::notice);
        double timeScale = ages.timeScale();
        PriorBinder priors = new PriorBinder(
                settings, densities, timeScale, tree.get().topology.tips());
        Chronology chronology = ages.build(names, priors);
        DatingModel model = joinSequences(
                request, settings, loci, new SequenceModelBuilder(settings, chronology, priors, job), inputs);
        priors.checkUnused(job);
        return new Analysis(
                name(request),
                model,
                control ? "" : "Ma",
                ResolvedSettings.of(model, loci, timeScale),
                settings.runOptions(),
                Map.of(Settings.TIME_SCALE, List.of(Numbers.exact(timeScale))),
                settings.get(Settings.USE_DATA, "1").text().equals("3") && model.needsBackend());
    }

    private static DatingModel joinSequences(
            AnalysisRequest request, Settings settings, List<Locus> loci, SequenceModelBuilder builder, Inputs inputs) {
        SequenceData.Use use =
                settings.get(Settings.USE_DATA, "1").text().equals("0") ? SequenceData.Use.IGNORED : request.use();
        if (!loci.isEmpty()) {
            return builder.ofAlignments(loci, use);
        }
        if (request.placeholderSites() > 0) {
            return builder.ofAlignments(List.of(placeholder(request.placeholderSites(), settings, builder)), use);
        }
        if (use == SequenceData.Use.IGNORED || (request.placeholderSites() < 0 && !settings.has(Settings.HESSIANS))) {
            return new DatingModel(builder.chronology(), null, new SequenceData.None());
        }
        return builder.ofHessians(settings.find(Settings.HESSIANS)
                .orElseThrow(
                        () -> settings.location()
                                .error(
                                        "The analysis has no alignment.",
                                        "Give one with alignment = \"FILE\" or --alignment, or sample the prior alone with --prior-only."))
                .read(inputs));
    }

    private static Locus placeholder(int sites, Settings settings, SequenceModelBuilder builder) {
        Alphabet alphabet = settings.get("model.substitution", "JC")
                .parse(text ->
                        Providers.only(builder.job(), SiteModelParser.class).alphabet(text, builder.job()));
        Taxa taxa = builder.chronology().topology().taxa();
        byte[] row = new byte[sites];
        Arrays.fill(row, alphabet.missing());
        return new Locus(
                "simulated",
                settings.location(),
                Alignment.of(
                        taxa, alphabet, Collections.nCopies(taxa.size(), row).toArray(byte[][]::new)));
    }

    private static List<Locus> readLoci(Settings settings, Inputs inputs, Job job) {
        Optional<Setting> count = settings.find(Settings.LOCI);
        int most = count.map(setting -> Integer.parseInt(setting.text())).orElse(Integer.MAX_VALUE);
        List<Locus> loci = settings.find("alignment")
                .map(files -> Locus.readAll(files, most, inputs, job))
                .orElse(List.of());
        if (count.isPresent() && !loci.isEmpty() && loci.size() < most) {
            throw count.get()
                    .location()
                    .error(
                            "ndata is " + most + ", but " + loci.get(0).location() + " has " + loci.size() + ".",
                            "Correct ndata, or restore the missing loci.");
        }
        return loci;
    }

    /** MCMCTree reads the first tree of a file, whatever follows it. */
    private static Tree readTree(Source source, boolean control, Job job) {
        return control
                ? Providers.format(job, TreeFormat.class, source, "a tree")
                        .read(source, 1)
                        .get(0)
                : Providers.tree(job, source);
    }

    /** A misspelt word is an error even where this run has no sequences to apply it to. */
    private static void checkModelWords(Settings settings, Job job) {
        SequenceModelBuilder.clockModel(settings, job);
        settings.find("constraints").ifPresent(setting -> {
            throw setting.location()
                    .error(
                            "Constraints restrict a topology that is inferred, and this version dates fixed topologies.",
                            "Give a tree that obeys them, and remove this line.");
        });
        if (settings.has("background") || !settings.table("hypotheses").isEmpty()) {
            job.notice("Hypotheses and their background play no part in dating a fixed topology.");
        }
    }

    private static InputException noTree(Settings settings) {
        return settings.location()
                .error(
                        "The analysis has no tree, and this version dates fixed topologies.",
                        "Give a rooted binary tree with tree = \"FILE\" or --tree.");
    }

    private static Map<String, Range> cladeAgeRates(Settings settings) {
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
    private static String name(AnalysisRequest request) {
        if (request.file() == null) {
            return "run";
        }
        Path file = request.directory().resolve(request.file()).normalize();
        String stem = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
        boolean generic = List.of("", "analysis", "mcmctree").contains(stem) && file.getNameCount() > 1;
        return generic ? file.getName(file.getNameCount() - 2).toString() : stem;
    }
}
