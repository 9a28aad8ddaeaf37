package org.varve.setup;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.text.Spelling;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** A BEAST 2 file's elements, with its references followed. An input may be an attribute, a child of that name, or a child with that {@code name}. */
final class BeastXml {
    final List<Element> all = new ArrayList<>();

    private final Map<String, Element> byId = new HashMap<>();

    BeastXml(Source source) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            // A document type could name other files, or expand without end.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            NodeList elements = builder.parse(new InputSource(new StringReader(source.text())))
                    .getElementsByTagName("*");
            IntStream.range(0, elements.getLength()).forEach(i -> all.add((Element) elements.item(i)));
        } catch (ParserConfigurationException | SAXException | IOException e) {
            throw source.at(e instanceof SAXParseException parse ? parse.getLineNumber() : 0)
                    .error(
                            "This is not XML that Varve can read: " + e.getMessage(),
                            "Give the file as BEAUti saved it.");
        }
        all.stream()
                .filter(element -> element.hasAttribute("id"))
                .forEach(element -> byId.put(element.getAttribute("id"), element));
        if (!all.get(0).getTagName().equals("beast")
                || !all.get(0).getAttribute("version").startsWith("2")) {
            throw source.location()
                    .error("This is no BEAST 2 file.", "Varve imports BEAST 2, and NEXUS with a MrBayes block.");
        }
    }

    /** The class of an element, without its package. */
    static String kind(Element element) {
        return (element.hasAttribute("spec") ? element.getAttribute("spec") : element.getTagName())
                .replaceFirst(".*\\.", "");
    }

    Stream<Element> ofKind(String pattern) {
        return all.stream()
                .filter(element ->
                        !element.hasAttribute("idref") && kind(element).matches(pattern));
    }

    private Element referred(String id) {
        return Optional.ofNullable(byId.get(id))
                .orElseThrow(() -> new InputException(
                        "No element has the id " + Spelling.quote(id) + ".",
                        "Check that BEAST runs the file. Plates are not expanded."));
    }

    List<Element> inputs(Element parent, String name) {
        if (parent.getAttribute(name).startsWith("@")) {
            return List.of(referred(parent.getAttribute(name).substring(1)));
        }
        List<Element> found = new ArrayList<>();
        for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element child
                    && (child.getAttribute("name").equals(name)
                            || child.getTagName().equals(name))) {
                found.add(child.hasAttribute("idref") ? referred(child.getAttribute("idref")) : child);
            }
        }
        return found;
    }

    Optional<Element> input(Element parent, String name) {
        return inputs(parent, name).stream().findFirst();
    }

    String value(Element parent, String name, String fallback) {
        return input(parent, name)
                .map(input -> input.hasAttribute("value") ? input.getAttribute("value") : input.getTextContent())
                .orElse(parent.hasAttribute(name) ? parent.getAttribute(name) : fallback)
                .strip();
    }

    /** Whether an input is in the chain's state. */
    boolean isEstimated(Element parent, String name) {
        return input(parent, name)
                .filter(input -> all.stream()
                        .anyMatch(state -> state.getTagName().equals("state")
                                && inputs(state, "stateNode").contains(input)))
                .isPresent();
    }
}
