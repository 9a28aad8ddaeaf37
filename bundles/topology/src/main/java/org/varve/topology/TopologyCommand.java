package org.varve.topology;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Runner;
import org.varve.api.trees.TreeFilter;
import org.varve.domain.CladeNames;
import org.varve.domain.samples.Burnin;
import org.varve.domain.samples.FiledSample;
import org.varve.domain.samples.TreeSample;
import org.varve.host.Memory;
import org.varve.phylo.Constraint;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Deadline;
import org.varve.runs.Providers;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Tests an analysis's hypotheses. */
@Component(service = Command.class)
public final class TopologyCommand extends RecordedCommand {
    /** {@code sample} has the figures of Varve's own run, and {@code files} those of another program's. */
    private record Result(
            Optional<Map<String, ?>> sample,
            Optional<List<Placements.Place>> placements,
            List<TestReport.Part> background,
            List<InformedTest.Odds> comparisons,
            List<TestReport.Hypothesis> hypotheses,
            List<TestReport.Threshold> thresholds,
            int trees,
            boolean rooted,
            List<?> files,
            List<String> remarks) {}

    private static final double USUAL_SUPPORT = 0.95;
    private static final List<Double> SHOWN_SUPPORTS = List.of(0.99, 0.95, 0.9, 0.8);
    private static final Parameter<String> TREES =
            Parameter.list("trees", "FILE", "Use this tree sample, from any program, instead of making one.");
    private static final Parameter<String> QUERY = Parameter.text(
            "query",
            "TAXON",
            "Place this sequence or fossil: it floats in the background, and without hypotheses its likeliest places are tested.");
    private static final Parameter<Double> SUPPORT = Parameter.option(
            "support", "P", "The posterior probability that a background clade needs. Default: 0.95.", text -> {
                double support = Numbers.parse(text);
                if (support <= 0.5 || support > 1) {
                    throw new InputException(
                            Spelling.quote(text) + " is no level of support.", "Give one above 0.5 and at most 1.");
                }
                return support;
            });

    @Override
    public String name() {
        return "topology";
    }

    @Override
    public String description() {
        return "Test hypotheses about the topology, with equally informed priors.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Bergsten et al. 2013", "Systematic Biology 62: 660–673"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon(TREES, Burnin.OPTION, QUERY, SUPPORT, RunOptions.ERROR);
    }

    @Override
    protected Report execute(RunRecord record) {
        long start = System.nanoTime();
        Job job = record.job();
        Arguments arguments = record.arguments();
        if (!arguments.has(TREES)) {
            return test(record, AnalysisOptions.read(arguments, AnalysisReader.Rooting.AS_WRITTEN, job), null, start);
        }
        try (FiledSample given = FiledSample.read(arguments.all(TREES), arguments, job)) {
            given.requireUnweighted();
            AnalysisRequest request = arguments.has(AnalysisOptions.ANALYSIS)
                            || arguments.has(AnalysisOptions.ALIGNMENT)
                    ? AnalysisOptions.request(arguments, job)
                    : new AnalysisRequest(
                            job.directory(), null, AnalysisOptions.settings(arguments), SequenceData.Use.EXACT, 0);
            return test(
                    record,
                    Providers.only(job, AnalysisReader.class)
                            .read(
                                    request.withSequencesOptional(),
                                    AnalysisReader.Rooting.AS_WRITTEN,
                                    given.taxa(),
                                    job),
                    given,
                    start);
        }
    }

