package org.varve.report;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.density.Range;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** A summary tree, with a line of fixed height for each taxon, so that it is as legible with 500 as with 5. */
final class TreeFigure {
    private static final Pattern HPD = Pattern.compile("height_95%_HPD=\\{([^,]+),([^}]+)}");
    private static final Pattern POSTERIOR = Pattern.compile("posterior=(" + Numbers.DECIMAL + ")");
    private static final double ROW = 15;
    private static final double RIGHT = 600;
    private static final double TOP = 30;

    /** A span of the International Chronostratigraphic Chart, with its base in Ma and its standard colour. */
    private record Period(String name, String symbol, double base, String colour) {}

    private static final List<Period> PERIODS = List.of(
            new Period("Quaternary", "Q", 2.58, "#F9F97F"),
            new Period("Neogene", "Ng", 23.03, "#FFE619"),
            new Period("Paleogene", "Pg", 66, "#FD9A52"),
            new Period("Cretaceous", "K", 145, "#7FC64E"),
            new Period("Jurassic", "J", 201.4, "#34B2C9"),
            new Period("Triassic", "Tr", 251.902, "#812B92"),
            new Period("Permian", "P", 298.9, "#F04028"),
            new Period("Carboniferous", "C", 358.9, "#67A599"),
            new Period("Devonian", "D", 419.2, "#CB8C37"),
            new Period("Silurian", "S", 443.8, "#B3E1B6"),
            new Period("Ordovician", "O", 485.4, "#009270"),
            new Period("Cambrian", "Cm", 538.8, "#7FA056"),
            new Period("Neoproterozoic", "NP", 1000, "#FEB342"),
            new Period("Mesoproterozoic", "MP", 1600, "#FDB462"),
            new Period("Paleoproterozoic", "PP", 2500, "#F74370"),
            new Period("Archean", "A", 4031, "#F0047F"));

    /** A fossil's minimum age, for the common ancestor of some taxa. */
    record Fossil(List<String> taxa, double minimum) {}

    private final Svg svg = new Svg();
    private final List<Tree.Node> nodes;
    private final double[] ys;
    private final double[] depths;
    private final double bottom;

    private TreeFigure(Tree tree) {
        nodes = tree.nodes();
        ys = new double[nodes.size()];
        depths = new double[nodes.size()];
        int tips = 0;
        for (int i = 0; i < ys.length; i++) {
            List<Integer> children = nodes.get(i).children();
            ys[i] = children.isEmpty()
                    ? TOP + ROW * (0.5 + tips++)
                    : (ys[children.get(0)] + ys[children.get(children.size() - 1)]) / 2;
        }
        for (int i = ys.length - 1; i >= 0; i--) {
            for (int child : nodes.get(i).children()) {
                depths[child] = depths[i] + nodes.get(child).length();
            }
        }
        bottom = TOP + ROW * tips + 4;
    }

    static String chronogram(Tree tree, List<Fossil> fossils, boolean inMa) {
        return new TreeFigure(tree).drawDated(tree.resolve(), fossils, inMa);
    }

    static String phylogram(Tree tree) {
        TreeFigure figure = new TreeFigure(tree);
        Axis x = new Axis(0, Arrays.stream(figure.depths).max().orElseThrow(), 30, RIGHT);
        figure.drawBranches(x.at(figure.depths));
        x.drawAcross(figure.svg, figure.bottom, "Substitutions per site");
        return figure.svg.finish(figure.width(), figure.bottom + 40);
    }

    private String drawDated(Tree.Resolution resolution, List<Fossil> fossils, boolean inMa) {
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
                RIGHT,
                14);
        double top = 0;
        for (Period period : inMa ? PERIODS : List.<Period>of()) {
            if (top < x.max()) {
                double from = x.at(Math.min(x.max(), period.base));
                svg.box(from, x.at(top), TOP, bottom - TOP, period.colour, "0.1");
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
        drawBranches(Arrays.stream(depths).map(depth -> x.at(height - depth)).toArray());
        Topology topology = resolution.topology();
        Map<Integer, Integer> written = IntStream.range(0, ys.length)
                .boxed()
                .collect(Collectors.toMap(i -> resolution.nodeOf()[i], i -> i));
        for (Fossil fossil : fossils) {
            int node = topology.commonAncestor(fossil.taxa.stream()
                    .mapToInt(topology.taxa()::indexOf)
                    .collect(BitSet::new, BitSet::set, BitSet::or));
            svg.mark(x.at(Math.min(x.max(), fossil.minimum)), ys[requireNonNull(written.get(node))], 1);
        }
        svg.box(14, 40, 9, 6, Svg.colour(0), "0.45");
        svg.text(46, 12, "start", "95% HPD interval");
        svg.mark(170, 12, 1);
        svg.text(180, 12, "start", "Minimum of a calibration, level with its node");
        x.drawAcross(svg, bottom + (inMa ? 16 : 0), inMa ? "Age (Ma)" : "Age");
        return svg.finish(width(), bottom + 56);
    }

    private void drawBranches(double[] xs) {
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
            Matcher posterior = POSTERIOR.matcher(node.comment());
            if (posterior.find() && Numbers.parse(posterior.group(1)) < 0.95) {
                svg.text(xs[i] - 2, ys[i] - 8, "end", Numbers.fixed(Numbers.parse(posterior.group(1)), 2));
            }
        }
    }

    private static String name(Tree.Node tip) {
        return Svg.shortened(tip.label().replace('_', ' '), 80);
    }

    private double width() {
        return RIGHT
                + 14
                + nodes.stream()
                        .filter(Tree.Node::isTip)
                        .mapToDouble(tip -> Svg.width(name(tip)))
                        .max()
                        .orElseThrow();
    }
}
