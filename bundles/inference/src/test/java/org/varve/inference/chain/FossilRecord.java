package org.varve.inference.chain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.Well19937c;

/** A fossilized birth-death process run forward event by event, with binary characters that evolve under white noise. It shares no code with the prior. */
final class FossilRecord {
    /** A node of the sampled tree: a split, a sampled ancestor with one child, or a tip. */
    static final class Node {
        final double age;
        final List<Node> children;
        final StringBuilder characters = new StringBuilder();
        String name = "";
        double length;

        Node(double age, Node... children) {
            this.age = age;
            this.children = List.of(children);
        }

        Stream<Node> all() {
            return Stream.concat(Stream.of(this), children.stream().flatMap(Node::all));
        }

        boolean isSample() {
            return children.size() < 2;
        }

        List<String> living() {
            return all().filter(node -> node.age == 0).map(node -> node.name).toList();
        }

        /** The living taxa's tree; empty if there are none. */
        String newick() {
            List<String> parts = children.stream()
                    .map(Node::newick)
                    .filter(part -> !part.isEmpty())
                    .toList();
            return age == 0 ? name : parts.size() == 2 ? "(" + String.join(",", parts) + ")" : String.join("", parts);
        }
    }

    private final double shift;
    private final double[][] rates;
    private final double fraction;
    private final RandomGenerator random;

    /** The values are d, ε and s below the shift, and then above it. */
    FossilRecord(double shift, double[] values, double fraction, RandomGenerator random) {
        this.shift = shift;
        this.fraction = fraction;
        this.random = random;
        rates = new double[2][];
        for (int epoch = 0; epoch < 2; epoch++) {
            double birth = values[3 * epoch] / (1 - values[3 * epoch + 1]);
            double death = birth - values[3 * epoch];
            rates[epoch] = new double[] {birth, death, death / (1 / values[3 * epoch + 2] - 1)};
        }
    }

    /** The samples of a lineage that is known to leave some. */
    Node surviving(double age) {
        return Stream.generate(() -> grow(age))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }

    private Optional<Node> grow(double start) {
        double[] now = rates[start > shift ? 1 : 0];
        double total = now[0] + now[1] + now[2];
        double age = start - random.nextExponential() / total;
        if (start > shift && age < shift) {
            return grow(shift);
        }
        if (age <= 0) {
            return Optional.of(new Node(0)).filter(any -> random.nextDouble() < fraction);
        }
        double event = total * random.nextDouble();
        if (event < now[0]) {
            Optional<Node> first = grow(age);
            Optional<Node> second = grow(age);
            return first.isPresent() && second.isPresent()
                    ? Optional.of(new Node(age, first.get(), second.get()))
                    : first.or(() -> second);
        }
        return event < now[0] + now[1]
                ? Optional.empty()
                : Optional.of(new Node(age, grow(age).stream().toArray(Node[]::new)));
    }

    /** Gives the samples so many characters that vary among those that are scored. */
    void evolve(Node root, List<Node> scored, double rate, double variance, int count) {
        root.all()
                .forEach(node -> node.children.forEach(child -> child.length = new GammaDistribution(
                                new Well19937c(random.nextLong()), rate * (node.age - child.age) / variance, variance)
                        .sample()));
        for (int kept = 0; kept < count; ) {
            Map<Node, Boolean> states = new HashMap<>(Map.of(root, random.nextBoolean()));
            root.all()
                    .forEach(node -> node.children.forEach(child -> states.put(
                            child, states.get(node) ^ (random.nextDouble() < -Math.expm1(-2 * child.length) / 2))));
            if (scored.stream().map(states::get).distinct().count() > 1) {
                scored.forEach(node -> node.characters.append(states.get(node) ? '1' : '0'));
                kept++;
            }
        }
    }
}
