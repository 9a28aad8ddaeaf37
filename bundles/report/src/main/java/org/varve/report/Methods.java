package org.varve.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.Citation;
import org.varve.api.format.HessianFormat;
import org.varve.api.model.ClockModel;
import org.varve.api.model.TreePrior;
import org.varve.text.Numbers;

/** The model of a run, in sentences for a paper. */
final class Methods {
    private static final Citation RANK_RHAT = new Citation("Vehtari et al. 2021", "Bayesian Analysis 16: 667–718");

    private static final Citation RELATIVE_AGES =
            new Citation("Szöllősi et al. 2022", "Systematic Biology 71: 797–809");

    /** The stopping rule does not wait for so many categories. */
    private static final Pattern MANY_FREE_RATES = Pattern.compile("(?i)\\+R(?:[5-9]|\\d\\d)(?![\\d{])");

    private Methods() {}

    static List<String> of(Map<?, ?> manifest, Citations citations) {
        List<String> sentences = new ArrayList<>();
        String version = Page.list(manifest, "providers").stream()
                .map(provider -> (Map<?, ?>) provider)
                .filter(provider -> "Command".equals(provider.get("service")))
                .map(provider -> " " + provider.get("version"))
                .findFirst()
                .orElse("");
        sentences.add("We used Varve" + version
                + (manifest.containsKey("seed") ? ", with the seed " + manifest.get("seed") : "") + ".");
        List<?> analyses =
                manifest.containsKey("settings") ? List.of(manifest.get("settings")) : Page.list(manifest, "analyses");
        for (int i = 0; i < analyses.size(); i++) {
            sentences.add((analyses.size() > 1 ? "Analysis " + (i + 1) + ": " : "")
                    + model((Map<?, ?>) analyses.get(i), citations));
        }
        Map<?, ?> options = Page.map(manifest, "options");
        if (!options.isEmpty()) {
            sentences.add(options.get("chains") + " chains"
                    + (options.get("heated") instanceof Integer heated && heated > 0
                            ? ", each with " + heated + " heated ones,"
                            : "")
                    + " ran from different starts"
                    + ("converged".equals(manifest.get("status")) ? " until" : ", but were stopped before")
                    + (analyses.stream().anyMatch(settings -> hasFossils((Map<?, ?>) settings))
                            ? " every age of a named node or of living taxa, every parameter"
                            : " every age, parameter")
                    + (MANY_FREE_RATES
                                    .matcher(String.valueOf(
                                            Page.map(manifest, "settings").get("partitions")))
                                    .find()
                            ? " (but for single categories of free rates)"
                            : "")
                    + " and the log likelihood had an effective sample size of at least "
                    + options.get("ess") + " and an R-hat of at most " + options.get("rhat")
                    + citations.of(List.of(RANK_RHAT))
                    + (options.containsKey("split_difference")
                            ? ", and clade frequencies differed by at most " + options.get("split_difference")
                                    + " on average"
                            : "")
                    + "." + reached(Page.map(manifest, "result")));
        }
        return sentences;
    }

    private static String reached(Map<?, ?> result) {
        if (!(result.get("lowest_ess") instanceof Number ess && result.get("highest_rhat") instanceof Number rhat)) {
            return "";
        }
        return " That gave " + result.get("draws")
                + (Boolean.FALSE.equals(result.get("warm_up_finished")) ? " draws, all of them in" : " draws after")
                + " warm-up, whose lowest effective sample size was " + ess.longValue()
                + " and whose highest R-hat was "
                + Numbers.fixed(rhat.doubleValue(), 3) + ".";
    }

    /** The substitution models, each with the partitions that have it if those differ. */
    private static String substitution(List<?> partitions, Citations citations) {
        Map<String, List<String>> byModel = new LinkedHashMap<>();
        partitions.stream()
                .map(partition -> (Map<?, ?>) partition)
                .forEach(partition -> byModel.computeIfAbsent(
                                String.valueOf(partition.get("substitution")), model -> new ArrayList<>())
                        .add(String.valueOf(partition.get("name"))));
        return byModel.entrySet().stream()
                .map(model -> model.getKey() + " model"
                        + citations.ofModel(model.getKey())
                        + (byModel.size() > 1 ? " for " + String.join(", ", model.getValue()) : ""))
                .collect(Collectors.joining("; the "));
    }

