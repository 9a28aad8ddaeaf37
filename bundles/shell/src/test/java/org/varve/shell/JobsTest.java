package org.varve.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.varve.api.Provider;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.host.Threads;

@Timeout(60)
class JobsTest {
    private final StringWriter shown = new StringWriter();
    private final PrintWriter out = new PrintWriter(shown);
    private final Jobs jobs = new Jobs(Echo::new, () -> Path.of("/nowhere"), out, false);

    /** Says its words. 'endless' runs until it is cancelled, and 'short' does not converge. */
    private static final class Echo implements CommandRunner {
        @Override
        public Outcome run(List<String> words, Console console) {
            console.notice("about " + words.get(0));
            while (words.get(0).equals("endless") && !console.isCancelled()) {
                Threads.pause(Duration.ofMillis(5));
            }
            int status = console.isCancelled() ? CANCELLED : words.get(0).equals("short") ? NOT_CONVERGED : DONE;
            return new Outcome(
                    status, String.join(" ", words) + "\n", "", Map.of(), Optional.of(Path.of("runs", words.get(0))));
        }

        @Override
        public Request parse(List<String> words) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <T extends Provider> List<T> installed(Class<T> service) {
            return List.of();
        }
    }

    @Test
    void aBackgroundJobIsSilentUntilItIsWatchedAndIsAnnouncedOnce() {
        jobs.run(List.of("short"), true, out);
        jobs.numbered("%1").outcome.join();
        jobs.announce(out);
        jobs.announce(out);
        assertThat(shown.toString()).containsOnlyOnce("[1] not converged").doesNotContain("about short");
        assertThat(jobs.watch(jobs.numbered("1"), false, out)).isEqualTo(CommandRunner.NOT_CONVERGED);
        assertThat(shown.toString()).contains("about short");
    }

    @Test
    void aJobsNumberStandsForItsFolderOnceItHasEnded() {
        jobs.run(List.of("endless"), true, out);
        assertThatThrownBy(() -> jobs.run(List.of("resume", "1"), false, out)).hasMessageContaining("still running");
        assertThatThrownBy(() -> jobs.run(List.of("resume", "%2"), false, out)).hasMessageContaining("no job");
        assertThat(jobs.finish(true, out)).isEqualTo(CommandRunner.CANCELLED);
        jobs.run(List.of("resume", "1"), false, out);
        assertThat(shown.toString()).contains("resume runs/endless");
    }

    @Test
    void waitingGivesTheWorstStatus() {
        List.of("short", "fine").forEach(word -> jobs.run(List.of(word), true, out));
        assertThat(jobs.finish(false, out)).isEqualTo(CommandRunner.NOT_CONVERGED);
        assertThat(jobs.table()).containsPattern("1 +short +not converged\n2 +fine +done");
    }
}
