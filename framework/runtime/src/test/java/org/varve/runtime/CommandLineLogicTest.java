package org.varve.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Range;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.testkit.LocalJob;

class CommandLineLogicTest {
    private static final Parameter<String> FILES = Parameter.operands("FILE", "Takes 100% of them.");

    private record Stub(String name, List<Parameter<?>> parameters) implements Command {
        @Override
        public String description() {
            return "A 5% stub.";
        }

        @Override
        public Report run(Arguments arguments, Job job) {
            throw new AssertionError("parsing runs nothing");
        }
    }

    private record Scorer(String name) implements CheckpointScorer {
        @Override
        public String description() {
            return "A stub.";
        }

        @Override
        public String density(Range bounds) {
            return "";
        }
    }

    private final Job job = new LocalJob(
            Path.of(""),
            List.of(new Stub("trees count", List.of(FILES, RunOptions.ESS)), new Scorer("Mine"), new Scorer("yours")));
    private final CommandIndex index = new CommandIndex(job, Map.of("serve", "Starts a server."));

    private Arguments parse(String line) {
        return index.parse(List.of(line.split(" ", -1))).arguments();
    }

    @Test
    void wordsArriveAsTheyWereTyped() {
        Arguments arguments = parse("trees count @a ${b} --ess=5 -- --json");
        assertThat(arguments.all(FILES)).containsExactly("@a", "${b}", "--json");
        assertThat(arguments.find(RunOptions.ESS)).contains(5);
        assertThat(arguments.has(CommandSyntax.JSON)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "trees cuont|'trees count'",
                "trees count --es 5|Did you mean --ess?",
                "trees count --ess 0|whole number",
                "trees count --use TreeFilter=|SERVICE=NAME"
            })
    void aFaultIsFoundBeforeAnythingRuns(String line, String message) {
        assertThatThrownBy(() -> parse(line)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    @Test
    void helpIsDerivedFromTheDeclarations() {
        assertThat(index.help(List.of("trees", "count")))
                .contains("A 5% stub.", "Takes 100% of them.", "--ess=N", "--use=SERVICE=NAME");
        assertThat(index.help(List.of())).contains("serve", "trees count");
        assertThat(index.help(List.of("trees"))).doesNotContain("Starts a server.");
    }

    @Test
    void aChoiceIsSpeltAsItsProviderIsAndDecidesAmongSeveral() {
        Map<String, String> choices = RunOptions.choices(parse("trees count --use checkpointSCORER=mine"));
        assertThat(choices).isEqualTo(Map.of("CheckpointScorer", "Mine"));
        assertThat(Providers.only(DerivedJob.using(job, Map.of(), choices), CheckpointScorer.class)
                        .name())
                .isEqualTo("Mine");
        assertThatThrownBy(() -> Providers.only(job, CheckpointScorer.class))
                .hasMessageContaining("--use CheckpointScorer=NAME");
    }
}
