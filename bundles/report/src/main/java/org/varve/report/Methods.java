package org.varve.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
                    + " every age, parameter and the log likelihood had an effective sample size of "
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

    private static String names(List<?> list) {
        return list.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private static String model(Map<?, ?> settings, Citations citations) {
        List<?> partitions = Page.list(settings, "partitions");
        List<?> calibrations = Page.list(settings, "calibrations");
        boolean dated = settings.containsKey("tree_prior");
        StringBuilder text = new StringBuilder((dated ? "Divergence times" : "Unrooted trees") + " of "
                + settings.get("taxa") + " taxa were estimated "
                + ("inferred".equals(settings.get("topology")) ? "with the topology inferred" : "on a fixed topology"));
        text.append(
                settings.get("constraints") instanceof String constraints && !constraints.isEmpty()
                        ? ", under the constraints " + constraints
                        : "");
        if ("none".equals(settings.get("likelihood"))) {
            text.append(", from the prior alone.");
        } else if (partitions.isEmpty()) {
            text.append(", on a given approximation of the likelihood" + citations.ofUsed(HessianFormat.class) + ".");
        } else {
            text.append(", from " + settings.get("sites") + " sites"
                    + (partitions.size() > 1
                            ? " in " + partitions.size() + " partitions with their own parameters"
                                    + (settings.get("linked") instanceof List<?> linked
                                            ? " but for " + names(linked).replace('_', ' ') + ", which they shared,"
                                            : ",")
                            : "")
                    + " under the " + substitution(partitions, citations) + ", with the " + settings.get("likelihood")
                    + " likelihood."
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
            text.append(relativeAges(Page.list(settings, "older"), citations));
        }
        List<String> priors = priors(settings);
        return text + (priors.isEmpty() ? "" : " The priors were: " + String.join("; ", priors) + ".");
    }
}
