package org.varve.inference.likelihood;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;

/** Which partitions have each substitution parameter. One that several have is linked. */
public final class Links {
    private final Model model;
    private final Map<String, List<Integer>> holders = new HashMap<>();

    public Links(Model model) {
        this.model = model;
        for (int partition = 0; partition < model.partitions().size(); partition++) {
            for (ModelParameter parameter :
                    model.partitions().get(partition).model().parameters()) {
                holders.computeIfAbsent(parameter.name(), name -> new ArrayList<>())
                        .add(partition);
            }
        }
    }

    public List<Integer> holders(ModelParameter parameter) {
        return requireNonNull(holders.get(parameter.name()));
    }

    public boolean isLinked(ModelParameter parameter) {
        return holders(parameter).size() > 1;
    }

    /** Whether a partition is the first to have a parameter, and so the one that moves it. */
    public boolean leads(int partition, ModelParameter parameter) {
        return holders(parameter).get(0) == partition;
    }

    /** All that a move of some parameters can change. */
    public Reach reach(List<ModelParameter> moved) {
        List<Integer> reached = moved.stream()
                .flatMap(parameter -> holders(parameter).stream())
                .distinct()
                .toList();
        List<Integer> clocks = reached.stream()
                .map(partition -> model.partitions().get(partition).clock())
                .distinct()
                .toList();
        return reached.size() == 1
                ? Reach.ofPartition(model, reached.get(0))
                : clocks.size() == 1 ? Reach.ofClock(clocks.get(0)) : Reach.ALL;
    }
}
