package org.varve.cladeage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** The CladeAge density of a clade's stem age, given its first fossil (Matschiner et al. 2017, 2020). */
@Component
public final class CladeAgeFamily implements DensityFamily {
    /** An analysis has many fossils and one set of rates, so the last tables are kept. */
    private volatile @Nullable RateAverages latest;

    @Override
    public String name() {
        return "cladeage";
    }

    @Override
    public String description() {
        return "The stem age of a clade with this first fossil, under these rates per lineage per Myr. Each is a number or a range.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Matschiner et al. 2017", "Systematic Biology 66: 3–22"));
    }

    @Override
    public List<DensityParameter> parameters() {
        return Stream.of("fossil", "diversification", "turnover", "sampling")
                .map(DensityParameter::range)
                .toList();
    }

    @Override
    public boolean isForStems() {
        return true;
    }

    @Override
    public Optional<String> caveat() {
        return Optional.of(
                "CladeAge assumes that every clade with a fossil record is calibrated by its first fossil, and that each such clade's sister is in the tree. Otherwise its ages can be biased.");
    }

    @Override
    public Density create(DensityArguments arguments) {
        for (DensityParameter parameter : parameters()) {
            if (arguments.range(parameter.name()).min() < 0) {
                throw new InputException(
                        "CladeAge's " + parameter.name() + " is below 0.", "Give a value or a range of 0 or more.");
            }
        }
        if (arguments.range("turnover").max() >= 1) {
            throw new InputException(
                    "CladeAge's turnover reaches 1.",
                    "Turnover is the death rate over the birth rate: give it below 1.");
        }
        if (arguments.range("sampling").max() == 0) {
            throw new InputException(
                    "CladeAge's sampling rate is 0, so there could be no fossil.", "Give a positive rate.");
        }
        List<Range> rates =
                List.of(arguments.range("diversification"), arguments.range("turnover"), arguments.range("sampling"));
        RateAverages averages = latest;
        if (averages == null || !averages.ranges.equals(rates)) {
            averages = new RateAverages(rates);
            latest = averages;
        }
        return new CladeAgeDensity(arguments.range("fossil"), averages);
    }
}
