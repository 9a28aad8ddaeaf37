package org.varve.analysis;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.analysis.expression.Call;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.density.Range;
import org.varve.api.format.Table;
import org.varve.domain.CalibrationColumns;
import org.varve.phylo.Affinity;
import org.varve.phylo.Taxa;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TableNumbers;

/** Reads the rows of a table of tips. */
final class TipTable {
    static final List<String> NUMERIC = List.of("min", "max", "age");
    private static final List<String> COLUMNS =
            List.of("taxon", "min", "max", "age", "density", "clade", "node", "site");

    private final TableNumbers numbers;
    private final DensityBuilder densities;

    /** The first row of each site that gives an age. */
    private final Map<String, Table.Row> sites = new HashMap<>();

    private TipTable(Table table, DensityBuilder densities) {
        this.densities = densities;
        numbers = new TableNumbers(table, NUMERIC);
        table.rows().stream()
                .filter(row -> row.has("site") && ways(row) > 0)
                .forEach(row -> sites.putIfAbsent(row.text("site"), row));
    }

    static List<TipRow> read(Source source, DensityBuilder densities, Job job) {
        List<String> known =
                Stream.concat(COLUMNS.stream(), TaxonFile.BOUNDS.stream()).toList();
        Table table = TaxonFile.asTips(CalibrationColumns.read(source, "taxon", known, NUMERIC, job), job);
        CalibrationColumns.refuseMisnamed(table, COLUMNS, NUMERIC);
        for (String meant : List.of("clade", "site")) {
            table.columns().stream()
                    .filter(column -> !table.columns().contains(meant)
                            && (column.equals(meant + "s") || column.matches(meant + "_?(?:name|id)")))
                    .forEach(column -> {
                        throw table.header()
                                .error(
                                        "The column " + Spelling.quote(column) + " would not be used.",
                                        "Did you mean " + Spelling.quote(meant) + "? Rename it.");
                    });
        }
        if (table.rows().isEmpty()) {
            throw table.header()
                    .error("The table of tips has no rows.", "Give each fossil a row, or remove the key tips.");
        }
        TipTable reader = new TipTable(table, densities);
        Map<String, TipRow> rows = new LinkedHashMap<>();
        for (Table.Row written : table.rows()) {
            TipRow row = written.location().blame(() -> reader.tip(written));
            TipRow earlier = rows.putIfAbsent(Taxa.key(row.taxon()), row);
            if (earlier != null) {
                throw row.location()
                        .error(
                                row.label() + " is also on line "
                                        + earlier.location().line() + ".",
                                "Give each taxon one row. Two specimens of a species need two names.");
            }
        }
        return List.copyOf(rows.values());
    }

    private static long ways(Table.Row row) {
        return Stream.of(row.has("min") || row.has("max"), row.has("age"), row.has("density"))
                .filter(given -> given)
                .count();
    }

    private TipRow tip(Table.Row row) {
        if (!row.has("taxon")) {
            throw new InputException("The row has no taxon.", "Give each row its taxon's name.");
        }
        String owner = "The tip " + Spelling.quote(row.text("taxon"));
        Table.Row first = sites.getOrDefault(row.text("site"), row);
        TipRow.Age age = age(ways(row) == 0 ? first : row, owner);
        if (!first.equals(row)
                && !first.location()
                        .blame(() -> age(first, "Its site"))
                        .expression()
                        .equals(age.expression())) {
            throw new InputException(
                    owner + " has another age than " + Spelling.quote(first.text("taxon")) + " on line "
                            + first.location().line() + ", but both are of the site " + Spelling.quote(row.text("site"))
                            + ".",
                    "Fossils of one site share one age. Write it alike in all their rows, or in one alone.");
        }
        String node = row.text("node").toUpperCase(Locale.ROOT);
        if (!List.of("", "CROWN", "STEM", "TOTAL").contains(node)) {
            throw new InputException(
                    owner + " has the node " + Spelling.quote(row.text("node")) + ".", "Write crown, stem or total.");
        }
        Affinity.Part part = node.isEmpty() ? Affinity.Part.TOTAL : Affinity.Part.valueOf(node);
        if (part != Affinity.Part.TOTAL && !row.has("clade")) {
            throw new InputException(
                    owner + " has the node " + Spelling.quote(row.text("node")) + ", but no clade.",
                    "Name the clade, or leave node empty.");
        }
        return new TipRow(row.text("taxon"), age, row.text("clade"), part, row.text("site"), row.location());
    }

    private TipRow.Age age(Table.Row row, String owner) {
        if (ways(row) != 1) {
            throw new InputException(
                    owner + (ways(row) == 0 ? " has no age." : " gives its age in more than one way."),
                    "Fill just one of: min and max; age; density. A living taxon has the age 0.");
        }
        if (row.has("density")) {
            return fromDensity(row.text("density"), owner);
        }
        if (row.has("min") != row.has("max")) {
            throw new InputException(
                    owner + " has only one end of its age.", "Give both min and max, or the one number under age.");
        }
        double min = numbers.read(row, row.has("age") ? "age" : "min");
        double max = numbers.read(row, row.has("age") ? "age" : "max");
        if (min < 0 || min > max) {
            throw new InputException(
                    owner + (min < 0 ? " has an age below 0." : " has a min above its max."),
                    min < 0 ? "Ages count back from the present." : "Swap them: min is the younger end.");
        }
        return min == max
                ? TipRow.Age.known(min)
                : fromDensity("uniform(" + Numbers.exact(new double[] {min, max}) + ")", owner);
    }

    private TipRow.Age fromDensity(String expression, String owner) {
        try {
            Call call = Call.parse(expression);
            if (call.name().equalsIgnoreCase("fixed") && call.arguments().size() == 1) {
                double age = Call.number("age", call.arguments().get(0).value());
                if (age >= 0) {
                    return TipRow.Age.known(age);
                }
            }
            DensityBuilder.Built built = densities.build(expression);
            Range stated = built.density().statedBounds();
            if (stated.max() <= 0) {
                throw new InputException("its density allows no age above 0.", "Ages count back from the present.");
            }
            double min = built.density().support().min() == 0 ? 0 : Math.max(0, stated.min());
            return new TipRow.Age(new Range(min, stated.max()), Optional.of(built.density()), built.text());
        } catch (InputException e) {
            throw new InputException(owner + ": " + e.fault(), e.mend());
        }
    }
}
