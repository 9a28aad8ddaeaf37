package org.varve.inference.trajectories;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.varve.api.model.AgeDensity;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.LengthSlopes;
import org.varve.inference.prior.AgePrior;
import org.varve.inference.state.ChainState;

/**
 * The coordinates in which a trajectory runs: the ages' odds, the clocks' parameters, and then each clock's rates as scores. It maps a state to them
 * and back, and gives the slope of the posterior's log density there. Only the maps and their Jacobian must be exact.
 */
final class Chart {
    private static final double NUDGE = 1e-6;

    /** A step in the tree prior's coupling is spread over this share of an age's SD, on each side. */
    private static final double BLUR = 0.6;

    private static final double WIDE_BLUR = 4;

    /** A calibrated age meets those within about so many of its SDs. */
    private static final double REACH = 1.5;

    /** Odds have about this much under any density, by their Jacobian. */
    private static final double LEAST_CURVATURE = 0.25;

    /** A short pilot may not have moved an age at all. */
    private static final double LEAST_SPREAD = 1e-4;

    /** How many coordinates come before the scores. */
    final int leading;

    final int size;

    /** By clock. */
    final List<LengthSlopes> likelihoods = new ArrayList<>();

    private final AgeOdds odds;
    private final ClockValues clocks;
    private final RateLinks links;
    private final RateScores[] rates;
    private final int branches;
    private final double[] spreads;
    private final double[] blurs;
    private final double[] ageSlopes;
    private AgeDensity treePrior;

    /** Around a typical state, whose ages have these SDs. */
    Chart(ChainState typical, double[] typicalSpreads, List<Expansion> expansions) {
        spreads = new double[typicalSpreads.length];
        Arrays.setAll(spreads, node -> Math.max(typicalSpreads[node], LEAST_SPREAD * typical.ages[node]));
        odds = new AgeOdds(typical, spreads);
        clocks = new ClockValues(typical);
        links = new RateLinks(typical.model.topology(), typical.rateDensity(0).dependsOnBranchAbove());
        links.measure(typical.ages);
        rates = new RateScores[expansions.size()];
        for (int clock = 0; clock < rates.length; clock++) {
            LengthSlopes likelihood = new LengthSlopes(expansions.get(clock));
            likelihood.hold(typical);
            likelihoods.add(likelihood);
            rates[clock] = new RateScores(
                    links, likelihood, typical.logLengths[clock], clocks.logMean(clock), clocks.variance(clock));
        }
        branches = typical.tree.root();
        leading = odds.owners.length + clocks.free.length;
        size = firstScore(rates.length);
        blurs = new double[spreads.length];
        blurWidely(false);
        ageSlopes = new double[odds.ages.length];
        treePrior = AgePrior.densityAt(typical);
    }

    boolean hasSteps() {
        return treePrior.isCoupled();
    }

    /** A climb, and the curvature, should not see the steps that happen to lie nearby. */
    void blurWidely(boolean widely) {
        Arrays.setAll(blurs, node -> (widely ? WIDE_BLUR : BLUR) * spreads[node]);
    }

    /**
     * The mass that an owner's odds need beyond their curvature, where the tree prior has steps. A calibrated age that is vague must not pass through a crowd of
     * well-known ones faster than they move themselves, or it would outrun their blurs.
     */
    double ballast(int place, double curvature) {
        if (!hasSteps() || place >= odds.calibrated) {
            return 0;
        }
        int own = odds.owners[place];
        double rise = odds.rise(place);
        double spread = REACH * Math.max(spreads[own], rise / Math.sqrt(Math.max(curvature, LEAST_CURVATURE)));
        double met = 0;
        double precision = 0;
        for (int k = odds.calibrated; k < odds.owners.length; k++) {
            int other = odds.owners[k];
            double joint = Math.hypot(spread, spreads[other]);
            double distance = (odds.ages[own] - odds.ages[other]) / joint;
            double nearness = Math.exp(-distance * distance / 2) * spreads[other] / joint;
            met += nearness;
            precision += nearness / (spreads[other] * spreads[other]);
        }
        return rise * rise * Math.max(0, precision / Math.max(1, met) - 1 / (spreads[own] * spreads[own]));
    }

    private int firstScore(int clock) {
        return leading + clock * branches;
    }

    /** Writes a state's position, and holds what has no coordinate as it is there. Returns the log Jacobian of the map to states. */
    double read(ChainState state, double[] position) {
        treePrior = AgePrior.densityAt(state);
        odds.read(state.ages, position);
        for (int k = 0; k < clocks.free.length; k++) {
            position[odds.owners.length + k] = state.coordinates[clocks.free[k]];
        }
        clocks.set(position, odds.owners.length);
        links.measure(odds.ages);
        for (int clock = 0; clock < rates.length; clock++) {
            rates[clock].likelihood.hold(state);
            rates[clock].prepare(clocks.logMean(clock), clocks.variance(clock));
            rates[clock].standardise(state.logLengths[clock], position, firstScore(clock));
        }
        return logJacobian();
    }

    private double logJacobian() {
        return odds.logJacobian()
                + Arrays.stream(rates).mapToDouble(RateScores::logJacobian).sum();
    }

    /** Goes to a position, and writes the slope there. False if it is beyond the range of numbers. */
    boolean slopeAt(double[] position, double[] slope) {
        if (!clocks.set(position, odds.owners.length)) {
            return false;
        }
        odds.place(position);
        links.measure(odds.ages);
        for (double logDuration : links.logDurations) {
            if (!Double.isFinite(logDuration)) {
                return false;
            }
        }
        for (int clock = 0; clock < rates.length; clock++) {
            rates[clock].prepare(clocks.logMean(clock), clocks.variance(clock));
            rates[clock].realise(position, firstScore(clock));
            rates[clock].pullBack(position, firstScore(clock), slope);
        }
        clocks.pullBack(rates, slope, odds.owners.length);
        writeTreePriorSlopes();
        links.pullBack(rates.length, ageSlopes);
        odds.pullBack(ageSlopes, slope);
        return true;
    }

    private void writeTreePriorSlopes() {
        Arrays.fill(ageSlopes, 0);
        for (int owner : odds.owners) {
            double age = odds.ages[owner];
            double nudged = (1 + NUDGE) * age;
            double rise = owner == branches
                    ? treePrior.rootTerm(nudged) - treePrior.rootTerm(age)
                    : treePrior.nodeTerm(nudged) - treePrior.nodeTerm(age);
            ageSlopes[owner] = rise / (nudged - age);
        }
        treePrior.addCouplingSlopes(odds.ages, blurs, ageSlopes);
    }

    /** Moves a state to the position of the last {@link #slopeAt}, and returns the log Jacobian there. That is not finite if it cannot be done. */
    double write(double[] position, ChainState state) {
        for (int owner : odds.owners) {
            state.setAge(owner, odds.ages[owner]);
        }
        for (int k = 0; k < clocks.free.length; k++) {
            state.setCoordinate(clocks.free[k], position[odds.owners.length + k]);
        }
        for (int clock = 0; clock < rates.length; clock++) {
            rates[clock].write(state, clock);
        }
        return state.deriveParameters() && state.deriveDurations(false) ? logJacobian() : Double.NaN;
    }

    /** Moves a state to any position. False if that cannot be done. */
    boolean move(ChainState state, double[] position) {
        return slopeAt(position, new double[size]) && Double.isFinite(write(position, state));
    }

    /** Roughly the nanoseconds of a slope, by a fixed rule. */
    double cost() {
        return 100 * leading
                + Arrays.stream(rates).mapToDouble(RateScores::cost).sum();
    }
}
