package org.varve.topology;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.domain.BayesFactors;
import org.varve.phylo.Constraint;
import org.varve.phylo.TreeCounts;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Inline;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** The informed test beside the standard one, as tables and in words. */
final class TestReport {
    /** Kass and Raftery's least 2 ln BF that is worth a mention. */
    private static final double POSITIVE = 2;

    /** One hypothesis: in the sample, given the background, and by the standard test with and without that. */
    record Hypothesis(
            String name,
            double posteriorProbability,
            double standardError,
            int trees,
            int treesWithBackground,
            double lnPriorProbability,
            double priorGivenBackground,
            double lnPriorStandardError,
            String priorCount,
            double posteriorGivenBackground,
            String method,
            double standardTwoLnBf,
            double standardStandardError,
            double aloneTwoLnBf,
            String constraint) {}

    /** One constraint of the background. */
    record Part(double probability, String constraint) {}

    /** A comparison on the background that one level of support gives. */
    record Threshold(
            String support, int clades, int trees, @Inline InformedTest.Odds odds) {}

    final List<Hypothesis> hypotheses = new ArrayList<>();
    final List<InformedTest.Odds> comparisons;
    final List<Part> background = new ArrayList<>();
    final List<Threshold> thresholds = new ArrayList<>();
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
                .forEach(part -> background.add(new Part(tally.share(part).mean(), part.text())));
        if (!backgroundSupport.isKnown()) {
            remarks.add(
                    "The standard test is not given: "
                            + (tally.count(test.background) == 0
                                    ? "no sampled tree has the background, which the data therefore do not support."
                                    : "under the calibrations the background is too rare to be found in a sample of the prior."));
        }
        byThreshold = new TextTable(Stream.concat(
                        Stream.of("support", "clades", "trees kept"),
                        comparisons.stream()
                                .map(row -> row.factor().first() + " vs "
                                        + row.factor().second()))
                .toArray(String[]::new));
    }

    private void describe(InformedTest.Finding finding) {
        MonteCarlo share = tally.share(finding.hypothesis());
        LogEstimate standard = finding.logSupport().plus(backgroundSupport);
        Constraint both = finding.hypothesis().and(test.background);
        Optional<Double> alone = prior.count(finding.hypothesis())
                .flatMap(count ->
                        prior.count(Constraint.none()).map(all -> TreeCounts.log(count) - TreeCounts.log(all)));
        hypotheses.add(new Hypothesis(
                finding.name(),
                share.mean(),
                share.standardError() > 0 ? share.standardError() : Double.NaN,
                tally.count(finding.hypothesis()),
                tally.count(both),
                alone.orElse(Double.NaN),
                Math.exp(finding.logPrior().value()),
                finding.logPrior().standardError(),
                prior.count(both).map(BigInteger::toString).orElse(""),
                Math.min(
                        1,
                        Math.exp(finding.logPrior().value()
                                + finding.logSupport().value())),
                finding.method(),
                2 * standard.value(),
                2 * standard.standardError(),
                2
                        * (tally.logProbability(finding.hypothesis(), Constraint.none())
                                        .value()
                                - alone.orElse(Double.NaN)),
                finding.hypothesis().text()));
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
        for (InformedTest.Odds comparison : (other.background.equals(test.background) ? test : other).comparisons()) {
            thresholds.add(new Threshold(support, clades, tally.count(other.background), comparison));
            cells.add(
                    withError(comparison.factor().twoLnBf(), comparison.factor().standardError()));
        }
        byThreshold.add(cells.toArray(String[]::new));
    }

    private static String withError(double value, double error) {
        return Double.isFinite(value) ? Numbers.fixed(value, 2) + " ± " + Numbers.fixed(error, 2) : "NA";
    }

    String text(String source) {
        TextTable each = new TextTable(
                "hypothesis", "posterior", "trees", "prior, given B", "posterior, given B", "from", "standard 2 ln BF");
        hypotheses.forEach(row -> each.add(
                row.name,
                Numbers.fixed(row.posteriorProbability, 3)
                        + (row.standardError > 0 ? " ± " + Numbers.fixed(row.standardError, 3) : ""),
                Integer.toString(row.trees),
                Numbers.rounded(row.priorGivenBackground, 3),
                Numbers.rounded(row.posteriorGivenBackground, 3),
                row.method,
                withError(row.standardTwoLnBf, row.standardStandardError)));
        TextTable pairs = new TextTable("first", "second", "posterior odds", "prior odds", "2 ln BF", "evidence");
        comparisons.forEach(row -> pairs.add(
                row.factor().first(),
                row.factor().second(),
                Numbers.rounded(row.posteriorOdds(), 3),
                Numbers.rounded(row.priorOdds(), 3),
                withError(row.factor().twoLnBf(), row.factor().standardError()),
                row.factor().reading()));
        boolean counted = hypotheses.stream().noneMatch(row -> row.priorCount.isEmpty());
        return "The background B, " + source
                + (background.isEmpty()
                        ? ", is empty.\n"
                        : ", is in " + tally.count(test.background) + " of the " + tally.sample.size() + " trees:\n"
                                + TextTable.ofRecords(background, 3, "probability", "constraint")
                                        .aligned())
                + "\n" + each.aligned() + "Priors are " + (counted ? "exact counts of " + prior.counted() : "sampled")
                + ". The standard test sets a hypothesis with B against no constraint.\n"
                + "\nThe informed test, with both hypotheses given B:\n" + pairs.aligned()
                + "\nThe informed 2 ln BF, with the background that each level of support gives:\n"
                + byThreshold.aligned()
                + remarks.stream().map(remark -> "\n" + remark + "\n").collect(Collectors.joining());
    }
}
