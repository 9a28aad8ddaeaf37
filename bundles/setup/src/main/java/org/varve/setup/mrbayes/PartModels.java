package org.varve.setup.mrbayes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Partition;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.Sequences;
import org.varve.text.Numbers;

/** The substitution model, the rate and the clock of each part that has sites. */
final class PartModels {
    private static final Map<String, String> MATRICES = Map.of("1", "F81", "2", "HKY", "6", "GTR", "mixed", "RJ");
    private static final Map<String, String> PROTEIN_MATRICES = Map.of(
            "lg", "LG", "wag", "WAG", "jones", "JTT", "poisson", "Poisson", "dayhoff", "Dayhoff", "mtrev", "mtREV",
            "mtmam", "mtMAM", "rtrev", "rtREV", "cprev", "cpREV", "vt", "VT");

    private final Divisions divisions;
    private final Map<Integer, Sequences> data;
    private final Findings findings;
    private final Map<List<Object>, Quantity> linked = new HashMap<>();
    private final Map<List<Object>, Partition.Clock> clocks = new HashMap<>();
    private final Quantity.Balance balance = new Quantity.Balance();

    PartModels(Divisions divisions, Map<Integer, Sequences> data, Findings findings) {
        this.divisions = divisions;
        this.data = data;
        this.findings = findings;
    }

    /** Without a clock's rate, the tree is unrooted. */
    List<Partition> partitions(Optional<Quantity> clockRate) {
        List<Partition> partitions = new ArrayList<>();
        data.forEach((part, sequences) -> {
            Map<String, Quantity> roles = new LinkedHashMap<>();
            String matrix = switch (sequences.alphabet()) {
                case DNA -> nucleotideModel(part, roles);
                case PROTEIN -> proteinModel(part);
                case STANDARD -> characterModel(part, sequences);
            };
            int categories = ratesAmongSites(part, roles);
            partitions.add(new Partition(
                    divisions.names.get(part),
                    sequences,
                    matrix,
                    roles,
                    categories,
                    Stream.concat(clockRate.stream(), Stream.of(relativeRate(part, sequences)))
                            .toList(),
                    clockRate.isPresent() ? clock(part) : Partition.Clock.STRICT));
        });
        return partitions;
    }

    private Alphabet alphabet(int part) {
        return requireNonNull(data.get(part)).alphabet();
    }

    /** Parts of different datatypes never share a parameter. */
    private Quantity linked(String parameter, String key, int part, Function<Setting, Quantity> reader) {
        Setting setting = divisions.get(key, part);
        Quantity own = reader.apply(setting);
        return own.isEstimated()
                ? linked.computeIfAbsent(
                        List.of(parameter, divisions.group(parameter, part), own.prior(), alphabet(part)), any -> own)
                : own;
    }

    private String nucleotideModel(int part, Map<String, Quantity> roles) {
        String kind = divisions.get("nst", part).choice("1 2 6 mixed");
        switch (kind) {
            case "2" -> roles.put("kappa", linked("tratio", "tratiopr", part, PartModels::kappa));
            case "6" -> roles.put("exchange_rates", linked("revmat", "revmatpr", part, PartModels::exchangeRates));
            case "mixed" -> {
                Setting prior = divisions.get("revratepr", part);
                if (prior.numbers(1).get(0) != 1) {
                    findings.lesserChange("The setting " + prior + " is not carried over. Varve's prior is symdir(1).");
                }
                // This stands for the model and its rates, which parts may share like any parameter.
                roles.put(
                        "model",
                        linked(
                                "revmat",
                                "revratepr",
                                part,
                                any -> Quantity.estimated("revmat", Distribution.uniform(0, 1))));
            }
            default -> {}
        }
        roles.put("frequencies", linked("statefreq", "statefreqpr", part, setting -> frequencies(setting, part)));
        return requireNonNull(MATRICES.get(kind));
    }

