package org.varve.analysis.expression;

import java.util.Map;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.density.Density;
import org.varve.api.density.DensityParser;

/** Density expressions for other bundles. */
@Component
public final class DensityExpressions implements DensityParser {
    @Override
    public String name() {
        return "expressions";
    }

    @Override
    public String description() {
        return "Reads densities such as lognormal(offset=60, meanlog=2, sdlog=0.5).";
    }

    @Override
    public Density parse(String expression, Job job) {
        return new DensityBuilder(job, Map.of()).build(expression).density();
    }
}
