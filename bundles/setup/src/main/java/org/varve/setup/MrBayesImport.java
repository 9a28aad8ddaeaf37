package org.varve.setup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.runs.Providers;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** Carries over a NEXUS file's MrBayes block. Where the block is silent, MrBayes's defaults are written out. */
final class MrBayesImport {
    private static final Pattern BLOCK = Pattern.compile("(?is)begin\\s+mrbayes\\s*;(.*?)\\bend(?:block)?\\s*;");
    private static final Pattern SETTING = Pattern.compile("([\\w.]+)\\s*=\\s*([^\\s(=]*(?:\\s*\\([^)]*\\))?)");
    private static final Pattern CALL = Pattern.compile("(?:\\w+:)?(\\w+)\\s*\\(([^)]*)\\)");
    private static final Set<String> NEEDLESS = Set.of(
            "mcmc",
            "mcmcp",
            "sump",
            "sumt",
            "ss",
            "ssp",
            "sumss",
            "log",
            "quit",
            "propset",
            "charset",
            "taxset",
            "showmodel");
    private static final Map<String, String> DEFAULTS = Map.of(
            "nst", "1", "rates", "equal", "ngammacat", "4", "statefreqpr", "dirichlet", "aamodelpr", "fixed(poisson)");

    private final Draft draft = new Draft();
    private final List<String[]> commands = new ArrayList<>();
    private final Map<String, List<String>> partitionings = new HashMap<>();
    private final Map<String, String> constraintKinds = new LinkedHashMap<>();
    private final Map<String, String> calibrations = new LinkedHashMap<>();
    private final Map<String, String> priors = new LinkedHashMap<>();
    private final Alignment alignment;
    private List<String> parts = List.of();
    private final List<Map<String, String>> models = new ArrayList<>(List.of(new HashMap<>(DEFAULTS)));
    private boolean unlinked;

    /** Partitions and constraints are rewritten as charsets and taxsets, so that the NEXUS reader resolves their ranges. */
    private MrBayesImport(Source source, Job job) {
        String text = source.text().replaceAll("\\h", " ");
        for (int depth = 0; depth < Limits.EXPRESSION_DEPTH; depth++) {
            text = text.replaceAll("\\[[^\\[\\]]*+]", " ");
        }
        BLOCK.matcher(text)
                .results()
                .flatMap(block -> Arrays.stream(block.group(1).split(";", -1)))
                .map(command -> (command.strip() + " ").split("\\s+", 2))
                .filter(command -> !command[0].isEmpty())
                .forEach(command ->
                        commands.add(new String[] {command[0].toLowerCase(Locale.ROOT), command[1].strip()}));
        if (commands.isEmpty()) {
            throw new InputException(
                    "The file is no BEAST XML, and has no MrBayes block.", "For an alignment alone, use 'varve init'.");
        }
        StringBuilder sets = new StringBuilder("\nbegin sets;");
        for (String[] command : commands) {
            String[] sides = (command[1].contains("=") ? command[1] : command[1] + "=").split("=", 2);
            String[] head = (sides[0].strip() + " ").split("\\s+", 2);
            String name = head[0].toLowerCase(Locale.ROOT);
            if (command[0].equals("partition")) {
                List<String> members = Arrays.stream(
                                sides[1].replaceFirst("^\\s*\\d+\\s*:", "").split(",", -1))
                        .map(String::strip)
                        .toList();
                partitionings.put(name, members);
                members.forEach(
                        member -> sets.append("charset " + NexusWriter.quote("part " + member) + " = " + member + ";"));
            } else if (command[0].matches("exclude|include")) {
                sets.append("charset " + NexusWriter.quote("sites " + command[1]) + " = " + command[1] + ";");
            } else if (command[0].equals("constraint")) {
                constraintKinds.put(name, head[1].strip().toLowerCase(Locale.ROOT));
                String[] groups = sides[1].split(":", 2);
                IntStream.range(0, groups.length)
                        .forEach(side -> sets.append(
                                "taxset " + NexusWriter.quote(side + " " + name) + " = " + groups[side] + ";"));
            }
        }
        Source extended = new Source(source.name(), source.text() + sets + "end;\n");
        alignment = Providers.format(job, AlignmentFormat.class, extended, "an alignment")
                .read(extended, 1, notice -> {})
                .get(0);
    }

    static Draft read(Source source, Job job) {
        return source.location().blame(() -> new MrBayesImport(source, job).translate());
    }

