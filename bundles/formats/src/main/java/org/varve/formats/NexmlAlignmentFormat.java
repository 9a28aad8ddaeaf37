package org.varve.formats;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.text.Spelling;

/** The matrices of a NeXML file, with their sets of sites and of taxa. */
@Component
public final class NexmlAlignmentFormat implements AlignmentFormat {
    /** Annotations of a taxon or a site that could bear on a result. The rest are its provenance. */
    private static final Pattern WEIGHTY = Pattern.compile("(?i)(?:^|[:._])(?:age|date)$|calibrat|exclu|weight");

    @Override
    public String name() {
        return "NeXML";
    }

    @Override
    public String description() {
        return "Alignments in NeXML, as TreeBASE serves them.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexmlReader.isNexml(source);
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        NexmlReader xml = new NexmlReader(source.name(), new StringReader(source.text()));
        Set<String> reported = new HashSet<>();
        Consumer<String> others = element -> {
            String what = element.equals("meta") ? xml.attribute("property") : element;
            if ((!element.equals("meta") || WEIGHTY.matcher(what).find()) && reported.add(what)) {
                notices.accept(xml.here() + ": " + Spelling.quote(what) + " is not used, here or below.");
            }
            xml.skip();
        };
        Map<String, List<String>> taxsets = new LinkedHashMap<>();
        List<Alignment> alignments = new ArrayList<>();
        List<InputException> otherKinds = new ArrayList<>();
        xml.children(block -> {
            String type =
                    xml.attribute("type").replaceAll("^.*:|(?:Seqs|Cells)$", "").toLowerCase(Locale.ROOT);
            if (block.equals("otus")) {
                xml.children(element -> readTaxa(xml, element, taxsets, others));
            } else if (block.equals("characters") && type.matches("dna|rna|protein")) {
                Alphabet alphabet = type.equals("protein") ? Alphabet.PROTEIN : Alphabet.DNA;
                alignments.add(new NexmlMatrix(xml, source, alphabet, others).read(taxsets));
            } else if (block.equals("characters")) {
                otherKinds.add(Sequences.ofDatatype(xml.here(), type));
                xml.skip();
            } else if (block.equals("trees") || block.equals("meta")) {
                xml.skip();
            } else {
                others.accept(block);
            }
        });
        return Matrices.chosen(source, alignments, otherKinds, most, notices);
    }

    private static void readTaxa(
            NexmlReader xml, String element, Map<String, List<String>> taxsets, Consumer<String> others) {
        switch (element) {
            case "otu" -> xml.addTaxon(others);
            case "set" -> {
                taxsets.put(xml.label(), xml.ids("otu").stream().map(xml::taxon).toList());
                xml.children(others);
            }
            default -> others.accept(element);
        }
    }
}
