package org.varve.setup.beast;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.setup.draft.BirthDeath;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Newick;
import org.varve.setup.draft.Partition;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.Sequences;

/** The terms of a BEAST 2 posterior. An input is an attribute, a child with that tag, or a child with that {@code name}. */
final class Beast2Import extends BeastImport {
    private record ClockAndRate(Partition.Clock clock, List<Quantity> factors) {}

    private final Element run;
    private final Alignments alignments = new Alignments(findings);
    private final TipDates tips = new TipDates(draft);
    private final Densities densities = new Densities(parameters, findings, false);
    private final Map<Element, ClockAndRate> clocks = new HashMap<>();

    /** The density that each parameter's prior is, since a vector of branch rates follows its prior and not its clock's. */
    private final Map<Element, Element> priorDensities = new HashMap<>();

    private Beast2Import(BeastXml xml, Element run, Operators operators, Predicate<Element> estimated) {
        super(xml, operators, estimated);
        this.run = run;
    }

    static BeastImport of(BeastXml xml) {
        Element outer = xml.root.children.stream()
                .filter(child -> child.tag.equals("run"))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "The file has no <run>, and so no analysis.",
                        "Give the file of a whole analysis, and not a template."))
                .target
                .open();
        // Path sampling wraps an ordinary run.
        Element run = outer.input("mcmc").orElse(outer);
        if (!run.equals(outer)) {
            outer.settle();
        }
        Operators operators = new Operators(run, true);
        Set<Element> state = run.peekInputs("state").stream()
                .flatMap(given -> given.peekInputs("stateNode").stream())
                .collect(Collectors.toSet());
        return new Beast2Import(
                xml,
                run,
                operators,
                operators.isEmpty()
                        ? state::contains
                        : parameter -> operators.moves(parameter)
                                && (state.contains(parameter) || parameter.flag("estimate", true)));
    }

    @Override
    List<Element> posterior() {
        if (run.peekInputs("distribution").isEmpty() || run.is("DirectSimulator")) {
            throw run.location.error(
                    "The run is a " + run.kind + ", which samples no posterior.", "Give the file of an MCMC analysis.");
        }
        if (!run.is(".*MCMC|MC3")) {
            findings.change("The run is a " + run.kind + ". It is read as an ordinary MCMC run of its distribution.");
        }
        run.dismiss(
                "chainLength",
                "state",
                "init",
                "storeEvery",
                "preBurnin",
                "numInitializationAttempts",
                "operator",
                "logger",
                "operatorschedule");
        run.dismiss(
                "chains",
                "resampleEvery",
                "deltaTemperature",
                "target",
                "optimise",
                "optimiseDelay",
                "heatLikelihoodOnly",
                "logHeatedChains");
        if (run.flag("sampleFromPrior", false)) {
            findings.change(
                    "The file samples from the prior (sampleFromPrior). The analysis uses the sequences, unless you add --prior-only.");
        }
        if (operators.isEmpty()) {
            findings.change(
                    "The run has no operators, so BEAST would move nothing. The tree and the parameters of its state are now estimated.");
        }
        return run.inputs("distribution");
    }

    @Override
    Optional<List<Element>> factors(Element distribution) {
        if (!distribution.is("CompoundDistribution")) {
            return Optional.empty();
        }
        distribution.dismiss("useThreads", "threads");
        if (distribution.flag("ignore", false)) {
            distribution.settle();
            findings.note("BEAST is told to ignore {}, so that is left out.", distribution.name());
            return Optional.of(List.of());
        }
        return Optional.of(distribution.inputs("distribution"));
    }

    @Override
    boolean addParameterPrior(Element term) {
        // Since 2.8 a density names its parameter itself.
        boolean classic = term.is("Prior|BMTPrior");
        if (term.is("BMTPrior|NucleotideRevJumpSubstModelRatePrior")) {
            // bModelTest's switches and its rates are reported with its site model.
            term.settle();
            if (!classic) {
                return true;
            }
        }
        Optional<Element> subject = term.input(classic ? "x" : "param");
        if (subject.isEmpty()) {
            return false;
        }
        Element density = classic ? term.required("distr") : term;
        List<Element> members = subject.get().is("Compound(?:RealParameter|Valuable|RealScalarParam)")
                ? Stream.of("parameter", "var")
                        .flatMap(role -> subject.get().inputs(role).stream())
                        .toList()
                : List.of(subject.get());
        if (!members.isEmpty()
                && members.stream().allMatch(member -> Parameters.isPlain(member) && !member.is("Tree"))) {
            parameters.addPrior(members, densities.ofBeast2(density));
            priorDensities.put(subject.get(), density.is("IID") ? density.required("distr") : density);
        } else {
            Stream.of(term, density, subject.get()).forEach(Element::settle);
            findings.change(
                    "The prior on {}, which is computed from other values, is left out.",
                    subject.get().nameAndKind());
        }
        return true;
    }

    @Override
    boolean addLikelihood(Element term) {
        if (!term.is("(?:Threaded|Beagle)?TreeLikelihood")) {
            return false;
        }
        Element data = term.required("data");
        Optional<Sequences> usable = usable(data, () -> alignments.ofBeast2(data));
        if (usable.isEmpty()) {
            term.settle();
            return true;
        }
        Sequences sequences = usable.get();
        term.dismiss("scaling", "threads", "proportions", "implementation", "useJava");
        term.dismissIf("useTipLikelihoods", "false");
        boolean standard = sequences.alphabet() == Alphabet.STANDARD;
        boolean ambiguities = term.flag("useAmbiguities", false);
        if (!standard) {
            siteModels.noteAmbiguities(ambiguities, sequences);
        } else if (!ambiguities && sequences.hasAmbiguities()) {
            findings.note(
                    "BEAST reads a set of states as missing unless useAmbiguities is set, so such cells are written as '?'.");
        }
        term.input("tree").ifPresent(trees::add);
        Element site = term.required("siteModel");
        site.dismiss("useBeast1Gamma");
        if (site.is("BEASTModelTestSiteModel")) {
            site.dismiss("hasGammaRates", "hasInvariantSites");
            findings.lesserChange(
                    "bModelTest switches gamma rates and invariant sites on and off. Both are now always on.");
        } else if (site.attributes.containsKey("spec") && !site.is("SiteModel")) {
            findings.change("The site model {} is read as a plain one.", site.nameAndKind());
        }
        Map<String, Quantity> roles = new LinkedHashMap<>();
        Element model = site.required("substModel");
        String matrix = standard
                ? siteModels.characterModel(model, alignments.isConditioned(data))
                : siteModels.matrix(model, sequences.alphabet(), roles);
        if (standard) {
            sequences = StandardData.recoded(
                    data, sequences, sequences.characters().get(0).states(), model.is("Ordinal"), ambiguities);
        } else if (!matrix.equals("JC") && !roles.containsKey("frequencies")) {
            model.input("frequencies")
                    .ifPresent(given -> roles.put(
                            "frequencies", frequencies(given, usable.get().alphabet())));
        }
        int categories = site.whole("gammaCategoryCount", 0, -1, Limits.CATEGORIES);
        siteModels.addRatesAmongSites(site, parameters.input(site, "shape"), categories, roles);
        if (standard && roles.remove("invariant") != null) {
            findings.change("Invariant characters are not carried over to the partitions {}.", data.name());
        }
        ClockAndRate clock = term.input("branchRateModel")
                .map(given -> clocks.computeIfAbsent(given, this::clock))
                .orElse(new ClockAndRate(Partition.Clock.STRICT, List.of()));
        partitions.add(new Partition(
                data.id().isEmpty() ? "sites" : data.id(),
                sequences,
                matrix,
                roles,
                categories,
                Stream.concat(clock.factors.stream(), Stream.of(parameters.input(site, "mutationRate", 1)))
                        .toList(),
                clock.clock));
        return true;
    }

    /** Here {@code estimate} means that they are counted in the data, and not equal. */
    private Quantity frequencies(Element given, Alphabet alphabet) {
        if (given.attributes.containsKey("spec") && !given.is("Frequencies")) {
            given.settle();
            return Quantity.estimated(given.name(), Distribution.foreign("that of a " + given.kind));
        }
        boolean counted = given.flag("estimate", true);
        return parameters
                .input(given, "frequencies")
                .map(values -> SiteModels.reordered(values, alphabet))
                .orElseGet(() -> {
                    Element data = given.required("data");
                    Optional<Sequences> sequences = usable(data, () -> alignments.ofBeast2(data));
                    return Quantity.fixed(sequences
                            .filter(any -> counted)
                            .map(Sequences::frequencies)
                            .orElse(Collections.nCopies(alphabet.states(), 1.0)));
                });
    }

    private ClockAndRate clock(Element clock) {
        Quantity rate = parameters.input(clock, "clock.rate", 1);
        if (clock.is("StrictClockModel")) {
            return new ClockAndRate(Partition.Clock.STRICT, List.of(rate));
        }
        Optional<Element> rates = clock.is("UCRelaxedClockModel") ? clock.input("rates") : Optional.empty();
        Optional<Element> vector = rates.or(() -> clock.input("rateCategories")).or(() -> clock.input("rateQuantiles"));

        Optional<Element> density = rates.isPresent() ? rates.map(priorDensities::get) : clock.input("distr");
        if (!clock.is("UCRelaxedClockModel")
                || vector.isEmpty()
                || !density.map(given -> given.is("LogNormal.*|Exponential")).orElse(false)) {
            Stream.concat(density.stream(), vector.stream()).forEach(Element::settle);
            return new ClockAndRate(
                    replacedClock(
                            clock,
                            density.map(given -> "draws its rates from " + given.kind)
                                    .orElse("is of a kind that Varve lacks")),
                    List.of(rate));
        }
        rates.map(parameters::use)
                .filter(given -> given.prior().lower() > 0 || given.prior().upper() < Double.POSITIVE_INFINITY)
                .ifPresent(
                        given -> findings.change("The bounds on the parameter {} are not carried over.", given.name()));
        clock.dismiss("tree", "distr");
        clock.dismissIf("normalize", "false");
        clock.dismissIf("numberOfDiscreteRates", "-?[01]|-\\d+|[1-9]\\d+");
        boolean discrete = !clock.peekInputs("rateCategories").isEmpty();
        density.get().dismissIf("offset", "0(?:\\.0*)?");
        if (density.get().is("Exponential")) {
            return new ClockAndRate(
                    relaxedClock(clock, vector.get(), null, discrete),
                    List.of(rate, parameters.input(density.get(), "mean", 1)));
        }
        Element lognormal = density.get();
        Quantity sigma = parameters.input(lognormal, "S", 1);
        Quantity mean = lognormal.flag("meanInRealSpace", false)
                ? parameters.required(lognormal, "M")
                : lognormalMean(parameters.input(lognormal, "M", 0), sigma);
        return new ClockAndRate(relaxedClock(clock, vector.get(), sigma, discrete), List.of(rate, mean));
    }

    @Override
    void addTree(Element tree) {
        tree.dismiss("taxonset", "taxa", "trait", "initial", "estimate", "nodetype", "adjustTreeNodeHeights");
        // A tree may be its own initialiser.
        tree.dismiss(
                "IsLabelledNewick",
                "offset",
                "threshold",
                "singlechild",
                "adjustTipHeights",
                "scale",
                "binarizeMultifurcations");
        tree.dismiss("clusterType", "clock.rate", "distance", "populationModel", "constraint", "rootHeight");
        List<Element> sources = Stream.concat(
                        Stream.of(tree),
                        run.peekInputs("init").stream()
                                .filter(init -> init.peekInputs("initial").contains(tree)))
                .toList();
        Optional<Element> parser =
                sources.stream().filter(source -> source.is("TreeParser")).reduce((first, last) -> last);
        Optional<String> newick = parser.map(given -> given.setting("newick").orElseGet(given::value));
        double offset = xml.all.stream()
                .filter(wrapper ->
                        wrapper.is("TreeWOffset") && wrapper.peekInputs("tree").contains(tree))
                .mapToDouble(wrapper -> wrapper.number("offset", 0))
                .findFirst()
                .orElse(0);
        sources.stream()
                .flatMap(source -> source.peekInputs("trait").stream())
                .distinct()
                .forEach(trait -> tips.read(trait, offset));
        if (tips.isEmpty()
                && newick.isPresent()
                && !parser.get().flag("adjustTipHeights", true)
                && !Newick.isLevel(newick.get())) {
            reportTipDates();
        }
        addFixedParts(
                tree,
                newick.map(text -> Newick.topology(text, label -> taxon(parser.orElseThrow(), label))),
                operators.moveRoot(tree),
                operators.moveInnerNodes(tree));
    }

    @Override
    void addTips(Element tree) {
        tips.carry(operators.onTips(tree), this::taxa);
    }

    /** Unless it is labelled, a starting tree numbers the taxa of its alignment. */
    private String taxon(Element parser, String label) {
        if (parser.flag("IsLabelledNewick", false) || !label.matches("\\d{1,9}")) {
            return label;
        }
        List<String> order = List.copyOf(parser.peekInputs("taxa").stream()
                .findFirst()
                .flatMap(data -> usable(data, () -> alignments.ofBeast2(data)))
                .map(sequences -> sequences.rows().keySet())
                .orElse(draft.clades.taxa()));
        int index = Integer.parseInt(label) - parser.whole("offset", 1, 0, Limits.TAXA);
        return index >= 0 && index < order.size() ? order.get(index) : label;
    }

    @Override
    boolean addCalibration(Element term) {
        if (term.is("MultiMonophyleticConstraint|CladeConstraint") && isOnTheTree(term.input("tree"))) {
            addConstraints(term);
            return true;
        }
        if (!term.is("(?:SA)?MRCAPrior|(?:Duo)?FossilPrior") || !isOnTheTree(term.input("tree"))) {
            return false;
        }
        boolean fossil = term.is(".*FossilPrior");
        Optional<Element> density =
                fossil ? term.input("fossilDistr").or(() -> term.input("duoFossilDistr")) : term.input("distr");
        Optional<Element> set = term.input("taxonset");
        List<String> taxa = set.map(given -> taxa(given)).orElse(List.copyOf(draft.clades.taxa()));
        String name = set.map(Element::id).filter(id -> !id.isEmpty()).orElse(term.name());
        boolean monophyletic = term.flag("monophyletic", false);
        boolean stem = term.flag("useOriginate", false) || fossil;
        if (term.flag("tipsonly", false) || (taxa.size() == 1 && !stem)) {
            density.map(densities::ofBeast2).ifPresent(prior -> taxa.forEach(taxon -> tips.addPrior(taxon, prior)));
        } else {
            draft.clades.calibrate(
                    name,
                    taxa,
                    monophyletic,
                    stem,
                    density.map(densities::ofBeast2)
                            .map(tips::onAge)
                            .orElse(Distribution.uniform(0, Double.POSITIVE_INFINITY)));
        }
        return true;
    }

    /** Every clade of a tree; or one clade, and the taxa that it must not have. */
    private void addConstraints(Element term) {
        if (term.is("CladeConstraint")) {
            Element set = term.required("taxonsetIn");
            term.dismissIf("stronglyMonophyletic", "false");
            List<String> inside = taxa(set);
            List<String> floating = term.input("taxonsetOut")
                    .map(this::taxa)
                    .map(outside -> draft.clades.taxa().stream()
                            .filter(taxon -> !inside.contains(taxon) && !outside.contains(taxon))
                            .toList())
                    .orElse(List.of());
            draft.clades.name(set.name(), inside);
            draft.clades.constrain(inside, floating, false);
            return;
        }
        term.dismiss("isBinary");
        Newick.clades(term.setting("newick").orElseThrow(() -> term.missing("newick")))
                .forEach(clade -> draft.clades.constrain(clade, List.of(), false));
    }

    private List<String> taxa(Element set) {
        Stream.concat(Stream.of(set), set.peekInputs("taxon").stream())
                .filter(member -> member.attributes.containsKey("spec") && !member.is("Taxon(?:Set)?"))
                .forEach(member ->
                        findings.change("These are read as plain taxa or sets of them: {}.", member.nameAndKind()));
        Stream<String> ofAlignment =
                set.input("alignment").flatMap(data -> usable(data, () -> alignments.ofBeast2(data))).stream()
                        .flatMap(sequences -> sequences.rows().keySet().stream());
        List<String> taxa = Stream.concat(
                        ofAlignment, set.inputs("taxon").stream().map(taxon -> {
                            taxon.settle();
                            return taxon.id();
                        }))
                .distinct()
                .toList();
        if (taxa.isEmpty()) {
            throw set.missing("taxa");
        }
        return taxa;
    }

    @Override
    boolean addTreePrior(Element term) {
        if (!term.is("YuleModel|BirthDeathGernhard08Model|CalibratedYuleModel|" + SampledAncestorModel.KINDS)
                || !isOnTheTree(term.input("tree"))) {
            return false;
        }
        if (term.is(SampledAncestorModel.KINDS)) {
            new SampledAncestorModel(term, parameters, draft).carry();
            return true;
        }
        if (term.is("CalibratedYuleModel")) {
            for (Element point : term.inputs("calibrations")) {
                Element set = point.required("taxonset");
                draft.clades.calibrate(
                        set.name(),
                        taxa(set),
                        true,
                        point.flag("parentOf", false),
                        tips.onAge(densities.ofBeast2(point.required("distr"))));
            }
            if (!term.setting("type").orElse("full").equals("none")) {
                reportCalibratedYule();
            }
            BirthDeath.yule(parameters.required(term, "birthRate")).carry(draft);
            return true;
        }
        // The type is only a constant factor.
        term.dismiss("type");
        Quantity net = parameters.required(term, "birthDiffRate");
        addBirthDeath(
                term,
                term.is("YuleModel")
                        ? BirthDeath.yule(net)
                        : new BirthDeath(
                                net,
                                parameters.required(term, "relativeDeathRate"),
                                parameters.input(term, "sampleProbability", 1)));
        return true;
    }
}
