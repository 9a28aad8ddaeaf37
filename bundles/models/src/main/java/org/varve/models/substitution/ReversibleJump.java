package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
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

    /** Two rates are picked. If they share a class, it is split between them at random; if not, their classes merge. */
    @Override
    public double propose(double[] values, RandomGenerator random) {
        shuffleWithinClasses(values, random);
        int[] classes = model(values).chars().toArray();
        int first = random.nextInt(RATES);
        int second = (first + 1 + random.nextInt(RATES - 1)) % RATES;
        int kept = classes[first];
        int other = classes[second];
        int bystanders = -2;
        for (int i = 0; i < RATES; i++) {
            if (classes[i] == kept || classes[i] == other) {
                bystanders++;
                classes[i] = kept == other && i != first && (i == second || random.nextBoolean()) ? 0 : kept;
            }
        }
        values[RATES] = (MODELS.indexOf(canonical(classes)) + random.nextDouble()) / MODELS.size();
        shuffleWithinClasses(values, random);
        return (kept == other ? 1 : -1) * bystanders * Math.log(2);
    }

    /** Shares each class's total out uniformly, which is symmetric, and which the likelihood cannot see. */
    private static void shuffleWithinClasses(double[] values, RandomGenerator random) {
        double[] means = classMeans(values, model(values));
        double[] shares =
                random.doubles(RATES).map(uniform -> -Math.log1p(-uniform)).toArray();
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
