package org.varve.host;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.phylo.Alphabet;
import org.varve.text.Numbers;

/** Refuses work that cannot fit, before it has begun, and keeps work that fits alone from running out beside other work. */
public final class Memory {
    /** How the message of a job that ran out of memory starts. */
    public static final String EXHAUSTED = "Varve ran out of memory.";

    private static final double GIB = 1 << 30;

    /** On a fixed tree, a gradient takes at most about so many of a mixture's profiles for each site. */
    private static final int LIKELY_PROFILES = 10;

    private static final Duration LOOK = Duration.ofMillis(100);
    /** The bytes of the work that is under way in this process. */
    private static final AtomicLong RESERVED = new AtomicLong();

    private Memory() {}

    private static double limit() {
        return (double) Runtime.getRuntime().maxMemory();
    }

    /** {@code bytes} is what the work may need, and {@code mend} says how it could need less. */
    public static void require(double bytes, String mend) {
        double limit = limit();
        if (bytes > limit) {
            throw new InputException(
                    "This analysis needs at least " + Numbers.rounded(bytes / GIB, 2)
                            + " GiB of memory, and Varve may use " + Numbers.rounded(limit / GIB, 2) + ".",
                    "Allow it more with VARVE_JAVA_OPTS=-Xmx" + (long) Math.ceil(1.5 * bytes / GIB) + "g, or " + mend);
        }
    }

    public static void require(Model model, int chains, boolean keepsPartials) {
        require(chains * ofChain(model, keepsPartials), mend(keepsPartials));
    }

    /** How chains could need less. */
    public static String mend(boolean keepsPartials) {
        return keepsPartials
                ? "fix the topology with a tree, or use fewer sites or a model with fewer categories."
                : "use fewer taxa, sites, clocks or chains.";
    }

    /**
     * The bytes of one chain. It has moves for every branch on every clock. It knows which patterns repeat, and has one block's partials while it takes a
     * gradient or a history. It may also keep a partial below every fork and one above it (with site profiles, each tip's too).
     */
    public static double ofChain(Model model, boolean keepsPartials) {
        double moves = (2000.0 * model.clockCount() + 1000) * model.topology().nodes();
        double kept = 0;
        double passing = 0;
        for (Partition partition : model.needsBackend() ? model.partitions() : List.<Partition>of()) {
            int tips = model.tipTable().isEmpty()
                    ? model.tips()
                    : model.taxaSeenBy(partition).cardinality();
            double entries = (double) tips * partition.patterns().typicalStates();
            int patterns = partition.patterns().count();
            int categories = partition.model().categories();
            kept += keepsPartials
                    ? entries
                            * patterns
                            * (partition.model().kind() == ProcessKind.SITE_PROFILES ? 4 : 2)
                            * categories
                            * Double.BYTES
                    : 0;
            kept += 2.0 * tips * patterns;
            // About a quarter of a block's partials are distinct.
            int profiles =
                    partition.model().profileWeights().map(ModelParameter::size).orElse(1);
            double used = (double) categories * Math.min(profiles, LIKELY_PROFILES) / profiles;
            passing =
                    Math.max(passing, Math.min(1 << 24, entries * Math.min(patterns, 2048)) * used * Double.BYTES / 4);
            // A protein's components that are cut down each have their own repeats.
            boolean cut = !keepsPartials
                    && categories > 1
                    && partition.patterns().alphabet() == Alphabet.PROTEIN
                    && partition.model().kind() != ProcessKind.SITE_PROFILES;
            kept += cut ? 2.0 * tips * patterns * used : 0;
            // A mixture has tables of every pattern in every component.
            kept += (double) patterns
                    * Double.BYTES
                    * (partition.model().kind() == ProcessKind.PLAIN ? 0 : 5 * categories);
        }
        return moves + kept + passing;
    }

    /** How many pieces of work of this size can run side by side, with room to spare. It is at least 1. */
    public static int atOnce(double bytes) {
        return (int) Math.max(1, limit() / 2 / bytes);
    }

    /** Runs work once it fits beside the other work that came through here, or else alone. */
    public static <T> T reserving(double bytes, Job job, Supplier<T> work) {
        long own = (long) bytes;
        LongPredicate fits = others -> others == 0 || (double) (others + own) <= limit();
        while (!fits.test(RESERVED.getAndUpdate(others -> fits.test(others) ? others + own : others))) {
            job.progress("Waiting for the memory that other runs hold");
            Threads.pause(LOOK);
        }
        try {
            return work.get();
        } finally {
            RESERVED.addAndGet(-own);
        }
    }
}
