package org.varve.formats;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.phylo.DiscreteCharacter;
import org.varve.text.Spelling;

/**
 * The symbols of a matrix of morphology, in the order of their states.
 *
 * @param mend what to say of any other symbol
 */
record StateSymbols(String ordered, String mend) {
    private static final Pattern RANGE = Pattern.compile("(\\p{Alnum})~(\\p{Alnum})");
    private static final String NEXUS_MEND = "Correct it, or declare it, as in 'format symbols=\"0 1 2 A B\"'.";

    /** Those of a NEXUS file that declares none. */
    static final StateSymbols DIGITS = new StateSymbols("0123456789", NEXUS_MEND);

    /**
     * NEXUS's list. Programs write it in any order and leave out symbols that no cell has, so digits count by their
     * value, from the lowest that is declared. Letters follow, alphabetically, and then any other signs.
     */
    static StateSymbols declared(String list, boolean respectsCase) {
        String written = spelledOut(list.replaceAll("[\\s,]", "")).replaceAll("[?.]", "");
        String all = written.toUpperCase(Locale.ROOT);
        if (respectsCase
                && all.chars().distinct().count() < written.chars().distinct().count()) {
            throw new InputException(
                    "The symbols " + Spelling.quote(list) + " tell states apart by their case, and Varve does not.",
                    "Give each state a digit or a letter of its own.");
        }
        String others = all.chars()
                .filter(symbol -> symbol < '0' || symbol > '9')
                .distinct()
                .boxed()
                .sorted((a, b) ->
                        Character.isLetter(a) == Character.isLetter(b) ? a - b : Character.isLetter(a) ? -1 : 1)
                .map(Character::toString)
                .collect(Collectors.joining());
        int[] digits = all.chars()
                .filter(symbol -> symbol >= '0' && symbol <= '9')
                .sorted()
                .toArray();
        if (digits.length == 0) {
            return others.isEmpty() ? DIGITS : new StateSymbols(others, NEXUS_MEND);
        }
        return new StateSymbols(
                between(digits[0], others.isEmpty() ? '9' : digits[digits.length - 1]) + others, NEXUS_MEND);
    }

    /** Writes out each range such as 0~3. */
    static String spelledOut(String symbols) {
        return RANGE.matcher(symbols)
                .replaceAll(range ->
                        between(range.group(1).charAt(0), range.group(2).charAt(0)));
    }

    private static String between(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .filter(Character::isLetterOrDigit)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    /** The states of a cell that has any of these symbols, one bit each; 0 if it is missing or may be inapplicable. */
    int states(String members) {
        int states = 0;
        boolean missing = false;
        for (int i = 0; i < members.length(); i++) {
            char symbol = Character.toUpperCase(members.charAt(i));
            int state = ordered.indexOf(symbol);
            if (state >= DiscreteCharacter.MOST_STATES) {
                throw new InputException(
                        "'" + symbol + "' is state " + (state + 1) + ", and the limit is "
                                + DiscreteCharacter.MOST_STATES,
                        "Recode or remove the character.");
            }
            if (state < 0 && symbol != '?' && symbol != '-') {
                throw new InputException("'" + symbol + "' is no state of this matrix", mend);
            }
            missing |= state < 0;
            states |= state < 0 ? 0 : 1 << state;
        }
        return missing ? 0 : states;
    }
}
