package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;
import org.varve.text.Json;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** What each writer makes of random names and numbers, its reader gives back. */
class RoundTripTest {
    private static final String LETTERS = "ab Z09_'\",;:()[]{}<>=#&*\\/-+.éß中";

    private final RandomGenerator random = new SplittableRandom(1);

    private String name(int number) {
        return "n"
                + random.ints(random.nextInt(8), 0, LETTERS.length())
                        .mapToObj(i -> LETTERS.substring(i, i + 1))
                        .collect(Collectors.joining())
                        .replaceAll(" +", " ")
                + "x" + number;
    }

    private double number() {
        return random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
    }

    @Test
    void tables() {
        TextTable written = new TextTable("clade", "value");
        List<Map<String, String>> rows = IntStream.range(0, 500)
                .mapToObj(i -> Map.of("clade", name(i), "value", Numbers.exact(number())))
                .toList();
        rows.forEach(row -> written.add(row.get("clade"), row.get("value")));
        assertThat(new DelimitedTableFormat()
                        .read(new Source("file", written.tsv()), "clade")
                        .rows())
                .extracting(Table.Row::cells)
                .isEqualTo(rows);
    }

    @Test
    void numbersAndJson() throws IOException {
        for (int i = 0; i < 500; i++) {
            double value = number();
            assertThat(Numbers.parse(Numbers.exact(value))).isEqualTo(value);
            Map<String, Object> object = Json.object(name(i), List.of(name(i) + "\n\0", value));
            assertThat(Json.read(Json.write(object))).isEqualTo(object);
        }
    }

    @Test
    void treesAndTheirNames() {
        LocalJob job = LocalJob.discovering(Path.of(""));
        for (int i = 0; i < 200; i++) {
            List<String> names = IntStream.range(0, 3).mapToObj(this::name).toList();
            Topology topology = Providers.tree(
                            job,
                            new Source(
                                    "file",
                                    "((%s,%s),%s);"
                                            .formatted(names.stream()
                                                    .map(NexusWriter::quote)
                                                    .toArray())))
                    .resolve()
                    .topology();
            String nexus = NexusWriter.header(topology.taxa(), "")
                    + NexusWriter.tree("t", topology, new double[] {0, 0, 0, 1, 2}, node -> "")
                    + NexusWriter.END;
            assertThat(Providers.tree(job, new Source("file", nexus)).taxa().names().stream()
                            .map(Taxa::key))
                    .containsExactlyElementsOf(names.stream().map(Taxa::key).toList());
        }
    }
}
