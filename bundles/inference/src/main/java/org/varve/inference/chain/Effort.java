package org.varve.inference.chain;

/** How many times its usual work something gets now, and how many it got on average until that was set. */
final class Effort {
    private double now = 1;
    private double earlier = 1;

    double now() {
        return now;
    }

    double earlier() {
        return earlier;
    }

    /** If the present effort held for the {@code latest} share of the time. */
    double mean(double latest) {
        return latest * now + (1 - latest) * earlier;
    }

    void set(double next, double latest) {
        restore(next, mean(latest));
    }

    void restore(double present, double before) {
        now = present;
        earlier = before;
    }
}
