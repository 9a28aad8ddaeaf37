package org.varve.setup;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.w3c.dom.Element;

/** Carries over a BEAST 2 analysis. */
final class BeastImport {
    private static final Pattern SPAN = Pattern.compile("(\\d{0,9})(?:([-:])(\\d{0,9}))?(?:[\\\\:](\\d{1,9}))?");
    private static final Map<String, String> MODELS =
            Map.of("JukesCantor", "JC", "HKY", "HKY", "TN93", "TN93", "GTR", "GTR", "WAG", "WAG", "JTT", "JTT");

    private final BeastXml xml;
    private final Draft draft = new Draft();

    /** Varve's name for each of BEAST's parameters that it has too. */
    private final Map<Element, String> roles = new HashMap<>();

    private BeastImport(Source source) {
        xml = new BeastXml(source);
    }

    static Draft read(Source source) {
        return source.location().blame(() -> new BeastImport(source).translate());
    }

    private Draft translate() {
        List<Element> likelihoods = xml.ofKind("(?:Threaded)?TreeLikelihood").toList();
        List<String> models = new ArrayList<>();
        for (Element likelihood : likelihoods) {
            Element data = xml.input(likelihood, "data")
                    .orElseThrow(() ->
                            new InputException("A tree likelihood has no data.", "Check that BEAST runs the file."));
            draft.partitions.put(
                    data.getAttribute("id").isEmpty() || draft.partitions.containsKey(data.getAttribute("id"))
                            ? likelihood.getAttribute("id") + models.size()
                            : data.getAttribute("id"),
                    sequences(data, 0));
            xml.input(likelihood, "siteModel").flatMap(this::siteModel).ifPresent(models::add);
        }
        if (likelihoods.isEmpty()) {
            throw new InputException(
                    "The file has no tree likelihood, and so no alignment in use.",
                    "Give the file of a whole analysis.");
        }
        draft.setSubstitution(models);
        if (likelihoods.size() > 1) {
            draft.left.add("Which parameters the partitions shared. Each now has its own, and a relative rate.");
        }
        if (likelihoods.stream()
                        .map(likelihood -> xml.input(likelihood, "tree"))
                        .distinct()
                        .count()
                > 1) {
            draft.left.add("The partitions' separate trees. They now share one.");
        }
        addClock(
                likelihoods.stream()
                        .flatMap(likelihood -> xml.input(likelihood, "branchRateModel").stream())
                        .distinct()
                        .toList(),
                likelihoods.size());
        xml.ofKind("YuleModel|BirthDeathGernhard08Model").forEach(prior -> {
            draft.model.put("tree_prior", BeastXml.kind(prior).equals("YuleModel") ? "yule" : "birth-death");
            bind(prior, "birthDiffRate", "diversification");
            bind(prior, "relativeDeathRate", "turnover");
        });
        if (!draft.model.containsKey("tree_prior")) {
            draft.left.add("The tree prior. Varve's birth-death prior takes its place.");
        }
        xml.ofKind("MRCAPrior|(?:Duo)?FossilPrior").forEach(this::addCalibration);
        xml.all.stream()
                .filter(element -> BeastXml.kind(element).matches("Prior|prior") && element.hasAttribute("x"))
                .forEach(this::addPrior);
        xml.all.stream()
                .filter(
                        element -> element.getTagName().equals("distribution")
                                && element.hasAttribute("spec")
                                && !BeastXml.kind(element)
                                        .matches(
                                                "CompoundDistribution|(?:Threaded)?TreeLikelihood|YuleModel|BirthDeathGernhard08Model|MRCAPrior|(?:Duo)?FossilPrior|Prior"))
                .forEach(other -> draft.left.add(
                        "The distribution " + other.getAttribute("id") + " (" + BeastXml.kind(other) + ")."));
        xml.ofKind("TraitSet")
                .forEach(traits -> draft.left.add(
                        "The tip dates or traits " + traits.getAttribute("id") + ". All tips are taken to be living."));
        xml.ofKind("TreeParser")
                .forEach(tree -> draft.left.add(
                        "The starting tree. To fix the topology, save it to a file and name that as 'tree'."));
        draft.left.add(
                "The operators, the chain's length and the loggers, which Varve does not need; and any bounds on the parameters themselves.");
        return draft;
    }

