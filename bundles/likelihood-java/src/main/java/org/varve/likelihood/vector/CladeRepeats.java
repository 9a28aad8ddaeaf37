package org.varve.likelihood.vector;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.SitePatterns;

/**
 * Site repeats in a tree that keeps changing. Classes are numbered as they are first met, so they depend on a subtree's
 * taxa alone, and not on its shape. A sampler joins the same sets of taxa again and again, and the latest joins are kept.
 */
final class CladeRepeats {
    /** Where more of the patterns than this are distinct, each is its own class: finding repeats would not pay. */
    private static final double MOST_DISTINCT = 0.75;

    private static final int JOINS_PER_TAXON = 4;

    /** The class of each pattern on some taxa, whose {@link CladeKeys} sum to the key. */
    record Classes(long key, int[] ofPattern) {}

    /** Each class as a pair of those of its parts. */
    record Join(Classes classes, int[] pairs) {}

    /** Those of no taxa. */
    final Classes none;

    private final SitePatterns patterns;
    private final int[] members;
    private final Classifier classifier;
    private final Classes distinct;
    private final int[] pairs;
    private final Join ofDistinct;
    private final @Nullable Join[] tips;
    private LongObjectHashMap<Join> recent = new LongObjectHashMap<>();
    private LongObjectHashMap<Join> earlier = new LongObjectHashMap<>();

    CladeRepeats(SitePatterns patterns, int[] members) {
        this.patterns = patterns;
        this.members = members;
        classifier = new Classifier(members.length);
        none = new Classes(0, new int[members.length]);
        distinct = new Classes(0, IntStream.range(0, members.length).toArray());
        pairs = new int[members.length];
        ofDistinct = new Join(distinct, pairs);
        tips = new Join[patterns.taxa()];
    }

    Join tip(int taxon) {
        Join tip = tips[taxon];
        if (tip == null) {
            int[] own = new int[members.length];
            Classifier.pairCodes(patterns, members, taxon, own);
            tip = new Join(new Classes(CladeKeys.of(taxon), own), classifier.number(own));
            tips[taxon] = tip;
        }
        return tip;
    }

    /** The pairs hold until the next call. */
    @SuppressWarnings("ReferenceEquality") // there is one such object
    Join join(Classes first, Classes second) {
        Join join = first == distinct || second == distinct ? ofDistinct : find(first, second);
        if (join == ofDistinct) {
            everyPattern(first, second);
        }
        return join;
    }

    private int[] everyPattern(Classes first, Classes second) {
        Classifier.pair(first.ofPattern, second.ofPattern, pairs);
        return pairs;
    }

    private Join find(Classes first, Classes second) {
        long key = CladeKeys.scramble(first.key) + second.key;
        Join join = recent.get(key);
        if (join != null) {
            return join;
        }
        join = earlier.containsKey(key) ? earlier.get(key) : classify(first, second);
        if (recent.size() >= JOINS_PER_TAXON * tips.length) {
            earlier = recent;
            recent = new LongObjectHashMap<>(earlier.size());
        }
        recent.put(key, join);
        return join;
    }

    private Join classify(Classes first, Classes second) {
        int[] own = everyPattern(first, second).clone();
        int[] found = classifier.number(own);
        return found.length > MOST_DISTINCT * own.length
                ? ofDistinct
                : new Join(new Classes(first.key + second.key, own), found);
    }
}
