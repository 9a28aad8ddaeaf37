package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

class ShellTest {
    @TempDir
    Path folder;

    private Varve.Outcome script(String lines) throws Exception {
        Varve.write(folder, "script", lines);
        return Varve.execute(
                folder,
                "env",
                "VARVE_PLUGINS=" + folder.resolve("plugins"),
                "sh",
                "-c",
                "exec \"$0\" shell <script",
                Varve.launcher());
    }

    @Test
    void expressionsArriveAsTheyWereTypedAndAFailureSetsTheStatus() throws Exception {
        Varve.Outcome outcome = script("""
                density mixture(2: B(1, 2), 1: L(1.50)) --at 1.5
                varve:density U(1) --at 0.9 | grep density
                density 1-898\\3
                x = 1-898\\3
                each [1] { varve:density L(1) }
                each [2] { varve:density 'G(3, 1)' }
                dtae
                update text
                lb | grep varve-shell
                """).expect(2);
        assertThat(outcome.out())
                .contains("mixture(2: B(min=1, max=2", "-0.025318", "G(shape=3", "varve-shell")
                .doesNotContain("U(max", "L(min=1,");
        assertThat(outcome.err())
                .contains("1-898\\3", "Did you mean 'date'", "The shell itself runs on org.varve.text")
                .containsPattern("(?s)Gogo would change.*Gogo would change");
    }

    @Test
    void jobsAreCancelledAndResumedAndBundlesChangeLive() throws Exception {
        Path analysis = Varve.smallAnalysis(folder);
        Varve.Outcome outcome = script("""
                install '%s'
                density horizons(60, 12) --quantiles 0.95
                providers DensityFamily | grep horizons
                stop likelihood-java
                start likelihood-java
                update densities
                date a.toml --out first &
                jobs
                watch 1
                uninstall org.example.horizons
                density --list | grep horizons
                """.formatted(Varve.examplePlugin())).expect(0);
        assertThat(outcome.out())
                .contains("Installed org.example.horizons 1.0.0", "78.78", "[1] started", "Converged")
                .containsOnlyOnce("DensityFamily  horizons")
                .doesNotContain("horizons(oldest, ");
        assertThat(folder.resolve("first/chain-1.log")).hasContent(Varve.referenceChain(analysis));
    }

    @Test
    void aRealTerminalHasCompletionHistoryAndControlC() throws Exception {
        Path analysis = Varve.smallAnalysis(folder);
        Varve.write(folder, "session.exp", """
                set timeout 40
                spawn [lindex $argv 0] shell
                expect_after timeout { exit 5 } eof { exit 6 }
                expect "varve> "
                send "dens\\t"; expect "density "
                send "logn\\t"; expect "lognormal("
                send "0, 1) --quant\\t"; expect -ex "--quantiles "
                send "0.5\\r"; expect -re "quantile 0.5 +1\\\\s"
                expect "varve> "
                send "\\020"; expect -ex "--quantiles 0.5"
                send "\\025date a.to\\t"; expect "a.toml"
                send " --ess 900000 --out long\\r"; expect "Sampling: "
                send "\\003"; expect -ex {[1] cancelled}
                send "resume 1 --ess 900000 &\\r"; expect -ex {[2] started}
                send "watch 2\\r"; expect "Sampling: "
                send "\\003"; expect "varve> "
                send "cancel 2\\r"; expect -ex {[2] cancelled}
                send "date a.toml --out short\\r"; expect "Converged"
                send "exit\\r"
                expect eof
                exit [lindex [wait] 3]
                """);
        Varve.Outcome outcome = Varve.execute(
                folder,
                "env",
                "TERM=xterm",
                "HOME=" + folder,
                Prerequisites.program("expect"),
                "session.exp",
                Varve.launcher());
        assertThat(outcome.status()).as(outcome.out()).isZero();
        assertThat(folder.resolve("short/chain-1.log")).hasContent(Varve.referenceChain(analysis));
        assertThat(folder.resolve(".varve/history")).content().contains("cancel 2");
    }
}
