package org.varve.setup.mrbayes;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.Location;
import org.varve.text.Spelling;

/** The sites or the taxa of a matrix, with their named sets. Names are matched without regard to case. */
final class Members {
    private static final Pattern ITEM = Pattern.compile("'[^']*+'|\\S++");
    private static final Pattern RANGE = Pattern.compile("([^-\\\\]++)(?:-([^-\\\\]++))?(?:\\\\(\\d{1,9}))?");

    private final String kind;
    private final int size;
    private final Map<String, Integer> names = new HashMap<>();
    private final Map<String, BitSet> sets = new HashMap<>();

    Members(String kind, int size, List<String> named) {
        this.kind = kind;
        this.size = size;
        IntStream.range(0, named.size()).forEach(index -> names.put(key(named.get(index)), index));
    }

    static String key(String name) {
        return name.strip().replaceAll("^'|'$", "").replace(' ', '_').toLowerCase(Locale.ROOT);
    }

    void define(String name, BitSet members) {
        sets.put(key(name), members);
    }

    /** The index of one that is given by its number or its name. */
    Optional<Integer> find(String word) {
        if (word.matches("\\d{1,9}")) {
            return Optional.of(Integer.parseInt(word) - 1).filter(index -> index >= 0 && index < size);
        }
        return word.equals(".") ? Optional.of(size - 1) : Optional.ofNullable(names.get(key(word)));
    }

    /** Reads a list such as {@code 1-300\3 400-. stems}. */
    BitSet read(String list, Location location) {
        BitSet members = new BitSet();
        for (MatchResult found : ITEM.matcher(list.replaceAll("\\s++", " ").replaceAll(" ?([-\\\\]) ?", "$1"))
                .results()
                .toList()) {
            String item = found.group();
            Optional<Integer> single = find(item);
            BitSet set = sets.get(key(item));
            if (single.isPresent()) {
                members.set(single.get());
            } else if (set != null) {
                members.or(set);
            } else if (item.equalsIgnoreCase("all")) {
                members.set(0, size);
            } else {
                addRange(item, members, location);
            }
        }
        return members;
    }

    private void addRange(String item, BitSet members, Location location) {
        Matcher range = RANGE.matcher(item);
        boolean valid = range.matches() && range.group(2) != null;
        int from = valid ? find(range.group(1)).orElse(-1) : -1;
        int to = valid ? find(range.group(2)).orElse(-1) : -1;
        int step = valid && range.group(3) != null ? Integer.parseInt(range.group(3)) : 1;
        if (from < 0 || to < from || step < 1) {
            throw location.error(
                    Spelling.quote(item) + " is no name, number or range among the " + size + " " + kind + ".",
                    "Write a name that is defined above, or a range such as 1-" + size + ".");
        }
        IntStream.iterate(from, index -> index <= to, index -> index + step).forEach(members::set);
    }
}
