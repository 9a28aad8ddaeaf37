package org.varve.likelihood.vector;

import java.util.Arrays;

/** The sites at the top of one branch. Those with the same class, state and path are alike below it, and form one group. */
final class SiteGroups {
    private static final int STATE_BITS = 5;

    int count;
    private long[] keys = new long[64];
    private int[] sites = new int[keys.length];

    /** By class and state, the group that had them last. It is never cleared, so an entry counts only if that group still does. */
    private int[] latest = {};

    private int states;

    void clear(int classes, int stateCount) {
        count = 0;
        states = stateCount;
        if (latest.length < classes * states) {
            latest = new int[classes * states];
        }
    }

    /** Whether a site joins a group is a toss-up, so this has no branch that could be mispredicted. */
    void add(int ofClass, int state, int path, int more) {
        if (count == keys.length) {
            grow();
        }
        long key = (long) path << Integer.SIZE | ofClass << STATE_BITS | state;
        int group = latest[ofClass * states + state];
        long difference = keys[group] ^ key;
        int isNew = (int) ((difference | -difference) >>> 63) | (count - 1 - group) >>> 31;
        group += (count - group) & -isNew;
        latest[ofClass * states + state] = group;
        keys[group] = key;
        sites[group] = (sites[group] & (isNew - 1)) + more;
        count += isNew;
    }

    private void grow() {
        keys = Arrays.copyOf(keys, 2 * count);
        sites = Arrays.copyOf(sites, 2 * count);
    }

    int classOf(int group) {
        return (int) keys[group] >>> STATE_BITS;
    }

    int state(int group) {
        return (int) keys[group] & ((1 << STATE_BITS) - 1);
    }

    int path(int group) {
        return (int) (keys[group] >> Integer.SIZE);
    }

    int sites(int group) {
        return sites[group];
    }
}
