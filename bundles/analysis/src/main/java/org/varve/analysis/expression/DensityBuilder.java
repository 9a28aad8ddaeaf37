package org.varve.analysis.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;
import org.varve.support.Numbers;
import org.varve.support.Providers;

/** Turns expressions into densities with the job's families. */
public final class DensityBuilder {
    /**
     * A density and how it is written with every default filled in.
     *
     * @param parts the same for each part of a mixture
     */
    public record Built(Density density, String text, boolean forStems, List<Built> parts) {}

    private final Job job;
    private final Map<String, Map<String, Range>> defaults;
    private final Set<String> caveats = new LinkedHashSet<>();

    /** {@code defaults} holds, by family, the values that an analysis sets once for all its calibrations. */
    public DensityBuilder(Job job, Map<String, Map<String, Range>> defaults) {
        this.job = job;
        this.defaults = defaults;
    }

    public Built build(String expression) {
        return build(Call.parse(expression));
    }

    /** The caveats of the families used so far. */
    public Set<String> caveats() {
        return Collections.unmodifiableSet(caveats);
    }

    private Built build(Call call) {
        DensityFamily family = Providers.named(job, DensityFamily.class, call.name(), "density family");
        family.caveat().ifPresent(caveats::add);
        List<DensityParameter> numeric = family.parameters().stream()
                .filter(parameter -> parameter.kind() != DensityParameter.Kind.PARTS)
                .toList();
        if (call.parts().isEmpty() != (numeric.size() == family.parameters().size())) {
            throw new InputException(
                    family.name()
                            + (call.parts().isEmpty()
                                    ? " needs densities, each after its weight."
                                    : " takes no nested densities."),
                    "Write it like " + usage(family) + ".");
        }
        Map<String, Range> given =
                call.bind(numeric.stream().map(DensityParameter::name).toList());
        Map<String, Range> values = new LinkedHashMap<>();
        for (DensityParameter parameter : numeric) {
            value(family, parameter, given).ifPresent(value -> values.put(parameter.name(), value));
        }
        List<Built> parts =
                call.parts().stream().map(part -> build(part.call())).toList();
        List<String> written = new ArrayList<>();
        values.forEach((name, value) ->
                written.add(name.equals("offset") && value.min() == 0 ? "" : name + "=" + Call.text(value)));
        List<Density.Part> weighted = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            weighted.add(
                    new Density.Part(call.parts().get(i).weight(), parts.get(i).density()));
            written.add(Numbers.exact(call.parts().get(i).weight()) + ": "
                    + parts.get(i).text());
        }
        written.remove("");
        return new Built(
                family.create(new DensityArguments(values, weighted)),
                family.name() + "(" + String.join(", ", written) + ")",
                family.isForStems() || parts.stream().anyMatch(Built::forStems),
                parts);
    }

    private Optional<Range> value(DensityFamily family, DensityParameter parameter, Map<String, Range> given) {
        Range value = given.getOrDefault(
                parameter.name(), defaults.getOrDefault(family.name(), Map.of()).get(parameter.name()));
        if (value == null && parameter.required()) {
            String table = defaults.containsKey(family.name())
                    ? "Set it under [" + family.name() + "] in the analysis file, or write "
                    : "Write ";
            throw new InputException(family.name() + " needs " + parameter.name() + ".", table + usage(family) + ".");
        }
        if (value == null) {
            return Double.isNaN(parameter.fallback())
                    ? Optional.empty()
                    : Optional.of(new Range(parameter.fallback(), parameter.fallback()));
        }
        if (parameter.kind() == DensityParameter.Kind.NUMBER) {
            Call.number(parameter.name(), value);
        }
        return Optional.of(value);
    }

    /** A family with its parameters, as help shows it. */
    public static String usage(DensityFamily family) {
        return family.parameters().stream()
                .map(parameter -> switch (parameter.kind()) {
                    case PARTS -> "WEIGHT: DENSITY, ...";
                    case RANGE -> parameter.name() + "=A..B";
                    case NUMBER ->
                        parameter.name()
                                + (Double.isNaN(parameter.fallback()) ? "" : "=" + Numbers.exact(parameter.fallback()));
                })
                .collect(Collectors.joining(", ", family.name() + "(", ")"));
    }
}
