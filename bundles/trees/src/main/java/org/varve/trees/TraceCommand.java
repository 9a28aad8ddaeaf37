package org.varve.trees;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.domain.samples.TraceLog;
import org.varve.domain.samples.TreeSamples;
import org.varve.runs.OutputFolders;
import org.varve.statistics.Mixing;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Sums up trace logs. Several files are chains of one analysis. */
@Component
public final class TraceCommand implements Command {
    private static final Parameter<String> FILES =
            Parameter.operands("FILE", "Logs from Varve, BEAST, MrBayes, RevBayes or MCMCTree, gzipped or not.");
    private static final double LOW_ESS = 200;
    private static final double HIGH_RHAT = 1.02;
    private static final int FEWEST_DRAWS = 4;

    @Override
    public String name() {
        return "trace";
    }

    @Override
    public String description() {
        return "Show the means, intervals, ESS and R-hat of trace logs.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FILES, TreeSamples.BURNIN);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        List<Map<String, Object>> files = new ArrayList<>();
        Map<String, List<double[]>> chains = new LinkedHashMap<>();
        for (Path file : TreeSamples.files(arguments.all(FILES), job)) {
            TraceLog log = TraceLog.read(file, job);
            double burnin = TreeSamples.burnin(arguments, TreeSamples.head(file, job), log.rows());
            int dropped = TreeSamples.dropped(burnin, log.rows());
            if (!files.isEmpty() && !log.columns().keySet().equals(chains.keySet())) {
                List<String> unshared = Stream.concat(log.columns().keySet().stream(), chains.keySet().stream())
                        .filter(name ->
                                chains.containsKey(name) != log.columns().containsKey(name))
                        .toList();
                throw new Location(file.toString(), 0)
                        .error(
                                "This log and " + files.get(0).get("file") + " do not share these columns: "
                                        + Spelling.list(unshared) + ".",
                                "Give the chains of one analysis together, and other logs one at a time.");
            }
            log.columns()
                    .forEach((name, draws) -> chains.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(Arrays.copyOfRange(draws, dropped, draws.length)));
            files.add(Json.object(
                    "file",
                    OutputFolders.display(job, file),
                    "read",
                    log.rows(),
                    "burnin",
                    burnin,
                    "used",
                    log.rows() - dropped));
        }
        List<Map<String, Object>> traces = chains.entrySet().stream()
                .map(entry -> summarise(entry.getKey(), entry.getValue().toArray(double[][]::new)))
                .toList();
        return new Report(
                Json.object("files", files, "traces", traces),
                TextTable.of(files).aligned() + "\n"
                        + (traces.isEmpty()
                                ? "The logs have no traces.\n"
                                : TextTable.of(traces, List.copyOf(traces.get(0).keySet()), 6)
                                        .aligned()));
    }

    private static Map<String, Object> summarise(String name, double[][] chains) {
        double[] all = Arrays.stream(chains).flatMapToDouble(Arrays::stream).toArray();
        Sample sample = new Sample(all);
        int shortest =
                Arrays.stream(chains).mapToInt(chain -> chain.length).min().orElseThrow();
        String note = !Arrays.stream(all).allMatch(Double::isFinite)
                ? "not finite"
                : sample.quantile(0) == sample.quantile(1)
                        ? "constant"
                        : shortest < FEWEST_DRAWS ? "too few draws" : "";
        double ess = Double.NaN;
        double rhat = Double.NaN;
        if (note.isEmpty()) {
            // R-hat needs chains of one length, so it takes the end of each.
            double[][] ends = Arrays.stream(chains)
                    .map(chain -> Arrays.copyOfRange(chain, chain.length - shortest, chain.length))
                    .toArray(double[][]::new);
            Mixing mixing = Mixing.of(ends, Mixing.normalScores(shortest * chains.length));
            ess = shortest * chains.length == all.length
                    ? mixing.ess()
                    : MonteCarlo.of(chains).ess();
            rhat = mixing.rhat();
            note = Stream.of(ess < LOW_ESS ? "low ESS" : "", rhat > HIGH_RHAT ? "high R-hat" : "")
                    .filter(flag -> !flag.isEmpty())
                    .collect(Collectors.joining(", "));
        }
        return Json.object(
                "name",
                name,
                "mean",
                sample.mean(),
                "sd",
                sample.sd(),
                "median",
                sample.quantile(0.5),
                "hpd_low",
                sample.hpd().min(),
                "hpd_high",
                sample.hpd().max(),
                "ess",
                ess,
                "rhat",
                rhat,
                "note",
                note);
    }
}
