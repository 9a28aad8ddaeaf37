package org.varve.inference.trajectories;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Calibration;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Placement;

/**
 * Ages as numbers without bounds. They are placed one by one, each by the log odds of its mass between the ages that are already there below and
 * above it. The calibrated ones go first, from the best known, and then the rest from the root down.
 */
final class AgeOdds {
    /** No age passes this multiple of the typical root's. */
    private static final double LIMIT = 100;

    /** By node, and then that limit. */
    final double[] ages;

    /** The owners of the ages, in the order of their placing. */
    final int[] owners;

    /** How many of them are calibrated. */
    final int calibrated;

    private final int[][] tied;
    private final Ruler[] rulers;

    /** By place, the nearest earlier owners that must be younger, or else a tip; and those that must be older, or else the limit. */
    private final int[][] below;

    private final int[][] above;

    /** By place, as last found: which of those bound it, the mass between them, and the shares of that below and above it. */
    private final int[] floors;

    private final int[] ceilings;
    private final double[] rooms;
    private final double[] lowerShares;
    private final double[] upperShares;

    AgeOdds(ChainState typical, double[] spreads) {
        Placement placement = typical.placement;
        int nodes = typical.ages.length;
        ages = Arrays.copyOf(typical.ages, nodes + 1);
        ages[nodes] = LIMIT * ages[typical.tree.root()];
        BitSet dated = placement.calibratedOwners();
        calibrated = dated.cardinality();
        owners = IntStream.range(typical.tree.tips, nodes)
                .filter(node -> placement.owners[node] == node)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(node -> !dated.get(node))
                        .thenComparingDouble(node -> dated.get(node) ? spreads[node] / ages[node] : -ages[node]))
                .mapToInt(Integer::intValue)
                .toArray();
        tied = Arrays.stream(owners).mapToObj(placement::tiedTo).toArray(int[][]::new);
        rulers = Arrays.stream(owners)
                .mapToObj(owner -> dated.get(owner) ? ruler(typical, owner, spreads[owner]) : Ruler.EVEN)
                .toArray(Ruler[]::new);
        below = new int[owners.length][];
        above = new int[owners.length][];
        BitSet[] younger = neighbours(typical, 0);
        BitSet[] older = neighbours(typical, 1);
        BitSet placed = new BitSet();
        for (int place = 0; place < owners.length; place++) {
            below[place] = nearest(owners[place], younger, placed, 0);
            above[place] = nearest(owners[place], older, placed, nodes);
            placed.set(owners[place]);
        }
        floors = new int[owners.length];
        ceilings = new int[owners.length];
        rooms = new double[owners.length];
        lowerShares = new double[owners.length];
        upperShares = new double[owners.length];
    }

    private Ruler ruler(ChainState typical, int owner, double spread) {
        List<Calibration> all = typical.model.calibrations();
        List<Calibration> own = IntStream.range(0, all.size())
                .filter(k -> typical.placement.owners[typical.placement.nodes[k]] == owner)
                .mapToObj(all::get)
                .toList();
        return new CalibrationRuler(
                age -> own.stream()
                        .mapToDouble(calibration -> calibration.logDensity(age))
                        .sum(),
                ages[owner],
                spread,
                ages[ages.length - 1]);
    }

    /** By owner, those that a branch or a relative age makes younger (0) or older (1). */
    private static BitSet[] neighbours(ChainState state, int side) {
        Placement placement = state.placement;
        BitSet[] sets = Stream.generate(BitSet::new).limit(state.ages.length).toArray(BitSet[]::new);
        Stream.concat(
                        IntStream.range(state.tree.tips, state.tree.root())
                                .mapToObj(node -> new int[] {state.tree.parent[node], node}),
                        IntStream.iterate(placement.firstRelative, k -> k < placement.nodes.length, k -> k + 2)
                                .mapToObj(k -> Arrays.copyOfRange(placement.nodes, k, k + 2)))
                .forEach(pair -> sets[placement.owners[pair[side]]].set(placement.owners[pair[1 - side]]));
        return sets;
    }

    private static int[] nearest(int owner, BitSet[] neighbours, BitSet placed, int otherwise) {
        BitSet reached = new BitSet();
        Deque<Integer> open = new ArrayDeque<>(List.of(owner));
        while (!open.isEmpty()) {
            BitSet next = neighbours[open.pop()];
            for (int other = next.nextSetBit(0); other >= 0; other = next.nextSetBit(other + 1)) {
                if (!reached.get(other) && !placed.get(other)) {
                    open.push(other);
                }
                reached.set(other);
            }
        }
        reached.and(placed);
        return reached.isEmpty() ? new int[] {otherwise} : reached.stream().toArray();
    }

    private void findBounds(int place) {
        int floor = below[place][0];
        for (int other : below[place]) {
            floor = ages[other] > ages[floor] ? other : floor;
        }
        int ceiling = above[place][0];
        for (int other : above[place]) {
            ceiling = ages[other] < ages[ceiling] ? other : ceiling;
        }
        floors[place] = floor;
        ceilings[place] = ceiling;
    }

    /** Takes these ages, and writes their odds. */
    void read(double[] present, double[] odds) {
        System.arraycopy(present, 0, ages, 0, present.length);
        for (int place = 0; place < owners.length; place++) {
            findBounds(place);
            Ruler ruler = rulers[place];
            double own = ruler.mass(ages[owners[place]]);
            double lower = own - ruler.mass(ages[floors[place]]);
            double upper = ruler.mass(ages[ceilings[place]]) - own;
            rooms[place] = lower + upper;
            lowerShares[place] = lower / rooms[place];
            upperShares[place] = upper / rooms[place];
            odds[place] = Math.log(lower / upper);
        }
    }

    /** The inverse of {@link #read}. */
    void place(double[] odds) {
        for (int place = 0; place < owners.length; place++) {
            findBounds(place);
            Ruler ruler = rulers[place];
            double lowest = ruler.mass(ages[floors[place]]);
            rooms[place] = ruler.mass(ages[ceilings[place]]) - lowest;
            double ratio = Math.exp(odds[place]);
            upperShares[place] = 1 / (1 + ratio);
            lowerShares[place] = ratio * upperShares[place];
            double age = ruler.age(lowest + rooms[place] * lowerShares[place]);
            for (int node : tied[place]) {
                ages[node] = age;
            }
        }
    }

    /** The derivative of an age by its own odds. */
    double rise(int place) {
        return rooms[place] * lowerShares[place] * upperShares[place] / rulers[place].density(ages[owners[place]]);
    }

    /** That of the map from the odds to the ages, which is triangular. */
    double logJacobian() {
        double sum = 0;
        for (int place = 0; place < owners.length; place++) {
            sum += Math.log(rise(place));
        }
        return sum;
    }

    /** From a function's derivatives by the nodes' ages, which this uses up, to those by the odds of the function plus the logs of the calibrations and the Jacobian. */
    void pullBack(double[] ageSlopes, double[] oddsSlopes) {
        for (int place = owners.length - 1; place >= 0; place--) {
            Ruler ruler = rulers[place];
            double age = ages[owners[place]];
            double slope = ruler.missedSlope(age);
            for (int node : tied[place]) {
                slope += ageSlopes[node];
            }
            double byMass = slope / ruler.density(age);
            oddsSlopes[place] =
                    (byMass * rooms[place] * lowerShares[place] + 1) * upperShares[place] - lowerShares[place];
            ageSlopes[floors[place]] +=
                    ruler.density(ages[floors[place]]) * (byMass * upperShares[place] - 1 / rooms[place]);
            ageSlopes[ceilings[place]] +=
                    ruler.density(ages[ceilings[place]]) * (byMass * lowerShares[place] + 1 / rooms[place]);
        }
    }
}
