package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.domain.CladeNames;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.phylo.TreeEdit;
import org.varve.text.Spelling;

/** Roots an analysis on its outgroup, and then takes the excluded taxa out of its sequences, tree and fossils. */
final class TaxonChoice {
    private final Taxa all;
    private final DensityBuilder densities;
    private final Job job;
    private final Optional<Setting> outgroupSetting;
    private final BitSet outgroup;
    private final BitSet excluded;

    /** The rooted tree with all its taxa, if it is binary: it tells which nodes the excluded ones take with them. */
    private Optional<Topology> whole = Optional.empty();

    /** {@code all} are the taxa of the tree and of every locus, which {@code names} knows. */
    TaxonChoice(Settings settings, Taxa all, CladeNames names, List<Locus> loci, DensityBuilder densities, Job job) {
        this.all = all;
        this.densities = densities;
        this.job = job;
        outgroupSetting = settings.find(Settings.OUTGROUP);
        outgroup = members(outgroupSetting, names, "The outgroup");
        excluded = members(settings.find(Settings.EXCLUDE), names, "The key exclude");
        if (!excluded.isEmpty()) {
            job.notice("These taxa are excluded: " + Spelling.list(all.names(excluded)) + ".");
        }
        // A taxon that one file deletes stays if another has it.
        Taxa remaining = Locus.taxaOf(loci.stream().map(Locus::withoutDeleted).toList());
        loci.stream()
                .flatMap(locus -> locus.alignment().assumptions().excludedTaxa().stream())
                .filter(name -> remaining.indexOf(name) < 0)
                .forEach(name -> excluded.set(all.indexOf(name)));
        if (!excluded.isEmpty() && all.size() - excluded.cardinality() < 2) {
            throw settings.get(Settings.EXCLUDE, "")
                    .location()
                    .error("Fewer than two taxa are left once the excluded ones are gone.", "Exclude fewer.");
        }
    }

    private static BitSet members(Optional<Setting> setting, CladeNames names, String owner) {
        return setting.map(given -> given.location().blame(() -> names.members(given.values(), owner)))
                .orElseGet(BitSet::new);
    }

    boolean isKept(String name) {
        return !excluded.get(all.indexOf(name));
    }

    private Predicate<String> in(BitSet members) {
        return name -> members.get(all.indexOf(name));
    }

    Taxa kept(Taxa taxa) {
        return new Taxa(taxa.names().stream().filter(this::isKept).toList());
    }

    List<Locus> kept(List<Locus> loci) {
        List<Locus> kept = new ArrayList<>();
        for (Locus locus : loci) {
            Locus rest = locus.withoutDeleted().select(name -> Optional.of(name).filter(this::isKept));
            if (rest.alignment().taxa().size() == 0) {
                throw locus.location()
                        .error("All the taxa of " + locus.name() + " are excluded.", "Leave out the alignment too.");
            }
            kept.add(rest);
        }
        return kept;
    }

    LabelledTree tree(Source source, Tree written) {
        LabelledTree.reportWaypoints(source, written, densities, job);
        Tree rooted = outgroup.isEmpty() ? written : rooted(source, written);
        Tree tree = rooted;
        if (!rooted.taxa().names().stream().allMatch(this::isKept)) {
            if (rooted.nodes().stream().allMatch(node -> node.children().size() <= 2)) {
                whole = Optional.of(rooted.resolve().topology());
            }
            tree = pruned(source, rooted);
        }
        return new LabelledTree(
                source, tree, outgroup.isEmpty() && LabelledTree.looksUnrooted(written), densities, job);
    }

    private Tree rooted(Source source, Tree tree) {
        Setting setting = outgroupSetting.orElseThrow();
        Topology topology = tree.resolve().topology();
        BitSet tips = onto(topology.taxa(), outgroup);
        if (tips.isEmpty() || tips.cardinality() == topology.tips()) {
            throw setting.location()
                    .error(
                            "The outgroup has " + (tips.isEmpty() ? "none" : "all") + " of the tree's taxa.",
                            "Name the taxa on one side of the root.");
        }
        TreeEdit edit = TreeEdit.rootedOn(tree, in(outgroup))
                .orElseThrow(() -> setting.location()
                        .error(
                                "No branch of " + source.name() + " divides the outgroup from the other taxa: "
                                        + Spelling.list(intruders(topology, tips)) + " would have to join it.",
                                "Add those to the outgroup, or name only its most distant taxon."));
        for (Tree.Node node : edit.lost()) {
            NodeLabel label = LabelledTree.label(source, node, densities);
            if (label.bearsOnAge()) {
                throw source.at(node.line())
                        .error(
                                "The label " + Spelling.quote(node.label() + node.comment())
                                        + " is on a node that is another clade once the tree is rooted on the outgroup.",
                                "Put the calibration in a table, where it names its taxa.");
            }
            if (!label.name().isEmpty()) {
                job.notice("The name " + Spelling.quote(label.name())
                        + " is not used, since the outgroup's root divides that clade.");
            }
        }
        if (!edit.tree().equals(tree) && root(tree).children().size() == 2) {
            job.notice("The root of " + source.name() + " is moved to the outgroup's branch.");
        }
        return edit.tree();
    }

