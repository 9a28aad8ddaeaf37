package org.varve.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path parent;

    /** The second half of the case operations/shm-leak. */
    @Test
    void aFullFileSystemIsNamedAndLeftClean() {
        assertThatThrownBy(() -> new Storage(parent, Long.MAX_VALUE).close())
                .hasMessageContainingAll(parent.toString(), "is full", "TMPDIR");
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void onlyFoldersWhoseLockIsFreeAreRemoved() throws IOException {
        Path dead = Files.createDirectory(parent.resolve("varve-felix-0-1"));
        Files.createFile(dead.resolve("alive"));
        Path starting = Files.createDirectory(parent.resolve("varve-felix-0-2"));
        try (Storage first = new Storage(parent, 0);
                Storage second = new Storage(parent, 0)) {
            assertThat(dead).doesNotExist();
            assertThat(List.of(
                            starting, first.cache().getParent(), second.cache().getParent()))
                    .allMatch(Files::exists);
        }
        assertThat(parent.toFile().list()).containsExactly("varve-felix-0-2");
    }
}
