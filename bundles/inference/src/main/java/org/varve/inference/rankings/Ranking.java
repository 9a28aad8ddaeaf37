package org.varve.inference.rankings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.TreePrior;
import org.varve.inference.state.Metropolis;
import org.varve.phylo.Topology;

/**
 * A state of the conditional prior in which its parts come apart. Each node has a place u below 1, uniform but for the tree's order,
 * which gives its rank. The calibrated nodes take some sorted ages by their ranks. See "The conditional prior" in docs/methods.md.
 */
final class Ranking {

    private final Topology topology;
    private final List<List<Calibration>> calibrations = new ArrayList<>();

    /** By node, the internal ones at or below it. */
    private final int[] sizes;

    /** The calibrated nodes and their ancestors, depth first. Only these have places in the state. */
    private final int[] skeleton;

    /** By node, how many of those are at or below it. */
    private final int[] inSkeleton;

    private final double[] logPlaces;
    private final double[] oldPlaces;

    /** By rank, from the youngest to the root: the calibrated node, its age, and its log density there. */
    private final int[] ranked;

    private final double[] ages;
    private final double[] terms;
    private final int[] reranked;
    private final double[] newTerms;

    Ranking(Chronology chronology) {
        topology = chronology.topology();
        IntStream.range(0, topology.nodes()).forEach(node -> calibrations.add(new ArrayList<>()));
        chronology
                .calibrations()
                .forEach(one -> calibrations.get(chronology.node(one)).add(one));
        sizes = new int[topology.nodes()];
        inSkeleton = new int[topology.nodes()];
        for (int node = topology.tips(); node < sizes.length; node++) {
            sizes[node] = topology.tipCount(node) - 1;
            int below = inSkeleton[topology.left(node)] + inSkeleton[topology.right(node)];
            inSkeleton[node] = below > 0 || isCalibrated(node) ? below + 1 : 0;
        }
        skeleton = new int[inSkeleton[topology.root()]];
        skeleton[0] = topology.root();
        for (int i = 0; i < skeleton.length; i++) {
            int next = i + 1;
            for (int child : new int[] {topology.left(skeleton[i]), topology.right(skeleton[i])}) {
                if (inSkeleton[child] > 0) {
                    skeleton[next] = child;
                    next += inSkeleton[child];
                }
            }
        }
        logPlaces = new double[topology.nodes()];
        oldPlaces = new double[skeleton.length];

        ranked = Arrays.stream(skeleton).filter(this::isCalibrated).toArray();
        reranked = ranked.clone();
        ages = new double[ranked.length];
        terms = new double[ranked.length];
        newTerms = new double[ranked.length];
    }

    private boolean isCalibrated(int node) {
        return !calibrations.get(node).isEmpty();
    }

    /** Given the order of some ages, the places are sorted uniforms. */
    void read(double[] given, RandomGenerator random) {
        int[] youngestFirst = IntStream.range(topology.tips(), topology.nodes())
                .boxed()
                .sorted(Comparator.comparingDouble(node -> given[node]))
                .mapToInt(Integer::intValue)
                .toArray();
        int rank = ranked.length;
        for (int i = youngestFirst.length - 1; i >= 0; i--) {
            int node = youngestFirst[i];
            logPlaces[node] =
                    node == topology.root() ? 0 : logPlaces[youngestFirst[i + 1]] - random.nextExponential() / (i + 1);
            if (isCalibrated(node)) {
                ranked[--rank] = node;
                ages[rank] = given[node];
                terms[rank] = term(node, given[node]);
            }
        }
    }

    private double term(int node, double age) {
        double sum = 0;
        for (Calibration calibration : calibrations.get(node)) {
            sum += calibration.logDensity(age);
        }
        return sum;
    }

    /** By insertion, since few are ever out of order. */
    private void sortByPlace(int[] nodes) {
        for (int i = 1; i < nodes.length; i++) {
            int node = nodes[i];
            int j = i;
            for (; j > 0 && logPlaces[nodes[j - 1]] > logPlaces[node]; j--) {
                nodes[j] = nodes[j - 1];
            }
            nodes[j] = node;
        }
    }

    void sweep(RandomGenerator random) {
        for (int i = 1; i < skeleton.length; i++) {
            moveSubtree(i, random);
            moveAlone(i, random);
        }
        for (int rank = 0; rank < ages.length; rank++) {
            moveAge(rank, random);
        }
        for (int left = 1 + ages.length / 4; left > 0; left--) {
            int first = random.nextInt(ages.length);
            scaleAges(first, Math.min(ages.length, first + 2 + (int) (3 * random.nextExponential())), random);
        }
    }

