package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

    private static final int PROTEIN_COLUMNS = 10;

    private static final Pattern INNER_DOT = Pattern.compile("\\p{Alpha}\\.++\\p{Alpha}");

    /** In a row, a set of states is one of Unicode's private symbols. */
    private static final char FIRST_SET = 0xE000;

    private static final int MOST_SETS = 6400;

    private final Source source;
    private final Map<String, Row> rows = new LinkedHashMap<>();
    private final List<String> sets = new ArrayList<>();
    private final Map<String, Character> setSymbols = new HashMap<>();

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
            for (int from = 0, to = 0; from < text.length(); from = ++to) {
                while (to < text.length() && !Tokenizer.isBlank(text.charAt(to))) {
                    to++;
                }
                if (to > from) {
                    append(text.charAt(from), line);
                    symbols.append(text.substring(from + 1, to));
                }
            }
        }

        Location locate(int site) {
            int mark = marks - 2;
            while (siteAndLine[mark] > site) {
                mark -= 2;
            }
            return new Location(location.file(), siteAndLine[mark + 1]);
        }

        String name() {
            return name;
        }

        void requireLength(int sites, String authority) {
            if (length() != sites) {
                throw wrongLength(
                        sites,
                        authority,
                        "Align the sequences, and check this one's name and whether it was cut short.");
            }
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

    List<Row> rows() {
        return List.copyOf(rows.values());
    }

    /** The symbol that stands in a row for any of these. */
    char set(String members) {
        if (members.isEmpty() || (sets.size() == MOST_SETS && !setSymbols.containsKey(members))) {
            throw new InputException(
                    members.isEmpty()
                            ? "A set of states is empty."
                            : "The matrix has over " + MOST_SETS + " different sets of states.",
                    "Write '?' for a state that is not known.");
        }
        return setSymbols.computeIfAbsent(members, any -> {
            sets.add(members);
            return (char) (FIRST_SET + sets.size() - 1);
        });
    }

    /** A file's own symbol, which is never taken for a {@link #set}. */
    static char plain(char symbol) {
        return symbol >= FIRST_SET && symbol < FIRST_SET + MOST_SETS ? '\uFFFD' : symbol;
    }

    /** A cell's symbol, or the members of its set. */
    String members(Row row, int site) {
        char symbol = row.symbols.charAt(site);
        return symbol >= FIRST_SET && symbol < FIRST_SET + sets.size()
                ? sets.get(symbol - FIRST_SET)
                : Character.toString(symbol);
    }

    List<String> names() {
        return rows.values().stream().map(row -> row.name).toList();
    }

    Row add(String name, int line, String mendRepeat) {
        return add(name, line, mendRepeat, repeat -> {
            throw repeat;
        });
    }

    /** A name that is already here is passed to {@code repeats}, and gets a row that is not kept. */
    Row add(String name, int line, String mendRepeat, Consumer<InputException> repeats) {
        Row earlier = rows.get(Taxa.key(name));
        if (earlier == null) {
            return continued(name, line);
        }
        repeats.accept(source.at(line)
                .error(
                        "The taxon " + Spelling.quote(name) + " already has a sequence, on line "
                                + earlier.location.line() + ", so its name occurs twice.",
                        mendRepeat));
        return new Row(name, source.at(line));
    }

    /** The taxon's row, which is started if it is new. */
    Row continued(String name, int line) {
        String key = Taxa.key(name);
        if (rows.size() == Limits.TAXA && !rows.containsKey(key)) {
            throw source.at(line)
                    .error("The alignment is over the limit of " + Limits.TAXA + " taxa.", "Use fewer taxa.");
        }
        return rows.computeIfAbsent(key, absent -> new Row(name, source.at(line)));
    }

    /** Whether dots stand among the states of later rows and never in the first, as match characters do and gaps do not. */
    boolean hasInnerDots() {
        return rows.values().stream().limit(1).noneMatch(row -> row.symbols.indexOf(".") >= 0)
                && rows.values().stream()
                        .anyMatch(row -> row.symbols.indexOf(".") >= 0
                                && INNER_DOT.matcher(row.symbols).find());
    }

    /** The length that most rows have, so that the odd one out is named even if it comes first. */
    int usualLength() {
        return rows.values().stream()
                .collect(Collectors.groupingBy(Row::length, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    /** The refusal of a matrix that declares another datatype, in lower case. */
    static InputException ofDatatype(Location at, String type) {
        return notMolecular(
                at,
                "of the datatype " + Spelling.quote(type)
                        + (type.matches("standard|restriction|binary") ? " (binary or morphological)" : ""));
    }

    /** The refusal of a matrix of another kind; {@code kind} says which, as in "continuous". */
    static InputException notMolecular(Location at, String kind) {
        return at.error(
                "The data are " + kind + ", and Varve reads only DNA and protein in this format.",
                "Give discrete characters in NEXUS, with datatype=standard, or in TNT's xread.");
    }

    /** The same for a format in which morphology is read. */
    static InputException notDiscrete(Location at, String kind) {
        return at.error(
                "The data are " + kind + ", and Varve reads only DNA, protein and discrete characters.",
                "Give a matrix of those.");
    }

    void requireLength(int sites, String authority) {
        rows.values().forEach(row -> row.requireLength(sites, authority));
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
        return encode(
                declared == null ? detect() : declared,
                IntStream.range(0, sites).toArray(),
                dotsMatch);
    }

    /** Some columns of DNA or protein. */
    Alignment encode(Alphabet alphabet, int[] sites, boolean dotsMatch) {
        StateCodes table = StateCodes.of(alphabet);
        byte[][] codes = new byte[rows.size()][sites.length];
        int taxon = 0;
        for (Row row : rows.values()) {
            for (int column = 0; column < sites.length; column++) {
                int site = sites[column];
                char symbol = row.symbols.charAt(site);
                if (symbol >= FIRST_SET) {
                    symbol = row.locate(site)
                            .blame(() -> table.symbolFor(members(row, site)))
                            .orElse('?');
                }
                codes[taxon][column] = symbol == '.' && dotsMatch && taxon > 0 ? codes[0][column] : table.code(symbol);
                if (codes[taxon][column] < 0) {
                    throw row.locate(site)
                            .error(
                                    "'" + symbol + "' is not a " + alphabet.label() + " code: taxon " + row.name
                                            + ", site " + (site + 1) + ".",
                                    "Replace it with an IUPAC code, '-' for a gap or '?' for an unknown state."
                                            + (symbol == '.'
                                                    ? " In NEXUS, 'format matchchar=.' or 'missing=.' says what it means."
                                                    : ""));
                }
            }
            taxon++;
        }
        return Alignment.of(new Taxa(names()), alphabet, codes);
    }

    private long[] symbolCounts() {
        long[] counts = new long[128];
        for (Row row : rows.values()) {
            for (int site = 0; site < row.length(); site++) {
                char symbol = row.symbols.charAt(site);
                counts[symbol < counts.length ? symbol : 0]++;
            }
        }
        for (char letter = 'A'; letter <= 'Z'; letter++) {
            counts[letter] += counts[Character.toLowerCase(letter)];
        }
        return counts;
    }

    /** Whether digits outnumber letters, as they do in morphology. */
    boolean hasMostlyDigits() {
        return hasMostlyDigits(symbolCounts());
    }

    private static boolean hasMostlyDigits(long[] counts) {
        return Arrays.stream(counts, '0', '9' + 1).sum()
                > Arrays.stream(counts, 'A', 'Z' + 1).sum() - counts['X'];
    }

    private Alphabet detect() {
        long[] counts = symbolCounts();
        long letters = 0;
        long bases = 0;
        long foreign = 0;
        for (char letter = 'A'; letter <= 'Z'; letter++) {
            letters += letter == 'X' ? 0 : counts[letter];
            bases += "ACGTUN".indexOf(letter) >= 0 ? counts[letter] : 0;
            foreign += StateCodes.of(Alphabet.DNA).code(letter) < 0 ? counts[letter] : 0;
        }
        if (hasMostlyDigits(counts)) {
            throw notMolecular(source.location(), "digits, as binary or morphological characters are");
        }
        return foreign == 0 || (bases >= DNA_SHARE * (double) letters && !hasProteinColumns())
                ? Alphabet.DNA
                : Alphabet.PROTEIN;
    }

    /** Whether a matrix of mostly DNA also has protein, which a partition file then parts from it. A slip of the pen is in one row. */
    private boolean hasProteinColumns() {
        return IntStream.range(0, usualLength())
                        .filter(site -> rows.values().stream()
                                        .filter(row -> "EFILPQefilpq".indexOf(row.symbols.charAt(site)) >= 0)
                                        .count()
                                > 1)
                        .limit(PROTEIN_COLUMNS)
                        .count()
                == PROTEIN_COLUMNS;
    }
}
