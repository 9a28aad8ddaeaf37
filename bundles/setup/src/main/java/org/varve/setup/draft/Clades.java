package org.varve.setup.draft;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** The named clades, the calibrations and the constraints of a draft. */
public final class Clades {
    /** A minimum with no maximum becomes flat up to so many times the oldest such minimum. */
    private static final int OPEN_END = 100;

    private record Row(String name, List<String> taxa, boolean monophyletic, boolean stem, Distribution density) {}

    private final Findings findings;
    private final List<Row> rows = new ArrayList<>();
    private final Map<String, List<String>> named = new LinkedHashMap<>();
    private final Set<String> constraints = new LinkedHashSet<>();
    private final Set<String> taxa = new LinkedHashSet<>();
    private final Set<String> taken = new HashSet<>(Set.of("root"));

    Clades(Findings findings) {
        this.findings = findings;
    }

    /** The tree's taxa, which must be given first. */
    public void addTaxa(Collection<String> names) {
        taxa.addAll(names);
        names.forEach(name -> taken.add(key(name)));
    }

    public Set<String> taxa() {
        return taxa;
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT).replace(' ', '_');
    }

    /** Rows with one name would be competing fossils, and a taxon's name would stand for the clade. */
    private String fresh(String wanted) {
        String plain = wanted.isBlank() ? "clade" : wanted.replaceAll("[^\\p{L}\\p{N}._-]", "_");
        String name = plain;
        for (int copy = 2; !taken.add(key(name)); copy++) {
            name = plain + "_" + copy;
        }
        return name;
    }

    /** Names a clade, so that the results show it. */
    public void name(String name, List<String> members) {
        if (members.size() > 1
                && members.size() < taxa.size()
                && !named.containsValue(members)
                && rows.stream().noneMatch(row -> row.taxa.equals(members))) {
            named.put(fresh(name), members);
        }
    }

    /** Demands, or forbids, that the members are a clade once the floating taxa are pruned. */
    public void constrain(List<String> members, Collection<String> floating, boolean forbidden) {
        if (forbidden || (members.size() > 1 && members.size() + floating.size() < taxa.size())) {
            constraints.add((forbidden ? "not " : "") + "clade(" + listed(members)
                    + (floating.isEmpty() ? "" : ", floating=" + listed(floating)) + ")");
        }
    }

    /** Puts a density on the age of the members' common ancestor, or of its parent. */
    public void calibrate(String name, List<String> members, boolean monophyletic, boolean stem, Distribution density) {
        boolean open = density.isUnboundedAndFlat();
        Optional<String> obstacle = open ? Optional.empty() : density.obstacle(Double.POSITIVE_INFINITY);
        obstacle.ifPresent(
                reason -> findings.change("The calibration of {} is left out: its density is " + reason + ".", name));
        if (obstacle.isPresent() || (open && density.lower() <= 0)) {
            name(name, members);
            if (monophyletic) {
                constrain(members, List.of(), false);
            }
            return;
        }
        if (open) {
            findings.lesserChange(
                    "The calibration of {} is flat above its minimum without end. It now ends at " + OPEN_END
                            + " times the oldest such minimum.",
                    name);
        }
        boolean root = members.size() == taxa.size() && name.equalsIgnoreCase("root") && !hasRootCalibration();
        rows.add(new Row(root ? "root" : fresh(name), root ? List.of() : members, monophyletic, stem, density));
    }

    private boolean isRoot(Row row) {
        return row.taxa.isEmpty() || row.taxa.size() == taxa.size();
    }

    public boolean hasRootCalibration() {
        return rows.stream().anyMatch(this::isRoot);
    }

    public boolean hasInnerCalibration() {
        return !rows.stream().allMatch(this::isRoot);
    }

    public boolean isCalibrated() {
        return !rows.isEmpty();
    }

    /** The oldest minimum that has no maximum. The median of such a calibration would be no scale for default priors. */
    Optional<Double> timeScale() {
        return rows.stream()
                .map(Row::density)
                .filter(Distribution::isUnboundedAndFlat)
                .map(Distribution::lower)
                .max(Double::compare);
    }

    public String table() {
        TextTable table = new TextTable("clade", "taxa", "mrca", "node", "density");
        double end = OPEN_END * timeScale().orElse(0.0);
        for (Row row : rows) {
            boolean whole = row.monophyletic || row.taxa.size() < 2 || isRoot(row);
            table.add(
                    row.name,
                    whole ? listed(row.taxa) : "",
                    whole ? "" : listed(row.taxa),
                    row.stem && !isRoot(row) ? "stem" : "crown",
                    row.density.expression(row.density.isUnboundedAndFlat() ? end : Double.POSITIVE_INFINITY));
        }
        return table.tsv();
    }

    public Map<String, List<String>> named() {
        return named;
    }

    public Set<String> constraints() {
        return constraints;
    }

    private static String listed(Collection<String> names) {
        return names.stream().map(NexusWriter::quote).collect(Collectors.joining(" "));
    }
}
