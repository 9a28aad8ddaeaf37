package org.varve.checkpoints;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One set of estimated ages, at the checkpoints.
 *
 * @param draws by draw, then by checkpoint; one draw for a single tree or a table
 * @param calibrations what identifies each calibration of a Varve run; empty for other candidates
 * @param calibrated the checkpoints whose nodes the run calibrated
 */
record Candidate(
        String name,
        List<double[]> draws,
        double burnin,
        Optional<Set<String>> calibrations,
        BitSet calibrated,
        boolean converged) {
    Candidate(String name, List<double[]> draws, double burnin) {
        this(name, draws, burnin, Optional.empty(), new BitSet(), true);
    }

    double meanAge(int checkpoint) {
        return draws.stream().mapToDouble(draw -> draw[checkpoint]).sum() / draws.size();
    }

    Candidate scaled(double unit) {
        return new Candidate(
                name,
                draws.stream()
                        .map(draw -> Arrays.stream(draw).map(age -> age * unit).toArray())
                        .toList(),
                burnin,
                calibrations,
                calibrated,
                converged);
    }
}
