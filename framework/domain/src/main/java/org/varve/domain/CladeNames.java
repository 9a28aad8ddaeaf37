package org.varve.domain;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.phylo.Alignment;
import org.varve.phylo.Taxa;
import org.varve.text.Globs;
import org.varve.text.Spelling;

/** Turns the words by which users mean taxa into sets: names, globs, and the names of clades and taxsets. */
public final class CladeNames {
    private static final Pattern WORD =
            Pattern.compile("'((?:[^']|'')++)'(?=[\\s,;]|$)|\"([^\"]++)\"|([^\\s,;]++)|([,;])");
    private static final int MOST_WORDS_IN_A_NAME = 12;

    private final Taxa taxa;
    private final String where;
    private Taxa kept;
    private final Map<String, BitSet> clades = new LinkedHashMap<>();
    private final Map<String, BitSet> taxsets = new LinkedHashMap<>();

    /** {@code where} says where the taxa come from, as in "the tree". */
    public CladeNames(Taxa taxa, String where) {
        this.taxa = taxa;
        this.where = where;
        kept = taxa;
    }

    /** From now on, sets are of these taxa and in their order. The others may still be named, and count for nothing. */
    public void keepOnly(Taxa some) {
        kept = some;
    }

    private BitSet kept(BitSet members) {
        return kept.among(taxa.names(members));
    }

    /** Makes an alignment's taxsets known. */
    public void addTaxsets(Alignment alignment) {
        alignment
                .taxsets()
                .forEach((name, members) -> members.forEach(member ->
                        taxsets.computeIfAbsent(name, key -> new BitSet()).set(taxa.indexOf(member))));
    }

    /** The taxa that a setting's values mean: taxa, globs and names, each alone or in a list. */
    public BitSet members(List<String> values, String owner) {
        return kept(allMembers(values, owner));
    }

    private BitSet allMembers(List<String> values, String owner) {
        BitSet members = new BitSet();
        values.forEach(value -> members.or(lookUp(value).orElseGet(() -> resolveAll(value, owner))));
        return members;
    }

    /** Names a clade, by taxa, globs and earlier names. */
    public BitSet declare(String name, List<String> values) {
        BitSet members = allMembers(values, "The clade " + Spelling.quote(name));
        if (members.isEmpty()) {
            throw new InputException(
                    "The clade " + Spelling.quote(name) + " has no taxa.", "List them, or give a glob.");
        }
        clades.put(name, members);
        return kept(members);
    }

    /** The clades of the analysis file. */
    public Map<String, BitSet> declared() {
        Map<String, BitSet> declared = new LinkedHashMap<>();
        clades.forEach((name, members) -> declared.put(name, kept(members)));
        declared.values().removeIf(BitSet::isEmpty);
        return declared;
    }

    /** The clade or taxset with this name. */
    public Optional<BitSet> named(String name) {
        return Optional.ofNullable(clades.getOrDefault(name, taxsets.get(name))).map(this::kept);
    }

    /** The taxa in a list separated by spaces, commas or semicolons. A name may have spaces if it is then a taxon's. */
    public BitSet resolve(String list, String owner) {
        return kept(resolveAll(list, owner));
    }

    private BitSet resolveAll(String list, String owner) {
        BitSet members = new BitSet();
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(list + ","); word.find(); ) {
            if (word.group(4) == null) {
                words.add(
                        word.group(1) != null
                                ? word.group(1).replace("''", "'")
                                : word.group(2) != null ? word.group(2) : word.group(3));
                continue;
            }
            for (int next = 0; next < words.size(); ) {
                next = addLongestName(words, next, members, owner);
            }
            words.clear();
        }
        return members;
    }

    private int addLongestName(List<String> words, int first, BitSet members, String owner) {
        int longest = Math.min(words.size(), first + MOST_WORDS_IN_A_NAME);
        for (int end = longest; end > first + 1; end--) {
            int taxon = taxa.indexOf(String.join(" ", words.subList(first, end)));
            if (taxon >= 0) {
                members.set(taxon);
                return end;
            }
        }
        members.or(lookUp(words.get(first))
                .orElseThrow(() -> unknown(words.subList(first, Math.min(longest, first + 2)), owner)));
        return first + 1;
    }

    private InputException unknown(List<String> words, String owner) {
        String name = words.get(0);
        // A misspelt binomial is nearer to its taxon as two words than as one.
        Optional<String> near =
                Spelling.nearest(name, taxa.names()).or(() -> Spelling.nearest(String.join("_", words), taxa.names()));
        return new InputException(
                owner + " names " + Spelling.quote(name) + ", which "
                        + (Globs.isGlob(name) ? "matches nothing in " : "is not in ") + where + ".",
                near.map(taxon -> "Did you mean " + Spelling.quote(taxon) + "?").orElse("Correct or remove the name."));
    }

    private Optional<BitSet> lookUp(String word) {
        BitSet members = new BitSet();
        if (taxa.indexOf(word) >= 0) {
            members.set(taxa.indexOf(word));
        } else if (Globs.isGlob(word)) {
            Predicate<String> matches = Globs.matcher(Taxa.key(word));
            IntStream.range(0, taxa.size())
                    .filter(taxon -> matches.test(Taxa.key(taxa.name(taxon))))
                    .forEach(members::set);
        } else {
            members.or(clades.getOrDefault(word, taxsets.getOrDefault(word, members)));
        }
        return members.isEmpty() ? Optional.empty() : Optional.of(members);
    }
}
