package org.varve.evidence;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Route;
import org.varve.api.sampling.Runner;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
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

    private static final int FEWEST_DRAWS = 150;
    private static final String EXACT_PATH = "reference-to-posterior";

    /** Bridges lose almost nothing by steps of two standard deviations. Exact stones are so costly that steps of four are better. */
    private static final double CHEAP_OVERLAP = 0.42;

    private static final double EXACT_OVERLAP = 0.08;

    /**
     * A short chain that has not yet made a rare excursion has too high a mean and too low an error, and so is given no more
     * draws. Chains are therefore long from the start wherever that costs little.
     */
    private static int firstDraws(Model model, int fewest, Job job) {
        // A run of format 1 finds its stones again only by the same first draws.
        return job.inputs().followsFormatOne()
                ? FEWEST_DRAWS
                : (int) Math.max(fewest, Math.min(8 * FEWEST_DRAWS, 5e6 / model.work()));
    }

    private static PowerPath path(Route.Leg leg, Path folder, long seed, Runner.Result pilot) {
        Model model = pilot.analysis().model();
        return new PowerPath(
                leg.name(),
                folder,
                seed,
                new BridgeSampling(leg.powers(), leg.exact() ? EXACT_OVERLAP : CHEAP_OVERLAP),
                leg.exact()
                        ? 1
                                + WITHOUT_LIKELIHOOD
                                        * model.work()
                                        / model.withoutSequences().work()
                        : 1,
                2 * FEWEST_DRAWS,
                leg.chains(),
                draw -> draw.logLikelihood() - draw.logReference(),
                pilot.states());
    }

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
            Path folder, Analysis analysis, EvidenceEstimator estimator, double error, Arguments options, Job job) {
        Deadline deadline = new Deadline(options, System.nanoTime());
        Model model = analysis.model();
        long seed = options.require(RunOptions.SEED);

        // The stones are built on this run, so it must not grow when the work is resumed.
        Runner.Result pilot = Providers.only(job, Runner.class)
                .sample(
                        folder,
                        analysis.of(model),
                        options.with(RunOptions.ESS, List.of(Integer.toString(PILOT_ESS))),
                        job);
        if (!pilot.report().converged()) {
            return new Evidence(Double.NaN, Double.NaN, List.of(), false, pilot.verdict(), pilot.findings());
        }
        if (deadline.isPast()) {
            // The time may have cut the run's optional draws, which a resumed run goes on with.
            return new Evidence(
                    Double.NaN,
                    Double.NaN,
                    List.of(),
                    false,
                    "the time ran out before the stones began.",
                    pilot.findings());
        }
        List<Draw> posterior = pilot.draws().toList();
        Sample likelihoods =
                new Sample(posterior.stream().mapToDouble(Draw::logLikelihood).toArray());
        if (likelihoods.quantile(1) - likelihoods.quantile(0) < 1e-6) {
            // A likelihood that is constant is its own mean.
            return new Evidence(likelihoods.mean(), 0, List.of(), true, "", pilot.findings());
        }
        Sampler.Chains sampler = pilot.sampler();
        // Stones that were run before the peaks were known, as format 1's were, are of no use with them.
        String folderOfStones = sampler.peaks().count() > 0 ? "snapshot/with-peaks" : "snapshot";
        // Stones that an earlier Varve began on exact likelihoods go on as they were.
        Optional<Route> route = estimator instanceof GeneralizedSteppingStone
                        && !job.inputs().followsFormatOne()
                        && !Files.exists(PowerPath.file(folder.resolve(folderOfStones), EXACT_PATH, 0))
                ? sampler.route(pilot.states().get(0), posterior, job::proceed)
                : Optional.empty();
        if (route.isPresent()) {
            List<PowerPath> legs = route.get().legs().stream()
                    .map(leg -> path(leg, folder.resolve(folderOfStones), seed, pilot))
                    .toList();
            return new StoneRun(legs, options, deadline, job)
                    .run(
                            new double[] {route.get().logConstant(), route.get().standardError()},
                            error,
                            pilot.findings());
        }
        Target.Reference reference = estimator.usesReference() ? sampler.reference(posterior) : null;
        List<PowerPath> paths = new ArrayList<>();
        paths.add(new PowerPath(
                reference == null ? "prior-to-posterior" : EXACT_PATH,
                folder.resolve(folderOfStones),
                seed,
                estimator,
                1,
                firstDraws(model, FEWEST_DRAWS, job),
                (power, own, snapshot) -> sampler.open(
                        new Target(true, power, reference, reference == null ? 0 : 1 - power, List.of(), 0),
                        own,
                        snapshot),
                draw -> draw.logLikelihood() - draw.logReference(),
                pilot.states()));
        Optional<double[]> known = reference == null ? Optional.of(new double[2]) : reference.logMass();
        if (known.isEmpty()) {
            paths.add(new PowerPath(
                    "prior-to-reference",
                    folder.resolve(folderOfStones),
                    seed,
                    new SteppingStone(),
                    WITHOUT_LIKELIHOOD,
                    firstDraws(model.withoutSequences(), 4 * FEWEST_DRAWS, job),
                    (power, own, snapshot) ->
                            sampler.open(new Target(false, 0, reference, power, List.of(), 0), own, snapshot),
                    Draw::logReference,
                    pilot.states()));
        }
        return new StoneRun(paths, options, deadline, job)
                .run(
                        known.orElse(new double[2]),
                        estimator.caveat().isPresent() ? Double.POSITIVE_INFINITY : error,
                        pilot.findings());
    }
}
