package org.varve.fossilized;

/**
 * A birth-death process with fossils, from one age back, at constant rates. The probability u that a lineage leaves a
 * sample obeys u′ = λ(a - u)(u + b). Its solution is written in sums of positive terms, so that no digits cancel at any
 * rates. See "Fossils as tips" in docs/methods.md.
 */
final class Interval {
    final double from;
    final double logSpeciation;
    final double logFossilSampling;

    /** c₁ = λ(a + b). */
    final double decayRate;

    private final double turnover;
    private final double a;
    private final double b;
    private final double sampled;
    private final double lost;
    private final double logStart;

    /** The interval that reaches the present, where a lineage is sampled with the probability ρ. */
    Interval(double speciation, double extinction, double fossilSampling, double fraction) {
        this(0, speciation, extinction, fossilSampling, fraction, 1 - fraction, 0);
    }

    private Interval(
            double from,
            double speciation,
            double extinction,
            double fossilSampling,
            double sampled,
            double lost,
            double logStart) {
        this.from = from;
        this.sampled = sampled;
        this.lost = lost;
        this.logStart = logStart;
        logSpeciation = Math.log(speciation);
        logFossilSampling = Math.log(fossilSampling);
        turnover = extinction / speciation;
        double product = fossilSampling / speciation;
        double difference = 1 - turnover - product;
        double sum = Math.sqrt(difference * difference + 4 * product);
        double larger = (sum + Math.abs(difference)) / 2;
        a = difference >= 0 ? larger : product / larger;
        b = difference >= 0 ? product / larger : larger;
        decayRate = speciation * sum;
    }

    /** The interval before this one, where other rates held. */
    Interval before(double age, double speciation, double extinction, double fossilSampling) {
        return new Interval(age, speciation, extinction, fossilSampling, sampled(age), lost(age), logQ(age));
    }

    private double decay(double age) {
        return Math.exp(-decayRate * (age - from));
    }

    /** 1 minus the decay. */
    private double growth(double age, double decay) {
        return decay < 0.99 ? 1 - decay : -Math.expm1(-decayRate * (age - from));
    }

    private double divisor(double decay, double growth) {
        return sampled * growth + b + a * decay;
    }

    /** 1 - p₀: a lineage of this age leaves a sample. */
    double sampled(double age) {
        double decay = decay(age);
        double growth = growth(age, decay);
        return (sampled * (a + b * decay) + a * b * growth) / divisor(decay, growth);
    }

    /** p₀: it leaves none. */
    double lost(double age) {
        double decay = decay(age);
        double growth = growth(age, decay);
        return lostTimesDivisor(decay, growth) / divisor(decay, growth);
    }

    private double lostTimesDivisor(double decay, double growth) {
        return growth * turnover * (sampled + b) / (1 + b) + lost * decay * (a + b);
    }

    /** ln q, which is 0 at the present. A branch's factor is q at its top over q at its foot. */
    double logQ(double age) {
        double decay = decay(age);
        return logStart - decayRate * (age - from) + 2 * Math.log((a + b) / divisor(decay, growth(age, decay)));
    }

    /** ln(p₀/q), with one logarithm. */
    double logLostOverQ(double age) {
        double decay = decay(age);
        double growth = growth(age, decay);
        return decayRate * (age - from)
                - logStart
                + Math.log(lostTimesDivisor(decay, growth) * divisor(decay, growth) / ((a + b) * (a + b)));
    }
}
