package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.IndexSet;
import org.varve.phylo.UnrootedEdges;

/** One clock's substitutions: Σ n ln b - x b over its edges, plus Σ n ln(Σ b) over the paths of several that some sites see as one. */
final class PathCounts {
    /** A branch counts as at least this long, so that its hazard still tells the hazard per unit of length. */
    static final double SHORTEST = 1e-100;

    final int clock;

    private final UnrootedEdges edges;
    private final double[] counts;
    private final double[] exposures;
    private final double[] lengths;
    private final double[] logLengths;
    private final double[] proposedLengths;
    private final double[] proposedLogs;
    private final IndexSet movedEdges;
    private double longest = Double.POSITIVE_INFINITY;

    /** For each partition's paths, their numbers here. */
    private int[][] numbers = {};

    /** Each partition's paths, as its kernel gave them last. */
    private int[][][] indexed = {};

    private int[][] paths = {};
    private double[] pathCounts = {};
    private double[] pathLogs = {};
    private double[] proposedPathLogs = {};
    private IndexSet movedPaths = new IndexSet(0);

    /** By edge, the paths through it that have terms of their own, and how many those are. */
    private int[][] through = {};

    private final int[] throughCount;

    PathCounts(int clock, UnrootedEdges edges) {
        this.clock = clock;
        this.edges = edges;
        counts = new double[edges.count()];
        exposures = new double[counts.length];
        lengths = new double[counts.length];
        logLengths = new double[counts.length];
        proposedLengths = new double[counts.length];
        proposedLogs = new double[counts.length];
        throughCount = new int[counts.length];
        movedEdges = new IndexSet(counts.length);
    }

