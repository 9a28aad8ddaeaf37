package org.varve.setup.beast;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Quantity;

/** The quantities that a BEAST file's parameters are. */
final class Parameters {
    private static final int LONGEST = 1_000_000;

    private final Predicate<Element> estimated;
    private final Map<Element, Quantity> known = new HashMap<>();
    private final Set<Quantity> used = new HashSet<>();
    private final Set<Quantity> withPrior = new LinkedHashSet<>();
    private final Map<List<Object>, Quantity> vectors = new HashMap<>();

    Parameters(Predicate<Element> estimated, List<Map<Element, Double>> balances) {
        this.estimated = estimated;
        for (Map<Element, Double> weights : balances) {
            if (weights.keySet().stream()
                    .allMatch(member ->
                            isPlain(member) && quantity(member).values().size() == 1)) {
                Quantity.Balance balance = new Quantity.Balance();
                weights.forEach((member, weight) -> quantity(member).join(balance, weight));
            }
        }
    }

    /** Whether it holds numbers of its own, and does not compute them. */
    static boolean isPlain(Element element) {
        return element.is(Operators.PARAMETER + "|Constant")
                || (!element.attributes.containsKey("spec") && element.children.isEmpty());
    }

    private Quantity quantity(Element element) {
        return known.computeIfAbsent(element, this::read);
    }

    private Quantity read(Element element) {
        if (!isPlain(element)) {
            element.settle();
            return Quantity.estimated(
                    element.name(),
                    Distribution.foreign("that of a " + element.kind + ", which is computed from other values"));
        }
        element.dismiss("estimate", "minordimension", "keys");
        String written = element.value().replaceAll("(?i)true", "1").replaceAll("(?i)false", "0");
        List<Double> given = written.isEmpty() ? List.of(1.0) : element.numbers(written);
        List<Double> values = IntStream.range(0, Math.max(given.size(), element.whole("dimension", 1, 0, LONGEST)))
                .mapToObj(k -> given.get(k % given.size()))
                .toList();
        Quantity quantity = new Quantity(element.name(), values, estimated.test(element));
        element.dismissIf("domain", "(?:Positive|NonNegative)?(?:Real|Int)|UnitInterval");
        quantity.addPrior(Distribution.uniform(
                element.number("lower", Double.NEGATIVE_INFINITY),
                element.number("upper", element.peek("domain").equals("UnitInterval") ? 1 : Double.POSITIVE_INFINITY)));
        return quantity;
    }

    /** A parameter that the imported model has. */
    Quantity use(Element element) {
        Quantity quantity = quantity(element);
        used.add(quantity);
        return quantity;
    }

    /** An input that may be an attribute's number, a parameter, or a wrapper around either. */
    Optional<Quantity> input(Element parent, String role) {
        return parent.attribute(role)
                .map(words -> Quantity.fixed(parent.numbers(words)))
                .or(() -> parent.input(role).map(Parameters::unwrapped).map(this::use));
    }

    Quantity required(Element parent, String role) {
        return input(parent, role).orElseThrow(() -> parent.missing(role));
    }

    Quantity input(Element parent, String role, double fallback) {
        return input(parent, role).orElseGet(() -> Quantity.fixed(fallback));
    }

    static Element unwrapped(Element input) {
        return input.children.isEmpty()
                        || input.attributes.containsKey("spec")
                        || !input.id().isEmpty()
                ? input
                : input.content();
    }

    /** Puts a prior on parameters: a Dirichlet density on all their values together, or any other on each. */
    void addPrior(List<Element> elements, Distribution prior) {
        int next = 0;
        for (Element element : elements) {
            Quantity quantity = quantity(element);
            int size = quantity.values().size();
            boolean shares = prior.family() == Distribution.Family.DIRICHLET;
            quantity.addPrior(
                    shares
                            ? Distribution.dirichlet(IntStream.range(next, next + size)
                                    .mapToObj(k -> prior.values()
                                            .get(k % prior.values().size()))
                                    .toList())
                            : prior);
            withPrior.add(quantity);
            next += size;
        }
    }

    /** A term that is left out may be the only prior of the parameters that it names, which is then not flat. */
    void addLostPrior(Element term) {
        term.peekInputs().stream()
                .map(Element.Input::element)
                .flatMap(input -> Stream.concat(Stream.of(input), input.peekInputs("parameter").stream()))
                .map(known::get)
                .filter(quantity -> quantity != null && quantity.prior().family() == Distribution.Family.FLAT)
                .forEach(quantity -> quantity.addPrior(Distribution.foreign("in a term that is left out")));
    }

    /** As {@link Quantity#reordered}. Partitions that share the vector share the result. */
    Quantity reordered(Quantity vector, List<Integer> places) {
        return vectors.computeIfAbsent(List.of(vector, places), key -> vector.reordered(places));
    }

    /** One part of a vector over its first. */
    Quantity ratio(Quantity vector, int place) {
        return vectors.computeIfAbsent(
                List.of(vector, place),
                key -> vector.isEstimated()
                        ? Quantity.estimated(
                                vector.name(),
                                Distribution.foreign("on the shares of the rates, while Varve's is on their ratio"))
                        : Quantity.fixed(vector.values().get(place) / vector.value()));
    }

    /**
     * Exchange rates as one vector. Only their ratios matter, and those of independent gamma variables with one
     * scale are a Dirichlet variable's. The priors must be known.
     */
    Quantity exchangeRates(List<Quantity> rates) {
        return vectors.computeIfAbsent(rates.stream().map(Quantity::identity).toList(), key -> {
            if (rates.stream().noneMatch(Quantity::isEstimated)) {
                return Quantity.fixed(rates.stream().map(Quantity::value).toList());
            }
            List<Distribution> priors = rates.stream()
                    .filter(Quantity::isEstimated)
                    .distinct()
                    .map(Quantity::prior)
                    .toList();
            boolean dirichlet = priors.size() == rates.size()
                    && priors.stream().allMatch(prior -> prior.isPlain(Distribution.Family.GAMMA))
                    && priors.stream()
                                    .map(prior -> prior.values().get(1))
                                    .distinct()
                                    .count()
                            == 1;
            return Quantity.estimated(
                    "the exchange rates",
                    dirichlet
                            ? Distribution.dirichlet(priors.stream()
                                    .map(prior -> prior.values().get(0))
                                    .toList())
                            : Distribution.foreign(
                                    "on each rate by itself, or holds some fixed or equal, while Varve's is on their shares"));
        });
    }

    /** A prior on a parameter that nothing imported uses cannot change the rest. */
    void noteUnusedPriors(Findings findings) {
        for (Quantity quantity : withPrior) {
            if (!quantity.isEstimated() && quantity.prior().words().equals(Densities.HIERARCHICAL)) {
                findings.change(
                        "The density of the fixed values {}, which informs estimated parameters, is left out.",
                        quantity.name());
            } else if (!quantity.isEstimated()) {
                findings.note(
                        "No operator moves {}, so the value is fixed and its prior has no effect.", quantity.name());
            } else if (!used.contains(quantity)) {
                findings.note("The imported model has no {}, and so needs no prior there.", quantity.name());
            }
        }
    }
}
