package org.varve.inference.peaks;

import static java.util.Objects.requireNonNull;
import static org.varve.inference.peaks.Survivors.distinct;
import static org.varve.inference.peaks.Survivors.viable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Model;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Position;

/**
 * Sends scouts from scattered starts, and keeps those that settle apart and are not negligible, running them ever longer.
 * The search only shapes moves and checks, so nothing here can bias a chain. See "Peaks" in docs/methods.md.
 */
public final class PeakSearch {
    private static final int ROUNDS = 4;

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

    private final Recipe recipe;
    private final Model model;
    private final Anchors anchors;
    private final Scouts scouts;

    private final long seed;
    private final KeptWork kept;
    private final Consumer<String> progress;

    private PeakSearch(Recipe recipe, long seed, KeptWork kept, Consumer<String> progress) {
        this.recipe = recipe;
        this.seed = seed;
        this.kept = kept;
        this.progress = progress;
        scouts = new Scouts(recipe, seed, kept, progress);
        model = recipe.model();
        anchors = new Anchors(recipe);
    }

    /** Searches, unless an earlier search was finished. Each scout's result is kept. */
    public static FoundPeaks run(
            Recipe recipe, long seed, @Nullable Snapshot earlier, KeptWork kept, Consumer<String> progress) {
        return Optional.ofNullable(earlier)
                .flatMap(saved -> FoundPeaks.load(recipe, saved))
                .orElseGet(() -> new PeakSearch(recipe, seed, kept, progress).search());
    }

    private FoundPeaks search() {
        if (model.isPriorOnly()
                || (Embedding.wholeOf(model).trees().fixed()
                        && model.calibrations().size() < 2
                        && !recipe.hasGaps()
                        && anchors.ofClocks().isEmpty())) {
            return new FoundPeaks(recipe, List.of());
        }
        List<Peak> viable = viable(scatter());
        Efforts efforts = withPartitions(SlowParts.of(recipe, viable), viable.get(0));
        scouts.efforts = efforts;
        // A scout that crossed once would stand for both sides, so it comes after those that stayed.
        List<Peak> distinct = distinct(
                viable.stream().sorted(Comparator.comparing(anchors::straddles)).toList());
        for (int round = 1; round <= ROUNDS && distinct.size() > 1; round++) {
            viable = viable(scouts.goOn(distinct, round));
            if (round == ROUND_BEFORE_FURTHER_SCOUTS && differInTopology(distinct(viable))) {
                // Of many short records of a known peak, one is higher by chance. The longer one tells more.
                viable = viable(Stream.concat(viable.stream(), furtherScouts().stream())
                                .toList())
                        .stream()
                        .sorted(Comparator.comparingInt(scout -> -scout.positions.size()))
                        .toList();
            }
            distinct = distinct(viable);
        }
        List<Peak> peaks = distinct.size() > 1 ? distinct : List.of();
        List<Position> starts =
                (peaks.isEmpty() ? viable : peaks).stream().map(Peak::last).toList();
        return new FoundPeaks(recipe, peaks, scouts.escapable(peaks), starts, efforts);
    }

    /** Adds the likenesses of the molecular partitions, on the last tree of the highest scout. On a surrogate, its fit makes them. */
    private Efforts withPartitions(Efforts efforts, Peak highest) {
        if (recipe.isCheap() || !model.needsBackend()) {
            return efforts;
        }
        try (ExactLikelihood exact = new ExactLikelihood(model, recipe.space(), requireNonNull(recipe.backend()))) {
            Likenesses fitted = new LikenessFit(exact, kept, progress)
                    .at(
                            new ChainState(model, recipe.space(), highest.last()),
                            partition ->
                                    model.partitions().get(partition).model().kind() != ProcessKind.MORPHOLOGY,
                            seed);
            return efforts.withLikenesses(Likenesses.joined(List.of(efforts.likenesses(), fitted)));
        }
    }

    /** A scout may leave its anchor by a rare chance, so the places that are still unseen get further ones. */
    private List<Peak> scatter() {
        List<Peak> found = new ArrayList<>(scouts.send("first", Collections.nCopies(firstScouts(), Anchor.NONE), true));
        found.addAll(scouts.send("anchored", anchors.beyond(viable(found)), false));
        for (int trial = 2; trial <= Scouts.STRICT_TRIALS; trial++) {
            found.addAll(scouts.send("anchored (trial " + trial + ")", anchors.stillBeyond(found, trial), false));
        }
        return found;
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
        return scouts.send("further", Collections.nCopies(count, Anchor.NONE), true);
    }
}
