package org.varve.setup.mrbayes;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.varve.api.Location;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Newick;
import org.varve.setup.draft.Quantity;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The constraints, the calibrations and the priors on the tree, as the commands build them up. */
final class TreeModel {
    /** For a partial constraint, {@code outside} must not be among the members; the other taxa may. */
    private record Constraint(String name, String kind, BitSet members, BitSet outside) {}

    private final Draft draft;
    private final List<String> taxa;
    private final Members members;
    private final Map<String, Constraint> constraints = new LinkedHashMap<>();
    private final Map<String, Setting> calibrations = new LinkedHashMap<>();
    private final Map<String, String> userTrees = new LinkedHashMap<>();
    private final Map<String, String> translation = new HashMap<>();

    final BitSet deleted = new BitSet();

    TreeModel(Draft draft, List<String> taxa, Members members) {
        this.draft = draft;
        this.taxa = taxa;
        this.members = members;
    }

    /** The head is a name, and then a kind or the probability that old versions took. */
    void addConstraint(String head, String list, Location location) {
        String[] words = (head.strip() + " ").split("\\s+", 2);
        String word = words[1].strip();
        String kind = word.isEmpty() || Numbers.isNumber(word)
                ? "hard"
                : new Setting("constraint " + words[0], word, location).choice("hard negative partial");
        String[] groups = (list + ":").split(":", -1);
        if (groups.length != (kind.equals("partial") ? 3 : 2)) {
            throw location.error(
                    "The constraint " + Spelling.quote(words[0]) + " has the wrong number of lists.",
                    "A partial constraint has two, with a colon between, and any other has one.");
        }
        constraints.put(
                Members.key(words[0]),
                new Constraint(words[0], kind, members.read(groups[0], location), members.read(groups[1], location)));
    }

    void addCalibration(Setting calibration) {
        String name = Members.key(calibration.key());
        if (!constraints.containsKey(name) && members.find(name).isEmpty() && !name.equals("root")) {
            throw calibration
                    .location()
                    .error(
                            "No taxon or constraint is named " + Spelling.quote(calibration.key()) + ".",
                            "Define the constraint before its calibration.");
        }
        calibrations.put(name, calibration);
    }

    /** Takes a command of a trees block. */
    void addUserTree(Script.Command command) {
        if (command.name().equals("translate")) {
            translation.clear();
            for (String pair : command.text().split(",", 0)) {
                String[] sides = (pair.strip() + " ").split("\\s+", 2);
                translation.put(sides[0], sides[1].strip());
            }
        } else if (command.text().contains("=")) {
            String[] sides = command.text().split("=", 2);
            userTrees.put(
                    Members.key(sides[0].replace("*", "")),
                    Newick.topology(
                            sides[1],
                            label -> members.find(translation.getOrDefault(label, label))
                                    .map(taxa::get)
                                    .orElse(label)));
        }
    }

    List<String> kept(BitSet set) {
        return set.stream()
                .filter(taxon -> !deleted.get(taxon))
                .mapToObj(taxa::get)
                .toList();
    }

    /** Returns the clock's rate, or nothing for an unrooted tree. */
    Optional<Quantity> carry(Function<String, Setting> settings) {
        Set<Constraint> active = addTopology(settings.apply("topologypr"));
        Setting branches = settings.apply("brlenspr");
        String kind = branches.choice("unconstrained clock fixed");
        if (!kind.equals("clock")) {
            constraints.values().forEach(constraint -> constrain(constraint, active));
            calibrations.values().forEach(unused -> notInForce(unused, "the tree has no clock"));
            addBranchLengths(kind.equals("fixed") ? branches : branches.afterColon());
            return Optional.empty();
        }
        String process =
                branches.afterColon().choice("uniform birthdeath coalescence speciestreecoalescence fossilization");
        addCalibrations(
                active,
                settings.apply("nodeagepr").choice("unconstrained calibrated").equals("calibrated"));
        if (!draft.clades.hasRootCalibration() && !process.contains("coalescence")) {
            draft.clades.calibrate(
                    "root",
                    List.copyOf(draft.clades.taxa()),
                    true,
                    false,
                    Priors.age(settings.apply("treeagepr"), draft.findings));
        }
        new TreeProcess(draft, settings).carry(process);
        return Optional.of(Priors.parameter(settings.apply("clockratepr"), "fixed normal lognormal exponential gamma"));
    }

