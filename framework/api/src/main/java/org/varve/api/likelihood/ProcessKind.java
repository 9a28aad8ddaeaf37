package org.varve.api.likelihood;

/** How a {@link SiteProcess} differs among sites. A backend says which kinds it takes. */
public enum ProcessKind {
    /** One rate matrix, and equally likely rates: +G. */
    PLAIN("gamma rates"),
    /** Components with their own weights or rate matrices: +R, C10 to C60, LG4X and LG4M. */
    MIXTURE("free rates or a mixture"),
    /** A rate matrix for each pattern: +PMSF. */
    SITE_PROFILES("a profile for each site"),
    /** Mk and Mkv. The process gives the rates and their weights, and each pattern's own character its rate matrix. */
    MORPHOLOGY("morphological characters");

    private final String label;

    ProcessKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
