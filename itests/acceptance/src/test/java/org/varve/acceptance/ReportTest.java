package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.runs.RunRecord;
import org.varve.text.Numbers;

class ReportTest {
    private static final String UNREADABLE_LABELS = """
const faults = [];
for (const svg of document.querySelectorAll('svg')) {
  const frame = svg.getBoundingClientRect();
  if (!frame.width) continue;
  if (frame.right > innerWidth) faults.push('a figure is wider than the screen');
  const labels = [...svg.querySelectorAll('text')].filter(text => text.textContent).map(text => [text.textContent, text.getBoundingClientRect()]);
  labels.forEach(([name, a], i) => {
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom) faults.push(name + ' is cut');
    if (Math.max(a.height, a.width) < 10) faults.push(name + ' is small');
    for (const [other, b] of labels.slice(0, i)) {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1) faults.push(name + ' is over ' + other);
    }
  });
}
return faults;
""";

    @TempDir
    static Path browserFolder;

    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        browser = new Browser(browserFolder);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    private void open(Path run) {
        browser.open(run.resolve("report.html").toUri().toString());
        for (int width : new int[] {360, 1200}) {
            browser.screen(width);
            assertThat((List<?>) browser.script(UNREADABLE_LABELS))
                    .as("at the width %d", width)
                    .isEmpty();
            assertThat(browser.script("return document.documentElement.scrollWidth <= " + width))
                    .isEqualTo(true);
        }
        assertThat(browser.script("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    @Test
    void theExampleGetsAVerdictFiguresAndItsMethods() throws Exception {
        Path run = folder.resolve("turtles");
        Varve.json("date", Varve.example("analysis.toml"), "--seed", 1, "--out", run);
        String page = Reports.assertDrawn(run, "chronogram", "calibrations", "widths", "traces");
        open(run);
        browser.screenshot("report");
        Map<String, String> age = Tsv.read(run.resolve("ages.tsv")).named("Testudines");
        double root = Tsv.number(age, "mean");
        assertThat(browser.text("#verdict")).contains("The run converged", "second look");
        assertThat(Double.parseDouble(browser.text("#verdict").replaceFirst("(?s).*root's age is (\\S+) Ma.*", "$1")))
                .isCloseTo(root, within(Tsv.number(age, "sd") / Math.sqrt(Tsv.number(age, "ess"))));
        assertThat(browser.text("#methods"))
                .contains("23 taxa", "HKY+G4", "22 calibrations", "seed 1", "Drummond et al. 2006");
        assertThat(browser.text("#references")).contains("PLoS Biology");
        // The root's fork stands where the drawn axis has its mean age.
        assertThat(((Number) browser.script("""
const svg = document.querySelector('svg');
const tick = age => +[...svg.querySelectorAll('text')].find(text => text.textContent === age).getAttribute('x');
const fork = Math.min(...[...svg.querySelectorAll('line')].filter(line => line.y2.baseVal.value - line.y1.baseVal.value > 10).map(line => line.x1.baseVal.value));
return 100 * (fork - tick('0')) / (tick('100') - tick('0'));
""")).doubleValue()).isCloseTo(root, within(0.2));
        assertThat(page).contains("Cretaceous", "Warnock et al. 2015 Table 1");

        Files.delete(run.resolve("report.html"));
        Varve.json("report", run);
        assertThat(run.resolve("report.html")).hasContent(page);
        assertThat(Varve.refusal("report", folder)).contains("no results");
    }

    @Test
    void aRunThatWasStoppedSaysSoFirst() {
        Path run = folder.resolve("run");
        Varve.run("date", Varve.smallAnalysis(folder), "--ess", 1_000_000, "--max-time", "1s", "--out", run)
                .expect(3);
        open(run);
        assertThat(browser.text("#verdict strong")).contains("NOT converged");
        assertThat(browser.text("#methods")).contains("were stopped before");
        assertThat(browser.text("#verdict")).doesNotContain("root's age", "The data added", "The mean age");
    }

    @Test
    void everyNumberOfTheMethodsIsTheRecords() {
        Path run = folder.resolve("run");
        Varve.json(
                "date",
                Varve.smallAnalysis(folder),
                "--set",
                "priors.clock_rate=uniform(0.0001, 0.0019)",
                "--out",
                run);
        open(run);
        Map<String, Object> record = RunRecord.manifest(run);
        List<Double> recorded = numbers(Stream.of("seed", "options", "settings")
                .map(record::get)
                .toList()
                .toString());
        Map<?, ?> result = (Map<?, ?>) record.get("result");
        recorded.add(((Number) result.get("draws")).doubleValue());
        recorded.add(Math.floor(((Number) result.get("lowest_ess")).doubleValue()));
        recorded.add(Math.rint(1000 * ((Number) result.get("highest_rhat")).doubleValue()) / 1000);
        recorded.add((double) ((List<?>) ((Map<?, ?>) record.get("settings")).get("calibrations")).size());
        String methods = browser.text("#methods");
        assertThat(methods).contains("uniform(min=0.0001, max=0.0019)");
        ((Map<?, ?>) ((Map<?, ?>) record.get("settings")).get("priors")).forEach((name, prior) -> {
            if (!name.equals("frequencies")) {
                assertThat(methods).contains(name.toString().replace('_', ' ') + ", " + prior);
            }
        });
        assertThat(numbers(methods.replaceAll("Varve [^,]*|[a-z.] (?:19|20)\\d\\d[);]", "")))
                .hasSizeGreaterThan(12)
                .isSubsetOf(recorded);
    }

    private static List<Double> numbers(String text) {
        return Numbers.DECIMAL
                .matcher(text)
                .results()
                .map(number -> Double.valueOf(number.group()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Test
    void namesStayTextEverywhere() throws Exception {
        List<String> names = List.of(
                "<script>alert(1)</script>", "=1+1", "O'Brien, \"x\" [&y]", "Émys & {{title}}", "]]></text></svg>");
        List<String> quoted =
                names.stream().map(name -> "'" + name.replace("'", "''") + "'").toList();
        Varve.write(
                folder,
                "a.fasta",
                names.stream().map(name -> ">" + name + "\nACGTACGTAC\n").collect(Collectors.joining()));
        Varve.write(folder, "t.nwk", "(((%s,%s),%s),(%s,%s));".formatted(quoted.toArray()));
        Varve.write(
                folder,
                "c.tsv",
                "clade\ttaxa\tdensity\tweight\tspecimen\nroot\t\tB(10,20)\t\t<img src=x>\n"
                        + ("@<b>x</b>\t" + quoted.get(0) + " " + quoted.get(1) + "\t%s\t1\t\n")
                                .repeat(2)
                                .formatted("B(1,3)", "B(4,6)"));
        Path run = folder.resolve("run");
        Varve.json(
                "date",
                "--alignment",
                folder.resolve("a.fasta"),
                "--tree",
                folder.resolve("t.nwk"),
                "--calibrations",
                folder.resolve("c.tsv"),
                "--set",
                "substitution=JC",
                "--seed",
                1,
                "--ess",
                50,
                "--out",
                run);
        Reports.assertDrawn(run, "chronogram", "first-records");
        open(run);
        assertThat(browser.count("script, img, b")).isZero();
        assertThat(browser.text("body")).contains("@<b>x</b>", "<img src=x>");
        assertThat((List<?>) browser.script(
                        "return [...document.querySelectorAll('svg text')].map(text => text.textContent)"))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .containsAll(names);
        for (String table :
                List.of("ages.tsv", "calibrations.tsv", "first-records.tsv", "densities.tsv", "chain-1.log")) {
            assertThat(run.resolve(table)).content().doesNotContainPattern("(?m)(^|\t)\"?[=@]");
        }
        assertThat(Varve.json(
                                "trees",
                                "filter",
                                run.resolve("summary.tree"),
                                run.resolve("chain-1.trees"),
                                "--where",
                                "clade(" + String.join(" ", quoted.subList(0, 3)) + ")")
                        .number("probability"))
                .isEqualTo(1);
    }

    @Test
    void fiveHundredTaxaAreAsLegibleAsFive() {
        Varve.json(
                "simulate",
                "--taxa",
                500,
                "--root-age",
                100,
                "--rate",
                0.003,
                "--sites",
                10,
                "--seed",
                1,
                "--out",
                folder.resolve("data"));
        Path run = folder.resolve("run");
        Varve.json(
                "date",
                "--alignment",
                folder.resolve("data/alignment.nex"),
                "--tree",
                folder.resolve("data/times.nwk"),
                "--calibrations",
                Varve.write(folder, "c.csv", "clade,min,max\nroot,90,110\n"),
                "--prior-only",
                "--set",
                "clock=strict",
                "--set",
                "tree_prior=yule",
                "--seed",
                1,
                "--ess",
                20,
                "--out",
                run);
        open(run);
        assertThat(browser.text("#verdict")).contains("Under the prior alone");
        assertThat(browser.count("figure:first-of-type text[text-anchor=start]"))
                .isGreaterThan(500);
    }
}
