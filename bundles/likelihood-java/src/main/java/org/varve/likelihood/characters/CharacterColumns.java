package org.varve.likelihood.characters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.SitePatterns;

/**
 * The columns whose likelihoods a partition needs: its patterns and, under Mkv, the constant ones that they are conditioned
 * on not being. Characters with the same states, order and scored taxa share those.
 */
final class CharacterColumns {
    /**
     * Under Mkv each tip's branch is longer by this much. It keeps 1 - P(constant) above rounding error where the scored
     * taxa are joined by no length, and the conditional likelihood then has its limit.
     */
    private static final double LEAST_TIP = 1e-8;

    private static final double LN_2 = Math.log(2);

    final List<CharacterGroup> groups = new ArrayList<>();
    final int count;
    final int entries;
    /** The eigenvalues of all groups take so many. */
    final int lanes;

    final double tipExtension;

    private record Kind(int states, boolean ordered) {}

    private record Condition(Kind kind, BitSet taxa) {}

    /**
     * @param cells each taxon's states
     * @param condition the index of the condition whose constant column this is, or -1 for a pattern
     * @param copies how many characters have a pattern, or for how many states a constant column stands
     */
    private record Column(IntUnaryOperator cells, int condition, int copies) {}

    private final List<Column> columns = new ArrayList<>();
    private final int[] conditions;
    private final int[] copies;
    /** By condition: how many characters it divides, and then P(constant) at the last evaluation. */
    private final int[] characters;

    private final double[] constant;

    CharacterColumns(SitePatterns patterns, int categories) {
        Map<Kind, List<Column>> byKind =
                new TreeMap<>(Comparator.comparing(Kind::ordered).thenComparing(Kind::states));
        Map<Condition, Integer> counts = new LinkedHashMap<>();
        for (int index = 0; index < patterns.count(); index++) {
            int pattern = index;
            DiscreteCharacter character = patterns.character(pattern);
            Kind kind = new Kind(character.states(), character.ordered());
            byKind.computeIfAbsent(kind, any -> new ArrayList<>())
                    .add(new Column(taxon -> patterns.stateSet(pattern, taxon), -1, patterns.weight(pattern)));
            if (patterns.ascertainment() != Ascertainment.NONE) {
                counts.merge(
                        new Condition(
                                patterns.ascertainment() == Ascertainment.AS_BINARY ? new Kind(2, false) : kind,
                                patterns.varyingAmong(pattern)),
                        patterns.weight(pattern),
                        Integer::sum);
            }
        }
        int number = 0;
        for (Condition condition : counts.keySet()) {
            addConstant(condition, number++, byKind.computeIfAbsent(condition.kind, any -> new ArrayList<>()));
        }
        int end = 0;
        int lane = 0;
        for (Map.Entry<Kind, List<Column>> own : byKind.entrySet()) {
            CharacterGroup group = new CharacterGroup(
                    own.getKey().states,
                    own.getKey().ordered,
                    columns.size(),
                    own.getValue().size(),
                    categories,
                    end,
                    lane);
            groups.add(group);
            columns.addAll(own.getValue());
            end = group.end;
            lane = group.endLane;
        }
        entries = end;
        lanes = VectorMath.inGroups(lane);
        count = columns.size();
        conditions = columns.stream().mapToInt(Column::condition).toArray();
        copies = columns.stream().mapToInt(Column::copies).toArray();
        characters = counts.values().stream().mapToInt(Integer::intValue).toArray();
        constant = new double[characters.length];
        tipExtension = counts.isEmpty() ? 0 : LEAST_TIP;
    }

    /** Unordered states are all alike, and an ordered one is like its mirror image. */
    private static void addConstant(Condition condition, int number, List<Column> columns) {
        int states = condition.kind.states;
        for (int state = 0; state < (condition.kind.ordered ? (states + 1) / 2 : 1); state++) {
            int only = 1 << state;
            columns.add(new Column(
                    taxon -> condition.taxa.get(taxon) ? only : -1,
                    number,
                    !condition.kind.ordered ? states : 2 * state + 1 == states ? 1 : 2));
        }
    }

    /** A taxon's cells as a partial. */
    double[] observed(int taxon) {
        double[] partial = new double[entries];
        for (CharacterGroup group : groups) {
            for (int column = 0; column < group.columns; column++) {
                group.observe(
                        column, columns.get(group.firstColumn + column).cells.applyAsInt(taxon), partial);
            }
        }
        return partial;
    }

    /** The partition's log likelihood, from each column's likelihood times 2 to its exponent. */
    double logLikelihood(double[] likelihoods, int[] exponents) {
        Arrays.fill(constant, 0);
        LogProduct product = new LogProduct();
        long twos = 0;
        for (int column = 0; column < count; column++) {
            if (conditions[column] < 0) {
                product.multiply(likelihoods[column], copies[column]);
                twos += (long) copies[column] * exponents[column];
            } else {
                constant[conditions[column]] += copies[column] * unscaled(likelihoods[column], exponents[column]);
            }
        }
        LogProduct variable = new LogProduct();
        for (int condition = 0; condition < constant.length; condition++) {
            variable.multiply(1 - constant[condition], characters[condition]);
        }
        return product.log() + LN_2 * (double) twos - variable.log();
    }

    private static double unscaled(double likelihood, int exponent) {
        return exponent == 0 ? likelihood : Math.scalb(likelihood, exponent);
    }

    /** The derivative of {@link #logLikelihood}, which must have just been given the same arguments, by each column's log likelihood. */
    double[] influences(double[] likelihoods, int[] exponents) {
        double[] influences = new double[count];
        Arrays.setAll(
                influences,
                column -> copies[column]
                        * (conditions[column] < 0
                                ? 1
                                : characters[conditions[column]]
                                        * unscaled(likelihoods[column], exponents[column])
                                        / (1 - constant[conditions[column]])));
        return influences;
    }

    /** A sum of logs that takes few of them, since they would cost more than the pruning does. */
    private static final class LogProduct {
        private static final int MOST_FACTORS = 4;
        private static final double SMALLEST_FACTOR = 1e-40;
        private static final double SMALLEST_PRODUCT = 1e-140;

        private double product = 1;
        private double log;

        void multiply(double factor, int times) {
            if (times > MOST_FACTORS || factor < SMALLEST_FACTOR) {
                log += times * Math.log(factor);
                return;
            }
            for (int i = 0; i < times; i++) {
                product *= factor;
            }
            if (product < SMALLEST_PRODUCT || product > 1 / SMALLEST_PRODUCT) {
                log += Math.log(product);
                product = 1;
            }
        }

        double log() {
            return log + Math.log(product);
        }
    }
}
