package org.varve.setup.beast;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.host.Limits;
import org.varve.setup.draft.Findings;
import org.varve.text.Spelling;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** A BEAST file's elements, with its plates and variables expanded and its references followed. */
final class BeastXml {
    /** The limit on nested elements, and on chains of references. */
    static final int DEPTH = 100;

    private static final int MOST_COPIES = 1_000_000;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\(([^()=]++)(?:=([^()]*+))?\\)");

    final Element root;
    final List<Element> all = new ArrayList<>();

    private final Map<String, String> defaults = new HashMap<>();
    private long copies;
    private long copiedLetters;

    BeastXml(Source source) {
        Element written = parse(source);
        if (!written.tag.equals("beast")) {
            throw written.location.error(
                    "This is no BEAST file: its outermost element is " + Spelling.quote(written.tag) + ".",
                    "Varve imports BEAST's XML, and NEXUS with a MrBayes block.");
        }
        boolean second = isBeast2(written);
        if (second) {
            findDefaults(written);
        }
        root = second ? expanded(written, Map.of()) : written;
        collect(root);
        if (second) {
            nameClasses();
        }
        link(second);
    }

    boolean isBeast2() {
        return isBeast2(root);
    }

    private static boolean isBeast2(Element root) {
        return root.peek("version").matches("[2-9](?:\\..*)?")
                || root.children.stream().anyMatch(child -> child.tag.equals("run"));
    }

