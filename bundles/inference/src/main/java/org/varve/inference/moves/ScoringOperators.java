package org.varve.inference.moves;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SiteModel;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.Scores;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;

/** Lists the {@link ScoringMove}s of the models that have free rates. */
final class ScoringOperators {
    /** The share of the scoring moves that are kept for free rates that the surrogate moves, and that reach its tails. */
    private static final double SCORING_IN_CASE = 0.05;

    private final Operators list;
    private final ChainState state;
    private final Model model;
    private final ParameterSpace space;
    private final Links links;

    ScoringOperators(Operators list) {
        this.list = list;
        state = list.state;
        model = list.model;
        space = state.space;
        links = new Links(model);
    }

    /** One for each partition's own parameters, and one for the linked ones of those that lead with them. */
    void addAll(ExactLikelihood exact, Set<ModelParameter> exactOnly) {
        for (int index = 0; index < model.partitions().size(); index++) {
            int partition = index;
            SiteModel sites = model.partitions().get(partition).model();
            // A jump's parameters come first, and one of them is a label.
            sites.parameters().stream()
                    .skip(sites.jump().isPresent() ? 2 : 0)
                    .filter(parameter -> !sites.freeRates().isEmpty()
                            && parameter.isFree()
                            && links.leads(partition, parameter)
                            && !sites.profileWeights().equals(Optional.of(parameter)))
                    .collect(Collectors.groupingBy(links::holders, LinkedHashMap::new, Collectors.toList()))
                    .forEach((holders, parameters) -> {
                        // A step of the rates alone costs a few likelihoods, and each other coordinate adds two.
                        List<ModelParameter> rates = parameters.stream()
                                .filter(sites.freeRates()::contains)
                                .toList();
                        int categories = rates.stream()
                                .mapToInt(ModelParameter::size)
                                .max()
                                .orElse(0);
                        double share =
                                rates.isEmpty() || rates.stream().anyMatch(exactOnly::contains) ? 1 : SCORING_IN_CASE;
                        addScoring(
                                exact,
                                "free rates by their scores",
                                holders,
                                rates,
                                share * Math.min(4, categories - 1));
                        if (rates.size() < parameters.size()) {
                            addScoring(
                                    exact, "free rates and the matrix by their scores", holders, parameters, share / 2);
                        }
                    });
        }
    }

    private void addScoring(
            ExactLikelihood exact, String kind, List<Integer> holders, List<ModelParameter> parameters, double weight) {
        int[] partitions = holders.stream().mapToInt(Integer::intValue).toArray();
        if (parameters.isEmpty()
                || holders.stream()
                        .anyMatch(
                                holder -> model.partitions().get(holder).model().kind() == ProcessKind.MORPHOLOGY)) {
            return;
        }
        Optional<Move> rate = RateMoves.ofPartitions(state, partitions);
        int[] coordinates = Arrays.stream(space.indicesOf(parameters))
                .flatMap(parameter -> Arrays.stream(space.coordinatesOf(parameter)))
                .toArray();
        list.addForPartition(
                kind,
                " " + parameters.get(0).name(),
                partitions[0],
                new ScoringMove(new Scores(exact, partitions, coordinates, rate.isPresent()), rate),
                links.reach(parameters),
                weight);
    }
}
