package org.varve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;

class SubmissionTest {
    @Test
    void aLineFollowsTheWords() {
        assertThat(Submission.parse(
                        "{\"name\": \" Oaks \", \"words\": [\"date\", \"a b.toml\"], \"line\": \"--set 'x=A B'\"}"))
                .isEqualTo(new Submission("Oaks", List.of("date", "a b.toml", "--set", "x=A B")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{}",
                "{\"words\": [1]}",
                "{\"line\": null}",
                "{\"line\": \"date | cat\"}",
                "{\"line\": \"date\", \"out\": \"x\"}"
            })
    void anythingElseIsRefused(String body) {
        assertThatThrownBy(() -> Submission.parse(body)).isInstanceOf(InputException.class);
    }
}
