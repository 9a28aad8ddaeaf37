package org.varve.formats;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** The commands of a TNT file that say what its matrix is. They count characters and taxa from 0. */
final class TntFile {
    private static final List<String> COMMANDS = List.of("xread", "ccode", "nstates", "procedure", "taxcode", "xgroup");
    /** Names, memory, output, trees, and searches by parsimony. */
    private static final Pattern HARMLESS = Pattern.compile(
            "|\\{.*|cn.*|comm.*|quote|mxr.*|taxn.*|taxo.*|log|hold|report|ech.*|sil.*|watch|tread|tsave|save|tplot|export|rseed"
                    + "|x?piwe|x?mult.*|bbreak|ienum|nelsen|collapse|length|quit|zzz|[#$].*");

    private static final Pattern TOKEN = Pattern.compile("[/=]\\s*+\\d*+|\\d*+\\.\\d*+|\\d++|\\S");
    private static final Pattern GROUP = Pattern.compile("=\\s*+(\\d++)\\s*+(?:\\(([^)]*+)\\))?([^=]*+)");
    private static final int USUAL_STATES = 16;

    private final Source source;
    private final Consumer<String> notices;
    private final TntScanner in;
    private final BitSet additive = new BitSet();
    private final BitSet inactive = new BitSet();
    private final BitSet weightless = new BitSet();
    private final BitSet weighted = new BitSet();
    private final BitSet sankoff = new BitSet();
    private final BitSet inactiveTaxa = new BitSet();
    private final Map<String, BitSet> groups = new LinkedHashMap<>();
    private final Set<String> unused = new LinkedHashSet<>();
    private @Nullable Alphabet usual = Alphabet.STANDARD;
    private int states = USUAL_STATES;
    private @Nullable MixedMatrix matrix;

    TntFile(Source source, Consumer<String> notices) {
        this.source = source;
        this.notices = notices;
        in = new TntScanner(source);
    }

    List<Alignment> read() {
        while (in.peek(true) != Tokenizer.END) {
            Location at = in.here();
            String word = in.word(";'/=+-[](*").toLowerCase(Locale.ROOT);
            // TNT takes any abbreviation.
            String command = COMMANDS.stream()
                    .filter(name -> name.startsWith(word)
                            && word.length() >= (name.equals("procedure") ? 1 : name.equals("taxcode") ? 4 : 2))
                    .findFirst()
                    .orElse(word);
            if (command.equals("xread")) {
                readMatrix(at);
            } else {
                String rest = in.upTo(';').strip();
                if (command.equals("procedure") && rest.startsWith("/") && matrix != null) {
                    break;
                }
                at.blame(() -> apply(command, rest));
            }
        }
        return describe(matrix());
    }

    private void readMatrix(Location at) {
        if (matrix != null) {
            throw at.error("The file has a second xread.", "Give each matrix a file of its own.");
        }
        matrix = new TntMatrix(in, source, notices)
                .read(
                        usual,
                        new StateSymbols(
                                Alphabet.STANDARD.letters().substring(0, states),
                                "Correct it, or raise nstates. Check too that no row is too short, and that no name has a blank."));
    }

    private MixedMatrix matrix() {
        if (matrix == null) {
            throw source.location()
                    .error(
                            "No xread comes before the commands that need its matrix.",
                            "End each command before xread with ';', and put ccode after the matrix.");
        }
        return matrix;
    }

    private String apply(String command, String rest) {
        switch (command) {
            case "nstates" -> {
                usual = TntMatrix.alphabetOf(rest, usual);
                Matcher number = Pattern.compile("\\d{1,4}").matcher(rest);
                // TNT makes room for 8, 16 or 32.
                states = !number.find()
                        ? states
                        : Integer.parseInt(number.group()) > USUAL_STATES ? Alphabet.STANDARD.states() : USUAL_STATES;
            }
            case "ccode" -> code(rest);
            case "taxcode" -> codeTaxa(rest);
            case "xgroup" -> GROUP.matcher(rest).results().forEach(this::group);
            default -> {
                if (!HARMLESS.matcher(command).matches()) {
                    unused.add(command);
                }
            }
        }
        return command;
    }

