package org.varve.inference.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The one undo: every write to a chain's arrays is recorded, and can be taken back to any mark. */
public final class Journal {
    private static final int WHOLE = -1;

    private Object[] arrays = new Object[256];
    private int[] indices = new int[256];
    private double[] numbers = new double[256];
    private @Nullable Object[] objects = new Object[256];
    private int size;

    private int record(Object array, int index) {
        if (size == indices.length) {
            grow();
        }
        arrays[size] = array;
        indices[size] = index;
        return size++;
    }

    private void grow() {
        arrays = Arrays.copyOf(arrays, 2 * size);
        indices = Arrays.copyOf(indices, 2 * size);
        numbers = Arrays.copyOf(numbers, 2 * size);
        objects = Arrays.copyOf(objects, 2 * size);
    }

    public void set(double[] array, int index, double value) {
        int entry = record(array, index);
        numbers[entry] = array[index];
        array[index] = value;
    }

    public void set(int[] array, int index, int value) {
        if (array[index] != value) {
            int entry = record(array, index);
            numbers[entry] = array[index];
            array[index] = value;
        }
    }

    public <T> void set(@Nullable T[] array, int index, @Nullable T value) {
        int entry = record(array, index);
        objects[entry] = array[index];
        array[index] = value;
    }

    /** Sets a cached term, and returns by how much it rose. */
    public double replace(double[] terms, int index, double value) {
        double change = value - terms[index];
        set(terms, index, value);
        return change;
    }

    /** Records a whole array in a spare one, after which it may be written freely. */
    public void keep(double[] array, double[] spare) {
        System.arraycopy(array, 0, spare, 0, array.length);
        int entry = record(array, WHOLE);
        objects[entry] = spare;
    }

    public int mark() {
        return size;
    }

    public void rollBack(int mark) {
        while (size > mark) {
            int index = indices[--size];
            if (arrays[size] instanceof double[] array) {
                if (index == WHOLE) {
                    System.arraycopy(requireNonNull(objects[size]), 0, array, 0, array.length);
                } else {
                    array[index] = numbers[size];
                }
            } else if (arrays[size] instanceof int[] array) {
                array[index] = (int) numbers[size];
            } else {
                ((@Nullable Object[]) arrays[size])[index] = objects[size];
            }
        }
    }

    /** Makes everything so far final. */
    public void commit() {
        size = 0;
    }
}
