package org.varve.setup.mrbayes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.setup.draft.BirthDeath;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Fossilized;
import org.varve.setup.draft.Quantity;
import org.varve.text.Numbers;

/** The prior on a clock tree's ages. The tips and the calibrations must be known. */
record TreeProcess(Draft draft, Function<String, Setting> settings) {
    /** MrBayes's moves keep this far from the ends at which the process degenerates. */
    private static final double MARGIN = 1e-6;

    private static Quantity bounded(Quantity share, double lower, double upper) {
        Distribution prior = share.prior();
        return !share.isEstimated()
                ? share
                : Quantity.estimated(
                        share.name(),
                        prior.equals(Distribution.beta(1, 1))
                                ? Distribution.uniform(lower, upper)
                                : prior.within(lower, upper));
    }

    void carry(String process) {
        if (process.equals("uniform")) {
            // With equal rates and no sampling, MCMCTree's kernel is flat up to the root.
            draft.model.put("tree_prior", BirthDeath.multiplicative(1, 1, 0));
            if (draft.clades.hasInnerCalibration() && draft.tips.isEmpty()) {
                draft.findings.change(
                        "MrBayes's uniform prior spreads the other nodes between the calibrated ones. Varve's spreads all nodes evenly below the root, and multiplies by the calibrations.");
            }
            return;
        }
        if (process.contains("coalescence")) {
            BirthDeath.replace("clock:" + process, draft);
            return;
        }
        BirthDeath rates = new BirthDeath(
                Priors.parameter(settings.apply("speciationpr"), "uniform exponential fixed"),
                Priors.parameter(settings.apply("extinctionpr"), "beta exponential fixed"),
                Quantity.fixed(settings.apply("sampleprob").number()));
        Setting strategy = settings.apply("samplestrat");
        // Times at which rates shift may follow the word.
        String[] words = (strategy.value() + " ").split("[ :]", 2);
        String kind =
                new Setting(strategy.key(), words[0], strategy.location()).choice("random diversity cluster fossiltip");
        boolean fossilized = process.equals("fossilization");
        if (fossilized) {
            carryFossilized(rates, kind, new Setting(strategy.key(), words[1].strip(), strategy.location()));
        } else {
            draft.findings.change(
                    "MrBayes conditions the birth-death process on the root's age, and Varve on the number of tips. The priors on its rates are kept, but the two weigh them and the root's age differently.");
            rates.carry(draft);
        }
        if (kind.equals("diversity") && (fossilized || !rates.sampling().isFixedAt(1))) {
            draft.model.put("sampling", "diversified");
        }
        if (kind.equals("cluster") || (!fossilized && !words[1].isBlank())) {
            draft.findings.change(
                    "The setting " + strategy
                            + " is not carried over in full: Varve has no sampling of clusters, and only its fossilized prior has shifts in rates.");
        }
    }

    private void carryFossilized(BirthDeath rates, String strategy, Setting shifts) {
        Quantity proportion = Priors.parameter(settings.apply("fossilizationpr"), "beta fixed");
        if (strategy.equals("fossiltip")) {
            draft.findings.change(
                    "Under samplestrat=fossiltip a lineage ends when it is sampled. In Varve it goes on, and a fossil may be an ancestor.");
            Fossilized.withDefaults("on the parameters of samplestrat=fossiltip", rates.sampling(), Optional.empty())
                    .carry(draft);
            return;
        }
        draft.findings.note(
                "MrBayes holds the fossil proportion above 1e-6 and the turnover below 0.999999, and so do their priors here. With a tiny sampleprob, these bounds can move the ages.");
        new Fossilized(
                        new BirthDeath(
                                rates.diversification(), bounded(rates.turnover(), 0, 1 - MARGIN), rates.sampling()),
                        bounded(proportion, MARGIN, 1),
                        Optional.empty())
                .carry(draft);
        List<Set<Double>> own = shifts.location().blame(() -> shifts(shifts.value()));
        Set<Double> all = own.stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
        if (!all.isEmpty()) {
            draft.model.put("epochs", all.stream().map(Distribution::number).collect(Collectors.joining(", ")));
        }
        List<Quantity> shifting = List.of(proportion, rates.diversification(), rates.turnover());
        for (int k = 0; k < shifting.size(); k++) {
            if (shifting.get(k).isEstimated() && !own.get(k).equals(all)) {
                draft.findings.change(
                        "In Varve all rates may shift at each of the epochs. In the file, these shift at fewer: {}.",
                        List.of("fossil_proportion", "diversification", "turnover")
                                .get(k));
            }
        }
    }

    /**
     * The shifts of fossil sampling, of birth and of death, from lists such as {@code 2: 252 66, 1: 66}. Up to 3.2.6 all
     * three shifted together, and a probability of sampling followed each time: {@code 2: 252 0, 66 0}.
     */
    private List<Set<Double>> shifts(String text) {
        List<List<Double>> lists = Stream.of(text.split(",", -1))
                .map(list -> Stream.of(
                                list.replaceFirst("^\\s*\\d+\\s*(?::|$)", "").split(" ", -1))
                        .filter(word -> !word.isEmpty())
                        .map(Numbers::parse)
                        .toList())
                .toList();
        boolean paired = lists.stream().allMatch(list -> list.size() == 2) && text.matches(lists.size() + ":[^:]*");
        if (paired && lists.stream().anyMatch(pair -> pair.get(1) != 0)) {
            draft.findings.change(
                    "The sampling of a share of all lineages at the times of samplestrat is not carried over.");
        }
        List<Set<Double>> shifts = new ArrayList<>();
        for (int k = 0; k < 3; k++) {
            shifts.add(
                    paired
                            ? lists.stream().map(pair -> pair.get(0)).collect(Collectors.toSet())
                            : k < lists.size() ? Set.copyOf(lists.get(k)) : Set.of());
        }
        return shifts;
    }
}
