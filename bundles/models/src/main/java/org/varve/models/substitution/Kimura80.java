package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** A transition rate kappa, and equal frequencies (Kimura 1980). */
@Component(service = SubstitutionModel.class)
public final class Kimura80 extends NucleotideModel {
    public Kimura80() {
        super("K80", "A transition rate kappa, and equal frequencies (Kimura 1980).", Frequencies.EQUAL, KAPPA);
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(values[0], values[0]);
    }
}
