package org.varve.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.varve.trees.Commands.given;
import static org.varve.trees.Commands.number;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected values are worked out from the inputs. */
class FilterCommandTest {
    private Commands varve;

    @BeforeEach
    void start(@TempDir Path folder) {
        varve = new Commands(folder);
    }

    private Map<String, Object> filter(String... words) {
        return varve.run(new FilterCommand(), words);
    }

    @Test
    void weightsCountAndLoseNoBurnin() {
        String file = given("weighted-trees/run.trprobs");
        assertThat(number(filter(file, "--where=clade(Alnus Betula)"), "probability"))
                .isCloseTo(0.9, within(1e-12));
        assertThatThrownBy(() -> filter(file, "--where=clade(Alnus Betula)", "--burnin=0.25"))
                .hasMessageContaining("would drop the most probable");
        filter(file, "--where=clade(Alnus Corylus)", "--out=kept.trees");
        assertThat(number(filter("kept.trees", "--where=clade(Fagus Quercus)"), "probability"))
                .isCloseTo(0.5, within(1e-12));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[&W 1/4] (A,C,(B,D));\n[&w 3/4][&U] (A,B,(C,D));\n[&W 0] (A,D,(B,C));\n",
                "(A,C,(B,D));\n[&U] [&W 3] (A,B,(C,D));\n",
                "(A,C,(B,D))[0.2500];\n(A,B,(C,D))[0.7500];\n"
            })
    void everySpellingOfAWeightCounts(String text) {
        assertThat(number(filter(varve.file("w.nwk", text), "--where=clade(A B)"), "probability"))
                .isEqualTo(0.75);
    }

    @Test
    void whatCannotBePooledIsRefused() {
        String plain = varve.file("plain.nwk", "(A,B,(C,D));\n(A,B,(C,D));\n");
        assertThatThrownBy(() -> filter(plain, varve.file("w.nwk", "[&W 0.5](A,B,(C,D));"), "--where=clade(A B)"))
                .hasMessageContainingAll("plain.nwk", "no weights");
        assertThatThrownBy(() -> filter(varve.file("x.nwk", "[&W -1](A,B,(C,D));"), "--where=clade(A B)"))
                .hasMessageContaining("is no weight");
        assertThatThrownBy(
                        () -> filter(varve.file("r.nwk", "[&U](A,B,(C,D));\n[&R](A,(B,(C,D)));"), "--where=clade(A B)"))
                .hasMessageContainingAll("line 2", "is rooted");
        assertThatThrownBy(() -> filter(
                        varve.file("g.trees", "Iteration\tg[1]\tg[2]\n0\t(A,B,C);\t(A,C,B);\n"), "--where=clade(A B)"))
                .hasMessageContainingAll("line 2", "more than one tree");
    }

    @Test
    void replicatesThatDisagreeAreSeenTo() {
        Map<String, Object> data = filter(given("replicates-in-one-tree-log/run.trees"), "--where=clade(Alnus Betula)");
        assertThat(data).containsEntry("probability", 0.5).containsEntry("probability_by_file", List.of(1.0, 0.0));
        assertThat(number(data, "standard_error")).isGreaterThan(0.2);
        assertThat(varve.notices()).contains("chains disagree");
        assertThat(FilterCommand.disagree(new double[][] {{0, 1, 1, 0}, {1, 1, 1, 0}}))
                .isFalse();
    }

    @Test
    void halfATreeInMidFileIsLeftOut() {
        assertThat(filter(given("half-tree-in-mid-file/run.t"), "--where=clade(Elm Yew)", "--burnin=0"))
                .containsEntry("trees", 3)
                .containsEntry("matching", 2);
        assertThat(varve.notices()).contains("line 4", "breaks off");
    }

    /** The marks enclose the record that is torn, and a NEXUS log may go on within its line. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "#NEXUS\nbegin trees;\ntree STATE_0 = (A:1,B:1,(C:1,D:1):2);\ntree |STATE_5 = [&U] (A[&r={1,2}]:1e-2,'D':1,(C:1,B:1):2)|\ntree STATE_5 = (A:1,C:1,(B:1,D:1):2);\nend;\n",
                "#NEXUS\nbegin trees;\n  tree gen.0 = (A:1,B:1,(C:1,D:1):2);\n  tree |gen.5 = [&U] (A[&r={1,2}]:1e-2,'D':1,(C:1,B:1):2)|  tree gen.5 = (A:1,C:1,(B:1,D:1):2);\nend;\n",
                "(A:1,B:1,(C:1,D:1):2);\n(|A:1e-2,D:1,(C:1,B:1):2)|\n(A:1,C:1,(B:1,D:1):2);\n",
                "Iteration\tpsi\n0\t(A:1,B:1,(C:1,D:1):2);\n5|\t(A[&index=1]:1,D:1,(C:1,B:1):2)|\n5\t(A:1,C:1,(B:1,D:1):2);\n"
            })
    void aTreeMayBeTornAnywhere(String marked) {
        String[] parts = marked.split("\\|", -1);
        for (int kept = 0; kept <= parts[1].length(); kept++) {
            String text = parts[0] + parts[1].substring(0, kept) + parts[2];
            assertThat(filter(varve.file("torn.trees", text), "--where=clade(A B)", "--burnin=0"))
                    .as(text)
                    .containsEntry("trees", 2)
                    .containsEntry("matching", 1);
            assertThat(varve.job.notices()).hasSize(kept + 1);
        }
    }

    @Test
    void aCombinedLogAndItsPartAreNotCountedTwice() {
        String part = IntStream.range(0, 20)
                .mapToObj(i -> "(A:1,B:" + i + ",(C:1,D:1):2);\n")
                .collect(Collectors.joining());
        assertThat(filter(
                        varve.file("part.nwk", part),
                        varve.file("all.nwk", "(A,C,(B,D));\n" + part),
                        "--where=clade(A B)",
                        "--burnin=0"))
                .containsEntry("trees", 21);
        assertThat(varve.notices()).contains("part.nwk has the same draws as all.nwk");
    }
}
