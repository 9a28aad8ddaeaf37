package org.varve.inference.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;

/**
 * The model's parameters as one array of values, and the free ones as one array of unconstrained coordinates: logs,
 * logits, and for a simplex the log ratios to its last component.
 */
public final class ParameterSpace {
    private static final double LARGEST_LOG = 200;
    private static final double LARGEST_LOG_RATIO = 30;

    private final List<ModelParameter> parameters;
    private final Map<String, Integer> indices = new HashMap<>();
    private final int[] firstValues;
    private final int[] firstCoordinates;
    private final ParameterPrior[] priors;
    private final int[] parameterOfCoordinate;

    public ParameterSpace(List<ModelParameter> parameters) {
        this.parameters = parameters;
        firstValues = new int[parameters.size() + 1];
        firstCoordinates = new int[parameters.size() + 1];
        for (int p = 0; p < parameters.size(); p++) {
            ModelParameter parameter = parameters.get(p);
            indices.put(parameter.name(), p);
            firstValues[p + 1] = firstValues[p] + parameter.size();
            int free = parameter.size() - (parameter.domain() == Domain.SIMPLEX ? 1 : 0);
            firstCoordinates[p + 1] = firstCoordinates[p] + (parameter.isFree() ? free : 0);
        }
        priors = parameters.stream().map(ParameterPrior::new).toArray(ParameterPrior[]::new);
        parameterOfCoordinate = IntStream.range(0, parameters.size())
                .flatMap(p -> Arrays.stream(coordinatesOf(p)).map(coordinate -> p))
                .toArray();
    }

    public int count() {
        return parameters.size();
    }

    public ModelParameter parameter(int index) {
        return parameters.get(index);
    }

    public int indexOf(ModelParameter parameter) {
        return requireNonNull(indices.get(parameter.name()));
    }

    public int[] indicesOf(List<ModelParameter> some) {
        return some.stream().mapToInt(this::indexOf).toArray();
    }

    public int firstValue(int parameter) {
        return firstValues[parameter];
    }

    /** The index of one component's value in each of some parameters. */
    public int[] valuesOf(List<ModelParameter> some, int component) {
        return Arrays.stream(indicesOf(some))
                .map(parameter -> firstValues[parameter] + component)
                .toArray();
    }

    /** The indices of all the values of some parameters. */
    public int[] allValuesOf(List<ModelParameter> some) {
        return Arrays.stream(indicesOf(some))
                .flatMap(parameter -> IntStream.range(firstValues[parameter], firstValues[parameter + 1]))
                .toArray();
    }

    public int valueCount() {
        return firstValues[count()];
    }

    /** A parameter's coordinates: none if it is fixed. */
    public int[] coordinatesOf(int parameter) {
        return IntStream.range(firstCoordinates[parameter], firstCoordinates[parameter + 1])
                .toArray();
    }

    /** The weights on coordinates that raise one component. In a simplex, the last rises as all the log ratios to it fall. */
    public Map<Integer, Double> raising(ModelParameter parameter, int component) {
        int[] coordinates = coordinatesOf(indexOf(parameter));
        Map<Integer, Double> weights = new TreeMap<>();
        if (component < coordinates.length) {
            weights.put(coordinates[component], 1.0);
        } else {
            Arrays.stream(coordinates).forEach(coordinate -> weights.put(coordinate, -1.0));
        }
        return weights;
    }

    /** The parameter to which a coordinate belongs. */
    public int parameterAt(int coordinate) {
        return parameterOfCoordinate[coordinate];
    }

    public int coordinateCount() {
        return firstCoordinates[count()];
    }

    /** Coordinates in the bulk of every prior. */
    public double[] typicalCoordinates() {
        double[] coordinates = new double[coordinateCount()];
        for (int p = 0; p < count(); p++) {
            if (parameters.get(p).isFree()) {
                double[] typical = coordinatesFor(p, priors[p].typical());
                System.arraycopy(typical, 0, coordinates, firstCoordinates[p], typical.length);
            }
        }
        return coordinates;
    }

    /** The coordinates at which a free parameter has these components. */
    public double[] coordinatesFor(int parameter, double[] components) {
        return IntStream.range(0, firstCoordinates[parameter + 1] - firstCoordinates[parameter])
                .mapToDouble(k -> switch (parameters.get(parameter).domain()) {
                    case POSITIVE -> Math.log(components[k]);
                    case UNIT -> Math.log(components[k] / (1 - components[k]));
                    case SIMPLEX -> Math.log(components[k] / components[components.length - 1]);
                })
                .toArray();
    }

    /** Writes a parameter's values. False if a coordinate is beyond what floating point can tell from a bound. */
    public boolean updateValues(int parameter, double[] coordinates, double[] values, Journal journal) {
        ModelParameter declared = parameters.get(parameter);
        int value = firstValues[parameter];
        if (declared.prior() instanceof Prior.Fixed fixed) {
            System.arraycopy(fixed.values(), 0, values, value, declared.size());
            return true;
        }
        Domain domain = declared.domain();
        double sum = 1;
        for (int c = firstCoordinates[parameter]; c < firstCoordinates[parameter + 1]; c++) {
            // A proportion keeps its digits near 0, and loses them near 1.
            double highest = domain == Domain.POSITIVE ? LARGEST_LOG : LARGEST_LOG_RATIO;
            if (!(coordinates[c] <= highest
                    && coordinates[c] >= (domain == Domain.SIMPLEX ? -LARGEST_LOG_RATIO : -LARGEST_LOG))) {
                return false;
            }
            double power = Math.exp(coordinates[c]);
            sum += power;
            journal.set(values, value++, domain == Domain.UNIT ? power / (1 + power) : power);
        }
        if (domain == Domain.SIMPLEX) {
            journal.set(values, value, 1);
            for (int v = firstValues[parameter]; v <= value; v++) {
                journal.set(values, v, values[v] / sum);
            }
        }
        return true;
    }

    public double logPrior(int parameter, double[] values) {
        return priors[parameter].logDensity(values, firstValues[parameter]);
    }

    /** The log of the volume of values per volume of coordinates. */
    public double logJacobian(int parameter, double[] values) {
        ModelParameter declared = parameters.get(parameter);
        double sum = 0;
        for (int v = firstValues[parameter]; v < firstValues[parameter + 1] && declared.isFree(); v++) {
            sum += Math.log(declared.domain() == Domain.UNIT ? values[v] * (1 - values[v]) : values[v]);
        }
        return sum;
    }
}
