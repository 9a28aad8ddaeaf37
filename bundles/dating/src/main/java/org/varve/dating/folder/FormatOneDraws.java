package org.varve.dating.folder;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Draw;
import org.varve.dating.summary.DrawLayout;
import org.varve.phylo.Topology;
import org.varve.runs.RunRecord;

/** Reads a chain's draws of format 1: rows without a header, in one of two layouts that begin with the log prior and the log likelihood. */
public final class FormatOneDraws {
    private static final int LEADING = 3;

    private FormatOneDraws() {}

    public static Path file(Path folder, int chain) {
        return folder.resolve("snapshot/draws-" + (chain + 1) + ".bin");
    }

    /** The rows in today's layout. {@code withTrees} says that the sampler of topologies drew them. */
    public static List<double[]> read(Path file, DrawLayout layout, boolean withTrees, int count, long checksum) {
        Model model = layout.model;
        int nodes = model.topology().nodes();
        int values = model.parameters().stream().mapToInt(ModelParameter::size).sum();
        int least = withTrees
                ? LEADING + 2 * values + 3 * nodes
                : LEADING + model.tips() - 1 + values + (model.clocks() == null ? 0 : nodes - 1);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            double[] old = new double[width(file, least, count, checksum)];
            List<double[]> rows = new ArrayList<>();
            while (rows.size() < count) {
                for (int column = 0; column < old.length; column++) {
                    old[column] = in.readDouble();
                }
                rows.add(
                        withTrees
                                ? layout.row(ofTree(old, model, values), Double.NaN)
                                : layout.row(ofAges(old, model, values), old[2]));
            }
            return rows;
        } catch (IOException e) {
            throw RunRecord.damaged(file, e.toString());
        }
    }

    /** A row with a tree also has the ages of some named nodes. Their number is the one at which the rows have their checksum. */
    private static int width(Path file, int least, int count, long checksum) throws IOException {
        try (CheckedInputStream in =
                new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file)), new CRC32())) {
            for (int width = 1;
                    count == 0 || in.readNBytes(count * Double.BYTES).length == count * Double.BYTES;
                    width++) {
                if (width >= least && in.getChecksum().getValue() == checksum) {
                    return width;
                }
            }
        }
        throw RunRecord.damaged(file, "this file fails its checksum");
    }

    /** The internal nodes' ages, the values, and each branch's rate. */
    private static Draw ofAges(double[] row, Model model, int values) {
        Topology topology = model.topology();
        double[] ages = new double[topology.nodes()];
        System.arraycopy(row, LEADING, ages, topology.tips(), topology.tips() - 1);
        int firstRate = LEADING + topology.tips() - 1 + values;
        double[] lengths = new double[ages.length];
        for (int branch = 0; firstRate + branch < row.length; branch++) {
            lengths[branch] = row[firstRate + branch] * (ages[topology.parent(branch)] - ages[branch]);
        }
        return new Draw(
                topology,
                ages,
                new double[][] {lengths},
                Arrays.copyOfRange(row, firstRate - values, firstRate),
                row[0],
                row[1],
                0);
    }

    /** It ends with the values, and each node's parent, length and age. A fixed topology's nodes get their own numbers back. */
    private static Draw ofTree(double[] row, Model model, int values) {
        int nodes = model.topology().nodes();
        int first = row.length - 3 * nodes;
        Topology drawn = DrawLayout.topology(model.taxa(), row, first);
        Topology topology = model.hasFixedNodes() ? model.topology() : drawn;
        int[] numbers = IntStream.range(0, nodes).toArray();
        double[] lengths = new double[nodes];
        double[] ages = new double[nodes];
        for (int node = 0; node < nodes; node++) {
            numbers[node] = drawn.isTip(node) ? node : topology.parent(numbers[drawn.left(node)]);
            lengths[numbers[node]] = row[first + nodes + node];
            ages[numbers[node]] = row[first + 2 * nodes + node];
        }
        return new Draw(
                topology,
                ages,
                new double[][] {lengths},
                Arrays.copyOfRange(row, first - values, first),
                row[0],
                row[1],
                0);
    }
}
