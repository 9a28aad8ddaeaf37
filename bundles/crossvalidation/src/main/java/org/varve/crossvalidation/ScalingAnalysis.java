package org.varve.crossvalidation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.density.Range;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.Draw;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Marshall's method on the mean relative ages, and Dornburg et al.'s repetition of it over the posterior sample. */
final class ScalingAnalysis {
    static final Parameter<Double> CONFIDENCE =
            Parameter.option("confidence", "C", "The confidence of Marshall's upper bound. Default: 0.95.", text -> {
                double confidence = Numbers.parsePositive(text);
                if (confidence >= 1) {
                    throw new InputException(
                            Spelling.quote(text) + " is no confidence level.",
                            "Give one between 0 and 1, such as 0.95.");
                }
                return confidence;
            });
    static final Parameter<Double> LOCALITIES = Parameter.option(
            "localities",
            "H",
            "The fossil localities per lineage, for Marshall's upper bound. Default: 1, the most cautious.",
            Numbers::parsePositive);

    /** One fossil's scaling factor, and the shares of the draws in which it is too old and in which it calibrates the tree. */
    record Factor(
            String clade,
            double minimum,
            double relativeDepth,
            double factor,
            boolean tooOld,
            double factorHpdLow,
            double factorHpdHigh,
            double shareTooOld,
            double shareCalibrating) {}

    /** The fossil that would calibrate the tree, with the bounds that it puts on its node and on the root. */
    record Bracket(
            String clade,
            double minimum,
            double upperBound,
            double rootMinimum,
            double rootUpperBound,
            double confidence,
            int lineages,
            double localities) {}

    final List<Factor> rows = new ArrayList<>();
    final Bracket bracket;

    private final String words;

    /** The draws are those of a run without fossils. */
    ScalingAnalysis(List<Calibration> fossils, List<Draw> draws, Arguments arguments) {

        double[] minima =
                fossils.stream().mapToDouble(fossil -> fossil.bounds().min()).toArray();
        double[][] depths = draws.stream()
                .filter(draw ->
                        fossils.stream().allMatch(fossil -> fossil.ancestor().in(draw.topology()) >= 0))
                .map(draw -> fossils.stream()
                        .mapToDouble(fossil -> draw.age(fossil.ancestor())
                                / draw.ages()[draw.topology().root()])
                        .toArray())
                .toArray(double[][]::new);
        double[] meanDepths = IntStream.range(0, minima.length)
                .mapToDouble(
                        i -> Arrays.stream(depths).mapToDouble(draw -> draw[i]).sum() / depths.length)
                .toArray();
        ScalingFactors marshall = ScalingFactors.of(minima, meanDepths);
        List<ScalingFactors> dornburg = Arrays.stream(depths)
                .map(draw -> ScalingFactors.of(minima, draw))
                .toList();
        for (int i = 0; i < minima.length; i++) {
            int fossil = i;
            Range hpd = new Sample(dornburg.stream()
                            .mapToDouble(draw -> draw.factors()[fossil])
                            .toArray())
                    .hpd();
            rows.add(new Factor(
                    fossils.get(i).label(),
                    minima[i],
                    meanDepths[i],
                    marshall.factors()[i],
                    marshall.tooOld().contains(i),
                    hpd.min(),
                    hpd.max(),
                    (double) dornburg.stream()
                                    .filter(draw -> draw.tooOld().contains(fossil))
                                    .count()
                            / depths.length,
                    (double) dornburg.stream()
                                    .filter(draw -> draw.chosen() == fossil)
                                    .count()
                            / depths.length));
        }
        double confidence = arguments.find(CONFIDENCE).orElse(0.95);
        int lineages = minima.length - marshall.tooOld().size();
        double localities = arguments.find(LOCALITIES).orElse(1.0);
        double widening = ScalingFactors.upperBound(1, confidence, lineages * localities);
        int chosen = marshall.chosen();
        bracket = new Bracket(
                fossils.get(chosen).label(),
                minima[chosen],
                widening * minima[chosen],
                marshall.factors()[chosen],
                widening * marshall.factors()[chosen],
                confidence,
                lineages,
                localities);
        words = (marshall.tooOld().isEmpty()
                        ? "No fossil is"
                        : Spelling.list(marshall.tooOld().stream()
                                        .map(i -> fossils.get(i).label())
                                        .toList()) + ":")
                + " too old for the others, by a one-sided Kolmogorov-Smirnov test at 5%.\n"
                + fossils.get(chosen).label() + " would calibrate the tree: " + Numbers.rounded(minima[chosen], 4)
                + " to " + Numbers.rounded(widening * minima[chosen], 4) + " at a confidence of "
                + Numbers.exact(confidence) + ", which puts the root at "
                + Numbers.rounded(marshall.factors()[chosen], 4) + " to "
                + Numbers.rounded(widening * marshall.factors()[chosen], 4) + ".\n";
    }

    String text() {
        return "Scaling factors (Marshall 2008), and how they fare over the posterior sample (Dornburg et al. 2011):\n"
                + TextTable.ofRecords(
                                rows,
                                3,
                                "clade",
                                "factor",
                                "factor_hpd_low",
                                "factor_hpd_high",
                                "share_too_old",
                                "share_calibrating")
                        .aligned()
                + words;
    }
}
