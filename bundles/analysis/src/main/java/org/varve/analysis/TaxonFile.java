package org.varve.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.Job;
import org.varve.api.format.Table;
import org.varve.text.Spelling;
import org.varve.text.TableNumbers;

/** RevBayes's file of taxa, as a table of tips. There a range that reaches 0 is a living species' whole record, unless its status says otherwise. */
final class TaxonFile {
    static final List<String> BOUNDS = List.of("min_age", "max_age");

    private TaxonFile() {}

    /** Any other table stays as it is, but for the rows whose status is extant. */
    static Table asTips(Table table, Job job) {
        boolean theirs = table.columns().containsAll(BOUNDS)
                && !table.columns().contains("min")
                && !table.columns().contains("max");
        List<Table.Row> rows =
                table.rows().stream().map(row -> theirs ? renamed(row) : row).toList();
        Table plain = new Table(
                table.header(),
                table.columns().stream()
                        .map(column -> theirs ? renamed(column) : column)
                        .toList(),
                rows);
        TableNumbers numbers = new TableNumbers(plain, TipTable.NUMERIC);
        List<String> living = new ArrayList<>();
        List<Table.Row> tips = new ArrayList<>();
        for (Table.Row row : rows) {
            Map<String, String> cells = new LinkedHashMap<>(row.cells());
            boolean extant = row.text("status").equalsIgnoreCase("extant")
                    || (theirs && !row.text("status").equalsIgnoreCase("extinct"));
            if (extant
                    && row.has("min")
                    && row.has("max")
                    && row.location().blame(() -> numbers.read(row, "min") == 0 && numbers.read(row, "max") > 0)) {
                cells.put("max", row.text("min"));
                living.add(row.text("taxon"));
            }
            tips.add(new Table.Row(row.location(), cells));
        }
        if (!living.isEmpty()) {
            job.notice(table.header().file() + ": as in RevBayes, these taxa are living, since their ranges reach 0: "
                    + Spelling.list(living)
                    + ". Their older ends are not used. To make one a fossil, give it the status extinct.");
        }
        return new Table(plain.header(), plain.columns(), tips);
    }

    private static String renamed(String column) {
        return BOUNDS.contains(column) ? column.replace("_age", "") : column;
    }

    private static Table.Row renamed(Table.Row row) {
        Map<String, String> cells = new LinkedHashMap<>();
        row.cells().forEach((column, cell) -> cells.put(renamed(column), cell));
        return new Table.Row(row.location(), cells);
    }
}
