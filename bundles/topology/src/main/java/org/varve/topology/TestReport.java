package org.varve.topology;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.domain.BayesFactors;
import org.varve.phylo.Constraint;
import org.varve.phylo.TreeCounts;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** The informed test beside the standard one, as tables and in words. */
final class TestReport {
    /** Kass and Raftery's least 2 ln BF that is worth a mention. */
    private static final double POSITIVE = 2;

    final List<Map<String, Object>> hypotheses = new ArrayList<>();
    final List<Map<String, Object>> comparisons;
    final List<Map<String, Object>> background = new ArrayList<>();
    final List<Map<String, Object>> thresholds = new ArrayList<>();
    final List<String> remarks = new ArrayList<>();

    private final InformedTest test;
    private final Tally tally;
    private final PriorOdds prior;
    private final LogEstimate backgroundSupport;
    private final TextTable byThreshold;

    TestReport(InformedTest test, Tally tally, PriorOdds prior) {
        this.test = test;
        this.tally = tally;
        this.prior = prior;
        comparisons = test.comparisons();
        boolean none = test.background.conjuncts().isEmpty();
        backgroundSupport = none
                ? LogEstimate.exact(0)
                : tally.logProbability(test.background, Constraint.none())
                        .minus(prior.logProbabilities(List.of(test.background), Constraint.none())
                                .get(0));
        test.findings.forEach(this::describe);
        test.background
                .conjuncts()
                .forEach(part -> background.add(
                        Json.object("probability", tally.share(part).mean(), "constraint", part.text())));
        if (!backgroundSupport.isKnown()) {
            remarks.add(
                    "The standard test is not given: "
                            + (tally.count(test.background) == 0
                                    ? "no sampled tree has the background, which the data therefore do not support."
                                    : "under the calibrations the background is too rare to be found in a sample of the prior."));
        }
        byThreshold = new TextTable(Stream.concat(
                        Stream.of("support", "clades", "trees kept"),
                        comparisons.stream().map(row -> row.get("first") + " vs " + row.get("second")))
                .toArray(String[]::new));
    }

    private void describe(InformedTest.Finding finding) {
        MonteCarlo share = tally.share(finding.hypothesis());
        LogEstimate standard = finding.logSupport().plus(backgroundSupport);
        Constraint both = finding.hypothesis().and(test.background);
        Optional<Double> alone = prior.count(finding.hypothesis())
                .flatMap(count ->
                        prior.count(Constraint.none()).map(all -> TreeCounts.log(count) - TreeCounts.log(all)));
        hypotheses.add(Json.object(
                "name", finding.name(),
                "posterior_probability", share.mean(),
                "standard_error", share.standardError() > 0 ? share.standardError() : Double.NaN,
                "trees", tally.count(finding.hypothesis()),
                "trees_with_background", tally.count(both),
                "ln_prior_probability", alone.orElse(Double.NaN),
                "prior_given_background", Math.exp(finding.logPrior().value()),
                "ln_prior_standard_error", finding.logPrior().standardError(),
                "prior_count", prior.count(both).map(BigInteger::toString).orElse(""),
                "posterior_given_background",
                        Math.min(
                                1,
                                Math.exp(finding.logPrior().value()
                                        + finding.logSupport().value())),
                "method", finding.method(),
                "standard_two_ln_bf", 2 * standard.value(),
                "standard_standard_error", 2 * standard.standardError(),
                "alone_two_ln_bf",
                        2
                                * (tally.logProbability(finding.hypothesis(), Constraint.none())
                                                .value()
                                        - alone.orElse(Double.NaN)),
                "constraint", finding.hypothesis().text()));
        if (!finding.logSupport().isKnown()) {
            remarks.add(
                    tally.count(both) + " of the " + tally.count(test.background) + " trees with the background have "
                            + finding.name()
                            + ", which is too few for a Bayes factor. That shows it to be improbable, but not how improbable: with the alignment in the analysis, and time, Varve runs the chains that can tell.");
        }
        InformedTest.Finding best = test.findings.stream()
                .filter(other -> !other.equals(finding) && other.logSupport().isKnown())
                .max(Comparator.comparingDouble(other -> other.logSupport().value()))
                .orElse(finding);
        double informed = 2 * (finding.logSupport().value() - best.logSupport().value());
        boolean isOpposite = finding.hypothesis() instanceof Constraint.Not;
        if (2 * standard.value() >= POSITIVE && informed < POSITIVE && !isOpposite) {
            remarks.add("The tests disagree on " + finding.name() + ". The standard test favours it by "
                    + Numbers.fixed(2 * standard.value(), 1) + ", but "
                    + Numbers.fixed(2 * backgroundSupport.value(), 1) + " of that is support for the background, which "
                    + best.name() + " has too. With both given the background, the evidence is "
                    + BayesFactors.reading(informed, finding.name(), best.name()) + ". Rely on the informed test.");
        }
    }

