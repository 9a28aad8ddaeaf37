package org.varve.formats;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Source;
import org.varve.api.format.PartitionFormat;
import org.varve.phylo.Subset;
import org.varve.phylo.Taxa;

/** A NEXUS sets block, such as IQ-TREE's best_scheme.nex: its partition or, without one, its charsets. */
@Component
public final class NexusPartitionFormat implements PartitionFormat {
    private static final Pattern CHARSET = Pattern.compile("(?i)\\s*+charset\\s");

    @Override
    public String name() {
        return "NEXUS";
    }

    @Override
    public String description() {
        return "Partitions in a NEXUS sets block, with IQ-TREE's models.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexusScanner.isNexus(source) || isBareBlock(source) || isBareCharsets(source);
    }

    /** PartitionFinder and AMAS print the block alone. */
    private static boolean isBareBlock(Source source) {
        return source.text().stripLeading().regionMatches(true, 0, "begin ", 0, 6);
    }

    /** People also copy just its commands. */
    private static boolean isBareCharsets(Source source) {
        return CHARSET.matcher(source.text()).lookingAt();
    }

    @Override
    public List<Subset> read(Source source, ToIntFunction<String> columns, Consumer<String> notices) {
        String text = isBareCharsets(source)
                ? "#NEXUS begin sets; " + source.text() + "\nend;"
                : isBareBlock(source) ? "#NEXUS " + source.text() : source.text();
        NexusFile file = new NexusFile(new Source(source.name(), text), notices);
        NexusAssumptions read = new NexusAssumptions(columns, new BitSet(), new Taxa(List.of()), notices);
        for (NexusCommand command : file.commands()) {
            if (!command.isOnTaxa()) {
                read.apply(command);
            } else if (!command.name().equals("taxset")) {
                notices.accept(command.place() + " is not applied: a partition file only divides the sites.");
            }
        }
        List<List<Subset>> all = read.partitions.all();
        if (all.size() > 1 && read.partitions.active().isEmpty()) {
            throw source.location()
                    .error(
                            "The file has " + all.size() + " partitions, and none is in force.",
                            "Mark one with a star, as in 'charpartition * genes = ...'.");
        }
        return read.partitions.active().orElse(all.isEmpty() ? read.sets.charsets() : all.get(0)).stream()
                .flatMap(part -> byFile(part, columns))
                .map(part -> {
                    BitSet sites = (BitSet) part.sites().clone();
                    sites.andNot(read.excludedSites);
                    return new Subset(part.name(), part.file(), sites, part.model());
                })
                .toList();
    }

    private static Stream<Subset> byFile(Subset part, ToIntFunction<String> columns) {
        return !part.file().contains(",")
                ? Stream.of(part)
                : Arrays.stream(part.file().split(",", -1)).map(file -> {
                    BitSet all = new BitSet();
                    all.set(0, columns.applyAsInt(file));
                    return new Subset(part.name(), file, all, part.model());
                });
    }
}
