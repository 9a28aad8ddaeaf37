package org.varve.priors;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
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
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.DensityFigures;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.DerivedJob;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.SafeFiles;
import org.varve.statistics.Seeds;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Shows the specified against the effective priors, and fits one to the other. */
@Component
public final class PriorsCommand implements Command {
    private static final Parameter<Boolean> MATCH =
            Parameter.flag("match", "Write an analysis whose effective priors are the specified ones.");
    private static final Parameter<Integer> ESS = RunOptions.count(
            "ess",
            "The effective sample size, where the priors must be sampled. Default: 10000, or 1000 if the topology is inferred.",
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
                RunOptions.THREADS);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        AnalysisRequest request = AnalysisOptions.request(arguments, job).using(SequenceData.Use.IGNORED);
        Analysis resolved = Providers.only(job, AnalysisReader.class).read(request, AnalysisReader.Rooting.DATED, job);
        Model model = resolved.model();
        if (arguments.has(MATCH)) {
            AnalysisOptions.requireOneTopology(model);
        }
        long seed =
                arguments.orElse(resolved.runOptions()).find(RunOptions.SEED).orElseGet(Seeds::fresh);
        int ess = arguments.find(ESS).orElse(model.trees().fixed() ? 10_000 : 1000);
        Optional<Path> folder = arguments.has(MATCH) || arguments.has(RunOptions.OUT)
                ? Optional.of(OutputFolders.create(job, arguments.find(RunOptions.OUT), resolved.name() + "-matched"))
                : Optional.empty();
        EffectivePrior.Marginals joint =
                Providers.only(job, EffectivePrior.class).compute(model, calibratedNodes(model), seed, ess, job);
        List<Diagnosis.Finding> findings = new Diagnosis(model, joint, seed, ess, job).findings;
        List<Map<String, Object>> rows =
                findings.stream().map(PriorsCommand::describe).toList();
        Map<String, Object> data = Json.object("method", joint.method(), "seed", seed, "calibrations", rows);
        StringBuilder text = new StringBuilder(text(findings, joint.method()));
        if (arguments.has(MATCH)) {
            text.append('\n').append(match(request, resolved, folder.orElseThrow(), seed, ess, rows, data, job));
        }
        folder.ifPresent(place -> SafeFiles.replace(
                place.resolve("priors.tsv"),
                TextTable.of(rows.stream().map(PriorsCommand::flatten).toList()).tsv()));
        folder.ifPresent(place -> OutputFolders.report(job, place));
        return new Report(data, text.toString());
    }

    private static List<Ancestor> calibratedNodes(Model model) {
        return model.calibrations().stream().map(Calibration::ancestor).toList();
    }

    private static Map<String, Object> describe(Diagnosis.Finding finding) {
        Calibration calibration = finding.calibration();
        return Json.object(
                "clade",
                calibration.clade(),
                "node",
                calibration.stem() ? "stem" : "crown",
                "specified",
                DensityFigures.of(calibration.density(), ""),
                "alone",
                DensityFigures.of(finding.alone(), ""),
                "effective",
                DensityFigures.of(finding.effective(), ""),
                "distance",
                finding.distance(),
                "causes",
                finding.causes(),
                "flag",
                finding.causes().isEmpty() ? "" : Diagnosis.explain(finding));
    }

    private static Map<String, Object> flatten(Map<String, Object> row) {
        Map<String, Object> flat = new LinkedHashMap<>();
        row.forEach((key, value) -> {
            if (value instanceof Map<?, ?> figures) {
                figures.forEach((name, figure) -> flat.put(key + "_" + name, figure));
            } else if (!(value instanceof List)) {
                flat.put(key, value);
            }
        });
        return flat;
    }

    private static String text(List<Diagnosis.Finding> findings, String method) {
        Function<Density, String> cell =
                density -> Numbers.rounded(density.mean(), 4) + " (" + DensityFigures.interval(density) + ")";
        TextTable table =
                new TextTable("calibration", "specified", "effective, alone", "effective, with all", "distance");
        findings.forEach(finding -> table.add(
                finding.calibration().label(),
                cell.apply(finding.calibration().density()),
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

    private static String match(
            AnalysisRequest request,
            Analysis analysis,
            Path folder,
            long seed,
            int ess,
            List<Map<String, Object>> rows,
            Map<String, Object> data,
            Job job) {
        Chronology specified = analysis.model().chronology();
        List<Calibration> calibrations = specified.calibrations();
        List<Conflicts.Pair> conflicts = Conflicts.of(specified);
        MatchedAnalysis.write(folder, request, analysis, new PriorMatcher(specified, conflicts, seed, job).match());
        // What is reported is the effective prior of the files as they were written.
        AnalysisRequest written =
                new AnalysisRequest(folder, MatchedAnalysis.FILE, Map.of(), SequenceData.Use.IGNORED, 0);
        Model matched = Providers.only(job, AnalysisReader.class)
                .read(written, AnalysisReader.Rooting.DATED, DerivedJob.part(job, "checking"))
                .model();
        EffectivePrior.Marginals after = Providers.only(job, EffectivePrior.class)
                .compute(matched, calibratedNodes(matched), seed - 1, 3 * ess, job);
        TextTable table = new TextTable("calibration", "distance before", "after");
        double worst = 0;
        for (int k = 0; k < calibrations.size(); k++) {
            Density effective = after.of(matched.calibrations().get(k).ancestor());
            double distance = DensityFigures.distance(calibrations.get(k).density(), effective);
            table.add(
                    calibrations.get(k).label(),
                    Numbers.fixed((Double) requireNonNull(rows.get(k).get("distance")), 3),
                    Numbers.fixed(distance, 3));
            rows.get(k).putAll(Json.object("matched", DensityFigures.of(effective, ""), "matched_distance", distance));
            worst = Math.max(worst, distance);
        }
        boolean good = conflicts.isEmpty() && worst <= 2 * PriorMatcher.GOOD;
        data.putAll(Json.object(
                "analysis",
                folder.resolve(MatchedAnalysis.FILE).toString(),
                "matched",
                good,
                "conflicts",
                conflicts.stream()
                        .map(pair -> List.of(
                                calibrations.get(pair.younger()).label(),
                                calibrations.get(pair.older()).label()))
                        .toList()));
        String named = conflicts.stream()
                .map(pair -> "- " + calibrations.get(pair.younger()).label() + " and "
                        + calibrations.get(pair.older()).label() + ": " + pair.why() + ".\n")
                .collect(Collectors.joining());
        String verdict = good
                ? "The effective priors now match the specified ones.\n"
                : conflicts.isEmpty()
                        ? "The match is not complete: the largest distance is still " + Numbers.fixed(worst, 3) + ".\n"
                        : "No exact match exists, and this is a compromise. These pairs conflict:\n" + named;
        return table.aligned() + "\n" + verdict + "Date it with: varve date "
                + OutputFolders.display(job, folder.resolve(MatchedAnalysis.FILE)) + "\n";
    }
}
