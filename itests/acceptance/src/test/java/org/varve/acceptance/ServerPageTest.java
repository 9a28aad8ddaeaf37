package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** A lab member's everyday jobs, in Chromium, at a laptop's and a phone's width. The pictures are left under target/. */
class ServerPageTest {
    private static final int LAPTOP = 1280;
    private static final int PHONE = 375;
    private static final String NEWEST = "#jobs > li:first-child ";
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";

    @TempDir
    static Path home;

    private static Server server;
    private static Browser browser;
    private static Path inputs;

    @BeforeAll
    static void start() throws Exception {
        browser = new Browser(home.resolve("browser"));
        inputs = Varve.smallAnalysis(home.resolve("inputs")).getParent();
        server = new Server(Varve.launcher(), home);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        if (server != null) {
            server.close();
        }
    }

    @AfterEach
    void deleteJobs() throws Exception {
        browser.open("about:blank");
        for (Map<?, ?> job : jobs()) {
            server.send("POST", "api/jobs/" + job.get("id") + "/cancel", "");
            server.ended(job.get("id").toString());
            server.send("DELETE", "api/jobs/" + job.get("id"), "").expect(204);
        }
    }

    private static List<Map<?, ?>> jobs() throws Exception {
        return ((List<?>) server.send("GET", "api/jobs", "").at("jobs"))
                .stream().<Map<?, ?>>map(job -> (Map<?, ?>) job).toList();
    }

    private static Varve.Outcome newest() throws Exception {
        List<Map<?, ?>> jobs = jobs();
        return server.job(jobs.get(jobs.size() - 1).get("id").toString());
    }

    private static void signIn(int width, String shown) throws Exception {
        browser.screen(width);
        browser.open(server.address() + "#token=" + server.token());
        see(shown);
    }

    private static void see(String selector) throws Exception {
        Varve.await(() -> Boolean.TRUE.equals(
                browser.script("return document.querySelector(arguments[0])?.checkVisibility() ?? false", selector)));
    }

    private static void read(String selector, String text) throws Exception {
        try {
            Varve.await(() -> browser.text(selector).contains(text));
        } catch (AssertionError e) {
            throw new AssertionError(selector + " never showed '" + text + "' in:\n" + browser.text("body"), e);
        }
    }

    private static void choose(Path folder, String... names) throws Exception {
        browser.find("#files")
                .sendKeys(Stream.of(names)
                        .map(name -> folder.resolve(name).toString())
                        .collect(Collectors.joining("\n")));
        read("#sent", "The job has");
    }

    private static void type(String selector, String text) {
        browser.find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    private static void run(String name, String state) throws Exception {
        type("#name", name);
        browser.doubleClick("#submit");
        read(NEWEST + ".name", name);
        read(NEWEST + ".state", state);
    }

    private static void look(String name, int width) {
        assertThat(browser.script("return document.documentElement.scrollWidth"))
                .isEqualTo(browser.script("return document.documentElement.clientWidth"));
        assertThat(((Number) browser.script("return innerWidth")).intValue()).isEqualTo(width);
        assertThat(browser.text("body")).doesNotContain("varve ", home.toString());
        assertThat(browser.count("img")).isZero();
        browser.screenshot("server-" + name + "-" + width);
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void anAnalysisIsSetUpInTheFormAndItsReportOpened(int width) throws Exception {
        signIn(width, "#new");
        choose(inputs, "a.fasta", "t.nwk");
        assertThat(browser.text("#inputs")).contains("a.fasta", "t.nwk");
        browser.find("tbody [name=clade]").sendKeys("root\t\t10\t20");
        browser.find("#add-row").click();
        browser.find("tbody tr:last-child [name=clade]").sendKeys(HOSTILE + "\tA Bb\t2,5\t9");
        read("#verdict", "'Bb'");
        assertThat(browser.count("tr.at-fault:last-child")).isEqualTo(1);
        look("form", width);
        type("tbody tr:last-child [name=mrca]", "A B");
        browser.find("#substitution option:nth-child(5)").click();
        read("#checked", "JC");
        assertThat(browser.text("#findings")).contains("The analysis is valid.", "min=2.5");
        run("Oaks " + HOSTILE, "done");
        assertThat(jobs()).hasSize(1);
        assertThat(browser.text(NEWEST + ".when")).matches("Submitted .*20\\d\\d.*, ran for .*");
        browser.find(NEWEST + "summary").click();
        read(NEWEST + ".result", "Converged");
        look("done", width);

        browser.find(NEWEST + ".report").click();
        browser.inNewTab(() -> {
            read("body", HOSTILE);
            assertThat(browser.text("h1")).isEqualTo("Oaks " + HOSTILE);
            assertThat(browser.count("img")).isZero();
            assertThat(browser.count("svg")).isPositive();
            assertThat(browser.script("try { return sessionStorage.token } catch (e) { return e.name }"))
                    .isEqualTo("SecurityError");
            assertThat(browser.script("return [opener, origin, document.referrer].join()"))
                    .isEqualTo(",null,");
            assertThat(browser.script("return location.href")).asString().doesNotContain(server.token());
            browser.screenshot("server-report-" + width);
            return null;
        });
        browser.find(NEWEST + ".download").click();
        Varve.await(() ->
                browser.downloads().stream().anyMatch(file -> file.toString().endsWith(".zip")));
        Path archive = browser.downloads().get(0);
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName)).anyMatch(name -> name.endsWith("/results/ages.tsv"));
        }
        Files.delete(archive);

