package org.varve.likelihood.vector;

import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.ProcessKind;
import org.varve.likelihood.characters.CharacterKernel;
import org.varve.likelihood.characters.CharacterPartials;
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
    public boolean takes(ProcessKind kind) {
        return true;
    }

    @Override
    public int rank(Alphabet alphabet, int categories) {
        return 20;
    }

    @Override
    public LikelihoodKernel open(SitePatterns patterns, int categories) {
        return patterns.alphabet() == Alphabet.STANDARD
                ? new CharacterKernel(patterns, categories)
                : VectorKernel.whole(patterns, categories, RepeatBlock.MOST_KEPT);
    }

    @Override
    public boolean restricts() {
        return true;
    }

    @Override
    public Optional<LikelihoodKernel> openRestricted(SitePatterns patterns, double[][] factors) {
        return patterns.alphabet() == Alphabet.STANDARD
                ? Optional.empty()
                : Optional.of(VectorKernel.restricted(patterns, factors, RepeatBlock.MOST_KEPT));
    }

    @Override
    public boolean keepsPartials() {
        return true;
    }

    @Override
    public PartialsKernel openPartials(SitePatterns patterns, int categories, int buffers) {
        return patterns.alphabet() == Alphabet.STANDARD
                ? new CharacterPartials(patterns, categories, buffers)
                : new VectorPartials(patterns, categories, buffers);
    }
}
