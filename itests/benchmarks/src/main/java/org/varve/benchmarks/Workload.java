package org.varve.benchmarks;

import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.RandomProblems;

/** One likelihood to time: of the first partition of the fishes or the cichlids, or of random proteins. */
public record Workload(Topology topology, SitePatterns patterns, SiteProcess process, double[] lengths) {
    public static Workload of(String data, int categories) {
        RandomGenerator random = new SplittableRandom(1);
        Optional<Model> real = Optional.ofNullable(
                        Map.of("fishes", "fishes/mcmctree.ctl", "cichlids", "cichlids/analysis.toml")
                                .get(data))
                .map(file -> LocalJob.discovering(Prerequisites.shared("data"))
                        .analysis(file, SequenceData.Use.EXACT)
                        .model());
        Topology topology = real.map(Model::topology).orElseGet(() -> RandomProblems.topology(40, false, random));
        SitePatterns patterns = real.map(model -> model.partitions().get(0).patterns())
                .orElseGet(() -> RandomProblems.patterns(Alphabet.PROTEIN, 40, 1500, random));
        return new Workload(
                topology,
                patterns,
                RandomProblems.process(patterns.alphabet().states(), categories, 0, random),
                random.doubles(topology.nodes(), 0.01, 0.1).toArray());
    }

    public DoubleSupplier on(LikelihoodBackend backend) {
        LikelihoodKernel kernel = backend.open(patterns, process.rates().length);
        return () -> kernel.logLikelihood(topology, lengths, process);
    }
}
