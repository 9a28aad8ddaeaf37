package org.varve.analysis.expression;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.varve.api.InputException;
import org.varve.api.density.Range;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A name with arguments, such as {@code lognormal(offset=60, meanlog=2, sdlog=0.5)}. */
public record Call(String name, List<Argument> arguments, List<Weighted> parts) {
    /** A number or a range; the name is empty if it is given by position. */
    public record Argument(String name, Range value) {}

    /** A nested call after its weight. */
    public record Weighted(double weight, Call call) {}

    public static Call parse(String text) {
        return new CallParser(text).whole();
    }

    /** The arguments by name, where {@code names} are the parameters in their order. */
    public Map<String, Range> bind(List<String> names) {
        Map<String, Range> values = new LinkedHashMap<>();
        boolean named = false;
        for (Argument argument : arguments) {
            String key = argument.name().toLowerCase(Locale.ROOT);
            if (key.isEmpty() && (named || values.size() >= names.size())) {
                throw new InputException(
                        named
                                ? "A value without a name follows one with a name."
                                : name + " takes at most " + names.size() + " values.",
                        "Its parameters are: " + String.join(", ", names) + ". Decimals need a point, not a comma.");
            }
            named = !key.isEmpty();
            if (named && !names.contains(key)) {
                throw new InputException(
                        name + " has no parameter " + Spelling.quote(argument.name()) + ".",
                        Spelling.suggest(key, names));
            }
            if (values.put(named ? key : names.get(values.size()), argument.value()) != null) {
                throw new InputException(name + " is given " + key + " twice.", "Remove one.");
            }
        }
        return values;
    }

    /** The one number in a value that may not be a range. */
    public static double number(String parameter, Range value) {
        if (!value.isPoint()) {
            throw new InputException(parameter + " cannot be a range.", "Give one number.");
        }
        return value.min();
    }

    public static String text(Range value) {
        return Numbers.exact(value.min()) + (value.isPoint() ? "" : ".." + Numbers.exact(value.max()));
    }
}
