package org.varve.formats;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.phylo.Subset;
import org.varve.text.Spelling;

/** The charpartitions of a NEXUS file and the partitions of its MrBayes block. */
final class NexusPartitions {
    private static final String REMAINDER = "remainder";

    private final NexusSets sets;
    private final Consumer<String> notices;
    private final Map<String, List<Subset>> defined = new LinkedHashMap<>();
    private final List<String> numbered = new ArrayList<>(List.of("default"));
    private String active = "";

    NexusPartitions(NexusSets sets, Consumer<String> notices) {
        this.sets = sets;
        this.notices = notices;
    }

    /** NEXUS's own form. IQ-TREE writes a model in place of each name. */
    void defineCharpartition(NexusCommand command) {
        List<NexusSets.Group> groups = sets.groups(command);
        // A misspelt model among others must not turn them all into names.
        List<String> known = groups.stream()
                .map(NexusSets.Group::label)
                .filter(ModelNames::isModel)
                .toList();
        boolean models = 2 * known.size() > groups.size() || known.stream().anyMatch(label -> label.contains("+"));
        List<Subset> parts = new ArrayList<>();
        boolean rates = false;
        for (NexusSets.Group group : groups) {
            List<String> words = group.words().stream()
                    .map(word -> word.replaceFirst("\\{.*}$", ""))
                    .toList();
            rates |= !words.equals(group.words());
            Subset part = part(command, words, parts);
            parts.add(
                    models
                            ? new Subset(
                                    part.name(),
                                    part.file(),
                                    part.sites(),
                                    group.label().replace(" ", ""))
                            : new Subset(group.label(), part.file(), part.sites(), ""));
        }
        if (rates) {
            notices.accept(
                    command.location() + ": the partitions' rates in braces are not used; Varve estimates them.");
        }
        defined.put(key(command.label()), parts);
        active = command.starred() ? key(command.label()) : active;
    }

    /** MrBayes's form: the number of parts, a colon, and their sites between commas. */
    void definePartition(NexusCommand command) {
        List<String> body = command.body();
        List<Subset> parts = new ArrayList<>();
        NexusSets.pieces(body.subList(body.indexOf(":") + 1, body.size()))
                .forEach(words -> parts.add(part(command, words, parts)));
        defined.put(key(command.label()), parts);
        numbered.add(key(command.label()));
    }

    /** Charsets lend their names to the part that they make up. */
    private Subset part(NexusCommand command, List<String> words, List<Subset> earlier) {
        List<Subset> named = words.stream()
                .filter(word -> !Ranges.isSpan(word))
                .map(sets::charset)
                .flatMap(Optional::stream)
                .toList();
        if (words.size() == 1 && named.size() == 1) {
            return named.get(0);
        }
        if (named.stream().anyMatch(set -> !set.file().isEmpty())) {
            throw new InputException(
                    command.owner() + " joins charsets that name their own files.", "Give each a part of its own.");
        }
        boolean rest = words.size() == 1 && words.get(0).equalsIgnoreCase(REMAINDER);
        BitSet sites = sets.sites(command, rest ? List.of("all") : words);
        if (rest) {
            earlier.forEach(part -> sites.andNot(part.sites()));
        }
        return new Subset(
                named.size() == words.size() && !named.isEmpty()
                        ? named.stream().map(Subset::name).collect(Collectors.joining("_"))
                        : "part" + (earlier.size() + 1),
                sites);
    }

    /** MrBayes's {@code set partition}, by name or by number. */
    void activate(String name) {
        int number = name.matches("\\d{1,6}") ? Integer.parseInt(name) : 0;
        active = number >= 1 && number <= numbered.size() ? numbered.get(number - 1) : key(name);
        if (!defined.containsKey(active) && !active.equals(numbered.get(0))) {
            throw new InputException(
                    "No partition is named " + Spelling.quote(name) + ".", Spelling.suggest(name, defined.keySet()));
        }
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The partition that is in force. */
    Optional<List<Subset>> active() {
        return Optional.ofNullable(defined.get(active));
    }

    List<List<Subset>> all() {
        return List.copyOf(defined.values());
    }
}
