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

/** PHYLIP in its strict, relaxed and PAML forms, with one locus after another. */
@Component
public final class PhylipFormat implements AlignmentFormat {
    private static final Pattern START = Pattern.compile("\\s*+\\d++\\h++\\d++[\\h\\p{Alpha}]*+(?:\\n|$)");

    @Override
    public String name() {
        return "PHYLIP";
    }

    @Override
    public String description() {
        return "Alignments in PHYLIP, and PAML's files of several loci or of site patterns.";
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        List<PhylipLocus.Line> lines = new ArrayList<>();
        Iterator<String> text = source.text().lines().iterator();
        for (int number = 1; text.hasNext(); number++) {
            String line = text.next().replace('\u00a0', ' ').stripTrailing();
            if (line.stripLeading().startsWith("//")) {
                break;
            }
            if (!line.isEmpty()) {
                lines.add(new PhylipLocus.Line(line, number));
            }
        }
        List<Alignment> loci = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            PhylipLocus.Line line = lines.get(next);
            if (loci.size() == most) {
                notices.accept(source.at(line.number()) + ": the file goes on after locus " + most
                        + ", and the rest is not used.");
                break;
            }
            if (!START.matcher(line.text()).matches()) {
                throw source.at(line.number())
                        .error(
                                "The file goes on after all the sequences that its header counts.",
                                "Correct the header's number of taxa.");
            }
            PhylipLocus locus = new PhylipLocus(source, lines, next);
            loci.add(locus.read());
            next = locus.end();
        }
        return loci;
    }
}