    private Map<String, String> sequences(Element data, int depth) {
        Map<String, String> rows = new LinkedHashMap<>();
        Optional<Element> whole = xml.input(data, "data");
        if (whole.isPresent() && depth < Limits.EXPRESSION_DEPTH) {
            sequences(whole.get(), depth + 1)
                    .forEach((taxon, row) -> rows.put(taxon, filtered(row, data.getAttribute("filter"))));
        } else {
            xml.inputs(data, "sequence")
                    .forEach(sequence -> rows.put(
                            xml.value(sequence, "taxon", ""),
                            (sequence.hasAttribute("value")
                                            ? sequence.getAttribute("value")
                                            : sequence.getTextContent())
                                    .replaceAll("\\s", "")));
        }
        if (rows.isEmpty()
                || !data.getAttribute("dataType").matches("|nucleotide|aminoacid")
                || xml.input(data, "userDataType").isPresent()) {
            throw new InputException(
                    "The alignment " + Spelling.quote(data.getAttribute("id")) + " holds no DNA or protein sequences.",
                    "Remove that partition.");
        }
        if (data.hasAttribute("constantSiteWeights")
                || data.hasAttribute("weights")
                || data.getAttribute("ascertained").equals("true")) {
            draft.left.add("The site weights or the ascertainment correction of " + data.getAttribute("id") + ".");
        }
        return rows;
    }

