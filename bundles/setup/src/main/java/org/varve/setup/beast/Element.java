package org.varve.setup.beast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * An element of a BEAST file, which keeps account of what was asked of it. An importer takes the attributes and
 * children that it understands, and whatever is left of an element that it opened is {@link #leftOver}. So nothing
 * is lost because an importer did not think of it. The methods that peek take nothing.
 */
final class Element {
    /** An input, with its reference followed. */
    record Input(String role, Element element) {}

    private static final Set<String> LABELS = Set.of("id", "idref", "name", "spec");

    final String tag;
    final Location location;
    final Map<String, String> attributes = new LinkedHashMap<>();
    final List<Element> children = new ArrayList<>();
    final StringBuilder text = new StringBuilder();

    /** Its class without the package, in BEAST 2. Otherwise its tag. */
    String kind;

    /** What it is to its parent: its {@code name} in BEAST 2, or its tag. */
    String role;

    /** The element that it refers to, or itself. */
    Element target = this;

    /** The elements that attributes such as {@code tree="@t"} refer to. */
    final Map<String, Element> references = new LinkedHashMap<>();

    private final Set<String> takenAttributes = new HashSet<>(LABELS);
    private boolean takenByParent;
    private boolean textTaken;
    private boolean opened;
    private boolean settled;

    Element(String tag, Location location) {
        this.tag = tag;
        this.location = location;
        kind = tag;
        role = tag;
    }

    boolean is(String kinds) {
        return Pattern.compile(kinds, Pattern.CASE_INSENSITIVE).matcher(kind).matches();
    }

    String id() {
        return peek("id");
    }

    /** Its id, or else where it is. */
    String name() {
        return id().isEmpty() ? kind + " at line " + location.line() : id();
    }

    String nameAndKind() {
        return id().isEmpty() ? name() : id() + " (" + kind + ")";
    }

    String peek(String attribute) {
        return attributes.getOrDefault(attribute, "").strip();
    }

    List<Input> peekInputs() {
        return Stream.concat(
                        references.entrySet().stream().map(entry -> new Input(entry.getKey(), entry.getValue())),
                        children.stream().map(child -> new Input(child.role, child.target)))
                .toList();
    }

    List<Element> peekInputs(String wanted) {
        return peekInputs().stream()
                .filter(input -> input.role.equalsIgnoreCase(wanted))
                .map(Input::element)
                .toList();
    }

    /** From now on it must be accounted for. */
    Element open() {
        opened = true;
        return this;
    }

    boolean isOpened() {
        return opened;
    }

    /** Closes its account: it has been reported as a whole, or nothing in it can matter. */
    void settle() {
        settled = true;
    }

    private List<Element> take(Predicate<Element> wanted, int most) {
        List<Element> taken = children.stream().filter(wanted).limit(most).toList();
        taken.forEach(child -> child.takenByParent = true);
        return taken.stream().map(child -> child.target.open()).toList();
    }

    private List<Element> inputs(String wanted, int most) {
        Element referred = references.get(wanted);
        if (referred == null) {
            return take(child -> child.role.equalsIgnoreCase(wanted), most);
        }
        takenAttributes.add(wanted);
        return Stream.concat(
                        Stream.of(referred.open()),
                        take(child -> child.role.equalsIgnoreCase(wanted), most - 1).stream())
                .toList();
    }

    List<Element> inputs(String wanted) {
        return inputs(wanted, Integer.MAX_VALUE);
    }

    /** Takes the first input with this role. */
    Optional<Element> input(String wanted) {
        return inputs(wanted, 1).stream().findFirst();
    }

    Element required(String wanted) {
        return input(wanted).orElseThrow(() -> missing(wanted));
    }

    /** Takes the children of some kinds, as BEAST 1 finds its inputs. */
    List<Element> childrenOf(String kinds) {
        return take(child -> child.target.is(kinds), Integer.MAX_VALUE);
    }

    Optional<Element> childOf(String kinds) {
        return take(child -> child.target.is(kinds), 1).stream().findFirst();
    }

    /** Takes the one thing in a wrapper, such as the parameter in {@code <kappa>}. */
    Element content() {
        return childOf(".*").orElseThrow(() -> missing("content"));
    }

    InputException missing(String what) {
        return location.error(
                "The element " + Spelling.quote(nameAndKind()) + " has no " + what + ".",
                "Check that BEAST runs the file.");
    }

    Optional<String> attribute(String wanted) {
        if (!attributes.containsKey(wanted) || references.containsKey(wanted)) {
            return Optional.empty();
        }
        takenAttributes.add(wanted);
        return Optional.of(peek(wanted));
    }

    /** Its {@code value}, or else its text. */
    String value() {
        return attribute("value").orElseGet(() -> {
            textTaken = true;
            return text.toString().strip();
        });
    }

    /** A plain value, which may be an attribute or a child. */
    Optional<String> setting(String wanted) {
        return attribute(wanted).or(() -> input(wanted).map(Element::value));
    }

    boolean flag(String wanted, boolean fallback) {
        String word = setting(wanted).orElse(Boolean.toString(fallback)).toLowerCase(Locale.ROOT);
        if (!word.matches("true|yes|1|false|no|0")) {
            throw location.error(wanted + " is " + Spelling.quote(word) + ".", "Write true or false.");
        }
        return word.matches("true|yes|1");
    }

    double number(String wanted, double fallback) {
        return setting(wanted).map(word -> numbers(word).get(0)).orElse(fallback);
    }

    int whole(String wanted, int fallback, int least, int most) {
        return setting(wanted)
                .map(word -> location.blame(() -> (int) Numbers.parseWhole(word, least, most)))
                .orElse(fallback);
    }

    /** One or more, of which any may be infinite. */
    List<Double> numbers(String words) {
        return location.blame(() -> Arrays.stream(words.strip().split("[\\s,]+", -1))
                .map(word -> word.matches("(?i)[-+]?inf(?:inity)?")
                        ? (word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)
                        : Numbers.parse(word))
                .toList());
    }

    /** Takes inputs that cannot change the model. */
    void dismiss(String... harmless) {
        takenAttributes.addAll(List.of(harmless));
        children.stream()
                .filter(child -> Stream.of(harmless).anyMatch(child.role::equalsIgnoreCase))
                .forEach(child -> child.takenByParent = true);
    }

    /** Takes an attribute only if it has a value that changes nothing. */
    void dismissIf(String attribute, String neutral) {
        if (peek(attribute).matches("(?i)" + neutral)) {
            takenAttributes.add(attribute);
        }
    }

    /** What has not been taken from an opened element. */
    List<String> leftOver() {
        if (!opened || settled) {
            return List.of();
        }
        return Stream.of(
                        attributes.entrySet().stream()
                                .filter(attribute -> !takenAttributes.contains(attribute.getKey()))
                                .map(attribute -> attribute.getKey() + "=" + Spelling.quote(attribute.getValue())),
                        children.stream()
                                .filter(child -> !child.takenByParent)
                                .map(child -> "The input " + Spelling.quote(child.role)),
                        Stream.of(text.toString().strip())
                                .filter(words -> !textTaken && !words.isEmpty())
                                .map(words -> "The text " + Spelling.quote(words)))
                .flatMap(items -> items)
                .toList();
    }
}
