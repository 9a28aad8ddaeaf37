package org.varve.likelihood.vector;

import static org.varve.api.likelihood.PartialsKernel.NONE;

import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/** The kept partials of one block whose patterns each have their own rate matrix. */
final class ProfileBuffers implements VectorPartials.Buffers {
    private final SitePatterns patterns;
    private final int[] members;
    private final ProfileSteps arithmetic = new ProfileSteps();

    /** By place in the block, and then by number. */
    private final @Nullable Partial[][] buffers;

    ProfileBuffers(SitePatterns patterns, int[] members, int count) {
        this.patterns = patterns;
        this.members = members;
        buffers = new Partial[members.length][count];
    }

    private Partial get(int place, int buffer) {
        Partial partial = buffer == NONE ? arithmetic.nothing : buffers[place][buffer];
        if (partial == null) {
            partial = new Partial();
            buffers[place][buffer] = partial;
        }
        return partial;
    }

    @Override
    public void take(List<VectorPartials.Step> steps, SiteProcess process) {
        take(steps, process, place -> {});
    }

    private void take(List<VectorPartials.Step> steps, SiteProcess process, IntConsumer then) {
        arithmetic.start(patterns.alphabet(), process);
        for (int place = 0; place < members.length; place++) {
            arithmetic.load(process.profiles().get(members[place]));
            for (VectorPartials.Step step : steps) {
                Partial target = get(place, step.target());
                if (step.taxon() == NONE) {
                    arithmetic.join(target, get(place, step.first()), get(place, step.second()), step.length());
                } else {
                    arithmetic.tip(target, patterns.code(members[place], step.taxon()), step.length());
                }
            }
            then.accept(place);
        }
    }

    @Override
    public void finish(
            List<VectorPartials.Step> steps,
            int first,
            int second,
            int third,
            SiteProcess process,
            SiteSums.Terms terms) {
        terms.clearAll();
        take(steps, process, place -> {
            if (second == NONE || third == NONE) {
                arithmetic.meet(get(place, first), get(place, second == NONE ? third : second));
            } else {
                Partial spare = get(place, buffers[place].length - 1);
                arithmetic.join(spare, get(place, first), get(place, second), 0);
                arithmetic.meet(spare, get(place, third));
            }
            arithmetic.report(terms, place);
        });
    }
}
