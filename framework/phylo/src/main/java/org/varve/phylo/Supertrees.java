package org.varve.phylo;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Counts the rooted binary trees that have all of some clades, with or without floating taxa. The root divides the taxa
 * in any way that keeps each unfinished clade's members together (Constantinescu and Sankoff 1995). Taxa that play the
 * same part in every clade are exchangeable, so a problem is just how many there are in each role.
 */
final class Supertrees {
    private static final long MOST_WORK = 3_000_000;

    /** The count would take too long. */
    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /**
     * The clades that a tip must be in, and those that it must stay out of.
     *
     * @param size the taxa that the tip stands for, where ranks count; otherwise 1
     */
    private record Role(BitSet in, BitSet out, int size) {}

    /** Tips that stay together, and how many such groups there are. */
    private record Group(Map<Role, Integer> tips, int copies) {}

    private final boolean ranked;
    private final Map<Map<Role, Integer>, BigInteger> known = new HashMap<>();
    private long work;

    Supertrees(boolean ranked) {
        this.ranked = ranked;
    }

    BigInteger count(BitSet taxa, List<Constraint.Clade> clades) {
        Map<Role, Integer> tips = new HashMap<>();
        taxa.stream().forEach(taxon -> {
            Role role = new Role(new BitSet(), new BitSet(), 1);
            for (int k = 0; k < clades.size(); k++) {
                role.in.set(k, clades.get(k).members().get(taxon));
                role.out.set(k, !role.in.get(k) && !clades.get(k).floating().get(taxon));
            }
            tips.merge(role, 1, Integer::sum);
        });
        return count(tips);
    }

    private BigInteger count(Map<Role, Integer> given) {
        work += given.size();
        if (work > MOST_WORK) {
            throw new TooLarge();
        }
        // A clade is unfinished while it has two members and an outsider here.
        BitSet seen = new BitSet();
        BitSet unfinished = new BitSet();
        BitSet opposed = new BitSet();
        given.forEach((role, copies) -> {
            unfinished.or(copies > 1 ? role.in : common(role.in, seen));
            seen.or(role.in);
            opposed.or(role.out);
        });
        unfinished.and(opposed);
        Map<Role, Integer> tips = new HashMap<>();
        given.forEach((role, copies) -> tips.merge(
                new Role(common(role.in, unfinished), common(role.out, unfinished), role.size), copies, Integer::sum));
        BigInteger count = known.get(tips);
        if (count == null) {
            count = reduce(tips, unfinished);
            known.put(tips, count);
        }
        return count;
    }

    private BigInteger reduce(Map<Role, Integer> tips, BitSet unfinished) {
        int number = tips.values().stream().mapToInt(Integer::intValue).sum();
        if (number == 1) {
            return BigInteger.ONE;
        }
        Role idle = new Role(new BitSet(), new BitSet(), 1);
        int free = tips.getOrDefault(idle, 0);
        if (free == number || (free > 0 && !ranked)) {
            // The m-th tip joins any of 2m - 3 branches; in a ranked tree, any two of m lineages join.
            Map<Role, Integer> rest = new HashMap<>(tips);
            rest.remove(idle);
            BigInteger count = rest.isEmpty() ? BigInteger.ONE : count(rest);
            for (long m = Math.max(2, number - free + 1); m <= number; m++) {
                count = count.multiply(BigInteger.valueOf(ranked ? m * (m - 1) / 2 : 2 * m - 3));
            }
            return count;
        }
        BitSet hard = (BitSet) unfinished.clone();
        for (Role role : tips.keySet()) {
            BitSet concerned = (BitSet) role.in.clone();
            concerned.or(role.out);
            hard.and(concerned);
        }
        // Of nested clades, the middle one keeps the recursion shallow.
        return hard.isEmpty() ? divide(tips) : contract(tips, hard.stream().toArray()[hard.cardinality() / 2]);
    }

