package org.varve.domain.samples;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.runs.OutputFolders;
import org.varve.text.Json;

/**
 * One chain of a sample, without its burn-in.
 *
 * @param log which of the logs holds it
 * @param kept the numbers of its records in that log
 */
public record Chain(int log, int[] kept, Use use) {
    /** A file that has been read, with its first characters. */
    public record Log(Path file, Source head, LogRecords records) {}

    /**
     * What was used of a file.
     *
     * @param chain which part of the file, if it holds several chains
     * @param burnin as a share
     */
    public record Use(String file, Optional<String> chain, int read, double burnin, int used) {
        public String name() {
            return file + chain.map(part -> " (" + part + ")").orElse("");
        }
    }

    /** The chains of some logs, in their order, each once. */
    public static List<Chain> of(List<Log> logs, Arguments arguments, Job job) {
        logs.forEach(log -> UnfinishedRun.warn(log, job));
        List<Chain> chains = new ArrayList<>();
        List<long[]> fingerprints = new ArrayList<>();
        for (int i = 0; i < logs.size(); i++) {
            Log log = logs.get(i);
            String file = OutputFolders.display(job, log.file);
            Burnin burnin = burnin(log, arguments);
            for (LogRecords.Run run : log.records.runs(notice -> job.notice(file + ": " + notice))) {
                int read = run.records().length;
                int dropped = burnin.dropped(read, log.head.location());
                double share = burnin.count() > 0 ? (double) dropped / read : burnin.share();
                chains.add(new Chain(
                        i,
                        Arrays.copyOfRange(run.records(), dropped, read),
                        new Use(
                                file,
                                Optional.of(run.name()).filter(name -> !name.isEmpty()),
                                read,
                                share,
                                read - dropped)));
                fingerprints.add(log.records.fingerprints(run));
            }
        }
        return chains.size() == 1 ? chains : withoutCopies(chains, fingerprints, job);
    }

    /** One row per chain. */
    public static List<Map<String, Object>> rows(List<Chain> chains) {
        return Json.rows(chains.stream().map(Chain::use).toList());
    }

    /** Varve's own files start after warm-up. */
    private static Burnin burnin(Log log, Arguments arguments) {
        String text = log.head.text();
        // BEAST's logs may have the same first columns as Varve's, but have comments above them, and other names.
        boolean own = text.startsWith("#NEXUS\n[Varve")
                || (text.startsWith("state\tposterior\tprior\tlikelihood")
                        && log.head.name().matches("(?s)(?:.*/)?chain-\\d+\\.log(?:\\.gz)?"));
        Burnin burnin = arguments
                .find(Burnin.OPTION)
                .orElse(own || log.records.size() == 1 || log.records.isWeighted() ? Burnin.NONE : Burnin.USUAL);
        if (log.records.isRanked() && !burnin.equals(Burnin.NONE)) {
            throw log.head
                    .location()
                    .error(
                            "The trees stand in the order of their weights, so a burn-in would drop the most probable.",
                            "Leave out --burnin.");
        }
        return burnin;
    }

    private static List<Chain> withoutCopies(List<Chain> chains, List<long[]> fingerprints, Job job) {
        Map<Integer, Copies> originals = new LinkedHashMap<>();
        List<Integer> longestFirst = IntStream.range(0, chains.size())
                .boxed()
                .sorted(Comparator.comparingInt(i -> -chains.get(i).use.read))
                .toList();
        for (int i : longestFirst) {
            Copies candidate = new Copies(fingerprints.get(i));
            Copies.Verdict verdict = Copies.Verdict.DISTINCT;
            for (Map.Entry<Integer, Copies> original : originals.entrySet()) {
                verdict = original.getValue().of(candidate);
                if (verdict != Copies.Verdict.DISTINCT) {
                    job.notice(chains.get(i).use.name() + " has the same draws as "
                            + chains.get(original.getKey()).use.name()
                            + (verdict == Copies.Verdict.COPY
                                    ? ", and is left out: two copies of one chain are not two chains. Did the runs have the same seed?"
                                    : ". They vary too little to show that one is a copy, so both count."));
                    break;
                }
            }
            if (verdict != Copies.Verdict.COPY) {
                originals.put(i, candidate);
            }
        }
        return originals.keySet().stream().sorted().map(chains::get).toList();
    }
}
