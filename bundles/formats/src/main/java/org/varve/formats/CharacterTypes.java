package org.varve.formats;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.Location;
import org.varve.text.Spelling;

/** Which characters a NEXUS file orders: by {@code typeset}, {@code options deftype}, or MrBayes's and PAUP*'s {@code ctype}. */
final class CharacterTypes {
    private record Type(String name, Location location) {}

    private final NexusSets sets;
    private final BitSet characters;
    private final Map<String, NexusCommand> typesets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<Type, BitSet> assigned = new LinkedHashMap<>();
    private @Nullable Type usual;

    /** {@code characters} are the columns of morphology. Without any, types mean nothing. */
    CharacterTypes(NexusSets sets, BitSet characters) {
        this.sets = sets;
        this.characters = characters;
    }

    void apply(NexusCommand command) {
        if (characters.isEmpty()) {
            return;
        }
        switch (command.name()) {
            case "typeset" -> {
                typesets.put(command.label(), command);
                if (command.starred()) {
                    assume(command.label());
                }
            }
            case "options" -> {
                String type = command.options().get("deftype");
                if (type != null) {
                    usual = new Type(type, command.location());
                }
            }
            case "ctype" -> assignGroups(command);
            default -> assign(new Type(command.name(), command.location()), sets.sites(command, command.body()));
        }
    }

    /** Puts a typeset in force, in the place of all earlier types. */
    void assume(String typeset) {
        if (!characters.isEmpty()) {
            assigned.clear();
            assignGroups(NexusAssumptions.defined(typesets, typeset));
        }
    }

    private void assignGroups(NexusCommand command) {
        sets.groups(command)
                .forEach(group ->
                        assign(new Type(group.label(), command.location()), sets.sites(command, group.words())));
    }

    private void assign(Type type, BitSet sites) {
        assigned.values().forEach(earlier -> earlier.andNot(sites));
        assigned.computeIfAbsent(type, any -> new BitSet()).or(sites);
    }

    /** The ordered characters. Any other type than ordered and unordered is reported. */
    BitSet ordered(Consumer<String> notices) {
        if (assigned.isEmpty() && !typesets.isEmpty()) {
            NexusCommand first = typesets.values().iterator().next();
            notices.accept(first.place() + " has no star, so it is not in force. To use it, write 'typeset * "
                    + first.label() + "'.");
        }
        Map<Type, BitSet> all = new LinkedHashMap<>(assigned);
        if (usual != null) {
            BitSet rest = (BitSet) characters.clone();
            assigned.values().forEach(rest::andNot);
            all.computeIfAbsent(usual, any -> new BitSet()).or(rest);
        }
        BitSet ordered = new BitSet();
        all.forEach((type, sites) -> {
            String name = type.name.toLowerCase(Locale.ROOT);
            List<String> numbers = sites.stream()
                    .filter(characters::get)
                    .mapToObj(site -> Integer.toString(site + 1))
                    .toList();
            if ("ordered".startsWith(name) || name.matches("additive|wagner")) {
                ordered.or(sites);
            } else if (!"unordered".startsWith(name) && !name.matches("non-?additive|fitch") && !numbers.isEmpty()) {
                notices.accept(type.location + ": Varve has no model for the type " + Spelling.quote(type.name)
                        + ", so these characters are unordered: " + Spelling.list(numbers) + ".");
            }
        });
        return ordered;
    }
}
