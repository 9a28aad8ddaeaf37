package org.varve.checkpoints;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.sampling.Runner;
import org.varve.host.LocalInputs;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.text.NexusWriter;

/** Pyron's whole procedure: date under each set of calibrations, score the runs, and perhaps date the best again with the checkpoints. */
final class Procedure {
    static final Parameter<String> ANALYSIS =
            Parameter.text("analysis", "FILE", "Run this analysis with each table or placement, and score the runs.");
    static final Parameter<String> TABLES =
            Parameter.list("calibrations", "FILE", "With --analysis: the alternative calibration tables.");
    static final Parameter<String> PLACE = Parameter.repeated(
            "place",
            "CLADE=A,B",
            "With --analysis: a fossil's alternative places, each 'crown' or 'stem', perhaps followed by the taxa whose ancestor is meant. Several fossils give every combination.");
    static final Parameter<Boolean> RERUN = Parameter.flag(
            "rerun", "With --analysis: date the best again, with the checkpoints' bounds as calibrations.");

    private static final int MOST_RUNS = 256;

    private final RunRecord record;
    private final List<Checkpoint> checkpoints;
    private final Job job;

    Procedure(RunRecord record, List<Checkpoint> checkpoints) {
        this.record = record;
        this.checkpoints = checkpoints;
        job = record.job();
    }

    /** The settings of each run, by its name. */
    private Map<String, Map<String, List<String>>> alternatives(Arguments arguments) {
        List<List<String>> placements = List.of(List.of());
        for (String option : arguments.all(PLACE)) {
            Map.Entry<String, String> fossil = AnalysisOptions.keyAndValue(option, PLACE);
            placements = placements.stream()
                    .flatMap(earlier -> Arrays.stream(fossil.getValue().split(",", -1))
                            .map(place -> Stream.concat(
                                            earlier.stream(), Stream.of(fossil.getKey() + "=" + place.strip()))
                                    .toList()))
                    .limit(MOST_RUNS + 1)
                    .toList();
        }
        Map<String, Map<String, List<String>>> runs = new LinkedHashMap<>();
        for (String table : arguments.has(TABLES) ? arguments.all(TABLES) : List.of("")) {
            for (List<String> placement : placements) {
                Map<String, List<String>> settings = new LinkedHashMap<>(Map.of(AnalysisRequest.PLACE, placement));
                if (!table.isEmpty()) {
                    settings.put("calibrations", List.of(table));
                }
                runs.put((table + " " + String.join(", ", placement)).strip(), settings);
            }
        }
        if (runs.size() < 2 || runs.size() > MOST_RUNS) {
            throw new InputException(
                    "The procedure compares from 2 to " + MOST_RUNS + " sets of calibrations.",
                    "Give tables with --calibrations A.csv B.csv, or places with --place CLADE=crown,stem.");
        }
        return runs;
    }

    Report run(Function<List<Candidate>, Ranking> ranker) {
        Study study = new Study(record);
        Arguments common = record.arguments()
                .only(List.of(AnalysisOptions.SET, AnalysisOptions.APPROXIMATE))
                .with(AnalysisOptions.ANALYSIS, record.arguments().all(ANALYSIS));
        Map<String, Map<String, List<String>>> alternatives = alternatives(record.arguments());
        // All runs get the first one's default priors, so that only their calibrations differ.
        Analysis first = AnalysisOptions.read(
                AnalysisOptions.overriding(
                        common, alternatives.values().iterator().next()),
                job);

        List<Study.Member> members = new ArrayList<>();
        alternatives.forEach((name, settings) -> {
            Arguments arguments =
                    AnalysisOptions.overriding(AnalysisOptions.overriding(common, first.inherited()), settings);
            requireCheckpoints(name, AnalysisOptions.read(arguments, job));
            members.add(new Study.Member(
                    name, Study.folderName(members.size() + 1, name.replaceAll("\\S*/", "")), arguments, null));
        });
        record.settle(first.runOptions());
        record.open(first.name() + "-checkpoints", Map.of("time_unit", first.timeUnit()));

        List<Runner.Result> results = study.run(members);
        // The runs' own results are no inputs to keep.
        CandidateReader reader = new CandidateReader(
                checkpoints,
                record.arguments(),
                new DerivedJob(job, job.directory(), new LocalInputs(job.directory()), job::notice, job::progress));
        Ranking ranking = ranker.apply(IntStream.range(0, results.size())
                .mapToObj(i -> reader.read(members.get(i).name(), results.get(i).folder()))
                .toList());
        study.write("checkpoints.tsv", ranking.nodes);
        study.write("candidates.tsv", ranking.totals());
        Optional<Path> rerun = Optional.empty();
        String text = ranking.text();
        if (record.arguments().has(RERUN) && study.converged()) {
            Study.Member winner = members.get(ranking.best);
            Arguments again = AnalysisOptions.overriding(
                    winner.arguments(),
                    Map.of(AnalysisRequest.CHECKPOINTS, record.arguments().all(CheckpointsCommand.TABLE)));
            // The folder is named after the winner, in case a longer run finds another.
            Runner.Result last = study.run(List.of(new Study.Member(
                            "the best with the checkpoints",
                            "final-" + winner.folder(),
                            again,
                            results.get(ranking.best).folder())))
                    .get(0);
            rerun = Optional.of(last.folder());
            text += "\n" + winner.name() + ", with the checkpoints' bounds as calibrations:\n"
                    + last.report().text();
        }
        return study.finish(ranking.result(rerun), text);
    }

    /** A checkpoint that the tree lacks must be found before the runs, not after them. */
    private void requireCheckpoints(String name, Analysis analysis) {
        Topology topology = analysis.model().topology();
        Map<String, List<String>> named = CandidateReader.namedClades(analysis.settings(), topology);
        Tree tree = Providers.tree(
                job,
                new Source(
                        name,
                        NexusWriter.newick(
                                topology,
                                tip -> NexusWriter.quote(topology.taxa().name(tip)),
                                branch -> 1,
                                node -> "")));
        new CheckpointNodes(
                        checkpoints, "the analysis's tree", named, CandidateReader.placedFossils(analysis.settings()))
                .find(tree, tree.resolve());
    }
}
