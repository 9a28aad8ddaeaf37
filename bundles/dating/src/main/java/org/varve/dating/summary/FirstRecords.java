package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.statistics.Mixing;
import org.varve.statistics.Sample;
import org.varve.text.Json;

/** Which of a clade's competing fossils is its first record: the mean over draws of w f_k(T)/f(T). */
public final class FirstRecords {
    private FirstRecords() {}

    /** One row per fossil of every mixture, given the column of each calibration's age. */
    public static List<Map<String, Object>> of(
            Draws draws, List<Calibration> calibrations, ToIntFunction<Calibration> columns) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Calibration calibration : calibrations) {
            int column = columns.applyAsInt(calibration);
            for (int k = 0;
                    k < calibration.fossils().size() && calibration.fossils().size() > 1;
                    k++) {
                Density.Part part = calibration.density().parts().get(k);
                double[][] shares = draws.series(row -> part.weight()
                        * Math.exp(part.density().logDensity(row[column])
                                - calibration.density().logDensity(row[column])));
                Sample sample = new Sample(
                        Arrays.stream(shares).flatMapToDouble(Arrays::stream).toArray());
                double ess = Mixing.ofValues(shares).ess();
                Calibration.Fossil fossil = calibration.fossils().get(k);
                rows.add(Json.object(
                        "clade",
                        calibration.label(),
                        "fossil",
                        k + 1,
                        "weight",
                        part.weight(),
                        "probability",
                        sample.mean(),
                        "standard_error",
                        ess > 0 ? sample.sd() / Math.sqrt(ess) : 0.0,
                        "minimum_age",
                        part.density().statedBounds().min(),
                        "source",
                        fossil.location().toString(),
                        "density",
                        fossil.expression()));
            }
        }
        return rows;
    }
}
