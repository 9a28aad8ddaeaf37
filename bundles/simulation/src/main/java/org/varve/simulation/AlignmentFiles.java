package org.varve.simulation;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;
import org.varve.statistics.Seeds;
import org.varve.text.NexusWriter;

/** Simulates some segments of one alphabet, and writes them as one alignment. */
final class AlignmentFiles {
    private final Topology topology;
    private final Alphabet alphabet;
    private final StringBuilder[] sequences;
    private final BitSet scored = new BitSet();
    private final StringBuilder charsets = new StringBuilder();
    private final StringJoiner ordered = new StringJoiner(" ");
    private int states;

    private AlignmentFiles(Topology topology, Alphabet alphabet) {
        this.topology = topology;
        this.alphabet = alphabet;
        sequences = Stream.generate(StringBuilder::new).limit(topology.tips()).toArray(StringBuilder[]::new);
    }

    /** The text of each file: NEXUS and, for molecules, FASTA. */
    static Map<String, String> of(String stem, Truth truth, List<Integer> segments, long seed) {
        AlignmentFiles alignment = new AlignmentFiles(
                truth.topology(), truth.segments().get(segments.get(0)).alphabet());
        segments.forEach(index -> alignment.add(truth.segments().get(index), seed, index));
        Map<String, String> files = new LinkedHashMap<>();
        files.put(stem + ".nex", alignment.nexus(seed, truth.segments().size() > 1));
        if (alignment.alphabet != Alphabet.STANDARD) {
            files.put(stem + ".fasta", alignment.fasta());
        }
        return files;
    }

    private void add(Truth.Segment segment, long seed, int index) {
        int first = sequences[0].length() + 1;
        boolean morphology = alphabet == Alphabet.STANDARD;
        byte[][] rows = morphology
                ? CharacterEvolver.evolve(topology, segment, Seeds.stream(seed, "sites", index))
                : SequenceEvolver.evolve(topology, segment, Seeds.stream(seed, "sites", index));
        for (int tip = 0; tip < rows.length; tip++) {
            for (byte state : rows[tip]) {
                sequences[tip].append(
                        segment.scored().get(tip) ? alphabet.letters().charAt(state) : '?');
            }
        }
        scored.or(segment.scored());
        for (int site = 0; morphology && site < segment.sites(); site++) {
            states = Math.max(states, segment.characters().at(site).states());
            if (segment.characters().at(site).ordered()) {
                ordered.add(Integer.toString(first + site));
            }
        }
        charsets.append(
                "\tcharset " + NexusWriter.quote(segment.name()) + " = " + first + "-" + sequences[0].length() + ";\n");
    }

    private String nexus(long seed, boolean withCharsets) {
        StringBuilder nexus = new StringBuilder("#NEXUS\n[Simulated by Varve with the seed " + seed
                + ". These are not real data.]\n\nbegin data;\n\tdimensions ntax=" + scored.cardinality() + " nchar="
                + sequences[0].length() + ";\n\tformat datatype="
                + (states > 0
                        ? "standard symbols=\"" + alphabet.letters().substring(0, states) + "\""
                        : alphabet.label())
                + " missing=? gap=-;\n\tmatrix\n");
        scored.stream()
                .forEach(tip -> nexus.append(NexusWriter.quote(topology.taxa().name(tip)))
                        .append("  ")
                        .append(sequences[tip])
                        .append('\n'));
        return nexus.append("\t;\nend;\n")
                .append(withCharsets ? "\nbegin sets;\n" + charsets + "end;\n" : "")
                .append(
                        ordered.length() > 0
                                ? "\nbegin assumptions;\n\ttypeset * simulated = ord: " + ordered + ";\nend;\n"
                                : "")
                .toString();
    }

    private String fasta() {
        StringBuilder fasta = new StringBuilder();
        scored.stream()
                .forEach(tip -> fasta.append('>')
                        .append(topology.taxa().name(tip))
                        .append('\n')
                        .append(sequences[tip])
                        .append('\n'));
        return fasta.toString();
    }
}
