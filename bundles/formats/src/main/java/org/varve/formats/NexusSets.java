package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.phylo.Subset;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** The named sets of sites and of taxa in a NEXUS file, and the lists that use them. */
final class NexusSets {
    /** Sites under one label, as in {@code first: 1-.\3}. */
    record Group(String label, List<String> words) {}

    private final ToIntFunction<String> columns;
    private final Taxa taxa;
    private final Consumer<String> notices;
    private final Map<String, Subset> charsets = new LinkedHashMap<>();
    private final Map<String, BitSet> taxsets = new LinkedHashMap<>();
    private final Map<String, Subset> sitesInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, BitSet> taxaInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code taxa} are in the order by which the file numbers them. */
    NexusSets(ToIntFunction<String> columns, Taxa taxa, Consumer<String> notices) {
        this.columns = columns;
        this.taxa = taxa;
        this.notices = notices;
        taxa.names().forEach(name -> taxaInAnyCase.put(Taxa.key(name), only(taxa.indexOf(name))));
    }

    private static BitSet only(int member) {
        BitSet one = new BitSet();
        one.set(member);
        return one;
    }

    List<Subset> charsets() {
        return List.copyOf(charsets.values());
    }

    Map<String, BitSet> taxsets() {
        return taxsets;
    }

    Optional<Subset> charset(String name) {
        return Optional.ofNullable(charsets.getOrDefault(name, sitesInAnyCase.get(name)));
    }

    /** Gives sites a name that lists may use, as PAUP* does for codon positions, unless the file has its own. */
    void predefine(String name, BitSet sites) {
        sitesInAnyCase.putIfAbsent(name, new Subset(name, sites));
    }

    /** IQ-TREE's charsets may start with a file and a type, as in {@code coi.phy: DNA, 1-300}. With no range they are the whole file or,
     * once merged, several whole files between commas. Such a set has no sites here.
     */
    void defineCharset(NexusCommand command) {
        List<String> words = command.body();
        int colon = words.lastIndexOf(":");
        String file = colon < 0 ? "" : String.join("", words.subList(0, colon));
        words = words.subList(colon + 1, words.size());
        if (words.size() > 1
                && words.get(1).equals(",")
                && charset(words.get(0)).isEmpty()) {
            if (words.get(0).matches("(?i)CODON\\d*|NT2AA\\d*|BIN|MORPH")) {
                throw new InputException(
                        command.owner() + " has the type " + words.get(0) + ", for which Varve has no model.",
                        "Remove the type to read its sites as DNA or protein.");
            }
            words = words.subList(words.get(0).matches("(?i)DNA|AA|NT|PROT(EIN)?") ? 2 : 0, words.size());
        }
        file = Arrays.stream(file.split(",", -1)).distinct().collect(Collectors.joining(","));
        boolean whole = !file.isEmpty() && (words.isEmpty() || words.equals(List.of("*")));
        if (file.contains(",") && !whole) {
            throw new InputException(
                    command.owner() + " has ranges in several files, and does not say which is in which.",
                    "Give each file a charset of its own.");
        }
        Subset set = new Subset(
                command.label(),
                file,
                file.contains(",") ? new BitSet() : sites(command, file, whole ? List.of("all") : words),
                "");
        sitesInAnyCase.put(command.label(), set);
        noteReplaced(command, charsets.put(command.label(), set), set);
    }

    void defineTaxset(NexusCommand command) {
        BitSet members = taxa(command, command.body());
        taxaInAnyCase.put(Taxa.key(command.label()), members);
        noteReplaced(command, taxsets.put(command.label(), members), members);
    }

    private void noteReplaced(NexusCommand command, @Nullable Object earlier, Object set) {
        if (earlier != null && !earlier.equals(set)) {
            notices.accept(command.location() + ": the set " + Spelling.quote(command.label())
                    + " is defined again, and this replaces the earlier one.");
        }
    }

    BitSet sites(NexusCommand command, List<String> words) {
        return sites(command, "", words);
    }

    private BitSet sites(NexusCommand command, String file, List<String> words) {
        // A number is a site, even if some charset has it as a name.
        return members(
                command,
                words,
                new Ranges(
                        columns.applyAsInt(file),
                        name -> Ranges.isSpan(name)
                                ? Optional.empty()
                                : charset(name).map(Subset::sites),
                        charsets.keySet()));
    }

    BitSet taxa(NexusCommand command, List<String> words) {
        return members(
                command,
                words,
                new Ranges(
                        taxa.size(),
                        name -> taxa.indexOf(name) >= 0
                                ? Optional.of(only(taxa.indexOf(name)))
                                : Optional.ofNullable(taxsets.getOrDefault(name, taxaInAnyCase.get(Taxa.key(name))))
                                        .filter(set -> !Ranges.isSpan(name)),
                        taxa.names()));
    }

    private static BitSet members(NexusCommand command, List<String> words, Ranges ranges) {
        if (!command.options().containsKey("vector") || !command.name().matches("charset|taxset|exset")) {
            return ranges.resolve(words, command.owner());
        }
        BitSet members = new BitSet();
        List<String> marks = vector(command, ranges.size());
        for (int member = 0; member < marks.size(); member++) {
            members.set(member, !marks.get(member).equals("0"));
        }
        return members;
    }

    /** One mark for each member, with or without blanks between them. */
    private static List<String> vector(NexusCommand command, int size) {
        List<String> marks = command.body().size() == size
                ? command.body()
                : String.join("", command.body())
                        .chars()
                        .mapToObj(Character::toString)
                        .toList();
        if (marks.size() != size) {
            throw new InputException(
                    command.owner() + " is a vector of " + marks.size() + " marks, not " + size + ".",
                    "Give one for each member, or write ranges such as 1-300\\3.");
        }
        return marks;
    }

    /** The groups of a list such as {@code a: 1-3, b: 4-6}. A piece without a label continues the one before it. */
    List<Group> groups(NexusCommand command) {
        List<Group> groups = new ArrayList<>();
        if (command.options().containsKey("vector")) {
            Map<String, List<String>> sites = new LinkedHashMap<>();
            List<String> marks = vector(command, columns.applyAsInt(""));
            for (int site = 0; site < marks.size(); site++) {
                sites.computeIfAbsent(marks.get(site), mark -> new ArrayList<>())
                        .add(Integer.toString(site + 1));
            }
            sites.forEach((mark, words) -> groups.add(new Group(mark, words)));
            return groups;
        }
        for (List<String> piece : pieces(command.body())) {
            int colon = piece.indexOf(":");
            if (colon > 0) {
                groups.add(new Group(
                        String.join(" ", piece.subList(0, colon)),
                        new ArrayList<>(piece.subList(colon + 1, piece.size()))));
            } else if (groups.isEmpty()) {
                throw new InputException(
                        command.owner() + " does not start with a label and a colon.",
                        "Write it like first: 1-300, second: 301-600.");
            } else {
                groups.get(groups.size() - 1).words().addAll(piece);
            }
        }
        return groups;
    }

    /** What stands between the commas. */
    static List<List<String>> pieces(List<String> words) {
        List<List<String>> pieces = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= words.size(); end++) {
            if (end == words.size() || words.get(end).equals(",")) {
                pieces.add(words.subList(start, end));
                start = end + 1;
            }
        }
        pieces.removeIf(List::isEmpty);
        return pieces;
    }
}
