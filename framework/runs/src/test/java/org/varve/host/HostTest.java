package org.varve.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.Parallel;
import org.varve.runs.DerivedJob;

class HostTest {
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

    @Test
    void workThatFitsOnlyAloneWaitsForOtherWork() {
        double most = 0.6 * (double) Runtime.getRuntime().maxMemory();
        JobStopped waited = new JobStopped("It waited.", JobStopped.Cause.CANCELLED);
        Job job = new DerivedJob(null, Path.of(""), new LocalInputs(Path.of("")), notice -> {}, status -> {
            throw waited;
        });
        assertThat(Memory.<Integer>reserving(most, job, () -> Memory.reserving(most / 2, job, () -> 1)))
                .isEqualTo(1);
        assertThatThrownBy(() -> Memory.reserving(most, job, () -> Memory.reserving(most, job, () -> 1)))
                .isSameAs(waited);
        assertThat(Memory.<Integer>reserving(2 * most, job, () -> 1)).isEqualTo(1);
    }
}
