package org.varve.report;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.phylo.Tree;

/** The living taxa's tree, with a row for each of its branches and a column for each fossil that may join them. */
final class AttachmentFigure {
    static final int MOST_FOSSILS = 40;

    private static final double ROW = 13;
    private static final double COLUMN = 13;
    private static final double TREE = 130;
    private static final String OTHER = "any other branch";

    /** A fossil's probabilities, by the node below each branch. What they leave of 1 is on branches that this tree lacks. */
    record Column(String fossil, Map<Integer, Double> probabilities) {}

    private AttachmentFigure() {}

    /** {@code names} are by node. */
    static String draw(Tree tree, List<String> names, List<Column> columns) {
        List<Tree.Node> nodes = tree.nodes();
        double head = 12
                + columns.stream()
                        .mapToDouble(column -> Svg.width(column.fossil))
                        .max()
                        .orElse(0);
        double left = TREE
                + 24
                + Math.max(
                        Svg.width(OTHER),
                        names.stream().mapToDouble(Svg::width).max().orElse(0));
        double right = left + COLUMN * columns.size();
        Svg svg = new Svg(right + 4);
        double[] ys = rows(nodes, head);
        int[] heights = new int[nodes.size()];
        IntStream.range(0, heights.length)
                .forEach(node -> heights[node] = nodes.get(node).children().stream()
                        .mapToInt(child -> heights[child] + 1)
                        .max()
                        .orElse(0));
        Axis x = new Axis(0, heights[heights.length - 1] + 1, TREE, 2);
        double other = head + ROW * (nodes.size() + 0.5);
        for (int node = 0; node < nodes.size(); node++) {
            List<Integer> children = nodes.get(node).children();
            double at = x.at(heights[node]);
            svg.box(at, right, ys[node] - ROW / 2, ROW, Svg.FAINT, children.isEmpty() ? "0" : "0.15");
            svg.text(TREE + (children.isEmpty() ? 4 : 16), ys[node], "start", names.get(node));
            for (int child : children) {
                svg.line(at, ys[node], at, ys[child], Svg.INK);
                svg.line(at, ys[child], x.at(heights[child]), ys[child], Svg.INK);
            }
        }
        svg.line(2, ys[ys.length - 1], x.at(heights[heights.length - 1]), ys[ys.length - 1], Svg.INK);
        svg.text(TREE + 16, other, "start", OTHER);
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            double middle = left + COLUMN * (index + 0.5);
            svg.box(
                    middle - COLUMN / 2,
                    middle + COLUMN / 2,
                    0,
                    other + ROW / 2,
                    Svg.FAINT,
                    index % 2 == 0 ? "0.15" : "0");
            svg.rising(middle + 4, head - 4, column.fossil);
            column.probabilities.forEach((node, probability) -> square(svg, middle, ys[node], probability));
            square(
                    svg,
                    middle,
                    other,
                    1
                            - column.probabilities.values().stream()
                                    .mapToDouble(p -> p)
                                    .sum());
        }
        return svg.finish(other + ROW);
    }

    /** A node's row follows those of its first child's subtree. */
    private static double[] rows(List<Tree.Node> nodes, double head) {
        double[] ys = new double[nodes.size()];
        double[] ends = new double[nodes.size()];
        int tips = 0;
        for (int node = 0; node < ys.length; node++) {
            List<Integer> children = nodes.get(node).children();
            ends[node] = children.isEmpty() ? head + ROW * (2 * tips++ + 0.5) : ends[children.get(children.size() - 1)];
            ys[node] = children.isEmpty() ? ends[node] : ends[children.get(0)] + ROW;
        }
        return ys;
    }

    /** Its area is the probability. */
    private static void square(Svg svg, double x, double y, double probability) {
        double side = (ROW - 1) * Math.sqrt(Math.max(0, probability));
        if (probability >= 0.01) {
            svg.box(x - side / 2, x + side / 2, y - side / 2, side, Svg.colour(FossilFigures.SERIES), "1");
        }
    }
}
