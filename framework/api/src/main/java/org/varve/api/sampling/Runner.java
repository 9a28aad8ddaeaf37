package org.varve.api.sampling;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.density.Density;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;

/** Samples posteriors to the stopping rule, for commands that build on one run or on several. */
public interface Runner extends Provider {
    /**
     * A row of a run's table of ages.
     *
     * @param label its names, joined by "; "
     * @param named whether it is the root, or has a calibration or a name from the user
     */
    record Node(String label, boolean named, Ancestor ancestor) {}

    /**
     * A finished or stopped run.
     *
     * @param states where each chain ended
     * @param sampler opens more chains on the same model
     * @param priors the effective priors of the named nodes and of those of the summary tree, if they were computed
     * @param verdict one sentence that says whether the run converged and, if not, which condition is unmet
     * @param findings the peaks that it found, and the ages that lie far outside their priors, in sentences
     */
    record Result(
            Path folder,
            Analysis analysis,
            List<List<Draw>> chains,
            List<Snapshot> states,
            Sampler.Chains sampler,
            List<Node> nodes,
            Optional<EffectivePrior.Marginals> priors,
            String verdict,
            List<String> findings,
            Report report) {
        public Stream<Draw> draws() {
            return chains.stream().flatMap(List::stream);
        }

        /** A node's draws from all chains. A stem has none where its crown is the root. */
        public double[] ages(Ancestor node) {
            Model model = analysis.model();
            return draws().flatMapToDouble(draw -> {
                        int place = model.hasFixedNodes() ? model.chronology().node(node) : node.in(draw.topology());
                        return place < 0 ? DoubleStream.empty() : DoubleStream.of(draw.ages()[place]);
                    })
                    .toArray();
        }

        /** A node's effective prior, if that was computed. */
        public Optional<Density> prior(Ancestor node) {
            Model model = analysis.model();
            Ancestor key = model.hasFixedNodes()
                    ? Ancestor.of(model.topology(), model.chronology().node(node))
                    : node;
            return priors.map(marginals -> marginals.byNode().get(key));
        }
    }

    /**
     * Runs {@code date} with these arguments in a folder, or goes on with the run that is there.
     *
     * @param fitFrom the folder of a run on the same sequences, substitution model and clock, whose fit is reused
     */
    Result date(Path folder, Arguments arguments, @Nullable Path fitFrom, Job job);

    /**
     * Runs in a folder that the caller has recorded and locked, or goes on from the snapshots there.
     *
     * @param options the common options, with a seed
     */
    Result sample(Path folder, Analysis analysis, Arguments options, Job job);
}
