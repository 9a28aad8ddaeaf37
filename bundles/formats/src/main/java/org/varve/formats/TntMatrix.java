package org.varve.formats;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The rest of an {@code xread}: a title, the numbers of characters and taxa, and rows, which may be in blocks after '&'. */
final class TntMatrix {
    private final TntScanner in;
    private final Consumer<String> notices;
    private final Sequences rows;
    private final Map<Alphabet, BitSet> types = new LinkedHashMap<>();
    /** The columns of the blocks that were read. */
    private int filled;

    TntMatrix(TntScanner in, Source source, Consumer<String> notices) {
        this.in = in;
        this.notices = notices;
        rows = new Sequences(source);
    }

    /** The alphabet that TNT's words name; null for continuous characters and landmarks. */
    static @Nullable Alphabet alphabetOf(String words, @Nullable Alphabet usual) {
        for (String word : words.toLowerCase(Locale.ROOT).split("\\s+", -1)) {
            if (word.matches("cont.*|land.*")) {
                return null;
            }
            if (word.matches("dna|prot.*|num.*")) {
                return word.equals("dna")
                        ? Alphabet.DNA
                        : word.startsWith("prot") ? Alphabet.PROTEIN : Alphabet.STANDARD;
            }
        }
        return usual;
    }

    MixedMatrix read(@Nullable Alphabet usual, StateSymbols symbols) {
        Location at = in.here();
        in.accept('/');
        if (in.accept('\'')) {
            in.upTo('\'');
        }
        int columns = count("characters", Limits.SITES);
        int taxa = count("taxa", Limits.TAXA);
        if (in.peek(true) == '&') {
            while (in.accept('&')) {
                readBlock(in.accept('[') ? alphabetOf(in.upTo(']'), usual) : usual);
            }
        } else if (usual != null) {
            readRows(columns);
            types.computeIfAbsent(usual, any -> new BitSet()).set(0, columns);
        }
        if (types.isEmpty()) {
            throw Sequences.notDiscrete(at, "continuous");
        }
        if (!in.accept(';')) {
            throw in.here()
                    .error("The matrix does not end with ';'.", "Put ';' after its last row. Was the file cut short?");
        }
        rows.requireLength(columns, "xread");
        if (rows.count() != taxa) {
            throw at.error(
                    "The matrix has " + rows.count() + " taxa, but xread says " + taxa + ".",
                    "Correct it: the number of characters comes first, and then that of the taxa.");
        }
        return MixedMatrix.encode(rows, columns, types, symbols, false, at, notices);
    }

    private int count(String what, int most) {
        String word = in.word(";&");
        if (!word.matches("\\d+")) {
            throw in.here()
                    .error(
                            "xread has " + Spelling.quote(word) + " where the number of " + what + " should be.",
                            "Write xread, a title in single quotes, the number of characters and that of the taxa.");
        }
        return in.here().blame(() -> (int) Numbers.parseWhole(word, 1, most));
    }

    private boolean hasRow() {
        int c = in.peek(true);
        return c != ';' && c != '&' && c != Tokenizer.END;
    }

    /** What follows an @ is the taxon's place in a taxonomy. */
    private String name() {
        return in.word(";").replaceFirst("(?<=.)_?@.*", "");
    }

    private void readRows(int columns) {
        while (hasRow()) {
            int line = in.here().line();
            Sequences.Row row =
                    rows.add(name(), line, "Rename one, or put '&' before each block of an interleaved matrix.");
            // A row may go on in the next line, but one that starts with a word is the next taxon's.
            for (int c = in.peek(true);
                    row.length() < columns && c != ';' && c != Tokenizer.END;
                    c = in.peek(row.length() < columns)) {
                readCell(row);
            }
            int next = in.peek(false);
            if (row.length() < columns
                    || Character.isDigit(next)
                    || "?-[".indexOf(next) >= 0
                    || (row.locate(columns - 1).line() > line && next != '\n' && next != ';')) {
                throw new Location(in.here().file(), line)
                        .error(
                                "The row of " + Spelling.quote(row.name()) + " does not have the " + columns
                                        + " characters that xread gives.",
                                "Check this row, and that its name has no blank. The number of characters comes before that of the taxa.");
            }
        }
    }

    private void readCell(Sequences.Row row) {
        int line = in.here().line();
        char symbol = in.take();
        row.append(
                symbol == '['
                        ? in.here().blame(() -> rows.set(in.upTo(']').replaceAll("\\s", "")))
                        : Sequences.plain(symbol),
                line);
    }

    /** In a block a row ends with its line, and a taxon that has none is missing. */
    private void readBlock(@Nullable Alphabet alphabet) {
        Location at = in.here();
        int end = -1;
        while (hasRow()) {
            int line = in.here().line();
            Sequences.Row row = rows.continued(name(), line);
            if (row.length() > filled) {
                throw in.here()
                        .error(
                                "The taxon " + Spelling.quote(row.name()) + " has two rows in this block.",
                                "Rename or remove one.");
            }
            fill(row, line);
            for (int c = in.peek(true); c != '\n' && c != ';' && c != Tokenizer.END; c = in.peek(false)) {
                if (alphabet != null) {
                    readCell(row);
                } else {
                    in.word(";");
                    row.append('?', line);
                }
            }
            if (end >= 0 && row.length() != end) {
                throw new Location(at.file(), line)
                        .error(
                                "The row of " + Spelling.quote(row.name()) + " has " + (row.length() - filled)
                                        + " characters, but the block's first row has " + (end - filled) + ".",
                                "Check both rows, and that no name has a blank.");
            }
            end = row.length();
        }
        if (end > filled && alphabet != null) {
            types.computeIfAbsent(alphabet, any -> new BitSet()).set(filled, end);
        } else if (end > filled) {
            notices.accept(at + ": the " + (end - filled) + " continuous characters of this block are not used.");
        }
        filled = Math.max(filled, end);
        if (filled > Limits.SITES) {
            throw at.error("The matrix is over the limit of " + Limits.SITES + " characters.", "Use fewer.");
        }
        rows.rows().forEach(row -> fill(row, at.line()));
    }

    private void fill(Sequences.Row row, int line) {
        row.append("?".repeat(filled - row.length()), line);
    }
}
