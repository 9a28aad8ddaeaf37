package org.varve.trees;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.trees.TreeFilter;
import org.varve.domain.CladeNames;
import org.varve.domain.ConstraintParser;
import org.varve.domain.samples.FiledSample;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.SafeFiles;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Json;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** Counts the trees that obey a constraint, and writes them. */
@Component
public final class FilterCommand implements Command {
    private static final Parameter<String> WHERE =
            Parameter.text("where", "EXPR", "The constraint, such as 'clade(Homo Pan) and not clade(Pan Gorilla)'.");
    private static final Parameter<String> CLADE =
            Parameter.repeated("clade", "NAME=TAXA", "Names some taxa, for use in the constraint.");
    private static final Parameter<String> OUT =
            Parameter.text("out", "FILE", "Write the matching trees to this new NEXUS file.");

    @Override
    public String name() {
        return "trees filter";
    }

    @Override
    public String description() {
        return "Count, and optionally write, the sampled trees that satisfy a constraint.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return SampleOptions.with(WHERE, CLADE, OUT);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        String expression = arguments.require(WHERE);
        Optional<Path> out = SampleOptions.newFile(OUT, arguments, job);
        try (FiledSample sample = FiledSample.read(arguments.all(SampleOptions.FILES), arguments, job)) {
            CladeNames names = new CladeNames(sample.taxa(), "the trees");
            for (String word : arguments.all(CLADE)) {
                String[] parts = word.split("=", 2);
                CLADE.location()
                        .blame(() ->
                                names.declare(parts[0].strip(), List.of(parts).subList(1, parts.length)));
            }
            Constraint constraint = WHERE.location().blame(() -> ConstraintParser.parse(expression, names));
            BitSet matching = sample.select(Providers.only(job, TreeFilter.class)
                    .test(constraint, sample.taxa().size(), sample.isRooted()));
            MonteCarlo share = sample.share(matching);
            out.ifPresent(file -> write(file, sample, matching));
            double[] byFile = sample.shareByChain(matching);
            if (!sample.isWeighted() && disagree(sample.byChain(number -> matching.get(number) ? 1 : 0))) {
                job.notice("The chains disagree about this constraint, so they have not converged.");
            }
            Map<String, Object> data = SampleOptions.describe(sample);
            data.putAll(Json.object(
                    "matching",
                    matching.cardinality(),
                    "probability",
                    sample.weight(matching) / sample.totalWeight(),
                    "standard_error",
                    share.standardError() > 0 ? share.standardError() : Double.NaN,
                    "probability_by_file",
                    Arrays.stream(byFile).boxed().toList()));
            String error = sample.isWeighted()
                    ? ", by the trees' weights, which say nothing of its error."
                    : share.standardError() > 0
                            ? ", with a Monte Carlo error of " + Numbers.rounded(share.standardError(), 2) + "."
                            : ". With no tree on the other side there is no error to measure, and the true figure may be "
                                    + Numbers.rounded(Math.min(1, 3.0 / sample.size()), 1)
                                    + " away, or more if the chains mix slowly.";
            return new Report(
                    data,
                    sample.text() + "\n" + matching.cardinality() + " of " + sample.size() + " trees satisfy "
                            + constraint.text() + "\nThe probability is " + Numbers.rounded(share.mean(), 4) + error
                            + "\n"
                            + (byFile.length > 1
                                    ? "By chain: "
                                            + Arrays.stream(byFile)
                                                    .mapToObj(one -> Numbers.rounded(one, 3))
                                                    .collect(Collectors.joining(", "))
                                            + "\n"
                                    : "")
                            + out.map(file -> "They are in " + OutputFolders.display(job, file) + "\n")
                                    .orElse(""));
        }
    }

    /** Whether two chains' shares differ by over 0.1, and by over three of their standard errors. */
    static boolean disagree(double[][] chains) {
        List<MonteCarlo> rising = Arrays.stream(chains)
                .map(MonteCarlo::of)
                .sorted(Comparator.comparingDouble(MonteCarlo::mean))
                .toList();
        MonteCarlo low = rising.get(0);
        MonteCarlo high = rising.get(rising.size() - 1);
        // A short chain that never changes has no measured error, but one draw would move its share by 1/ESS.
        double error = Math.hypot(
                Math.max(low.standardError(), 1 / low.ess()), Math.max(high.standardError(), 1 / high.ess()));
        return high.mean() - low.mean() > Math.max(0.1, 3 * error);
    }

    private static void write(Path file, TreeSample sample, BitSet matching) {
        SafeFiles.replace(file, out -> {
            out.accept(NexusWriter.header(sample.taxa(), "Varve: filtered trees, without their burn-in"));
            sample.forEach((tree, number) -> {
                if (matching.get(number)) {
                    String command = NexusWriter.tree(
                            "tree_" + (number + 1), tree, sample.isRooted(), node -> tree.lengths()[node], node -> "");
                    out.accept(
                            sample.isWeighted()
                                    ? command.replaceFirst("] ", "] [&W " + sample.weight(number) + "] ")
                                    : command);
                }
            });
            out.accept(NexusWriter.END);
        });
    }
}
