package org.varve.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.expression.Call;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.density.Range;
import org.varve.api.model.Branches;
import org.varve.api.model.ClockModel;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.SubstitutionModel;
import org.varve.api.model.TreePrior;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Gives each parameter its prior: the user's, or else its default on the analysis's time scale. */
final class PriorBinder {
    static final double USUAL_DEPTH = 0.2;

    /** Root-to-tip distances of real alignments lie within about two of these standard deviations of the usual one. */
    static final ParameterDeclaration CLOCK_RATE = new ParameterDeclaration(
            "clock_rate",
            Domain.POSITIVE,
            List.of(),
            -1,
            (timeScale, taxa) ->
                    "lognormal(meanlog=" + Numbers.rounded(Math.log(USUAL_DEPTH / timeScale), 12) + ", sdlog=2)");

    private static final ParameterDeclaration BRANCH_LENGTH =
            new ParameterDeclaration("branch_length", Domain.POSITIVE, List.of(), 0, null);
    private static final String SIGMA = "clock_sigma";
    private static final String VARIANCE = "clock_variance";
    private static final List<String> OTHER_KEYS = List.of(
            "clock_rate",
            "clock_rate_shares",
            VARIANCE,
            VARIANCE + "_shares",
            "partition_rates",
            "frequencies",
            "invariant",
            "rate_weights",
            "free_rates",
            "profile_weights",
            "alpha",
            "branch_length",
            TreePrior.SAMPLING_FRACTION);

    private final Map<String, Setting> given;
    private final Set<String> used = new HashSet<>(Set.of("time_scale"));
    private final Settings settings;
    private final DensityBuilder densities;
    private final double timeScale;
    private final int taxa;

    PriorBinder(Settings settings, DensityBuilder densities, double timeScale, int taxa) {
        this.settings = settings;
        this.densities = densities;
        this.timeScale = timeScale;
        this.taxa = taxa;
        given = settings.table("priors");
    }

    /** A parameter of which the model has one, or one per partition; {@code suffix} then names the partition. */
    ModelParameter bind(ParameterDeclaration declared, String suffix, double @Nullable [] fixed) {
        return bind(declared, suffix, fixed, Optional.empty());
    }

    /** The same, with the prior that a partition has for itself. */
    ModelParameter bind(
            ParameterDeclaration declared, String suffix, double @Nullable [] fixed, Optional<Setting> own) {
        Prior prior = fixed == null
                ? own.map(setting -> prior(declared, setting)).orElseGet(() -> prior(declared))
                : new Prior.Fixed(
                        fixed,
                        "fixed at "
                                + Arrays.stream(fixed)
                                        .mapToObj(value -> Numbers.rounded(value, 6))
                                        .collect(Collectors.joining(", ")));
        List<String> columns = declared.components().isEmpty()
                ? List.of(declared.name() + suffix)
                : declared.components().stream()
                        .map(component -> declared.name() + "_" + component + suffix)
                        .toList();
        return new ModelParameter(declared.name() + suffix, columns, declared.domain(), declared.timePower(), prior);
    }

    /** A clock's parameter, where {@code own} has a prior for some of the clocks. The others then each have the common one. */
    ModelParameter bindEachClock(ParameterDeclaration declared, List<String> suffixes, List<Optional<Setting>> own) {
        Setting first = own.stream().flatMap(Optional::stream).findFirst().orElse(null);
        if (first == null) {
            return bindAcrossClocks(declared, suffixes);
        }
        List<Prior> each = own.stream()
                .map(one -> one.map(setting -> prior(declared, setting)).orElseGet(() -> prior(declared)))
                .toList();
        double[] values = each.stream()
                .filter(Prior.Fixed.class::isInstance)
                .mapToDouble(prior -> ((Prior.Fixed) prior).values()[0])
                .toArray();
        if (values.length > 0 && values.length < each.size()) {
            throw first.location()
                    .error(
                            declared.name() + " is fixed on some clocks, and estimated on others.",
                            "Give every clock a number, or every clock a density. A narrow one can stand for a number.");
        }
        String text = IntStream.range(0, each.size())
                .mapToObj(clock -> (each.get(clock).text() + " " + suffixes.get(clock)).strip())
                .collect(Collectors.joining("; "));
        return ofClocks(
                declared,
                suffixes,
                values.length > 0
                        ? new Prior.Fixed(values, text)
                        : new Prior.Separate(
                                each.stream()
                                        .map(prior -> ((Prior.Independent) prior).density())
                                        .toList(),
                                text));
    }

