package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.testkit.Prerequisites;

/** Runs a file in its own program and its import in Varve, without the sequences and with them. Run with -Dvarve.long. */
@EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = "a long validation: give -Dvarve.long")
class ImportPeersTest {
    @TempDir
    Path folder;

    static String file(String name) throws IOException {
        return Files.readString(Prerequisites.root()
                .resolve("bundles/setup/src/test/resources/peers")
                .resolve(name));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void beast2WithPartitionsAndARelaxedClock(boolean prior) throws Exception {
        beast2(
                "beast2-relaxed.xml",
                prior,
                "mrca.age(AB)=age(AB)",
                "tree.height=age(root)",
                "rate*2=clock_rate",
                "clock_sigma",
                "diversification",
                "turnover",
                "kappa.one=kappa(1-one)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void beast2OnAFixedTreeGivenItsRoot(boolean prior) throws Exception {
        beast2(
                "beast2-fixed.xml",
                prior,
                "mrca.age(AB)=age(AB)",
                "tree.height=age(Every)",
                "mu*0.003=clock_rate",
                "kappa_ag",
                "invariant");
    }

    private void beast2(String name, boolean prior, String... columns) throws Exception {
        Varve.write(folder, name, file(name).replace("sampleFromPrior=\"false\"", "sampleFromPrior=\"" + prior + "\""));
        Varve.execute(folder, Prerequisites.program("beast2-mcmc"), "-seed", 1, "-java", name);
        compare(name, "date", prior, "peer.log", columns);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void beast1WithPartitionsAndARelaxedClock(boolean prior) throws Exception {
        String text = file("beast1.xml");
        Varve.write(folder, "b.xml", prior ? text.replaceAll("<likelihood .*", "") : text);
        Varve.execute(folder, Prerequisites.program("beast-mcmc"), "-seed", 1, "b.xml");
        compare(
                "beast1.xml",
                "date",
                prior,
                "peer.log",
                "crown=age(AB)",
                "rootHeight=age(root)",
                "diversification",
                "nu.one=substitution_share(1-one)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mrBayesWithAClock(boolean prior) throws Exception {
        mrBayes(
                "mrbayes-clock.nex",
                "date",
                prior,
                "TH/clockrate=age(root)",
                "clockrate=clock_rate",
                "alpha",
                "pinvar=invariant",
                "pi(A)=frequencies_A");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mrBayesUnrootedWithPartitions(boolean prior) throws Exception {
        mrBayes(
                "mrbayes-unrooted.nex",
                "infer",
                prior,
                "TL{all}=tree_length",
                "alpha{2}=alpha(2-part2)",
                "r(A<->G){2}=exchange_rates_AG(2-part2)",
                "m{1}*0.333333333=substitution_share(1-one)");
    }

    /** The variance is small, since MrBayes holds each branch's rate between 1e-6 and 100 times the mean. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mrBayesWithFossilsAndMorphology(boolean prior) throws Exception {
        mrBayes(
                "mrbayes-fossils.nex",
                "date",
                prior,
                "TH/clockrate=age(root)",
                "clockrate{all}=clock_rate",
                "igrvar{all}=clock_variance",
                "net_speciation_1{all}=diversification_2",
                "relative_extinction_2{all}=turnover_1",
                "relative_fossilization_2{all}=fossil_proportion_1",
                "m{1}*0.272727273=substitution_share(1-bones)");
    }

    private void mrBayes(String name, String command, boolean prior, String... columns) throws Exception {
        Varve.write(folder, name, file(name).replace("data=yes", prior ? "data=no" : "data=yes"));
        Varve.execute(folder, Prerequisites.program("mb"), name);
        if (command.equals("date")) {
            addRootAge(folder.resolve("peer.p"));
        }
        compare(name, command, prior, "peer.p", columns);
    }

    /** MrBayes logs the tree's height in substitutions. */
    private static void addRootAge(Path log) throws IOException {
        List<String> lines = Files.readAllLines(log);
        // With epochs, its header has some tabs too many.
        String names = lines.get(1).replaceAll("\t+", "\t");
        List<String> header = List.of(names.replace("{all}", "").split("\t", -1));
        List<String> extended = new ArrayList<>(List.of(names + "\tTH/clockrate"));
        for (String line : lines.subList(2, lines.size())) {
            String[] cells = line.split("\t", -1);
            extended.add(line + "\t"
                    + Double.parseDouble(cells[header.indexOf("TH")])
                            / Double.parseDouble(cells[header.indexOf("clockrate")]));
        }
        Files.write(log, extended);
    }

    private static Map<?, ?> column(Varve.Outcome traces, String name) {
        List<Map<?, ?>> all = ((List<?>) traces.at("traces"))
                .stream().<Map<?, ?>>map(Map.class::cast).toList();
        return all.stream()
                .filter(trace -> trace.get("name").equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not among "
                        + all.stream().map(trace -> trace.get("name")).toList()));
    }

    private static double figure(Map<?, ?> trace, String key) {
        return ((Number) trace.get(key)).doubleValue();
    }

    /** Each column is {@code theirs[*factor][=ours]}. Means must agree within four Monte Carlo errors, and SDs within 10%. */
    private void compare(String name, String command, boolean prior, String log, String... columns) throws IOException {
        Varve.Outcome imported =
                Varve.json("import", Varve.write(folder, "original", file(name)), "--out", folder.resolve("imported"));
        assertThat((List<?>) imported.at("changes")).isEmpty();
        Varve.json(
                command,
                imported.at("analysis"),
                "--seed",
                1,
                "--ess",
                3000,
                "--out",
                folder.resolve("run"),
                prior ? List.of("--prior-only") : List.of());
        Varve.Outcome theirs = Varve.json("trace", folder.resolve(log), "--burnin", 0.1);
        Varve.Outcome ours = Varve.json("trace", folder.resolve("run/chain-1.log"), folder.resolve("run/chain-2.log"));
        for (String column : columns) {
            String[] sides = column.split("=", 2);
            String[] scaled = (sides[0] + "*1").split("\\*", -1);
            double factor = Double.parseDouble(scaled[1]);
            Map<?, ?> peer = column(theirs, scaled[0]);
            Map<?, ?> own = column(ours, sides[sides.length - 1]);
            double sd = factor * figure(peer, "sd");
            double gap = figure(own, "mean") - factor * figure(peer, "mean");
            double error =
                    Math.hypot(sd / Math.sqrt(figure(peer, "ess")), figure(own, "sd") / Math.sqrt(figure(own, "ess")));
            System.out.printf(
                    Locale.ROOT,
                    "%s, %s, %s: %.3f SD, %.1f errors, SD ratio %.3f%n",
                    name,
                    prior ? "prior" : "posterior",
                    column,
                    gap / sd,
                    gap / error,
                    figure(own, "sd") / sd);
            assertThat(Math.abs(gap)).as(column).isLessThan(4 * error);
            assertThat(figure(own, "sd") / sd).as(column).isBetween(0.9, 1.1);
        }
    }
}
