package org.varve.formats;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.varve.api.Location;
import org.varve.api.Source;

/** The lines of a PHYLIP file that are not blank, down to a line of "//", and how far they have been read. */
final class PhylipLines {
    record Line(String text, int number) {}

    final Source source;
    private final List<Line> lines = new ArrayList<>();

    /** The index of the next line. */
    int next;

    PhylipLines(Source source) {
        this.source = source;
        Iterator<String> text = source.text().lines().iterator();
        for (int number = 1; text.hasNext(); number++) {
            String line = text.next().replace('\u00a0', ' ').stripTrailing();
            if (line.stripLeading().startsWith("//")) {
                break;
            }
            // PAML allows FASTA's mark before a name.
            line = line.startsWith(">") || line.startsWith("=")
                    ? line.substring(1).stripLeading()
                    : line;
            if (!line.isEmpty()) {
                lines.add(new Line(line, number));
            }
        }
    }

    boolean hasNext() {
        return next < lines.size();
    }

    Line peek() {
        return lines.get(next);
    }

    Line take() {
        return lines.get(next++);
    }

    List<Line> rest() {
        return lines.subList(next, lines.size());
    }

    /** The next line, or else the last. */
    Location here() {
        return source.at(lines.get(Math.min(next, lines.size() - 1)).number());
    }
}
