package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.api.model.SubstitutionModel;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.runs.Providers;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Reads models such as {@code HKY{5}+F+I+G4}. */
@Component
public final class IqTreeNotation implements SiteModelParser {
    private static final Pattern TERM = Pattern.compile("([A-Za-z0-9_]+)(?:\\{([^{}]*)})?(?:\\+(?=.)|$)");
    private static final Map<String, String> SYNONYMS =
            Map.of("JC69", "JC", "K2P", "K80", "HKY85", "HKY", "TN", "TN93", "TRN", "TN93", "REV", "GTR");
    private static final ParameterDeclaration INVARIANT =
            ParameterDeclaration.number("invariant", Domain.UNIT, "uniform(min=0, max=1)");
    private static final ParameterDeclaration ALPHA =
            ParameterDeclaration.number("alpha", Domain.POSITIVE, "exponential(mean=1)");
    private static final int USUAL_CATEGORIES = 4;

    private record Term(String name, double @Nullable [] values) {}

    @Override
    public String name() {
        return "iqtree";
    }

    @Override
    public String description() {
        return "Substitution models in IQ-TREE's notation, with +F, +I and +G.";
    }

    @Override
    public Alphabet alphabet(String notation, Job job) {
        return CharacterModel.isNamed(notation)
                ? Alphabet.STANDARD
                : substitution(terms(notation).get(0), job).alphabet();
    }

    @Override
    public SiteModel parse(String notation, SitePatterns patterns, Binder binder, Job job) {
        if (CharacterModel.isNamed(notation) || patterns.alphabet() == Alphabet.STANDARD) {
            return CharacterModel.parse(notation, patterns, binder, this, job);
        }
        List<Term> terms = terms(notation);
        SubstitutionModel substitution = substitution(terms.get(0), job);
        if (substitution.alphabet() != patterns.alphabet()) {
            throw new InputException(
                    substitution.name() + " is a model for "
                            + substitution.alphabet().label() + ", but the sequences are "
                            + patterns.alphabet().label() + ".",
                    "Use a model such as " + (patterns.alphabet() == Alphabet.DNA ? "GTR+G4." : "LG+G4."));
        }
        Map<Character, Term> extras = new HashMap<>();
        for (Term term : terms.subList(1, terms.size())) {
            if (!term.name().matches("F[OQ]?|I|G\\d{0,4}")
                    || extras.put(term.name().charAt(0), term) != null) {
                throw new InputException(
                        "Varve has no use for " + Spelling.quote("+" + term.name()) + " in " + Spelling.quote(notation)
                                + ".",
                        "A model may have one each of +F (or +FO, +FQ), +I and +G4.");
            }
        }
        List<ModelParameter> parameters =
                new ArrayList<>(bindOwn(substitution, terms.get(0).values(), binder));
        List<String> states = patterns.alphabet()
                .letters()
                .chars()
                .mapToObj(Character::toString)
                .toList();
        parameters.add(bind(
                binder,
                ParameterDeclaration.simplex("frequencies", states),
                frequencies(extras.get('F'), substitution, patterns)));
        Term invariant = extras.get('I');
        if (invariant != null) {
            parameters.add(bind(binder, INVARIANT, invariant.values()));
        }
        Term gamma = extras.get('G');
        int categories = 1;
        if (gamma != null) {
            String count = gamma.name().substring(1);
            categories = count.isEmpty() ? USUAL_CATEGORIES : (int) Numbers.parseWhole(count, 2, Limits.CATEGORIES);
            parameters.add(bind(binder, ALPHA, gamma.values()));
        }
        return new ReversibleSiteModel(notation, substitution, List.copyOf(parameters), invariant != null, categories);
    }

    private static List<Term> terms(String notation) {
        String text = notation.replaceAll("\\s", "");
        Matcher matcher = TERM.matcher(text);
        List<Term> terms = new ArrayList<>();
        int end = 0;
        do {
            if (!matcher.region(end, text.length()).lookingAt()) {
                throw new InputException(
                        Spelling.quote(notation) + " is not a substitution model.",
                        "Write it like GTR+G4 or HKY{5}+F+G4{0.3}.");
            }
            String values = matcher.group(2);
            terms.add(new Term(
                    matcher.group(1).toUpperCase(Locale.ROOT),
                    values == null ? null : Numbers.parseList(values.replace('/', ','))));
            end = matcher.end();
        } while (end < text.length());
        return terms;
    }

    private static SubstitutionModel substitution(Term term, Job job) {
        return Providers.named(
                job, SubstitutionModel.class, SYNONYMS.getOrDefault(term.name(), term.name()), "substitution model");
    }

    private static List<ModelParameter> bindOwn(
            SubstitutionModel substitution, double @Nullable [] given, Binder binder) {
        List<ParameterDeclaration> declared = substitution.parameters();
        int size = declared.stream().mapToInt(ParameterDeclaration::size).sum();
        double[] values = given;
        if (given != null && given.length != size) {
            // The last of a set of relative rates may be left out, and is then 1.
            if (given.length != size - 1 || declared.get(declared.size() - 1).domain() != Domain.SIMPLEX) {
                throw new InputException(
                        substitution.name() + " takes " + size + " values in braces, not " + given.length + ".",
                        "Give them all, or none.");
            }
            values = DoubleStream.concat(Arrays.stream(given), DoubleStream.of(1))
                    .toArray();
        }
        List<ModelParameter> parameters = new ArrayList<>();
        int next = 0;
        for (ParameterDeclaration declaration : declared) {
            parameters.add(bind(
                    binder,
                    declaration,
                    values == null ? null : Arrays.copyOfRange(values, next, next + declaration.size())));
            next += declaration.size();
        }
        return parameters;
    }

    private static double @Nullable [] frequencies(
            @Nullable Term term, SubstitutionModel substitution, SitePatterns patterns) {
        if (term == null) {
            return substitution.frequencies().orElse(null);
        }
        double[] given = term.values();
        if (given != null) {
            if (Math.abs(Arrays.stream(given).sum() - 1) > 0.02) {
                throw new InputException(
                        "The frequencies do not sum to 1.",
                        "Give one per state, in the order "
                                + patterns.alphabet().letters() + ".");
            }
            return given;
        }
        return switch (term.name()) {
            case "FO" -> null;
            case "FQ" ->
                DoubleStream.generate(() -> 1)
                        .limit(patterns.alphabet().states())
                        .toArray();
            default -> CountedFrequencies.of(patterns);
        };
    }

    private static ModelParameter bind(Binder binder, ParameterDeclaration declaration, double @Nullable [] fixed) {
        if (fixed == null) {
            return binder.bind(declaration, null);
        }
        boolean unit = declaration.domain() == Domain.UNIT;
        if (fixed.length != declaration.size()
                || Arrays.stream(fixed).anyMatch(value -> unit ? value < 0 || value >= 1 : value <= 0)) {
            throw new InputException(
                    "{" + Numbers.exact(fixed) + "} is no value for " + declaration.name() + ".",
                    "Give " + declaration.size() + (unit ? " from 0 to below 1." : " above 0."));
        }
        double sum =
                declaration.domain() == Domain.SIMPLEX ? Arrays.stream(fixed).sum() : 1;
        return binder.bind(
                declaration, Arrays.stream(fixed).map(value -> value / sum).toArray());
    }
}
