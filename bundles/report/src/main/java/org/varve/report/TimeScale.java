package org.varve.report;

import java.util.List;
import java.util.stream.Stream;

/** An axis of ages, with the geological periods if they are in Ma. It needs 56 points below the figure. */
final class TimeScale {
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

    private TimeScale() {}

    /** The axis starts at the present, on the right. The periods are tinted from {@code head} down. */
    static void draw(Svg svg, Axis x, double head, double bottom, boolean inMa) {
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
        x.drawAcross(svg, bottom + (inMa ? 16 : 0), inMa ? "Age (Ma)" : "Age");
    }
}
