package org.varve.formats;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.text.Spelling;

/** CSV and TSV as spreadsheets save them: with commas, semicolons or tabs, and perhaps a title above the header. */
@Component
public final class DelimitedTableFormat implements TableFormat {
    private static final int TITLE_LINES = 50;

    @Override
    public String name() {
        return "CSV or TSV";
    }

    @Override
    public String description() {
        return "Tables separated by commas, semicolons or tabs.";
    }

    @Override
    public boolean recognises(Source source) {
        return !source.text().isBlank() && !source.isArchive();
    }

    @Override
    public Table read(Source source, String keyColumn) {
        List<String> head = source.text().lines().limit(TITLE_LINES).toList();
        int offset = 0;
        for (int line = 0; line < head.size(); offset += head.get(line++).length() + 1) {
            for (String delimiter : List.of("\t", ";", ",")) {
                if (Arrays.stream(head.get(line).split(delimiter, -1))
                        .map(DelimitedTableFormat::column)
                        .anyMatch(keyColumn::equals)) {
                    return parse(source, offset, line + 1, delimiter);
                }
            }
        }
        throw source.at(1)
                .error(
                        "No header has a column named " + Spelling.quote(keyColumn) + ".",
                        "Start the table with a row of column names, separated by commas, semicolons or tabs.");
    }

    private static String column(String heading) {
        return clean(heading.replace("\"", "")).toLowerCase(Locale.ROOT).replaceAll("[\\s-]+", "_");
    }

    private static String clean(String cell) {
        return cell.replace('\u00a0', ' ').strip();
    }

    private static Table parse(Source source, int offset, int headerLine, String delimiter) {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .get();
        List<String> columns = new ArrayList<>();
        List<Table.Row> rows = new ArrayList<>();
        int line = headerLine;
        try (CSVParser parser = CSVParser.parse(source.text().substring(offset), format)) {
            for (CSVRecord record : parser) {
                if (columns.isEmpty()) {
                    addColumns(record, columns, source.at(line));
                } else if (record.stream().anyMatch(cell -> !clean(cell).isEmpty())) {
                    rows.add(row(record, columns, source.at(line), delimiter));
                }
                line = headerLine + (int) parser.getCurrentLineNumber();
            }
        } catch (IOException | UncheckedIOException e) {
            throw source.at(line)
                    .error(
                            "A quotation mark opens a cell that never closes.",
                            "Close it. A quotation mark inside a cell is written twice.");
        }
        return new Table(
                source.at(headerLine),
                columns.stream().filter(name -> !name.isEmpty()).toList(),
                rows);
    }

    private static void addColumns(CSVRecord header, List<String> columns, Location at) {
        for (String heading : header) {
            String name = column(heading);
            if (!name.isEmpty() && columns.contains(name)) {
                throw at.error("Two columns are named " + Spelling.quote(name) + ".", "Rename or remove one.");
            }
            columns.add(name);
        }
    }

    private static Table.Row row(CSVRecord record, List<String> columns, Location at, String delimiter) {
        Map<String, String> cells = new LinkedHashMap<>();
        for (int i = 0; i < record.size(); i++) {
            String cell = clean(record.get(i));
            if (cell.isEmpty()) {
                continue;
            }
            if (i >= columns.size() || (i > 0 && columns.get(i).isEmpty())) {
                throw at.error(
                        "The row has more cells than the header: " + Spelling.quote(cell) + " is under no column.",
                        delimiter.equals("\t")
                                ? "Remove the spare tab, or name the column."
                                : "Name the column, or put double quotes around any cell that holds '" + delimiter
                                        + "', such as a list of taxa or a density.");
            }
            // A first column without a heading holds R's row names.
            cells.put(columns.get(i).isEmpty() ? "row" : columns.get(i), cell);
        }
        return new Table.Row(at, cells);
    }
}
