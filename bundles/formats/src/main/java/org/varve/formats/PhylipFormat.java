package org.varve.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;

/** PHYLIP in its strict, relaxed and PAML forms, with one locus after another. */
@Component
public final class PhylipFormat implements AlignmentFormat {
    private static final Pattern START =
            Pattern.compile("\\s*+\\d++\\h++\\d++(?:\\h++[Mm]\\h[-+.\\deE\\h]*+|[\\h\\p{Alpha}]*+)(?:\\n|$)");
    private static final int SHORTEST_ROW = 4;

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
        PhylipLines lines = new PhylipLines(source);
        List<Alignment> loci = new ArrayList<>();
        do {
            int header = lines.next;
            PhylipLocus locus = new PhylipLocus(lines, notices);
            try {
                loci.add(locus.read());
            } catch (InputException e) {
                if (loci.isEmpty() || !locus.onlyRedivides(loci.get(loci.size() - 1))) {
                    throw e;
                }
                lines.next = header;
                break;
            }
        } while (loci.size() < most && lines.hasNext() && isHeader(lines.peek()));
        if (!lines.hasNext()) {
            return loci;
        }
        Alignment last = loci.get(loci.size() - 1);
        if (!isHeader(lines.peek()) && lines.rest().stream().limit(2).anyMatch(line -> isSequence(line.text(), last))) {
            throw lines.here()
                    .error(
                            "The file goes on after all the sequences that its header counts.",
                            "Correct the header's numbers of taxa and sites, or put // before any notes.");
        }
        // PAML reads no further than it must, and its users keep notes there.
        notices.accept(lines.here() + ": the file goes on after locus " + loci.size() + ", and the rest is not used."
                + lines.rest().stream()
                        .skip(1)
                        .filter(line -> loci.size() < most && isHeader(line))
                        .findFirst()
                        .map(line -> " Line " + line.number() + " may start another locus: remove the text before it.")
                        .orElse(""));
        return loci;
    }

    private static boolean isHeader(PhylipLines.Line line) {
        return START.matcher(line.text()).matches();
    }

    /** Whether a line, with or without a name at its start, is more of an alignment and not prose. */
    private static boolean isSequence(String line, Alignment like) {
        StateCodes codes = StateCodes.of(like.alphabet());
        return Stream.of(line, line.strip().replaceFirst("^\\S++", ""), line.replaceFirst("^.*?\\S(?:  |\\t)", ""))
                .map(text -> text.replaceAll("[\\h\\d]", ""))
                // Nearly any word spells a protein, but prose is not in capitals.
                .anyMatch(text -> text.length() >= Math.min(SHORTEST_ROW, like.columns())
                        && text.chars().anyMatch(Character::isLetter)
                        && text.chars().allMatch(c -> c == '.' || codes.code((char) c) >= 0)
                        && (like.alphabet() == Alphabet.DNA || text.chars().noneMatch(Character::isLowerCase)));
    }
}
