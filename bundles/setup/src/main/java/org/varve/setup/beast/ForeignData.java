package org.varve.setup.beast;

/** Data that BEAST can use and Varve cannot. The message follows "the data are". */
final class ForeignData extends RuntimeException {
    private static final long serialVersionUID = 1;

    ForeignData(Element data, String description) {
        super(description);
        data.settle();
    }
}
