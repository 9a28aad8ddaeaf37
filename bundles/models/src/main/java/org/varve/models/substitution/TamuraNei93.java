package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** One transition rate for purines and one for pyrimidines (Tamura and Nei 1993). */
@Component(service = SubstitutionModel.class)
public final class TamuraNei93 extends NucleotideModel {
    public TamuraNei93() {
        super(
                "TN93",
                "One transition rate for purines and one for pyrimidines (Tamura and Nei 1993).",
                Frequencies.FREE,
                transitionRate("kappa_ag"),
                transitionRate("kappa_ct"));
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(values[0], values[1]);
    }
}
