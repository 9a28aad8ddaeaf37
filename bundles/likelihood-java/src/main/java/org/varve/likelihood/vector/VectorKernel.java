package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The likelihood of one partition. It plans again whenever it is given another topology. Idle threads take some of its blocks. */
final class VectorKernel implements LikelihoodKernel {
    /** Larger blocks find more repeats, but leave the second cache. */
    private static final int MOST_PATTERNS = 2048;

    private static final int FEWEST_PATTERNS = 128;

    /** Of tips times states times patterns, with which a gradient's memory grows. */
    private static final int MOST_ENTRIES = 1 << 24;

    private final SitePatterns patterns;
    private final List<BitSet> patternsByComponent;
    private final List<SiteSums> sums;
    private final long mostKept;
    private @Nullable Topology planned;
    private boolean plannedProfiles;
    private List<Block> blocks = List.of();
    private @Nullable SitePaths paths;
    private long work;

    /** Each component counts only for its own patterns, with these factors if there are any. A block keeps at most so many entries of partials. */
    private VectorKernel(SitePatterns patterns, List<BitSet> patternsByComponent, double[][] factors, long mostKept) {
        this.mostKept = mostKept;
        this.patterns = patterns;
        this.patternsByComponent = patternsByComponent;
        int size = Math.max(
                FEWEST_PATTERNS,
                Math.min(
                        MOST_PATTERNS,
                        MOST_ENTRIES / (patterns.taxa() * patterns.alphabet().states())));
        // The fewer patterns the largest component has, the larger a block can be.
        int largest = patternsByComponent.stream().mapToInt(BitSet::cardinality).reduce(1, Math::max);
        long stretched = Math.max(size, (long) size * patterns.count() / largest);
        sums = SiteSums.inBlocks(
                patterns, (int) Math.min(RepeatPlan.MOST_PATTERNS, stretched), patternsByComponent.size(), factors);
    }

    static VectorKernel whole(SitePatterns patterns, int components, long mostKept) {
        BitSet all = new BitSet();
        all.set(0, patterns.count());
        return new VectorKernel(patterns, Collections.nCopies(components, all), SiteSums.NO_FACTORS, mostKept);
    }

    static VectorKernel restricted(SitePatterns patterns, double[][] factors, long mostKept) {
        List<BitSet> used = Arrays.stream(factors)
                .map(own -> IntStream.range(0, own.length)
                        .filter(pattern -> own[pattern] > 0)
                        .collect(BitSet::new, BitSet::set, BitSet::or))
                .toList();
        return new VectorKernel(patterns, used, factors, mostKept);
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        return sumOverBlocks(topology, process, (block, terms) -> {
            blocks.get(block).prune(lengths, process, terms);
            return terms.logLikelihood();
        });
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        double[][] shares = new double[sums.size()][gradient.length];
        double total = sumOverBlocks(
                topology,
                process,
                (block, terms) -> blocks.get(block).differentiate(lengths, process, terms, shares[block]));
        Arrays.fill(gradient, Double.isFinite(total) ? 0 : Double.NaN);
        Block.addAll(shares, gradient);
        return total;
    }

    @Override
    public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        double[][] logs = new double[patternsByComponent.size()][patterns.count()];
        sumOverBlocks(topology, process, (block, terms) -> {
            blocks.get(block).prune(lengths, process, terms);
            terms.writeLogs(logs);
            return 0;
        });
        return new PatternLikelihoods(patterns, process, logs);
    }

    @Override
    public boolean drawsSubstitutions(SiteProcess process) {
        return true;
    }

    @Override
    public SubstitutionCounts drawSubstitutions(Topology topology, double[] lengths, SiteProcess process, long seed) {
        plan(topology, !process.profiles().isEmpty());
        SitePaths known = paths == null ? trace(topology) : paths;
        List<SplittableRandom> streams = Tally.streams(new SplittableRandom(seed), sums.size());
        List<List<Tally>> tallies =
                Stream.<List<Tally>>generate(ArrayList::new).limit(sums.size()).toList();
        double logLikelihood = sumOverBlocks(
                topology,
                process,
                (block, terms) ->
                        blocks.get(block).draw(known, lengths, process, terms, streams.get(block), tallies.get(block)));
        return Tally.sum(
                known.branches(), tallies.stream().flatMap(List::stream).toList(), logLikelihood);
    }

    private SitePaths trace(Topology topology) {
        SitePaths traced = new SitePaths(topology, patterns.alphabet());
        blocks.forEach(block -> block.trace(traced));
        paths = traced;
        return traced;
    }

    private interface BlockTask {
        double run(int block, SiteSums.Terms terms);
    }

    private double sumOverBlocks(Topology topology, SiteProcess process, BlockTask task) {
        process.requireShape(patterns, patternsByComponent.size());
        plan(topology, !process.profiles().isEmpty());
        double[] results = new double[sums.size()];
        Parallel.forEach(results.length, work, block -> {
            try (Workspace workspace = Workspace.borrow()) {
                results[block] = task.run(block, sums.get(block).termsIn(workspace, process));
            }
        });
        return Block.sum(results);
    }

    private void plan(Topology topology, boolean profiles) {
        if (!topology.equals(planned) || profiles != plannedProfiles) {
            Block[] made = new Block[sums.size()];
            Parallel.forEach(
                    made.length,
                    (long) patterns.count() * topology.nodes(),
                    block -> made[block] = profiles
                            ? new ProfileBlock(topology, patterns, sums.get(block).members, patternsByComponent)
                            : new RepeatBlock(
                                    topology, patterns, sums.get(block).members, patternsByComponent, mostKept));
            blocks = List.of(made);
            work = blocks.stream().mapToLong(Block::work).sum();
            planned = topology;
            paths = null;
            plannedProfiles = profiles;
        }
    }

    @Override
    public void close() {
        planned = null;
        blocks = List.of();
    }
}
