package org.varve.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.analysis.settings.Setting;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Subset;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** Divides the loci's sites into partitions. */
final class Partitioner {
    private static final Pattern POSITION =
            Pattern.compile("(?i)(?:pos(?:ition)?|codon)[\\W_]?([123])$|(?<!\\d)([123])(?:st|nd|rd)");

    private final List<Locus> loci;
    private final Taxa taxa;
    private final boolean clean;
    private final Job job;
    private final Map<String, Setting> models = new LinkedHashMap<>();

    /** With {@code clean}, a site with a gap or an ambiguity in any of its locus's taxa is left out. */
    Partitioner(List<Locus> loci, Taxa taxa, boolean clean, Job job) {
        this.loci = loci;
        this.taxa = taxa;
        this.clean = clean;
        this.job = job;
    }

    /** The patterns of each partition, by its name. */
    Map<String, SitePatterns> divide(Setting scheme) {
        Map<String, SitePatterns> partitions = new LinkedHashMap<>();
        String choice = scheme.choice("none", "files", "charsets", "codon", "codon12");
        switch (choice) {
            case "none" -> addWhole(loci, partitions);
            case "files" ->
                loci.forEach(locus -> partitions.put(locus.name(), patterns(List.of(locus), Partitioner::included)));
            case "charsets" -> loci.forEach(locus -> addCharsets(locus, scheme, partitions));
            case "codon" -> addCodonPositions(3, scheme, partitions);
            default -> addCodonPositions(2, scheme, partitions);
        }
        if (partitions.isEmpty()
                || loci.stream().allMatch(locus -> included(locus).isEmpty())) {
            throw loci.get(0).location().error("Every site is excluded.", "Exclude fewer.");
        }
        if (choice.equals("none") || choice.equals("files")) {
            reportUnusedPartitions();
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

    /** The substitution models that the files give to the partitions of the last division. */
    Map<String, Setting> models() {
        return models;
    }

    private void reportUnusedPartitions() {
        List<String> files = loci.stream()
                .filter(locus -> locus.alignment().assumptions().partition().size() > 1)
                .map(locus -> locus.location().file())
                .distinct()
                .toList();
        if (!files.isEmpty()) {
            job.notice("The partition of the sites in " + Spelling.list(files)
                    + " is not used. To use it, set partitions = \"charsets\".");
        }
    }

    private static BitSet included(Locus locus) {
        BitSet sites = (BitSet) locus.alignment().assumptions().excludedSites().clone();
        sites.flip(0, locus.alignment().columns());
        return sites;
    }

    private boolean isOneMatrix() {
        return loci.stream().map(Locus::location).distinct().count() == 1
                && Locus.differInKind(loci.stream().map(Locus::alignment).toList());
    }

    private boolean isMixed() {
        return loci.stream()
                        .map(locus -> locus.alignment().alphabet())
                        .distinct()
                        .count()
                > 1;
    }

    /** All sites of each alphabet together. Beside others, they are named for their file or, if they have several, their alphabet. */
    private void addWhole(List<Locus> some, Map<String, SitePatterns> partitions) {
        some.stream()
                .collect(Collectors.groupingBy(
                        locus -> locus.alignment().alphabet(), LinkedHashMap::new, Collectors.toList()))
                .forEach((alphabet, own) -> partitions.put(
                        freeName(
                                !isMixed()
                                        ? "all"
                                        : own.size() == 1 ? own.get(0).name() : alphabet.label(),
                                partitions),
                        patterns(own, Partitioner::included)));
    }

    private static String freeName(String name, Map<String, SitePatterns> partitions) {
        return partitions.containsKey(name) ? Locus.numbered(name, 2, partitions.keySet()) : name;
    }

    private SitePatterns patterns(List<Locus> some, Function<Locus, BitSet> sites) {
        SitePatterns.Builder builder = null;
        for (Locus locus : some) {
            BitSet kept = included(locus);
            kept.and(sites.apply(locus));
            Alignment alignment = some.size() > 1 || job.inputs().followsFormatOne()
                    ? locus.alignment()
                    : EmbeddedDna.read(locus, kept);
            builder = builder == null ? new SitePatterns.Builder(taxa, alignment.alphabet()) : builder;
            IntPredicate wanted = kept::get;
            builder.add(alignment, clean ? wanted.and(site -> isClean(alignment, site)) : wanted);
        }
        return requireNonNull(builder).build();
    }

    private static boolean isClean(Alignment alignment, int site) {
        return Arrays.stream(alignment.codes())
                .allMatch(row -> Integer.bitCount(alignment.alphabet().stateSet(row[site])) == 1);
    }

    private void addCodonPositions(int positions, Setting scheme, Map<String, SitePatterns> partitions) {
        List<String> ragged = new ArrayList<>();
        // Beside DNA, other data stay whole.
        Map<Boolean, List<Locus>> byKind = loci.stream()
                .collect(Collectors.partitioningBy(
                        locus -> !isMixed() || locus.alignment().alphabet() == Alphabet.DNA));
        List<Locus> coding = requireNonNull(byKind.get(true));
        for (Locus locus : coding.isEmpty() ? loci : coding) {
            Alignment alignment = locus.alignment();
            if (alignment.alphabet() != Alphabet.DNA
                    || Arrays.stream(alignment.weights()).anyMatch(weight -> weight != 1)) {
                throw scheme.location()
                        .error(
                                locus.location() + " holds protein or site patterns, which have no codon positions.",
                                "Choose other partitions.");
            }
            if (alignment.assumptions().codonPositions().isEmpty()
                    && !job.inputs().followsFormatOne()) {
                requireUsualFrame(locus);
            }
            if (alignment.columns() % 3 != 0
                    && alignment.assumptions().codonPositions().isEmpty()) {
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
            partitions.put("position" + (position + 1), patterns(coding, locus -> atPosition(locus, wanted)));
        }
        SitePatterns noncoding = patterns(coding, locus -> {
            BitSet rest = included(locus);
            IntStream.range(0, 3).forEach(position -> rest.andNot(atPosition(locus, position)));
            return rest;
        });
        if (noncoding.count() > 0) {
            partitions.put("noncoding", noncoding);
        }
        addWhole(requireNonNull(byKind.get(false)), partitions);
    }

    /** Without a reading frame from its file, a locus starts at a first position. Excluded sites keep their places. */
    private static BitSet atPosition(Locus locus, int position) {
        List<BitSet> frame = locus.alignment().assumptions().codonPositions();
        if (!frame.isEmpty()) {
            return frame.get(position);
        }
        BitSet sites = new BitSet();
        for (int site = position; site < locus.alignment().columns(); site += 3) {
            sites.set(site);
        }
        return sites;
    }

    /** A charset such as coi_pos2 or 3rdpos tells a frame too, though only by its name. */
    private static void requireUsualFrame(Locus locus) {
        locus.alignment().charsets().forEach((name, sites) -> {
            Matcher named = POSITION.matcher(name);
            int first = sites.nextSetBit(0);
            if (named.find() && first >= 0 && sites.nextSetBit(first + 1) == first + 3) {
                int position = Integer.parseInt(named.group(named.group(1) == null ? 2 : 1)) - 1;
                if (sites.stream().anyMatch(site -> site % 3 != position)) {
                    throw locus.location()
                            .error(
                                    "The charset " + Spelling.quote(name)
                                            + " shows another reading frame than one that starts at site 1.",
                                    "Set partitions = \"charsets\", or give the frame in a codonposset.");
                }
            }
        });
    }

    private void addCharsets(Locus locus, Setting scheme, Map<String, SitePatterns> partitions) {
        Alignment alignment = locus.alignment();
        BitSet included = included(locus);
        List<Subset> parts = new ArrayList<>(alignment.assumptions().partition());
        if (parts.isEmpty()) {
            alignment.charsets().forEach((name, sites) -> parts.add(new Subset(name, sites)));
        }
        if (parts.isEmpty() && !included.isEmpty() && isMixed()) {
            addWhole(List.of(locus), partitions);
            return;
        }
        if (parts.isEmpty() && !included.isEmpty()) {
            throw locus.location()
                    .error(
                            "The file has no charsets to partition by.",
                            "Add them in a NEXUS sets block or a partition_file, or choose other partitions.");
        }
        // A charset may exist only to be excluded.
        parts.removeIf(part -> !part.sites().intersects(included));
        requireDisjoint(parts, locus.location(), "charsets");
        for (Subset part : parts) {
            String name = isOneMatrix() || !part.file().isEmpty() ? part.name() : locus.name() + "." + part.name();
            List<Locus> members = part.file().isEmpty()
                    ? List.of()
                    : loci.stream()
                            .filter(other -> !sitesOf(part, other).isEmpty())
                            .toList();
            if (members.size() > 1) {
                partitions.computeIfAbsent(name, key -> join(part, members));
            } else {
                name = freeName(name, partitions);
                partitions.put(name, patterns(List.of(locus), one -> part.sites()));
            }
            if (!part.model().isEmpty()) {
                models.put(
                        name,
                        new Setting(PartitionModels.KEY, List.of(part.model()), locus.location(), scheme.folder()));
            }
            included.andNot(part.sites());
        }
        if (!included.isEmpty()) {
            throw locus.location()
                    .error(
                            included.cardinality() + " sites are in no charset, the first being site "
                                    + (included.nextSetBit(0) + 1) + ".",
                            "Add a charset for them, or exclude them.");
        }
    }

    /** A locus's share of a part that names its files. */
    private static BitSet sitesOf(Subset part, Locus locus) {
        return locus.alignment().assumptions().partition().stream()
                .filter(own -> !own.file().isEmpty() && own.name().equals(part.name()))
                .map(Subset::sites)
                .findFirst()
                .orElseGet(BitSet::new);
    }

    private SitePatterns join(Subset part, List<Locus> members) {
        for (Locus member : members) {
            if (member.alignment().alphabet() != members.get(0).alignment().alphabet()) {
                throw member.location()
                        .error(
                                "The partition " + part.name() + " joins this file with "
                                        + members.get(0).location() + ", which holds another kind of data.",
                                "Give each kind its own partition.");
            }
        }
        return patterns(members, member -> sitesOf(part, member));
    }

    /** {@code kind} says what the parts are, as in "charsets". */
    static void requireDisjoint(List<Subset> parts, Location at, String kind) {
        BitSet covered = new BitSet();
        for (Subset part : parts) {
            if (covered.intersects(part.sites())) {
                Subset other = parts.stream()
                        .filter(earlier -> earlier.sites().intersects(part.sites()))
                        .findFirst()
                        .orElseThrow();
                throw at.error(
                        "The " + kind + " " + Spelling.quote(other.name()) + " and " + Spelling.quote(part.name())
                                + " overlap, so some sites would count twice.",
                        "Give each site to one. In NEXUS, 'charpartition * genes = a: coi, b: cytb;' chooses among charsets.");
            }
            covered.or(part.sites());
        }
    }
}
