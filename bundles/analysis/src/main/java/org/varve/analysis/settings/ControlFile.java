package org.varve.analysis.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.model.SequenceData.Transform;
import org.varve.host.Limits;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Translates an MCMCTree control file into settings with the same statistical meaning. */
final class ControlFile {
    private static final Pattern MARK =
            Pattern.compile("^\\h*(?:seqfile|treefile)\\h*=", Pattern.MULTILINE | Pattern.CASE_INSENSITIVE);
    private static final List<String> DNA_MODELS =
            List.of("JC", "K80", "F81+F", "F84+F", "HKY+F", "", "TN93+F", "GTR+F");
    private static final Map<String, String> PROTEIN_MODELS =
            Map.of("lg.dat", "LG", "wag.dat", "WAG", "jones.dat", "JTT");
    private static final List<Transform> TRANSFORMS =
            List.of(Transform.NONE, Transform.SQUARE_ROOT, Transform.LOGARITHM, Transform.ARCSINE);
    private static final int[] STATES = {4, 61, 20};

    private final ControlLines lines;
    private final Settings settings;
    private final ControlPaths paths;
    private final Job job;
    private final int useData;
    private final boolean formatOne;

    ControlFile(Source source, Settings settings, ControlPaths paths, boolean formatOne, Job job) {
        this.formatOne = formatOne;
        this.paths = paths;
        this.settings = settings;
        this.job = job;
        lines = new ControlLines(source, job);
        useData = lines.require("usedata", "1").whole(0, 3);
    }

    static boolean recognises(Source source) {
        return source.name().toLowerCase(Locale.ROOT).endsWith(".ctl")
                || MARK.matcher(source.text()).find();
    }

    private void put(String key, String value, ControlLines.Line from) {
        settings.put(key, List.of(value), from.location());
    }

    private void putPath(String key, String path, ControlLines.Line from) {
        settings.put(paths.setting(key, path, from.location()));
    }

    void translate() {
        lines.find("TipDate").filter(line -> line.numbers(1)[0] != 0).ifPresent(line -> {
            if (line.numbers(1).length < 2 || line.numbers(2)[1] == 0) {
                throw line.location().error("TipDate has no unit of time.", "Write it like TipDate = 1 100.");
            }
            put(Settings.TIP_DATES, Numbers.exact(line.numbers(2)[1]), line);
        });
        refuse(
                "fossilerror",
                0,
                "the fossil error model",
                "Remove it, and test doubtful fossils with 'varve sensitivity'.");
        refuse("BayesFactorBeta", 1, "a power posterior", "Remove it to sample the posterior.");
        ControlLines.Line tree = lines.require("treefile", "tree.nwk");
        putPath("tree", path(tree, 0), tree);
        put(Settings.CONTROL_FILE, "", tree);
        lines.find("RootAge")
                .filter(line -> !line.value().isEmpty())
                .ifPresent(line -> put(Settings.ROOT_AGE, line.value(), line));
        lines.find("duplication").ifPresent(line -> put(Settings.TIES, Integer.toString(line.whole(0, 1)), line));
        lines.find("seed")
                .filter(line -> line.numbers(1)[0] > 0)
                .ifPresent(line -> put("run.seed", line.words().get(0), line));
        translateData();
        translateClock();
        translateAgePrior();
        List<String> superseded = ControlLines.SUPERSEDED.stream()
                .filter(key -> lines.find(key).isPresent())
                .toList();
        if (!superseded.isEmpty()) {
            job.notice(
                    "The control file's " + String.join(", ", superseded)
                            + " are not used: Varve tunes itself, stops by its own rule (--ess), and writes its own run folder.");
        }
    }

    private void refuse(String key, double neutral, String what, String mend) {
        lines.find(key).ifPresent(line -> {
            double value = line.numbers(1)[0];
            if (value != 0 && value != neutral) {
                throw line.lacking(what, mend);
            }
        });
    }

