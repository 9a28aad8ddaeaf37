package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** Transitions at 1 + kappa over the frequency of purines or of pyrimidines. */
@Component(service = SubstitutionModel.class)
public final class Felsenstein84 extends NucleotideModel {
    public Felsenstein84() {
        super(
                "F84",
                "Transitions at 1 + kappa over the frequency of purines or of pyrimidines.",
                Frequencies.FREE,
                KAPPA);
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(
                1 + values[0] / (frequencies[0] + frequencies[2]), 1 + values[0] / (frequencies[1] + frequencies[3]));
    }
}
