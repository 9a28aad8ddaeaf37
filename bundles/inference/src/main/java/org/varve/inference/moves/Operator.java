package org.varve.inference.moves;

import org.varve.inference.likelihood.Reach;

/**
 * A move as a chain schedules it.
 *
 * @param kind the name under which its acceptance is reported
 * @param place what tells it from the others of its kind
 * @param weight how often a sweep tries it, on average
 * @param rival the id of a move that has the same aim, with steps on the same scale, and needs no likelihood; or empty
 */
public record Operator(String kind, String place, Move move, Reach reach, double weight, Role role, String rival) {
    public Operator(String kind, String place, Move move, Reach reach, double weight, Role role) {
        this(kind, place, move, reach, weight, role, "");
    }

    /** What a move is for. A heated chain is there for its far moves, and takes only a share of the others. */
    public enum Role {
        SUBSTITUTION(0.15),

        /** Of a partition's parameters, to a draw from their likeness. */
        REDRAW(0.15),
        /** The same, by a random step along that. */
        WALK(0.15),
        NEIGHBOURS(0.3),

        /** Of one node's age. */
        AGE(0.4),
        LOCAL(0.4),

        /** Of the ages of several nodes, but not of all. */
        GROUP(1),
        /** Of a clock's parameter, with every rate by its own amount. */
        SPREAD(1),
        GLOBAL(1),
        /** To a draw from a calibration, with no step size. */
        LEAP(1),
        /** Between two peaks that were found, with no step size. */
        JUMP(1),
        /** Of all ages and rates at once. */
        TRAJECTORY(1);

        private final double heatedShare;

        Role(double heatedShare) {
            this.heatedShare = heatedShare;
        }

        /** How readily it gives way where a rough surrogate lets few moves take part. A group's moves disturb the most edges. */
        public int deference() {
            return this == AGE || isOfSubstitution() ? 0 : this == GROUP ? 2 : 1;
        }

        public boolean followsLikeness() {
            return this == REDRAW || this == WALK;
        }

        public boolean isOfSubstitution() {
            return this == SUBSTITUTION || followsLikeness();
        }

        public double heatedShare() {
            return heatedShare;
        }
    }

    /** The name under which a snapshot keeps its step size. */
    public String id() {
        return id(kind, place);
    }

    static String id(String kind, Object place) {
        return place.toString().isEmpty() ? kind : kind + ": " + place;
    }
}
