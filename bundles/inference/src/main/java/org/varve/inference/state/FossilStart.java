package org.varve.inference.state;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.density.Density;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;
import org.varve.api.model.TreePrior;
import org.varve.phylo.Constraint;
import org.varve.phylo.Pruning;
import org.varve.phylo.Topology;

/** A random start for a model with a table of tips: no fossil is an ancestor yet, and the lengths are still to be set. */
public final class FossilStart {
    private FossilStart() {}

    public static Position draw(Model model, ParameterSpace space, RandomGenerator random) {
        Model whole = Embedding.wholeOf(model);
        return on(whole.permitted(Constraint.none(), random).orElse(whole.topology()), model, space, random);
    }

    /** A start with the clades of a tree of the model's own taxa or, if ages or affinities forbid those, with its backbone's. */
    public static Optional<Position> like(Topology guide, Model model, ParameterSpace space, RandomGenerator random) {
        Model whole = Embedding.wholeOf(model);
        int[] taxa = Embedding.taxaOf(model);
        return Stream.<IntPredicate>of(tip -> true, model.tipTable().backbone()::get)
                .flatMap(counts -> whole.permitted(cladesOf(guide, counts, taxa, whole.tips()), random).stream())
                .findFirst()
                .map(topology -> on(topology, model, space, random));
    }

    /** The clades of the tips that count, by their numbers among all taxa. The others float. */
    private static Constraint cladesOf(Topology tree, IntPredicate counts, int[] taxa, int all) {
        IntFunction<BitSet> members = node -> tree.clade(node).stream()
                .filter(counts)
                .map(tip -> taxa[tip])
                .collect(BitSet::new, BitSet::set, BitSet::or);
        BitSet floating = members.apply(tree.root());
        floating.flip(0, all);
        return new Constraint.All(IntStream.range(tree.tips(), tree.root())
                .mapToObj(members)
                .filter(clade -> clade.cardinality() > 1 && clade.cardinality() + floating.cardinality() < all)
                .distinct()
                .<Constraint>map(clade -> new Constraint.Clade(clade, floating, ""))
                .toList());
    }

    private static Position on(Topology topology, Model model, ParameterSpace space, RandomGenerator random) {
        Model whole = Embedding.wholeOf(model);
        double[] ages = StartingAges.draw(whole.chronology().on(topology), random);
        double[] coordinates = space.typicalCoordinates();
        raiseOrigin(whole.chronology(), ages[topology.root()], space, coordinates);
        return position(model, topology, ages, coordinates);
    }

    /** The position of a tree of all taxa, in a model that may be a core. */
    public static Position position(Model model, Topology topology, double[] ages, double[] coordinates) {
        Optional<Embedding> embedding = Embedding.of(model);
        double[][] logLengths = new double[model.clockCount()][model.topology().nodes()];
        if (embedding.isEmpty()) {
            return Position.of(topology, ages, logLengths, coordinates);
        }
        Pruning.Pruned pruned = new Pruning(topology.taxa(), embedding.get().core()).of(topology);
        Topology core = model.hasFixedNodes() ? model.topology() : pruned.topology();
        // The node of the drawn tree that each of the core's is.
        int[] same = new int[core.nodes()];
        for (int node = 0; node < same.length; node++) {
            same[node] = core.isTip(node) ? node : pruned.topology().parent(same[core.left(node)]);
        }
        int[] nodes = Arrays.stream(same).map(node -> pruned.nodes()[node]).toArray();
        return Position.of(
                        core,
                        Arrays.stream(nodes).mapToDouble(node -> ages[node]).toArray(),
                        logLengths,
                        coordinates)
                .within(renumbered(topology, ages, Arrays.copyOfRange(nodes, core.tips(), nodes.length)));
    }

    /** Where the process has an origin, it must start above the root. */
    private static void raiseOrigin(Chronology chronology, double root, ParameterSpace space, double[] coordinates) {
        for (ModelParameter parameter : chronology.parameters()) {
            if (parameter.name().equals(TreePrior.ORIGIN) && parameter.prior() instanceof Prior.Independent prior) {
                Density density = prior.density();
                coordinates[space.coordinatesOf(space.indexOf(parameter))[0]] =
                        Math.log(density.quantile((1 + density.cdf(root)) / 2));
            }
        }
    }

    /** The tree with some internal nodes numbered first. */
    private static Position renumbered(Topology tree, double[] ages, int[] first) {
        int[] nodes = Stream.of(IntStream.range(0, tree.tips()), Arrays.stream(first), IntStream.range(0, tree.nodes()))
                .flatMapToInt(some -> some)
                .distinct()
                .toArray();
        int[] numbers = new int[nodes.length];
        IntStream.range(0, nodes.length).forEach(number -> numbers[nodes[number]] = number);
        return new Position(
                Arrays.stream(nodes, tree.tips(), nodes.length)
                        .flatMap(node -> IntStream.of(numbers[tree.left(node)], numbers[tree.right(node)]))
                        .toArray(),
                numbers[tree.root()],
                Arrays.stream(nodes).mapToDouble(node -> ages[node]).toArray(),
                new double[0][],
                new double[0]);
    }
}
