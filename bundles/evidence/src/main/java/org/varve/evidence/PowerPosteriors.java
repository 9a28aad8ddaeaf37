package org.varve.evidence;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.TreeAnalysis;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.TreeDraw;
import org.varve.api.sampling.TreeRunner;
import org.varve.api.sampling.TreeSampler;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.MarginalLikelihoods;
import org.varve.runs.Deadline;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.statistics.Sample;

/** Samples the posterior, and then the paths that an estimator needs from there. */
@Component
public final class PowerPosteriors implements MarginalLikelihoods {
    /** The first run only starts the stones and shapes the reference. */
    private static final int PILOT_ESS = 100;

    /** An iteration without a likelihood costs about this share of one with it. */
    private static final double WITHOUT_LIKELIHOOD = 0.05;

    @Override
    public String name() {
        return "power-posteriors";
    }

    @Override
    public String description() {
        return "Runs the stones in parallel, adds powers where they are needed, and stops at a target error.";
    }

    @Override
    public Evidence estimate(
            Path folder, TreeAnalysis analysis, EvidenceEstimator estimator, double error, Arguments options, Job job) {
        Deadline deadline = new Deadline(options, System.nanoTime());
        TreeModel model = analysis.model();
        long seed = options.require(RunOptions.SEED);
        LikelihoodBackend backend = Providers.backend(job, options, model);
        // The stones are built on this run, so it must not grow when the work is resumed.
        TreeRunner.Result pilot = Providers.only(job, TreeRunner.class)
                .run(
                        folder,
                        new TreeAnalysis(
                                analysis.name(),
                                model,
                                analysis.timeUnit(),
                                analysis.settings(),
                                analysis.runOptions(),
                                analysis.clades(),
                                Map.of(),
                                Optional.empty()),
                        options.with(RunOptions.ESS, List.of(Integer.toString(PILOT_ESS))),
                        job);
        if (!pilot.report().converged()) {
            return new Evidence(Double.NaN, Double.NaN, List.of(), false);
        }
        List<TreeDraw> posterior = pilot.chains().stream().flatMap(List::stream).toList();
        Sample likelihoods = new Sample(
                posterior.stream().mapToDouble(TreeDraw::logLikelihood).toArray());
        if (likelihoods.quantile(1) - likelihoods.quantile(0) < 1e-6) {
            // A likelihood that is constant is its own mean.
            return new Evidence(likelihoods.mean(), 0, List.of(), true);
        }
        TreeSampler sampler = Providers.only(job, TreeSampler.class);
        TreeSampler.Reference reference = estimator.usesReference() ? sampler.fit(model, posterior, seed) : null;
        List<Leg> legs = new ArrayList<>();
        legs.add(new Leg(
                reference == null ? "prior-to-posterior" : "reference-to-posterior",
                folder,
                seed,
                estimator,
                1,
                (power, own, snapshot) -> sampler.open(
                        model,
                        new TreeSampler.Target(power, reference, reference == null ? 0 : 1 - power, List.of(), 0),
                        backend,
                        own,
                        snapshot),
                draw -> draw.logLikelihood() - draw.logReference(),
                pilot.states()));
        Optional<double[]> known = reference == null ? Optional.of(new double[2]) : reference.logMass();
        if (known.isEmpty()) {
            legs.add(new Leg(
                    "prior-to-reference",
                    folder,
                    seed,
                    new SteppingStone(),
                    WITHOUT_LIKELIHOOD,
                    (power, own, snapshot) -> sampler.open(
                            model, new TreeSampler.Target(0, reference, power, List.of(), 0), null, own, snapshot),
                    TreeDraw::logReference,
                    pilot.states()));
        }
        return new StoneRun(legs, options, deadline, job)
                .run(known.orElse(new double[2]), estimator.caveat().isPresent() ? Double.POSITIVE_INFINITY : error);
    }
}
