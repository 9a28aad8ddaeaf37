package org.varve.host;

import org.varve.api.InputException;
import org.varve.api.model.Model;
import org.varve.text.Numbers;

/** Refuses work that cannot fit, before it has begun. */
public final class Memory {
    /** How the message of a job that ran out of memory starts. */
    public static final String EXHAUSTED = "Varve ran out of memory.";

    private static final double GIB = 1 << 30;

    private Memory() {}

    /** {@code bytes} is a lower bound on what the work needs, and {@code mend} says how it could need less. */
    public static void require(double bytes, String mend) {
        double limit = (double) Runtime.getRuntime().maxMemory();
        if (bytes > limit) {
            throw new InputException(
                    "This analysis needs at least " + Numbers.rounded(bytes / GIB, 2)
                            + " GiB of memory, and Varve may use " + Numbers.rounded(limit / GIB, 2) + ".",
                    "Allow it more with VARVE_JAVA_OPTS=-Xmx" + (long) Math.ceil(1.5 * bytes / GIB) + "g, or " + mend);
        }
    }

    /**
     * On a surrogate, each chain has moves for every branch on every clock, and keeps some hundreds of draws. Otherwise it keeps
     * a partial below every fork and one above it, and each tip's states.
     */
    public static void require(Model model, int chains, boolean keepsPartials) {
        if (!keepsPartials) {
            require(
                    (2000.0 * model.clockCount() + 4000) * model.topology().nodes() * chains,
                    "use fewer taxa, clocks or chains.");
            return;
        }
        require(
                model.isPriorOnly()
                        ? 0
                        : model.partitions().stream()
                                        .mapToDouble(partition ->
                                                (double) partition.patterns().count()
                                                        * partition.patterns().typicalStates()
                                                        * (2 * partition.model().categories() + 1))
                                        .sum()
                                * model.tips()
                                * Double.BYTES
                                * chains,
                "fix the topology with a tree, or use fewer sites.");
    }
}
