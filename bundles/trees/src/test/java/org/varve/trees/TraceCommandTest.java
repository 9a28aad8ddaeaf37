package org.varve.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.varve.trees.Commands.given;
import static org.varve.trees.Commands.number;
import static org.varve.trees.Commands.row;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected values are worked out from the inputs. */
class TraceCommandTest {
    private Commands varve;

    @BeforeEach
    void start(@TempDir Path folder) {
        varve = new Commands(folder);
    }

    private Map<String, Object> trace(String... words) {
        return varve.run(new TraceCommand(), words);
    }

    @Test
    void replicatesInOneLogAreChains() {
        Map<String, Object> data = trace(given("replicates-in-one-log/run.log"));
        assertThat((List<?>) data.get("traces")).hasSize(2);
        assertThat(number(row(data, "traces", "root_age"), "rhat")).isGreaterThan(1.5);
        assertThat(row(data, "traces", "root_age").get("note")).asString().contains("high R-hat");
        assertThat(number(row(data, "files", "replicate 1"), "used")).isEqualTo(300);
    }

    @Test
    void twoCopiesOfOneChainAreOneChain() {
        Map<String, Object> both = trace(given("same-seed-chains/run1.log"), given("same-seed-chains/run2.log"));
        assertThat(varve.notices()).contains("run2.log has the same draws as");
        assertThat(number(row(both, "traces", "height"), "ess")).isLessThanOrEqualTo(113);
        assertThat(both).isEqualTo(trace(given("same-seed-chains/run1.log")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"10%", "0.1", "4"})
    void aBurninMayBeAPercentageOrACount(String burnin) {
        Map<?, ?> file = (Map<?, ?>) ((List<?>) trace(given("burnin-percent-message/a.log"), "--burnin=" + burnin)
                        .get("files"))
                .get(0);
        assertThat(List.of(number(file, "used"), number(file, "burnin"))).containsExactly(36.0, 0.1);
    }

    @Test
    void phyloBayesWritesItsHeaderAsAComment() {
        Map<String, Object> data = trace(given("trace-header-with-hash/c1.trace"), "--burnin=0");
        assertThat(data.get("files")).asString().contains("read=100");
        assertThat(number(row(data, "traces", "loglik"), "mean")).isCloseTo(-4999.9, within(0.05));
    }

    @Test
    void aLongRowIsNotSaidToBeCutShort() {
        assertThatThrownBy(() -> trace(given("trace-long-rows-message/a.log")))
                .hasMessageContainingAll("line 3", "5 cells", "has 3");
        assertThat(varve.notices()).isEmpty();
    }

    @Test
    void roundingNoiseIsConstantButASmallRateIsNot() {
        assertThat(row(trace(given("trace-rounding-noise/a.log")), "traces", "meanRate")
                        .get("note"))
                .isEqualTo("constant");
        assertThat(TraceSummary.of("tip", new double[][] {{0, 1.4e-14, 0, 2.8e-14}})
                        .note())
                .isEqualTo("constant");
        assertThat(TraceSummary.of("rate", new double[][] {{1e-14, 3e-14, 2e-14, 5e-14}})
                        .note())
                .contains("low ESS");
    }

    @Test
    void categoriesHaveSharesAndNoMean() {
        String first = varve.file(
                "a.log", "Gen\tarea\tgtrsubmodel\n0\tNA\t121121\n1\t\"EU\"\t123456\n2\tEU\t121121\n3\tAS\t121121\n");
        String second = varve.file("b.log", "Gen\tarea\tgtrsubmodel\n0\tNA\t1.211210e+05\n1\tNA\t121121\n");
        Map<String, Object> data = trace(first, second, "--burnin=0");
        assertThat((List<?>) data.get("traces")).isEmpty();
        assertThat(List.of("NA", "EU", "AS", "121121"))
                .map(category -> number(row(data, "categories", category), "probability"))
                .containsExactly(3 / 6.0, 2 / 6.0, 1 / 6.0, 5 / 6.0);
    }
}
