package org.varve.setup.beast;

import java.util.Map;
import java.util.Optional;
import org.varve.phylo.Alphabet;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.Sequences;

/** Reads a partition's substitution model. The two BEASTs name its parts alike. */
record SiteModels(Parameters parameters, Findings findings) {
    /** BEAST's order of the amino acids. */
    private static final String AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY";

    /** Returns Varve's name for the matrix, and adds its parameters, but for the frequencies. */
    String matrix(Element model, Alphabet alphabet, Map<String, Quantity> roles) {
        model.dismiss("eigenSystem");
        if (alphabet == Alphabet.PROTEIN) {
            String name = model.is("aminoAcidModel") ? model.attribute("type").orElse("") : model.kind;
            return name.matches("(?i)LG|WAG|JTT|Dayhoff|mtREV|cpREV|Blosum62|FLU") ? name : replaced(model, name, "LG");
        }
        Optional<String> byRates = new ExchangeRates(parameters, roles).read(model);
        if (byRates.isPresent()) {
            return byRates.get();
        }
        if (model.is("JukesCantor")) {
            return "JC";
        }
        if (model.is("HKY(?:Model)?")) {
            roles.put("kappa", parameters.required(model, "kappa"));
            return "HKY";
        }
        if (model.is("TN93(?:Model)?")) {
            roles.put("kappa_ag", parameters.required(model, "kappa1"));
            roles.put("kappa_ct", parameters.required(model, "kappa2"));
            return "TN93";
        }

        roles.put("frequencies", Quantity.estimated("the frequencies", Distribution.uniform(0, 1)));
        return replaced(model, model.kind, model.is("NucleotideRevJumpSubstModel") ? "RJ" : "GTR");
    }

    /** BEAST's Mkv conditions on the constant characters of all taxa. Whether a character is ordered is for the data to say. */
    String characterModel(Element model, boolean conditioned) {
        String ours = conditioned ? "Mkv{all}" : "Mk";
        model.dismiss("eigenSystem", "datatype", "stateNumber");
        return model.is("LewisMK|Ordinal") ? ours : replaced(model, model.kind, ours);
    }

    private String replaced(Element model, String theirs, String ours) {
        model.settle();
        findings.change(
                "The substitution model {} is not carried over. " + ours
                        + " with Varve's default priors takes its place.",
                theirs);
        return ours;
    }

    /** Given frequencies, in Varve's order of the states. */
    static Quantity reordered(Quantity given, Alphabet alphabet) {
        return alphabet == Alphabet.DNA
                ? given
                : given.reordered(alphabet.letters()
                        .chars()
                        .mapToObj(AMINO_ACIDS::indexOf)
                        .toList());
    }

    /** Adds the invariant sites and the gamma rates, where they have any effect. */
    void addRatesAmongSites(Element site, Optional<Quantity> shape, int categories, Map<String, Quantity> roles) {
        parameters
                .input(site, "proportionInvariant")
                .filter(share -> !share.isFixedAt(0))
                .ifPresent(share -> roles.put("invariant", share));
        if (shape.isPresent() && categories > 1) {
            roles.put("alpha", shape.get());
            findings.note(
                    "BEAST takes each gamma category's median and Varve its mean, so the shapes will differ a little.");
        }
    }

    void noteAmbiguities(boolean used, Sequences sequences) {
        if (!used && sequences.hasAmbiguities()) {
            findings.note(
                    "BEAST reads codes such as R and Y as missing unless useAmbiguities is set. Varve always uses them.");
        }
    }
}
