package org.varve.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.Tip;
import org.varve.api.model.Tips;
import org.varve.api.model.TreeSpace;
import org.varve.domain.AgeBounds;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Finds a tree on which a model's tips can have their ages and their clades, or names the rows that allow none. */
record TipConflicts(Model model, Requirements requirements) {
    /** The model with such a tree as its example. */
    Model resolved() {
        List<Tip> tips = model.tipTable().rows();
        model.chronology()
                .origin()
                .ifPresent(origin -> tips.stream()
                        .filter(tip -> tip.range().min() >= origin.max())
                        .forEach(tip -> {
                            throw tip.location()
                                    .error(
                                            describe(tip) + ", but the origin is at most "
                                                    + Numbers.rounded(origin.max(), 5) + ".",
                                            "Correct its age, or give priors.origin older ages.");
                        }));
        Topology unordered =
                search(tips, model.calibrations(), model.trees().constraint()).orElseThrow(this::conflict);
        Model resolved = model.given(
                Constraint.none(),
                model.chronology().relativeAges().isEmpty()
                        ? unordered
                        : model.permitted(Constraint.none(), new SplittableRandom(Requirements.SEED))
                                .orElse(unordered));
        // What is left to conflict are the origin, ties and relative ages, which the bounds name.
        var unused = new AgeBounds(resolved.chronology());
        return resolved;
    }

    private Optional<Topology> search(List<Tip> tips, List<Calibration> calibrations, Constraint constraint) {
        Tips all = model.tipTable();
        Chronology chronology = model.chronology()
                .withCalibrations(calibrations)
                .withRelativeAges(List.of())
                .withTips(new Tips(tips, all.backbone(), all.fixedBackbone()));
        return new Model(
                        new TreeSpace(model.topology(), model.trees().fixed(), constraint),
                        new Branches.Dated(chronology, null),
                        new SequenceData.None())
                .permitted(Constraint.none(), new SplittableRandom(Requirements.SEED));
    }

    /** A few of some things that together fail a test which all of them fail: each is the last of a shortest failing prefix. */
    private static <T> List<T> culprits(List<T> all, Predicate<List<T>> passes) {
        List<T> found = new ArrayList<>();
        int high = all.size();
        while (high > 0 && passes.test(found)) {
            int low = 0;
            while (high - low > 1) {
                int middle = (low + high) / 2;
                if (passes.test(Stream.concat(found.stream(), all.stream().limit(middle))
                        .toList())) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            found.add(all.get(--high));
        }
        return found;
    }

    private InputException conflict() {
        Constraint whole = model.trees().constraint();
        List<Tip> tips = culprits(
                model.tipTable().rows(),
                some -> some.isEmpty()
                        || search(some, model.calibrations(), whole).isPresent());
        List<Calibration> calibrations =
                culprits(model.calibrations(), some -> search(tips, some, whole).isPresent());
        List<Requirements.Demand> demands = culprits(
                requirements.demands(),
                some -> search(tips, calibrations, Requirements.joined(some)).isPresent());
        List<String> others = Stream.of(
                        tips.stream()
                                .skip(1)
                                .map(tip -> describe(tip).replaceFirst("^T", "t") + " (" + tip.location() + ")"),
                        calibrations.stream()
                                .map(calibration -> "the calibration " + Spelling.quote(calibration.label()) + " ("
                                        + calibration.location() + "), which is at most "
                                        + Numbers.rounded(
                                                calibration
                                                        .density()
                                                        .statedBounds()
                                                        .max(),
                                                5)),
                        demands.stream().map(demand -> demand.source() + " (" + demand.location() + ")"))
                .flatMap(some -> some)
                .toList();
        return tips.get(0)
                .location()
                .error(
                        describe(tips.get(0)) + ". No tree allows that"
                                + (others.isEmpty() ? "" : " together with " + String.join(", and with ", others))
                                + ".",
                        "A fossil is younger than every node above it. Check its age and its clade, or correct the other row.");
    }

    private String describe(Tip tip) {
        return "The tip " + Spelling.quote(model.taxa().name(tip.taxon())) + " is at least "
                + Numbers.rounded(tip.range().min(), 5) + " old"
                + tip.affinity()
                        .map(affinity -> " and lies in " + affinity.text())
                        .orElse("");
    }
}
