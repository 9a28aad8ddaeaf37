package org.varve.inference.state;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.Ridge;
import org.varve.api.model.SequenceData;
import org.varve.api.model.Tip;
import org.varve.api.model.Tips;
import org.varve.api.model.TreePrior;
import org.varve.api.model.TreeSpace;
import org.varve.phylo.Affinity;
import org.varve.phylo.Constraint;
import org.varve.phylo.Pruning;
import org.varve.phylo.Topology;

/**
 * Splits a model with fossils that have no characters. Its core is an ordinary model of the other taxa, which alone have
 * branch lengths, and whose tree prior is this one: flat, but naming the whole tree on which the real prior is computed.
 * So a given tree of living taxa stays a fixed topology for the sequences, whatever the fossils do.
 *
 * @param whole the model as it was given
 * @param core the taxa of the backbone, and all that have characters
 * @param prior of the whole tree: the tree prior and the tips' ages, with the relative ages, and the calibrations and constraints that the
 *     core's tree cannot judge. Its parameters are fixed ones, to which a chain copies the core's values.
 * @param affinities of the fossils outside the core, with their members by the core's numbers
 */
public record Embedding(Model whole, BitSet core, Model prior, List<Affinity> affinities) implements TreePrior {

    /** The embedding of a model that {@link #coreOf} made. */
    public static Optional<Embedding> of(Model model) {
        return model.isDated() && model.chronology().treePrior() instanceof Embedding embedding
                ? Optional.of(embedding)
                : Optional.empty();
    }

    /** The inverse of {@link #coreOf}. */
    public static Model wholeOf(Model model) {
        return of(model).map(Embedding::whole).orElse(model);
    }

    /** For each of a model's taxa, its number in the {@link #wholeOf whole} one. */
    public static int[] taxaOf(Model model) {
        return of(model)
                .map(embedding -> embedding.core.stream())
                .orElse(IntStream.range(0, model.tips()))
                .toArray();
    }

    /** Whether a model, or the one whose core it is, has a table of tips. */
    public static boolean hasTips(Model model) {
        return !wholeOf(model).tipTable().isEmpty();
    }

    /** The model that chains run on: this very one, unless it has fossils without characters. */
    public static Model coreOf(Model whole) {
        Tips tips = whole.tipTable();
        if (tips.isEmpty() || !whole.chronology().treePrior().hasSampledAncestors()) {
            return whole;
        }
        BitSet core = (BitSet) tips.backbone().clone();
        whole.partitions().forEach(partition -> core.or(partition.patterns().observedTaxa()));
        if (core.cardinality() < 2 || core.cardinality() == whole.tips()) {
            return whole;
        }
        Split split = new Split(whole, core, new Pruning(whole.taxa(), core));
        Chronology chronology = whole.chronology();
        Topology topology = split.pruning.of(whole.topology()).topology();
        boolean fixed = tips.fixedBackbone() && core.equals(tips.backbone());
        Embedding embedding = new Embedding(
                whole,
                core,
                split.prior(),
                tips.affinities().stream()
                        .filter(affinity -> !core.get(affinity.taxon()))
                        .map(affinity -> split.onto(affinity, affinity.taxon()))
                        .toList());
        return new Model(
                new TreeSpace(topology, fixed, fixed ? Constraint.none() : split.onto(split.constraints(true))),
                new Branches.Dated(
                        new Chronology(
                                        topology,
                                        List.of(),
                                        split.calibrations(),
                                        Map.of(),
                                        embedding,
                                        chronology.parameters())
                                .withTips(split.tips()),
                        whole.clocks()),
                whole.data().on(core));
    }

    private record Split(Model whole, BitSet core, Pruning pruning) {
        private boolean isOfCore(Calibration calibration) {
            return !calibration.stem() && calibration.ancestor().taxa().stream().allMatch(core::get);
        }

