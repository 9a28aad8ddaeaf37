package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Peaks;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Move;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Position;
import org.varve.phylo.IndexedTree;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The result of a search: the peaks, if there are several, the jumps between them, and where chains should start. */
public final class FoundPeaks implements Peaks {
    /** With no more peaks than this, every two are joined by a jump; otherwise each is joined to the highest. */
    private static final int MOST_ALL_JOINED = 4;

    private static final double UNSEEN_CLADE = 0.01;

    private final Recipe recipe;
    private final List<Peak> peaks;
    private final BitSet escapable;
    private final List<Position> starts;
    private final Efforts efforts;
    private final Landmarks landmarks;
    private final Moments[][] places;

    /** The clades that are firm in one peak, and absent from another. */
    private final Set<Long> telling = new LinkedHashSet<>();

    /** Enough to tell the peaks apart, and to jump between them. */
    FoundPeaks(Recipe recipe, List<Peak> peaks) {
        this(recipe, peaks, new BitSet(), List.of(), Efforts.EVEN);
    }

    FoundPeaks(Recipe recipe, List<Peak> peaks, BitSet escapable, List<Position> starts, Efforts efforts) {
        this.efforts = efforts;
        this.recipe = recipe;
        this.peaks = peaks;
        this.escapable = escapable;
        this.starts = starts;
        landmarks = new Landmarks(recipe.model());
        places = peaks.stream()
                .map(peak -> Arrays.stream(peak.landmarks).map(Moments::of).toArray(Moments[]::new))
                .toArray(Moments[][]::new);
        peaks.forEach(peak -> peaks.forEach(other -> telling.addAll(peak.cladesBeyond(other))));
    }

    /** One on each peak, or several on the only one; none if there was no need to search. */
    public List<Position> starts() {
        return starts;
    }

    public Efforts efforts() {
        return efforts;
    }

    /** A jump carries whole trees, and cannot while fossils wander through them. Those without characters follow by themselves. */
    @Override
    public boolean haveJumps() {
        return recipe.model().tipTable().fossils().isEmpty();
    }

    public List<Move> jumps() {
        List<Move> jumps = new ArrayList<>();
        for (int first = 0; haveJumps() && first < (peaks.size() <= MOST_ALL_JOINED ? peaks.size() : 1); first++) {
            for (Peak second : peaks.subList(first + 1, peaks.size())) {
                jumps.addAll(Jump.between(recipe, peaks.get(first), second));
            }
        }
        return jumps;
    }

    @Override
    public int count() {
        return peaks.size();
    }

    List<Position> positions(int index) {
        return peaks.get(index).positions;
    }

    /** The peaks that a scout's record lies on. */
    IntStream visitedBy(Peak record) {
        ChainState state = new ChainState(recipe.model(), recipe.space(), record.last());
        return record.positions.stream()
                .mapToInt(position -> {
                    state.moveTo(position);
                    return nearest(state);
                })
                .distinct();
    }

    int nearest(ChainState state) {
        return nearest(state.ofAllTaxa(state.draw(0, 0, 0)));
    }

    /** By naive Bayes, with a Cauchy density for each landmark. */
    @Override
    public int nearest(Draw draw) {
        double[] marks = landmarks.of(draw);
        IndexedTree tree = recipe.model().isDated() ? draw.tree() : draw.tree().unrooted();
        Set<Long> clades = telling.isEmpty()
                ? Set.of()
                : Arrays.stream(
                                Embedding.hasTips(recipe.model())
                                        ? LivingClades.keys(recipe.model(), draw.topology())
                                        : tree.cladeKeys())
                        .filter(telling::contains)
                        .boxed()
                        .collect(Collectors.toSet());
        double[] scores = new double[peaks.size()];
        for (int index = 0; index < scores.length; index++) {
            for (int mark = 0; mark < marks.length; mark++) {
                double sd = Math.max(1e-9, places[index][mark].sd());
                scores[index] -= Math.log(sd + Math.pow(marks[mark] - places[index][mark].mean, 2) / sd);
            }
            for (long clade : telling) {
                double frequency = peaks.get(index).frequency(clade);
                scores[index] += Math.log(UNSEEN_CLADE + (clades.contains(clade) ? frequency : 1 - frequency));
            }
        }
        return IntStream.range(0, scores.length)
                .boxed()
                .max(Comparator.comparingDouble(index -> scores[index]))
                .orElseThrow();
    }

    @Override
    public String describe(int index) {
        Peak peak = peaks.get(index);
        Peak other = peaks.get(index == 0 ? 1 : 0);
        Set<Long> own = peak.cladesBeyond(other);
        ChainState state = new ChainState(recipe.model(), recipe.space(), peak.typical.get(0));
        long[] keys = Peak.keys(state);
        // A clade that few of the other peaks have tells most.
        Optional<BitSet> clade = IntStream.range(0, keys.length)
                .filter(node -> own.contains(keys[node]))
                .boxed()
                .min(Comparator.comparingDouble(node -> peaks.stream()
                        .mapToDouble(one -> one.frequency(keys[node]))
                        .sum()))
                .map(state::livingBelow);
        return clade.map(taxa ->
                        "the clade of " + Spelling.list(recipe.model().taxa().names(taxa)))
                .or(() -> IntStream.range(0, landmarks.count())
                        .boxed()
                        .max(Comparator.comparingDouble(mark -> peak.gap(other, mark)))
                        .filter(mark -> telling.isEmpty() || peak.gap(other, mark) > 1)
                        .map(mark -> landmarks.name(mark) + " near "
                                + Numbers.rounded(Math.exp(places[index][mark].mean), 3)))
                .orElse("none of the other peaks' own clades");
    }

    @Override
    public boolean differInTopology() {
        return !telling.isEmpty();
    }

    @Override
    public boolean isNegligibleIfUnvisited(int index, List<Draw> draws) {
        // Scouts on a large tree may all have stopped short of what the chains then found.
        Moments reached =
                Moments.of(draws.stream().mapToDouble(Draw::logLikelihood).toArray());
        return escapable.get(index)
                || (differInTopology() && reached.mean - peaks.get(index).logLikelihood.mean > 10 + 2 * reached.sd());
    }

    public Snapshot save() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put(
                "escapable",
                IntStream.range(0, peaks.size())
                        .mapToDouble(index -> escapable.get(index) ? 1 : 0)
                        .toArray());
        arrays.put("starts", new double[] {starts.size()});
        IntStream.range(0, peaks.size()).forEach(index -> peaks.get(index).save("peak " + index + ": ", arrays));
        IntStream.range(0, starts.size()).forEach(index -> starts.get(index).save("start " + index + ": ", arrays));
        efforts.save(arrays);
        return new Snapshot(arrays);
    }

    /** Empty if the snapshot is of an unfinished search. */
    static Optional<FoundPeaks> load(Recipe recipe, Snapshot saved) {
        return Optional.ofNullable(saved.arrays().get("escapable"))
                .map(flags -> new FoundPeaks(
                        recipe,
                        IntStream.range(0, flags.length)
                                .mapToObj(index -> Peak.load(recipe, "peak " + index + ": ", saved)
                                        .orElseThrow())
                                .toList(),
                        IntStream.range(0, flags.length)
                                .filter(index -> flags[index] > 0)
                                .collect(BitSet::new, BitSet::set, BitSet::or),
                        IntStream.range(0, (int) saved.get("starts")[0])
                                .mapToObj(index -> Position.load("start " + index + ": ", saved))
                                .toList(),
                        Efforts.load(saved)));
    }
}
