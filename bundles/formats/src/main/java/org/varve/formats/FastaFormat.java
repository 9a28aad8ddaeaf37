package org.varve.formats;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;

/** Aligned FASTA. A taxon's name is its whole header line. */
@Component
public final class FastaFormat implements AlignmentFormat {
    private static final Pattern START = Pattern.compile("(?:\\s|;[^\\n]*+)*+>");

    @Override
    public String name() {
        return "FASTA";
    }

    @Override
    public String description() {
        return "Alignments in FASTA.";
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        Sequences sequences = new Sequences(source);
        List<Sequences.Row> rows = new ArrayList<>();
        Iterator<String> lines = source.text().lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next().strip();
            if (line.startsWith(">")) {
                String name = line.substring(1).strip();
                if (name.isEmpty()) {
                    throw source.at(number).error("A sequence has no name.", "Write the taxon's name after '>'.");
                }
                rows.add(sequences.add(name, number, "Rename or remove one."));
            } else if (!line.startsWith(";") && !rows.isEmpty()) {
                rows.get(rows.size() - 1).append(line, number);
            }
        }
        return List.of(sequences.encode(null, sequences.usualLength(), "the rest of the alignment", false));
    }
}
