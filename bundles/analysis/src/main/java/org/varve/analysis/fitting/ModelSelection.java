package org.varve.analysis.fitting;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SiteModel;
import org.varve.phylo.Alphabet;

/**
 * Chooses a partition's model by BIC, among ModelFinder's. The matrices are compared under +G4, and the best of them under
 * other rates, on lengths that keep their proportions. The leaders then have every length fitted.
 */
final class ModelSelection {
    private static final List<String> EQUAL =
            List.of("JC", "K80", "TNe", "K3P", "TPM2", "TPM3", "TIMe", "TIM2e", "TIM3e", "TVMe", "SYM");
    private static final List<String> UNEQUAL =
            List.of("F81", "HKY", "TN93", "K3Pu", "TPM2u", "TPM3u", "TIM", "TIM2", "TIM3", "TVM", "GTR");
    private static final List<String> PROTEIN = List.of(
            "LG",
            "WAG",
            "JTT",
            "Q.pfam",
            "Q.bird",
            "Q.mammal",
            "Q.insect",
            "Q.plant",
            "Q.yeast",
            "JTTDCMut",
            "DCMut",
            "VT",
            "PMB",
            "Blosum62",
            "Dayhoff",
            "mtREV",
            "mtART",
            "mtZOA",
            "mtMet",
            "mtVer",
            "mtInv",
            "mtMAM",
            "FLAVI",
            "HIVb",
            "HIVw",
            "FLU",
            "rtREV",
            "cpREV");

    /** A model this far behind in BIC, before its lengths or rates are fitted, is not followed up. */
    private static final double MARGIN = 10;

    private static final int FINALISTS = 4;
    private static final int SCREENED = 6;
    private static final int MOST_FREE_RATES = 10;

    /** The matrix's part of a notation, and the rates'. BIC leaves out the lengths, which all models have. */
    record Candidate(String matrix, String rates, Estimate estimate, double bic) {
        String notation() {
            return matrix + rates;
        }
    }

    private final PartitionFits fits;
    private final Map<String, Candidate> tried = new LinkedHashMap<>();

    ModelSelection(PartitionFits fits) {
        this.fits = fits;
    }

    /** The leaders, best first. */
    List<Candidate> run() {
        Estimate first = Estimate.first(fits.topology());
        if (fits.patterns().alphabet() == Alphabet.DNA) {
            compareNucleotides(fit("GTR+F", "+G4", first, true));
        } else {
            compareProteins(fit("LG", "+G4", first, true));
        }
        // Without its gamma rates another matrix may lead, so the second is tried under the best rates too.
        List<Candidate> matrices = leaders(FINALISTS, MARGIN);
        compareRates(fit(matrices.get(0).matrix(), "+G4", matrices.get(0).estimate(), true));
        Candidate best = leaders(1, 0).get(0);
        matrices.stream().skip(1).forEach(other -> fit(other.matrix(), best.rates(), best.estimate(), false));
        Set<String> refitted = new HashSet<>();
        List<Candidate> leaders = leaders(FINALISTS, 3 * MARGIN);
        for (Candidate leader : leaders) {
            refitted.add(fit(leader.matrix(), leader.rates(), leader.estimate(), true)
                    .notation());
        }
        return leaders(tried.size(), Double.POSITIVE_INFINITY).stream()
                .filter(candidate -> refitted.contains(candidate.notation()))
                .toList();
    }

    private void compareNucleotides(Candidate general) {
        double equal = fit("SYM", "+G4", general.estimate(), false).bic();
        for (int k = 0; k < EQUAL.size() - 1; k++) {
            if (equal < general.bic() + 3 * MARGIN) {
                fit(EQUAL.get(k), "+G4", general.estimate(), false);
            }
            if (general.bic() < equal + 3 * MARGIN) {
                fit(UNEQUAL.get(k) + "+F", "+G4", general.estimate(), false);
            }
        }
    }

    /** No matrix has a parameter, so one likelihood each tells which are worth fitting. */
    private void compareProteins(Candidate usual) {
        List<Candidate> screened = new ArrayList<>();
        try (LikelihoodKernel kernel = fits.open(fits.model(usual.notation()))) {
            for (String matrix : PROTEIN.stream()
                    .flatMap(name -> Stream.of(name, name + "+F"))
                    .toList()) {
                fits.job().proceed();
                SiteModel model = fits.model(matrix + "+G4");
                Estimate estimate = usual.estimate();
                screened.add(new Candidate(
                        matrix,
                        "+G4",
                        estimate,
                        bic(
                                model,
                                kernel.logLikelihood(
                                        fits.topology(), estimate.lengths(), model.process(estimate.values(model))))));
            }
        }
        screened.stream()
                .sorted(Comparator.comparingDouble(Candidate::bic))
                .limit(SCREENED)
                .forEach(candidate -> fit(candidate.matrix(), "+G4", candidate.estimate(), false));
    }

    /** Free rates are added for as long as that helps. */
    private void compareRates(Candidate gamma) {
        Stream.of("", "+I", "+I+G4").forEach(rates -> fit(gamma.matrix(), rates, gamma.estimate(), false));
        double last = Double.POSITIVE_INFINITY;
        for (int count = 2; count <= MOST_FREE_RATES; count++) {
            double bic =
                    fit(gamma.matrix(), "+R" + count, gamma.estimate(), false).bic();
            if (bic >= last) {
                return;
            }
            last = bic;
        }
    }

    private List<Candidate> leaders(int most, double margin) {
        List<Candidate> sorted = tried.values().stream()
                .sorted(Comparator.comparingDouble(Candidate::bic))
                .toList();
        return sorted.stream()
                .limit(most)
                .filter(candidate -> candidate.bic() <= sorted.get(0).bic() + margin)
                .toList();
    }

    private Candidate fit(String matrix, String rates, Estimate start, boolean eachLength) {
        SiteModel model = fits.model(matrix + rates);
        Estimate estimate = fits.fit(model, start, eachLength);
        return requireNonNull(tried.merge(
                model.notation(),
                new Candidate(matrix, rates, estimate, bic(model, estimate.logLikelihood())),
                (earlier, later) -> later.bic() < earlier.bic() ? later : earlier));
    }

    /** Counted frequencies count as parameters. */
    private double bic(SiteModel model, double logLikelihood) {
        int count = model.parameters().stream()
                        .filter(ModelParameter::isFree)
                        .mapToInt(parameter -> parameter.size() - (parameter.domain() == Domain.SIMPLEX ? 1 : 0))
                        .sum()
                + (model.notation().contains("+F") ? fits.patterns().alphabet().states() - 1 : 0);
        return count * Math.log((double) fits.patterns().sites()) - 2 * logLikelihood;
    }
}