    /** A specifier holds for all later scopes of its command, until its opposite or a star. */
    private void code(String text) {
        List<BitSet> flags = List.of(additive, inactive, sankoff, weightless, weighted);
        Map<Integer, Boolean> specified = new HashMap<>();
        for (MatchResult result : TOKEN.matcher(text).results().toList()) {
            String token = result.group().replaceAll("\\s", "");
            int specifier = "+-][()".indexOf(token.charAt(0));
            if (specifier >= 0) {
                specified.put(specifier / 2, specifier % 2 == 0);
            } else if (token.matches("/\\d+")) {
                specified.put(3, token.matches("/0+"));
                specified.put(4, !token.matches("/0*[01]"));
            } else if (token.equals("*")) {
                specified.clear();
            } else if (!token.startsWith("=")) {
                BitSet scope = scope(token, matrix().columns());
                specified.forEach((flag, on) ->
                        scope.stream().forEach(site -> flags.get(flag).set(site, on)));
            }
        }
    }

    private void codeTaxa(String text) {
        Taxa taxa = matrix().taxa();
        boolean off = false;
        for (String word : text.replaceAll("(?<!\\S)([+-])", "$1 ").split("\\s+", -1)) {
            if (word.matches("[+-]")) {
                off = word.equals("-");
            } else if (!word.isEmpty()) {
                boolean state = off;
                scope(taxa.indexOf(word) >= 0 ? Integer.toString(taxa.indexOf(word)) : word, taxa.size()).stream()
                        .forEach(taxon -> inactiveTaxa.set(taxon, state));
            }
        }
    }

    private void group(MatchResult group) {
        BitSet sites = new BitSet();
        TOKEN.matcher(group.group(3)).results().forEach(token -> sites.or(scope(token.group(), matrix().columns())));
        groups.put(
                group.group(2) == null
                        ? "group" + group.group(1)
                        : group.group(2).strip(),
                sites);
    }

    /** A number, or a range such as 3.7, either end of which may be left out. */
    private static BitSet scope(String token, int size) {
        if (!token.matches("\\d{1,9}|\\d{0,9}\\.\\d{0,9}")) {
            throw new InputException(
                    "The command has " + Spelling.quote(token) + " where a number or a range should be.",
                    "Write it like ccode + 0 3.7 ] 12;");
        }
        String[] ends = token.split("\\.", -1);
        int first = ends[0].isEmpty() ? 0 : Integer.parseInt(ends[0]);
        int last = ends[ends.length - 1].isEmpty() ? size - 1 : Integer.parseInt(ends[ends.length - 1]);
        if (first > last || last >= size) {
            throw new InputException(
                    "The range " + token + " does not run upward within 0 to " + (size - 1) + ".",
                    "Correct it. TNT counts from 0.");
        }
        BitSet scope = new BitSet();
        scope.set(first, last + 1);
        return scope;
    }

    private List<Alignment> describe(MixedMatrix read) {
        if (!unused.isEmpty()) {
            notices.accept(source.name() + ": these commands are not applied: " + Spelling.list(unused) + ".");
        }
        if (!weighted.isEmpty()) {
            notices.accept(source.name()
                    + ": ccode has weights other than 0 and 1, which are not used: a character counts once.");
        }
        if (!sankoff.isEmpty()) {
            notices.accept(source.name() + ": Varve has no model for step matrices, so the " + sankoff.cardinality()
                    + " characters that have one are unordered.");
        }
        additive.andNot(sankoff);
        inactive.or(weightless);
        return read.describe(
                groups,
                Map.of(),
                new Assumptions(inactive, read.taxa().names(inactiveTaxa), List.of(), List.of()),
                additive);
    }
}
