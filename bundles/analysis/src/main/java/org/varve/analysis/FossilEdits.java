package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.density.Range;
import org.varve.api.model.AnalysisRequest;
import org.varve.domain.CladeNames;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The rows of an analysis's table, with the fossils that it moves and the checkpoints that it adds. */
record FossilEdits(Settings settings, CladeNames names, DensityBuilder densities) {
    private static final Pattern PLACEMENT = Pattern.compile("(.+?)\\s*=\\s*(?:(crown|stem)(?:\\s+|$))?(.*)");

    List<FossilRow> rows(Inputs inputs, Job job) {
        Function<String, List<FossilRow>> table = key -> settings.find(key)
                .map(setting -> CalibrationTable.read(setting.read(inputs), names, densities, job))
                .orElse(List.of());
        List<FossilRow> rows = new ArrayList<>(table.apply("calibrations"));
        settings.find(AnalysisRequest.PLACE)
                .ifPresent(setting ->
                        setting.values().forEach(placement -> setting.location().blame(() -> move(placement, rows))));
        Set<String> taken = rows.stream().map(FossilRow::clade).collect(Collectors.toSet());
        table.apply(AnalysisRequest.CHECKPOINTS)
                .forEach(row -> rows.add(
                        asBounds(row, taken.contains(row.clade()) ? row.clade() + " checkpoint" : row.clade())));
        return rows;
    }

    /** Whether the key {@code place} puts a clade's fossil on other taxa. */
    static boolean givesOtherTaxa(Setting place, String clade) {
        return place.values().stream()
                .map(PLACEMENT::matcher)
                .anyMatch(parts -> parts.matches()
                        && parts.group(1).equals(clade)
                        && !parts.group(3).isBlank());
    }

    private List<FossilRow> move(String placement, List<FossilRow> rows) {
        Matcher parts = PLACEMENT.matcher(placement);
        if (!parts.matches() || (parts.group(2) == null && parts.group(3).isBlank())) {
            throw new InputException(
                    Spelling.quote(placement) + " is no placement.",
                    "Write CLADE=stem, CLADE=crown, or either with the taxa whose ancestor is meant after it.");
        }
        String clade = parts.group(1);
        if (rows.stream().noneMatch(row -> row.clade().equals(clade))) {
            throw new InputException(
                    "The calibration table has no " + Spelling.quote(clade) + " to move.",
                    Spelling.suggest(
                            clade,
                            rows.stream().map(FossilRow::clade).distinct().toList()));
        }
        BitSet taxa = names.resolve(parts.group(3), "The placement of " + Spelling.quote(clade));
        rows.replaceAll(row -> !row.clade().equals(clade)
                ? row
                : new FossilRow(
                        clade,
                        taxa.isEmpty() ? row.taxa() : taxa,
                        taxa.isEmpty() && row.wholeClade(),
                        parts.group(2) == null ? row.stem() : parts.group(2).equals("stem"),
                        row.weight(),
                        row.density(),
                        row.location(),
                        row.notes()));
        return rows;
    }

    /** A density that scores ages is no calibration, so a checkpoint enters by its bounds alone. */
    private FossilRow asBounds(FossilRow row, String name) {
        Range bounds = row.density().bounds();
        String min = Numbers.exact(Math.max(0, bounds.min()));
        String expression = Double.isFinite(bounds.max())
                ? "B(" + min + ", " + Numbers.exact(bounds.max()) + ", 0, 0.025)"
                : "L(" + min + ", 0.1, 1, 0)";
        return new FossilRow(
                name,
                row.taxa(),
                row.wholeClade(),
                row.stem(),
                Double.NaN,
                densities.build(expression),
                row.location(),
                row.notes());
    }
}
