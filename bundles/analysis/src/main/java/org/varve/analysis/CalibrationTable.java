package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.domain.CalibrationColumns;
import org.varve.domain.CladeNames;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TableNumbers;

/** Reads the rows of a calibration table. */
final class CalibrationTable {

    private final TableNumbers numbers;
    private final CladeNames names;
    private final DensityBuilder densities;
    private final List<String> minimumAlone = new ArrayList<>();

    private CalibrationTable(Table table, CladeNames names, DensityBuilder densities) {

        this.names = names;
        this.densities = densities;
        numbers = new TableNumbers(table, CalibrationColumns.NUMERIC);
    }

    static List<FossilRow> read(Source source, CladeNames names, DensityBuilder densities, Job job) {
        Table table = CalibrationColumns.read(source, job);
        CalibrationTable reader = new CalibrationTable(table, names, densities);
        List<FossilRow> rows = table.rows().stream()
                .map(row -> row.location().blame(() -> reader.fossil(row)))
                .toList();
        if (!reader.minimumAlone.isEmpty()) {
            job.notice(
                    "A minimum alone is taken as L(min, 0.1, 1, 0), a Cauchy density above it, and ages are sensitive to that choice: "
                            + Spelling.list(reader.minimumAlone) + ". Give a max or a density to choose otherwise.");
        }
        return rows;
    }

    private FossilRow fossil(Table.Row row) {
        String clade = row.text("clade");
        if (clade.isEmpty()) {
            throw new InputException("The row has no clade.", "Give each row its clade's name.");
        }
        String owner = "The calibration " + Spelling.quote(clade);
        if (row.has("taxa") && row.has("mrca")) {
            throw new InputException(
                    owner + " has both taxa and mrca.",
                    "Keep one: taxa lists the whole clade, and mrca some of its members.");
        }
        BitSet taxa = names.resolve(row.text("taxa") + row.text("mrca"), owner);
        if (taxa.isEmpty() && !clade.equalsIgnoreCase("root")) {
            taxa = names.named(clade)
                    .orElseThrow(() -> new InputException(
                            owner + " names no taxa.",
                            "Fill its taxa or mrca column, or define it under [clades]. Only 'root' needs neither."));
        }
        if (row.has("mrca") && taxa.cardinality() < 2) {
            throw new InputException(
                    owner + " has one taxon under mrca.",
                    "Name two or more, or put the one under taxa with the node 'stem'.");
        }
        DensityBuilder.Built density = density(row, owner);

        double weight = row.has("weight") ? numbers.read(row, "weight") : Double.NaN;
        if (weight <= 0) {
            throw new InputException(
                    owner + " has a weight that is not above 0.", "Give a positive weight, or remove the row.");
        }
        Map<String, String> notes = new LinkedHashMap<>(row.cells());
        notes.keySet().removeAll(CalibrationColumns.ALL);
        return new FossilRow(
                clade,
                taxa,
                !row.has("mrca"),
                CalibrationColumns.isStem(row).orElse(density.forStems()),
                weight,
                density,
                row.location(),
                notes);
    }

    private DensityBuilder.Built density(Table.Row row, String owner) {
        boolean bounds = row.has("min") || row.has("max");
        boolean fossil = row.has("fossil_min") || row.has("fossil_max");
        long ways = Stream.of(bounds, fossil, row.has("density"))
                .filter(given -> given)
                .count();
        if (ways != 1) {
            throw new InputException(
                    owner + (ways == 0 ? " has no age." : " gives its age in more than one way."),
                    "Fill just one of: min and max; fossil_min and fossil_max; density.");
        }
        if (fossil && !(row.has("fossil_min") && row.has("fossil_max"))) {
            throw new InputException(
                    owner + " has only one end of its fossil's age.",
                    "Give both fossil_min and fossil_max; they may be equal.");
        }
        try {
            return densities.build(
                    fossil
                            ? "cladeage(fossil=" + age(row, "fossil_min") + ".." + age(row, "fossil_max") + ")"
                            : bounds ? bounds(row) : row.text("density"));
        } catch (InputException e) {
            throw new InputException(owner + ": " + e.fault(), e.mend());
        }
    }

    private String bounds(Table.Row row) {
        if (!row.has("max")) {
            minimumAlone.add(row.text("clade"));
            return "L(" + age(row, "min") + ", 0.1, 1, 0)";
        }
        return row.has("min")
                ? "B(" + age(row, "min") + ", " + age(row, "max") + ", 0, 0.025)"
                : "U(" + age(row, "max") + ")";
    }

    private String age(Table.Row row, String column) {
        return Numbers.exact(numbers.read(row, column));
    }
}
