package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.density.Range;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Calibration;
import org.varve.api.model.Domain;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;
import org.varve.api.model.SequenceData;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Draw;
import org.varve.phylo.Affinity;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;
import org.varve.testkit.AllTrees;
import org.varve.testkit.LocalJob;

/**
 * The prior on three living taxa and three fossils, by importance sampling over every topology and every set of ancestors. It takes
 * only the tree prior's factors from the product: clades, sites and calibrations follow their definitions here.
 */
final class FossilDraws {
    private static final int TIPS = 6;
    private static final int LIVING = 3;
    private static final double OLDEST = 7;

    /** One weighted state. Its values are the tree prior's. */
    record Weighted(Draw draw, double weight) {}

    /** Each is the table of tips, the fossils that have characters, and settings. */
    static final Map<String, List<String>> CASES = Map.of(
            "hanging",
            List.of(
                    "F,1,4,AB,total,\nG,0.5,3,,,s\nH,,,,,s",
                    "",
                    "model.clock=lognormal;calibrations=two.csv;older=AB>CG"),
            "given tree",
            List.of(
                    "F,1,4,AB,stem,\nG,0.5,2,AB,crown,\nH,2,2,,,",
                    "",
                    "tree=t.nwk;model.clock=igr;priors.sampling_fraction=uniform(0.2, 1)"),
            "characters, origin",
            List.of(
                    "F,1,4,,,\nG,0.5,3,AB,total,\nH,2,5,,,",
                    "FGH",
                    "model.clock=igr;priors.origin=uniform(3, 7);calibrations=none.csv"),
            "mixed, epochs",
            List.of(
                    "F,2,4,,,\nG,0.5,3,,,\nH,1,2,,,",
                    "FH",
                    "model.clock=autocorrelated;model.epochs=2.5;constraints=not clade(A G)"),
            "mixed site, diversified",
            List.of(
                    "F,2,4,,,s\nG,,,,,s\nH,1,3,,,",
                    "F",
                    "tree=t.nwk;model.clock=strict;model.sampling=diversified;priors.sampling_fraction=0.5"),
            "molecules and morphology",
            List.of(
                    "F,1,4,,,\nG,0.5,3,,,\nH,2,5,,,",
                    "",
                    "model.clock=lognormal;alignment=s.fasta;alignment=m.nex;model.clocks=shared"),
            "a clock for morphology",
            List.of(
                    "F,1,4,,,\nG,0.5,3,,,\nH,2,5,,,",
                    "",
                    "model.clock=igr;alignment=s.fasta;alignment=m.nex;model.clocks=per-partition;partitions.m.priors.clock_rate=uniform(0.05, 0.2)"),
            "white noise on paths",
            List.of(
                    "F,1,4,,,\nG,0.5,3,,,\nH,2,5,,,",
                    "",
                    "model.clock=igr;alignment=s.fasta;alignment=m.nex;model.clocks=shared"),
            "one fossil without molecules",
            List.of(
                    "F,1,4,,,\nG,0.5,3,,,\nH,1,2,,,",
                    "FG",
                    "model.clock=igr;alignment=s.fasta;alignment=m.nex;model.clocks=shared"),
            "whole tree given",
            List.of("F,2,4,,,\nG,0.5,3,,,\nH,1,2,,,", "FGH", "tree=all.nwk;model.clock=lognormal"));

    final Model model;
    final List<Weighted> sample = new ArrayList<>();

    private final RandomGenerator random = new SplittableRandom(Long.getLong("varve.seed", 1));

