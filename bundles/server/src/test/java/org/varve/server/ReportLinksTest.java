package org.varve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.runs.SafeFiles;

class ReportLinksTest {
    private static ServerJob reported(JobQueue queue, String id) {
        ServerJob job = queue.open(id);
        List.of("results/report.html", "results/ages.tsv", "results/snapshot/inputs/1.txt", "fossils.tsv")
                .forEach(file -> SafeFiles.replace(job.directory().resolve(file), "x"));
        job.end(FakeRunner.outcome(0, ""));
        return job;
    }

    @Test
    void aLinkLeadsToOneJobsReportAndTablesForSomeHours(@TempDir Path data) throws IOException {
        try (JobQueue queue = new JobQueue(
                FakeRunner.settings(data), new FakeRunner((words, console) -> FakeRunner.outcome(0, "")))) {
            ReportLinks links = new ReportLinks();
            Instant now = Instant.EPOCH.plusSeconds(1_000_000);
            String link = "/" + links.of(reported(queue, "one"), now).orElseThrow();
            reported(queue, "two");
            assertThat(links.find(link, queue, now.plus(Duration.ofHours(4)))).isPresent();
            assertThat(links.find(link.replace("report.html", "ages.tsv"), queue, now))
                    .isPresent();

            assertThat(links.find(link, queue, now.plus(Duration.ofHours(8)))).isEmpty();
            assertThat(new ReportLinks().find(link, queue, now)).isEmpty();
            assertThat(List.of(
                            link.replace("/one/", "/two/"),
                            link.replace("report.html", "../fossils.tsv"),
                            link.replace("report.html", "snapshot/inputs/1.txt")))
                    .allMatch(other -> links.find(other, queue, now).isEmpty());
            assertThat(links.of(queue.open("draft"), now)).isEmpty();
        }
    }
}
