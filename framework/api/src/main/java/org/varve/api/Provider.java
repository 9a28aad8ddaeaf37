package org.varve.api;

/** What every service is: something with a name, which a job finds when it needs it. */
public interface Provider {
    /** The name that users write. It is matched without regard to case. */
    String name();

    /** One sentence for help and for listings. */
    String description();
}
