package org.varve.likelihood.vector;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Memory that a thread borrows for one evaluation. All kernels share it, so it does not grow with the partitions or the
 * chains, and is in cache when the next one needs it. It holds whatever the last borrower left.
 */
final class Workspace implements AutoCloseable {
    /** The first entry of an array that starts a cache line, if the array's header does. */
    static final int ORIGIN = 6;

    private static final ThreadLocal<SoftReference<Deque<Workspace>>> IDLE = new ThreadLocal<>();

    final Pruning pruning = new Pruning();
    final ProfilePruning profiles = new ProfilePruning();
    final Descent descent = new Descent();
    final Partial root = new Partial();
    private double[] values = {};

    private Workspace() {}

    private static Deque<Workspace> idle() {
        SoftReference<Deque<Workspace>> kept = IDLE.get();
        Deque<Workspace> idle = kept == null ? null : kept.get();
        if (idle == null) {
            idle = new ArrayDeque<>();
            IDLE.set(new SoftReference<>(idle));
        }
        return idle;
    }

    static Workspace borrow() {
        Workspace workspace = idle().poll();
        return workspace == null ? new Workspace() : workspace;
    }

    /** The array itself if it has so many entries, or else a new one. */
    static double[] atLeast(double[] array, int length) {
        return array.length >= length ? array : new double[length];
    }

    double[] values(int length) {
        values = atLeast(values, length);
        return values;
    }

    @Override
    public void close() {
        idle().push(this);
    }
}
