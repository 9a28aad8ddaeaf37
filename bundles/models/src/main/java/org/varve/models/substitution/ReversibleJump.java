package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Beta;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelJump;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SubstitutionModel;

/**
 * An average over the 203 ways to tie the six exchange rates (Huelsenbeck et al. 2004), each with the same prior. All
 * share six latent rates, and a class's rate is the mean of its members'. Under a flat Dirichlet on the latent rates, a
 * class's total then has its size for a concentration, as in MrBayes, and a jump changes no dimension.
 */
@Component(service = SubstitutionModel.class)
public final class ReversibleJump extends NucleotideModel implements ModelJump {
    private static final int RATES = 6;
    private static final int[] CONCENTRATIONS = {1, 4, 16};

    /** Each model gives each rate a class, numbered from 1 in order of appearance: HKY is 121121. */
    private static final List<String> MODELS = IntStream.rangeClosed(111_111, 123_456)
            .mapToObj(Integer::toString)
            .filter(code -> code.equals(canonical(code.chars().toArray())))
            .toList();

    public ReversibleJump() {
        super(
                "RJ",
                "An average over all 203 reversible models, with free frequencies.",
                Frequencies.FREE,
                ParameterDeclaration.simplex("exchange_rates", List.of("AC", "AG", "AT", "CG", "CT", "GT")),
                ParameterDeclaration.number("rate_classes", Domain.UNIT, "uniform(min=0, max=1)"));
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Huelsenbeck et al. 2004", "Molecular Biology and Evolution 21: 1123–1133"));
    }

    private static String canonical(int[] classes) {
        List<Integer> order = Arrays.stream(classes).distinct().boxed().toList();
        return Arrays.stream(classes)
                .mapToObj(one -> Integer.toString(order.indexOf(one) + 1))
                .collect(Collectors.joining());
    }

    /** The unit interval is cut into one equal part per model. */
    private static String model(double[] values) {
        return MODELS.get((int) (values[RATES] * MODELS.size()));
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return classMeans(values, model(values));
    }

    private static double[] classMeans(double[] values, String model) {
        double[] sums = new double[RATES];
        int[] sizes = new int[RATES];
        for (int i = 0; i < RATES; i++) {
            sums[model.charAt(i) - '1'] += values[i];
            sizes[model.charAt(i) - '1']++;
        }
        double[] means = new double[RATES];
        Arrays.setAll(means, i -> sums[model.charAt(i) - '1'] / sizes[model.charAt(i) - '1']);
        return means;
    }

    @Override
    public Optional<ModelJump> jump() {
        return Optional.of(this);
    }

    /**
     * Two rates are picked. If they share a class, it is split between them at random; if not, their classes merge. Most splits
     * leave the two rates closer than the prior would, so a merge of unlike rates is refused without a likelihood.
     */
    @Override
    public double propose(double[] values, RandomGenerator random) {
        int concentration = CONCENTRATIONS[random.nextInt(CONCENTRATIONS.length)];
        shuffleWithinClasses(values, concentration, random);
        int[] classes = model(values).chars().toArray();
        int first = random.nextInt(RATES);
        int second = (first + 1 + random.nextInt(RATES - 1)) % RATES;
        int kept = classes[first];
        int other = classes[second];
        boolean splits = kept == other;
        int[] sizes = new int[2];
        double[] totals = new double[2];
        for (int i = 0; i < RATES; i++) {
            if (classes[i] == kept || classes[i] == other) {
                boolean withSecond = splits ? i != first && (i == second || random.nextBoolean()) : classes[i] == other;
                sizes[withSecond ? 1 : 0]++;
                totals[withSecond ? 1 : 0] += values[i];
                classes[i] = splits && withSecond ? 0 : kept;
            }
        }
        values[RATES] = (MODELS.indexOf(canonical(classes)) + random.nextDouble()) / MODELS.size();
        shuffleWithinClasses(values, 1, random);
        double logSplit = (sizes[0] + sizes[1] - 2) * Math.log(2)
                + logDensity(totals, sizes, 1)
                - logDensity(totals, sizes, concentration);
        return splits ? logSplit : -logSplit;
    }

    /** The beta density with which a shuffle gives two parts of a class these totals, on the logit scale. */
    private static double logDensity(double[] totals, int[] sizes, int concentration) {
        double sum = totals[0] + totals[1];
        return concentration * (sizes[0] * Math.log(totals[0] / sum) + sizes[1] * Math.log(totals[1] / sum))
                - Beta.logBeta(concentration * sizes[0], concentration * sizes[1]);
    }

    /** Shares each class's total out by a symmetric Dirichlet, which the likelihood cannot see. */
    private static void shuffleWithinClasses(double[] values, int concentration, RandomGenerator random) {
        double[] means = classMeans(values, model(values));
        double[] shares = new double[RATES];
        for (int draw = 0; draw < RATES * concentration; draw++) {
            shares[draw % RATES] += random.nextExponential();
        }
        double[] meanShares = classMeans(shares, model(values));
        for (int i = 0; i < RATES; i++) {
            values[i] = means[i] * shares[i] / meanShares[i];
        }
    }

    @Override
    public int label() {
        return RATES;
    }

    @Override
    public double[] shown(double[] values) {
        double[] shown = values.clone();
        System.arraycopy(classMeans(values, model(values)), 0, shown, 0, RATES);
        shown[RATES] = Integer.parseInt(model(values));
        return shown;
    }
}
