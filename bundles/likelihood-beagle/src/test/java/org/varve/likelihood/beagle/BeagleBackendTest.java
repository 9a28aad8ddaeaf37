package org.varve.likelihood.beagle;

import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.testkit.BackendContract;

/** On the CPU or, with {@code -Dvarve.beagle=N}, on that resource. */
class BeagleBackendTest extends BackendContract {
    @Override
    protected LikelihoodBackend backend() {
        return new BeagleBackend().on(Integer.getInteger("varve.beagle", 0));
    }
}
