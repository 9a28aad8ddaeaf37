package org.varve.analysis.fitting;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Parallel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.Numbers;

/**
 * The tree on which models are chosen and sites' profiles computed: the given one, or else one by neighbour joining. A run
 * keeps what is found on it, so that it resumes with the same.
 */
public final class GuideTree {
    public static final String AUTO = "auto";

    private static final int DIGITS = 9;

    private final Taxa taxa;
    private final Optional<Topology> given;
    private final List<SitePatterns> molecules;
    private final Job job;
    private @Nullable Topology joined;

    public GuideTree(Taxa taxa, Optional<Topology> given, Collection<SitePatterns> partitions, Job job) {
        this.taxa = taxa;
        this.given = given;
        this.job = job;
        molecules = partitions.stream().filter(GuideTree::isMolecular).toList();
    }

    public static boolean isMolecular(SitePatterns patterns) {
        return patterns.alphabet() == Alphabet.DNA || patterns.alphabet() == Alphabet.PROTEIN;
    }

    private synchronized PartitionFits fits(SitePatterns patterns, Path folder) {
        if (joined == null) {
            joined = given.orElseGet(() -> NeighbourJoining.of(taxa, molecules, job::proceed));
        }
        return new PartitionFits(patterns, joined, folder, job);
    }

    private String label() {
        return given.isPresent() ? "the given tree" : "a neighbour-joining tree";
    }

    private static void requireData(SitePatterns patterns, String what) {
        if (patterns.observedTaxa().cardinality() < 2) {
            throw new InputException(what + " needs the sequences of two taxa or more.", "Name another model.");
        }
    }

    /** The notation of the best model of each of some partitions, by their names. It tells the user. */
    public Map<String, String> choose(Map<String, SitePatterns> partitions) {
        List<String> names = List.copyOf(partitions.keySet());
        String[] rankings = new String[names.size()];
        Parallel.forEach(rankings.length, Long.MAX_VALUE, index -> {
            SitePatterns patterns = requireNonNull(partitions.get(names.get(index)));
            requireData(patterns, "Choosing a model for " + names.get(index));
            rankings[index] = job.inputs().computed(key("models", patterns, AUTO), () -> {
                job.progress("Choosing the model of partition " + (index + 1) + " of " + rankings.length);
                List<ModelSelection.Candidate> leaders = new ModelSelection(fits(patterns, Path.of(""))).run();
                return leaders.stream()
                        .map(one -> one.notation() + " "
                                + Numbers.fixed(one.bic() - leaders.get(0).bic(), 1) + "\n")
                        .collect(Collectors.joining());
            });
        });
        Map<String, String> chosen = new LinkedHashMap<>();
        List<String> said = new ArrayList<>();
        for (int index = 0; index < rankings.length; index++) {
            List<String> words = List.of(rankings[index].strip().split("\\s+"));
            chosen.put(names.get(index), words.get(0));
            said.add(words.get(0) + " for " + names.get(index)
                    + (words.size() > 2 ? " (" + words.get(3) + " ahead of " + words.get(2) + ")" : ""));
        }
        if (!said.isEmpty()) {
            job.notice("By BIC on " + label() + ", auto chose " + String.join("; ", said) + ".");
        }
        return chosen;
    }

    /** Each pattern's posterior mean frequencies under a mixture. */
    public List<double[]> profiles(SitePatterns patterns, String mixture, Path folder) {
        requireData(patterns, "+PMSF");
        return job.inputs()
                .computed(key("site-profiles", patterns, mixture), () -> {
                    job.progress("Computing the sites' profiles under " + mixture + " on " + label());
                    return SiteProfiles.fitted(fits(patterns, folder), mixture).stream()
                            .map(profile -> Arrays.stream(profile)
                                    .mapToObj(frequency -> Numbers.rounded(frequency, DIGITS))
                                    .collect(Collectors.joining(",", "", "\n")))
                            .collect(Collectors.joining());
                })
                .lines()
                .map(Numbers::parseList)
                .toList();
    }

    /** A name that changes with the sites, the given tree and the model. */
    private String key(String kind, SitePatterns patterns, String model) {
        long key = model.hashCode();
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            key = CladeKeys.scramble(key + patterns.weight(pattern));
            for (int taxon = 0; taxon < patterns.taxa(); taxon++) {
                key = CladeKeys.scramble(key + patterns.code(pattern, taxon));
            }
        }
        for (int node = 0; given.isPresent() && node < given.get().root(); node++) {
            key = CladeKeys.scramble(key + given.get().parent(node));
        }
        return kind + "-" + Long.toHexString(key);
    }
}
