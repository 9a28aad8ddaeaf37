package org.varve.priors;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;

/** Effective priors by message passing wherever the prior factorises, and by sampling elsewhere. */
@Component
public final class MarginalPriors implements EffectivePrior {
    /** From fewer effective draws, no figure is shown. */
    private static final double USELESS_ESS = 25;
    /** From fewer, a mean is off by a tenth of an SD or more, and the run says so. */
    private static final double ROUGH_ESS = 100;

    @Override
    public String name() {
        return "message-passing";
    }

    @Override
    public String description() {
        return "Exact marginals on a grid where the prior factorises, and sampled ones elsewhere.";
    }

    @Override
    public Marginals compute(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        return of(model, nodes, seed, ess, job);
    }

    @Override
    public Optional<Marginals> compute(
            Model model, List<Ancestor> nodes, long seed, int ess, Allowance allowance, Job job) {
        KeptPriors kept = KeptPriors.of(allowance.file(), nodes, ess);
        return exact(model, nodes, allowance.work(), kept, job).or(() -> {
            SampledPrior.Drawn drawn = SampledPrior.draw(model, nodes, seed, ess, allowance.work(), kept, job);
            boolean useless = drawn.cut() && drawn.ess() < USELESS_ESS;
            if (drawn.cut() && drawn.ess() < ROUGH_ESS) {
                job.notice("In a fifth of the run's work, the effective priors reached an ESS of only "
                        + (long) drawn.ess()
                        + (useless ? ", so they are left out." : ", so their figures are rough.")
                        + " 'varve priors' takes the time that they need.");
            }
            return useless ? Optional.empty() : Optional.of(drawn.marginals(nodes));
        });
    }

    static Marginals of(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        return exact(model, nodes, Double.POSITIVE_INFINITY, KeptPriors.NOWHERE, job)
                .orElseGet(() -> SampledPrior.draw(model, nodes, seed, ess, job).marginals(nodes));
    }

    private static Optional<Marginals> exact(Model model, List<Ancestor> nodes, double work, KeptPriors kept, Job job) {
        job.progress("Computing the effective priors");
        if (!model.trees().fixed()) {
            return Optional.empty();
        }
        Chronology chronology = model.chronology();
        GridPriors grid = new GridPriors(chronology, nodes, true, job);
        return GridPriors.load(kept)
                .or(() -> Optional.of(Lattice.of(chronology, new AgeGrid(chronology, 1)))
                        .filter(lattice -> !lattice.isEmpty())
                        .flatMap(lattice -> grid.refined(lattice, work, kept)))
                .map(densities -> grid.marginals(nodes, densities));
    }
}
