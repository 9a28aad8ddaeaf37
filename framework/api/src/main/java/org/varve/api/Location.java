package org.varve.api;

import java.util.function.Supplier;

/**
 * Where the user wrote something.
 *
 * @param file a file, or an option of the command line
 * @param line counted from 1; 0 when no line applies
 */
public record Location(String file, int line) {
    public InputException error(String fault, String mend) {
        return new InputException(this, fault, mend);
    }

    /** Runs work that may find a fault without knowing where it was written, and places the fault here. */
    public <T> T blame(Supplier<T> work) {
        try {
            return work.get();
        } catch (InputException e) {
            throw e.location().isPresent() ? e : error(e.fault(), e.mend());
        }
    }

    @Override
    public String toString() {
        return line > 0 ? file + ", line " + line : file;
    }
}
