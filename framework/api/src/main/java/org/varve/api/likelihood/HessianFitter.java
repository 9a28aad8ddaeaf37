package org.varve.api.likelihood;

import java.util.List;
import org.varve.api.Provider;
import org.varve.api.model.Model;

/** Finds the best branch lengths of each locus, with the gradient and Hessian there, as MCMCTree's usedata = 3 does. */
public interface HessianFitter extends Provider {
    /** One per clock, with branches in the order of the {@code UnrootedEdges} on the locus's taxa. */
    List<BranchHessian> fit(Model model, LikelihoodBackend backend);
}
