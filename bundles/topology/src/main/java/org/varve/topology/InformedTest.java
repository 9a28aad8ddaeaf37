package org.varve.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.domain.BayesFactors;
import org.varve.phylo.Constraint;
import org.varve.text.Inline;
import org.varve.text.Spelling;

/** Each hypothesis's support given one background: from the sample, or by titration, or by stepping stones. */
final class InformedTest {
    /** Fewer trees than this give an error that cannot be trusted. */
    private static final int FEWEST_TREES = 10;

    /** Another program's sample is kept to up to this error, since chains of Varve's may have another model. */
    private static final double FOREIGN_ERROR = 0.35;

    /**
     * What is known of one hypothesis, given the background.
     *
     * @param logPrior its log prior probability
     * @param logSupport the log of its posterior probability over that: its Bayes factor against the background alone
     */
    record Finding(String name, Constraint hypothesis, LogEstimate logPrior, LogEstimate logSupport, String method) {}

    /** Two hypotheses, both given the background. */
    record Odds(
            @Inline BayesFactors.Comparison factor,
            double posteriorOdds,
            double priorOdds,
            double lnPosteriorOdds,
            double lnPriorOdds) {}

    final Constraint background;
    final List<Finding> findings = new ArrayList<>();

    /** From the sample alone, with each hypothesis unknown that has too few trees there. */
    InformedTest(
            Map<String, Constraint> hypotheses, Constraint background, Tally tally, PriorOdds prior, int fewestTrees) {
        this.background = background;
        List<LogEstimate> priors = prior.logProbabilities(List.copyOf(hypotheses.values()), background);
        hypotheses.forEach((name, hypothesis) -> {
            LogEstimate logPrior = priors.get(findings.size());
            boolean enough = tally.count(hypothesis.and(background)) >= fewestTrees;
            findings.add(new Finding(
                    name,
                    hypothesis,
                    logPrior,
                    enough ? tally.logProbability(hypothesis, background).minus(logPrior) : LogEstimate.UNKNOWN,
                    enough ? "sample" : "none"));
        });
    }

    /** With chains of its own wherever the sample is not enough, if there are sequences to run them on. */
    static InformedTest complete(
            Map<String, Constraint> hypotheses,
            Constraint background,
            Tally tally,
            PriorOdds prior,
            AuxiliaryRuns shop,
            boolean foreign) {
        boolean canRun = !shop.model().isPriorOnly();
        InformedTest test = new InformedTest(hypotheses, background, tally, prior, canRun ? FEWEST_TREES : 1);
        double error = shop.error() / Math.sqrt(2);
        int[] lacking = IntStream.range(0, hypotheses.size())
                .filter(k -> canRun
                        && !(test.findings.get(k).logSupport.standardError()
                                <= (foreign ? Math.max(error, FOREIGN_ERROR) : error)))
                .toArray();
        if (lacking.length > 0 && !shop.deadline().isPast()) {
            shop.job()
                    .notice("The sample has too few trees for "
                            + Spelling.list(Arrays.stream(lacking)
                                    .mapToObj(k -> test.findings.get(k).name)
                                    .toList()) + ", so more chains are run"
                            + (foreign ? ", under the analysis's own model, which must be that of the sample." : "."));
            test.fillIn(lacking, shop, error);
        } else if (lacking.length > 0) {
            shop.study().note("the rare hypotheses", false);
        }
        return test;
    }

    private void fillIn(int[] lacking, AuxiliaryRuns shop, double error) {
        List<LogEstimate> titrated = new Titration(
                        shop,
                        shop.given(background).orElseThrow(),
                        Arrays.stream(lacking)
                                .mapToObj(k -> findings.get(k).hypothesis)
                                .toList())
                .run(error);
        LogEstimate whole = null;
        for (int i = 0; i < lacking.length; i++) {
            Finding finding = findings.get(lacking[i]);
            LogEstimate support = titrated.get(i).minus(finding.logPrior);
            String method = "titration";
            if (!support.isKnown() && !shop.deadline().isPast()) {
                whole = whole == null ? shop.evidence("the background", background, error) : whole;
                support = shop.evidence(finding.name, finding.hypothesis.and(background), error)
                        .minus(whole);
                method = "stepping stones";
            }
            if (support.isKnown()) {
                findings.set(
                        lacking[i], new Finding(finding.name, finding.hypothesis, finding.logPrior, support, method));
            }
        }
    }

    static InformedTest ofSample(
            Map<String, Constraint> hypotheses, Constraint background, Tally tally, PriorOdds prior) {
        return new InformedTest(hypotheses, background, tally, prior, FEWEST_TREES);
    }

    /** One row for each pair of hypotheses. */
    List<Odds> comparisons() {
        List<Odds> rows = new ArrayList<>();
        for (int i = 0; i < findings.size(); i++) {
            for (Finding second : findings.subList(i + 1, findings.size())) {
                Finding first = findings.get(i);
                LogEstimate factor = first.logSupport.minus(second.logSupport);
                double logPriorOdds = first.logPrior.value() - second.logPrior.value();
                rows.add(new Odds(
                        BayesFactors.comparison(first.name, second.name, factor.value(), factor.standardError()),
                        Math.exp(factor.value() + logPriorOdds),
                        Math.exp(logPriorOdds),
                        factor.value() + logPriorOdds,
                        logPriorOdds));
            }
        }
        return rows;
    }
}
