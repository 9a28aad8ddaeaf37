package org.varve.report;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.command.Command;
import org.varve.domain.CalibrationColumns;

/** What a report says of a cross-validation. It adds nothing if the folder lacks its tables. */
record CrossValidationSection(Page page) {
    void add() {
        Sheet rounds = page.sheet("rounds.tsv");
        Sheet singly = page.sheet("leave-one-out.tsv");
        if (!singly.isEmpty()) {
            addLeaveOneOut(singly);
        }
        if (rounds.isEmpty()) {
            return;
        }
        page.heading("Each calibration alone");
        Sheet.Row worst = rounds.rows().stream()
                .max(Comparator.comparingDouble(row -> row.number("ss_minima")))
                .orElseThrow();
        page.conclude("Of " + rounds.rows().size() + " calibrations, " + worst.text("clade")
                + " agrees least with the others' minima (SS = " + Digits.of(worst, "ss_minima") + ").");
        page.paragraph(String.valueOf(Page.map(page.manifest, "result").get("caution")));
        page.figure(
                "deviations",
                Charts.rows(
                        StudySections.points(
                                rounds,
                                "clade",
                                "mean_d_minima",
                                "against minima",
                                "mean_d_bounds",
                                "against minima and maxima"),
                        "Mean deviation of the other nodes from their fossils",
                        true),
                "Each calibration dates the tree alone.");
        page.figure(
                "sums-of-squares",
                Charts.rows(
                        StudySections.points(
                                rounds,
                                "clade",
                                "ss_minima",
                                "against minima",
                                "ss_bounds",
                                "against minima and maxima"),
                        "Sum of squared deviations",
                        true),
                "How inconsistent each calibration is with the others.");
        Sheet removals = page.sheet("removals.tsv");
        if (!removals.isEmpty()) {
            page.figure(
                    "removals",
                    Charts.scatter(
                            removals.by(row -> row.text("against")).entrySet().stream()
                                    .map(kind -> new Charts.Line(
                                            "against " + kind.getKey(),
                                            IntStream.rangeClosed(
                                                            1,
                                                            kind.getValue()
                                                                    .rows()
                                                                    .size())
                                                    .asDoubleStream()
                                                    .toArray(),
                                            kind.getValue().numbers("s")))
                                    .toList(),
                            true,
                            List.of(),
                            "Calibrations removed",
                            "Average squared deviation, s"),
                    "Sequential removal, the least consistent first.");
            page.table(removals, "Removals", "against", "removed", "s");
        }
        page.figure(
                "round-priors",
                Charts.rows(
                        StudySections.intervals(
                                rounds, "round_prior_", "in its own round", "joint_prior_", "with all the others"),
                        page.ageTitle(),
                        false),
                "Each calibration's effective prior, which need not be the same in its round as in the joint analysis.");
        page.figure(
                "scaling-factors",
                Charts.rows(
                        page.sheet("scaling-factors.tsv").rows().stream()
                                .map(row -> new Charts.Point(
                                        row.text("clade"),
                                        "",
                                        row.number("factor"),
                                        row.number("factor_hpd_low"),
                                        row.number("factor_hpd_high")))
                                .toList(),
                        "Scaling factor",
                        false),
                "The root age that each fossil's minimum implies, with its 95% HPD interval.");
        page.methods.add("Calibrations were cross-validated one at a time, against minima and against both bounds"
                + page.citations.ofUsed(CrossValidator.class) + ", and by their scaling factors"
                + page.citations.of(Command.class, "crossvalidate") + ".");
    }

    private void addLeaveOneOut(Sheet singly) {
        page.heading("Each calibration left out");
        String verdict = String.valueOf(Page.map(page.manifest, "result").get("verdict"));
        if (singly.texts("suspect").contains("true")) {
            page.suspect(verdict);
        } else {
            page.conclude(verdict);
        }
        page.figure(
                "leave-one-out",
                Charts.rows(
                        singly.rows().stream()
                                .flatMap(row -> Stream.of(
                                        new Charts.Point(
                                                row.text("clade"),
                                                "dated by the others",
                                                row.number("mean"),
                                                row.number("hpd_low"),
                                                row.number("hpd_high")),
                                        new Charts.Point(
                                                row.text("clade"),
                                                "its own minimum, and the span to its maximum",
                                                row.number("minimum"),
                                                row.number("minimum"),
                                                row.number("maximum"))))
                                .toList(),
                        page.ageTitle(),
                        false),
                "Each calibrated node's mean age and 95% HPD interval without its own calibration.");
        page.table(singly, "Leave one out", CalibrationColumns.LEFT_OUT.toArray(String[]::new));
        page.methods.add(
                "Each calibration was left out in turn, and its bounds compared with the age that the others gave its node.");
    }
}