    /** A node's log place lies below its parent's by an exponential, whose rate is its size. */
    private void moveSubtree(int index, RandomGenerator random) {
        int node = skeleton[index];
        double gap = logPlaces[topology.parent(node)] - logPlaces[node];
        if (random.nextBoolean()) {
            shift(index, inSkeleton[node], gap - random.nextExponential() / sizes[node], 0, random);
        } else {
            double step = random.nextGaussian() / (sizes[node] << random.nextInt(5));
            if (step < gap) {
                shift(index, inSkeleton[node], step, sizes[node] * step, random);
            }
        }
    }

    /** Between its neighbours in the skeleton, a place's density is u to the power of the other nodes that hang from it. */
    private void moveAlone(int index, RandomGenerator random) {
        int node = skeleton[index];
        double floor = Double.NEGATIVE_INFINITY;
        int rate = sizes[node];
        for (int side = 0; side < 2; side++) {
            int child = side == 0 ? topology.left(node) : topology.right(node);
            floor = inSkeleton[child] > 0 ? Math.max(floor, logPlaces[child]) : floor;
            rate -= inSkeleton[child] > 0 ? sizes[child] : 0;
        }
        double ceiling = logPlaces[topology.parent(node)];
        double drawn = ceiling + Math.log1p(random.nextDouble() * Math.expm1(rate * (floor - ceiling))) / rate;
        if (isCalibrated(node)) {
            shift(index, 1, drawn - logPlaces[node], 0, random);
        } else {
            logPlaces[node] = drawn;
        }
    }

    /** Shifts some of the skeleton's log places. The ages stay in their order, so nodes that change ranks change ages. */
    private void shift(int from, int count, double step, double logRatio, RandomGenerator random) {
        for (int i = from; i < from + count; i++) {
            oldPlaces[i] = logPlaces[skeleton[i]];
            logPlaces[skeleton[i]] += step;
        }
        System.arraycopy(ranked, 0, reranked, 0, ranked.length);
        sortByPlace(reranked);
        double rise = logRatio;
        for (int rank = 0; rank < ranked.length; rank++) {
            newTerms[rank] = reranked[rank] == ranked[rank] ? terms[rank] : term(reranked[rank], ages[rank]);
            rise += newTerms[rank] - terms[rank];
        }
        if (Metropolis.accepts(rise, random)) {
            System.arraycopy(reranked, 0, ranked, 0, ranked.length);
            System.arraycopy(newTerms, 0, terms, 0, terms.length);
        } else {
            for (int i = from; i < from + count; i++) {
                logPlaces[skeleton[i]] = oldPlaces[i];
            }
        }
    }

    private void moveAge(int rank, RandomGenerator random) {
        if (rank + 1 == ages.length || random.nextBoolean()) {
            scaleAges(rank, rank + 1, random);
            return;
        }
        double age = ageBelow(rank) + random.nextDouble() * (ages[rank + 1] - ageBelow(rank));
        double term = term(ranked[rank], age);
        if (Metropolis.accepts(term - terms[rank], random)) {
            ages[rank] = age;
            terms[rank] = term;
        }
    }

    private double ageBelow(int rank) {
        return rank == 0 ? 0 : ages[rank - 1];
    }

    /** Ages that the ranks press together can only move together. */
    private void scaleAges(int from, int to, RandomGenerator random) {
        double step = Math.scalb(random.nextGaussian(), -random.nextInt(1, 9));
        double factor = Math.exp(step);
        if (factor * ages[from] <= ageBelow(from) || (to < ages.length && factor * ages[to - 1] >= ages[to])) {
            return;
        }
        double rise = (to - from) * step;
        for (int rank = from; rank < to; rank++) {
            newTerms[rank] = term(ranked[rank], factor * ages[rank]);
            rise += newTerms[rank] - terms[rank];
        }
        for (int rank = Metropolis.accepts(rise, random) ? from : to; rank < to; rank++) {
            ages[rank] *= factor;
            terms[rank] = newTerms[rank];
        }
    }

    /** Every node's age. The places outside the skeleton are drawn exactly. */
    double[] drawAges(TreePrior.Kernel kernel, double[] values, RandomGenerator random) {
        double[] places = new double[topology.nodes()];
        double[] marks = Arrays.stream(ranked)
                .mapToDouble(node -> Math.exp(logPlaces[node]))
                .toArray();
        double[] drawn = new double[topology.nodes()];
        for (int node = topology.root(); node >= topology.tips(); node--) {
            places[node] = inSkeleton[node] > 0
                    ? Math.exp(logPlaces[node])
                    : places[topology.parent(node)] * Math.exp(-random.nextExponential() / sizes[node]);
            int found = Arrays.binarySearch(marks, places[node]);
            int rank = found >= 0 ? found : -found - 1;
            double mark = rank == 0 ? 0 : marks[rank - 1];
            drawn[node] = found >= 0
                    ? ages[rank]
                    : kernel.between(values, ageBelow(rank), ages[rank], (places[node] - mark) / (marks[rank] - mark));
        }
        return drawn;
    }
}
