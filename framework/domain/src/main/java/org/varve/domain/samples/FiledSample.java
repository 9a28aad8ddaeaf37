package org.varve.domain.samples;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.runs.OutputFolders;
import org.varve.text.Json;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/**
 * The trees of some files, pooled by taxon name, without their burn-in. Each file is parsed once, into a temporary file,
 * so that memory does not grow with the sample, and every pass sees the same trees of a log that is still growing.
 */
public final class FiledSample implements TreeSample, AutoCloseable {
    public static final Parameter<Boolean> ROOTED =
            Parameter.flag("rooted", "Take the trees as rooted, whatever the files say.");
    public static final Parameter<Boolean> UNROOTED =
            Parameter.flag("unrooted", "Take the trees as unrooted, whatever the files say.");

    /** One file's part of the sample. */
    public record Part(String file, int trees, double burnin, int dropped) {}

    private final List<Part> parts = new ArrayList<>();
    private final TreeSpool spool;
    private final Map<String, Integer> tipOfLabel = new HashMap<>();
    private Taxa taxa = new Taxa(List.of());
    private Kind kind = Kind.DATED;

    private FiledSample(Path scratch) {
        spool = new TreeSpool(scratch);
    }

    /** Reads the files that paths and globs name, under the arguments' {@code --burnin}, {@code --rooted} and {@code --unrooted}. */
    public static FiledSample read(List<String> patterns, Arguments arguments, Job job) {
        if (arguments.has(ROOTED) && arguments.has(UNROOTED)) {
            throw new InputException("Trees cannot be both --rooted and --unrooted.", "Give one of the two.");
        }
        List<Path> files = TreeSamples.files(patterns, job);
        FiledSample sample = new FiledSample(job.inputs().scratch());
        try {
            files.forEach(file -> sample.add(file, arguments, job));
            return sample;
        } catch (RuntimeException e) {
            sample.close();
            throw e;
        }
    }

    private void add(Path file, Arguments arguments, Job job) {
        int before = spool.size();
        Source head = TreeSamples.head(file, job);
        TreeSamples.forEach(file, job, tree -> {
            Location at = head.at(tree.nodes().get(0).line());
            if (spool.size() == before) {
                adopt(tree, arguments, at);
            }
            spool.add(at.blame(() -> index(tree)));
            if (spool.size() % 1000 == 0) {
                job.progress("Reading trees: " + spool.size());
            }
        });
        int trees = spool.size() - before;
        double burnin = TreeSamples.burnin(arguments, head, trees);
        parts.add(new Part(OutputFolders.display(job, file), trees, burnin, TreeSamples.dropped(burnin, trees)));
    }

    /** A file's first tree says what its trees are. */
    private void adopt(Tree tree, Arguments arguments, Location at) {
        String marks = tree.comment().toUpperCase(Locale.ROOT);
        boolean dated = TreeAges.isDated(tree.resolve());
        boolean binaryRoot =
                tree.nodes().get(tree.nodes().size() - 1).children().size() == 2;
        boolean rooted = arguments.has(ROOTED)
                || (!arguments.has(UNROOTED)
                        && !marks.matches("(?s).*&U\\b.*")
                        && (marks.matches("(?s).*&R\\b.*") || binaryRoot || TreeAges.isUltrametric(tree.resolve())));
        if (!parts.isEmpty() && rooted != isRooted()) {
            throw at.error(
                    "These trees are " + (rooted ? "rooted" : "unrooted") + ", but those of "
                            + parts.get(0).file() + " are not.",
                    "Give --unrooted to pool them without their roots.");
        }
        kind = !rooted ? Kind.UNROOTED : dated && kind == Kind.DATED ? Kind.DATED : Kind.ROOTED;
        taxa = parts.isEmpty() ? tree.taxa() : taxa;
    }

    private IndexedTree index(Tree tree) {
        List<Tree.Node> nodes = tree.nodes();
        int tips = 0;
        int[] indices = new int[nodes.size()];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = nodes.get(i).isTip()
                    ? tipOfLabel.computeIfAbsent(nodes.get(i).label(), this::tip)
                    : taxa.size() + i - tips;
            tips += nodes.get(i).isTip() ? 1 : 0;
        }
        if (tips < taxa.size()) {
            Taxa own = tree.taxa();
            throw new InputException(
                    "The tree lacks taxa that the first one has: "
                            + Spelling.list(taxa.names().stream()
                                    .filter(name -> own.indexOf(name) < 0)
                                    .toList()) + ".",
                    "Pool only trees with the same taxa.");
        }
        double perUnit = TreeAges.lengthPerUnit(tree);
        IndexedTree indexed = new IndexedTree(tips, new int[indices.length], new double[indices.length]);
        for (int i = 0; i < indices.length; i++) {
            indexed.lengths()[indices[i]] = nodes.get(i).length() / perUnit;
            for (int child : nodes.get(i).children()) {
                indexed.parents()[indices[child]] = indices[i];
            }
        }
        indexed.parents()[indexed.root()] = -1;
        indexed.lengths()[indexed.root()] = 0;
        return isRooted() ? indexed : indexed.unrooted();
    }

    private int tip(String label) {
        if (taxa.indexOf(label) < 0) {
            throw new InputException(
                    "The tree has the taxon " + Spelling.quote(label) + ", which the first tree lacks.",
                    Spelling.nearest(label, taxa.names())
                                    .map(near -> "Did you mean " + Spelling.quote(near) + "? ")
                                    .orElse("")
                            + "Pool only trees with the same taxa.");
        }
        return taxa.indexOf(label);
    }

    @Override
    public Taxa taxa() {
        return taxa;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public int[] sizes() {
        return parts.stream().mapToInt(part -> part.trees - part.dropped).toArray();
    }

    @Override
    public void forEach(ObjIntConsumer<IndexedTree> consumer) {
        Supplier<IndexedTree> reader = spool.reader(taxa.size());
        int number = 0;
        for (Part part : parts) {
            for (int i = 0; i < part.trees; i++) {
                IndexedTree tree = reader.get();
                if (i >= part.dropped) {
                    consumer.accept(tree, number++);
                }
            }
        }
    }

    /** What was used of each file. */
    public List<Map<String, Object>> files() {
        return parts.stream()
                .map(part -> Json.object(
                        "file",
                        part.file,
                        "read",
                        part.trees,
                        "burnin",
                        part.burnin,
                        "used",
                        part.trees - part.dropped))
                .toList();
    }

    /** The same for people. */
    public String text() {
        return TextTable.of(files()).aligned() + "The " + size() + " trees are taken as "
                + (isRooted() ? "rooted" : "unrooted") + ".\n";
    }

    @Override
    public void close() {
        spool.close();
    }
}
