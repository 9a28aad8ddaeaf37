package org.varve.server;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Lets jobs run side by side, or one alone. Unlike a lock's, a place in its line can be given up. */
final class SharedHeap {
    private static final long LOOK_MILLISECONDS = 100;

    private int running;

    /** The jobs that run alone or wait to. No other starts while there is one. */
    private int solitary;

    /** Empty if the job gave up while it waited. */
    <T> Optional<T> beside(Supplier<T> work, BooleanSupplier givenUp) {
        return enter(() -> solitary == 0, givenUp) ? Optional.of(runAndLeave(work)) : Optional.empty();
    }

    <T> Optional<T> alone(Supplier<T> work, BooleanSupplier givenUp) {
        change(0, 1);
        try {
            return enter(() -> running == 0, givenUp) ? Optional.of(runAndLeave(work)) : Optional.empty();
        } finally {
            change(0, -1);
        }
    }

    private synchronized boolean enter(BooleanSupplier free, BooleanSupplier givenUp) {
        try {
            while (!free.getAsBoolean()) {
                if (givenUp.getAsBoolean()) {
                    return false;
                }
                wait(LOOK_MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        running++;
        return true;
    }

    private <T> T runAndLeave(Supplier<T> work) {
        try {
            return work.get();
        } finally {
            change(-1, 0);
        }
    }

    private synchronized void change(int moreRunning, int moreSolitary) {
        running += moreRunning;
        solitary += moreSolitary;
        notifyAll();
    }
}
