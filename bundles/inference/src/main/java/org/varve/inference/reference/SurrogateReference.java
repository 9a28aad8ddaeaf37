package org.varve.inference.reference;

import java.util.List;
import java.util.Optional;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;

/** The prior times the surrogate. */
public record SurrogateReference(List<Expansion> expansions) implements ReferenceTerms.Source {
    @Override
    public ReferenceTerms at(ChainState state, LogPrior prior) {
        Surrogates surrogates = new Surrogates(expansions);
        return () -> {
            surrogates.refresh(state);
            return surrogates.value(state);
        };
    }

    @Override
    public Optional<double[]> logMass() {
        return Optional.empty();
    }
}
