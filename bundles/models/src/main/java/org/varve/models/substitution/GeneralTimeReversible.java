package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SubstitutionModel;

/** Six exchange rates and free frequencies. */
@Component(service = SubstitutionModel.class)
public final class GeneralTimeReversible extends NucleotideModel {
    public GeneralTimeReversible() {
        super(
                "GTR",
                "Six exchange rates and free frequencies.",
                Frequencies.FREE,
                ParameterDeclaration.simplex("exchange_rates", List.of("AC", "AG", "AT", "CG", "CT", "GT")));
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return Arrays.copyOf(values, 6);
    }
}
