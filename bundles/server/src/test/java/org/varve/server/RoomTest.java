package org.varve.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoomTest {
    @TempDir
    Path folder;

    @Test
    void aFileFitsInWhatTheOthersLeaveAndNeverOverAFolder() throws IOException {
        Path held =
                Files.writeString(Files.createDirectory(folder.resolve("genes")).resolve("a"), "123456");
        Room room = new Room(List.of(held));
        Path other = folder.resolve("b");
        room.require(other, 4, 10);
        room.require(held, 10, 10);
        assertThatThrownBy(() -> room.require(other, 5, 10)).hasMessageContaining("MiB in all");
        assertThatThrownBy(() -> room.require(held, 11, 10)).hasMessageContaining("MiB in all");
        for (Path clash : List.of(folder.resolve("genes"), held.resolve("deeper/still"))) {
            assertThatThrownBy(() -> room.require(clash, 1, 10)).hasMessageContaining("both a file and a folder");
        }
        room.add(held, -1);
        room.require(other, 10, 10);
    }
}
