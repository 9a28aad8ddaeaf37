package org.varve.formats;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.phylo.Alignment;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Subset;
import org.varve.phylo.Taxa;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Carries out, in order, the commands that choose and divide the sites and taxa of one matrix. */
final class NexusAssumptions {
    /** PAUP*'s sets that depend on the states. Leaving them out would bias a likelihood. */
    private static final String BY_STATES = "(?i)constant|uninf|gapped|missambig|allmissing";

    final NexusSets sets;
    final NexusPartitions partitions;
    final BitSet excludedSites = new BitSet();
    private final BitSet excludedTaxa = new BitSet();
    private final CharacterTypes types;
    private final Taxa numbered;
    private final Consumer<String> notices;
    private final Map<String, BitSet> exsets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, NexusCommand> wtsets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> analysed = new HashSet<>();
    private final BitSet exset = new BitSet();
    private List<BitSet> codonPositions = List.of();

    /** {@code characters} are the columns of morphology. */
    NexusAssumptions(ToIntFunction<String> columns, BitSet characters, Taxa numbered, Consumer<String> notices) {
        this.numbered = numbered;
        this.notices = notices;
        sets = new NexusSets(columns, numbered, notices);
        partitions = new NexusPartitions(sets, notices);
        types = new CharacterTypes(sets, characters);
    }

    void apply(NexusCommand command) {
        command.location().blame(() -> {
            switch (command.name()) {
                case "charset" -> sets.defineCharset(command);
                case "taxset" -> sets.defineTaxset(command);
                case "charpartition" -> partitions.defineCharpartition(command);
                case "partition" -> partitions.definePartition(command);
                case "codonposset" -> defineFrame(command);
                case "typeset", "options" -> types.apply(command);
                case "exset" -> {
                    exsets.put(command.label(), sets.sites(command, command.body()));
                    assume(command.starred() ? Map.of("exset", command.label()) : Map.of());
                }
                case "wtset" -> {
                    wtsets.put(command.label(), command);
                    assume(command.starred() ? Map.of("wtset", command.label()) : Map.of());
                }
                default -> change(command);
            }
            return command;
        });
    }