    private Draft translate() {
        BitSet excluded = new BitSet();
        for (String[] command : commands) {
            List<Map.Entry<String, String>> settings = SETTING.matcher(command[1].toLowerCase(Locale.ROOT))
                    .results()
                    .map(setting -> Map.entry(setting.group(1), setting.group(2).replaceAll("\\s", "")))
                    .toList();
            switch (command[0]) {
                case "partition", "constraint" -> {}
                case "set" ->
                    settings.stream()
                            .filter(setting -> setting.getKey().equals("partition"))
                            .forEach(setting -> usePartitions(setting.getValue()));
                case "lset", "prset" -> apply(settings);
                case "calibrate" -> settings.forEach(setting -> calibrations.put(setting.getKey(), setting.getValue()));
                case "unlink" -> unlinked = true;
                case "exclude" ->
                    excluded.or(requireNonNull(alignment.charsets().get("sites " + command[1])));
                case "include" ->
                    excluded.andNot(requireNonNull(alignment.charsets().get("sites " + command[1])));
                default ->
                    draft.left.addAll(
                            NEEDLESS.contains(command[0])
                                    ? List.of()
                                    : List.of("The command '" + command[0] + " " + command[1] + "'."));
            }
        }
        for (String part : parts.isEmpty() ? List.of("") : parts) {
            BitSet sites = part.isEmpty() ? null : alignment.charsets().get("part " + part);
            String letters = alignment.alphabet() == Alphabet.DNA
                    ? "-ACMGRSVTWYHKDBN"
                    : alignment.alphabet().letters() + "BZJX";
            Map<String, String> rows = new LinkedHashMap<>();
            IntStream.range(0, alignment.taxa().size())
                    .forEach(taxon -> rows.put(
                            alignment.taxa().name(taxon),
                            IntStream.range(0, alignment.columns())
                                    .filter(site -> !excluded.get(site) && (sites == null || sites.get(site)))
                                    .map(site -> letters.charAt(alignment.codes()[taxon][site]))
                                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                                    .toString()));
            if (rows.values().stream().noneMatch(String::isEmpty)) {
                draft.partitions.put(part.isEmpty() ? "all" : part, rows);
            }
        }
        draft.setSubstitution(models.stream().map(this::substitution).toList());
        if (!"variable".equals(priors.remove("ratepr")) && parts.size() > 1) {
            draft.left.add("The partitions' equal rates. Each now has a relative rate.");
        }
        if (parts.size() > 1) {
            draft.left.add(
                    unlinked
                            ? "Any parameters that stayed linked across partitions. All are now unlinked, but for the tree."
                            : "The links between the partitions' parameters. Each now has its own.");
        }
        boolean dated = addBranches();
        addConstraints(dated);
        Map.of("shapepr", "alpha", "pinvarpr", "invariant", "clockratepr", "clock_rate")
                .forEach((theirs, ours) -> Optional.ofNullable(priors.get(theirs))
                        .flatMap(MrBayesImport::density)
                        .ifPresent(density -> {
                            draft.priors.put(ours, density);
                            priors.remove(theirs);
                        }));
        priors.forEach((name, value) -> draft.left.add("The setting " + name + "=" + value + "."));
        return draft;
    }

    private void usePartitions(String name) {
        parts = partitionings.getOrDefault(name, List.of());
        if (parts.isEmpty()) {
            draft.left.add("The partition " + name + ", which the block does not define.");
        }
        models.clear();
        Stream.generate(() -> new HashMap<>(DEFAULTS))
                .limit(Math.max(1, parts.size()))
                .forEach(models::add);
    }

    /** Applies each setting to the partitions that the last applyto before it named. */
    private void apply(List<Map.Entry<String, String>> settings) {
        List<String> named = List.of("all");
        for (Map.Entry<String, String> setting : settings) {
            if (setting.getKey().equals("applyto")) {
                named = List.of(setting.getValue().split("[(),]", -1));
                continue;
            }
            for (int k = 0; k < models.size(); k++) {
                if (named.contains("all") || named.contains(Integer.toString(k + 1))) {
                    (DEFAULTS.containsKey(setting.getKey()) ? models.get(k) : priors)
                            .put(setting.getKey(), setting.getValue());
                }
            }
        }
    }

    private String substitution(Map<String, String> settings) {
        Function<String, String> setting = name -> requireNonNull(settings.get(name));
        String frequencies = setting.apply("statefreqpr");
        String model = alignment.alphabet() == Alphabet.DNA
                ? Map.of("1", "F81", "2", "HKY", "6", "GTR", "mixed", "RJ").get(setting.apply("nst"))
                : Map.of("fixed(lg)", "LG", "fixed(wag)", "WAG", "fixed(jones)", "JTT")
                        .get(setting.apply("aamodelpr"));
        String rates = setting.apply("rates");
        if (model == null
                || !rates.matches("equal|gamma|propinv|invgamma")
                || !frequencies.matches("dirichlet(?:\\((?:1(?:\\.0)?,?)+\\))?|fixed\\((?:equal|empirical)\\)")) {
            draft.left.add("Part of the substitution model " + new TreeMap<>(settings) + ".");
        }
        if (setting.apply("nst").equals("2")) {
            draft.left.add("MrBayes's prior on kappa. Varve's default applies.");
        }
        return Objects.requireNonNullElse(model, alignment.alphabet() == Alphabet.DNA ? "GTR" : "LG")
                + (frequencies.contains("equal") ? "+FQ" : frequencies.contains("empirical") ? "+F" : "")
                + (rates.contains("inv") ? "+I" : "")
                + (rates.contains("gamma") ? "+G" + setting.apply("ngammacat") : "");
    }

