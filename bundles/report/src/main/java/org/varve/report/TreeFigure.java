package org.varve.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.density.Range;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** A summary tree, with a line of fixed height for each taxon, so that it is as legible with 500 as with 5. */
final class TreeFigure {
    private static final Pattern HPD = Pattern.compile("height_95%_HPD=\\{([^,]+),([^}]+)}");
    private static final Pattern POSTERIOR = Pattern.compile("posterior=(" + Numbers.DECIMAL + ")");
    private static final Pattern HEIGHT = Pattern.compile("[&,]height=(" + Numbers.DECIMAL + ")");
    private static final double ROW = 20;

    /** A tree with more tips than a screen holds has its ages repeated, after every so many. */
    private static final int TIPS_PER_SCALE = 36;

    /** An internal node's number, its name or nothing, and the minima of its calibrations. */
    record Label(int number, String name, List<Double> minima) {}

    private final Svg svg;
    private final boolean narrow;
    /** Where the tips end, and where the tree begins below the key. */
    private final double right;

    private final double head;
    private final List<Tree.Node> nodes;
    private final double[] ys;
    private final double[] depths;
    private final double bottom;

    /** Where the ages are repeated. */
    private final List<Double> scales = new ArrayList<>();
    /** The ages of the tips that are not of today, by node. */
    private final Map<Integer, Double> fossils = new TreeMap<>();

    /** Each node at which a sampled ancestor lies on its sister's lineage, and that tip. */
    private final Map<Integer, Integer> ancestors = new TreeMap<>();

