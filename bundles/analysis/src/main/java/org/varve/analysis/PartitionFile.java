package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.format.PartitionFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Subset;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** Puts a partition file in the place of the partitions that the alignments' own files have. */
public record PartitionFile(Source source, List<Locus> loci, Job job) {
    public List<Locus> divided() {
        List<Subset> parts = Providers.format(job, PartitionFormat.class, source, "a partition file")
                .read(source, file -> named(file).alignment().columns(), job::notice);
        if (parts.isEmpty()) {
            throw source.location().error("The file defines no partition.", "Give it a charset for each.");
        }
        List<Locus> divided = new ArrayList<>();
        for (Locus locus : loci) {
            List<Subset> own = parts.stream()
                    .filter(part -> source.location()
                            .blame(() -> named(part.file()))
                            .name()
                            .equals(locus.name()))
                    .toList();
            Partitioner.requireDisjoint(own, source.location(), "partitions");
            divided.add(new Locus(locus.name(), locus.location(), withOnly(own, locus)));
        }
        return divided;
    }

    /** As in IQ-TREE, a site that is in no partition is left out. */
    private Alignment withOnly(List<Subset> parts, Locus locus) {
        Alignment alignment = locus.alignment();
        Assumptions own = alignment.assumptions();
        BitSet left = new BitSet();
        left.set(0, alignment.columns());
        parts.forEach(part -> left.andNot(part.sites()));
        left.andNot(own.excludedSites());
        if (!left.isEmpty()) {
            job.notice(source.name() + ": " + left.cardinality() + " of the " + alignment.columns() + " sites of "
                    + locus.location().file() + " are in no partition, and are left out. The first is site "
                    + (left.nextSetBit(0) + 1) + ".");
        }
        left.or(own.excludedSites());
        return alignment.with(
                alignment.charsets(),
                alignment.taxsets(),
                new Assumptions(left, own.excludedTaxa(), parts, own.codonPositions()));
    }

    /** The one alignment that a part's file name can mean. */
    private Locus named(String file) {
        List<Locus> found = loci.stream()
                .filter(locus ->
                        file.isEmpty() || fileName(locus.location().file()).equals(fileName(file)))
                .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        throw file.isEmpty()
                ? new InputException(
                        "The partitions count the sites of one alignment, but the analysis has " + loci.size() + ".",
                        "Give the concatenated alignment, or name each charset's file, as in 'charset coi = coi.phy: 1-300'.")
                : new InputException(
                        found.size() + " of the analysis's alignments are from a file named " + Spelling.quote(file)
                                + ".",
                        "List that file under alignment, once.");
    }

    private static String fileName(String path) {
        return path.replaceAll("^.*[/\\\\]|\\.gz$", "");
    }
}
