package org.varve.setup.beast;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Sequences;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Reads the alignments of both BEASTs, and the filters on them. */
final class Alignments {
    private static final Pattern SPAN = Pattern.compile("(\\d{0,9})(?:([-:])(\\d{0,9}|\\.))?(?:[\\\\:](\\d{0,9}))?");

    private static final Pattern STRAY = Pattern.compile("[^A-Za-z?*.-]");

    private final Map<Element, Sequences> known = new HashMap<>();
    private final Set<Element> conditioned = new HashSet<>();
    private final Set<String> dates = new HashSet<>();

    private final Findings findings;

    Alignments(Findings findings) {
        this.findings = findings;
    }

    /** Whether the taxa of a BEAST 1 alignment were not all sampled at once. */
    boolean hasDates() {
        return dates.size() > 1;
    }

    private Sequences once(Element data, int depth, Supplier<Sequences> reader) {
        if (depth > Limits.EXPRESSION_DEPTH) {
            throw data.location.error(
                    "The alignment " + Spelling.quote(data.name()) + " is a filter of itself, or of too many others.",
                    "Check that BEAST runs the file.");
        }
        Sequences sequences = known.get(data);
        if (sequences == null) {
            sequences = reader.get();
            known.put(data, sequences);
        }
        return sequences;
    }

    Sequences ofBeast2(Element data) {
        return ofBeast2(data, 0);
    }

    private Sequences ofBeast2(Element data, int depth) {
        return once(data, depth, () -> {
            data.dismiss("statecount");
            data.dismissIf("strip", "false");
            data.dismissIf("ascertained", "false");
            Optional<Element> type = data.input("userDataType");
            type.ifPresent(Element::settle);
            String named = data.setting("dataType").orElse("nucleotide");
            if (data.is("FilteredAlignment")) {
                type.ifPresent(given -> beast2Alphabet(data, given.kind));
                Element filtered = data.required("data");
                Sequences whole = ofBeast2(filtered, depth + 1);
                if (filtered.attributes.containsKey("weights")) {
                    throw new ForeignData(data, "a filter of weighted sites");
                }
                Sequences chosen = whole.columns(filter(data, whole.sites()));
                if (whole.alphabet() != Alphabet.STANDARD) {
                    return withConstantSites(data, chosen);
                }
                return ascertained(
                        data,
                        type.map(given -> filtered(data, chosen, states(given))).orElse(chosen));
            }
            if (data.attributes.containsKey("spec") && !data.is("Alignment")) {
                throw new ForeignData(data, "of the class " + data.kind + ", which Varve does not read");
            }
            Alphabet alphabet =
                    beast2Alphabet(data, type.map(given -> given.kind).orElse(named));
            if (data.text.indexOf("$(") >= 0) {
                throw new ForeignData(
                        data,
                        "in the variable " + Spelling.quote(data.value()) + ", which is set on BEAST's command line");
            }
            Map<String, String> rows = new LinkedHashMap<>();
            for (Element sequence : data.inputs("sequence")) {
                sequence.dismiss("totalcount");
                if (sequence.flag("uncertain", false) || sequence.value().contains(";")) {
                    throw new ForeignData(data, "probabilities of states, and not letters");
                }
                addRow(
                        rows,
                        sequence,
                        sequence.setting("taxon").orElseThrow(() -> sequence.missing("taxon")),
                        alphabet);
            }
            if (alphabet == Alphabet.STANDARD) {
                return ascertained(
                        data,
                        weighted(
                                data,
                                nonEmpty(
                                        data,
                                        StandardData.read(
                                                data,
                                                rows,
                                                type.map(Alignments::states).orElse(2)))));
            }
            if (rows.values().stream().map(String::length).distinct().count() > 1) {
                throw data.location.error(
                        "The sequences of " + Spelling.quote(data.name()) + " differ in length.",
                        "Check that BEAST runs the file.");
            }
            return weighted(data, nonEmpty(data, new Sequences(alphabet, rows)));
        });
    }