        // A second data set has nothing of the first.
        Path second = Varve.write(
                        home, "second/b.toml", "alignment = 'b.fasta'\ncalibrations = 'b.csv'\ntree = 'b.nwk'\n")
                .getParent();
        Varve.write(second, "b.fasta", ">X\nACGTAC\n>Y\nACGTAA\n>Z\nACTTAA\n");
        Varve.write(second, "b.nwk", "((X,Y),Z);");
        Varve.write(second, "b.csv", "clade;min;max\nroot;30,5;40\n");
        browser.find("#start").click();
        see("#new");
        choose(second, "b.toml", "b.fasta", "b.nwk", "b.csv");
        read("#checked", "3 taxa");
        assertThat(browser.find("tbody [name=min]").getDomProperty("value")).isEqualTo("30,5");
        run("Second", "done");
        assertThat(newest().at("words")).isEqualTo(List.of("date", "b.toml"));
        assertThat(newest().at("inputs").toString()).doesNotContain("a.fasta");
    }

    @Test
    void aTableOfTipsIsKnownByItsHeaderAndACopyKeepsIt() throws Exception {
        signIn(LAPTOP, "#new");
        Path data = Varve.write(home, "tips/a.fasta", Files.readString(inputs.resolve("a.fasta")))
                .getParent();
        Varve.write(data, "t.nwk", Files.readString(inputs.resolve("t.nwk")));
        Varve.write(data, "root.csv", "clade,min,max\nroot,10,20\n");
        Varve.write(data, "z.csv", "Taxon,min,max\nFossil,3,4\n");
        choose(data, "a.fasta", "t.nwk", "root.csv", "z.csv");
        read("#checked", "fossilized");
        type("#max-time", "1ms");
        run("Tips", "");
        assertThat(newest().at("words").toString()).contains("--calibrations=root.csv", "--set=tips=z.csv");
        browser.find(NEWEST + ".copy").click();
        see("#new");
        assertThat(browser.find("[data-path='z.csv'] .role").getDomProperty("value"))
                .isEqualTo("--set=tips");
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void aFailedJobIsMendedAndACopyChanged(int width) throws Exception {
        server.upload("broken", inputs);
        server.send("PUT", "api/jobs/broken/files/t.nwk", "((A,B),(C,Dd));").expect(204);
        server.submit("broken", "date a.toml --ess 50 --set clock=strict --set 'clades.pair=C D'")
                .expect(200);
        signIn(width, NEWEST + ".mend");
        look("failed", width);
        browser.find(NEWEST + ".mend").click();
        read("#verdict", "Dd");
        browser.find("[data-path='t.nwk'] .edit").click();
        see("#text");
        type("#text", "((A,B),(C,D));");
        read("#verdict", "valid");
        look("mend", width);
        run("Mended", "done");
        assertThat(newest().at("text").toString()).contains("pair");

        browser.find(NEWEST + ".copy").click();
        see("#new");
        assertThat(browser.find("#clock").getDomProperty("value")).isEqualTo("strict");
        browser.find("#clock option[value=lognormal]").click();
        type("tbody [name=max]", "25");
        browser.find("[data-path='a.fasta'] .replace")
                .sendKeys(Varve.write(
                                home,
                                "longer.fasta",
                                Files.readString(inputs.resolve("a.fasta")).replaceAll("(?m)^([ACGT]{4,})$", "$1TT"))
                        .toString());
        read("#checked", " 18 ");
        choose(home, "longer.fasta");
        read("#notes", "does not read longer.fasta. ");
        run("Relaxed", "done");
        assertThat(newest().at("words").toString())
                .contains("--ess=50", "clock=lognormal", "clades.pair=C D")
                .doesNotContain("strict");
        assertThat(server.send("GET", "api/jobs/" + newest().at("id") + "/files/c.csv", "")
                        .out())
                .contains("root,,10,25");
        assertThat(server.send("GET", "api/jobs/broken/files/c.csv", "").out()).contains("root,,10,20");
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void aMistypedTokenIsTypedAgainAndFocusSurvivesUpdates(int width) throws Exception {
        server.upload("long", inputs);
        server.submit("long", "date a.toml --ess 900000").expect(200);
        signIn(width, "#jobs > li");
        browser.script("sessionStorage.clear()");
        browser.open(server.address().toString());
        for (String wrong : List.of("mistyped", "žeton €")) {
            see("#token");
            browser.find("#token").sendKeys(wrong + "\n");
            Varve.await(() -> browser.find("#token").getDomProperty("value").isEmpty());
            read("#problem", "Type it again");
        }
        look("token", width);
        browser.find("#token").sendKeys(server.token() + "\n");
        read(NEWEST + ".progress", "Sampling");
        browser.script("(window.pressed = document.querySelector('.cancel')).focus()");
        String progress = browser.text(NEWEST + ".progress");
        Varve.await(() -> !browser.text(NEWEST + ".progress").equals(progress));
        assertThat(browser.script("return document.activeElement === pressed")).isEqualTo(true);
        look("running", width);
        browser.find(NEWEST + ".cancel").click();
        read(NEWEST + ".state", "cancelled");
        browser.find(NEWEST + ".resume").click();
        read(NEWEST + ".state", "running");
    }

    @Test
    void theAnalysisThatAJobWroteIsDated() throws Exception {
        server.upload("begun", inputs);
        server.submit("begun", "init a.fasta --tree t.nwk").expect(200);
        signIn(LAPTOP, NEWEST + ".derive");
        browser.find(NEWEST + "summary").click();
        read(NEWEST + ".result", "the command 'date'");
        browser.find(NEWEST + ".derive").click();
        read("#table-name", "earlier/calibrations.csv");
        type("tbody [name=clade]", "root");
        type("tbody [name=min]", "10");
        type("tbody [name=max]", "20");
        read("#verdict", "valid");
        browser.find("#discard").click();
        browser.confirm();
        Varve.await(() -> jobs().size() == 1);
    }

    @Test
    void aServerThatIsDownIsShownAsDown() throws Exception {
        signIn(PHONE, "#new");
        choose(inputs, "a.toml", "a.fasta", "t.nwk", "c.csv");
        int port = server.address().getPort();
        server.close();
        try {
            see("#down");
            for (int width : new int[] {LAPTOP, PHONE}) {
                browser.screen(width);
                look("down", width);
            }
            browser.find("#submit").click();
            read("#problem", "may not have been done");
        } finally {
            server.start("--port", port);
        }
        Varve.await(() -> !browser.find("#down").isDisplayed());
        read("#verdict", "valid");
        run("After the restart", "done");
    }
}