    /** The other taxa on the smallest side of a branch that has the whole outgroup. */
    private static List<String> intruders(Topology topology, BitSet outgroup) {
        BitSet fewest = topology.clade(topology.commonAncestor(outgroup));
        int[] inside = new int[topology.nodes()];
        int widest = -1;
        for (int node = 0; node < inside.length; node++) {
            inside[node] = topology.isTip(node)
                    ? outgroup.get(node) ? 1 : 0
                    : inside[topology.left(node)] + inside[topology.right(node)];
            if (inside[node] == 0 && (widest < 0 || topology.tipCount(node) > topology.tipCount(widest))) {
                widest = node;
            }
        }
        if (topology.tips() - topology.tipCount(widest) < fewest.cardinality()) {
            fewest = topology.clade(widest);
            fewest.flip(0, topology.tips());
        }
        fewest.andNot(outgroup);
        return topology.taxa().names(fewest);
    }

    private Tree pruned(Source source, Tree tree) {
        if (kept(tree.taxa()).size() < 2) {
            throw source.location().error("Fewer than two of the tree's taxa are left.", "Exclude fewer.");
        }
        TreeEdit edit = TreeEdit.pruned(tree, this::isKept);
        for (Tree.Node node : edit.lost()) {
            if (LabelledTree.label(source, node, densities).bearsOnAge()) {
                job.notice(source.at(node.line()) + ": the label " + Spelling.quote(node.label() + node.comment())
                        + " is not used, since its node goes with the excluded taxa.");
            }
        }
        // Losing one of three basal branches does not root a tree.
        if (root(tree).children().size() == 3 && LabelledTree.looksUnrooted(tree)) {
            return TreeEdit.unrooted(edit.tree());
        }
        if (edit.lost().contains(root(tree))) {
            job.notice(
                    "The excluded taxa take the tree's root with them, so 'root' means the ancestor of those that are left.");
        }
        return edit.tree();
    }

    private static Tree.Node root(Tree tree) {
        return tree.nodes().get(tree.nodes().size() - 1);
    }

    /** Where the topology is inferred, the taxa on each side of the root are a clade. */
    void requireRoot(Requirements requirements, Taxa taxa) {
        if (outgroup.isEmpty()) {
            return;
        }
        Setting setting = outgroupSetting.orElseThrow();
        BitSet outside = onto(taxa, outgroup);
        BitSet inside = (BitSet) outside.clone();
        inside.flip(0, taxa.size());
        if (inside.isEmpty()) {
            throw setting.location().error("The outgroup has all the taxa.", "Name the taxa on one side of the root.");
        }
        if (outside.isEmpty()) {
            job.notice("The outgroup is excluded and there is no tree for it to root, so it has no effect.");
            return;
        }
        Stream.of(outside, inside)
                .forEach(side -> requirements.addImplied(side, taxa, "the outgroup", setting.location()));
    }

    /** The rows on the analysis's own taxa. A fossil never slides to another node because taxa are excluded. */
    List<FossilRow> rows(List<FossilRow> rows, Taxa taxa) {
        List<FossilRow> kept = new ArrayList<>();
        for (FossilRow row : rows) {
            Optional<BitSet> members = row.taxa().intersects(excluded)
                    ? remaining(row).map(rest -> onto(taxa, rest))
                    : Optional.of(onto(taxa, row.taxa()));
            members.ifPresentOrElse(
                    rest -> kept.add(row.on(rest)),
                    () -> job.notice(row.location() + ": the calibration " + row.label()
                            + " is not used, since its node goes with the excluded taxa."));
        }
        return kept;
    }

    /** The taxa that still define a row's node; empty if the node is gone. */
    private Optional<BitSet> remaining(FossilRow row) {
        BitSet rest = (BitSet) row.taxa().clone();
        rest.andNot(excluded);
        if (whole.isPresent() && !onto(whole.get().taxa(), row.taxa()).isEmpty()) {
            Topology tree = whole.get();
            int crown = tree.commonAncestor(onto(tree.taxa(), row.taxa()));
            if (!row.wholeClade()) {
                tree.taxa().names(tree.clade(crown)).stream()
                        .filter(this::isKept)
                        .forEach(name -> rest.set(all.indexOf(name)));
            }
            return Optional.of(rest)
                    .filter(some ->
                            !some.isEmpty() && (row.stem() || tree.commonAncestor(onto(tree.taxa(), some)) == crown));
        }
        if (rest.cardinality() < (row.stem() && row.wholeClade() ? 1 : 2)) {
            return Optional.empty();
        }
        if (!row.wholeClade()) {
            throw row.location()
                    .error(
                            "The calibration " + row.label()
                                    + " is on the ancestor of taxa of which some are excluded, and no binary tree says whether the others have the same one.",
                            "Name only taxa that stay.");
        }
        if (!row.stem()) {
            job.notice(
                    row.location() + ": the calibration " + row.label()
                            + " now dates the crown of the members that are not excluded. Remove it if that crown is a younger one.");
        }
        return Optional.of(rest);
    }

    private BitSet onto(Taxa taxa, BitSet members) {
        return taxa.among(all.names(members));
    }
}
