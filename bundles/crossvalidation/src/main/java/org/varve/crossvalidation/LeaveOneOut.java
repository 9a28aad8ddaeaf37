package org.varve.crossvalidation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.density.Range;
import org.varve.api.model.Analysis;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.Runner;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.DerivedJob;
import org.varve.runs.Study;
import org.varve.statistics.Sample;
import org.varve.text.Key;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Each calibration's node as all the others date it. Unlike a round, this keeps the others acting as they do together. */
final class LeaveOneOut {
    /** A bound needs a second look if the other calibrations and the data break it with this probability. */
    private static final double SUSPECT = 0.95;

    /** A node's age without its own calibration, and the probabilities that it then breaks that one's bounds. */
    record Row(
            String clade,
            double mean,
            double hpdLow,
            double hpdHigh,
            @Key("p_younger_than_minimum") double younger,
            @Key("p_older_than_maximum") double older,
            double minimum,
            double maximum,
            boolean suspect,
            String folder) {
        static Row of(String clade, Range bounds, double[] ages, String folder) {
            Sample sample = new Sample(ages);
            double younger = (double) Arrays.stream(ages)
                            .filter(age -> age < bounds.min())
                            .count()
                    / ages.length;
            double older = (double) Arrays.stream(ages)
                            .filter(age -> age > bounds.max())
                            .count()
                    / ages.length;
            return new Row(
                    clade,
                    sample.mean(),
                    sample.hpd().min(),
                    sample.hpd().max(),
                    younger,
                    older,
                    bounds.min(),
                    bounds.max(),
                    Math.max(younger, older) >= SUSPECT,
                    folder);
        }
    }

    /** One run for each clade that can be left out. */
    final List<Study.Member> members = new ArrayList<>();

    private final List<Calibration> calibrations;
    private final List<String> clades;

    /** The arguments already have what the analysis passes on to its runs. */
    LeaveOneOut(Analysis analysis, Arguments arguments, Path fitFrom, Job job) {
        calibrations = analysis.model().dispensableCalibrations();
        clades = calibrations.stream().map(Calibration::clade).distinct().toList();
        for (String clade : clades) {
            members.add(new Study.Member(
                    "without " + clade,
                    "without-" + Study.folderName(members.size() + 1, clade),
                    without(clade, analysis, arguments, job),
                    fitFrom));
        }
    }

    /** A calibration that is repeated on tied nodes counts once, and a repeat takes its place unless that goes too. */
    private static Arguments without(String clade, Analysis analysis, Arguments arguments, Job job) {
        List<String> known =
                analysis.model().calibrations().stream().map(Calibration::clade).toList();
        List<String> gone = new ArrayList<>(List.of(clade));
        while (true) {
            Arguments fewer = AnalysisOptions.overriding(arguments, AnalysisOptions.without(analysis, gone));
            List<Calibration> left = analysis.model().chronology().hasTies()
                    ? AnalysisOptions.read(fewer, DerivedJob.part(job, clade))
                            .model()
                            .calibrations()
                    : List.of();
            if (!gone.addAll(left.stream()
                    .map(Calibration::clade)
                    .filter(name -> !known.contains(name) && !gone.contains(name))
                    .toList())) {
                return fewer;
            }
        }
    }

    /** From the results of {@link #members}, the least probable calibration first. */
    List<Row> rows(List<Runner.Result> results) {
        return calibrations.stream()
                .map(calibration -> {
                    Runner.Result result = results.get(clades.indexOf(calibration.clade()));
                    return Row.of(
                            calibration.label(),
                            calibration.bounds(),
                            result.ages(calibration.ancestor()),
                            String.valueOf(result.folder().getFileName()));
                })
                .sorted(Comparator.comparingDouble(row -> -Math.max(row.younger, row.older)))
                .toList();
    }

    /** Which calibrations need a second look. */
    static String verdict(List<Row> rows) {
        List<String> suspects = rows.stream()
                .filter(Row::suspect)
                .map(row -> row.clade
                        + (row.younger > row.older ? " (younger than its minimum" : " (older than its maximum")
                        + ", with the probability " + Numbers.fixed(Math.max(row.younger, row.older), 2) + ")")
                .toList();
        return suspects.isEmpty()
                ? "Left out in turn, no calibration has a bound that the others break with a probability of " + SUSPECT
                        + " or more."
                : "Dated by the others alone, these need a second look: " + String.join("; ", suspects) + ".";
    }

    static String text(List<Row> rows) {
        return "Each calibration's node, dated by all the others:\n"
                + TextTable.ofRecords(
                                rows,
                                3,
                                "clade",
                                "minimum",
                                "maximum",
                                "mean",
                                "hpd_low",
                                "hpd_high",
                                "p_younger_than_minimum",
                                "p_older_than_maximum")
                        .aligned();
    }
}
