package org.varve.text;

import java.util.List;
import java.util.regex.Pattern;
import org.varve.api.format.Table;

/** Reads a table's numbers as spreadsheets of any locale save them, and refuses those that could be two numbers. */
public final class TableNumbers {
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d*,\\d+(?:[eE][-+]?\\d+)?");
    private static final Pattern GROUPED_BY_COMMAS = Pattern.compile("[1-9]\\d{0,2}(?:,\\d{3})+(?:\\.\\d+)?");
    private static final Pattern GROUPED_BY_POINTS = Pattern.compile("[1-9]\\d{0,2}(?:\\.\\d{3})+(?:,\\d+)?");

    private final boolean decimalCommas;
    private final boolean decimalPoints;

    /** The cells of these columns that can be read in only one way decide how the others are. */
    public TableNumbers(Table table, List<String> columns) {
        List<String> cells = table.rows().stream()
                .flatMap(row -> columns.stream().map(row::text))
                .toList();
        decimalCommas = cells.stream()
                .anyMatch(cell -> DECIMAL_COMMA.matcher(cell).matches()
                        && !GROUPED_BY_COMMAS.matcher(cell).matches());
        decimalPoints = cells.stream()
                .anyMatch(cell -> cell.contains(".")
                        && Numbers.isNumber(cell)
                        && !GROUPED_BY_POINTS.matcher(cell).matches());
    }

    public double read(Table.Row row, String column) {
        String cell = row.text(column);
        boolean commas = GROUPED_BY_COMMAS.matcher(cell).matches();
        boolean points = GROUPED_BY_POINTS.matcher(cell).matches();
        String plain = DECIMAL_COMMA.matcher(cell).matches() ? cell.replace(',', '.') : cell;
        if (cell.contains(",") && cell.contains(".")) {
            plain = commas
                    ? cell.replace(",", "")
                    : points ? cell.replace(".", "").replace(',', '.') : cell;
        } else if ((commas && (decimalPoints || !decimalCommas)) || (points && decimalCommas && !decimalPoints)) {
            throw row.location()
                    .error(
                            "The " + column + " " + Spelling.quote(cell) + " could be " + cell.replace(',', '.')
                                    + " or " + cell.replaceAll("[.,]", "") + ".",
                            "Write the table's numbers with decimal points, and without separators of thousands.");
        }
        if (!Numbers.isNumber(plain)) {
            throw row.location()
                    .error(
                            "The " + column + " " + Spelling.quote(cell) + " is not a number.",
                            "Write one number without a unit, such as 12.5, or leave the cell empty.");
        }
        String number = plain;
        return row.location().blame(() -> Numbers.parse(number));
    }
}
