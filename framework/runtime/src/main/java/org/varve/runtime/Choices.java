package org.varve.runtime;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.density.DensityFamily;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.format.HessianFormat;
import org.varve.api.format.TableFormat;
import org.varve.api.format.TreeFormat;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.ClockModel;
import org.varve.api.model.SubstitutionModel;
import org.varve.api.model.TreePrior;
import org.varve.api.sampling.Executor;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.host.Services;
import org.varve.runs.RunOptions;
import org.varve.text.Spelling;

/** Checks the providers that {@code --use} names against those that are installed. */
final class Choices {
    /** The services of which one job may use many providers, and what chooses among those. */
    private static final Map<Class<? extends Provider>, String> CHOSEN_ELSEWHERE = Map.ofEntries(
            Map.entry(Command.class, "the command's name"),
            Map.entry(AlignmentFormat.class, "the file's content"),
            Map.entry(TreeFormat.class, "the file's content"),
            Map.entry(TableFormat.class, "the file's content"),
            Map.entry(HessianFormat.class, "the file's content"),
            Map.entry(DensityFamily.class, "its name in a density"),
            Map.entry(SubstitutionModel.class, "model.substitution"),
            Map.entry(ClockModel.class, "model.clock"),
            Map.entry(TreePrior.class, "model.tree_prior"),
            Map.entry(LikelihoodBackend.class, "--backend"),
            Map.entry(Executor.class, "--executor"),
            Map.entry(EvidenceEstimator.class, "the --method of 'evidence'"));

    private Choices() {}

    /** Whether {@code --use} chooses this service's provider. */
    static boolean isOpenTo(Class<? extends Provider> service) {
        return !CHOSEN_ELSEWHERE.containsKey(service);
    }

    /** The arguments, with each service and provider in {@code --use} spelt as it spells itself. */
    static Arguments check(Arguments arguments, Job job) {
        Map<String, String> choices = new TreeMap<>();
        for (Map.Entry<String, String> choice : arguments.all(RunOptions.USE)) {
            RunOptions.USE
                    .location()
                    .blame(() -> add(choices, Services.named(choice.getKey()), choice.getValue(), job));
        }
        return RunOptions.withChoices(arguments, choices);
    }

    private static String add(Map<String, String> choices, Class<? extends Provider> service, String name, Job job) {
        String kind = service.getSimpleName();
        if (!isOpenTo(service)) {
            throw new InputException(
                    "Each " + kind + " is chosen by " + CHOSEN_ELSEWHERE.get(service) + ".",
                    "Leave it out of --use, which chooses among "
                            + Services.ALL.stream()
                                    .filter(Choices::isOpenTo)
                                    .map(Class::getSimpleName)
                                    .collect(Collectors.joining(", "))
                            + ".");
        }
        List<String> names = job.installed(service).stream().map(Provider::name).toList();
        String found = names.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "There is no " + kind + " named " + Spelling.quote(name) + ".", Spelling.suggest(name, names)));
        if (!choices.computeIfAbsent(kind, key -> found).equals(found)) {
            throw new InputException("A job has one " + kind + ", and two are named.", "Keep one of them.");
        }
        return found;
    }
}