    /** Where nothing floats, a clade's inside is a problem of its own, and to the outside it is one tip. */
    private BigInteger contract(Map<Role, Integer> tips, int clade) {
        Map<Role, Integer> inside = new HashMap<>();
        Map<Role, Integer> outside = new HashMap<>();
        BitSet memberInside = new BitSet();
        BitSet memberOutside = new BitSet();
        BitSet outsiderInside = new BitSet();
        tips.forEach((role, copies) -> {
            (role.in.get(clade) ? inside : outside).put(role, copies);
            (role.in.get(clade) ? memberInside : memberOutside).or(role.in);
            if (role.in.get(clade)) {
                outsiderInside.or(role.out);
            }
        });
        BitSet straddling = common(memberInside, memberOutside);
        if (straddling.intersects(outsiderInside)) {
            return BigInteger.ZERO;
        }
        outsiderInside.andNot(memberInside);
        outside.merge(new Role(straddling, outsiderInside, ranked ? taxa(inside) : 1), 1, Integer::sum);
        return count(inside).multiply(count(outside));
    }

    private BigInteger divide(Map<Role, Integer> tips) {
        List<Group> groups = groups(tips);
        if (groups.stream().mapToDouble(group -> Math.log(group.copies + 1)).sum() > Math.log((double) MOST_WORK)) {
            throw new TooLarge();
        }
        BigInteger sum = BigInteger.ZERO;
        int[] taken = new int[groups.size()];
        while (advance(taken, groups)) {
            Map<Role, Integer> left = new HashMap<>();
            Map<Role, Integer> right = new HashMap<>();
            BigInteger ways = BigInteger.ONE;
            for (int g = 0; g < taken.length; g++) {
                add(left, groups.get(g), taken[g]);
                add(right, groups.get(g), groups.get(g).copies - taken[g]);
                ways = ways.multiply(binomial(groups.get(g).copies, taken[g]));
            }
            if (!right.isEmpty()) {
                BigInteger interleavings = ranked ? binomial(taxa(tips) - 2, taxa(left) - 1) : BigInteger.ONE;
                sum = sum.add(ways.multiply(interleavings).multiply(count(left)).multiply(count(right)));
            }
        }
        return sum.shiftRight(1);
    }

    private static boolean advance(int[] taken, List<Group> groups) {
        for (int g = 0; g < taken.length; g++) {
            if (taken[g]++ < groups.get(g).copies) {
                return true;
            }
            taken[g] = 0;
        }
        return false;
    }

    private static void add(Map<Role, Integer> side, Group group, int copies) {
        if (copies > 0) {
            group.tips.forEach((role, number) -> side.merge(role, number * copies, Integer::sum));
        }
    }

    private static List<Group> groups(Map<Role, Integer> tips) {
        List<Group> groups = new ArrayList<>();
        tips.forEach((role, copies) -> {
            Map<Role, Integer> joined = new HashMap<>(Map.of(role, role.in.isEmpty() ? 1 : copies));
            for (Iterator<Group> others = groups.iterator(); others.hasNext(); ) {
                Group other = others.next();
                if (other.tips.keySet().stream().anyMatch(member -> member.in.intersects(role.in))) {
                    joined.putAll(other.tips);
                    others.remove();
                }
            }
            groups.add(new Group(joined, role.in.isEmpty() ? copies : 1));
        });
        return groups;
    }

    private static int taxa(Map<Role, Integer> tips) {
        return tips.entrySet().stream()
                .mapToInt(entry -> entry.getKey().size * entry.getValue())
                .sum();
    }

    private BigInteger binomial(int n, int k) {
        BigInteger value = BigInteger.ONE;
        for (int i = 0; i < Math.min(k, n - k); i++, work++) {
            value = value.multiply(BigInteger.valueOf(n - i)).divide(BigInteger.valueOf(i + 1));
        }
        return value;
    }

    private static BitSet common(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.and(second);
        return both;
    }
}