    private Sequences filtered(Element data, Sequences chosen, int states) {
        Sequences cut = StandardData.within(data, chosen, states);
        if (cut.characters().get(0).states()
                < StandardData.recoded(data, chosen, states, false, true)
                        .characters()
                        .get(0)
                        .states()) {
            findings.note(
                    "These filters have states beyond their nrOfStates. BEAST takes those for missing, and so they are written as '?': {}. BEAUti does that to a character that skips a state; number its states from 0 to keep them.",
                    data.name());
        }
        return cut;
    }

    private static int states(Element type) {
        return type.whole("nrOfStates", 2, -1, DiscreteCharacter.MOST_STATES);
    }

    /** Without the constant columns that stand for what could not have been scored. Any other ascertainment is left over. */
    private Sequences ascertained(Element data, Sequences all) {
        if (!data.peek("ascertained").equalsIgnoreCase("true")
                || !(data.peek("excludefrom") + " " + data.peek("excludeto")).matches("\\d{1,9} \\d{1,9}")) {
            return all;
        }
        int from = Integer.parseInt(data.peek("excludefrom"));
        int to = Math.min(all.sites(), Integer.parseInt(data.peek("excludeto")));
        if (from >= to
                || !StandardData.areConstant(
                        all.columns(IntStream.range(from, to).toArray()))) {
            return all;
        }
        data.dismiss("ascertained", "excludefrom", "excludeto");
        conditioned.add(data);
        return nonEmpty(
                data,
                all.columns(IntStream.range(0, all.sites())
                        .filter(site -> site < from || site >= to)
                        .toArray()));
    }

    /** Whether morphology that was read is conditioned on varying. */
    boolean isConditioned(Element data) {
        return conditioned.contains(data);
    }

    private static Alphabet beast2Alphabet(Element data, String type) {
        return type.matches(StandardData.TYPES) ? Alphabet.STANDARD : alphabet(data, type);
    }

    private static Alphabet alphabet(Element data, String type) {
        if (!type.matches("(?i)nucleotide|amino ?acid")) {
            throw new ForeignData(data, "of the type " + Spelling.quote(type) + ", and not DNA or protein");
        }
        return type.equalsIgnoreCase("nucleotide") ? Alphabet.DNA : Alphabet.PROTEIN;
    }

    private static void addRow(Map<String, String> rows, Element sequence, String taxon, Alphabet alphabet) {
        String row = sequence.value().replaceAll("[\\s\\h]", "");
        Matcher stray = STRAY.matcher(row);
        if (alphabet != Alphabet.STANDARD && stray.find()) {
            throw sequence.location.error(
                    "The sequence of " + Spelling.quote(taxon) + " has " + Spelling.quote(stray.group()) + " at site "
                            + stray.end() + ".",
                    "Write letters, - and ? alone.");
        }
        if (rows.put(taxon, row) != null) {
            throw sequence.location.error("The taxon " + Spelling.quote(taxon) + " has two sequences.", "Keep one.");
        }
    }

    private static Sequences nonEmpty(Element data, Sequences sequences) {
        if (sequences.sites() == 0) {
            throw new ForeignData(data, "empty");
        }
        return sequences;
    }

    /** Lists of 5, 1-300\3, 4-.\3 and 2::3. An end that is left out, or is a full stop, is the alignment's. */
    private static int[] filter(Element data, int length) {
        String filter = data.setting("filter").orElseThrow(() -> data.missing("filter"));
        BitSet sites = new BitSet();
        for (String item : filter.replaceAll("\\s", "").split(",", 0)) {
            Matcher span = SPAN.matcher(item);
            boolean valid = span.matches();
            int from = valid ? figure(span.group(1), 1) : 0;
            int to = valid && span.group(2) != null ? figure(span.group(3), length) : from;
            int step = valid ? figure(span.group(4), 1) : 0;
            if (from < 1 || to > length || step < 1) {
                throw data.location.error(
                        "The filter " + Spelling.quote(filter) + " does not fit an alignment of " + length + " sites.",
                        "Write ranges such as 1-300\\3.");
            }
            IntStream.iterate(from, site -> site <= to, site -> site + step).forEach(site -> sites.set(site - 1));
        }
        if (sites.isEmpty()) {
            throw new ForeignData(data, "empty");
        }
        return sites.stream().toArray();
    }

