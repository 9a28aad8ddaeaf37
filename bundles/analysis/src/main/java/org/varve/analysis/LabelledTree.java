package org.varve.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.domain.NodeNames;
import org.varve.domain.samples.TreeAges;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A topology, with the calibrations, ties and names that its file writes on its nodes. */
final class LabelledTree {
    private static final Pattern BOUND = Pattern.compile("\\s*([<>])\\s*(" + Numbers.DECIMAL + ")\\s*");

    /**
     * A node with three or more children.
     *
     * @param isBasal whether it is a root with just three, as an unrooted tree has
     */
    record Polytomy(Location location, int branches, String clade, boolean isBasal) {
        InputException refusal() {
            return location.error(
                    "The tree has a polytomy: " + branches + " branches meet at the ancestor of " + clade + ".",
                    isBasal
                            ? "It looks unrooted. Root it: name the outgroup with outgroup = \"TAXA\" or --set outgroup=TAXA."
                            : "Resolve it, since this work needs one binary topology.");
        }
    }

    final Location location;

    /** The tree, with any polytomies resolved in an arbitrary way. */
    final Topology topology;

    final List<Polytomy> polytomies = new ArrayList<>();

    /** The internal nodes that the file has. */
    final List<Integer> written = new ArrayList<>();

    /** Whether the file looks unrooted, and no outgroup has rooted it. */
    final boolean looksUnrooted;

    /** Whether the file itself says so. */
    final boolean markedUnrooted;

    /** Whether the topology only stands for the many that are sampled. */
    final boolean isExample;

    final List<Calibration> calibrations = new ArrayList<>();
    final Map<String, Integer> names = new LinkedHashMap<>();

    /** The nodes that share each label #k. */
    final Map<String, List<Integer>> ties = new LinkedHashMap<>();

    private final DensityBuilder densities;

    LabelledTree(Source source, Tree tree, boolean looksUnrooted, DensityBuilder densities, Job job) {
        this.densities = densities;
        location = source.location();
        Tree.Resolution resolution = tree.resolve();
        topology = resolution.topology();
        isExample = false;
        this.looksUnrooted = looksUnrooted;
        markedUnrooted = looksUnrooted && isMarkedUnrooted(tree);
        List<String> unused = new ArrayList<>();
        for (int i = 0; i < tree.nodes().size(); i++) {
            Tree.Node written = tree.nodes().get(i);
            int node = resolution.nodeOf()[i];
            Location at = source.at(written.line());
            int branches = written.children().size();
            if (branches > 2) {
                polytomies.add(new Polytomy(at, branches, describe(node), branches == 3 && node == topology.root()));
            }
            NodeLabel label = read(written.isTip() ? "" : written.label(), written.comment(), node, at);
            label.unused().forEach(text -> unused.add(Spelling.quote(text) + " on " + describe(node)));
            if (written.isTip() && label.bearsOnAge()) {
                throw at.error(
                        "The tip " + describe(node) + " has the calibration " + Spelling.quote(written.comment()) + ".",
                        "Put it after the closing parenthesis of the clade that it dates.");
            }
            if (!written.isTip()) {
                this.written.add(node);
                apply(label, node, at);
            }
        }
        topology.taxa().names().stream()
                .filter(name -> name.matches(".* [#$]\\d+"))
                .findFirst()
                .ifPresent(
                        name -> job.notice(
                                location + ": the mark at the end of " + Spelling.quote(name)
                                        + " is taken as part of the tip's name. If it is one of codeml's branch labels, remove them all."));
        if (!unused.isEmpty()) {
            job.notice(location + ": " + unused.size() + " annotations may give ages, and are not used. The first is "
                    + unused.get(0)
                    + ". Calibrations are labels such as 'B(0.2, 0.35)', and every tip counts as of today.");
        }
    }

    /** Whether a file marks its tree as unrooted, or gives it lengths that are no times. */
    static boolean looksUnrooted(Tree tree) {
        Tree.Resolution resolution = tree.resolve();
        return isMarkedUnrooted(tree) || (resolution.lengths()[0] >= 0 && !TreeAges.isUltrametric(resolution));
    }

    private static boolean isMarkedUnrooted(Tree tree) {
        return tree.comment().toUpperCase(Locale.ROOT).contains("&U");
    }

    /** What an internal node of a file says. */
    static NodeLabel label(Source source, Tree.Node node, DensityBuilder densities) {
        return source.at(node.line()).blame(() -> NodeLabel.read(node.label(), node.comment(), densities::knows));
    }

