package org.varve.analysis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.varve.analysis.settings.Setting;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Taxa;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** One alignment, and the file that it came from. */
public record Locus(String name, Location location, Alignment alignment) {
    /** Reads every file that the paths and globs name, with at most {@code most} loci from each. */
    public static List<Locus> readAll(Setting files, int most, Inputs inputs, Job job) {
        List<Locus> loci = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        Set<String> names = new HashSet<>();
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
                        .read(source, most, job::notice);
                String stem = String.valueOf(path.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
                for (int i = 0; i < alignments.size(); i++) {
                    String name = alignments.size() == 1 ? stem : "locus" + (i + 1);
                    loci.add(new Locus(
                            names.add(name) ? name : name + "_" + (loci.size() + 1),
                            source.location(),
                            alignments.get(i)));
                }
            }
        }
        if (loci.isEmpty()) {
            throw files.location().error("No alignment is named.", "Give a path, a glob or a list of them.");
        }
        return withOneAlphabet(loci);
    }

    private static List<Locus> withOneAlphabet(List<Locus> loci) {
        Locus first = loci.get(0);
        for (Locus locus : loci) {
            if (locus.alignment.alphabet() != first.alignment.alphabet()) {
                throw locus.location.error(
                        locus.name + " is " + locus.alignment.alphabet().label() + ", but " + first.name + " ("
                                + first.location + ") is "
                                + first.alignment.alphabet().label() + ".",
                        "Give alignments of one kind.");
            }
        }
        return loci;
    }

    /** Every taxon of any locus. */
    static Taxa taxaOf(List<Locus> loci) {
        Map<String, String> names = new LinkedHashMap<>();
        loci.forEach(locus -> locus.alignment.taxa().names().forEach(name -> names.putIfAbsent(Taxa.key(name), name)));
        return new Taxa(List.copyOf(names.values()));
    }

    /**
     * Checks that the loci have the tree's taxa and no others, and reports those that some loci lack.
     *
     * @param tipsMayLackData whether a tip may be in no locus at all
     */
    public static void matchTips(List<Locus> loci, Taxa tips, Location tree, boolean tipsMayLackData, Job job) {
        Taxa sequenced = taxaOf(loci);
        List<String> unsequenced =
                tips.names().stream().filter(tip -> sequenced.indexOf(tip) < 0).toList();
        for (Locus locus : loci) {
            for (String name : locus.alignment.taxa().names()) {
                if (tips.indexOf(name) < 0) {
                    String mend = Spelling.nearest(name, unsequenced)
                            .or(() -> Spelling.nearest(name, tips.names()))
                            .map(tip -> "Did you mean " + Spelling.quote(tip)
                                    + ", as the tree has it? Spell it alike in both.")
                            .orElse("Add it to the tree, or remove its sequence.");
                    throw locus.location.error(
                            "The taxon " + Spelling.quote(name) + " is not in the tree (" + tree.file() + ").", mend);
                }
            }
        }
        if (!unsequenced.isEmpty() && !tipsMayLackData) {
            throw tree.error(
                    "The tree has taxa that are in no alignment: " + Spelling.list(unsequenced) + ".",
                    "Remove them from the tree, or give each a sequence, even one of '?' alone.");
        }
        List<String> padded = new ArrayList<>();
        for (String tip : tips.names()) {
            long lacking = loci.stream()
                    .filter(locus -> locus.alignment.taxa().indexOf(tip) < 0)
                    .count();
            if (lacking > 0) {
                padded.add(tip + " (" + lacking + ")");
            }
        }
        if (!padded.isEmpty()) {
            job.notice("Some of the " + loci.size() + " alignments lack taxa, which count as missing data there: "
                    + Spelling.list(padded) + ".");
        }
    }
}
