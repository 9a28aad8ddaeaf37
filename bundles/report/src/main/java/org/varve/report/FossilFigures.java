package org.varve.report;

import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.varve.text.Numbers;

/** The figures of a run with fossil tips that need no tree. */
final class FossilFigures {
    /** The series whose colour and mark fossils have in every figure. */
    static final int SERIES = 2;

    private static final double WIDTH = 760;
    private static final int LONGEST_NAME = 40;

    private FossilFigures() {}

    /** Each row of tips.tsv: its stated range, its posterior age and, with {@code ancestors}, the probability that it is one. */
    static Figure ages(Sheet tips, boolean ancestors, boolean inMa) {
        return Figure.of(narrow -> ages(tips.rows(), ancestors, inMa, narrow));
    }

    private static String ages(List<Sheet.Row> tips, boolean ancestors, boolean inMa, boolean narrow) {
        double width = narrow ? Figure.NARROW : WIDTH;
        Svg svg = new Svg(width);
        double left = narrow
                ? 8
                : 14
                        + tips.stream()
                                .mapToDouble(tip -> Svg.width(name(tip)))
                                .max()
                                .orElse(0);
        double right = width - (ancestors ? narrow ? 60 : 110 : 12);
        double above = narrow ? Svg.LINE : 0;
        double row = 16 + above;
        double head = 44;
        double oldest = tips.stream()
                .flatMapToDouble(tip -> DoubleStream.of(tip.number("max"), tip.number("hpd_high")))
                .filter(Double::isFinite)
                .max()
                .orElse(1);
        Axis x = new Axis(0, 1.03 * oldest, right, left);
        TimeScale.draw(svg, x, head, head + row * tips.size(), inMa);
        svg.box(left, left + 26, 5, 10, Svg.INK, "0.22");
        svg.text(left + 32, 10, "start", "Stated range");
        svg.box(left, left + 26, 24, 4, Svg.colour(SERIES), "0.7");
        svg.mark(left + 13, 26, SERIES);
        svg.text(left + 32, 26, "start", "Mean and 95% HPD interval");
        if (ancestors) {
            svg.text(width - 2, 34, "end", "Ancestor");
        }
        for (int i = 0; i < tips.size(); i++) {
            Sheet.Row tip = tips.get(i);
            double y = head + row * i + above + 8;
            svg.box(0, width, head + row * i, row, Svg.FAINT, i % 2 == 0 ? "0.15" : "0");
            svg.text(narrow ? left : left - 8, y - above + (narrow ? 1 : 0), narrow ? "start" : "end", name(tip));
            svg.box(x.at(tip.number("min")), x.at(Math.min(x.max(), tip.number("max"))), y - 5, 10, Svg.INK, "0.22");
            svg.box(x.at(tip.number("hpd_low")), x.at(tip.number("hpd_high")), y - 2, 4, Svg.colour(SERIES), "0.7");
            svg.mark(x.at(tip.number("mean")), y, SERIES);
            if (ancestors) {
                double room = width - right - 46;
                svg.box(right + 12, right + 12 + room * tip.number("ancestor"), y - 4, 8, Svg.colour(SERIES), "0.7");
                svg.text(width - 2, y, "end", Numbers.fixed(tip.number("ancestor"), 2));
            }
        }
        return svg.finish(head + row * tips.size() + 56);
    }

    static String name(Sheet.Row tip) {
        return Svg.shortened(tip.text("taxon").replace('_', ' '), LONGEST_NAME);
    }

    /** One panel for each rate of rates.tsv, with each epoch's mean and 95% HPD interval. */
    static Figure rates(Sheet rates, boolean inMa) {
        return Figure.of(narrow -> rates(rates, inMa, narrow));
    }

    private static String rates(Sheet rates, boolean inMa, boolean narrow) {
        double width = narrow ? Figure.NARROW : 570;
        double left = 60;
        double panel = 104;
        Svg svg = new Svg(width);
        Map<String, Sheet> byRate = rates.by(row -> row.text("rate"));
        Axis x = new Axis(0, DoubleStream.of(rates.numbers("to")).max().orElseThrow(), width - 12, left);
        double bottom = panel * byRate.size() + 6;
        TimeScale.draw(svg, x, 0, bottom, inMa);
        double top = 0;
        for (Map.Entry<String, Sheet> rate : byRate.entrySet()) {
            Axis y = Axis.holding(
                    DoubleStream.concat(
                            DoubleStream.of(0),
                            rate.getValue().rows().stream()
                                    .flatMapToDouble(
                                            epoch -> DoubleStream.of(epoch.number("hpd_high"), epoch.number("mean")))),
                    top + panel - 6,
                    top + 22);
            svg.text(left + 4, top + 12, "start", rate.getKey().replace('_', ' '));
            for (Sheet.Row epoch : rate.getValue().rows()) {
                double[] ends = x.at(new double[] {epoch.number("from"), epoch.number("to")});
                double high = y.at(epoch.number("hpd_high"));
                double mean = y.at(epoch.number("mean"));
                svg.box(ends[0], ends[1], high, y.at(epoch.number("hpd_low")) - high, Svg.colour(0), "0.25");
                svg.curve(ends, new double[] {mean, mean}, 0, false);
            }
            y.drawUp(svg, left, "");
            top += panel;
        }
        return svg.finish(bottom + 56);
    }
}
