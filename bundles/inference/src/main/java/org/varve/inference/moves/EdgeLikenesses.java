package org.varve.inference.moves;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Memo;
import org.varve.inference.state.Position;

/**
 * For each clade that some draws often had, the mean and the SD of its branch's size on one clock: the root of its length over
 * the sum of all the others. See "Likenesses" in docs/methods.md.
 */
final class EdgeLikenesses {
    private static final int FEWEST_DRAWS = 24;

    private record Size(double mean, double sd) {
        /** Of the absolute value, on the scale of the log length. */
        double logDensity(double size) {
            return Math.log(size)
                    + LengthMoves.logSum(
                            HeavyTails.logDensity(Math.pow((size - mean) / sd, 2), 1),
                            HeavyTails.logDensity(Math.pow((size + mean) / sd, 2), 1));
        }
    }

    private final Map<Long, Size> sizes = new LinkedHashMap<>();

    static EdgeLikenesses fit(ChainState state, int clock, List<Position> draws) {
        Map<Long, SummaryStatistics> seen = new LinkedHashMap<>();
        Memo lengths = new Memo(state.tree.nodes(), Math::exp);
        for (Position draw : draws) {
            state.moveTo(draw);
            long[] keys = Efforts.keys(state);
            double total = lengthBeside(state, clock, -1, lengths);
            for (int branch = 0; branch < keys.length; branch++) {
                if (state.hasLength(branch)) {
                    double length = state.length(clock, branch);
                    seen.computeIfAbsent(keys[branch], key -> new SummaryStatistics())
                            .addValue(Math.sqrt(length / (total - length)));
                }
            }
        }
        EdgeLikenesses fitted = new EdgeLikenesses();
        seen.forEach((key, own) -> {
            if (own.getN() >= FEWEST_DRAWS && own.getStandardDeviation() > 0) {
                fitted.sizes.put(key, new Size(own.getMean(), own.getStandardDeviation()));
            }
        });
        return fitted;
    }

    private static double lengthBeside(ChainState state, int clock, int branch, Memo lengths) {
        double sum = 0;
        for (int other = 0; other < state.tree.nodes(); other++) {
            sum += other != branch && state.hasLength(other) ? lengths.of(other, state.logLengths[clock][other]) : 0;
        }
        return sum;
    }

    /** Draws a known branch's size anew. */
    Move redraw(int clock, int nodes) {
        Memo lengths = new Memo(nodes, Math::exp);
        return (Move.AtStop) (state, step, random, branch) -> {
            Size known = state.hasLength(branch) ? sizes.get(Efforts.key(state, branch)) : null;
            return known == null ? Move.SKIP : redraw(state, clock, branch, known, lengths, random);
        };
    }

    private static double redraw(
            ChainState state, int clock, int branch, Size known, Memo lengths, RandomGenerator random) {
        double logOthers = Math.log(lengthBeside(state, clock, branch, lengths));
        double before = Math.exp((state.logLengths[clock][branch] - logOthers) / 2);
        double after = Math.abs(known.mean + known.sd * HeavyTails.scale(random) * random.nextGaussian());
        state.setLogLength(clock, branch, 2 * Math.log(after) + logOthers);
        return known.logDensity(before) - known.logDensity(after);
    }

    /** A move that a known branch gets only with this chance. */
    Move thinning(Move.Local move, double chance) {
        return (Move.AtStop) (state, step, random, branch) ->
                random.nextDouble() < chance || !sizes.containsKey(Efforts.key(state, branch))
                        ? move.apply(state, branch, step)
                        : Move.SKIP;
    }

    double[] save() {
        return sizes.entrySet().stream()
                .flatMapToDouble(entry -> DoubleStream.concat(
                        Efforts.halves(entry.getKey()), DoubleStream.of(entry.getValue().mean, entry.getValue().sd)))
                .toArray();
    }

    static EdgeLikenesses load(double[] saved) {
        EdgeLikenesses loaded = new EdgeLikenesses();
        for (int i = 0; i < saved.length; i += 4) {
            loaded.sizes.put(Efforts.ofHalves(saved, i), new Size(saved[i + 2], saved[i + 3]));
        }
        return loaded;
    }
}