    /**
     * A clock's parameter, with one component per clock. The prior on the rate is on the clocks' average: with one
     * on each, their average would be known ever more exactly as clocks are added (dos Reis et al. 2014).
     */
    ModelParameter bindAcrossClocks(ParameterDeclaration declared, List<String> suffixes) {
        String name = declared.name();
        boolean squared = name.equals(SIGMA)
                && given.containsKey(VARIANCE)
                && !(given.containsKey(SIGMA) && settings.has(Settings.CONTROL_FILE));
        if (squared && given.containsKey(SIGMA)) {
            throw setting(VARIANCE, "")
                    .location()
                    .error(
                            "Both clock_sigma and clock_variance have a prior.",
                            "Keep one: the variance is the square of sigma.");
        }
        Prior prior = prior(
                squared
                        ? new ParameterDeclaration(VARIANCE, Domain.POSITIVE, List.of(), 0, declared.defaultPrior())
                        : declared);
        if (prior instanceof Prior.Fixed fixed) {
            double value = squared ? Math.sqrt(fixed.values()[0]) : fixed.values()[0];
            prior = new Prior.Fixed(
                    suffixes.stream().mapToDouble(suffix -> value).toArray(), "fixed at " + Numbers.exact(value));
        } else if (prior instanceof Prior.Independent each && (squared || declared.equals(CLOCK_RATE))) {
            double concentration = setting((squared ? VARIANCE : name) + "_shares", "dirichlet(1)")
                    .parse(text -> concentrations(text, 1))[0];
            String across = suffixes.size() == 1
                    ? ""
                    : " on average, with shares dirichlet(" + Numbers.exact(concentration) + ")";
            prior = new Prior.AverageAndShares(
                    each.density(), concentration, squared, (squared ? "its square is " : "") + each.text() + across);
        }
        return ofClocks(declared, suffixes, prior);
    }

    private static ModelParameter ofClocks(ParameterDeclaration declared, List<String> suffixes, Prior prior) {
        String name = declared.name();
        return new ModelParameter(
                name,
                suffixes.stream().map(suffix -> name + suffix).toList(),
                declared.domain(),
                declared.timePower(),
                prior);
    }

    /** By default, MrBayes's diffuse prior on the tree's length, which unlike one on each branch does not grow with the taxa. */
    Branches unrootedBranches() {
        return setting(BRANCH_LENGTH.name(), "gamma_dirichlet()").parse(text -> {
            if (!text.strip().matches("(?is)gamma[-_]?dirichlet\\b.*")) {
                Prior.Independent each = density(BRANCH_LENGTH, text);
                return new Branches.Independent(each.density(), each.text());
            }
            List<String> names = List.of("shape", "rate", "concentration", "ratio");
            Map<String, Range> values = Call.parse(text).bind(names);
            double[] all = names.stream()
                    .mapToDouble(name -> values.containsKey(name)
                            ? Call.number(name, values.get(name))
                            : name.equals("rate") ? 0.1 : 1)
                    .toArray();
            if (Arrays.stream(all).anyMatch(value -> value <= 0)) {
                throw new InputException(
                        "gamma_dirichlet has a value that is not above 0.",
                        "Give positive values for: " + String.join(", ", names) + ".");
            }
            return new Branches.GammaDirichlet(
                    all[0],
                    all[1],
                    all[2],
                    all[3],
                    IntStream.range(0, all.length)
                            .mapToObj(i -> names.get(i) + "=" + Numbers.exact(all[i]))
                            .collect(Collectors.joining(", ", "gamma_dirichlet(", ")")));
        });
    }

