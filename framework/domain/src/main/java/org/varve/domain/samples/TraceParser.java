package org.varve.domain.samples;

import com.carrotsearch.hppc.LongArrayList;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.phylo.CladeKeys;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Reads one trace log, which may still be growing. */
final class TraceParser {
    private static final int LONGEST_LINE = 1 << 26;
    private static final Pattern COUNTER =
            Pattern.compile("(?i)state|sample|gen(?:eration)?|iter(?:ation)?|cycle|step|");
    private static final Pattern REPLICATE = Pattern.compile("(?i)replicate[ _]?id|chain");
    private static final Pattern WEIGHT = Pattern.compile("(?i)(?:log_?)?weights?");

    /** PhyloBayes's timings, in which two runs with one seed differ. */
    private static final Pattern TIMING = Pattern.compile("time|topo|pruning");

    /** A row with too few cells, which is a fault unless the log ends there or takes up its state again. */
    private record ShortRow(Location at, int cells, String state) {}

    private final Path file;
    private final Source head;
    private final Consumer<String> notices;
    private final List<TraceColumn> columns = new ArrayList<>();
    private final LongArrayList fingerprints = new LongArrayList();

    /** The columns that belong to the draw itself, as far as their names tell. */
    private final BitSet drawn = new BitSet();

    private List<String> header = List.of();
    private String separator = "\t";
    private String lastAbove = "";
    private int line;
    private @Nullable ShortRow pending;

    TraceParser(Path file, Source head, Consumer<String> notices) {
        this.file = file;
        this.head = head;
        this.notices = notices;
    }

    TraceLog read(Reader text) throws IOException {
        StringBuilder rest = new StringBuilder();
        char[] block = new char[1 << 13];
        char previous = 0;
        try {
            for (int count = text.read(block); count >= 0; count = text.read(block)) {
                int from = 0;
                for (int i = 0; i < count; i++) {
                    if (block[i] == '\r' || block[i] == '\n') {
                        if (block[i] == '\r' || previous != '\r') {
                            accept(rest.append(block, from, i - from).toString());
                        }
                        rest.setLength(0);
                        from = i + 1;
                    }
                    previous = block[i];
                }
                if (rest.append(block, from, count - from).length() > LONGEST_LINE) {
                    throw head.at(line + 1)
                            .error("The line has over " + LONGEST_LINE + " characters.", "Give a trace log.");
                }
            }
        } catch (EOFException e) {
            notices.accept(file + ": the gzip stream is cut short.");
        }
        if (fingerprints.isEmpty()) {
            throw head.location()
                    .error(
                            "The file has no rows of numbers below a header.",
                            "Give a trace log with tab-separated columns.");
        }
        // Without its line end, a row's last number may be only part of one.
        if (pending != null || !rest.toString().isBlank()) {
            notices.accept((pending != null ? pending.at : head.at(line + 1))
                    + ": the last row is cut short, or lacks its line end, and is left out. The " + fingerprints.size()
                    + " complete rows are used.");
        }
        return finish();
    }

    private void accept(String raw) {
        line++;
        String text = raw.startsWith("\uFEFF") ? raw.substring(1) : raw;
        if (header.isEmpty() && !findHeader(text)) {
            return;
        }
        List<String> cells = cells(text);
        // Logs that were joined repeat their header.
        if (cells.isEmpty() || isComment(text) || cells.equals(header)) {
            return;
        }
        Location at = head.at(line);
        if (pending != null) {
            if (!Numbers.isNumber(cells.get(0))
                    || !Numbers.isNumber(pending.state)
                    || Double.parseDouble(cells.get(0)) > Double.parseDouble(pending.state)) {
                throw misshapen(pending.at, pending.cells);
            }
            notices.accept(pending.at + ": a row breaks off, as when a run is killed and resumed, and is left out.");
            pending = null;
        }
        if (cells.size() > header.size()) {
            throw misshapen(at, cells.size());
        }
        if (cells.size() < header.size()) {
            pending = new ShortRow(at, cells.size(), cells.get(0));
        } else {
            fingerprints.add(at.blame(() -> add(cells)));
        }
    }

    private static boolean isCounter(String name) {
        return COUNTER.matcher(name).matches();
    }

    private static boolean isComment(String text) {
        return text.startsWith("#") || text.startsWith("[");
    }

