package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.statistics.Sample;
import org.varve.statistics.Seeds;

/**
 * How often the default 95% intervals hold the truth, in studies that a birth-death process makes forward in time and that
 * are then sampled in three ways. The model's priors play no part in the simulation. Run with -Dvarve.long.
 */
@EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = "a long validation: give -Dvarve.long")
class CoverageTest {
    private static final int STUDIES = Integer.getInteger("varve.studies", 50);
    private static final int TIPS = 30;
    private static final double ROOT = 100;

    /** A clade of the living species. */
    private record Clade(double age, List<Clade> children) {
        Stream<Clade> all() {
            return Stream.concat(Stream.of(this), children.stream().flatMap(Clade::all));
        }
    }

    @TempDir
    Path folder;

    /** The sampled descendants of a lineage; null if it has none. */
    private static Clade grow(double start, double birth, double death, double fraction, RandomGenerator random) {
        double age = start - random.nextExponential() / (birth + death);
        if (age <= 0 || random.nextDouble(birth + death) < death) {
            return age <= 0 && random.nextDouble() < fraction ? new Clade(0, List.of()) : null;
        }
        Clade first = grow(age, birth, death, fraction, random);
        Clade second = grow(age, birth, death, fraction, random);
        return first == null ? second : second == null ? first : new Clade(age, List.of(first, second));
    }

    /** One species of each lineage that is older than the cut. */
    private static Clade families(Clade clade, double cut) {
        return clade.age <= cut
                ? new Clade(0, List.of())
                : new Clade(
                        clade.age,
                        clade.children.stream()
                                .map(child -> families(child, cut))
                                .toList());
    }

    private static Clade tree(String design, RandomGenerator random) {
        double turnover = random.nextDouble(0.7);
        double species =
                design.equals("complete") ? TIPS : TIPS * Math.exp(random.nextDouble(Math.log(10), Math.log(300)));
        double diversification = Math.log(species * (1 - turnover) / 2) / ROOT;
        double birth = diversification / (1 - turnover);
        while (true) {
            List<Clade> halves = Stream.generate(() ->
                            grow(ROOT, birth, birth * turnover, design.equals("random") ? TIPS / species : 1, random))
                    .filter(Objects::nonNull)
                    .limit(2)
                    .toList();
            Clade whole = new Clade(ROOT, halves);
            double[] splits = whole.all()
                    .mapToDouble(Clade::age)
                    .filter(age -> age > 0)
                    .sorted()
                    .toArray();
            if (design.equals("families")
                    ? splits.length >= 5 * TIPS
                    : Math.abs(splits.length + 1 - TIPS) <= TIPS / 3) {
                return design.equals("families") ? families(whole, splits[splits.length - TIPS]) : whole;
            }
        }
    }

    /** Also notes the age of each clade, by its taxa. */
    private static String newick(Clade clade, List<String> tips, Map<List<String>, Double> ages) {
        int first = tips.size();
        if (clade.children.isEmpty()) {
            tips.add("t" + first);
            return tips.get(first);
        }
        String text = clade.children.stream()
                .map(child -> newick(child, tips, ages) + ":" + (clade.age - child.age))
                .collect(Collectors.joining(",", "(", ")"));
        ages.put(List.copyOf(tips.subList(first, tips.size())), clade.age);
        return text;
    }

    @ParameterizedTest
    @ValueSource(strings = {"complete", "random", "families"})
    void theDefaultIntervalsHoldTheTruth(String design) throws IOException {
        double[] shares = new double[STUDIES];
        List<Double> ratios = new ArrayList<>();
        for (int study = 0; study < STUDIES; study++) {
            RandomGenerator random = Seeds.stream(1, design, study);
            Path own = Files.createDirectory(folder.resolve("study" + study));
            Map<List<String>, Double> truths = new HashMap<>();
            Path tree = Varve.write(own, "t.nwk", newick(tree(design, random), new ArrayList<>(), truths) + ";");
            Varve.json(
                    "simulate",
                    "--tree",
                    tree,
                    "--rate",
                    0.001,
                    "--sigma",
                    random.nextDouble(0.1, 0.6),
                    "--sites",
                    600,
                    "--seed",
                    study,
                    "--out",
                    own.resolve("data"));
            // The true root lies anywhere within its bounds.
            double minimum = ROOT - random.nextDouble(10);
            Varve.write(own, "c.csv", "clade,min,max\nroot," + minimum + "," + (minimum + 10) + "\n");
            Varve.json(
                    "date",
                    Varve.write(
                            own,
                            "a.toml",
                            "alignment = 'data/alignment.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\nmodel.substitution = 'JC'\n"),
                    "--seed",
                    study,
                    "--out",
                    own.resolve("run"),
                    Stream.ofNullable(System.getProperty("varve.set"))
                            .flatMap(setting -> Stream.of("--set", setting))
                            .toList());
            Tsv ages = Tsv.read(own.resolve("run/ages.tsv"));
            for (Map.Entry<List<String>, Double> truth : truths.entrySet()) {
                Map<String, String> row = ages.ancestor(truth.getKey().toArray(String[]::new));
                boolean held = Tsv.number(row, "hpd_low") <= truth.getValue()
                        && truth.getValue() <= Tsv.number(row, "hpd_high");
                shares[study] += held ? 1.0 / truths.size() : 0;
                ratios.add(Tsv.number(row, "mean") / truth.getValue());
            }
        }
        Sample held = new Sample(shares);
        System.out.printf(
                "%s: %.3f ± %.3f of %d intervals hold the truth; the median of mean/truth is %.3f%n",
                design,
                held.mean(),
                held.sd() / Math.sqrt(STUDIES),
                ratios.size(),
                new Sample(ratios.stream().mapToDouble(Double::doubleValue).toArray()).quantile(0.5));
        assertThat(held.mean()).isBetween(0.90, 0.98);
    }
}
