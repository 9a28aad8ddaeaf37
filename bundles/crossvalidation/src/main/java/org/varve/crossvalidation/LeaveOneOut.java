package org.varve.crossvalidation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.density.Range;
import org.varve.api.model.Analysis;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.Runner;
import org.varve.domain.CalibrationColumns;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.DerivedJob;
import org.varve.runs.Study;
import org.varve.statistics.Sample;
import org.varve.text.Key;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Each calibration's node as all the others date it. Unlike a round, this keeps the others acting as they do together. */
final class LeaveOneOut {
    /**
     * A bound needs a second look if the other calibrations and the data break it with this probability. At the true age that
     * probability is uniform, so a sound bound gets there at most 1 time in 10.
     */
    private static final double SUSPECT = 0.9;

    /** The blame that settles which side of a conflict is wrong. */
    private static final double SETTLED = 0.95;

    /**
     * A node's age without its own calibration, and the probabilities that it then breaks that one's bounds.
     *
     * @param blame the probability that it is wrong, where several break theirs
     */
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
            Optional<Double> blame,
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
            // Without its maximum an age may have no upper limit at all, and then exceeds any bound by being vague.
            // That is no conflict.
            boolean overshoots = older >= SUSPECT && sample.hpd().min() > bounds.max();
            return new Row(
                    clade,
                    sample.mean(),
                    sample.hpd().min(),
                    sample.hpd().max(),
                    younger,
                    older,
                    bounds.min(),
                    bounds.max(),
                    younger >= SUSPECT || overshoots,
                    Optional.empty(),
                    folder);
        }

        boolean isTooOld() {
            return younger > older;
        }

        Row blamed(double probability, boolean still) {
            return new Row(
                    clade,
                    mean,
                    hpdLow,
                    hpdHigh,
                    younger,
                    older,
                    minimum,
                    maximum,
                    still,
                    Optional.of(probability),
                    folder);
        }
    }

    private final List<Calibration> calibrations;
    private final List<String> clades;
    private final Analysis analysis;
    private final Arguments arguments;
    private final Path fitFrom;
    private final Job job;

    /** The arguments already have what the analysis passes on to its runs. */
    LeaveOneOut(Analysis analysis, Arguments arguments, Path fitFrom, Job job) {
        this.analysis = analysis;
        this.arguments = arguments;
        this.fitFrom = fitFrom;
        this.job = job;
        calibrations = analysis.model().dispensableCalibrations();
        clades = calibrations.stream().map(Calibration::clade).distinct().toList();
    }

    /** One run for each clade that can be left out. */
    List<Study.Member> members() {
        return IntStream.range(0, clades.size())
                .mapToObj(k -> new Study.Member(
                        "without " + clades.get(k),
                        "without-" + Study.folderName(k + 1, clades.get(k)),
                        without(List.of(clades.get(k))),
                        fitFrom))
                .toList();
    }

    /** A calibration that is repeated on tied nodes counts once, and a repeat takes its place unless that goes too. */
    private Arguments without(List<String> some) {
        List<String> known =
                analysis.model().calibrations().stream().map(Calibration::clade).toList();
        List<String> gone = new ArrayList<>(some);
        while (true) {
            Arguments fewer = AnalysisOptions.overriding(arguments, AnalysisOptions.without(analysis, gone));
            List<Calibration> left = analysis.model().chronology().hasTies()
                    ? AnalysisOptions.read(fewer, DerivedJob.part(job, some.get(0)))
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

    /** From the results of {@link #members}, the least probable calibration first. Several suspects take one more run. */
    List<Row> rows(List<Runner.Result> results, Study study) {
        List<Row> rows = new ArrayList<>();
        for (Calibration calibration : calibrations) {
            Runner.Result result = results.get(clades.indexOf(calibration.clade()));
            rows.add(Row.of(
                    calibration.label(),
                    calibration.bounds(),
                    result.ages(calibration.ancestor()),
                    String.valueOf(result.folder().getFileName())));
        }
        if (study.converged()) {
            shareBlame(rows, study);
        }
        rows.sort(Comparator.comparing((Row row) -> !row.suspect)
                .thenComparingDouble(row -> -row.blame.orElse(0.0))
                .thenComparingDouble(row -> -Math.max(row.younger, row.older)));
        return rows;
    }

    private void shareBlame(List<Row> rows, Study study) {
        int[] places =
                IntStream.range(0, rows.size()).filter(k -> rows.get(k).suspect).toArray();
        List<Calibration> suspects =
                Arrays.stream(places).mapToObj(calibrations::get).toList();
        List<String> names =
                suspects.stream().map(Calibration::clade).distinct().toList();
        // Without a third party, nothing says which side is right.
        if (names.size() < 2 || analysis.model().calibrations().stream().allMatch(one -> names.contains(one.clade()))) {
            return;
        }
        // A longer run may have other suspects.
        String folder = "without-suspects-" + Integer.toHexString(names.hashCode());
        Runner.Result rest = study.run(
                        List.of(new Study.Member("without the suspects", folder, without(names), fitFrom)))
                .get(0);
        double[] blame = Blame.of(
                suspects.stream().map(Calibration::bounds).toList(),
                suspects.stream().map(one -> rest.ages(one.ancestor())).toList());
        // The data seldom say whether a minimum or a maximum is at fault.
        // Unless they do, the fossil is named, since a specimen can be looked at again.
        boolean[] named = new boolean[places.length];
        boolean fossilNamed = false;
        for (int k = 0; k < places.length; k++) {
            named[k] = rows.get(places[k]).isTooOld() && blame[k] > 1 - SETTLED;
            fossilNamed |= named[k];
        }
        for (int k = 0; k < places.length; k++) {
            boolean still = named[k] || blame[k] >= (fossilNamed ? SETTLED : 1.0 / places.length);
            rows.set(places[k], rows.get(places[k]).blamed(blame[k], still));
        }
    }

    /** Which calibrations need a second look. */
    static String verdict(List<Row> rows) {
        List<String> suspects = rows.stream()
                .filter(Row::suspect)
                .map(row -> row.clade
                        + (row.isTooOld() ? " (younger than its minimum" : " (older than its maximum")
                        + ", with the probability " + Numbers.fixed(Math.max(row.younger, row.older), 2) + ")")
                .toList();
        List<String> cleared = rows.stream()
                .filter(row -> !row.suspect && row.blame.isPresent())
                .map(row -> row.clade + " (" + Numbers.fixed(row.blame.orElseThrow(), 2) + ")")
                .toList();
        return suspects.isEmpty()
                ? "Left out in turn, no calibration conflicts with the others: no node is younger than its minimum with a probability of "
                        + SUSPECT + " or more, and no interval lies above its maximum."
                : "Dated by the others alone, these need a second look: " + String.join("; ", suspects) + "."
                        + (cleared.isEmpty()
                                ? ""
                                : " On the other side of that conflict, with the probability that the fault is there instead: "
                                        + Spelling.list(cleared) + ".");
    }

    static String text(List<Row> rows) {
        return "Each calibration's node, dated by all the others:\n"
                + TextTable.ofRecords(rows, 3, CalibrationColumns.LEFT_OUT.toArray(String[]::new))
                        .aligned();
    }
}
