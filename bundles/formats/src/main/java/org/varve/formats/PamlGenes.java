package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Location;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Subset;
import org.varve.text.Numbers;

/** PAML's option G, which gives each site or codon to a gene. */
final class PamlGenes {
    private static final Pattern OPTION = Pattern.compile("\\h*+[Gg]\\h*+(\\d{1,4}+)([\\d\\h]*+)");
    private static final Pattern NUMBERS = Pattern.compile("[\\d\\h]++");

    private PamlGenes() {}

    /** With the option GC, the genes are the three codon positions. */
    static Assumptions codonPositions(int sites) {
        List<BitSet> positions = Stream.generate(BitSet::new).limit(3).toList();
        IntStream.range(0, sites).forEach(site -> positions.get(site % 3).set(site));
        return Assumptions.dividing(named("position", positions), positions);
    }

    /** Reads "G" with the number of genes, and then their lengths on the same line, or a mark per site below it. */
    static Assumptions read(PhylipLines lines, int sites) {
        Location at = lines.here();
        Matcher option = OPTION.matcher(lines.hasNext() ? lines.take().text() : "");
        if (!option.matches() || Integer.parseInt(option.group(1)) == 0) {
            throw at.error(
                    "The header has the option G, but this line does not count the genes.",
                    "Write it like G 2 300 600, with the genes' lengths, or remove the option.");
        }
        int count = Integer.parseInt(option.group(1));
        List<BitSet> genes = Stream.generate(BitSet::new).limit(count).toList();
        boolean marked = option.group(2).isBlank();
        List<String> values = new ArrayList<>(marked ? List.of() : words(option.group(2)));
        while (values.size() < (marked ? sites : count)
                && lines.hasNext()
                && NUMBERS.matcher(lines.peek().text()).matches()) {
            String line = lines.take().text();
            values.addAll(words(marked && count < 10 ? line.replace("", " ") : line));
        }
        int[] numbers = at.blame(() -> values.stream()
                .mapToInt(value -> (int) Numbers.parseWhole(value, 1, marked ? count : sites))
                .toArray());
        long total =
                marked ? numbers.length : Arrays.stream(numbers).asLongStream().sum();
        if ((total != sites && 3 * total != sites) || (!marked && numbers.length != count)) {
            throw at.error(
                    "The option G gives " + total + " sites or codons to its " + count + " genes, but the header has "
                            + sites + " sites.",
                    "Give each gene's length, or one mark for each site.");
        }
        int width = (int) (sites / total);
        for (int i = 0, site = 0; i < numbers.length; i++) {
            int length = width * (marked ? 1 : numbers[i]);
            genes.get(marked ? numbers[i] - 1 : i).set(site, site + length);
            site += length;
        }
        return Assumptions.dividing(named("gene", genes), List.of());
    }

    private static List<String> words(String line) {
        return List.of(line.strip().split("\\h+"));
    }

    private static List<Subset> named(String stem, List<BitSet> parts) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new Subset(stem + (part + 1), parts.get(part)))
                .toList();
    }
}
