package org.varve.checkpoints;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.text.Inline;
import org.varve.text.Key;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Candidates compared by AIC, with every reason not to take the best at its word. */
final class Ranking {
    /** Candidates within this many AIC units of the best cannot be told from it. */
    private static final double CLOSE = 2;

    /** One checkpoint in one candidate. */
    record Node(
            String candidate,
            String clade,
            double age,
            double logLikelihood,
            boolean belowMinimum,
            boolean calibrated,
            double expectedMedian,
            @Key("expected_q2.5") double expectedLow,
            @Key("expected_q97.5") double expectedHigh) {}

    /** How a candidate stands among the others. */
    record Standing(
            String name,
            double logLikelihood,
            int k,
            double aic,
            double deltaAic,
            double akaikeWeight,
            boolean withinTwoUnits) {}

    /** The scores of a sample's draws. */
    record Spread(
            double mean,
            double sd,
            @Key("q2.5") double low,
            @Key("q97.5") double high) {}

    record Entry(
            @Inline Standing standing,
            List<String> contradictsMinimum,
            int draws,
            double burnin,
            List<Node> checkpoints,
            Optional<Spread> spread) {}

    /** An entry as a row of a table. */
    record Total(@Inline Standing standing, String contradictsMinimum, int draws, double burnin) {}

    /** {@code rerun} is the folder in which the best was dated again. */
    record Result(
            List<Entry> candidates,
            String best,
            String verdict,
            @Key("final") Optional<Path> rerun) {}

    final List<Entry> candidates = new ArrayList<>();
    final List<Node> nodes = new ArrayList<>();
    final int best;

    private final List<Score> scores;
    private final List<Checkpoint> checkpoints;
    private final BitSet unfair = new BitSet();

    Ranking(List<Candidate> given, List<Checkpoint> checkpoints, int[] ks) {
        this.checkpoints = checkpoints;
        scores = IntStream.range(0, ks.length)
                .mapToObj(i -> Score.of(given.get(i), checkpoints, ks[i]))
                .toList();
        given.forEach(candidate -> unfair.or(candidate.calibrated()));
        best = scores.indexOf(Collections.min(scores, Comparator.comparingDouble(Score::aic)));
        double total = scores.stream()
                .mapToDouble(score -> Math.exp(-delta(score) / 2))
                .sum();
        for (Score score : scores) {
            Candidate candidate = score.candidate();
            List<Node> own = IntStream.range(0, checkpoints.size())
                    .mapToObj(i -> new Node(
                            candidate.name(),
                            checkpoints.get(i).label(),
                            candidate.meanAge(i),
                            score.terms()[i],
                            score.contradicted().contains(checkpoints.get(i).label()),
                            candidate.calibrated().get(i),
                            checkpoints.get(i).density().quantile(0.5),
                            checkpoints.get(i).density().quantile(0.025),
                            checkpoints.get(i).density().quantile(0.975)))
                    .toList();
            nodes.addAll(own);
            candidates.add(new Entry(
                    new Standing(
                            candidate.name(),
                            score.logLikelihood(),
                            score.k(),
                            score.aic(),
                            delta(score),
                            Math.exp(-delta(score) / 2) / total,
                            delta(score) <= CLOSE),
                    score.contradicted(),
                    candidate.draws().size(),
                    candidate.burnin(),
                    own,
                    score.spread()
                            .map(spread -> new Spread(
                                    spread.mean(), spread.sd(), spread.quantile(0.025), spread.quantile(0.975)))));
        }
    }

    /** Each run's calibrations that not all the others have, or 0 for all if any candidate is no run. */
    static int[] unshared(List<Candidate> candidates, Job job) {
        if (candidates.stream().anyMatch(candidate -> candidate.calibrations().isEmpty())) {
            if (candidates.size() > 1) {
                job.notice(
                        "Only Varve's runs say what calibrations they had, so k is 0 for every candidate. Give each one's unshared calibrations with --k, such as --k 3,4.");
            }
            return new int[candidates.size()];
        }
        List<Set<String>> sets = candidates.stream()
                .map(candidate -> candidate.calibrations().orElseThrow())
                .toList();
        return sets.stream()
                .mapToInt(own -> (int) own.stream()
                        .filter(calibration -> !sets.stream().allMatch(other -> other.contains(calibration)))
                        .count())
                .toArray();
    }

