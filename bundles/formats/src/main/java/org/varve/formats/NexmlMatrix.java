package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Assumptions;

/** One characters element of DNA, RNA or protein, as sequences or as cells. */
final class NexmlMatrix {
    private final NexmlReader xml;
    private final Alphabet alphabet;
    private final Consumer<String> others;
    private final Sequences sequences;
    private final Map<String, Character> symbols = new HashMap<>();
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, BitSet> charsets = new LinkedHashMap<>();
    private final List<BitSet> codonPositions =
            Stream.generate(BitSet::new).limit(3).toList();

    /** {@code others} reads each element that has no meaning here. */
    NexmlMatrix(NexmlReader xml, Source source, Alphabet alphabet, Consumer<String> others) {
        this.xml = xml;
        this.alphabet = alphabet;
        this.others = others;
        sequences = new Sequences(source);
    }

    Alignment read(Map<String, List<String>> taxsets) {
        Location at = xml.here();
        xml.children(part -> {
            switch (part) {
                case "format" -> xml.children(this::readFormat);
                case "matrix" -> xml.children(this::readRow);
                default -> others.accept(part);
            }
        });
        Alignment matrix = sequences.encode(alphabet, sequences.usualLength(), "the rest of the alignment", false);
        if (columns.size() > matrix.columns()) {
            throw at.error(
                    "The matrix declares " + columns.size() + " characters, but its rows have " + matrix.columns()
                            + ".",
                    "Restore the file as it was written.");
        }
        Map<String, List<String>> present = new LinkedHashMap<>();
        taxsets.forEach((name, members) -> present.put(
                name,
                members.stream()
                        .filter(member -> matrix.taxa().indexOf(member) >= 0)
                        .toList()));
        return matrix.with(
                charsets,
                present,
                Assumptions.dividing(
                        List.of(), codonPositions.stream().allMatch(BitSet::isEmpty) ? List.of() : codonPositions));
    }

    private void readFormat(String element) {
        switch (element) {
            case "states" -> xml.children(this::readState);
            case "char" -> {
                if (xml.attribute("codon").matches("[123]")) {
                    codonPositions
                            .get(Integer.parseInt(xml.attribute("codon")) - 1)
                            .set(columns.size());
                }
                columns.put(xml.attribute("id"), columns.size());
                xml.children(others);
            }
            case "set" -> {
                // TreeBASE writes one element for each range of a charset, all with its label.
                BitSet sites = charsets.computeIfAbsent(xml.label(), name -> new BitSet());
                xml.ids("char").forEach(id -> sites.set(xml.lookUp(columns, id, "char")));
                xml.children(others);
            }
            default -> others.accept(element);
        }
    }

    /** The schema fixes these types' symbols as IUPAC's, so a set's members add nothing. */
    private void readState(String element) {
        if (!element.matches("state|(?:uncertain|polymorphic)_state_set")) {
            others.accept(element);
            return;
        }
        String symbol = xml.attribute("symbol");
        if (symbol.length() == 1) {
            symbols.put(xml.attribute("id"), symbol.charAt(0));
        }
        xml.skip();
    }

    private void readRow(String element) {
        if (!element.equals("row")) {
            others.accept(element);
            return;
        }
        int line = xml.here().line();
        Sequences.Row row = sequences.add(xml.taxon(xml.attribute("otu")), line, "Rename or remove one.");
        // A cell that is left out is missing.
        char[] cells = new char[columns.size()];
        Arrays.fill(cells, '?');
        List<String> texts = new ArrayList<>();
        xml.children(child -> {
            switch (child) {
                case "seq" -> texts.add(xml.text());
                case "cell" -> {
                    cells[xml.lookUp(columns, xml.attribute("char"), "char")] =
                            xml.lookUp(symbols, xml.attribute("state"), "state of one symbol");
                    xml.children(others);
                }
                default -> others.accept(child);
            }
        });
        row.append(texts.isEmpty() ? new String(cells) : String.join("", texts), line);
    }
}