    /** A node with one child, as taxonomies have for a monotypic group, has no age of its own. */
    static void reportWaypoints(Source source, Tree tree, DensityBuilder densities, Job job) {
        List<String> names = new ArrayList<>();
        for (Tree.Waypoint point : tree.waypoints()) {
            Location at = source.at(point.line());
            NodeLabel label = at.blame(() -> NodeLabel.read(point.label(), point.comment(), densities::knows));
            if (label.bearsOnAge()) {
                throw at.error(
                        "The label " + Spelling.quote(point.label() + point.comment())
                                + " is on a node with only one child.",
                        "Move it to a node with two children.");
            }
            names.add(label.name());
        }
        names.removeIf(String::isEmpty);
        if (!names.isEmpty()) {
            job.notice(source.name() + ": nodes with only one child are collapsed, and their names are not used: "
                    + Spelling.list(names) + ".");
        }
    }

    /** An example of the sampled topologies, with the labels of a file whose clades it has. */
    LabelledTree(Topology example, Optional<LabelledTree> file, Location analysis, DensityBuilder densities) {
        this.densities = densities;
        location = file.map(tree -> tree.location).orElse(analysis);
        topology = example;
        isExample = true;
        looksUnrooted = false;
        markedUnrooted = false;
        file.ifPresent(tree -> {
            calibrations.addAll(tree.calibrations);
            tree.ties.forEach((label, nodes) -> ties.put(
                    label,
                    nodes.stream()
                            .map(node -> example.commonAncestor(tree.topology.clade(node)))
                            .toList()));
        });
    }

    String describe(int node) {
        return "{" + Spelling.list(topology.taxa().names(topology.clade(node))).replace(", ", ",") + "}";
    }

    private NodeLabel read(String label, String comment, int node, Location at) {
        try {
            return NodeLabel.read(label, comment, densities::knows);
        } catch (InputException e) {
            throw onClade(node, at, e);
        }
    }

    private InputException onClade(int node, Location at, InputException fault) {
        return at.error("On the clade " + describe(node) + ": " + fault.fault(), fault.mend());
    }

    private void apply(NodeLabel label, int node, Location at) {
        if (!label.tie().isEmpty()) {
            ties.computeIfAbsent(label.tie(), key -> new ArrayList<>()).add(node);
        }
        boolean named = !label.name().isEmpty() && names.putIfAbsent(label.name(), node) == null;
        if (!label.calibration().isEmpty()) {
            String clade = named ? label.name() : node == topology.root() ? "root" : NodeNames.spanning(topology, node);
            calibrations.add(calibration(clade, node, label.calibration(), at));
        }
    }

    /** A crown calibration in MCMCTree's notation. */
    Calibration calibration(String clade, int node, String notation, Location at) {
        try {
            DensityBuilder.Built built = densities.build(expression(notation));
            return new Calibration(
                    clade,
                    Ancestor.of(topology, node),
                    built.density(),
                    built.text(),
                    built.bounds(),
                    List.of(new Calibration.Fossil(at, built.text(), Map.of())));
        } catch (InputException e) {
            throw onClade(node, at, e);
        }
    }

    private static String expression(String notation) {
        if (notation.startsWith("@")) {
            return "fixed(" + notation.substring(1).strip() + ")";
        }
        if (!notation.startsWith("<") && !notation.startsWith(">")) {
            return notation;
        }
        Map<String, String> bounds = new HashMap<>();
        Matcher bound = BOUND.matcher(notation);
        for (int next = 0; next < notation.length(); next = bound.end()) {
            if (!bound.region(next, notation.length()).lookingAt()
                    || bounds.put(bound.group(1), bound.group(2)) != null) {
                throw new InputException(
                        Spelling.quote(notation) + " is not a calibration.", "Write '>0.2', '<0.35' or '>0.2<0.35'.");
            }
        }
        String min = bounds.get(">");
        String max = bounds.get("<");
        if (min == null || max == null) {
            return min == null ? "U(" + max + ")" : "L(" + min + ")";
        }
        if (Numbers.parse(min) > Numbers.parse(max)) {
            throw new InputException(
                    "the minimum " + min + " exceeds the maximum " + max + ".",
                    "Did you mean '>" + max + "<" + min + "'?");
        }
        return "B(" + min + ", " + max + ")";
    }
}
