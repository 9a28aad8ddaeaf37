package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Draw;
import org.varve.domain.NodeNames;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.ParameterSpace;

/** The logs of the few quantities in which peaks on one topology differ: the calibrated ages, the root's, and, where several clocks may disagree, every age and each clock's spread. */
final class Landmarks {
    private final List<String> names = new ArrayList<>();
    private final List<ToDoubleFunction<Draw>> readers = new ArrayList<>();

    /** It reads draws of all taxa, though the model may be a core. */
    Landmarks(Model core) {
        Model model = Embedding.wholeOf(core);
        if (model.isDated()) {
            add("the root", draw -> draw.ages()[draw.topology().root()]);
        }
        // The core's come first, in their order.
        List<String> own = core.calibrations().stream().map(Calibration::label).toList();
        model.calibrations().stream()
                .sorted(Comparator.comparing(calibration -> !own.contains(calibration.label())))
                .forEach(calibration -> add(
                        calibration.label(),
                        draw -> model.hasFixedNodes()
                                ? draw.ages()[model.chronology().node(calibration)]
                                : draw.age(calibration.ancestor())));
        BitSet living = model.tipTable().living(model.tips());
        if (living.cardinality() > 1 && living.cardinality() < model.tips()) {
            add("the living taxa's root", draw -> draw.age(new Ancestor(living, false)));
        }
        Clocks clocks = model.clocks();
        ParameterSpace space = new ParameterSpace(model.parameters());
        for (ModelParameter spread :
                clocks == null || clocks.count() < 2 ? List.<ModelParameter>of() : clocks.parameters()) {
            for (int clock = 0; spread.isFree() && clock < spread.size(); clock++) {
                int value = space.firstValue(space.indexOf(spread)) + clock;
                add(spread.columns().get(clock), draw -> draw.values()[value]);
            }
        }
        if (model.hasFixedNodes() && model.clockCount() > 1) {
            NodeNames labels = new NodeNames(model.chronology());
            IntStream.range(model.tips(), model.topology().root())
                    .forEach(node -> add(labels.label(node), draw -> draw.ages()[node]));
        }
    }

    private void add(String name, ToDoubleFunction<Draw> reader) {
        names.add(name);
        readers.add(reader);
    }

    int count() {
        return names.size();
    }

    String name(int mark) {
        return names.get(mark);
    }

    /** The landmark of a calibration. */
    static int ofCalibration(int index) {
        return 1 + index;
    }

    double[] of(Draw draw) {
        return readers.stream()
                .mapToDouble(reader -> Math.log(reader.applyAsDouble(draw)))
                .toArray();
    }
}