    /** Each prior in full. One that all partitions have is listed once, and frequencies that were counted, or are the model's own, are no prior. */
    static List<String> priors(Map<?, ?> settings) {
        Map<String, Map<String, String>> byParameter = new LinkedHashMap<>();
        Page.map(settings, "priors")
                .forEach((name, prior) -> byParameter
                        .computeIfAbsent(name.toString().replaceFirst("\\(.*", ""), key -> new LinkedHashMap<>())
                        .put(name.toString(), prior.toString()));
        List<String> priors = new ArrayList<>();
        byParameter.forEach((parameter, own) -> {
            if (parameter.matches("frequencies|profile_weights")) {
                own.values().removeIf(prior -> prior.startsWith("fixed at"));
            }
            if (!own.isEmpty()) {
                boolean shared = Set.copyOf(own.values()).size() == 1;
                own.entrySet().stream()
                        .limit(shared ? 1 : own.size())
                        .forEach(prior -> priors.add(parameter.replace('_', ' ')
                                + (shared ? "" : prior.getKey().substring(parameter.length())) + ", "
                                + prior.getValue()));
            }
        });
        return priors;
    }

    private static String relativeAges(List<?> pairs, Citations citations) {
        return pairs.isEmpty()
                ? ""
                : pairs.stream()
                        .map(pair -> ((List<?>) pair).get(0) + " older than " + ((List<?>) pair).get(1))
                        .collect(Collectors.joining(
                                "; ", " Relative ages" + citations.of(List.of(RELATIVE_AGES)) + " held ", "."));
    }

    private static Stream<Map<?, ?>> ofMorphology(List<?> partitions) {
        return partitions.stream()
                .<Map<?, ?>>map(partition -> (Map<?, ?>) partition)
                .filter(partition -> "morphology".equals(partition.get("alphabet")));
    }

    private static String data(Map<?, ?> settings, List<?> partitions) {
        long characters = ofMorphology(partitions)
                .mapToLong(partition -> partition.get("sites") instanceof Number count ? count.longValue() : 0)
                .sum();
        long sites = (settings.get("sites") instanceof Number all ? all.longValue() : 0) - characters;
        return characters == 0
                ? sites + " sites"
                : (sites == 0 ? "" : sites + " sites and ") + characters + " morphological characters";
    }

    private static String morphology(List<?> partitions) {
        long ordered = ofMorphology(partitions)
                .mapToLong(partition -> partition.get("ordered") instanceof Number count ? count.longValue() : 0)
                .sum();
        return ofMorphology(partitions).findAny().isEmpty()
                ? ""
                : " Each character had as many states as its highest symbol implies, and "
                        + (ordered == 0 ? "none was" : ordered == 1 ? "1 was" : ordered + " were")
                        + " ordered. Polymorphic cells counted as uncertain, and inapplicable ones as missing.";
    }

    private static List<Map<?, ?>> datedTips(Map<?, ?> settings) {
        return Page.list(settings, "tips").stream()
                .<Map<?, ?>>map(tip -> (Map<?, ?>) tip)
                .filter(tip -> !(tip.get("max") instanceof Number max && max.doubleValue() == 0))
                .toList();
    }

    private static boolean hasFossils(Map<?, ?> settings) {
        return settings.containsKey("epochs") && !datedTips(settings).isEmpty();
    }

