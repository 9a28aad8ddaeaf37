package org.varve.likelihood.vector;

import org.varve.likelihood.arithmetic.VectorMath;

/**
 * The arithmetic of pruning with states in the vector lanes. A row holds the partial of one class of patterns, for one
 * component or two. A matrix is one row for each state j, which holds column j. A pair packs the numbers of two rows, the
 * left in its upper 16 bits. All sums run over j in order, so no digit depends on the vector width.
 */
abstract class StateLanes {
    /** Rows may be written in fours, so room for them is counted in fours. */
    static final int ROW_GROUP = 4;

    final int states;
    final int components;

    /** The entries of a row. Component c starts at c × states, and whatever follows the last is never used. */
    final int size;

    /** The same for a row of adjoints, which is whole vectors. */
    final int adjointSize;

    /** So many entries at the start of an array of matrices are this class's own to write. */
    final int spare;

    StateLanes(int states, int components, int size, int adjointSize, int spare) {
        this.adjointSize = adjointSize;
        this.states = states;
        this.components = components;
        this.size = size;
        this.spare = spare;
    }

    /** The lanes that take as many as they can of so many components. */
    static StateLanes of(int states, int components) {
        return switch (states) {
            case 4 -> components > 1 && VectorMath.WIDTH > 2 ? Nucleotides.TWO : Nucleotides.ONE;
            case 20 -> AminoAcids.LANES;
            default -> throw new IllegalArgumentException("no kernel has " + states + " states");
        };
    }

    static int inGroups(int rows) {
        return (rows + ROW_GROUP - 1) / ROW_GROUP * ROW_GROUP;
    }

    /** The length of an array for so many rows. A vector may reach past the last. */
    final int length(int rows) {
        return at(inGroups(rows)) + VectorMath.WIDTH;
    }

    final int at(int row) {
        return Workspace.ORIGIN + row * size;
    }

    /** Writes P (left ∘ right) for the first {@code count} pairs.  */
    abstract void propagate(double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target);

    /** Adds left ∘ right for each pair. The absolute value removes the sign of a rounding error. */
    void addProducts(Rows left, Rows right, int[] pairs, Rows out) {
        for (int i = 0; i < pairs.length * size; i++) {
            double first = left.array[left.at + (pairs[i / size] >>> 16) * size + i % size];
            double second = right.array[right.at + (pairs[i / size] & 0xFFFF) * size + i % size];
            out.array[out.at + i] = Math.abs(Math.fma(first, second, out.array[out.at + i]));
        }
    }

    /**
     * The way back. With b = P a for each class's adjoint a, the left child's adjoint gains b ∘ right, and the right's
     * b ∘ left. One row of {@code sums} is set to Σ (Q a) ∘ y, where y is the class's own partial.
     *
     * <p>The children's adjoints need no clearing. Their classes are numbered as they are met, so the first gain of each is known, and is
     * added to the row of zeros with which the adjoints' array must begin.
     */
    abstract void reverse(double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums);

    /** The same at a tip, which has no children. It needs P only where {@link #isSparing} is false. */
    void reverseTip(double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        reverse(matrices, p, q, partials, adjoints, pairs, sums);
    }

    /** Whether a matrix costs so much that steps with few classes go without. */
    final boolean isSparing() {
        return states > 4;
    }

    /** Where the rows of a node and of its children start. */
    record Fork(double[] array, int own, int left, int right) {}
}