    /** Returns whether the trees have a clock. */
    private boolean addBranches() {
        String branches = Objects.toString(priors.remove("brlenspr"), "unconstrained:gammadir(1,0.1,1,1)");
        if (!branches.startsWith("clock")) {
            draft.model.put("clock", "none");
            density(branches)
                    .ifPresentOrElse(
                            density -> draft.priors.put("branch_length", density),
                            () -> draft.left.add("The prior " + branches + " on branch lengths."));
            return false;
        }
        String clock = Objects.toString(priors.remove("clockvarpr"), "strict");
        draft.model.put(
                "clock", clock.equals("strict") ? "strict" : clock.matches("tk02|bm") ? "autocorrelated" : "lognormal");
        draft.left.add("The tree prior " + branches
                + (clock.equals("strict") ? "" : ", and the exact form of the " + clock + " clock")
                + ". Varve's birth-death prior and " + draft.model.get("clock")
                + " clock, with their default priors, take over.");
        return true;
    }

    private void addConstraints(boolean dated) {
        List<String> used =
                List.of(Objects.toString(priors.get("topologypr"), "").split("[(),]", -1));
        if (used.get(0).startsWith("con") || used.get(0).equals("uniform")) {
            priors.remove("topologypr");
        }
        boolean calibrated = Objects.toString(priors.remove("nodeagepr"), "").startsWith("cal") && dated;
        List<String> order = List.copyOf(constraintKinds.keySet());
        constraintKinds.forEach((name, kind) -> {
            List<String> taxa = requireNonNull(alignment.taxsets().get("0 " + name));
            draft.clades.put(name, taxa);
            if (used.contains(name) || used.contains(Integer.toString(order.indexOf(name) + 1))) {
                List<String> outside = alignment.taxsets().getOrDefault("1 " + name, List.of());
                String floating = alignment.taxa().names().stream()
                        .filter(taxon -> !outside.isEmpty() && !outside.contains(taxon) && !taxa.contains(taxon))
                        .map(NexusWriter::quote)
                        .collect(Collectors.joining(" "));
                draft.constraints.add((kind.startsWith("neg") ? "not " : "") + "clade("
                        + taxa.stream().map(NexusWriter::quote).collect(Collectors.joining(" "))
                        + (floating.isEmpty() ? "" : ", floating=" + floating) + ")");
                Optional.ofNullable(calibrations.get(name))
                        .filter(any -> calibrated && outside.isEmpty())
                        .flatMap(MrBayesImport::age)
                        .ifPresent(density -> {
                            draft.calibrate(name, taxa, true, false, density);
                            calibrations.remove(name);
                        });
            }
        });
        Optional.ofNullable(
                        calibrated && calibrations.containsKey("root")
                                ? calibrations.get("root")
                                : priors.get("treeagepr"))
                .filter(any -> dated)
                .flatMap(MrBayesImport::age)
                .ifPresent(density -> {
                    draft.calibrate("root", List.of(), true, false, density);
                    calibrations.remove("root");
                    priors.remove("treeagepr");
                });
        calibrations.forEach((name, density) -> draft.left.add("The CALIBRATION " + name + "=" + density
                + ", which is a fixed age, is on a tip, or is not in force."));
    }

    /** A node's age cannot be fixed. */
    private static Optional<String> age(String call) {
        return density(call).filter(density -> !Numbers.isNumber(density));
    }

    /** MrBayes's offset densities take the mean and the SD of the age itself. */
    private static Optional<String> density(String text) {
        Matcher call = CALL.matcher(text);
        if (!call.matches() || !Arrays.stream(call.group(2).split(",", -1)).allMatch(Numbers::isNumber)) {
            return Optional.empty();
        }
        double[] x = Numbers.parseList(call.group(2));
        String name = call.group(1).replaceFirst("exp$", "exponential").replaceFirst("^unif?$", "uniform");
        double variance = x.length == 3 ? Math.log1p(Math.pow(x[2] / (x[1] - x[0]), 2)) : 0;
        return Optional.ofNullable(
                switch (name + x.length) {
                    case "fixed1" -> Numbers.exact(x[0]);
                    case "uniform2" -> Expressions.call("uniform", "min", x[0], "max", x[1]);
                    case "exponential1" -> Expressions.call("exponential", "mean", 1 / x[0]);
                    case "normal2" -> Expressions.call("normal", "mean", x[0], "sd", x[1]);
                    case "offsetexponential2" -> Expressions.call("exponential", "offset", x[0], "mean", x[1] - x[0]);
                    case "offsetlognormal3" ->
                        Expressions.call(
                                "lognormal",
                                "offset",
                                x[0],
                                "meanlog",
                                Math.log(x[1] - x[0]) - variance / 2,
                                "sdlog",
                                Math.sqrt(variance));
                    case "offsetgamma3" ->
                        Expressions.call(
                                "gamma",
                                "offset",
                                x[0],
                                "shape",
                                Math.pow((x[1] - x[0]) / x[2], 2),
                                "rate",
                                (x[1] - x[0]) / (x[2] * x[2]));
                    case "gammadir4" ->
                        Expressions.call(
                                "gamma_dirichlet", "shape", x[0], "rate", x[1], "concentration", x[2], "ratio", x[3]);
                    default -> null;
                });
    }
}
