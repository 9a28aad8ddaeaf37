package org.varve.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreePrior;
import org.varve.domain.NodeNames;
import org.varve.phylo.Affinity;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.Json;
import org.varve.text.NexusWriter;

/** A model as plain data, for run.json and for {@code check}. */
final class ResolvedSettings {
    private ResolvedSettings() {}

    static Map<String, Object> of(Model model, List<Locus> loci, double timeScale, String sampling) {
        Chronology chronology = model.chronology();
        Topology topology = model.topology();
        Map<String, Object> priors = new LinkedHashMap<>();
        model.parameters()
                .forEach(parameter ->
                        priors.put(parameter.name(), parameter.prior().text()));
        Map<String, Object> names = new LinkedHashMap<>();
        new NodeNames(chronology).byLabel().forEach((label, node) -> names.put(label, spanningTips(topology, node)));
        return Json.object(
                "taxa",
                topology.tips(),
                "node_names",
                names,
                "topology",
                newick(topology),
                "ties",
                IntStream.range(0, topology.nodes())
                        .filter(node -> chronology.owners()[node] != node)
                        .mapToObj(node -> List.of(
                                NodeNames.spanning(topology, node),
                                NodeNames.spanning(topology, chronology.owners()[node])))
                        .toList(),
                "older",
                chronology.relativeAges().stream()
                        .map(pair ->
                                List.of(pair.older().label(), pair.younger().label()))
                        .toList(),
                "sites",
                model.partitions().stream()
                        .mapToLong(partition -> partition.patterns().sites())
                        .sum(),
                "likelihood",
                likelihood(model),
                "alignments",
                loci.stream().map(locus -> alignment(locus, topology.taxa())).toList(),
                "partitions",
                model.partitions().stream().map(ResolvedSettings::partition).toList(),
                "clock",
                model.clocks() == null ? "none" : model.clocks().model().name(),
                "clocks",
                model.clockCount(),
                "tree_prior",
                chronology.treePrior().name(),
                "time_scale",
                timeScale,
                "sampling",
                sampling,
                "priors",
                priors,
                "calibrations",
                chronology.calibrations().stream()
                        .map(calibration -> calibration(calibration, topology))
                        .toList());
    }

    /** The settings of a dated model on one example of its topologies, with nodes given by their taxa instead. */
    static Map<String, Object> withoutTopology(Map<String, Object> example, Model model, Map<String, BitSet> clades) {

        Map<String, Object> names = new LinkedHashMap<>();
        clades.forEach((name, taxa) -> names.put(name, model.taxa().names(taxa)));
        List<Map<String, Object>> calibrations = new ArrayList<>();
        for (Calibration calibration : model.calibrations()) {
            List<String> taxa = model.taxa().names(calibration.ancestor().taxa());
            Map<String, Object> row = calibration(calibration, model.topology());
            row.remove("ancestor_of");
            row.put("taxa", taxa);
            calibrations.add(row);
            names.put(calibration.clade(), taxa);
        }
        Map<String, Object> settings = new LinkedHashMap<>(example);
        settings.putAll(Map.of("topology", "inferred", "node_names", names, "calibrations", calibrations));
        return settings;
    }

    /** {@code stated} says whether the analysis itself asks for no clock. */
    static Map<String, Object> ofUnrooted(Model model, List<Locus> loci, boolean stated) {
        Map<String, Object> priors = Json.object(
                "branch_length",
                model.branches() instanceof Branches.Independent each
                        ? each.text()
                        : ((Branches.GammaDirichlet) model.branches()).text());
        model.parameters()
                .forEach(parameter ->
                        priors.put(parameter.name(), parameter.prior().text()));
        return Json.object(
                "taxa",
                model.tips(),
                "topology",
                model.trees().fixed() ? newick(model.topology()) : "inferred",
                "sites",
                model.partitions().stream()
                        .mapToLong(partition -> partition.patterns().sites())
                        .sum(),
                "likelihood",
                model.isPriorOnly() ? "none" : "exact",
                "alignments",
                loci.stream().map(locus -> alignment(locus, model.taxa())).toList(),
                "partitions",
                model.partitions().stream().map(ResolvedSettings::partition).toList(),
                "clock",
                "none",
                "stated_unrooted",
                stated,
                "priors",
                priors);
    }

