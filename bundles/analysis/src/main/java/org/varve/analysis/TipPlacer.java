package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.model.Tip;
import org.varve.api.model.Tips;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Affinity;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.Spelling;

/** Matches the rows of a table of tips to the taxa, and turns their clades into affinities or constraints. */
final class TipPlacer {
    private final AnalysisInputs read;
    private final Taxa taxa;
    private final BitSet backbone = new BitSet();
    private final BitSet withCharacters = new BitSet();

    TipPlacer(AnalysisInputs read) {
        this.read = read;
        taxa = read.taxa;
        backbone.set(0, read.tree.map(tree -> tree.topology.tips()).orElse(taxa.size()));
        read.tipRows.stream()
                .filter(row -> read.tree.isEmpty()
                        && (row.age().range().max() > 0 || !row.clade().isEmpty()))
                .forEach(row -> backbone.clear(taxa.indexOf(row.taxon())));
        IntStream.range(0, read.tipRows.isEmpty() ? 0 : taxa.size())
                .filter(taxon ->
                        read.loci.stream().anyMatch(locus -> locus.alignment().hasData(taxa.name(taxon))))
                .forEach(withCharacters::set);
    }

    /** The taxa that a clade of the tree or of a calibration leaves free, unless it names them. */
    BitSet floating(BitSet members) {
        BitSet floating = new BitSet();
        floating.set(0, taxa.size());
        floating.andNot(backbone);
        floating.andNot(members);
        return floating;
    }

    /** Adds to the analysis's requirements what the rows imply. */
    Tips place() {
        if (read.tipRows.isEmpty()) {
            return Tips.NONE;
        }
        reportUnmatched();
        List<Tip> tips = read.tipRows.stream()
                .map(row -> new Tip(
                        taxa.indexOf(row.taxon()),
                        row.age().range(),
                        row.age().density(),
                        row.age().expression(),
                        row.site(),
                        row.clade().isEmpty()
                                ? Optional.empty()
                                : row.location().blame(() -> affinity(row)),
                        row.location()))
                .toList();
        return new Tips(tips, backbone, hasFixedBackbone());
    }

    private boolean hasFixedBackbone() {
        return read.tree.filter(tree -> tree.polytomies.isEmpty()).isPresent();
    }

    /** A misspelt fossil would pass as one without characters, and its own sequence as living. */
    private void reportUnmatched() {
        Taxa sequenced = Locus.taxaOf(read.loci);
        Taxa listed = new Taxa(read.tipRows.stream().map(TipRow::taxon).toList());
        List<String> unlisted =
                taxa.names().stream().filter(name -> listed.indexOf(name) < 0).toList();
        Map<String, String> byLetters = new HashMap<>();
        unlisted.forEach(name -> byLetters.put(letters(name), name));
        List<String> added = new ArrayList<>();
        for (TipRow row : read.tipRows) {
            if (sequenced.indexOf(row.taxon()) < 0
                    && read.tree
                            .filter(tree -> tree.topology.taxa().indexOf(row.taxon()) >= 0)
                            .isEmpty()) {
                String twin = byLetters.get(letters(row.taxon()));
                if (twin != null) {
                    throw row.location()
                            .error(
                                    row.label() + " is in no alignment or tree, but " + Spelling.quote(twin) + " is.",
                                    "Spell it alike in both.");
                }
                added.add(row.taxon()
                        + Spelling.nearest(row.taxon(), unlisted)
                                .filter(near -> row.taxon().length() > 5)
                                .map(near -> " (is it " + near + "?)")
                                .orElse(""));
            }
        }
        if (!added.isEmpty() && !read.loci.isEmpty()) {
            added.sort(Comparator.comparing(name -> !name.endsWith("?)")));
            read.job.notice(added.size() + " tips are in no alignment, and are placed by their ages and clades alone: "
                    + Spelling.list(added) + ".");
        }
    }

