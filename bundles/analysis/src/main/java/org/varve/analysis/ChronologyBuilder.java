package org.varve.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.analysis.expression.Call;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.RelativeAge;
import org.varve.api.model.Tips;
import org.varve.domain.AgeBounds;
import org.varve.domain.CladeNames;
import org.varve.phylo.Topology;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Builds the prior on ages from a labelled tree, a table's rows and the settings. */
final class ChronologyBuilder {
    private final Settings settings;
    private final LabelledTree tree;
    private final Topology topology;
    private final Tips tips;
    private final DensityBuilder densities;
    private final Job job;
    private final List<Calibration> calibrations = new ArrayList<>();
    private final List<List<Ancestor>> ties = new ArrayList<>();

    ChronologyBuilder(
            Settings settings, LabelledTree tree, List<FossilRow> rows, Tips tips, DensityBuilder densities, Job job) {
        this.settings = settings;
        this.tips = tips;
        this.tree = tree;
        this.densities = densities;
        this.job = job;
        topology = tree.topology;
        List<FossilRow> kept = new ArrayList<>(rows);
        calibrations.addAll(tree.calibrations);
        settings.find(AnalysisRequest.WITHOUT).ifPresent(without -> leaveOut(without, rows, kept));
        calibrations.addAll(new CalibrationPlacer(topology, densities).place(kept));
        tieNodes();
        settings.find(Settings.ROOT_AGE).ifPresent(this::applyRootAge);
        settings.find(AnalysisRequest.ONLY).ifPresent(this::keepOnly);
        if (settings.has(Settings.TIP_DATES) && calibrations.removeIf(calibration -> !isRoot(calibration))) {
            job.notice("With TipDate, MCMCTree uses no calibration but the root's, and so the others are left out.");
        }
        if (!tree.isExample) {
            reportDoubles();
        }
        if (calibrations.isEmpty() && tips.fossils().isEmpty() && !settings.has(Settings.ORIGIN)) {
            requireRate();
        }
    }

    /** Without a fossil, only a rate that the user states can turn lengths into ages. */
    private void requireRate() {
        if (settings.has(Settings.CONTROL_FILE)) {
            throw unboundedRoot(false);
        }
        Setting rate = settings.find(Settings.CLOCK_RATE)
                .orElseThrow(
                        () -> settings.location()
                                .error(
                                        "The analysis has no calibration, so nothing sets its time scale.",
                                        "Give a table with calibrations = \"FILE\" or --calibrations, or a known rate as priors.clock_rate."));
        job.notice("The analysis has no calibration, so its ages rest on clock_rate = " + rate.text()
                + " substitutions per site per Myr, along one lineage.");
    }

    private int node(Calibration calibration) {
        return calibration.ancestor().in(topology);
    }

    /** One example of many topologies may put any common ancestor at its root. */
    private boolean isRoot(Calibration calibration) {
        return tree.isExample
                ? calibration.ancestor().isAlwaysRoot(topology.tips())
                : node(calibration) == topology.root();
    }

    private void leaveOut(Setting without, List<FossilRow> rows, List<FossilRow> kept) {
        for (String name : without.values()) {
            if (settings.get(Settings.EXCLUDE, "").values().contains(name)) {
                // It is a tip, and is gone already.
                continue;
            }
            String clade = name.replaceFirst("#\\d{1,6}$", "");
            List<FossilRow> own =
                    rows.stream().filter(row -> row.clade().equals(clade)).toList();
            if (clade.equals(name)
                    && (!own.isEmpty()
                            || calibrations.stream()
                                    .anyMatch(calibration -> calibration.clade().equals(name)))) {
                kept.removeAll(own);
                calibrations.removeIf(calibration -> calibration.clade().equals(name));
            } else if (!own.isEmpty()) {
                kept.remove(own.get(without.location().blame(() ->
                                (int) Numbers.parseWhole(name.substring(clade.length() + 1), 1, own.size()))
                        - 1));
            } else {
                List<String> known = Stream.concat(
                                rows.stream().map(FossilRow::clade),
                                calibrations.stream().map(Calibration::clade))
                        .distinct()
                        .toList();
                throw without.location()
                        .error(
                                "There is no calibration named " + Spelling.quote(clade) + " to leave out.",
                                Spelling.suggest(clade, known));
            }
        }
    }

