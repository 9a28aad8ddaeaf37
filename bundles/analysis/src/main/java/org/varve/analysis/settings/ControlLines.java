package org.varve.analysis.settings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The lines of an MCMCTree control file. As there, a key is known by its first eight letters. */
final class ControlLines {
    /** They set the length and tuning of MCMCTree's chain, or its output. */
    static final List<String> SUPERSEDED = List.of(
            "burnin",
            "sampfreq",
            "nsample",
            "finetune",
            "print",
            "noisy",
            "verbose",
            "checkpoint",
            "ckpfile",
            "outfile",
            "mcmcfile");

    private static final List<String> KEYS = Stream.concat(
                    SUPERSEDED.stream(),
                    Stream.of(
                            "seed",
                            "seqfile",
                            "treefile",
                            "hessianfile",
                            "seqtype",
                            "aaRatefile",
                            "icode",
                            "usedata",
                            "ndata",
                            "duplication",
                            "model",
                            "clock",
                            "TipDate",
                            "RootAge",
                            "fossilerror",
                            "alpha",
                            "ncatG",
                            "cleandata",
                            "BDparas",
                            "kappa_gamma",
                            "alpha_gamma",
                            "rgene_gamma",
                            "sigma2_gamma",
                            "BayesFactorBeta"))
            .toList();

    /** One setting, without its comment. */
    record Line(String key, String value, Location location) {
        List<String> words() {
            return List.of(value.split("[\\h]+"));
        }

        /** The numbers with which the value starts; words after them are a remark, as they are to MCMCTree. */
        double[] numbers(int least) {
            List<String> words = words();
            double[] numbers = words.stream()
                    .takeWhile(Numbers::isNumber)
                    .mapToDouble(word -> location.blame(() -> Numbers.parse(word)))
                    .toArray();
            if (numbers.length < least
                    || (numbers.length < words.size()
                            && words.get(numbers.length).matches("[-+.\\d].*"))) {
                throw location.error(
                        key + " needs " + (least == 1 ? "a number" : least + " numbers") + ", but is "
                                + Spelling.quote(value) + ".",
                        "Separate numbers with spaces, and write decimals with a point.");
            }
            return numbers;
        }

        int whole(int min, int max) {
            return location.blame(() -> (int) Numbers.parseWhole(words().get(0), min, max));
        }

        InputException lacking(String what, String mend) {
            return location.error(key + " = " + value + " asks for " + what + ", which Varve does not have.", mend);
        }
    }

    private final Map<String, Line> lines = new LinkedHashMap<>();
    private final Source source;

    ControlLines(Source source, Job job) {
        this.source = source;
        List<String> texts = source.text().lines().toList();
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i)
                    .replace('\u00a0', ' ')
                    .replaceFirst("[*#].*", "")
                    .strip();
            Location at = source.at(i + 1);
            if (text.startsWith("//")) {
                break;
            }
            if (text.chars().noneMatch(Character::isLetterOrDigit)) {
                continue;
            }
            String[] sides = text.split("=", 2);
            if (sides.length < 2) {
                throw at.error(
                        Spelling.quote(text) + " is not a setting.", "Write key = value, or start a comment with *.");
            }
            String typed = sides[0].strip();
            String key = KEYS.stream()
                    .filter(known -> known.length() < 8
                            ? known.equalsIgnoreCase(typed)
                            : known.regionMatches(true, 0, typed, 0, 8))
                    .findFirst()
                    .orElseThrow(() -> at.error(
                            "Varve knows no MCMCTree setting named " + Spelling.quote(typed) + ".",
                            Spelling.suggest(typed, KEYS)));
            Line earlier = lines.put(key, new Line(key, sides[1].strip(), at));
            if (earlier != null) {
                job.notice(at + ": " + key + " replaces its value on line "
                        + earlier.location().line() + ", as it does in MCMCTree.");
            }
        }
    }

    Optional<Line> find(String key) {
        return Optional.ofNullable(lines.get(key));
    }

    /** The line, or MCMCTree's default for it. */
    Line get(String key, String fallback) {
        return find(key).orElse(new Line(key, fallback, source.location()));
    }

    Line require(String key, String example) {
        return find(key)
                .orElseThrow(() -> source.location()
                        .error(
                                "This analysis needs " + key + ", and it is not set.",
                                "Add a line such as: " + key + " = " + example));
    }
}
