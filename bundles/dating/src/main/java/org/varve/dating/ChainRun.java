package org.varve.dating;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Walk;
import org.varve.dating.folder.ChainLogs;
import org.varve.dating.folder.DrawFile;
import org.varve.dating.summary.RowLayout;

/** One chain of a run, with its draws and its logs. */
final class ChainRun implements AutoCloseable {
    /**
     * An open chain.
     *
     * @param row makes a row of its state, given that row's number since warm-up, or -1
     */
    record Opened(Walk<?> chain, IntFunction<double[]> row) {}

    /** Opens a run's chains, each at its start or from its snapshot. */
    interface Source {
        Opened open(int index, @Nullable Snapshot snapshot);
    }

    final Walk<?> chain;
    final ChainLogs logs;

    private final IntFunction<double[]> row;
    private final DrawFile file;
    private final String prefix;
    private int sinceDraw;

    ChainRun(Path folder, int index, RowLayout layout, Source chains, @Nullable Snapshot run) {
        prefix = "chain " + (index + 1) + ": ";
        Map<String, double[]> own = new HashMap<>();
        if (run != null) {
            run.arrays().keySet().stream()
                    .filter(name -> name.startsWith(prefix))
                    .forEach(name -> own.put(name.substring(prefix.length()), run.get(name)));
        }
        double[] place = own.getOrDefault("place", new double[3]);
        sinceDraw = (int) place[0];
        Opened opened = chains.open(index, run == null ? null : new Snapshot(own));
        chain = opened.chain;
        row = opened.row;
        file = new DrawFile(drawFile(folder, index), layout.width(), (int) place[1], (long) place[2]);
        logs = new ChainLogs(folder, index, layout);
    }

    static Path drawFile(Path folder, int index) {
        return folder.resolve("snapshot/draws-" + (index + 1) + ".bin");
    }

    boolean hasFinished(Stage stage) {
        return file.rows().size() >= stage.end();
    }

    /** Runs toward the stage's end, for one iteration or until the given {@link System#nanoTime}. Returns the iterations run. */
    int advance(Stage stage, long until) {
        int iterations = 0;
        while (file.rows().size() < stage.end() && (iterations == 0 || System.nanoTime() - until < 0)) {
            chain.advance(1, stage.isWarmUp());
            iterations++;
            if (++sinceDraw == stage.thinning()) {
                sinceDraw = 0;
                file.add(row.apply(stage.isWarmUp() ? -1 : file.rows().size() - stage.first()));
            }
        }
        return iterations;
    }

    /** The rows of a stage so far. */
    List<double[]> rows(Stage stage) {
        return file.rows().subList(stage.first(), file.rows().size());
    }

    /** Puts the draws on the disk, and adds what goes with them to a snapshot's arrays. */
    void save(Map<String, double[]> arrays) {
        arrays.put(prefix + "place", new double[] {sinceDraw, file.rows().size(), (double) file.sync()});
        chain.snapshot().arrays().forEach((name, values) -> arrays.put(prefix + name, values));
    }

    @Override
    public void close() {
        chain.close();
        file.close();
    }
}
