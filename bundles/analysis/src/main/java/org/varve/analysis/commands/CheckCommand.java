package org.varve.analysis.commands;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Density;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Calibration;
import org.varve.api.model.Tips;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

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
        Analysis resolved = Providers.only(job, AnalysisReader.class)
                .read(
                        AnalysisOptions.request(arguments, job)
                                .withSequencesOptional()
                                .orFirstStep(),
                        AnalysisReader.Rooting.AS_WRITTEN,
                        job);
        Arguments options = arguments.orElse(resolved.runOptions());
        Map<String, Object> data = new LinkedHashMap<>(resolved.settings());
        LikelihoodBackend backend = Providers.backend(job, options, resolved.model());
        if (resolved.hessians() == Analysis.Hessians.ALONE) {
            data.keySet().retainAll(List.of("taxa", "topology", "sites", "alignments", "partitions"));
            return new Report(
                    data,
                    partitions((List<?>) requireNonNull(data.get("partitions")))
                            + "The analysis is valid as a first step: it lacks priors, so 'varve date' only writes out.BV.\n");
        }
        List<Calibration> calibrations = resolved.model().calibrations();
        StringBuilder text = new StringBuilder("Tree: " + data.get("taxa") + " taxa, topology "
                + ("inferred".equals(data.get("topology")) ? "inferred" : "fixed"));
        text.append(
                !resolved.model().isDated()
                        ? ", unrooted and without a clock.\n"
                        : ", under the " + data.get("tree_prior") + " prior.\n");
        Tips tips = resolved.model().tipTable();
        if (!tips.isEmpty()) {
            text.append("Tips: " + tips.fossils().size() + " with ages, "
                    + tips.affinities().size() + " placed in clades"
                    + (tips.fixedBackbone() && !resolved.model().trees().fixed()
                            ? ", on a given tree of " + tips.backbone().cardinality() + " taxa"
                            : "")
                    + ".\n");
        }
        if (data.get("epochs") instanceof List<?> epochs && !epochs.isEmpty()) {
            text.append("Rates may shift at: ").append(names(epochs)).append(".\n");
        }
        if (!"".equals(data.getOrDefault("constraints", ""))) {
            text.append("Constraints: ").append(data.get("constraints")).append('\n');
        }
        if (resolved.model().isDated()) {
            resolved.model()
                    .chronology()
                    .relativeAges()
                    .forEach(pair ->
                            text.append("Relative age: ").append(pair.label()).append('\n'));
        }
        if (data.get("clocks") instanceof Integer clocks && clocks > 0) {
            text.append("Clock: ")
                    .append(data.get("clock"))
                    .append(
                            data.get("partitions_of_clocks") instanceof Map<?, ?> owned
                                    ? owned.entrySet().stream()
                                            .map(clock -> "  " + clock.getKey() + ": " + names(clock.getValue()) + "\n")
                                            .collect(Collectors.joining("", ", " + clocks + " of them.\n", ""))
                                    : clocks > 1 ? ", one for each of " + clocks + " partitions.\n" : ".\n");
        }
        if (data.get("linked") instanceof List<?> linked) {
            text.append("Linked across partitions: ").append(names(linked)).append(".\n");
        }
        text.append("Likelihood: ")
                .append(
                        "none".equals(data.get("likelihood"))
                                ? "none; only the prior is sampled"
                                : data.get("likelihood"));
        if (backend != null) {
            data.put("backend", backend.name());
            text.append(", on the ").append(backend.name()).append(" backend");
        }
        text.append(".\n\n")
                .append(partitions((List<?>) requireNonNull(data.get("partitions"))))
                .append(priors((Map<?, ?>) requireNonNull(data.get("priors"))));
        text.append(calibrations.isEmpty() ? "" : calibrations(calibrations) + "\n");
        return new Report(data, text.append("The analysis is valid.\n").toString());
    }

    private static String names(Object list) {
        return ((List<?>) list).stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private static String partitions(List<?> partitions) {
        TextTable table = new TextTable("partition", "sites", "patterns", "model");
        partitions.forEach(partition -> table.add(Stream.of("name", "sites", "patterns", "substitution")
                .map(key -> String.valueOf(((Map<?, ?>) partition).get(key)))
                .toArray(String[]::new)));
        return partitions.isEmpty() ? "" : table.aligned() + "\n";
    }

    private static String priors(Map<?, ?> priors) {
        TextTable table = new TextTable("parameter", "prior");
        priors.forEach((name, prior) -> table.add(name.toString(), prior.toString()));
        return priors.isEmpty() ? "" : table.aligned() + "\n";
    }

    private static String calibrations(List<Calibration> calibrations) {
        TextTable table = new TextTable("calibration", "mean", "median", "2.5%", "97.5%", "specified density");
        for (Calibration calibration : calibrations) {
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
