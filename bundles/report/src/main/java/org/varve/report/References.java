package org.varve.report;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The papers that a methods paragraph can cite. */
final class References {
    private static final Map<String, String> WHERE = new TreeMap<>(Map.ofEntries(
            Map.entry("Bergsten et al. 2013", "Systematic Biology 62: 660–673"),
            Map.entry("Dornburg et al. 2011", "Systematic Biology 60: 519–527"),
            Map.entry("dos Reis and Yang 2011", "Molecular Biology and Evolution 28: 2161–2172"),
            Map.entry("Drummond et al. 2006", "PLoS Biology 4: e88"),
            Map.entry("Fan et al. 2011", "Molecular Biology and Evolution 28: 523–532"),
            Map.entry("Gernhard 2008", "Journal of Theoretical Biology 253: 769–778"),
            Map.entry("Huelsenbeck et al. 2004", "Molecular Biology and Evolution 21: 1123–1133"),
            Map.entry("Lartillot and Philippe 2006", "Systematic Biology 55: 195–207"),
            Map.entry("Marshall 2008", "The American Naturalist 171: 726–742"),
            Map.entry("Matschiner et al. 2020", "Nature Communications 11: 5895"),
            Map.entry("Near et al. 2005", "The American Naturalist 165: 137–146"),
            Map.entry("Newton and Raftery 1994", "Journal of the Royal Statistical Society B 56: 3–48"),
            Map.entry("Pyron 2010", "Systematic Biology 59: 185–194"),
            Map.entry("Rannala and Yang 2007", "Systematic Biology 56: 453–466"),
            Map.entry("Vehtari et al. 2021", "Bayesian Analysis 16: 667–718"),
            Map.entry("Warnock et al. 2015", "Proceedings of the Royal Society B 282: 20141013"),
            Map.entry("Xie et al. 2011", "Systematic Biology 60: 150–160"),
            Map.entry("Yang and Rannala 2006", "Molecular Biology and Evolution 23: 212–226")));

    private References() {}

    static List<String> citedIn(String text) {
        return WHERE.entrySet().stream()
                .filter(paper -> text.contains(paper.getKey()))
                .map(paper -> paper.getKey() + ". " + paper.getValue() + ".")
                .toList();
    }
}
