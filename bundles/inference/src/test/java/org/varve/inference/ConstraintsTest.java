package org.varve.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.InputException;
import org.varve.domain.CladeNames;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.TreeCounts;
import org.varve.testkit.AllTrees;
import org.varve.testkit.RandomProblems;

/** Matching, counting and finding trees, against full enumeration. */
class ConstraintsTest {
    private static Constraint parse(String text, int tips) {
        return ConstraintParser.parse(text, new CladeNames(AllTrees.taxa(tips), "the test"));
    }

    private static String randomExpression(int tips, int depth, RandomGenerator random) {
        int kind = depth == 0 ? 0 : random.nextInt(6);
        if (kind == 1) {
            return "not " + randomExpression(tips, depth - 1, random);
        }
        if (kind > 1) {
            return "(" + randomExpression(tips, depth - 1, random) + (kind == 2 ? " or " : " and ")
                    + randomExpression(tips, depth - 1, random) + ")";
        }
        List<String> taxa = random.ints(0, tips)
                .distinct()
                .limit(tips)
                .mapToObj(AllTrees.taxa(tips)::name)
                .toList();
        int members = random.nextInt(2, tips - 1);
        int floating = Math.min(random.nextInt(3), tips - members);
        return "clade(" + String.join(" ", taxa.subList(0, members))
                + (floating == 0 ? "" : ", floating=" + String.join(" ", taxa.subList(members, members + floating)))
                + ")";
    }

    @ParameterizedTest
    @CsvSource({"5, true, 300", "6, true, 150", "7, true, 25", "5, false, 300", "6, false, 300", "7, false, 150"})
    void agreeWithEnumeration(int tips, boolean rooted, int expressions) {
        RandomGenerator random = new SplittableRandom(tips);
        List<Topology> all = AllTrees.of(tips, rooted);
        assertThat(all).hasSize(List.of(15, 105, 945, 10_395).get(tips - (rooted ? 4 : 5)));
        Set<Boolean> outcomes = new HashSet<>();
        for (int i = 0; i < expressions; i++) {
            String text = randomExpression(tips, 3, random);
            Constraint constraint = parse(text, tips);
            List<Topology> permitted = all.stream()
                    .filter(tree -> AllTrees.obeys(tree, constraint, rooted))
                    .toList();
            ConstraintMatcher matcher = new ConstraintMatcher(parse(constraint.text(), tips), tips, rooted);
            assertThat(all.stream()
                            .filter(tree -> {
                                IndexedTree indexed = IndexedTree.of(tree, new double[tree.nodes()]);
                                return matcher.matches(rooted ? indexed : indexed.unrooted());
                            })
                            .toList())
                    .as(text)
                    .isEqualTo(permitted);
            assertThat(TreeCounts.of(constraint, tips, rooted ? TreeCounts.Kind.ROOTED : TreeCounts.Kind.UNROOTED))
                    .as(text)
                    .contains(BigInteger.valueOf(permitted.size()));
            if (rooted) {
                assertThat(TreeCounts.of(constraint, tips, TreeCounts.Kind.RANKED))
                        .as(text)
                        .contains(BigInteger.valueOf(
                                permitted.stream().mapToLong(AllTrees::rankings).sum()));
            }
            Optional<Topology> found = PermittedTrees.find(constraint, AllTrees.taxa(tips), rooted, List.of(), random);
            assertThat(found.map(tree -> AllTrees.obeys(tree, constraint, rooted)))
                    .as(text)
                    .isEqualTo(permitted.isEmpty() ? Optional.empty() : Optional.of(true));
            outcomes.add(permitted.isEmpty());
        }
        assertThat(outcomes).hasSize(2);
    }

    @Test
    void largeCountsFollowTheClosedForm() {
        Taxa taxa = RandomProblems.taxa(1000);
        Constraint half = ConstraintParser.parse("clade(t?  t??, floating=t999)", new CladeNames(taxa, "the test"));
        // B(101) B(900) trees on the 999 others, each with 1,995 edges for the floating taxon.
        IntFunction<BigInteger> unrooted = n -> IntStream.rangeClosed(3, n)
                .mapToObj(k -> BigInteger.valueOf(2L * k - 5))
                .reduce(BigInteger.ONE, BigInteger::multiply);
        assertThat(TreeCounts.of(half, 1000, TreeCounts.Kind.UNROOTED))
                .contains(unrooted.apply(101).multiply(unrooted.apply(900)).multiply(BigInteger.valueOf(1995)));
    }

    @Test
    void anExpressionPastTheLimitIsNotCounted() {
        Taxa taxa = RandomProblems.taxa(40);
        String text = IntStream.range(0, 20)
                .mapToObj(k -> "not clade(t" + 2 * k + " t" + (2 * k + 1) + ")")
                .collect(Collectors.joining(" and "));
        assertThat(TreeCounts.of(
                        ConstraintParser.parse(text, new CladeNames(taxa, "the test")), 40, TreeCounts.Kind.UNROOTED))
                .isEmpty();
    }

    @Test
    void aStartingTreeLeavesRoomForEveryCalibration() {
        Taxa taxa = RandomProblems.taxa(60);
        // Thirty pairs must be young, and all that joins two of them old: almost no random tree allows that.
        List<PermittedTrees.Bound> bounds = IntStream.range(0, 59)
                .mapToObj(k -> new PermittedTrees.Bound(
                        IntStream.of(k, k + 1).collect(BitSet::new, BitSet::set, BitSet::or),
                        false,
                        k % 2 == 0 ? 1 : 10,
                        k % 2 == 0 ? 2 : 20))
                .toList();
        Topology tree = PermittedTrees.find(Constraint.none(), taxa, true, bounds, new SplittableRandom(1))
                .orElseThrow();
        for (PermittedTrees.Bound young :
                bounds.stream().filter(bound -> bound.max() == 2).toList()) {
            BitSet below = tree.clade(tree.commonAncestor(young.taxa()));
            assertThat(bounds)
                    .noneMatch(old -> old.min() == 10 && old.taxa().stream().allMatch(below::get));
        }
    }

    @Test
    void theLanguageBindsNotThenAndThenOr() {
        assertThat(parse("not clade(A B) and clade(C D) or clade(A E)", 6))
                .isEqualTo(parse("((not clade(A B)) and clade(C D)) or clade(A E)", 6));
        CladeNames names =
                new CladeNames(new Taxa(List.of("O'Neil's (1) frog", "Homo_sapiens", "floating", "and")), "the test");
        Constraint.Clade clade = (Constraint.Clade)
                ConstraintParser.parse("CLADE('O''Neil''s (1) frog', Homo sapiens, floating = floating)", names);
        assertThat(List.of(clade.members().toString(), clade.floating().toString()))
                .containsExactly("{0, 1}", "{2}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "clade(A B|ends where ')'",
                "clade(A B) clade(C D)|'and' or 'or'",
                "A and B|clade(...)",
                "clade()|no member",
                "clade(A Bb)|Did you mean",
                "clade('A B)|not closed",
                "clade(A B, floating=)|no floating taxon"
            })
    void faultsAreNamed(String text, String message) {
        assertThatThrownBy(() -> parse(text, 5))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
