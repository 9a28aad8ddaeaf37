package org.varve.dating;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.varve.api.command.Arguments;
import org.varve.dating.summary.Verdict;
import org.varve.runs.Deadline;

class ForecastTest {
    private final List<String> warnings = new ArrayList<>();

    private Forecast forecast(Map<String, List<String>> options) {
        return new Forecast(200, 2, new Deadline(new Arguments(options), System.nanoTime()), warnings::add);
    }

    private static Verdict verdict(double ess) {
        return new Verdict(ess, "alpha", 1.01, "alpha", 0, List.of(), List.of());
    }

    /** An ESS of 50 took 100 s, so 200 takes 300 s more. */
    @Test
    void theTimeLeftIsInProportionToTheEssThatIsLacking() {
        Forecast forecast = forecast(Map.of());
        Stage stage = new Stage(-1, 10, 0, 150, true);
        forecast.ran(1000, 100);
        forecast.judged(verdict(50), stage, 100);
        assertThat(forecast.status(stage, 100))
                .isEqualTo("Sampling: 200 draws; ESS 50 of 200, R-hat 1.010; about 5 min left");
        assertThat(forecast.status(stage, 140)).contains("280 draws; ESS 50 of 200 at draw 200");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aRunThatMeetsItsRuleSaysWhatItWaitsFor() {
        Forecast forecast = forecast(Map.of());
        Stage stage = new Stage(-1, 1, 0, 500, true);
        forecast.ran(400, 40);
        forecast.judged(verdict(324), stage, 400);
        assertThat(forecast.status(stage, 400)).endsWith("about 10 s left to the 1000 draws that are planned");
    }

    /** An ESS of 4 took 200 s, so 200 takes 10,000 s. */
    @Test
    void aHopelessRunSaysOnceWhatHoldsItBack() {
        Forecast forecast = forecast(Map.of());
        Stage stage = new Stage(3, 4, 300, 400, true);
        forecast.ran(400, 200);
        forecast.judged(verdict(4), stage, 100);
        forecast.judged(verdict(3), stage, 100);
        assertThat(warnings).singleElement().asString().contains("at least 3 h", "the ESS of alpha is 4");
    }

    /** An ESS of 5 in the first 100 s may as well be 20. */
    @Test
    void theFirstDrawsOfChainsThatMixRaiseNoAlarm() {
        Forecast forecast = forecast(Map.of());
        Stage stage = new Stage(-1, 1, 200, 300, true);
        forecast.ran(50, 100);
        forecast.judged(verdict(5), stage, 50);
        assertThat(forecast.status(stage, 50)).endsWith("at least 15 min left");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aLimitThatIsFarTooShortIsWarnedOf() {
        Forecast forecast = forecast(Map.of("max-time", List.of("2m")));
        forecast.ran(1000, 100);
        forecast.judged(verdict(25), new Stage(-1, 10, 0, 150, true), 100);
        assertThat(warnings).singleElement().asString().contains("about 12 min more, and --max-time leaves");
    }
}
