package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.api.model.SubstitutionModel;
import org.varve.models.substitution.Notation.Role;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.text.Spelling;

/** Reads models such as {@code HKY{5}+F+I+G4} and {@code LG+C20+R4}. */
@Component
public final class IqTreeNotation implements SiteModelParser {
    private static final ParameterDeclaration INVARIANT =
            ParameterDeclaration.number("invariant", Domain.UNIT, "uniform(min=0, max=1)");

    /** The papers that a notation calls for, by a pattern in it. */
    private static final List<Map.Entry<String, Citation>> PAPERS = List.of(
            Map.entry(
                    "^Q\\.(?:BIRD|INSECT|LG|MAMMAL|PFAM|PLANT|YEAST)",
                    new Citation("Minh et al. 2021", "Systematic Biology 70: 1046–1060")),
            Map.entry(
                    "^LG4", new Citation("Le, Dang and Gascuel 2012", "Molecular Biology and Evolution 29: 2921–2936")),
            Map.entry(
                    "(?:^|[+{])C[1-6]0",
                    new Citation("Le, Gascuel and Lartillot 2008", "Bioinformatics 24: 2317–2323")),
            Map.entry("\\+R\\d*(?:$|[+{])", new Citation("Yang 1995", "Genetics 139: 993–1005")),
            Map.entry("^MK|\\+ASC", new Citation("Lewis 2001", "Systematic Biology 50: 913–925")),
            Map.entry("\\+PMSF", new Citation("Wang et al. 2018", "Systematic Biology 67: 216–235")));

    @Override
    public String name() {
        return "iqtree";
    }

    @Override
    public String description() {
        return "Substitution models in IQ-TREE's notation, with its matrices, +F, +I, +G, +R, +C10 to +C60, +PMSF and +ASC.";
    }

