package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.Source;
import org.varve.api.format.Table;

class TableFormatTest {
    private static Table read(String text) {
        return new DelimitedTableFormat().read(new Source("file", text), "clade");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clade,taxa,fossil_min\nx,\"A, B\",5\n",
                "\uFEFFTable S1: \"fossils\r\n\r\nClade;Taxa;Fossil min;;\r\n;;;;\r\nx;A, B; 5\u00a0;;\r\n",
                "sep=\t\n\"clade\"\t\"taxa\"\tFOSSIL-MIN\nx\tA, B\t5"
            })
    void everySpellingGivesTheSameRows(String text) {
        assertThat(read(text).rows())
                .extracting(Table.Row::cells)
                .containsExactly(Map.of("clade", "x", "taxa", "A, B", "fossil_min", "5"));
    }

    @Test
    void linesCountTitlesBlanksAndCellsThatSpanLines() {
        assertThat(read("title\nclade,note\n\na,\"one\ntwo\"\nb,c").rows())
                .extracting(row -> row.location().line())
                .containsExactly(4, 6);
    }

    @Test
    void namesTheFault() {
        assertThatThrownBy(() -> read("clade,density\nx,B(1,2)\n")).hasMessageContainingAll("line 2", "double quotes");
        assertThatThrownBy(() -> read("clade,min\na,1\n\"b,2\n")).hasMessageContainingAll("line 3", "never closes");
        assertThatThrownBy(() -> read("clade,min,Min\n")).hasMessageContaining("Two columns");
        assertThatThrownBy(() -> read("name,min\n")).hasMessageContaining("'clade'");
    }
}
