package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.moves.Operator;
import org.varve.inference.trajectories.Trajectory;

/** Lets trajectories take the place of the local moves, as far as they are accepted and so pay. See "Trajectories" in docs/methods.md. */
final class Trajectories {
    /** How many should be accepted in the place of each pass, and at most in all. */
    private static final double RENEWALS_PER_PASS = 0.35;

    private static final double MOST_RENEWALS = 2;

    /** Beside them, the local moves keep this share of their work. They reach the places at which trajectories fail. */
    private static final double BESIDE = 0.3;

    /** Trajectories that fail keep this share of the passes' work, by which they may show that they no longer do. */
    private static final double IN_CASE = 0.05;

    /** The moves of each single age after a try. A state that happens to sit well on a tree prior's steps refuses all trajectories until it is shaken. */
    private static final int SHAKES = 2;

    private static final int MOST_TRIES_OF_SCOUT = 12;

    final Step step;

    private final Trajectory move;
    private final double passCost;

    /** A pass's steps in their order: those that trajectories can replace, and the others. */
    private final Step[] local;

    private final Step[] others;
    private final Step[] shaking;

    /** {@code passCost} is by the rule of {@link Step#cost}. */
    Trajectories(Trajectory move, List<Step> pass, double passCost) {
        this.move = move;
        this.passCost = passCost;
        step = new Step(
                new Operator("a trajectory", "", move, Reach.ALL, 1, Operator.Role.TRAJECTORY),
                Tuner.ofStrides(move.shortestStride()));
        local = pass.stream().filter(Trajectories::replace).toArray(Step[]::new);
        others = pass.stream().filter(one -> !replace(one)).toArray(Step[]::new);
        shaking = pass.stream()
                .filter(one -> move.meetsSteps()
                        && one.operator().role() == Operator.Role.AGE
                        && !one.operator().reach().isSeen())
                .distinct()
                .toArray(Step[]::new);
    }

    static boolean replace(Step step) {
        return switch (step.operator().role()) {
            case AGE, LOCAL, GROUP, SPREAD -> true;
            default -> false;
        };
    }

    /** How many cost as much as a pass. */
    private double perPass() {
        return passCost / move.cost(step.tuner().size());
    }

    /** How many times as much they achieve as passes do, for their cost. */
    private double gain() {
        return move.worth * step.tuner().lately() * perPass();
    }

    /** How many to try in the place of so many passes. */
    double tries(int passes) {
        double wanted = Math.min(MOST_RENEWALS, RENEWALS_PER_PASS * passes)
                / step.tuner().lately();
        return Math.min(wanted, passes * perPass() * Math.max(IN_CASE, Math.min(1, gain() * gain())));
    }

    /** Their cost, as a share of that of the passes. */
    double work(int passes) {
        return tries(passes) / (passes * perPass());
    }

    /** The share of their weights that the local moves keep in those passes. */
    double share(int passes) {
        return Math.min(1, Math.max(BESIDE * work(passes), 1 / (gain() * gain())));
    }

    /**
     * The share of the corrections in which they take the place of so many passes, where the exact likelihood costs {@code affordable} passes. One that renews
     * every edge sticks longer where the surrogate is too low. So they do only as far as the passes are dear, or too few to renew the ages.
     */
    double chance(int passes, double affordable) {
        return Math.max(passes / affordable, 1 - passes / (MOST_RENEWALS * move.worth));
    }

    /** Does the work of so many passes on an engine's own likelihood. */
    void run(int passes, Engine engine, RandomGenerator random, boolean tuning) {
        double tries = tries(passes);
        double share = share(passes);
        int rounds = (int) Math.ceil(Math.max(tries, passes * share));
        for (int round = 0; round < rounds; round++) {
            if (random.nextDouble() < tries / rounds) {
                attempt(engine, random, tuning);
                engine.state.journal.commit();
            }
            engine.sweep(local, (double) passes / rounds, share, false, random, tuning);
            engine.sweep(others, Math.max(1, passes * share) / rounds, false, random, tuning);
        }
    }

    /**
     * For a scout, which is judged by the size of its steps and need not be exact: a pass in which one is accepted, if they pay and that can be had.
     * A refusal would make the next step look like a jump to another peak.
     */
    void renew(Engine engine, RandomGenerator random) {
        boolean accepted = false;
        for (int left = gain() > 1 ? MOST_TRIES_OF_SCOUT : 1; left > 0 && !accepted; left--) {
            accepted = attempt(engine, random, true);
            engine.state.journal.commit();
        }
        engine.sweep(local, accepted ? share(1) : 1, false, random, true);
        engine.sweep(others, false, random, true);
    }

    /** Whether one is accepted. It stays in the journal. The shakes come before or after it with even odds, so the whole is reversible. */
    boolean attempt(Engine engine, RandomGenerator random, boolean tuning) {
        boolean shakesFirst = random.nextBoolean();
        boolean accepted = !shakesFirst && engine.step(step, true, random, tuning);
        for (int left = SHAKES * shaking.length; left > 0; left--) {
            engine.step(shaking[random.nextInt(shaking.length)], true, random, tuning);
        }
        return shakesFirst ? engine.step(step, true, random, tuning) : accepted;
    }
}
