package org.example.current;

import java.util.List;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;

/** Takes every age to be uniform from 0 to 14, by which a test knows it. */
@Component
public final class Current implements EffectivePrior {
    public String name() {
        return "uniform";
    }

    public String description() {
        return "From outside.";
    }

    public List<Citation> citations() {
        return List.of(new Citation("Laplace 1812", "Théorie analytique des probabilités"));
    }

    public Marginals compute(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        Density uniform = new Density() {
            public double logDensity(double age) {
                return age >= 0 && age <= 14 ? -Math.log(14) : Double.NEGATIVE_INFINITY;
            }

            public Range support() {
                return new Range(0, 14);
            }
        };
        return new Marginals("indifference", nodes.stream().distinct().collect(Collectors.toMap(node -> node, node -> uniform)));
    }
}
