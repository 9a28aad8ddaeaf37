package org.varve.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** Matches the names of sequences to a tree's tips. */
public final class TipNames {
    private TipNames() {}

    /**
     * Gives the tree's name to each sequence that has it only as a tree program writes it: without the description
     * that follows in a FASTA header, or with underscores for punctuation.
     */
    public static List<Locus> adopt(List<Locus> loci, Taxa tips, Job job) {
        if (loci.stream()
                .allMatch(
                        locus -> locus.alignment().taxa().names().stream().allMatch(name -> tips.indexOf(name) >= 0))) {
            return loci;
        }
        Map<String, List<String>> spellings = tips.names().stream().collect(Collectors.groupingBy(TipNames::plain));
        Map<String, String> adopted = new LinkedHashMap<>();
        List<Locus> renamed = new ArrayList<>();
        for (Locus locus : loci) {
            Taxa own = locus.alignment().taxa();
            Map<String, String> claims = new HashMap<>();
            for (String name : own.names()) {
                Optional<String> tip = tips.indexOf(name) >= 0 ? Optional.empty() : tipFor(name, spellings);
                tip.filter(free -> own.indexOf(free) < 0).ifPresent(free -> {
                    String rival = claims.put(free, name);
                    if (rival != null) {
                        throw locus.location()
                                .error(
                                        "The tree's " + Spelling.quote(free) + " could be " + Spelling.quote(rival)
                                                + " or " + Spelling.quote(name) + ".",
                                        "Give each sequence its own name, and the same in the tree.");
                    }
                    adopted.put(name, free);
                });
            }
            renamed.add(locus.select(name ->
                    Optional.of(name.equals(claims.get(adopted.get(name))) ? adopted.getOrDefault(name, name) : name)));
        }
        adopted.entrySet().stream()
                .findFirst()
                .ifPresent(first -> job.notice(adopted.size()
                        + " sequences take their names from the tree, which shortens them or spells them with underscores: "
                        + Spelling.quote(first.getKey()) + " is " + Spelling.quote(first.getValue())
                        + (adopted.size() > 1 ? ", and so on." : ".")));
        return renamed;
    }

    /** The tip that has the most of the name's first words. */
    private static Optional<String> tipFor(String name, Map<String, List<String>> spellings) {
        for (int end = name.length(); end > 0; end--) {
            boolean endsWord = end == name.length() || Character.isWhitespace(name.charAt(end));
            List<String> tips = endsWord ? spellings.get(plain(name.substring(0, end))) : null;
            if (tips != null) {
                return tips.size() == 1 ? Optional.of(tips.get(0)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private static String plain(String name) {
        return Taxa.key(name).replaceAll("[^\\p{L}\\p{N}.-]", "_");
    }

    /**
     * Checks that the loci have the tree's taxa and no others, and reports those that lack data.
     *
     * @param tipsMayLackData whether a tip may be in no locus at all
     */
    public static void match(List<Locus> loci, Taxa tips, Location tree, boolean tipsMayLackData, Job job) {
        Taxa sequenced = Locus.taxaOf(loci);
        List<String> unsequenced =
                tips.names().stream().filter(tip -> sequenced.indexOf(tip) < 0).toList();
        for (Locus locus : loci) {
            for (String name : locus.alignment().taxa().names()) {
                if (tips.indexOf(name) < 0) {
                    String mend = Spelling.nearest(name, unsequenced)
                            .or(() -> Spelling.nearest(name, tips.names()))
                            .map(tip -> "Did you mean " + Spelling.quote(tip)
                                    + ", as the tree has it? Spell it alike in both.")
                            .orElse("Add it to the tree, or remove its sequence, or name it under exclude.");
                    throw locus.location()
                            .error(
                                    "The taxon " + Spelling.quote(name) + " is not in the tree (" + tree.file() + ").",
                                    mend);
                }
            }
        }
        if (!unsequenced.isEmpty() && !tipsMayLackData) {
            throw tree.error(
                    "The tree has taxa that are in no alignment: " + Spelling.list(unsequenced) + ".",
                    "Name them under exclude, or give each a sequence, even one of '?' alone.");
        }
        reportMissing(loci, tips, job);
    }

    private static void reportMissing(List<Locus> loci, Taxa tips, Job job) {
        List<String> padded = new ArrayList<>();
        List<String> empty = new ArrayList<>();
        for (String tip : tips.names()) {
            long lacking = loci.stream()
                    .filter(locus -> !locus.alignment().hasData(tip))
                    .count();
            if (lacking == loci.size()) {
                empty.add(tip);
            } else if (lacking > 0) {
                padded.add(tip + " (" + lacking + ")");
            }
        }
        if (!padded.isEmpty()) {
            job.notice("Some of the " + loci.size() + " alignments lack taxa, which count as missing data there: "
                    + Spelling.list(padded) + ".");
        }
        if (!empty.isEmpty()) {
            job.notice(
                    "These taxa have no data, only gaps or missing states, so the prior alone says where and when they branch off: "
                            + Spelling.list(empty) + ". The key exclude leaves taxa out.");
        }
    }
}
