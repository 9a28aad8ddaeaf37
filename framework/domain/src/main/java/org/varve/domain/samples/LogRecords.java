package org.varve.domain.samples;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.varve.text.Numbers;

/** What one log says about each of its trees or rows, from which follow the chains that it holds. */
public final class LogRecords {
    /** The numbers of one chain's records. Its name is empty if it is the log's only chain. */
    record Run(String name, int[] records) {}

    private final DoubleArrayList states = new DoubleArrayList();
    private final DoubleArrayList weights = new DoubleArrayList();
    private final LongArrayList fingerprints = new LongArrayList();
    private final Map<String, IntArrayList> replicates = new LinkedHashMap<>();
    private boolean weighted;

    /** The state may be NaN, and the replicate empty. Equal draws have equal fingerprints. */
    void add(double state, String replicate, double weight, long fingerprint) {
        replicates.computeIfAbsent(replicate, key -> new IntArrayList()).add(size());
        states.add(state);
        weights.add(weight);
        fingerprints.add(fingerprint);
        weighted |= weight != 1;
    }

    int size() {
        return states.size();
    }

    boolean isWeighted() {
        return weighted;
    }

    double weight(int record) {
        return weights.get(record);
    }

    /** Whether the records stand in the order of falling weight, as in MrBayes's list of topologies. */
    boolean isRanked() {
        return weighted && IntStream.range(1, size()).allMatch(record -> weight(record) <= weight(record - 1));
    }

    long[] fingerprints(Run run) {
        return Arrays.stream(run.records).mapToLong(fingerprints::get).toArray();
    }

    /** The chains: one for each replicate, and one more wherever the states start again. */
    List<Run> runs(Consumer<String> notices) {
        List<Run> runs = new ArrayList<>();
        replicates.forEach((replicate, records) -> {
            List<int[]> parts = splitAtRestarts(records.toArray(), notices);
            for (int part = 0; part < parts.size(); part++) {
                String name = (replicates.size() > 1 ? "replicate " + replicate + " " : "")
                        + (parts.size() > 1 ? "part " + (part + 1) : "");
                runs.add(new Run(name.strip(), parts.get(part)));
            }
        });
        return runs;
    }

    /** Whether some values count states: whole numbers that rise at most steps. */
    static boolean counts(double[] values) {
        long rises = IntStream.range(1, values.length)
                .filter(i -> values[i] > values[i - 1])
                .count();
        return Arrays.stream(values).allMatch(value -> value == Math.rint(value)) && 2 * rises > values.length - 1;
    }

    /** A step back over at most half of a chain is a run resumed from its checkpoint; a longer one is another run. */
    private List<int[]> splitAtRestarts(int[] records, Consumer<String> notices) {
        if (!counts(Arrays.stream(records).mapToDouble(states::get).toArray())) {
            return List.of(records);
        }
        List<int[]> parts = new ArrayList<>();
        IntArrayList chain = new IntArrayList();
        int superseded = 0;
        for (int record : records) {
            int before = chain.size();
            while (before > 0 && states.get(chain.get(before - 1)) >= states.get(record)) {
                before--;
            }
            if (chain.size() - before > Math.max(1, before)) {
                parts.add(chain.toArray());
                chain.clear();
            } else {
                superseded += chain.size() - before;
                chain.resize(before);
            }
            chain.add(record);
        }
        parts.add(chain.toArray());
        if (superseded > 0) {
            notices.accept("some states are logged again, as when a run is resumed. The " + superseded
                    + " earlier records of them are left out.");
        }
        if (parts.size() > 1) {
            notices.accept("the states start again, so the log is taken as " + parts.size() + " chains.");
        }
        parts.stream()
                .flatMapToDouble(part -> firstGap(part).stream())
                .findFirst()
                .ifPresent(state -> notices.accept("state " + Numbers.exact(state) + " is missing."));
        return parts;
    }

    /** The first and last steps set no pace, since programs log their state 1, then every k-th, and then their last. */
    private OptionalDouble firstGap(int[] records) {
        double[] logged = Arrays.stream(records).mapToDouble(states::get).toArray();
        double step = IntStream.range(2, Math.max(Math.min(3, logged.length), logged.length - 1))
                .mapToDouble(i -> logged[i] - logged[i - 1])
                .min()
                .orElse(0);
        return IntStream.range(2, logged.length)
                .filter(i -> logged[i] - logged[i - 1] >= 2 * step)
                .mapToDouble(i -> logged[i - 1] + step)
                .findFirst();
    }
}
