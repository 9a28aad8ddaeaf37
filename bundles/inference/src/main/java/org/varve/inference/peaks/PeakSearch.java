package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Parallel;
import org.varve.api.density.Range;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Snapshot;
import org.varve.host.Memory;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.moves.Efforts;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/**
 * Sends scouts from scattered starts, and keeps those that settle apart and are not negligible, running them ever longer.
 * The search only shapes moves and checks, so nothing here can bias a chain. See "Peaks" in docs/methods.md.
 */
public final class PeakSearch {
    private static final int COOLING_PASSES = 8;
    private static final double FIRST_POWER = 0.02;
    private static final int MOST_BLOCKS = 25;
    private static final int ROUNDS = 4;
    private static final int MOST_POSITIONS = 128;
    private static final int MOST_PEAKS = 12;

    /** Twelve random trees all climb the same one of two equal peaks once in two thousand times. Small problems get more. */
    private static final int FEWEST_TOPOLOGY_SCOUTS = 12;

    private static final int MOST_TOPOLOGY_SCOUTS = 40;
    private static final double SPARE_WORK = 400_000;

    /** Where several peaks last, there may be more. Forty-eight scouts in all miss one that draws a tenth of them once in 150 times. */
    private static final int MOST_FURTHER_SCOUTS = 36;

    private static final double FURTHER_WORK = 10 * SPARE_WORK;
    private static final int ROUND_BEFORE_FURTHER_SCOUTS = 2;

    /** On a given tree, from which fossils hang. */
    private static final int SCOUTS_AMONG_FOSSILS = 4;

    private static final int ANCHORS_IN_CASE = 3;
    private static final int MOST_DOUBTED = 8;

    /** Scouts that stay more of their own steps apart than this are on different peaks. */
    private static final double APART = 2;

    private static final int ESCAPES = 3;

    private final Recipe recipe;
    private final Model model;
    private final long seed;
    private final KeptWork kept;
    private final Consumer<String> progress;

    /** The passes in a scout's shortest stretch. */
    private final int block;

    /** Once the first scouts have shown them, the later ones have the efforts that the chains will have. */
    private Efforts efforts = Efforts.EVEN;

    private PeakSearch(Recipe recipe, long seed, KeptWork kept, Consumer<String> progress) {
        this.recipe = recipe;
        this.seed = seed;
        this.kept = kept;
        this.progress = progress;
        model = recipe.model();
        block = recipe.isCheap() ? 16 : 12;
    }

    /** Searches, unless an earlier search was finished. Each scout's result is kept. */
    public static FoundPeaks run(
            Recipe recipe, long seed, @Nullable Snapshot earlier, KeptWork kept, Consumer<String> progress) {
        return Optional.ofNullable(earlier)
                .flatMap(saved -> FoundPeaks.load(recipe, saved))
                .orElseGet(() -> new PeakSearch(recipe, seed, kept, progress).search());
    }

    /** From a random tree, the likelihood's power rises over the first passes, so that a scout is not caught at once. */
    static double cooling(Recipe recipe, int pass) {
        return recipe.model().trees().fixed()
                        || StartingState.startsByParsimony(recipe.model())
                        || pass >= COOLING_PASSES
                ? 1
                : Math.pow(FIRST_POWER, 1 - (double) pass / COOLING_PASSES);
    }

    private FoundPeaks search() {
        boolean gaps =
                recipe.sketches().stream().anyMatch(sketch -> sketch.bulks().size() > 1);
        if (model.isPriorOnly()
                || (Embedding.wholeOf(model).trees().fixed()
                        && model.calibrations().size() < 2
                        && !gaps
                        && clockAnchors().isEmpty())) {
            return new FoundPeaks(recipe, List.of(), new BitSet(), List.of());
        }
        List<Peak> scouts = new ArrayList<>(send("first", Collections.nCopies(firstScouts(), Anchor.NONE)));
        scouts.addAll(send("anchored", anchors(viable(scouts))));
        List<Peak> viable = viable(scouts);
        efforts = SlowParts.of(recipe, viable);
        List<Peak> distinct = distinct(viable);
        for (int round = 1; round <= ROUNDS && distinct.size() > 1; round++) {
            List<Peak> going = distinct;
            int length = block << round;
            viable = viable(explore(
                    "round " + round, going.size(), (i, random) -> going.get(i).last(), length));
            if (round == ROUND_BEFORE_FURTHER_SCOUTS && differInTopology(distinct(viable))) {
                viable = viable(
                        Stream.concat(viable.stream(), furtherScouts().stream()).toList());
            }
            distinct = distinct(viable);
        }
        List<Peak> peaks = distinct.size() > 1 ? distinct : List.of();
        List<Position> starts =
                (peaks.isEmpty() ? viable : peaks).stream().map(Peak::last).toList();
        return new FoundPeaks(
                recipe, peaks, escapable(new FoundPeaks(recipe, peaks, new BitSet(), starts), peaks), starts, efforts);
    }

