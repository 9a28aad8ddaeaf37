package org.example.released;

import java.util.ArrayList;
import org.varve.api.format.HessianFormat;
import java.util.BitSet;
import org.varve.api.likelihood.BranchHessian;

import java.util.stream.Collectors;
import org.varve.api.command.Command;
import org.varve.api.Job;
import org.varve.api.density.DensityArguments;
import org.varve.api.model.SubstitutionModel;
import org.varve.phylo.Constraint;
import java.util.stream.IntStream;
import org.varve.api.trees.TreeFilter;
import org.varve.phylo.ConstraintMatcher;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.model.ParameterDeclaration;
import java.util.Map;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.density.Density;
import org.varve.api.format.TreeFormat;
import org.varve.api.command.Report;
import org.varve.phylo.IndexedTree;
import org.varve.api.model.Domain;
import org.varve.api.density.Range;
import org.varve.api.model.AgeDensity;
import org.varve.api.Provider;
import org.varve.api.density.DensityFamily;
import org.varve.api.format.Table;
import org.varve.phylo.Alignment;
import org.varve.api.density.DensityParameter;
import org.varve.api.model.TreePrior;
import java.util.stream.Stream;
import org.varve.phylo.Tree;
import java.util.List;
import org.varve.api.format.Format;
import org.varve.api.command.Arguments;
import org.varve.phylo.Taxa;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.format.TableFormat;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.phylo.Topology;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.model.ClockModel;
import org.varve.api.likelihood.LikelihoodKernel;
import java.util.Arrays;
import org.varve.phylo.SitePatterns;
import java.util.Optional;
import org.varve.api.command.Parameter;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.phylo.Alphabet;
import org.varve.api.model.RateDensity;
import org.varve.api.calibration.CrossValidator;

import java.io.BufferedReader;
import java.io.Reader;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import org.osgi.service.component.annotations.Component;
import org.varve.api.*;
import org.varve.api.calibration.*;
import org.varve.api.command.*;
import org.varve.api.density.*;
import org.varve.api.format.*;
import org.varve.api.likelihood.*;
import org.varve.api.model.*;
import org.varve.api.trees.*;
import org.varve.phylo.*;

/** A provider of each service that version 0.1.0 documents, as an outside author would have written it then. */
public final class Released {
    abstract static class Mine implements Provider {
        public String name() {
            return "mine";
        }

        public String description() {
            return "From outside.";
        }
    }

    @Component(service = CheckpointScorer.class)
    public static final class UniformScorer extends Mine implements CheckpointScorer {
        public String density(Range bounds) {
            return "uniform(" + bounds.min() + ", " + bounds.max() + ")";
        }
    }

    /** Each round's sum is its calibration's own minimum, by which a test knows it. */
    @Component(service = CrossValidator.class)
    public static final class Minima extends Mine implements CrossValidator {
        public Consistency evaluate(double[][] estimates, List<Range> bounds, boolean withMaxima) {
            double[] minima = bounds.stream().mapToDouble(Range::min).toArray();
            return new Consistency(new double[minima.length], minima, 1, List.of());
        }
    }

    @Component(service = TreeFilter.class)
    public static final class Opposite extends Mine implements TreeFilter {
        public Predicate<IndexedTree> test(Constraint constraint, int tips, boolean rooted) {
            ConstraintMatcher matcher = new ConstraintMatcher(constraint, tips, rooted);
            return tree -> !matcher.matches(tree);
        }
    }

    /** Uniform between an age and twice that. */
    @Component(service = DensityFamily.class)
    public static final class Octave extends Mine implements DensityFamily {
        public List<DensityParameter> parameters() {
            return List.of(DensityParameter.number("min"));
        }

        public Density create(DensityArguments arguments) {
            double min = arguments.number("min");
            return new Density() {
                public double logDensity(double age) {
                    return age >= min && age <= 2 * min ? -Math.log(min) : Double.NEGATIVE_INFINITY;
                }

                public Range support() {
                    return new Range(min, 2 * min);
                }
            };
        }
    }

    /** K80 with κ = 2. */
    @Component(service = SubstitutionModel.class)
    public static final class Transitions extends Mine implements SubstitutionModel {
        public Alphabet alphabet() {
            return Alphabet.DNA;
        }

        public List<ParameterDeclaration> parameters() {
            return List.of();
        }

