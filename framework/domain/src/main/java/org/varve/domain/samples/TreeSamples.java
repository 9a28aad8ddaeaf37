package org.varve.domain.samples;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Streams the trees of a file that may be large, gzipped, or still growing. */
public final class TreeSamples {
    public static final Parameter<Double> BURNIN = Parameter.option(
            "burnin",
            "FRACTION",
            "The share of each sample to drop from its start. Default: 0 for Varve's files and for one tree, otherwise 0.25.",
            text -> {
                double fraction = Numbers.parse(text);
                if (fraction < 0 || fraction >= 1) {
                    throw new InputException(
                            Spelling.quote(text) + " is no fraction of a sample.",
                            "Give one from 0 to below 1, such as 0.25.");
                }
                return fraction;
            });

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

    /** Passes on every complete tree, and warns of a record that is cut short. */
    public static void forEach(Path file, Job job, Consumer<Tree> consumer) {
        TreeFormat format = Providers.format(job, TreeFormat.class, head(file, job), "a tree file");
        int[] count = {0};
        try (BufferedReader text = job.inputs().open(file)) {
            format.stream(
                    file.toString(),
                    text,
                    tree -> {
                        count[0]++;
                        consumer.accept(tree);
                        return true;
                    },
                    fault -> {
                        if (count[0] == 0) {
                            throw fault;
                        }
                        job.notice(fault.location().map(Location::toString).orElse(file.toString())
                                + ": the file is cut short, and its END is missing. " + fault.fault() + " The "
                                + count[0] + " complete trees are used.");
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (count[0] == 0) {
            throw new Location(file.toString(), 0)
                    .error("The file holds no tree.", "Give Newick, or NEXUS with a trees block.");
        }
    }

    /** The burn-in for a file with so many records. Varve's own files start after warm-up. */
    public static double burnin(Arguments arguments, Source head, int records) {
        // BEAST's logs may have the same first columns as Varve's, but have comments above them, and other names.
        boolean own = head.text().startsWith("#NEXUS\n[Varve")
                || (head.text().startsWith("state\tposterior\tprior\tlikelihood")
                        && head.name().matches("(?s)(?:.*/)?chain-\\d+\\.log(?:\\.gz)?"));
        return arguments.find(BURNIN).orElse(records == 1 || own ? 0 : 0.25);
    }

    /** How many records a burn-in drops. The slack keeps 0.29 of 100 from rounding down to 28. */
    public static int dropped(double burnin, int records) {
        return Math.min(records - 1, (int) (burnin * records + 1e-9));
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
