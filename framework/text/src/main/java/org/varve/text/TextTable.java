package org.varve.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Rows of text, for a terminal or for a spreadsheet. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... header) {
        rows.add(List.of(header));
    }

    /** One row per record, with the keys that {@link Json#of} gives it. */
    public static TextTable ofRecords(List<? extends Record> records) {
        return of(Json.rows(records));
    }

    public static TextTable ofRecords(List<? extends Record> records, int digits, String... columns) {
        return of(Json.rows(records), List.of(columns), digits);
    }

    /** One row per map, under every key that any has, with numbers to eight digits. */
    public static TextTable of(List<Map<String, Object>> records) {
        List<String> columns = new ArrayList<>();
        for (List<String> keys : records.stream()
                .map(record -> List.copyOf(record.keySet()))
                .distinct()
                .toList()) {
            // A key that earlier rows lack goes after the one that it follows here.
            int place = 0;
            for (String key : keys) {
                if (!columns.contains(key)) {
                    columns.add(place, key);
                }
                place = columns.indexOf(key) + 1;
            }
        }
        return of(records, columns, 8);
    }

    public static TextTable of(List<Map<String, Object>> records, List<String> columns, int digits) {
        TextTable table = new TextTable(columns.toArray(String[]::new));
        for (Map<String, Object> record : records) {
            table.rows.add(columns.stream()
                    .map(column -> record.getOrDefault(column, ""))
                    .map(value ->
                            value instanceof Double number ? Numbers.rounded(number, digits) : String.valueOf(value))
                    .toList());
        }
        return table;
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** Columns padded with spaces. */
    public String aligned() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                line.append(row.get(column))
                        .append(" ".repeat(widths[column] - row.get(column).length() + 2));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    public String tsv() {
        return rows.stream().map(TextTable::tsvLine).collect(Collectors.joining());
    }

    public static String tsvLine(List<String> cells) {
        return cells.stream().map(TextTable::cell).collect(Collectors.joining("\t", "", "\n"));
    }

    /** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
    private static String cell(String text) {
        String line = text.replace('\t', ' ').replace('\n', ' ');
        if (!line.isEmpty() && "=+-@".indexOf(line.charAt(0)) >= 0 && !Numbers.isNumber(line)) {
            line = "'" + line;
        }
        return line.contains("\"") ? '"' + line.replace("\"", "\"\"") + '"' : line;
    }
}
