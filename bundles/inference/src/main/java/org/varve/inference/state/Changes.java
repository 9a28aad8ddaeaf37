package org.varve.inference.state;

/** What the current move has written. The state notes it, and the prior and the likelihood compute only that again. */
public final class Changes {
    /** The nodes whose age, or whose part in the tree, changed. */
    public final IndexSet nodes;

    /** The branches whose lengths changed, on the clocks from {@link #firstClock} to {@link #lastClock}. */
    public final IndexSet lengths;

    /** The internal nodes whose rate terms changed, on those clocks. */
    public final IndexSet forks;

    public final IndexSet parameters;
    public int firstClock;
    public int lastClock;

    /** Whether the tree prior's own parameters changed. */
    public boolean treePrior;

    /** Whether the topology changed. */
    public boolean reshaped;

    /** An internal node beside the change, from which the likelihood is quickest; or -1. */
    public int focus;

    /** The branches whose durations are yet to be derived. */
    final IndexSet stretched;

    Changes(int nodeCount, int parameterCount) {
        nodes = new IndexSet(nodeCount);
        lengths = new IndexSet(nodeCount);
        forks = new IndexSet(nodeCount);
        stretched = new IndexSet(nodeCount);
        parameters = new IndexSet(parameterCount);
        clear();
    }

    public void clear() {
        nodes.clear();
        lengths.clear();
        forks.clear();
        stretched.clear();
        parameters.clear();
        firstClock = Integer.MAX_VALUE;
        lastClock = -1;
        treePrior = false;
        reshaped = false;
        focus = -1;
    }

    void onClocks(int first, int last) {
        firstClock = Math.min(firstClock, first);
        lastClock = Math.max(lastClock, last);
    }
}
