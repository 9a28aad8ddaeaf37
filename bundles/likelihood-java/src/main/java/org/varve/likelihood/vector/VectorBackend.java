package org.varve.likelihood.vector;

import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** The embedded backend. */
@Component
public final class VectorBackend implements LikelihoodBackend {
    @Override
    public String name() {
        return "java";
    }

    @Override
    public String description() {
        return "Pure Java on the Vector API, with site repeats.";
    }

    @Override
    public Optional<String> obstacle(Alphabet alphabet, int categories) {
        return Optional.empty();
    }

    @Override
    public int rank(Alphabet alphabet, int categories) {
        return 20;
    }

    @Override
    public LikelihoodKernel open(SitePatterns patterns, int categories) {
        return new VectorKernel(patterns, categories);
    }

    @Override
    public boolean keepsPartials() {
        return true;
    }

    @Override
    public PartialsKernel openPartials(SitePatterns patterns, int categories, int buffers) {
        return new VectorPartials(patterns, categories, buffers);
    }
}
