package org.varve.setup.mrbayes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.Location;
import org.varve.setup.draft.Findings;

/** The settings and the links of each part of the partition in force. It keeps account of which were asked for. */
final class Divisions {
    /** The defaults of MrBayes 3.2.7. */
    private static final Map<String, String> DEFAULTS = Stream.of(
                    "nst=1",
                    "rates=equal",
                    "ngammacat=4",
                    "tratiopr=beta(1,1)",
                    "revmatpr=dirichlet(1,1,1,1,1,1)",
                    "revratepr=symdir(1)",
                    "statefreqpr=dirichlet",
                    "aamodelpr=fixed(poisson)",
                    "shapepr=exponential(1)",
                    "pinvarpr=uniform(0,1)",
                    "ratepr=fixed",
                    "topologypr=uniform",
                    "brlenspr=unconstrained:gammadir(1,0.1,1,1)",
                    "treeagepr=gamma(1,1)",
                    "nodeagepr=unconstrained",
                    "clockratepr=fixed(1)",
                    "clockvarpr=strict",
                    "ilnvarpr=exponential(1)",
                    "igrvarpr=exponential(10)",
                    "ibrvarpr=exponential(10)",
                    "wnvarpr=exponential(10)",
                    "fossilizationpr=beta(1,1)",
                    "coding=variable",
                    "symdirihyperpr=fixed(infinity)",
                    "speciationpr=exponential(10)",
                    "extinctionpr=beta(1,1)",
                    "sampleprob=1",
                    "samplestrat=random")
            .collect(Collectors.toMap(pair -> pair.split("=", 2)[0], pair -> pair.split("=", 2)[1]));

    /** The value at which each switch leaves the model plain. */
    private static final Map<String, String> NEUTRAL = Map.of(
            "nucmodel",
            "4by4",
            "parsmodel",
            "no",
            "covarion",
            "no",
            "augment",
            "no",
            "statefreqmodel",
            "stationary",
            "statefrmod",
            "stationary",
            "generatepr",
            "fixed",
            "seqerror",
            "0.0");

    final List<String> names;
    final List<BitSet> sites;

    private final Location file;
    private final List<Map<String, Setting>> settings = new ArrayList<>();
    private final Set<Setting> asked = new HashSet<>();
    private final Map<String, int[]> links = new HashMap<>();
    private int lastLink;

    Divisions(List<String> names, List<BitSet> sites, Location file) {
        this.names = names;
        this.sites = sites;
        this.file = file;
        names.forEach(name -> settings.add(new LinkedHashMap<>()));
    }

    int size() {
        return names.size();
    }

    boolean isUntouched() {
        return links.isEmpty() && settings.stream().allMatch(Map::isEmpty);
    }

    private BitSet named(Setting setting) {
        return new Members("partitions", size(), List.of()).read(String.join(" ", setting.items()), setting.location());
    }

    /** Applies each setting to the parts that the last applyto before it named. */
    void apply(Script.Command command, Vocabulary vocabulary) {
        BitSet parts = new BitSet();
        parts.set(0, size());
        for (Setting typed : Setting.allIn(command)) {
            Setting setting = typed.spelt(vocabulary);
            if (setting.key().equals("applyto")) {
                parts = named(setting);
            } else {
                parts.stream().forEach(part -> settings.get(part).put(setting.key(), setting));
            }
        }
    }

    void link(Script.Command command, boolean together, Findings findings) {
        for (Setting typed : Setting.allIn(command)) {
            Setting setting = typed.spelt(Vocabulary.LINKS);
            if (!Vocabulary.LINKS.has(setting.key())) {
                findings.change(
                        "These settings are unknown, and are not carried over: {}.", command.name() + " " + setting);
            }
            int[] groups = links.computeIfAbsent(setting.key(), key -> new int[size()]);
            int joint = ++lastLink;
            named(setting).stream().forEach(part -> groups[part] = together ? joint : ++lastLink);
        }
    }

    /** Parts share a parameter if they have the same group and the same prior. */
    int group(String parameter, int part) {
        int[] groups = links.get(parameter);
        return groups == null ? 0 : groups[part];
    }

    Setting get(String key, int part) {
        Setting setting =
                settings.get(part).getOrDefault(key, new Setting(key, requireNonNull(DEFAULTS.get(key)), file));
        asked.add(setting);
        return setting;
    }

    boolean has(String key, int part) {
        return settings.get(part).containsKey(key);
    }

    /** A setting of the tree, which Varve has once. */
    Setting shared(String key, List<Integer> parts, Findings findings) {
        if (parts.stream().map(part -> get(key, part).value()).distinct().count() > 1) {
            findings.change(
                    "The partitions differ in {}, and so have separate trees. They now share one, with the first partition's setting.",
                    key);
        }
        return get(key, parts.get(0));
    }

    /** Reports the settings that nothing asked for. */
    void audit(List<Integer> parts, Findings findings) {
        parts.stream()
                .flatMap(part -> settings.get(part).values().stream())
                .filter(setting -> !asked.contains(setting))
                .filter(setting -> setting.value().isEmpty()
                        || !NEUTRAL.getOrDefault(setting.key(), "").startsWith(setting.value()))
                .forEach(setting -> {
                    if (Vocabulary.CONDITIONAL_LSET.has(setting.key())
                            || Vocabulary.CONDITIONAL_PRSET.has(setting.key())) {
                        findings.note(
                                "These settings are for parts that the imported model does not have: {}.",
                                setting.toString());
                    } else {
                        findings.change("The setting " + setting + " is not carried over.");
                    }
                });
    }
}
