package org.varve.priors;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Density;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.DensityFigures;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.SafeFiles;
import org.varve.runs.TimedCommand;
import org.varve.statistics.Seeds;
import org.varve.text.Inline;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Shows the specified against the effective priors, and fits one to the other. */
@Component(service = Command.class)
public final class PriorsCommand extends TimedCommand {
    /** One calibration's priors. The last two are those after a match. */
    private record Entry(
            String clade,
            String node,
            DensityFigures.Summary specified,
            DensityFigures.Summary alone,
            DensityFigures.Summary effective,
            double distance,
            List<String> causes,
            String flag,
            Optional<DensityFigures.Summary> matched,
            Optional<Double> matchedDistance) {}

    /** An entry as a row of a table. */
    private record Row(
            String clade,
            String node,
            @Inline("specified_") DensityFigures.Summary specified,
            @Inline("alone_") DensityFigures.Summary alone,
            @Inline("effective_") DensityFigures.Summary effective,
            double distance,
            String flag,
            @Inline("matched_") Optional<DensityFigures.Summary> matched,
            Optional<Double> matchedDistance,
            String method) {
        Row(Entry entry, String method) {
            this(
                    entry.clade,
                    entry.node,
                    entry.specified,
                    entry.alone,
                    entry.effective,
                    entry.distance,
                    entry.flag,
                    entry.matched,
                    entry.matchedDistance,
                    method);
        }
    }

    private record Result(
            String method,
            long seed,
            List<Entry> calibrations,
            Optional<List<TipPriors.Row>> tips,
            @Inline Optional<Match.Summary> match) {}

    private static final Parameter<Boolean> MATCH =
            Parameter.flag("match", "Write an analysis whose effective priors are the specified ones.");
    private static final Parameter<Integer> ESS = RunOptions.count(
            "ess",
            "The effective sample size, where the priors must be sampled. Default: 10000, or without --match 1000 with fossil tips or an inferred topology.",
            100,
            1_000_000);

    @Override
    public String name() {
        return "priors";
    }

    @Override
    public String description() {
        return "Compare the specified age priors with the effective ones, or match them.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Warnock et al. 2015", "Proceedings of the Royal Society B 282: 20141013"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                AnalysisOptions.ANALYSIS,
                AnalysisOptions.ALIGNMENT,
                AnalysisOptions.TREE,
                AnalysisOptions.CALIBRATIONS,
                AnalysisOptions.SET,
                MATCH,
                RunOptions.OUT,
                RunOptions.SEED,
                ESS,
                RunOptions.THREADS,
                MAX_TIME);
    }

    @Override
    protected Report execute(Arguments arguments, Job job) {
        AnalysisRequest request = AnalysisOptions.request(arguments, job).using(SequenceData.Use.IGNORED);
        Analysis resolved = Providers.only(job, AnalysisReader.class).read(request, AnalysisReader.Rooting.DATED, job);
        Model model = resolved.model();
        if (arguments.has(MATCH) && model.calibrations().isEmpty()) {
            throw new InputException("--match reweights calibrations, and the analysis has none.", "Leave it out.");
        }
        TipPriors tips = new TipPriors(resolved);
        List<Ancestor> nodes = Stream.concat(calibratedNodes(model).stream(), tips.nodes().stream())
                .distinct()
                .toList();
        if (nodes.isEmpty()) {
            throw new InputException(
                    "The analysis has no calibration and no fossil tip, so there is no prior on an age to compare.",
                    "'varve date --prior-only' gives every node's prior.");
        }

        long seed =
                arguments.orElse(resolved.runOptions()).find(RunOptions.SEED).orElseGet(Seeds::fresh);
        int ess = arguments
                .find(ESS)
                .orElse((model.trees().fixed() && model.tipTable().isEmpty()) || arguments.has(MATCH) ? 10_000 : 1000);
        Optional<Path> folder = arguments.has(MATCH) || arguments.has(RunOptions.OUT)
                ? Optional.of(OutputFolders.create(job, arguments.find(RunOptions.OUT), resolved.name() + "-matched"))
                : Optional.empty();
        EffectivePrior.Marginals joint =
                Providers.only(job, EffectivePrior.class).compute(model, nodes, seed, ess, job);
        List<Diagnosis.Finding> findings = new Diagnosis(model, joint, seed, ess, job).findings;
        Optional<Match> match = folder.filter(place -> arguments.has(MATCH))
                .map(place -> Match.write(request, resolved, place, seed, ess, job));
        List<Entry> entries = IntStream.range(0, findings.size())
                .mapToObj(k -> describe(findings.get(k), k, match))
                .toList();
        folder.ifPresent(place -> {
            write(
                    place.resolve("priors.tsv"),
                    entries.stream()
                            .map(entry -> new Row(entry, joint.method()))
                            .toList());
            write(place.resolve("tip-priors.tsv"), tips.rows(joint));
            OutputFolders.report(job, place);
        });
        return new Report(
                Json.of(new Result(
                        joint.method(),
                        seed,
                        entries,
                        Optional.of(tips.rows(joint)).filter(rows -> !rows.isEmpty()),
                        match.map(Match::summary))),
                tips.text(joint)
                        + (findings.isEmpty()
                                ? ""
                                : (tips.nodes().isEmpty() ? "" : "\n") + text(findings, joint.method()))
                        + match.map(made -> "\n" + made.text(findings, job)).orElse(""));
    }

    private static void write(Path file, List<? extends Record> rows) {
        if (!rows.isEmpty()) {
            SafeFiles.replace(file, TextTable.ofRecords(rows).tsv());
        }
    }

    private static List<Ancestor> calibratedNodes(Model model) {
        return model.calibrations().stream().map(Calibration::ancestor).toList();
    }

    private static Entry describe(Diagnosis.Finding finding, int index, Optional<Match> match) {
        Calibration calibration = finding.calibration();
        return new Entry(
                calibration.clade(),
                calibration.stem() ? "stem" : "crown",
                DensityFigures.of(calibration.density().specified()),
                DensityFigures.of(finding.alone()),
                DensityFigures.of(finding.effective()),
                finding.distance(),
                finding.causes(),
                finding.causes().isEmpty() ? "" : Diagnosis.explain(finding),
                match.map(made -> DensityFigures.of(made.after().get(index))),
                match.map(made -> made.distance(index)));
    }

    private static String text(List<Diagnosis.Finding> findings, String method) {
        Function<Density, String> cell = TipPriors::cell;
        TextTable table =
                new TextTable("calibration", "specified", "effective, alone", "effective, with all", "distance");
        findings.forEach(finding -> table.add(
                finding.calibration().label(),
                cell.apply(finding.calibration().density().specified()),
                cell.apply(finding.alone()),
                cell.apply(finding.effective()),
                Numbers.fixed(finding.distance(), 2)));
        String gaps = findings.stream()
                .filter(finding -> !finding.causes().isEmpty())
                .map(finding -> "- " + Diagnosis.explain(finding) + "\n")
                .collect(Collectors.joining());
        return "Means and central 95% intervals, by " + method
                + ". The distance is Kolmogorov's, from specified to effective.\n" + table.aligned() + "\n"
                + (gaps.isEmpty()
                        ? "Every effective prior is close to the specified one.\n"
                        : "These effective priors differ from the specified ones:\n" + gaps);
    }
}
