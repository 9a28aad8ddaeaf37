package org.varve.likelihood.beagle;

import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.testkit.BackendContract;

class BeagleBackendTest extends BackendContract {
    @Override
    protected LikelihoodBackend backend() {
        return new BeagleBackend();
    }
}
