package org.varve.setup.beast;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.varve.text.Numbers;

/** What a BEAST file's operators move. That alone decides what is estimated: a parameter that none moves keeps its value. */
final class Operators {
    static final String PARAMETER =
            "parameter|(?:Real|Integer|Boolean)Parameter|(?:Real|Int|Bool)(?:Scalar|Vector)Param|SimplexParam";

    /** Operators on the tree that keep its topology. Any other is taken to change it. */
    private static final String AGES_ONLY =
            "(?:Bactrian|SA)?(?:Scale|ScaleTree|UpDown|Uniform|Node|NodeHeight(?:Scale)?|EpochFlex|TreeStretch|Interval"
                    + "|IntervalScale|RandomWalk|AdaptableVarianceMultivariateNormal|HamiltonianMonteCarlo|(?:In)?ConstantDistance|SimpleDistance|SmallPulley)(?:Operator)?";

    private static final String KEEPS_ROOT =
            "Uniform|BactrianNodeOperator|(?:narrow|wide)?Exchange|WilsonBalding|fixedHeightSubtreePruneRegraft";
    private static final String TIP_DATES = ".*(?:TipDates|SampledNodeDate).*";

    /** Inputs that an operator only reads. */
    private static final Set<String> READ = Set.of("weightvector", "indicator", "indicators", "mask");

    private final boolean second;
    private final Map<Element, List<Element>> movers = new HashMap<>();
    private final Map<Element, List<Element>> exchanged = new LinkedHashMap<>();
    private final Set<Element> seen = new HashSet<>();

    /** Reads the operators of a run or of a schedule. */
    Operators(Element schedule, boolean second) {
        this.second = second;
        addOperatorsOf(schedule, 0);
    }

    private boolean isOperator(Element.Input input) {
        return second
                ? input.role().matches("operator|operatorschedule|subschedule")
                : input.element().attributes.containsKey("weight")
                        || input.element().is("operators");
    }

    private void addOperatorsOf(Element parent, int depth) {
        for (Element.Input input : parent.peekInputs()) {
            Element operator = input.element();
            String weight = operator.peek("weight");
            if (isOperator(input)
                    && !(Numbers.isNumber(weight) && Numbers.parse(weight) <= 0)
                    && depth < BeastXml.DEPTH
                    && seen.add(operator)) {
                addOperatorsOf(operator, depth + 1);
                // A sampler of operators only watches its own parameters.
                if (!operator.is("AdaptableOperatorSampler|.*Schedule|operators")) {
                    addTargets(operator, operator, new HashSet<>(), 0);
                }
            }
        }
    }

    private void addTargets(Element operator, Element holder, Set<Element> visited, int depth) {
        for (Element.Input input : holder.peekInputs()) {
            Element element = input.element();
            if (READ.contains(input.role()) || isOperator(input) || depth > BeastXml.DEPTH || !visited.add(element)) {
                continue;
            }
            // A Gibbs operator is given the densities whose parameters it draws.
            boolean holds = element.is(".*Transform.*|Compound.*(?:Param|Valuable).*|(?:masked|joint|matrix)Parameter")
                    || operator.is(".*Gibbs.*")
                    || (!second
                            && element.id().isEmpty()
                            && !element.is(PARAMETER + "|.*(?:Gradient|Likelihood|Prior)"));
            if (holds && !element.is(PARAMETER)) {
                addTargets(operator, element, visited, depth + 1);
            } else {
                movers.computeIfAbsent(element, key -> new ArrayList<>()).add(operator);
                if (isExchange(operator)) {
                    exchanged
                            .computeIfAbsent(operator, key -> new ArrayList<>())
                            .add(element);
                }
            }
        }
    }

    private static boolean isExchange(Element operator) {
        return operator.is(".*DeltaExchange(?:Operator)?");
    }

    boolean isEmpty() {
        return seen.isEmpty();
    }

    private List<Element> on(Element element) {
        return movers.getOrDefault(element, List.of());
    }

    boolean moves(Element element) {
        return !on(element).isEmpty();
    }

    /** The sets of parameters whose weighted sum no operator changes, with their weights. */
    List<Map<Element, Double>> balances() {
        List<Map<Element, Double>> balances = new ArrayList<>();
        exchanged.forEach((operator, members) -> {
            // The adaptive multivariate operator is given a transform that keeps the sum.
            boolean kept = members.stream()
                    .flatMap(member -> on(member).stream())
                    .allMatch(other -> other.is("AdaptableVariance.*") || members.equals(exchanged.get(other)));
            String written = operator.peekInputs("weightvector").stream()
                    .findFirst()
                    .map(Element::value)
                    .orElse(operator.peek(second ? "weightvector" : "parameterWeights"));
            List<Double> weights = written.isEmpty() ? List.of(1.0) : operator.numbers(written);
            if (kept) {
                Map<Element, Double> balance = new LinkedHashMap<>();
                members.forEach(member -> balance.put(member, weights.get(balance.size() % weights.size())));
                balances.add(balance);
            }
        });
        return balances.stream().distinct().toList();
    }

    boolean changeTopology(Element tree) {
        return on(tree).stream().anyMatch(operator -> !operator.is(AGES_ONLY) && !operator.is(TIP_DATES));
    }

    List<Element> onTips(Element tree) {
        return on(tree).stream().filter(operator -> operator.is(TIP_DATES)).toList();
    }

    boolean moveRoot(Element tree) {
        return on(tree).stream().anyMatch(operator -> !operator.is(KEEPS_ROOT) && !operator.is(TIP_DATES));
    }

    boolean moveInnerNodes(Element tree) {
        return on(tree).stream().anyMatch(operator -> !operator.is(".*(?:Scale|UpDown|Exchange).*|" + TIP_DATES));
    }
}
