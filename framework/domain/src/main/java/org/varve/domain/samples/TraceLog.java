package org.varve.domain.samples;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * The numeric columns of a tab-separated log from Varve, BEAST, MrBayes, RevBayes or MCMCTree, without the first, which
 * counts the states. A last row that was cut is left out, with a warning.
 */
public record TraceLog(Map<String, double[]> columns, int rows) {
    public static TraceLog read(Path file, Job job) {
        // This reader gives every kind of line end as a line feed.
        try (BufferedReader text = new LineNumberReader(job.inputs().open(file))) {
            return new Parser(file.toString(), job).read(text);
        } catch (IOException e) {
            throw new Location(file.toString(), 0)
                    .error("The file cannot be read (" + e.getMessage() + ").", "Check that it is whole.");
        }
    }

    private static final class Parser {
        private static final int LONGEST_LINE = 1 << 26;

        private final String file;
        private final Job job;
        private final List<DoubleStream.Builder> values = new ArrayList<>();
        private final BitSet textual = new BitSet();
        private List<String> header = List.of();
        private int line;
        private int rows;

        /** The fault in a short row, which counts only if more rows follow. */
        private @Nullable InputException pending;

        Parser(String file, Job job) {
            this.file = file;
            this.job = job;
        }

        TraceLog read(BufferedReader text) throws IOException {
            StringBuilder buffer = new StringBuilder();
            try {
                for (int c = text.read(); c >= 0 && buffer.length() < LONGEST_LINE; c = text.read()) {
                    if (c == '\n') {
                        accept(buffer.toString());
                        buffer.setLength(0);
                    } else if (c != '\uFEFF') {
                        buffer.append((char) c);
                    }
                }
            } catch (EOFException e) {
                job.notice(file + ": the gzip stream is cut short.");
            }
            // Without its line end, a row's last number may be only part of one.
            if (!buffer.toString().isBlank()) {
                job.notice(new Location(file, line + 1) + ": the last row is cut short, and is left out. The " + rows
                        + " complete rows are used.");
            }
            if (rows == 0) {
                throw new Location(file, 0)
                        .error(
                                "The file has no rows of numbers below a header.",
                                "Give a trace log with tab-separated columns.");
            }
            reportGap(values.get(0).build().toArray());
            Map<String, double[]> columns = new LinkedHashMap<>();
            for (int column = 1; column < header.size(); column++) {
                if (!textual.get(column)
                        && columns.put(
                                        header.get(column),
                                        values.get(column).build().toArray())
                                != null) {
                    throw new Location(file, 0)
                            .error("Two columns are named " + Spelling.quote(header.get(column)) + ".", "Rename one.");
                }
            }
            return new TraceLog(columns, rows);
        }

        private void accept(String text) {
            line++;
            if (text.isBlank() || text.startsWith("#") || text.startsWith("[")) {

                return;
            }
            if (pending != null) {
                throw pending;
            }
            List<String> cells = Arrays.stream(text.stripTrailing().split("\t", -1))
                    .map(String::strip)
                    .toList();
            Location at = new Location(file, line);
            if (header.isEmpty()) {
                header = cells;
                cells.forEach(cell -> values.add(DoubleStream.builder()));
            } else if (cells.size() != header.size()) {
                pending = at.error(
                        "The row has " + cells.size() + " cells, but the header has " + header.size() + ".",
                        "Remove the row, or restore it.");
                job.notice(
                        at + ": the last row is cut short, and is left out. The " + rows + " complete rows are used.");
            } else {
                for (int column = 0; column < cells.size(); column++) {
                    values.get(column).add(number(cells.get(column), column, at));
                }
                rows++;
            }
        }

        private double number(String cell, int column, Location at) {
            if (Numbers.isNumber(cell)) {
                return Double.parseDouble(cell);
            }
            if (cell.matches("(?i)[-+]?(?:nan?|inf(?:inity)?)")) {
                return cell.toLowerCase(Locale.ROOT).contains("na")
                        ? Double.NaN
                        : cell.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            }
            if (rows > 0 && !textual.get(column)) {
                throw at.error(
                        Spelling.quote(cell) + " under " + Spelling.quote(header.get(column)) + " is not a number.",
                        "Remove the row, or restore it.");
            }
            if (!textual.get(column)) {
                job.notice(file + ": the column " + Spelling.quote(header.get(column))
                        + " holds no numbers, and is left out.");
                textual.set(column);
            }
            return Double.NaN;
        }

        /** The first step is not compared, since several programs log their state 1 and then every k-th. */
        private void reportGap(double[] states) {
            double step = IntStream.range(2, states.length)
                    .mapToDouble(i -> states[i] - states[i - 1])
                    .filter(rise -> rise > 0)
                    .min()
                    .orElse(0);
            IntStream.range(2, states.length)
                    .filter(i -> Math.abs(states[i] - states[i - 1] - step) > 0.5)
                    .findFirst()
                    .ifPresent(i -> job.notice(file + ": "
                            + (states[i] > states[i - 1]
                                    ? "state " + Numbers.exact(states[i - 1] + step) + " is missing."
                                    : "the states start again after " + Numbers.exact(states[i - 1]) + ".")));
        }
    }
}
