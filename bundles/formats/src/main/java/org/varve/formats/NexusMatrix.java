package org.varve.formats;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Taxa;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** One matrix of a NEXUS file, with its title, dimensions and format. */
final class NexusMatrix {
    private static final Pattern EQUATE = Pattern.compile("\\s*+([!-~])\\s*+=\\s*+(?:[{(]([^})]*+)[})]|(\\S))\\s*+");

    private final NexusScanner nexus;
    private final Tokenizer in;
    private final Consumer<String> notices;

    /** What each symbol in upper case stands for, or 0 if for itself. */
    private final char[] synonyms = new char[128];

    private final Sequences sequences;

    private @Nullable Alphabet alphabet;
    private @Nullable InputException otherKind;
    private @Nullable MixedMatrix cells;
    private StateSymbols symbols = StateSymbols.DIGITS;
    /** What a mixed datatype has in its parentheses; empty for any other. */
    private String mixture = "";

    private boolean transposed;
    private boolean labelled = true;
    private List<String> numbered = List.of();
    private String title = "";
    private boolean interleaved;
    private boolean dotsMatch;
    private boolean countsOwnTaxa;
    private int taxa;
    private int sites;
    private int vague;

    NexusMatrix(NexusScanner nexus, Source source, Consumer<String> notices) {
        this.nexus = nexus;
        this.in = nexus.in;
        sequences = new Sequences(source);
        this.notices = notices;
    }

    String title() {
        return title;
    }

    Optional<MixedMatrix> cells() {
        return Optional.ofNullable(cells);
    }

    /** Why the matrix was passed over, if Varve has no alphabet for it. */
    Optional<InputException> otherKind() {
        return Optional.ofNullable(otherKind);
    }

    /** The taxa in the order by which sets number them: that of the taxa block, which need not be the matrix's. */
    Taxa numbered() {
        return new Taxa(numbered);
    }

