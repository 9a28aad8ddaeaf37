package org.varve.domain.samples;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** The node ages of a dated tree from any program. */
public final class TreeAges {
    private static final Pattern CLOCK_RATE =
            Pattern.compile("clockrate\\s*=\\s*(" + Numbers.DECIMAL + ")", Pattern.CASE_INSENSITIVE);
    private static final Pattern MEAN_AGE = Pattern.compile("[&,]age_mean=(" + Numbers.DECIMAL + ")");

    private TreeAges() {}

    /** Whether some tips are equally far from the root, as living taxa are. The others may be fossils. */
    public static boolean isDated(Tree.Resolution resolution) {
        IndexedTree tree = IndexedTree.of(resolution.topology(), resolution.lengths());
        return TimeTrees.hasLivingTips(tree, TimeTrees.ages(tree));
    }

    /** The ages that MrBayes notes on every node of its consensus tree, whose lengths are in substitutions. */
    static Optional<double[]> annotated(Tree tree) {
        double[] ages = new double[tree.nodes().size()];
        for (int i = 0; i < ages.length; i++) {
            Matcher age = MEAN_AGE.matcher(tree.nodes().get(i).comment());
            if (!age.find()) {
                return Optional.empty();
            }
            ages[i] = Double.parseDouble(age.group(1));
        }
        return Optional.of(ages);
    }

    /** By the resolution's nodes. MrBayes writes lengths in substitutions, with the clock rate or the ages in comments. */
    public static double[] of(Tree tree, Tree.Resolution resolution) {
        double[] ages = fromLengths(resolution);
        Optional<double[]> annotated = annotated(tree);
        if (annotated.isPresent()) {
            Topology topology = resolution.topology();
            Arrays.fill(ages, Double.NaN);
            IntStream.range(0, tree.nodes().size())
                    .forEach(i -> ages[resolution.nodeOf()[i]] = annotated.get()[i]);
            for (int node = topology.root(); node >= 0; node--) {
                ages[node] = Double.isNaN(ages[node]) ? ages[topology.parent(node)] : ages[node];
            }
            return ages;
        }
        if (!isDated(resolution)) {
            throw new InputException(
                    "The tree is not dated: it lacks branch lengths, or no two of its tips are equally far from its root.",
                    "Give a tree whose branch lengths are times.");
        }
        double perUnit = lengthPerUnit(tree);
        return Arrays.stream(ages).map(age -> age / perUnit).toArray();
    }

    /** MrBayes's clock rate, or else 1. */
    public static double lengthPerUnit(Tree tree) {
        Matcher rate = CLOCK_RATE.matcher(tree.comment());
        return rate.find() ? Numbers.parsePositive(rate.group(1)) : 1;
    }

    /** Whether all the tips are equally far from the root. */
    public static boolean isUltrametric(Tree.Resolution resolution) {
        double[] ages = fromLengths(resolution);
        double height = ages[ages.length - 1];
        // A star of equal lengths says nothing of a root.
        return Arrays.stream(resolution.lengths()).distinct().count() > 2
                && Arrays.stream(ages, 0, resolution.topology().tips())
                        .allMatch(age -> age <= TimeTrees.ROUNDING * height);
    }

    private static double[] fromLengths(Tree.Resolution resolution) {
        return TimeTrees.ages(IndexedTree.of(resolution.topology(), resolution.lengths()));
    }
}
