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
    static String rows(List<Point> points, String title, boolean fromZero) {
        Svg svg = new Svg();
        List<String> rows = points.stream().map(Point::row).distinct().toList();
        List<String> series = points.stream().map(Point::series).distinct().toList();
        double left = 14
                + rows.stream()
                        .mapToDouble(row -> Svg.width(Svg.shortened(row, LONGEST_LABEL)))
                        .max()
                        .orElse(0);
        double top = 6 + svg.key(left, series.size() > 1 ? series : List.of());
        double height = 7 + 9.0 * series.size();
        Axis x = Axis.holding(
                points.stream()
                        .flatMapToDouble(point ->
                                DoubleStream.of(point.value, point.low, point.high, fromZero ? 0 : Double.NaN)),
                left,
                WIDTH - 24);
        for (int row = 0; row < rows.size(); row++) {
            svg.box(0, WIDTH, top + row * height, height, Svg.FAINT, row % 2 == 0 ? "0.15" : "0");
            svg.text(left - 8, top + (row + 0.5) * height, "end", Svg.shortened(rows.get(row), LONGEST_LABEL));
        }
        for (Point point :
                points.stream().filter(point -> Double.isFinite(point.value)).toList()) {
            int kind = series.indexOf(point.series);
            double y = top + rows.indexOf(point.row) * height + 8 + 9.0 * kind;
            if (fromZero) {
                svg.box(x.at(0), x.at(point.value), y - 3, 6, Svg.colour(kind), "0.35");
            }
            if (Double.isFinite(point.low + point.high)) {
                svg.line(x.at(point.low), y, x.at(point.high), y, Svg.colour(kind));
            }
            svg.mark(x.at(point.value), y, kind);
        }
        x.drawAcross(svg, top + rows.size() * height + 4, title);
        return svg.finish(WIDTH, top + rows.size() * height + 44);
    }

    /** Marks for each series and, with {@code joined}, lines through them. A guide is a line alone. */
    static String scatter(List<Line> lines, boolean joined, List<Line> guides, String across, String up) {
        Svg svg = new Svg();
        double top = 10
                + svg.key(76, lines.size() > 1 ? lines.stream().map(Line::name).toList() : List.of());
        List<Line> all = Stream.concat(lines.stream(), guides.stream()).toList();
        Axis x = Axis.holding(all.stream().flatMapToDouble(line -> Arrays.stream(line.xs)), 76, 540);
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
        x.drawAcross(svg, top + 260, across);
        y.drawUp(svg, 76, up);
        return svg.finish(570, top + 300);
    }

    /** Small plots side by side, with the same series in each. Traces have a scale of values, and densities none. */
    static String panels(Map<String, List<Line>> panels, boolean traces, String across) {
        Svg svg = new Svg();
        List<Line> first = panels.values().iterator().next();
        for (int series = 0; series < Math.min(5, first.size()); series++) {
            svg.curve(new double[] {10 + 140.0 * series, 36 + 140.0 * series}, new double[] {10, 10}, series, traces);
            svg.text(42 + 140.0 * series, 10, "start", first.get(series).name);
        }
        int columns = traces ? 2 : 3;
        int index = 0;
        for (Map.Entry<String, List<Line>> panel : panels.entrySet()) {
            double left = index % columns * WIDTH / columns + (traces ? 66 : 14);
            double top = 50 + 136.0 * Math.floorDiv(index++, columns);
            Axis x = Axis.holding(
                    panel.getValue().stream().flatMapToDouble(line -> Arrays.stream(line.xs)),
                    left,
                    left + WIDTH / columns - (traces ? 86 : 34));
            Axis y = Axis.holding(
                    panel.getValue().stream()
                            .flatMapToDouble(line -> DoubleStream.concat(
                                    Arrays.stream(line.ys), DoubleStream.of(traces ? Double.NaN : 0))),
                    top + 84,
                    top);
            svg.text(left, top - 12, "start", Svg.shortened(panel.getKey(), traces ? 46 : 36));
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
        svg.text(WIDTH / 2, height - 6, "middle", across);
        return svg.finish(WIDTH, height + 6);
    }
}