    private static String letters(String name) {
        return Taxa.key(name).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private Optional<FossilRow> calibrationOf(String clade) {
        return read.names.named(clade).isPresent()
                ? Optional.empty()
                : read.rows.stream()
                        .filter(row -> row.clade().equals(clade) && !row.taxa().isEmpty())
                        .findFirst();
    }

    /** A clade of the analysis, of the tree's labels or of the calibrations, or else a list of taxa. */
    private BitSet members(TipRow row) {
        String clade = row.clade();
        BitSet members = (BitSet) read.names
                .named(clade)
                .or(() -> read.tree.flatMap(
                        tree -> Optional.ofNullable(tree.names.get(clade)).map(tree.topology::clade)))
                .or(() -> calibrationOf(clade).map(FossilRow::taxa))
                .or(() -> Optional.of(backbone).filter(all -> clade.equalsIgnoreCase("root")))
                .orElseGet(() -> listed(row))
                .clone();
        members.clear(taxa.indexOf(row.taxon()));
        return members;
    }

    private BitSet listed(TipRow row) {
        try {
            return read.names.resolve(row.clade(), "The clade of " + Spelling.quote(row.taxon()));
        } catch (InputException e) {
            Set<String> known = new TreeSet<>(read.names.declared().keySet());
            read.tree.ifPresent(tree -> known.addAll(tree.names.keySet()));
            read.rows.forEach(calibration -> known.add(calibration.clade()));
            throw new InputException(
                    e.fault(),
                    Spelling.nearest(row.clade(), known)
                            .map(near -> "Did you mean " + Spelling.quote(near) + "?")
                            .orElse(
                                    "Name a clade of [clades], of the tree's labels or of the calibrations, or list its taxa. "
                                            + e.mend()));
        }
    }

    private Optional<Affinity> affinity(TipRow row) {
        int taxon = taxa.indexOf(row.taxon());
        BitSet members = members(row);
        BitSet delimiting = (BitSet) members.clone();
        delimiting.and(backbone);
        boolean usual = !delimiting.isEmpty() && !backbone.get(taxon) && backbone.cardinality() > 1;
        Affinity affinity = new Affinity(taxon, row.clade(), usual ? delimiting : members, row.part());
        int size = affinity.members().cardinality();
        if (size == 0 || (size == 1 && row.part() == Affinity.Part.CROWN)) {
            throw new InputException(
                    row.label() + " is to lie in " + affinity.text() + ", which has "
                            + (size == 0
                                    ? "no other taxon."
                                    : "only one taxon that could delimit it, and so no crown."),
                    size == 0 ? "Name a wider clade, or none." : "Write stem or total under node.");
        }
        String source = "the place of " + Spelling.quote(row.taxon()) + " in " + affinity.text();
        if (!usual) {
            read.requirements.addImplied(asConstraint(affinity), source, row.location());
            return Optional.empty();
        }
        if (read.tree.isEmpty()
                && calibrationOf(row.clade()).map(FossilRow::wholeClade).orElse(true)) {
            read.requirements.addImplied(
                    delimiting, floating(delimiting), taxa, "the clade " + Spelling.quote(row.clade()), row.location());
        }
        return Optional.of(affinity);
    }

    /**
     * For a fossil of the given tree, or a clade without a taxon of the backbone. The living taxa delimit a clade that has any.
     * An extinct one is delimited by the taxa of all the table's clades, and by those with characters that it does not place.
     */
    private Constraint asConstraint(Affinity affinity) {
        BitSet floating = new BitSet();
        read.tipRows.stream()
                .filter(row -> row.age().range().max() > 0 || !row.clade().isEmpty())
                .forEach(row -> floating.set(taxa.indexOf(row.taxon())));
        BitSet members = (BitSet) affinity.members().clone();
        members.andNot(floating);
        if (members.isEmpty() || (members.cardinality() == 1 && affinity.part() == Affinity.Part.CROWN)) {
            members.or(affinity.members());
            for (TipRow row : read.tipRows) {
                if (!row.clade().isEmpty()) {
                    floating.andNot(row.location().blame(() -> members(row)));
                } else if (withCharacters.get(taxa.indexOf(row.taxon()))) {
                    floating.clear(taxa.indexOf(row.taxon()));
                }
            }
        }
        floating.andNot(members);
        floating.clear(affinity.taxon());
        BitSet together = (BitSet) members.clone();
        together.set(affinity.taxon());
        Constraint total = ConstraintParser.clade(together, floating, taxa);
        Constraint outside = ConstraintParser.clade(members, floating, taxa);
        return switch (affinity.part()) {
            case TOTAL -> total;
            case STEM -> total.and(outside);
            case CROWN -> total.and(new Constraint.Not(outside));
        };
    }

    /**
     * A row of the calibration table, on a tree to which fossils attach. Any of them may be a clade's sister, so a stem is taken to
     * where the clade parts from its sister in the given tree.
     */
    FossilRow beside(FossilRow row) {
        if (read.tipRows.isEmpty()
                || row.taxa().isEmpty()
                || floating(new BitSet()).isEmpty()) {
            return row;
        }
        BitSet members = row.taxa();
        if (row.stem()) {
            Topology tree = read.tree
                    .filter(any -> hasFixedBackbone() && row.taxa().length() <= any.topology.tips())
                    .orElseThrow(
                            () -> row.location()
                                    .error(
                                            "The calibration " + row.label()
                                                    + " is on a stem, where any fossil tip might attach.",
                                            "Write 'crown' under node, and name a taxon of the clade and one of its sister under mrca."))
                    .topology;
            members = tree.clade(new CalibrationPlacer(tree, read.densities).node(row));
        }
        return new FossilRow(
                row.clade() + (row.stem() ? " (stem)" : ""),
                members,
                false,
                false,
                row.weight(),
                row.density(),
                row.location(),
                row.notes());
    }
}
