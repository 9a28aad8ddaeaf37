package org.varve.formats;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;

/** The matrices of a NEXUS file, with their sets, exclusions, partitions and reading frames. */
@Component
public final class NexusAlignmentFormat implements AlignmentFormat {
    @Override
    public String name() {
        return "NEXUS";
    }

    @Override
    public String description() {
        return "Alignments and morphological or mixed matrices in NEXUS.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexusScanner.isNexus(source);
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        NexusFile file = new NexusFile(source, notices);
        Set<String> said = new HashSet<>();
        Consumer<String> once = notice -> {
            if (said.add(notice)) {
                notices.accept(notice);
            }
        };
        List<Alignment> alignments = new ArrayList<>();
        List<InputException> others = new ArrayList<>();
        for (NexusMatrix matrix : file.matrices) {
            matrix.otherKind().ifPresent(others::add);
            matrix.cells().ifPresent(cells -> {
                NexusAssumptions assumptions =
                        new NexusAssumptions(name -> cells.columns(), cells.characters(), matrix.numbered(), once);
                file.commandsOn(matrix).forEach(assumptions::apply);
                alignments.addAll(assumptions.describe(cells));
            });
        }
        return Matrices.chosen(source, alignments, others, most, notices);
    }
}
