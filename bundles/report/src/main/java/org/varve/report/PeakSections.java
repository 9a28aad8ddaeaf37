package org.varve.report;

import java.util.Map;

/** What a report says of a posterior's peaks, and of ages far outside their priors. */
record PeakSections(Page page) {
    void add() {
        Map<?, ?> result = Page.map(page.manifest, "result");
        Map<?, ?> run = result.containsKey("sample") ? Page.map(result, "sample") : result;

        page.doubts.addAll(
                0, Page.list(run, "findings").stream().map(String::valueOf).toList());
        Sheet peaks = page.sheet("peaks.tsv");
        if (!peaks.isEmpty()) {
            page.heading(page.converged ? "The posterior has several peaks" : "The draws so far have several peaks");
            page.table(
                    peaks,
                    "Each peak, with the mean and the 95% interval of the ages within it",
                    "clade",
                    "peak",
                    "probability",
                    "standard_error",
                    "mean",
                    "hpd_low",
                    "hpd_high",
                    "description");
        }
    }
}