    /** Tips with ages make a scout slower to settle, so small problems with them get no more. */
    private int firstScouts() {
        if (model.trees().fixed()) {
            return Embedding.of(model).isPresent() ? SCOUTS_AMONG_FOSSILS : 1;
        }
        return Embedding.hasTips(model)
                ? FEWEST_TOPOLOGY_SCOUTS
                : (int) Math.max(
                        FEWEST_TOPOLOGY_SCOUTS, Math.min(MOST_TOPOLOGY_SCOUTS, SPARE_WORK / model.likelihoodWork()));
    }

    private static boolean differInTopology(List<Peak> peaks) {
        return peaks.stream().anyMatch(peak -> !peak.cladesBeyond(peaks.get(0)).isEmpty());
    }

    private List<Peak> furtherScouts() {
        int count = (int) Math.min(MOST_FURTHER_SCOUTS, FURTHER_WORK / model.likelihoodWork());
        return send("further", Collections.nCopies(count, Anchor.NONE));
    }

    /** Each part of a mixture that no scout has seen, the calibrations that they stay outside of, and a few others in case. */
    private List<Anchor> anchors(List<Peak> scouts) {
        List<Anchor> parts = new ArrayList<>();
        List<Anchor> doubted = new ArrayList<>();
        NavigableMap<Double, Anchor> others = new TreeMap<>();
        for (int k = 0; k < recipe.sketches().size(); k++) {
            List<Range> bulks = recipe.sketches().get(k).bulks();
            for (Range bulk : bulks) {
                int mark = Landmarks.ofCalibration(k);
                boolean seen = scouts.stream()
                        .flatMapToDouble(scout -> Arrays.stream(scout.landmarks[mark]))
                        .anyMatch(logAge -> Math.exp(logAge) >= bulk.min() && Math.exp(logAge) <= bulk.max());
                if (!seen) {
                    (bulks.size() > 1 ? parts : doubted).add(Anchor.within(k, bulk));
                } else if (recipe.sketches().size() > 1) {
                    others.put(bulk.min(), Anchor.within(k, bulk));
                }
            }
        }
        return Stream.of(
                        parts,
                        spaced(doubted, MOST_DOUBTED),
                        spaced(List.copyOf(others.values()), Math.max(1, ANCHORS_IN_CASE - doubted.size())),
                        clockAnchors())
                .flatMap(List::stream)
                .toList();
    }

    private List<Anchor> clockAnchors() {
        Clocks clocks = model.clocks();
        boolean mayDisagree = clocks != null
                && recipe.expansions().size() > 1
                && clocks.parameters().stream().anyMatch(ModelParameter::isFree);
        return spaced(
                IntStream.range(0, mayDisagree ? recipe.expansions().size() : 0)
                        .mapToObj(Anchor::byClock)
                        .toList(),
                MOST_DOUBTED / 2);
    }

    private static <T> List<T> spaced(List<T> all, int most) {
        return all.size() <= most
                ? all
                : IntStream.range(0, most)
                        .mapToObj(i -> all.get(most == 1 ? all.size() - 1 : i * (all.size() - 1) / (most - 1)))
                        .toList();
    }

    private List<Peak> send(String name, List<Anchor> anchors) {
        return explore(
                name,
                anchors.size(),
                (i, random) -> {
                    try {
                        return anchors.get(i).start(recipe, block, random);
                    } catch (InputException forbidden) {
                        return Anchor.NONE.start(recipe, block, random);
                    }
                },
                block);
    }

