package org.varve.likelihood.vector;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Memory that a thread borrows for one evaluation. All kernels share it, so it does not grow with the partitions or the
 * chains, and is in cache when the next one needs it. It holds whatever the last borrower left.
 */
final class Workspace implements AutoCloseable {
    /** The first entry of an array that starts a cache line, if the array's header does. */
    static final int ORIGIN = 6;

    /** A thread outlives the bundle, and would keep its classes alive by any but a weak reference. */
    private static final ThreadLocal<WeakReference<Deque<Workspace>>> IDLE = new ThreadLocal<>();

    /** What keeps each thread's workspaces, until it ends or memory is short. */
    private static final Map<Thread, SoftReference<Deque<Workspace>>> KEPT =
            Collections.synchronizedMap(new WeakHashMap<>());

    final Pruning pruning = new Pruning();
    final ProfilePruning profiles = new ProfilePruning();
    final Descent descent = new Descent();

    private double[] values = {};

    private Workspace() {}

    private static Deque<Workspace> idle() {
        WeakReference<Deque<Workspace>> kept = IDLE.get();
        Deque<Workspace> idle = kept == null ? null : kept.get();
        if (idle == null) {
            idle = new ArrayDeque<>();
            KEPT.put(Thread.currentThread(), new SoftReference<>(idle));
            IDLE.set(new WeakReference<>(idle));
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
