package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A block of patterns that each have their own rate matrix. They share no repeats, and go through the tree one by one. */
final class ProfileBlock implements Block {
    /** The patterns that a thread takes at a time. */
    private static final int RUN = 64;

    /** A pattern on the tree of the taxa that it has. */
    record Site(PrunedTree tree, SitePatterns patterns, int pattern) {
        int code(int step) {
            return patterns.code(pattern, tree.nodes[step]);
        }

        /** Every step has one class. */
        SitePaths.Traced trace(SitePaths paths) {
            int[][] pairs = new int[tree.steps][];
            for (int step = 0; step < pairs.length; step++) {
                pairs[step] = new int[] {tree.isTip(step) ? code(step) << 16 : 0};
            }
            return paths.trace(tree, pairs);
        }
    }

    private final Topology topology;
    private final int[] upward;
    private final int[] ofHistories;
    private final SitePatterns patterns;
    private final int[] members;

    /** By place, the components that count for it. */
    private final int[][] components;

    /** By place, the taxa that have data. */
    private final BitSet[] taxa;

    ProfileBlock(Topology topology, SitePatterns patterns, int[] members, List<BitSet> patternsByComponent) {
        this.topology = topology;
        this.patterns = patterns;
        this.members = members;
        components = Arrays.stream(members)
                .mapToObj(pattern -> IntStream.range(0, patternsByComponent.size())
                        .filter(component -> patternsByComponent.get(component).get(pattern))
                        .toArray())
                .toArray(int[][]::new);
        taxa = Arrays.stream(members)
                .mapToObj(pattern -> PrunedTree.observed(patterns, pattern))
                .toArray(BitSet[]::new);
        upward = PrunedTree.deepestFirst(topology);
        ofHistories = PrunedTree.childrenFirst(topology);
    }

    @Override
    public long work() {
        return Arrays.stream(components).mapToLong(own -> own.length).sum()
                * topology.nodes()
                * patterns.alphabet().states();
    }

    private int runs() {
        return (members.length + RUN - 1) / RUN;
    }

    private Site site(int place) {
        return new Site(new PrunedTree(topology, ofHistories, taxa[place]), patterns, members[place]);
    }

    /** What follows the pruning of each pattern, while its partials are at hand. */
    private interface Sequel {
        void run(Workspace workspace, int place, ProfileRows rows);
    }

    private void prune(
            double[] lengths, SiteProcess process, SiteSums.Terms terms, boolean forDerivatives, Sequel sequel) {
        terms.clearAll();
        Parallel.forEach(runs(), work(), run -> {
            try (Workspace workspace = Workspace.borrow()) {
                ProfilePruning pruning = workspace.profiles;
                pruning.start(patterns.alphabet(), forDerivatives);
                PrunedTree tree = null;
                @Nullable
                ProfileRows[] byRates = new ProfileRows[process.components().size() + 1];
                for (int place = run * RUN; place < Math.min(members.length, (run + 1) * RUN); place++) {
                    int[] own = components[place];
                    double[] rates = new double[own.length];
                    Arrays.setAll(rates, i -> process.components().get(own[i]).rate());
                    if (tree == null || !taxa[place].equals(taxa[place - 1])) {
                        tree = new PrunedTree(topology, upward, taxa[place]);
                        pruning.measure(tree, lengths);
                        Arrays.fill(byRates, null);
                    }
                    ProfileRows rows = byRates[own.length];
                    if (rows == null) {
                        rows = new ProfileRows(tree, own.length);
                        byRates[own.length] = rows;
                    }
                    pruning.prune(
                            new Site(tree, patterns, members[place]),
                            rows,
                            process.profiles().get(members[place]),
                            rates);
                    for (int i = 0; i < own.length; i++) {
                        terms.set(own[i], place, pruning.values[i], pruning.exponents[i]);
                    }
                    sequel.run(workspace, place, rows);
                }
            }
        });
    }

    @Override
    public void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms) {
        prune(lengths, process, terms, false, (workspace, place, rows) -> {});
    }

    @Override
    public double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient) {
        double[][] shares = new double[runs()][gradient.length];
        prune(lengths, process, terms, true, (workspace, place, rows) -> {
            if (terms.settle(place)) {
                double[] weights = new double[components[place].length];
                Arrays.setAll(
                        weights, i -> patterns.weight(members[place]) * terms.posterior(components[place][i], place));
                workspace.profiles.differentiate(
                        rows, process.profiles().get(members[place]), weights, shares[place / RUN]);
            }
        });
        Block.addAll(shares, gradient);
        return terms.logLikelihood();
    }

    @Override
    public void trace(SitePaths paths) {
        for (int place = 0; place < members.length; place++) {
            site(place).trace(paths);
        }
    }

    @Override
    public double draw(
            SitePaths paths,
            double[] lengths,
            SiteProcess process,
            SiteSums.Terms terms,
            SplittableRandom random,
            List<Tally> tallies) {
        List<Tally> byRun = Tally.streams(random, runs()).stream()
                .map(stream -> new Tally(paths, stream))
                .toList();
        int[][] sites = new int[process.components().size()][members.length];
        prune(lengths, process, terms, false, (workspace, place, rows) -> {
            if (!terms.settle(place)) {
                return;
            }
            Tally tally = byRun.get(place / RUN);
            terms.drawComponents(place, tally.random, new double[sites.length], sites);
            SitePaths.Traced traced = site(place).trace(paths);
            JumpChain chain = new JumpChain(process.profiles().get(members[place]));
            for (int i = 0; i < components[place].length; i++) {
                int component = components[place][i];
                if (sites[component][place] > 0) {
                    workspace.descent.draw(
                            workspace.profiles.view(rows.tree, traced, i),
                            chain,
                            process.components().get(component).rate(),
                            new int[] {sites[component][place]},
                            tally);
                }
            }
        });
        tallies.addAll(byRun);
        return terms.logLikelihood();
    }
}
