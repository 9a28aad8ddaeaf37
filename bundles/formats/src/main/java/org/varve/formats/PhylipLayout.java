package org.varve.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;

/**
 * One way to read the rows below a PHYLIP header.
 *
 * @param lenient whether to pass over what PAML does: digits, which count positions, and a surplus on a row's last line
 */
record PhylipLayout(NameEnd nameEnd, boolean interleaved, boolean lenient) {
    private static final Pattern BLANK = Pattern.compile("\\S(?=\\s)");
    private static final Pattern WIDE_BLANK = Pattern.compile("\\S(?=  |\\t| \\t)");
    private static final Pattern DIGITS = Pattern.compile("\\d++");
    private static final Pattern STOP = Pattern.compile("(?i)\\*|[TU](?:A[AG]|GA)");
    private static final int STRICT_NAME = 10;

    /** A name ends at a blank in relaxed PHYLIP, at two in PAML, and after ten characters in strict PHYLIP. */
    enum NameEnd {
        RELAXED,
        PAML,
        STRICT;

        int in(String line) {
            if (this == STRICT) {
                return Math.min(STRICT_NAME, line.length());
            }
            Matcher last = (this == RELAXED ? BLANK : WIDE_BLANK).matcher(line);
            return last.find() ? last.end() : line.length();
        }
    }

    /**
     * How far a layout got.
     *
     * @param fitted how many rows have the header's length
     * @param surplus what each row has beyond that length, if any has more
     * @param fault null if the layout fits
     */
    record Attempt(
            Sequences sequences,
            int end,
            long fitted,
            List<String> surplus,
            @Nullable InputException fault) {}

    /** Reads from the next line, and leaves the lines where they were. */
    Attempt attempt(PhylipLines lines, int taxa, int sites) {
        int start = lines.next;
        Sequences sequences = new Sequences(lines.source);
        List<Sequences.Row> rows = new ArrayList<>();
        List<InputException> repeats = new ArrayList<>();
        List<String> surplus = new ArrayList<>();
        InputException fault = null;
        try {
            while (rows.size() < taxa) {
                if (!lines.hasNext()) {
                    throw lines.here()
                            .error(
                                    "The file ends after " + rows.size() + " of the header's " + taxa + " taxa.",
                                    "Correct the header, or restore the file's end.");
                }
                rows.add(readRow(lines, sequences, sites, repeats));
                Sequences.Row row = rows.get(rows.size() - 1);
                if (!interleaved) {
                    surplus.addAll(lenient ? fill(row, lines, sites) : List.of());
                    row.requireLength(sites, "the header");
                }
            }
            // A row that is longer than the others is misaligned, unless it only ends with a stop.
            if (!surplus.stream().allMatch(STOP.asMatchPredicate())
                    && (surplus.size() < taxa
                            || surplus.stream().map(String::length).distinct().count() > 1)) {
                throw lines.source.location().error("The sequences are not all equally long.", "Align them.");
            }
            readBlocks(lines, rows, sites);
            rows.forEach(row -> row.requireLength(sites, "the header"));
            // A name that repeats is the fault only if all else fits, since another layout may end it later.
            fault = repeats.isEmpty() ? null : repeats.get(0);
        } catch (InputException e) {
            fault = e;
        }
        Attempt attempt = new Attempt(
                sequences,
                lines.next,
                rows.stream().filter(row -> row.length() == sites).count(),
                surplus,
                fault);
        lines.next = start;
        return attempt;
    }

    private Sequences.Row readRow(PhylipLines lines, Sequences sequences, int sites, List<InputException> repeats) {
        PhylipLines.Line line = lines.take();
        int split = nameEnd.in(line.text());
        Sequences.Row row = sequences.add(
                line.text().substring(0, split).strip(), line.number(), "Rename or remove one.", repeats::add);
        row.append(symbols(line.text().substring(split)), line.number());
        while (!interleaved && row.length() < sites && lines.hasNext()) {
            String more = symbols(lines.peek().text());
            if (row.length() + more.chars().filter(c -> !Tokenizer.isBlank(c)).count() > sites) {
                break;
            }
            row.append(more, lines.take().number());
        }
        return row;
    }

    /** Completes a row from a line that has too much, and returns the rest of it. */
    private List<String> fill(Sequences.Row row, PhylipLines lines, int sites) {
        if (row.length() >= sites || !lines.hasNext()) {
            return List.of();
        }
        PhylipLines.Line line = lines.take();
        String more = symbols(line.text()).replaceAll("\\h", "");
        int wanted = sites - row.length();
        row.append(more.substring(0, wanted), line.number());
        return List.of(more.substring(wanted));
    }

    private void readBlocks(PhylipLines lines, List<Sequences.Row> rows, int sites) {
        int taxon = 0;
        while (lines.hasNext() && (taxon > 0 || rows.get(0).length() < sites)) {
            PhylipLines.Line line = lines.take();
            // Some programs repeat the names in every block.
            String name = rows.get(taxon).name();
            boolean named = name.length() > 1
                    && (line.text().startsWith(name + " ") || line.text().startsWith(name + "\t"));
            String more = symbols(named ? line.text().substring(name.length()) : line.text());
            if (!more.isBlank()) {
                rows.get(taxon).append(more, line.number());
                taxon = (taxon + 1) % rows.size();
            }
        }
    }

    private String symbols(String text) {
        return lenient ? DIGITS.matcher(text).replaceAll("") : text;
    }
}
