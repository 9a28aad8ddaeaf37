package org.varve.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.expression.Call;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.density.Range;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.Tips;
import org.varve.api.model.TreePrior;
import org.varve.runs.Providers;
import org.varve.text.Numbers;

/** Chooses an analysis's tree prior, fits it to the tips, the epochs and the sampling, and gives its parameters their priors. */
final class TreePriorChoice {
    private static final Pattern OF_EPOCH = Pattern.compile("(.+)(_\\d+)");

    final TreePrior prior;
    final List<ModelParameter> parameters;

    private final Settings settings;
    private final TreePrior.Design design;

    TreePriorChoice(Settings settings, LabelledTree tree, Tips tips, boolean tied, PriorBinder priors, Job job) {
        this.settings = settings;
        Setting setting = setting(settings, tips);
        Call call = setting.parse(Call::parse);
        boolean kernel = call.name().equals("conditional")
                || (call.name().equals("multiplicative") && !job.inputs().followsFormatOne());
        if (settings.has(Settings.CONTROL_FILE) && kernel && tied && tips.isEmpty()) {
            job.notice(
                    "With tied nodes, MCMCTree's prior on ages is the calibrations alone, and BDparas is not used, with c or with m.");
            call = Call.parse("flat");
        }
        Call chosen = call;
        design = new TreePrior.Design(
                tree.topology,
                !tree.isExample,
                tips,
                epochs(),
                settings.has(Settings.ORIGIN) || names(call, TreePrior.ORIGIN),
                settings.get(Settings.CONDITION, "sample")
                        .choice("sample", "living")
                        .equals("living"));
        TreePrior named =
                setting.location().blame(() -> Providers.named(job, TreePrior.class, chosen.name(), "tree prior"));
        prior = withSampling(setting.location().blame(() -> throughTime(named)), chosen);
        parameters = setting.location().blame(() -> bindTreePrior(prior, chosen, priors));
        requirePossible(setting);
    }

    private static Setting setting(Settings settings, Tips tips) {
        return settings.get("model.tree_prior", tips.fossils().isEmpty() ? "birth-death" : "fossilized");
    }

    private static boolean names(Call call, String parameter) {
        return call.arguments().stream().anyMatch(argument -> parameter.equals(argument.name()));
    }

    private int living() {
        return design.tips().living(design.topology().tips()).cardinality();
    }

    /** The ages at which rates may shift, rising. */
    private List<Double> epochs() {
        return settings.find(Settings.EPOCHS)
                .map(setting -> setting.location()
                        .blame(() -> setting.values().stream()
                                .flatMap(Pattern.compile("[\\s;\\[\\]]+|,")::splitAsStream)
                                .filter(word -> !word.isEmpty())
                                .map(Numbers::parsePositive)
                                .sorted()
                                .distinct()
                                .toList()))
                .orElse(List.of());
    }

    private TreePrior throughTime(TreePrior named) {
        Optional<TreePrior> fitted = named.through(design);
        if (fitted.isEmpty()
                && !(design.tips().fossils().isEmpty() && design.epochs().isEmpty())) {
            throw new InputException(
                    "The " + named.name() + " prior has no "
                            + (design.epochs().isEmpty() ? "tips with ages." : "epochs."),
                    "Use tree_prior = \"fossilized\".");
        }
        return fitted.orElse(named);
    }

    /** Refuses fixed values under which the tips could not have been sampled. */
    private void requirePossible(Setting setting) {
        if (design.givenLiving() && (!prior.hasSampledAncestors() || living() == 0)) {
            throw settings.get(Settings.CONDITION, "")
                    .location()
                    .error(
                            "Only the fossilized prior, with living tips, can be conditioned on a living sample.",
                            "Remove condition.");
        }
        for (ModelParameter parameter : parameters) {
            boolean fraction = parameter.name().equals(TreePrior.SAMPLING_FRACTION);
            boolean needed = fraction
                    ? !prior.hasSampledAncestors()
                            || isDiversified()
                            || design.givenLiving()
                            || design.tips().fossils().isEmpty()
                    : prior.hasSampledAncestors()
                            && design.epochs().isEmpty()
                            && !design.tips().fossils().isEmpty();
            if (needed && parameter.prior() instanceof Prior.Fixed fixed && fixed.values()[0] == 0) {
                throw settings.find("priors." + parameter.name())
                        .orElse(setting)
                        .location()
                        .error(
                                parameter.name() + " cannot be 0"
                                        + (fraction ? "." : ": the process would leave no fossil."),
                                "Give a value above 0 and " + (fraction ? "at most 1." : "below 1."));
            }
        }
    }

