package org.varve.checkpoints;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.density.Density;
import org.varve.api.density.DensityParser;
import org.varve.api.density.Range;
import org.varve.api.format.Table;
import org.varve.domain.CalibrationColumns;
import org.varve.runs.Providers;
import org.varve.text.Spelling;
import org.varve.text.TableNumbers;

/**
 * A node whose estimated age is scored against fossils.
 *
 * @param taxa as the table lists them; empty if the node is known by its name alone
 * @param wholeClade whether those are meant to be all the clade's members
 * @param minimum the fossil minimum, or 0
 */
record Checkpoint(
        String clade,
        boolean stem,
        String taxa,
        boolean wholeClade,
        Density density,
        double minimum,
        Location location) {
    static List<Checkpoint> read(Source source, Job job) {
        Table table = CalibrationColumns.read(source, job);
        TableNumbers numbers = new TableNumbers(table, CalibrationColumns.NUMERIC);
        Map<String, Checkpoint> checkpoints = new LinkedHashMap<>();
        for (Table.Row row : table.rows()) {
            Checkpoint checkpoint = row.location().blame(() -> of(row, numbers, job));
            Checkpoint earlier = checkpoints.putIfAbsent(checkpoint.label(), checkpoint);
            if (earlier != null) {
                throw row.location()
                        .error(
                                "The checkpoint " + Spelling.quote(checkpoint.label()) + " is also on line "
                                        + earlier.location.line() + ", so it would count twice.",
                                "Keep one row; a mixture(...) density can hold competing fossils.");
            }
        }
        if (checkpoints.isEmpty()) {
            throw source.location()
                    .error("The table has no checkpoints.", "Give one row each, with clade, taxa, min and max.");
        }
        return List.copyOf(checkpoints.values());
    }

    private static Checkpoint of(Table.Row row, TableNumbers numbers, Job job) {
        String owner = "The checkpoint " + Spelling.quote(row.text("clade"));
        if (!row.has("clade") || (row.has("taxa") && row.has("mrca"))) {
            throw new InputException(
                    row.has("clade") ? owner + " has both taxa and mrca." : "The row has no clade.",
                    "Give each row a clade's name, and at most one of taxa and mrca.");
        }
        if (row.has("fossil_min")
                || row.has("fossil_max")
                || row.has("density") == row.has("min")
                || (row.has("density") && row.has("max"))) {
            throw new InputException(
                    owner + " needs either a min, perhaps with a max, or a density.",
                    "Fill just one of those. Write a first record as the density cladeage(...), with its rates.");
        }
        String expression = row.text("density");
        double minimum = 0;
        if (row.has("min")) {
            Range bounds = new Range(
                    numbers.read(row, "min"), row.has("max") ? numbers.read(row, "max") : Double.POSITIVE_INFINITY);
            if (bounds.min() <= 0 || bounds.min() >= bounds.max()) {
                throw new InputException(
                        owner + " has a minimum that is not between 0 and its maximum.",
                        "Give the younger bound as min, and an older one as max.");
            }
            minimum = bounds.min();
            expression = Providers.only(job, CheckpointScorer.class).density(bounds);
        }
        Density density = Providers.only(job, DensityParser.class).parse(expression, job);
        return new Checkpoint(
                row.text("clade"),
                CalibrationColumns.isStem(row)
                        .orElse(expression.toLowerCase(Locale.ROOT).contains("cladeage")),
                row.text("taxa") + row.text("mrca"),
                row.has("taxa"),
                density,
                Math.max(minimum, density.support().min()),
                row.location());
    }

    String label() {
        return stem ? clade + " (stem)" : clade;
    }
}
