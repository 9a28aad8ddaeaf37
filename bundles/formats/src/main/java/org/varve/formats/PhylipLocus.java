package org.varve.formats;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.formats.PhylipLayout.Attempt;
import org.varve.formats.PhylipLayout.NameEnd;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.phylo.Assumptions;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * One header and its sequences. PHYLIP files do not say how names end or whether rows interleave, so each layout is
 * tried, and must account for exactly the header's counts.
 */
final class PhylipLocus {
    private static final Pattern MEASUREMENTS = Pattern.compile("\\h-?\\d++\\.\\d\\S*+\\h++-?\\d++\\.\\d");

    private final PhylipLines lines;
    private final Consumer<String> notices;
    private final Location header;
    private final int taxa;
    private final int sites;
    private final String options;
    private @Nullable InputException likeliestFault;
    private long mostFitted = -1;

    PhylipLocus(PhylipLines lines, Consumer<String> notices) {
        this.notices = notices;
        this.lines = lines;
        header = lines.here();
        String[] fields = lines.take()
                .text()
                .strip()
                .replaceFirst("(?<=\\d)(?=\\p{Alpha})", " ")
                .split("\\h+", 3);
        taxa = header.blame(() -> (int) Numbers.parseWhole(fields[0], 1, Limits.TAXA));
        sites = header.blame(() -> (int) Numbers.parseWhole(fields[1], 1, Limits.SITES));
        options = fields.length > 2 ? fields[2].toUpperCase(Locale.ROOT) : "";
        if (options.matches("M(?:\\h.*)?")) {
            throw Sequences.notMolecular(header, "continuous morphological characters (option M)");
        }
        if (!options.matches("[ISPGC\\h]*")) {
            throw header.error(
                    "The header has the options " + Spelling.quote(options)
                            + ", and Varve reads only I, S, P, G and GC.",
                    "Remove the others.");
        }
    }

    /** Whether this is a spare header: PAML's users keep other divisions of a locus into genes below it, with no rows. */
    boolean onlyRedivides(Alignment previous) {
        return options.contains("G")
                && taxa == previous.taxa().size()
                && sites == previous.columns()
                && mostFitted <= 0;
    }

    Alignment read() {
        Assumptions genes = options.contains("G") && !options.contains("C") ? PamlGenes.read(lines, sites) : null;
        // Digits are passed over only if nothing else fits, and then a name with a blank is taken whole first.
        Alignment alignment = fit(false, NameEnd.values())
                .or(() -> fit(true, NameEnd.PAML, NameEnd.RELAXED, NameEnd.STRICT))
                .orElseThrow(() -> lines.hasNext()
                                && MEASUREMENTS.matcher(lines.peek().text()).find()
                        ? Sequences.notMolecular(lines.here(), "continuous measurements")
                        : requireNonNull(likeliestFault));
        if (genes == null) {
            genes = options.contains("C") ? PamlGenes.codonPositions(sites) : Assumptions.none();
        }
        return (options.contains("P") ? weigh(alignment) : alignment).with(Map.of(), Map.of(), genes);
    }

    private Optional<Alignment> fit(boolean lenient, NameEnd... nameEnds) {
        for (NameEnd nameEnd : nameEnds) {
            Attempt sequential = new PhylipLayout(nameEnd, options.contains("I"), lenient).attempt(lines, taxa, sites);
            Attempt interleaved = sequential.end() == lines.next + taxa && sequential.fault() == null
                    ? sequential
                    : new PhylipLayout(nameEnd, !options.contains("S"), lenient).attempt(lines, taxa, sites);
            if (sequential.fault() == null
                    && interleaved.fault() == null
                    && !sequential
                            .sequences()
                            .names()
                            .equals(interleaved.sequences().names())) {
                throw header.error(
                        "The sequences can be read both as sequential and as interleaved.",
                        "Add S or I to the end of this line.");
            }
            for (Attempt attempt : List.of(sequential, interleaved)) {
                InputException fault = attempt.fault();
                if (fault == null) {
                    try {
                        Alignment alignment = attempt.sequences().encode(null, sites, "the header", true);
                        lines.next = attempt.end();
                        if (!attempt.surplus().isEmpty()) {
                            notices.accept(header + ": " + attempt.surplus().size()
                                    + " sequences go on after the header's " + sites + " sites, the first with "
                                    + Spelling.quote(attempt.surplus().get(0)) + ". As in PAML, that is not used.");
                        }
                        return Optional.of(alignment);
                    } catch (InputException e) {
                        // The lengths fit, so no other end of the names can explain a wrong symbol.
                        remember(e, attempt.surplus().isEmpty() ? Long.MAX_VALUE : 0);
                        return Optional.empty();
                    }
                }
                remember(fault, attempt.surplus().isEmpty() ? attempt.fitted() : 0);
            }
        }
        return Optional.empty();
    }

    private void remember(InputException fault, long fitted) {
        if (fitted > mostFitted) {
            mostFitted = fitted;
            likeliestFault = fault;
        }
    }

    /** Reads the count of each site pattern, which follows the sequences. */
    private Alignment weigh(Alignment patterns) {
        int[] weights = new int[sites];
        long total = 0;
        for (int read = 0; read < sites; ) {
            Location at = lines.here();
            List<String> counts =
                    lines.hasNext() ? List.of(lines.take().text().strip().split("\\h+")) : List.of();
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
