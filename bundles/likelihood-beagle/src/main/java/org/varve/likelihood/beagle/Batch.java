package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.SitePatterns;

/** The partitions that share one instance, which is made when it is first needed. Their work waits, and goes together. */
final class Batch {
    /** A GPU finds an instance's partials by offsets of 32 bits. */
    private static final long MOST_NUMBERS = Integer.MAX_VALUE;

    private final int resource;
    private final List<SitePatterns> partitions = new ArrayList<>();
    private final SortedMap<Integer, Work> waiting = new TreeMap<>();
    private Buffers buffers;
    private @Nullable BeagleInstance instance;
    private long patternCount;
    private int open;
    private boolean begun;

    Batch(int resource, Buffers buffers) {
        this.resource = resource;
        this.buffers = buffers;
    }

    /** Whether one more partition fits, should each pattern come to need so many numbers. */
    synchronized boolean hasRoom(SitePatterns patterns, long numbers) {
        return !begun && (patternCount + Buffers.padded(patterns)) * numbers <= MOST_NUMBERS;
    }

    synchronized Member add(SitePatterns patterns) {
        partitions.add(patterns);
        patternCount += Buffers.padded(patterns);
        open++;
        return new Member(partitions.size() - 1);
    }

    private void run(SortedMap<Integer, Work> works) {
        begun = true;
        if (instance == null) {
            instance = new BeagleInstance(resource, List.copyOf(partitions), buffers);
        }
        instance.run(works);
    }

    private synchronized void runWaiting() {
        if (!waiting.isEmpty()) {
            run(waiting);
            waiting.clear();
        }
    }

    private void release() {
        if (instance != null) {
            instance.close();
            instance = null;
        }
    }

    /** One partition's part of the batch. */
    final class Member implements AutoCloseable {
        private final int partition;
        private boolean closed;

        private Member(int partition) {
            this.partition = partition;
        }

        /** Runs calls with at least so many categories and forks, and with no other member's between them. To grow loses all partials. */
        <T> T with(int categories, int forks, Supplier<T> calls) {
            synchronized (Batch.this) {
                Buffers needed = buffers.atLeast(categories, forks);
                if (!needed.equals(buffers)) {
                    release();
                    buffers = needed;
                }
                return calls.get();
            }
        }

        /** Does some work now, and returns its patterns' log likelihoods. */
        double[] run(Work work) {
            synchronized (Batch.this) {
                catchUp();
                Batch.this.run(new TreeMap<>(Map.of(partition, work)));
                return work.siteLogs;
            }
        }

        /** The same, but the work waits until some member needs its result. */
        Supplier<double[]> post(Work work) {
            synchronized (Batch.this) {
                catchUp();
                waiting.put(partition, work);
                // Alone, it gains nothing by waiting, and would lose the thread that it has now.
                if (partitions.size() == 1) {
                    runWaiting();
                }
            }
            return () -> {
                runWaiting();
                return work.siteLogs;
            };
        }

        private void catchUp() {
            if (closed) {
                throw new IllegalStateException("the kernel is closed");
            }
            if (waiting.containsKey(partition)) {
                runWaiting();
            }
        }

        @Override
        public void close() {
            synchronized (Batch.this) {
                if (!closed && --open == 0) {
                    waiting.clear();
                    release();
                }
                closed = true;
            }
        }
    }
}
