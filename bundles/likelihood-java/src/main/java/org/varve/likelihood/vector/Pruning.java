package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;

/**
 * Felsenstein's pruning over one block of patterns, for one set of lanes. A node's partials are those at the top of
 * its branch, so a tip's are a table with one entry per code, and a repeat costs nothing.
 */
final class Pruning {
    private static final int WIDTH = Lanes.WIDTH;

    final Transitions transitions;
    final double[][] tipTables;
    final double[] frequencies;

    /** Each pattern's likelihood in each lane, to be multiplied by 2 to the power of its exponent. */
    final double[] likelihoods;

    final int[] exponents;

    private final RepeatPlan plan;
    private final int states;
    private final double[][] indicators;
    private final double[] product;

    Pruning(RepeatPlan plan, Alphabet alphabet) {
        this.plan = plan;
        states = alphabet.states();
        Topology topology = plan.topology;
        transitions = new Transitions(states, topology.nodes());
        tipTables = new double[topology.tips()][];
        indicators = new double[topology.tips()][];
        Map<List<Integer>, double[]> shared = new HashMap<>();
        for (int tip = 0; tip < tipTables.length; tip++) {
            int[] codes = plan.tipCodes[tip];
            int size = codes.length * states * WIDTH;
            tipTables[tip] = new double[size];
            indicators[tip] = shared.computeIfAbsent(
                    Arrays.stream(codes).boxed().toList(),
                    key -> IntStream.range(0, size)
                            .mapToDouble(i -> alphabet.stateSet(codes[i / WIDTH / states]) >> (i / WIDTH % states) & 1)
                            .toArray());
        }
        int patterns = plan.capacities[topology.root()];
        frequencies = new double[states * WIDTH];
        likelihoods = new double[patterns * WIDTH];
        exponents = new int[patterns * WIDTH];
        product = new double[states == 4 ? 0 : patterns * states * WIDTH];
    }

    void update(SiteProcess process, double[] lengths, int firstCategory) {
        transitions.update(process, lengths, firstCategory);
        for (int i = 0; i < frequencies.length; i++) {
            frequencies[i] = process.frequencies()[i / WIDTH];
        }
        for (int tip = 0; tip < tipTables.length; tip++) {
            Lanes.transform(transitions.of(tip), indicators[tip], plan.tipCodes[tip].length, states, tipTables[tip]);
        }
    }

    /**
     * Fills {@link #likelihoods} and, if scaled, {@link #exponents}.
     *
     * @param partials a buffer for each internal node; those of the tips are set here
     * @param shifts for each node that rescales, a buffer for the exponents that it takes out
     */
    void run(RepeatPlan.Block block, boolean scaled, double[][] partials, int[][] shifts) {
        Topology topology = plan.topology;
        System.arraycopy(tipTables, 0, partials, 0, tipTables.length);
        if (scaled) {
            Arrays.fill(exponents, 0);
        }
        for (int node : plan.order) {
            double[] left = partials[topology.left(node)];
            double[] right = partials[topology.right(node)];
            int[] pairs = block.pairs()[node];
            if (node == topology.root()) {
                Lanes.contract(frequencies, left, right, pairs, states, likelihoods);
            } else if (states == 4) {
                Lanes.propagateNucleotides(transitions.of(node), left, right, pairs, partials[node]);
            } else {
                Lanes.multiply(left, right, pairs, states, product);
                Lanes.transform(transitions.of(node), product, pairs.length, states, partials[node]);
            }
            if (scaled && plan.rescales[node]) {
                rescale(partials[node], pairs.length, shifts[node]);
                addShifts(block.classOfPattern()[node], shifts[node]);
            }
        }
    }

    /** Each category has its own power of two: on a large tree, one that is far behind in a clade can lead later. */
    private void rescale(double[] partials, int count, int[] shifts) {
        for (int c = 0; c < count; c++) {
            for (int lane = 0; lane < WIDTH; lane++) {
                double sum = 0;
                for (int state = 0; state < states; state++) {
                    sum += partials[(c * states + state) * WIDTH + lane];
                }
                shifts[c * WIDTH + lane] = Math.max(Math.getExponent(sum), Double.MIN_EXPONENT);
            }
        }
        unshift(partials, count, shifts);
    }

    /** Divides each partial by 2 to the power of its shift, which is exact. */
    void unshift(double[] partials, int count, int[] shifts) {
        for (int c = 0; c < count; c++) {
            for (int lane = 0; lane < WIDTH; lane++) {
                double factor = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - shifts[c * WIDTH + lane]) << 52);
                for (int state = 0; state < states; state++) {
                    partials[(c * states + state) * WIDTH + lane] *= factor;
                }
            }
        }
    }

    private void addShifts(char[] classOfPattern, int[] shifts) {
        for (int pattern = 0; pattern < classOfPattern.length; pattern++) {
            for (int lane = 0; lane < WIDTH; lane++) {
                exponents[pattern * WIDTH + lane] += shifts[classOfPattern[pattern] * WIDTH + lane];
            }
        }
    }
}