    private static Element parse(Source source) {
        Builder builder = new Builder(source);
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            // A document type could name other files, or expand without end.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(new InputSource(new StringReader(source.text())), builder);
        } catch (ParserConfigurationException | SAXException | IOException e) {
            throw source.at(e instanceof SAXParseException parse ? Math.max(0, parse.getLineNumber()) : 0)
                    .error(
                            "This is not XML that Varve can read: " + e.getMessage(),
                            "Give the file as BEAUti saved it.");
        }
        return builder.open.getLast().children.get(0);
    }

    private static final class Builder extends DefaultHandler {
        private final Source source;
        private final Deque<Element> open = new ArrayDeque<>();
        private @Nullable Locator locator;

        Builder(Source source) {
            this.source = source;
            open.push(new Element("", source.location()));
        }

        @Override
        public void setDocumentLocator(Locator given) {
            locator = given;
        }

        @Override
        public void startElement(String uri, String local, String tag, Attributes attributes) {
            Element element = new Element(tag, source.at(requireNonNull(locator).getLineNumber()));
            if (open.size() > DEPTH) {
                throw element.location.error(
                        "Elements are nested over " + DEPTH + " deep.", "Give the file as BEAUti saved it.");
            }
            IntStream.range(0, attributes.getLength())
                    .forEach(k -> element.attributes.put(attributes.getQName(k), attributes.getValue(k)));
            open.getFirst().children.add(element);
            open.push(element);
        }

        @Override
        public void endElement(String uri, String local, String tag) {
            open.pop();
        }

        @Override
        public void characters(char[] letters, int start, int length) {
            open.getFirst().text.append(letters, start, length);
        }
    }

    /** The first {@code $(name=value)} gives a variable its value throughout the file. */
    private void findDefaults(Element element) {
        Stream.concat(element.attributes.values().stream(), Stream.of(element.text))
                .flatMap(words -> VARIABLE.matcher(words).results())
                .filter(variable -> variable.group(2) != null)
                .forEach(variable -> defaults.putIfAbsent(variable.group(1).strip(), variable.group(2)));
        element.children.forEach(this::findDefaults);
    }

    private String substituted(CharSequence words, Map<String, String> bound, Location location) {
        count(0, words.length(), location);
        return VARIABLE.matcher(words).replaceAll(variable -> {
            String name = variable.group(1).strip();
            String value = bound.getOrDefault(name, defaults.getOrDefault(name, variable.group()));
            count(0, value.length(), location);
            return Matcher.quoteReplacement(value);
        });
    }

    private void count(long elements, long letters, Location location) {
        copies += elements;
        copiedLetters += letters;
        if (copies > MOST_COPIES || copiedLetters > Limits.FILE_BYTES) {
            throw location.error(
                    "The file's plates expand to over a million elements or 1 GiB.", "Shorten their ranges.");
        }
    }

    private Element expanded(Element element, Map<String, String> bound) {
        count(bound.isEmpty() ? 0 : 1, 0, element.location);
        Element copy = new Element(element.tag, element.location);
        element.attributes.forEach(
                (name, value) -> copy.attributes.put(name, substituted(value, bound, element.location)));
        addContent(element, bound, copy);
        return copy;
    }

    private void addContent(Element element, Map<String, String> bound, Element copy) {
        copy.text.append(substituted(element.text, bound, element.location));
        for (Element child : element.children) {
            if (!child.tag.equals("plate")) {
                copy.children.add(expanded(child, bound));
                continue;
            }
            if (!child.attributes.keySet().containsAll(Set.of("var", "range"))
                    || child.attributes.containsKey("fragment")) {
                throw child.location.error(
                        "This plate lacks a var or a range, or takes its content from a fragment.",
                        "Write its content inside it, with both attributes.");
            }
            for (String value : range(
                    substituted(child.attributes.getOrDefault("range", ""), bound, child.location), child.location)) {
                Map<String, String> inner = new HashMap<>(bound);
                inner.putIfAbsent(child.peek("var"), value);
                addContent(child, inner, copy);
            }
        }
    }

    /** Values such as {@code a,b} or {@code 1:3}. */
    private List<String> range(String text, Location location) {
        List<String> values = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (item.matches("\\d{1,9}:\\d{1,9}")) {
                int[] ends = Arrays.stream(item.split(":", -1))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                count(Math.max(0, ends[1] - ends[0]), 0, location);
                IntStream.rangeClosed(ends[0], ends[1]).forEach(value -> values.add(Integer.toString(value)));
            } else {
                count(1, 0, location);
                values.add(item);
            }
        }
        return values;
    }

    private void collect(Element element) {
        all.add(element);
        element.children.forEach(this::collect);
    }

    /** An element's class is its {@code spec}, or what a {@code map} gives its tag. */
    private void nameClasses() {
        Map<String, String> mapped = new HashMap<>();
        root.children.stream()
                .filter(child -> child.tag.equals("map"))
                .forEach(map -> mapped.put(map.peek("name"), map.value()));
        for (Element element : all) {
            if (mapped.containsKey(element.tag)) {
                element.attributes.putIfAbsent("spec", mapped.get(element.tag));
            }
            String type = element.attributes.getOrDefault("spec", element.tag).strip();
            element.kind = type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1);
            element.role = element.attributes.getOrDefault("name", element.tag);
        }
    }

    private void link(boolean second) {
        Map<String, Element> byId = new HashMap<>();
        for (Element element : all) {
            String id = element.attributes.get("id");
            if (id != null && !id.equals(element.attributes.get("idref")) && byId.put(id, element) != null) {
                throw element.location.error(
                        "Two elements have the id " + Spelling.quote(id) + ".", "Check that BEAST runs the file.");
            }
        }
        for (Element element : all) {
            Function<String, Element> referred = id -> defined(id, byId, element.location);
            element.attributes.forEach((name, value) -> {
                if (name.equals("idref")) {
                    element.target = referred.apply(value);
                } else if (second && value.startsWith("@")) {
                    element.references.put(name, referred.apply(value.substring(1)));
                }
            });
        }
    }

    /** A reference may have an id too, which is then a second name. */
    private static Element defined(String id, Map<String, Element> byId, Location location) {
        Element found = byId.get(id);
        for (int step = 0; found != null && step < DEPTH; step++) {
            if (!found.attributes.containsKey("idref")) {
                return found;
            }
            found = byId.get(found.attributes.get("idref"));
        }
        throw location.error(
                "No element is defined with the id " + Spelling.quote(id) + ".", "Check that BEAST runs the file.");
    }

    /** Reports all that the importer met and did not take, and the elements that nothing uses. */
    void audit(Findings findings) {
        Set<Element> used = new HashSet<>();
        for (Element element : all) {
            element.leftOver()
                    .forEach(item -> findings.change(item + " of {} is not carried over.", element.nameAndKind()));
            used.addAll(element.references.values());
            if (!element.target.equals(element)) {
                used.add(element.target);
            }
        }
        root.children.stream()
                .filter(child -> !child.isOpened() && !used.contains(child) && !child.tag.matches("map|report"))
                .forEach(unused -> findings.note(
                        "These are no part of the posterior, and are left out: {}.", unused.nameAndKind()));
    }
}
