package org.varve.dating;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Snapshot;
import org.varve.dating.folder.ChainLogs;
import org.varve.dating.folder.DrawFile;
import org.varve.dating.folder.FormatOneDraws;
import org.varve.dating.summary.DrawLayout;

/** One chain of a run, with its draws and its logs. */
final class ChainRun implements AutoCloseable {
    /** An approximate likelihood is checked against the exact one on every fifth of a chain's first 500 draws. */
    private static final int CHECK_EVERY = 5;

    private static final int CHECK_UP_TO = 500;

    final Chain chain;
    final ChainLogs logs;
    private final DrawLayout layout;
    private final DrawFile file;
    private final String prefix;
    private int sinceDraw;

    /** {@code opener} opens the chain at its start, or from its part of the run's snapshot. */
    ChainRun(
            Path folder,
            int index,
            DrawLayout layout,
            Function<@Nullable Snapshot, Chain> opener,
            @Nullable Snapshot run) {
        this.layout = layout;
        prefix = "chain " + (index + 1) + ": ";
        Map<String, double[]> own = new HashMap<>();
        if (run != null) {
            run.arrays().keySet().stream()
                    .filter(name -> name.startsWith(prefix))
                    .forEach(name -> own.put(name.substring(prefix.length()), run.get(name)));
        }
        chain = opener.apply(run == null ? null : new Snapshot(own));
        double[] formatOne = own.get("place");
        double[] place = own.getOrDefault("draws", new double[3]);
        sinceDraw = (int) (formatOne == null ? place : formatOne)[0];
        file = new DrawFile(DrawFile.of(folder, index), layout.columns(), (int) place[1], (long) place[2]);
        if (formatOne != null) {
            FormatOneDraws.read(
                            FormatOneDraws.file(folder, index),
                            layout,
                            !own.containsKey("log prior"),
                            (int) formatOne[1],
                            (long) formatOne[2])
                    .forEach(file::add);
        }
        logs = new ChainLogs(folder, index, layout);
    }

    boolean hasFinished(Stage stage) {
        return file.rows().size() >= stage.end();
    }

    /** Runs toward the stage's end, for one iteration or until the given {@link System#nanoTime}. Returns the iterations run. */
    int advance(Stage stage, long until) {
        int iterations = 0;
        while (!hasFinished(stage) && (iterations == 0 || System.nanoTime() - until < 0)) {
            chain.advance(1, stage.isWarmUp());
            iterations++;
            if (++sinceDraw == stage.thinning()) {
                sinceDraw = 0;
                int number = file.rows().size() - stage.first();
                boolean checked = layout.model.uses(SequenceData.Use.APPROXIMATE)
                        && !stage.isWarmUp()
                        && number % CHECK_EVERY == 0
                        && number < CHECK_UP_TO;
                file.add(layout.row(chain.draw(), checked ? chain.exactLogLikelihood() : Double.NaN));
            }
        }
        return iterations;
    }

    /** The rows of a stage so far. */
    List<double[]> rows(Stage stage) {
        return file.rows()
                .subList(stage.first(), Math.min(stage.end(), file.rows().size()));
    }

    /** Puts the draws on the disk, and adds what goes with them to a snapshot's arrays. */
    void save(Map<String, double[]> arrays) {
        arrays.put(prefix + "draws", new double[] {sinceDraw, file.rows().size(), (double) file.sync()});
        chain.snapshot().arrays().forEach((name, values) -> arrays.put(prefix + name, values));
    }

    @Override
    public void close() {
        chain.close();
        file.close();
    }
}
