package org.varve.formats;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.phylo.Alignment;
import org.varve.text.Spelling;

/** The charset and taxset commands that follow a NEXUS matrix. */
final class NexusSets {
    private static final Pattern SPAN = Pattern.compile("(\\d{1,9}|\\.)(?:-(\\d{1,9}|\\.)(?:\\\\(\\d{1,9}))?)?");

    private final NexusScanner nexus;
    private final Alignment matrix;
    private final Map<String, BitSet> charsets = new LinkedHashMap<>();
    private final Map<String, BitSet> taxsets = new LinkedHashMap<>();

    NexusSets(NexusScanner nexus, Alignment matrix) {
        this.nexus = nexus;
        this.matrix = matrix;
    }

    void readCommand(String command, Consumer<String> notices) {
        Location at = nexus.in.here();
        switch (command) {
            case "charset" -> readSet(charsets, matrix.columns(), name -> -1);
            case "taxset" -> readSet(taxsets, matrix.taxa().size(), matrix.taxa()::indexOf);
            case "exset" -> {
                // A starred exset is in force in every program that reads the file; Mesquite writes empty ones.
                boolean inForce = nexus.in.accept('*');
                if (String.join(" ", nexus.words()).matches(".*=.*\\S.*") && inForce) {
                    throw excluding(at, "exset *");
                }
            }
            case "exclude", "delete" -> {
                notices.accept(at + ": the " + nexus.block() + " block's '" + command
                        + "' is not applied; all the data are used.");
                nexus.skipCommand();
            }
            default -> nexus.skipCommand();
        }
    }

    static InputException excluding(Location at, String command) {
        return at.error(
                "'" + command + "' excludes sites, and Varve does not apply it.",
                "Export the matrix without those sites, or delete the command to use them all.");
    }

    private void readSet(Map<String, BitSet> sets, int size, ToIntFunction<String> memberNamed) {
        Tokenizer in = nexus.in;
        in.accept('*');
        Location at = in.here();
        String name = in.word(NexusScanner.STOPS + "(", "the set's name");
        while (!in.accept('=')) {
            if (in.word("=;", "'=' after the set's name")
                    .toLowerCase(Locale.ROOT)
                    .contains("vector")) {
                throw at.error(
                        "The set " + Spelling.quote(name) + " is written as a vector.",
                        "Write it as ranges, such as 1-300\\3.");
            }
        }
        BitSet members = new BitSet();
        for (String item : joinSpans(nexus.words())) {
            Matcher span = SPAN.matcher(item);
            Optional<String> earlier =
                    sets.keySet().stream().filter(item::equalsIgnoreCase).findFirst();
            if (memberNamed.applyAsInt(item) >= 0) {
                members.set(memberNamed.applyAsInt(item));
            } else if (span.matches()) {
                addSpan(span, size, members, at);
            } else if (earlier.isPresent()) {
                members.or(requireNonNull(sets.get(earlier.get())));
            } else if (item.equalsIgnoreCase("all")) {
                members.set(0, size);
            } else {
                throw at.error(
                        "The set " + Spelling.quote(name) + " holds " + Spelling.quote(item)
                                + ", which is no range and no known name.",
                        Spelling.nearest(item, matrix.taxa().names())
                                .map(near -> "Did you mean " + Spelling.quote(near) + "?")
                                .orElse("Write ranges such as 1-300\\3."));
            }
        }
        BitSet earlier = sets.putIfAbsent(name, members);
        if (earlier != null && !earlier.equals(members)) {
            throw at.error(
                    "The set " + Spelling.quote(name) + " is defined twice, in different ways.",
                    "Rename or remove one.");
        }
    }

    /** Makes one item of "1 - 6 \ 3". */
    private static List<String> joinSpans(List<String> words) {
        List<String> items = new ArrayList<>();
        for (String word : words) {
            int last = items.size() - 1;
            if (last >= 0 && (word.matches("[-\\\\].*") || items.get(last).matches("[\\d.][\\d.-]*[-\\\\]"))) {
                items.set(last, items.get(last) + word);
            } else {
                items.add(word);
            }
        }
        return items;
    }

    private static void addSpan(Matcher span, int size, BitSet members, Location at) {
        ToIntFunction<String> position = text -> text.equals(".") ? size : Integer.parseInt(text);
        int first = position.applyAsInt(span.group(1));
        int last = span.group(2) == null ? first : position.applyAsInt(span.group(2));
        int step = span.group(3) == null ? 1 : Integer.parseInt(span.group(3));
        if (first < 1 || last > size || first > last || step < 1) {
            throw at.error(
                    "The range " + span.group() + " does not run upward within 1 to " + size + ".",
                    "Correct the range.");
        }
        for (int member = first; member <= last; member += step) {
            members.set(member - 1);
        }
    }

    Alignment alignment() {
        Map<String, List<String>> named = new LinkedHashMap<>();
        taxsets.forEach((name, members) -> named.put(name, matrix.taxa().names(members)));
        return new Alignment(matrix.taxa(), matrix.alphabet(), matrix.codes(), matrix.weights(), charsets, named);
    }
}
