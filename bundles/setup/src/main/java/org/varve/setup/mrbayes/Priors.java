package org.varve.setup.mrbayes;

import java.util.List;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Quantity;

/** MrBayes's densities. One name has different parameters on an age and on anything else. */
final class Priors {
    /** Varve samples every age, so a fixed one gets a range of this share to each side. */
    private static final double NARROW = 1e-5;

    private Priors() {}

    /** A parameter, under one of the priors that its setting allows. An exponential density is given by its rate. */
    static Quantity parameter(Setting setting, String options) {
        String family = setting.choice(options);
        List<Double> x = setting.numbers(family.matches("fixed|exponential") ? 1 : 2);
        if (family.equals("fixed")) {
            return Quantity.fixed(x.get(0));
        }
        return Quantity.estimated(
                setting.key().replaceFirst("pr$", ""),
                switch (family) {
                    case "uniform" -> Distribution.uniform(x.get(0), x.get(1));
                    case "exponential" -> Distribution.exponential(1 / x.get(0));
                    case "normal" -> Distribution.normal(x.get(0), x.get(1));
                    case "lognormal" -> Distribution.lognormal(x.get(0), x.get(1));
                    case "gamma" -> Distribution.gamma(x.get(0), x.get(1));
                    default -> Distribution.beta(x.get(0), x.get(1));
                });
    }

    static String familyOfAge(Setting setting) {
        return setting.choice(
                "unconstrained fixed uniform offsetexponential truncatednormal lognormal offsetlognormal gamma offsetgamma");
    }

    /** A density on an age takes its minimum, if it has one, and then the mean and the SD of the age itself. */
    static Distribution age(Setting setting, Findings findings) {
        String family = familyOfAge(setting);
        if (family.equals("unconstrained")) {
            return Distribution.uniform(0, Double.POSITIVE_INFINITY);
        }
        List<Double> x = setting.numbers(
                family.equals("fixed") ? 1 : family.matches("truncatednormal|offsetlognormal|offsetgamma") ? 3 : 2);
        double first = x.get(0);
        return switch (family) {
            case "fixed" -> {
                findings.note("A fixed age ({}) becomes a range of 0.001% to each side.", setting.toString());
                yield Distribution.uniform(first * (1 - NARROW), first * (1 + NARROW));
            }
            case "uniform" -> Distribution.uniform(first, x.get(1));
            case "offsetexponential" ->
                Distribution.exponential(x.get(1) - first).shifted(first);
            case "truncatednormal" -> Distribution.normal(x.get(1), x.get(2)).within(first, Double.POSITIVE_INFINITY);
            case "lognormal" -> Distribution.lognormalWithMoments(first, x.get(1));
            case "offsetlognormal" ->
                Distribution.lognormalWithMoments(x.get(1) - first, x.get(2)).shifted(first);
            case "gamma" -> Distribution.gammaWithMoments(first, x.get(1));
            default -> Distribution.gammaWithMoments(x.get(1) - first, x.get(2)).shifted(first);
        };
    }
}