    private boolean isDiversified() {
        return settings.get("model.sampling", "random")
                .choice("random", "diversified")
                .equals("diversified");
    }

    /** The default prior learns how sparse the sample is. One that is named takes it for complete, unless the analysis says otherwise. */
    private TreePrior withSampling(TreePrior named, Call call) {
        Optional<Setting> scheme = settings.find("model.sampling");
        boolean byDefault = living() >= TreePrior.FEWEST_TAXA_TO_LEARN_SAMPLING
                && !settings.has("model.tree_prior")
                && !settings.get(AnalysisRequest.DEFAULTS, "").text().equals("1");
        boolean given =
                settings.has("priors." + TreePrior.SAMPLING_FRACTION) || names(call, TreePrior.SAMPLING_FRACTION);
        if (!byDefault && !given && (scheme.isEmpty() || (living() == 0 && !isDiversified()))) {
            return named;
        }
        boolean diversified = isDiversified();
        Optional<TreePrior> incomplete =
                named.incomplete(diversified ? TreePrior.Sampling.DIVERSIFIED : TreePrior.Sampling.RANDOM);
        if (incomplete.isEmpty() && diversified) {
            throw scheme.orElseThrow()
                    .location()
                    .error(
                            "The " + named.name() + " prior has no diversified sampling"
                                    + (living() == 0 ? " without living taxa." : "."),
                            living() == 0
                                    ? "Remove sampling."
                                    : "Use tree_prior = \"birth-death\", or remove sampling.");
        }
        return incomplete.orElse(named);
    }

    private List<ModelParameter> bindTreePrior(TreePrior treePrior, Call call, PriorBinder priors) {
        List<String> names =
                treePrior.parameters().stream().map(ParameterDeclaration::name).toList();
        Map<String, Range> given = call.bind(names);
        List<ModelParameter> parameters = new ArrayList<>();
        for (ParameterDeclaration declared : treePrior.parameters()) {
            Range range = given.get(declared.name());
            boolean mustBeGiven = declared.defaultPrior() == null;
            if (range == null && mustBeGiven) {
                throw new InputException(
                        treePrior.name() + " needs " + declared.name() + ".",
                        "Write " + treePrior.name() + "(" + String.join("=..., ", names) + "=...).");
            }
            if (range != null) {
                double value = Call.number(declared.name(), range);
                boolean unit = declared.domain() == Domain.UNIT;
                // A kernel's constants may lie on their bounds; a process's own parameters may not.
                if (value < 0
                        || (unit && value > 1)
                        || (!mustBeGiven
                                && value == (unit ? 1 : 0)
                                && !declared.name().equals(TreePrior.SAMPLING_FRACTION))) {
                    throw new InputException(
                            declared.name() + " cannot be " + Numbers.exact(value) + ".",
                            unit ? "Give a value between 0 and 1." : "Give a positive value.");
                }
            }
            parameters.add(bind(declared, range == null ? null : new double[] {range.min()}, priors));
        }
        return parameters;
    }

    /** An epoch's parameter has the prior that is given for all epochs, unless it has one of its own. */
    private ModelParameter bind(ParameterDeclaration declared, double @Nullable [] fixed, PriorBinder priors) {
        Matcher epoch = OF_EPOCH.matcher(declared.name());
        if (design.epochs().isEmpty() || !epoch.matches() || settings.has("priors." + declared.name())) {
            return priors.bind(declared, "", fixed);
        }
        return priors.bind(
                new ParameterDeclaration(
                        epoch.group(1), declared.domain(), List.of(), declared.timePower(), declared.defaultPrior()),
                epoch.group(2),
                fixed);
    }
}