    private Setting setting(String name, String fallback) {
        used.add(name);
        return settings.get("priors." + name, fallback);
    }

    private Prior prior(ParameterDeclaration declared) {
        return prior(
                declared,
                setting(declared.name(), requireNonNull(declared.defaultPrior()).expression(timeScale, taxa)));
    }

    private Prior prior(ParameterDeclaration declared, Setting setting) {
        return setting.parse(text -> {
            if (declared.domain() == Domain.SIMPLEX) {
                double[] concentrations = concentrations(text, declared.size());
                return new Prior.Dirichlet(concentrations, text);
            }
            return Numbers.isNumber(text.strip()) ? fixed(declared, Numbers.parse(text)) : density(declared, text);
        });
    }

    private static Prior fixed(ParameterDeclaration declared, double value) {
        boolean unit = declared.domain() == Domain.UNIT;
        // Every species may be sampled. Whether none may be depends on the tips.
        boolean fraction = declared.name().equals(TreePrior.SAMPLING_FRACTION);
        if ((unit && !fraction) ? value < 0 || value >= 1 : fraction ? value < 0 || value > 1 : value <= 0) {
            throw new InputException(
                    declared.name() + " cannot be " + Numbers.exact(value) + ".",
                    "Give a value " + (fraction ? "above 0 and at most 1." : unit ? "from 0 to below 1." : "above 0."));
        }
        return new Prior.Fixed(new double[] {value}, "fixed at " + Numbers.exact(value));
    }

    private Prior.Independent density(ParameterDeclaration declared, String text) {
        DensityBuilder.Built built = densities.build(text);
        boolean unit = declared.domain() == Domain.UNIT;
        if ((unit ? built.density().cdf(1) : 1) - built.density().cdf(0) < 1e-6) {
            throw new InputException(
                    "The prior " + built.text() + " allows no value that " + declared.name() + " can take.",
                    "Give a density " + (unit ? "between 0 and 1." : "above 0."));
        }
        return new Prior.Independent(built.density(), built.text());
    }

    private static double[] concentrations(String text, int size) {
        Call call = Call.parse(text);
        double[] values = call.arguments().stream()
                .mapToDouble(argument -> Call.number("A concentration", argument.value()))
                .toArray();
        if (!call.name().equalsIgnoreCase("dirichlet")
                || (values.length != 1 && values.length != size)
                || Arrays.stream(values).anyMatch(value -> value <= 0)) {
            throw new InputException(
                    Spelling.quote(text) + " is no prior for shares of a whole.",
                    "Write dirichlet(1), with one positive number" + (size > 1 ? " or " + size + " of them." : "."));
        }
        return IntStream.range(0, size)
                .mapToDouble(k -> values[k % values.length])
                .toArray();
    }

    /** Refuses a key that no installed model has, and says which of the others this model does not use. */
    void checkUnused(Job job) {
        List<String> unused =
                given.keySet().stream().filter(key -> !used.contains(key)).toList();
        if (unused.isEmpty()
                || (settings.has(Settings.CONTROL_FILE)
                        && unused.stream()
                                .allMatch(key -> settings.location()
                                        .file()
                                        .equals(setting(key, "").location().file())))) {
            return;
        }
        Set<String> known = new TreeSet<>(OTHER_KEYS);
        Stream.of(
                        job.installed(SubstitutionModel.class).stream().map(SubstitutionModel::parameters),
                        job.installed(ClockModel.class).stream().map(ClockModel::parameters),
                        job.installed(TreePrior.class).stream().map(TreePrior::parameters))
                .flatMap(lists -> lists.flatMap(List::stream))
                .filter(declared -> declared.defaultPrior() != null)
                .forEach(declared -> known.add(declared.name()));
        for (String key : unused) {
            if (!known.contains(key)) {
                throw setting(key, "")
                        .location()
                        .error(
                                "There is no parameter named " + Spelling.quote(key) + ".",
                                Spelling.suggest(key, known));
            }
        }
        job.notice("This model has no free " + Spelling.list(unused) + ", so the prior given for it is not used.");
    }
}
