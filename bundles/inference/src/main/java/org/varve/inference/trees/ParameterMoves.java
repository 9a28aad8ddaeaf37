package org.varve.inference.trees;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import org.varve.api.model.ModelJump;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SiteModel;
import org.varve.inference.state.ParameterSpace;

/** Moves of parameters, alone or with what must follow them. */
record ParameterMoves(Posterior posterior) {
    /** A step along a direction, given as a weight on each coordinate. */
    Turn.Move along(Map<Integer, Double> direction) {
        int[] coordinates =
                direction.keySet().stream().mapToInt(Integer::intValue).toArray();
        double[] weights =
                direction.values().stream().mapToDouble(Double::doubleValue).toArray();
        int[] parameters = Arrays.stream(coordinates)
                .map(posterior.space::parameterAt)
                .distinct()
                .toArray();
        return proposal -> {
            for (int i = 0; i < coordinates.length; i++) {
                proposal.state.coordinates[coordinates[i]] += weights[i] * proposal.step;
            }
            for (int parameter : parameters) {
                if (!posterior.update(proposal.state, parameter)) {
                    return Turn.REJECT;
                }
            }
            return 0;
        };
    }

    Turn.Move raising(ModelParameter parameter, int component) {
        return along(parameter.isFree() ? posterior.space.raising(parameter, component) : Map.of());
    }

    /** Raises a base's frequency, and lowers its three exchange rates, so that as many substitutions are expected of each kind. */
    Turn.Move keepingFlows(ModelParameter frequencies, ModelParameter exchangeRates, int base) {
        Map<Integer, Double> direction = posterior.space.raising(frequencies, base);
        for (int from = 0, pair = 0; from < frequencies.size(); from++) {
            for (int to = from + 1; to < frequencies.size(); to++, pair++) {
                if (from == base || to == base) {
                    posterior
                            .space
                            .raising(exchangeRates, pair)
                            .forEach((coordinate, weight) -> direction.merge(coordinate, -weight, Double::sum));
                }
            }
        }
        return along(direction);
    }

    /** The change of these parameters with the unit of time. */
    Turn.Move withTime(List<ModelParameter> parameters) {
        Map<Integer, Double> direction = new TreeMap<>();
        parameters.stream()
                .filter(parameter -> parameter.timePower() != 0)
                .forEach(parameter -> Arrays.stream(posterior.space.coordinatesOf(posterior.space.indexOf(parameter)))
                        .forEach(coordinate -> direction.put(coordinate, parameter.timePower())));
        return along(direction);
    }

    /** Raises one partition's share, and all lengths by as much as the other shares fall, so that only its likelihood changes. */
    Turn.Move partitionRate(ModelParameter shares, int partition, Turn.Move allLengths) {
        Turn.Move share = raising(shares, partition);
        int value = posterior.space.firstValue(posterior.space.indexOf(shares)) + partition;
        return proposal -> {
            double logRatio = share.apply(proposal);
            proposal.step = Math.log1p(proposal.before.values[value] * Math.expm1(proposal.step));
            return logRatio + allLengths.apply(proposal);
        };
    }

    Turn.Move jump(SiteModel model) {
        ModelJump jump = model.jump().orElseThrow();
        return inValues(model.parameters(), (values, proposal) -> jump.propose(values, proposal.random));
    }

    /**
     * More invariant sites leave the others more alike. The variance of all sites' rates is (1 + 1/α) / (1 - p) - 1, and this
     * keeps it or, since a few categories understate it, the same with 2 or 4 for the first 1.
     */
    Turn.Move keepingVariance(ModelParameter invariant, ModelParameter alpha) {
        return inValues(List.of(invariant, alpha), (values, proposal) -> {
            double factor = Math.exp(proposal.step);
            double offset = 1 << proposal.random.nextInt(3);
            double before = values[1];
            values[0] = 1 - (1 - values[0]) * factor;
            values[1] = 1 / ((offset + 1 / before) * factor - offset);
            return values[0] > 0 && values[1] > 0 ? 2 * (proposal.step + Math.log(values[1] / before)) : Turn.REJECT;
        });
    }

    /** A move of consecutive parameters. Its ratio is for values, so the coordinates' Jacobians are taken out again. */
    private Turn.Move inValues(List<ModelParameter> moved, ToDoubleBiFunction<double[], Turn.Proposal> move) {
        ParameterSpace space = posterior.space;
        int[] parameters = space.indicesOf(moved);
        int first = space.firstValue(parameters[0]);
        return proposal -> {
            TreeState state = proposal.state;
            double[] values =
                    Arrays.copyOfRange(state.values, first, space.firstValue(parameters[parameters.length - 1] + 1));
            double logRatio = move.applyAsDouble(values, proposal);
            if (logRatio == Turn.REJECT) {
                return logRatio;
            }
            for (int parameter : parameters) {
                int from = space.firstValue(parameter);
                int to = space.firstValue(parameter + 1);
                if (!Arrays.equals(values, from - first, to - first, state.values, from, to)) {
                    double[] coordinates =
                            space.coordinatesFor(parameter, Arrays.copyOfRange(values, from - first, to - first));
                    System.arraycopy(
                            coordinates, 0, state.coordinates, space.coordinatesOf(parameter)[0], coordinates.length);
                    if (!posterior.update(state, parameter)) {
                        return Turn.REJECT;
                    }
                    logRatio +=
                            proposal.before.parameterTerms[2 * parameter + 1] - state.parameterTerms[2 * parameter + 1];
                }
            }
            return logRatio;
        };
    }

    /** Moves a clock's parameter, and the rates so that their standard scores stay. The Jacobian then cancels their density. */
    Turn.Move respread(DatedPrior prior, ModelParameter parameter, int clock) {
        Turn.Move shift = raising(parameter, clock);
        return proposal -> {
            TreeState before = proposal.before;
            TreeState state = proposal.state;
            double logRatio = shift.apply(proposal);
            RateDensity old = prior.rateDensity(before, clock);
            RateDensity fresh = prior.rateDensity(state, clock);
            double logMeanRate = Math.log(prior.meanRate(state, clock));
            for (int i = state.nodes() - 1; i >= 0 && logRatio > Turn.REJECT; i--) {
                int node = state.order[i];
                if (!state.isTip(node)) {
                    RateDensity.Fork fork = prior.fork(before, clock, node, logMeanRate);
                    logRatio += old.logDensity(fork) - fork.left - fork.right;
                    old.standardise(fork);
                    fork.logRateAbove = node == state.root
                            ? logMeanRate
                            : Math.log(state.lengths[clock][node] / state.duration(node));
                    fresh.realise(fork);
                    logRatio -= fresh.logDensity(fork) - fork.left - fork.right;
                    state.lengths[clock][state.left[node]] = Math.exp(fork.left) * fork.leftDuration;
                    state.lengths[clock][state.right[node]] = Math.exp(fork.right) * fork.rightDuration;
                }
            }
            return logRatio;
        };
    }
}
