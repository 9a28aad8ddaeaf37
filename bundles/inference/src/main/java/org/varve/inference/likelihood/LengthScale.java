package org.varve.inference.likelihood;

import java.util.function.DoubleUnaryOperator;

/**
 * The scale on which an expansion has an edge's length.
 *
 * @param rise the derivative of the position by the log of the length
 */
record LengthScale(DoubleUnaryOperator position, DoubleUnaryOperator rise) {
    static final LengthScale SQUARE_ROOT = new LengthScale(Math::sqrt, length -> Math.sqrt(length) / 2);
}