    /** A program's block may go on to a second analysis. The data count as they stand at its first. */
    private void change(NexusCommand command) {
        String partition = command.options().entrySet().stream()
                .filter(option -> option.getKey().length() > 2 && "partition".startsWith(option.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
        if (NexusCommand.ANALYSES.contains(command.name())) {
            analysed.add(command.block());
        } else if (command.name().equals("set") && partition.isEmpty()) {
            return;
        } else if (analysed.contains(command.block())) {
            notices.accept(command.place() + " is not applied, since it follows that program's first analysis.");
        } else {
            switch (command.name()) {
                case "set" -> partitions.activate(partition);
                case "assume" -> assume(command.options());
                case "weights" -> weigh(command);
                case "ctype", "ord", "unord" -> types.apply(command);
                default -> select(command);
            }
        }
    }

    private void select(NexusCommand command) {
        List<String> words = new ArrayList<>(command.body());
        // PAUP*'s options follow a slash, and /only turns all the others the opposite way.
        String options = "";
        for (int i = 0; i < words.size(); i++) {
            int slash = words.get(i).indexOf('/');
            if (slash >= 0 && command.block().equals("paup") && numbered.indexOf(words.get(i)) < 0) {
                options = String.join(" ", words.subList(i, words.size())).substring(slash);
                words.set(i, words.get(i).substring(0, slash));
                words.subList(i + 1, words.size()).clear();
            }
        }
        List<String> byStates = words.stream()
                .filter(word -> !command.isOnTaxa()
                        && word.matches(BY_STATES)
                        && sets.charset(word).isEmpty())
                .toList();
        if (words.removeAll(byStates)) {
            notices.accept(command.place() + " is not applied to " + Spelling.list(byStates)
                    + ": choosing sites by their states would bias the likelihood.");
        }
        BitSet excluded = command.isOnTaxa() ? excludedTaxa : excludedSites;
        BitSet chosen = command.isOnTaxa() ? sets.taxa(command, words) : sets.sites(command, words);
        boolean excluding = command.name().matches("exclude|eliminate|delete");
        if (options.matches("(?i).*\\bonly\\b.*") && byStates.isEmpty()) {
            excluded.clear();
            if (!excluding) {
                excluded.or(
                        command.isOnTaxa() ? sets.taxa(command, List.of("all")) : sets.sites(command, List.of("all")));
            }
        }
        if (excluding) {
            excluded.or(chosen);
        } else {
            excluded.andNot(chosen);
        }
    }

    private void assume(Map<String, String> settings) {
        String name = settings.get("exset");
        if (name != null) {
            excludedSites.andNot(exset);
            exset.clear();
            exset.or(defined(exsets, name));
            excludedSites.or(exset);
        }
        name = settings.get("typeset");
        if (name != null) {
            types.assume(name);
        }
        name = settings.get("wtset");
        if (name != null) {
            weigh(defined(wtsets, name));
        }
    }

    static <T> T defined(Map<String, T> sets, String name) {
        T set = sets.get(name);
        if (set == null) {
            throw new InputException(
                    "No set is named " + Spelling.quote(name) + ".", Spelling.suggest(name, sets.keySet()));
        }
        return set;
    }

    private void weigh(NexusCommand command) {
        boolean others = false;
        for (NexusSets.Group group : sets.groups(command)) {
            double weight = Numbers.isNumber(group.label()) ? Numbers.parse(group.label()) : Double.NaN;
            if (weight == 0) {
                excludedSites.or(sets.sites(command, group.words()));
            }
            others |= weight != 0 && weight != 1;
        }
        if (others) {
            notices.accept(
                    command.place() + " has weights other than 0 and 1, which are not used: a site counts once.");
        }
    }

    private void defineFrame(NexusCommand command) {
        List<BitSet> positions = Stream.generate(BitSet::new).limit(3).toList();
        BitSet coding = new BitSet();
        for (NexusSets.Group group : sets.groups(command)) {
            if (!group.label().matches("[123nN?]")) {
                throw new InputException(
                        command.owner() + " has the codon position " + Spelling.quote(group.label()) + ".",
                        "Write 1, 2, 3, or N for sites that do not code.");
            }
            BitSet sites = sets.sites(command, group.words());
            if (group.label().matches("[123]")) {
                if (coding.intersects(sites)) {
                    throw new InputException(
                            command.owner() + " gives some sites two codon positions.", "Give each site one.");
                }
                positions.get(Integer.parseInt(group.label()) - 1).or(sites);
                coding.or(sites);
            }
        }
        // Mesquite marks every site N until it is told a frame.
        if (!coding.isEmpty() && (command.starred() || codonPositions.isEmpty())) {
            codonPositions = positions;
            for (int position = 0; position < 3; position++) {
                sets.predefine("pos" + (position + 1), positions.get(position));
            }
            BitSet noncoding = sets.sites(command, List.of("all"));
            noncoding.andNot(coding);
            sets.predefine("coding", coding);
            sets.predefine("noncoding", noncoding);
        }
    }

    /** The matrix, with all that the commands have said of it. */
    List<Alignment> describe(MixedMatrix matrix) {
        Map<String, BitSet> charsets = new LinkedHashMap<>();
        sets.charsets().forEach(set -> charsets.put(set.name(), set.sites()));
        Map<String, List<String>> taxsets = new LinkedHashMap<>();
        sets.taxsets().forEach((name, members) -> taxsets.put(name, namesIn(matrix, members)));
        return matrix.describe(
                charsets,
                taxsets,
                new Assumptions(
                        excludedSites, namesIn(matrix, excludedTaxa), partition(matrix.columns()), codonPositions),
                types.ordered(notices));
    }

    private List<String> namesIn(MixedMatrix matrix, BitSet members) {
        return numbered.names(members).stream()
                .map(matrix.taxa()::indexOf)
                .filter(taxon -> taxon >= 0)
                .map(matrix.taxa()::name)
                .toList();
    }

    /** A lone partition counts without a star if it gives models, or if the charsets do not divide the sites. */
    private List<Subset> partition(int columns) {
        BitSet covered = new BitSet();
        sets.charsets().forEach(set -> covered.or(set.sites()));
        boolean divided = covered.cardinality() == columns
                && sets.charsets().stream()
                                .mapToLong(set -> set.sites().cardinality())
                                .sum()
                        == columns;
        List<List<Subset>> all = partitions.all();
        return partitions
                .active()
                .orElse(
                        all.size() == 1
                                        && (!divided
                                                || all.get(0).stream()
                                                        .anyMatch(part ->
                                                                !part.model().isEmpty()))
                                ? all.get(0)
                                : List.of());
    }
}
