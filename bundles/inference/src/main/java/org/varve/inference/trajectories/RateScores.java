package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.inference.likelihood.LengthSlopes;
import org.varve.inference.state.ChainState;
import org.varve.phylo.UnrootedEdges;

/**
 * One clock's rates, as standard scores under the clock times a normal likeness of each edge's likelihood. Whatever the ages and the clock's
 * parameters are, those scores are nearly independent standard normals. The ξ of {@link RateLinks} are kept 1 higher here, as {@link Whitening} has the root's.
 */
final class RateScores {
    /** A likeness's peak is no farther than this from the typical log length. */
    private static final double FARTHEST_PEAK = 2;

    private static final double LEAST_INFORMATION = 1e-6;

    final LengthSlopes likelihood;

    /** The derivatives by the clock's log mean rate and log variance, from the last {@link #pullBack}. */
    double logMeanSlope;

    double logVarianceSlope;

    private final RateLinks links;
    private final Whitening form;
    private final EdgeTerm[] terms;

    /** By link: its ends, their diagonal entries, and the entry that they share. */
    private final int[] linked;

    private final double[] bases;
    private final double[] baseSlopes;
    private final double[] unshifted;
    private final double[] values;
    private final double[] valueSlopes;
    private final double[] lengths;
    private final double[] lengthSlopes;
    private double variance;

    /** The links must have measured the typical ages, and the likelihood must hold the typical parameters. */
    RateScores(RateLinks links, LengthSlopes likelihood, double[] typicalLogLengths, double logMean, double variance) {
        this.links = links;
        this.likelihood = likelihood;
        int root = links.logDurations.length;
        UnrootedEdges edges = likelihood.edges();
        form = new Whitening(
                root + 1,
                Stream.concat(
                                links.ends.stream(),
                                IntStream.range(0, edges.count()).mapToObj(edges::branches))
                        .toList());
        linked = links.ends.stream()
                .flatMapToInt(ends -> IntStream.of(
                        ends[0],
                        ends[1],
                        form.place(ends[0], ends[0]),
                        form.place(ends[1], ends[1]),
                        form.place(ends[0], ends[1])))
                .toArray();
        bases = new double[root];
        baseSlopes = new double[root];
        unshifted = new double[root + 1];
        values = new double[root + 1];
        valueSlopes = new double[root + 1];
        lengths = new double[edges.count()];
        lengthSlopes = new double[edges.count()];
        setClock(logMean, variance);
        terms = likenesses(edges, typicalLogLengths);
    }

    private EdgeTerm[] likenesses(UnrootedEdges edges, double[] logLengths) {
        Arrays.setAll(
                lengths,
                edge -> Arrays.stream(edges.branches(edge))
                        .mapToDouble(branch -> Math.exp(logLengths[branch]))
                        .sum());
        likelihood.at(lengths, lengthSlopes);
        double[] stiffnesses = new double[edges.count()];
        for (int link = 0; link < links.weights.length; link++) {
            int[] ends = links.ends.get(link);
            for (int end : ends) {
                if (edges.edgeOf(end) >= 0 && edges.edgeOf(ends[0]) != edges.edgeOf(ends[1])) {
                    stiffnesses[edges.edgeOf(end)] += links.weights[link] / variance;
                }
            }
        }
        return IntStream.range(0, edges.count())
                .mapToObj(edge -> {
                    double information = Math.max(LEAST_INFORMATION, likelihood.information(edge, lengths[edge]));
                    double rise = Math.max(-FARTHEST_PEAK, Math.min(FARTHEST_PEAK, lengthSlopes[edge] / information));
                    return new EdgeTerm(
                            edges.branches(edge),
                            Arrays.stream(edges.branches(edge))
                                    .mapToDouble(branch -> logLengths[branch] - bases[branch])
                                    .toArray(),
                            information,
                            Math.log(lengths[edge]) + rise,
                            stiffnesses[edge],
                            form,
                            bases.length);
                })
                .toArray(EdgeTerm[]::new);
    }

