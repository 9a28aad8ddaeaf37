package org.varve.domain.samples;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.varve.phylo.IndexedTree;
import org.varve.runs.SafeFiles;

/** Trees in a temporary file, which is gone when it is closed or the process ends. */
final class TreeSpool implements AutoCloseable {
    private static final int BUFFER = 1 << 16;
    private static final int NODE_BYTES = Integer.BYTES + Double.BYTES;

    private final Path file;
    private final FileChannel channel;
    private final DataOutputStream out;
    private int size;

    TreeSpool(Path scratch) {
        try {
            file = Files.createTempFile(scratch, "varve-trees", null);
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw SafeFiles.failure(scratch, e);
        }
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER));
    }

    int size() {
        return size;
    }

    void add(IndexedTree tree) {
        byte[] bytes = new byte[tree.nodes() * NODE_BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().put(tree.lengths());
        ByteBuffer.wrap(bytes)
                .position(tree.nodes() * Double.BYTES)
                .asIntBuffer()
                .put(tree.parents());
        try {
            out.writeInt(tree.nodes());
            out.write(bytes);
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
        size++;
    }

    /** Reads from the start. No more trees may be added, and earlier readers must be done. */
    Supplier<IndexedTree> reader(int tips) {
        try {
            out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER));
            return () -> next(in, tips);
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
    }

    private static IndexedTree next(DataInputStream in, int tips) {
        try {
            int nodes = in.readInt();
            byte[] bytes = new byte[nodes * NODE_BYTES];
            in.readFully(bytes);
            IndexedTree tree = new IndexedTree(tips, new int[nodes], new double[nodes]);
            ByteBuffer.wrap(bytes).asDoubleBuffer().get(tree.lengths());
            ByteBuffer.wrap(bytes).position(nodes * Double.BYTES).asIntBuffer().get(tree.parents());
            return tree;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
