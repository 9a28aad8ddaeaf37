package org.varve.analysis.settings;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.AnalysisRequest;
import org.varve.host.Limits;
import org.varve.runs.RunOptions;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** What an analysis says, by dotted key. A control file is translated into the same keys, and a few of its own. */
public final class Settings {
    public static final String TIME_SCALE = "priors.time_scale";

    public static final String ORIGIN = "priors.origin";
    public static final String CLOCK_RATE = "priors.clock_rate";
    public static final String OUTGROUP = "outgroup";
    public static final String EXCLUDE = "exclude";
    public static final String OLDER = "older";
    public static final String TIPS = "tips";
    public static final String EPOCHS = "model.epochs";
    public static final String CONDITION = "model.condition";
    public static final String PARTITION_FILE = "partition_file";
    public static final String PARTITIONS = "model.partitions";

    public static final String LINKED = "model.linked";

    /** Keys that only a control file sets. */
    public static final String CONTROL_FILE = "mcmctree";

    public static final String USE_DATA = "mcmctree.usedata";
    public static final String LOCI = "mcmctree.ndata";
    public static final String CLEAN_DATA = "mcmctree.cleandata";
    public static final String ROOT_AGE = "mcmctree.RootAge";
    public static final String HESSIANS = "mcmctree.hessians";
    public static final String STATES = "mcmctree.states";
    public static final String TRANSFORM = "mcmctree.transform";
    public static final String MISSING_PRIOR = "mcmctree.missing_prior";
    public static final String TIP_DATES = "mcmctree.TipDate";
    public static final String TIES = "mcmctree.duplication";

    static final List<String> TABLES = List.of("model", "priors", "cladeage", "clades", "hypotheses", "run");

