package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/**
 * Partials that are kept between steps. Steps wait until a likelihood is asked for, and then each block of patterns takes
 * them all while it is in cache. A tip's partials are quicker to compute again than to fetch, so only its matrices are kept.
 */
final class VectorPartials implements PartialsKernel {
    /** The entries of one buffer in one block: 128 KiB. */
    private static final int BLOCK_ENTRIES = 16_384;

    private static final int FEWEST_PATTERNS = 128;
    private static final int MOST_WAITING = 256;

    /** A buffer that a step reads or, if it has matrices, a taxon at the far end of its branch. */
    record Subtree(int index, double[][] matrices) {
        static final Subtree NOTHING = new Subtree(NONE, new double[0][]);

        boolean isTip() {
            return matrices.length > 0;
        }
    }

    /** Two subtrees, carried across a branch by one matrix for each category. */
    record Join(int target, Subtree first, Subtree second, double[][] matrices) {}

    private final long work;
    private final PartialsBlock[] blocks;
    private final double[] terms;
    private final Subtree[] contents;
    private final StepMatrices matrices;
    private final List<Join> waiting = new ArrayList<>();

    VectorPartials(SitePatterns patterns, int categories, int buffers) {
        int states = patterns.alphabet().states();
        work = (long) patterns.count() * categories * states * states / 64;
        int[] order = IntStream.range(0, patterns.count())
                .boxed()
                .sorted(Comparator.comparingInt(patterns::weight))
                .mapToInt(Integer::intValue)
                .toArray();
        int size = Math.max(FEWEST_PATTERNS, BLOCK_ENTRIES / (states * categories)) / 8 * 8;
        blocks = IntStream.iterate(0, from -> from < order.length, from -> from + size)
                .mapToObj(from -> new PartialsBlock(
                        patterns,
                        Arrays.copyOfRange(order, from, Math.min(order.length, from + size)),
                        categories,
                        buffers))
                .toArray(PartialsBlock[]::new);
        terms = new double[blocks.length];
        contents = new Subtree[buffers];
        matrices = new StepMatrices(states);
    }

    private Subtree read(int buffer) {
        return buffer == NONE ? Subtree.NOTHING : contents[buffer];
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        contents[target] = new Subtree(taxon, matrices.of(process, length));
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        waiting.add(new Join(target, read(first), read(second), matrices.of(process, length)));
        contents[target] = new Subtree(target, Subtree.NOTHING.matrices);
        if (waiting.size() == MOST_WAITING) {
            takeSteps(block -> {});
        }
    }

    private void takeSteps(IntConsumer then) {
        Parallel.forEach(blocks.length, work * (waiting.size() + 1), block -> {
            for (Join join : waiting) {
                blocks[block].join(join);
            }
            then.accept(block);
        });
        waiting.clear();
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {
        takeSteps(block -> terms[block] = blocks[block].logLikelihood(read(first), read(second), read(third), process));
        double sum = 0;
        for (double term : terms) {
            sum += term;
        }
        return sum;
    }

    @Override
    public void close() {
        waiting.clear();
    }
}
