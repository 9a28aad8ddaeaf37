package org.varve.setup.beast;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Quantity;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * The dates of a BEAST 2 tree's tips. BEAST measures heights from the youngest tip, and puts its calibrations on dates,
 * which may run either way. A tip's age is estimated if an operator moves it.
 */
final class TipDates {
    private final Draft draft;
    private final Map<String, Double> dates = new LinkedHashMap<>();
    private final Map<String, List<Distribution>> priors = new HashMap<>();
    private boolean forward;
    /** The date of the age 0. */
    private double present;

    TipDates(Draft draft) {
        this.draft = draft;
    }

    /** Reads a trait, if it is one of dates. {@code offset} is the youngest tip's age. */
    void read(Element trait, double offset) {
        String name = trait.setting("traitname").orElse("");
        if (!name.matches("date.*|age") || trait.value().isEmpty()) {
            return;
        }
        forward = name.matches("date|date-forward");
        for (String pair : trait.value().split(",", 0)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2) {
                dates.put(sides[0].strip(), date(sides[1].strip(), trait));
            } else if (!pair.isBlank()) {
                throw trait.location.error(
                        "The dates hold " + Spelling.quote(pair.strip()) + ".",
                        "Write each as taxon=date, with commas between.");
            }
        }
        if (dates.isEmpty()) {
            return;
        }
        double youngest = forward ? Collections.max(dates.values()) : Collections.min(dates.values());
        present = forward ? youngest + offset : youngest - offset;
        if (forward) {
            draft.findings.note(
                    "Ages count back from the date " + Distribution.number(present) + ", in the file's unit of time.");
        } else if (offset == 0 && Math.abs(present) > 1e-6 * youngest) {
            draft.findings.change(
                    "As in BEAST, the tree ends with its youngest tip. So every age in the analysis and its results is "
                            + Distribution.number(present) + " less than the file's.");
        }
    }

    /** A number, or a day as a decimal year. */
    private static double date(String text, Element trait) {
        if (Numbers.isNumber(text)) {
            return Numbers.parse(text);
        }
        String format = trait.peek("dateFormat").isEmpty() ? "yyyy-M-d" : trait.peek("dateFormat");
        try {
            LocalDate day = LocalDate.parse(
                    text,
                    DateTimeFormatter.ofPattern(
                            format.replace("dd", "d").replaceAll("(?<!M)MM(?!M)", "M"), Locale.ROOT));
            return day.getYear() + (day.getDayOfYear() - 1.0) / day.lengthOfYear();
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw trait.location.error(
                    "The date " + Spelling.quote(text) + " is no number, and no day of the form "
                            + Spelling.quote(format) + ".",
                    "Write the dates as decimal years.");
        }
    }

    boolean isEmpty() {
        return dates.isEmpty();
    }

    /** A density on a date, as one on the age. */
    Distribution onAge(Distribution onDate) {
        return (forward ? onDate.negated().shifted(present) : onDate.shifted(-present));
    }

    void addPrior(String taxon, Distribution onDate) {
        priors.computeIfAbsent(taxon, any -> new ArrayList<>()).add(onAge(onDate));
    }

    /** {@code movers} are the operators on tips' dates, and {@code members} lists a set of taxa. */
    void carry(List<Element> movers, Function<Element, List<String>> members) {
        Set<String> moved = new HashSet<>();
        for (Element mover : movers) {
            Collection<String> taxa = mover.peekInputs("taxonset").stream()
                    .findFirst()
                    .<Collection<String>>map(members)
                    .orElse(draft.clades.taxa());
            // The sampled-ancestor package's operator leaves a tip of today where it is.
            taxa.stream()
                    .filter(taxon -> age(taxon) > 0 || !mover.is("SampledNode.*"))
                    .forEach(moved::add);
            Set<String> ranged = new HashSet<>();
            for (Element range : mover.peekInputs("samplingDates")) {
                String taxon = range.peekInputs("taxon").stream()
                        .findFirst()
                        .map(Element::id)
                        .orElse(range.peek("taxon"));
                if (ranged.add(taxon)) {
                    priors.computeIfAbsent(taxon, any -> new ArrayList<>())
                            .add(Distribution.uniform(
                                    range.number("lower", 0), range.number("upper", Double.POSITIVE_INFINITY)));
                } else {
                    draft.findings.note(
                            "The tips {} have several samplingDates. As in BEAST, only the first counts.", taxon);
                }
            }
        }
        for (String taxon : draft.clades.taxa()) {
            Quantity age = new Quantity(taxon, List.of(age(taxon)), moved.contains(taxon));
            priors.getOrDefault(taxon, List.of()).forEach(age::addPrior);
            if (priors.containsKey(taxon) && !age.isEstimated()) {
                draft.findings.note(
                        "No operator moves the tips {}, so their ages are fixed and their priors have no effect.",
                        taxon);
            }
            draft.tips.add(taxon, age);
        }
    }

    private double age(String taxon) {
        Double date = dates.get(taxon);
        return date == null ? 0 : Math.abs(date - present);
    }
}
