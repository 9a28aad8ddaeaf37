package org.varve.formats;

import java.io.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Spelling;

/** Walks through the elements of a NeXML file, and keeps the names of its taxa. */
final class NexmlReader {
    private static final Pattern START =
            Pattern.compile("(?s)(?:\\s|<\\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>]*+>)*+<(?:\\w++:)?+nexml\\b");

    private final String file;
    private final XMLStreamReader xml;
    private final Map<String, String> taxa = new HashMap<>();

    private interface Step<T> {
        T take() throws XMLStreamException;
    }

    /** Starts on the root element. */
    NexmlReader(String file, Reader text) {
        this.file = file;
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        // A document type could name other files, or expand without end.
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        xml = parsing(file, () -> factory.createXMLStreamReader(text));
        nextChild();
    }

    static boolean isNexml(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    private static <T> T parsing(String file, Step<T> step) {
        try {
            return step.take();
        } catch (XMLStreamException e) {
            throw new Location(
                            file,
                            e.getLocation() == null
                                    ? 0
                                    : Math.max(0, e.getLocation().getLineNumber()))
                    .error(
                            "This is not well-formed XML: "
                                    + String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", ""),
                            "Restore the file as it was written, to its end.");
        }
    }

    Location here() {
        return new Location(file, Math.max(0, xml.getLocation().getLineNumber()));
    }

    /** Moves to the current element's next child, or else to its end. Each child must be read to its own end. */
    boolean nextChild() {
        int event;
        do {
            event = parsing(file, xml::next);
        } while (event != XMLStreamConstants.START_ELEMENT && event != XMLStreamConstants.END_ELEMENT);
        return event == XMLStreamConstants.START_ELEMENT;
    }

    /** Gives each child's name to a reader, which must read or skip it. */
    void children(Consumer<String> reader) {
        while (nextChild()) {
            reader.accept(name());
        }
    }

    void skip() {
        for (int depth = 1; depth > 0; ) {
            depth += nextChild() ? 1 : -1;
        }
    }

    String name() {
        return xml.getLocalName();
    }

    /** Empty if the element lacks it. */
    String attribute(String name) {
        return Objects.toString(xml.getAttributeValue(null, name), "").strip();
    }

    /** The element's label, or else its id. */
    String label() {
        return attribute(attribute("label").isEmpty() ? "id" : "label");
    }

    /** An attribute that lists ids. */
    List<String> ids(String name) {
        return attribute(name).isEmpty() ? List.of() : List.of(attribute(name).split("\\s+"));
    }

    /** Reads an element that holds only text. */
    String text() {
        return parsing(file, xml::getElementText);
    }

    /** Reads an otu element. */
    void addTaxon(Consumer<String> children) {
        taxa.put(attribute("id"), label());
        children(children);
    }

    String taxon(String id) {
        return lookUp(taxa, id, "otu");
    }

    /** What an earlier element with this id stands for. */
    <T> T lookUp(Map<String, T> known, String id, String element) {
        T value = known.get(id);
        if (value == null) {
            throw unknown(here(), id, element);
        }
        return value;
    }

    static InputException unknown(Location at, String id, String element) {
        return at.error(
                "No " + element + " has the id " + Spelling.quote(id) + ".", "Restore the file as it was written.");
    }
}
