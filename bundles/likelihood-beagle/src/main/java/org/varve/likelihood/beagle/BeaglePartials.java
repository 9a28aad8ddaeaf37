package org.varve.likelihood.beagle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/**
 * A {@link PartialsKernel}'s work for a slice of the components. Steps wait, and go as one list. A GPU may run a list's steps at once
 * unless one reads another's result, so each writes native partials that no step of its list has touched.
 */
final class BeaglePartials implements AutoCloseable {

    /** Native partials, and the branch above them that is yet to be crossed. Their scaler holds all that the subtree has lost. */
    private record Subtree(int partials, double length, int unscaledTips, boolean scaled) {}

    private final int firstComponent;
    private final Buffers layout;
    private final Batch.Member member;
    private final Subtree nothing;

    /** The last is the kernel's own. */
    private final Subtree[] contents;

    private final Deque<Integer> free = new ArrayDeque<>();
    private final List<Integer> replaced = new ArrayList<>();

    /** Each waiting step has two matrices of its own. The one after them all sums over the root's states. */
    private final double[] lengths;

    private Work waiting = new Work();
    private @Nullable SiteProcess current;

    BeaglePartials(SitePatterns patterns, int firstComponent, int categories, int buffers, Batches batches) {
        this.firstComponent = firstComponent;
        // A whole tree's steps fit in one list.
        int mostWaiting = patterns.taxa() + 1;
        lengths = new double[2 * mostWaiting];
        layout = new Buffers(
                patterns.taxa(),
                patterns.alphabet().states(),
                categories,
                buffers + mostWaiting + 2,
                lengths.length + 1,
                true);
        member = batches.place(patterns, layout, layout);
        nothing = new Subtree(layout.noData(), 0, 0, false);
        contents = new Subtree[buffers + 1];
        Arrays.fill(contents, nothing);
        IntStream.range(layout.firstFork(), layout.all()).forEach(free::add);
    }

    Group groupOf(SiteProcess process) {
        return Group.slice(process, firstComponent, layout.categories());
    }

    private Subtree read(int buffer) {
        return buffer == PartialsKernel.NONE ? nothing : contents[buffer];
    }

    private void write(int buffer, Subtree subtree) {
        if (contents[buffer].partials >= layout.firstFork()) {
            replaced.add(contents[buffer].partials);
        }
        contents[buffer] = subtree;
    }

    void tip(int target, int taxon, double length) {
        write(target, new Subtree(taxon, length, 1, false));
    }

    void join(int target, int first, int second, double length, SiteProcess process) {
        use(process);
        write(target, step(read(first), matrixOf(read(first), 0), read(second), length));
    }

    /** The matrix that crosses the branch of the next step's first or second subtree. */
    private int matrixOf(Subtree subtree, int side) {
        int number = 2 * waiting.steps.size() + side;
        lengths[number] = subtree.length;
        return Work.matrix(number, subtree.length);
    }

    private Subtree step(Subtree one, int oneMatrix, Subtree other, double length) {
        int partials = free.pop();
        int tips = one.unscaledTips + other.unscaledTips;
        boolean rescales = tips >= Rescaling.TIPS_BETWEEN;
        waiting.steps.add(new Step(partials, rescales, one.partials, oneMatrix, other.partials, matrixOf(other, 1)));
        int[] scalers = Stream.of(one, other)
                .filter(Subtree::scaled)
                .mapToInt(Subtree::partials)
                .toArray();
        if (scalers.length > 0) {
            waiting.sums.add(new Work.Sum(partials, !rescales, scalers));
        }
        return new Subtree(partials, length, rescales ? 1 : tips, rescales || scalers.length > 0);
    }

    /** Makes room for one more step under this process. */
    @SuppressWarnings("ReferenceEquality") // a process is never written
    private void use(SiteProcess process) {
        if (process != current || 2 * waiting.steps.size() == lengths.length) {

            if (current != null && !waiting.steps.isEmpty()) {
                member.run(takeWaiting(current));
            }
            current = process;
        }
    }

    /** The waiting steps with their matrices. BEAGLE's own share one rate matrix among the categories, so a mixture's are computed here. */
    private Work takeWaiting(SiteProcess process) {
        Work work = waiting;
        double[] used = Arrays.copyOf(lengths, 2 * work.steps.size());
        Group all = groupOf(process);
        if (all.hasOneSystem()) {
            work.branches = new Work.Branches(all, used);
        } else {
            for (int number = 0; number < used.length; number++) {
                double length = used[number];
                work.matrices.add(new Work.Matrix(
                        number,
                        all,
                        (component, out) -> component.system().transitionMatrix(component.rate() * length, out)));
            }
        }
        waiting = new Work();
        replaced.forEach(free::push);
        replaced.clear();
        return work;
    }

    /** Each pattern's log likelihood, given that it follows one of these components. */
    Supplier<double[]> request(int first, int second, int third, SiteProcess process) {
        int root = contents.length - 1;
        join(root, first, second, 0, process);
        if (third != PartialsKernel.NONE) {
            join(root, root, third, 0, process);
        }
        Group all = groupOf(process);
        if (!all.hasOneSystem()) {
            use(process);
            waiting.matrices.add(new Work.Matrix(
                    lengths.length,
                    all,
                    (component, out) ->
                            Arrays.setAll(out, entry -> component.system().frequencies()[entry % process.states()])));
            write(root, step(contents[root], lengths.length, nothing, 0));
        }
        Subtree whole = contents[root];
        waiting.root = new Work.Root(
                whole.partials,
                whole.scaled ? whole.partials : Work.NONE,
                all.system().frequencies(),
                all.shares());
        return member.post(takeWaiting(process));
    }

    @Override
    public void close() {
        member.close();
    }
}
