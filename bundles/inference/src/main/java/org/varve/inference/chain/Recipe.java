package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.KeptPartials;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.CalibrationSketch;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Guides;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Operators;
import org.varve.inference.moves.Typical;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.ParameterSpace;

/**
 * All that a model's chains are made from.
 *
 * @param backend null if the model needs none
 * @param expansions one for each clock if the likelihood is smooth, and otherwise none
 * @param roughness the SD of the expansions' error over the posterior, or 0 if it is not known
 * @param typical known only if the nodes are fixed and moves cheap
 */
public record Recipe(
        Model model,
        ParameterSpace space,
        @Nullable LikelihoodBackend backend,
        List<Expansion> expansions,
        double roughness,
        Typical typical,
        List<CalibrationSketch> sketches,
        List<Move> jumps,
        Efforts efforts) {
    public Recipe(Model model, @Nullable LikelihoodBackend backend) {
        this(
                model,
                new ParameterSpace(model.parameters()),
                backend,
                List.of(),
                0,
                Typical.UNKNOWN,
                model.calibrations().stream()
                        .map(calibration -> new CalibrationSketch(calibration.density()))
                        .toList(),
                List.of(),
                Efforts.EVEN);
    }

    /** Whether no move needs an exact likelihood of its own, so that every node can have moves and step sizes to itself. */
    public boolean isCheap() {
        return model.hasFixedNodes() && (model.isPriorOnly() || !expansions.isEmpty());
    }

    public Recipe withModel(Model other) {
        return new Recipe(other, space, backend, expansions, roughness, typical, sketches, jumps, efforts);
    }

    public Recipe withExpansions(List<Expansion> others) {
        return new Recipe(model, space, backend, List.copyOf(others), roughness, typical, sketches, jumps, efforts);
    }

    public Recipe withRoughness(double sd) {
        return new Recipe(model, space, backend, expansions, sd, typical, sketches, jumps, efforts);
    }

    public Recipe withTypical(Typical other) {
        return new Recipe(model, space, backend, expansions, roughness, other, sketches, jumps, efforts);
    }

    public Recipe withJumps(List<Move> others) {
        return new Recipe(model, space, backend, expansions, roughness, typical, sketches, others, efforts);
    }

    public Recipe withEfforts(Efforts others) {
        return new Recipe(model, space, backend, expansions, roughness, typical, sketches, jumps, others);
    }

    /** For another target than the exact posterior. */
    public Recipe withoutLikenesses() {
        return withEfforts(efforts.withLikenesses(Likenesses.NONE));
    }

    /** The surrogate if there is one, kept partials if the target needs the likelihood, and otherwise a constant. */
    Likelihood likelihood(boolean needed) {
        return expansions.isEmpty() && model.needsBackend() && needed
                ? new KeptPartials(model, space, requireNonNull(backend))
                : new Surrogates(expansions);
    }

    /** Whether a calibration has ranges of ages with little between them. */
    public boolean hasGaps() {
        return sketches.stream().anyMatch(sketch -> sketch.bulks().size() > 1);
    }

    boolean allowsTrajectories(Engine engine) {
        return isCheap() && !expansions.isEmpty() && !Embedding.hasTips(model) && engine.isOnPosterior();
    }

    List<Operator> operators(Engine engine) {
        return operators(engine.state, engine.likelihood.isCostly());
    }

    public List<Operator> operators(ChainState state, boolean hasSequences) {
        Typical known =
                !isCheap() ? Typical.UNKNOWN : typical.ages().length > 0 ? typical : Typical.ofAges(state.ages.clone());
        return Operators.of(state, new Guides(expansions, known, sketches, jumps, hasSequences, efforts));
    }
}
