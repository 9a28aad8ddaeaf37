package org.varve.domain.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.host.LocalInputs;
import org.varve.runs.DerivedJob;
import org.varve.runs.SafeFiles;

class TraceLogTest {
    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();

    private TraceLog read(String text) {
        SafeFiles.replace(folder.resolve("run.log"), text);
        // A log is read without any provider, so the job needs no parent.
        return TraceLog.read(
                Path.of("run.log"),
                new DerivedJob(null, folder, new LocalInputs(folder), notices::add, progress -> {}));
    }

    @Test
    void aRaggedLogYieldsItsCompleteRowsWithWarnings() {
        TraceLog log =
                read("# note\r\nSample\tage(Emys sp)\t\r\n0\t10\t\r\n100\t12\t\r\n200\t11\t\r\n400\t15\t\r\n500\t1");
        assertThat(log.columns()).containsOnlyKeys("age(Emys sp)");
        assertThat(log.columns().get("age(Emys sp)")).containsExactly(10, 12, 11, 15);
        log.log().records().runs(notices::add);
        assertThat(notices)
                .hasSize(2)
                .anyMatch(notice -> notice.contains("line 7"))
                .anyMatch(notice -> notice.contains("state 300 is missing"));
    }

    @Test
    void aFaultInTheMiddleIsAnError() {
        assertThatThrownBy(() -> read("Gen\ta\tb\n1\t2\n2\t3\t4\n")).hasMessageContainingAll("line 2", "2 cells");
        assertThatThrownBy(() -> read("Gen\ta\n1\t2\n2\tx\n")).hasMessageContainingAll("line 3", "not a number");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#cycle\ta\n1\t2\n2\t3\n",
                "2027 run of oaks\n\nGen\ta\n# resumed\n1\t2\n2\t3\n",
                "\"Gen\",\"a\"\n1,2\n2,3\n",
                "Gen;a\n1;2\n;\n2;3\n",
                "Gen   a\n  1   2\n  2   3\n",
                "Gen\ta\n1\t2\nGen\ta\n2\t3\n",
                "Gen\ta\ncount\tMa\n1\t2\n2\t3\n",
                "a\tGen\n2\t1\n3\t2\n",
                "Gen\ta\tsize\n1\t2\t0:4.2\n2\t3\t0.5:4\n",
                "a\n2\n3\n"
            })
    void everyLayoutGivesTheSameColumn(String text) {
        assertThat(read(text).columns()).containsOnlyKeys("a").containsEntry("a", new double[] {2, 3});
    }

    @Test
    void whatWouldBeMisreadIsRefused() {
        assertThatThrownBy(() -> read("# BEAST\n1\t2\t3\n2\t3\t4\n")).hasMessageContainingAll("line 2", "No header");
        assertThatThrownBy(() -> read("Gen\ta\n1\t#REF!\n2\t2.5\n"))
                .hasMessageContaining("'#REF!' under 'a' is not a number");
        assertThatThrownBy(() -> read("Gen\ta\n1\t2,5\n")).hasMessageContaining("decimal points");
    }

    @Test
    void halfARowThatAResumedRunWroteAgainIsLeftOut() {
        assertThat(read("Gen\ta\tb\n1\t2\t0\n2\t9\n2\t3\t0\n").columns().get("a"))
                .containsExactly(2, 3);
        assertThat(notices).singleElement().asString().contains("line 3", "breaks off");
    }

    @Test
    void anyLineEndWillDo() {
        assertThat(read("Gen\ta\r1\t2\r2\t3\r").columns().get("a")).containsExactly(2, 3);
    }
}
