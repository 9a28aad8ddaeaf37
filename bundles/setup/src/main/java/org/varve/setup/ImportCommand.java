package org.varve.setup;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.SequenceData;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.setup.beast.BeastImport;
import org.varve.setup.draft.Draft;
import org.varve.setup.mrbayes.MrBayesImport;
import org.varve.text.Json;

/** Turns another program's analysis into one of Varve's. */
@Component
public final class ImportCommand implements Command {
    private static final Parameter<String> FILE =
            Parameter.operand("FILE", "An XML file of BEAST 1, 2 or X, or a NEXUS file with a MrBayes block.");

    @Override
    public String name() {
        return "import";
    }

    @Override
    public String description() {
        return "Turn a BEAST or MrBayes file into an analysis, and list what that changes.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FILE, RunOptions.OUT);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Path file = Path.of(arguments.require(FILE));
        Source source = job.inputs().read(file);
        if (source.text().isBlank()) {
            throw source.location().error("The file is empty.", "Give a BEAST or MrBayes file.");
        }
        Draft draft = source.location()
                .blame(() -> source.text().stripLeading().startsWith("<")
                        ? BeastImport.read(source)
                        : MrBayesImport.read(file, source, job));
        Path folder = OutputFolders.create(job, arguments.find(RunOptions.OUT), "imported");
        DraftFiles.write(draft, folder, String.valueOf(file.getFileName()));
        String analysis = OutputFolders.display(job, folder.resolve("analysis.toml"));
        String fault = fault(analysis, job);
        List<String> changes = draft.findings.changes();
        List<String> notes = draft.findings.notes();
        String last;
        if (!fault.isEmpty()) {
            last = "It does not run yet. " + fault;
        } else if (!changes.isEmpty()) {
            last = "This is not the file's model. Go through the changes above before you run " + analysis + ".";
        } else {
            last = "Next: varve " + ("none".equals(draft.model.get("clock")) ? "infer " : "date ") + analysis;
        }
        return new Report(
                Json.object(
                        "analysis",
                        folder.resolve("analysis.toml").toString(),
                        "changes",
                        changes,
                        "notes",
                        notes,
                        "fault",
                        fault),
                "Wrote " + analysis + "\n" + section("Changes to the model:", changes) + section("Notes:", notes) + "\n"
                        + last + "\n");
    }

    private static String section(String heading, List<String> items) {
        return items.isEmpty() ? "" : items.stream().collect(Collectors.joining("\n- ", "\n" + heading + "\n- ", "\n"));
    }

    /** Why the analysis cannot run, or nothing. */
    private static String fault(String analysis, Job job) {
        try {
            Providers.only(job, AnalysisReader.class)
                    .read(
                            new AnalysisRequest(job.directory(), analysis, Map.of(), SequenceData.Use.EXACT, 0),
                            AnalysisReader.Rooting.AS_WRITTEN,
                            job);
            return "";
        } catch (InputException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
