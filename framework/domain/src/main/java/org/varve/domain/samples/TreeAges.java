package org.varve.domain.samples;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** The node ages of a dated tree from any program. */
public final class TreeAges {
    private static final Pattern CLOCK_RATE =
            Pattern.compile("clockrate\\s*=\\s*(" + Numbers.DECIMAL + ")", Pattern.CASE_INSENSITIVE);
    private static final Pattern MEAN_AGE = Pattern.compile("[&,]age_mean=(" + Numbers.DECIMAL + ")");

    /** Tips within this share of the tree's height count as living; files round their lengths. */
    private static final double ROUNDING = 0.005;

    private TreeAges() {}

    /** Whether at least half of the tips, and two, are equally far from the root. The others may be fossils. */
    public static boolean isDated(Tree.Resolution resolution) {
        Topology topology = resolution.topology();
        double[] ages = fromLengths(resolution);
        long living = Arrays.stream(ages, 0, topology.tips())
                .filter(age -> age <= ROUNDING * ages[topology.root()])
                .count();
        return ages[topology.root()] > 0 && living >= Math.max(2, topology.tips() / 2.0);
    }

    /** By the resolution's nodes. MrBayes writes lengths in substitutions, with the clock rate or the ages in comments. */
    public static double[] of(Tree tree, Tree.Resolution resolution) {
        double[] ages = fromLengths(resolution);
        List<Matcher> annotated = tree.nodes().stream()
                .map(node -> MEAN_AGE.matcher(node.comment()))
                .toList();
        if (annotated.stream().allMatch(Matcher::find)) {
            Topology topology = resolution.topology();
            Arrays.fill(ages, Double.NaN);
            IntStream.range(0, annotated.size())
                    .forEach(i -> ages[resolution.nodeOf()[i]] =
                            Double.parseDouble(annotated.get(i).group(1)));
            for (int node = topology.root(); node >= 0; node--) {
                ages[node] = Double.isNaN(ages[node]) ? ages[topology.parent(node)] : ages[node];
            }
            return ages;
        }
        if (!isDated(resolution)) {
            throw new InputException(
                    "The tree is not dated: it lacks branch lengths, or its tips are not equally far from its root.",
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
                && Arrays.stream(ages, 0, resolution.topology().tips()).allMatch(age -> age <= ROUNDING * height);
    }

    private static double[] fromLengths(Tree.Resolution resolution) {
        Topology topology = resolution.topology();
        double[] depths = new double[topology.nodes()];
        for (int node = topology.root() - 1; node >= 0; node--) {
            depths[node] = depths[topology.parent(node)] + resolution.lengths()[node];
        }
        double height = Arrays.stream(depths).max().orElseThrow();
        return Arrays.stream(depths).map(depth -> height - depth).toArray();
    }
}
