package org.varve.cladeage;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegrator;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegratorFactory;
import org.varve.api.density.Range;

/** Composite Gauss-Legendre rules. */
final class GaussLegendre {
    private static final GaussIntegrator RULE = new GaussIntegratorFactory().legendre(8);
    private static final double PANEL_RATIO = 4;
    private static final int MOST_PANELS = 5;

    /** A point and its weight. */
    record Node(double value, double weight) {}

    private GaussLegendre() {}

    static void addPanel(double from, double to, List<Node> nodes) {
        for (int i = 0; i < RULE.getNumberOfPoints(); i++) {
            nodes.add(new Node((from + to + (to - from) * RULE.getPoint(i)) / 2, (to - from) * RULE.getWeight(i) / 2));
        }
    }

    /** Averages over a uniform range of positive numbers, with panels that narrow toward 0. */
    static List<Node> average(Range range) {
        if (range.isPoint()) {
            return List.of(new Node(range.min(), 1));
        }
        List<Node> nodes = new ArrayList<>();
        double to = range.max();
        for (int panel = 1; to > range.min(); panel++) {
            double from = panel == MOST_PANELS ? range.min() : Math.max(range.min(), to / PANEL_RATIO);
            addPanel(from, to, nodes);
            to = from;
        }
        return nodes.stream()
                .map(node -> new Node(node.value(), node.weight() / range.width()))
                .toList();
    }
}
