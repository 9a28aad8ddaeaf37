package org.varve.domain.samples;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.TextTable;

/**
 * The trees of some files, pooled by taxon name, without their burn-in. Each file is parsed once, into a temporary file,
 * so that the trees need no memory, and every pass sees the same trees of a log that is still growing.
 */
public final class FiledSample implements TreeSample, AutoCloseable {
    public static final Parameter<Boolean> ROOTED =
            Parameter.flag("rooted", "Take the trees as rooted, whatever the files say.");
    public static final Parameter<Boolean> UNROOTED =
            Parameter.flag("unrooted", "Take the trees as unrooted, whatever the files say.");
    public static final Parameter<Boolean> DATED =
            Parameter.flag("dated", "Take the trees as rooted and their lengths as times, even if no tips are level.");

    private static final Pattern ROOTING = Pattern.compile("(?i)&([RU])\\b");

    private final Arguments arguments;
    private final Job job;
    private final TreeSpool spool;
    private final List<Chain.Log> logs = new ArrayList<>();

    /** Where each log's trees start in the spool. */
    private final List<Integer> starts = new ArrayList<>();

    private TreeIndexer indexer = new TreeIndexer(new Taxa(List.of()));
    private boolean rooted;
    private List<Chain> chains = List.of();
    private double[] weights = {};
    private @Nullable Kind kind;

    private FiledSample(Arguments arguments, Job job) {
        this.arguments = arguments;
        this.job = job;
        spool = new TreeSpool(job.inputs().scratch());
    }

    /** Reads the files that paths and globs name, under the arguments' burn-in and the flags of this class. */
    public static FiledSample read(List<String> patterns, Arguments arguments, Job job) {
        if (arguments.has(UNROOTED) && (arguments.has(ROOTED) || arguments.has(DATED))) {
            throw new InputException(
                    "Trees cannot be both --" + (arguments.has(ROOTED) ? ROOTED : DATED).name() + " and --unrooted.",
                    "Give one of the two.");
        }
        List<Path> files = TreeSamples.files(patterns, job);
        FiledSample sample = new FiledSample(arguments, job);
        try {
            for (Path file : files) {
                sample.starts.add(sample.spool.size());
                sample.logs.add(TreeSamples.read(file, job, tree -> sample.add(tree, file)));
            }
            sample.pool();
            return sample;
        } catch (RuntimeException e) {
            sample.close();
            throw e;
        }
    }

    /** A file's first tree says whether its trees are rooted. Later ones can only contradict it by their marks. */
    private long add(Tree tree, Path file) {
        boolean first = spool.size() == starts.get(logs.size());
        boolean hasRoot = stated(tree).orElseGet(() -> first ? looksRooted(tree, file) : rooted);
        if (spool.size() == 0) {
            indexer = new TreeIndexer(tree.taxa());
            rooted = hasRoot;
        } else if (hasRoot != rooted) {
            throw new InputException(
                    "This tree is " + (hasRoot ? "rooted" : "unrooted") + ", but the sample's first tree is not.",
                    "Give --unrooted to pool the trees without their roots.");
        }
        IndexedTree indexed = place(tree);
        spool.add(indexed);
        if (spool.size() % 1000 == 0) {
            job.progress("Reading trees: " + spool.size());
        }
        long[] keys = indexed.cladeKeys();
        long fingerprint = 0;
        for (int node = 0; node < keys.length; node++) {
            fingerprint += CladeKeys.scramble(keys[node] + Float.floatToIntBits((float) indexed.lengths()[node]));
        }
        return fingerprint;
    }

    private Optional<Boolean> stated(Tree tree) {
        return arguments.has(ROOTED) || arguments.has(DATED) || arguments.has(UNROOTED)
                ? Optional.of(!arguments.has(UNROOTED))
                : marked(tree);
    }

    private static Optional<Boolean> marked(Tree tree) {
        Matcher mark = ROOTING.matcher(tree.comment());
        return mark.find() ? Optional.of(mark.group(1).equalsIgnoreCase("R")) : Optional.empty();
    }

