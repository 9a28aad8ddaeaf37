package org.varve.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.HessianFormat;
import org.varve.api.likelihood.BranchHessian;
import org.varve.api.model.ClockModel;
import org.varve.api.model.Clocks;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.domain.SplitMatch;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;

/** Builds the clocks and the substitution models that join a chronology to its sequences. */
record SequenceModelBuilder(Settings settings, Taxa taxa, PriorBinder priors, Job job) {
    /** Sequences with their clocks, of which there are none without sequences. */
    record Clocked(@Nullable Clocks clocks, SequenceData data) {}

    Clocked ofAlignments(List<Locus> loci, SequenceData.Use use) {
        boolean shared = settings.get("model.clocks", "shared")
                .choice("shared", "per-partition")
                .equals("shared");
        SequenceData data = alignments(loci, use, shared);
        return new Clocked(
                clocks(
                        shared
                                ? List.of("")
                                : suffixes(data.partitions().stream()
                                        .map(Partition::name)
                                        .toList())),
                data);
    }

    /** With {@code shared}, all partitions have one set of lengths, and relative rates. */
    SequenceData alignments(List<Locus> loci, SequenceData.Use use, boolean shared) {
        boolean clean = settings.get(Settings.CLEAN_DATA, "0").text().equals("1");
        Map<String, SitePatterns> divided =
                new Partitioner(loci, taxa, clean, job).divide(settings.get("model.partitions", "none"));
        Setting notation = settings.get(
                "model.substitution", loci.get(0).alignment().alphabet() == Alphabet.DNA ? "GTR+G4" : "LG+G4");
        SiteModelParser parser = Providers.only(job, SiteModelParser.class);
        List<String> names = List.copyOf(divided.keySet());
        List<String> suffixes = suffixes(names);
        List<Partition> partitions = new ArrayList<>();
        divided.forEach((name, patterns) -> {
            String suffix = suffixes.get(partitions.size());
            SiteModel model = notation.parse(text ->
                    parser.parse(text, patterns, (declared, fixed) -> priors.bind(declared, suffix, fixed), job));
            partitions.add(new Partition(name, patterns, model, shared ? 0 : partitions.size()));
        });
        ModelParameter shares = shared && partitions.size() > 1
                ? priors.bind(ParameterDeclaration.simplex("partition_rates", names), "", null)
                : null;
        if (shares != null) {
            // A trace holds each partition's share of the substitutions, not its rate.
            shares = new ModelParameter(
                    shares.name(),
                    suffixes.stream()
                            .map(suffix -> "substitution_share" + suffix)
                            .toList(),
                    shares.domain(),
                    0,
                    shares.prior());
        }
        return new SequenceData.Alignments(List.copyOf(partitions), shares, use);
    }

    Clocked ofHessians(Topology topology, Source source) {
        List<BranchHessian> loci = Providers.format(job, HessianFormat.class, source, "a file of Hessians")
                .read(source);
        Setting count = settings.get(Settings.LOCI, "1");
        int wanted = Integer.parseInt(count.text());
        if (loci.size() != wanted) {
            throw count.location()
                    .error(
                            "ndata is " + wanted + ", but " + source.name() + " has " + loci.size() + " loci.",
                            "Correct ndata, or make the file again.");
        }
        for (BranchHessian locus : loci) {
            int present = new SplitMatch(topology, locus).taxa().cardinality();
            if (present < taxa.size()) {
                job.notice(
                        locus.location() + ": the locus has " + present + " of the tree's " + taxa.size() + " taxa.");
            }
        }
        List<String> names = IntStream.rangeClosed(1, wanted)
                .mapToObj(locus -> "locus" + locus)
                .toList();
        return new Clocked(
                clocks(suffixes(names)),
                new SequenceData.Hessians(
                        loci,
                        Integer.parseInt(settings.get(Settings.STATES, "4").text())));
    }

    private static List<String> suffixes(List<String> names) {
        return names.stream()
                .map(name -> names.size() == 1 ? "" : "(" + name + ")")
                .toList();
    }

    private Clocks clocks(List<String> suffixes) {
        ClockModel model = clockModel(settings, job);
        return new Clocks(
                model,
                priors.bindAcrossClocks(PriorBinder.CLOCK_RATE, suffixes),
                model.parameters().stream()
                        .map(declared -> priors.bindAcrossClocks(declared, suffixes))
                        .toList());
    }

    static ClockModel clockModel(Settings settings, Job job) {
        return settings.get("model.clock", "lognormal").parse(name -> {
            if (name.equalsIgnoreCase("none")) {
                throw new InputException(
                        "Without a clock, a tree has no ages.",
                        "Choose a clock: strict, lognormal or autocorrelated. 'varve infer' samples trees without one.");
            }
            return Providers.named(job, ClockModel.class, name, "clock");
        });
    }
}
