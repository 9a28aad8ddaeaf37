package org.varve.setup.draft;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A parameter of the other program's model. Partitions that hold the same object share it. */
public final class Quantity {
    /** Numbers that are estimated under the condition that their sum, with these weights, stays as it began. */
    public static final class Balance {
        public final Map<Quantity, Double> weights = new LinkedHashMap<>();
    }

    private final String name;
    private final List<Double> values;
    private final boolean estimated;
    private final List<Distribution> priors = new ArrayList<>();
    private @Nullable Balance balance;

    /** The values of an estimated one are where its chain starts. */
    public Quantity(String name, List<Double> values, boolean estimated) {
        this.name = name;
        this.values = values;
        this.estimated = estimated;
    }

    public static Quantity fixed(double value) {
        return fixed(List.of(value));
    }

    public static Quantity fixed(List<Double> values) {
        return new Quantity(Distribution.numbers(values), values, false);
    }

    public static Quantity estimated(String name, Distribution prior) {
        Quantity quantity = new Quantity(name, List.of(1.0), true);
        quantity.addPrior(prior);
        return quantity;
    }

    public String name() {
        return name;
    }

    public List<Double> values() {
        return values;
    }

    public double value() {
        return values.get(0);
    }

    /** A number that is balanced against no other cannot move. */
    public boolean isEstimated() {
        return estimated && (balance == null || balance.weights.size() > 1);
    }

    public boolean isFixedAt(double value) {
        return !isEstimated() && value() == value;
    }

    /** Multiplies its prior by a density. A bound is a flat one. */
    public void addPrior(Distribution prior) {
        priors.add(prior);
    }

    public Distribution prior() {
        List<Distribution> curved = priors.stream()
                .filter(prior -> prior.family() != Distribution.Family.FLAT)
                .toList();
        Distribution product = curved.size() > 1
                ? Distribution.foreign("a product of several densities")
                : curved.stream().findFirst().orElse(Distribution.uniform(0, Double.POSITIVE_INFINITY));
        for (Distribution prior : priors) {
            product = product.within(prior.lower(), prior.upper());
        }
        return product;
    }

    /** The vector whose parts come from these places. One that is estimated under a symmetric prior stays the same object. */
    public Quantity reordered(List<Integer> places) {
        UnaryOperator<List<Double>> ordered = all ->
                all.size() == places.size() ? places.stream().map(all::get).toList() : all;
        if (!isEstimated()) {
            return fixed(ordered.apply(values));
        }
        Distribution prior = prior();
        return prior.family() == Distribution.Family.DIRICHLET
                        && !ordered.apply(prior.values()).equals(prior.values())
                ? estimated(name, Distribution.dirichlet(ordered.apply(prior.values())))
                : this;
    }

    public void join(Balance joined, double weight) {
        balance = joined;
        joined.weights.put(this, weight);
    }

    Optional<Balance> balance() {
        return Optional.ofNullable(balance);
    }

    /** Equal for two quantities that always have the same value. */
    public Object identity() {
        return isEstimated() ? this : values;
    }
}
