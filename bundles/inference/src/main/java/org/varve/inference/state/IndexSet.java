package org.varve.inference.state;

/** Small numbers, in the order in which they were added. It is emptied in constant time. */
public final class IndexSet {
    private final int[] members;
    private final long[] stamps;
    private long stamp = 1;
    private int size;

    public IndexSet(int bound) {
        members = new int[bound];
        stamps = new long[bound];
    }

    public void add(int index) {
        if (stamps[index] != stamp) {
            stamps[index] = stamp;
            members[size++] = index;
        }
    }

    public boolean contains(int index) {
        return stamps[index] == stamp;
    }

    public int size() {
        return size;
    }

    public int get(int place) {
        return members[place];
    }

    public void clear() {
        stamp++;
        size = 0;
    }
}
