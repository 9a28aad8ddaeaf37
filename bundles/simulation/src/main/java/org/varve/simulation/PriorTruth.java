package org.varve.simulation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.domain.NodeNames;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;

/** Draws ages, rates and parameters from an analysis's effective prior: the truth that its posterior should cover. */
final class PriorTruth {
    private static final int TUNING = 300;
    private static final int ITERATIONS = 1500;

    private PriorTruth() {}

    /** Repeats each pattern's profile for its sites. */
    private static SiteProcess bySite(SiteProcess process, SitePatterns patterns) {
        return process.withProfiles(IntStream.range(0, process.profiles().size())
                .boxed()
                .flatMap(pattern ->
                        Collections.nCopies(
                                patterns.weight(pattern), process.profiles().get(pattern))
                                .stream())
                .toList());
    }

    /** A taxon of the table of tips keeps its lack of characters. Without any sequences to go by, only the fossils lack them. */
    private static BitSet scored(Model model, SitePatterns patterns) {
        IntPredicate hasData = taxon -> IntStream.range(0, patterns.count())
                .anyMatch(pattern ->
                        patterns.code(pattern, taxon) != patterns.alphabet().missing());
        boolean placeholder = IntStream.range(0, model.tips()).noneMatch(hasData);
        BitSet scored = model.topology().clade(model.topology().root());
        model.tipTable().rows().stream()
                .filter(tip -> placeholder ? !tip.isLiving() : !hasData.test(tip.taxon()))
                .forEach(tip -> scored.clear(tip.taxon()));
        if (scored.isEmpty()) {
            throw new InputException(
                    "No taxon is living, and no alignment says which tips have sequences.",
                    "Give an alignment, even of one site, with the tips that are to get them.");
        }
        return scored;
    }

    /** With {@code sites} above 0, the partitions keep their proportions and have that many sites in all. */
    static Truth draw(Analysis analysis, int sites, long seed, Job job) {
        Model model = analysis.model();
        Draw draw;
        try (Chain chain = Providers.only(job, Sampler.class)
                .prepare(model, null, seed, job::progress)
                .open(Target.posterior(0), 0, null)) {
            chain.advance(TUNING, true);
            chain.advance(ITERATIONS, false);
            draw = chain.draw();
        }

        Map<String, Object> values = new LinkedHashMap<>();
        int next = 0;
        double[] shown = model.display().orElse(UnaryOperator.identity()).apply(draw.values());
        for (ModelParameter parameter : model.parameters()) {

            for (String column : parameter.columns()) {
                values.put(column, shown[next++]);
            }
        }
        Topology topology = draw.topology();
        if (model.isDated()) {
            new NodeNames(model.chronology().on(topology))
                    .traceNames()
                    .forEach((name, node) -> values.put("age(" + name + ")", draw.ages()[node]));
            // Where the topology is drawn too, a named clade's age is that of its taxa's common ancestor.
            analysis.clades().forEach((name, taxa) -> {
                if (!model.trees().fixed() && taxa.cardinality() > 1) {
                    values.putIfAbsent("age(" + name + ")", draw.age(new Ancestor(taxa, false)));
                }
            });
        }

        for (Tip fossil : model.tipTable().fossils()) {
            String name = model.taxa().name(fossil.taxon());
            values.put("age(" + name + ")", draw.ages()[fossil.taxon()]);
            values.put("ancestor(" + name + ")", draw.isSampledAncestor(fossil.taxon()) ? 1 : 0);
        }

        double allSites = model.partitions().stream()
                .mapToDouble(partition -> (double) partition.patterns().sites())
                .sum();
        List<Truth.Segment> segments = new ArrayList<>();
        for (Partition partition : model.partitions()) {
            double siteShare = (double) partition.patterns().sites() / allSites;
            double relativeRate = model.relativeRate(segments.size(), draw.values());
            double[] lengths = new double[topology.nodes()];
            for (int branch = 0; branch < topology.root(); branch++) {
                lengths[branch] = relativeRate * draw.lengths()[partition.clock()][branch];
            }
            double[] own = model.valuesOf(partition.model().parameters(), draw.values());
            int count = (int) Math.max(1, Math.round(siteShare * (sites > 0 ? sites : allSites)));
            BitSet scored = scored(model, partition.patterns());
            segments.add(new Truth.Segment(
                    partition.name(),
                    count,
                    partition.patterns().alphabet(),
                    bySite(partition.model().process(own), partition.patterns()),
                    lengths,
                    scored,
                    Truth.Characters.like(partition.patterns(), scored)));
        }
        return new Truth(topology, model.isDated() ? draw.ages() : new double[0], segments, values);
    }
}
