package org.varve.setup.beast;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.TiedMatrix;

/** Reads the matrices of DNA that are given by exchange rates, of which some may be equal. Each method returns Varve's name for one. */
record ExchangeRates(Parameters parameters, Map<String, Quantity> roles) {
    /** BEAST's own classes, and their inputs for AC, AG, AT, CG, CT and GT. */
    private static final Map<String, String> INPUTS = Map.of(
            "GTR(?:Model)?|SYM", "AC AG AT CG CT GT",
            "TVM", "AC Transitions AT CG Transitions GT",
            "TIM", "Transversions1 AG Transversions2 Transversions2 CT Transversions1");

    /** The classes of the package SSM, and the places of the six rates in their one vector. */
    private static final Map<String, String> PLACES = Map.ofEntries(
            Map.entry("JC|F81", "000000"),
            Map.entry("K80|HKY", "010010"),
            Map.entry("TrN(?:ef)?", "010020"),
            Map.entry("TPM1(?:uf)?", "012210"),
            Map.entry("TPM2(?:uf)?", "010212"),
            Map.entry("TPM3(?:uf)?", "012012"),
            Map.entry("TIM1(?:uf)?", "012230"),
            Map.entry("TIM2(?:uf)?", "010232"),
            Map.entry("TIM3(?:uf)?", "012032"),
            Map.entry("TVM(?:ef)?", "012314"),
            Map.entry("SYM|GTR(?:Model)?", "012345"));

    private static final String EQUAL_FREQUENCIES = "JC|K80|.*ef|T[PI]M[123]|SYM";

    private static Optional<String> find(Map<String, String> table, Element model) {
        return table.keySet().stream().filter(model::is).findFirst().map(table::get);
    }

    /** Empty for a model of another kind. */
    Optional<String> read(Element model) {
        Optional<String> matrix = find(PLACES, model)
                .flatMap(places -> places.matches("0+")
                        ? Optional.of(ofEqualRates(model))
                        : parameters.input(model, "rates").flatMap(rates -> ofVector(rates, places)));
        if (matrix.isPresent() && model.is(EQUAL_FREQUENCIES)) {
            model.dismiss("frequencies");
            roles.put("frequencies", Quantity.fixed(Collections.nCopies(4, 1.0)));
        }
        return matrix.or(() -> find(INPUTS, model).map(inputs -> ofInputs(model, inputs)));
    }

    private static String ofEqualRates(Element model) {
        model.dismiss("rates");
        return "F81";
    }

    private Optional<String> ofVector(Quantity rates, String code) {
        List<Integer> places = code.chars().mapToObj(digit -> digit - '0').toList();
        int size = Collections.max(places) + 1;
        if (!rates.isEstimated() && rates.values().size() != size) {
            return Optional.empty();
        }
        Optional<TiedMatrix> tied = TiedMatrix.of(places);
        if (tied.isPresent()) {
            roles.put("exchange_rates", parameters.reordered(rates, tied.get().vector(places)));
            return tied.map(TiedMatrix::name);
        }
        List<String> kappas = size == 2 ? List.of("kappa") : List.of("kappa_ag", "kappa_ct");
        for (int place = 1; place < size; place++) {
            roles.put(kappas.get(place - 1), parameters.ratio(rates, place));
        }
        return Optional.of(size == 2 ? "HKY" : "TN93");
    }

    /** In any class, inputs that name one parameter or have one fixed value tie their rates. */
    private String ofInputs(Element model, String inputs) {
        List<String> names = List.of(inputs.split(" "));
        List<Quantity> six = names.stream()
                .map(name -> parameters.input(model, "rate" + name, 1))
                .toList();
        TiedMatrix matrix = TiedMatrix.of(six.stream().map(Quantity::identity).toList())
                .filter(any -> six.stream().anyMatch(Quantity::isEstimated))
                .or(() -> TiedMatrix.of(names))
                .orElseThrow();
        roles.put("exchange_rates", parameters.exchangeRates(matrix.vector(six)));
        return matrix.name();
    }
}
