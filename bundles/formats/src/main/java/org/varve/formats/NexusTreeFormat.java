package org.varve.formats;

import java.io.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;
import org.varve.text.Spelling;

/** The trees block of a NEXUS file, with its translate table and annotations. */
@Component
public final class NexusTreeFormat implements TreeFormat {
    /** How BEAST and MrBayes name the trees of a chain. */
    private static final Pattern STATE = Pattern.compile("(?i)(?:state_|gen\\.|rep\\.)(\\d+)");

    @Override
    public String name() {
        return "NEXUS";
    }

    @Override
    public String description() {
        return "Trees in NEXUS.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexusScanner.isNexus(source);
    }

    @Override
    public void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort) {
        TornRecords lines = new TornRecords(text, TornRecords.Layout.NEXUS);
        NexusScanner nexus = new NexusScanner(new Tokenizer(file, lines));
        nexus.in.tolerateCut(
                () -> readCommands(nexus, tree -> {
                    lines.report(file, nexus.in.line(), cutShort);
                    return consumer.test(tree);
                }),
                cutShort);
    }

    private static void readCommands(NexusScanner nexus, Predicate<Tree> consumer) {
        Map<String, String> table = new HashMap<>();
        for (Optional<String> command = nexus.nextCommand(); command.isPresent(); command = nexus.nextCommand()) {
            switch (nexus.block().equals("trees") ? command.get() : "") {
                case "translate" -> readTable(nexus.in, table);
                case "tree", "utree" -> {
                    Tree tree = readTree(nexus, table, command.get().equals("utree"));
                    if (!nexus.in.outsideReader(() -> consumer.test(tree))) {
                        return;
                    }
                }
                case "" -> nexus.skipCommand();
                default -> skipOther(nexus, command.get());
            }
        }
    }

    /** Stray words, or a command without its semicolon, would take the next tree with them. */
    private static void skipOther(NexusScanner nexus, String command) {
        Location at = nexus.in.here();
        List<String> words = nexus.words();
        if (words.stream().anyMatch(word -> word.contains("="))
                && words.stream().anyMatch(word -> word.contains("("))) {
            throw at.error(
                    Spelling.quote(command) + " is not the command 'tree', but a tree stands before its semicolon.",
                    "Correct the word, or end it with ';', or put notes in [brackets].");
        }
    }

    private static Tree readTree(NexusScanner nexus, Map<String, String> table, boolean unrooted) {
        Tokenizer in = nexus.in;
        String name = "";
        while (!in.accept('=')) {
            name = in.word("=;(", "'=' after the tree's name");
        }
        Matcher state = STATE.matcher(name);
        Tree tree = NewickParser.parse(in, label -> translate(label, table, nexus.taxonLabels()), false);
        return new Tree(
                tree.nodes(),
                unrooted ? ("&U " + tree.comment()).strip() : tree.comment(),
                tree.waypoints().stream()
                        .map(point -> new Tree.Waypoint(
                                point.below(),
                                point.distance(),
                                table.getOrDefault(point.label(), point.label()),
                                point.comment(),
                                point.line()))
                        .toList(),
                state.matches() ? new Tree.Origin(Double.parseDouble(state.group(1)), "") : Tree.Origin.UNKNOWN);
    }

    private static void readTable(Tokenizer in, Map<String, String> table) {
        table.clear();
        do {
            if (in.peek() == ';') {
                break;
            }
            String key = in.word(";,", "a number in the translate table");
            if (table.put(key, in.word(";,", "the name for " + key)) != null) {
                throw in.here().error("The translate table gives " + Spelling.quote(key) + " twice.", "Remove one.");
            }
        } while (in.accept(','));
        in.expect(';', "or ',' in the translate table");
    }

    private static String translate(String label, Map<String, String> table, List<String> declared) {
        String name = table.get(label);
        if (name != null) {
            return name;
        }
        if (!label.matches("\\d{1,9}") || declared.contains(label) || (table.isEmpty() && declared.isEmpty())) {
            return label;
        }
        int number = Integer.parseInt(label);
        if (!table.isEmpty() || number < 1 || number > declared.size()) {
            throw new InputException("No taxon has the number " + label + ".", "Add it to the translate table.");
        }
        return declared.get(number - 1);
    }
}
