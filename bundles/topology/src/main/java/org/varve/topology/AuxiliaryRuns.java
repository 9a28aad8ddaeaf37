package org.varve.topology;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;
import org.varve.api.model.Model;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.MarginalLikelihoods;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Constraint;
import org.varve.runs.Deadline;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.Study;
import org.varve.statistics.Seeds;

/** Where and how a test runs the chains that its sample cannot replace. */
record AuxiliaryRuns(Path folder, Analysis analysis, Arguments options, Deadline deadline, Study study, Job job) {
    Model model() {
        return analysis.model();
    }

    /** The standard error to reach in a log Bayes factor. */
    double error() {
        return options.find(RunOptions.ERROR).orElse(RunOptions.USUAL_ERROR);
    }

    /** A name for work on some constraints, which is the same when the test is resumed. */
    static String nameOf(String kind, Object... subject) {
        return kind + "-"
                + Long.toHexString(Arrays.toString(subject)
                        .chars()
                        .asLongStream()
                        .reduce(0, (hash, c) -> CladeKeys.scramble(hash + c)));
    }

    long seed(String purpose, long... place) {
        return Seeds.stream(options.require(RunOptions.SEED), purpose, place).nextInt(1, 1_000_000_000);
    }

    /** The model under one more constraint; empty if no tree is found that obeys it. */
    Optional<Model> given(Constraint more) {
        return model().permitted(more, new SplittableRandom(seed("permitted")))
                .map(example -> model().given(more, example));
    }

    /** The log marginal likelihood under one more constraint. */
    LogEstimate evidence(String label, Constraint more, double target) {
        String name = nameOf("evidence", more.text());
        Analysis constrained = analysis.of(given(more).orElseThrow());
        MarginalLikelihoods.Evidence evidence = Providers.only(job, MarginalLikelihoods.class)
                .estimate(
                        folder.resolve(name),
                        constrained,
                        Providers.named(
                                job,
                                EvidenceEstimator.class,
                                model().tipTable().isEmpty() ? "generalized-stepping-stone" : "stepping-stone",
                                "estimator"),
                        target,
                        deadline.passOn(options).with(RunOptions.SEED, List.of(Long.toString(seed(name)))),
                        DerivedJob.part(job, label));
        study.note("the stepping stones of " + label, evidence.converged(), evidence.verdict());
        return new LogEstimate(evidence.logValue(), Map.of(), Map.of(name, evidence.standardError()));
    }
}
