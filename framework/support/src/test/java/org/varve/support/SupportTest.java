package org.varve.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Parallel;
import org.varve.api.format.Table;

class SupportTest {
    private static double[] numbers(String... cells) {
        List<Table.Row> rows = Arrays.stream(cells)
                .map(cell -> new Table.Row(new Location("t", 2), Map.of("min", cell)))
                .toList();
        TableNumbers reader = new TableNumbers(new Table(new Location("t", 1), List.of("min"), rows), List.of("min"));
        return rows.stream().mapToDouble(row -> reader.read(row, "min")).toArray();
    }

    @Test
    void readsNumbersOfAnyLocale() {
        assertThat(numbers("12,5", "0,125", "1,250")).containsExactly(12.5, 0.125, 1.25);
        assertThat(numbers("1,234.5", "1.234", "3e2")).containsExactly(1234.5, 1.234, 300);
        assertThat(numbers("1.234,5")).containsExactly(1234.5);
    }

    @Test
    void refusesNumbersThatCouldBeTwo() {
        assertThatThrownBy(() -> numbers("1,234", "7")).hasMessageContaining("could be 1.234 or 1234");
        assertThatThrownBy(() -> numbers("1.234", "7,5")).hasMessageContaining("could be 1.234 or 1234");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Infinity", "1d", "0x10", "1e999", "12 Ma", ""})
    void refusesWhatOnlyJavaCallsANumber(String text) {
        assertThatThrownBy(() -> Numbers.parse(text)).isInstanceOf(InputException.class);
    }

    @Test
    void namesStayTextInSpreadsheets() {
        assertThat(TextTable.tsvLine(List.of("=cmd()", "-1.5", "a\tb", "say \"x\"")))
                .isEqualTo("'=cmd()\t-1.5\ta b\t\"say \"\"x\"\"\"\n");
    }

    @Test
    void suggestsOnlyNearNames() {
        assertThat(Spelling.nearest("Beta_minr", List.of("Alpha_major", "Beta_minor")))
                .contains("Beta_minor");
        assertThat(Spelling.nearest("Zebra", List.of("Alpha_major", "Beta_minor")))
                .isEmpty();
    }

    @Test
    void streamsDifferByEveryPartOfTheirPlace() {
        assertThat(Stream.of(
                                Seeds.stream(1, "a", 0, 1),
                                Seeds.stream(1, "a", 1, 0),
                                Seeds.stream(2, "a", 0, 1),
                                Seeds.stream(1, "b", 0, 1))
                        .map(SplittableRandom::nextLong))
                .doesNotHaveDuplicates();
    }

    @Test
    void theShortestIntervalOfAnExponentialStartsAtZero() {
        // The 95% HPD of a unit exponential is 0 to ln 20.
        Sample sample = new Sample(IntStream.range(0, 10_000)
                .mapToDouble(i -> -Math.log(1 - (i + 0.5) / 10_000))
                .toArray());
        assertThat(sample.hpd().min()).isCloseTo(0, within(1e-3));
        assertThat(sample.hpd().max()).isCloseTo(Math.log(20), within(1e-2));
        assertThat(sample.quantile(0.5)).isCloseTo(Math.log(2), within(1e-3));
    }

    @Test
    void globsSkipHiddenFilesAndFilesThatAreNotTextAreRefused(@TempDir Path folder) throws IOException {
        Files.createDirectory(folder.resolve("genes"));
        for (String name : List.of("b.nex", "a.nex", "._a.nex", "a.txt")) {
            Files.write(folder.resolve("genes").resolve(name), new byte[] {'x', '\n', (byte) 0xE9});
        }
        LocalInputs inputs = new LocalInputs(folder);
        assertThat(inputs.expand(folder, "g*/*.nex"))
                .containsExactly(folder.resolve("genes/a.nex"), folder.resolve("genes/b.nex"));
        assertThatThrownBy(() -> inputs.read(Path.of("genes/a.nex"))).hasMessageContainingAll("line 2", "UTF-8");
        assertThatThrownBy(() -> inputs.read(Path.of("genes/b.nx"))).hasMessageContaining("Did you mean 'b.nex'?");
    }

    @Test
    void partsGoToIdleThreadsAndTheirFailureComesBack() {
        // Each part waits for the other, so one thread could never finish them.
        Phaser both = new Phaser(2);
        InputException fault = new InputException("A fault.", "A mend.");
        Assertions.assertTimeoutPreemptively(
                Duration.ofMinutes(1),
                () -> assertThatThrownBy(() -> Threads.helped(4, () -> {
                            Parallel.forEach(2, Long.MAX_VALUE, part -> {
                                both.arriveAndAwaitAdvance();
                                throw fault;
                            });
                            return 0;
                        }))
                        .isSameAs(fault));
    }
}
