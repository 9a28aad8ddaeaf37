package org.varve.dating;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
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
    private long iterations;

    /** {@code opener} opens the chain at its start, or from its part of the run's snapshot. */
    ChainRun(
            Path folder,
            int index,
            DrawLayout layout,
            Stage stage,
            Function<@Nullable Snapshot, Chain> opener,
            @Nullable Snapshot run) {
        this.layout = layout;
        prefix = "chain " + (index + 1) + ": ";
        Map<String, double[]> own = run == null ? Map.of() : run.part(prefix).arrays();
        chain = opener.apply(run == null ? null : new Snapshot(own));
        double[] formatOne = own.get("place");
        double[] place = own.getOrDefault("draws", new double[3]);
        sinceDraw = (int) (formatOne == null ? place : formatOne)[0];
        file = new DrawFile(
                DrawFile.of(folder, index), layout.columns(), stage.firstNeeded(), (int) place[1], (long) place[2]);
        if (formatOne != null) {
            FormatOneDraws.read(
                            FormatOneDraws.file(folder, index),
                            layout,
                            !own.containsKey("log prior"),
                            (int) formatOne[1],
                            (long) formatOne[2])
                    .forEach(file::add);
        }
        // Earlier releases did not count them.
        iterations = place.length > 3 ? (long) place[3] : (long) (file.size() - stage.first()) * stage.thinning();
        logs = new ChainLogs(folder, index, layout);
    }

    boolean hasFinished(Stage stage) {
        return file.size() >= stage.end();
    }

    /** Of all its sittings. */
    long iterations() {
        return iterations;
    }

    /** Begins a stage with every other row of the last one, whose last row is among them. */
    void carryOver(Stage finished) {
        List<double[]> rows = List.copyOf(rows(finished));
        IntStream.iterate(1 + rows.size() % 2, i -> i < rows.size(), i -> i + 2).forEach(i -> file.add(rows.get(i)));
        logs.startAgain();
    }

    /** Runs toward the stage's end, for one iteration or until the given {@link System#nanoTime}. Returns the iterations run. */
    int advance(Stage stage, long until) {
        long before = iterations;
        while (!hasFinished(stage) && (iterations == before || System.nanoTime() - until < 0)) {
            chain.advance(1, stage.isWarmUp());
            iterations++;
            if (++sinceDraw == stage.thinning()) {
                sinceDraw = 0;
                int number = file.size() - stage.first();
                boolean checked = layout.model.uses(SequenceData.Use.APPROXIMATE)
                        && !stage.isWarmUp()
                        && number % CHECK_EVERY == 0
                        && number < CHECK_UP_TO;
                file.add(layout.row(chain.draw(), checked ? chain.exactLogLikelihood() : Double.NaN));
            }
        }
        return (int) (iterations - before);
    }

    /** The rows of a stage so far. */
    List<double[]> rows(Stage stage) {
        return file.rows(stage.first(), stage.end());
    }

    /** Puts the draws on the disk, and adds what goes with them to a snapshot's arrays. */
    void save(Stage stage, Map<String, double[]> arrays) {
        arrays.put(prefix + "draws", new double[] {sinceDraw, file.size(), (double) file.sync(), (double) iterations});
        file.forgetBefore(stage.firstNeeded());
        chain.snapshot().arrays().forEach((name, values) -> arrays.put(prefix + name, values));
    }

    @Override
    public void close() {
        chain.close();
        file.close();
    }
}