    /** A file's name: the rest of the value if it is in quotes, and otherwise one word. */
    private static String path(ControlLines.Line line, int word) {
        String rest = line.value().split("\\h+", word + 1)[word];
        String path = rest.matches("(['\"]).*\\1")
                ? rest.substring(1, rest.length() - 1)
                : line.words().get(word);
        if (path.isEmpty()) {
            throw line.location().error(line.key() + " names no file.", "Write its path after the equals sign.");
        }
        return path.replace('\\', '/');
    }

    private void translateAgePrior() {
        ControlLines.Line line = lines.get("BDparas", formatOne ? "1 1 0" : "1 1 0 m");
        if (lines.find("BDparas").isEmpty() && !formatOne && !settings.has(Settings.MISSING_PRIOR)) {
            job.notice("The control file has no BDparas, and MCMCTree's versions differ there. Varve follows 4.10, with"
                    + " 'BDparas = 1 1 0 m' (multiplicative). For 4.9j's conditional prior, add 'BDparas = 1 1 0 c'.");
        }
        double[] values = line.numbers(3);
        boolean serial = values.length > 3 && values[3] != 0;
        if (settings.has(Settings.TIP_DATES)) {
            put(
                    "model.tree_prior",
                    (serial ? "serial(" : "multiplicative(") + Numbers.exact(Arrays.copyOf(values, serial ? 4 : 3))
                            + ")",
                    line);
            return;
        }
        if (serial) {
            throw line.lacking(
                    "sampling through time without TipDate",
                    "Give only the birth rate, the death rate and the sampling fraction.");
        }
        String flag = line.words().size() > values.length
                ? line.words().get(values.length).toLowerCase(Locale.ROOT)
                : "c";
        if (!flag.startsWith("c") && !flag.startsWith("m")) {
            throw line.location()
                    .error(
                            "BDparas ends in " + Spelling.quote(flag) + ".",
                            "End it with c (conditional) or m (multiplicative), or start a comment with *.");
        }
        put(
                "model.tree_prior",
                (flag.startsWith("m") ? "multiplicative(" : "conditional(") + Numbers.exact(Arrays.copyOf(values, 3))
                        + ")",
                line);
    }

    private void translateData() {
        ControlLines.Line use = lines.get("usedata", "");
        put(Settings.USE_DATA, Integer.toString(useData), use);
        ControlLines.Line loci = lines.get("ndata", "1");
        put(Settings.LOCI, Integer.toString(Math.max(1, loci.whole(0, 1_000_000))), loci);
        put("model.partitions", "files", loci);
        put("model.clocks", "per-partition", loci);
        ControlLines.Line type = lines.get("seqtype", "0");
        int states = STATES[type.whole(0, 2)];
        put(Settings.STATES, Integer.toString(states), type);
        if (useData == 2) {
            List<String> words = use.words();
            if (words.size() > 2 && Numbers.isNumber(words.get(2))) {
                int number = use.location().blame(() -> (int) Numbers.parseWhole(words.get(2), 0, 3));
                put(Settings.TRANSFORM, TRANSFORMS.get(number).name(), use);
            }
            // IQ-TREE's control files name the file on a line of its own.
            ControlLines.Line named = lines.get("hessianfile", "in.BV");
            putPath(
                    Settings.HESSIANS,
                    words.size() > 1 ? path(use, 1) : path(named, 0),
                    words.size() > 1 || lines.find("hessianfile").isEmpty() ? use : named);
        } else if (useData != 0 || (states == STATES[0] && lines.find("seqfile").isPresent())) {
            if (states == STATES[1]) {
                throw type.lacking(
                        "a codon model", "Use seqtype = 0 with one locus per codon position, or usedata = 2.");
            }
            ControlLines.Line sequences = lines.require("seqfile", "alignment.phy");
            putPath("alignment", path(sequences, 0), sequences);
            ControlLines.Line clean = lines.get("cleandata", "0");
            put(Settings.CLEAN_DATA, Integer.toString(clean.whole(0, 1)), clean);
            ControlLines.Line model = lines.get("model", "0");
            if (states == STATES[0]) {
                put("model.substitution", dnaModel(model) + gammaRates(), model);
            } else {
                putProteinModel(model);
            }
        }
    }

