package org.varve.likelihood.vector;

import static org.varve.api.likelihood.PartialsKernel.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/** The kept partials of one block, with a row for each class of repeats. A buffer takes only the memory that it has needed. */
final class RepeatBuffers implements VectorPartials.Buffers {
    private final CladeRepeats repeats;
    private final CladeRepeats.Classes[] classes;
    private final List<Pass> passes = new ArrayList<>();
    private final Meeting meeting = new Meeting();
    private final double[] lengths;
    private @Nullable SiteProcess loaded;

    /** The components that share a row, from the first. */
    private static final class Pass {
        final int component;
        final StateLanes lanes;
        final Transitions transitions = new Transitions();
        final Partial codes = new Partial();
        final Partial nothing = new Partial();
        final Partial[] buffers;

        Pass(int component, StateLanes lanes, int count) {
            this.component = component;
            this.lanes = lanes;
            buffers = Partial.atLeast(new Partial[0], count);
        }

        Partial read(int buffer) {
            return buffer == NONE ? nothing : buffers[buffer];
        }
    }

    RepeatBuffers(SitePatterns patterns, int[] members, int components, int buffers) {
        repeats = new CladeRepeats(patterns, members);
        classes = new CladeRepeats.Classes[buffers];
        Arrays.fill(classes, repeats.none);

        for (int component = 0; component < components; ) {
            Pass pass =
                    new Pass(component, StateLanes.of(patterns.alphabet().states(), components - component), buffers);
            pass.codes
                    .reserve(pass.lanes, patterns.alphabet().codes())
                    .setCodes(pass.lanes, patterns.alphabet(), pass.nothing);
            passes.add(pass);
            component += pass.lanes.components;
        }
        lengths = new double[Transitions.LARGEST_BATCH];
    }

    private CladeRepeats.Classes classesOf(int buffer) {
        return buffer == NONE ? repeats.none : classes[buffer];
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a process is never written
    public void take(List<VectorPartials.Step> steps, SiteProcess process) {
        if (process != loaded) {
            passes.forEach(pass -> pass.transitions.load(pass.lanes, process.components(), pass.component, 0));
            loaded = process;
        }
        int batch = passes.get(0).transitions.batch();
        for (int from = 0; from < steps.size(); from += batch) {
            int count = Math.min(batch, steps.size() - from);
            for (int i = 0; i < count; i++) {
                lengths[i] = steps.get(from + i).length();
            }
            for (Pass pass : passes) {
                pass.transitions.compute(lengths, 0, count, 0);
            }
            for (int i = 0; i < count; i++) {
                take(steps.get(from + i), i);
            }
        }
    }

    private void take(VectorPartials.Step step, int place) {
        boolean tip = step.taxon() != NONE;
        CladeRepeats.Join join =
                tip ? repeats.tip(step.taxon()) : repeats.join(classesOf(step.first()), classesOf(step.second()));
        classes[step.target()] = join.classes();
        for (Pass pass : passes) {
            pass.buffers[step.target()]
                    .reserve(pass.lanes, join.pairs().length)
                    .join(
                            pass.transitions,
                            pass.transitions.matrix(place),
                            step.length(),
                            tip ? pass.codes : pass.read(step.first()),
                            pass.read(step.second()),
                            join.pairs());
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
        take(steps, process);
        for (Pass pass : passes) {
            meeting.set(0, pass.read(first), classesOf(first).ofPattern());
            meeting.set(1, pass.read(second), classesOf(second).ofPattern());
            meeting.set(2, pass.read(third), classesOf(third).ofPattern());
            meeting.report(pass.transitions, pass.component, terms);
        }
    }
}