    /** Returns the constraints that are in force. */
    private Set<Constraint> addTopology(Setting prior) {
        switch (prior.choice("uniform constraints fixed speciestree")) {
            case "constraints" -> {
                List<Constraint> all = List.copyOf(constraints.values());
                return new Members("constraints", all.size(), List.copyOf(constraints.keySet()))
                        .read(String.join(" ", prior.items()), prior.location()).stream()
                                .mapToObj(all::get)
                                .collect(Collectors.toSet());
            }
            case "fixed" -> {
                List<String> trees = List.copyOf(userTrees.values());
                int index = new Members("trees", trees.size(), List.copyOf(userTrees.keySet()))
                        .find(prior.inside().value())
                        .filter(found -> found >= 0)
                        .orElseThrow(() -> prior.location()
                                .error(
                                        "No tree is named "
                                                + Spelling.quote(prior.inside().value()) + ".",
                                        "Define it in a trees block above."));
                draft.tree = Optional.of(trees.get(index));
                draft.excluded = deleted.stream().mapToObj(taxa::get).toList();
            }
            case "speciestree" ->
                draft.findings.change(
                        "The gene trees lie within a species tree (topologypr=speciestree). They are now one tree.");
            default -> {}
        }
        return Set.of();
    }

    private void constrain(Constraint constraint, Set<Constraint> active) {
        List<String> inside = kept(constraint.members);
        draft.clades.name(constraint.name, inside);
        if (!active.contains(constraint)) {
            draft.findings.note(
                    "The constraints {} are not in force, since topologypr does not name them.", constraint.name);
            return;
        }
        BitSet floating = new BitSet();
        if (constraint.kind.equals("partial")) {
            floating.set(0, taxa.size());
            floating.andNot(constraint.members);
            floating.andNot(constraint.outside);
        }
        if (inside.size() > 1) {
            draft.clades.constrain(inside, kept(floating), constraint.kind.equals("negative"));
        }
    }

    private void notInForce(Setting calibration, String reason) {
        draft.findings.note("MrBayes does not use the calibration of {}, since " + reason + ".", calibration.key());
    }

    private void addCalibrations(Set<Constraint> active, boolean calibrated) {

        calibrations.forEach((name, calibration) -> {
            Constraint constraint = constraints.get(name);
            Optional<Integer> tip = members.find(name).filter(any -> constraint == null);
            if (!calibrated) {
                notInForce(calibration, "nodeagepr is not 'calibrated'");
            } else if (tip.isPresent()) {
                String family = Priors.familyOfAge(calibration);
                if (!deleted.get(tip.get()) && !family.equals("unconstrained")) {
                    draft.tips.add(
                            taxa.get(tip.get()),
                            family.equals("fixed")
                                    ? Quantity.fixed(calibration.numbers(1))
                                    : Quantity.estimated(calibration.key(), Priors.age(calibration, draft.findings)));
                }
            } else if (constraint == null) {
                draft.clades.calibrate(
                        "root", List.copyOf(draft.clades.taxa()), true, false, Priors.age(calibration, draft.findings));
            } else if (!active.contains(constraint) || !constraint.kind.equals("hard")) {
                notInForce(calibration, "topologypr names no such hard constraint");
            } else if (kept(constraint.members).size() < 2) {
                notInForce(calibration, "fewer than two of its taxa are left");
            } else {
                draft.clades.calibrate(
                        constraint.name,
                        kept(constraint.members),
                        true,
                        false,
                        Priors.age(calibration, draft.findings));
            }
        });
        constraints.values().forEach(constraint -> constrain(constraint, active));
    }

    private void addBranchLengths(Setting prior) {
        switch (prior.choice("gammadir exponential uniform invgamdir twoexp fixed")) {
            case "gammadir" ->
                draft.priors.put(
                        "branch_length",
                        prior.numbers(4).stream()
                                .map(Distribution::number)
                                .collect(Collectors.joining(", ", "gamma_dirichlet(", ")")));
            case "exponential", "uniform" ->
                draft.setPrior(
                        "branch_length", Priors.parameter(prior, "exponential uniform"), Double.POSITIVE_INFINITY);
            default ->
                draft.findings.change("The prior " + prior
                        + " is not carried over. Varve's default prior on branch lengths takes its place.");
        }
    }
}
