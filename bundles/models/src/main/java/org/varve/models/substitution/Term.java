package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SiteModelParser;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * One term of a model's notation, such as {@code G4{0.3}}.
 *
 * @param written its name in the user's case, which matters for a file
 * @param braces what stands in its braces, if it has any
 * @param fused whether it follows a star, which ties each rate category to one matrix
 */
record Term(String written, @Nullable String braces, boolean fused) {
    private static final Pattern TERM = Pattern.compile("([+*]?)([^+*{}]++)(?:\\{([^{}]*+)}\\s*+)?");

    static List<Term> allIn(String notation) {
        Matcher matcher = TERM.matcher(notation);
        List<Term> terms = new ArrayList<>();
        int end = 0;
        do {
            if (!matcher.region(end, notation.length()).lookingAt()
                    || matcher.group(1).isEmpty() != terms.isEmpty()
                    || matcher.group(2).isBlank()) {
                throw new InputException(
                        Spelling.quote(notation) + " is not a substitution model.",
                        "Write it like GTR+G4 or HKY{5}+F+G4{0.3}.");
            }
            terms.add(new Term(
                    matcher.group(2).strip(), matcher.group(3), matcher.group(1).equals("*")));
            end = matcher.end();
        } while (end < notation.length());
        return terms;
    }

    String name() {
        return written.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    }

    double @Nullable [] values() {
        return braces == null ? null : Numbers.parseList(braces.replace('/', ','));
    }

    /** The number after its letter, or else the usual one. */
    int count(int usual, int most) {
        return name().length() == 1 ? usual : (int) Numbers.parseWhole(name().substring(1), 2, most);
    }

    /** A parameter, which the values fix if there are any. */
    static ModelParameter bind(
            SiteModelParser.Binder binder, ParameterDeclaration declaration, double @Nullable [] fixed) {
        if (fixed == null) {
            return binder.bind(declaration, null);
        }
        boolean unit = declaration.domain() == Domain.UNIT;
        if (fixed.length != declaration.size()
                || Arrays.stream(fixed).anyMatch(value -> unit ? value < 0 || value >= 1 : value <= 0)) {
            throw new InputException(
                    "{" + Numbers.exact(fixed) + "} is no value for " + declaration.name() + ".",
                    "Give " + declaration.size() + (unit ? " from 0 to below 1." : " above 0."));
        }
        double sum =
                declaration.domain() == Domain.SIMPLEX ? Arrays.stream(fixed).sum() : 1;
        return binder.bind(
                declaration, Arrays.stream(fixed).map(value -> value / sum).toArray());
    }

    /** The names 1, 2 and so on, for the components of a simplex. */
    static List<String> numbered(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).toList();
    }

    @Override
    public String toString() {
        return (fused ? "*" : "+") + written + (braces == null ? "" : "{" + braces + "}");
    }
}