    /** Adds the test on the background that a support threshold gives. */
    void addThreshold(String support, InformedTest other) {
        int clades = other.background.conjuncts().size();
        List<String> cells = new ArrayList<>(
                List.of(support, Integer.toString(clades), Integer.toString(tally.count(other.background))));
        for (Map<String, Object> comparison : (other.background.equals(test.background) ? test : other).comparisons()) {
            Map<String, Object> row =
                    Json.object("support", support, "clades", clades, "trees", tally.count(other.background));
            row.putAll(comparison);
            thresholds.add(row);
            cells.add(withError(comparison, "two_ln_bf", "standard_error"));
        }
        byThreshold.add(cells.toArray(String[]::new));
    }

    private static String withError(Map<String, Object> row, String value, String error) {
        return Double.isFinite(number(row, value))
                ? Numbers.fixed(number(row, value), 2) + " ± " + Numbers.fixed(number(row, error), 2)
                : "NA";
    }

    private static double number(Map<String, Object> row, String key) {
        return (Double) requireNonNull(row.get(key));
    }

    String text(String source) {
        TextTable each = new TextTable(
                "hypothesis", "posterior", "trees", "prior, given B", "posterior, given B", "from", "standard 2 ln BF");
        hypotheses.forEach(row -> each.add(
                String.valueOf(row.get("name")),
                Numbers.fixed(number(row, "posterior_probability"), 3)
                        + (number(row, "standard_error") > 0
                                ? " ± " + Numbers.fixed(number(row, "standard_error"), 3)
                                : ""),
                String.valueOf(row.get("trees")),
                Numbers.rounded(number(row, "prior_given_background"), 3),
                Numbers.rounded(number(row, "posterior_given_background"), 3),
                String.valueOf(row.get("method")),
                withError(row, "standard_two_ln_bf", "standard_standard_error")));
        TextTable pairs = new TextTable("first", "second", "posterior odds", "prior odds", "2 ln BF", "evidence");
        comparisons.forEach(row -> pairs.add(
                String.valueOf(row.get("first")),
                String.valueOf(row.get("second")),
                Numbers.rounded(number(row, "posterior_odds"), 3),
                Numbers.rounded(number(row, "prior_odds"), 3),
                withError(row, "two_ln_bf", "standard_error"),
                String.valueOf(row.get("reading"))));
        boolean counted = hypotheses.stream().noneMatch(row -> "".equals(row.get("prior_count")));
        return "The background B, " + source
                + (background.isEmpty()
                        ? ", is empty.\n"
                        : ", is in " + tally.count(test.background) + " of the " + tally.sample.size() + " trees:\n"
                                + TextTable.of(background, List.of("probability", "constraint"), 3)
                                        .aligned())
                + "\n" + each.aligned() + "Priors are " + (counted ? "exact counts of " + prior.counted() : "sampled")
                + ". The standard test sets a hypothesis with B against no constraint.\n"
                + "\nThe informed test, with both hypotheses given B:\n" + pairs.aligned()
                + "\nThe informed 2 ln BF, with the background that each level of support gives:\n"
                + byThreshold.aligned()
                + remarks.stream().map(remark -> "\n" + remark + "\n").collect(Collectors.joining());
    }
}
