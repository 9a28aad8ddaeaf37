package org.varve.likelihood.vector;

import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.testkit.BackendContract;

class VectorBackendTest extends BackendContract {
    @Override
    protected LikelihoodBackend backend() {
        return new VectorBackend();
    }
}
