package org.varve.setup.beast;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.setup.draft.BirthDeath;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Partition;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.Sequences;
import org.varve.text.Spelling;

/** Carries over a BEAST analysis: the terms of its posterior, one by one. The two BEASTs differ in how they write them. */
public abstract class BeastImport {
    private static final String TREE_PRIOR =
            ".*(?:Coalescent|Skyline|Skygrid|Skyride|BirthDeath|Yule|Speciation|FBD).*";

    final Draft draft = new Draft();
    final Findings findings = draft.findings;
    final BeastXml xml;
    final Operators operators;
    final Parameters parameters;
    final SiteModels siteModels;
    final List<Partition> partitions = new ArrayList<>();

    /** Those of the likelihoods that are carried over. */
    final Set<Element> trees = new LinkedHashSet<>();

    private final List<String> withoutData = new ArrayList<>();

    BeastImport(BeastXml xml, Operators operators, Predicate<Element> estimated) {
        this.xml = xml;
        this.operators = operators;
        parameters = new Parameters(estimated, operators.balances());
        siteModels = new SiteModels(parameters, findings);
    }

    public static Draft read(Source source) {
        BeastXml xml = new BeastXml(source);
        return (xml.isBeast2() ? Beast2Import.of(xml) : Beast1Import.of(xml, source)).translate();
    }

    /** The distributions that the run multiplies. */
    abstract List<Element> posterior();

    /** Those that a product of distributions multiplies, or nothing for any other. */
    abstract Optional<List<Element>> factors(Element distribution);

    /** Each of these four returns whether the term is of its kind, and is dealt with. */
    abstract boolean addParameterPrior(Element term);

    abstract boolean addLikelihood(Element term);

    abstract boolean addCalibration(Element term);

    abstract boolean addTreePrior(Element term);

    /** Reads the tips' dates, and what the operators leave fixed. */
    abstract void addTree(Element tree);

    /** Called once the priors on the tips' ages are known. */
    void addTips(Element tree) {}

    private Draft translate() {
        Set<Element> terms = new LinkedHashSet<>();
        addTerms(posterior(), terms, new HashSet<>(), 0);
        terms.removeIf(this::addParameterPrior);
        terms.removeIf(this::addLikelihood);
        if (partitions.isEmpty()) {
            throw withoutData.isEmpty()
                    ? new InputException(
                            "The posterior has no tree likelihood that Varve knows, and so no alignment."
                                    + (terms.isEmpty()
                                            ? ""
                                            : " Its terms are "
                                                    + Spelling.list(terms.stream()
                                                            .map(term -> term.kind)
                                                            .distinct()
                                                            .toList())
                                                    + "."),
                            "Give the file of an analysis of DNA or protein sequences.")
                    : new InputException(
                            withoutData.get(0),
                            "Varve imports analyses of DNA, protein or BEAST 2's standard characters that stand in the file.");
        }
        partitions.forEach(
                partition -> draft.clades.addTaxa(partition.sequences().rows().keySet()));
        if (trees.size() > 1) {
            findings.change("The partitions have " + trees.size() + " separate trees. They now share one.");
        }
        trees.stream().skip(1).forEach(Element::settle);
        trees.stream().findFirst().ifPresent(this::addTree);
        terms.removeIf(this::addCalibration);
        trees.stream().findFirst().ifPresent(this::addTips);
        terms.stream().filter(term -> !term.is(TREE_PRIOR)).forEach(parameters::addLostPrior);
        terms.removeIf(term -> !draft.model.containsKey("tree_prior") && addTreePrior(term));
        addUnknown(terms);
        draft.setPartitions(partitions, true);
        findings.note(
                "The operators, the starting values, the chain's length and the loggers are left out: Varve tunes itself and stops when it has converged.");
        parameters.noteUnusedPriors(findings);
        xml.audit(findings);
        return draft;
    }

    private void addTerms(List<Element> distributions, Set<Element> terms, Set<Element> seen, int depth) {
        for (Element distribution : distributions) {
            if (!seen.add(distribution) || depth > BeastXml.DEPTH) {
                findings.change(
                        "The posterior names {} more than once. It now counts once.", distribution.nameAndKind());
            } else {
                factors(distribution)
                        .ifPresentOrElse(
                                inner -> addTerms(inner, terms, seen, depth + 1), () -> terms.add(distribution));
            }
        }
    }

