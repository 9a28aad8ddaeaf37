package org.varve.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.format.Table;

class TextTest {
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
}
