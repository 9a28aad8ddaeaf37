package org.varve.analysis;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
import org.varve.text.Spelling;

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
        Partitioner partitioner = new Partitioner(loci, taxa, clean, job);
        Setting scheme = settings.get(Settings.PARTITIONS, "none");
        Map<String, SitePatterns> divided = partitioner.divide(scheme);
        Map<String, String> ownModels = ownModels(partitioner);
        Set<String> lacking = new LinkedHashSet<>();
        Setting notation = settings.get(
                "model.substitution", loci.get(0).alignment().alphabet() == Alphabet.DNA ? "GTR+G4" : "LG+G4");
        SiteModelParser parser = Providers.only(job, SiteModelParser.class);
        List<String> names = List.copyOf(divided.keySet());
        List<String> suffixes = suffixes(names);
        List<Partition> partitions = new ArrayList<>();
        divided.forEach((name, patterns) -> {
            String suffix = suffixes.get(partitions.size());
            Function<String, SiteModel> parsing = text ->
                    parser.parse(text, patterns, (declared, fixed) -> priors.bind(declared, suffix, fixed), job);
            SiteModel model = Optional.ofNullable(ownModels.get(name))
                    .flatMap(text -> ifAvailable(text, parsing, lacking))
                    .orElseGet(() -> notation.parse(parsing));
            partitions.add(new Partition(name, patterns, model, shared ? 0 : partitions.size()));
        });
        if (!lacking.isEmpty()) {
            job.notice("Varve cannot use these models of the partitions, and takes " + notation.text()
                    + " in their place: " + Spelling.list(lacking)
                    + ". Set model.substitution to choose another for all.");
        }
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

    /** The models that files give to partitions, unless the analysis names one for all. */
    private Map<String, String> ownModels(Partitioner partitioner) {
        Optional<Setting> stated = settings.find("model.substitution");
        if (stated.isPresent() && !partitioner.models().isEmpty()) {
            job.notice("The partitions' own models are not used, since "
                    + stated.get().location() + " names one for all.");
        }
        return stated.isPresent() ? Map.of() : partitioner.models();
    }

    /** A fault with a place is one in the user's priors, and not in the model's name. */
    private static Optional<SiteModel> ifAvailable(
            String text, Function<String, SiteModel> parsing, Set<String> lacking) {
        try {
            return Optional.of(parsing.apply(text));
        } catch (InputException e) {
            if (e.location().isPresent()) {
                throw e;
            }
            lacking.add(text);
            return Optional.empty();
        }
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
                clocks(suffixes(names)),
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
                        "Choose a clock: strict, lognormal, autocorrelated, igr or exponential. 'varve infer' samples trees without one.");
            }
            return Providers.named(job, ClockModel.class, name, "clock");
        });
    }
}
