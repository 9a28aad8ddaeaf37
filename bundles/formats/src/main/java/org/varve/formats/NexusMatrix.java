package org.varve.formats;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The dimensions, format and matrix commands of a NEXUS file. */
final class NexusMatrix {
    private final NexusScanner nexus;
    private final Tokenizer in;
    private final Source source;
    private final Map<Character, Character> synonyms = new HashMap<>();
    private @Nullable Alphabet alphabet;
    private boolean interleaved;
    private int taxa;
    private int sites;

    NexusMatrix(NexusScanner nexus, Source source) {
        this.nexus = nexus;
        this.in = nexus.in;
        this.source = source;
    }

    void readDimensions() {
        Location at = in.here();
        nexus.settings().forEach((key, value) -> {
            if (key.equals("ntax")) {
                taxa = at.blame(() -> (int) Numbers.parseWhole(value, 1, Limits.TAXA));
            } else if (key.equals("nchar")) {
                sites = at.blame(() -> (int) Numbers.parseWhole(value, 1, Limits.SITES));
            }
        });
    }

    void readFormat() {
        Location at = in.here();
        nexus.settings().forEach((key, value) -> {
            switch (key) {
                case "datatype" ->
                    alphabet = switch (value.toLowerCase(Locale.ROOT)) {
                        case "dna", "rna", "nucleotide" -> Alphabet.DNA;
                        case "protein" -> Alphabet.PROTEIN;
                        default ->
                            throw at.error(
                                    "The datatype is " + Spelling.quote(value) + ".",
                                    "Give a matrix of DNA, RNA or protein alone.");
                    };
                case "interleave" -> interleaved = !value.equalsIgnoreCase("no");
                case "gap", "missing", "matchchar" -> {
                    if (value.length() != 1) {
                        throw at.error(
                                "The " + key + " symbol must be one character.", "Write, for example, " + key + "=?");
                    }
                    synonyms.put(Character.toUpperCase(value.charAt(0)), key.equals("matchchar") ? '.' : '?');
                }
                case "transpose", "nolabels", "equate", "tokens" ->
                    throw at.error(
                            "Varve does not read matrices with " + Spelling.quote(key) + ".",
                            "Export the matrix with one named row per taxon, in IUPAC codes.");
                default -> {}
            }
        });
    }

    Alignment read() {
        if (sites == 0) {
            throw in.here().error("The matrix has no nchar.", "Put 'dimensions ntax=... nchar=...;' before it.");
        }
        Sequences sequences = new Sequences(source);
        while (!in.accept(';')) {
            in.peek();
            int line = in.line();
            String name = in.word(";", "a taxon's name or the ';' that ends the matrix");
            if (name.equalsIgnoreCase("end") && in.peek() == ';') {
                throw in.here().error("The matrix does not end with ';'.", "Put ';' before this line.");
            }
            readRow(
                    interleaved
                            ? sequences.continued(name, line)
                            : sequences.add(
                                    name,
                                    line,
                                    "Is the matrix interleaved? Then say 'format interleave'. Otherwise rename one."));
        }
        if (taxa > 0 && sequences.count() != taxa) {
            sequences.requireLength(sites, "nchar");
            throw in.here()
                    .error(
                            "The matrix has " + sequences.count() + " taxa, but ntax is " + taxa + ".",
                            "Correct ntax or the matrix.");
        }
        return sequences.encode(alphabet, sites, "nchar", synonyms.containsValue('.'));
    }

    private void readRow(Sequences.Row row) {
        while (true) {
            int c = interleaved || row.length() >= sites ? in.peekInLine() : in.peek();
            if (c == '\n' || c == ';' || c == Tokenizer.END) {
                break;
            }
            char symbol = Character.toUpperCase((char) in.take());
            row.append(
                    symbol == '{' || symbol == '(' ? polymorphism() : synonyms.getOrDefault(symbol, symbol), in.line());
        }
        in.takeComments();
        if (!interleaved && row.length() != sites) {
            throw row.wrongLength(
                    sites,
                    "nchar",
                    "Check nchar and this row. Quote a name with spaces, and say 'format interleave' if the matrix is interleaved.");
        }
    }

    /** {AG} and (AG) stand for either state. */
    private char polymorphism() {
        StringBuilder members = new StringBuilder();
        while (!in.accept('}') && !in.accept(')')) {
            if (in.peek() == Tokenizer.END || in.peek() == ';') {
                throw in.unexpected("the end of a set of states");
            }
            members.append(in.accept(',') ? "" : Character.toString(in.take()));
        }
        return StateCodes.of(alphabet == null ? Alphabet.DNA : alphabet)
                .symbolFor(members.toString())
                .orElseThrow(() -> in.here()
                        .error(
                                "No IUPAC code stands for the states " + Spelling.quote(members.toString()) + ".",
                                "Write '?' in their place."));
    }
}
