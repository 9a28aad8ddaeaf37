package org.varve.likelihood.characters;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.SitePatterns;

/** Single steps of pruning for morphology. Of a process, only the rates and their weights count. */
public final class CharacterPartials implements PartialsKernel {
    /** Three partials of fewer tips than this meet without underflow. */
    private static final int TIPS_PER_RESCALING = 32;

    private static final class Partial {
        final double[] entries;
        /** By column, the power of two that was taken out. */
        final int[] exponents;

        int tipsSinceRescaling;

        Partial(CharacterColumns columns) {
            entries = new double[columns.entries];
            exponents = new int[columns.count];
        }
    }

    private final CharacterColumns columns;
    private final double[][] observed;
    private final @Nullable Partial[] buffers;
    private final Partial nothing;
    private final double[] likelihoods;
    private final int[] exponents;

    /** Of the last process: its categories' weights, and the eigenvalues times their rates. */
    private @Nullable SiteProcess bound;

    private final double[] weights;
    private final double[] eigenvalues;

    /** e^(λt) - 1 on the last branch. */
    private final double[] changes;

    public CharacterPartials(SitePatterns patterns, int categories, int buffers) {
        columns = new CharacterColumns(patterns, categories);
        observed = new double[patterns.taxa()][];
        Arrays.setAll(observed, columns::observed);
        this.buffers = new Partial[buffers];
        nothing = new Partial(columns);
        Arrays.fill(nothing.entries, 1);
        likelihoods = new double[columns.count];
        exponents = new int[columns.count];
        weights = new double[categories];
        eigenvalues = new double[columns.lanes];
        changes = new double[columns.lanes];
    }

    @SuppressWarnings("ReferenceEquality")
    private void bind(SiteProcess process) {
        if (process != bound) {
            bound = process;
            Arrays.setAll(
                    weights, category -> process.components().get(category).weight());
            columns.groups.forEach(group -> group.scaleEigenvalues(process.components(), eigenvalues));
        }
    }

    /** out = P(length) (a ∘ b). */
    private void propagate(double length, SiteProcess process, double[] a, double[] b, double[] out) {
        bind(process);
        VectorMath.expm1(length, eigenvalues, changes, 0, changes.length);
        for (CharacterGroup group : columns.groups) {
            group.apply(1, changes, a, b, out);
        }
    }

    private Partial buffer(int index) {
        Partial partial = index == NONE ? nothing : buffers[index];
        if (partial == null) {
            partial = new Partial(columns);
            buffers[index] = partial;
        }
        return partial;
    }

    @Override
    public void tip(int target, int taxon, double length, SiteProcess process) {
        Partial out = buffer(target);
        // A cell is 0 or 1, and so its own square.
        propagate(length + columns.tipExtension, process, observed[taxon], observed[taxon], out.entries);
        Arrays.fill(out.exponents, 0);
        out.tipsSinceRescaling = 1;
    }

    @Override
    public void join(int target, int first, int second, double length, SiteProcess process) {
        Partial a = buffer(first);
        Partial b = buffer(second);
        Partial out = buffer(target);
        for (int column = 0; column < out.exponents.length; column++) {
            out.exponents[column] = a.exponents[column] + b.exponents[column];
        }
        int tips = a.tipsSinceRescaling + b.tipsSinceRescaling;
        propagate(length, process, a.entries, b.entries, out.entries);
        if (tips >= TIPS_PER_RESCALING) {
            columns.groups.forEach(group -> group.rescale(out.entries, out.exponents));
        }
        out.tipsSinceRescaling = tips >= TIPS_PER_RESCALING ? 0 : tips;
    }

    @Override
    public double logLikelihood(int first, int second, int third, SiteProcess process) {
        Partial a = buffer(first);
        Partial b = buffer(second);
        Partial c = buffer(third);
        contract(a.entries, b.entries, c.entries, process, likelihoods);
        for (int column = 0; column < exponents.length; column++) {
            exponents[column] = a.exponents[column] + b.exponents[column] + c.exponents[column];
        }
        return columns.logLikelihood(likelihoods, exponents);
    }

    private void contract(double[] a, double[] b, double[] c, SiteProcess process, double[] results) {
        bind(process);
        for (CharacterGroup group : columns.groups) {
            group.contract(weights, a, b, c, results);
        }
    }

    /** The derivative of the last log likelihood by the log likelihood of each column. */
    double[] influences() {
        return columns.influences(likelihoods, exponents);
    }

    /** The derivative by the length of the first subtree's branch. The spare buffer is overwritten. */
    double slope(int first, int second, int third, int spare, double[] influences, SiteProcess process) {
        double[] own = buffer(first).entries;
        double[] changed = buffer(spare).entries;
        // As Q and P commute, Q of a partial is its derivative by its branch's length.
        bind(process);
        for (CharacterGroup group : columns.groups) {
            group.apply(0, eigenvalues, own, nothing.entries, changed);
        }
        double[] slopes = new double[columns.count];
        contract(changed, buffer(second).entries, buffer(third).entries, process, slopes);
        contract(own, buffer(second).entries, buffer(third).entries, process, likelihoods);
        double sum = 0;
        for (int column = 0; column < slopes.length; column++) {
            sum += influences[column] == 0 ? 0 : influences[column] * slopes[column] / likelihoods[column];
        }
        return sum;
    }

    @Override
    public void close() {}
}
