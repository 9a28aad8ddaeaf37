package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** A transition rate kappa, and free frequencies (Hasegawa, Kishino and Yano 1985). */
@Component(service = SubstitutionModel.class)
public final class Hasegawa85 extends NucleotideModel {
    public Hasegawa85() {
        super(
                "HKY",
                "A transition rate kappa, and free frequencies (Hasegawa, Kishino and Yano 1985).",
                Frequencies.FREE,
                KAPPA);
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(values[0], values[0]);
    }
}
