package org.varve.models.substitution;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import org.varve.api.Source;
import org.varve.phylo.Alphabet;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Reads an amino-acid model in PAML's form: the lower triangle of the exchange rates, then the frequencies, then any text. */
final class PamlMatrix {
    static final int STATES = 20;
    static final int PAIRS = STATES * (STATES - 1) / 2;

    private static final String FORM =
            "Give the 190 exchange rates of the lower triangle and then the 20 frequencies, in the order ARNDCQEGHILKMFPSTWYV, as PAML's lg.dat does.";

    private PamlMatrix() {}

    /** One of the tables beside this class. */
    static Source published(String name) {
        try (InputStream in = requireNonNull(PamlMatrix.class.getResourceAsStream(name + ".txt"))) {
            return new Source(name, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The exchange rates of the upper triangle by rows, and then the frequencies. */
    static double[] read(Source source) {
        double[] numbers = new double[PAIRS + STATES];
        int count = 0;
        int line = 0;
        for (Iterator<String> lines = source.text().lines().iterator(); lines.hasNext() && count < numbers.length; ) {
            line++;
            for (String word : lines.next().replaceFirst("(?:#|//|\\[).*", "").split("[\\h;]+", -1)) {
                if (word.isEmpty() || (count == numbers.length && !Numbers.isNumber(word))) {
                    continue;
                }
                if (count == numbers.length) {
                    throw source.at(line)
                            .error(
                                    "The frequencies do not end where a line does, so the table has another form.",
                                    FORM);
                }
                if (!Numbers.isNumber(word) || Numbers.parse(word) < 0) {
                    throw source.at(line)
                            .error(
                                    Spelling.quote(word) + " is no " + (count < PAIRS ? "exchange rate" : "frequency")
                                            + ": only " + count + " of 210 numbers came before it.",
                                    FORM);
                }
                numbers[count++] = Numbers.parse(word);
            }
        }
        if (count < numbers.length) {
            throw source.location().error("The file has " + count + " of a matrix's 210 numbers.", FORM);
        }
        double sum = Arrays.stream(numbers, PAIRS, count).sum();
        if (Math.abs(sum - 1) > 0.02 || Arrays.stream(numbers, PAIRS, count).anyMatch(frequency -> frequency == 0)) {
            throw source.at(line)
                    .error(
                            "The frequencies must be above 0 and sum to 1, and their sum is " + Numbers.rounded(sum, 4)
                                    + ".",
                            FORM);
        }
        double[] table = numbers.clone();
        BitSet reached = BitSet.valueOf(new long[] {1});
        // Each pass also joins to the first state those that change into one already joined.
        for (int pass = 0; pass < STATES; pass++) {
            for (int i = 0, pair = 0; i < STATES; i++) {
                for (int j = i + 1; j < STATES; j++, pair++) {
                    table[pair] = numbers[j * (j - 1) / 2 + i];
                    if (table[pair] > 0 && (reached.get(i) || reached.get(j))) {
                        reached.set(i);
                        reached.set(j);
                    }
                }
            }
        }
        if (reached.cardinality() < STATES) {
            throw source.location()
                    .error(
                            "No changes lead from A to "
                                    + Alphabet.PROTEIN.letters().charAt(reached.nextClearBit(0)) + ".",
                            "Give it an exchange rate above 0.");
        }
        return table;
    }
}
