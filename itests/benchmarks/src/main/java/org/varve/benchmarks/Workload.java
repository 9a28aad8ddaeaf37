package org.varve.benchmarks;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.RandomProblems;

/** One likelihood to time: a study's first partition on its tree, with random lengths and a random process. */
public record Workload(Topology topology, SitePatterns patterns, SiteProcess process, double[] lengths) {
    private static final Map<String, String> FILES = Map.of(
            "fishes",
            "fishes/mcmctree.ctl",
            "cichlids",
            "cichlids/analysis.toml",
            "primates",
            "primates-330/multiplicative.ctl",
            "luca",
            "luca/exact.ctl");

    private static final Map<String, Model> READ = new HashMap<>();

    /** The model is a number of rate categories, or C20 or PMSF with four of them. */
    public static Workload of(String data, String model) {
        RandomGenerator random = new SplittableRandom(1);
        Model study = READ.computeIfAbsent(
                data,
                name -> LocalJob.discovering(Prerequisites.shared("data"))
                        .analysis(Objects.requireNonNull(FILES.get(name)), SequenceData.Use.EXACT)
                        .model());
        SitePatterns patterns = study.partitions().get(0).patterns();
        int states = patterns.alphabet().states();
        double[] lengths = lengths(study.topology(), patterns, random);
        SiteProcess process = switch (model) {
            case "C20" -> RandomProblems.mixture(states, 20, 4, 0, random);
            case "PMSF" ->
                RandomProblems.process(states, 4, 0, random)
                        .withProfiles(Stream.generate(() -> RandomProblems.system(states, random))
                                .limit(patterns.count())
                                .toList());
            default -> RandomProblems.process(states, Integer.parseInt(model), 0, random);
        };
        return new Workload(study.topology(), patterns, process, lengths);
    }

    static double[] lengths(Topology topology, SitePatterns patterns, RandomGenerator random) {
        return random.doubles(topology.nodes(), 0.001, patterns.alphabet().states() == 4 ? 0.025 : 0.4)
                .toArray();
    }
}
