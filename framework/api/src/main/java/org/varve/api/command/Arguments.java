package org.varve.api.command;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.InputException;

/** The words that a user gave for each parameter, by the parameter's name. */
public record Arguments(Map<String, List<String>> words) {
    public Arguments {
        words = Map.copyOf(words);
    }

    public <T> List<T> all(Parameter<T> parameter) {
        return words.getOrDefault(parameter.name(), List.of()).stream()
                .map(word -> parameter.location().blame(() -> parameter.parser().apply(word)))
                .toList();
    }

    public <T> Optional<T> find(Parameter<T> parameter) {
        return all(parameter).stream().findFirst();
    }

    public <T> T require(Parameter<T> parameter) {
        return find(parameter)
                .orElseThrow(() -> new InputException(
                        parameter.location() + " is missing.", "Give it: " + parameter.description()));
    }

    public boolean has(Parameter<?> parameter) {
        return words.containsKey(parameter.name());
    }

    /** These arguments, with one parameter's words replaced. */
    public Arguments with(Parameter<?> parameter, List<String> replacement) {
        return new Arguments(Map.of(parameter.name(), replacement)).orElse(this);
    }

    /** The arguments for these parameters alone. */
    public Arguments only(List<? extends Parameter<?>> parameters) {
        Map<String, List<String>> kept = new HashMap<>(words);
        kept.keySet().retainAll(parameters.stream().map(Parameter::name).toList());
        return new Arguments(kept);
    }

    /** These arguments, with another set's for the parameters that they leave out. */
    public Arguments orElse(Arguments defaults) {
        Map<String, List<String>> merged = new HashMap<>(defaults.words);
        merged.putAll(words);
        return new Arguments(merged);
    }
}