    private static Quantity kappa(Setting setting) {
        return setting.choice("beta fixed").equals("fixed")
                ? Quantity.fixed(setting.numbers(1))
                : Quantity.estimated(
                        "kappa",
                        Distribution.foreign(
                                "beta(" + setting.inside().value() + ") on kappa/(1 + kappa), which Varve lacks"));
    }

    private static Quantity exchangeRates(Setting setting) {
        List<Double> values = setting.numbers(6);
        return setting.choice("dirichlet fixed").equals("fixed")
                ? Quantity.fixed(values)
                : Quantity.estimated("revmat", Distribution.dirichlet(values));
    }

    private Quantity frequencies(Setting setting, int part) {
        if (setting.choice("dirichlet fixed").equals("dirichlet")) {
            List<Double> given = setting.value().contains("(") ? setting.numbers(4, 1) : List.of(4.0);
            // One number is the sum of the concentrations.
            return Quantity.estimated(
                    "statefreq",
                    Distribution.dirichlet(given.size() == 1 ? Collections.nCopies(4, given.get(0) / 4) : given));
        }
        if (setting.items().size() > 1) {
            return Quantity.fixed(setting.numbers(4));
        }
        if (setting.inside().choice("equal empirical").equals("equal")) {
            return Quantity.fixed(Collections.nCopies(4, 1.0));
        }
        // Linked parts are counted together.
        return Quantity.fixed(Sequences.joined(data.keySet().stream()
                        .filter(other -> divisions.group("statefreq", other) == divisions.group("statefreq", part)
                                && divisions.get("statefreqpr", other).value().matches("f\\w*\\(em.*"))
                        .map(other -> requireNonNull(data.get(other)))
                        .toList())
                .frequencies());
    }

    private String characterModel(int part, Sequences characters) {
        if (characters.isBlank()) {
            findings.note("The matrix scores no character, so the tips' ages and the constraints alone date the tree.");
            return "Mk";
        }
        Setting frequencies = divisions.get("symdirihyperpr", part);
        if (!frequencies.value().matches("f\\w*\\(i\\w*\\)")) {
            findings.change(
                    "The setting " + frequencies + " is not carried over. A character's states are equally likely.");
        }
        Setting setting = divisions.get("coding", part);
        String coding = setting.value().contains("|")
                ? ""
                : setting.choice(
                        "all variable informative nosingletons noabsencesites nopresencesites nosingletonabsence nosingletonpresence");
        if (!coding.matches("all|variable")) {
            findings.change("The setting " + setting
                    + " is not carried over. Characters are conditioned on being variable, and on nothing else.");
        }
        if (coding.equals("all")) {
            return "Mk";
        }
        findings.note(
                "Mkv{mrbayes} conditions each character as MrBayes does: as if it were binary, and scored in all taxa. Mkv would use its own states and taxa.");
        return "Mkv{mrbayes}";
    }

    /** A fixed matrix brings its own frequencies, whatever statefreqpr says. */
    private String proteinModel(int part) {
        Setting setting = divisions.get("aamodelpr", part);
        String matrix = setting.choice("fixed mixed").equals("fixed")
                ? PROTEIN_MATRICES.get(setting.inside()
                        .choice("poisson equalin jones dayhoff mtrev mtmam wag rtrev cprev vt blosum lg gtr"))
                : null;
        if (matrix == null) {
            findings.change("The protein model {} is not carried over. LG takes its place.", setting.toString());
        }
        return Objects.requireNonNullElse(matrix, "LG");
    }

