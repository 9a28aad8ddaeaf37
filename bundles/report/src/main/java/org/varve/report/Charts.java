package org.varve.report;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kinds of chart that the methods share. */
final class Charts {
    private static final double WIDTH = 760;
    private static final int LONGEST_LABEL = 48;

    /** A value on a named row, with an interval that may be NaN. */
    record Point(String row, String series, double value, double low, double high) {
        Point(String row, String series, double value) {
            this(row, series, value, Double.NaN, Double.NaN);
        }
    }

    /** Points of one series. */
    record Line(String name, double[] xs, double[] ys) {}

    private Charts() {}

    /** One row per name, with a mark per series. With {@code fromZero}, a bar leads from 0 to each mark. */
    static Figure rows(List<Point> points, String title, boolean fromZero) {
        return points.isEmpty() ? Figure.NONE : Figure.of(narrow -> rows(points, title, fromZero, narrow));
    }

    /** On a phone, a row's name stands above its marks. */
    private static String rows(List<Point> points, String title, boolean fromZero, boolean narrow) {
        double width = narrow ? Figure.NARROW : WIDTH;
        double above = narrow ? Svg.LINE : 0;
        Svg svg = new Svg(width);
        List<String> rows = points.stream().map(Point::row).distinct().toList();
        List<String> series = points.stream().map(Point::series).distinct().toList();
        double left = narrow
                ? 14
                : 14
                        + rows.stream()
                                .mapToDouble(row -> Svg.width(Svg.shortened(row, LONGEST_LABEL)))
                                .max()
                                .orElse(0);
        double top = 6 + svg.key(left, series.size() > 1 ? series : List.of());
        double height = above + 7 + 9.0 * series.size();
        Axis x = Axis.holding(
                points.stream()
                        .flatMapToDouble(point ->
                                DoubleStream.of(point.value, point.low, point.high, fromZero ? 0 : Double.NaN)),
                left,
                width - 24);
        for (int row = 0; row < rows.size(); row++) {
            svg.box(0, width, top + row * height, height, Svg.FAINT, row % 2 == 0 ? "0.15" : "0");
            String name = Svg.shortened(rows.get(row), LONGEST_LABEL);
            if (narrow) {
                svg.text(1, top + row * height + 8, "start", name);
            } else {
                svg.text(left - 8, top + (row + 0.5) * height, "end", name);
            }
            String own = rows.get(row);
            if (points.stream().noneMatch(point -> point.row.equals(own) && Double.isFinite(point.value))) {
                svg.text(left + 8, top + (row + 0.5) * height + above / 2, "start", "not estimated");
            }
        }
        for (Point point :
                points.stream().filter(point -> Double.isFinite(point.value)).toList()) {
            int kind = series.indexOf(point.series);
            double y = top + rows.indexOf(point.row) * height + above + 8 + 9.0 * kind;
            if (fromZero) {
                svg.box(x.at(0), x.at(point.value), y - 3, 6, Svg.colour(kind), "0.35");
            }
            if (Double.isFinite(point.low + point.high)) {
                svg.line(x.at(point.low), y, x.at(point.high), y, Svg.colour(kind));
            }
            svg.mark(x.at(point.value), y, kind);
        }
        x.drawAcross(svg, top + rows.size() * height + 4, title);
        return svg.finish(top + rows.size() * height + 44 + above);
    }

    /** Marks for each series and, with {@code joined}, lines through them. A guide is a line alone. */
    static Figure scatter(List<Line> lines, boolean joined, List<Line> guides, String across, String up) {
        return Figure.of(narrow -> scatter(lines, joined, guides, across, up, narrow));
    }

    private static String scatter(
            List<Line> lines, boolean joined, List<Line> guides, String across, String up, boolean narrow) {
        double width = narrow ? Figure.NARROW : 570;
        Svg svg = new Svg(width);
        double top = 10
                + svg.key(
                        narrow ? 0 : 76,
                        lines.size() > 1 ? lines.stream().map(Line::name).toList() : List.of());
        List<Line> all = Stream.concat(lines.stream(), guides.stream()).toList();
        Axis x = Axis.holding(
                all.stream().flatMapToDouble(line -> Arrays.stream(line.xs)), 76, width - (narrow ? 14 : 30));
        Axis y = Axis.holding(all.stream().flatMapToDouble(line -> Arrays.stream(line.ys)), top + 260, top);
        for (int series = 0; series < all.size(); series++) {
            Line line = all.get(series);
            if (joined || series >= lines.size()) {
                svg.curve(x.at(line.xs), y.at(line.ys), series, false);
            }
            for (int i = 0; series < lines.size() && i < line.xs.length; i++) {
                if (Double.isFinite(line.xs[i] + line.ys[i])) {
                    svg.mark(x.at(line.xs[i]), y.at(line.ys[i]), series);
                }
            }
        }
        boolean counts = all.stream()
                .flatMapToDouble(line -> Arrays.stream(line.xs))
                .allMatch(value -> value == Math.rint(value));
        x.drawAcross(svg, top + 260, across, counts ? 1 : 0);
        y.drawUp(svg, 76, up);
        return svg.finish(top + 300 + (narrow ? Svg.LINE : 0));
    }

    /** Small plots side by side, with the same series in each. Traces have a scale of values, and densities none. */
    static Figure panels(Map<String, List<Line>> panels, boolean traces, String across) {
        return Figure.of(narrow -> panels(panels, traces, across, narrow));
    }

    private static String panels(Map<String, List<Line>> panels, boolean traces, String across, boolean narrow) {
        double width = narrow ? Figure.NARROW : WIDTH;
        Svg svg = new Svg(width);
        List<Line> first = panels.values().iterator().next();
        int keys = Math.min(5, first.size());
        double spacing = Math.min(140, width / keys);
        for (int series = 0; series < keys; series++) {
            svg.curve(
                    new double[] {2 + spacing * series, 26 + spacing * series}, new double[] {10, 10}, series, traces);
            svg.text(30 + spacing * series, 10, "start", first.get(series).name);
        }
        int columns = narrow ? 1 : Math.min(traces ? 2 : 3, Math.max(2, panels.size()));
        int index = 0;
        for (Map.Entry<String, List<Line>> panel : panels.entrySet()) {
            double left = index % columns * width / columns + (traces ? 66 : 14);
            double top = 50 + 136.0 * Math.floorDiv(index++, columns);
            Axis x = Axis.holding(
                    panel.getValue().stream().flatMapToDouble(line -> Arrays.stream(line.xs)),
                    left,
                    left + width / columns - (traces ? 86 : 34));
            Axis y = Axis.holding(
                    panel.getValue().stream()
                            .flatMapToDouble(line -> DoubleStream.concat(
                                    Arrays.stream(line.ys), DoubleStream.of(traces ? Double.NaN : 0))),
                    top + 84,
                    top);
            svg.text(
                    left,
                    top - 12,
                    "start",
                    Svg.shortened(panel.getKey(), Svg.characters(width / columns - (traces ? 66 : 8))));
            IntStream.range(0, panel.getValue().size())
                    .forEach(series -> svg.curve(
                            x.at(panel.getValue().get(series).xs),
                            y.at(panel.getValue().get(series).ys),
                            series,
                            traces));
            x.drawAcross(svg, top + 84, "");
            if (traces) {
                y.drawUp(svg, left, "");
            }
        }
        double height = 36 + 136 * Math.ceil((double) panels.size() / columns);
        svg.title(width / 2 * Math.min(panels.size(), columns) / columns, height - 6, across);
        return svg.finish(height + 6);
    }
}
