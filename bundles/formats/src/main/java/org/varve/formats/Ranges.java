package org.varve.formats;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.text.Spelling;

/**
 * Lists of positions such as {@code 1-300\3 400 coi}, as NEXUS and RAxML write them.
 *
 * @param named the members that a name stands for
 * @param known the names to suggest for a misspelt one
 */
record Ranges(int size, Function<String, Optional<BitSet>> named, Collection<String> known) {
    private static final Pattern SPAN = Pattern.compile("(\\d{1,9}|\\.)(?:-(\\d{1,9}|\\.)(?:[\\\\/](\\d{1,9}))?)?");
    private static final Pattern UNFINISHED = Pattern.compile("[\\d.][\\d.-]*[-\\\\/]");

    Ranges(int size) {
        this(size, name -> Optional.empty(), List.of());
    }

    /** The members, counted from 0; {@code owner} starts a message, as in "The set 'x'". */
    BitSet resolve(List<String> words, String owner) {
        BitSet members = new BitSet();
        for (String item : joinSpans(words)) {
            Matcher span = SPAN.matcher(item);
            Optional<BitSet> set = named.apply(item);
            if (set.isPresent()) {
                members.or(set.get());
            } else if (span.matches()) {
                addSpan(span, members);
            } else if (item.equalsIgnoreCase("all") || item.equals("*")) {
                members.set(0, size);
            } else {
                throw new InputException(
                        owner + " holds " + Spelling.quote(item) + ", which is no range and no known name.",
                        Spelling.nearest(item, known)
                                .map(near -> "Did you mean " + Spelling.quote(near) + "?")
                                .orElse("Write ranges such as 1-300\\3."));
            }
        }
        return members;
    }

    static boolean isSpan(String word) {
        return SPAN.matcher(word).matches();
    }

    /** Makes one item of "1 - 6 \ 3", and drops commas. */
    private static List<String> joinSpans(List<String> words) {
        List<String> items = new ArrayList<>();
        for (String word : words) {
            int last = items.size() - 1;
            if (last >= 0
                    && (word.matches("[-\\\\/].*")
                            || UNFINISHED.matcher(items.get(last)).matches())) {
                items.set(last, items.get(last) + word);
            } else if (!word.equals(",") && !word.isEmpty()) {
                items.add(word);
            }
        }
        return items;
    }

    private void addSpan(Matcher span, BitSet members) {
        ToIntFunction<String> position = text -> text.equals(".") ? size : Integer.parseInt(text);
        int first = position.applyAsInt(span.group(1));
        int last = span.group(2) == null ? first : position.applyAsInt(span.group(2));
        int step = span.group(3) == null ? 1 : Integer.parseInt(span.group(3));
        if (first < 1 || last > size || first > last || step < 1) {
            throw new InputException(
                    "The range " + span.group() + " does not run upward within 1 to " + size + ".",
                    "Correct the range.");
        }
        for (int member = first; member <= last; member += step) {
            members.set(member - 1);
        }
    }
}
