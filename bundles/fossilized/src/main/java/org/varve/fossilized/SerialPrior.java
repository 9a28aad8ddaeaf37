package org.varve.fossilized;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Domain;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;
import org.varve.phylo.Topology;

/** MCMCTree's prior for dated sequences: the first approach of Stadler and Yang 2013, with fixed rates. */
@Component
public final class SerialPrior implements TreePrior {
    /** For each node but the root, the older of the two tips that flank it, in the order in which the tree is written. */
    private final double[] floors;

    public SerialPrior() {
        this(new double[0]);
    }

    private SerialPrior(double[] floors) {
        this.floors = floors;
    }

    @Override
    public String name() {
        return "serial";
    }

    @Override
    public String description() {
        return "MCMCTree's birth-death kernel for sequences with known dates, on one topology.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Stadler and Yang 2013", "Systematic Biology 62: 674–688"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of(
                rate("birth"),
                rate("death"),
                new ParameterDeclaration("sampling", Domain.UNIT, List.of(), 0, null),
                rate("serial_sampling"));
    }

    private static ParameterDeclaration rate(String name) {
        return new ParameterDeclaration(name, Domain.POSITIVE, List.of(), -1, null);
    }

    @Override
    public Optional<TreePrior> through(Design design) {
        if (!design.fixed()
                || design.tips().rows().stream().anyMatch(tip -> tip.density().isPresent())) {
            throw new InputException(
                    "The serial prior needs one binary tree with all the tips, and a known age for each.",
                    "Use tree_prior = \"fossilized\".");
        }
        Topology tree = design.topology();
        double[] first = new double[tree.nodes()];
        design.tips().rows().forEach(tip -> first[tip.taxon()] = tip.range().min());
        double[] last = first.clone();
        double[] flanking = new double[tree.tips() - 2];
        for (int node = tree.tips(); node < tree.root(); node++) {
            first[node] = first[tree.left(node)];
            last[node] = last[tree.right(node)];
            flanking[node - tree.tips()] = Math.max(last[tree.left(node)], first[tree.right(node)]);
        }
        return Optional.<TreePrior>of(new SerialPrior(flanking))
                .filter(any -> design.epochs().isEmpty());
    }

    @Override
    public boolean needsRootMaximum() {
        return true;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        if (!(values[0] > 0 && values[3] > 0)) {
            throw new InputException(
                    "The serial prior needs birth and serial_sampling above 0.",
                    "Without sampling through time, use the multiplicative prior.");
        }
        return new Kernel(new Interval(values[0], values[1], values[3], values[2]), floors);
    }

    /** Each age has a density in proportion to q, between its floor and the root. */
    private record Kernel(Interval process, double[] floors) implements AgeDensity {
        @Override
        public double nodeTerm(double age) {
            return process.logQ(age);
        }

        /** From z to t, q integrates to √(q(z) q(t)) · 2 sinh(c₁(t - z)/2)/c₁. */
        @Override
        public double rootTerm(double age) {
            double sum = floors.length * (Math.log(process.decayRate) - process.logQ(age) / 2);
            for (double floor : floors) {
                double span = process.decayRate * (age - floor);
                sum -= (process.logQ(floor) + span) / 2 + Math.log(-Math.expm1(-span));
            }
            return sum;
        }
    }
}