    private List<Peak> explore(
            String name, int count, BiFunction<Integer, RandomGenerator, Position> starts, int length) {
        IntFunction<Peak> scout = i -> {
            String status = "Looking for peaks, " + (length == block ? name + " scouts" : name) + ": " + (i + 1)
                    + " of " + count;
            Snapshot found = kept.once(name + " " + i, () -> {
                progress.accept(status);
                RandomGenerator random = Seeds.stream(seed, name + " scout", i);
                Map<String, double[]> arrays = new LinkedHashMap<>();
                climb(starts.apply(i, random), name.equals("first") || name.equals("further"), length, random, status)
                        .save("", arrays);
                return new Snapshot(arrays);
            });
            return Peak.load(recipe, "", found).orElseThrow();
        };
        int atOnce = Memory.atOnce(Memory.ofChain(model, !recipe.isCheap()));
        List<Peak> peaks = new ArrayList<>();
        while (peaks.size() < count) {
            int first = peaks.size();
            peaks.addAll(Parallel.map(Math.min(atOnce, count - first), Parallel.COARSE, i -> scout.apply(first + i)));
        }
        return peaks;
    }

    /** Runs a scout until its density stops rising, and records a last stretch of this length. */
    private Peak climb(Position start, boolean cools, int length, RandomGenerator random, String status) {
        try (Scout scout = new Scout(recipe.withEfforts(efforts), start, random)) {
            for (int pass = 0; pass < block; pass++) {
                progress.accept(status);
                scout.advance(cools ? cooling(recipe, pass) : 1);
            }
            for (int blocks = 1; ; blocks++) {
                int spacing = (length + MOST_POSITIONS - 1) / MOST_POSITIONS;
                List<Position> positions = new ArrayList<>();
                double[][] terms = new double[2][length / spacing];
                for (int i = 0; i < terms[0].length; i++) {
                    progress.accept(status);
                    IntStream.range(0, spacing).forEach(pass -> scout.advance(1));
                    positions.add(scout.state().position());
                    terms[0][i] = scout.logDensity();
                    terms[1][i] = scout.draw().logLikelihood();
                }
                int half = terms[0].length / 2;
                Moments later = Moments.of(Arrays.copyOfRange(terms[0], half, terms[0].length));
                if (later.mean - Moments.of(Arrays.copyOf(terms[0], half)).mean < 1 + 1.5 * later.sd()
                        || blocks * length >= MOST_BLOCKS * block) {
                    return new Peak(recipe, positions, terms);
                }
            }
        }
    }

    /** Those that are not negligible beside any other, the highest first. */
    private static List<Peak> viable(List<Peak> scouts) {
        List<Peak> sorted = scouts.stream()
                .sorted(Comparator.comparingDouble(scout -> -scout.logDensity.mean))
                .toList();
        List<Peak> viable = sorted.stream()
                .filter(scout -> sorted.stream().noneMatch(scout::isNegligibleBeside))
                .toList();
        return viable.isEmpty() ? sorted.subList(0, 1) : viable;
    }

    /** Those with ages, or with a firm clade, that no higher one has. Jumps combine the clades of several. */
    private static List<Peak> distinct(List<Peak> scouts) {
        List<Peak> kept = new ArrayList<>();
        for (Peak scout : scouts) {
            boolean newAges = kept.stream()
                    .allMatch(other -> IntStream.range(0, scout.landmarks.length)
                            .anyMatch(mark -> scout.gap(other, mark) > APART));
            boolean newClade = !kept.isEmpty()
                    && scout.cladesBeyond(kept.get(0)).stream()
                            .anyMatch(clade -> kept.stream().allMatch(other -> other.frequency(clade) == 0));
            if ((newAges || newClade) && kept.size() < MOST_PEAKS) {
                kept.add(scout);
            }
        }
        return kept;
    }

    /** The peaks that a chain with the jumps soon leaves, each time that it starts there. */
    private BitSet escapable(FoundPeaks found, List<Peak> peaks) {
        Recipe jumping = recipe.withJumps(found.jumps()).withEfforts(efforts);
        boolean[] escapes = new boolean[peaks.size()];
        Parallel.forEach(
                escapes.length,
                Parallel.COARSE,
                index -> escapes[index] = IntStream.range(0, ESCAPES).allMatch(trial -> {
                    List<Position> positions = peaks.get(index).positions;
                    try (Scout scout = new Scout(
                            jumping,
                            positions.get(positions.size() * trial / ESCAPES),
                            Seeds.stream(seed, "escape", index, trial))) {
                        return IntStream.range(0, 8 * block).anyMatch(pass -> {
                            progress.accept("Trying jumps between " + peaks.size() + " peaks");
                            scout.advance(1);
                            return found.nearest(scout.state().ofAllTaxa(scout.draw())) != index;
                        });
                    }
                }));
        return IntStream.range(0, escapes.length)
                .filter(index -> escapes[index])
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }
}
