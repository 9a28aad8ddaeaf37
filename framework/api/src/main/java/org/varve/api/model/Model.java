package org.varve.api.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.density.Range;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.OrderedTrees;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** The one description of a posterior: which trees there may be, the prior on their branches, and the sequences. */
public record Model(TreeSpace trees, Branches branches, SequenceData data) {
    /** The prior on the ages of one topology, without sequences. */
    public static Model of(Chronology chronology) {
        return new Model(
                new TreeSpace(chronology.topology(), true, Constraint.none()),
                new Branches.Dated(chronology, null),
                new SequenceData.None());
    }

    /** The only topology or, if it is sampled, an example. */
    public Topology topology() {
        return trees.example();
    }

    public Taxa taxa() {
        return topology().taxa();
    }

    public int tips() {
        return topology().tips();
    }

    public boolean isDated() {
        return branches instanceof Branches.Dated;
    }

    /** Whether every draw has the very nodes of {@link #topology}. A fixed unrooted tree may hang from any tip. */
    public boolean hasFixedNodes() {
        return trees.fixed() && isDated();
    }

    /** The prior on ages, placed on {@link #topology}. The model must be dated. */
    public Chronology chronology() {
        return ((Branches.Dated) branches).chronology();
    }

    /** The table of tips, which is empty in most models. */
    public Tips tipTable() {
        return isDated() ? chronology().tips() : Tips.NONE;
    }

    /** The taxa of the tree on which a partition's likelihood is computed: the living ones, and the fossils that have data in it. */
    public BitSet taxaSeenBy(Partition partition) {
        BitSet taxa = tipTable().living(tips());
        if (taxa.cardinality() < tips()) {
            taxa.or(partition.patterns().observedTaxa());
        }
        if (taxa.cardinality() < 2) {
            taxa.set(0, tips());
        }
        return taxa;
    }

    /** Refuses work that knows only trees of living taxa. */
    public void requireNoTips(String work, String mend) {
        if (!tipTable().isEmpty()) {
            throw tipTable()
                    .rows()
                    .get(0)
                    .location()
                    .error(work + " cannot take fossils or dated sequences as tips.", mend);
        }
    }

    public List<Calibration> calibrations() {
        return isDated() ? chronology().calibrations() : List.of();
    }

    /** The calibrations that can be left out: all but the root's, where the tree prior needs its maximum. */
    public List<Calibration> dispensableCalibrations() {
        return calibrations().stream()
                .filter(calibration -> !chronology().treePrior().needsRootMaximum()
                        || !(trees.fixed()
                                ? chronology().node(calibration) == topology().root()
                                : calibration.ancestor().isAlwaysRoot(tips())))
                .toList();
    }

    public @Nullable Clocks clocks() {
        return branches instanceof Branches.Dated dated ? dated.clocks() : null;
    }

    /** How many sets of branch lengths there are: one per clock, or one in an unrooted tree. */
    public int clockCount() {
        Clocks clocks = clocks();
        return clocks != null ? clocks.count() : isDated() ? 0 : 1;
    }

    public List<Partition> partitions() {
        return data.partitions();
    }

    public boolean uses(SequenceData.Use use) {
        return data instanceof SequenceData.Alignments alignments && alignments.use() == use;
    }

    public boolean isPriorOnly() {
        return data instanceof SequenceData.None || uses(SequenceData.Use.IGNORED);
    }

    /** Whether the likelihood of alignments is ever computed. */
    public boolean needsBackend() {
        return uses(SequenceData.Use.EXACT) || uses(SequenceData.Use.APPROXIMATE);
    }

    /** Whether the likelihood is one smooth function of the lengths and the parameters, and so can be expanded. */
    public boolean isSmooth() {
        return hasFixedNodes()
                && partitions().stream()
                        .allMatch(partition -> partition.model().jump().isEmpty());
    }

    /** The free parameters that a surrogate may be unable to follow: the free rates and the profiles' weights of every partition that has them. */
    public Set<ModelParameter> mixingParameters() {
        Map<ModelParameter, Boolean> mixing = new HashMap<>();
        partitions().stream()
                .map(Partition::model)
                .forEach(sites -> sites.parameters()
                        .forEach(parameter -> mixing.merge(
                                parameter,
                                parameter.isFree()
                                        && (sites.freeRates().contains(parameter)
                                                || sites.profileWeights().equals(Optional.of(parameter))),
                                Boolean::logicalAnd)));
        mixing.values().removeIf(always -> !always);
        return mixing.keySet();
    }

