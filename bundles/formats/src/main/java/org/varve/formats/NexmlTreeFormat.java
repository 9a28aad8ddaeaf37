package org.varve.formats;

import java.io.Reader;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;

/** The trees of a NeXML file. */
@Component
public final class NexmlTreeFormat implements TreeFormat {
    @Override
    public String name() {
        return "NeXML";
    }

    @Override
    public String description() {
        return "Trees in NeXML, as TreeBASE serves them.";
    }

    @Override
    public boolean recognises(Source source) {
        return NexmlReader.isNexml(source);
    }

    @Override
    public void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort) {
        NexmlReader xml = new NexmlReader(file, text);
        while (xml.nextChild()) {
            if (!xml.name().equals("otus") && !xml.name().equals("trees")) {
                xml.skip();
                continue;
            }
            while (xml.nextChild()) {
                switch (xml.name()) {
                    case "otu" -> xml.addTaxon(annotation -> xml.skip());
                    case "network" -> throw xml.here().error("The file holds a network.", "Give a tree.");
                    case "tree" -> {
                        if (!consumer.test(new NexmlTree(xml).read())) {
                            return;
                        }
                    }
                    default -> xml.skip();
                }
            }
        }
    }
}
