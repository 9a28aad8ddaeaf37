package org.varve.evidence;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.MarginalLikelihoods;
import org.varve.domain.BayesFactors;
import org.varve.host.Memory;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Taxa;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Deadline;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.statistics.Seeds;
import org.varve.text.Inline;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Marginal likelihoods, and Bayes factors between analyses. */
@Component(service = Command.class)
public final class EvidenceCommand extends RecordedCommand {
    private record Description(String method, double error, List<Map<String, Object>> analyses) {}

    private record Estimate(
            String name, double logMarginalLikelihood, double standardError, String method, boolean biased) {}

    private record Stone(String name, @Inline MarginalLikelihoods.Stone stone) {}

    private record Result(String method, List<Estimate> analyses, List<BayesFactors.Comparison> comparisons) {}

    private static final Parameter<String> ANALYSES =
            Parameter.operands("ANALYSIS", "One or more analyses. Those on the same data are compared.");
    private static final Parameter<String> METHOD = Parameter.text(
            "method",
            "NAME",
            "generalized-stepping-stone (the default), stepping-stone, path-sampling, or the biased harmonic-mean.");

    @Override
    public String name() {
        return "evidence";
    }

    @Override
    public String description() {
        return "Estimate marginal likelihoods, and Bayes factors between analyses.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.concat(
                        Stream.of(
                                ANALYSES,
                                AnalysisOptions.ALIGNMENT,
                                AnalysisOptions.TREE,
                                AnalysisOptions.CALIBRATIONS,
                                AnalysisOptions.SET,
                                METHOD,
                                RunOptions.ERROR),
                        RunOptions.ALL.stream().filter(option -> !option.equals(RunOptions.ESS)))
                .toList();
    }

    @Override
    protected Report execute(RunRecord record) {
        Job job = record.job();
        long start = System.nanoTime();
        Arguments given = record.arguments();
        EvidenceEstimator estimator = METHOD.location()
                .blame(() -> Providers.named(
                        job,
                        EvidenceEstimator.class,
                        given.find(METHOD).orElse("generalized-stepping-stone"),
                        "estimator"));
        List<String> names = given.has(ANALYSES) ? given.all(ANALYSES) : List.of("the command line");
        List<Analysis> analyses = names.stream()
                .map(name -> AnalysisOptions.read(
                        given.has(ANALYSES) ? given.with(AnalysisOptions.ANALYSIS, List.of(name)) : given,
                        AnalysisReader.Rooting.AS_WRITTEN,
                        job))
                .toList();
        for (int i = 0; i < names.size(); i++) {
            if (analyses.get(i).model().isPriorOnly()) {
                throw new Location(names.get(i), 0)
                        .error("The analysis ignores its sequences, so it has no likelihood.", "Set usedata = 1.");
            }
            if (!analyses.get(i).model().uses(SequenceData.Use.EXACT)) {
                throw new Location(names.get(i), 0)
                        .error(
                                "An approximate likelihood holds only near the best lengths, and a marginal likelihood is an integral over all of them.",
                                "Set usedata = 1.");
            }
            if (estimator.usesReference()) {
                analyses.get(i)
                        .model()
                        .requireNoTips(
                                "The method " + estimator.name(),
                                "Use --method stepping-stone, which starts from the prior.");
            }
            Memory.require(
                    analyses.get(i).model(), given.find(RunOptions.CHAINS).orElse(2), true);
            Providers.backend(
                    job,
                    given.orElse(analyses.get(0).runOptions()),
                    analyses.get(i).model());
        }
        Arguments options = record.settle(analyses.get(0).runOptions());
        double target = options.find(RunOptions.ERROR).orElse(RunOptions.USUAL_ERROR);
        record.open(
                analyses.get(0).name() + "-evidence",
                Json.of(new Description(
                        estimator.name(),
                        target,
                        analyses.stream().map(Analysis::settings).toList())));
        Study study = new Study(record);
        Deadline deadline = new Deadline(options, start);
        List<MarginalLikelihoods.Evidence> results = new ArrayList<>();
        List<Estimate> rows = new ArrayList<>();
        List<Stone> stones = new ArrayList<>();
        for (Analysis analysis : analyses) {
            String name = names.get(rows.size());
            String folder = Study.folderName(rows.size() + 1, analysis.name());
            Arguments own = RunOptions.withinMemory(deadline.passOn(options), analysis.model())
                    .with(
                            RunOptions.SEED,
                            List.of(Integer.toString(Seeds.stream(options.require(RunOptions.SEED), folder)
                                    .nextInt(1, 1_000_000_000))));
            MarginalLikelihoods.Evidence evidence = Providers.only(job, MarginalLikelihoods.class)
                    .estimate(
                            record.folder().resolve(folder),
                            analysis,
                            estimator,
                            target,
                            own,
                            DerivedJob.part(job, analysis.name()));
            study.note(name, evidence.converged(), evidence.verdict());
            evidence.findings().forEach(finding -> job.notice(name + ": " + finding));
            results.add(evidence);
            rows.add(new Estimate(
                    name,
                    evidence.logValue(),
                    evidence.standardError(),
                    estimator.name(),
                    estimator.caveat().isPresent()));
            evidence.stones().forEach(stone -> stones.add(new Stone(name, stone)));
        }
        List<BayesFactors.Comparison> comparisons = compare(names, analyses, results, job);
        study.write("evidence.tsv", rows);
        study.write("stones.tsv", stones);
        study.write("comparisons.tsv", comparisons);
        estimator.caveat().ifPresent(job::notice);
        TextTable table = new TextTable("analysis", "ln marginal likelihood", "error");
        IntStream.range(0, names.size())
                .forEach(i -> table.add(
                        names.get(i),
                        Numbers.fixed(results.get(i).logValue(), 2),
                        Numbers.fixed(results.get(i).standardError(), 2)));
        return study.finish(
                new Result(estimator.name(), rows, comparisons),
                "By " + estimator.name() + ":\n" + table.aligned()
                        + estimator.caveat().map(caveat -> caveat + "\n").orElse("")
                        + (comparisons.isEmpty() ? "" : "\n" + BayesFactors.table(comparisons)));
    }

    private static List<BayesFactors.Comparison> compare(
            List<String> names, List<Analysis> analyses, List<MarginalLikelihoods.Evidence> results, Job job) {
        List<Long> data =
                analyses.stream().map(analysis -> fingerprint(analysis.model())).toList();
        List<BayesFactors.Comparison> comparisons = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            for (int j = i + 1; j < names.size(); j++) {
                if (data.get(i).equals(data.get(j))) {
                    comparisons.add(BayesFactors.comparison(
                            names.get(i),
                            names.get(j),
                            results.get(i).logValue() - results.get(j).logValue(),
                            Math.hypot(
                                    results.get(i).standardError(),
                                    results.get(j).standardError())));
                } else {
                    job.notice(
                            names.get(i) + " and " + names.get(j)
                                    + " have different sites or taxa, or other +PMSF profiles, so there is no Bayes factor between them.");
                }
            }
        }
        return comparisons;
    }

    /** A number for the sites, whatever the order of the taxa and however the sites are partitioned. */
    private static long fingerprint(Model model) {
        long[] taxa = model.taxa().names().stream()
                .mapToLong(name -> CladeKeys.scramble(Taxa.key(name).hashCode()))
                .toArray();
        return model.partitions().stream()
                        .map(Partition::patterns)
                        .mapToLong(patterns -> IntStream.range(0, patterns.count())
                                .mapToLong(pattern -> patterns.weight(pattern)
                                        * CladeKeys.scramble(IntStream.range(0, taxa.length)
                                                .mapToLong(taxon ->
                                                        CladeKeys.scramble(taxa[taxon] + patterns.code(pattern, taxon)))
                                                .sum()))
                                .sum())
                        .sum()
                // Site profiles are fitted to the data, so a model that has them cannot be set beside one that has
                // others.
                + model.partitions().stream()
                        .filter(partition -> partition.model().kind() == ProcessKind.SITE_PROFILES)
                        .mapToLong(partition -> partition
                                .model()
                                .notation()
                                .toUpperCase(Locale.ROOT)
                                .hashCode())
                        .sum();
    }
}
