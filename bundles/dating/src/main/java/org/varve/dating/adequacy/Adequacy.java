package org.varve.dating.adequacy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.sampling.Draw;
import org.varve.domain.SiteEvolver;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.statistics.Sample;
import org.varve.statistics.Seeds;

/**
 * Sets alignments that are simulated from posterior draws, with the real gaps, beside the real one (Bollback 2002). The partitions
 * of one alphabet are judged together. Morphology is passed over, and so is +ASC, where one variable site may take thousands of tries.
 */
public final class Adequacy {
    /**
     * One statistic of one kind of data.
     *
     * @param z how many of the simulations' standard deviations the real data lie above them
     * @param sites how many were compared: all, or an even selection
     * @param advice empty unless it is flagged
     */
    public record Row(
            String data,
            String statistic,
            double observed,
            double simulatedMean,
            double simulatedSd,
            double z,
            boolean flagged,
            int sites,
            int replicates,
            String advice) {}

    /** Student's t with the fewest replicates passes this once in 500 times. */
    private static final double FLAGGED = 3.5;

    private static final int FEWEST_REPLICATES = 30;
    private static final int MOST_REPLICATES = 100;
    private static final double MOST_CELLS = 5e6;
    private static final int FEWEST_SITES = 20;
    private static final int STRAYS_NAMED = 3;

    /** In the unit of {@link Model#work}: simulating and tallying a cell, a substitution, and a site's own rate matrix. */
    private static final double CELL_WORK = 15;

    private static final double JUMP_WORK = 60;
    private static final double PROFILE_WORK = 8000;

    /** The chosen sites of a partition: each one's pattern, and its real states. */
    private record Sites(int partition, int[] patterns, List<byte[]> states) {}

    private final Model model;
    private final Alphabet alphabet;
    private final List<Sites> chosen;

    private Adequacy(Model model, Alphabet alphabet, double share) {
        this.model = model;
        this.alphabet = alphabet;
        chosen = IntStream.range(0, model.partitions().size())
                .filter(index -> isChecked(model.partitions().get(index))
                        && model.partitions().get(index).patterns().alphabet() == alphabet)
                .mapToObj(index -> choose(index, share))
                .toList();
    }

    private static boolean isChecked(Partition partition) {
        return partition.patterns().alphabet() != Alphabet.STANDARD && !VariableSites.areAll(partition.patterns());
    }

    /** Whether a model has sequences that its posterior was fitted to. */
    public static boolean suits(Model model) {
        return model.needsBackend() && model.partitions().stream().anyMatch(Adequacy::isChecked);
    }

    /**
     * Checks a model. Sites are left out before the replicates become too few.
     *
     * @param draws from the posterior, with each clock's own lengths
     * @param work the most that it may do, in the unit of {@link Model#work}
     * @param proceed is called for each replicate, and may stop the work by an exception
     */
    public static List<Row> of(Model model, List<Draw> draws, double work, long seed, Runnable proceed) {
        double cells = 0;
        double whole = 0;
        for (int index = 0; index < model.partitions().size(); index++) {
            Partition partition = model.partitions().get(index);
            if (isChecked(partition)) {
                cells += (double) partition.patterns().sites() * model.tips();
                whole += partition.patterns().sites()
                        * (CELL_WORK * model.tips() * (model.hasFixedNodes() ? 1 : 1.5)
                                + JUMP_WORK
                                        * Arrays.stream(lengths(model, index, draws.get(0)))
                                                .sum()
                                + (partition.model().kind() == ProcessKind.SITE_PROFILES ? PROFILE_WORK : 0));
            }
        }
        double share = Math.min(1, Math.min(MOST_CELLS / cells, work / (FEWEST_REPLICATES * whole)));
        int replicates = (int) Math.max(FEWEST_REPLICATES, Math.min(MOST_REPLICATES, work / (share * whole)));
        return Stream.of(Alphabet.DNA, Alphabet.PROTEIN)
                .flatMap(alphabet ->
                        new Adequacy(model, alphabet, share).rows(draws, replicates, seed, proceed).stream())
                .toList();
    }

    private static double[] lengths(Model model, int partition, Draw draw) {
        double rate = model.relativeRate(partition, draw.values());
        return Arrays.stream(draw.lengths()[model.partitions().get(partition).clock()])
                .map(length -> rate * length)
                .toArray();
    }

