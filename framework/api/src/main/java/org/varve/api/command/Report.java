package org.varve.api.command;

import java.util.Map;

/**
 * What a command found, for programs and for people.
 *
 * @param data strings, numbers, booleans, lists and maps; a number that is not finite becomes JSON's null
 * @param converged false when a run stopped early, which gives the exit status 3
 */
public record Report(Map<String, ?> data, String text, boolean converged) {
    public Report(Map<String, ?> data, String text) {
        this(data, text, true);
    }
}
