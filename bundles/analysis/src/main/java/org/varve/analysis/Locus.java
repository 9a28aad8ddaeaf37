package org.varve.analysis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.analysis.settings.Setting;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Taxa;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** One alignment, and the file that it came from. */
public record Locus(String name, Location location, Alignment alignment) {
    /**
     * Reads every file that the paths and globs name, with at most {@code most} loci from each.
     *
     * @param repeats told of a gene that is given twice
     */
    public static List<Locus> readAll(
            Setting files, int most, Consumer<InputException> repeats, Inputs inputs, Job job) {
        List<Locus> loci = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (String pattern : files.values()) {
            for (Path path : files.location().blame(() -> inputs.expand(files.folder(), pattern))) {
                if (!seen.add(path)) {
                    throw files.location()
                            .error(
                                    "The alignment " + path.getFileName()
                                            + " is named twice, which would count its sites twice.",
                                    "Name it once.");
                }
                Source source = files.location().blame(() -> inputs.read(path));
                List<Alignment> alignments = Providers.format(job, AlignmentFormat.class, source, "an alignment")
                        .read(source, most, job::notice)
                        .stream()
                        // The first release passed over a matrix of morphology.
                        .filter(alignment -> !inputs.followsFormatOne() || alignment.alphabet() != Alphabet.STANDARD)
                        .toList();
                String stem = String.valueOf(path.getFileName()).replaceFirst("(?<=.)\\.[^.]*(?:\\.gz)?$", "");
                for (int i = 0; i < alignments.size(); i++) {
                    Alignment alignment = alignments.get(i);
                    String name = alignments.size() == 1
                            ? stem
                            : differInKind(alignments) ? alignment.alphabet().label() : "locus" + (i + 1);
                    loci.add(new Locus(name, source.location(), alignment));
                }
            }
        }
        if (loci.isEmpty()) {
            throw files.location().error("No alignment is named.", "Give a path, a glob or a list of them.");
        }
        if (inputs.followsFormatOne()) {
            loci.replaceAll(locus -> locus.withoutAssumptions(job));
        }
        List<Locus> named = withOwnNames(loci);
        named.forEach(locus -> locus.reportExclusions(job));
        RepeatedGenes.find(named)
                .ifPresent(repeat -> repeats.accept(repeat.part()
                        .location
                        .error(
                                "The sequences of " + repeat.part().name + " are also in " + repeat.whole().name + " ("
                                        + repeat.whole().location
                                        + "): the same gene is given twice, which would count its sites twice.",
                                "Keep one of the two.")));
        return named;
    }

    /** Whether each has another alphabet, as the parts of a mixed matrix do. */
    static boolean differInKind(List<Alignment> alignments) {
        return alignments.stream().map(Alignment::alphabet).distinct().count() == alignments.size();
    }

    /** A name that repeats gets its locus's number, or the next that no other locus has. */
    private static List<Locus> withOwnNames(List<Locus> loci) {
        Set<String> taken = loci.stream().map(Locus::name).collect(Collectors.toCollection(HashSet::new));
        Set<String> met = new HashSet<>();
        List<Locus> named = new ArrayList<>();
        for (Locus locus : loci) {
            String name = met.add(locus.name) ? locus.name : numbered(locus.name, named.size() + 1, taken);
            taken.add(name);
            named.add(new Locus(name, locus.location, locus.alignment));
        }
        return named;
    }

    static String numbered(String name, int least, Set<String> taken) {
        return IntStream.iterate(least, number -> number + 1)
                .mapToObj(number -> name + "_" + number)
                .filter(free -> !taken.contains(free))
                .findFirst()
                .orElseThrow();
    }

    private Locus withoutAssumptions(Job job) {
        if (!alignment.assumptions().equals(Assumptions.none())) {
            job.notice(
                    location + ": the run began before Varve obeyed a file's exclusions, partition and reading frame,"
                            + " and goes on without them. A new run would obey them.");
        }
        return new Locus(name, location, alignment.with(alignment.charsets(), alignment.taxsets(), Assumptions.none()));
    }

    private void reportExclusions(Job job) {
        Assumptions assumed = alignment.assumptions();
        if (!assumed.excludedSites().isEmpty()) {
            job.notice(
                    location + ": the file excludes " + assumed.excludedSites().cardinality() + " of the "
                            + alignment.columns() + " sites of " + name + ", and they are left out.");
        }
        if (!assumed.excludedTaxa().isEmpty()) {
            job.notice(location + ": the file deletes taxa, and they are left out: "
                    + Spelling.list(assumed.excludedTaxa()) + ".");
        }
    }

    /** The rows for which {@code naming} gives a name, under that name. */
    Locus select(Function<String, Optional<String>> naming) {
        return new Locus(name, location, alignment.select(naming));
    }

    /** Without the taxa that its own file deletes. */
    public Locus withoutDeleted() {
        Set<String> deleted = Set.copyOf(alignment.assumptions().excludedTaxa());
        return deleted.isEmpty()
                ? this
                : select(taxon -> deleted.contains(taxon) ? Optional.empty() : Optional.of(taxon));
    }

    /** Every taxon of any locus. */
    static Taxa taxaOf(List<Locus> loci) {
        return taxaOf(List.of(), loci);
    }

    /** The same, after some others. */
    static Taxa taxaOf(List<String> first, List<Locus> loci) {
        Map<String, String> names = new LinkedHashMap<>();
        Stream.concat(first.stream(), loci.stream().flatMap(locus -> locus.alignment.taxa().names().stream()))
                .forEach(name -> names.putIfAbsent(Taxa.key(name), name));
        return new Taxa(List.copyOf(names.values()));
    }
}
