package org.varve.dating.folder;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.varve.api.Job;
import org.varve.api.Parallel;
import org.varve.dating.summary.DrawLayout;
import org.varve.domain.samples.UnfinishedRun;
import org.varve.runs.SafeFiles;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** A chain's trace and tree sample. They are derived from its draws, and a resumed run writes them again. */
public final class ChainLogs {
    /** So many numbers are turned into text side by side, and held. */
    private static final int NUMBERS_AT_ONCE = 200_000;

    private final DrawLayout layout;
    private final Path trace;
    private final Path trees;
    private final int[] columns;
    private final String title;
    private int written = -1;

    public ChainLogs(Path folder, int chain, DrawLayout layout) {
        this.layout = layout;
        trace = folder.resolve("chain-" + (chain + 1) + ".log");
        trees = folder.resolve("chain-" + (chain + 1) + ".trees");
        title = "Varve chain " + (chain + 1);
        columns = layout.logged().values().stream().mapToInt(Integer::intValue).toArray();
    }

    /** Forgets what was written, since the rows are others now. */
    public void startAgain() {
        written = -1;
    }

    /** Writes the rows that are new. States count the iterations since the first row. */
    public void extend(List<double[]> rows, int thinning, boolean warmUp, Job job) {
        if (written < 0) {
            List<String> header = new ArrayList<>(List.of("state", "posterior", "prior", "likelihood"));
            header.addAll(layout.logged().keySet());
            SafeFiles.replace(trace, (warmUp ? "# " + UnfinishedRun.WARM_UP + "\n" : "") + TextTable.tsvLine(header));
            SafeFiles.replace(
                    trees,
                    NexusWriter.header(layout.model.taxa(), title + (warmUp ? ". " + UnfinishedRun.WARM_UP : "")));
            written = 0;
        }
        int batch = 1 + NUMBERS_AT_ONCE / layout.columns().size();
        while (written < rows.size()) {
            job.proceed();
            int from = written;
            int count = Math.min(batch, rows.size() - from);
            append(
                    trace,
                    Parallel.map(
                            count, Parallel.COARSE, i -> traceLine((long) (from + i) * thinning, rows.get(from + i))));
            append(
                    trees,
                    Parallel.map(
                            count,
                            Parallel.COARSE,
                            i -> layout.treeLine("STATE_" + (long) (from + i) * thinning, rows.get(from + i))));
            written += count;
        }
    }

    public void end(boolean converged) {
        append(trees, List.of(NexusWriter.END, converged ? "" : "[NOT CONVERGED: the run stopped early]\n"));
    }

    private String traceLine(long state, double[] row) {
        StringBuilder line = new StringBuilder().append(state);
        line.append('\t').append(row[DrawLayout.LOG_PRIOR] + row[DrawLayout.LOG_LIKELIHOOD]);
        line.append('\t').append(row[DrawLayout.LOG_PRIOR]).append('\t').append(row[DrawLayout.LOG_LIKELIHOOD]);
        for (int column : columns) {
            line.append('\t').append(Numbers.shortest(row[column]));
        }
        return line.append('\n').toString();
    }

    private static void append(Path file, List<String> lines) {
        try (Writer out = Files.newBufferedWriter(file, StandardOpenOption.APPEND)) {
            for (String line : lines) {
                out.write(line);
            }
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
    }
}
