package org.varve.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecordsTest {
    private record Figures(double mean, @Key("q2.5") double low) {}

    private record Age(String clade, @Inline("prior_") Optional<Figures> prior, double hpdLow, Optional<String> note) {}

    private record Result(Path folder, List<Age> ages, Map<String, Figures> byName, double[] at, double twoLnBf) {}

    private static final Age BARE = new Age("=a", Optional.empty(), 1.0 / 3, Optional.of("new"));
    private static final Age FULL = new Age("b", Optional.of(new Figures(2.5, 1.5)), 4.5, Optional.empty());

    @Test
    void keysFollowTheComponentsAndWhatIsAbsentIsLeftOut() {
        assertThat(Json.of(FULL).keySet()).containsExactly("clade", "prior_mean", "prior_q2.5", "hpd_low");
        assertThat(Json.of(BARE).keySet()).containsExactly("clade", "hpd_low", "note");
    }

    @Test
    void recordsNestInListsAndMaps() throws IOException {
        Result result = new Result(
                Path.of("run"), List.of(FULL), Map.of("x", new Figures(0.5, 0.25)), new double[] {1.5}, Double.NaN);
        assertThat(Json.read(Json.write(Map.of("result", result)))).isEqualTo(Json.read("""
                        {"result": {"folder": "run",
                          "ages": [{"clade": "b", "prior_mean": 2.5, "prior_q2.5": 1.5, "hpd_low": 4.5}],
                          "by_name": {"x": {"mean": 0.5, "q2.5": 0.25}}, "at": [1.5], "two_ln_bf": null}}
                        """));
    }

    @Test
    void aTableHasTheColumnsThatItsFirstRowLacks() {
        assertThat(TextTable.ofRecords(List.of(BARE, FULL)).tsv())
                .isEqualTo(
                        "clade\tprior_mean\tprior_q2.5\thpd_low\tnote\n'=a\t\t\t0.33333333\tnew\nb\t2.5\t1.5\t4.5\t\n");
    }
}
