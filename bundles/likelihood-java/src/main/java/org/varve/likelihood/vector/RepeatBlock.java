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
    /** A gradient or a history keeps the partials of all passes up to 160 MiB. Past that, it prunes each a second time. */
    static final long MOST_KEPT = 20 << 20;

    /** About how many times as much a pattern costs alone as in a pass. */
    private static final int COST_ALONE = 32;

    private static final int MOST_TALLIES = 8;

    private final Topology topology;
    private final int[] order;
    private final SitePatterns patterns;
    private final int[] members;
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
        this.topology = topology;
        this.patterns = patterns;
        this.members = members;
        order = PrunedTree.childrenFirst(topology);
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
        keepsAll = passes.stream().mapToLong(Pruning.Pass::keptEntries).sum() <= mostKept;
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

    /** One evaluation that needs each pass's partials again, once the terms are summed. */
    private final class Kept implements AutoCloseable {
        private final double[] lengths;
        private final SiteProcess process;
        private final SiteSums.Terms terms;
        private final Workspace[] workspaces = new Workspace[keepsAll ? passes.size() : 0];
        final double logLikelihood;

        Kept(double[] lengths, SiteProcess process, SiteSums.Terms terms) {
            this.lengths = lengths;
            this.process = process;
            this.terms = terms;
            Arrays.setAll(workspaces, pass -> Workspace.borrow());
            if (keepsAll) {
                unused.forEach(component -> terms.clear(component, false));
                Parallel.forEach(workspaces.length, work, pass -> keep(pass, workspaces[pass]));
            } else {
                prune(lengths, process, terms);
            }
            logLikelihood = terms.logLikelihood();
        }

        private void keep(int pass, Workspace workspace) {
            workspace.pruning.run(passes.get(pass), alphabet, lengths, process, true, terms);
        }

        void revisit(int pass, Consumer<Workspace> sequel) {
            if (keepsAll) {
                sequel.accept(workspaces[pass]);
                return;
            }
            try (Workspace workspace = Workspace.borrow()) {
                keep(pass, workspace);
                sequel.accept(workspace);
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
        try (Kept kept = new Kept(lengths, process, terms)) {
            double[][] shares = new double[components][0];
            Parallel.forEach(
                    Double.isFinite(kept.logLikelihood) ? passes.size() : 0,
                    2 * work,
                    pass -> kept.revisit(
                            pass, workspace -> workspace.pruning.differentiate(passes.get(pass), terms, shares)));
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
        try (Kept kept = new Kept(lengths, process, terms)) {
            if (!Double.isFinite(kept.logLikelihood)) {
                return kept.logLikelihood;
            }
            int[][] sites = new int[components][members.length];
            double[] sums = new double[components];
            for (int place = 0; place < members.length; place++) {
                terms.drawComponents(place, random, sums, sites);
            }
            // A few threads share the passes, each with one tally and one stream.
            List<SplittableRandom> streams = Tally.streams(random, Math.min(MOST_TALLIES, passes.size()));
            tallies.addAll(Parallel.map(streams.size(), 4 * work, part -> {
                Tally tally = new Tally(paths, streams.get(part));
                for (int pass = part; pass < passes.size(); pass += streams.size()) {
                    draw(pass, kept, paths, sites, tally);
                }
                return tally;
            }));
            return kept.logLikelihood;
        }
    }

    private void draw(int index, Kept kept, SitePaths paths, int[][] sites, Tally tally) {
        Pruning.Pass pass = passes.get(index);
        int first = pass.component();
        int end = first + pass.lanes().components;
        if (!keepsAll
                && Arrays.stream(sites, first, end).flatMapToInt(Arrays::stream).sum() * COST_ALONE
                        < pass.places().length) {
            IntStream.range(first, end)
                    .forEach(component -> drawAlone(kept, paths, component, sites[component], tally));
            return;
        }
        kept.revisit(index, workspace -> {
            for (int component = first; component < end; component++) {
                int[] byPlace = sites[component];
                SiteProcess.Component own = kept.process.components().get(component);
                workspace.descent.draw(
                        new Descent.Pruned(
                                traced.get(index),
                                pass.lanes(),
                                workspace.pruning.partials,
                                0,
                                component - first,
                                workspace.pruning.lengths),
                        new JumpChain(own.system()),
                        own.rate(),
                        Arrays.stream(pass.places())
                                .map(place -> byPlace[place])
                                .toArray(),
                        tally);
            }
        });
    }

    /** In a large mixture, each component has so few sites that they are best pruned again one by one. */
    private void drawAlone(Kept kept, SitePaths paths, int component, int[] sites, Tally tally) {
        SiteProcess.Component own = kept.process.components().get(component);
        if (Arrays.stream(sites).allMatch(count -> count == 0)) {
            return;
        }
        try (Workspace workspace = Workspace.borrow()) {
            ProfilePruning pruning = workspace.profiles;
            pruning.steps.start(alphabet, List.of(own));
            pruning.steps.load(own.system());
            JumpChain chain = new JumpChain(own.system());
            for (int place = 0; place < sites.length; place++) {
                if (sites[place] > 0) {
                    ProfilePruning.Site site = ProfilePruning.Site.of(topology, order, patterns, members[place]);
                    pruning.prune(site, kept.lengths);
                    workspace.descent.draw(
                            pruning.view(site.trace(paths), 0), chain, own.rate(), new int[] {sites[place]}, tally);
                }
            }
        }
    }
}
