package org.varve.inference.peaks;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.density.Range;
import org.varve.api.model.Clocks;
import org.varve.api.model.ModelParameter;
import org.varve.inference.chain.Recipe;

/** Chooses the anchors for the scouts that follow the first. */
record Anchors(Recipe recipe) {
    private static final int IN_CASE = 3;
    private static final int MOST_DOUBTED = 8;

    /** One range of a calibration's ages, which is a part if the calibration has others. */
    private record Bulk(int calibration, Range ages, boolean isPart) {
        Anchor anchor() {
            return Anchor.within(calibration, ages);
        }

        boolean wasSeenBy(List<Peak> scouts) {
            return scouts.stream()
                    .flatMapToDouble(scout -> Arrays.stream(scout.landmarks[Landmarks.ofCalibration(calibration)]))
                    .anyMatch(logAge -> Math.exp(logAge) >= ages.min() && Math.exp(logAge) <= ages.max());
        }
    }

    /** Each part of a mixture that no scout has seen, the calibrations that they stay outside of, and a few others in case. */
    List<Anchor> beyond(List<Peak> scouts) {
        List<Anchor> doubted = unseen(scouts, false);
        NavigableMap<Double, Anchor> others = new TreeMap<>();
        bulks().filter(bulk -> recipe.sketches().size() > 1 && bulk.wasSeenBy(scouts))
                .forEach(bulk -> others.put(bulk.ages.min(), bulk.anchor()));
        return Stream.of(
                        unseen(scouts, true),
                        spaced(doubted, MOST_DOUBTED),
                        spaced(List.copyOf(others.values()), Math.max(1, IN_CASE - doubted.size())),
                        ofClocks())
                .flatMap(List::stream)
                .toList();
    }

    /** The unseen parts again and, in the first trials and where scouts are cheap, the unseen calibrations. */
    List<Anchor> stillBeyond(List<Peak> scouts, int trial) {
        int doubted = recipe.isCheap() && trial <= Scouts.TRIALS ? MOST_DOUBTED : 0;
        return Stream.concat(unseen(scouts, true).stream(), spaced(unseen(scouts, false), doubted).stream())
                .toList();
    }

    /** Whether a scout crossed the gap between two parts of a calibration. Its record then describes neither. */
    boolean straddles(Peak scout) {
        return IntStream.range(0, recipe.sketches().size()).anyMatch(calibration -> {
            List<Range> own = recipe.sketches().get(calibration).bulks();
            DoubleSummaryStatistics logAges = Arrays.stream(scout.landmarks[Landmarks.ofCalibration(calibration)])
                    .summaryStatistics();
            return IntStream.range(1, own.size())
                    .mapToDouble(next ->
                            Math.log((own.get(next - 1).max() + own.get(next).min()) / 2))
                    .anyMatch(divide -> logAges.getMin() < divide && divide < logAges.getMax());
        });
    }

    private Stream<Bulk> bulks() {
        return IntStream.range(0, recipe.sketches().size()).boxed().flatMap(calibration -> {
            List<Range> own = recipe.sketches().get(calibration).bulks();
            return own.stream().map(ages -> new Bulk(calibration, ages, own.size() > 1));
        });
    }

    private List<Anchor> unseen(List<Peak> scouts, boolean parts) {
        List<Peak> witnesses =
                scouts.stream().filter(scout -> !parts || !straddles(scout)).toList();
        return bulks().filter(bulk -> bulk.isPart == parts && !bulk.wasSeenBy(witnesses))
                .map(Bulk::anchor)
                .toList();
    }

    List<Anchor> ofClocks() {
        Clocks clocks = recipe.model().clocks();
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
}
