package org.varve.checkpoints;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.domain.samples.Burnin;
import org.varve.host.Limits;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.OutputFolders;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.runs.SafeFiles;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Scores dated trees against fossils that did not calibrate them. */
@Component(service = Command.class)
public final class CheckpointsCommand extends RecordedCommand {
    static final Parameter<String> TABLE =
            Parameter.text("checkpoints", "TABLE", "The checkpoints, in the columns of a calibration table.");

    private static final Parameter<String> CANDIDATES = Parameter.operands(
            "CANDIDATE", "Run folders, dated trees, tree samples, MCMCTree's mcmc.txt, or tables of clade and age.");
    private static final Parameter<int[]> K = Parameter.option(
            "k",
            "N,N",
            "For each candidate, the calibrations that it does not share with the others. Default: counted in run folders.",
            text -> Arrays.stream(text.split(",", -1))
                    .mapToInt(word -> (int) Numbers.parseWhole(word, 0, Limits.TAXA))
                    .toArray());
    private static final Parameter<double[]> UNITS = Parameter.option(
            "time-unit",
            "X,X",
            "The checkpoints' units per unit of each candidate, or of all: 100 for MCMCTree's usual unit. Default: 1.",
            text -> Arrays.stream(text.split(",", -1))
                    .mapToDouble(Numbers::parsePositive)
                    .toArray());

    /** A candidate whose every age is this many times off is taken to be in another unit. */
    private static final double OFF_SCALE = 8;

    @Override
    public String name() {
        return "checkpoints";
    }

    @Override
    public String description() {
        return "Score dated trees against fossil checkpoints, and rank them.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Pyron 2010", "Systematic Biology 59: 185–194"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        List<Parameter<?>> own = List.of(
                CANDIDATES,
                TABLE,
                K,
                UNITS,
                Burnin.OPTION,
                Procedure.ANALYSIS,
                Procedure.TABLES,
                Procedure.PLACE,
                Procedure.RERUN,
                AnalysisOptions.SET,
                AnalysisOptions.APPROXIMATE);
        return Stream.concat(own.stream(), RunOptions.ALL.stream()).toList();
    }

    @Override
    protected Report execute(RunRecord record) {
        Arguments arguments = record.arguments();
        Job job = record.job();
        List<Checkpoint> checkpoints = Checkpoint.read(job.inputs().read(Path.of(arguments.require(TABLE))), job);
        if (arguments.has(CANDIDATES) == arguments.has(Procedure.ANALYSIS)
                || (arguments.has(CANDIDATES)
                        && Stream.of(Procedure.TABLES, Procedure.PLACE, Procedure.RERUN)
                                .anyMatch(arguments::has))) {
            throw new InputException(
                    "There must be either candidates to score or an analysis to run.",
                    "Name the candidates, or give --analysis with --calibrations or --place.");
        }
        if (arguments.has(Procedure.ANALYSIS)) {
            if (arguments.has(K) || (arguments.has(UNITS) && arguments.has(Procedure.RERUN))) {
                throw new InputException(
                        "With --analysis, k is counted, and --rerun needs the checkpoints in the analysis's own unit.",
                        "Leave out --k, or --time-unit.");
            }
            return new Procedure(record, checkpoints).run(candidates -> rank(candidates, checkpoints, arguments, job));
        }
        CandidateReader reader = new CandidateReader(checkpoints, arguments, job);
        Ranking ranking = rank(
                arguments.all(CANDIDATES).stream()
                        .map(name -> reader.read(name, Path.of(name)))
                        .toList(),
                checkpoints,
                arguments,
                job);
        arguments
                .find(RunOptions.OUT)
                .map(name -> OutputFolders.create(job, Optional.of(name), name()))
                .ifPresent(folder -> {
                    SafeFiles.replace(
                            folder.resolve("checkpoints.tsv"),
                            TextTable.ofRecords(ranking.nodes).tsv());
                    SafeFiles.replace(
                            folder.resolve("candidates.tsv"),
                            TextTable.ofRecords(ranking.totals()).tsv());
                    OutputFolders.report(job, folder);
                });
        return new Report(Json.of(ranking.result(Optional.empty())), ranking.text());
    }

    private static Ranking rank(List<Candidate> given, List<Checkpoint> checkpoints, Arguments arguments, Job job) {
        double[] units = arguments.find(UNITS).orElse(new double[] {1});
        int[] ks = arguments.find(K).orElseGet(() -> Ranking.unshared(given, job));
        if (ks.length != given.size() || (units.length != 1 && units.length != given.size())) {
            throw (ks.length != given.size() ? K : UNITS)
                    .location()
                    .error(
                            "There are " + given.size() + " candidates, but not as many values.",
                            "Give one per candidate, in their order.");
        }
        List<Candidate> candidates = IntStream.range(0, ks.length)
                .mapToObj(i -> given.get(i).scaled(units[i % units.length]))
                .toList();
        for (Candidate candidate : arguments.has(UNITS) ? List.<Candidate>of() : candidates) {
            Sample ratios = new Sample(IntStream.range(0, checkpoints.size())
                    .mapToDouble(i ->
                            candidate.meanAge(i) / checkpoints.get(i).density().quantile(0.5))
                    .toArray());
            if (ratios.quantile(1) < 1 / OFF_SCALE || ratios.quantile(0) > OFF_SCALE) {
                throw new Location(candidate.name(), 0)
                        .error(
                                "Its ages are about " + Numbers.rounded(ratios.quantile(0.5), 2)
                                        + " times the checkpoints', so it seems to have another unit of time.",
                                "Give each candidate's unit with --time-unit, such as 100 for MCMCTree's, or 1 to score it as it is.");
            }
        }
        return new Ranking(candidates, checkpoints, ks);
    }
}