    private double delta(Score score) {
        return score.aic() - scores.get(best).aic();
    }

    String text() {
        List<String> names =
                scores.stream().map(score -> score.candidate().name()).toList();
        TextTable byNode = new TextTable(
                Stream.concat(Stream.of("checkpoint"), names.stream()).toArray(String[]::new));
        for (int i = 0; i < checkpoints.size(); i++) {
            List<String> cells = new ArrayList<>(List.of(checkpoints.get(i).label()));
            for (Score score : scores) {
                String marks = (score.contradicted().contains(cells.get(0)) ? " below its minimum" : "")
                        + (score.candidate().calibrated().get(i) ? " calibrated" : "");
                cells.add(Numbers.fixed(score.terms()[i], 3) + " at "
                        + Numbers.rounded(score.candidate().meanAge(i), 5) + marks);
            }
            byNode.add(cells.toArray(String[]::new));
        }
        TextTable totals = new TextTable(
                "candidate", "ln L", "k", "AIC", "delta", "weight", "ln L over the sample (95%)", "burn-in");
        for (int i = 0; i < scores.size(); i++) {
            Score score = scores.get(i);
            totals.add(
                    names.get(i),
                    Numbers.fixed(score.logLikelihood(), 4),
                    Integer.toString(score.k()),
                    Numbers.fixed(score.aic(), 3),
                    Numbers.fixed(delta(score), 3),
                    Numbers.fixed(candidates.get(i).standing.akaikeWeight, 3),
                    score.spread()
                            .map(spread -> Numbers.fixed(spread.quantile(0.025), 2) + " to "
                                    + Numbers.fixed(spread.quantile(0.975), 2))
                            .orElse(""),
                    Numbers.exact(score.candidate().burnin()));
        }
        return "Each checkpoint's log likelihood, at the candidate's mean age:\n" + byNode.aligned() + "\n"
                + totals.aligned() + "\n" + verdict();
    }

    String verdict() {
        Score winner = scores.get(best);
        StringBuilder words = new StringBuilder();
        if (Double.isInfinite(winner.aic())) {
            words.append("Every candidate has an age that a checkpoint's density rules out.\n");
        } else if (scores.size() > 1) {
            List<String> close = scores.stream()
                    .filter(score -> !score.equals(winner) && delta(score) <= CLOSE)
                    .map(score -> score.candidate().name())
                    .toList();
            words.append("The lowest AIC is that of ")
                    .append(winner.candidate().name())
                    .append(winner.contradicted().isEmpty() ? "" : ", BUT it contradicts a fossil minimum")
                    .append(
                            close.isEmpty()
                                    ? ". No other is within two units of it.\n"
                                    : ". Within two units, and so as good: " + Spelling.list(close) + ".\n");
        }
        for (Score score : scores) {
            if (!score.contradicted().isEmpty()) {
                words.append(score.candidate().name())
                        .append(" contradicts the minimum of ")
                        .append(Spelling.list(score.contradicted()))
                        .append(
                                ": its age there is younger than the fossil, which an exponential checkpoint even rewards.\n");
            }
            if (!score.candidate().converged()) {
                words.append(score.candidate().name()).append(" has NOT CONVERGED, so its score is unreliable.\n");
            }
        }
        if (!unfair.isEmpty()) {
            words.append("A node that a run calibrated is no fair checkpoint for it: ")
                    .append(Spelling.list(unfair.stream()
                            .mapToObj(i -> checkpoints.get(i).label())
                            .toList()))
                    .append('.');
            if (unfair.cardinality() < checkpoints.size() && scores.size() > 1) {
                words.append(" Without those, the lowest AIC is that of ")
                        .append(Collections.min(scores, Comparator.comparingDouble(score -> score.aicWithout(unfair)))
                                .candidate()
                                .name())
                        .append('.');
            }
            words.append('\n');
        }
        return words.toString();
    }

    Result result(Optional<Path> rerun) {
        return new Result(
                candidates, scores.get(best).candidate().name(), verdict().strip(), rerun);
    }

    List<Total> totals() {
        return candidates.stream()
                .map(entry -> new Total(
                        entry.standing, String.join("; ", entry.contradictsMinimum), entry.draws, entry.burnin))
                .toList();
    }
}
