package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.phylo.SitePatterns;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The sets of frequencies of a profile mixture, with their weights unless those are estimated. */
record Profiles(List<double[]> frequencies, double @Nullable [] weights) {
    /** IQ-TREE 2.0.7 raises a lower weight to this. Only the 46th of C60 is. */
    private static final double LEAST_WEIGHT = 0.001;

    private static final Pattern MEMBER = Pattern.compile("(C[1-6]0)PI(\\d\\d?)(?::1(?:\\.0*)?(?::(.+))?)?");

    /**
     * The profiles of a term such as {@code C20}, {@code C20Opt} or {@code FMIX{C10pi1:1:0.3,C10pi2:1:0.7}}.
     *
     * @param counted whether the alignment's own frequencies come first, as a further profile. IQ-TREE then estimates the weights.
     */
    static Profiles of(Term term, boolean counted, SitePatterns patterns) {
        List<double[]> frequencies = new ArrayList<>();
        if (counted) {
            frequencies.add(CountedFrequencies.of(patterns));
        }
        if (term.name().equals("FMIX")) {
            return listed(term, frequencies, patterns);
        }
        List<double[]> rows = table(term.name().substring(0, 3));
        rows.forEach(row -> frequencies.add(profile(row)));
        double[] given = term.values();
        return new Profiles(
                frequencies,
                given != null || counted || term.name().endsWith("OPT")
                        ? given
                        : rows.stream()
                                .mapToDouble(row -> Math.max(LEAST_WEIGHT, row[0]))
                                .toArray());
    }

    private static Profiles listed(Term term, List<double[]> frequencies, SitePatterns patterns) {
        List<Double> weights = new ArrayList<>();
        Map<String, List<double[]>> tables = new HashMap<>();
        for (String member : Objects.toString(term.braces(), "")
                .replaceAll("\\s", "")
                .toUpperCase(Locale.ROOT)
                .split(",", -1)) {
            Matcher parts = MEMBER.matcher(member);
            List<double[]> rows = parts.matches() ? tables.computeIfAbsent(parts.group(1), Profiles::table) : List.of();
            int number = rows.isEmpty() ? 0 : Integer.parseInt(parts.group(2));
            if (member.equals("EMPIRICAL")) {
                frequencies.add(CountedFrequencies.of(patterns));
            } else if (number < 1 || number > rows.size()) {
                throw new InputException(
                        Spelling.quote(member) + " is no profile of C10 to C60 at the rate 1.",
                        "Write the members like C20pi7, or with a weight like C20pi7:1:0.25.");
            } else {
                frequencies.add(profile(rows.get(number - 1)));
                Optional.ofNullable(parts.group(3)).map(Numbers::parse).ifPresent(weights::add);
            }
        }
        if (!weights.isEmpty() && weights.size() < frequencies.size()) {
            throw new InputException(
                    "Only some of the profiles have weights.", "Give one to each, or none to have them estimated.");
        }
        return new Profiles(
                frequencies,
                frequencies.size() == 1
                        ? new double[] {1}
                        : weights.isEmpty()
                                ? null
                                : weights.stream()
                                        .mapToDouble(Double::doubleValue)
                                        .toArray());
    }

    /** Each row has a weight and then a profile. */
    private static List<double[]> table(String name) {
        return PamlMatrix.published(name)
                .text()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> Numbers.parseList(line.replace(' ', ',')))
                .toList();
    }

    private static double[] profile(double[] row) {
        double sum = Arrays.stream(row).skip(1).sum();
        return Arrays.stream(row).skip(1).map(frequency -> frequency / sum).toArray();
    }
}
