package org.varve.priors;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;

/** Effective priors by message passing wherever the prior factorises, and by sampling elsewhere. */
@Component
public final class MarginalPriors implements EffectivePrior {
    /** The grid is refined until that moves no mean by more than this many standard deviations. */
    private static final double TOLERANCE = 0.004;

    private static final int FINEST = 64;
    private static final double NARROW = 0.05;
    private static final int MOST_NARROW = 12;

    @Override
    public String name() {
        return "message-passing";
    }

    @Override
    public String description() {
        return "Exact marginals on a grid where the prior factorises, and sampled ones elsewhere.";
    }

    @Override
    public Marginals compute(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        return of(model, nodes, seed, ess, job);
    }

    static Marginals of(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        job.progress("Computing the effective priors");
        Chronology chronology = model.chronology();
        List<Lattice.Point> lattice =
                model.trees().fixed() ? Lattice.of(chronology, new AgeGrid(chronology, 1)) : List.of();
        Optional<Marginals> exact = lattice.isEmpty() ? Optional.empty() : refined(chronology, nodes, lattice, true);
        return exact.orElseGet(
                () -> SampledPrior.draw(model, nodes, seed, ess, job).marginals(nodes));
    }

    /** Empty if even the finest grid is too coarse. */
    static Optional<Marginals> refined(
            Chronology chronology, List<Ancestor> wanted, List<Lattice.Point> lattice, boolean countsUncalibrated) {
        int[] nodes = wanted.stream().mapToInt(chronology::node).distinct().toArray();
        // The grid is judged at the lattice's peak alone, which costs a small part of the whole.
        Map<Integer, Density> coarse =
                onGrid(chronology, new AgeGrid(chronology, 1), nodes, lattice.subList(0, 1), countsUncalibrated);
        for (int resolution = 2; resolution <= FINEST; resolution *= 2) {
            // Many nodes squeezed below one bound have marginals that are far narrower than any calibration.
            List<Density> narrowest = coarse.values().stream()
                    .filter(density -> density.sd() < NARROW * density.mean())
                    .sorted(Comparator.comparingDouble(density -> density.sd() / density.mean()))
                    .limit(MOST_NARROW)
                    .toList();
            AgeGrid grid = new AgeGrid(chronology, resolution, narrowest);
            Map<Integer, Density> fine = onGrid(chronology, grid, nodes, lattice.subList(0, 1), countsUncalibrated);
            if (agree(coarse, fine)) {
                Map<Integer, Density> byNode =
                        lattice.size() == 1 ? fine : onGrid(chronology, grid, nodes, lattice, countsUncalibrated);
                return Optional.of(new Marginals(
                        "message passing",
                        wanted.stream()
                                .distinct()
                                .collect(Collectors.toMap(node -> node, node -> byNode.get(chronology.node(node))))));
            }
            coarse = fine;
        }
        return Optional.empty();
    }

    private static boolean agree(Map<Integer, Density> coarse, Map<Integer, Density> fine) {
        return fine.entrySet().stream()
                .allMatch(entry -> Math.abs(entry.getValue().mean()
                                - requireNonNull(coarse.get(entry.getKey())).mean())
                        <= TOLERANCE * entry.getValue().sd());
    }

    private static Map<Integer, Density> onGrid(
            Chronology chronology, AgeGrid grid, int[] nodes, List<Lattice.Point> lattice, boolean countsUncalibrated) {
        double[][] heights = new MarkovField(chronology, grid, nodes, countsUncalibrated)
                .over(lattice)
                .heights();
        return IntStream.range(0, nodes.length)
                .boxed()
                .collect(Collectors.toMap(k -> nodes[k], k -> new GridDensity(grid.ages, heights[k])));
    }
}
