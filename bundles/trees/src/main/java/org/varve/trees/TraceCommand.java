package org.varve.trees;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.domain.samples.Burnin;
import org.varve.domain.samples.Chain;
import org.varve.domain.samples.TraceLog;
import org.varve.domain.samples.TreeSamples;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Sums up trace logs. Several files are chains of one analysis. */
@Component
public final class TraceCommand implements Command {
    private static final Parameter<String> FILES = Parameter.operands(
            "FILE", "Logs from Varve, BEAST, MrBayes, RevBayes, PhyloBayes or MCMCTree, gzipped or not.");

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
        return List.of(FILES, Burnin.OPTION);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        List<TraceLog> logs = TreeSamples.files(arguments.all(FILES), job).stream()
                .map(file -> TraceLog.read(file, job))
                .toList();
        logs.forEach(log -> requireAlike(logs.get(0), log));
        List<Chain> chains = Chain.of(logs.stream().map(TraceLog::log).toList(), arguments, job);
        List<TraceSummary> traces = new ArrayList<>();
        List<CategorySummary> categories = new ArrayList<>();
        for (String name : logs.get(0).columns().keySet()) {
            if (logs.stream().anyMatch(log -> log.categories().containsKey(name))) {
                categories.addAll(CategorySummary.of(
                        name,
                        chains.stream()
                                .map(chain -> labels(logs.get(chain.log()), name, chain))
                                .toList()));
            } else {
                traces.add(TraceSummary.of(
                        name,
                        chains.stream()
                                .map(chain -> draws(logs.get(chain.log()), name, chain))
                                .toArray(double[][]::new)));
            }
        }
        return new Report(
                Json.object(
                        "files", Chain.rows(chains), "traces", Json.rows(traces), "categories", Json.rows(categories)),
                TextTable.of(Chain.rows(chains)).aligned()
                        + (traces.isEmpty() && categories.isEmpty() ? "\nThe logs have no traces.\n" : "")
                        + table(Json.rows(traces))
                        + table(Json.rows(categories)));
    }

    private static void requireAlike(TraceLog first, TraceLog other) {
        List<String> unshared = Stream.concat(other.columns().keySet().stream(), first.columns().keySet().stream())
                .filter(name ->
                        first.columns().containsKey(name) != other.columns().containsKey(name))
                .toList();
        if (!unshared.isEmpty()) {
            throw other.log()
                    .head()
                    .location()
                    .error(
                            "This log and " + first.log().file() + " do not share these columns: "
                                    + Spelling.list(unshared) + ".",
                            "Give the chains of one analysis together, and other logs one at a time.");
        }
    }

    private static double[] draws(TraceLog log, String name, Chain chain) {
        double[] column = requireNonNull(log.columns().get(name));
        return Arrays.stream(chain.kept()).mapToDouble(row -> column[row]).toArray();
    }

    /** One log may show only those categories that look like numbers, or NA. */
    private static List<String> labels(TraceLog log, String name, Chain chain) {
        List<String> categories = log.categories().get(name);
        return Arrays.stream(draws(log, name, chain))
                .mapToObj(draw -> categories == null ? Numbers.rounded(draw, 15) : categories.get((int) draw))
                .toList();
    }

    private static String table(List<Map<String, Object>> rows) {
        return rows.isEmpty()
                ? ""
                : "\n"
                        + TextTable.of(rows, List.copyOf(rows.get(0).keySet()), 6)
                                .aligned();
    }
}
