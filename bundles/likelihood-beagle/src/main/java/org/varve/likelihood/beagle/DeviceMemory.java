package org.varve.likelihood.beagle;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;

/** Whether instances fit on a GPU. It must be known beforehand, since BEAGLE ends the process when an allocation there fails. */
final class DeviceMemory {
    private static final Pattern SIZE = Pattern.compile("Global memory \\(MB\\): (\\d+)");
    private static final double MEGABYTE = 1 << 20;

    /** The driver and the kernels take the rest. */
    private static final double USABLE_SHARE = 0.9;

    /** A GPU pads the amino acids to so many states. */
    private static final int PADDED_STATES = 32;

    private DeviceMemory() {}

    /** The bytes of an instance's partials, scalers and matrices. */
    static long of(Buffers buffers, int compactTips, int partitions, int patterns) {
        long states = buffers.states() == 4 ? 4 : PADDED_STATES;
        long partials = (buffers.all() - compactTips + 1) * states * patterns;
        long matrices = (1 + (long) partitions * buffers.matrices()) * states * states;
        return Double.BYTES * (buffers.categories() * (partials + matrices) + (long) buffers.all() * patterns);
    }

    /** Refuses more bytes than a resource has, by BEAGLE's description of it. A CPU's gives no size. */
    static void require(long bytes, String description) {
        Matcher size = SIZE.matcher(description);
        if (size.find() && bytes / MEGABYTE > USABLE_SHARE * Long.parseLong(size.group(1))) {
            throw new InputException(
                    "BEAGLE needs at least " + Math.round(bytes / MEGABYTE) + " MB on this device, and can use only "
                            + Math.round(USABLE_SHARE * Long.parseLong(size.group(1))) + " of its " + size.group(1)
                            + " MB.",
                    "Use --backend java, which needs far less, or fewer --chains and --threads.");
        }
    }
}
