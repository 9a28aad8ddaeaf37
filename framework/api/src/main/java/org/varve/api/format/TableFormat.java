package org.varve.api.format;

import org.varve.api.Source;

/** A format for tables with a header. */
public interface TableFormat extends Format {
    /** Reads the rows below the header, which is the first row that has the key column. */
    Table read(Source source, String keyColumn);
}
