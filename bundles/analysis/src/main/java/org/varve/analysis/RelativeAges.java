package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Ancestor;
import org.varve.api.model.RelativeAge;
import org.varve.phylo.Topology;
import org.varve.text.Spelling;

/** Reads the key {@code older}: pairs of named clades, of which the first is the older. */
record RelativeAges(AnalysisInputs read) {
    private static final Pattern TOKEN =
            Pattern.compile("\"([^\"]*+)\"|'([^']*+)'|([\\[\\];])|([^\\s\\[\\];,>][^\\[\\];,>]*+)");
    private static final Pattern NODE = Pattern.compile("(.*?)\\s*\\((stem|crown)\\)", Pattern.CASE_INSENSITIVE);
    private static final String EXAMPLE = "Write older = [[\"Rosids\", \"Bees\"]], or --set 'older=Rosids>Bees'.";

    List<RelativeAge> all() {
        return read.settings
                .find(Settings.OLDER)
                .map(setting -> setting.location()
                        .blame(() -> pairs(setting.values()).stream()
                                .map(pair -> new RelativeAge(node(pair.get(0)), node(pair.get(1)), setting.location()))
                                .distinct()
                                .toList()))
                .orElse(List.of());
    }

    /** Each value is a pair, or a list of pairs in brackets. Two lone names are one pair. */
    static List<List<String>> pairs(List<String> values) {
        List<List<String>> groups = new ArrayList<>();
        for (String value : values) {
            groups.add(new ArrayList<>());
            for (Matcher token = TOKEN.matcher(value); token.find(); ) {
                if (token.group(3) != null) {
                    groups.add(new ArrayList<>());
                } else {
                    int kind = token.group(1) != null ? 1 : token.group(2) != null ? 2 : 4;
                    groups.get(groups.size() - 1).add(token.group(kind).strip());
                }
            }
        }
        groups.removeIf(List::isEmpty);
        if (groups.size() == 2 && groups.get(0).size() == 1 && groups.get(1).size() == 1) {
            return List.of(List.of(groups.get(0).get(0), groups.get(1).get(0)));
        }
        for (List<String> group : groups) {
            if (group.size() != 2) {
                throw new InputException(
                        "older takes pairs of clades, and " + Spelling.quote(String.join(", ", group)) + " is no pair.",
                        EXAMPLE);
            }
        }
        return groups;
    }

    private RelativeAge.Node node(String label) {
        Matcher marked = NODE.matcher(label);
        boolean hasMark = marked.matches();
        String name = hasMark ? marked.group(1) : label;
        boolean stem = hasMark && marked.group(2).equalsIgnoreCase("stem");
        BitSet taxa = clade(name).or(() -> calibrated(name)).orElseThrow(() -> unknown(name));
        if (taxa.isEmpty() || (taxa.cardinality() == 1 && !stem)) {
            throw new InputException(
                    "older names the crown of " + Spelling.quote(name) + ", which has "
                            + (taxa.isEmpty() ? "no taxon" : "one taxon") + " here, and so no node.",
                    taxa.isEmpty()
                            ? "Remove the pair, or exclude fewer taxa."
                            : "Write '" + name + " (stem)' for the node at which it parts from its sister.");
        }
        return new RelativeAge.Node(name, new Ancestor(taxa, stem));
    }

    private Map<String, BitSet> labelled() {
        Map<String, BitSet> labelled = new LinkedHashMap<>();
        read.tree.ifPresent(tree -> tree.names.forEach((name, node) -> labelled.put(name, tree.topology.clade(node))));
        return labelled;
    }

    private Optional<BitSet> clade(String name) {
        Optional<BitSet> declared = read.names.named(name);
        if (declared.isPresent() && !declared.get().isEmpty() && read.isFixed()) {
            Topology topology = read.tree.orElseThrow().topology;
            BitSet others = topology.clade(topology.commonAncestor(declared.get()));
            others.andNot(declared.get());
            if (!others.isEmpty()) {
                throw new InputException(
                        "older names " + Spelling.quote(name)
                                + ", whose taxa are no clade in the tree: their common ancestor also leads to "
                                + Spelling.list(read.taxa.names(others)) + ".",
                        "Add those to the clade, or correct the tree.");
            }
        }
        return declared.or(() -> Optional.ofNullable(labelled().get(name)));
    }

    /** A row's clade, whether or not its fossil is left out; else the root, or one taxon. */
    private Optional<BitSet> calibrated(String name) {
        Optional<BitSet> ofRow = read.rows.stream()
                .filter(row -> row.clade().equals(name) && !row.taxa().isEmpty())
                .map(FossilRow::taxa)
                .findFirst();
        Optional<Setting> moves = read.settings.find(AnalysisRequest.PLACE);
        if (ofRow.isPresent() && moves.isPresent() && FossilEdits.givesOtherTaxa(moves.get(), name)) {
            throw new InputException(
                    "older names " + Spelling.quote(name)
                            + ", a row of the calibration table that place gives other taxa.",
                    "Define the clade under [clades], so that its relative age stays where it is.");
        }
        BitSet taxa = new BitSet();
        if (name.equals("root")
                || read.rows.stream().anyMatch(row -> row.clade().equals(name))) {
            taxa.set(0, read.taxa.size());
        } else if (read.taxa.indexOf(name) >= 0) {
            taxa.set(read.taxa.indexOf(name));
        }
        return ofRow.or(() -> Optional.of(taxa).filter(some -> !some.isEmpty()));
    }

    private InputException unknown(String name) {
        Set<String> known = new TreeSet<>(read.names.declared().keySet());
        known.addAll(labelled().keySet());
        read.rows.forEach(row -> known.add(row.clade()));
        return new InputException(
                "older names " + Spelling.quote(name) + ", which is no clade of the analysis.",
                Spelling.nearest(name, known)
                        .map(near -> "Did you mean " + Spelling.quote(near) + "?")
                        .orElse("Define it under [clades], or label its node in the tree."));
    }
}
