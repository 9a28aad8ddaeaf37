package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.phylo.Topology;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Puts the rows of a calibration table on a topology's nodes, and mixes competing first records. */
record CalibrationPlacer(Topology topology, DensityBuilder densities) {
    List<Calibration> place(List<FossilRow> rows) {
        Map<List<Object>, List<FossilRow>> groups = new LinkedHashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(List.of(row.clade(), row.stem()), key -> new ArrayList<>())
                .add(row));
        return groups.values().stream().map(this::calibration).toList();
    }

    private Calibration calibration(List<FossilRow> rows) {
        FossilRow first = rows.get(0);
        int node = node(first);
        for (FossilRow row : rows.subList(1, rows.size())) {
            String both = "The calibration " + row.label() + " is also on line "
                    + first.location().line();
            if (node(row) != node || crown(row) != crown(first)) {
                throw row.location().error(both + ", with other taxa.", "Give different clades different names.");
            }
            if (Double.isNaN(row.weight()) || Double.isNaN(first.weight())) {
                throw row.location()
                        .error(
                                both + ", so the two are competing first records, but not both have a weight.",
                                "Give each a weight, such as 1, or keep only the oldest sure fossil.");
            }
        }
        DensityBuilder.Built density = rows.size() == 1
                ? first.density()
                : densities.build(rows.stream()
                        .map(row -> Numbers.exact(row.weight()) + ": "
                                + row.density().text())
                        .collect(Collectors.joining(", ", "mixture(", ")")));
        List<DensityBuilder.Built> parts = density.parts().isEmpty() ? List.of(density) : density.parts();
        List<Calibration.Fossil> fossils = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            FossilRow row = rows.get(Math.min(i, rows.size() - 1));
            fossils.add(new Calibration.Fossil(row.location(), parts.get(i).text(), row.notes()));
        }
        return new Calibration(
                first.clade(),
                new Ancestor(first.taxa().isEmpty() ? topology.clade(topology.root()) : first.taxa(), first.stem()),
                density.density(),
                density.text(),
                density.bounds(),
                fossils);
    }

    private int crown(FossilRow row) {
        return row.taxa().isEmpty() ? topology.root() : topology.commonAncestor(row.taxa());
    }

    int node(FossilRow row) {
        int crown = crown(row);
        if (row.wholeClade()
                && !row.taxa().isEmpty()
                && topology.tipCount(crown) != row.taxa().cardinality()) {
            BitSet others = topology.clade(crown);
            others.andNot(row.taxa());
            throw row.location()
                    .error(
                            "The taxa of " + row.label()
                                    + " are no clade in the tree: their common ancestor also leads to "
                                    + Spelling.list(topology.taxa().names(others)) + ".",
                            "Add those, or correct the tree. If just the common ancestor is meant, use the mrca column.");
        }
        if (row.stem() && crown == topology.root()) {
            throw row.location()
                    .error(
                            "The calibration " + row.label() + " is on the stem of the whole tree, which has no node.",
                            "Add an outgroup, put the fossil on the clade below the root to which it belongs, or write 'crown' under node.");
        }
        if (!row.stem() && topology.isTip(crown)) {
            throw row.location()
                    .error(
                            "The calibration " + row.label() + " is on the crown of one taxon, which has no age.",
                            "Write 'stem' under node, to date that taxon's parent.");
        }
        return row.stem() ? topology.parent(crown) : crown;
    }
}
