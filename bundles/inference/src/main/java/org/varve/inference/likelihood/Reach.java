package org.varve.inference.likelihood;

import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.phylo.Alphabet;

/**
 * The part of the likelihood that a move can change.
 *
 * @param clock the one clock whose partitions it reaches, or -1
 * @param partition the one partition that it reaches, or a negative number
 */
public record Reach(boolean isSeen, int clock, int partition) {
    /** The move keeps the length of every path between taxa. */
    public static final Reach NONE = new Reach(false, -1, -1);

    public static final Reach ALL = new Reach(true, -1, -1);

    /** The move keeps every path between taxa with molecules. Only kept partials may be told so: a surrogate's variables move. */
    public static final Reach MORPHOLOGY = new Reach(true, -1, -2);

    public static Reach ofClock(int clock) {
        return new Reach(true, clock, -1);
    }

    public static Reach ofPartition(Model model, int partition) {
        return new Reach(true, model.partitions().get(partition).clock(), partition);
    }

    public boolean coversClock(int other) {
        return isSeen && (clock < 0 || clock == other);
    }

    public boolean covers(int index, Partition other) {
        return equals(MORPHOLOGY)
                ? other.patterns().alphabet() == Alphabet.STANDARD
                : coversClock(other.clock()) && (partition < 0 || partition == index);
    }
}
