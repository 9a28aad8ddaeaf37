package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelJump;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Ridge;
import org.varve.api.model.SiteModel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;

/**
 * Reversible rate matrices, with rates across sites. Its parameters are the matrices' own, then the invariant proportion
 * if it has one, then those of the rates.
 *
 * @param fused whether each rate category has a matrix of its own, as in LG4X. Otherwise each matrix has every rate.
 * @param profiles none, or each pattern's own matrix
 */
record ReversibleSiteModel(
        String notation,
        RateMatrices matrices,
        Optional<ModelParameter> invariant,
        SiteRates rates,
        boolean fused,
        List<Eigensystem> profiles,
        Ascertainment ascertainment)
        implements SiteModel {
    @Override
    public List<ModelParameter> parameters() {
        return Stream.of(matrices.parameters().stream(), invariant.stream(), rates.parameters().stream())
                .flatMap(some -> some)
                .toList();
    }

    @Override
    public int categories() {
        return rates.count() * (fused ? 1 : matrices.count());
    }

    @Override
    public ProcessKind kind() {
        return !profiles.isEmpty()
                ? ProcessKind.SITE_PROFILES
                : matrices.count() > 1 || rates instanceof SiteRates.Free ? ProcessKind.MIXTURE : ProcessKind.PLAIN;
    }

    private static int size(List<ModelParameter> some) {
        return some.stream().mapToInt(ModelParameter::size).sum();
    }

    /** The index of the first value of the rates' parameters. */
    private int firstRate() {
        return size(matrices.parameters()) + (invariant.isPresent() ? 1 : 0);
    }

    @Override
    public SiteProcess process(double[] values) {
        int first = firstRate();
        double constant = invariant.isPresent() ? values[first - 1] : 0;
        double[] own = Arrays.copyOfRange(values, first, values.length);
        double[] relative = rates.rates(own);
        List<Eigensystem> systems = matrices.systems(values);
        List<SiteProcess.Component> components = new ArrayList<>();
        double[] mean = new double[systems.get(0).states()];
        for (int matrix = 0; matrix < systems.size(); matrix++) {
            Eigensystem system = systems.get(matrix);
            double share = matrices.weight(values, matrix);
            for (int k = fused ? matrix : 0; k < (fused ? matrix + 1 : relative.length); k++) {
                components.add(
                        new SiteProcess.Component(share * rates.weight(own, k), relative[k] / (1 - constant), system));
            }
            // IQ-TREE gives the invariant sites the mean frequencies, and in LG4X weighs the matrices alike.
            Arrays.setAll(
                    mean,
                    state -> mean[state] + (fused ? share / systems.size() : share) * system.frequencies()[state]);
        }
        return new SiteProcess(components, mean, constant, profiles);
    }

    @Override
    public Optional<ModelParameter> profileWeights() {
        return matrices.count() > 1 ? matrices.parameters().stream().findFirst() : Optional.empty();
    }

    @Override
    public List<ModelParameter> freeRates() {
        // The invariant sites are one more category, which the slowest can stand in for.
        return rates instanceof SiteRates.Free && rates.parameters().get(0).isFree()
                ? Stream.concat(invariant.stream().filter(ModelParameter::isFree), rates.parameters().stream())
                        .toList()
                : List.of();
    }

    @Override
    public Optional<UnaryOperator<double[]>> display() {
        Optional<UnaryOperator<double[]>> jumping = SiteModel.super.display();
        if (!(rates instanceof SiteRates.Free free) || !free.parameters().get(1).isFree()) {
            return jumping;
        }
        int first = firstRate();
        return Optional.of(values -> {
            double[] shown = jumping.orElse(double[]::clone).apply(values);
            System.arraycopy(
                    free.rates(Arrays.copyOfRange(values, first, values.length)),
                    0,
                    shown,
                    first + free.count(),
                    free.count());
            return shown;
        });
    }

    @Override
    public List<Ridge> ridges() {
        List<Ridge> ridges = new ArrayList<>();
        if (invariant.filter(ModelParameter::isFree).isPresent()
                && rates instanceof SiteRates.Gamma gamma
                && gamma.parameters().get(0).isFree()) {
            ridges.add(SubstitutionRidges.keepingVariance(firstRate() - 1));
        }
        // A simplex with a part for each pair of nucleotides is their exchange rates.
        List<ModelParameter> own = matrices.parameters();
        if (matrices instanceof RateMatrices.Single single
                && single.substitution.alphabet() == Alphabet.DNA
                && own.get(0).isFree()
                && own.get(0).domain() == Domain.SIMPLEX
                && own.get(0).size() == 6) {
            int states = Alphabet.DNA.states();
            ridges.add(SubstitutionRidges.byTransitions());
            for (int state = 0; own.get(own.size() - 1).isFree() && state < states; state++) {
                ridges.add(SubstitutionRidges.keepingFlows(size(own) - states, states, state));
            }
        }
        return ridges;
    }

    @Override
    public Optional<ModelJump> jump() {
        // With any of the model's own values fixed, there is nothing to jump between.
        return matrices instanceof RateMatrices.Single single
                ? single.substitution
                        .jump()
                        .filter(jump -> single
                                .parameters()
                                .subList(0, single.parameters().size() - 1)
                                .stream()
                                .allMatch(ModelParameter::isFree))
                : Optional.empty();
    }
}