        private boolean isOfCore(Constraint constraint) {
            if (constraint instanceof Constraint.Clade clade) {
                return IntStream.range(0, whole.tips())
                        .allMatch(taxon -> core.get(taxon) || clade.floating().get(taxon));
            }
            return constraint instanceof Constraint.Not not
                    ? isOfCore(not.negated())
                    : (constraint instanceof Constraint.Any any ? any.parts() : constraint.conjuncts())
                            .stream().allMatch(this::isOfCore);
        }

        Constraint constraints(boolean ofCore) {
            return new Constraint.All(whole.trees().constraint().conjuncts().stream()
                    .filter(part -> isOfCore(part) == ofCore)
                    .toList());
        }

        Constraint onto(Constraint constraint) {
            if (constraint instanceof Constraint.Clade clade) {
                return new Constraint.Clade(
                        pruning.onto(clade.members()), pruning.onto(clade.floating()), clade.text());
            }
            if (constraint instanceof Constraint.Not not) {
                return new Constraint.Not(onto(not.negated()));
            }
            return constraint instanceof Constraint.Any any
                    ? new Constraint.Any(any.parts().stream().map(this::onto).toList())
                    : new Constraint.All(
                            constraint.conjuncts().stream().map(this::onto).toList());
        }

        Affinity onto(Affinity affinity, int taxon) {
            return new Affinity(taxon, affinity.clade(), pruning.onto(affinity.members()), affinity.part());
        }

        List<Calibration> calibrations() {
            return whole.calibrations().stream()
                    .filter(this::isOfCore)
                    .map(one -> new Calibration(
                            one.clade(),
                            new Ancestor(pruning.onto(one.ancestor().taxa()), false),
                            one.density(),
                            one.expression(),
                            one.bounds(),
                            one.fossils()))
                    .toList();
        }

        /** Without their densities, which the whole tree's prior has. */
        Tips tips() {
            Tips all = whole.tipTable();
            return new Tips(
                    all.rows().stream()
                            .filter(tip -> core.get(tip.taxon()))
                            .map(tip -> {
                                int taxon = core.get(0, tip.taxon()).cardinality();
                                return new Tip(
                                        taxon,
                                        tip.range(),
                                        Optional.empty(),
                                        tip.expression(),
                                        tip.site(),
                                        tip.affinity().map(affinity -> onto(affinity, taxon)),
                                        tip.location());
                            })
                            .toList(),
                    pruning.onto(all.backbone()),
                    all.fixedBackbone());
        }

        Model prior() {
            Chronology chronology = whole.chronology();
            List<Tip> unplaced = whole.tipTable().rows().stream()
                    .map(tip -> new Tip(
                            tip.taxon(),
                            tip.range(),
                            tip.density(),
                            tip.expression(),
                            tip.site(),
                            Optional.empty(),
                            tip.location()))
                    .toList();
            List<ModelParameter> copies = chronology.parameters().stream()
                    .map(one -> new ModelParameter(
                            one.name(),
                            one.columns(),
                            one.domain(),
                            one.timePower(),
                            new Prior.Fixed(new double[1], "")))
                    .toList();
            return new Model(
                    new TreeSpace(whole.topology(), false, constraints(false)),
                    new Branches.Dated(
                            new Chronology(
                                            whole.topology(),
                                            List.of(),
                                            whole.calibrations().stream()
                                                    .filter(one -> !isOfCore(one))
                                                    .toList(),
                                            Map.of(),
                                            chronology.treePrior(),
                                            copies)
                                    .withRelativeAges(chronology.relativeAges())
                                    .withTips(new Tips(unplaced, core, false)),
                            null),
                    new SequenceData.None());
        }
    }

    private TreePrior real() {
        return whole.chronology().treePrior();
    }

    @Override
    public String name() {
        return real().name();
    }

    @Override
    public String description() {
        return real().description();
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return real().parameters();
    }

    @Override
    public List<Ridge> ridges(List<ModelParameter> bound) {
        return real().ridges(bound);
    }

    @Override
    public List<Epoch> epochs(double[] values) {
        return real().epochs(values);
    }

    @Override
    public boolean hasSampledAncestors() {
        return true;
    }

    @Override
    public boolean needsRootMaximum() {
        return false;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return AgeDensity.flat(true);
    }
}