    private void index(List<SubstitutionCounts> drawn) {
        Map<List<Integer>, Integer> known = new LinkedHashMap<>();
        numbers = drawn.stream()
                .map(one -> Arrays.stream(one.paths())
                        .map(branches -> Arrays.stream(branches)
                                .map(edges::edgeOf)
                                .filter(edge -> edge >= 0)
                                .sorted()
                                .distinct()
                                .boxed()
                                .toList())
                        .mapToInt(path -> known.computeIfAbsent(path, key -> known.size()))
                        .toArray())
                .toArray(int[][]::new);
        paths = known.keySet().stream()
                .map(path -> path.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
        pathCounts = new double[paths.length];
        pathLogs = new double[paths.length];
        proposedPathLogs = new double[paths.length];
        movedPaths = new IndexSet(paths.length);
        int[] most = new int[counts.length];
        Arrays.stream(paths).flatMapToInt(Arrays::stream).forEach(edge -> most[edge]++);
        through = Arrays.stream(most).mapToObj(int[]::new).toArray(int[][]::new);
    }

    /** Refuses from now on any move to a longer edge than this. False if the state already has one. */
    boolean limitTo(double length, ChainState state) {
        longest = length;
        readEdges(state);
        return Arrays.stream(lengths).allMatch(own -> own <= length);
    }

    /** Takes the histories of the clock's partitions, which were drawn in the state that {@link #limitTo} read. */
    void set(List<SubstitutionCounts> drawn) {
        // A mixture's kernel numbers its paths anew with each draw of the sites' profiles.
        int[][][] given = drawn.stream().map(SubstitutionCounts::paths).toArray(int[][][]::new);
        if (!Arrays.deepEquals(given, indexed)) {
            index(drawn);
        }
        indexed = given;
        Arrays.fill(pathCounts, 0);
        double[] hazards = new double[paths.length];
        for (int partition = 0; partition < numbers.length; partition++) {
            SubstitutionCounts own = drawn.get(partition);
            for (int path = 0; path < numbers[partition].length; path++) {
                pathCounts[numbers[partition][path]] += own.counts()[path];
                hazards[numbers[partition][path]] += own.hazards()[path];
            }
        }
        Arrays.fill(counts, 0);
        Arrays.fill(exposures, 0);
        Arrays.fill(throughCount, 0);
        for (int path = 0; path < paths.length; path++) {
            double length = length(path, lengths);
            for (int i = 0; i < paths[path].length && hazards[path] > 0; i++) {
                exposures[paths[path][i]] += hazards[path] / length;
            }
            if (paths[path].length == 1) {
                counts[paths[path][0]] = pathCounts[path];
                pathCounts[path] = 0;
            } else if (pathCounts[path] > 0) {
                for (int edge : paths[path]) {
                    through[edge][throughCount[edge]++] = path;
                }
            }
        }
        takePathLogs();
    }

    private double length(int path, double[] ofEdges) {
        double sum = 0;
        for (int edge : paths[path]) {
            sum += ofEdges[edge];
        }
        return sum;
    }

    private void read(ChainState state, int edge) {
        int[] branches = edges.branches(edge);
        double length = 0;
        for (int branch : branches) {
            length += Math.max(SHORTEST, state.length(clock, branch));
        }
        proposedLengths[edge] = length;
        proposedLogs[edge] = branches.length == 1 ? state.logLengths[clock][branches[0]] : Math.log(length);
    }

    private void readEdges(ChainState state) {
        movedEdges.clear();
        movedPaths.clear();
        for (int edge = 0; edge < counts.length; edge++) {
            read(state, edge);
            lengths[edge] = proposedLengths[edge];
            logLengths[edge] = proposedLogs[edge];
        }
    }

    void refresh(ChainState state) {
        readEdges(state);
        takePathLogs();
    }

    private void takePathLogs() {
        for (int path = 0; path < paths.length; path++) {
            pathLogs[path] = pathCounts[path] > 0 ? Math.log(length(path, lengths)) : 0;
        }
    }

    double value() {
        double value = 0;
        for (int edge = 0; edge < counts.length; edge++) {
            value += (counts[edge] > 0 ? counts[edge] * logLengths[edge] : 0) - exposures[edge] * lengths[edge];
        }
        for (int path = 0; path < paths.length; path++) {
            value += pathCounts[path] * pathLogs[path];
        }
        return value;
    }

    /** The derivatives by the logs of any lengths of the edges. */
    void writeSlopes(double[] ofEdges, double[] slopes) {
        Arrays.setAll(slopes, edge -> counts[edge] - exposures[edge] * ofEdges[edge]);
        for (int path = 0; path < paths.length; path++) {
            if (pathCounts[path] > 0) {
                double perLength = pathCounts[path] / length(path, ofEdges);
                for (int edge : paths[path]) {
                    slopes[edge] += perLength * ofEdges[edge];
                }
            }
        }
    }

    /** The rise from the last accepted lengths, if the move reaches this clock. */
    double propose(ChainState state, boolean reached) {
        for (int i = 0; i < movedEdges.size(); i++) {
            proposedLengths[movedEdges.get(i)] = lengths[movedEdges.get(i)];
        }
        movedEdges.clear();
        movedPaths.clear();
        Changes changes = state.changes;
        for (int i = 0; reached && i < changes.lengths.size(); i++) {
            int edge = edges.edgeOf(changes.lengths.get(i));
            if (edge >= 0) {
                movedEdges.add(edge);
            }
        }
        double rise = 0;
        for (int i = 0; i < movedEdges.size(); i++) {
            int edge = movedEdges.get(i);
            read(state, edge);
            if (proposedLengths[edge] > longest) {
                return Double.NEGATIVE_INFINITY;
            }
            rise += counts[edge] > 0 ? counts[edge] * (proposedLogs[edge] - logLengths[edge]) : 0;
            rise -= exposures[edge] * (proposedLengths[edge] - lengths[edge]);
            for (int k = 0; k < throughCount[edge]; k++) {
                movedPaths.add(through[edge][k]);
            }
        }
        for (int i = 0; i < movedPaths.size(); i++) {
            int path = movedPaths.get(i);
            proposedPathLogs[path] = Math.log(length(path, proposedLengths));
            rise += pathCounts[path] * (proposedPathLogs[path] - pathLogs[path]);
        }
        return rise;
    }

    void accept() {
        for (int i = 0; i < movedEdges.size(); i++) {
            int edge = movedEdges.get(i);
            lengths[edge] = proposedLengths[edge];
            logLengths[edge] = proposedLogs[edge];
        }
        for (int i = 0; i < movedPaths.size(); i++) {
            pathLogs[movedPaths.get(i)] = proposedPathLogs[movedPaths.get(i)];
        }
    }
}
