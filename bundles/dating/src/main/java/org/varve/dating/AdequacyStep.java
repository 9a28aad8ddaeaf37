package org.varve.dating;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.dating.adequacy.Adequacy;

/** The check of the substitution models that follows a converged run. */
final class AdequacyStep {
    private static final double SHARE = 0.03;
    private static final int DRAWS_PER_CHAIN = 50;

    private AdequacyStep() {}

    /** Empty if there is nothing to check, or no time. */
    static List<Adequacy.Row> of(
            Model model, StagedRun.Outcome outcome, Sampler.Chains chains, RunSettings settings, Job job) {
        if (!outcome.converged() || !Adequacy.suits(model)) {
            return List.of();
        }
        if (settings.deadline().isPast()) {
            job.notice("The time ran out before the model was checked against the data. 'varve resume' adds that.");
            return List.of();
        }
        job.progress("Checking the model against the data");
        List<Draw> draws = new ArrayList<>();
        if (model.clockCount() == 1) {
            outcome.draws()
                    .draws()
                    .forEach(chain -> IntStream.range(0, DRAWS_PER_CHAIN)
                            .forEach(k -> draws.add(chain.get(k * chain.size() / DRAWS_PER_CHAIN))));
        } else {
            // A run keeps only the clocks' mean lengths, but a chain's last state has them all.
            for (int index = 0; index < outcome.states().size(); index++) {
                try (Chain chain =
                        chains.open(Target.posterior(0), index, outcome.states().get(index))) {
                    draws.add(chain.draw());
                }
            }
        }
        double work = SHARE * (EffectivePriors.FIXED_WORK + (double) outcome.iterations() * model.work());
        return Adequacy.of(model, draws, work, settings.seed(), job::proceed);
    }
}
