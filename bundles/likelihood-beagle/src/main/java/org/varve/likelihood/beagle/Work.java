package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.SiteProcess;

/** What one partition asks of BEAGLE at a time, in this order: matrices, steps of pruning, sums of scalers, and a root. */
final class Work {
    static final int NONE = -1;

    /** In place of a matrix's number. */
    static final int IDENTITY = -1;

    /** The matrices 0, 1 and so on, which BEAGLE computes. */
    record Branches(Group group, double[] lengths) {}

    /** A matrix that is computed here, by rows, for each of a group's components. */
    record Matrix(int number, Group group, BiConsumer<SiteProcess.Component, double[]> writer) {}

    /** A scaler, which may first be cleared, gains some others. */
    record Sum(int scaler, boolean cleared, int[] terms) {}

    /** The partials at a root, with their scaler or {@link #NONE}, and the weights of their states and categories. */
    record Root(int partials, int scaler, double[] frequencies, double[] shares) {}

    final List<Matrix> matrices = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final List<Sum> sums = new ArrayList<>();

    @Nullable
    Branches branches;

    @Nullable
    Root root;

    /** Each pattern's log likelihood at the root, once the work is done. */
    double[] siteLogs = {};

    /** BEAGLE's matrix for no length has rounding errors in place of zeros, which can outweigh two changes on short branches. */
    static int matrix(int number, double length) {
        return length == 0 ? IDENTITY : number;
    }
}
