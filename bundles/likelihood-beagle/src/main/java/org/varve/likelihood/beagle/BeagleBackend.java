package org.varve.likelihood.beagle;

import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** BEAGLE's CPU kernels, when the native library is installed. */
@Component
public final class BeagleBackend implements LikelihoodBackend {
    @Activate
    void start() {
        NativeInstances.setRetired(false);
    }

    @Deactivate
    void stop() {
        NativeInstances.setRetired(true);
    }

    @Override
    public String name() {
        return "beagle";
    }

    @Override
    public String description() {
        return "The BEAGLE library, through JNI.";
    }

    @Override
    public Optional<String> obstacle(Alphabet alphabet, int categories) {
        return NativeInstances.load()
                .map(
                        reason -> "its native library did not load (" + reason
                                + "). Install Debian's libhmsbeagle1v5, or add the folder of another build's libhmsbeagle-jni to LD_LIBRARY_PATH.");
    }

    /** Below the Java backend, which was quicker on every problem in docs/performance.md. */
    @Override
    public int rank(Alphabet alphabet, int categories) {
        return 10;
    }

    @Override
    public LikelihoodKernel open(SitePatterns patterns, int categories) {
        obstacle(patterns.alphabet(), categories).ifPresent(reason -> {
            throw new IllegalStateException("BEAGLE cannot be used: " + reason);
        });
        return new BeagleKernel(patterns, categories);
    }
}
