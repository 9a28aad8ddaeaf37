package org.varve.setup.mrbayes;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * One {@code key=value} of a command.
 *
 * @param value in lower case, and without spaces around its punctuation
 */
record Setting(String key, String value, Location location) {
    private static final Pattern KEY = Pattern.compile("(?<![^\\s)])('[^']*+'|[^\\s=(),]++)\\s*+=");

    static List<Setting> allIn(Script.Command command) {
        String text = command.text();
        List<MatchResult> keys = KEY.matcher(text).results().toList();
        String before =
                text.substring(0, keys.isEmpty() ? text.length() : keys.get(0).start());
        if (!before.isBlank()) {
            throw command.location()
                    .error(
                            Spelling.quote(before.strip()) + " in the command " + command.name() + " is no setting.",
                            "Write settings as name=value, and end each command with a semicolon.");
        }
        return IntStream.range(0, keys.size())
                .mapToObj(k -> new Setting(
                        keys.get(k).group(1),
                        text.substring(
                                        keys.get(k).end(),
                                        k + 1 < keys.size() ? keys.get(k + 1).start() : text.length())
                                .strip()
                                .replaceAll("\\s++", " ")
                                .replaceAll(" ?([(),:-]) ?", "$1")
                                .toLowerCase(Locale.ROOT),
                        command.location()))
                .toList();
    }

    Setting spelt(Vocabulary vocabulary) {
        return new Setting(vocabulary.spelt(key, location), value, location);
    }

    /** Which of these words the value begins with, spelt out. */
    String choice(String options) {
        Vocabulary vocabulary = Vocabulary.of(options);
        String word = vocabulary.spelt(value.split("[(:]", 2)[0], location);
        if (!vocabulary.has(word)) {
            throw error("Write one of: " + String.join(", ", vocabulary.words()) + ".");
        }
        return word;
    }

    /** What follows the colon in {@code clock:uniform}. */
    Setting afterColon() {
        return new Setting(key, value.substring(value.indexOf(':') + 1), location);
    }

    /** What stands between the parentheses. */
    Setting inside() {
        int open = value.indexOf('(');
        if (open < 0 || !value.endsWith(")")) {
            throw error("Give its values in parentheses, and end each command with a semicolon.");
        }
        return new Setting(key, value.substring(open + 1, value.length() - 1), location);
    }

    List<String> items() {
        return List.of(inside().value.split("[, ]", -1));
    }

    /** The numbers in parentheses, which must be as many as one of the counts. */
    List<Double> numbers(int... counts) {
        List<Double> numbers =
                location.blame(() -> items().stream().map(Numbers::parse).toList());
        if (IntStream.of(counts).noneMatch(count -> count == numbers.size())) {
            throw error("Give it " + counts[0] + (counts[0] == 1 ? " number." : " numbers."));
        }
        return numbers;
    }

    double number() {
        return location.blame(() -> Numbers.parse(value));
    }

    InputException error(String mend) {
        return location.error("MrBayes has no setting " + Spelling.quote(toString()) + ".", mend);
    }

    @Override
    public String toString() {
        return key + "=" + value;
    }
}