    /** The header is the last line above the first row. PhyloBayes's looks like a comment. */
    private boolean findHeader(String text) {
        separator = Stream.of("\t", ";", ",").filter(text::contains).findFirst().orElse("\\s+");
        List<String> cells = cells(text);
        if (cells.isEmpty()) {
            return false;
        }
        List<String> above = cells(lastAbove);
        if (isComment(text) || !isRow(cells, above)) {
            // A comment or a row of units between the header and the rows does not take its place.
            boolean remark = isComment(text) && !text.contains("\t") && !above.isEmpty() && !isComment(lastAbove);
            boolean units = above.size() == cells.size() && isCounter(above.get(0)) && !isCounter(cells.get(0));
            lastAbove = remark || units ? lastAbove : text;
            return false;
        }
        if (above.isEmpty() || (isComment(lastAbove) && above.size() != cells.size())) {
            throw head.at(line)
                    .error("No header stands above the first row of numbers.", "Put the columns' names there.");
        }
        header = above;
        for (String name : header) {
            TraceColumn column = new TraceColumn(name.replaceFirst("^#\\s*", ""));
            drawn.set(
                    columns.size(),
                    Stream.of(COUNTER, REPLICATE, TIMING)
                            .noneMatch(kind -> kind.matcher(column.name).matches()));
            columns.add(column);
        }
        return true;
    }

    /** A title may start with a number, and a header may have numbers for names. */
    private static boolean isRow(List<String> cells, List<String> above) {
        long numbers = cells.stream().filter(Numbers::isNumber).count();
        return Numbers.isNumber(cells.get(0))
                ? cells.size() == above.size() || 2 * numbers >= cells.size()
                : cells.size() == above.size()
                        && numbers > 0
                        && numbers == cells.size() - 1
                        && !isCounter(cells.get(0));
    }

    /** Without their quotes, and without the empty ones at the end. */
    private List<String> cells(String text) {
        String[] cells = (separator.length() > 1 ? text.strip() : text).split(separator, -1);
        int size = 0;
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i].strip();
            boolean quoted = cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"");
            cells[i] = quoted ? cell.substring(1, cell.length() - 1) : cell;
            size = cells[i].isEmpty() ? size : i + 1;
        }
        return Arrays.asList(cells).subList(0, size);
    }

    private InputException misshapen(Location at, int cells) {
        return at.error(
                "The row has " + cells + " cells, but the header has " + header.size() + ".",
                "Remove the row, or restore it. If a vector changes its length, log it in a file of its own.");
    }

    /** Returns the row's fingerprint, in which the order of the columns plays no part. */
    private long add(List<String> cells) {
        long fingerprint = 0;
        for (int i = 0; i < cells.size(); i++) {
            long bits = columns.get(i).add(cells.get(i));
            fingerprint +=
                    drawn.get(i) ? CladeKeys.scramble(bits + columns.get(i).name.hashCode()) : 0;
        }
        return fingerprint;
    }

    /** The first column counts the states if its name or its values say so, and another if both do. */
    private Optional<TraceColumn> counter() {
        TraceColumn first = columns.get(0);
        return isCounter(first.name) || (fingerprints.size() > 2 && LogRecords.counts(first.values()))
                ? Optional.of(first)
                : columns.stream()
                        .filter(column -> isCounter(column.name) && LogRecords.counts(column.values()))
                        .findFirst();
    }

    private TraceLog finish() {
        List<TraceColumn> rest = new ArrayList<>(columns);
        double[] states = new double[fingerprints.size()];
        Arrays.fill(states, Double.NaN);
        counter().ifPresent(column -> {
            System.arraycopy(column.values(), 0, states, 0, states.length);
            rest.remove(column);
        });
        String[] replicates = new String[states.length];
        Arrays.fill(replicates, "");
        rest.stream()
                .filter(column -> REPLICATE.matcher(column.name).matches())
                .filter(column -> Arrays.stream(column.values()).allMatch(value -> value == Math.rint(value)))
                .findFirst()
                .ifPresent(column -> {
                    double[] ids = column.values();
                    List<String> names = column.categories();
                    Arrays.setAll(
                            replicates, row -> names.isEmpty() ? Numbers.exact(ids[row]) : names.get((int) ids[row]));
                    rest.remove(column);
                });
        LogRecords records = new LogRecords();
        IntStream.range(0, states.length)
                .forEach(row -> records.add(states[row], replicates[row], 1, fingerprints.get(row)));
        List<String> text = rest.stream()
                .filter(TraceColumn::isFreeText)
                .map(column -> column.name)
                .toList();
        if (!text.isEmpty()) {
            notices.accept(file + ": these columns hold neither numbers nor categories, and are left out: "
                    + Spelling.list(text) + ".");
        }
        rest.removeIf(TraceColumn::isFreeText);
        Map<String, double[]> values = new LinkedHashMap<>();
        Map<String, List<String>> categories = new LinkedHashMap<>();
        for (TraceColumn column : rest) {
            if (values.put(column.name, column.values()) != null) {
                throw head.location()
                        .error("Two columns are named " + Spelling.quote(column.name) + ".", "Rename one.");
            }
            if (!column.categories().isEmpty()) {
                categories.put(column.name, column.categories());
            }
            if (WEIGHT.matcher(column.name).matches()) {
                notices.accept(file + ": the column " + Spelling.quote(column.name)
                        + " is taken as a parameter. Every row counts alike.");
            }
        }
        return new TraceLog(values, categories, new Chain.Log(file, head, records));
    }
}
