package org.varve.priors;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;
import org.varve.domain.DensityFigures;
import org.varve.text.Inline;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** What fossil tips and the tree prior say without the sequences: of the living taxa's clades, and of the fossils' own ages. */
final class TipPriors {
    /** A clade has no specified prior, and so no distance. */
    record Row(
            String name,
            String kind,
            @Inline("specified_") Optional<DensityFigures.Summary> specified,
            @Inline("effective_") DensityFigures.Summary effective,
            Optional<Double> distance) {}

    private record Subject(String name, Ancestor node, Optional<Density> specified) {}

    private final List<Subject> subjects = new ArrayList<>();

    /** It has no subject unless the analysis has fossil tips. */
    TipPriors(Analysis analysis) {
        Model model = analysis.model();
        if (model.tipTable().fossils().isEmpty()) {
            return;
        }
        BitSet living = model.tipTable().living(model.tips());
        addClade("root", model.topology().clade(model.topology().root()));
        addClade("the living taxa", living);
        analysis.clades().forEach((name, taxa) -> {
            BitSet alive = (BitSet) taxa.clone();
            alive.and(living);
            addClade(name, taxa);
            addClade(name + " (living)", alive);
        });
        for (Tip tip : model.tipTable().fossils()) {
            BitSet one = new BitSet();
            one.set(tip.taxon());
            tip.density()
                    .ifPresent(density -> subjects.add(new Subject(
                            model.taxa().name(tip.taxon()), new Ancestor(one, false), Optional.of(density))));
        }
    }

    private void addClade(String name, BitSet taxa) {
        Ancestor node = new Ancestor(taxa, false);
        if (taxa.cardinality() > 1 && subjects.stream().noneMatch(subject -> subject.node.equals(node))) {
            subjects.add(new Subject(name, node, Optional.empty()));
        }
    }

    List<Ancestor> nodes() {
        return subjects.stream().map(Subject::node).toList();
    }

    List<Row> rows(EffectivePrior.Marginals marginals) {
        return subjects.stream()
                .map(subject -> new Row(
                        subject.name,
                        subject.specified.isPresent() ? "fossil" : "clade",
                        subject.specified.map(DensityFigures::of),
                        DensityFigures.of(marginals.of(subject.node)),
                        subject.specified.map(density -> DensityFigures.distance(density, marginals.of(subject.node)))))
                .toList();
    }

    String text(EffectivePrior.Marginals marginals) {
        TextTable table = new TextTable("clade or fossil", "specified", "effective");
        subjects.forEach(subject -> table.add(
                subject.name, subject.specified.map(TipPriors::cell).orElse(""), cell(marginals.of(subject.node))));
        return subjects.isEmpty()
                ? ""
                : "What the fossil tips and the tree prior say without any characters, as means and central 95% intervals:\n"
                        + table.aligned();
    }

    static String cell(Density density) {
        return Numbers.rounded(density.mean(), 4) + " (" + DensityFigures.interval(density) + ")";
    }
}
