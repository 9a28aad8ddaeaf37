package org.varve.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Citation;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.command.Command;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.text.Numbers;

/** What a report says of each method that is built on runs. Each adds nothing if the folder lacks its tables. */
record StudySections(Page page) {
    private static final Citation BRIDGES = new Citation("Meng and Wong 1996", "Statistica Sinica 6: 831–860");

    private static final int MOST_CLADES = 40;

    void addAll() {
        addTopologyTest();
        addEvidence();
        new CrossValidationSection(page).add();
        addCheckpoints();
        addSensitivity();
        addPriors();
    }

    static List<Charts.Point> points(Sheet sheet, String row, String... columnsAndNames) {
        return sheet.rows().stream()
                .flatMap(one -> IntStream.range(0, columnsAndNames.length / 2)
                        .mapToObj(i -> new Charts.Point(
                                one.text(row), columnsAndNames[2 * i + 1], one.number(columnsAndNames[2 * i]))))
                .toList();
    }

    private static Charts.Point withErrors(String row, String series, double value, double error) {
        return new Charts.Point(row, series, value, value - 2 * error, value + 2 * error);
    }

    private void addComparisons(String what) {
        Sheet comparisons = page.sheet("comparisons.tsv");
        comparisons.rows().stream()
                .limit(10)
                .forEach(row -> page.conclude(row.text("first") + " against " + row.text("second") + ": the " + what
                        + "evidence is " + row.text("reading")
                        + (Double.isNaN(row.number("two_ln_bf"))
                                ? "."
                                : " (2 ln BF = " + Digits.of(row, "two_ln_bf") + " ± "
                                        + Digits.of(row, "standard_error") + ").")));
        page.table(
                comparisons,
                "Bayes factors",
                "first",
                "second",
                "posterior_odds",
                "prior_odds",
                "two_ln_bf",
                "standard_error",
                "reading");
    }

    private void addTopologyTest() {
        Sheet hypotheses = page.sheet("hypotheses.tsv");
        if (hypotheses.isEmpty()) {
            return;
        }
        page.heading("The hypotheses");
        page.figure(
                "hypotheses",
                Charts.rows(
                        points(
                                hypotheses,
                                "name",
                                "posterior_given_background",
                                "posterior",
                                "prior_given_background",
                                "prior"),
                        "Probability, given the background",
                        true),
                "The informed Bayes factor is the change from the prior odds to the posterior odds.");
        page.table(
                hypotheses,
                "Hypotheses",
                "name",
                "posterior_probability",
                "standard_error",
                "method",
                "standard_two_ln_bf",
                "constraint");
        addComparisons("informed ");
        page.figure(
                "tests",
                Charts.rows(
                        Stream.concat(
                                        page.sheet("comparisons.tsv").rows().stream()
                                                .map(row -> withErrors(
                                                        row.text("first") + " against " + row.text("second"),
                                                        "informed",
                                                        row.number("two_ln_bf"),
                                                        row.number("standard_error"))),
                                        hypotheses.rows().stream()
                                                .map(row -> withErrors(
                                                        row.text("name") + " against no constraint",
                                                        "standard",
                                                        row.number("standard_two_ln_bf"),
                                                        row.number("standard_standard_error"))))
                                .toList(),
                        "2 ln BF",
                        true),
                "The standard test credits a hypothesis with the support for its background.");
        page.figure(
                "thresholds",
                Charts.rows(
                        page.sheet("thresholds.tsv").rows().stream()
                                .map(row -> withErrors(
                                        row.text("first") + " against " + row.text("second"),
                                        "support: " + row.text("support"),
                                        row.number("two_ln_bf"),
                                        row.number("standard_error")))
                                .toList(),
                        "2 ln BF, with two standard errors",
                        true),
                "How the informed test moves with the support that a background clade needs.");
        page.table(page.sheet("background.tsv"), "The background", "probability", "constraint");
        Page.list(Page.map(page.manifest, "result"), "remarks").forEach(remark -> page.suspect(remark.toString()));
        List<String> methods = hypotheses.texts("method").stream()
                .filter(method -> !method.equals("none"))
                .distinct()
                .toList();
        page.methods.add("Topological hypotheses were compared by Bayes factors under equally informed priors"
                + page.citations.of(Command.class, "topology") + ", given "
                + page.sheet("background.tsv").rows().size() + " background constraints. Prior odds were "
                + (hypotheses.texts("prior_count").contains("") ? "sampled" : "counted exactly")
                + (methods.isEmpty() ? "" : ", and posterior odds came from the " + String.join(" and ", methods))
                + ".");
    }

