package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** Equal rates and equal frequencies (Jukes and Cantor 1969). */
@Component(service = SubstitutionModel.class)
public final class JukesCantor extends NucleotideModel {
    public JukesCantor() {
        super("JC", "Equal rates and equal frequencies (Jukes and Cantor 1969).", Frequencies.EQUAL);
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return withTransitions(1, 1);
    }
}
