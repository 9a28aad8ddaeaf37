package org.varve.analysis;

import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.DatingModel;
import org.varve.api.model.ResolvedAnalysis;
import org.varve.api.model.TreeAnalysis;
import org.varve.phylo.Taxa;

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
    public ResolvedAnalysis resolve(AnalysisRequest request, Rooting rooting, Inputs inputs, Job job) {
        Ingredients read = new Ingredients(request, null, inputs, job);
        if (!read.isDated(rooting) || !read.isFixed()) {
            return new OverTopologies(read).analysis(read.isDated(rooting));
        }
        Analysis analysis = new OnOneTopology(read).analysis();
        return jumps(analysis.model()) ? new OverTopologies(read).analysis(true) : analysis;
    }

    @Override
    public Analysis read(AnalysisRequest request, Inputs inputs, Job job) {
        Ingredients read = new Ingredients(request, null, inputs, job);
        if (!read.isFixed()) {
            throw read.tree
                    .flatMap(tree -> tree.polytomies.stream().findFirst())
                    .map(LabelledTree.Polytomy::refusal)
                    .orElseGet(
                            () -> read.settings
                                    .location()
                                    .error(
                                            "The analysis has no tree, and this command works on one topology.",
                                            "Give a rooted binary tree with tree = \"FILE\" or --tree. 'varve date' can infer one, and writes it to summary.tree."));
        }
        Analysis analysis = new OnOneTopology(read).analysis();
        if (jumps(analysis.model())) {
            throw read.settings
                    .get("model.substitution", "")
                    .location()
                    .error(
                            "This command cannot average over substitution models.",
                            "Name one, such as GTR. 'varve date' reports the most probable in models.tsv.");
        }
        return analysis;
    }

    @Override
    public TreeAnalysis readTrees(
            AnalysisRequest request, Rooting rooting, @Nullable Taxa sampled, Inputs inputs, Job job) {
        Ingredients read = new Ingredients(request, sampled, inputs, job);
        return new OverTopologies(read).analysis(read.isDated(rooting));
    }

    /** A likelihood that jumps has no smooth surrogate. */
    private static boolean jumps(DatingModel model) {
        return model.needsBackend()
                && model.partitions().stream()
                        .anyMatch(partition -> partition.model().jump().isPresent());
    }
}
