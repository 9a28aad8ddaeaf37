package org.varve.api.format;

import java.util.List;
import org.varve.api.Source;
import org.varve.api.likelihood.BranchHessian;

/** A format for likelihood approximations that another program fitted. */
public interface HessianFormat extends Format {
    /** Reads one expansion per locus. */
    List<BranchHessian> read(Source source);
}
