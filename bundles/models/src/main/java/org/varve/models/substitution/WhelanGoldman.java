package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** The WAG matrix. */
@Component(service = SubstitutionModel.class)
public final class WhelanGoldman extends EmpiricalProteinModel {
    public WhelanGoldman() {
        super("WAG", "Whelan and Goldman 2001");
    }
}
