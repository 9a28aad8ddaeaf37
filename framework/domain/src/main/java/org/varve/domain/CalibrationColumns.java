package org.varve.domain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** The columns that tables of calibrations, of checkpoints and of tips share. */
public final class CalibrationColumns {
    public static final List<String> NUMERIC = List.of("min", "max", "fossil_min", "fossil_max", "weight");
    public static final List<String> ALL = Stream.concat(
                    Stream.of("clade", "taxa", "mrca", "node", "density"), NUMERIC.stream())
            .toList();

    /** What people are shown of leave-one-out.tsv. */
    public static final List<String> LEFT_OUT = List.of(
            "clade",
            "minimum",
            "maximum",
            "mean",
            "hpd_low",
            "hpd_high",
            "p_younger_than_minimum",
            "p_older_than_maximum");

    private CalibrationColumns() {}

    public static Table read(Source source, Job job) {
        return read(source, "clade", ALL, NUMERIC, job);
    }

    /** Any table of ages, given its columns: the one that names a row, all of them, and those with numbers. */
    public static Table read(Source source, String key, List<String> known, List<String> numeric, Job job) {
        Table read = Providers.format(job, TableFormat.class, source, "a table").read(source, key);
        Table table = new Table(
                read.header(),
                read.columns(),
                read.rows().stream().map(row -> withoutNa(row, key)).toList());
        refuseMisnamed(table, known, numeric);
        return table;
    }

    /** Refuses the other columns whose names or cells look as if they were meant to count. */
    public static void refuseMisnamed(Table table, List<String> known, List<String> numeric) {
        table.columns().stream()
                .filter(column -> !known.contains(column))
                .forEach(column -> refuseIfMisnamed(table, column, numeric));
    }

    /** R writes NA for an empty cell. */
    private static Table.Row withoutNa(Table.Row row, String key) {
        Map<String, String> cells = new LinkedHashMap<>(row.cells());
        cells.entrySet()
                .removeIf(cell -> cell.getValue().equals("NA") && !cell.getKey().equals(key));
        return new Table.Row(row.location(), cells);
    }

    /** Whether a row says stem or crown; empty if it says neither. */
    public static Optional<Boolean> isStem(Table.Row row) {
        String node = row.text("node").toLowerCase(Locale.ROOT);
        if (!List.of("", "crown", "stem").contains(node)) {
            throw row.location()
                    .error(
                            "The node of " + Spelling.quote(row.text("clade")) + " is " + Spelling.quote(node) + ".",
                            "Write crown or stem.");
        }
        return node.isEmpty() ? Optional.empty() : Optional.of(node.equals("stem"));
    }

    /** A column such as "maximum" would otherwise pass as a note, and its bounds be lost. */
    private static void refuseIfMisnamed(Table table, String column, List<String> numeric) {
        List<String> cells = table.rows().stream()
                .filter(row -> row.has(column))
                .map(row -> row.text(column))
                .toList();
        Optional<String> meant = Optional.empty();
        if (cells.stream().allMatch(cell -> cell.matches("(?i)crown|stem|total"))) {
            meant = Optional.of("node");
        } else if (cells.stream().allMatch(cell -> cell.matches("[A-Za-z]\\w*\\(.*\\d.*\\)"))) {
            meant = Optional.of("density");
        } else if (cells.stream().allMatch(cell -> cell.matches("[\\d.,]+ ?(?i:ma|myr|mya)?"))) {
            String bare = column.replaceAll("lower|younger|youngest", "min").replaceAll("upper|older|oldest", "max");
            String bound = bare.matches("(?:.*[^a-z]|fossil|age|hard|soft)?min(?!e).*")
                    ? "min"
                    : bare.contains("max") ? "max" : "";
            boolean ofFossil = column.contains("fossil")
                    || table.columns().stream()
                            .anyMatch(known -> known.equals("fossil_min") || known.equals("fossil_max"));
            meant = bound.isEmpty()
                    ? Spelling.nearest(column, numeric).filter(near -> near.charAt(0) == column.charAt(0))
                    : Optional.of((ofFossil && numeric.contains("fossil_min") ? "fossil_" : "") + bound);
        }
        meant.filter(name -> !cells.isEmpty() && !table.columns().contains(name))
                .ifPresent(name -> {
                    throw table.header()
                            .error(
                                    "The column " + Spelling.quote(column)
                                            + " looks as if it should count, but Varve would only keep it as a note.",
                                    "Did you mean " + Spelling.quote(name)
                                            + "? Rename it, or add an empty column of that name to keep this one as a note.");
                });
    }
}
