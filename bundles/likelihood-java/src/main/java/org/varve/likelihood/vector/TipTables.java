package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.phylo.Alphabet;

/** The partials at the top of each tip's branch, for one set of lanes: a table with one entry for each code that the tip has. */
final class TipTables {
    private static final int WIDTH = Lanes.WIDTH;

    final double[][] byTip;
    private final int states;
    private final double[][] indicators;

    TipTables(RepeatPlan plan, Alphabet alphabet) {
        states = alphabet.states();
        byTip = new double[plan.topology.tips()][];
        indicators = new double[byTip.length][];
        Map<List<Integer>, double[]> shared = new HashMap<>();
        for (int tip = 0; tip < byTip.length; tip++) {
            int[] codes = plan.tipCodes[tip];
            int size = codes.length * states * WIDTH;
            byTip[tip] = new double[size];
            indicators[tip] = shared.computeIfAbsent(
                    Arrays.stream(codes).boxed().toList(),
                    key -> IntStream.range(0, size)
                            .mapToDouble(i -> alphabet.stateSet(codes[i / WIDTH / states]) >> (i / WIDTH % states) & 1)
                            .toArray());
        }
    }

    void update(Transitions transitions) {
        for (int tip = 0; tip < byTip.length; tip++) {
            Lanes.transform(
                    transitions.of(tip), indicators[tip], byTip[tip].length / (states * WIDTH), states, byTip[tip]);
        }
    }
}
