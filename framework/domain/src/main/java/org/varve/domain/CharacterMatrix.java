package org.varve.domain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.text.NexusWriter;

/**
 * Morphology to be written as NEXUS.
 *
 * @param rows by taxon, each cell's states as one bit each
 */
public record CharacterMatrix(List<DiscreteCharacter> characters, Map<String, int[]> rows) {
    private static final String HIGHEST = "highest_states";

    /** The blocks of a file that reads back as these characters. A deleted row shows the highest states, if the taxa do not. */
    public String blocks() {
        Map<String, String> texts = new LinkedHashMap<>();
        rows.forEach((taxon, cells) -> texts.put(
                NexusWriter.quote(taxon),
                IntStream.range(0, cells.length)
                        .mapToObj(site -> cells[site] == characters.get(site).all() ? "?" : symbols(cells[site]))
                        .collect(Collectors.joining())));
        boolean hidden = IntStream.range(0, characters.size()).anyMatch(this::hidesHighest);
        if (hidden) {
            texts.put(
                    HIGHEST,
                    characters.stream()
                            .map(character -> symbols(1 << (character.states() - 1)))
                            .collect(Collectors.joining()));
        }
        String ordered = IntStream.range(0, characters.size())
                .filter(site -> characters.get(site).ordered())
                .mapToObj(site -> " " + (site + 1))
                .collect(Collectors.joining());
        int most = characters.stream().mapToInt(DiscreteCharacter::states).max().orElse(2);
        int width = texts.keySet().stream().mapToInt(String::length).max().orElse(0);
        StringBuilder text = new StringBuilder("begin data;\n\tdimensions ntax=" + texts.size() + " nchar="
                + characters.size() + ";\n\tformat datatype=standard missing=? gap=- symbols=\""
                + Alphabet.STANDARD.letters().substring(0, most) + "\";\n\tmatrix\n");
        texts.forEach((taxon, row) -> text.append(taxon + " ".repeat(width + 2 - taxon.length()) + row + "\n"));
        text.append("\t;\nend;\n");
        if (hidden || !ordered.isEmpty()) {
            text.append("\nbegin mrbayes;\n")
                    .append(ordered.isEmpty() ? "" : "\tctype ordered:" + ordered + ";\n")
                    .append(
                            hidden
                                    ? "\tdelete " + HIGHEST + "; [It only says how many states each character has.]\n"
                                    : "")
                    .append("end;\n");
        }
        return text.toString();
    }

    private boolean hidesHighest(int site) {
        DiscreteCharacter character = characters.get(site);
        return character.states() > 2
                && rows.values().stream()
                        .noneMatch(cells ->
                                cells[site] != character.all() && cells[site] >>> (character.states() - 1) != 0);
    }

    private static String symbols(int states) {
        String symbols = IntStream.range(0, DiscreteCharacter.MOST_STATES)
                .filter(state -> (states >>> state & 1) != 0)
                .mapToObj(state -> Alphabet.STANDARD.letters().substring(state, state + 1))
                .collect(Collectors.joining());
        return symbols.length() == 1 ? symbols : "{" + symbols + "}";
    }
}
