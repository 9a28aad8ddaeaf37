package org.varve.report;

import java.util.Optional;

/** A figure in SVG, and its layout for a phone. The page has no script, so it holds both and shows one. */
record Figure(String wide, Optional<String> narrow) {
    /** What a screen of 360 leaves inside the page's margins. */
    static final double NARROW = 328;
    /** In place of a chart that would have no marks. */
    static final Figure NONE = new Figure("", Optional.empty());

    /** A figure with more characters than this is not repeated, and scrolls on a phone. */
    private static final int MOST_REPEATED = 1_000_000;

    /** Draws a figure in one of the two layouts. */
    interface Drawing {
        String draw(boolean narrow);
    }

    static Figure of(Drawing drawing) {
        String wide = drawing.draw(false);
        return new Figure(wide, wide.length() > MOST_REPEATED ? Optional.empty() : Optional.of(drawing.draw(true)));
    }
}
