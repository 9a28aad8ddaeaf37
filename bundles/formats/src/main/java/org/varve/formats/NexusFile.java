package org.varve.formats;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/**
 * The matrices of a NEXUS file, and the commands on their sites and taxa. Every other command is reported, unless it is
 * known to have no bearing on a result.
 */
final class NexusFile {
    private static final Set<String> MATRIX_BLOCKS = Set.of("data", "characters", "taxa");

    /** Trees, remarks, and the state of editors' windows. */
    private static final Set<String> HARMLESS_BLOCKS = Set.of(
            "trees",
            "notes",
            "mesquite",
            "mesquitecharmodels",
            "macclade",
            "figtree",
            "codonusage",
            "treebase",
            "labels");

    /** Labels, other settings for parsimony and for translation, and a program's own output. */
    private static final Set<String> HARMLESS_COMMANDS = Set.of(
            "blockid",
            "ids",
            "charlabels",
            "charstatelabels",
            "statelabels",
            "usertype",
            "ancstates",
            "changeset",
            "stateset",
            "treeset",
            "taxpartition",
            "treepartition",
            "codeset",
            "geneticcode",
            "log",
            "quit",
            "sump",
            "sumt",
            "showmodel",
            "showmoves",
            "savetrees",
            "showtrees",
            "describetrees",
            "contree");

    private static final String TIP_DATES = "the tips are not all of today, but Varve dates them as if they were";
    private static final Map<String, String> WEIGHTY = Map.of(
            "tipcalibration", TIP_DATES,
            "tipdates", TIP_DATES,
            "calibrate", "ages come from the calibration table, and every tip counts as of today",
            "outgroup", "the analysis's own outgroup key roots the tree",
            "constraint", "the analysis's own constraints key restricts the tree");

    /** A command, and the title of the matrix that it names or else the number of matrices before it. */
    private record Placed(NexusCommand command, String title, int after) {}

    final List<NexusMatrix> matrices = new ArrayList<>();
    private final List<Placed> commands = new ArrayList<>();
    private final Map<String, Set<String>> unused = new LinkedHashMap<>();
    private final Map<String, Location> firstUnused = new LinkedHashMap<>();
    private final List<InputException> strays = new ArrayList<>();
    private final NexusScanner nexus;
    private final Consumer<String> notices;

    NexusFile(Source source, Consumer<String> notices) {
        this.notices = notices;
        nexus = new NexusScanner(new Tokenizer(source), strays::add);
        NexusMatrix matrix = new NexusMatrix(nexus, source, notices);
        String linked = "";
        int block = 0;
        for (Optional<String> next = nexus.nextCommand(); next.isPresent(); next = nexus.nextCommand()) {
            linked = block == nexus.blocks() ? linked : "";
            block = nexus.blocks();
            String name = NexusCommand.fullName(nexus.block(), next.get());
            if (HARMLESS_BLOCKS.contains(nexus.block())) {
                nexus.skipCommand();
            } else if (MATRIX_BLOCKS.contains(nexus.block()) && matrix.readCommand(name)) {
                if (name.equals("matrix")) {
                    matrices.add(matrix);
                    matrix = new NexusMatrix(nexus, source, notices);
                }
            } else if (name.equals("link")) {
                linked = nexus.settings().getOrDefault("characters", linked);
            } else if (NexusCommand.isKept(name)) {
                NexusCommand command = NexusCommand.read(nexus, name);
                commands.add(new Placed(
                        command,
                        command.options().getOrDefault("characters", linked),
                        matrices.size() + (name.equals("eliminate") ? 1 : 0)));
            } else {
                passOver(name);
            }
        }
        report();
    }

    private void passOver(String name) {
        Location at = nexus.in.here();
        String block = nexus.block();
        boolean first = !HARMLESS_COMMANDS.contains(name)
                && !name.equals("title")
                && unused.computeIfAbsent(block, key -> new LinkedHashSet<>()).add(name);
        if (first && WEIGHTY.containsKey(name)) {
            notices.accept(
                    at + ": the " + block + " block's '" + name + "' is not applied: " + WEIGHTY.get(name) + ".");
        } else if (first) {
            firstUnused.putIfAbsent(block, at);
        }
        nexus.skipCommand();
    }

    private void report() {
        firstUnused.forEach((block, at) -> notices.accept(at + ": these commands of the " + block
                + " block are not applied: "
                + Spelling.list(unused.getOrDefault(block, Set.of()).stream()
                        .filter(name -> !WEIGHTY.containsKey(name))
                        .toList())
                + (block.equals("mrbayes") ? ". 'varve import' carries a MrBayes model over." : ".")));
        if (!strays.isEmpty()) {
            notices.accept(strays.get(0).location().orElseThrow() + ": "
                    + strays.get(0).fault()
                    + (strays.size() == 1 ? " That line is" : " That line and " + (strays.size() - 1) + " more are")
                    + " not used.");
        }
    }

    List<NexusCommand> commands() {
        return commands.stream().map(Placed::command).toList();
    }

    /** The commands that name this matrix, or follow it and name none. Those on taxa hold for every matrix. */
    List<NexusCommand> commandsOn(NexusMatrix matrix) {
        return commands.stream()
                .filter(placed -> placed.command().isOnTaxa()
                        || NexusCommand.ANALYSES.contains(placed.command().name())
                        || target(placed).equals(matrix))
                .map(Placed::command)
                .toList();
    }

    private NexusMatrix target(Placed placed) {
        if (placed.title().isEmpty() || matrices.size() == 1) {
            return matrices.get(Math.max(0, Math.min(placed.after(), matrices.size()) - 1));
        }
        return matrices.stream()
                .filter(matrix -> Taxa.key(matrix.title()).equalsIgnoreCase(Taxa.key(placed.title())))
                .findFirst()
                .orElseThrow(() -> placed.command()
                        .location()
                        .error(
                                "No matrix has the title " + Spelling.quote(placed.title()) + ".",
                                Spelling.suggest(
                                        placed.title(),
                                        matrices.stream()
                                                .map(NexusMatrix::title)
                                                .toList())));
    }
}
