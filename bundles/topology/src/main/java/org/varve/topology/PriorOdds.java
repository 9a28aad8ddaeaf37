package org.varve.topology;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.InputException;
import org.varve.api.model.Model;
import org.varve.phylo.Constraint;
import org.varve.phylo.TreeCounts;

/** Prior probabilities of classes of trees: counted where the prior is uniform on trees or histories, and sampled elsewhere. */
final class PriorOdds {
    private final AuxiliaryRuns shop;
    private final Model model;
    private final TreeCounts.Kind kind;

    /** A calibration below the root, or a fossil tip, favours some histories over others. */
    private final boolean uniform;

    private final Map<Constraint, Optional<BigInteger>> counts = new HashMap<>();

    PriorOdds(AuxiliaryRuns shop, boolean rooted) {
        this.shop = shop;
        model = shop.model();
        kind = rooted ? TreeCounts.Kind.RANKED : TreeCounts.Kind.UNROOTED;
        uniform = model.calibrations().stream()
                        .allMatch(calibration -> calibration.ancestor().taxa().cardinality() == model.tips())
                && model.tipTable().isEmpty()
                && !(model.isDated()
                        && (model.chronology().hasTies()
                                || !model.chronology().relativeAges().isEmpty()));
    }

    private Optional<BigInteger> trees(Constraint statement) {
        return counts.computeIfAbsent(
                statement, key -> TreeCounts.of(model.trees().constraint().and(statement), model.tips(), kind));
    }

    /** The trees or histories that obey a statement, if counting them gives the prior. */
    Optional<BigInteger> count(Constraint statement) {
        return uniform ? trees(statement) : Optional.empty();
    }

    String counted() {
        return kind == TreeCounts.Kind.RANKED ? "ranked histories" : "unrooted trees";
    }

    boolean isPossible(Constraint statement) {
        // Rooted trees are quicker to count than their histories, and as many are 0.
        Optional<BigInteger> count = TreeCounts.of(
                model.trees().constraint().and(statement),
                model.tips(),
                kind == TreeCounts.Kind.RANKED ? TreeCounts.Kind.ROOTED : kind);
        return count.map(trees -> trees.signum() > 0).orElse(true)
                && ((count.isPresent() && uniform) || shop.given(statement).isPresent());
    }

    /** The log probability of each statement given another. It is unknown where a sample of the prior cannot reach it. */
    List<LogEstimate> logProbabilities(List<Constraint> statements, Constraint given) {
        if (count(given).isPresent()
                && statements.stream()
                        .allMatch(statement -> count(statement.and(given)).isPresent())) {
            return statements.stream()
                    .map(statement -> LogEstimate.exact(
                            TreeCounts.log(count(statement.and(given)).orElseThrow())
                                    - TreeCounts.log(count(given).orElseThrow())))
                    .toList();
        }
        if (model.isDated() != (kind == TreeCounts.Kind.RANKED)) {
            throw new InputException(
                    "These constraints are too many to count, and the analysis has no tree prior to sample instead.",
                    "Give it a calibration of the root, or a simpler background.");
        }
        return new Titration(shop, shop.given(given).orElseThrow().withoutSequences(), statements)
                .run(shop.error() / 3);
    }
}