    private String dnaModel(ControlLines.Line line) {
        int number = line.whole(0, 10);
        String model = number < DNA_MODELS.size() ? DNA_MODELS.get(number) : "";
        if (model.isEmpty()) {
            throw line.lacking(
                    number == 5 ? "T92" : "an unrestricted or user-defined model",
                    "Use model 0 to 4, 6 (TN93) or 7 (GTR).");
        }
        for (String name : number == 6
                ? List.of("kappa_ag", "kappa_ct")
                : List.of(1, 3, 4).contains(number) ? List.of("kappa") : List.<String>of()) {
            gammaPrior("kappa_gamma", "6 2", "priors." + name, useData == 1);
        }
        return model;
    }

    /** PAML's three usual files are known by their names, and any other is read. */
    private void putProteinModel(ControlLines.Line line) {
        int number = line.whole(0, 10);
        if (number != 2 && number != 3) {
            throw line.lacking(
                    "a protein model that is not empirical",
                    "Use model = 2, or 3 for counted frequencies, with an aaRatefile.");
        }
        ControlLines.Line file = lines.require("aaRatefile", "lg.dat");
        String matrix = PROTEIN_MODELS.get(path(file, 0).replaceFirst(".*/", "").toLowerCase(Locale.ROOT));
        String rest = (number == 3 ? "+F" : "") + gammaRates();
        if (matrix != null) {
            put("model.substitution", matrix + rest, line);
            return;
        }
        String own = path(file, 0);
        Setting found = paths.setting("model.substitution", own, file.location());
        settings.put(new Setting(
                found.key(),
                List.of((own.matches(".*[./].*") ? own : "./" + own) + rest),
                found.location(),
                found.folder()));
    }

    /** Any alpha but 0 only starts MCMCTree's chain. */
    private String gammaRates() {
        if (lines.get("alpha", "0").numbers(1)[0] == 0
                || (useData == 0 && lines.find("ncatG").isEmpty())) {
            return "";
        }
        gammaPrior("alpha_gamma", "1 1", "priors.alpha", useData == 1);
        return "+G" + lines.require("ncatG", "4").whole(2, Limits.CATEGORIES);
    }

    private void translateClock() {
        ControlLines.Line line = lines.get("clock", "1");
        int clock = line.whole(1, 3);
        put("model.clock", List.of("strict", "lognormal", "autocorrelated").get(clock - 1), line);
        acrossLoci("rgene_gamma", "2 20 1", Settings.CLOCK_RATE);
        if (clock > 1) {
            acrossLoci("sigma2_gamma", "1 10 1", "priors.clock_variance");
        }
    }

    private void acrossLoci(String key, String example, String setting) {
        gammaPrior(key, example, setting, useData == 1 || useData == 2);
        if (useData == 3 && lines.find(key).isEmpty()) {
            put(Settings.MISSING_PRIOR, key, lines.get("usedata", ""));
        }
        lines.find(key).ifPresent(line -> {
            double[] values = line.numbers(2);
            if (values.length > 3 && values[3] != 0) {
                throw line.lacking(
                        "the conditional i.i.d. prior across loci",
                        "Remove the fourth number to use the gamma-Dirichlet prior.");
            }
            put(
                    setting + "_shares",
                    "dirichlet(" + Numbers.exact(values.length > 2 && values[2] > 0 ? values[2] : 1) + ")",
                    line);
        });
    }

    private void gammaPrior(String key, String example, String setting, boolean required) {
        (required ? Optional.of(lines.require(key, example)) : lines.find(key))
                .ifPresent(line ->
                        put(setting, "gamma(" + Numbers.exact(Arrays.copyOf(line.numbers(2), 2)) + ")", line));
    }
}
