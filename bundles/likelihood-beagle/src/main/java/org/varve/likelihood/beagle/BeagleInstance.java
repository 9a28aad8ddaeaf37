package org.varve.likelihood.beagle;

import static org.varve.likelihood.beagle.NativeInstances.check;
import static org.varve.likelihood.beagle.Work.NONE;

import beagle.BeagleJNIWrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.Eigensystem;
import org.varve.phylo.SitePatterns;

/** One native instance, in which the patterns of some partitions lie side by side. Each has its own model and matrices. */
final class BeagleInstance implements AutoCloseable {
    private static final int FLOATING_POINT_ERROR = -8;

    private final BeagleJNIWrapper library = BeagleJNIWrapper.INSTANCE;
    private final int id;
    private final boolean onDevice;
    private final Buffers buffers;
    private final List<SitePatterns> partitions;
    private final BitSet compact;

    /** Each partition's first pattern, and then the number of all. */
    private final int[] starts;

    private final double[] siteLogs;

    /** What BEAGLE already has, by partition: each copy to a GPU costs as much as a step. */
    private final @Nullable Eigensystem[] systems;

    private final double[][] frequencies;
    private final double[][] shares;

    BeagleInstance(int resource, List<SitePatterns> partitions, Buffers buffers) {
        this.buffers = buffers;
        this.partitions = partitions;
        int count = partitions.size();
        onDevice = resource > 0;
        compact = buffers.compactTips(partitions);
        starts = new int[count + 1];
        for (int partition = 0; partition < count; partition++) {
            starts[partition + 1] = starts[partition] + Buffers.padded(partitions.get(partition));
        }
        siteLogs = new double[starts[count]];
        systems = new Eigensystem[count];
        frequencies = new double[count][0];
        shares = new double[count][0];
        id = NativeInstances.create(resource, buffers, compact.cardinality(), count, starts[count]);
        NativeInstances.using(this::setData);
    }

    private void setData() {
        int states = buffers.states();
        int anyState = (1 << states) - 1;
        for (int number = 0; number <= buffers.noData(); number++) {
            int tip = number;
            int[] sets = byPattern(
                    anyState,
                    (patterns, pattern) -> tip == buffers.noData()
                            ? anyState
                            : patterns.alphabet().stateSet(patterns.code(pattern, tip)));
            if (compact.get(tip)) {
                Arrays.setAll(sets, i -> sets[i] == anyState ? states : Integer.numberOfTrailingZeros(sets[i]));
                check(library.setTipStates(id, tip, sets));
            } else {
                double[] partials = new double[sets.length * states];
                Arrays.setAll(partials, i -> sets[i / states] >> (i % states) & 1);
                check(library.setTipPartials(id, tip, partials));
            }
        }
        // Sites are summed here, with the invariant ones, so BEAGLE's own sum is never read.
        check(library.setPatternWeights(id, new double[siteLogs.length]));
        if (isShared()) {
            int[] owners = new int[siteLogs.length];
            for (int partition = 0; partition < partitions.size(); partition++) {
                Arrays.fill(owners, starts[partition], starts[partition + 1], partition);
            }
            check(library.setPatternPartitions(id, partitions.size(), owners));
        }
        double[] identity = new double[buffers.categories() * states * states];
        Arrays.setAll(identity, i -> i % (states * states) % (states + 1) == 0 ? 1 : 0);
        check(library.setTransitionMatrix(id, matrix(0, Work.IDENTITY), identity, 1));
    }

    private int[] byPattern(int padding, ToIntBiFunction<SitePatterns, Integer> value) {
        int[] values = new int[siteLogs.length];
        Arrays.fill(values, padding);
        for (int partition = 0; partition < partitions.size(); partition++) {
            SitePatterns patterns = partitions.get(partition);
            for (int pattern = 0; pattern < patterns.count(); pattern++) {
                values[starts[partition] + pattern] = value.applyAsInt(patterns, pattern);
            }
        }
        return values;
    }

    private boolean isShared() {
        return partitions.size() > 1;
    }

    /** The identity comes first, and then each partition's own. */
    private int matrix(int partition, int number) {
        return number == Work.IDENTITY ? 0 : 1 + partition * buffers.matrices() + number;
    }

    /** Does the work of some partitions, with one call for all their branches, one for all their steps and one for all their roots. */
    void run(SortedMap<Integer, Work> works) {
        NativeInstances.using(() -> {
            computeMatrices(works);
            works.forEach((partition, work) -> work.matrices.forEach(matrix -> setMatrix(partition, matrix)));
            prune(works);
            works.forEach((partition, work) -> work.sums.forEach(sum -> add(partition, sum)));
            readRoots(works);
        });
    }

    private void computeMatrices(SortedMap<Integer, Work> works) {
        int most = works.size() * buffers.matrices();
        int[] models = new int[most];
        int[] numbers = new int[most];
        double[] lengths = new double[most];
        int count = 0;
        for (Map.Entry<Integer, Work> entry : works.entrySet()) {
            Work.Branches branches = entry.getValue().branches;
            if (branches != null) {
                setModel(entry.getKey(), branches.group());
                for (int number = 0; number < branches.lengths().length; number++) {
                    models[count] = entry.getKey();
                    numbers[count] = matrix(entry.getKey(), number);
                    lengths[count++] = branches.lengths()[number];
                }
            }
        }
        if (count > 0) {
            check(library.updateTransitionMatricesWithMultipleModels(
                    id, models, models, numbers, null, null, lengths, count));
        }
    }

