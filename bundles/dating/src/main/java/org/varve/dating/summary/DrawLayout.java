package org.varve.dating.summary;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.varve.api.model.DatingModel;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Draw;
import org.varve.domain.NodeNames;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.NexusWriter;

/**
 * A draw as one row of numbers: the log prior, the log likelihood, the exact log likelihood where it was checked, the
 * internal nodes' ages, every parameter's values, and each branch's rate averaged over the clocks.
 */
public final class DrawLayout implements RowLayout {
    public static final int EXACT_LOG_LIKELIHOOD = 2;

    private static final int FIRST_AGE = 3;

    public final DatingModel model;
    public final Topology topology;
    public final NodeNames names;

    /** The column of each component of each free parameter. */
    public final Map<String, Integer> parameters = new LinkedHashMap<>();

    private final int firstValue;
    private final int firstRate;

    public DrawLayout(DatingModel model) {
        this.model = model;
        topology = model.topology();
        names = new NodeNames(model.chronology());
        firstValue = FIRST_AGE + topology.tips() - 1;
        int column = firstValue;
        for (ModelParameter parameter : model.parameters()) {
            for (String name : parameter.columns()) {
                if (parameter.isFree()) {
                    parameters.put(name, column);
                }
                column++;
            }
        }
        firstRate = column;
    }

    public boolean hasRates() {
        return model.clocks() != null;
    }

    @Override
    public Taxa taxa() {
        return topology.taxa();
    }

    @Override
    public Map<String, Integer> traced() {
        Map<String, Integer> columns = new LinkedHashMap<>();
        names.traceNames().forEach((name, node) -> columns.put("age(" + name + ")", age(node)));
        columns.putAll(parameters);
        return columns;
    }

    @Override
    public String treeLine(String name, double[] row) {
        return NexusWriter.tree(
                name,
                topology,
                ages(row),
                node -> hasRates() && node != topology.root() ? "rate=" + (float) row[rate(node)] : "");
    }

    @Override
    public int width() {
        return firstRate + (hasRates() ? topology.root() : 0);
    }

    public int age(int node) {
        return FIRST_AGE + node - topology.tips();
    }

    public int rate(int branch) {
        return firstRate + branch;
    }

    /** The internal nodes, from the root down. */
    public int[] nodes() {
        return Arrays.stream(topology.preorder(topology.root()))
                .filter(node -> !topology.isTip(node))
                .toArray();
    }

    public double[] row(Draw draw, double exactLogLikelihood) {
        double[] row = new double[width()];
        row[LOG_PRIOR] = draw.logPrior();
        row[LOG_LIKELIHOOD] = draw.logLikelihood();
        row[EXACT_LOG_LIKELIHOOD] = exactLogLikelihood;
        System.arraycopy(draw.ages(), topology.tips(), row, FIRST_AGE, topology.tips() - 1);
        System.arraycopy(draw.values(), 0, row, firstValue, draw.values().length);
        for (double[] rates : draw.rates()) {
            for (int branch = 0; branch < topology.root(); branch++) {
                row[firstRate + branch] += rates[branch] / draw.rates().length;
            }
        }
        return row;
    }

    /** A row's ages by node. */
    public double[] ages(double[] row) {
        double[] ages = new double[topology.nodes()];
        System.arraycopy(row, FIRST_AGE, ages, topology.tips(), topology.tips() - 1);
        return ages;
    }
}
