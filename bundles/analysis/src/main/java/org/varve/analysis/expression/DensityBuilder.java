package org.varve.analysis.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;
import org.varve.runs.Providers;
import org.varve.text.Numbers;

/** Turns expressions into densities with the job's families. */
public final class DensityBuilder {
    /**
     * A density and how it is written with every default filled in.
     *
     * @param parts the same for each part of a mixture
     */
    public record Built(Density density, String text, boolean forStems, List<Built> parts) {
        private static final Pattern FOSSIL_BOUNDS = Pattern.compile("(?:[BLU]|cladeage)\\(");

        private boolean statesFossilBounds() {
            return parts.isEmpty()
                    ? FOSSIL_BOUNDS.matcher(text).lookingAt()
                    : parts.stream().allMatch(Built::statesFossilBounds);
        }

        /** The fossil minimum and maximum if the family has them, or else the 2.5% and 97.5% points. */
        public Range bounds() {
            return statesFossilBounds()
                    ? density.statedBounds()
                    : new Range(density.quantile(0.025), density.quantile(0.975));
        }
    }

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

    public boolean knows(String family) {
        return job.installed(DensityFamily.class).stream()
                .anyMatch(known -> known.name().equalsIgnoreCase(family));
    }

    /** The caveats of the families used so far. */
    public Set<String> caveats() {
        return Collections.unmodifiableSet(caveats);
    }

    private Built build(Call call) {
        DensityFamily family = Providers.named(job, DensityFamily.class, call.name(), "density family");
        family.caveat().ifPresent(caveats::add);
        List<DensityParameter> numeric = family.parameters().stream()
                .filter(parameter -> parameter.kind() == DensityParameter.Kind.NUMBER
                        || parameter.kind() == DensityParameter.Kind.RANGE)
                .toList();
        if (call.parts().isEmpty() != !takes(family, DensityParameter.Kind.PARTS)) {
            throw new InputException(
                    family.name()
                            + (call.parts().isEmpty()
                                    ? " needs densities, each after its weight."
                                    : " takes no nested densities."),
                    "Write it like " + usage(family) + ".");
        }
        boolean takesList = takes(family, DensityParameter.Kind.LIST);
        List<Double> list = call.arguments().stream()
                .filter(argument -> takesList)
                .map(argument -> Call.number("A value of " + family.name(), argument.value()))
                .toList();
        Map<String, Range> given = takesList
                ? Map.of()
                : call.bind(numeric.stream().map(DensityParameter::name).toList());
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
        list.forEach(number -> written.add(Numbers.exact(number)));
        written.remove("");
        return new Built(
                family.create(new DensityArguments(values, weighted, list)),
                family.name() + "(" + String.join(", ", written) + ")",
                family.isForStems() || parts.stream().anyMatch(Built::forStems),
                parts);
    }

    private static boolean takes(DensityFamily family, DensityParameter.Kind kind) {
        return family.parameters().stream().anyMatch(parameter -> parameter.kind() == kind);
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
                    case LIST -> parameter.name().toUpperCase(Locale.ROOT) + ", ...";
                    case RANGE -> parameter.name() + "=A..B";
                    case NUMBER ->
                        parameter.name()
                                + (Double.isNaN(parameter.fallback()) ? "" : "=" + Numbers.exact(parameter.fallback()));
                })
                .collect(Collectors.joining(", ", family.name() + "(", ")"));
    }
}