    private void addUnknown(Set<Element> terms) {
        boolean treePrior = draft.model.containsKey("tree_prior");
        for (Element term : terms) {
            term.settle();
            if (!treePrior && term.is(TREE_PRIOR)) {
                BirthDeath.replace(term.nameAndKind(), draft);
            } else {
                findings.change("These terms of the posterior are left out: {}.", term.nameAndKind());
            }
        }
        if (draft.model.containsKey("tree_prior")) {
            return;
        }
        boolean flat = terms.isEmpty() && draft.clades.hasRootCalibration();
        draft.model.put("tree_prior", flat ? "flat" : "birth-death");
        if (!flat) {
            findings.change(
                    "The posterior has no tree prior that Varve knows. A birth-death prior with Varve's default priors is added.");
        }
    }

    /** Reads a partition's data, or reports why Varve cannot use them. */
    Optional<Sequences> usable(Element data, Supplier<Sequences> reader) {
        try {
            return Optional.of(reader.get());
        } catch (ForeignData e) {
            withoutData.add("The data " + Spelling.quote(data.name()) + " are " + e.getMessage() + ".");
            findings.change("The partition {} is left out: its data are " + e.getMessage() + ".", data.name());
            return Optional.empty();
        }
    }

    /** Whether a term is about the tree that is carried over. One that names none is. */
    boolean isOnTheTree(Optional<Element> tree) {
        tree.filter(other -> !trees.contains(other)).ifPresent(Element::settle);
        return trees.isEmpty() || tree.map(trees.iterator().next()::equals).orElse(true);
    }

    void reportTipDates() {
        findings.change(
                "The tips' dates are not carried over, and all tips are now of today. List their ages in a table of tips.");
    }

    /** Fixes the topology if no operator changes it, and reports ages that none moves. */
    void addFixedParts(Element tree, Optional<String> start, boolean rootMoves, boolean innerNodesMove) {
        if (operators.isEmpty()) {
            return;
        }
        int taxa = draft.clades.taxa().size();
        if (!operators.changeTopology(tree) && taxa > 2) {
            draft.tree = start;
            if (start.isEmpty()) {
                findings.change(
                        "No operator changes the topology, and the starting tree is not written in the file. The topology is now inferred.");
            }
        }
        if (!rootMoves || (!innerNodesMove && taxa > 2)) {
            findings.change(
                    "No operator moves " + (rootMoves ? "the inner nodes' ages by themselves" : "the root's age")
                            + ". All ages are now estimated.");
        }
    }

    void addBirthDeath(Element model, BirthDeath process) {
        if (model.flag("conditionalOnRoot", false)) {
            process.carryGivenRoot(draft);
        } else {
            process.carry(draft);
        }
    }

    void reportCalibratedYule() {
        if (draft.clades.isCalibrated()) {
            findings.change(
                    "The calibrated Yule prior keeps each calibrated age's prior at its density. Varve multiplies the densities by a Yule prior, which shifts them.");
        }
    }

    /** A clock that Varve lacks. */
    Partition.Clock replacedClock(Element clock, String description) {
        clock.settle();
        findings.change(
                "The clock {} " + description
                        + ". A lognormal clock with Varve's default prior on sigma takes its place.",
                clock.nameAndKind());
        return new Partition.Clock("lognormal", null);
    }

    /** A lognormal clock or, without a sigma, an exponential one, whose branches' rates are held in a vector. */
    Partition.Clock relaxedClock(Element clock, Element vector, @Nullable Quantity sigma, boolean discrete) {
        parameters.use(vector);
        if (!operators.isEmpty() && !operators.moves(vector)) {
            findings.change("No operator moves the branches' rates of {}. They are now estimated.", clock.name());
        }
        if (discrete) {
            findings.note(
                    "BEAST draws the branches' rates from a set of quantiles of their density. Varve uses the density itself.");
        }
        return new Partition.Clock(sigma == null ? "exponential" : "lognormal", sigma);
    }

    /** The mean of a lognormal variable whose log has the mean mu and the SD sigma. */
    static Quantity lognormalMean(Quantity mu, Quantity sigma) {
        return mu.isEstimated() || sigma.isEstimated()
                ? Quantity.estimated(
                        "the clock's mean rate",
                        Distribution.foreign("given through the mean and the SD of the log rates"))
                : Quantity.fixed(Math.exp(mu.value() + sigma.value() * sigma.value() / 2));
    }
}