    private static final List<String> OPEN_TABLES = List.of("priors.", "clades.", "hypotheses.");
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "alignment",
                            "tree",
                            "calibrations",
                            TIPS,
                            OUTGROUP,
                            EXCLUDE,
                            OLDER,
                            PARTITION_FILE,
                            "constraints",
                            "background",
                            AnalysisRequest.WITHOUT,
                            AnalysisRequest.ONLY,
                            AnalysisRequest.PLACE,
                            AnalysisRequest.AS_NODES,
                            AnalysisRequest.CHECKPOINTS,
                            AnalysisRequest.BASE,
                            AnalysisRequest.DEFAULTS,
                            PARTITIONS,
                            "model.substitution",
                            "model.clock",
                            "model.clocks",
                            LINKED,
                            "model.tree_prior",
                            "model.sampling",
                            EPOCHS,
                            CONDITION,
                            "cladeage.diversification",
                            "cladeage.turnover",
                            "cladeage.sampling"),
                    RunOptions.ALL.stream()
                            .filter(option -> !option.equals(RunOptions.SBATCH))
                            .map(option -> "run." + option.name().replace('-', '_')))
            .toList();

    private final Map<String, Setting> entries = new LinkedHashMap<>();
    private final Location location;
    private final Path folder;

    Settings(Location location, Path folder) {
        this.location = location;
        this.folder = folder;
    }

    /** The settings of a request: its file's, with its overrides on top. */
    public static Settings read(AnalysisRequest request, Inputs inputs, Job job) {
        Settings settings = request.file() == null
                ? new Settings(new Location("the command line", 0), request.directory())
                : readFile(
                        request.directory().resolve(request.file()).normalize(), 0, request.directory(), inputs, job);
        for (Map.Entry<String, List<String>> override : request.overrides().entrySet()) {
            String key = override.getKey();
            Location option = new Location(
                    List.of("alignment", "tree", "calibrations").contains(key) ? "--" + key : "the setting " + key, 0);
            if (key.equals(AnalysisRequest.FIRST_STEP)) {
                continue;
            }
            if (key.equals(AnalysisRequest.BASE)) {
                throw option.error("Only an analysis file can have a base.", "Name that analysis itself.");
            }
            settings.put(new Setting(
                    checked(key, option),
                    settings.scaled(key, override.getValue(), option),
                    option,
                    request.directory()));
        }
        settings.find(PARTITION_FILE).ifPresent(file -> {
            settings.find(PARTITIONS)
                    .filter(scheme -> !scheme.text().equalsIgnoreCase("charsets"))
                    .ifPresent(scheme -> job.notice(scheme.location() + ": partitions = " + scheme.text()
                            + " is not used, since the partition file divides the sites."));
            settings.put(PARTITIONS, List.of("charsets"), file.location());
        });
        return settings;
    }

    private static Settings readFile(Path file, int depth, Path working, Inputs inputs, Job job) {
        Source source = inputs.read(file);
        Settings settings = new Settings(source.location(), requireNonNull(file.getParent()));
        if (ControlFile.recognises(source)) {
            new ControlFile(
                            source,
                            settings,
                            new ControlPaths(settings.folder, working, inputs, job),
                            inputs.followsFormatOne(),
                            job)
                    .translate();
        } else {
            TomlFile.read(source, settings);
        }
        settings.find(AnalysisRequest.BASE).ifPresent(base -> {
            if (depth == Limits.EXPRESSION_DEPTH) {
                throw base.location()
                        .error(
                                "The analysis is based on itself, or on too long a chain of others.",
                                "Name one that stands alone.");
            }
            base.parse(path -> readFile(base.folder().resolve(path).normalize(), depth + 1, working, inputs, job))
                    .entries
                    .forEach((key, setting) -> {
                        // Two analyses cannot share one folder of results.
                        if (!key.equals("run.out")) {
                            settings.entries.putIfAbsent(key, setting);
                        }
                    });
        });
        return settings;
    }

    /** A value such as x2 or x0.5 multiplies the numbers that the file gives. */
    private List<String> scaled(String key, List<String> values, Location at) {
        String word = values.size() == 1 ? values.get(0) : "";
        if (!key.startsWith("cladeage.") || !word.matches("[x*].+")) {
            return values;
        }
        Setting own = find(key)
                .orElseThrow(() -> at.error(
                        "The analysis has no " + key + " to multiply.", "Give the value itself, such as 0.01..0.02."));
        double factor = at.blame(() -> Numbers.parsePositive(word.substring(1)));
        return own.location()
                .blame(() -> own.values().stream()
                        .flatMap(value -> Arrays.stream(value.split("\\.\\.", -1)))
                        .map(value -> Numbers.rounded(factor * Numbers.parse(value), 14))
                        .toList());
    }

    /** The key, if a user may set it. */
    static String checked(String key, Location at) {
        if (PartitionKey.isUnderTable(key)) {
            return PartitionKey.parse(key, at).key();
        }
        if (KEYS.contains(key) || OPEN_TABLES.stream().anyMatch(key::startsWith)) {
            return key;
        }
        String last = key.substring(key.lastIndexOf('.') + 1);
        String mend = Spelling.nearest(
                        key, Stream.concat(KEYS.stream(), TABLES.stream()).toList())
                .or(() -> KEYS.stream()
                        .filter(known -> known.equals(last) || known.endsWith("." + last))
                        .findFirst())
                .map(known -> "Did you mean " + Spelling.quote(known) + "?"
                        + (known.contains(".") || !key.contains(".") ? "" : " It must come before the first [table]."))
                .orElse("The keys are listed in docs/analysis.md.");
        throw at.error("There is no setting named " + Spelling.quote(key) + ".", mend);
    }

    public void put(String key, List<String> values, Location at) {
        put(new Setting(key, values, at, folder));
    }

    void put(Setting setting) {
        entries.put(setting.key(), setting);
    }

    /** Gives a key other values, at the place where it was written if it was. */
    public void replace(String key, List<String> values) {
        put(key, values, get(key, "").location());
    }

    public void remove(Predicate<String> keys) {
        entries.keySet().removeIf(keys);
    }

    /** The analysis as a whole. */
    public Location location() {
        return location;
    }

    public boolean has(String key) {
        return find(key).isPresent();
    }

    /** An empty list unsets a key that a base has set. */
    public Optional<Setting> find(String key) {
        return Optional.ofNullable(entries.get(key))
                .filter(setting -> !setting.values().isEmpty() || !entries.containsKey(AnalysisRequest.BASE));
    }

    public Setting get(String key, String fallback) {
        return find(key).orElseGet(() -> new Setting(key, List.of(fallback), location, folder));
    }

    /** The settings of a table, by the rest of their keys. */
    public Map<String, Setting> table(String name) {
        Map<String, Setting> table = new LinkedHashMap<>();
        entries.forEach((key, setting) -> {
            if (key.startsWith(name + ".")) {
                table.put(key.substring(name.length() + 1), setting);
            }
        });
        return table;
    }

    /** The [run] table as arguments, checked as the command line's are. */
    public Arguments runOptions() {
        Map<String, List<String>> words = new HashMap<>();
        for (Parameter<?> option : RunOptions.ALL) {
            find("run." + option.name().replace('-', '_')).ifPresent(setting -> {
                setting.parse(option.parser());
                words.put(
                        option.name(),
                        List.of(
                                option.equals(RunOptions.OUT)
                                        ? setting.folder()
                                                .resolve(setting.text())
                                                .toString()
                                        : setting.text()));
            });
        }
        return new Arguments(words);
    }
}
