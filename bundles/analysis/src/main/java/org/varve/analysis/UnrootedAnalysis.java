package org.varve.analysis;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Settings;
import org.varve.api.model.Analysis;
import org.varve.api.model.Branches;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreeSpace;
import org.varve.phylo.Topology;

/** Makes the model of an analysis without a clock. */
record UnrootedAnalysis(AnalysisInputs read) {
    Analysis build() {
        Settings settings = read.settings;
        if (!read.rows.isEmpty()
                || !settings.get("model.clock", "none").text().equalsIgnoreCase("none")
                || settings.has("model.clocks")
                || !new PartitionTables(settings).all(PartitionKey.CLOCK).isEmpty()) {
            read.job.notice(
                    "An unrooted tree has one set of lengths and no ages, so the clock and the calibrations are not used.");
        }
        if (settings.has(Settings.OLDER)) {
            read.job.notice("An unrooted tree has no ages, so the relative ages of older are not used.");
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
            read.requireTreesClades();
            example = read.requirements.example(read.taxa, false, List.of());
        }
        PriorBinder priors = new PriorBinder(settings, read.densities, 1, read.taxa.size());
        Branches branches = priors.unrootedBranches();
        SequenceData data = read.loci.isEmpty()
                ? new SequenceData.None()
                : new SequenceModelBuilder(
                                settings, read.taxa, Optional.of(example).filter(any -> fixed), priors, read.job)
                        .unclocked(read.loci, read.use());
        requireSequences();
        priors.checkUnused(read.job);
        Model model = new Model(new TreeSpace(example, fixed, read.requirements.all()), branches, data);
        return read.analysis(
                model,
                ResolvedSettings.ofUnrooted(
                        model, read.loci, settings.get("model.clock", "").text().equalsIgnoreCase("none")),
                Map.of());
    }

    private void requireSequences() {
        if (read.loci.isEmpty() && read.use() != SequenceData.Use.IGNORED && read.request.placeholderSites() >= 0) {
            throw DatedAnalysis.noAlignment(read.settings);
        }
    }
}
