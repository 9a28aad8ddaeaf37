package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.varve.api.Parallel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A block of patterns that each have their own rate matrix. They share no repeats, and go through the tree one by one. */
final class ProfileBlock implements Block {
    /** The patterns that a thread takes at a time. */
    private static final int RUN = 64;

    private final Topology topology;
    private final int[] order;
    private final SitePatterns patterns;
    private final int[] members;
    private final List<BitSet> patternsByComponent;

    ProfileBlock(Topology topology, SitePatterns patterns, int[] members, List<BitSet> patternsByComponent) {
        this.topology = topology;
        this.patterns = patterns;
        this.members = members;
        this.patternsByComponent = patternsByComponent;
        order = PrunedTree.childrenFirst(topology);
    }

    @Override
    public long work() {
        return (long) members.length
                * topology.nodes()
                * patternsByComponent.size()
                * patterns.alphabet().states();
    }

    private int runs() {
        return (members.length + RUN - 1) / RUN;
    }

    private ProfilePruning.Site site(int place) {
        return ProfilePruning.Site.of(topology, order, patterns, members[place]);
    }

    /** What follows the pruning of each pattern, while its partials are at hand. */
    private interface Sequel {
        void run(Workspace workspace, int place, ProfilePruning.Site site);
    }

    private void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms, Sequel sequel) {
        terms.clearAll();
        Parallel.forEach(runs(), work(), run -> {
            try (Workspace workspace = Workspace.borrow()) {
                ProfilePruning pruning = workspace.profiles;
                pruning.steps.start(patterns.alphabet(), process);
                for (int place = run * RUN; place < Math.min(members.length, (run + 1) * RUN); place++) {
                    ProfilePruning.Site site = site(place);
                    pruning.steps.load(process.profiles().get(members[place]));
                    pruning.prune(site, lengths);
                    pruning.steps.report(terms, place);
                    leaveOutUnused(terms, place);
                    sequel.run(workspace, place, site);
                }
            }
        });
    }

    private void leaveOutUnused(SiteSums.Terms terms, int place) {
        for (int component = 0; component < patternsByComponent.size(); component++) {
            if (!patternsByComponent.get(component).get(members[place])) {
                terms.set(component, place, 0, 0);
            }
        }
    }

    @Override
    public void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms) {
        prune(lengths, process, terms, (workspace, place, site) -> {});
    }

    @Override
    public double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient) {
        double[][] shares = new double[runs()][gradient.length];
        prune(lengths, process, terms, (workspace, place, site) -> {
            if (terms.settle(place)) {
                double[] weights = new double[patternsByComponent.size()];
                Arrays.setAll(
                        weights, component -> patterns.weight(members[place]) * terms.posterior(component, place));
                workspace.profiles.differentiate(site.tree(), weights, shares[place / RUN]);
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
        int[][] sites = new int[patternsByComponent.size()][members.length];
        prune(lengths, process, terms, (workspace, place, site) -> {
            if (!terms.settle(place)) {
                return;
            }
            Tally tally = byRun.get(place / RUN);
            terms.drawComponents(place, tally.random, new double[sites.length], sites);
            SitePaths.Traced traced = site.trace(paths);
            JumpChain chain = new JumpChain(process.profiles().get(members[place]));
            for (int component = 0; component < sites.length; component++) {
                if (sites[component][place] > 0) {
                    workspace.descent.draw(
                            workspace.profiles.view(traced, component),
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
