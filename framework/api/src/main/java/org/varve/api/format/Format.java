package org.varve.api.format;

import org.varve.api.Provider;
import org.varve.api.Source;

/** Recognises and reads one kind of file. */
public interface Format extends Provider {
    /** Decides from the first few lines. A file that is recognised and faulty gets this format's errors. */
    boolean recognises(Source source);
}
