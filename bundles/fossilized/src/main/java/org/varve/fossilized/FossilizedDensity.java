package org.varve.fossilized;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.special.Beta;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.TreePrior;

/** The density of a labelled tree under the fossilized birth-death process: one factor for each node. */
final class FossilizedDensity implements AgeDensity {
    /** In a diversified sample, nothing is seen below this share of the youngest split's or fossil's age, as in MrBayes. */
    private static final double CUT = 0.95;

    private static final double LOG_2 = Math.log(2);

    /**
     * The process and its sample.
     *
     * @param origin NaN if the process is conditioned on the root
     */
    record Conditions(
            List<TreePrior.Epoch> epochs,
            double fraction,
            boolean diversified,
            int living,
            double origin,
            boolean givenLiving) {}

    private final Conditions process;
    private final Interval[] intervals;
    private final double logConstant;

    /** The youngest age counts only in a diversified sample. */
    FossilizedDensity(Conditions process, double youngest) {
        this.process = process;
        TreePrior.Epoch last = process.epochs.get(0);
        double cut = CUT * Math.min(youngest, last.to());
        List<Interval> all = new ArrayList<>();
        if (process.diversified) {
            all.add(new Interval(last.speciation(), last.extinction(), 0, 1));
            all.add(all.get(0).before(cut, last.speciation(), last.extinction(), last.fossilSampling()));
        } else {
            all.add(new Interval(last.speciation(), last.extinction(), last.fossilSampling(), process.fraction));
        }
        for (TreePrior.Epoch epoch : process.epochs.subList(1, process.epochs.size())) {
            all.add(all.get(all.size() - 1)
                    .before(epoch.from(), epoch.speciation(), epoch.extinction(), epoch.fossilSampling()));
        }
        intervals = all.toArray(Interval[]::new);
        logConstant = (process.diversified ? logUnsampled(cut) : logLiving())
                + (hasOrigin() ? logSurviving(process.origin) : 0);
    }

    /** Where ρ is 0, a tip of today is sampled as the older ones are. */
    private double logLiving() {
        return process.living == 0
                ? 0
                : process.living * (process.fraction > 0 ? Math.log(process.fraction) : intervals[0].logFossilSampling);
    }

    /** The n lineages at the cut share M further splits in C(M + n - 1, M) ways, and each split has the factor F(cut). */
    private double logUnsampled(double cut) {
        TreePrior.Epoch last = process.epochs.get(0);
        double species = process.living / process.fraction;
        double unsampled = species - process.living;
        double net = last.speciation() - last.extinction();
        double odds = net / (last.speciation() * Math.expm1(net * cut));
        return -unsampled * Math.log1p(odds) - Math.log(species) - Beta.logBeta(unsampled + 1, process.living);
    }

    private boolean hasOrigin() {
        return !Double.isNaN(process.origin);
    }

    private Interval at(double age) {
        int index = intervals.length - 1;
        while (index > 0 && age < intervals[index].from) {
            index--;
        }
        return intervals[index];
    }

    /** q/(1 - p₀): a lineage that is known to leave a sample. */
    private double logSurviving(double age) {
        Interval interval = at(age);
        return interval.logQ(age) - Math.log((process.givenLiving ? withoutFossils(age) : interval).sampled(age));
    }

    /** The same process with ψ = 0, whose only samples are living ones. */
    private Interval withoutFossils(double age) {
        TreePrior.Epoch last = process.epochs.get(0);
        Interval interval =
                new Interval(last.speciation(), last.extinction(), 0, process.diversified ? 1 : process.fraction);
        for (TreePrior.Epoch epoch : process.epochs.subList(1, process.epochs.size())) {
            interval = epoch.from() > age
                    ? interval
                    : interval.before(epoch.from(), epoch.speciation(), epoch.extinction(), 0);
        }
        return interval;
    }

    @Override
    public double nodeTerm(double age) {
        Interval interval = at(age);
        return LOG_2 + interval.logSpeciation + interval.logQ(age);
    }

    @Override
    public double rootTerm(double age) {
        if (!hasOrigin()) {
            return logConstant + 2 * logSurviving(age);
        }
        return age < process.origin ? logConstant + nodeTerm(age) : Double.NEGATIVE_INFINITY;
    }

    @Override
    public double tipTerm(double age) {
        Interval interval = at(age);
        return interval.logFossilSampling + interval.logLostOverQ(age);
    }

    @Override
    public double ancestorTerm(double age) {
        return at(age).logFossilSampling;
    }

    @Override
    public double ancestralRootTerm(double age) {
        return age < process.origin ? logConstant + ancestorTerm(age) : Double.NEGATIVE_INFINITY;
    }

    @Override
    public boolean dependsOnYoungest() {
        return process.diversified;
    }

    @Override
    public AgeDensity givenYoungest(double age) {
        return new FossilizedDensity(process, age);
    }
}