    /** Returns the number of gamma categories. */
    private int ratesAmongSites(int part, Map<String, Quantity> roles) {
        Setting setting = divisions.get("rates", part);
        String rates = setting.choice("equal gamma lnorm propinv invgamma adgamma kmixture");
        if (rates.matches("lnorm|adgamma|kmixture")) {
            findings.change(
                    "The setting rates=" + rates + " is not carried over. Independent gamma rates take its place.");
        }
        // MrBayes has no invariant characters either.
        if (rates.contains("inv") && alphabet(part) != Alphabet.STANDARD) {
            Quantity share = linked("pinvar", "pinvarpr", part, prior -> Priors.parameter(prior, "uniform fixed"));
            if (!share.isFixedAt(0)) {
                roles.put("invariant", share);
            }
        }
        if (rates.matches("equal|propinv")) {
            return 1;
        }
        Setting count = divisions.get("ngammacat", part);
        int categories = count.location().blame(() -> (int) Numbers.parseWhole(count.value(), 1, Limits.CATEGORIES));
        if (categories > 1) {
            roles.put(
                    "alpha",
                    linked("shape", "shapepr", part, prior -> Priors.parameter(prior, "uniform exponential fixed")));
        }
        return categories;
    }

    /** Variable rates have the mean 1 over their sites, and a Dirichlet prior on their shares of the substitutions. */
    private Quantity relativeRate(int part, Sequences sequences) {
        Setting setting = divisions.get("ratepr", part);
        String kind = setting.choice("variable dirichlet fixed");
        if (kind.equals("fixed")) {
            return Quantity.fixed(1);
        }
        double concentration = 1;
        if (setting.value().contains("(")) {
            // The numbers belong to the parts that the setting was applied to, in turn.
            List<Integer> applied = IntStream.range(0, divisions.size())
                    .filter(other -> divisions.get("ratepr", other).equals(setting))
                    .boxed()
                    .toList();
            concentration = setting.numbers(applied.size()).get(applied.indexOf(part));
        }
        Quantity rate = Quantity.estimated(
                "ratepr of " + divisions.names.get(part), Distribution.dirichlet(List.of(concentration)));
        rate.join(balance, sequences.sites());
        if (divisions.group("ratemultiplier", part)
                != divisions.group("ratemultiplier", data.keySet().iterator().next())) {
            findings.change(
                    "The rate multipliers are unlinked. They now have the mean 1 over all partitions together.");
        }
        return rate;
    }

    private Partition.Clock clock(int part) {
        String kind = divisions.get("clockvarpr", part).choice("strict cpp tk02 bm igr ibr wn iln mixed");
        if (kind.equals("strict")) {
            return Partition.Clock.STRICT;
        }
        List<Object> identity = new ArrayList<>(List.of(kind));
        Vocabulary.LINKS.words().stream()
                .filter(parameter -> parameter.startsWith(kind))
                .forEach(parameter -> identity.add(divisions.group(parameter, part)));
        return clocks.computeIfAbsent(identity, any -> relaxedClock(kind, part));
    }

    private Partition.Clock relaxedClock(String kind, int part) {
        if (kind.matches("igr|ibr|wn")) {
            // In 3.2.7, ibr is another word for igr. Later versions call that clock wn.
            String key = kind.equals("wn") ? "wnvarpr" : divisions.has("ibrvarpr", part) ? "ibrvarpr" : "igrvarpr";
            if (kind.equals("igr")) {
                findings.note(
                        "The clock igr is that of MrBayes 3.2.7, in which a rate varies less on a longer branch. Later versions give the name to another.");
            }
            return new Partition.Clock("igr", Priors.parameter(divisions.get(key, part), "fixed exponential uniform"));
        }
        if (kind.equals("iln")) {
            // Its variance is that of the rates, whose mean is 1.
            Quantity variance = Priors.parameter(divisions.get("ilnvarpr", part), "fixed exponential uniform");
            return new Partition.Clock(
                    "lognormal",
                    variance.isEstimated()
                            ? Quantity.estimated(
                                    "ilnvar",
                                    Distribution.foreign(
                                            "on the variance of the rates, while Varve's is on the SD of their logs"))
                            : Quantity.fixed(Distribution.sdLog(1, Math.sqrt(variance.value()))));
        }
        String ours = kind.matches("tk02|bm") ? "autocorrelated" : "lognormal";
        findings.change("The clock clockvarpr=" + kind + " is not carried over. Varve's " + ours
                + " clock, with its default prior on sigma, takes its place.");
        return new Partition.Clock(ours, null);
    }
}
