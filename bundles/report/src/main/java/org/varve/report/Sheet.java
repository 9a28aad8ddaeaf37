package org.varve.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.runs.Providers;
import org.varve.text.Numbers;

/** One of a folder's tables. It has no rows if the folder lacks it. */
record Sheet(String file, List<String> columns, List<Row> rows) {
    /** One row. */
    record Row(Map<String, String> cells) {
        /** Without the apostrophe that keeps a cell from being a spreadsheet's formula. */
        String text(String column) {
            String cell = cells.getOrDefault(column, "");
            return cell.startsWith("'") ? cell.replaceFirst("^'(?=[=+@-])", "") : cell;
        }

        double number(String column) {
            return Numbers.isNumber(text(column))
                    ? Double.parseDouble(text(column))
                    : text(column).equals("Infinity") ? Double.POSITIVE_INFINITY : Double.NaN;
        }

        Row with(String column, String text) {
            Map<String, String> more = new HashMap<>(cells);
            more.put(column, text);
            return new Row(more);
        }

        String shown(String column, int digits) {
            return Numbers.rounded(number(column), digits);
        }
    }

    static Sheet read(Path folder, String file, Job job) {
        if (!Files.exists(folder.resolve(file))) {
            return new Sheet(file, List.of(), List.of());
        }
        Source source = job.inputs().read(folder.resolve(file));
        Table table = Providers.format(job, TableFormat.class, source, "a table")
                .read(source, source.text().split("[\t\n]", 2)[0]);
        return new Sheet(
                file,
                table.columns(),
                table.rows().stream().map(row -> new Row(row.cells())).toList());
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    double[] numbers(String column) {
        return rows.stream().mapToDouble(row -> row.number(column)).toArray();
    }

    Sheet where(Predicate<Row> wanted) {
        return new Sheet(file, columns, rows.stream().filter(wanted).toList());
    }

    Sheet map(UnaryOperator<Row> change) {
        return new Sheet(file, columns, rows.stream().map(change).toList());
    }

    List<String> texts(String column) {
        return rows.stream().map(row -> row.text(column)).toList();
    }

    Map<String, Sheet> by(Function<Row, String> key) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        key,
                        LinkedHashMap::new,
                        Collectors.collectingAndThen(Collectors.toList(), some -> new Sheet(file, columns, some))));
    }
}
