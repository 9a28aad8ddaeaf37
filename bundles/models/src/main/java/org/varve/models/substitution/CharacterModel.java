package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;
import org.varve.api.model.Ridge;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/**
 * Mk and Mkv (Lewis 2001). Each character's own states give its rate matrix, so the model has only its rates across
 * characters. Those are the rates of Jukes and Cantor's model, which is Mk for four states, without its fixed frequencies.
 */
record CharacterModel(String notation, Ascertainment ascertainment, SiteModel nucleotides) implements SiteModel {
    private static final Pattern START = Pattern.compile("MK(V?)(?:\\{([^{}]*)})?((?:\\+.*)?)");
    private static final String FREQUENCIES = "frequencies";

    private static Matcher match(String notation) {
        return START.matcher(notation.replaceAll("\\s", "").toUpperCase(Locale.ROOT));
    }

    static boolean isNamed(String notation) {
        return match(notation).matches();
    }

    static SiteModel parse(
            String notation, SitePatterns patterns, SiteModelParser.Binder binder, SiteModelParser parser, Job job) {
        Matcher parts = match(notation);
        if (!parts.matches() || patterns.alphabet() != Alphabet.STANDARD) {
            throw new InputException(
                    Spelling.quote(notation) + " is no model for "
                            + patterns.alphabet().label() + ".",
                    "Morphology takes a model such as Mkv+G4, DNA one such as GTR+G4, and protein LG+G4.");
        }
        String rates = parts.group(3);
        String correction = parts.group(1) + (parts.group(2) == null ? "" : "{" + parts.group(2) + "}");
        for (String term : List.of("+ASC_MIS", "+ASC")) {
            correction += rates.contains(term) ? term : "";
            rates = rates.replace(term, "");
        }
        Ascertainment ascertainment = switch (correction) {
            case "" -> Ascertainment.NONE;
            case "V", "+ASC_MIS" -> Ascertainment.SCORED_TAXA;
            case "V{ALL}", "+ASC" -> Ascertainment.ALL_TAXA;
            case "V{MRBAYES}" -> Ascertainment.AS_BINARY;
            default -> throw unknown(notation);
        };
        // IQ-TREE prints Mk's equal frequencies.
        rates = rates.replace("+FQ", "");
        if (!rates.matches("(?:\\+[GR]\\d*(?:\\{[^{}]*})?)?")) {
            throw unknown(notation);
        }
        ConstantSites.report(notation, "character", "Mk", patterns, ascertainment, job);
        return new CharacterModel(
                notation,
                ascertainment,
                parser.parse(
                        "JC" + rates,
                        new SitePatterns.Builder(new Taxa(List.of()), Alphabet.DNA).build(),
                        (declared, fixed) -> declared.name().equals(FREQUENCIES) && fixed != null
                                ? new ModelParameter(
                                        FREQUENCIES,
                                        declared.components(),
                                        declared.domain(),
                                        0,
                                        new Prior.Fixed(fixed, ""))
                                : binder.bind(declared, fixed),
                        job));
    }

    private static InputException unknown(String notation) {
        return new InputException(
                Spelling.quote(notation) + " is no model for morphology.",
                "Write Mk, Mkv, Mkv{all} or Mkv{mrbayes}, and perhaps +G4 or +R3 after it.");
    }

    @Override
    public List<ModelParameter> parameters() {
        return nucleotides.parameters().subList(1, nucleotides.parameters().size());
    }

    @Override
    public int categories() {
        return nucleotides.categories();
    }

    @Override
    public ProcessKind kind() {
        return ProcessKind.MORPHOLOGY;
    }

    @Override
    public SiteProcess process(double[] values) {
        return nucleotides.process(withFrequencies(values));
    }

    @Override
    public Optional<UnaryOperator<double[]>> display() {
        return nucleotides
                .display()
                .map(shown -> values -> Arrays.copyOfRange(shown.apply(withFrequencies(values)), 4, 4 + values.length));
    }

    /** Variable characters come from the categories in proportion to their rates, so Mkv sees mostly the rate times E[r²]. */
    @Override
    public List<Ridge> ridges() {
        return ascertainment != Ascertainment.NONE
                        && parameters().size() == 1
                        && parameters().get(0).isFree()
                        && parameters().get(0).domain() == Domain.POSITIVE
                ? List.of(new Ridge(
                        "alpha with the rate", 2, true, (values, step, random) -> lowerSecondMoment(values, step)))
                : List.of();
    }

    /** E[r²] is about 1 + 1/(α + c), which is the number of categories at α = 0. This divides it by e^δ. */
    private double lowerSecondMoment(double[] values, double step) {
        double c = 1.0 / (categories() - 1);
        double before = 1 / (values[0] + c);
        double after = (1 + before) * Math.exp(-step) - 1;
        values[0] = 1 / after - c;
        return values[0] > 0 && after > 0 ? 2 * Math.log(before / after) - step : Double.NEGATIVE_INFINITY;
    }

    private static double[] withFrequencies(double[] values) {
        double[] all = new double[4 + values.length];
        Arrays.fill(all, 0.25);
        System.arraycopy(values, 0, all, 4, values.length);
        return all;
    }
}