    private void addEvidence() {
        Sheet evidence = page.sheet("evidence.tsv");
        if (evidence.isEmpty()) {
            return;
        }
        page.heading("Marginal likelihoods");
        evidence.rows()
                .forEach(row -> page.conclude(row.text("name") + " has the log marginal likelihood "
                        + Digits.of(row, "log_marginal_likelihood") + " ± " + Digits.of(row, "standard_error") + "."));
        page.figure(
                "evidence",
                Charts.rows(
                        evidence.rows().stream()
                                .map(row -> withErrors(
                                        row.text("name"),
                                        "",
                                        row.number("log_marginal_likelihood"),
                                        row.number("standard_error")))
                                .toList(),
                        "Log marginal likelihood",
                        false),
                "Estimates, with two standard errors.");
        addComparisons("");
        Sheet stones = page.sheet("stones.tsv");
        if (!stones.isEmpty()) {
            page.figure(
                    "stones",
                    Charts.scatter(
                            stones.by(row -> row.text("name") + ": " + row.text("path")).entrySet().stream()
                                    .map(path -> shortfalls(path.getKey(), path.getValue()))
                                    .toList(),
                            true,
                            List.of(),
                            "Stone",
                            "Mean log ratio, less the last stone's (arsinh)"),
                    "The stones along each path, on a scale that is logarithmic far from 0. A curve that falls anywhere by more than noise has a chain that mixed badly.");
        }
        if (evidence.texts("biased").contains("true")) {
            page.doubts.add("The harmonic mean is biased. Do not choose between models by it.");
        }
        page.methods.add("Marginal likelihoods were estimated by the " + page.manifest.get("method") + " method"
                + page.citations.ofUsed(EvidenceEstimator.class) + ", with "
                + stones.rows().size() + " stones in all"
                + (stones.texts("path").contains("surrogate-to-posterior")
                        ? ", joined by bridge sampling" + page.citations.of(List.of(BRIDGES))
                                + ". On a fixed topology they ran on an approximation of the likelihood, and a last bridge led to the exact one"
                        : "")
                + ". The "
                + (evidence.rows().size() > 1 ? "standard errors were " : "standard error was ")
                + evidence.rows().stream()
                        .map(row -> Digits.of(row, "standard_error"))
                        .collect(Collectors.joining(", "))
                + ".");
    }

    /** The first stones lie thousands of units below the others, and have tiny powers. */
    private static Charts.Line shortfalls(String name, Sheet path) {
        double[] means = path.numbers("mean");
        return new Charts.Line(
                name,
                IntStream.rangeClosed(1, means.length).asDoubleStream().toArray(),
                Arrays.stream(means)
                        .map(mean -> mean - means[means.length - 1])
                        .map(gap -> Math.signum(gap) * Math.log(Math.abs(gap) + Math.hypot(gap, 1)))
                        .toArray());
    }

    static List<Charts.Point> intervals(Sheet sheet, String... prefixesAndNames) {
        return sheet.rows().stream()
                .flatMap(row -> IntStream.range(0, prefixesAndNames.length / 2)
                        .mapToObj(i -> new Charts.Point(
                                row.text("clade") + (row.text("node").equals("stem") ? " (stem)" : ""),
                                prefixesAndNames[2 * i + 1],
                                row.number(prefixesAndNames[2 * i] + "median"),
                                row.number(prefixesAndNames[2 * i] + "q2.5"),
                                row.number(prefixesAndNames[2 * i] + "q97.5"))))
                .toList();
    }

    private void addCheckpoints() {
        Sheet nodes = page.sheet("checkpoints.tsv");
        if (nodes.isEmpty()) {
            return;
        }
        Sheet candidates = page.sheet("candidates.tsv");
        page.heading("Checkpoints");
        page.conclude("The lowest AIC is that of "
                + candidates.rows().stream()
                        .min(Comparator.comparingDouble(row -> row.number("aic")))
                        .orElseThrow()
                        .text("name")
                + ". Within two units of it: "
                + candidates
                        .where(row -> row.text("within_two_units").equals("true"))
                        .texts("name")
                        .size() + " of " + candidates.rows().size() + " candidates.");
        candidates
                .where(row -> !row.text("contradicts_minimum").isEmpty())
                .rows()
                .forEach(row -> page.suspect(row.text("name") + " is younger than the fossils of "
                        + row.text("contradicts_minimum") + ", whatever its score."));
        nodes.where(row -> row.text("calibrated").equals("true")).rows().stream()
                .limit(1)
                .forEach(row -> page.doubts.add("Some checkpoints, such as " + row.text("clade")
                        + ", were calibrated in a candidate, and are no fair test of it."));
        page.figure(
                "checkpoints",
                Charts.rows(
                        Stream.concat(
                                        nodes.by(row -> row.text("clade")).values().stream()
                                                .map(own -> own.rows().get(0))
                                                .map(row -> new Charts.Point(
                                                        row.text("clade"),
                                                        "the checkpoint's median and central 95%",
                                                        row.number("expected_median"),
                                                        row.number("expected_q2.5"),
                                                        row.number("expected_q97.5"))),
                                        nodes.rows().stream()
                                                .map(row -> new Charts.Point(
                                                        row.text("clade"), row.text("candidate"), row.number("age"))))
                                .toList(),
                        "Age",
                        false),
                "Each candidate's ages, beside what the fossils expect.");
        page.figure(
                "checkpoint-scores",
                Charts.rows(
                        nodes.rows().stream()
                                .map(row -> new Charts.Point(
                                        row.text("clade"), row.text("candidate"), row.number("log_likelihood")))
                                .toList(),
                        "Log likelihood",
                        true),
                "What each checkpoint adds to a candidate's score.");
        page.table(
                candidates,
                "Candidates",
                "name",
                "log_likelihood",
                "k",
                "aic",
                "delta_aic",
                "akaike_weight",
                "contradicts_minimum");
        page.methods.add(candidates.rows().size()
                + (candidates.rows().size() == 1 ? " set of ages was" : " sets of ages were") + " scored against "
                + nodes.by(row -> row.text("clade")).size() + " fossil checkpoints"
                + page.citations.ofUsed(CheckpointScorer.class) + ", and compared by AIC"
                + page.citations.of(Command.class, "checkpoints") + ".");
    }

