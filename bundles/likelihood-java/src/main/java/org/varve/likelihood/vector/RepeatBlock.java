package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A block of patterns on one topology. Its components go through the tree in passes, of which idle threads take some. */
final class RepeatBlock implements Block {
    /**
     * A gradient or a history keeps the partials of all passes up to 16 MiB. More would leave the caches, so each pass is
     * then pruned a second time, for just the patterns that it matters to.
     */
    static final long MOST_KEPT = 2 << 20;

    /** Planning for a greater share of a pass's patterns costs more than it saves. */
    private static final double WORTH_A_SUBSET = 0.8;

    private static final int MOST_TALLIES = 8;

    private final int size;
    private final Alphabet alphabet;
    private final List<Pruning.Pass> passes = new ArrayList<>();
    private final List<Integer> unused = new ArrayList<>();
    private final int components;
    private final boolean keepsAll;
    private final long work;

    /** By pass. */
    private List<SitePaths.Traced> traced = List.of();

    RepeatBlock(
            Topology topology, SitePatterns patterns, int[] members, List<BitSet> patternsByComponent, long mostKept) {
        size = members.length;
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
                    key -> RepeatPlan.of(
                            topology,
                            patterns,
                            Arrays.stream(places).map(place -> members[place]).toArray()));
            boolean paired = component + 1 < components && own.equals(placesOf.apply(component + 1));
            StateLanes lanes = StateLanes.of(alphabet.states(), paired ? 2 : 1);
            passes.add(new Pruning.Pass(component, lanes, plan, places));
            component += lanes.components;
        }
        keepsAll = passes.size() == 1
                || passes.stream().mapToLong(Pruning.Pass::keptEntries).sum() <= mostKept;
        work = passes.stream()
                .mapToLong(pass -> pass.plan().classes() * pass.lanes().size * alphabet.states() / 32)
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
                workspace
                        .pruning
                        .run(passes.get(pass), alphabet, lengths, process, Pruning.Keeping.NOTHING)
                        .report(terms);
            }
        });
    }

    private interface Relevance {
        boolean matters(int component, int place);
    }

    /** One evaluation that needs each pass's partials again, once the terms are summed. */
    private final class Kept implements AutoCloseable {
        private final double[] lengths;
        private final SiteProcess process;
        private final Pruning.Keeping keeping;
        private final Workspace[] workspaces = new Workspace[keepsAll ? passes.size() : 0];
        final double logLikelihood;

        Kept(double[] lengths, SiteProcess process, SiteSums.Terms terms, Pruning.Keeping keeping) {
            this.lengths = lengths;
            this.process = process;
            this.keeping = keeping;
            Arrays.setAll(workspaces, pass -> Workspace.borrow());
            if (keepsAll) {
                unused.forEach(component -> terms.clear(component, false));
                Parallel.forEach(
                        workspaces.length,
                        work,
                        pass -> workspaces[pass]
                                .pruning
                                .run(passes.get(pass), alphabet, lengths, process, keeping)
                                .report(terms));
            } else {
                prune(lengths, process, terms);
            }
            logLikelihood = terms.logLikelihood();
        }

        /** Offers the partials of a pass, for at least the places that matter to one of its components. */
        void revisit(int index, Relevance relevance, Consumer<Workspace> sequel) {
            if (keepsAll) {
                sequel.accept(workspaces[index]);
                return;
            }
            Pruning.Pass pass = passes.get(index);
            int last = pass.component() + pass.lanes().components - 1;
            int[] wanted = IntStream.range(0, pass.places().length)
                    .filter(i -> relevance.matters(pass.component(), pass.places()[i])
                            || relevance.matters(last, pass.places()[i]))
                    .toArray();
            if (wanted.length > 0) {
                try (Workspace workspace = Workspace.borrow()) {
                    workspace.pruning.run(
                            wanted.length > WORTH_A_SUBSET * pass.places().length ? pass : pass.subset(wanted),
                            alphabet,
                            lengths,
                            process,
                            keeping);
                    sequel.accept(workspace);
                }
            }
        }

        /** In reverse, so that each is borrowed for the same use next time. */
        @Override
        public void close() {
            for (int pass = workspaces.length - 1; pass >= 0; pass--) {
                workspaces[pass].close();
            }
        }
    }

    @Override
    public double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient) {
        try (Kept kept = new Kept(lengths, process, terms, Pruning.Keeping.MATRICES_TOO)) {
            double[][] shares = new double[components][0];
            Parallel.forEach(
                    Double.isFinite(kept.logLikelihood) ? passes.size() : 0,
                    2 * work,
                    pass -> kept.revisit(
                            pass,
                            (component, place) -> terms.adjoint(component, place) > 0,
                            workspace -> workspace.pruning.differentiate(terms, shares)));
            Block.addAll(shares, gradient);
            return kept.logLikelihood;
        }
    }

    @Override
    public void trace(SitePaths paths) {
        Map<RepeatPlan, SitePaths.Traced> byPlan = new HashMap<>();
        traced = passes.stream()
                .map(pass -> byPlan.computeIfAbsent(pass.plan(), plan -> paths.trace(plan.tree, plan.pairs)))
                .toList();
    }

    @Override
    public double draw(
            SitePaths paths,
            double[] lengths,
            SiteProcess process,
            SiteSums.Terms terms,
            SplittableRandom random,
            List<Tally> tallies) {
        try (Kept kept = new Kept(lengths, process, terms, Pruning.Keeping.PARTIALS)) {
            if (!Double.isFinite(kept.logLikelihood)) {
                return kept.logLikelihood;
            }
            int[][] sites = new int[components][size];
            double[] sums = new double[components];
            for (int place = 0; place < size; place++) {
                terms.drawComponents(place, random, sums, sites);
            }
            // A few threads share the passes, each with one tally and one stream.
            List<SplittableRandom> streams = Tally.streams(random, Math.min(MOST_TALLIES, passes.size()));
            tallies.addAll(Parallel.map(streams.size(), 4 * work, part -> {
                Tally tally = new Tally(paths, streams.get(part));
                for (int pass = part; pass < passes.size(); pass += streams.size()) {
                    int index = pass;
                    kept.revisit(
                            pass,
                            (component, place) -> sites[component][place] > 0,
                            workspace -> descend(traced.get(index), workspace, process, sites, tally));
                }
                return tally;
            }));
            return kept.logLikelihood;
        }
    }

    private static void descend(
            SitePaths.Traced whole, Workspace workspace, SiteProcess process, int[][] sites, Tally tally) {
        Pruning pruning = workspace.pruning;
        Pruning.Pass pass = pruning.pass();
        SitePaths.Traced paths = pass.plan().origins.length == 0 ? whole : whole.of(pass.plan());
        for (int c = 0; c < pass.lanes().components; c++) {
            SiteProcess.Component own = process.components().get(pass.component() + c);
            workspace.descent.draw(
                    new Descent.Pruned(paths, pass.lanes(), pruning.partials, c, pruning.lengths),
                    new JumpChain(own.system()),
                    own.rate(),
                    RepeatPlan.select(sites[pass.component() + c], pass.places()),
                    tally);
        }
    }
}
