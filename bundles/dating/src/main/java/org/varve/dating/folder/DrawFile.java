package org.varve.dating.folder;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import org.varve.runs.RunRecord;
import org.varve.runs.SafeFiles;
import org.varve.text.TextTable;

/**
 * Every row that a chain ever drew, warm-up included, as big-endian doubles after a header of text: a line with the
 * format's version, and one with the columns' names. It only grows; a snapshot says how much of it counts, and what a
 * crash left beyond that is cut off.
 */
public final class DrawFile implements AutoCloseable {
    private static final int VERSION = 2;

    private final Path path;
    private final FileChannel channel;
    private final CRC32 crc = new CRC32();
    /** The rows in memory, which are the last. */
    private final List<double[]> rows = new ArrayList<>();

    private int forgotten;
    private int written;

    /** Of the {@code count} rows that the file must have, those before {@code first} are checked and not kept. */
    public DrawFile(Path path, List<String> columns, int first, int count, long checksum) {
        this.path = path;
        byte[] header = ("Varve draws " + VERSION + "\n" + TextTable.tsvLine(columns)).getBytes(StandardCharsets.UTF_8);
        try {
            Files.createDirectories(requireNonNull(path.getParent()));
            channel = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            if (count == 0) {
                SafeFiles.writeFully(channel, ByteBuffer.wrap(header));
            } else if (!Arrays.equals(header, Channels.newInputStream(channel).readNBytes(header.length))) {
                channel.close();
                throw RunRecord.damaged(path, "this file does not have the run's columns");
            }
            byte[] bytes = new byte[columns.size() * Double.BYTES];
            while (size() < count && channel.read(ByteBuffer.wrap(bytes)) == bytes.length) {
                crc.update(bytes);
                double[] row = new double[columns.size()];
                ByteBuffer.wrap(bytes).asDoubleBuffer().get(row);
                rows.add(row);
                written = size();
                forgetBefore(first);
            }
            if (size() < count || crc.getValue() != checksum) {
                channel.close();
                throw RunRecord.damaged(path, "this file fails its checksum");
            }
            channel.truncate(channel.position());
        } catch (IOException e) {
            throw SafeFiles.failure(path, e);
        }
    }

    public static Path of(Path folder, int chain) {
        return folder.resolve("snapshot/chain-" + (chain + 1) + ".draws");
    }

    public int size() {
        return forgotten + rows.size();
    }

    /** The rows from one on, which must not be forgotten, to another or to the last. */
    public List<double[]> rows(int from, int to) {
        return Collections.unmodifiableList(rows.subList(from - forgotten, Math.min(to, size()) - forgotten));
    }

    /** Lets earlier rows leave the memory, as far as they are on the disk. */
    public void forgetBefore(int first) {
        int count = Math.max(0, Math.min(first, written) - forgotten);
        rows.subList(0, count).clear();
        forgotten += count;
    }

    public void add(double[] row) {
        rows.add(row);
    }

    /** Puts every row on the disk, and returns the checksum of them all. */
    public long sync() {
        try {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            for (; written < size(); written++) {
                double[] row = rows.get(written - forgotten);
                byte[] bytes = new byte[row.length * Double.BYTES];
                ByteBuffer.wrap(bytes).asDoubleBuffer().put(row);
                crc.update(bytes);
                out.write(bytes);
            }
            out.flush();
            channel.force(false);
        } catch (IOException e) {
            throw SafeFiles.failure(path, e);
        }
        return crc.getValue();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw SafeFiles.failure(path, e);
        }
    }
}
