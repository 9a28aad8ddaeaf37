package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.text.Numbers;

/** A tab-separated table with a header. */
record Tsv(List<Map<String, String>> rows) {
    static Tsv read(Path file) throws IOException {
        List<String[]> lines = Files.readAllLines(file).stream()
                .map(line -> line.split("\t", -1))
                .toList();
        String[] header = lines.get(0);
        return new Tsv(lines.stream()
                .skip(1)
                .map(cells -> IntStream.range(0, header.length)
                        .boxed()
                        .collect(Collectors.toMap(i -> header[i], i -> cells[i])))
                .toList());
    }

    static double number(Map<String, String> row, String column) {
        return Double.parseDouble(row.get(column));
    }

    double[] column(String name) {
        return rows.stream().mapToDouble(row -> number(row, name)).toArray();
    }

    /** The row of ages.tsv that has this name. */
    Map<String, String> named(String clade) {
        return rows.stream()
                .filter(row -> List.of(row.get("clade").split("; ")).contains(clade))
                .findFirst()
                .orElseThrow();
    }

    /** The row of ages.tsv for the common ancestor of some taxa. */
    Map<String, String> ancestor(String... taxa) {
        return rows.stream()
                .filter(row -> List.of(row.get("taxa").split(",")).containsAll(List.of(taxa)))
                .min(Comparator.comparingInt(row -> row.get("taxa").length()))
                .orElseThrow();
    }

    /** Every mean within 0.2 of another program's posterior SD, and every SD within 15%. */
    void assertAgrees(Tsv expected) {
        assertThat(expected.rows()).hasSameSizeAs(rows);
        double worstMean = 0;
        double worstSd = 0;
        for (Map<String, String> theirs : expected.rows()) {
            Map<String, String> ours = theirs.containsKey("clade")
                    ? named(theirs.get("clade"))
                    : ancestor(theirs.get("taxon_a"), theirs.get("taxon_b"));
            worstMean =
                    Math.max(worstMean, Math.abs(number(ours, "mean") - number(theirs, "mean")) / number(theirs, "sd"));
            worstSd = Math.max(worstSd, Math.abs(number(ours, "sd") / number(theirs, "sd") - 1));
        }
        System.out.println("The worst of " + rows.size() + " nodes: mean " + Numbers.rounded(worstMean, 2)
                + " SD away, SD " + Numbers.rounded(100 * worstSd, 2) + "% away.");
        assertThat(worstMean).isLessThan(0.2);
        assertThat(worstSd).isLessThan(0.15);
    }
}
