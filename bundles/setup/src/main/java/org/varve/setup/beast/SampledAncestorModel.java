package org.varve.setup.beast;

import java.util.Optional;
import org.varve.setup.draft.BirthDeath;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Fossilized;
import org.varve.setup.draft.Quantity;

/** The fossilized birth-death prior of BEAST 2's package for sampled ancestors. */
record SampledAncestorModel(Element model, Parameters parameters, Draft draft) {
    static final String KINDS = "SABirthDeathModel|FossilizedBirthDeathModel";

    void carry() {
        model.dismiss("treeWOffset");
        Quantity sampling = parameters.input(model, "rho", 0);
        Optional<Quantity> origin = origin();
        Optional<Quantity> net = parameters.input(model, "diversificationRate");
        Fossilized process = net.isPresent()
                ? new Fossilized(
                        new BirthDeath(net.get(), parameters.required(model, "turnover"), sampling),
                        parameters.required(model, "samplingProportion"),
                        origin)
                : Fossilized.ofRates(
                        parameters.required(model, "birthRate"),
                        parameters.required(model, "deathRate"),
                        parameters.required(model, "samplingRate"),
                        sampling,
                        origin);
        process.carry(draft);
        if (!parameters.input(model, "removalProbability", 0).isFixedAt(0)) {
            draft.findings.change(
                    "The removalProbability is not carried over. In Varve a lineage always goes on after it is sampled.");
        }
        boolean onSample = model.flag("conditionOnSampling", false);
        if (model.flag("conditionOnRhoSampling", false)) {
            draft.model.put("condition", "living");
        } else if (!onSample) {
            draft.findings.change(
                    "The fossilized process is conditioned on nothing. Varve conditions it on leaving a sample, which weighs its rates differently.");
        }
    }

    private Optional<Quantity> origin() {
        Optional<Quantity> given = parameters.input(model, "origin");
        Optional<Quantity> byNumber = parameters
                .input(model, "expectedN")
                .map(any -> Quantity.estimated(
                        "the origin", Distribution.foreign("given through the expected number of species")));
        return model.flag("conditionOnRoot", false) ? Optional.empty() : given.or(() -> byNumber);
    }
}