    private void setClock(double logMean, double chosenVariance) {
        variance = chosenVariance;
        for (int branch = 0; branch < bases.length; branch++) {
            bases[branch] = links.logDurations[branch] + logMean - variance * links.drifts[branch] - 1;
        }
    }

    /** Sets the map for the links' present ages, and these parameters. */
    void prepare(double logMean, double chosenVariance) {
        setClock(logMean, chosenVariance);
        double[] entries = form.entries;
        Arrays.fill(entries, 0);
        double precision = 1 / variance;
        for (int link = 0, at = 0; at < linked.length; link++, at += 5) {
            double weight = precision * links.weights[link];
            entries[linked[at + 2]] += weight;
            entries[linked[at + 3]] += weight;
            entries[linked[at + 4]] -= weight;
        }
        for (EdgeTerm term : terms) {
            term.addTo(entries, bases);
        }
        form.factor();
    }

    /** That of the map from the scores to the log lengths. */
    double logJacobian() {
        return form.logJacobian();
    }

    /** Its scores begin {@code at} some place of their array. */
    void standardise(double[] logLengths, double[] scores, int at) {
        for (int branch = 0; branch < bases.length; branch++) {
            values[branch] = logLengths[branch] - bases[branch];
        }
        for (EdgeTerm term : terms) {
            term.straighten(values, bases, -1);
        }
        form.standardise(values, scores, at);
    }

    void realise(double[] scores, int at) {
        form.realise(scores, at, unshifted);
        System.arraycopy(unshifted, 0, values, 0, values.length);
        for (int edge = 0; edge < terms.length; edge++) {
            lengths[edge] = Math.exp(terms[edge].straighten(values, bases, 1));
        }
    }

    /** Gives a state the lengths that were last realised. */
    void write(ChainState state, int clock) {
        for (int branch = 0; branch < bases.length; branch++) {
            state.setLogLength(clock, branch, values[branch] + bases[branch]);
        }
    }

    /** The derivatives of the log of the clock's density, the likelihood and the Jacobian, where the scores were last realised. */
    void pullBack(double[] scores, int at, double[] scoreSlopes) {
        likelihood.at(lengths, lengthSlopes);
        double precision = 1 / variance;
        Arrays.fill(valueSlopes, 0);
        Arrays.fill(baseSlopes, 0);
        for (int link = 0, i = 0; i < linked.length; link++, i += 5) {
            double pull = precision * links.weights[link] * (values[linked[i]] - values[linked[i + 1]]);
            valueSlopes[linked[i]] -= pull;
            valueSlopes[linked[i + 1]] += pull;
        }
        for (int edge = 0; edge < terms.length; edge++) {
            terms[edge].pullBackShift(lengthSlopes[edge], unshifted, valueSlopes, baseSlopes);
        }
        form.pullBack(scores, at, unshifted, valueSlopes, scoreSlopes);
        for (EdgeTerm term : terms) {
            term.pullBackSquare(form.entrySlopes, baseSlopes);
        }
        pullBackLinks(precision);
    }

    private void pullBackLinks(double precision) {
        double[] slopes = form.entrySlopes;
        double byVariance = -bases.length / 2.0;
        for (int link = 0, i = 0; i < linked.length; link++, i += 5) {
            double gap = values[linked[i]] - values[linked[i + 1]];
            double slope =
                    precision * (slopes[linked[i + 2]] + slopes[linked[i + 3]] - slopes[linked[i + 4]] - gap * gap / 2);
            links.weightSlopes[link] += slope;
            byVariance -= slope * links.weights[link];
        }
        double byMean = 0;
        for (int branch = 0; branch < bases.length; branch++) {
            double slope = baseSlopes[branch];
            links.logDurationSlopes[branch] += slope;
            links.driftSlopes[branch] -= variance * slope;
            byVariance -= variance * slope * links.drifts[branch];
            byMean += slope;
        }
        logMeanSlope = byMean;
        logVarianceSlope = byVariance;
    }

    /** Roughly the nanoseconds of a gradient, by a fixed rule. */
    double cost() {
        return 20 * bases.length + 3 * form.work() + likelihood.cost();
    }
}
