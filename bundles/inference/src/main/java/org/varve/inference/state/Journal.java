package org.varve.inference.state;

import java.util.Arrays;

/** The one undo mechanism: every write to a chain's arrays is recorded, and can be taken back to any mark. */
public final class Journal {
    private double[][] arrays = new double[256][];
    private int[] indices = new int[256];
    private double[] before = new double[256];
    private int size;

    public void set(double[] array, int index, double value) {
        if (size == indices.length) {
            grow();
        }
        arrays[size] = array;
        indices[size] = index;
        before[size++] = array[index];
        array[index] = value;
    }

    /** Sets a cached term, and returns by how much it rose. */
    public double replace(double[] terms, int index, double value) {
        double change = value - terms[index];
        set(terms, index, value);
        return change;
    }

    private void grow() {
        arrays = Arrays.copyOf(arrays, 2 * size);
        indices = Arrays.copyOf(indices, 2 * size);
        before = Arrays.copyOf(before, 2 * size);
    }

    public int mark() {
        return size;
    }

    public void rollBack(int mark) {
        while (size > mark) {
            size--;
            arrays[size][indices[size]] = before[size];
        }
    }

    /** Makes everything so far final. */
    public void commit() {
        size = 0;
    }
}
