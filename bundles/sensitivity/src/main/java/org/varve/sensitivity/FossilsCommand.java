package org.varve.sensitivity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Runner;
import org.varve.domain.samples.CladeCensus;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.DerivedJob;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunRecord;
import org.varve.runs.Study;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** Dates a tree twice with the same fossils: as tips, and as minima on the nodes from which they descend. */
@Component(service = Command.class)
public final class FossilsCommand extends RecordedCommand {
    /**
     * What node dating makes of one fossil.
     *
     * @param taxa the living taxa from whose common ancestor it descends; empty if there are none
     */
    private record Fossil(String taxon, double minimum, String taxa, Optional<Double> probability) {}

    private record Used(String clade, String density) {}

    private record Result(
            List<Fossil> fossils, List<Used> calibrations, List<Comparison.Run> variants, List<Comparison.Age> ages) {}

    private static final String NODES = "node dating";
    private static final String TIPS = "tip dating";
    private static final int MOST_DRAWS = 1000;

    @Override
    public String name() {
        return "fossils";
    }

    @Override
    public String description() {
        return "Date with the fossils as tips and as node calibrations, and compare the ages.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Ronquist et al. 2012", "Systematic Biology 61: 973–999"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon();
    }

    @Override
    protected Report execute(RunRecord record) {
        Job job = record.job();
        Study study = new Study(record);
        Analysis analysis = AnalysisOptions.read(record.arguments(), job);
        Model model = analysis.model();
        BitSet living = model.tipTable().living(model.tips());
        if (model.tipTable().fossils().isEmpty() || living.cardinality() < 2) {
            throw new InputException(
                    "The comparison needs fossil tips and at least two living taxa.",
                    "List the fossils under tips = \"FILE\". Without living taxa there is no tree for node dating.");
        }
        Arguments arguments = record.settle(analysis.runOptions());
        // A fault of the second analysis must be found before the first is run.
        AnalysisOptions.read(
                asNodes(
                        arguments,
                        analysis,
                        model.tipTable().fossils().stream()
                                .map(tip -> placement(model, tip, living))
                                .toList()),
                DerivedJob.part(job, NODES));
        record.open(analysis.name() + "-fossils", Study.describe(analysis));
        Runner.Result tips = study.run(List.of(new Study.Member(TIPS, "all", arguments, null)))
                .get(0);
        if (!study.converged()) {
            return study.finish(
                    new Result(List.of(), List.of(), List.of(), List.of()),
                    "Node dating waits for the fossils' places, and so for tip dating to converge.\n");
        }
        List<Draw> draws = tips.draws().toList();
        int kept = Math.min(draws.size(), MOST_DRAWS);
        FossilNodes nodes = new FossilNodes(
                IntStream.range(0, kept)
                        .mapToObj(k -> draws.get((int) ((long) k * draws.size() / kept)))
                        .toList(),
                living);
        List<Fossil> fossils = new ArrayList<>();
        List<String> placements = new ArrayList<>();
        for (Tip tip : model.tipTable().fossils()) {
            Optional<FossilNodes.Node> node = nodes.of(tip.taxon());
            node.ifPresent(sure -> placements.add(placement(model, tip, sure.taxa())));
            fossils.add(new Fossil(
                    model.taxa().name(tip.taxon()),
                    tip.range().min(),
                    node.map(sure -> CladeCensus.cell(model.taxa().names(sure.taxa())))
                            .orElse(""),
                    node.map(FossilNodes.Node::probability)));
        }
        // The folder is named after the places, in case a longer run finds others.
        Runner.Result byNodes = study.run(List.of(new Study.Member(
                        NODES,
                        "nodes-" + Integer.toHexString(placements.hashCode()),
                        asNodes(arguments, analysis, placements),
                        null)))
                .get(0);
        List<Used> used = byNodes.analysis().model().calibrations().stream()
                .map(calibration -> new Used(calibration.label(), calibration.expression()))
                .toList();
        Comparison comparison = new Comparison(List.of(NODES, TIPS), List.of(byNodes, tips));
        study.write("fossils.tsv", fossils);
        study.write("sensitivity.tsv", comparison.ages);
        return study.finish(
                new Result(fossils, used, comparison.runs, comparison.ages),
                placements.size() + " of the " + fossils.size()
                        + " fossils descend from a node of the living taxa with a probability of "
                        + FossilNodes.SURE + " or more. The oldest on each node gave node dating these calibrations:\n"
                        + TextTable.ofRecords(used).aligned()
                        + "\nThe living taxa's clades, of which 'root' is the widest, with mean ages and 95% HPD intervals:\n"
                        + comparison.sideBySide.aligned());
    }

    private static String placement(Model model, Tip fossil, BitSet taxa) {
        return model.taxa().name(fossil.taxon()) + "="
                + String.join(
                        ", ",
                        model.taxa().names(taxa).stream()
                                .map(NexusWriter::quote)
                                .toList());
    }

    private static Arguments asNodes(Arguments arguments, Analysis analysis, List<String> placements) {
        return AnalysisOptions.overriding(
                AnalysisOptions.overriding(arguments, analysis.inherited()),
                Map.of(AnalysisRequest.AS_NODES, placements.isEmpty() ? List.of("") : placements));
    }
}
