package org.varve.likelihood.beagle;

import beagle.BeagleFlag;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.ProcessKind;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** BEAGLE's kernels, when the native library is installed. */
@Component
public final class BeagleBackend implements LikelihoodBackend {
    private final int resource;
    private final Batches batches;

    /** On the CPU. */
    public BeagleBackend() {
        this(0, false);
    }

    BeagleBackend(int resource, boolean shared) {
        this.resource = resource;
        batches = new Batches(resource, shared);
    }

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
        return resource == 0 ? "beagle" : "beagle:" + resource;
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
                                + "). Install Debian's libhmsbeagle1v5, or add the folder of another build's libhmsbeagle-jni to LD_LIBRARY_PATH.")
                .or(() -> Optional.of("that resource has no double precision.")
                        .filter(any -> !BeagleFlag.PRECISION_DOUBLE.isSet(
                                NativeInstances.resources().get(resource).getFlags())));
    }

    @Override
    public List<String> resources() {
        return NativeInstances.load().isPresent()
                ? List.of()
                : NativeInstances.resources().stream()
                        .map(one -> (one.getName().strip() + " " + Objects.toString(one.getDescription(), "")).strip())
                        .toList();
    }

    @Override
    public LikelihoodBackend on(int number) {
        return new BeagleBackend(number, false);
    }

    /** On the CPU a call costs next to nothing, and partitions with instances of their own can use several threads. */
    @Override
    public LikelihoodBackend batched() {
        return new BeagleBackend(resource, resource > 0);
    }

    /** Below the Java backend, which was quicker on every problem in docs/performance.md. */
    @Override
    public int rank(Alphabet alphabet, int categories) {
        return 10;
    }

    /** Its interface has no rate matrix for each pattern. */
    @Override
    public boolean takes(ProcessKind kind) {
        return kind == ProcessKind.PLAIN || kind == ProcessKind.MIXTURE;
    }

    @Override
    public LikelihoodKernel open(SitePatterns patterns, int categories) {
        requireUsable(patterns, categories);
        return new BeagleKernel(patterns, categories, batches);
    }

    @Override
    public boolean keepsPartials() {
        return true;
    }

    @Override
    public PartialsKernel openPartials(SitePatterns patterns, int categories, int buffers) {
        requireUsable(patterns, categories);
        return new SlicedPartials(patterns, categories, buffers, batches);
    }

    private void requireUsable(SitePatterns patterns, int categories) {
        obstacle(patterns.alphabet(), categories).ifPresent(reason -> {
            throw new IllegalStateException("BEAGLE cannot be used: " + reason);
        });
    }
}
