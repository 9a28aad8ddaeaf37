package org.varve.phylo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Tests trees against one constraint, in one pass for each set of floating taxa. It serves one thread. */
public final class ConstraintMatcher {
    private final int tips;
    private final boolean rooted;
    private final Map<BitSet, Backbone> backbones = new LinkedHashMap<>();
    private final BooleanSupplier verdict;
    private final Backbone[] passes;
    private final long[] sums;
    private final int[] inOrder;

    public ConstraintMatcher(Constraint constraint, int tips, boolean rooted) {
        this.tips = tips;
        this.rooted = rooted;
        verdict = compile(constraint);
        passes = backbones.values().toArray(Backbone[]::new);
        Arrays.stream(passes).forEach(Backbone::index);
        sums = new long[2 * tips];
        inOrder = IntStream.range(0, 2 * tips).toArray();
    }

    private BooleanSupplier compile(Constraint constraint) {
        if (constraint instanceof Constraint.Clade clade) {
            Backbone backbone = backbones.computeIfAbsent(clade.floating(), Backbone::new);
            long key = backbone.canonical(CladeKeys.of(clade.members()));
            backbone.wanted.add(key);
            return () -> key == 0 || backbone.found[backbone.slot(key)];
        }
        if (constraint instanceof Constraint.Not not) {
            BooleanSupplier negated = compile(not.negated());
            return () -> !negated.getAsBoolean();
        }
        boolean decisive = constraint instanceof Constraint.Any;
        BooleanSupplier[] parts = (constraint instanceof Constraint.Any any ? any.parts() : constraint.conjuncts())
                .stream().map(this::compile).toArray(BooleanSupplier[]::new);
        return () -> {
            for (BooleanSupplier part : parts) {
                if (part.getAsBoolean() == decisive) {
                    return decisive;
                }
            }
            return !decisive;
        };
    }

    public boolean matches(IndexedTree tree) {
        return matches(tree.parents(), inOrder);
    }

    /** The tips must be 0 to n-1, and {@code order} must have every node before its parent. */
    public boolean matches(int[] parents, int[] order) {
        for (Backbone backbone : passes) {
            System.arraycopy(backbone.keys, 0, sums, 0, tips);
            Arrays.fill(sums, tips, parents.length, 0);
            Arrays.fill(backbone.found, false);
            for (int i = 0; i < parents.length; i++) {
                int node = order[i];
                backbone.found[backbone.slot(backbone.canonical(sums[node]))] = true;
                if (parents[node] >= 0) {
                    sums[parents[node]] += sums[node];
                }
            }
        }
        return verdict.getAsBoolean();
    }

    /** The clades that are sought among the taxa that do not float. */
    private final class Backbone {
        private final long[] keys;
        private final long total;
        private final List<Long> wanted = new ArrayList<>();
        private long[] table = {};
        private boolean[] found = {};

        Backbone(BitSet floating) {
            keys = IntStream.range(0, tips)
                    .mapToLong(tip -> floating.get(tip) ? 0 : CladeKeys.of(tip))
                    .toArray();
            total = Arrays.stream(keys).sum();
        }

        /** In an unrooted tree, a clade and its complement are one split. */
        long canonical(long key) {
            return rooted ? key : Math.min(key, total - key);
        }

        void index() {
            table = new long[Integer.highestOneBit(wanted.size()) * 16];
            found = new boolean[table.length];
            wanted.forEach(key -> table[slot(key)] = key);
        }

        /** Where the key is, or else an empty place. */
        int slot(long key) {
            int slot = (int) key & (table.length - 1);
            while (table[slot] != key && table[slot] != 0) {
                slot = (slot + 1) & (table.length - 1);
            }
            return slot;
        }
    }
}
