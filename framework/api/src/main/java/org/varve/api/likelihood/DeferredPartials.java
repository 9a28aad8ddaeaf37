package org.varve.api.likelihood;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Steps of pruning for a backend that keeps no partials: they are noted, and the whole tree is evaluated at the end. */
final class DeferredPartials implements PartialsKernel {
    private record Subtree(int taxon, List<Subtree> children, double length) {}

    private final LikelihoodKernel whole;
    private final Taxa taxa;
    private final Map<Integer, Subtree> buffers = new HashMap<>();

    DeferredPartials(LikelihoodKernel whole, int tips) {
        this.whole = whole;
        taxa = new Taxa(IntStream.range(0, tips).mapToObj(Integer::toString).toList());
    }

    private Subtree get(int buffer) {
        return requireNonNull(buffers.get(buffer));
    }

    private Subtree joined(int first, int second, double length) {
        Subtree one = get(first);
        return second == NONE
                ? new Subtree(one.taxon, one.children, one.length + length)
                : new Subtree(-1, List.of(one, get(second)), length);
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        buffers.put(target, new Subtree(taxon, List.of(), length));
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        buffers.put(target, joined(first, second, length));
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {
        int tips = taxa.size();
        int[][] children = new int[2][tips - 1];
        double[] lengths = new double[2 * tips - 1];
        // Forks are numbered from the root down, in the order in which they are met.
        List<Subtree> forks =
                new ArrayList<>(List.of(new Subtree(-1, List.of(get(first), joined(second, third, 0)), 0)));
        for (int i = 0; i < forks.size(); i++) {
            for (int side = 0; side < 2; side++) {
                Subtree child = forks.get(i).children.get(side);
                int node = child.taxon >= 0 ? child.taxon : 2 * tips - 2 - forks.size();
                if (child.taxon < 0) {
                    forks.add(child);
                }
                children[side][tips - 2 - i] = node;
                lengths[node] = child.length;
            }
        }
        return whole.logLikelihood(new Topology(taxa, children[0], children[1]), lengths, process);
    }

    @Override
    public void close() {
        whole.close();
    }
}