    private TreeFigure(Tree tree, boolean narrow) {
        this.narrow = narrow;
        nodes = tree.nodes();
        double names = 14
                + nodes.stream()
                        .filter(Tree.Node::isTip)
                        .mapToDouble(tip -> Svg.width(name(tip)))
                        .max()
                        .orElseThrow();
        right = narrow ? Figure.NARROW - names : 600;
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).isTip() && height(i) > 0) {
                fossils.put(i, height(i));
            }
            for (int child : nodes.get(i).children()) {
                if (fossils.containsKey(child) && height(child) == height(i) && !ancestors.containsKey(i)) {
                    ancestors.put(i, child);
                }
            }
        }
        head = (narrow ? 44 : 30) + (fossils.isEmpty() ? 0 : narrow ? 28 : 14);
        svg = new Svg(right + names);
        ys = new double[nodes.size()];
        depths = new double[nodes.size()];
        // A node stands in the gap after its first child's tips. No other has that level, so no labels or marks
        // collide.
        double[] ends = new double[nodes.size()];
        int tips = 0;
        long all = nodes.stream().filter(Tree.Node::isTip).count();
        for (int i = 0; i < ys.length; i++) {
            List<Integer> children = nodes.get(i).children();
            if (children.isEmpty() && tips % TIPS_PER_SCALE == 0 && all - tips > TIPS_PER_SCALE) {
                scales.add(head + ROW * (tips + scales.size() + 0.5));
            }
            ends[i] = children.isEmpty()
                    ? head + ROW * (++tips + scales.size())
                    : ends[children.get(children.size() - 1)];
            ys[i] = children.isEmpty() ? ends[i] - ROW / 2 : ends[children.get(0)];
            if (ancestors.containsKey(i)) {
                ys[i] = ys[children.get(children.get(0).equals(ancestors.get(i)) ? 1 : 0)];
            }
        }
        for (int i = ys.length - 1; i >= 0; i--) {
            for (int child : nodes.get(i).children()) {
                depths[child] = depths[i] + nodes.get(child).length();
            }
        }
        bottom = head + ROW * (tips + scales.size()) + 4;
    }

    /** The age that a node's comment states, or 0. */
    private double height(int node) {
        return HEIGHT.matcher(nodes.get(node).comment())
                .results()
                .mapToDouble(found -> Numbers.parse(found.group(1)))
                .findFirst()
                .orElse(0);
    }

    static Figure chronogram(Tree tree, Map<Integer, Label> labels, boolean inMa) {
        return Figure.of(narrow -> new TreeFigure(tree, narrow).drawDated(labels, inMa));
    }

    static Figure phylogram(Tree tree) {
        return Figure.of(narrow -> new TreeFigure(tree, narrow).drawUnrooted());
    }

    private String drawUnrooted() {
        Axis x = new Axis(0, Arrays.stream(depths).max().orElseThrow(), 30, right);
        drawBranches(x.at(depths), x.at(depths), Map.of());
        drawScales(x);
        x.drawAcross(svg, bottom, "Substitutions per site");
        return svg.finish(bottom + 40);
    }

    private String drawDated(Map<Integer, Label> labels, boolean inMa) {
        double height = fossils.isEmpty() ? Arrays.stream(depths).max().orElseThrow() : height(depths.length - 1);
        Map<Integer, Range> bars = new TreeMap<>();
        IntStream.range(0, ys.length)
                .forEach(i -> HPD.matcher(nodes.get(i).comment())
                        .results()
                        .forEach(hpd ->
                                bars.put(i, new Range(Numbers.parse(hpd.group(1)), Numbers.parse(hpd.group(2))))));
        Axis x = new Axis(
                0,
                1.03
                        * Math.max(
                                height,
                                bars.values().stream()
                                        .mapToDouble(Range::max)
                                        .max()
                                        .orElse(0)),
                right,
                14);
        TimeScale.draw(svg, x, head, bottom, inMa);
        if (!scales.isEmpty()) {
            Arrays.stream(x.ticksAcross(0))
                    .map(x::at)
                    .forEach(at -> svg.box(at - 0.5, at + 0.5, head, bottom - head, Svg.FAINT, "0.4"));
        }
        bars.keySet().removeAll(ancestors.keySet());
        bars.forEach((node, hpd) -> svg.box(
                x.at(hpd.min()),
                x.at(hpd.max()),
                ys[node] - 3,
                6,
                Svg.colour(fossils.containsKey(node) ? FossilFigures.SERIES : 0),
                "0.45"));
        // A file's lengths cannot be negative, so with fossils they need not add up to the ages.
        double[] xs = IntStream.range(0, ys.length)
                .mapToDouble(node -> x.at(fossils.isEmpty() ? height - depths[node] : height(node)))
                .toArray();
        double[] names = xs.clone();
        fossils.forEach((tip, age) -> names[tip] =
                x.at(Math.min(age, bars.getOrDefault(tip, new Range(age, age)).min())));
        labels.forEach((node, label) -> label.minima.forEach(minimum -> {
            double at = x.at(Math.min(x.max(), minimum));
            svg.line(xs[node], ys[node], at, ys[node], Svg.colour(1));
            svg.mark(at, ys[node], 1);
        }));
        drawBranches(xs, names, labels);
        drawScales(x);
        if (!fossils.isEmpty()) {
            drawFossils(xs);
        }
        svg.box(14, 40, 9, 6, Svg.colour(0), "0.45");
        svg.text(46, 12, "start", "95% HPD interval");
        if (labels.values().stream().anyMatch(label -> !label.minima.isEmpty())) {
            svg.mark(narrow ? 20 : 170, narrow ? 26 : 12, 1);
            svg.text(narrow ? 30 : 180, narrow ? 26 : 12, "start", "Minimum of a calibration, joined to its node");
        }
        return svg.finish(bottom + 56);
    }

    private void drawScales(Axis x) {
        for (double y : scales) {
            for (double tick : x.ticksAcross(0)) {
                svg.tag(x.at(tick), y + 2, Numbers.rounded(tick, 7));
            }
        }
    }

    private void drawFossils(double[] xs) {
        ancestors.forEach((node, tip) -> {
            svg.line(xs[node], ys[node], xs[node], ys[tip], Svg.colour(FossilFigures.SERIES));
            svg.mark(xs[node], ys[node], FossilFigures.SERIES);
        });
        double y = narrow ? 40 : 26;
        svg.box(14, 40, y - 3, 6, Svg.colour(FossilFigures.SERIES), "0.45");
        svg.text(46, y, "start", "The same for a tip");
        if (!ancestors.isEmpty()) {
            svg.mark(narrow ? 20 : 170, head - 18, FossilFigures.SERIES);
            svg.text(narrow ? 30 : 180, head - 18, "start", "A fossil that is probably an ancestor");
        }
    }

    /** {@code names} are where the tips' names may begin. */
    private void drawBranches(double[] xs, double[] names, Map<Integer, Label> labels) {
        for (int i = 0; i < xs.length; i++) {
            Tree.Node node = nodes.get(i);
            if (node.isTip()) {
                svg.text(names[i] + 6, ys[i], "start", name(node));
                continue;
            }
            List<Integer> children = node.children().stream()
                    .filter(child -> !ancestors.containsValue(child))
                    .toList();
            svg.line(xs[i], ys[children.get(0)], xs[i], ys[children.get(children.size() - 1)], Svg.INK);
            for (int child : children) {
                svg.line(xs[i], ys[child], xs[child], ys[child], Svg.INK);
            }
        }
        for (int i = 0; i < xs.length; i++) {
            Label label = labels.get(i);
            String text = Stream.concat(
                            label == null
                                    ? Stream.of()
                                    : Stream.of(
                                            Svg.shortened(label.name.replace('_', ' '), narrow ? 14 : 32),
                                            Integer.toString(label.number)),
                            POSTERIOR
                                    .matcher(nodes.get(i).comment())
                                    .results()
                                    .map(posterior -> Numbers.parse(posterior.group(1)))
                                    .filter(posterior -> posterior < 0.95)
                                    .map(posterior -> label == null
                                            ? Numbers.fixed(posterior, 2)
                                            : "(" + Numbers.fixed(posterior, 2) + ")"))
                    .collect(Collectors.joining(" "))
                    .strip();
            if (!text.isEmpty() && !ancestors.containsKey(i)) {
                svg.label(Math.max(xs[i] - 3, Svg.width(text) + 2), ys[i] - 9, text);
            }
        }
    }

    /** On a phone a long name loses its middle, since names in one genus differ at their ends. */
    private String name(Tree.Node tip) {
        String name = Svg.shortened(tip.label().replace('_', ' '), 80);
        return narrow && name.codePointCount(0, name.length()) > 21
                ? Svg.shortened(name, 9) + name.substring(name.offsetByCodePoints(name.length(), -12))
                : name;
    }
}
