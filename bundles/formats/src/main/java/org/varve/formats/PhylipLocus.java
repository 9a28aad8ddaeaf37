package org.varve.formats;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * One header and its sequences. PHYLIP files do not say how names end or whether rows interleave, so each layout is
 * tried, and must account for exactly the header's counts.
 */
final class PhylipLocus {
    private static final int STRICT_NAME = 10;
    private static final List<ToIntFunction<String>> NAME_ENDS = List.of(
            line -> endAt(Pattern.compile("\\S(?=\\s)"), line),
            line -> endAt(Pattern.compile("\\S(?=  |\\t| \\t)"), line),
            line -> Math.min(STRICT_NAME, line.length()));

    /** A line that is not blank. */
    record Line(String text, int number) {}

    /** How far one layout got; {@code fault} is null if it fitted. */
    private record Attempt(
            Sequences sequences,
            List<String> names,
            int end,
            long fitted,
            @Nullable InputException fault) {}

    private final Source source;
    private final List<Line> lines;
    private final int start;
    private final int taxa;
    private final int sites;
    private final String options;
    private int end;

    PhylipLocus(Source source, List<Line> lines, int header) {
        this.source = source;
        this.lines = lines;
        start = header + 1;
        Location at = source.at(lines.get(header).number());
        String[] fields = lines.get(header)
                .text()
                .strip()
                .replaceFirst("(?<=\\d)(?=\\p{Alpha})", " ")
                .split("\\h+", 3);
        taxa = at.blame(() -> (int) Numbers.parseWhole(fields[0], 1, Limits.TAXA));
        sites = at.blame(() -> (int) Numbers.parseWhole(fields[1], 1, Limits.SITES));
        options = fields.length > 2 ? fields[2].toUpperCase(Locale.ROOT) : "";
        if (!options.matches("[ISP\\h]*")) {
            throw at.error(
                    "The header has the options " + Spelling.quote(options) + ", and Varve reads only I, S and P.",
                    "Write each gene or codon position as a locus of its own, one after another.");
        }
    }

    private static int endAt(Pattern lastCharacter, String line) {
        Matcher matcher = lastCharacter.matcher(line);
        return matcher.find() ? matcher.end() : line.length();
    }

    /** The index of the first line after this locus. */
    int end() {
        return end;
    }

    Alignment read() {
        Attempt best = null;
        for (ToIntFunction<String> nameEnd : NAME_ENDS) {
            Attempt sequential = attempt(nameEnd, options.contains("I"));
            Attempt interleaved = sequential.end() == start + taxa && sequential.fault() == null
                    ? sequential
                    : attempt(nameEnd, !options.contains("S"));
            if (sequential.fault() == null
                    && interleaved.fault() == null
                    && !sequential.names().equals(interleaved.names())) {
                throw source.at(lines.get(start - 1).number())
                        .error(
                                "The sequences can be read both as sequential and as interleaved.",
                                "Add S or I to the end of this line.");
            }
            for (Attempt attempt : List.of(sequential, interleaved)) {
                if (attempt.fault() == null) {
                    end = attempt.end();
                    Alignment alignment = attempt.sequences().encode(null, sites, "the header", true);
                    return options.contains("P") ? weigh(alignment) : alignment;
                }
                best = best == null || attempt.fitted() > best.fitted() ? attempt : best;
            }
        }
        throw requireNonNull(requireNonNull(best).fault());
    }

    private Attempt attempt(ToIntFunction<String> nameEnd, boolean interleaved) {
        Sequences sequences = new Sequences(source);
        List<Sequences.Row> rows = new ArrayList<>();
        List<String> names = new ArrayList<>();
        int next = start;
        InputException fault = null;
        try {
            while (rows.size() < taxa) {
                Line line = line(next++, rows.size());
                int split = nameEnd.applyAsInt(line.text());
                names.add(line.text().substring(0, split).strip());
                Sequences.Row row = sequences.add(names.get(rows.size()), line.number(), "Rename or remove one.");
                rows.add(row);
                row.append(line.text().substring(split), line.number());
                while (!interleaved
                        && row.length() < sites
                        && next < lines.size()
                        && row.length() + symbols(lines.get(next).text()) <= sites) {
                    row.append(lines.get(next).text(), lines.get(next++).number());
                }
                if (!interleaved && row.length() != sites) {
                    sequences.requireLength(sites, "the header");
                }
            }
            for (int taxon = 0;
                    next < lines.size() && (taxon > 0 || rows.get(0).length() < sites);
                    taxon = (taxon + 1) % taxa) {
                Line line = lines.get(next++);
                // Some programs repeat the names in every block.
                String name = names.get(taxon);
                boolean named =
                        line.text().startsWith(name + " ") || line.text().startsWith(name + "\t");
                rows.get(taxon)
                        .append(
                                named && name.length() > 1 ? line.text().substring(name.length()) : line.text(),
                                line.number());
            }
            sequences.requireLength(sites, "the header");
        } catch (InputException e) {
            fault = e;
        }
        return new Attempt(
                sequences,
                names,
                next,
                rows.stream().filter(row -> row.length() == sites).count(),
                fault);
    }

    private static long symbols(String text) {
        return text.chars().filter(c -> !Tokenizer.isBlank(c)).count();
    }

    private Line line(int index, int found) {
        if (index >= lines.size()) {
            throw source.at(lines.get(lines.size() - 1).number())
                    .error(
                            "The file ends after " + found + " of the header's " + taxa + " taxa.",
                            "Correct the header, or restore the file's end.");
        }
        return lines.get(index);
    }

    /** Reads the count of each site pattern, which follows the sequences. */
    private Alignment weigh(Alignment patterns) {
        int[] weights = new int[sites];
        long total = 0;
        for (int read = 0; read < sites; ) {
            Location at = source.at(lines.get(Math.min(end, lines.size() - 1)).number());
            List<String> counts =
                    end < lines.size() ? List.of(lines.get(end++).text().strip().split("\\h+")) : List.of();
            if (counts.isEmpty() || read + counts.size() > sites) {
                throw at.error(
                        "The number of pattern counts is not the header's " + sites + ".",
                        "Give one count per pattern.");
            }
            for (String count : counts) {
                weights[read] = at.blame(() -> (int) Numbers.parseWhole(count, 0, Limits.SITES));
                total += weights[read++];
            }
            if (total > Limits.SITES) {
                throw at.error(
                        "The patterns stand for more than the limit of " + Limits.SITES + " sites.",
                        "Use fewer sites.");
            }
        }
        return new Alignment(patterns.taxa(), patterns.alphabet(), patterns.codes(), weights, Map.of(), Map.of());
    }
}
