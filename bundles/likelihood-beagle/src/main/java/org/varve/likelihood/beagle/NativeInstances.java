package org.varve.likelihood.beagle;

import beagle.BeagleFlag;
import beagle.BeagleJNIWrapper;
import beagle.InstanceDetails;
import beagle.ResourceDetails;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * BEAGLE's table of native instances. The table has no lock and moves when it grows, so creation and release exclude
 * all other calls. The JNI wrapper is used directly: the binding's factory can fall back to slow Java code.
 */
final class NativeInstances {
    private static final ReadWriteLock TABLE = new ReentrantReadWriteLock();

    private record Holding(int resource, long bytes) {}

    private static final Map<Integer, Holding> LIVE = new HashMap<>();
    private static boolean retired;

    private NativeInstances() {}

    /**
     * Releases every instance and refuses all further calls, or allows them again. An updated bundle has a lock of its
     * own, so the old one's jobs must be out of the library before it starts.
     */
    static void setRetired(boolean now) {
        holding(TABLE.writeLock(), () -> {
            List.copyOf(now ? LIVE.keySet() : Set.<Integer>of()).forEach(NativeInstances::release);
            retired = now;
            return now;
        });
    }

    private static void requireInService() {
        if (retired) {
            throw new IllegalStateException("The BEAGLE bundle has stopped.");
        }
    }

    /** Loads the library if that is not yet done, and says why if it fails. */
    static Optional<String> load() {
        return holding(TABLE.writeLock(), () -> {
            try {
                if (BeagleJNIWrapper.INSTANCE == null) {
                    BeagleJNIWrapper.loadBeagleLibrary();
                }
                return Optional.empty();
            } catch (UnsatisfiedLinkError e) {
                return Optional.of(String.valueOf(e.getMessage()).replaceFirst(" in java.library.path.*", ""));
            }
        });
    }

    /** The CPU, and then any GPUs. */
    static List<ResourceDetails> resources() {
        return holding(TABLE.writeLock(), () -> List.of(BeagleJNIWrapper.INSTANCE.getResourceList()));
    }

    static int create(int resource, Buffers buffers, int compactTips, int partitions, int patternCount) {
        return holding(TABLE.writeLock(), () -> {
            requireInService();
            long bytes = DeviceMemory.of(buffers, compactTips, partitions, patternCount);
            DeviceMemory.require(
                    bytes + heldOn(resource),
                    Objects.toString(resources().get(resource).getDescription(), ""));
            int instance = check(BeagleJNIWrapper.INSTANCE.createInstance(
                    buffers.firstFork(),
                    buffers.all() - compactTips,
                    compactTips,
                    buffers.states(),
                    patternCount,
                    partitions,
                    1 + partitions * buffers.matrices(),
                    buffers.categories(),
                    buffers.all(),
                    new int[] {resource},
                    1,
                    BeagleFlag.VECTOR_SSE.getMask() | BeagleFlag.SCALING_MANUAL.getMask(),
                    BeagleFlag.PRECISION_DOUBLE.getMask()
                            | (buffers.logScalers() ? BeagleFlag.SCALERS_LOG.getMask() : 0),
                    new InstanceDetails()));
            LIVE.put(instance, new Holding(resource, bytes));
            return instance;
        });
    }

    private static long heldOn(int resource) {
        return LIVE.values().stream()
                .filter(one -> one.resource == resource)
                .mapToLong(Holding::bytes)
                .sum();
    }

    static int count() {
        return holding(TABLE.readLock(), LIVE::size);
    }

    static void release(int instance) {
        holding(
                TABLE.writeLock(),
                () -> LIVE.remove(instance) != null ? check(BeagleJNIWrapper.INSTANCE.finalize(instance)) : 0);
    }

    /** Runs calls on instances that exist. Any number of threads may do so at once. */
    static void using(Runnable calls) {
        holding(TABLE.readLock(), () -> {
            requireInService();
            calls.run();
            return true;
        });
    }

    private static <T> T holding(Lock lock, Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    static int check(int status) {
        if (status < 0) {
            throw new IllegalStateException(
                    "BEAGLE failed with the status " + status + (status == -2 ? ": it is out of memory." : "."));
        }
        return status;
    }
}