    private void keepOnly(Setting only) {
        if (calibrations.isEmpty()) {
            requireRate();
        }
        String label = only.text();
        List<Calibration> all = List.copyOf(calibrations);
        double scale = timeScale();
        calibrations.removeIf(calibration -> !calibration.label().equals(label));
        if (label.isEmpty()) {
            calibrations.add(tree.calibration(
                    "root",
                    topology.root(),
                    "uniform(" + Numbers.exact(new double[] {0.99 * scale, 1.01 * scale}) + ")",
                    only.location()));
        } else if (calibrations.isEmpty()) {
            throw only.location()
                    .error(
                            "There is no calibration named " + Spelling.quote(label) + " to keep.",
                            Spelling.suggest(
                                    label, all.stream().map(Calibration::label).toList()));
        } else if (!isRoot(calibrations.get(0))
                || Double.isInfinite(calibrations.get(0).bounds().max())) {
            all.stream()
                    .filter(calibration -> isRoot(calibration)
                            && Double.isFinite(calibration.bounds().max()))
                    .min(Comparator.comparingDouble(
                            calibration -> calibration.bounds().max()))
                    .ifPresent(root -> calibrations.add(tree.calibration(
                            root.clade(),
                            topology.root(),
                            "U(" + Numbers.exact(root.bounds().max()) + ")",
                            root.location())));
        }
    }

    private void tieNodes() {
        if (tree.ties.isEmpty()) {
            return;
        }
        if (settings.get(Settings.TIES, "1").text().equals("0")) {
            job.notice("The tree's # labels tie no nodes, since duplication = 0.");
            return;
        }
        int[] owners = IntStream.range(0, topology.nodes()).toArray();
        tree.ties.forEach((label, nodes) -> {
            if (nodes.size() < 2) {
                throw tree.location.error(
                        "Only the clade " + tree.describe(nodes.get(0)) + " has the label #" + label + ".",
                        "Give the label to every node that shares that age, or remove it.");
            }
            nodes.forEach(node -> owners[node] = Collections.max(nodes));
            ties.add(nodes.stream().map(node -> Ancestor.of(topology, node)).toList());
        });
        job.notice("Nodes with the same label share one age: "
                + Spelling.list(tree.ties.entrySet().stream()
                        .map(tie -> "#" + tie.getKey() + " (" + tie.getValue().size() + " nodes)")
                        .toList())
                + ".");
        // A calibration that is repeated on tied nodes is one fossil, and counts once.
        Map<Integer, Calibration> ofOwner = new HashMap<>();
        for (Calibration calibration : tree.calibrations) {
            Calibration earlier = calibrations.contains(calibration)
                    ? ofOwner.putIfAbsent(owners[node(calibration)], calibration)
                    : null;
            if (earlier != null && !earlier.expression().equals(calibration.expression())) {
                throw calibration
                        .location()
                        .error(
                                "The tied clades " + tree.describe(node(earlier)) + " and "
                                        + tree.describe(node(calibration)) + " have different calibrations.",
                                "Calibrate one of them, or both alike.");
            }
            if (earlier != null) {
                calibrations.remove(calibration);
            }
        }
    }

    /** RootAge calibrates a root that has no calibration, and supplies the maximum for one that has only a minimum. */
    private void applyRootAge(Setting rootAge) {
        String notation = rootAge.text().replaceAll("['\"]", "").strip();
        Calibration given = tree.calibration("root", topology.root(), notation, rootAge.location());
        Optional<Calibration> own = calibrations.stream()
                .filter(calibration -> node(calibration) == topology.root())
                .findFirst();
        if (own.isEmpty()) {
            calibrations.add(given);
        } else if (Call.parse(own.get().expression()).name().equals("L")) {
            Map<String, Range> minimum = Call.parse(own.get().expression()).bind(List.of("min", "p", "c", "left"));
            Map<String, Range> maximum = Call.parse(given.expression())
                    .bind(List.of("min", "max", "left", "right", "p", "c", "shape", "rate"));
            if (!maximum.containsKey("right")) {
                throw rootAge.location()
                        .error("RootAge must give the maximum that the root's minimum lacks.", "Write it like '<1.0'.");
            }
            String joined = Stream.of(minimum.get("min"), maximum.get("max"), minimum.get("left"), maximum.get("right"))
                    .map(value -> Call.text(requireNonNull(value)))
                    .collect(Collectors.joining(", ", "B(", ")"));
            calibrations.set(
                    calibrations.indexOf(own.get()),
                    tree.calibration(own.get().clade(), topology.root(), joined, rootAge.location()));
            job.notice("The root's minimum and RootAge's maximum are joined as " + joined + ", as in MCMCTree.");
        } else {
            job.notice("RootAge is not used, since the tree calibrates the root.");
        }
    }

