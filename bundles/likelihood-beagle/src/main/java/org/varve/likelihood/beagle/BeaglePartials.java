package org.varve.likelihood.beagle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/**
 * Partials that BEAGLE keeps between steps. Steps wait, and go as one list. A GPU may run a list's steps at once unless one
 * reads another's result, so each writes native partials that no step of its list has touched.
 */
final class BeaglePartials implements PartialsKernel {
    private static final int MOST_WAITING = 64;
    private static final int TIPS_BETWEEN_RESCALINGS = 12;

    /** Native partials, and the branch above them that is yet to be crossed. Their scaler holds all that the subtree has lost. */
    private record Subtree(int partials, double length, int unscaledTips, boolean scaled) {}

    /** A scaler that gains its children's, after it has been written if its step rescales. */
    private record Inheritance(int scaler, boolean written, int[] children) {}

    private final SitePatterns patterns;
    private final int categories;
    private final BeagleInstance instance;
    private final Subtree nothing;

    /** The last is the kernel's own. */
    private final Subtree[] contents;

    private final Deque<Integer> free = new ArrayDeque<>();
    private final List<Integer> replaced = new ArrayList<>();
    private final Operations waiting = new Operations();
    private final List<Inheritance> inheritances = new ArrayList<>();

    /** Each waiting step has two matrices of its own. The one after them all sums over the root's states. */
    private final double[] lengths = new double[2 * MOST_WAITING];

    private @Nullable SiteProcess current;

    BeaglePartials(SitePatterns patterns, int categories, int buffers, int resource) {
        this.patterns = patterns;
        this.categories = categories;
        int forks = buffers + MOST_WAITING + 2;
        instance = new BeagleInstance(
                resource, patterns, categories, Buffers.of(patterns, forks, lengths.length + 1, true));
        nothing = new Subtree(instance.noData(), 0, 0, false);
        contents = new Subtree[buffers + 1];
        Arrays.fill(contents, nothing);
        IntStream.range(0, forks).forEach(fork -> free.add(instance.firstFork() + fork));
    }

    private Subtree read(int buffer) {
        return buffer == NONE ? nothing : contents[buffer];
    }

    private void write(int buffer, Subtree subtree) {
        if (contents[buffer].partials >= instance.firstFork()) {
            replaced.add(contents[buffer].partials);
        }
        contents[buffer] = subtree;
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        write(target, new Subtree(taxon, length, 1, false));
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        use(process);
        Subtree one = read(first);
        Subtree other = read(second);
        int matrix = 2 * waiting.count();
        lengths[matrix] = one.length;
        lengths[matrix + 1] = other.length;
        write(target, step(one, matrix, other, matrix + 1, length));
    }

    private Subtree step(Subtree one, int oneMatrix, Subtree other, int otherMatrix, double length) {
        int partials = free.pop();
        int tips = one.unscaledTips + other.unscaledTips;
        boolean rescales = tips >= TIPS_BETWEEN_RESCALINGS;
        waiting.add(partials, rescales, one.partials, oneMatrix, other.partials, otherMatrix);
        int[] scalers = Stream.of(one, other)
                .filter(Subtree::scaled)
                .mapToInt(Subtree::partials)
                .toArray();
        if (scalers.length > 0) {
            inheritances.add(new Inheritance(partials, rescales, scalers));
        }
        return new Subtree(partials, length, rescales ? 1 : tips, rescales || scalers.length > 0);
    }

    /** Makes room for one more step under this process. */
    @SuppressWarnings("ReferenceEquality") // a process is never written
    private void use(SiteProcess process) {
        if (process != current || waiting.count() == MOST_WAITING) {
            process.requireShape(patterns, categories);
            send();
            current = process;
        }
    }

    private void send() {
        if (waiting.count() > 0) {
            NativeInstances.using(() -> {
                setMatrices(Objects.requireNonNull(current), 2 * waiting.count());
                instance.run(waiting);
                inheritances.forEach(one -> instance.addScalers(one.scaler, !one.written, one.children));
                return 0;
            });
        }
        waiting.clear();
        inheritances.clear();
        replaced.forEach(free::push);
        replaced.clear();
    }

    /** BEAGLE's own matrices share one rate matrix among the categories, so a mixture's are computed here. */
    private void setMatrices(SiteProcess process, int count) {
        List<Group> groups = Group.of(process);
        if (groups.size() == 1) {
            instance.setModel(groups.get(0), lengths, count);
            return;
        }
        for (int matrix = 0; matrix < count; matrix++) {
            double length = lengths[matrix];
            setMatrix(
                    matrix,
                    process,
                    (component, out) -> component.system().transitionMatrix(component.rate() * length, out));
        }
        setMatrix(
                lengths.length,
                process,
                (component, out) ->
                        Arrays.setAll(out, entry -> component.system().frequencies()[entry % process.states()]));
        instance.setFrequencies(process.frequencies());
    }

    private void setMatrix(int index, SiteProcess process, BiConsumer<SiteProcess.Component, double[]> writer) {
        double[] one = new double[process.states() * process.states()];
        double[] all = new double[categories * one.length];
        for (int category = 0; category < categories; category++) {
            writer.accept(process.components().get(category), one);
            System.arraycopy(one, 0, all, category * one.length, one.length);
        }
        instance.setMatrix(index, all);
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {
        int root = contents.length - 1;
        join(root, first, second, 0, process);
        if (third != NONE) {
            join(root, root, third, 0, process);
        }
        if (Group.of(process).size() > 1) {
            use(process);
            int matrix = 2 * waiting.count();
            lengths[matrix] = 0;
            write(root, step(contents[root], lengths.length, nothing, matrix, 0));
        }
        send();
        Group all = new Group(process.components());
        Subtree whole = contents[root];
        double[] logs = NativeInstances.using(
                () -> instance.siteLogs(whole.partials, whole.scaled ? whole.partials : NONE, all.shares(categories)));
        return new PatternLikelihoods(patterns, Group.merged(process, List.of(all)), new double[][] {logs}).total();
    }

    @Override
    public void close() {
        instance.close();
    }
}