        public Optional<double[]> frequencies() {
            return Optional.of(new double[] {0.25, 0.25, 0.25, 0.25});
        }

        public double[] exchangeRates(double[] values, double[] frequencies) {
            return new double[] {1, 2, 1, 1, 2, 1};
        }
    }

    /** Independent lognormal rates. */
    @Component(service = ClockModel.class)
    public static final class Relaxed extends Mine implements ClockModel {
        public List<ParameterDeclaration> parameters() {
            return List.of(ParameterDeclaration.number("spread", Domain.POSITIVE, "exponential(mean=0.5)"));
        }

        public Optional<RateDensity> density(double meanRate, double[] values) {
            double sd = values[0];
            double centre = Math.log(meanRate) - sd * sd / 2;
            return Optional.of(new RateDensity() {
                public double logDensity(Fork fork) {
                    double squares = Math.pow(fork.left - centre, 2) + Math.pow(fork.right - centre, 2);
                    return -squares / (2 * sd * sd) - Math.log(2 * Math.PI * sd * sd);
                }

                public void standardise(Fork fork) {
                    fork.left = (fork.left - centre) / sd;
                    fork.right = (fork.right - centre) / sd;
                }

                public void realise(Fork fork) {
                    fork.left = centre + sd * fork.left;
                    fork.right = centre + sd * fork.right;
                }
            });
        }
    }

    @Component(service = TreePrior.class)
    public static final class Flat extends Mine implements TreePrior {
        public List<ParameterDeclaration> parameters() {
            return List.of();
        }

        public boolean needsRootMaximum() {
            return true;
        }