    private void addSensitivity() {
        Sheet ages = page.sheet("sensitivity.tsv");
        if (ages.isEmpty()) {
            return;
        }
        Sheet fossils = page.sheet("fossils.tsv");
        page.heading(fossils.isEmpty() ? "Sensitivity" : "Node dating beside tip dating");
        page.table(
                fossils,
                "The living taxa from whose ancestor each fossil descends",
                "taxon",
                "minimum",
                "taxa",
                "probability");
        if (!fossils.isEmpty()) {
            page.methods.add(
                    "For comparison, the living taxa were also dated alone under the birth-death prior"
                            + page.citations.of(Command.class, "fossils")
                            + ". Each fossil was then a minimum for the least inclusive node from which it descended with a probability of 0.95.");
        }
        Map<String, Sheet> variants = ages.where(
                        row -> !row.text("variant").equals(ages.texts("variant").get(0)))
                .by(row -> row.text("variant"));
        variants.forEach((variant, own) -> own.rows().stream()
                .max(Comparator.comparingDouble(row -> Math.abs(row.number("shift_in_sd"))))
                .filter(row -> page.converged)
                .ifPresent(row -> (Math.abs(row.number("shift_in_sd")) > 1 ? page.doubts : page.findings)
                        .add(variant + " moves " + row.text("clade") + " most, by " + Digits.of(row, "shift")
                                + page.myr()
                                + ", which is " + Numbers.fixed(Math.abs(row.number("shift_in_sd")), 1)
                                + " posterior SD.")));
        Set<String> shown = ages.rows().stream()
                .sorted(Comparator.comparingDouble(row -> -Math.abs(row.number("shift_in_sd"))))
                .map(row -> row.text("clade"))
                .distinct()
                .limit(MOST_CLADES)
                .collect(Collectors.toSet());
        page.figure(
                "sensitivity",
                Charts.rows(
                        ages.where(row -> shown.contains(row.text("clade"))).rows().stream()
                                .map(row -> new Charts.Point(
                                        row.text("clade"),
                                        row.text("variant"),
                                        row.number("mean"),
                                        row.number("hpd_low"),
                                        row.number("hpd_high")))
                                .toList(),
                        page.ageTitle(),
                        false),
                "Means and 95% HPD intervals" + (shown.size() == MOST_CLADES ? ", of the nodes that move most." : "."));
        page.table(
                ages,
                "Ages under each variant",
                "variant",
                "clade",
                "mean",
                "hpd_low",
                "hpd_high",
                "shift",
                "shift_in_sd");
        page.methods.add("The analysis was repeated with one setting changed at a time: "
                + String.join("; ", variants.keySet()) + ".");
    }

    private void addPriors() {
        Sheet tips = page.sheet("tip-priors.tsv");
        if (!tips.isEmpty()) {
            page.heading("What the fossil tips say without characters");
            page.figure(
                    "tip-priors",
                    Charts.rows(
                            intervals(
                                    tips.map(row -> row.with("clade", row.text("name"))),
                                    "specified_",
                                    "specified",
                                    "effective_",
                                    "effective"),
                            "Age",
                            false),
                    "Medians and central 95% intervals, of clades and of the fossils' own ages.");
        }
        Sheet priors = page.sheet("priors.tsv");
        if (!priors.isEmpty()) {
            page.heading("Effective priors");
            page.findings.add(
                    priors.where(row -> row.text("flag").isEmpty()).rows().size() + " of "
                            + priors.rows().size() + " effective priors are close to the specified ones.");
            priors.texts("method").stream()
                    .filter(method -> !method.isEmpty())
                    .limit(1)
                    .forEach(method -> page.findings.add("They were found by " + method + "."));
            priors.texts("flag").stream().filter(flag -> !flag.isEmpty()).forEach(page.doubts::add);
            page.figure(
                    "priors",
                    Charts.rows(
                            intervals(
                                    priors,
                                    "specified_",
                                    "specified",
                                    "alone_",
                                    "effective, alone",
                                    "effective_",
                                    "effective, with all"),
                            "Age",
                            false),
                    "Medians and central 95% intervals.");
            page.methods.add("Each calibration's effective prior was compared with the specified one"
                    + page.citations.of(Command.class, "priors") + ".");
        }
    }
}
