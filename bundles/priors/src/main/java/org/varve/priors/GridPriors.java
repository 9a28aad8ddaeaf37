package org.varve.priors;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.Parallel;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;

/** Exact marginals by message passing, on a grid that is refined until they settle. */
final class GridPriors {
    private static final String METHOD = "message passing";
    /** The grid is refined until that moves no mean by more than this many standard deviations. */
    private static final double TOLERANCE = 0.004;

    private static final int FINEST = 64;
    private static final double NARROW = 0.05;
    private static final int MOST_NARROW = 12;
    /** The work of one node at one age and one point of the lattice, in the unit of {@link Model#work}. */
    private static final double COST = 60;
    /** Less work is done again sooner than it is kept. */
    private static final double WORTH_KEEPING = 5e8;
    /** The most nodes times ages. Each takes about 80 bytes. */
    private static final double MOST_CELLS = 4e6;

    private final Chronology chronology;
    private final int[] nodes;
    private final boolean countsUncalibrated;
    private final Job job;

    GridPriors(Chronology chronology, List<Ancestor> wanted, boolean countsUncalibrated, Job job) {
        this.chronology = chronology;
        this.countsUncalibrated = countsUncalibrated;
        this.job = job;
        nodes = wanted.stream().mapToInt(chronology::node).distinct().toArray();
    }

    /** Empty if even the finest grid is too coarse, or if a fine enough one takes more than this work. */
    Optional<List<GridDensity>> refined(List<Lattice.Point> lattice, double work, KeptPriors kept) {
        AgeGrid grid = new AgeGrid(chronology, 1);
        if (!isAffordable(grid, 2 * lattice.size(), work)) {
            return Optional.empty();
        }
        // The grid is judged at the lattice's peak alone, which costs a small part of the whole.
        List<GridDensity> coarse = densities(grid.ages, heights(grid, lattice.subList(0, 1)));
        for (int resolution = 2; resolution <= FINEST; resolution *= 2) {
            // Many nodes squeezed below one bound have marginals that are far narrower than any calibration.
            List<Density> narrowest = coarse.stream()
                    .filter(density -> density.sd() < NARROW * density.mean())
                    .sorted(Comparator.comparingDouble(density -> density.sd() / density.mean()))
                    .limit(MOST_NARROW)
                    .map(Density.class::cast)
                    .toList();
            grid = new AgeGrid(chronology, resolution, narrowest);
            if (!isAffordable(grid, lattice.size() + 2, work)) {
                return Optional.empty();
            }
            double[][] heights = heights(grid, lattice.subList(0, 1));
            List<GridDensity> fine = densities(grid.ages, heights);
            if (agree(coarse, fine)) {
                double[][] whole = lattice.size() == 1 ? heights : heights(grid, lattice);
                if (work(grid, lattice.size() + 2) > WORTH_KEEPING) {
                    save(grid.ages, whole, kept);
                }
                return Optional.of(lattice.size() == 1 ? fine : densities(grid.ages, whole));
            }
            coarse = fine;
        }
        return Optional.empty();
    }

    private double work(AgeGrid grid, int passes) {
        return COST * passes * nodes.length * grid.ages.length;
    }

    private boolean isAffordable(AgeGrid grid, int passes, double work) {
        return work(grid, passes) <= work && (double) nodes.length * grid.ages.length <= MOST_CELLS;
    }

    private static boolean agree(List<GridDensity> coarse, List<GridDensity> fine) {
        return IntStream.range(0, fine.size())
                .allMatch(k -> Math.abs(fine.get(k).mean() - coarse.get(k).mean())
                        <= TOLERANCE * fine.get(k).sd());
    }

    private double[][] heights(AgeGrid grid, List<Lattice.Point> lattice) {
        return new MarkovField(chronology, grid, nodes, countsUncalibrated)
                .over(
                        lattice,
                        true,
                        done -> job.progress("Computing the effective priors: " + 100 * done / lattice.size() + "%"))
                .heights();
    }

    private static List<GridDensity> densities(double[] ages, double[][] heights) {
        return Parallel.map(heights.length, Parallel.COARSE, k -> new GridDensity(ages, heights[k]));
    }

    private static void save(double[] ages, double[][] heights, KeptPriors kept) {
        kept.write(METHOD, arrays -> {
            arrays.put("ages", ages);
            IntStream.range(0, heights.length).forEach(k -> arrays.put("heights " + k, heights[k]));
        });
    }

    static Optional<List<GridDensity>> load(KeptPriors kept) {
        return kept.read(METHOD)
                .map(saved -> densities(
                        saved.get("ages"),
                        saved.part("heights ").arrays().values().toArray(double[][]::new)));
    }

    EffectivePrior.Marginals marginals(List<Ancestor> wanted, List<GridDensity> densities) {
        Map<Integer, Density> byNode = new HashMap<>();
        IntStream.range(0, nodes.length).forEach(k -> byNode.put(nodes[k], densities.get(k)));
        return new EffectivePrior.Marginals(
                METHOD,
                wanted.stream()
                        .distinct()
                        .collect(Collectors.toMap(node -> node, node -> byNode.get(chronology.node(node)))));
    }
}
