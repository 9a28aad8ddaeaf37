package org.varve.report;

import java.util.List;
import org.varve.api.Citation;

/** What a report says of the check of the substitution models against the data. */
record AdequacySection(Page page) {
    private static final Citation PREDICTIVE =
            new Citation("Bollback 2002", "Molecular Biology and Evolution 19: 1171–1180");

    void add() {
        Sheet checks = page.sheet("adequacy.tsv");
        if (checks.isEmpty()) {
            return;
        }
        Sheet failed = checks.where(row -> row.text("flagged").equals("true"));
        failed.texts("advice").forEach(page::suspect);
        if (failed.isEmpty()) {
            page.conclude(
                    "Sequences simulated from the posterior are like the real ones in diversity, composition and saturation.");
        }
        page.heading("Does the model fit the sequences?");
        page.figure(
                "adequacy",
                Charts.rows(
                        checks.rows().stream()
                                .flatMap(row -> List.of(
                                        new Charts.Point(label(row), "simulated", 0, -1.96, 1.96),
                                        new Charts.Point(label(row), "real", row.number("z")))
                                        .stream())
                                .toList(),
                        "Standard deviations from the simulations",
                        false),
                "The real sequences beside 95% of those that were simulated from the posterior, with the same gaps. Diversity is the"
                        + " number of states at a site. Composition is how far the taxa's frequencies stray from each other. Saturation is the"
                        + " changes per site that parsimony shows to be repeated.");
        page.table(
                checks,
                "The check of the model",
                "data",
                "statistic",
                "observed",
                "simulated_mean",
                "simulated_sd",
                "z",
                "flagged",
                "sites");
        page.methods.add("The substitution model was checked by posterior predictive simulation"
                + page.citations.of(List.of(PREDICTIVE))
                + " of " + checks.rows().get(0).text("replicates")
                + " alignments with the real gaps, for diversity per site, composition across taxa and saturation. It "
                + (failed.isEmpty()
                        ? "passed each check."
                        : "failed for "
                                + String.join(
                                        " and ",
                                        failed.rows().stream()
                                                .map(AdequacySection::label)
                                                .toList()) + "."));
    }

    private static String label(Sheet.Row row) {
        return row.text("data") + " " + row.text("statistic");
    }
}
