package org.varve.inference.trees;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Branches;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.RateDensity;
import org.varve.inference.state.ParameterSpace;

/** The tree prior, the calibrations and the clocks. Lengths are the state, so the density of log rates has a Jacobian. */
final class DatedPrior implements BranchPrior {
    private record Ages(AgeDensity density, Memo nodeTerms) {}

    private record Clock(
            double rate, double logRate, @Nullable RateDensity density) {}

    private final int[][] calibratedTaxa;
    private final boolean[] stems;
    private final Memo[] calibrationTerms;
    private final Rebound<Ages> ages;
    private final List<Rebound<Clock>> clocks = new ArrayList<>();
    private final Memo logDurations;
    private final Memo[] logLengths;
    private final RateDensity.Fork fork = new RateDensity.Fork();
    private final int[] rank;

    DatedPrior(Branches.Dated dated, ParameterSpace space) {
        Chronology example = dated.example();
        int nodes = example.topology().nodes();
        calibratedTaxa = dated.calibrated().stream()
                .map(node -> node.taxa().stream().toArray())
                .toArray(int[][]::new);
        stems = new boolean[calibratedTaxa.length];
        IntStream.range(0, stems.length)
                .forEach(i -> stems[i] = dated.calibrated().get(i).stem());
        calibrationTerms = example.calibrations().stream()
                .map(calibration -> new Memo(1, calibration::logDensity))
                .toArray(Memo[]::new);
        ages = new Rebound<>(space.valuesOf(example.parameters(), 0), values -> {
            AgeDensity density = example.ageDensity(values);
            return new Ages(density, new Memo(nodes, density::nodeTerm));
        });
        Clocks given = dated.clocks();
        for (int clock = 0; given != null && clock < given.count(); clock++) {
            int[] indices = space.valuesOf(
                    Stream.concat(Stream.of(given.rate()), given.parameters().stream())
                            .toList(),
                    clock);
            clocks.add(new Rebound<>(
                    indices,
                    values -> new Clock(
                            values[0],
                            Math.log(values[0]),
                            given.model()
                                    .density(values[0], Arrays.copyOfRange(values, 1, values.length))
                                    .orElse(null))));
        }
        logDurations = new Memo(nodes, Math::log);
        logLengths = clocks.stream().map(clock -> new Memo(nodes, Math::log)).toArray(Memo[]::new);
        rank = new int[nodes];
    }

    /** Whether branches have rates of their own. */
    boolean isRelaxed(TreeState state) {
        return !clocks.isEmpty() && clocks.get(0).of(state.values).density != null;
    }

    double meanRate(TreeState state, int clock) {
        return clocks.get(clock).of(state.values).rate;
    }

    RateDensity rateDensity(TreeState state, int clock) {
        return requireNonNull(clocks.get(clock).of(state.values).density);
    }

    @Override
    public boolean place(TreeState state) {
        for (int i = 0; i < rank.length; i++) {
            rank[state.order[i]] = i;
        }
        for (int i = 0; i < stems.length; i++) {
            // The common ancestor of some tips is that of the first and the last of them in depth-first order.
            int first = rank.length;
            int last = 0;
            for (int taxon : calibratedTaxa[i]) {
                first = Math.min(first, rank[taxon]);
                last = Math.max(last, rank[taxon]);
            }
            int crown = state.order[first];
            while (rank[crown] < last) {
                crown = state.parent[crown];
            }
            state.calibratedNodes[i] = stems[i] ? state.parent[crown] : crown;
            if (state.calibratedNodes[i] < 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void addTo(TreeState state) {
        Ages prior = ages.of(state.values);
        double sum = 0;
        for (int node = state.tips; node < state.nodes(); node++) {
            if (!(state.ages[node] > state.floor(node) && state.ages[node] < Double.MAX_VALUE)) {
                state.logPrior = Double.NEGATIVE_INFINITY;
                return;
            }
            sum += node == state.root
                    ? prior.density.rootTerm(state.ages[node])
                    : prior.nodeTerms.of(node, state.ages[node]);
        }
        for (int i = 0; i < stems.length; i++) {
            sum += calibrationTerms[i].of(0, state.ages[state.calibratedNodes[i]]);
        }
        state.logPrior += sum + prior.density.coupling(state.ages);
        for (int clock = 0; clock < logLengths.length && state.logPrior > Double.NEGATIVE_INFINITY; clock++) {
            addClock(state, clock);
        }
    }

    private void addClock(TreeState state, int index) {
        Clock clock = clocks.get(index).of(state.values);
        double[] lengths = state.lengths[index];
        for (int node = state.tips; node < lengths.length; node++) {
            int left = state.left[node];
            int right = state.right[node];
            if (clock.density == null) {
                lengths[left] = clock.rate * state.duration(left);
                lengths[right] = clock.rate * state.duration(right);
            } else {
                state.logPrior += clock.density.logDensity(fork(state, index, node, clock.logRate));
                state.logJacobian -=
                        logLengths[index].of(left, lengths[left]) + logLengths[index].of(right, lengths[right]);
            }
        }
    }

    /** The branches at a node, in an object that the next call overwrites. */
    RateDensity.Fork fork(TreeState state, int clock, int node, double logMeanRate) {
        fork.logRateAbove = node == state.root ? logMeanRate : logRate(state, clock, node);
        fork.durationAbove = node == state.root ? 0 : state.duration(node);
        fork.leftDuration = state.duration(state.left[node]);
        fork.rightDuration = state.duration(state.right[node]);
        fork.left = logRate(state, clock, state.left[node]);
        fork.right = logRate(state, clock, state.right[node]);
        return fork;
    }

    private double logRate(TreeState state, int clock, int node) {
        return logLengths[clock].of(node, state.lengths[clock][node]) - logDurations.of(node, state.duration(node));
    }
}
