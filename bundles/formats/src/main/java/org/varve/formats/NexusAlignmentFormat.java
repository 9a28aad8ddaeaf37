package org.varve.formats;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;

/** The matrix of a NEXUS file, with its charsets and taxsets. */
@Component
public final class NexusAlignmentFormat implements AlignmentFormat {
    @Override
    public String name() {
        return "NEXUS";
    }

    @Override
    public String description() {
        return "Alignments in NEXUS, sequential or interleaved.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexusScanner.isNexus(source);
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        NexusScanner nexus = new NexusScanner(new Tokenizer(source));
        NexusMatrix matrix = new NexusMatrix(nexus, source);
        NexusSets sets = null;
        for (Optional<String> next = nexus.nextCommand(); next.isPresent(); next = nexus.nextCommand()) {
            String command = next.get();
            boolean describesData = Set.of("data", "characters", "taxa").contains(nexus.block());
            if (describesData && command.equals("dimensions")) {
                matrix.readDimensions();
            } else if (describesData && command.equals("format")) {
                matrix.readFormat();
            } else if (describesData && command.equals("matrix")) {
                if (sets != null) {
                    throw nexus.in.here().error("The file holds a second matrix.", "Put each matrix in its own file.");
                }
                sets = new NexusSets(nexus, matrix.read());
            } else if (command.equals("eliminate")) {
                throw NexusSets.excluding(nexus.in.here(), command);
            } else if (sets != null) {
                sets.readCommand(command, notices);
            } else {
                nexus.skipCommand();
            }
        }
        if (sets == null) {
            throw source.location()
                    .error("The file holds no matrix.", "Give a NEXUS file with a data or characters block.");
        }
        return List.of(sets.alignment());
    }
}
