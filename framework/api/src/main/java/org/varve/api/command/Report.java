package org.varve.api.command;

import java.util.Map;

/**
 * What a command found, for programs and for people.
 *
 * @param data strings, numbers, booleans, lists and maps; a number that is not finite becomes JSON's null
 * @param status one of {@link CommandRunner}'s
 */
public record Report(Map<String, ?> data, String text, int status) {
    public Report(Map<String, ?> data, String text) {
        this(data, text, true);
    }

    /** {@code converged} is false when a run stopped early. */
    public Report(Map<String, ?> data, String text, boolean converged) {
        this(data, text, converged ? CommandRunner.DONE : CommandRunner.NOT_CONVERGED);
    }

    public boolean converged() {
        return status != CommandRunner.NOT_CONVERGED;
    }
}
