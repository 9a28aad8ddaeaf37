package org.varve.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.varve.analysis.settings.Setting;
import org.varve.api.Job;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** Divides the loci's sites into partitions. */
public final class Partitioner {
    private final List<Locus> loci;
    private final Taxa taxa;
    private final boolean clean;
    private final Job job;

    /** With {@code clean}, a site with a gap or an ambiguity in any of its locus's taxa is left out. */
    public Partitioner(List<Locus> loci, Taxa taxa, boolean clean, Job job) {
        this.loci = loci;
        this.taxa = taxa;
        this.clean = clean;
        this.job = job;
    }

    /** The patterns of each partition, by its name. */
    Map<String, SitePatterns> divide(Setting scheme) {
        Map<String, SitePatterns> partitions = new LinkedHashMap<>();
        switch (scheme.choice("none", "files", "charsets", "codon", "codon12")) {
            case "none" -> partitions.put("all", whole());
            case "files" -> loci.forEach(locus -> partitions.put(locus.name(), patterns(List.of(locus), site -> true)));
            case "charsets" -> loci.forEach(locus -> addCharsets(locus, partitions));
            case "codon" -> addCodonPositions(3, scheme, partitions);
            default -> addCodonPositions(2, scheme, partitions);
        }
        partitions.forEach((name, patterns) -> {
            if (patterns.count() == 0) {
                throw scheme.location()
                        .error(
                                "The partition " + name + " has no sites"
                                        + (clean ? " without gaps or ambiguities." : "."),
                                clean ? "Set cleandata = 0." : "Choose other partitions.");
            }
        });
        if (clean) {
            long all = loci.stream()
                    .flatMapToInt(locus -> Arrays.stream(locus.alignment().weights()))
                    .asLongStream()
                    .sum();
            job.notice("cleandata = 1 keeps "
                    + partitions.values().stream()
                            .mapToLong(SitePatterns::sites)
                            .sum() + " of " + all + " sites: those without a gap or an ambiguity.");
        }
        return partitions;
    }

    /** All sites together. */
    public SitePatterns whole() {
        return patterns(loci, site -> true);
    }

    private SitePatterns patterns(List<Locus> some, IntPredicate wanted) {
        SitePatterns.Builder builder =
                new SitePatterns.Builder(taxa, some.get(0).alignment().alphabet());
        for (Locus locus : some) {
            Alignment alignment = locus.alignment();
            builder.add(alignment, clean ? wanted.and(site -> isClean(alignment, site)) : wanted);
        }
        return builder.build();
    }

    private static boolean isClean(Alignment alignment, int site) {
        return Arrays.stream(alignment.codes())
                .allMatch(row -> Integer.bitCount(alignment.alphabet().stateSet(row[site])) == 1);
    }

    private void addCodonPositions(int positions, Setting scheme, Map<String, SitePatterns> partitions) {
        List<String> ragged = new ArrayList<>();
        for (Locus locus : loci) {
            Alignment alignment = locus.alignment();
            if (alignment.alphabet() != Alphabet.DNA
                    || Arrays.stream(alignment.weights()).anyMatch(weight -> weight != 1)) {
                throw scheme.location()
                        .error(
                                locus.location() + " holds protein or site patterns, which have no codon positions.",
                                "Choose other partitions.");
            }
            if (alignment.columns() % 3 != 0) {
                ragged.add(locus.name());
            }
        }
        if (!ragged.isEmpty()) {
            job.notice(
                    "These alignments are no whole number of codons; each is read with its first site as a first position: "
                            + Spelling.list(ragged) + ".");
        }
        for (int position = 0; position < positions; position++) {
            int wanted = position;
            partitions.put("position" + (position + 1), patterns(loci, site -> site % 3 == wanted));
        }
    }

    private void addCharsets(Locus locus, Map<String, SitePatterns> partitions) {
        Alignment alignment = locus.alignment();
        if (alignment.charsets().isEmpty()) {
            throw locus.location()
                    .error(
                            "The file has no charsets to partition by.",
                            "Add them in a NEXUS sets block, or choose other partitions.");
        }
        BitSet covered = new BitSet();
        alignment.charsets().forEach((name, sites) -> {
            if (covered.intersects(sites)) {
                String other = alignment.charsets().entrySet().stream()
                        .filter(entry -> entry.getValue().intersects(sites))
                        .findFirst()
                        .orElseThrow()
                        .getKey();
                throw locus.location()
                        .error(
                                "The charsets " + Spelling.quote(other) + " and " + Spelling.quote(name)
                                        + " overlap, so some sites would count twice.",
                                "Keep only charsets that divide the sites.");
            }
            covered.or(sites);
            partitions.put(loci.size() == 1 ? name : locus.name() + "." + name, patterns(List.of(locus), sites::get));
        });
        if (covered.cardinality() < alignment.columns()) {
            throw locus.location()
                    .error(
                            (alignment.columns() - covered.cardinality())
                                    + " sites are in no charset, the first being site " + (covered.nextClearBit(0) + 1)
                                    + ".",
                            "Add a charset for them, or remove them from the matrix.");
        }
    }
}
