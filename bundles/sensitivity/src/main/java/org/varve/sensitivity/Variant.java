package org.varve.sensitivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Calibration;
import org.varve.runs.AnalysisOptions;
import org.varve.text.Spelling;

/** One change to an analysis. */
record Variant(String name, Map<String, List<String>> settings) {
    static final Parameter<String> VARY = Parameter.repeated(
            "vary",
            "KEY=A,B",
            "A setting and its other values, each of which gets a run: clock=strict,autocorrelated, tree=other.nwk, sampling=x0.5,x2, or without=CLADE,CLADE#2,TIP (or without=each) to leave fossils out. A semicolon joins fossils that are left out together.");

    static List<Variant> parse(Arguments arguments, Analysis baseline) {
        arguments.require(VARY);
        List<Variant> variants = new ArrayList<>();
        for (String option : arguments.all(VARY)) {
            Map.Entry<String, String> entry = AnalysisOptions.keyAndValue(option, VARY);
            String key = entry.getKey();
            boolean without = key.equals(AnalysisRequest.WITHOUT);
            List<String> values = without && entry.getValue().equals("each")
                    ? Stream.concat(
                                    baseline.model().dispensableCalibrations().stream()
                                            .map(Calibration::clade),
                                    baseline.model().tipTable().fossils().stream()
                                            .map(tip -> baseline.model().taxa().name(tip.taxon())))
                            .distinct()
                            .toList()
                    : split(entry.getValue());
            for (String value : values) {
                variants.add(new Variant(
                        key.replaceFirst("^(?:model|cladeage)\\.", "") + "=" + value,
                        without
                                ? AnalysisOptions.without(
                                        baseline,
                                        Arrays.stream(value.split(";", -1))
                                                .map(String::strip)
                                                .toList())
                                : Map.of(key, items(value))));
            }
        }
        return variants.stream().distinct().toList();
    }

    /** A value in square brackets is a list, as in TOML. */
    private static List<String> items(String value) {
        return value.startsWith("[") && value.endsWith("]")
                ? split(value.substring(1, value.length() - 1))
                : List.of(value);
    }

    /** Splits at the commas that are outside all brackets. */
    private static List<String> split(String list) {
        List<String> values = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
            if (c == ',' && depth == 0) {
                values.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (depth != 0 || values.contains("")) {
            throw VARY.location()
                    .error(
                            Spelling.quote(list) + " has an empty value or an unclosed bracket.",
                            "Write it like clock=strict,autocorrelated.");
        }
        return values;
    }
}
