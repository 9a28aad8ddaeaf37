package org.varve.formats;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A table in an Excel workbook: the one sheet that has its header, with each cell as it is stored. */
@Component
public final class WorkbookFormat implements TableFormat {
    private static final int MOST_ROWS = 200_000;
    private static final int MOST_CHARACTERS = 1 << 25;

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public String description() {
        return "Tables in Excel workbooks.";
    }

    @Override
    public boolean recognises(Source source) {
        return source.isArchive();
    }

    @Override
    public Table read(Source source, String keyColumn) {
        Map<String, String> sheets = new LinkedHashMap<>();
        try {
            requireModestSize(source);
            try (ReadableWorkbook workbook = new ReadableWorkbook(new ByteArrayInputStream(source.bytes()))) {
                for (Sheet sheet : workbook.getSheets().toList()) {
                    sheets.put(sheet.getName(), text(sheet, source));
                }
            }
        } catch (InputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw source.location()
                    .error("This is no Excel workbook that Varve can read.", "Save it as .xlsx, or as CSV in UTF-8.");
        }
        Pattern header = Pattern.compile("(?im)(?:^|\\t)\\s*" + Pattern.quote(keyColumn) + " *(?:\\t|$)");
        List<String> tables = sheets.keySet().stream()
                .filter(name -> header.matcher(sheets.get(name)).find())
                .toList();
        if (tables.size() != 1) {
            throw source.location()
                    .error(
                            tables.isEmpty()
                                    ? "No sheet has a column named " + Spelling.quote(keyColumn) + "."
                                    : "Several sheets could be the table: " + Spelling.list(tables) + ".",
                            "Keep the table on one sheet, under a row of column names.");
        }
        return new DelimitedTableFormat()
                .read(new Source(source.name(), requireNonNull(sheets.get(tables.get(0)))), keyColumn);
    }

    /** A small archive can unpack to any size. */
    private static void requireModestSize(Source source) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(source.bytes()))) {
            for (long left = 4L * MOST_CHARACTERS; zip.getNextEntry() != null; ) {
                left -= zip.skip(left + 1);
                if (left < 0) {
                    throw tooLarge(source);
                }
            }
        } catch (ZipException e) {
            // Some writers leave sizes out of an entry's header. The limits on rows and characters still hold.
        }
    }

    private static InputException tooLarge(Source source) {
        return source.location()
                .error(
                        "The workbook is over the limit of " + MOST_ROWS + " rows, or of 128 MiB unpacked.",
                        "Save the table alone, as CSV.");
    }

    /** The sheet as TSV, with each row on its own line, so that messages give its number. */
    private static String text(Sheet sheet, Source source) throws IOException {
        StringBuilder text = new StringBuilder();
        int line = 1;
        try (Stream<Row> rows = sheet.openStream()) {
            for (Iterator<Row> next = rows.filter(
                                    row -> row.getFirstNonEmptyCell().isPresent())
                            .iterator();
                    next.hasNext(); ) {
                Row row = next.next();
                if (row.getRowNum() > MOST_ROWS || text.length() > MOST_CHARACTERS) {
                    throw tooLarge(source);
                }
                text.append("\n".repeat(row.getRowNum() - line));
                line = row.getRowNum();
                text.append(row.stream().map(WorkbookFormat::cell).collect(Collectors.joining("\t")));
            }
        }
        return text.toString();
    }

    private static String cell(@Nullable Cell cell) {
        String text = cell == null ? "" : cell.getText().replaceAll("\\s+", " ");
        // Excel stores 83.1 as 83.099999999999994.
        return cell != null && cell.getType() == CellType.NUMBER
                ? Numbers.exact(cell.asNumber().doubleValue())
                : text.contains("\"") ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
