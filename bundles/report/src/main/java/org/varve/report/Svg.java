package org.varve.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.text.Numbers;

/** A drawing, in points from its top left corner. */
final class Svg {
    /** Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
    private static final List<String> COLOURS =
            List.of("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000");

    static final String INK = "#222222";
    static final String FAINT = "#BBBBBB";
    static final double FONT = 11;
    static final double LINE = 14;

    private final List<Map<String, Object>> elements = new ArrayList<>();

    private final double width;

    Svg(double width) {
        this.width = width;
    }

    /** How many characters fit in a width. */
    static int characters(double width) {
        return (int) (width / width("m"));
    }

    static String colour(int series) {
        return COLOURS.get(series % COLOURS.size());
    }

    /** A generous width, since no font is measured. */
    static double width(String text) {
        return 0.62 * FONT * text.length();
    }

    static String shortened(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
    }

    private static String number(double value) {
        return Numbers.shortest(Math.rint(10 * value) / 10);
    }

    private void add(String tag, String text, Object... attributes) {
        List<Map<String, String>> pairs = IntStream.range(0, attributes.length / 2)
                .mapToObj(i -> Map.of(
                        "name",
                        attributes[2 * i].toString(),
                        "value",
                        attributes[2 * i + 1] instanceof Double value
                                ? number(value)
                                : attributes[2 * i + 1].toString()))
                .toList();
        elements.add(Map.of("tag", tag, "text", text, "attributes", pairs));
    }

    void line(double x1, double y1, double x2, double y2, String colour) {
        add("line", "", "x1", x1, "y1", y1, "x2", x2, "y2", y2, "stroke", colour, "stroke-linecap", "square");
    }

    void box(double x1, double x2, double y, double height, String colour, String opacity) {
        add(
                "rect",
                "",
                "x",
                Math.min(x1, x2),
                "y",
                y,
                "width",
                Math.abs(x2 - x1),
                "height",
                height,
                "fill",
                colour,
                "fill-opacity",
                opacity);
    }

    /** Each series has its own shape too, so that a figure survives printing in grey. */
    void mark(double x, double y, int series) {
        int corners = List.of(12, 3, 4, 5).get(series % 4);
        add(
                "polygon",
                "",
                "fill",
                colour(series),
                "points",
                IntStream.range(0, corners)
                        .mapToObj(k -> number(x + (corners == 12 ? 3 : 4.2) * Math.sin(2 * Math.PI * k / corners)) + ","
                                + number(y - (corners == 12 ? 3 : 4.2) * Math.cos(2 * Math.PI * k / corners)))
                        .collect(Collectors.joining(" ")));
    }

    /** A line through points. Each series has its own dashes, unless it is thin. */
    void curve(double[] xs, double[] ys, int series, boolean thin) {
        add(
                "polyline",
                "",
                "fill",
                "none",
                "stroke",
                colour(series),
                "stroke-width",
                thin ? 0.6 : 1.5,
                "stroke-dasharray",
                thin ? "none" : List.of("none", "5 2", "1.5 1.5").get(series % 3),
                "points",
                IntStream.range(0, xs.length)
                        .filter(i -> Double.isFinite(xs[i] + ys[i]))
                        .mapToObj(i -> number(xs[i]) + "," + number(ys[i]))
                        .collect(Collectors.joining(" ")));
    }

    /** The anchor is start, middle or end, and y is the middle of the letters. */
    void text(double x, double y, String anchor, String text) {
        add("text", text, "x", x, "y", y + 0.35 * FONT, "text-anchor", anchor);
    }

    /** Text about x, moved to stay inside the drawing. If it is too wide for that, its second half goes on the next line. */
    void title(double x, double y, String text) {
        int gap = width(text) > width ? text.indexOf(' ', text.length() / 2 - 2) : -1;
        List<String> lines = gap < 0 ? List.of(text) : List.of(text.substring(0, gap), text.substring(gap + 1));
        for (int line = 0; line < lines.size(); line++) {
            String shown = shortened(lines.get(line), characters(width));
            double half = width(shown) / 2;
            text(Math.max(half, Math.min(width - half, x)), y + LINE * line, "middle", shown);
        }
    }

    /** Text that ends at x, with a halo that keeps it legible over lines. */
    void label(double x, double y, String text) {
        haloed(x, y, text, "text-anchor", "end");
    }

    /** Grey, slanted text about x, which no one takes for a label. */
    void tag(double x, double y, String text) {
        haloed(
                Math.max(x, width(text) / 2),
                y,
                text,
                "text-anchor",
                "middle",
                "fill",
                "#666666",
                "font-style",
                "italic");
    }

    private void haloed(double x, double y, String text, Object... style) {
        add(
                "text",
                text,
                Stream.concat(
                                Stream.of(
                                        "x",
                                        x,
                                        "y",
                                        y + 0.35 * FONT,
                                        "stroke",
                                        "#FFFFFF",
                                        "stroke-width",
                                        2.5,
                                        "paint-order",
                                        "stroke"),
                                Stream.of(style))
                        .toArray());
    }

    void upright(double x, double y, String text) {
        add(
                "text",
                text,
                "text-anchor",
                "middle",
                "transform",
                "translate(" + number(x) + "," + number(y) + ") rotate(-90)");
    }

    /** Text that runs upward from a point. */
    void rising(double x, double y, String text) {
        add("text", text, "transform", "translate(" + number(x) + "," + number(y) + ") rotate(-90)");
    }

    /** Draws a key of marks, one to a line, and returns its height. */
    double key(double x, List<String> names) {
        for (int series = 0; series < names.size(); series++) {
            mark(x + 4, 10 + 15.0 * series, series);
            text(
                    x + 14,
                    10 + 15.0 * series,
                    "start",
                    shortened(names.get(series), Math.min(70, characters(width - x - 14))));
        }
        return names.isEmpty() ? 0 : 15.0 * names.size() + 8;
    }

    String finish(double height) {
        return Templates.fill("figure", Map.of("width", number(width), "height", number(height), "elements", elements));
    }
}
