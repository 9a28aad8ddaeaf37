package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/**
 * Partials that are kept between steps. Steps wait until a likelihood is asked for, and then each block of patterns takes
 * them all while it is in cache.
 */
final class VectorPartials implements PartialsKernel {
    private static final int MOST_PATTERNS = 1024;
    private static final int MOST_WAITING = 512;

    /** Fills a buffer from a taxon or, if that is {@link #NONE}, from one or two other buffers. */
    record Step(int target, int taxon, int first, int second, double length) {}

    /** The buffers of one block. */
    interface Buffers {
        void take(List<Step> steps, SiteProcess process);

        /** Takes some steps, and writes the terms of the tree in which up to three buffers meet. */
        void finish(List<Step> steps, int first, int second, int third, SiteProcess process, SiteSums.Terms terms);
    }

    private final SitePatterns patterns;
    private final int components;
    private final List<SiteSums> sums;
    private final double[] results;
    private final long work;

    /** The buffers that the caller knows are followed by one of the kernel's own. */
    private final int spare;

    private final List<Step> waiting = new ArrayList<>();
    private List<Buffers> blocks = List.of();
    private @Nullable SiteProcess current;

    VectorPartials(SitePatterns patterns, int components, int buffers) {
        this.patterns = patterns;
        this.components = components;
        spare = buffers;
        sums = SiteSums.inBlocks(patterns, MOST_PATTERNS, components, SiteSums.NO_FACTORS);
        results = new double[sums.size()];
        int states = patterns.alphabet().states();
        work = (long) patterns.count() * components * states * states / 64;
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        add(new Step(target, taxon, NONE, NONE, length), process);
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        if (target == first || target == second) {
            add(new Step(spare, NONE, first, second, length), process);
            add(new Step(target, NONE, spare, NONE, 0), process);
        } else {
            add(new Step(target, NONE, first == NONE ? second : first, first == NONE ? NONE : second, length), process);
        }
    }

    private void add(Step step, SiteProcess process) {
        use(process);
        waiting.add(step);
        if (waiting.size() == MOST_WAITING) {
            takeSteps(process);
        }
    }

    @SuppressWarnings("ReferenceEquality") // a process is never written
    private void use(SiteProcess process) {
        SiteProcess last = current;
        if (process == last) {
            return;
        }
        process.requireShape(patterns, components);
        if (last != null && !waiting.isEmpty()) {
            takeSteps(last);
        }
        if (last == null || last.profiles().isEmpty() != process.profiles().isEmpty()) {
            blocks = sums.stream()
                    .map(block -> process.profiles().isEmpty()
                            ? new RepeatBuffers(patterns, block.members, components, spare + 1)
                            : new ProfileBuffers(patterns, block.members, spare + 1))
                    .toList();
        }
        current = process;
    }

    private void takeSteps(SiteProcess process) {
        Parallel.forEach(
                blocks.size(), work * waiting.size(), block -> blocks.get(block).take(waiting, process));
        waiting.clear();
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {

        use(process);
        Parallel.forEach(blocks.size(), work * (waiting.size() + 1), block -> {
            try (Workspace workspace = Workspace.borrow()) {
                SiteSums.Terms terms = sums.get(block).termsIn(workspace, process);
                blocks.get(block).finish(waiting, first, second, third, process, terms);
                results[block] = terms.logLikelihood();
            }
        });
        waiting.clear();
        return Block.sum(results);
    }

    @Override
    public void close() {
        waiting.clear();
        blocks = List.of();
        current = null;
    }
}
