package org.varve.formats;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.text.Spelling;

/** Walks through the blocks and commands of a NEXUS file, and keeps the taxa that it declares. */
final class NexusScanner {
    static final String STOPS = ";=,";

    private static final Pattern START = Pattern.compile("\\s*#nexus", Pattern.CASE_INSENSITIVE);

    final Tokenizer in;
    private final Consumer<InputException> strays;
    private final List<List<String>> taxonLabels = new ArrayList<>();
    private String block = "";
    private int blocks;

    NexusScanner(Tokenizer in) {
        this(in, stray -> {
            throw stray;
        });
    }

    /** {@code strays} is told of each line of text between the blocks. */
    NexusScanner(Tokenizer in, Consumer<InputException> strays) {
        this.in = in;
        this.strays = strays;
        in.word(STOPS);
    }

    static boolean isNexus(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    /** The current block's name, in lower case. */
    String block() {
        return block;
    }

    /** How many blocks have begun. */
    int blocks() {
        return blocks;
    }

    /** The taxa that were declared last. */
    List<String> taxonLabels() {
        return taxonLabels.isEmpty() ? List.of() : taxonLabels.get(taxonLabels.size() - 1);
    }

    /** Each list of taxa that was declared, in the file's order. */
    List<List<String>> allTaxonLabels() {
        return taxonLabels;
    }

    /** The next command's name in lower case, or empty at the end. The caller reads or skips the rest of it. */
    Optional<String> nextCommand() {
        while (in.peek() != Tokenizer.END) {
            in.takeComments();
            if (in.accept(';')) {
                continue;
            }
            // BEAST's own examples have comments in the style of a shell.
            if (in.peek() == '#') {
                in.restOfLine();
                continue;
            }
            String command = in.word(STOPS + "*", "a command").toLowerCase(Locale.ROOT);
            if (block.isEmpty()) {
                if (!command.equals("begin")) {
                    strays.accept(in.here()
                            .error(
                                    Spelling.quote(command) + " stands outside any block.",
                                    "Start a block with 'begin', or put notes in [brackets]."));
                    in.restOfLine();
                    continue;
                }
                blocks++;
                block = keyword("a block's name");
                skipCommand();
            } else if (command.equals("end") || command.equals("endblock")) {
                block = "";
            } else if (command.equals("begin")) {
                throw in.here().error("The " + block + " block has no end.", "Put 'end;' before this line.");
            } else if (command.equals("taxlabels")) {
                taxonLabels.add(words());
            } else {
                return Optional.of(command);
            }
        }
        return Optional.empty();
    }

    String keyword(String wanted) {
        return in.word(STOPS, wanted).toLowerCase(Locale.ROOT);
    }

    /** The words up to the command's end. */
    List<String> words() {
        List<String> words = new ArrayList<>();
        while (!in.accept(';')) {
            if (!in.accept(',')) {
                words.add(in.word(";,", "';' at the end of the command"));
            }
        }
        return words;
    }

    /** The rest of a command as settings: {@code key=value}, or a key alone, whose value is then empty. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        while (!in.accept(';')) {
            if (!in.accept(',')) {
                String key = keyword("a setting or ';'");
                settings.put(key, in.accept('=') ? value(key) : "");
            }
        }
        return settings;
    }

    /** A value goes on to the end of its parentheses, as in {@code mixed (standard: 1-9, dna: 10-99)}. */
    private String value(String key) {
        StringBuilder value = new StringBuilder(in.word(";", "the value of " + key));
        while (key.equals("datatype") && value.indexOf(")") < 0 && (value.indexOf("(") >= 0 || in.peek() == '(')) {
            value.append(' ').append(in.word(";", "')' after the datatypes"));
        }
        return value.toString();
    }

    void skipCommand() {
        while (!in.accept(';')) {
            if (in.peek() == Tokenizer.END) {
                throw in.unexpected("';' at the end of the command");
            }
            if (!in.accept('=') && !in.accept(',') && !in.accept('(') && !in.accept('/')) {
                in.skipWord(STOPS + "(/");
            }
        }
    }
}
