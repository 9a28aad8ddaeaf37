package org.varve.phylo;

import java.text.Normalizer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An ordered set of taxon names. As in NEXUS, a space and an underscore are the same character. */
public final class Taxa {
    private final List<String> names;
    private final Map<String, Integer> indices = new HashMap<>();

    public Taxa(List<String> names) {
        this.names = List.copyOf(names);
        for (String name : names) {
            if (indices.putIfAbsent(key(name), indices.size()) != null) {
                throw new IllegalArgumentException("two taxa are named " + name);
            }
        }
    }

    /** The form in which names are compared. */
    public static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC).replace(' ', '_').replace('\u00a0', '_');
    }

    public int size() {
        return names.size();
    }

    public String name(int index) {
        return names.get(index);
    }

    public List<String> names() {
        return names;
    }

    /** The taxon's index, or -1. */
    public int indexOf(String name) {
        return indices.getOrDefault(key(name), -1);
    }

    /** The indices of those of the names that are here. */
    public BitSet among(List<String> some) {
        BitSet members = new BitSet();
        some.stream().mapToInt(this::indexOf).filter(index -> index >= 0).forEach(members::set);
        return members;
    }

    public List<String> names(BitSet members) {
        return members.stream().mapToObj(names::get).toList();
    }
}
