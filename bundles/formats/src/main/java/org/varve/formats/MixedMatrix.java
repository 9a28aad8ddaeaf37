package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Assumptions;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.Subset;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** A matrix as an alignment for each alphabet that it has. A file's commands count the columns of the whole. */
record MixedMatrix(int columns, List<Part> parts) {
    /** An alignment, and which columns of the whole it has. */
    record Part(Alignment alignment, int[] columns) {}

    /** A matrix of one alphabet. */
    static MixedMatrix of(Alignment alignment) {
        return new MixedMatrix(
                alignment.columns(),
                List.of(new Part(
                        alignment, IntStream.range(0, alignment.columns()).toArray())));
    }

    /** Checks and encodes rows of so many columns. A dot repeats the first row's cell, if {@code dotsMatch}. */
    static MixedMatrix encode(
            Sequences rows,
            int columns,
            Map<Alphabet, BitSet> types,
            StateSymbols symbols,
            boolean dotsMatch,
            Location at,
            Consumer<String> notices) {
        List<Part> parts = new ArrayList<>();
        types.forEach((alphabet, own) -> {
            int[] sites = own.stream().toArray();
            parts.add(new Part(
                    alphabet == Alphabet.STANDARD
                            ? characters(rows, sites, symbols, dotsMatch, at, notices)
                            : rows.encode(alphabet, sites, dotsMatch),
                    sites));
        });
        return new MixedMatrix(columns, parts);
    }

    /** A character's states run up to its highest symbol, as in MrBayes, and are at least two. */
    private static Alignment characters(
            Sequences sequences,
            int[] sites,
            StateSymbols symbols,
            boolean dotsMatch,
            Location at,
            Consumer<String> notices) {
        List<Sequences.Row> rows = sequences.rows();
        byte[][] codes = new byte[rows.size()][sites.length];
        List<DiscreteCharacter> characters = new ArrayList<>();
        List<String> gapped = new ArrayList<>();
        int[] cells = new int[rows.size()];
        for (int column = 0; column < sites.length; column++) {
            int site = sites[column];
            for (int taxon = 0; taxon < cells.length; taxon++) {
                String members = sequences.members(rows.get(taxon), site);
                try {
                    cells[taxon] = dotsMatch && taxon > 0 && members.equals(".") ? cells[0] : symbols.states(members);
                } catch (InputException e) {
                    throw rows.get(taxon)
                            .locate(site)
                            .error(
                                    e.fault() + ": taxon " + rows.get(taxon).name() + ", character " + (site + 1) + ".",
                                    e.mend());
                }
            }
            int seen = Arrays.stream(cells).reduce(0, (a, b) -> a | b);
            DiscreteCharacter plain = new DiscreteCharacter(
                    Math.max(2, Integer.SIZE - Integer.numberOfLeadingZeros(seen)), false, List.of());
            List<Integer> sets = Arrays.stream(cells)
                    .filter(cell -> Integer.bitCount(cell) > 1 && cell != plain.all())
                    .distinct()
                    .sorted()
                    .boxed()
                    .toList();
            if (sets.size() > DiscreteCharacter.MOST_SETS) {
                throw at.error(
                        "Character " + (site + 1) + " has " + sets.size()
                                + " different sets of states, and the limit is " + DiscreteCharacter.MOST_SETS + ".",
                        "Score some of its polymorphic cells as '?'.");
            }
            DiscreteCharacter character = new DiscreteCharacter(plain.states(), false, sets);
            for (int taxon = 0; taxon < cells.length; taxon++) {
                codes[taxon][column] = character.codeOf(cells[taxon] == 0 ? character.all() : cells[taxon]);
            }
            characters.add(character);
            if (character.states() > 2 && seen != character.all()) {
                gapped.add(Integer.toString(site + 1));
            }
        }
        if (!gapped.isEmpty()) {
            notices.accept(at
                    + ": a character's states run up to its highest symbol, so these have a state that no taxon shows: "
                    + Spelling.list(gapped) + ". Renumber their states if it does not exist.");
        }
        return Alignment.of(new Taxa(sequences.names()), Alphabet.STANDARD, codes)
                .withCharacters(characters);
    }

    Taxa taxa() {
        return parts.get(0).alignment.taxa();
    }

    /** The columns of morphology. */
    BitSet characters() {
        BitSet characters = new BitSet();
        parts.stream()
                .filter(part -> part.alignment.alphabet() == Alphabet.STANDARD)
                .forEach(part -> Arrays.stream(part.columns).forEach(characters::set));
        return characters;
    }

    /** The alignments, each with its share of what was said of the whole. */
    List<Alignment> describe(
            Map<String, BitSet> charsets, Map<String, List<String>> taxsets, Assumptions whole, BitSet ordered) {
        return parts.stream()
                .map(part -> ordering(
                        part.columns.length == columns
                                ? part.alignment.with(charsets, taxsets, whole)
                                : share(part, charsets, taxsets, whole),
                        within(part, ordered)))
                .toList();
    }

    private static BitSet within(Part part, BitSet sites) {
        BitSet own = new BitSet();
        IntStream.range(0, part.columns.length)
                .filter(column -> sites.get(part.columns[column]))
                .forEach(own::set);
        return own;
    }

    private static Alignment share(
            Part part, Map<String, BitSet> charsets, Map<String, List<String>> taxsets, Assumptions whole) {
        UnaryOperator<BitSet> within = sites -> within(part, sites);
        Map<String, BitSet> own = new LinkedHashMap<>(charsets);
        own.replaceAll((name, sites) -> within.apply(sites));
        own.values().removeIf(BitSet::isEmpty);
        BitSet source = new BitSet();
        Arrays.stream(part.columns).forEach(source::set);
        List<BitSet> frame = whole.codonPositions().stream().map(within).toList();
        return part.alignment.with(
                own,
                taxsets,
                new Assumptions(
                        within.apply(whole.excludedSites()),
                        whole.excludedTaxa(),
                        whole.partition().stream()
                                .map(subset -> new Subset(
                                        subset.name(), subset.file(), within.apply(subset.sites()), subset.model()))
                                .filter(subset -> !subset.sites().isEmpty())
                                .toList(),
                        frame.stream().allMatch(BitSet::isEmpty) ? List.of() : frame,
                        source));
    }

    private static Alignment ordering(Alignment alignment, BitSet ordered) {
        List<DiscreteCharacter> all = alignment.characters();
        return alignment.withCharacters(IntStream.range(0, all.size())
                .mapToObj(column -> new DiscreteCharacter(
                        all.get(column).states(),
                        ordered.get(column),
                        all.get(column).sets()))
                .toList());
    }
}
