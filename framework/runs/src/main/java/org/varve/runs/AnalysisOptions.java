package org.varve.runs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.SequenceData;
import org.varve.text.Spelling;

/** The ways in which a command can be told which analysis is meant. */
public final class AnalysisOptions {
    public static final Parameter<String> ANALYSIS =
            Parameter.operand("ANALYSIS", "A TOML analysis file or an MCMCTree control file.");
    public static final Parameter<String> ALIGNMENT =
            Parameter.list("alignment", "FILE", "Alignments in NEXUS, FASTA or PHYLIP, joined by taxon name.");
    public static final Parameter<String> TREE = Parameter.text("tree", "FILE", "A tree in Newick or NEXUS.");
    public static final Parameter<String> CALIBRATIONS = Parameter.text("calibrations", "FILE", "A calibration table.");
    public static final Parameter<String> SET =
            Parameter.repeated("set", "KEY=VALUE", "Replaces one setting of the analysis, such as model.clock=strict.");
    public static final Parameter<Boolean> PRIOR_ONLY =
            Parameter.flag("prior-only", "Ignore the sequences, and sample the prior.");
    public static final Parameter<Boolean> APPROXIMATE =
            Parameter.flag("approximate", "Sample on a fitted approximation of the likelihood, and report its error.");

    public static final List<Parameter<?>> ALL =
            List.of(ANALYSIS, ALIGNMENT, TREE, CALIBRATIONS, SET, PRIOR_ONLY, APPROXIMATE);

    private AnalysisOptions() {}

    public static AnalysisRequest request(Arguments arguments, Job job) {
        Map<String, List<String>> overrides = new LinkedHashMap<>();
        for (Parameter<String> file : List.of(ALIGNMENT, TREE, CALIBRATIONS)) {
            if (arguments.has(file)) {
                overrides.put(file.name(), arguments.all(file));
            }
        }
        if (overrides.isEmpty() && !arguments.has(ANALYSIS)) {
            throw new InputException(
                    "No analysis is given.", "Name an analysis file, or give --alignment, --tree and --calibrations.");
        }
        overrides.putAll(settings(arguments));
        if (arguments.has(PRIOR_ONLY) && arguments.has(APPROXIMATE)) {
            throw new InputException(
                    "--prior-only leaves no likelihood to approximate.", "Give one of the two options.");
        }
        SequenceData.Use use = arguments.has(PRIOR_ONLY)
                ? SequenceData.Use.IGNORED
                : arguments.has(APPROXIMATE) ? SequenceData.Use.APPROXIMATE : SequenceData.Use.EXACT;
        return new AnalysisRequest(job.directory(), arguments.find(ANALYSIS).orElse(null), overrides, use, 0);
    }

    /** What {@code --set} says, by key. */
    public static Map<String, List<String>> settings(Arguments arguments) {
        Map<String, List<String>> settings = new LinkedHashMap<>();
        for (String setting : arguments.all(SET)) {
            Map.Entry<String, String> entry = keyAndValue(setting, SET);
            settings.computeIfAbsent(entry.getKey(), key -> new ArrayList<>()).add(entry.getValue());
        }
        return settings;
    }

    /** The arguments with more settings, which replace any that {@code --set} gave for the same keys. */
    public static Arguments overriding(Arguments arguments, Map<String, List<String>> settings) {
        List<String> words = new ArrayList<>(arguments.all(SET));
        words.removeIf(word -> settings.containsKey(keyAndValue(word, SET).getKey()));
        settings.forEach((key, values) -> values.forEach(value -> words.add(key + "=" + value)));
        return arguments.with(SET, words);
    }

    /** Reads the dating analysis that the arguments name. */
    public static Analysis read(Arguments arguments, Job job) {
        return read(arguments, AnalysisReader.Rooting.DATED, job);
    }

    public static Analysis read(Arguments arguments, AnalysisReader.Rooting rooting, Job job) {
        return Providers.only(job, AnalysisReader.class).read(request(arguments, job), rooting, job);
    }

    /** The settings that leave out some fossils, besides those that the analysis leaves out already. */
    public static Map<String, List<String>> without(Analysis analysis, List<String> fossils) {
        return Map.of(
                AnalysisRequest.WITHOUT,
                Stream.concat(
                                analysis.inherited().getOrDefault(AnalysisRequest.WITHOUT, List.of()).stream(),
                                fossils.stream())
                        .distinct()
                        .toList());
    }

    /** Splits {@code KEY=VALUE} at its first equals sign. The keys of [model] and [cladeage] need not name their table. */
    public static Map.Entry<String, String> keyAndValue(String setting, Parameter<?> parameter) {
        int equals = setting.indexOf('=');
        if (equals <= 0) {
            throw parameter
                    .location()
                    .error(Spelling.quote(setting) + " is not KEY=VALUE.", "Write it like model.clock=strict.");
        }
        String key = setting.substring(0, equals).strip();
        String table = key.matches("partitions|substitution|clocks?|tree_prior|epochs")
                ? "model."
                : key.matches("diversification|turnover|sampling") ? "cladeage." : "";
        return Map.entry(table + key, setting.substring(equals + 1).strip());
    }
}