    /** BEAST's filters are lists of 5, 1-300\3 and 2::3. */
    private static String filtered(String row, String filter) {
        BitSet sites = new BitSet();
        for (String item : filter.replaceAll("\\s", "").split(",", -1)) {
            Matcher span = SPAN.matcher(item);
            boolean valid = span.matches();
            int from = !valid || span.group(1).isEmpty() ? 1 : Integer.parseInt(span.group(1));
            int to = !valid || span.group(2) == null
                    ? from
                    : span.group(3).isEmpty() ? row.length() : Integer.parseInt(span.group(3));
            int step = !valid || span.group(4) == null ? 1 : Integer.parseInt(span.group(4));
            if (!valid || item.isEmpty() || from < 1 || to > row.length() || step < 1) {
                throw new InputException(
                        "The filter " + Spelling.quote(filter) + " does not fit an alignment of " + row.length()
                                + " sites.",
                        "Write ranges such as 1-300\\3.");
            }
            IntStream.iterate(from, site -> site <= to, site -> site + step).forEach(site -> sites.set(site - 1));
        }
        return sites.stream()
                .map(row::charAt)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** A parameter that BEAST did not estimate stays fixed. */
    private void bind(Element parent, String input, String name) {
        if (xml.isEstimated(parent, input)) {
            roles.put(xml.input(parent, input).orElseThrow(), name);
        } else if (Numbers.isNumber(xml.value(parent, input, ""))) {
            setPrior(name, xml.value(parent, input, ""));
        }
    }

    private void setPrior(String name, String prior) {
        if (!draft.priors.computeIfAbsent(name, key -> prior).equals(prior)) {
            draft.left.add("The prior " + prior + " on one partition's " + name + ". All now have the first.");
        }
    }

    private Optional<String> siteModel(Element site) {
        Optional<Element> substitution = xml.input(site, "substModel");
        String kind = substitution.map(BeastXml::kind).orElse("");
        String model = BeastXml.kind(site).matches("BEASTModelTestSiteModel") ? "RJ+I+G4" : MODELS.get(kind);
        if (model == null || model.startsWith("RJ")) {
            draft.left.add("The substitution model " + kind + ". " + (model == null ? "Varve's default" : model)
                    + " takes its place.");
            return Optional.ofNullable(model);
        }
        Map.of("kappa", "kappa", "kappa1", "kappa_ag", "kappa2", "kappa_ct").entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(names -> bind(substitution.orElseThrow(), names.getKey(), names.getValue()));
        if (model.equals("GTR")) {
            draft.left.add("GTR's rates and their priors. They are now all estimated, under a flat Dirichlet prior.");
        }
        Optional<Element> frequencies = xml.input(substitution.orElseThrow(), "frequencies")
                .filter(given -> !xml.isEstimated(given, "frequencies"));
        if (frequencies.isPresent()) {
            String fixed = xml.value(frequencies.get(), "frequencies", "");
            model += fixed.contains(" ")
                    ? "+F{" + fixed.replaceAll("\\s+", ",") + "}"
                    : frequencies.get().getAttribute("estimate").equals("false") || !fixed.isEmpty() ? "+FQ" : "+F";
        }
        if (xml.isEstimated(site, "proportionInvariant")
                || !xml.value(site, "proportionInvariant", "0").matches("0(?:\\.0*)?")) {
            model += "+I";
            bind(site, "proportionInvariant", "invariant");
        }
        if (!xml.value(site, "gammaCategoryCount", "0").matches("[01]")) {
            model += "+G" + xml.value(site, "gammaCategoryCount", "");
            bind(site, "shape", "alpha");
            draft.left.add("BEAST's gamma categories are medians, and Varve's are means, so the shape will differ.");
        }
        return Optional.of(model);
    }

    private void addClock(List<Element> clocks, int partitions) {
        if (clocks.isEmpty()) {
            draft.model.put("clock", "strict");
            draft.left.add(
                    "The site models' own rates. The file names no clock, so a strict one is taken, with an estimated rate.");
        }
        for (Element clock : clocks) {
            Optional<Element> spread = xml.input(clock, "distr")
                    .filter(density -> BeastXml.kind(density).matches("LogNormal.*"));
            boolean strict = BeastXml.kind(clock).equals("StrictClockModel");
            draft.model.putIfAbsent("clock", strict ? "strict" : "lognormal");
            if ((!strict && spread.isEmpty()) || strict != "strict".equals(draft.model.get("clock"))) {
                draft.left.add("The clock " + BeastXml.kind(clock) + ". A " + draft.model.get("clock")
                        + " one takes its place.");
            }
            bind(clock, "clock.rate", "clock_rate");
            spread.ifPresent(density -> bind(density, "S", "clock_sigma"));
        }
        if (clocks.size() > 1) {
            draft.model.put("clocks", "per-partition");
            draft.left.add("The " + clocks.size() + " clocks' separate priors. Each of the " + partitions
                    + " partitions now has a clock, and the prior on the rate is on their average.");
        }
    }

    private void addPrior(Element prior) {
        Element parameter = xml.input(prior, "x").orElse(prior);
        Optional<String> density = xml.input(prior, "distr").flatMap(this::density);
        String role = roles.get(parameter);
        if (role != null && density.isPresent()) {
            setPrior(role, density.get());
        } else {
            draft.left.add("The prior on " + parameter.getAttribute("id")
                    + (role == null ? "" : ", which is improper or unknown") + ". Varve's default applies.");
        }
    }

    private void addCalibration(Element prior) {
        Element set = xml.input(prior, "taxonset").orElse(prior);
        String name = set.getAttribute("id");
        List<String> taxa = xml.inputs(set, "taxon").stream()
                .map(taxon -> taxon.getAttribute("id"))
                .toList();
        boolean fossil = BeastXml.kind(prior).endsWith("FossilPrior");
        boolean monophyletic = prior.getAttribute("monophyletic").equals("true");
        Optional<Element> given = fossil
                ? xml.input(prior, "fossilDistr").or(() -> xml.input(prior, "duoFossilDistr"))
                : xml.input(prior, "distr");
        Optional<String> density = given.flatMap(fossil ? this::cladeAge : this::density)
                .filter(any -> !prior.getAttribute("tipsonly").equals("true") && !taxa.isEmpty());
        if (density.isPresent()) {
            draft.calibrate(
                    name,
                    taxa,
                    monophyletic,
                    fossil || prior.getAttribute("useOriginate").equals("true"),
                    density.get());
            return;
        }
        given.ifPresent(lost -> draft.left.add("The CALIBRATION of " + name + " (" + BeastXml.kind(lost) + ")."));
        if (!taxa.isEmpty()) {
            draft.clades.put(name, taxa);
            draft.constraints.addAll(monophyletic ? List.of("clade(" + NexusWriter.quote(name) + ")") : List.of());
        }
    }

    private Optional<String> cladeAge(Element calibration) {
        UnaryOperator<String> range = name -> Stream.of("min", "max")
                .map(end -> Numbers.exact(
                        Numbers.parse(xml.value(calibration, end + name, xml.value(calibration, "min" + name, "0")))))
                .collect(Collectors.joining(".."));
        if (!range.apply("SamplingGap").equals("0..0")) {
            draft.left.add("CladeAge's sampling gap, which is taken to be 0.");
        }
        UnaryOperator<String> density = fossil -> "cladeage(fossil=" + range.apply(fossil + "OccuranceAge")
                + ", diversification=" + range.apply("DivRate") + ", turnover=" + range.apply("TurnoverRate")
                + ", sampling=" + range.apply("SamplingRate") + ")";
        return Optional.of(
                BeastXml.kind(calibration).startsWith("Duo")
                        ? Stream.of("Younger", "Older")
                                .map(fossil -> Numbers.exact(Numbers.parse(
                                                xml.value(calibration, "weight" + fossil + "Occurance", "1")))
                                        + ": " + density.apply(fossil))
                                .collect(Collectors.joining(", ", "mixture(", ")"))
                        : density.apply(""));
    }

    private Optional<String> density(Element given) {
        if (Stream.of("M", "S", "mean", "sigma", "alpha", "beta").anyMatch(input -> xml.isEstimated(given, input))
                || !Numbers.isNumber(xml.value(given, "upper", "1"))
                || !xml.value(given, "mode", "ShapeScale").equals("ShapeScale")) {
            return Optional.empty();
        }
        ToDoubleBiFunction<String, String> number =
                (input, fallback) -> Numbers.parse(xml.value(given, input, fallback));
        double offset = number.applyAsDouble("offset", "0");
        return Optional.ofNullable(
                switch (BeastXml.kind(given)) {
                    case "LogNormal", "LogNormalDistributionModel" -> {
                        double sd = number.applyAsDouble("S", "1");
                        double mean = number.applyAsDouble("M", "0");
                        yield Expressions.call(
                                "lognormal",
                                "offset",
                                offset,
                                "meanlog",
                                given.getAttribute("meanInRealSpace").equals("true")
                                        ? Math.log(mean) - sd * sd / 2
                                        : mean,
                                "sdlog",
                                sd);
                    }
                    case "Normal" ->
                        Expressions.call(
                                "normal",
                                "mean",
                                offset + number.applyAsDouble("mean", "0"),
                                "sd",
                                number.applyAsDouble("sigma", "1"));
                    case "Uniform" ->
                        Expressions.call(
                                "uniform",
                                "min",
                                offset + number.applyAsDouble("lower", "0"),
                                "max",
                                offset + number.applyAsDouble("upper", "1"));
                    case "Exponential" ->
                        Expressions.call("exponential", "offset", offset, "mean", number.applyAsDouble("mean", "1"));
                    case "Gamma" ->
                        Expressions.call(
                                "gamma",
                                "offset",
                                offset,
                                "shape",
                                number.applyAsDouble("alpha", "2"),
                                "rate",
                                1 / number.applyAsDouble("beta", "2"));
                    default -> null;
                });
    }
}
