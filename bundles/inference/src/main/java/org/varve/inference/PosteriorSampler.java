package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Peaks;
import org.varve.api.sampling.Route;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.chain.MarkovChain;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.chain.SurrogateRoute;
import org.varve.inference.peaks.FoundPeaks;
import org.varve.inference.peaks.KeptWork;
import org.varve.inference.peaks.PeakSearch;
import org.varve.inference.rankings.Reranking;
import org.varve.inference.reference.FittedReference;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/** The sampler of every model. */
@Component
public final class PosteriorSampler implements Sampler {
    @Override
    public String name() {
        return "metropolis";
    }

    @Override
    public String description() {
        return "Moves ages without the likelihood, lengths on a corrected surrogate or on kept partials, and jumps between peaks.";
    }

    @Override
    public Chains prepare(
            Model whole,
            @Nullable LikelihoodBackend backend,
            long seed,
            Saved earlier,
            Consumer<Saved> keep,
            Consumer<String> progress) {
        Model model = Embedding.coreOf(whole);
        Recipe bare = new Recipe(model, backend);
        boolean fits = model.isSmooth() || (model.hasFixedNodes() && model.isPriorOnly() && !Reranking.isEnough(model));
        KeptWork kept = new KeptWork(earlier.search(), unfinished -> keep.accept(new Saved(null, unfinished)));
        Function<Recipe, FoundPeaks> search = recipe -> PeakSearch.run(recipe, seed, earlier.search(), kept, progress);
        if (!fits || earlier.fit() != null) {
            Recipe recipe = fits ? SurrogateFit.load(bare, requireNonNull(earlier.fit())) : bare;
            return new Prepared(recipe, search.apply(recipe), seed);
        }
        try (SurrogateFit fit = new SurrogateFit(bare, kept, progress)) {
            // The search comes between the two fits, so that the second is made at the highest peak.
            Recipe rough = SurrogateFit.load(bare, kept.once("fit at the peak", () -> SurrogateFit.save(fit.atPeak())));
            FoundPeaks peaks = search.apply(rough);
            return new Prepared(
                    fit.atCentre(rough, peaks.starts().stream().findFirst(), Seeds.stream(seed, "pilot")), peaks, seed);
        }
    }

    private static final class Prepared implements Chains {
        private final Recipe recipe;
        private final FoundPeaks peaks;
        private final long seed;

        Prepared(Recipe recipe, FoundPeaks peaks, long seed) {
            this.recipe =
                    recipe.withJumps(peaks.jumps()).withEfforts(recipe.isCheap() ? recipe.efforts() : peaks.efforts());
            this.peaks = peaks;
            this.seed = seed;
        }

        @Override
        public Chain open(Target target, long index, @Nullable Snapshot snapshot) {
            // The surrogate and the likenesses are fitted to the posterior, and hold for no other target.
            Recipe own = target.likelihoodPower() == 1 && target.reference() == null
                    ? recipe
                    : recipe.withExpansions(List.of()).withoutLikenesses();
            List<Position> starts = peaks.starts();
            return new MarkovChain(
                    own,
                    target,
                    Seeds.stream(seed, "chain", index).nextLong(),
                    () -> starts.isEmpty()
                            ? StartingState.draw(own, Seeds.stream(seed, "start", index))
                            : starts.get(Math.floorMod(index, starts.size())),
                    snapshot);
        }

        @Override
        public Peaks peaks() {
            return peaks;
        }

        @Override
        public Saved saved() {
            return new Saved(recipe.isCheap() ? SurrogateFit.save(recipe) : null, peaks.save());
        }

        @Override
        public Optional<Route> route(Snapshot settled, List<Draw> posterior, Runnable proceed) {
            return Embedding.hasTips(recipe.model())
                    ? Optional.empty()
                    : SurrogateRoute.of(recipe, settled, posterior, seed, proceed);
        }

        @Override
        public Target.Reference reference(List<Draw> posterior) {
            Embedding.wholeOf(recipe.model())
                    .requireNoTips(
                            "A reference density that is fitted to the posterior",
                            "Use --method stepping-stone, which starts from the prior.");
            return new FittedReference(recipe.model(), posterior, seed);
        }
    }
}
