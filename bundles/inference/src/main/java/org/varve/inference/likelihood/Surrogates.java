package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Journal;

/** The sum of each clock's expansion. Without any, it is the constant likelihood of a run on the prior. */
public final class Surrogates implements Likelihood {
    private final Surrogate[] all;
    private final Surrogate[] proposed;
    private int proposedCount;

    public Surrogates(List<Expansion> expansions) {
        all = expansions.stream().map(Surrogate::new).toArray(Surrogate[]::new);
        proposed = new Surrogate[all.length];
    }

    public List<Axes> axes() {
        return Arrays.stream(all).map(surrogate -> surrogate.expansion().axes()).toList();
    }

    public Surrogates copy() {
        return new Surrogates(Arrays.stream(all).map(Surrogate::expansion).toList());
    }

    @Override
    public double rise(ChainState state, Reach reach) {
        double rise = 0;
        proposedCount = 0;
        for (Surrogate surrogate : all) {
            if (reach.coversClock(surrogate.clock)) {
                rise += surrogate.propose(state);
                proposed[proposedCount++] = surrogate;
            }
        }
        return rise;
    }

    @Override
    public void accept() {
        for (int i = 0; i < proposedCount; i++) {
            proposed[i].accept();
        }
    }

    /** Lets the journal take back all the moves within a reach that are accepted from now on. */
    public void keep(Journal journal, Reach reach) {
        for (Surrogate surrogate : all) {
            if (reach.coversClock(surrogate.clock)) {
                surrogate.keep(journal);
            }
        }
    }

    /** Roughly the nanoseconds that {@link #rise} takes for the state's changes, by a fixed rule. */
    public double cost(ChainState state, Reach reach) {
        return Arrays.stream(all)
                .filter(surrogate -> reach.coversClock(surrogate.clock))
                .mapToDouble(surrogate -> surrogate.cost(state))
                .sum();
    }

    @Override
    public double value(ChainState state) {
        double sum = 0;
        for (Surrogate surrogate : all) {
            sum += surrogate.value();
        }
        return sum;
    }

    @Override
    public void refresh(ChainState state) {
        for (Surrogate surrogate : all) {
            surrogate.refresh(state);
        }
    }

    @Override
    public boolean isCostly() {
        return false;
    }
}