    /** Evenly spaced sites, among those that two taxa or more have. */
    private Sites choose(int partition, double share) {
        SitePatterns patterns = model.partitions().get(partition).patterns();
        IntStream.Builder indices = IntStream.builder();
        List<byte[]> states = new ArrayList<>();
        double due = 0.5;
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            due += share * patterns.weight(pattern);
            byte[] column = new byte[due >= 1 ? patterns.taxa() : 0];
            int known = 0;
            for (int taxon = 0; taxon < column.length; taxon++) {
                int set = alphabet.stateSet(patterns.code(pattern, taxon));
                column[taxon] = Integer.bitCount(set) == 1 ? (byte) Integer.numberOfTrailingZeros(set) : Tally.UNKNOWN;
                known += Integer.bitCount(set) == 1 ? 1 : 0;
            }
            for (; due >= 1; due--) {
                if (known > 1) {
                    indices.add(pattern);
                    states.add(column);
                }
            }
        }
        return new Sites(partition, indices.build().toArray(), states);
    }

    private Tally observe(Topology topology) {
        Tally tally = new Tally(topology, alphabet.states());
        for (Sites sites : chosen) {
            sites.states.forEach(real -> tally.add(real, real));
            tally.endPartition();
        }
        return tally;
    }

    private Tally simulate(Draw draw, RandomGenerator random) {
        Tally tally = new Tally(draw.topology(), alphabet.states());
        byte[] site = new byte[draw.topology().nodes()];
        for (Sites sites : chosen) {
            Partition partition = model.partitions().get(sites.partition);
            SiteEvolver evolver = new SiteEvolver(
                    draw.topology(),
                    lengths(model, sites.partition, draw),
                    partition.model().process(model.valuesOf(partition.model().parameters(), draw.values())));
            for (int k = 0; k < sites.patterns.length; k++) {
                evolver.evolve(sites.patterns[k], site, random);
                tally.add(site, sites.states.get(k));
            }
            tally.endPartition();
        }
        return tally;
    }

    /** The real data and one simulation, on one draw's tree. */
    private record Pair(Tally real, Tally simulated) {}

    private List<Row> rows(List<Draw> draws, int replicates, long seed, Runnable proceed) {
        int sites = chosen.stream().mapToInt(some -> some.patterns.length).sum();
        if (sites < FEWEST_SITES) {
            return List.of();
        }
        Tally onFirstTree = observe(draws.get(0).topology());
        List<Pair> pairs = Parallel.map(replicates, (long) sites * model.tips() * replicates, k -> {
            proceed.run();
            Draw draw = draws.get((int) ((long) k * draws.size() / replicates));
            return new Pair(
                    model.hasFixedNodes() ? onFirstTree : observe(draw.topology()),
                    simulate(draw, Seeds.stream(seed, "adequacy", alphabet.states(), k)));
        });
        return Stream.of(Statistic.values())
                .map(statistic -> row(statistic, pairs, sites))
                .toList();
    }

    private Row row(Statistic statistic, List<Pair> pairs, int sites) {
        Sample simulated = new Sample(
                pairs.stream().mapToDouble(pair -> pair.simulated.of(statistic)).toArray());
        Sample excess = new Sample(pairs.stream()
                .mapToDouble(pair -> pair.real.of(statistic) - pair.simulated.of(statistic))
                .toArray());
        // Where changes are rare, the simulations may all be alike, and one site more is no evidence.
        double z =
                excess.mean() / Math.max(excess.sd(), statistic == Statistic.COMPOSITION ? 0.1 / sites : 1.0 / sites);
        boolean flagged = (statistic == Statistic.COMPOSITION ? z : Math.abs(z)) > FLAGGED;
        int worst = IntStream.range(0, chosen.size())
                .boxed()
                .max(Comparator.comparingDouble(k -> z
                        * pairs.stream()
                                .mapToLong(
                                        pair -> pair.real.countIn(k, statistic) - pair.simulated.countIn(k, statistic))
                                .sum()))
                .orElseThrow();
        Partition culprit = model.partitions().get(chosen.get(worst).partition);
        return new Row(
                alphabet.label(),
                statistic.name().toLowerCase(Locale.ROOT),
                simulated.mean() + excess.mean(),
                simulated.mean(),
                simulated.sd(),
                z,
                flagged,
                sites,
                pairs.size(),
                flagged
                        ? new Advice(alphabet, culprit.model().notation(), chosen.size() > 1 ? culprit.name() : "")
                                .of(statistic, z > 0, strays(pairs))
                        : "");
    }

    /** The taxa whose composition adds most to the excess. */
    private List<String> strays(List<Pair> pairs) {
        double[] excess = new double[model.tips()];
        pairs.forEach(
                pair -> Arrays.setAll(excess, tip -> excess[tip] + pair.real.strays[tip] - pair.simulated.strays[tip]));
        double largest = Arrays.stream(excess).max().orElseThrow();
        return IntStream.range(0, excess.length)
                .boxed()
                .filter(tip -> excess[tip] >= Math.min(largest, largest / 4))
                .sorted(Comparator.comparingDouble(tip -> -excess[tip]))
                .limit(STRAYS_NAMED)
                .map(model.taxa()::name)
                .toList();
    }
}