        public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
            return new AgeDensity() {
                public double nodeTerm(double age) {
                    return 0;
                }

                public double rootTerm(double age) {
                    return 0;
                }
            };
        }
    }

    /** Pruning without rescaling, and a gradient by differences. */
    @Component(service = LikelihoodBackend.class)
    public static final class Plain extends Mine implements LikelihoodBackend {
        public Optional<String> obstacle(Alphabet alphabet, int categories) {
            return categories == 1 ? Optional.empty() : Optional.of("It takes one rate category.");
        }

        public int rank(Alphabet alphabet, int categories) {
            return -1;
        }

        public LikelihoodKernel open(SitePatterns patterns, int categories) {
            return new LikelihoodKernel() {
                public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
                    int states = process.states();
                    double[][] matrices = new double[topology.root()][states * states];
                    for (int branch = 0; branch < matrices.length; branch++) {
                        process.transitionMatrix(process.rates()[0] * lengths[branch], matrices[branch]);
                    }
                    double sum = 0;
                    for (int pattern = 0; pattern < patterns.count(); pattern++) {
                        double[][] below = new double[topology.nodes()][states];
                        for (int node = 0; node < below.length; node++) {
                            for (int i = 0; i < states; i++) {
                                below[node][i] = topology.isTip(node)
                                        ? patterns.alphabet().stateSet(patterns.code(pattern, node)) >> i & 1
                                        : dot(matrices[topology.left(node)], i * states, below[topology.left(node)])
                                                * dot(matrices[topology.right(node)], i * states, below[topology.right(node)]);
                            }
                        }
                        sum += patterns.weight(pattern) * Math.log(dot(process.frequencies(), 0, below[topology.root()]));
                    }
                    return sum;
                }

                public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
                    double here = logLikelihood(topology, lengths, process);
                    for (int branch = 0; branch < topology.root(); branch++) {
                        double[] longer = lengths.clone();
                        longer[branch] += 1e-8;
                        gradient[branch] = (logLikelihood(topology, longer, process) - here) / 1e-8;
                    }
                    return here;
                }

                public void close() {}
            };
        }

        private static double dot(double[] row, int first, double[] column) {
            double sum = 0;
            for (int j = 0; j < column.length; j++) {
                sum += row[first + j] * column[j];
            }
            return sum;
        }
    }

    /** Stepping stones that look down from each higher power. */
    @Component(service = EvidenceEstimator.class)
    public static final class Backward extends Mine implements EvidenceEstimator {
        public double[] powers() {
            return new double[] {0, 0.25, 0.5, 0.75, 1};
        }

        public boolean usesReference() {
            return true;
        }

        public Estimate estimate(double[] powers, double[][] draws) {
            double[][] influences = new double[powers.length][0];
            double sum = 0;
            for (int k = 1; k < powers.length; k++) {
                double step = powers[k] - powers[k - 1];
                double first = draws[k][0];
                double[] weights = Arrays.stream(draws[k]).map(u -> Math.exp(-step * (u - first))).toArray();
                double mean = Arrays.stream(weights).average().orElseThrow();
                influences[k] = Arrays.stream(weights).map(weight -> 1 - weight / mean).toArray();
                sum += step * first - Math.log(mean);
            }
            return new Estimate(sum, influences, 0);
        }
    }

    /** Its option has a name that Varve has since given a meaning of its own. */
    @Component(service = Command.class)
    public static final class CountLines extends Mine implements Command {
        private static final Parameter<String> FILE = Parameter.text("use", "FILE", "The file.");

        public List<Parameter<?>> parameters() {
            return List.of(FILE);
        }

        public Report run(Arguments arguments, Job job) {
            job.progress("Counting");
            job.notice("Counted.");
            long lines = job.inputs().read(job.directory().resolve(arguments.require(FILE))).text().lines().count();
            return new Report(Map.of("lines", lines), lines + "\n");
        }
    }

    /** A file whose first line is "%mine", and whose other lines are words. */
    abstract static class Words extends Mine implements Format {
        public boolean recognises(Source source) {
            return source.text().startsWith("%mine\n");
        }

        static List<List<String>> words(Stream<String> lines) {
            return lines.skip(1).map(line -> List.of(line.split(" "))).toList();
        }
    }

    @Component(service = AlignmentFormat.class)
    public static final class Sequences extends Words implements AlignmentFormat {
        public List<Alignment> read(Source source, int most, Consumer<String> notices) {
            List<List<String>> rows = words(source.text().lines());
            byte[][] codes = new byte[rows.size()][rows.get(0).get(1).length()];
            for (int taxon = 0; taxon < codes.length; taxon++) {
                for (int site = 0; site < codes[taxon].length; site++) {
                    codes[taxon][site] = (byte) (1 << "ACGT".indexOf(rows.get(taxon).get(1).charAt(site)));
                }
            }
            return List.of(Alignment.of(new Taxa(rows.stream().map(row -> row.get(0)).toList()), Alphabet.DNA, codes));
        }
    }

    /** Each line is a tip's name, or the numbers of a node's children. */
    @Component(service = TreeFormat.class)
    public static final class Nodes extends Words implements TreeFormat {
        public void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort) {
            consumer.test(new Tree(
                    words(new BufferedReader(text).lines()).stream()
                            .map(row -> row.size() == 1
                                    ? new Tree.Node(List.of(), row.get(0), 0.1, "", 1)
                                    : new Tree.Node(row.stream().map(Integer::valueOf).toList(), "", 0.1, "", 1))
                            .toList(),
                    ""));
        }
    }

    /** Each line is a taxon, with the length of its branch in a star and the curvature there. */
    @Component(service = HessianFormat.class)
    public static final class Star extends Words implements HessianFormat {
        public List<BranchHessian> read(Source source) {
            List<List<String>> rows = words(source.text().lines());
            double[][] hessian = new double[rows.size()][rows.size()];
            List<BitSet> splits = new ArrayList<>();
            for (int tip = 0; tip < rows.size(); tip++) {
                hessian[tip][tip] = Double.parseDouble(rows.get(tip).get(2));
                splits.add(BitSet.valueOf(new long[] {1L << tip}));
            }
            return List.of(new BranchHessian(
                    source.location(),
                    new Taxa(rows.stream().map(row -> row.get(0)).toList()),
                    splits,
                    rows.stream().mapToDouble(row -> Double.parseDouble(row.get(1))).toArray(),
                    new double[rows.size()],
                    hessian));
        }
    }

    @Component(service = TableFormat.class)
    public static final class Cells extends Words implements TableFormat {
        /** Formats are asked in the order of their names, and "CSV or TSV" takes any text. */
        public String name() {
            return "cells";
        }

        public Table read(Source source, String keyColumn) {
            List<List<String>> rows = words(source.text().lines());
            List<String> columns = rows.get(0);
            return new Table(
                    source.at(2),
                    columns,
                    IntStream.range(1, rows.size())
                            .mapToObj(row -> new Table.Row(
                                    source.at(row + 2),
                                    columns.stream()
                                            .collect(Collectors.toMap(
                                                    column -> column,
                                                    column -> rows.get(row).get(columns.indexOf(column))))))
                            .toList());
        }
    }
}
