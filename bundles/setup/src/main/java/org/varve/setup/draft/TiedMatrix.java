package org.varve.setup.draft;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Varve's matrices of DNA whose parameter is a vector of exchange rates. Each gives AC, AG, AT, CG, CT and GT their places in that. */
public enum TiedMatrix {
    K3Pu(2, 0, 1, 1, 0, 2),
    TPM2u(0, 1, 0, 2, 1, 2),
    TPM3u(0, 1, 2, 0, 1, 2),
    TIM(3, 0, 1, 1, 2, 3),
    TIM2(0, 1, 0, 3, 2, 3),
    TIM3(0, 1, 3, 0, 2, 3),
    TVM(0, 1, 2, 3, 1, 4),
    GTR(0, 1, 2, 3, 4, 5);

    @SuppressWarnings("ImmutableEnumChecker") // the list is unmodifiable
    private final List<Integer> places;

    TiedMatrix(Integer... places) {
        this.places = List.of(places);
    }

    /** The matrix that ties just those of the six rates that are equal here. */
    public static Optional<TiedMatrix> of(List<?> six) {
        return Stream.of(values())
                .filter(matrix -> firsts(matrix.places).equals(firsts(six)))
                .findFirst();
    }

    private static List<Integer> firsts(List<?> six) {
        return six.stream().map(six::indexOf).toList();
    }

    int size() {
        return (int) places.stream().distinct().count();
    }

    /** One of the six for each place of the vector. */
    public <T> List<T> vector(List<T> six) {
        return IntStream.range(0, size())
                .mapToObj(place -> six.get(places.indexOf(place)))
                .toList();
    }
}