    FossilDraws(String name, int proposals, Path folder) {
        List<String> given = requireNonNull(CASES.get(name));
        String sequences = ">A\nAACCGT\n>B\nAACGGA\n>C\nCCAGGT\n"
                + given.get(1)
                        .chars()
                        .mapToObj(taxon ->
                                ">" + (char) taxon + "\n" + "ACCGTACAGT".substring(taxon - 'F', taxon - 'F' + 6) + "\n")
                        .collect(Collectors.joining());
        model = LocalJob.discovering(folder)
                .with("s.fasta", sequences)
                .with(
                        "m.nex",
                        "#NEXUS\nbegin data; dimensions ntax=6 nchar=3; format datatype=standard; matrix\nA 001\nB 011\nC 110\nF 000\nG 111\nH 010\n; end;")
                .with("t.nwk", "((A,B),C);")
                .with("all.nwk", "((((A,H),B),F),(C,G));")
                .with("tips.csv", "taxon,min,max,clade,node,site\n" + given.get(0))
                .with("root.csv", "clade,density\nroot,\"uniform(3, 7)\"\n")
                .with("two.csv", "clade,mrca,density\nroot,,\"uniform(3, 7)\"\nx,A C,\"gamma(8, 2)\"\n")
                .with("none.csv", "clade,mrca,density\nx,A F,\"uniform(0, 7)\"\n")
                .with("a.toml", """
                        alignment = "s.fasta"
                        tips = "tips.csv"
                        calibrations = "root.csv"
                        [model]
                        partitions = "files"
                        [partitions.s]
                        substitution = "JC"
                        [priors]
                        diversification = "uniform(0.05, 0.4)"
                        turnover = "uniform(0.2, 0.7)"
                        fossil_proportion = "uniform(0.2, 0.7)"
                        clock_rate = "uniform(0.05, 0.2)"
                        alpha = "uniform(0.5, 2)"
                        %s = "uniform(0.1, 0.5)"
                        [clades]
                        AB = ["A", "B"]
                        CG = ["C", "G"]
                        """.formatted(given.get(2).contains("igr") ? "clock_variance" : "clock_sigma"))
                .analysis("a.toml", SequenceData.Use.IGNORED, given.get(2).split(";"))
                .model();
        List<Topology> trees = (model.trees().fixed() ? List.of(model.topology()) : AllTrees.of(TIPS, true))
                .stream()
                        .filter(tree -> AllTrees.obeys(tree, model.trees().constraint(), true)
                                && model.tipTable().affinities().stream().allMatch(affinity -> holds(tree, affinity)))
                        .map(this::onOwnTaxa)
                        .toList();
        for (int i = 0; i < proposals; i++) {
            propose(trees.get(random.nextInt(trees.size())));
        }
    }

    private Topology onOwnTaxa(Topology tree) {
        return new Topology(
                model.taxa(),
                IntStream.range(TIPS, tree.nodes()).map(tree::left).toArray(),
                IntStream.range(TIPS, tree.nodes()).map(tree::right).toArray());
    }

    private static boolean holds(Topology tree, Affinity affinity) {
        BitSet crown = tree.clade(tree.commonAncestor(affinity.members()));
        BitSet both = (BitSet) affinity.members().clone();
        both.set(affinity.taxon());
        boolean total = tree.clade(tree.commonAncestor(both)).get(0, LIVING).equals(crown.get(0, LIVING));
        return switch (affinity.part()) {
            case TOTAL -> total;
            case CROWN -> crown.get(affinity.taxon());
            case STEM -> total && !crown.get(affinity.taxon());
        };
    }

    /** One value for each parameter, whose prior is uniform if it is free. Of two shares, it is the first. */
    double[] values(List<ModelParameter> parameters) {
        return parameters.stream()
                .mapToDouble(parameter -> parameter.prior() instanceof Prior.Fixed fixed
                        ? fixed.values()[0]
                        : parameter.domain() == Domain.SIMPLEX
                                ? random.nextDouble()
                                : within(
                                        !parameter.densities().isEmpty()
                                                ? parameter.densities().get(0).support()
                                                : ((Prior.AverageAndShares) parameter.prior())
                                                        .average()
                                                        .support()))
                .toArray();
    }

    private double within(Range range) {
        return range.min() + range.width() * random.nextDouble();
    }

