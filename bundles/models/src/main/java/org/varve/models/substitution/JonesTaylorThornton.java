package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** The JTT matrix. */
@Component(service = SubstitutionModel.class)
public final class JonesTaylorThornton extends EmpiricalProteinModel {
    public JonesTaylorThornton() {
        super("JTT", "Jones, Taylor and Thornton 1992");
    }
}
