package org.varve.analysis.fitting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModel;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Prerequisites;

class SiteProfilesTest {
    /**
     * On many taxa a site's rate is all but certain, so a cut mixture holds the tree near the length at which it was cut. The expected
     * profiles are those at the peak of the whole mixture, and the control is those on the lengths of one matrix.
     */
    @Test
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*")
    void theCutsEndWhereTheWholeMixtureDoes(@TempDir Path folder) throws IOException {
        Path luca = Prerequisites.shared("data/luca");
        String fasta = Files.readAllLines(luca.resolve("alignment.phy")).stream()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().split("\\s+", 2))
                .map(row -> ">" + row[0] + "\n"
                        + IntStream.range(0, 140)
                                .mapToObj(site -> "" + row[1].charAt(12 * site))
                                .collect(Collectors.joining())
                        + "\n")
                .collect(Collectors.joining());
        LocalJob job = LocalJob.discovering(folder).with("a.fasta", fasta);
        Model model = job.analysis(luca.resolve("exact.ctl").toString(), SequenceData.Use.EXACT, "alignment=a.fasta")
                .model();
        SitePatterns patterns = model.partitions().get(0).patterns();
        PartitionFits fits = new PartitionFits(patterns, model.topology(), folder, job);
        SiteModel mixture = fits.model("LG+C10+G4");
        Estimate plain = fits.fit(fits.model("LG+G4"), Estimate.first(model.topology()), true);
        List<double[]> expected = at(fits, mixture, fits.fit(mixture, plain, true));
        assertThat(distance(SiteProfiles.fitted(fits, "LG+C10+G4"), expected)).isLessThan(0.01);
        assertThat(distance(at(fits, mixture, plain), expected)).isGreaterThan(0.01);
    }

    private static List<double[]> at(PartitionFits fits, SiteModel mixture, Estimate estimate) {
        try (LikelihoodKernel kernel = fits.open(mixture)) {
            return SiteProfiles.of(
                    fits.patterns(),
                    fits.topology(),
                    estimate.lengths(),
                    mixture.process(estimate.values(mixture)),
                    kernel);
        }
    }

    /** The mean total variation. */
    private static double distance(List<double[]> some, List<double[]> others) {
        return IntStream.range(0, some.size())
                .mapToDouble(site -> MathArrays.distance1(some.get(site), others.get(site)) / 2)
                .average()
                .orElseThrow();
    }
}