    /** Two sisters' stems on one node are usual; two crowns on one node may be one fossil entered twice. */
    private void reportDoubles() {
        Map<Integer, Calibration> crowns = new HashMap<>();
        for (Calibration calibration : calibrations) {
            Calibration earlier = calibration.stem() ? null : crowns.putIfAbsent(node(calibration), calibration);
            if (earlier != null) {
                job.notice(Spelling.quote(earlier.clade()) + " (" + earlier.location() + ") and "
                        + Spelling.quote(calibration.clade()) + " (" + calibration.location()
                        + ") calibrate the same crown, so their densities multiply.");
            }
        }
    }

    /**
     * The oldest median among the calibrations, the tips and the origin, from which default priors take their unit of time. Without any, it is
     * the time in which the median rate gives a usual distance from root to tip.
     */
    double timeScale() {
        return settings.find(Settings.TIME_SCALE)
                .map(setting -> setting.parse(Numbers::parsePositive))
                .or(() -> Stream.of(
                                calibrations.stream().map(calibration -> median(calibration.density())),
                                tips.fossils().stream()
                                        .map(tip -> tip.density()
                                                .map(ChronologyBuilder::median)
                                                .orElse(tip.range().min())),
                                settings.find(Settings.ORIGIN).stream().map(origin -> origin.parse(this::median)))
                        .flatMap(ages -> ages)
                        .max(Double::compare))
                .orElseGet(() -> PriorBinder.USUAL_DEPTH
                        / settings.get(Settings.CLOCK_RATE, "").parse(this::typicalRate));
    }

    /** In no unit of time is a real rate outside these limits. */
    private double typicalRate(String text) {
        double rate = median(text);
        if (rate < 1e-15 || rate > 1e6) {
            throw new InputException(
                    "Without a fossil, clock_rate alone sets the ages, and half of this prior lies "
                            + (rate < 1 ? "below 1e-15" : "above 1e6") + " substitutions per site per Myr.",
                    "Give a prior that says what is known of the rate, such as lognormal(low=0.001, high=0.02), or add a calibration.");
        }
        return rate;
    }

    private double median(String prior) {
        return Numbers.isNumber(prior.strip())
                ? Numbers.parsePositive(prior)
                : median(densities.build(prior).density());
    }

    /** Of the part above 0. */
    private static double median(Density density) {
        return Math.max(Double.MIN_NORMAL, density.quantile((1 + density.cdf(0)) / 2));
    }

    Chronology build(CladeNames names, List<RelativeAge> relativeAges, PriorBinder priors) {
        TreePriorChoice choice = new TreePriorChoice(settings, tree, tips, !ties.isEmpty(), priors, job);
        Chronology chronology = new Chronology(
                        topology,
                        List.copyOf(ties),
                        List.copyOf(calibrations),
                        tree.isExample ? Map.of() : namedNodes(names),
                        choice.prior,
                        choice.parameters)
                .withRelativeAges(relativeAges);
        AgeBounds bounds = tree.location.blame(() -> new AgeBounds(chronology));
        if (choice.prior.needsRootMaximum()
                && (Double.isInfinite(bounds.of(topology.root()).max())
                        || (!tips.isEmpty() && calibrations.stream().noneMatch(this::isRoot)))) {
            throw unboundedRoot(choice.prior.hasSampledAncestors());
        }
        return chronology.withTips(tips);
    }

    private InputException unboundedRoot(boolean mayHaveOrigin) {
        if (mayHaveOrigin) {
            return settings.location()
                    .error(
                            "The fossilized prior needs a prior on where its process begins, which is older than every fossil.",
                            "Give the calibration table a row for the clade 'root', or set priors.origin, such as \"uniform(40, 100)\".");
        }
        return tree.location.error(
                "Nothing bounds the root's age from above, and this tree prior needs a maximum on it.",
                settings.has(Settings.CONTROL_FILE)
                        ? "Add a line such as RootAge = '<1.0' to the control file, or a calibration such as '<1.0' after the tree's last parenthesis."
                        : "Add a row for the clade 'root' with a max, or use tree_prior = \"birth-death\".");
    }

    private Map<String, BitSet> namedNodes(CladeNames names) {
        Map<String, BitSet> nodes = new LinkedHashMap<>();
        tree.names.forEach((name, node) -> nodes.put(name, topology.clade(node)));
        names.declared().forEach((name, taxa) -> {
            int ancestor = topology.commonAncestor(taxa);
            if (topology.tipCount(ancestor) != taxa.cardinality()) {
                job.notice(
                        "The taxa of " + Spelling.quote(name) + " are no clade in the tree, so no node has that name.");
            } else if (!topology.isTip(ancestor)) {
                nodes.put(name, taxa);
            }
        });
        return nodes;
    }
}
