package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.text.Spelling;

/**
 * A model's notation, as its first term and the others by their roles.
 *
 * @param terms at most one of each role
 */
record Notation(Term head, Map<Role, Term> terms) {
    /** What a term after the first says. */
    enum Role {
        FREQUENCIES("F[OQCU]?"),
        INVARIANT("I"),
        RATES("[GR]\\d{0,4}"),
        PROFILES("C[1-6]0(?:OPT)?|FMIX"),
        PMSF("PMSF"),
        VARIABLE("ASC(?:_LEWIS)?");

        private final String names;

        Role(String names) {
            this.names = names;
        }
    }

    private static final List<String> USUAL =
            List.of("F", "FO", "FQ", "I", "G4", "R4", "C10", "C20", "C30", "C40", "C50", "C60", "PMSF", "ASC");

    static Notation of(String text) {
        List<Term> all = new ArrayList<>(Term.allIn(text));
        if (all.get(0).name().matches(Role.PROFILES.names)) {
            all.add(0, new Term("Poisson", null, false));
        }
        Map<Role, Term> terms = new EnumMap<>(Role.class);
        for (Term term : all.subList(1, all.size())) {
            Role role = Arrays.stream(Role.values())
                    .filter(one -> term.name().matches(one.names))
                    .findFirst()
                    .orElseThrow(() -> new InputException(
                            "Varve has no use for " + Spelling.quote("+" + term.written()) + " in "
                                    + Spelling.quote(text) + ".",
                            term.name().startsWith("ASC")
                                    ? "DNA and protein have one correction for constant sites, which is Lewis's: +ASC."
                                    : Spelling.suggest(
                                            "+" + term.name(),
                                            USUAL.stream()
                                                    .map(name -> "+" + name)
                                                    .toList())));
            Term earlier = terms.put(role, term);
            // Some versions of IQ-TREE write +I+I+R3.
            if (earlier != null && !(role == Role.INVARIANT && earlier.equals(term))) {
                throw new InputException(
                        Spelling.quote(text) + " has both " + earlier + " and " + term + ".",
                        "A model may have one each of +F (or +FO, +FQ), +I, +G4 (or +R4), +C20, +PMSF and +ASC.");
            }
        }
        return new Notation(all.get(0), terms);
    }

    @Nullable
    Term get(Role role) {
        return terms.get(role);
    }

    /** The notation without one term. */
    String without(Role role) {
        return head.toString().substring(1)
                + terms.entrySet().stream()
                        .filter(term -> term.getKey() != role)
                        .map(term -> term.getValue().toString())
                        .collect(Collectors.joining());
    }
}
