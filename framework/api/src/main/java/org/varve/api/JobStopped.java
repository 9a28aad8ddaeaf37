package org.varve.api;

/** Unwinds a job that must stop before its end. Work that catches it saves its state and throws it on. */
public final class JobStopped extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why a job stops. */
    public enum Cause {
        CANCELLED,
        /** One of its providers went away. It goes on when that is replaced. */
        SUSPENDED,
        /** Its time is up while other processes have its work. */
        OUT_OF_TIME
    }

    private final Cause why;

    public JobStopped(String message, Cause why) {
        super(message);
        this.why = why;
    }

    public Cause why() {
        return why;
    }
}
