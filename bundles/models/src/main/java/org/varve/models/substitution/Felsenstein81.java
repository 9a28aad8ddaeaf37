package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** Equal rates and free frequencies (Felsenstein 1981). */
@Component(service = SubstitutionModel.class)
public final class Felsenstein81 extends NucleotideModel {
    public Felsenstein81() {
        super("F81", "Equal rates and free frequencies (Felsenstein 1981).", Frequencies.FREE);
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(1, 1);
    }
}
