package org.varve.dating.summary;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;

/**
 * A node that has a name in every topology of a model.
 *
 * @param label with " (stem)" after a stem's name; empty if the name is only that of two of its tips
 */
public record Mark(String label, Ancestor node, List<Calibration> calibrations) {
    /** Where the topology is inferred: the calibrated nodes, the root and the user's clades, by their names in a trace. */
    static Map<String, Mark> of(Analysis analysis) {
        Model model = analysis.model();
        Map<String, Mark> marks = new LinkedHashMap<>();
        List<Calibration> calibrations = model.calibrations();
        // A crown keeps its bare name; a stem takes it only if no crown is calibrated under it.
        IntStream.range(0, calibrations.size())
                .boxed()
                .sorted(Comparator.comparing(i -> calibrations.get(i).stem()))
                .forEach(i -> {
                    Calibration calibration = calibrations.get(i);
                    String name = marks.containsKey(calibration.clade()) ? calibration.label() : calibration.clade();
                    marks.put(
                            marks.containsKey(name) ? name + " " + (i + 1) : name,
                            new Mark(calibration.label(), calibration.ancestor(), List.of(calibration)));
                });
        marks.putIfAbsent(
                "root",
                new Mark("root", Ancestor.of(model.topology(), model.topology().root()), List.of()));
        analysis.clades().forEach((name, taxa) -> {
            Mark mark = new Mark(name, new Ancestor(taxa, false), List.of());
            Mark earlier = taxa.cardinality() < 2 ? null : marks.putIfAbsent(name, mark);
            if (earlier != null && !earlier.node.equals(mark.node)) {
                marks.put(name + " (crown)", mark);
            }
        });
        return marks;
    }
}