    /** Every parameter, fixed ones included, in the order in which a draw holds their components. */
    public List<ModelParameter> parameters() {
        List<ModelParameter> all = new ArrayList<>(isDated() ? chronology().parameters() : List.of());
        Clocks clocks = clocks();
        if (clocks != null) {
            all.add(clocks.rate());
            all.addAll(clocks.parameters());
        }
        all.addAll(data.parameters());
        return all;
    }

    /** The components of some parameters, out of a draw's values. */
    public double[] valuesOf(List<ModelParameter> some, double[] values) {
        return Arrays.stream(placesOf(some)).mapToDouble(place -> values[place]).toArray();
    }

    /** Turns a draw's values into those that users read; empty if they are the same. */
    public Optional<UnaryOperator<double[]>> display() {
        record Part(int[] places, UnaryOperator<double[]> display) {}
        List<Part> parts = partitions().stream()
                .map(Partition::model)
                .flatMap(sites ->
                        sites.display().map(display -> new Part(placesOf(sites.parameters()), display)).stream())
                .toList();
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(values -> {
                    double[] shown = values.clone();
                    for (Part part : parts) {
                        double[] own = part.display()
                                .apply(Arrays.stream(part.places())
                                        .mapToDouble(place -> values[place])
                                        .toArray());
                        IntStream.range(0, own.length).forEach(k -> shown[part.places()[k]] = own[k]);
                    }
                    return shown;
                });
    }

    private int[] placesOf(List<ModelParameter> some) {
        Map<String, Integer> firsts = new HashMap<>();
        int next = 0;
        for (ModelParameter parameter : parameters()) {
            firsts.put(parameter.name(), next);
            next += parameter.size();
        }
        return some.stream()
                .flatMapToInt(
                        parameter -> IntStream.iterate(requireNonNull(firsts.get(parameter.name())), place -> place + 1)
                                .limit(parameter.size()))
                .toArray();
    }

    /** The factor on its clock's lengths that a partition has, at a draw's values. */
    public double relativeRate(int partition, double[] values) {
        return data.sharesOf(partitions().get(partition).clock())
                .map(shares ->
                        valuesOf(List.of(shares), values)[data.placeOnClock(partition)] / data.siteShares()[partition])
                .orElse(1.0);
    }

    /** The prior on topologies and branches alone. */
    public Model withoutSequences() {
        return new Model(trees, isDated() ? new Branches.Dated(chronology(), null) : branches, new SequenceData.None());
    }

    public Model withCalibrations(List<Calibration> others) {
        return new Model(trees, new Branches.Dated(chronology().withCalibrations(others), clocks()), data);
    }

    /** A random permitted topology that also obeys another constraint; empty if none is found. */
    public Optional<Topology> permitted(Constraint more, RandomGenerator random) {
        if (trees.fixed() && tipTable().isEmpty()) {
            return Optional.of(topology())
                    .filter(only -> new ConstraintMatcher(more, tips(), isDated())
                            .matches(IndexedTree.of(only, new double[only.nodes()])));
        }
        List<PermittedTrees.Bound> bounds = calibrations().stream()
                .map(calibration -> {
                    Range stated = calibration.density().statedBounds();
                    return new PermittedTrees.Bound(
                            calibration.ancestor().taxa(), calibration.stem(), stated.min(), stated.max());
                })
                .toList();
        List<OrderedTrees.Pair> pairs = isDated()
                ? chronology().relativeAges().stream().map(RelativeAge::pair).toList()
                : List.of();
        Constraint all = trees.constraint().and(more);
        if (!tipTable().isEmpty()) {
            return trees.fixed()
                    ? Optional.of(topology()).filter(tipTable().trees(all, taxa(), bounds)::permits)
                    : tipTable().find(all, taxa(), bounds, pairs, random);
        }
        if (!pairs.isEmpty()) {
            return new OrderedTrees(all, taxa(), bounds, pairs).find(random);
        }
        return PermittedTrees.find(all, taxa(), isDated(), bounds, random);
    }

    /** The same model under one more constraint, which {@code permitted} obeys. */
    public Model given(Constraint more, Topology permitted) {
        return new Model(
                new TreeSpace(permitted, trees.fixed(), trees.constraint().and(more)),
                isDated() ? new Branches.Dated(chronology().on(permitted), clocks()) : branches,
                data);
    }

    /** Roughly the cost of an iteration, by a fixed rule: a likelihood's, and 200 for each tip's priors. */
    public double work() {
        return likelihoodWork() + 200.0 * tips();
    }

    /** For each tip, its patterns times their categories. */
    public double likelihoodWork() {
        return tips()
                * partitions().stream()
                        .mapToDouble(partition -> (double) partition.patterns().count()
                                * partition.model().categories())
                        .sum();
    }
}