    /** Which parameters are linked and, where partitions share some of several clocks, which those are. */
    static void addSharing(Map<String, Object> resolved, Model model) {
        List<String> all = model.partitions().stream()
                .flatMap(partition -> partition.model().parameters().stream())
                .map(ModelParameter::name)
                .toList();
        Set<String> met = new HashSet<>();
        List<String> linked =
                all.stream().filter(name -> !met.add(name)).distinct().toList();
        if (!linked.isEmpty()) {
            resolved.put("linked", linked);
        }
        Clocks clocks = model.clocks();
        if (clocks != null
                && clocks.count() > 1
                && clocks.count() < model.partitions().size()) {
            Map<String, List<String>> owned = new LinkedHashMap<>();
            model.partitions()
                    .forEach(partition -> owned.computeIfAbsent(
                                    clocks.rate()
                                            .columns()
                                            .get(partition.clock())
                                            .replaceAll("^\\w+\\(|\\)$", ""),
                                    name -> new ArrayList<>())
                            .add(partition.name()));
            resolved.put("partitions_of_clocks", owned);
        }
    }

    private static String newick(Topology topology) {
        return NexusWriter.newick(
                topology, tip -> NexusWriter.quote(topology.taxa().name(tip)), branch -> Double.NaN, node -> "");
    }

    private static List<String> spanningTips(Topology topology, int node) {
        return IntStream.of(topology.left(node), topology.right(node))
                .mapToObj(child -> topology.taxa().name(topology.firstTip(child)))
                .toList();
    }

    private static String likelihood(Model model) {
        if (model.isPriorOnly()) {
            return "none";
        }
        return model.uses(SequenceData.Use.EXACT)
                ? "exact"
                : model.needsBackend() ? "approximate" : "approximate, from given Hessians";
    }

    private static Map<String, Object> alignment(Locus locus, Taxa tips) {
        Alignment alignment = locus.alignment();
        Map<String, Object> charsets = new LinkedHashMap<>();
        alignment.charsets().forEach((name, sites) -> charsets.put(name, sites.cardinality()));
        return Json.object(
                "name", locus.name(),
                "file", locus.location().file(),
                "alphabet", alignment.alphabet().label(),
                "taxa", alignment.taxa().size(),
                "sites", Arrays.stream(alignment.weights()).asLongStream().sum(),
                "missing_taxa",
                        tips.names().stream()
                                .filter(tip -> alignment.taxa().indexOf(tip) < 0)
                                .toList(),
                "charsets", charsets,
                "taxsets", alignment.taxsets());
    }

    private static Map<String, Object> partition(Partition partition) {
        Map<String, Object> resolved = Json.object(
                "name",
                partition.name(),
                "sites",
                partition.patterns().sites(),
                "patterns",
                partition.patterns().count(),
                "substitution",
                partition.model().notation(),
                "alphabet",
                partition.patterns().alphabet().label(),
                "clock",
                partition.clock() + 1);
        SitePatterns patterns = partition.patterns();
        if (patterns.alphabet() == Alphabet.STANDARD) {
            resolved.put(
                    "ordered",
                    IntStream.range(0, patterns.count())
                            .filter(pattern -> patterns.character(pattern).ordered())
                            .map(patterns::weight)
                            .sum());
        }
        return resolved;
    }

    private static Map<String, Object> calibration(Calibration calibration, Topology topology) {
        Density density = calibration.density();
        return Json.object(
                "clade", calibration.clade(),
                "node", calibration.stem() ? "stem" : "crown",
                "ancestor_of", spanningTips(topology, calibration.ancestor().in(topology)),
                "density", calibration.expression(),
                "mean", density.mean(),
                "median", density.quantile(0.5),
                "q2.5", density.quantile(0.025),
                "q97.5", density.quantile(0.975),
                "fossils",
                        calibration.fossils().stream()
                                .map(fossil -> Json.object(
                                        "source",
                                        fossil.location().toString(),
                                        "density",
                                        fossil.expression(),
                                        "notes",
                                        fossil.notes()))
                                .toList());
    }

    private record TipSetting(
            String taxon, String age, double min, double max, String within, String site, String source) {}

    /** The table of tips, and the ages at which the tree prior's rates shift. */
    static void addTips(Map<String, Object> resolved, Model model) {
        if (!model.tipTable().isEmpty()) {
            resolved.put(
                    "tips",
                    Json.rows(model.tipTable().rows().stream()
                            .map(tip -> new TipSetting(
                                    model.taxa().name(tip.taxon()),
                                    tip.expression(),
                                    tip.range().min(),
                                    tip.range().max(),
                                    tip.affinity().map(Affinity::text).orElse(""),
                                    tip.site(),
                                    tip.location().toString()))
                            .toList()));
            resolved.put("fixed_backbone", model.tipTable().fixedBackbone());
        }
        if (model.isDated() && model.chronology().treePrior().hasSampledAncestors()) {
            Chronology chronology = model.chronology();
            resolved.put(
                    "epochs",
                    chronology
                            .treePrior()
                            .epochs(new double[chronology.parameters().size()])
                            .stream()
                            .skip(1)
                            .map(TreePrior.Epoch::from)
                            .toList());
        }
    }
}
