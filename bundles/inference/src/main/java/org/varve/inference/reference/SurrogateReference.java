package org.varve.inference.reference;

import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;

/** The prior times the surrogate. The parameters that the surrogate lacks have a fitted density in the place of their prior. */
public record SurrogateReference(List<Expansion> expansions, ParameterReference lacking)
        implements ReferenceTerms.Source {
    @Override
    public ReferenceTerms at(ChainState state, LogPrior prior) {
        Surrogates surrogates = new Surrogates(expansions);
        DoubleSupplier others = lacking.overPrior(state, prior);
        return () -> {
            surrogates.refresh(state);
            return surrogates.value(state) + others.getAsDouble();
        };
    }

    @Override
    public Optional<double[]> logMass() {
        return Optional.empty();
    }
}