    /** PhyloBayes roots the trees of its list wherever its chain happens to, unless it has a clock. */
    private static boolean looksRooted(Tree tree, Path file) {
        return file.toString().matches("(?s).*\\.treelist(?:\\.gz)?")
                ? TreeAges.isUltrametric(tree.resolve())
                : looksRooted(tree);
    }

    private static boolean looksRooted(Tree tree) {
        return tree.nodes().get(tree.nodes().size() - 1).children().size() == 2
                || TreeAges.isUltrametric(tree.resolve());
    }

    private IndexedTree place(Tree tree) {
        return rooted ? indexer.index(tree) : indexer.index(tree).unrooted();
    }

    /** Another tree of the same taxa, in the form that the sample's trees have. */
    public IndexedTree conform(Tree tree) {
        Tree whole = new SampledAncestors().asTips(tree);
        if (rooted && !marked(whole).orElseGet(() -> looksRooted(whole))) {
            throw new InputException(
                    "This tree is unrooted, but the sample's trees are rooted.",
                    "Root it, or mark it [&R] if its root is a polytomy, or give --unrooted.");
        }
        return place(whole);
    }

    private void pool() {
        chains = Chain.of(logs, arguments, job);
        for (Chain.Log log : logs) {
            // One tree is a whole distribution, as when MrBayes lists a topology of probability 1.
            if (isWeighted() && !log.records().isWeighted() && log.records().size() > 1) {
                throw log.head()
                        .location()
                        .error(
                                "These trees have no weights, but those of another file have.",
                                "Give weighted and unweighted files apart.");
            }
        }
        weights = chains.stream()
                .flatMapToDouble(chain -> Arrays.stream(chain.kept())
                        .mapToDouble(logs.get(chain.log()).records()::weight))
                .toArray();
    }

    /** Refuses weighted trees, for work that needs the draws of a chain. */
    public void requireUnweighted() {
        logs.forEach(TreeSamples::requireUnweighted);
    }

    @Override
    public Taxa taxa() {
        return indexer.taxa;
    }

    @Override
    public boolean isRooted() {
        return rooted;
    }

    /** It takes a pass through the trees, so it is found only when it is asked for. */
    @Override
    public Kind kind() {
        if (kind == null) {
            kind = !rooted ? Kind.UNROOTED : areDated() ? Kind.DATED : Kind.ROOTED;
        }
        return kind;
    }

    private boolean areDated() {
        TimeTrees trees = new TimeTrees();
        forEach((tree, number) -> trees.add(tree));
        if (!trees.haveLengths()) {
            if (arguments.has(DATED)) {
                throw new InputException("Some trees lack branch lengths, so they have no ages.", "Leave out --dated.");
            }
            return false;
        }
        boolean dated = arguments.has(DATED) || trees.areDated();
        if (!dated) {
            job.notice(
                    "The trees have no ages: their tips are not level, so their lengths are not taken as times."
                            + " If they are times, give --dated to 'trees summarize'; if the root is arbitrary, give --unrooted.");
        } else if (trees.fossils() > 0) {
            job.notice(trees.fossils() + " of the " + taxa().size()
                    + " tips are older than the youngest. Ages are counted from the youngest tip of each tree.");
        }
        return dated;
    }

    @Override
    public int[] sizes() {
        return chains.stream().mapToInt(chain -> chain.kept().length).toArray();
    }

    @Override
    public boolean isWeighted() {
        return logs.stream().anyMatch(log -> log.records().isWeighted());
    }

    @Override
    public double weight(int number) {
        return weights[number];
    }

    @Override
    public void forEach(ObjIntConsumer<IndexedTree> consumer) {
        int number = 0;
        for (Chain chain : chains) {
            int start = starts.get(chain.log());
            for (int record : chain.kept()) {
                consumer.accept(spool.get(start + record, taxa().size()), number++);
            }
        }
    }

    /** What was used of each chain. */
    public List<Map<String, Object>> files() {
        return Chain.rows(chains);
    }

    /** The same for people. */
    public String text() {
        return TextTable.of(files()).aligned() + "The " + size() + " trees are taken as "
                + (rooted ? "rooted" : "unrooted") + (isWeighted() ? ", and count by their weights" : "") + ".\n";
    }

    @Override
    public void close() {
        spool.close();
    }
}