    @Override
    public List<Citation> citations(String notation) {
        return PAPERS.stream()
                .filter(paper -> Pattern.compile(paper.getKey(), Pattern.CASE_INSENSITIVE)
                        .matcher(notation)
                        .find())
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public Alphabet alphabet(String notation, Job job) {
        if (CharacterModel.isNamed(notation)) {
            return Alphabet.STANDARD;
        }
        String name = Notation.of(notation).head().written();
        return NamedModels.find(name, job)
                .map(found -> found.matrices().get(0).alphabet())
                .or(() -> Optional.of(Alphabet.PROTEIN).filter(any -> NamedModels.mayBeFile(name)))
                .orElseThrow(() -> NamedModels.unknown(name, job));
    }

    @Override
    public SiteModel parse(String text, SitePatterns patterns, Binder binder, Job job) {
        if (CharacterModel.isNamed(text) || patterns.alphabet() == Alphabet.STANDARD) {
            return CharacterModel.parse(text, patterns, binder, this, job);
        }
        Notation notation = Notation.of(text);
        NamedModels.Found found = NamedModels.require(notation.head().written(), binder.folder(), job);
        SubstitutionModel substitution = found.matrices().get(0);
        if (substitution.alphabet() != patterns.alphabet()) {
            throw new InputException(
                    found.name() + " is a model for " + substitution.alphabet().label() + ", but the sequences are "
                            + patterns.alphabet().label() + ".",
                    "Use a model such as " + (patterns.alphabet() == Alphabet.DNA ? "GTR+G4." : "LG+G4."));
        }
        Ascertainment ascertainment = ascertainment(text, notation, patterns, job);
        if (found.matrices().size() > 1) {
            return fused(text, notation, found, ascertainment, binder, job);
        }
        notation.terms().values().stream().filter(Term::fused).findFirst().ifPresent(term -> {
            throw new InputException(
                    "Only LG4M and LG4X tie their matrices to rates, as " + term + " would.", "Write + for the star.");
        });
        if (notation.get(Role.PROFILES) != null || notation.get(Role.PMSF) != null) {
            return profiled(text, notation, substitution, patterns, binder);
        }
        List<ModelParameter> parameters =
                new ArrayList<>(bindOwn(substitution, notation.head().values(), binder));
        parameters.add(Term.bind(
                binder,
                ParameterDeclaration.simplex(
                        "frequencies",
                        patterns.alphabet()
                                .letters()
                                .chars()
                                .mapToObj(Character::toString)
                                .toList()),
                frequencies(notation.get(Role.FREQUENCIES), found, patterns.given(ascertainment))));
        return new ReversibleSiteModel(
                text,
                new RateMatrices.Single(substitution, List.copyOf(parameters)),
                invariant(notation, binder),
                SiteRates.of(notation.get(Role.RATES), true, binder),
                false,
                List.of(),
                ascertainment);
    }

    private static Ascertainment ascertainment(String text, Notation notation, SitePatterns patterns, Job job) {
        if (notation.get(Role.VARIABLE) == null) {
            return Ascertainment.NONE;
        }
        for (Role role : List.of(Role.INVARIANT, Role.PROFILES, Role.PMSF)) {
            if (notation.get(role) != null) {
                throw new InputException(
                        Spelling.quote(text) + " has both +ASC and " + notation.get(role) + ".",
                        role == Role.INVARIANT
                                ? "Leave one out: +ASC is for data without constant sites, and +I for data with many."
                                : "A profile mixture needs the constant sites too. Leave out +ASC if the data have them, and else the mixture.");
            }
        }
        ConstantSites.report(text, "site", "the same model without +ASC", patterns, Ascertainment.SEQUENCED_TAXA, job);
        return Ascertainment.SEQUENCED_TAXA;
    }

    private static Optional<ModelParameter> invariant(Notation notation, Binder binder) {
        return Optional.ofNullable(notation.get(Role.INVARIANT))
                .map(term -> Term.bind(binder, INVARIANT, term.values()));
    }

    /** LG4M has gamma rates and LG4X free ones, whether or not the notation says so. */
    private static SiteModel fused(
            String text,
            Notation notation,
            NamedModels.Found found,
            Ascertainment ascertainment,
            Binder binder,
            Job job) {
        String own = found.name().equals("LG4M") ? "G4" : "R4";
        Term rates = Optional.ofNullable(notation.get(Role.RATES)).orElse(new Term(own, null, true));
        if (own.equals("R4") && rates.name().matches("G4?") && rates.braces() == null && !rates.fused()) {
            job.notice(text + " is read as LG4X, which has free rates of its own, as in IQ-TREE.");
            rates = new Term(own, null, true);
        }
        if (!own.startsWith(rates.name())
                || (rates.braces() != null && notation.head().braces() != null)
                || Stream.of(Role.FREQUENCIES, Role.PROFILES, Role.PMSF).anyMatch(notation.terms()::containsKey)) {
            throw new InputException(
                    found.name() + " has its own frequencies and rates, so " + Spelling.quote(text) + " is no model.",
                    "Write " + found.name() + ", or with values " + found.name() + "+" + own
                            + "{...}. Only +I or +ASC may be added.");
        }
        return new ReversibleSiteModel(
                text,
                new RateMatrices.Mixed(
                        found.matrices().stream()
                                .map(matrix -> system(
                                        matrix, normalised(matrix.frequencies().orElseThrow())))
                                .toList(),
                        List.of()),
                invariant(notation, binder),
                SiteRates.of(
                        new Term(own, rates.braces() == null ? notation.head().braces() : rates.braces(), true),
                        false,
                        binder),
                true,
                List.of(),
                ascertainment);
    }

    private static double[] normalised(double[] parts) {
        double sum = Arrays.stream(parts).sum();
        return Arrays.stream(parts).map(part -> part / sum).toArray();
    }

    private static Eigensystem system(SubstitutionModel matrix, double[] frequencies) {
        return RateMatrices.decompose(matrix.exchangeRates(new double[0], frequencies), frequencies);
    }

    /** A profile mixture, or the site profiles that it gives. As in IQ-TREE, C10 to C60 bring +G4 with them. */
    private static SiteModel profiled(
            String text, Notation notation, SubstitutionModel matrix, SitePatterns patterns, Binder binder) {
        Term term = notation.get(Role.PROFILES);
        Term counted = notation.get(Role.FREQUENCIES);
        if (term == null
                || matrix.alphabet() != Alphabet.PROTEIN
                || !matrix.parameters().isEmpty()
                || notation.head().braces() != null) {
            throw new InputException(
                    Spelling.quote(text)
                            + (term == null
                                    ? " has no mixture from which to compute site profiles."
                                    : " lacks an amino-acid matrix for its profiles."),
                    "Write it like LG+C20+G4, or LG+C20+G4+PMSF.");
        }
        if (counted != null && !(counted.name().matches("FC?") && counted.braces() == null)) {
            throw new InputException(
                    "A profile mixture has no use for " + counted + ".",
                    "Write +F to add the counted frequencies as a profile, or leave it out.");
        }
        Term rates = notation.get(Role.RATES) == null && term.name().startsWith("C")
                ? new Term("G4", null, false)
                : notation.get(Role.RATES);
        Profiles profiles = Profiles.of(term, counted != null, patterns);
        if (notation.get(Role.PMSF) == null) {
            return new ReversibleSiteModel(
                    text,
                    new RateMatrices.Mixed(
                            profiles.frequencies().stream()
                                    .map(profile -> system(matrix, profile))
                                    .toList(),
                            List.of(Term.bind(
                                    binder,
                                    ParameterDeclaration.simplex(
                                            "profile_weights",
                                            Term.numbered(profiles.frequencies().size())),
                                    profiles.weights()))),
                    invariant(notation, binder),
                    SiteRates.of(rates, true, binder),
                    false,
                    List.of(),
                    Ascertainment.NONE);
        }
        Optional<ModelParameter> invariant = invariant(notation, binder);
        SiteRates siteRates = SiteRates.of(rates, true, binder);
        return new ReversibleSiteModel(
                text,
                new RateMatrices.Mixed(List.of(system(matrix, normalised(CountedFrequencies.of(patterns)))), List.of()),
                invariant,
                siteRates,
                false,
                binder.siteProfiles(notation.without(Role.PMSF)).stream()
                        .map(profile -> system(matrix, profile))
                        .toList(),
                Ascertainment.NONE);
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
            parameters.add(Term.bind(
                    binder,
                    declaration,
                    values == null ? null : Arrays.copyOfRange(values, next, next + declaration.size())));
            next += declaration.size();
        }
        return parameters;
    }

    private static double @Nullable [] frequencies(
            @Nullable Term term, NamedModels.Found found, SitePatterns patterns) {
        double[] given = term == null ? null : term.values();
        if (given != null) {
            if (Math.abs(Arrays.stream(given).sum() - 1) > 0.02) {
                throw new InputException(
                        "The frequencies do not sum to 1.",
                        "Give one per state, in the order "
                                + patterns.alphabet().letters() + ".");
            }
            return CountedFrequencies.withoutZeros(given, patterns);
        }
        return switch (term == null || term.name().equals("FU") ? (found.equal() ? "FQ" : "") : term.name()) {
            case "" -> found.matrices().get(0).frequencies().orElse(null);
            case "FO" -> null;
            case "FQ" ->
                DoubleStream.generate(() -> 1)
                        .limit(patterns.alphabet().states())
                        .toArray();
            default -> CountedFrequencies.of(patterns);
        };
    }
}
