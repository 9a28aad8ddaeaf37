package org.varve.domain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.model.Chronology;
import org.varve.api.model.RelativeAge;
import org.varve.text.Spelling;

/** Adds relative ages to the order that a tree gives its nodes, and finds those on which a conflict rests. */
final class RelativeOrder {
    private final Chronology chronology;
    private final List<List<Integer>> younger;

    /** The steps of the order that the tree does not have, by their older and their younger owner. */
    private final Map<List<Integer>, RelativeAge> added = new HashMap<>();

    /** {@code younger} lists the owners of the ages directly below each owner's, and is added to. */
    RelativeOrder(Chronology chronology, List<List<Integer>> younger) {
        this.chronology = chronology;
        this.younger = younger;
        for (RelativeAge relative : chronology.relativeAges()) {
            int high = owner(relative.older(), relative);
            int low = owner(relative.younger(), relative);
            Optional<List<RelativeAge>> against = between(low, high);
            if (against.isPresent()) {
                throw conflict(relative, high == low, against.get());
            }
            if (!younger.get(high).contains(low)) {
                younger.get(high).add(low);
                added.put(List.of(high, low), relative);
            }
        }
    }

    private int owner(RelativeAge.Node end, RelativeAge relative) {
        int node = chronology.node(end.ancestor());
        if (node < 0) {
            throw relative.location()
                    .error(
                            "In " + named(List.of(relative)) + ", " + Spelling.quote(end.label())
                                    + " is the stem of the whole tree, which has no node.",
                            "Name its crown, or add an outgroup.");
        }
        return chronology.owners()[node];
    }

    private static InputException conflict(RelativeAge relative, boolean sameAge, List<RelativeAge> against) {
        String start = "The relative age " + Spelling.quote(relative.label()) + " conflicts with ";
        if (!against.isEmpty()) {
            return relative.location()
                    .error(
                            start + named(against) + ": no ages on the tree obey them all.",
                            "Correct or remove one of them. A pair has the older clade first.");
        }
        String older = Spelling.quote(relative.older().label());
        String younger = Spelling.quote(relative.younger().label());
        return relative.location()
                .error(
                        start + "the tree, in which " + older + (sameAge ? " has the very age of " : " descends from ")
                                + younger + ".",
                        "Correct or remove it. A pair has the older clade first.");
    }

    static String named(List<RelativeAge> some) {
        return some.stream()
                .map(relative -> "'" + relative.label() + "'")
                .collect(Collectors.joining(" and ", some.size() > 1 ? "the relative ages " : "the relative age ", ""));
    }

    /** The fewest relative ages by which one age is at least another. It is empty if nothing makes it so. */
    Optional<List<RelativeAge>> between(int from, int to) {
        Map<Integer, List<RelativeAge>> reached = new HashMap<>(Map.of(from, List.of()));
        for (Deque<Integer> waiting = new ArrayDeque<>(List.of(from)); !waiting.isEmpty(); ) {
            int node = waiting.remove();
            for (int child : younger.get(node)) {
                List<RelativeAge> way = new ArrayList<>(requireNonNull(reached.get(node)));
                Stream.ofNullable(added.get(List.of(node, child))).forEach(way::add);
                List<RelativeAge> known = reached.get(child);
                if (known == null || way.size() < known.size()) {
                    reached.put(child, way);
                    waiting.add(child);
                }
            }
        }
        return Optional.ofNullable(reached.get(to));
    }
}
