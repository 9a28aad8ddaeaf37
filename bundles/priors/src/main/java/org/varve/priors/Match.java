package org.varve.priors;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.DensityFigures;
import org.varve.runs.DerivedJob;
import org.varve.runs.Folders;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/**
 * A matched analysis, and how close its effective priors have come to the specified ones.
 *
 * @param conflicts the pairs of calibrations for which no match exists
 * @param after by calibration
 */
record Match(Path file, List<Calibration> calibrations, List<Conflicts.Pair> conflicts, List<Density> after) {
    /** As JSON has it. */
    record Summary(Path analysis, boolean matched, List<List<String>> conflicts) {}

    /** Writes the analysis in a folder. What is reported is the effective prior of the files as they were written. */
    static Match write(AnalysisRequest request, Analysis analysis, Path folder, long seed, int ess, Job job) {
        Model model = analysis.model();
        List<Conflicts.Pair> conflicts = Conflicts.of(model);
        MatchedAnalysis.write(folder, request, analysis, new PriorMatcher(model, conflicts, seed, job).match());
        AnalysisRequest written =
                new AnalysisRequest(folder, MatchedAnalysis.FILE, Map.of(), SequenceData.Use.IGNORED, 0);
        Model matched = Providers.only(job, AnalysisReader.class)
                .read(written, AnalysisReader.Rooting.DATED, DerivedJob.part(job, "checking"))
                .model();
        if (matched.calibrations().size() != model.calibrations().size()) {
            Folders.delete(folder.resolve(MatchedAnalysis.FILE));
            throw new InputException(
                    "Beside tips the tree is kept as it is, so --match cannot replace the calibrations in its labels.",
                    "Move them to the calibration table.");
        }
        List<Ancestor> nodes =
                matched.calibrations().stream().map(Calibration::ancestor).toList();
        EffectivePrior.Marginals after =
                Providers.only(job, EffectivePrior.class).compute(matched, nodes, seed - 1, 3 * ess, job);
        return new Match(
                folder.resolve(MatchedAnalysis.FILE),
                model.calibrations(),
                conflicts,
                nodes.stream().map(after::of).toList());
    }

    double distance(int calibration) {
        return DensityFigures.distance(calibrations.get(calibration).density(), after.get(calibration));
    }

    private double worst() {
        return IntStream.range(0, after.size())
                .mapToDouble(this::distance)
                .max()
                .orElseThrow();
    }

    private List<String> names(Conflicts.Pair pair) {
        return List.of(
                calibrations.get(pair.younger()).label(),
                calibrations.get(pair.older()).label());
    }

    Summary summary() {
        return new Summary(
                file,
                conflicts.isEmpty() && worst() <= 2 * PriorMatcher.GOOD,
                conflicts.stream().map(this::names).toList());
    }

    String text(List<Diagnosis.Finding> before, Job job) {
        TextTable table = new TextTable("calibration", "distance before", "after");
        IntStream.range(0, after.size())
                .forEach(k -> table.add(
                        calibrations.get(k).label(),
                        Numbers.fixed(before.get(k).distance(), 3),
                        Numbers.fixed(distance(k), 3)));
        String verdict = summary().matched
                ? "The effective priors now match the specified ones.\n"
                : conflicts.isEmpty()
                        ? "The match is not complete: the largest distance is still " + Numbers.fixed(worst(), 3)
                                + ".\n"
                        : conflicts.stream()
                                .map(pair -> "- " + String.join(" and ", names(pair)) + ": " + pair.why() + ".\n")
                                .collect(Collectors.joining(
                                        "",
                                        "No exact match exists, and this is a compromise. These pairs conflict:\n",
                                        ""));
        return table.aligned() + "\n" + verdict + "Date it with: varve date " + OutputFolders.display(job, file) + "\n";
    }
}
