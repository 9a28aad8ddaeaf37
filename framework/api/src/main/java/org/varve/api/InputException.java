package org.varve.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A fault in what the user gave: what is wrong, where, and how to mend it. The exit status is 2. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Location location;
    private final String fault;
    private final String mend;

    public InputException(String fault, String mend) {
        this(null, fault, mend);
    }

    InputException(@Nullable Location location, String fault, String mend) {
        super((location == null ? "" : location + ": ") + fault + "\n  " + mend);
        this.location = location;
        this.fault = fault;
        this.mend = mend;
    }

    public Optional<Location> location() {
        return Optional.ofNullable(location);
    }

    public String fault() {
        return fault;
    }

    public String mend() {
        return mend;
    }
}
