package org.varve.analysis.commands;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Density;
import org.varve.api.density.DensityFamily;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Evaluates a density expression, or lists the installed families. */
@Component
public final class DensityCommand implements Command {
    private static final Parameter<String> EXPRESSION =
            Parameter.operand("EXPR", "A density, such as \"lognormal(offset=60, meanlog=2, sdlog=0.5)\".");
    private static final Parameter<double[]> AT =
            Parameter.option("at", "A,B", "The points at which to give the log density.", Numbers::parseList);
    private static final Parameter<double[]> QUANTILES = Parameter.option(
            "quantiles",
            "P,Q",
            "The probabilities whose quantiles to give. Default: 0.025,0.5,0.975.",
            DensityCommand::probabilities);
    private static final Parameter<Boolean> LIST = Parameter.flag("list", "Show the installed families.");

    @Override
    public String name() {
        return "density";
    }

    @Override
    public String description() {
        return "Evaluate a calibration density.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(EXPRESSION, AT, QUANTILES, LIST);
    }

    private static double[] probabilities(String text) {
        double[] values = Numbers.parseList(text);
        if (Arrays.stream(values).anyMatch(value -> value < 0 || value > 1)) {
            throw new InputException(
                    Spelling.quote(text) + " holds a number that is no probability.",
                    "Give each from 0 to 1, such as 0.025,0.975.");
        }
        return values;
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        if (arguments.has(LIST)) {
            return families(job);
        }
        DensityBuilder.Built built = new DensityBuilder(job, Map.of()).build(arguments.require(EXPRESSION));
        Density density = built.density();
        double[] points = arguments.find(AT).orElse(new double[0]);
        double[] probabilities = arguments.find(QUANTILES).orElse(new double[] {0.025, 0.5, 0.975});
        List<Double> logs = Arrays.stream(points).mapToObj(density::logDensity).toList();
        List<Double> quantiles =
                Arrays.stream(probabilities).mapToObj(density::quantile).toList();
        double mean = density.mean();
        TextTable table = new TextTable("mean", Double.isNaN(mean) ? "none" : Numbers.rounded(mean, 7));
        for (int i = 0; i < probabilities.length; i++) {
            table.add("quantile " + Numbers.exact(probabilities[i]), Numbers.rounded(quantiles.get(i), 7));
        }
        for (int i = 0; i < points.length; i++) {
            table.add("ln density at " + Numbers.exact(points[i]), Numbers.fixed(logs.get(i), 6));
        }
        return new Report(
                Json.object(
                        "density",
                        built.text(),
                        "at",
                        Arrays.stream(points).boxed().toList(),
                        "log_density",
                        logs,
                        "probabilities",
                        Arrays.stream(probabilities).boxed().toList(),
                        "quantiles",
                        quantiles,
                        "mean",
                        mean),
                built.text() + "\n" + table.aligned());
    }

    private static Report families(Job job) {
        List<DensityFamily> families = job.installed(DensityFamily.class);
        return new Report(
                Json.object(
                        "families",
                        families.stream()
                                .map(family -> Json.object(
                                        "name",
                                        family.name(),
                                        "usage",
                                        DensityBuilder.usage(family),
                                        "description",
                                        family.description()))
                                .toList()),
                families.stream()
                        .map(family -> DensityBuilder.usage(family) + "\n    " + family.description() + "\n")
                        .collect(Collectors.joining()));
    }
}
