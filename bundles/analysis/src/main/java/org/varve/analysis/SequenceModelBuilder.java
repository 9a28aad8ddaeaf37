package org.varve.analysis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.fitting.GuideTree;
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
import org.varve.api.model.SiteModelParser;
import org.varve.domain.SplitMatch;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;

/** Builds the clocks and the substitution models that join a chronology to its sequences. {@code given} is the topology, if it is fixed. */
record SequenceModelBuilder(Settings settings, Taxa taxa, Optional<Topology> given, PriorBinder priors, Job job) {
    /** Sequences with their clocks, of which there are none without sequences. */
    record Clocked(@Nullable Clocks clocks, SequenceData data) {}

    Clocked ofAlignments(List<Locus> loci, SequenceData.Use use) {
        Division division = Division.of(settings, loci, taxa, job);
        List<String> clocks = new ClockNames(settings, new PartitionTables(settings), job).of(division.patterns());
        SequenceData data = alignments(division, clocks, ofClocks(clockModel(settings, job)), use);
        return new Clocked(clocks(clocks.stream().distinct().toList(), data.partitions()), data);
    }

    /** An unrooted tree has one set of lengths, on which the partitions have relative rates. */
    SequenceData unclocked(List<Locus> loci, SequenceData.Use use) {
        Division division = Division.of(settings, loci, taxa, job);
        return alignments(division, Collections.nCopies(division.patterns().size(), ""), List.of(), use);
    }

    /** {@code clocks} names each partition's. */
    private SequenceData alignments(
            Division written, List<String> clocks, List<ParameterDeclaration> ofClocks, SequenceData.Use use) {
        GuideTree guide = new GuideTree(taxa, given, written.patterns().values(), job);
        Division division = written.chosen(guide);
        SiteModelParser parser = Providers.only(job, SiteModelParser.class);
        SiteParameters parameters =
                new SiteParameters(settings, new PartitionTables(settings), priors, division.patterns());
        List<String> distinct = clocks.stream().distinct().toList();
        List<Partition> partitions = new ArrayList<>();
        division.patterns()
                .forEach((name, patterns) -> partitions.add(new Partition(
                        name,
                        patterns,
                        division.read(
                                name,
                                (notation, own) -> parser.parse(
                                        notation,
                                        own,
                                        new Binder(
                                                name, own, division.model(name).folder(), parameters, guide),
                                        job)),
                        distinct.indexOf(clocks.get(partitions.size())))));
        parameters.check(partitions, ofClocks);
        Map<Integer, ModelParameter> shares = new TreeMap<>();
        List<String> suffixes = suffixes(distinct);
        partitions.stream()
                .collect(Collectors.groupingBy(
                        Partition::clock, Collectors.mapping(Partition::name, Collectors.toList())))
                .forEach((clock, names) -> {
                    if (names.size() > 1) {
                        shares.put(clock, shares(names, suffixes.get(clock)));
                    }
                });
        return new SequenceData.Alignments(List.copyOf(partitions), shares, use);
    }

    private record Binder(
            String partition, SitePatterns patterns, Path folder, SiteParameters parameters, GuideTree guide)
            implements SiteModelParser.Binder {
        @Override
        public ModelParameter bind(ParameterDeclaration declared, double @Nullable [] fixed) {
            return parameters.bind(partition, declared, fixed);
        }

        @Override
        public List<double[]> siteProfiles(String mixture) {
            return guide.profiles(patterns, mixture, folder);
        }
    }

    /** A trace holds each partition's share of its clock's substitutions, not its rate. */
    private ModelParameter shares(List<String> partitions, String suffix) {
        ModelParameter bound = priors.bind(ParameterDeclaration.simplex("partition_rates", partitions), suffix, null);
        return new ModelParameter(
                bound.name(),
                suffixes(partitions).stream()
                        .map(own -> "substitution_share" + own)
                        .toList(),
                bound.domain(),
                0,
                bound.prior());
    }

    Clocked ofHessians(Topology topology, Source source) {
        HessianFormat format = Providers.format(job, HessianFormat.class, source, "a file of Hessians");
        List<BranchHessian> loci =
                job.inputs().followsFormatOne() ? format.read(source) : format.read(source, topology);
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
                clocks(names, List.of()),
                new SequenceData.Hessians(
                        loci,
                        Integer.parseInt(settings.get(Settings.STATES, "4").text()),
                        SequenceData.Transform.valueOf(
                                settings.get(Settings.TRANSFORM, "ARCSINE").text())));
    }

    private static List<String> suffixes(List<String> names) {
        return names.stream()
                .map(name -> names.size() == 1 ? "" : "(" + name + ")")
                .toList();
    }

    private Clocks clocks(List<String> names, List<Partition> partitions) {
        ClockModel model = clockModel(settings, job);
        PartitionTables tables = new PartitionTables(settings);
        List<ModelParameter> bound = ofClocks(model).stream()
                .map(declared -> priors.bindEachClock(
                        declared, suffixes(names), tables.byClock(declared.name(), partitions, names.size())))
                .toList();
        return new Clocks(model, bound.get(0), bound.subList(1, bound.size()));
    }

    private static List<ParameterDeclaration> ofClocks(ClockModel model) {
        return Stream.concat(Stream.of(PriorBinder.CLOCK_RATE), model.parameters().stream())
                .toList();
    }

    static ClockModel clockModel(Settings settings, Job job) {
        return settings.get("model.clock", "lognormal").parse(name -> {
            if (name.equalsIgnoreCase("none")) {
                throw new InputException(
                        "Without a clock, a tree has no ages.",
                        "Choose a clock: strict, lognormal, autocorrelated, igr or exponential. 'varve infer' samples trees without one.");
            }
            return Providers.named(job, ClockModel.class, name, "clock");
        });
    }
}
