package org.varve.analysis;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.model.Analysis;
import org.varve.api.model.Chronology;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.runs.Providers;
import org.varve.text.Numbers;

/** Makes the dating model of an analysis on one topology. */
record OnOneTopology(Ingredients read) {
    Analysis analysis() {
        LabelledTree tree = read.tree.orElseThrow();
        read.requirements.check(tree.topology, true, tree.location);
        return analysis(tree);
    }

    Analysis analysis(LabelledTree tree) {
        Settings settings = read.settings;
        // A misspelt word is an error even where this run has no sequences to apply it to.
        SequenceModelBuilder.clockModel(settings, read.job);
        ChronologyBuilder ages = new ChronologyBuilder(settings, tree, read.rows, read.densities, read.job);
        read.densities.caveats().forEach(read.job::notice);
        double timeScale = ages.timeScale();
        PriorBinder priors = new PriorBinder(settings, read.densities, timeScale, read.taxa.size());
        DatingModel model = joinSequences(
                ages.build(read.names, priors), new SequenceModelBuilder(settings, read.taxa, priors, read.job));
        priors.checkUnused(read.job);
        return new Analysis(
                read.name(),
                model,
                read.timeUnit(),
                ResolvedSettings.of(model, read.loci, timeScale),
                settings.runOptions(),
                Map.of(Settings.TIME_SCALE, List.of(Numbers.exact(timeScale))),
                settings.get(Settings.USE_DATA, "1").text().equals("3") && model.needsBackend());
    }

    private DatingModel joinSequences(Chronology chronology, SequenceModelBuilder builder) {
        int sites = read.request.placeholderSites();
        if (!read.loci.isEmpty() || sites > 0) {
            return builder.ofAlignments(
                    chronology, read.loci.isEmpty() ? List.of(placeholder(sites)) : read.loci, read.use());
        }
        if (read.use() == SequenceData.Use.IGNORED || (sites < 0 && !read.settings.has(Settings.HESSIANS))) {
            return new DatingModel(chronology, null, new SequenceData.None());
        }
        return builder.ofHessians(
                chronology,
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
        return new Locus(
                "simulated",
                read.settings.location(),
                Alignment.of(
                        read.taxa,
                        alphabet,
                        Collections.nCopies(read.taxa.size(), row).toArray(byte[][]::new)));
    }
}
