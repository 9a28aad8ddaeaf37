package org.varve.analysis.commands;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Density;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Calibration;
import org.varve.api.model.DatingModel;
import org.varve.api.model.Partition;
import org.varve.support.AnalysisOptions;
import org.varve.support.Numbers;
import org.varve.support.Providers;
import org.varve.support.RunOptions;
import org.varve.support.TextTable;

/** Reads and validates an analysis, and shows the model that it resolves to. */
@Component
public final class CheckCommand implements Command {
    @Override
    public String name() {
        return "check";
    }

    @Override
    public String description() {
        return "Read and validate an analysis, and show the resolved model.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.concat(AnalysisOptions.ALL.stream(), RunOptions.ALL.stream())
                .toList();
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Analysis analysis = Providers.only(job, AnalysisReader.class)
                .read(AnalysisOptions.request(arguments, job).withSequencesOptional(), job.inputs(), job);
        DatingModel model = analysis.model();
        Map<String, Object> data = new LinkedHashMap<>(analysis.settings());
        StringBuilder text = new StringBuilder();
        text.append("Tree: ")
                .append(model.topology().tips())
                .append(" taxa, topology fixed, under the ")
                .append(data.get("tree_prior"))
                .append(" prior.\n");
        if (model.clocks() != null) {
            text.append("Clock: ")
                    .append(data.get("clock"))
                    .append(
                            model.clockCount() > 1
                                    ? ", one for each of " + model.clockCount() + " partitions.\n"
                                    : ".\n");
        }
        text.append("Likelihood: ")
                .append(model.isPriorOnly() ? "none; only the prior is sampled" : data.get("likelihood"));
        if (model.needsBackend()) {
            String backend = Providers.backend(
                            job,
                            arguments
                                    .orElse(analysis.runOptions())
                                    .find(RunOptions.BACKEND)
                                    .orElse(Providers.AUTO),
                            model.partitions().get(0))
                    .name();
            data.put("backend", backend);
            text.append(", on the ").append(backend).append(" backend");
        }
        text.append(".\n\n").append(partitions(model)).append(priors(model)).append(calibrations(model));
        return new Report(data, text.append("\nThe analysis is valid.\n").toString());
    }

    private static String partitions(DatingModel model) {
        TextTable table = new TextTable("partition", "sites", "patterns", "model");
        for (Partition partition : model.partitions()) {
            table.add(
                    partition.name(),
                    Long.toString(partition.patterns().sites()),
                    Integer.toString(partition.patterns().count()),
                    partition.model().notation());
        }
        return model.partitions().isEmpty() ? "" : table.aligned() + "\n";
    }

    private static String priors(DatingModel model) {
        TextTable table = new TextTable("parameter", "prior");
        model.parameters()
                .forEach(parameter ->
                        table.add(parameter.name(), parameter.prior().text()));
        return model.parameters().isEmpty() ? "" : table.aligned() + "\n";
    }

    private static String calibrations(DatingModel model) {
        TextTable table = new TextTable("calibration", "mean", "median", "2.5%", "97.5%", "specified density");
        for (Calibration calibration : model.chronology().calibrations()) {
            Density density = calibration.density();
            table.add(
                    calibration.label(),
                    Numbers.rounded(density.mean(), 6),
                    Numbers.rounded(density.quantile(0.5), 6),
                    Numbers.rounded(density.quantile(0.025), 6),
                    Numbers.rounded(density.quantile(0.975), 6),
                    calibration.expression());
        }
        return table.aligned();
    }
}
