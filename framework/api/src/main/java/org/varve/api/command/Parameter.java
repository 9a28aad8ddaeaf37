package org.varve.api.command;

import java.util.function.Function;
import org.varve.api.Location;

/**
 * One typed parameter of a command.
 *
 * @param name an option's name without its dashes
 * @param label what help shows in place of the value
 * @param parser turns one word into a value, or throws an {@code InputException}
 */
public record Parameter<T>(String name, Kind kind, String label, String description, Function<String, T> parser) {
    /** How the parameter is written. */
    public enum Kind {
        /** A word without an option's name. */
        OPERAND,
        /** Any number of such words. */
        OPERANDS,
        /** An option without a value. */
        FLAG,
        /** An option with one value. */
        OPTION,
        /** An option with one value, which may be repeated. */
        REPEATED,
        /** An option with one or more values. */
        LIST
    }

    public static Parameter<String> operand(String label, String description) {
        return new Parameter<>(label, Kind.OPERAND, label, description, Function.identity());
    }

    public static Parameter<String> operands(String label, String description) {
        return new Parameter<>(label, Kind.OPERANDS, label, description, Function.identity());
    }

    public static Parameter<String> repeated(String name, String label, String description) {
        return new Parameter<>(name, Kind.REPEATED, label, description, Function.identity());
    }

    public static Parameter<Boolean> flag(String name, String description) {
        return new Parameter<>(name, Kind.FLAG, "", description, Boolean::valueOf);
    }

    public static Parameter<String> text(String name, String label, String description) {
        return option(name, label, description, Function.identity());
    }

    public static <T> Parameter<T> option(String name, String label, String description, Function<String, T> parser) {
        return new Parameter<>(name, Kind.OPTION, label, description, parser);
    }

    public static Parameter<String> list(String name, String label, String description) {
        return new Parameter<>(name, Kind.LIST, label, description, Function.identity());
    }

    /** The parameter as the command line spells it. */
    public Location location() {
        return new Location(kind == Kind.OPERAND || kind == Kind.OPERANDS ? name : "--" + name, 0);
    }
}