    /** The tips with ages, and the process that left them. */
    private static String tips(Map<?, ?> settings) {
        List<Map<?, ?>> dated = datedTips(settings);
        long uncertain = dated.stream()
                .filter(tip -> !Objects.equals(tip.get("min"), tip.get("max")))
                .count();
        long placed =
                dated.stream().filter(tip -> !"".equals(tip.get("within"))).count();
        String text = dated.isEmpty()
                ? ""
                : " "
                        + (hasFossils(settings)
                                ? "Fossils, which could be ancestors of other tips, were "
                                : "Ages were given to ")
                        + dated.size() + " of the tips"
                        + (uncertain == 0 ? "" : "; the ages of " + uncertain + " were estimated within their priors")
                        + (placed == 0 ? "" : "; " + placed + (placed == 1 ? " was" : " were") + " held to a clade")
                        + ".";
        if (!settings.containsKey("epochs")) {
            return text;
        }
        List<?> epochs = Page.list(settings, "epochs");
        return text + " The process was conditioned on "
                + (Page.map(settings, "priors").containsKey(TreePrior.ORIGIN) ? "its origin" : "the root's age")
                + " and on leaving a " + ("living".equals(settings.get("condition")) ? "living sample" : "sample")
                + ", and its rates "
                + (epochs.isEmpty()
                        ? "were constant."
                        : "could shift at the ages " + names(epochs).replaceAll("\\.0(?!\\d)", "") + ".");
    }

    private static String names(List<?> list) {
        return list.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private static String model(Map<?, ?> settings, Citations citations) {
        List<?> partitions = Page.list(settings, "partitions");
        List<?> calibrations = Page.list(settings, "calibrations");
        boolean dated = settings.containsKey("tree_prior");
        StringBuilder text = new StringBuilder((dated ? "Divergence times" : "Unrooted trees") + " of "
                + settings.get("taxa") + " taxa were estimated "
                + (Boolean.TRUE.equals(settings.get("fixed_backbone")) && "inferred".equals(settings.get("topology"))
                        ? "on a fixed topology, to which the tips that it lacks could attach"
                        : "inferred".equals(settings.get("topology"))
                                ? "with the topology inferred"
                                : "on a fixed topology"));
        text.append(
                settings.get("constraints") instanceof String constraints && !constraints.isEmpty()
                        ? ", under the constraints " + constraints
                        : "");
        if ("none".equals(settings.get("likelihood"))) {
            text.append(", from the prior alone.");
        } else if (partitions.isEmpty()) {
            text.append(", on a given approximation of the likelihood" + citations.ofUsed(HessianFormat.class) + ".");
        } else {
            text.append(", from " + data(settings, partitions)
                    + (partitions.size() > 1
                            ? " in " + partitions.size() + " partitions with their own parameters"
                                    + (settings.get("linked") instanceof List<?> linked
                                            ? " but for " + names(linked).replace('_', ' ') + ", which they shared,"
                                            : ",")
                            : "")
                    + " under the " + substitution(partitions, citations) + ", with the " + settings.get("likelihood")
                    + " likelihood." + morphology(partitions)
                    + (settings.containsKey("models_chosen_by")
                            ? " Models that we did not name were chosen by " + settings.get("models_chosen_by") + "."
                            : ""));
        }
        if (settings.get("clocks") instanceof Integer clocks && clocks > 0) {
            text.append(" The clock was " + settings.get("clock")
                    + citations.of(ClockModel.class, String.valueOf(settings.get("clock")))
                    + (settings.get("partitions_of_clocks") instanceof Map<?, ?> owned
                            ? owned.values().stream()
                                    .map(own -> "one for " + names((List<?>) own))
                                    .collect(Collectors.joining("; ", ", with ", "."))
                            : clocks > 1 ? ", with one for each partition." : "."));
        }
        if (dated) {
            text.append(" Ages had the " + settings.get("tree_prior") + " prior"
                    + (settings.get("sampling") instanceof String sampling && !sampling.isEmpty()
                            ? " with " + sampling + " sampling"
                            : "")
                    + citations.of(
                            TreePrior.class,
                            String.valueOf(settings.get("tree_prior")).split("\\(", 2)[0]) + ", and "
                    + (calibrations.isEmpty() ? "no" : calibrations.size())
                    + (calibrations.size() == 1 ? " calibration." : " calibrations."));
            text.append(tips(settings));
            text.append(relativeAges(Page.list(settings, "older"), citations));
        }
        List<String> priors = priors(settings);
        return text + (priors.isEmpty() ? "" : " The priors were: " + String.join("; ", priors) + ".");
    }
}