    private void propose(Topology tree) {
        double[] ages = new double[tree.nodes()];
        for (List<Tip> site : model.tipTable().sites()) {
            double age = within(site.get(0).range());
            site.forEach(tip -> ages[tip.taxon()] = age);
        }
        double[] floors = ages.clone();
        for (int node = TIPS; node < floors.length; node++) {
            floors[node] = Math.max(floors[tree.left(node)], floors[tree.right(node)]);
        }
        double logWeight = 0;
        boolean[] pinned = new boolean[ages.length];
        for (int node = tree.root(); node >= TIPS; node--) {
            int left = tree.left(node);
            int right = tree.right(node);
            int older = floors[left] > floors[right] ? left : right;
            boolean may = older < TIPS && floors[left] != floors[right];
            pinned[node] = may && random.nextBoolean();
            double room = (node == tree.root() ? OLDEST : ages[tree.parent(node)]) - floors[node];
            ages[node] = floors[node] + (pinned[node] ? 0 : room * random.nextDouble());
            logWeight += (may ? Math.log(2) : 0) + (pinned[node] ? 0 : Math.log(room));
        }
        double[] values = values(model.chronology().parameters());
        Draw draw = new Draw(tree, ages, new double[0][], values, 0, 0, 0);
        AgeDensity density = model.chronology()
                .treePrior()
                .density(values, 0, new int[0], new int[0])
                .givenYoungest(Arrays.stream(ages).filter(age -> age > 0).min().orElseThrow());
        for (int node = 0; node < ages.length; node++) {
            double age = ages[node];
            if (node < TIPS) {
                logWeight += age == 0 || draw.isSampledAncestor(node) ? 0 : density.tipTerm(age);
            } else if (node == tree.root()) {
                logWeight += pinned[node] ? density.ancestralRootTerm(age) : density.rootTerm(age);
            } else {
                logWeight += pinned[node] ? density.ancestorTerm(age) : density.nodeTerm(age);
            }
        }
        for (Calibration calibration : model.calibrations()) {
            logWeight += calibration.logDensity(draw.age(calibration.ancestor()));
        }
        if (logWeight > Double.NEGATIVE_INFINITY
                && model.chronology().relativeAges().stream()
                        .allMatch(pair -> draw.age(pair.older().ancestor())
                                > draw.age(pair.younger().ancestor()))) {
            sample.add(new Weighted(draw, Math.exp(logWeight)));
        }
    }

    /** So many draws by their weights, evenly spaced along the sum of those. */
    List<Draw> resample(int count) {
        double spacing = sample.stream().mapToDouble(Weighted::weight).sum() / count;
        List<Draw> draws = new ArrayList<>();
        double passed = 0;
        for (Weighted one : sample) {
            for (passed += one.weight; (draws.size() + 0.5) * spacing < passed; ) {
                draws.add(one.draw);
            }
        }
        return draws;
    }

    /** Each tip's age, its parent's, whether it is an ancestor or the root's child; each pair's ancestor, and whether they are sisters; the values. */
    static double[] features(Draw draw, int values) {
        Topology tree = draw.topology();
        IndexedTree indexed = draw.tree();
        DoubleStream.Builder features = DoubleStream.builder();
        for (int tip = 0; tip < TIPS; tip++) {
            features.add(draw.ages()[tip])
                    .add(draw.ages()[tree.parent(tip)])
                    .add(draw.isSampledAncestor(tip) ? 1 : 0)
                    .add(tree.parent(tip) == tree.root() ? 1 : 0);
            for (int other = 0; other < tip; other++) {
                features.add(draw.ages()[indexed.commonAncestor(tip, other)])
                        .add(tree.parent(tip) == tree.parent(other) ? 1 : 0);
            }
        }
        Arrays.stream(draw.values(), 0, values).forEach(features::add);
        return features.build().toArray();
    }
}
