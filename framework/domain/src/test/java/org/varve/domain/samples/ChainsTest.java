package org.varve.domain.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.Location;

/** From a log's records to its chains. Expected values are counted from the inputs. */
class ChainsTest {
    private static final Location LOG = new Location("log", 0);

    @ParameterizedTest
    @CsvSource({"0.29,29", "10%,10", "12.5 %,12", "1,1", "99,99", "0,0"})
    void aBurninIsAShareAPercentageOrACount(String text, int dropped) {
        assertThat(Burnin.parse(text).dropped(100, LOG)).isEqualTo(dropped);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12.5", "100%", "-1", "ten", "1e12", "%"})
    void anythingElseIsNoBurnin(String text) {
        assertThatThrownBy(() -> Burnin.parse(text)).hasMessageContainingAll("no burn-in", "10%");
    }

    @Test
    void aCountOfGenerationsIsRefused() {
        assertThatThrownBy(() -> Burnin.parse("100").dropped(100, LOG)).hasMessageContaining("not generations");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 10 20 30|[[0, 1, 2, 3]]|0",
                "1 10 20 30 33|[[0, 1, 2, 3, 4]]|0",
                "0 10 20 0 10 20|[[0, 1, 2], [3, 4, 5]]|1",
                "0 10 20 30 40 30 40 50|[[0, 1, 2, 5, 6, 7]]|1",
                "0 10 20 30 40 10 20|[[0, 1, 2, 3, 4], [5, 6]]|1",
                "0 0 0 0|[[0, 1, 2, 3]]|0"
            })
    void statesThatGoBackAreAResumedRunOrAnother(String states, String chains, int notices) {
        LogRecords records = new LogRecords();
        Arrays.stream(states.split(" ")).forEach(state -> records.add(Double.parseDouble(state), "", 1, 0));
        List<String> told = new ArrayList<>();
        assertThat(records.runs(told::add).stream()
                        .map(run -> Arrays.toString(run.records()))
                        .toList())
                .hasToString(chains);
        assertThat(told).hasSize(notices);
    }

    @Test
    void aShorterThinnedOrTrimmedCopyIsACopy() {
        long[] draws = new SplittableRandom(1).longs(400).toArray();
        Copies whole = new Copies(draws);
        assertThat(List.of(
                        Arrays.copyOf(draws, 15),
                        Arrays.copyOfRange(draws, 100, 400),
                        IntStream.range(0, 100).mapToLong(i -> draws[4 * i]).toArray()))
                .allMatch(part -> whole.of(new Copies(part)) == Copies.Verdict.COPY);
    }

    @Test
    void independentChainsAreNoCopiesHoweverFewValuesTheyHave() {
        SplittableRandom random = new SplittableRandom(2);
        for (int values : new int[] {2, 15, 105, 945, 10_395, 1 << 30}) {
            for (int length : new int[] {30, 100, 1000}) {
                Copies longer = new Copies(random.longs(1000, 0, values).toArray());
                assertThat(longer.of(new Copies(random.longs(length, 0, values).toArray())))
                        .isEqualTo(Copies.Verdict.DISTINCT);
            }
        }
        assertThat(new Copies(new long[50]).of(new Copies(new long[50]))).isEqualTo(Copies.Verdict.EQUAL);
    }
}
