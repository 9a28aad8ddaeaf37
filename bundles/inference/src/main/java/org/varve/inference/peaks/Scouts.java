package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Parallel;
import org.varve.api.sampling.Snapshot;
import org.varve.host.Memory;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.moves.Efforts;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/** Runs the scouts of one search, and keeps each one's record. */
final class Scouts {
    /** One scout may leave a peak by a chance that a whole run would never have again, so that must happen this often. */
    static final int TRIALS = 3;

    /**
     * A calibration's gap, or the way between two high topologies, may be crossed often enough for three such chances in a row, and yet
     * too seldom for a short run to weigh both sides.
     */
    static final int STRICT_TRIALS = 6;

    /** A small share of even the shortest run. An iteration of a cheap chain has several passes, but it may need few. */
    private static final int PASSES_SOON = 48;

    private static final int CHEAP_PASSES_SOON = 32;
    private static final int COOLING_PASSES = 8;
    private static final double FIRST_POWER = 0.02;
    private static final int MOST_BLOCKS = 25;
    private static final int MOST_POSITIONS = 128;

    /** Once the first scouts have shown them, the later ones have the efforts that the chains will have. */
    Efforts efforts = Efforts.EVEN;

    private final Recipe recipe;
    private final long seed;
    private final KeptWork kept;
    private final Consumer<String> progress;

    /** The passes in a scout's shortest stretch. */
    private final int block;

    /** One scout's work. */
    private interface Errand {
        Peak run(int index, RandomGenerator random, Runnable report);
    }

    Scouts(Recipe recipe, long seed, KeptWork kept, Consumer<String> progress) {
        this.recipe = recipe;
        this.seed = seed;
        this.kept = kept;
        this.progress = progress;
        block = recipe.isCheap() ? 16 : 12;
    }

    /** From a random tree, the likelihood's power rises over the first passes, so that a scout is not caught at once. */
    static double cooling(Recipe recipe, int pass) {
        return recipe.model().trees().fixed()
                        || StartingState.startsByParsimony(recipe.model())
                        || pass >= COOLING_PASSES
                ? 1
                : Math.pow(FIRST_POWER, 1 - (double) pass / COOLING_PASSES);
    }

    List<Peak> send(String name, List<Anchor> anchors, boolean cools) {
        return explore(
                name,
                name + " scouts",
                anchors.size(),
                (i, random, report) -> climb(start(anchors.get(i), random, report), cools, block, random, report));
    }

    private Position start(Anchor anchor, RandomGenerator random, Runnable report) {
        try {
            return anchor.start(recipe, block, random, report);
        } catch (InputException forbidden) {
            return Anchor.NONE.start(recipe, block, random, report);
        }
    }

    /** A longer record from each peak. If that leaps to another, the peak keeps its old one, unless it is always left soon. */
    List<Peak> goOn(List<Peak> peaks, int round) {
        FoundPeaks found = new FoundPeaks(recipe, peaks);
        int soon = recipe.isCheap() ? CHEAP_PASSES_SOON : PASSES_SOON;
        return explore("round " + round, "round " + round, peaks.size(), (i, random, report) -> {
            Peak longer = climb(peaks.get(i).last(), false, block << round, random, report);
            int trials = recipe.hasGaps()
                            || (found.differInTopology() && peaks.get(i).isAsHighAs(longer))
                    ? STRICT_TRIALS
                    : TRIALS;
            return found.visitedBy(longer).allMatch(other -> other == i || longer.joins(peaks.get(i), peaks.get(other)))
                            || peaks.get(i).isNegligibleBeside(longer)
                            || isAlwaysLeft(recipe, found, i, soon, trials, random, report)
                    ? longer
                    : peaks.get(i);
        });
    }

    private List<Peak> explore(String name, String shown, int count, Errand errand) {
        IntFunction<Peak> scout = i -> {
            Runnable report = () -> progress.accept("Looking for peaks, " + shown + ": " + (i + 1) + " of " + count);
            Snapshot found = kept.once(name + " " + i, () -> {
                report.run();
                Map<String, double[]> arrays = new LinkedHashMap<>();
                errand.run(i, Seeds.stream(seed, name + " scout", i), report).save("", arrays);
                return new Snapshot(arrays);
            });
            return Peak.load(recipe, "", found).orElseThrow();
        };
        int atOnce = Memory.atOnce(Memory.ofChain(recipe.model(), !recipe.isCheap()));
        List<Peak> peaks = new ArrayList<>();
        while (peaks.size() < count) {
            int first = peaks.size();
            peaks.addAll(Parallel.map(Math.min(atOnce, count - first), Parallel.COARSE, i -> scout.apply(first + i)));
        }
        return peaks;
    }

    /** Runs a scout until it has settled, and records a last stretch of this length. */
    private Peak climb(Position start, boolean cools, int length, RandomGenerator random, Runnable report) {
        try (Scout scout = new Scout(recipe.withEfforts(efforts), start, random)) {
            for (int pass = 0; pass < block; pass++) {
                report.run();
                scout.advance(cools ? cooling(recipe, pass) : 1);
            }
            if (length == block) {
                scout.ascend(report);
            }
            // One that may still be on its way to a new peak must not be drawn to the known ones.
            Runnable advance = length == block ? () -> scout.advance(1) : scout::advanceLikeChain;
            for (int blocks = 1; ; blocks++) {
                int spacing = (length + MOST_POSITIONS - 1) / MOST_POSITIONS;
                List<Position> positions = new ArrayList<>();
                double[][] terms = new double[2][length / spacing];
                for (int i = 0; i < terms[0].length; i++) {
                    report.run();
                    IntStream.range(0, spacing).forEach(pass -> advance.run());
                    positions.add(scout.state().position());
                    terms[0][i] = scout.logDensity();
                    terms[1][i] = scout.draw().logLikelihood();
                }
                Peak peak = new Peak(recipe, positions, terms);
                if (peak.isSettled() || blocks * length >= MOST_BLOCKS * block) {
                    return peak;
                }
            }
        }
    }

    /** The peaks that a chain with the jumps soon leaves, each time that it starts there. */
    BitSet escapable(List<Peak> peaks) {
        FoundPeaks found = new FoundPeaks(recipe, peaks);
        Recipe jumping = recipe.withJumps(found.jumps());
        Runnable report = () -> progress.accept("Trying jumps between " + peaks.size() + " peaks");
        List<Boolean> escapes = Parallel.map(
                peaks.size(),
                Parallel.COARSE,
                index -> isAlwaysLeft(
                        jumping, found, index, 8 * block, TRIALS, Seeds.stream(seed, "escape", index), report));
        return IntStream.range(0, escapes.size()).filter(escapes::get).collect(BitSet::new, BitSet::set, BitSet::or);
    }

    /** Whether a scout with a recipe's moves leaves a peak within so many passes, in each trial. */
    private boolean isAlwaysLeft(
            Recipe moves,
            FoundPeaks found,
            int index,
            int passes,
            int trials,
            RandomGenerator random,
            Runnable report) {
        List<Position> positions = found.positions(index);
        return IntStream.range(0, trials).allMatch(trial -> {
            try (Scout scout =
                    new Scout(moves.withEfforts(efforts), positions.get(positions.size() * trial / trials), random)) {
                return IntStream.range(0, passes).anyMatch(pass -> {
                    report.run();
                    scout.advanceLikeChain();
                    return found.nearest(scout.state()) != index;
                });
            }
        });
    }
}
