package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/** Kept partials for any number of components. Each slice of them has its own, and the slices are summed here. */
final class SlicedPartials implements PartialsKernel {
    private final SitePatterns patterns;
    private final int components;
    private final List<BeaglePartials> slices = new ArrayList<>();

    SlicedPartials(SitePatterns patterns, int components, int buffers, Batches batches) {
        this.patterns = patterns;
        this.components = components;
        for (int from = 0; from < components; from += Buffers.MOST_CATEGORIES) {
            int categories = Math.min(components - from, Buffers.MOST_CATEGORIES);
            slices.add(new BeaglePartials(patterns, from, categories, buffers, batches));
        }
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        slices.forEach(slice -> slice.tip(target, taxon, length));
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        process.requireShape(patterns, components);
        slices.forEach(slice -> slice.join(target, first, second, length, process));
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {
        return request(first, second, third, process).getAsDouble();
    }

    @Override
    public DoubleSupplier request(int first, int second, int third, SiteProcess process) {
        process.requireShape(patterns, components);
        List<Supplier<double[]>> logs = slices.stream()
                .map(slice -> slice.request(first, second, third, process))
                .toList();
        SiteProcess merged = Group.merged(
                process, slices.stream().map(slice -> slice.groupOf(process)).toList());
        return new Answer(() -> new PatternLikelihoods(
                        patterns, merged, logs.stream().map(Supplier::get).toArray(double[][]::new))
                .total());
    }

    @Override
    public void close() {
        slices.forEach(BeaglePartials::close);
    }
}
