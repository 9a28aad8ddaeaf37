package org.varve.domain.samples;

import com.carrotsearch.hppc.LongArrayList;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.varve.phylo.IndexedTree;
import org.varve.runs.SafeFiles;

/** Trees in a temporary file, which is gone when it is closed or the process ends. */
final class TreeSpool implements AutoCloseable {
    private static final int BUFFER = 1 << 16;
    private static final int NODE_BYTES = Integer.BYTES + Double.BYTES;

    private final Path file;
    private final FileChannel channel;
    private final OutputStream out;
    private final LongArrayList offsets = LongArrayList.from(0);
    private ByteBuffer window = ByteBuffer.allocate(4 * BUFFER);
    private long windowStart;

    TreeSpool(Path scratch) {
        try {
            file = Files.createTempFile(scratch, "varve-trees", null);
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw SafeFiles.failure(scratch, e);
        }
        out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER);
    }

    int size() {
        return offsets.size() - 1;
    }

    void add(IndexedTree tree) {
        byte[] bytes = new byte[tree.nodes() * NODE_BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().put(tree.lengths());
        ByteBuffer.wrap(bytes)
                .position(tree.nodes() * Double.BYTES)
                .asIntBuffer()
                .put(tree.parents());
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
        offsets.add(offsets.get(size()) + bytes.length);
    }

    /** The tree with this number. Those just after it are then at hand. */
    IndexedTree get(int number, int tips) {
        long offset = offsets.get(number);
        int length = (int) (offsets.get(number + 1) - offset);
        if (offset < windowStart || offset + length > windowStart + window.position()) {
            fill(offset, length);
        }
        int nodes = length / NODE_BYTES;
        IndexedTree tree = new IndexedTree(tips, new int[nodes], new double[nodes]);
        ByteBuffer bytes = window.slice((int) (offset - windowStart), length);
        bytes.asDoubleBuffer().get(tree.lengths());
        bytes.position(nodes * Double.BYTES).asIntBuffer().get(tree.parents());
        return tree;
    }

    private void fill(long offset, int length) {
        window = length > window.capacity() ? ByteBuffer.allocate(length) : window.clear();
        windowStart = offset;
        try {
            out.flush();
            while (window.position() < length) {
                if (channel.read(window, offset + window.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