    /** Reads the rest of a command, if it is one of a matrix. */
    boolean readCommand(String name) {
        switch (name) {
            case "title" -> {
                String words = String.join(" ", nexus.words());
                title = nexus.block().equals("taxa") ? title : words;
            }
            case "dimensions" -> readDimensions();
            case "format" -> readFormat();
            case "matrix" -> {
                if (otherKind == null) {
                    cells = read();
                } else {
                    nexus.skipCommand();
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void readDimensions() {
        Location at = in.here();
        nexus.settings().forEach((key, value) -> {
            if (key.equals("ntax")) {
                taxa = at.blame(() -> (int) Numbers.parseWhole(value, 1, Limits.TAXA));
                countsOwnTaxa = !nexus.block().equals("taxa");
            } else if (key.equals("nchar")) {
                sites = at.blame(() -> (int) Numbers.parseWhole(value, 1, Limits.SITES));
            } else if (!key.equals("newtaxa")) {
                noteUnused(at, key);
            }
        });
    }

    private void noteUnused(Location at, String key) {
        notices.accept(at + ": the matrix's setting " + Spelling.quote(key) + " is not known, and is not used.");
    }

    private void readFormat() {
        Location at = in.here();
        Map<String, String> settings = nexus.settings();
        String type = settings.getOrDefault("datatype", "").toLowerCase(Locale.ROOT);
        mixture = type.startsWith("mixed") ? type.substring("mixed".length()) + " " : "";
        alphabet = mixture.isEmpty() ? Datatypes.alphabet(type).orElse(null) : Alphabet.STANDARD;
        if (alphabet == null && !type.isEmpty()) {
            otherKind = Sequences.notDiscrete(at, "of the datatype " + Spelling.quote(type));
            return;
        }
        transposed = settings.containsKey("transpose") && !isOff(settings.get("transpose"));
        settings.forEach((key, value) -> {
            boolean off = isOff(value);
            labelled &= !(key.equals("labels") ? off : key.equals("nolabels") && !off);
            if ((!labelled && !transposed) || (key.equals("tokens") && !off)) {
                throw at.error(
                        "Varve does not read matrices with " + Spelling.quote(key + (off ? "=" + value : "")) + ".",
                        "Export the matrix with one named row per taxon, and one symbol per state.");
            }
            switch (key) {
                case "interleave", "interleaved" -> interleaved = !off;
                case "gap", "missing", "matchchar" -> {
                    if (value.length() != 1 || value.charAt(0) >= synonyms.length) {
                        throw at.error(
                                "The " + key + " symbol must be one plain character.",
                                "Write, for example, " + key + "=?");
                    }
                    dotsMatch |= key.equals("matchchar");
                    synonyms[Character.toUpperCase(value.charAt(0))] = key.equals("matchchar") ? '.' : '?';
                }
                case "equate" -> readEquates(value, at);
                // Beyond DNA's or protein's alphabet, a symbol is refused where it is used.
                case "symbols" -> {
                    if (alphabet == null || alphabet == Alphabet.STANDARD) {
                        symbols = at.blame(() -> StateSymbols.declared(
                                value.replace(settings.getOrDefault("gap", "-"), "")
                                        .replace(settings.getOrDefault("missing", "?"), ""),
                                settings.containsKey("respectcase") && !isOff(settings.get("respectcase"))));
                    }
                }
                case "datatype", "respectcase", "labels", "notokens", "tokens", "transpose", "nolabels" -> {}
                default -> noteUnused(at, key);
            }
        });
    }

    private static boolean isOff(@Nullable String value) {
        return value != null && value.matches("(?i)no?|false");
    }

    private void readEquates(String list, Location at) {
        Matcher equate = EQUATE.matcher(list);
        for (int next = 0; next < list.length(); next = equate.end()) {
            if (!equate.region(next, list.length()).lookingAt()) {
                throw at.error(
                        Spelling.quote(list) + " is no list of equivalent symbols.",
                        "Write it like equate=\"R={AG} Y={CT}\".");
            }
            String states = (equate.group(2) == null ? equate.group(3) : equate.group(2)).replaceAll("[\\s,]", "");
            synonyms[Character.toUpperCase(equate.group(1).charAt(0))] = at.blame(() -> symbolFor(states));
        }
    }

    private MixedMatrix read() {
        Location at = in.here();
        if (sites == 0) {
            throw at.error("The matrix has no nchar.", "Put 'dimensions ntax=... nchar=...;' before it.");
        }
        // Cells of a type that is refused would otherwise show as rows of the wrong length.
        Map<Alphabet, BitSet> types =
                at.blame(() -> Datatypes.columns(mixture.isEmpty() ? "standard: all" : mixture, sites));
        if (transposed) {
            readTransposed(at);
        }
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
        Optional<List<String>> declared = declared(sequences.names());
        // A matrix may have rows for only some of a taxa block's taxa.
        if (taxa > 0 && sequences.count() != taxa && (countsOwnTaxa || declared.isEmpty())) {
            sequences.requireLength(sites, "nchar");
            throw in.here()
                    .error(
                            "The matrix has " + sequences.count() + " taxa, but ntax is " + taxa + ".",
                            "Correct ntax or the matrix.");
        }
        numbered = declared.orElse(sequences.names());
        if (numbered.size() > sequences.count()) {
            Taxa rows = new Taxa(sequences.names());
            notices.accept(at + ": the matrix has no row for these declared taxa: "
                    + Spelling.list(numbered.stream()
                            .filter(name -> rows.indexOf(name) < 0)
                            .toList()) + ".");
        }
        if (vague > 0) {
            notices.accept(at + ": " + vague + " sets of amino acids have no IUPAC code, and count as missing.");
        }
        if (!dotsMatch && sequences.hasInnerDots()) {
            notices.accept(at + ": the format has no matchchar, and '.' is taken to repeat the first taxon's state.");
            dotsMatch = true;
        }
        if (sequences.count() == 0
                || !(alphabet == null ? sequences.hasMostlyDigits() : alphabet == Alphabet.STANDARD)) {
            return MixedMatrix.of(sequences.encode(alphabet, sites, "nchar", dotsMatch));
        }
        sequences.requireLength(sites, "nchar");
        return MixedMatrix.encode(sequences, sites, types, symbols, dotsMatch, at, notices);
    }

    /** Each row is a character, with a cell for each taxon that was declared. */
    private void readTransposed(Location at) {
        if (nexus.taxonLabels().isEmpty() || interleaved) {
            throw at.error(
                    interleaved
                            ? "Varve does not read a matrix that is both transposed and interleaved."
                            : "The matrix is transposed, but no taxlabels name its columns.",
                    "List the taxa in a taxlabels command, and give each character one row.");
        }
        List<Sequences.Row> rows = nexus.taxonLabels().stream()
                .map(name -> sequences.add(name, at.line(), "Rename one."))
                .toList();
        for (int site = 1; site <= sites; site++) {
            if (labelled) {
                in.word(";", "the name of character " + site + " of nchar's " + sites);
            }
            for (Sequences.Row row : rows) {
                if (in.peek() == ';' || in.peek() == Tokenizer.END) {
                    throw in.unexpected("the state of " + row.name() + " for character " + site);
                }
                readCell(row);
            }
            if (in.peekInLine() != '\n' && in.peek() != ';') {
                throw in.here()
                        .error(
                                "Character " + site + " does not have one state for each of the " + rows.size()
                                        + " taxa.",
                                "Check this row and the one before it. If rows have no names, say 'format nolabels'.");
            }
        }
        if (in.peek() != ';') {
            throw in.unexpected("';' after nchar's " + sites + " characters");
        }
    }

    private void readCell(Sequences.Row row) {
        char symbol = (char) in.take();
        row.append(symbol == '{' || symbol == '(' ? polymorphism() : meaning(symbol), in.line());
    }

    /** The last list of taxa that has all of these, and none twice. */
    private Optional<List<String>> declared(List<String> rows) {
        return nexus.allTaxonLabels().stream()
                .filter(labels -> {
                    Set<String> keys = labels.stream().map(Taxa::key).collect(Collectors.toSet());
                    return keys.size() == labels.size()
                            && rows.stream().map(Taxa::key).allMatch(keys::contains);
                })
                .reduce((earlier, later) -> later);
    }

    private void readRow(Sequences.Row row) {
        while (true) {
            int c = interleaved || row.length() >= sites ? in.peekInLine() : in.peek();
            if (c == '\n' || c == ';' || c == Tokenizer.END) {
                break;
            }
            readCell(row);
        }
        boolean bracketed = in.takeComments().matches("\\d[\\d ,]*\\d") && alphabet == Alphabet.STANDARD;
        if (!interleaved && row.length() != sites) {
            throw row.wrongLength(
                    sites,
                    "nchar",
                    bracketed
                            ? "In NEXUS [01] is a comment. Write a set of states as {01}."
                            : "Check nchar and this row. Quote a name with spaces, and say 'format interleave' if the matrix is interleaved.");
        }
    }

    private char meaning(char symbol) {
        char upper = Character.toUpperCase(symbol);
        return upper < synonyms.length && synonyms[upper] != 0 ? synonyms[upper] : Sequences.plain(upper);
    }

    /** {AG} and (AG) stand for either state. */
    private char polymorphism() {
        StringBuilder members = new StringBuilder();
        while (!in.accept('}') && !in.accept(')')) {
            if (in.peek() == Tokenizer.END || in.peek() == ';') {
                throw in.unexpected("the end of a set of states");
            }
            members.append(in.accept(',') ? "" : Character.toString(meaning((char) in.take())));
        }
        return in.here().blame(() -> symbolFor(members.toString()));
    }

    private char symbolFor(String members) {
        if (alphabet == Alphabet.STANDARD || (alphabet == null && members.matches(".*\\d.*"))) {
            return sequences.set(StateSymbols.spelledOut(members));
        }
        return StateCodes.of(alphabet == null ? Alphabet.DNA : alphabet)
                .symbolFor(members)
                .orElseGet(() -> {
                    vague++;
                    return '?';
                });
    }
}
