package org.varve.api;

import java.util.List;

/** What every service is: something with a name, which a job finds when it needs it. */
public interface Provider {
    /** The name that users write. It is matched without regard to case. */
    String name();

    /** One sentence for help and for listings. */
    String description();

    /** The papers that a report cites for a run that used this. */
    default List<Citation> citations() {
        return List.of();
    }
}