    @SuppressWarnings("ReferenceEquality") // an eigensystem is never written
    private void setModel(int partition, Group group) {
        Eigensystem system = group.system();
        if (systems[partition] != system) {
            check(library.setEigenDecomposition(
                    id, partition, system.eigenvectors(), system.inverseEigenvectors(), system.eigenvalues()));
            systems[partition] = system;
        }
        double[] rates = new double[buffers.categories()];
        Arrays.setAll(rates, category -> group.inCategory(category).rate());
        check(library.setCategoryRatesWithIndex(id, partition, rates));
    }

    private void setMatrix(int partition, Work.Matrix matrix) {
        double[] one = new double[buffers.states() * buffers.states()];
        double[] all = new double[buffers.categories() * one.length];
        for (int category = 0; category < buffers.categories(); category++) {
            matrix.writer().accept(matrix.group().inCategory(category), one);
            System.arraycopy(one, 0, all, category * one.length, one.length);
        }
        check(library.setTransitionMatrix(id, matrix(partition, matrix.number()), all, 1));
    }

    private void prune(SortedMap<Integer, Work> works) {
        List<List<Step.Placed>> lists = new ArrayList<>();
        works.forEach((partition, work) -> lists.add(work.steps.stream()
                .map(step -> new Step.Placed(partition, step))
                .toList()));
        // On a CPU a step does best right after its children, while they are in cache.
        for (List<Step.Placed> list : onDevice ? Step.inLaunches(lists, buffers.all(), compact::get) : lists) {
            int size = isShared() ? 9 : 7;
            int[] entries = new int[list.size() * size];
            for (int index = 0; index < list.size(); index++) {
                System.arraycopy(operation(list.get(index)), 0, entries, index * size, size);
            }
            if (!list.isEmpty()) {
                check(
                        isShared()
                                ? library.updatePartialsByPartition(id, entries, list.size())
                                : library.updatePartials(id, entries, list.size(), NONE));
            }
        }
    }

    /** BEAGLE's form of a step. The last two numbers are only for an instance with partitions. */
    private int[] operation(Step.Placed placed) {
        Step step = placed.step();
        int partition = placed.partition();
        return new int[] {
            step.target(),
            step.scaled() ? step.target() : NONE,
            NONE,
            step.first(),
            matrix(partition, step.firstMatrix()),
            step.second(),
            matrix(partition, step.secondMatrix()),
            partition,
            NONE
        };
    }

    private void add(int partition, Work.Sum sum) {
        if (sum.cleared()) {
            check(
                    isShared()
                            ? library.resetScaleFactorsByPartition(id, sum.scaler(), partition)
                            : library.resetScaleFactors(id, sum.scaler()));
        }
        int[] terms = sum.terms();
        check(
                isShared()
                        ? library.accumulateScaleFactorsByPartition(id, terms, terms.length, sum.scaler(), partition)
                        : library.accumulateScaleFactors(id, terms, terms.length, sum.scaler()));
    }

    private void readRoots(SortedMap<Integer, Work> works) {
        int[] owners = new int[works.size()];
        int[] partials = new int[works.size()];
        int[] scalers = new int[works.size()];
        int count = 0;
        for (Map.Entry<Integer, Work> entry : works.entrySet()) {
            Work.Root root = entry.getValue().root;
            if (root != null) {
                setWeights(entry.getKey(), root);
                owners[count] = entry.getKey();
                partials[count] = root.partials();
                scalers[count++] = root.scaler();
            }
        }
        if (count == 0) {
            return;
        }
        int status = isShared()
                ? library.calculateRootLogLikelihoodsByPartition(
                        id, partials, owners, owners, scalers, owners, count, 1, new double[count], new double[1])
                : library.calculateRootLogLikelihoods(id, partials, owners, owners, scalers, 1, new double[1]);
        // An impossible pattern is a result, not a failure.
        check(status == FLOATING_POINT_ERROR ? 0 : status);
        check(library.getSiteLogLikelihoods(id, siteLogs));
        for (int partition : Arrays.copyOf(owners, count)) {
            double[] logs = Arrays.copyOfRange(
                    siteLogs,
                    starts[partition],
                    starts[partition] + partitions.get(partition).count());
            Arrays.setAll(logs, i -> Double.isNaN(logs[i]) ? Double.NEGATIVE_INFINITY : logs[i]);
            Objects.requireNonNull(works.get(partition)).siteLogs = logs;
        }
    }

    private void setWeights(int partition, Work.Root root) {
        if (!Arrays.equals(frequencies[partition], root.frequencies())) {
            frequencies[partition] = root.frequencies();
            check(library.setStateFrequencies(id, partition, root.frequencies()));
        }
        if (!Arrays.equals(shares[partition], root.shares())) {
            shares[partition] = root.shares();
            check(library.setCategoryWeights(id, partition, Arrays.copyOf(root.shares(), buffers.categories())));
        }
    }

    /** BEAGLE may give the number to another instance, so call this only once. */
    @Override
    public void close() {
        NativeInstances.release(id);
    }
}
