package org.varve.models.substitution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.likelihood.SiteProcess;
import org.varve.domain.FixedModels;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;

class SubstitutionTest {
    private static final LocalJob JOB = LocalJob.discovering(Path.of(""));
    private static final SitePatterns DNA = SitePatterns.of(Alignment.of(
            RandomProblems.taxa(2), Alphabet.DNA, new byte[][] {{1, 1, 1, 2, 15}, {4, 8, 5, 5, 15}}));

    private static SiteProcess process(String notation) {
        return FixedModels.process(FixedModels.siteModel(JOB, notation, DNA));
    }

    /** Expected values from R: 4 * diff(pgamma(qgamma(0:4/4, a), a + 1)). */
    @ParameterizedTest
    @CsvSource({
        "0.02, 4.41360904815e-31, 9.93856403231e-16, 9.50556467329e-07, 3.99999904944",
        "0.5, 0.0333877533836, 0.251915917593, 0.820268481974, 2.89442784705",
        "30, 0.778408939723, 0.931592332093, 1.04939681454, 1.24060191365"
    })
    void gammaCategoriesAreAtTheirMeans(double alpha, double first, double second, double third, double fourth) {
        assertThat(GammaCategories.rates(alpha, 4))
                .containsExactly(new double[] {first, second, third, fourth}, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-80, 1e-4, 0.003, 0.999, 1.001, 5e3, 1e80})
    void gammaCategoriesRiseAndAverageOneForAnyShape(double alpha) {
        double[] rates = GammaCategories.rates(alpha, 8);
        assertThat(rates).isSorted();
        assertThat(rates[0]).isNotNegative();
        assertThat(Arrays.stream(rates).sum()).isCloseTo(8, within(1e-9));
    }

    @Test
    void k80HasKimurasClosedForm() {
        double[] matrix = new double[16];
        process("K80{4}").transitionMatrix(0.3, matrix);
        double transversions = Math.exp(-4 * 0.3 / 6);
        assertThat(matrix[1]).isCloseTo((1 - transversions) / 4, within(1e-14));
        assertThat(matrix[2]).isCloseTo((1 + transversions) / 4 - Math.exp(-2 * 0.3 * 5 / 6) / 2, within(1e-14));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "F84{2}; GTR{1,6,1,1,4.333333333333333}",
                "TN93{2,5}; GTR{1,2,1,1,5}",
                "HKY{3}; GTR{2,6,2,2,6,2}",
                "F81; HKY85{1}"
            })
    void nestedModelsAreSpecialCases(String special, String general) {
        String frequencies = "+F{0.1,0.2,0.3,0.4}";
        assertThat(process(special + frequencies).rateMatrix())
                .containsExactly(process(general + frequencies).rateMatrix(), within(1e-12));
    }

    @Test
    void invariantSitesLeaveTheMeanRateAtOne() {
        assertThat(Arrays.stream(process("JC+I{0.2}+G4{0.7}").rates()).average().orElseThrow())
                .isCloseTo(1.25, within(1e-12));
    }

    @Test
    void ambiguousCharactersAreSharedByFrequency() {
        // Three A, one G and two R: the fixed point gives each R three quarters to A.
        assertThat(process("F81+F").frequencies())
                .containsExactly(new double[] {4.5 / 8, 1 / 8.0, 1.5 / 8, 1 / 8.0}, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "HKX; Did you mean 'HKY'?",
                "HKY{5}+H4; +H4",
                "JC+R4; no value for rate_weights, free_rates",
                "JC+R2{0.5,1}; takes 4",
                "JC+G4+R2; both +G4 and +R2",
                "Q.pfan; Did you mean 'Q.pfam'?",
                "NQ.pfam; reversible",
                "JC+C25; Did you mean '+C20'?",
                "JC+C20; lacks an amino-acid matrix",
                "JC+PMSF; no mixture",
                "JC*G4; star",
                "HKY{1,2}; takes 1",
                "LG; protein",
                "JC+G4; no value for alpha",
                "JC+I{1}; below 1",
                "F81+F{0.5,0.5,0.5,0.5}; sum to 1",
                "JC+G1{1}; from 2",
                "JC+; not a substitution model",
                "JC+G4{1}+G8{1}; one each"
            })
    void namesTheFaultInANotation(String notation, String message) {
        assertThatThrownBy(() -> process(notation))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
