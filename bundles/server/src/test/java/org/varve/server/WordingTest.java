package org.varve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "Do not rely on these figures. Go on with: varve resume results|Do not rely on these figures. Go on by resuming the job.",
                "Finish the run with 'varve resume'.|Finish the run by resuming the job.",
                "It differs. 'varve priors' says why.|It differs. The command 'priors' says why.",
                "Test them with 'varve sensitivity'.|Test them with the command 'sensitivity'.",
                "Next: varve date results/analysis.toml|Next: the command 'date', on results/analysis.toml",
                "Did you mean --ess? See: varve trees filter --help|Did you mean --ess? See the options of 'trees filter'.",
                "Allow it more with VARVE_JAVA_OPTS=-Xmx2g, or use fewer sites.|Ask whoever runs the server for more, or use fewer sites.",
                "/srv/files/c.csv, line 2: The varve deposit.|c.csv, line 2: The varve deposit."
            })
    void noAdviceNeedsATerminal(String message, String shown) {
        assertThat(Wording.text(message, Path.of("/srv/files"))).isEqualTo(shown);
    }

    @Test
    void aReportKeepsItsEscapes() {
        assertThat(Wording.html("Not converged. &#39;varve priors&#39; says why.", ""))
                .isEqualTo("Not converged. The command &#39;priors&#39; says why.");
    }
}
