package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;

/** What every report must have. */
final class Reports {
    private Reports() {}

    /** The page has these figures, and each file that it links to is there. An SVG is well formed and has finite numbers. */
    static String assertDrawn(Path run, String... figures) {
        String page = contentOf(run.resolve("report.html").toFile(), StandardCharsets.UTF_8);
        List<String> links = Pattern.compile("href=\"([^\"]*)\"")
                .matcher(page)
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(links)
                .containsAll(Stream.of(figures)
                        .map(name -> "figures/" + name + ".svg")
                        .toList());
        for (String link : links) {
            assertThat(run.resolve(link)).isNotEmptyFile();
            if (link.endsWith(".svg")) {
                assertThatCode(() -> DocumentBuilderFactory.newDefaultInstance()
                                .newDocumentBuilder()
                                .parse(run.resolve(link).toFile()))
                        .doesNotThrowAnyException();
                assertThat(run.resolve(link)).content().doesNotContain("NaN", "Infinity");
            }
        }
        assertThat(page).doesNotContain(" null");
        return page;
    }
}
