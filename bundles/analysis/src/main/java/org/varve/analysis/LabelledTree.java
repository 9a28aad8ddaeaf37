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
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.model.Calibration;
import org.varve.domain.NodeNames;
import org.varve.domain.samples.TreeAges;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A topology, with the calibrations, ties and names that its file writes on its nodes. */
final class LabelledTree {
    private static final Pattern TIE = Pattern.compile("#\\s*(\\d{1,9})");
    private static final Pattern CALIBRATION_START = Pattern.compile("[<>@]|[A-Za-z]\\w*+\\s*+[({]");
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
                            ? "It looks unrooted. Root it on the outgroup, so that the root has two children."
                            : "Resolve it, since this work needs one binary topology.");
        }
    }

    final Location location;

    /** The tree, with any polytomies resolved in an arbitrary way. */
    final Topology topology;

    final List<Polytomy> polytomies = new ArrayList<>();

    /** The internal nodes that the file has. */
    final List<Integer> written = new ArrayList<>();

    /** Whether the file marks the tree as unrooted, or gives it lengths that are no times. */
    final boolean looksUnrooted;

    /** Whether the topology only stands for the many that are sampled. */
    final boolean isExample;

    final List<Calibration> calibrations = new ArrayList<>();
    final Map<String, Integer> names = new LinkedHashMap<>();

    /** The nodes that share each label #k. */
    final Map<String, List<Integer>> ties = new LinkedHashMap<>();

    private final DensityBuilder densities;

    LabelledTree(Source source, Tree tree, DensityBuilder densities) {
        this.densities = densities;
        location = source.location();
        Tree.Resolution resolution = tree.resolve();
        topology = resolution.topology();
        isExample = false;
        looksUnrooted = tree.comment().toUpperCase(Locale.ROOT).contains("&U")
                || (resolution.lengths()[0] >= 0 && !TreeAges.isUltrametric(resolution));
        for (int i = 0; i < tree.nodes().size(); i++) {
            Tree.Node written = tree.nodes().get(i);
            int node = resolution.nodeOf()[i];
            Location at = source.at(written.line());
            int branches = written.children().size();
            if (branches > 2) {
                polytomies.add(new Polytomy(at, branches, describe(node), branches == 3 && node == topology.root()));
            }
            // Annotations such as [&rate=1] belong to other programs.
            String comment = written.comment().startsWith("&") ? "" : written.comment();
            boolean calibrates = comment.matches("(?s).*(?:[<>]\\s*\\.?\\d|#\\d|\\b(?:[BLUG]|S[NT]|S2N)\\s*[({]).*");
            if (written.isTip() && calibrates) {
                throw at.error(
                        "The tip " + describe(node) + " has the calibration " + Spelling.quote(comment) + ".",
                        "Put it after the closing parenthesis of the clade that it dates.");
            }
            if (!written.isTip()) {
                this.written.add(node);
                readLabel(written.label() + (calibrates ? " " + comment : ""), node, at);
            }
        }
    }

    /** An example of the sampled topologies, with the labels of a file whose clades it has. */
    LabelledTree(Topology example, Optional<LabelledTree> file, Location analysis, DensityBuilder densities) {
        this.densities = densities;
        location = file.map(tree -> tree.location).orElse(analysis);
        topology = example;
        isExample = true;
        looksUnrooted = false;
        file.ifPresent(tree -> tree.calibrations.forEach(one -> {
            int node = example.commonAncestor(tree.topology.clade(one.node()));
            calibrations.add(new Calibration(
                    one.clade(), node, node, one.density(), one.expression(), one.bounds(), one.fossils()));
        }));
    }

    InputException tiesRefused() {
        return location.error(
                "Nodes that # labels tie can only be dated on one binary topology, with one substitution model.",
                "Remove the labels for this work.");
    }

    String describe(int node) {
        return "{" + Spelling.list(topology.taxa().names(topology.clade(node))).replace(", ", ",") + "}";
    }

    private void readLabel(String label, int node, Location at) {
        Matcher tie = TIE.matcher(label);
        if (tie.find()) {
            ties.computeIfAbsent(tie.group(1), key -> new ArrayList<>()).add(node);
        }
        String text = tie.replaceFirst("").strip();
        Matcher start = CALIBRATION_START.matcher(text);
        int split = start.find() ? start.start() : text.length();
        String name = text.substring(0, split).strip();
        // A label without letters is a support value.
        boolean named = name.chars().anyMatch(Character::isLetter)
                && !Numbers.isNumber(name)
                && names.putIfAbsent(name, node) == null;
        if (split < text.length()) {
            String clade = named ? name : node == topology.root() ? "root" : NodeNames.spanning(topology, node);
            calibrations.add(calibration(clade, node, text.substring(split), at));
        }
    }

    /** A crown calibration in MCMCTree's notation. */
    Calibration calibration(String clade, int node, String notation, Location at) {
        try {
            DensityBuilder.Built built = densities.build(expression(notation));
            return new Calibration(
                    clade,
                    node,
                    node,
                    built.density(),
                    built.text(),
                    built.bounds(),
                    List.of(new Calibration.Fossil(at, built.text(), Map.of())));
        } catch (InputException e) {
            throw at.error("On the clade " + describe(node) + ": " + e.fault(), e.mend());
        }
    }

    private static String expression(String notation) {
        if (notation.startsWith("@")) {
            throw new InputException(
                    "a fixed age (" + notation + ") is not supported.",
                    "Give narrow bounds instead, such as B(0.99, 1.01).");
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
