package org.varve.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.command.Arguments;
import org.varve.host.Threads;

/** Each test's work never ends by itself, so none depends on the machine's speed. */
class TimeLimitTest {
    private static final Arguments LIMITED = new Arguments(Map.of("max-time", List.of("1ms")));

    private final List<String> shown = new CopyOnWriteArrayList<>();
    private final TimeLimit limit = after(0);

    /** The limit of a job whose user has already waited for so many nanoseconds. */
    private TimeLimit after(long waited) {
        return new TimeLimit((Job) Proxy.newProxyInstance(
                Job.class.getClassLoader(), new Class<?>[] {Job.class}, (job, method, arguments) -> {
                    if (method.getName().equals("progress")) {
                        shown.add((String) arguments[0]);
                    }
                    return method.getName().equals("waitedSince") ? System.nanoTime() - waited : null;
                }));
    }

    @Test
    void theProcessesOwnStartCounts() {
        TimeLimit late = after(Duration.ofHours(2).toNanos());
        Semaphore never = new Semaphore(0);
        assertThat(late.run(() -> new Arguments(Map.of("max-time", List.of("1h"))), () -> {
                    never.acquireUninterruptibly();
                    return 0;
                }))
                .isEmpty();
        never.release();
    }

    @Test
    void aLoopThatReportsItsProgressIsStoppedAndCanSaveItsWork() throws InterruptedException {
        CountDownLatch saved = new CountDownLatch(1);
        assertThat(limit.run(() -> LIMITED, () -> {
                    try {
                        while (true) {
                            DerivedJob.part(limit.job, "a part").progress("looping");
                            Threads.pause(Duration.ofMillis(10));
                        }
                    } catch (JobStopped e) {
                        saved.countDown();
                        throw e;
                    }
                }))
                .isEmpty();
        assertThat(saved.await(1, TimeUnit.MINUTES)).isTrue();
        assertThat(limit.unmet()).isEqualTo("the time ran out at the step 'a part: looping'");
    }

    @Test
    void silentWorkIsShownAndLeftBehind() {
        Semaphore never = new Semaphore(0);
        assertThat(limit.run(() -> LIMITED, () -> {
                    never.acquireUninterruptibly();
                    return 0;
                }))
                .isEmpty();
        never.release();
        assertThat(shown).isNotEmpty().allMatch(status -> status.startsWith("Reading the inputs (for "));
        assertThatThrownBy(limit.job::proceed).isInstanceOf(JobStopped.class);
    }

    @Test
    void otherStopsAndResultsComeBackAsTheyAre() {
        JobStopped elsewhere = new JobStopped("The tasks go on.", JobStopped.Cause.OUT_OF_TIME);
        Arguments unlimited = new Arguments(Map.of());
        assertThat(limit.run(() -> unlimited, () -> 7)).contains(7);
        assertThatThrownBy(() -> limit.run(() -> unlimited, () -> {
                    throw elsewhere;
                }))
                .isSameAs(elsewhere);
    }
}
