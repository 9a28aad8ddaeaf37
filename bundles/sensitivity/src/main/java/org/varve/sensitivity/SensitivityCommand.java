package org.varve.sensitivity;

import java.util.ArrayList;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.sampling.Runner;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.text.TextTable;

/** Reruns an analysis with one setting changed at a time, and puts the ages side by side. */
@Component(service = Command.class)
public final class SensitivityCommand extends RecordedCommand {
    private record Result(List<Comparison.Run> variants, List<Comparison.Age> ages) {}

    @Override
    public String name() {
        return "sensitivity";
    }

    @Override
    public String description() {
        return "Rerun an analysis with its settings varied, and compare the ages.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon(Variant.VARY);
    }

    @Override
    protected Report execute(RunRecord record) {
        Job job = record.job();
        Study study = new Study(record);
        Analysis baseline = AnalysisOptions.read(record.arguments(), job);

        Arguments arguments = record.settle(baseline.runOptions());
        List<Study.Member> members = new ArrayList<>(List.of(new Study.Member("baseline", "all", arguments, null)));
        List<String> names = new ArrayList<>(List.of("baseline"));
        List<Integer> memberOfName = new ArrayList<>(List.of(0));
        // Every variant is read before any is run, so that a faulty one costs no time.
        for (Variant variant : Variant.parse(arguments, baseline)) {
            Arguments varied = AnalysisOptions.overriding(
                    AnalysisOptions.overriding(arguments, baseline.inherited()), variant.settings());
            Analysis analysis = read(variant, varied, job);
            boolean same = analysis.settings().equals(baseline.settings())
                    && analysis.model()
                            .trees()
                            .constraint()
                            .text()
                            .equals(baseline.model().trees().constraint().text());
            names.add(variant.name());
            memberOfName.add(same ? 0 : members.size());
            if (same) {
                job.notice(variant.name() + " changes nothing in the model, so it has the baseline's result.");
            } else {
                members.add(new Study.Member(
                        variant.name(), Study.folderName(members.size(), variant.name()), varied, null));
            }
        }
        record.open(baseline.name() + "-sensitivity", Study.describe(baseline));

        List<Runner.Result> results = study.run(members);
        Comparison comparison =
                new Comparison(names, memberOfName.stream().map(results::get).toList());
        study.write("sensitivity.tsv", comparison.ages);
        return study.finish(
                new Result(comparison.runs, comparison.ages),
                "Mean ages, with 95% HPD intervals:\n" + comparison.sideBySide.aligned()
                        + "\nThe largest shift of a mean, in the baseline's posterior SDs:\n"
                        + TextTable.ofRecords(
                                        comparison.runs.subList(1, names.size()),
                                        2,
                                        "variant",
                                        "shift_in_sd",
                                        "most_moved")
                                .aligned());
    }

    private static Analysis read(Variant variant, Arguments varied, Job job) {
        try {
            return AnalysisOptions.read(varied, job);
        } catch (InputException e) {
            throw e.location()
                    .orElse(Variant.VARY.location())
                    .error("With " + variant.name() + ": " + e.fault(), e.mend());
        }
    }
}
