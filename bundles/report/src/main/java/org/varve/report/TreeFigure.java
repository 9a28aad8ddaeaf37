package org.varve.report;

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
    private static final double ROW = 20;

    /** A span of the International Chronostratigraphic Chart of 2024/12, with its base in Ma and its standard colour. */
    private record Period(String name, String symbol, double base, String colour) {}

    private static final List<Period> PERIODS = List.of(
            new Period("Quaternary", "Q", 2.58, "#F9F97F"),
            new Period("Neogene", "Ng", 23.04, "#FFE619"),
            new Period("Paleogene", "Pg", 66, "#FD9A52"),
            new Period("Cretaceous", "K", 143.1, "#7FC64E"),
            new Period("Jurassic", "J", 201.4, "#34B2C9"),
            new Period("Triassic", "Tr", 251.902, "#812B92"),
            new Period("Permian", "P", 298.9, "#F04028"),
            new Period("Carboniferous", "C", 358.86, "#67A599"),
            new Period("Devonian", "D", 419.62, "#CB8C37"),
            new Period("Silurian", "S", 443.1, "#B3E1B6"),
            new Period("Ordovician", "O", 486.85, "#009270"),
            new Period("Cambrian", "Cm", 538.8, "#7FA056"),
            new Period("Neoproterozoic", "NP", 1000, "#FEB342"),
            new Period("Mesoproterozoic", "MP", 1600, "#FDB462"),
            new Period("Paleoproterozoic", "PP", 2500, "#F74370"),
            new Period("Archean", "A", 4031, "#F0047F"));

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
        head = narrow ? 44 : 30;
        svg = new Svg(right + names);
        ys = new double[nodes.size()];
        depths = new double[nodes.size()];
        // A node stands in the gap after its first child's tips. No other has that level, so no labels or marks
        // collide.
        double[] ends = new double[nodes.size()];
        int tips = 0;
        for (int i = 0; i < ys.length; i++) {
            List<Integer> children = nodes.get(i).children();
            ends[i] = children.isEmpty() ? head + ROW * ++tips : ends[children.get(children.size() - 1)];
            ys[i] = children.isEmpty() ? ends[i] - ROW / 2 : ends[children.get(0)];
        }
        for (int i = ys.length - 1; i >= 0; i--) {
            for (int child : nodes.get(i).children()) {
                depths[child] = depths[i] + nodes.get(child).length();
            }
        }
        bottom = head + ROW * tips + 4;
    }

    static Figure chronogram(Tree tree, Map<Integer, Label> labels, boolean inMa) {
        return Figure.of(narrow -> new TreeFigure(tree, narrow).drawDated(labels, inMa));
    }

    static Figure phylogram(Tree tree) {
        return Figure.of(narrow -> new TreeFigure(tree, narrow).drawUnrooted());
    }

    private String drawUnrooted() {
        Axis x = new Axis(0, Arrays.stream(depths).max().orElseThrow(), 30, right);
        drawBranches(x.at(depths), Map.of());
        x.drawAcross(svg, bottom, "Substitutions per site");
        return svg.finish(bottom + 40);
    }

    private String drawDated(Map<Integer, Label> labels, boolean inMa) {
        double height = Arrays.stream(depths).max().orElseThrow();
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
        double top = 0;
        for (Period period : inMa ? PERIODS : List.<Period>of()) {
            if (top < x.max()) {
                double from = x.at(Math.min(x.max(), period.base));
                svg.box(from, x.at(top), head, bottom - head, period.colour, "0.1");
                svg.box(from, x.at(top), bottom, 16, period.colour, "0.55");
                double room = x.at(top) - from;
                svg.text(
                        from + room / 2,
                        bottom + 8,
                        "middle",
                        Stream.of(period.name, period.symbol)
                                .filter(name -> Svg.width(name) < room)
                                .findFirst()
                                .orElse(""));
            }
            top = period.base;
        }
        bars.forEach((node, hpd) -> svg.box(x.at(hpd.min()), x.at(hpd.max()), ys[node] - 3, 6, Svg.colour(0), "0.45"));
        double[] xs = Arrays.stream(depths).map(depth -> x.at(height - depth)).toArray();
        labels.forEach((node, label) -> label.minima.forEach(minimum -> {
            double at = x.at(Math.min(x.max(), minimum));
            svg.line(xs[node], ys[node], at, ys[node], Svg.colour(1));
            svg.mark(at, ys[node], 1);
        }));
        drawBranches(xs, labels);
        svg.box(14, 40, 9, 6, Svg.colour(0), "0.45");
        svg.text(46, 12, "start", "95% HPD interval");
        svg.mark(narrow ? 20 : 170, head - 18, 1);
        svg.text(narrow ? 30 : 180, head - 18, "start", "Minimum of a calibration, joined to its node");
        x.drawAcross(svg, bottom + (inMa ? 16 : 0), inMa ? "Age (Ma)" : "Age");
        return svg.finish(bottom + 56);
    }

    private void drawBranches(double[] xs, Map<Integer, Label> labels) {
        for (int i = 0; i < xs.length; i++) {
            Tree.Node node = nodes.get(i);
            if (node.isTip()) {
                svg.text(xs[i] + 6, ys[i], "start", name(node));
                continue;
            }
            svg.line(
                    xs[i],
                    ys[node.children().get(0)],
                    xs[i],
                    ys[node.children().get(node.children().size() - 1)],
                    Svg.INK);
            for (int child : node.children()) {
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
            if (!text.isEmpty()) {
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
