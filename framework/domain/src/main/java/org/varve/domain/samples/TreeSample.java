package org.varve.domain.samples;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.statistics.MonteCarlo;

/** Trees on one set of taxa, from one or more chains, that can be gone through again and again. */
public interface TreeSample {
    /** What the trees are. */
    enum Kind {
        /** In the form of {@link IndexedTree#unrooted}. */
        UNROOTED,
        ROOTED,
        /** Rooted, with durations for lengths. */
        DATED
    }

    Taxa taxa();

    Kind kind();

    /** How many trees each chain has. */
    int[] sizes();

    /** Passes on each tree with its number, chain after chain. */
    void forEach(ObjIntConsumer<IndexedTree> consumer);

    default boolean isRooted() {
        return kind() != Kind.UNROOTED;
    }

    default int size() {
        return Arrays.stream(sizes()).sum();
    }

    /** Whether the trees count by weights, and so are no draws of a chain. */
    default boolean isWeighted() {
        return false;
    }

    default double weight(int number) {
        return 1;
    }

    /** The weight of some trees together, which is their number if they are not weighted. */
    default double weight(BitSet selected) {
        return isWeighted() ? selected.stream().mapToDouble(this::weight).sum() : selected.cardinality();
    }

    default double totalWeight() {
        return isWeighted()
                ? IntStream.range(0, size()).mapToDouble(this::weight).sum()
                : size();
    }

    /** The share of each chain that is among these trees. */
    default double[] shareByChain(BitSet selected) {
        int[] sizes = sizes();
        double[] shares = new double[sizes.length];
        for (int chain = 0, first = 0; chain < sizes.length; first += sizes[chain++]) {
            BitSet own = new BitSet();
            own.set(first, first + sizes[chain]);
            double whole = weight(own);
            own.and(selected);
            shares[chain] = weight(own) / whole;
        }
        return shares;
    }

    /** A figure of each tree's number, by chain. */
    default double[][] byChain(IntToDoubleFunction figure) {
        int[] sizes = sizes();
        double[][] series = new double[sizes.length][];
        for (int chain = 0, first = 0; chain < sizes.length; first += sizes[chain++]) {
            series[chain] = IntStream.range(first, first + sizes[chain])
                    .mapToDouble(figure)
                    .toArray();
        }
        return series;
    }

    /** The numbers of the trees that pass a test. */
    default BitSet select(Predicate<IndexedTree> test) {
        BitSet selected = new BitSet();
        forEach((tree, number) -> selected.set(number, test.test(tree)));
        return selected;
    }

    /** The share of the trees that are among these. Weights say nothing of its error. */
    default MonteCarlo share(BitSet selected) {
        return isWeighted()
                ? new MonteCarlo(weight(selected) / totalWeight(), Double.NaN, Double.NaN)
                : MonteCarlo.of(byChain(number -> selected.get(number) ? 1 : 0));
    }

    /** The draws of a run. */
    static TreeSample of(Model model, List<List<Draw>> chains) {
        List<IndexedTree> trees = chains.stream()
                .flatMap(List::stream)
                .map(draw -> model.isDated() ? draw.tree() : draw.tree().unrooted())
                .toList();
        return new Held(
                model.taxa(),
                model.isDated() ? Kind.DATED : Kind.UNROOTED,
                chains.stream().mapToInt(List::size).toArray(),
                trees);
    }

    /** A sample in memory. */
    record Held(Taxa taxa, Kind kind, int[] sizes, List<IndexedTree> trees) implements TreeSample {
        @Override
        public void forEach(ObjIntConsumer<IndexedTree> consumer) {
            IntStream.range(0, trees.size()).forEach(number -> consumer.accept(trees.get(number), number));
        }
    }
}
