package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.List;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.statistics.MonteCarlo;

/** Which of a clade's competing fossils is its first record: the mean over draws of w f_k(T)/f(T). */
public final class FirstRecords {
    private FirstRecords() {}

    /** A row of first-records.tsv. */
    public record Row(
            String clade,
            int fossil,
            double weight,
            double probability,
            double standardError,
            double minimumAge,
            String source,
            String density) {}

    /** One row per fossil of every mixture. */
    public static List<Row> of(Draws draws) {
        List<Row> rows = new ArrayList<>();
        for (Calibration calibration : draws.layout.model.calibrations()) {
            int column = draws.layout.age(calibration);
            for (int k = 0;
                    k < calibration.fossils().size() && calibration.fossils().size() > 1;
                    k++) {
                Density.Part part = calibration.density().parts().get(k);
                double[][] shares = draws.series(row -> part.weight()
                        * Math.exp(part.density().logDensity(row[column])
                                - calibration.density().logDensity(row[column])));
                MonteCarlo share = MonteCarlo.of(shares);
                Calibration.Fossil fossil = calibration.fossils().get(k);
                rows.add(new Row(
                        calibration.label(),
                        k + 1,
                        part.weight(),
                        share.mean(),
                        share.standardError(),
                        part.density().statedBounds().min(),
                        fossil.location().toString(),
                        fossil.expression()));
            }
        }
        return rows;
    }
}