    private static int figure(@Nullable String digits, int fallback) {
        return digits == null || digits.isEmpty() || digits.equals(".") ? fallback : Integer.parseInt(digits);
    }

    private static Sequences weighted(Element data, Sequences sequences) {
        return data.setting("weights")
                .map(weights -> repeated(data, sequences, weights))
                .orElse(sequences);
    }

    private static Sequences withConstantSites(Element data, Sequences sequences) {
        return data.setting("constantSiteWeights")
                .map(weights -> {
                    data.peekInputs("constantSiteWeights").forEach(Element::settle);
                    String states = sequences
                            .alphabet()
                            .letters()
                            .chars()
                            .sorted()
                            .mapToObj(Character::toString)
                            .collect(Collectors.joining());
                    Map<String, String> rows = new LinkedHashMap<>();
                    sequences.rows().keySet().forEach(taxon -> rows.put(taxon, states));
                    return Sequences.joined(
                            List.of(sequences, repeated(data, new Sequences(sequences.alphabet(), rows), weights)));
                })
                .orElse(sequences);
    }

    /** Each column as often as its weight says. */
    private static Sequences repeated(Element data, Sequences sequences, String written) {
        List<Double> weights = data.numbers(written);
        if (weights.size() != sequences.sites()
                || weights.stream().anyMatch(weight -> weight < 0 || weight != Math.rint(weight))) {
            throw data.location.error(
                    "The weights of " + Spelling.quote(data.name()) + " are not " + sequences.sites()
                            + " whole numbers.",
                    "Check that BEAST runs the file.");
        }
        if (weights.stream().mapToDouble(weight -> weight).sum()
                        * sequences.rows().size()
                > Limits.SITES) {
            throw new ForeignData(data, "weighted so that they would have over 200 million letters when written out");
        }
        return sequences.columns(IntStream.range(0, weights.size())
                .flatMap(site ->
                        IntStream.generate(() -> site).limit(weights.get(site).longValue()))
                .toArray());
    }

    Sequences ofBeast1(Element data) {
        return ofBeast1(data, 0);
    }

    private Sequences ofBeast1(Element data, int depth) {
        return once(data, depth, () -> {
            if (data.is("mergePatterns") && !data.children.isEmpty()) {
                return Sequences.joined(data.childrenOf(".*").stream()
                        .map(part -> ofBeast1(part, depth + 1))
                        .toList());
            }
            if (data.is("patterns")) {
                // Stripping drops only the columns that have no data.
                data.dismiss("strip", "unique");
                Sequences whole = ofBeast1(data.content(), depth + 1);
                int from = data.whole("from", 1, 1, whole.sites());
                int to = data.whole("to", whole.sites(), from, whole.sites());
                int step = data.whole("every", 1, 1, Limits.SITES);
                return whole.columns(IntStream.iterate(from - 1, site -> site < to, site -> site + step)
                        .toArray());
            }
            if (!data.is("alignment")) {
                data.attribute("dataType").ifPresent(type -> alphabet(data, type));
                throw new ForeignData(data, "given by <" + data.kind + ">, which Varve does not read");
            }
            Alphabet alphabet = alphabet(data, data.attribute("dataType").orElse("defined in the file"));
            Map<String, String> rows = new LinkedHashMap<>();
            for (Element sequence : data.childrenOf("sequence")) {
                Element taxon = sequence.required("taxon");
                taxon.dismiss("attr", "uncertainty");
                Optional<Element> date = taxon.input("date");
                date.ifPresent(Element::settle);
                dates.add(date.map(Element::value)
                        .map(value -> Numbers.isNumber(value) ? Numbers.exact(Numbers.parse(value)) : value)
                        .orElse("0"));
                addRow(rows, sequence, taxon.id(), alphabet);
            }
            // BEAST 1 fills short sequences with gaps.
            int sites = rows.values().stream().mapToInt(String::length).max().orElse(0);
            rows.replaceAll((taxon, row) -> row + "-".repeat(sites - row.length()));
            return nonEmpty(data, new Sequences(alphabet, rows));
        });
    }
}
