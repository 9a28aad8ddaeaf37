package org.varve.setup;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.text.Numbers;

/** Writes density expressions. */
final class Expressions {
    private Expressions() {}

    /** From names and numbers in turn. */
    static String call(String family, Object... arguments) {
        return IntStream.range(0, arguments.length / 2)
                .mapToObj(i ->
                        arguments[2 * i] + "=" + Numbers.rounded(((Number) arguments[2 * i + 1]).doubleValue(), 12))
                .collect(Collectors.joining(", ", family + "(", ")"));
    }
}
