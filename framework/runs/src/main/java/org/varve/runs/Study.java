package org.varve.runs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Runner;
import org.varve.statistics.Seeds;
import org.varve.text.Inline;
import org.varve.text.Json;
import org.varve.text.TextTable;

/** A command that is made of several runs, each in its own folder inside the command's. */
public final class Study {
    /**
     * One of the runs.
     *
     * @param name how messages call it
     * @param fitFrom the folder of a finished run whose fit it reuses
     */
    public record Member(
            String name,
            String folder,
            Arguments arguments,
            @Nullable Path fitFrom) {}

    private final RunRecord record;
    private final long start = System.nanoTime();
    /** Why each part that did not converge did not, by its name. */
    private final Map<String, String> unconverged = Collections.synchronizedMap(new TreeMap<>());

    /** The peaks and the far-fetched ages that each run found, by its name. */
    private final Map<String, List<String>> findings = Collections.synchronizedMap(new TreeMap<>());

    /** What run.json says of any study, beside the fields of its own result. */
    private record Ending(@Inline Record result, List<String> unmet, List<String> findings) {}

    private record Outcome(
            Path folder,
            long seed,
            boolean converged,
            @Inline Ending ending) {}

    private record Marked(@Inline Record row, boolean converged) {}

    public Study(RunRecord record) {
        this.record = record;
    }

    /** A folder's name for the member with this number. Users' text reaches it only as letters and digits. */
    public static String folderName(int number, String name) {
        String safe = name.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
        return number + "-" + safe.substring(0, Math.min(40, safe.length()));
    }

    /** Runs or resumes the members side by side. The one in the folder "all" has the study's own seed, as a plain run would. */
    public List<Runner.Result> run(List<Member> members) {
        Job job = record.job();
        Arguments options = record.arguments();
        Executor executor = RunOptions.executor(options, job);
        executor.delegate(
                () -> members.stream().map(this::task).toList(), options, new Deadline(options, start)::isPast, job);
        return executor.run(
                IntStream.range(0, members.size())
                        .<Supplier<Runner.Result>>mapToObj(i -> () -> run(
                                members.get(i),
                                (members.size() > 1 ? "Run " + (i + 1) + " of " + members.size() + ", " : "")
                                        + members.get(i).name()))
                        .toList(),
                RunOptions.threads(options));
    }

    private Runner.Result run(Member member, String label) {
        record.job().proceed();
        Arguments arguments = member.arguments()
                .only(AnalysisOptions.ALL)
                .orElse(record.arguments().only(RunOptions.ALL))
                .with(RunOptions.EXECUTOR, List.of("local"));
        Runner.Result result = Providers.only(record.job(), Runner.class)
                .date(
                        record.folder().resolve(member.folder()),
                        RunOptions.withChoices(
                                withSeedAndTime(arguments, member), record.job().choices()),
                        member.fitFrom(),
                        DerivedJob.part(record.job(), label));
        note(member.name(), result.report().converged(), result.verdict());
        findings.put(member.name(), result.findings());
        return result;
    }

    private Executor.Task task(Member member) {
        Path folder = record.folder().resolve(member.folder());
        int ess = record.arguments().find(RunOptions.ESS).orElse(RunOptions.USUAL_ESS);
        boolean done = Files.exists(folder.resolve(RunRecord.FILE))
                && RunRecord.manifest(folder).get("result") instanceof Map<?, ?> result
                && Boolean.TRUE.equals(result.get("converged"))
                && result.get("lowest_ess") instanceof Number lowest
                && lowest.doubleValue() >= ess;
        return new Executor.Task(
                member.folder() + " to " + ess,
                done,
                () -> run(member, member.name()),
                copy -> Folders.move(copy.apply(folder), folder));
    }

    private Arguments withSeedAndTime(Arguments arguments, Member member) {
        long seed = arguments.require(RunOptions.SEED);
        Arguments seeded = arguments.with(
                RunOptions.SEED,
                List.of(Long.toString(
                        member.folder().equals("all")
                                ? seed
                                : Seeds.stream(seed, member.folder()).nextInt(1, 1_000_000_000))));
        return new Deadline(arguments, start).passOn(seeded);
    }

    /** Records how a part of the work ended that only time can stop. */
    public void note(String part, boolean converged) {
        note(part, converged, "the time ran out.");
    }

    /** Records how one part of the work ended, with the sentence that says why if it did not converge. */
    public void note(String part, boolean converged, String verdict) {
        if (!converged) {
            unconverged.put(part, verdict.replaceFirst("^NOT CONVERGED: ", ""));
        }
    }

    public boolean converged() {
        return unconverged.isEmpty();
    }

    /** Writes a table, with a column that says whether every run converged. */
    public void write(String file, List<? extends Record> rows) {
        if (!rows.isEmpty()) {
            SafeFiles.replace(
                    record.folder().resolve(file),
                    TextTable.ofRecords(rows.stream()
                                    .map(row -> new Marked(row, converged()))
                                    .toList())
                            .tsv());
        }
    }

    /** Records the result, and reports it with where it is and whether it can be relied on. */
    public Report finish(Record result, String text) {
        Ending ending = new Ending(
                result,
                unconverged.entrySet().stream()
                        .map(part -> "in " + part.getKey() + ", " + part.getValue())
                        .toList(),
                findings.entrySet().stream()
                        .flatMap(run -> run.getValue().stream().map(finding -> "In " + run.getKey() + ": " + finding))
                        .toList());
        record.finish(converged(), Json.of(ending));
        Stream<String> warning = Stream.concat(
                ending.unmet.stream().map(part -> "NOT CONVERGED: " + part),
                Stream.of("Do not rely on these figures. Go on with: varve resume " + record.shownFolder()));
        return new Report(
                Json.of(new Outcome(record.folder(), record.arguments().require(RunOptions.SEED), converged(), ending)),
                Stream.of(
                                Stream.of(text),
                                ending.findings.stream(),
                                converged() ? Stream.<String>of() : warning,
                                Stream.of("Results are in " + record.shownFolder()))
                        .flatMap(lines -> lines)
                        .collect(Collectors.joining("\n", "", "\n")),
                converged());
    }

    /** What run.json says of the analysis from which a study's runs derive. */
    public static Map<String, Object> describe(Analysis analysis) {
        record Description(String timeUnit, Map<String, Object> settings) {}
        return Json.of(new Description(analysis.timeUnit(), analysis.settings()));
    }
}
