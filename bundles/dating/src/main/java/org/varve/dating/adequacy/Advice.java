package org.varve.dating.adequacy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.phylo.Alphabet;

/**
 * What a failed check means, and what to try.
 *
 * @param notation the model of the partition that fails most
 * @param partition its name, or empty if it is the only one
 */
record Advice(Alphabet alphabet, String notation, String partition) {
    private static final Pattern RATES = Pattern.compile("\\+([GR])(\\d*)");
    private static final Pattern PROFILES = Pattern.compile("\\+C(\\d+)");
    private static final int MOST_RATES = 10;

    /** {@code above} says whether the real data have more of the statistic. {@code strays} are the taxa whose composition is farthest off. */
    String of(Statistic statistic, boolean above, List<String> strays) {
        String data = "The " + alphabet.label() + " data ";
        return switch (statistic) {
            case DIVERSITY ->
                data + "have " + (above ? "more" : "fewer") + " states at a site than the model gives"
                        + (above ? "" : ", so it may miss hidden changes on deep branches") + ". " + richer(!above);
            case SATURATION ->
                data
                        + (above
                                ? "are more saturated than the model expects, so it may shorten deep branches, or the tree may be wrong. "
                                : "are less saturated than the model expects. ")
                        + richer(above);
            case COMPOSITION ->
                data + "differ in composition among taxa more than the model allows, most in "
                        + String.join(", ", strays)
                        + ". No model here lets it change along the tree: see whether the results hold without those taxa (exclude)"
                        + (alphabet == Alphabet.DNA
                                ? ", or without third codon positions (partitions = \"codon12\")."
                                : ".");
        };
    }

    private String richer(boolean sitesAreNarrower) {
        String bare = notation.replaceAll("\\{[^}]*}", "");
        String next = next(sitesAreNarrower);
        String division = partition.isEmpty()
                ? "partitions by " + (alphabet == Alphabet.DNA ? "codon position" : "gene")
                : "finer partitions";
        return next.equals(bare)
                ? "Try " + division + ", or leave out the fastest genes."
                : "Try " + next + (partition.isEmpty() ? "" : ", first for " + partition)
                        + (alphabet == Alphabet.DNA ? ", and " + division : "") + ".";
    }

    /** The next richer model. Where sites keep to fewer amino acids than it allows, that has more profiles. */
    String next(boolean sitesAreNarrower) {
        String bare = notation.replaceAll("\\{[^}]*}", "");
        String matrix = bare.split("\\+", 2)[0];
        Matcher rates = RATES.matcher(bare);
        Matcher profiles = PROFILES.matcher(bare);
        boolean hasRates = rates.find();
        if (alphabet == Alphabet.PROTEIN && (sitesAreNarrower || matrix.startsWith("LG4"))) {
            if (!profiles.find()) {
                return (matrix.startsWith("LG4") ? "LG" : matrix) + "+C20" + (hasRates ? rates.group() : "+G4");
            }
            if (!profiles.group(1).equals("60") || bare.contains("+PMSF")) {
                return profiles.replaceFirst("+C60").replace("+PMSF", "");
            }
        }
        int free = hasRates && rates.group(1).equals("R") && !rates.group(2).isEmpty()
                ? Integer.parseInt(rates.group(2))
                : 2;
        String richer = hasRates ? rates.replaceFirst("+R" + Math.min(MOST_RATES, free + 2)) : bare + "+G4";
        return alphabet == Alphabet.DNA && !matrix.equals("RJ") ? "GTR" + richer.substring(matrix.length()) : richer;
    }
}
