package org.varve.crossvalidation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.sampling.Runner;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.text.Spelling;

/** Dates the tree with each calibration alone, and compares the ages with the other fossils. */
@Component(service = Command.class)
public final class CrossvalidateCommand extends RecordedCommand {
    private static final String CAUTION = """
            Consistency is no evidence that a fossil is right. Warnock et al. (2015) found that these methods reject accurate
            calibrations and keep inaccurate ones, and that a calibration acts differently alone than with the others. Use them
            to choose which fossils to look at again, and drop one only on palaeontological evidence.
            """;

    private record Result(
            List<LeaveOneOut.Row> leaveOneOut,
            String verdict,
            List<RoundsAnalysis.Round> rounds,
            Map<String, Double> s,
            List<RoundsAnalysis.Removal> removals,
            List<ScalingAnalysis.Factor> scalingFactors,
            ScalingAnalysis.Bracket marshall,
            String caution) {}

    private record LeftOut(List<LeaveOneOut.Row> leaveOneOut, String verdict, String caution) {}

    @Override
    public String name() {
        return "crossvalidate";
    }

    @Override
    public String description() {
        return "Cross-validate the fossils: date the tree without each and with each alone, and compare.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(
                new Citation("Marshall 2008", "The American Naturalist 171: 726–742"),
                new Citation("Dornburg et al. 2011", "Systematic Biology 60: 519–527"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon(ScalingAnalysis.CONFIDENCE, ScalingAnalysis.LOCALITIES);
    }

    @Override
    protected Report execute(RunRecord record) {
        Job job = record.job();
        Study study = new Study(record);
        Analysis analysis = AnalysisOptions.read(record.arguments(), job);
        boolean besideTips = !analysis.model().tipTable().isEmpty();
        if (besideTips && analysis.model().dispensableCalibrations().isEmpty()) {
            throw new InputException(
                    "Cross-validation compares node calibrations, and the analysis has none that could be left out.",
                    "To see what each fossil tip does, use 'varve sensitivity --vary without=each'.");
        }
        List<Calibration> fossils =
                besideTips ? List.of() : withMinima(analysis.model().chronology(), job);
        CrossValidator validator = Providers.only(job, CrossValidator.class);
        Arguments arguments = AnalysisOptions.overriding(record.settle(analysis.runOptions()), analysis.inherited());
        Function<String, Arguments> only =
                label -> AnalysisOptions.overriding(arguments, Map.of(AnalysisRequest.ONLY, List.of(label)));
        record.open(analysis.name() + "-crossvalidation", Study.describe(analysis));

        // The rounds have the same sequences, so they all use the fit of the run with every calibration.
        Runner.Result joint = study.run(List.of(new Study.Member("all calibrations", "all", arguments, null)))
                .get(0);
        LeaveOneOut leftOut = new LeaveOneOut(analysis, arguments, joint.folder(), job);
        if (besideTips) {
            return besideTips(leftOut, study);
        }
        List<Study.Member> members = new ArrayList<>();
        fossils.forEach(fossil -> members.add(new Study.Member(
                fossil.label(),
                Study.folderName(members.size() + 1, fossil.label()),
                only.apply(fossil.label()),
                joint.folder())));
        members.add(new Study.Member("relative ages", "relative", only.apply(""), joint.folder()));
        members.addAll(leftOut.members());
        List<Runner.Result> results = study.run(members);
        List<LeaveOneOut.Row> singly = leftOut.rows(results.subList(fossils.size() + 1, results.size()), study);
        String verdict = LeaveOneOut.verdict(singly);

        RoundsAnalysis rounds = new RoundsAnalysis(fossils, results.subList(0, fossils.size()), joint, validator);
        ScalingAnalysis scaling =
                new ScalingAnalysis(fossils, results.get(fossils.size()).draws().toList(), arguments);
        study.write("leave-one-out.tsv", singly);
        study.write("rounds.tsv", rounds.rounds);
        study.write("round-ages.tsv", rounds.ages);
        study.write("removals.tsv", rounds.removals);
        study.write("scaling-factors.tsv", scaling.rows);
        return study.finish(
                new Result(
                        singly,
                        verdict,
                        rounds.rounds,
                        rounds.s,
                        rounds.removals,
                        scaling.rows,
                        scaling.bracket,
                        CAUTION.strip().replace('\n', ' ')),
                LeaveOneOut.text(singly) + (study.converged() ? verdict + "\n" : "") + "\n" + rounds.text() + "\n"
                        + scaling.text() + "\n" + CAUTION);
    }

    /** The tips date every round too, so no calibration is ever alone, and no tree has merely relative ages. */
    private static Report besideTips(LeaveOneOut leftOut, Study study) {
        List<LeaveOneOut.Row> singly = leftOut.rows(study.run(leftOut.members()), study);
        String verdict = LeaveOneOut.verdict(singly);
        study.write("leave-one-out.tsv", singly);
        return study.finish(
                new LeftOut(singly, verdict, CAUTION.strip().replace('\n', ' ')),
                LeaveOneOut.text(singly) + (study.converged() ? verdict + "\n" : "")
                        + "\nThe fossil tips took part in every run. 'varve sensitivity --vary without=each' leaves those out in turn.\n\n"
                        + CAUTION);
    }

    private static List<Calibration> withMinima(Chronology chronology, Job job) {
        Map<Boolean, List<Calibration>> split = chronology.calibrations().stream()
                .collect(Collectors.partitioningBy(
                        calibration -> calibration.bounds().min() > 0));
        List<Calibration> fossils = requireNonNull(split.get(true));
        List<String> others = requireNonNull(split.get(false)).stream()
                .map(Calibration::label)
                .toList();
        if (fossils.size() < 2) {
            throw chronology
                    .calibrations()
                    .get(0)
                    .location()
                    .error(
                            "Cross-validation compares fossil minima, and the analysis has " + fossils.size() + ".",
                            "Give at least two, and three for sequential removal.");
        }
        if (!others.isEmpty()) {
            job.notice("A calibration without a minimum has no round of its own: " + Spelling.list(others) + ".");
        }
        return fossils;
    }
}
