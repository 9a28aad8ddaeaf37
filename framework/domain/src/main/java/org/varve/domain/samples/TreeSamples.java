package org.varve.domain.samples;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;

/** Streams the trees of a file that may be large, gzipped, or still growing. */
public final class TreeSamples {
    private static final int HEAD = 1 << 15;

    private TreeSamples() {}

    /** The first characters of a file, by which its kind is told. */
    public static Source head(Path file, Job job) {
        try (BufferedReader text = job.inputs().open(file)) {
            StringBuilder head = new StringBuilder();
            try {
                for (int c = text.read(); c >= 0 && head.length() < HEAD; c = text.read()) {
                    head.append((char) c);
                }
            } catch (EOFException e) {
                // A gzip stream that was cut still has its start.
            }
            return new Source(file.toString(), head.toString());
        } catch (IOException e) {
            throw new Location(file.toString(), 0)
                    .error("The file cannot be read (" + e.getMessage() + ").", "Check that it is whole.");
        }
    }

    public static boolean holdsTrees(Source head, Job job) {
        return job.installed(TreeFormat.class).stream().anyMatch(format -> Providers.recognises(format, head, job));
    }

    /**
     * Passes on every complete tree, with its sampled ancestors as tips, and warns of records that are cut short.
     *
     * @param consumer returns a fingerprint of what it keeps
     */
    public static Chain.Log read(Path file, Job job, ToLongFunction<Tree> consumer) {
        Source head = head(file, job);
        TreeFormat format = Providers.format(job, TreeFormat.class, head, "a tree file");
        LogRecords records = new LogRecords();
        SampledAncestors ancestors = new SampledAncestors();
        List<InputException> cuts = new ArrayList<>();
        try (BufferedReader text = job.inputs().open(file)) {
            format.stream(
                    file.toString(),
                    text,
                    tree -> {
                        cuts.forEach(cut -> job.notice(cut.location().orElseGet(head::location)
                                + ": a tree breaks off, as when a run is killed and resumed, and is left out."));
                        cuts.clear();
                        Location at = head.at(tree.nodes().get(0).line());
                        double weight = at.blame(() -> TreeWeights.of(tree));
                        if (weight > 0) {
                            long fingerprint = at.blame(() -> consumer.applyAsLong(ancestors.asTips(tree)));
                            records.add(
                                    tree.origin().state(),
                                    tree.origin().replicate(),
                                    weight,
                                    fingerprint + Double.hashCode(weight));
                        }
                        return true;
                    },
                    cuts::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (records.size() == 0) {
            throw !cuts.isEmpty()
                    ? cuts.get(0)
                    : head.location()
                            .error(
                                    "The file holds no tree, or none with a weight above 0.",
                                    "Give Newick, or NEXUS with a trees block.");
        }
        cuts.forEach(cut -> job.notice(cut.location().orElseGet(head::location)
                + ": the file is cut short, and its END is missing. " + cut.fault() + " The " + records.size()
                + " complete trees are used."));
        ancestors.notices().forEach(notice -> job.notice(file + ": " + notice));
        return new Chain.Log(file, head, records);
    }

    /** Refuses weighted trees, for work that needs the draws of a chain. */
    public static void requireUnweighted(Chain.Log log) {
        if (log.records().isWeighted()) {
            throw log.head()
                    .location()
                    .error(
                            "The trees have weights, but this work needs the draws of a chain.",
                            "Give the sampler's own tree log, such as MrBayes's .t files.");
        }
    }

    /** The files that some paths and globs name: at least one, and none twice. */
    public static List<Path> files(List<String> patterns, Job job) {
        List<Path> files = patterns.stream()
                .flatMap(pattern -> job.inputs().expand(job.directory(), pattern).stream())
                .toList();
        if (files.isEmpty()) {
            throw new InputException("No file is given.", "Name one or more, such as chain-1.trees chain-2.trees.");
        }
        Set<Path> seen = new HashSet<>();
        for (Path file : files) {
            if (!seen.add(file.normalize())) {
                throw new Location(file.toString(), 0)
                        .error("The file is named twice, which would count its draws twice.", "Name it once.");
            }
        }
        return files;
    }
}
