package org.varve.models.substitution;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.SubstitutionModel;

/** The LG matrix. */
@Component(service = SubstitutionModel.class)
public final class LeGascuel extends EmpiricalProteinModel {
    public LeGascuel() {
        super("LG", "Le and Gascuel 2008");
    }
}
