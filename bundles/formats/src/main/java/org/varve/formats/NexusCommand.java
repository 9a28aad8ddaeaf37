package org.varve.formats;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.varve.api.Location;
import org.varve.text.Spelling;

/**
 * A NEXUS command about sites or taxa, such as {@code exset * bad (characters = coi) = 1-3}, kept until its matrix is known.
 *
 * @param starred whether a star puts it in force
 * @param label the name that it defines, if any
 * @param options what stands in parentheses, or the settings of {@code set}, by keys in lower case
 * @param body its words, with each comma and colon as one
 */
record NexusCommand(
        String block,
        String name,
        Location location,
        boolean starred,
        String label,
        Map<String, String> options,
        List<String> body) {
    private static final Set<String> DEFINITIONS =
            Set.of("charset", "taxset", "exset", "wtset", "charpartition", "partition", "codonposset", "typeset");
    private static final Set<String> CHANGES = Set.of(
            "exclude", "include", "eliminate", "weights", "delete", "restore", "undelete", "ctype", "ord", "unord");
    private static final Set<String> SETTINGS = Set.of("set", "assume", "options");
    private static final Set<String> ON_TAXA = Set.of("taxset", "delete", "restore", "undelete");

    /** Commands of MrBayes and PAUP* that analyse the data as they then stand. */
    static final Set<String> ANALYSES = Set.of(
            "mcmc",
            "ss",
            "hsearch",
            "bandb",
            "alltrees",
            "bootstrap",
            "jackknife",
            "nj",
            "upgma",
            "svdquartets",
            "export");

    /** The command that a word stands for, since MrBayes and PAUP* take abbreviations. */
    static String fullName(String block, String word) {
        List<String> longer = Stream.of(DEFINITIONS, CHANGES, SETTINGS, ANALYSES)
                .flatMap(Set::stream)
                .filter(name -> name.startsWith(word))
                .toList();
        return (block.equals("mrbayes") || block.equals("paup")) && word.length() > 2 && longer.size() == 1
                ? longer.get(0)
                : word;
    }

    static boolean isKept(String name) {
        return Stream.of(DEFINITIONS, CHANGES, SETTINGS, ANALYSES).anyMatch(names -> names.contains(name));
    }

    /** Reads the rest of a command that {@link #isKept}. */
    static NexusCommand read(NexusScanner nexus, String name) {
        Tokenizer in = nexus.in;
        Location at = in.here();
        if (ANALYSES.contains(name)) {
            nexus.skipCommand();
            return new NexusCommand(nexus.block(), name, at, false, "", Map.of(), List.of());
        }
        if (SETTINGS.contains(name)) {
            return new NexusCommand(nexus.block(), name, at, false, "", nexus.settings(), List.of());
        }
        boolean starred = in.accept('*');
        List<String> label = new ArrayList<>();
        Map<String, String> options = new HashMap<>();
        while (DEFINITIONS.contains(name) && !in.accept('=')) {
            if (in.accept('(')) {
                readOptions(in, options);
            } else {
                String word = in.word("=;(", label.isEmpty() ? "the set's name" : "'=' after the set's name");
                if (!label.isEmpty() && word.matches("(?i)vector|standard|(no)?tokens")) {
                    options.put(word.toLowerCase(Locale.ROOT), "");
                } else {
                    label.add(word);
                }
            }
        }
        return new NexusCommand(
                nexus.block(),
                name,
                at,
                starred,
                String.join(" ", label),
                options,
                ON_TAXA.contains(name) ? nexus.words() : readBody(in));
    }

    private static void readOptions(Tokenizer in, Map<String, String> options) {
        while (!in.accept(')')) {
            String key = in.word("=;)", "')'").toLowerCase(Locale.ROOT);
            options.put(key, in.accept('=') ? in.word("=;)", "the value of " + key) : "");
        }
    }

    /** A model's values, as in GTR{1,2,1,1,2}, stay in its word. */
    private static List<String> readBody(Tokenizer in) {
        List<String> body = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        long open = 0;
        while (!in.accept(';')) {
            String piece =
                    in.accept(',') ? "," : in.accept(':') ? ":" : in.word(";,:", "';' at the end of the command");
            open += piece.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
            word.append(piece);
            if (open <= 0 || in.peek() == ';') {
                body.add(word.toString());
                word.setLength(0);
            }
        }
        return body;
    }

    boolean isOnTaxa() {
        return ON_TAXA.contains(name);
    }

    /** How a message starts that is about it. */
    String owner() {
        return label.isEmpty() ? "The command " + Spelling.quote(name) : "The set " + Spelling.quote(label);
    }

    /** How a notice starts that is about it. */
    String place() {
        return location + ": the " + block + " block's " + Spelling.quote(name);
    }
}
