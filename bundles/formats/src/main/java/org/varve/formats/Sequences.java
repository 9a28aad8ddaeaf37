package org.varve.formats;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** Sequences as text, with the line of each piece, until they are checked and encoded. */
final class Sequences {
    /** Below this share of A, C, G, T, U and N among the letters, a matrix that is not all DNA codes is protein. */
    private static final double DNA_SHARE = 0.75;

    private final Source source;
    private final Map<String, Row> rows = new LinkedHashMap<>();

    /** One taxon's characters. */
    static final class Row {
        private final String name;
        private final Location location;
        private final StringBuilder symbols = new StringBuilder();
        private int[] siteAndLine = new int[2];
        private int marks;

        private Row(String name, Location location) {
            this.name = name;
            this.location = location;
        }

        int length() {
            return symbols.length();
        }

        void append(char symbol, int line) {
            if (marks == 0 || siteAndLine[marks - 1] != line) {
                siteAndLine = marks < siteAndLine.length ? siteAndLine : Arrays.copyOf(siteAndLine, 2 * marks);
                siteAndLine[marks++] = symbols.length();
                siteAndLine[marks++] = line;
            }
            symbols.append(symbol);
        }

        /** Appends a line's characters without its blanks. */
        void append(String text, int line) {
            for (int i = 0; i < text.length(); i++) {
                if (!Tokenizer.isBlank(text.charAt(i))) {
                    append(text.charAt(i), line);
                }
            }
        }

        private Location locate(int site) {
            int mark = marks - 2;
            while (siteAndLine[mark] > site) {
                mark -= 2;
            }
            return new Location(location.file(), siteAndLine[mark + 1]);
        }

        InputException wrongLength(int sites, String authority, String mend) {
            return location.error(
                    "The sequence of " + Spelling.quote(name) + " has " + length() + " sites, but " + authority
                            + " has " + sites + ".",
                    mend);
        }
    }

    Sequences(Source source) {
        this.source = source;
    }

    int count() {
        return rows.size();
    }

    Row add(String name, int line, String mendRepeat) {
        Row earlier = rows.get(Taxa.key(name));
        if (earlier != null) {
            throw source.at(line)
                    .error(
                            "The taxon " + Spelling.quote(name) + " already has a sequence, on line "
                                    + earlier.location.line() + ".",
                            mendRepeat);
        }
        return continued(name, line);
    }

    /** The taxon's row, which is started if it is new. */
    Row continued(String name, int line) {
        if (rows.size() > Limits.TAXA) {
            throw source.at(line)
                    .error("The alignment is over the limit of " + Limits.TAXA + " taxa.", "Use fewer taxa.");
        }
        return rows.computeIfAbsent(Taxa.key(name), key -> new Row(name, source.at(line)));
    }

    void requireLength(int sites, String authority) {
        for (Row row : rows.values()) {
            if (row.length() != sites) {
                throw row.wrongLength(
                        sites,
                        authority,
                        "Align the sequences, and check this one's name and whether it was cut short.");
            }
        }
    }

    /**
     * Checks every character and encodes it.
     *
     * @param declared null to tell DNA from protein by the letters
     * @param dotsMatch whether a dot stands for the first sequence's character
     */
    Alignment encode(@Nullable Alphabet declared, int sites, String authority, boolean dotsMatch) {
        if (rows.isEmpty() || sites == 0) {
            throw source.location().error("The alignment is empty.", "Give a file that holds sequences.");
        }
        requireLength(sites, authority);
        Alphabet alphabet = declared == null ? detect() : declared;
        StateCodes table = StateCodes.of(alphabet);
        byte[][] codes = new byte[rows.size()][sites];
        int taxon = 0;
        for (Row row : rows.values()) {
            for (int site = 0; site < sites; site++) {
                char symbol = row.symbols.charAt(site);
                codes[taxon][site] = symbol == '.' && dotsMatch && taxon > 0 ? codes[0][site] : table.code(symbol);
                if (codes[taxon][site] < 0) {
                    throw row.locate(site)
                            .error(
                                    "'" + symbol + "' is not a " + alphabet.label() + " code: taxon " + row.name
                                            + ", site " + (site + 1) + ".",
                                    "Replace it with an IUPAC code, '-' for a gap or '?' for an unknown state.");
                }
            }
            taxon++;
        }
        return Alignment.of(new Taxa(rows.values().stream().map(row -> row.name).toList()), alphabet, codes);
    }

    private Alphabet detect() {
        long[] counts = new long[128];
        rows.values()
                .forEach(row -> row.symbols
                        .chars()
                        .filter(symbol -> symbol < 128)
                        .forEach(symbol -> counts[Character.toUpperCase(symbol)]++));
        long letters = 0;
        long bases = 0;
        long foreign = 0;
        for (char letter = 'A'; letter <= 'Z'; letter++) {
            letters += letter == 'X' ? 0 : counts[letter];
            bases += "ACGTUN".indexOf(letter) >= 0 ? counts[letter] : 0;
            foreign += StateCodes.of(Alphabet.DNA).code(letter) < 0 ? counts[letter] : 0;
        }
        return foreign == 0 || bases >= DNA_SHARE * (double) letters ? Alphabet.DNA : Alphabet.PROTEIN;
    }
}
