package org.varve.host;

import org.varve.api.Source;

/** The largest inputs that Varve takes. Each is well above real use. */
public final class Limits {
    public static final long FILE_BYTES = Source.LARGEST;
    public static final int TAXA = 100_000;
    public static final int SITES = 200_000_000;
    public static final int CATEGORIES = 64;
    public static final int EXPRESSION_DEPTH = 20;

    private Limits() {}
}
