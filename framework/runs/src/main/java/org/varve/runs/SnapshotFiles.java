package org.varve.runs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.varve.api.Location;
import org.varve.api.sampling.Snapshot;

/** A snapshot on disk: a mark, a format version, named arrays of big-endian doubles, and a CRC-32 of all that. */
public final class SnapshotFiles {
    private static final int MARK = 0x56415256;
    private static final int VERSION = 2;

    private SnapshotFiles() {}

    public static void write(Path file, Snapshot snapshot) {
        int size = snapshot.arrays().entrySet().stream()
                .mapToInt(entry -> 8 + 2 * entry.getKey().length() + 8 * entry.getValue().length)
                .reduce(20, Math::addExact);
        ByteBuffer bytes = ByteBuffer.allocate(size)
                .putInt(MARK)
                .putInt(VERSION)
                .putInt(snapshot.arrays().size());
        snapshot.arrays().forEach((name, values) -> {
            bytes.putInt(name.length());
            name.chars().forEach(c -> bytes.putChar((char) c));
            bytes.putInt(values.length);
            Arrays.stream(values).forEach(bytes::putDouble);
        });
        byte[] content = new byte[size];
        bytes.get(0, content);
        ByteBuffer.wrap(content).putLong(size - Long.BYTES, checksum(content));
        SafeFiles.replace(file, content);
    }

    /** Empty if there is no such file yet. */
    public static Optional<Snapshot> read(Path file) {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        byte[] content;
        try {
            content = Files.readAllBytes(file);
        } catch (IOException e) {
            throw RunRecord.damaged(file, e.toString());
        }
        ByteBuffer bytes = ByteBuffer.wrap(content);
        if (content.length < 20
                || bytes.getInt() != MARK
                || bytes.getLong(content.length - Long.BYTES) != checksum(content)) {
            throw RunRecord.damaged(file, "this file fails its checksum");
        }
        if (bytes.getInt() > VERSION) {
            throw new Location(file.toString(), 0)
                    .error("A newer Varve wrote this snapshot.", "Resume the run with that version.");
        }
        Map<String, double[]> arrays = new LinkedHashMap<>();
        for (int count = bytes.getInt(); count > 0; count--) {
            StringBuilder name = new StringBuilder();
            for (int length = bytes.getInt(); length > 0; length--) {
                name.append(bytes.getChar());
            }
            double[] values = new double[bytes.getInt()];
            Arrays.setAll(values, i -> bytes.getDouble());
            arrays.put(name.toString(), values);
        }
        return Optional.of(new Snapshot(arrays));
    }

    private static long checksum(byte[] content) {
        CRC32 crc = new CRC32();
        crc.update(content, 0, content.length - Long.BYTES);
        return crc.getValue();
    }
}
