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
import org.varve.text.Json;

/** Turns another program's analysis into one of Varve's. */
@Component
public final class ImportCommand implements Command {
    private static final Parameter<String> FILE =
            Parameter.operand("FILE", "A BEAST 2 XML file, or a NEXUS file with a MrBayes block.");

    @Override
    public String name() {
        return "import";
    }

    @Override
    public String description() {
        return "Turn a BEAST 2 or MrBayes file into an analysis, and list what could not be carried over.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FILE, RunOptions.OUT);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Path file = Path.of(arguments.require(FILE));
        Source source = job.inputs().read(file);
        Draft draft = source.text().stripLeading().startsWith("<")
                ? BeastImport.read(source)
                : MrBayesImport.read(source, job);
        Path folder = OutputFolders.create(job, arguments.find(RunOptions.OUT), "imported");
        draft.write(folder, String.valueOf(file.getFileName()));
        String analysis = OutputFolders.display(job, folder.resolve("analysis.toml"));
        String next = "Next: varve " + ("none".equals(draft.model.get("clock")) ? "infer " : "date ") + analysis;
        String fault = "";
        try {
            Providers.only(job, AnalysisReader.class)
                    .resolve(
                            new AnalysisRequest(job.directory(), analysis, Map.of(), SequenceData.Use.EXACT, 0),
                            AnalysisReader.Rooting.AS_WRITTEN,
                            job.inputs(),
                            job);
        } catch (InputException e) {
            fault = String.valueOf(e.getMessage());
            next = "It does not run yet. " + fault;
        }
        return new Report(
                Json.object(
                        "analysis",
                        folder.resolve("analysis.toml").toString(),
                        "not_carried_over",
                        List.copyOf(draft.left),
                        "fault",
                        fault),
                "Wrote " + analysis + "\n"
                        + (draft.left.isEmpty()
                                ? ""
                                : "Not carried over:\n"
                                        + draft.left.stream()
                                                .map(item -> "- " + item + "\n")
                                                .collect(Collectors.joining()))
                        + next + "\n");
    }
}