    private static Report test(RunRecord record, Analysis analysis, @Nullable FiledSample given, long start) {
        Job job = record.job();
        Model model = analysis.model();
        Arguments options = record.settle(analysis.runOptions());
        // Without a model of its own, the analysis takes the sample's word for whether trees have roots.
        boolean silent = model.isPriorOnly()
                && !model.isDated()
                && !Boolean.TRUE.equals(analysis.settings().get("stated_unrooted"));
        boolean rooted = (given != null && silent) ? given.isRooted() : model.isDated();
        TreeSample foreign = given == null ? null : ForeignSample.of(given, model, rooted, job);
        BitSet query = options.find(QUERY)
                .map(name -> QUERY.location().blame(() -> oneTaxon(name, model)))
                .orElseGet(BitSet::new);
        Providers.backend(job, options, model);
        Memory.require(model, given == null ? options.find(RunOptions.CHAINS).orElse(2) : 0, true);
        Study study = new Study(record);
        Function<Path, AuxiliaryRuns> auxiliaryRuns = folder -> new AuxiliaryRuns(
                folder, analysis, RunOptions.withinMemory(options, model), new Deadline(options, start), study, job);
        requireTestable(analysis, query, new PriorOdds(auxiliaryRuns.apply(job.directory()), rooted));
        record.open(analysis.name() + "-topology", Study.describe(analysis));
        AuxiliaryRuns shop = auxiliaryRuns.apply(record.folder());
        Optional<Map<String, ?>> figures = Optional.empty();
        Optional<List<Placements.Place>> places = Optional.empty();
        TreeSample sample = foreign;
        String sampled = given == null ? "" : given.text();
        if (sample == null) {
            Runner.Result run = Providers.only(job, Runner.class)
                    .sample(record.folder(), analysis, shop.deadline().passOn(options), job);
            study.note("the sample of trees", run.report().converged(), run.verdict());
            sample = TreeSample.of(model, run.chains());
            sampled = Stream.concat(run.findings().stream(), Stream.of(run.verdict()))
                    .collect(Collectors.joining("\n", "", "\n"));
            figures = Optional.of(run.report().data());
        }
        Tally tally = new Tally(sample, Providers.only(job, TreeFilter.class));
        Map<String, Constraint> hypotheses = analysis.hypotheses();
        BitSet floating = floating(model, query);
        if (!query.isEmpty()) {
            Placements placements = new Placements(tally, query, floating);
            hypotheses = hypotheses.isEmpty() ? placements.hypotheses : hypotheses;
            places = Optional.of(placements.rows);
            sampled += "\nThe places of " + model.taxa().name(query.nextSetBit(0)) + ":\n"
                    + TextTable.ofRecords(placements.rows, 3, "name", "probability", "standard_error", "sister_to")
                            .aligned();
        }
        TestReport report =
                compare(withAlternative(hypotheses), floating, tally, new PriorOdds(shop, rooted), shop, given != null);
        study.write("hypotheses.tsv", report.hypotheses);
        study.write("comparisons.tsv", report.comparisons);
        study.write("background.tsv", report.background);
        study.write("thresholds.tsv", report.thresholds);
        return study.finish(
                new Result(
                        figures,
                        places,
                        report.background,
                        report.comparisons,
                        report.hypotheses,
                        report.thresholds,
                        sample.size(),
                        rooted,
                        given == null ? List.of() : given.files(),
                        report.remarks),
                sampled + "\n"
                        + report.text(
                                analysis.background().isPresent()
                                        ? "as given"
                                        : "found at a support of "
                                                + Numbers.exact(
                                                        options.find(SUPPORT).orElse(USUAL_SUPPORT))));
    }

    private static TestReport compare(
            Map<String, Constraint> hypotheses,
            BitSet query,
            Tally tally,
            PriorOdds prior,
            AuxiliaryRuns shop,
            boolean foreign) {
        double support = shop.options().find(SUPPORT).orElse(USUAL_SUPPORT);
        shop.job().progress("Finding the background");
        Background finder = new Background(
                tally.sample,
                hypotheses.values(),
                query,
                support,
                prior,
                shop.analysis().clades());
        TestReport report = new TestReport(
                InformedTest.complete(
                        hypotheses,
                        shop.analysis().background().orElseGet(() -> finder.at(support)),
                        tally,
                        prior,
                        shop,
                        foreign),
                tally,
                prior);
        report.addThreshold("no background", InformedTest.ofSample(hypotheses, Constraint.none(), tally, prior));
        Stream.concat(SHOWN_SUPPORTS.stream(), Stream.of(support))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .forEach(level -> report.addThreshold(
                        Numbers.exact(level), InformedTest.ofSample(hypotheses, finder.at(level), tally, prior)));
        return report;
    }

    /** A query is placed among the living taxa, if there are enough: the fossils around it come and go. */
    private static BitSet floating(Model model, BitSet query) {
        BitSet floating =
                Background.union(query, model.tipTable().fossils().stream().mapToInt(Tip::taxon));
        return query.isEmpty() || model.tips() - floating.cardinality() < 3 ? query : floating;
    }

    /** One hypothesis alone is set against its opposite. */
    private static Map<String, Constraint> withAlternative(Map<String, Constraint> given) {
        Map<String, Constraint> hypotheses = new LinkedHashMap<>(given);
        if (given.size() == 1) {
            given.forEach((name, hypothesis) -> hypotheses.put("not " + name, new Constraint.Not(hypothesis)));
        }
        return hypotheses;
    }

    private static BitSet oneTaxon(String name, Model model) {
        BitSet query = new CladeNames(model.taxa(), "the analysis").resolve(name, "The query");
        if (query.cardinality() != 1) {
            throw new InputException(
                    Spelling.quote(name) + " is not one taxon.",
                    "Name one. Several can float in a background: clade(..., floating=...).");
        }
        return query;
    }

    private static void requireTestable(Analysis analysis, BitSet query, PriorOdds prior) {
        if (analysis.model().trees().fixed()) {
            throw new InputException(
                    "The analysis fixes the topology, so there is nothing to test.",
                    "Remove its tree, or leave the doubtful part of it as a polytomy.");
        }
        if (analysis.hypotheses().isEmpty() && query.isEmpty()) {
            throw new InputException(
                    "The analysis has no hypotheses.",
                    "Add a table such as [hypotheses] with H1 = \"clade(Homo Pan)\", or name a sequence to place with --query.");
        }
        Constraint background = analysis.background().orElse(Constraint.none());
        withAlternative(analysis.hypotheses()).forEach((name, hypothesis) -> {
            if (!prior.isPossible(hypothesis.and(background))) {
                throw new InputException(
                        "No tree has " + Spelling.quote(name) + " (" + hypothesis.text() + ")"
                                + (prior.isPossible(hypothesis)
                                        ? " together with the background"
                                        : " under the analysis's constraints")
                                + ", so it cannot be tested.",
                        "Correct one of them. The background must leave every hypothesis open: its doubtful taxa can float, as in clade(..., floating=...).");
            }
        });
    }
}
