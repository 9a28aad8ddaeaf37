package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.model.AnalysisRequest;
import org.varve.domain.CladeNames;
import org.varve.phylo.Taxa;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The fossil tips that an analysis leaves out by {@code without}, or turns into node calibrations by {@code as_nodes}. */
final class TipEdits {
    /** A fossil, and the living taxa from whose common ancestor it descends. */
    private record Minimum(TipRow fossil, BitSet taxa) {
        double age() {
            return fossil.age().range().min();
        }
    }

    private final Settings settings;
    private final List<TipRow> fossils;
    private final Optional<Setting> asNodes;
    private final Optional<Setting> origin;

    /** Excludes those tips in the settings. For node dating, it also takes out what only the fossilized prior has. */
    TipEdits(Settings settings, List<TipRow> tips) {
        this.settings = settings;
        fossils = tips.stream().filter(tip -> tip.age().range().max() > 0).toList();
        asNodes = settings.find(AnalysisRequest.AS_NODES);
        origin = settings.find(Settings.ORIGIN);
        Taxa named = new Taxa(fossils.stream().map(TipRow::taxon).toList());
        List<String> gone = Stream.concat(
                        asNodes.isPresent() ? named.names().stream() : Stream.of(),
                        values(AnalysisRequest.WITHOUT).filter(name -> named.indexOf(name) >= 0))
                .toList();
        if (!gone.isEmpty()) {
            settings.replace(
                    Settings.EXCLUDE,
                    Stream.concat(values(Settings.EXCLUDE), gone.stream()).toList());
        }
        if (asNodes.isPresent()) {
            settings.replace("model.tree_prior", List.of("birth-death"));
            settings.remove(key -> key.equals(Settings.EPOCHS)
                    || key.matches(
                            "priors\\.(?:origin|fossil_proportion(?:_\\d+)?|(?:diversification|turnover)_\\d+)"));
        }
    }

    private Stream<String> values(String key) {
        return settings.find(key).stream().flatMap(setting -> setting.values().stream());
    }

    /** The calibration table's rows, with those that stand for the fossils. {@code all} are the taxa that the sets are of. */
    List<FossilRow> rows(List<FossilRow> table, Taxa all, CladeNames names, DensityBuilder densities, Job job) {
        if (asNodes.isEmpty()) {
            return table;
        }
        Location at = asNodes.get().location();
        BitSet extinct = all.among(fossils.stream().map(TipRow::taxon).toList());
        BitSet absent = names.members(values(Settings.EXCLUDE).toList(), "The key exclude");
        List<Minimum> minima = asNodes.get().values().stream()
                .filter(value -> !value.isBlank())
                .map(value -> at.blame(() -> minimum(value, names, absent)))
                .sorted(Comparator.comparingDouble((Minimum one) -> -one.age())
                        .thenComparing(one -> one.taxa.cardinality()))
                .toList();
        // The root of all the taxa is that of the living ones only if every fossil descends from those.
        boolean sameRoot = minima.size() >= fossils.size();
        List<FossilRow> rows = new ArrayList<>();
        double maximum = origin.map(prior -> prior.parse(text -> Numbers.isNumber(text.strip())
                        ? Numbers.parsePositive(text)
                        : densities.build(text).bounds().max()))
                .orElse(Double.POSITIVE_INFINITY);
        for (FossilRow row : table) {
            if (row.taxa().isEmpty() && !sameRoot) {
                maximum = Math.min(maximum, row.density().bounds().max());
            } else if (row.taxa().intersects(extinct)) {
                job.notice(row.location() + ": the calibration " + row.label()
                        + " is not used in node dating, since fossils delimit its node.");
            } else {
                rows.add(row);
            }
        }
        double rootMinimum = 0;
        List<Minimum> used = new ArrayList<>();
        for (Minimum one : minima) {
            // A minimum adds nothing to one as old on the same node or below it.
            if (one.age() > 0
                    && used.stream().noneMatch(older -> older.taxa.stream().allMatch(one.taxa::get))) {
                used.add(one);
                if (Double.isFinite(maximum) && one.taxa.cardinality() == all.size() - absent.cardinality()) {
                    rootMinimum = one.age();
                } else {
                    rows.add(row(
                            one.fossil.taxon(),
                            one.taxa,
                            densities.build("L(" + Numbers.exact(one.age()) + ", 0.1, 1, 0)"),
                            one.fossil.location()));
                }
            }
        }
        if (Double.isFinite(maximum)) {
            String bounds = rootMinimum > 0
                    ? "B(" + Numbers.exact(new double[] {rootMinimum, maximum}) + ", 0, 0.025)"
                    : "U(" + Numbers.exact(maximum) + ")";
            rows.add(row("root", new BitSet(), at.blame(() -> densities.build(bounds)), at));
        }
        return rows;
    }

    private static FossilRow row(String name, BitSet taxa, DensityBuilder.Built density, Location at) {
        return new FossilRow(name, taxa, false, false, Double.NaN, density, at, Map.of());
    }

    private Minimum minimum(String value, CladeNames names, BitSet absent) {
        TipRow fossil = fossils.stream()
                .filter(tip -> Taxa.key(value).startsWith(Taxa.key(tip.taxon()) + "="))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        Spelling.quote(value) + " does not begin with a fossil of the table of tips.",
                        "Write FOSSIL=TAXA, with the living taxa from whose common ancestor it descends."));
        BitSet taxa = names.resolve(
                value.substring(fossil.taxon().length() + 1), "The node of " + Spelling.quote(fossil.taxon()));
        taxa.andNot(absent);
        if (taxa.cardinality() < 2) {
            throw new InputException(
                    "The node of " + Spelling.quote(fossil.taxon()) + " has fewer than two living taxa.",
                    "Name one from each side of it.");
        }
        return new Minimum(fossil, taxa);
    }
}
