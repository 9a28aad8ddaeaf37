package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A block of patterns on one topology. Its components go through the tree in passes, of which idle threads take some. */
final class RepeatBlock implements Block {
    /** A gradient keeps the partials of all passes up to 160 MiB. Past that, it prunes each a second time. */
    private static final long MOST_KEPT = 20 << 20;

    private final Alphabet alphabet;
    private final List<Pruning.Pass> passes = new ArrayList<>();
    private final List<Integer> unused = new ArrayList<>();
    private final int components;
    private final boolean keepsAll;
    private final long work;

    RepeatBlock(Topology topology, SitePatterns patterns, int[] members, List<BitSet> patternsByComponent) {
        alphabet = patterns.alphabet();
        components = patternsByComponent.size();
        Map<BitSet, RepeatPlan> plans = new HashMap<>();
        IntFunction<BitSet> placesOf =
                component -> patternsByComponent.get(component).get(members[0], members[0] + members.length);
        for (int component = 0; component < components; ) {
            BitSet own = placesOf.apply(component);
            if (own.isEmpty()) {
                unused.add(component++);
                continue;
            }
            int[] places = own.stream().toArray();
            RepeatPlan plan = plans.computeIfAbsent(
                    own,
                    key -> new RepeatPlan(
                            topology,
                            patterns,
                            Arrays.stream(places).map(place -> members[place]).toArray()));
            boolean paired = component + 1 < components && own.equals(placesOf.apply(component + 1));
            StateLanes lanes = StateLanes.of(alphabet.states(), paired ? 2 : 1);
            passes.add(new Pruning.Pass(component, lanes, plan, places));
            component += lanes.components;
        }
        keepsAll = passes.stream().mapToLong(Pruning.Pass::keptEntries).sum() <= MOST_KEPT;
        work = passes.stream()
                .mapToLong(pass -> pass.plan().classes * pass.lanes().size * alphabet.states() / 32)
                .sum();
    }

    @Override
    public long work() {
        return work;
    }

    @Override
    public void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms) {
        unused.forEach(component -> terms.clear(component, false));
        Parallel.forEach(passes.size(), work, pass -> {
            try (Workspace workspace = Workspace.borrow()) {
                workspace.pruning.run(passes.get(pass), alphabet, lengths, process, false, terms);
            }
        });
    }

    @Override
    public double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient) {
        Workspace[] kept = IntStream.range(0, keepsAll ? passes.size() : 0)
                .mapToObj(pass -> Workspace.borrow())
                .toArray(Workspace[]::new);
        if (keepsAll) {
            unused.forEach(component -> terms.clear(component, false));
            Parallel.forEach(
                    kept.length,
                    work,
                    pass -> kept[pass].pruning.run(passes.get(pass), alphabet, lengths, process, true, terms));
        } else {
            prune(lengths, process, terms);
        }
        double logLikelihood = terms.logLikelihood();
        double[][] shares = new double[components][0];
        Parallel.forEach(Double.isFinite(logLikelihood) ? passes.size() : 0, 2 * work, index -> {
            Pruning.Pass pass = passes.get(index);
            if (keepsAll) {
                kept[index].pruning.differentiate(pass, terms, shares);
                return;
            }
            try (Workspace workspace = Workspace.borrow()) {
                workspace.pruning.run(pass, alphabet, lengths, process, true, terms);
                workspace.pruning.differentiate(pass, terms, shares);
            }
        });
        for (int pass = kept.length - 1; pass >= 0; pass--) {
            kept[pass].close();
        }
        Block.addAll(shares, gradient);
        return logLikelihood;
    }
}
