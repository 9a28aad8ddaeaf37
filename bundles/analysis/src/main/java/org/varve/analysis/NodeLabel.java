package org.varve.analysis;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * What a node's label and comments say. Each part is empty if they lack it.
 *
 * @param tie the number after a #
 * @param calibration in MCMCTree's notation, or a density
 * @param unused annotations that may speak of an age, and are not read
 */
record NodeLabel(String name, String tie, String calibration, List<String> unused) {
    private static final Pattern TIE = Pattern.compile("#\\s*(\\d{1,9})");
    private static final Pattern CALIBRATION_START = Pattern.compile("[<>@]|[A-Za-z]\\w*+\\s*+[({]");
    private static final String FAMILY = "\\b(?:[BLUG]|S[NT]|S2N)";
    private static final Pattern MCMCTREE = Pattern.compile("[<>@]\\s*\\.?\\d|#\\d|" + FAMILY + "\\s*[({]");
    private static final Pattern CALL = Pattern.compile("(?<!\\w)([A-Za-z]\\w*+)\\s*+[({][^)}]*?\\d");

    /** One key and its value in a comment such as {@code [&label="B(1,2)",range={1,2}]}. */
    private static final Pattern ANNOTATION =
            Pattern.compile("(?:([!\\w%.-]++)=)?+(\"[^\"]*+\"|'[^']*+'|(?:[^,:&({\\s]|[({][^)}]*+[)}]?+)++)");

    private static final Pattern LABEL_KEY = Pattern.compile("(?i)!?(?:label|name|calib\\w*|fossil|prior)");
    private static final Pattern AGE_KEY = Pattern.compile("(?i)(?:tip_?)?date|(?:min|max)_?(?:age)?|fixage");

    /** Signs that a text was meant as a calibration, though it is none. */
    private static final Pattern GARBLED = Pattern.compile(String.join(
            "|",
            "(?:[\\p{S}\\p{Pi}\\p{Pf}\\p{Ps}&&[^\\p{ASCII}]]|^[=?~]|&[gl][te];)\\s*+\\.?\\d",
            FAMILY + "(?:\\s*+[^\\w\\s./-]\\s*+\\.?\\d|\\s++\\d*+\\.\\d|\\s*+[\\d.]++[\\s,;]++\\.?\\d)",
            "^\\W?[\\d.]*\\d\\s*+(?:\\p{Pd}|\\.\\.)\\s*+\\.?\\d[\\d.]*+\\W?$",
            "^\\W?\\d*+\\.\\d++\\s*+,\\s*+\\d*+\\.\\d++\\W?$",
            "\\d\\s*+(?:Ma|Mya|Myr)\\b",
            "(?i:\\b(?:min|max)(?:imum|_?age)?)[\\s=:]++\\.?\\d"));

    /** Reads a node, whose comment counts only where it looks like a calibration. {@code isFamily} knows the densities. */
    static NodeLabel read(String label, String comment, Predicate<String> isFamily) {
        if (label.isEmpty() && comment.isEmpty()) {
            return new NodeLabel("", "", "", List.of());
        }
        Predicate<String> calibrates = text -> MCMCTREE.matcher(text).find()
                || CALL.matcher(text).results().anyMatch(call -> isFamily.test(call.group(1)));
        List<String> texts = new ArrayList<>(List.of(label));
        List<String> unused = new ArrayList<>();
        String remark = plain(comment);
        if (remark.startsWith("&")) {
            ANNOTATION.matcher(remark).results().forEach(item -> {
                String value = unquoted(item.group(2));
                if (item.group(1) == null || LABEL_KEY.matcher(item.group(1)).matches()) {
                    if (calibrates.test(value) || GARBLED.matcher(value).find()) {
                        texts.add(value);
                    } else if (item.group(1) != null && item.group(1).matches("(?i)calib\\w*|fossil|prior")) {
                        unused.add(item.group());
                    }
                } else if (calibrates.test(value.replace("#", ""))
                        || AGE_KEY.matcher(item.group(1)).matches()) {
                    unused.add(item.group());
                }
            });
        } else if (calibrates.test(remark)) {
            texts.add(unquoted(remark));
        } else if (label.matches(FAMILY) && remark.matches("[\\d.]+\\s*,.*|\\d*\\.\\d+")) {
            throw garbled(label + "[" + comment + "]");
        } else if (GARBLED.matcher(remark).find()) {
            unused.add(comment);
        }
        return parse(String.join(" ", texts.stream().distinct().toList()), unused);
    }

    private static NodeLabel parse(String written, List<String> unused) {
        // A name keeps its own characters.
        String whole = MCMCTREE.matcher(plain(written)).find() ? unquoted(plain(written)) : written;
        Matcher tie = TIE.matcher(whole);
        String number = tie.find() ? tie.group(1) : "";
        String text = tie.replaceFirst("").strip();
        Matcher start = CALIBRATION_START.matcher(text);
        int split = start.find() ? start.start() : text.length();
        String name = text.substring(0, split).strip();
        if (!Numbers.isNumber(name) && GARBLED.matcher(plain(name)).find()) {
            throw garbled(written.strip());
        }
        // A label without letters is a support value.
        boolean named = name.chars().anyMatch(Character::isLetter) && !Numbers.isNumber(name);
        return new NodeLabel(named ? name : "", number, text.substring(split), unused);
    }

    private static InputException garbled(String text) {
        return new InputException(
                "the label " + Spelling.quote(text) + " looks like a calibration, but is none that Varve can read.",
                "Write it like '>0.2<0.35' or 'B(0.2, 0.35)', in plain characters, or remove it.");
    }

    /** With the full-width punctuation of East Asian keyboards as ASCII. */
    private static String plain(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
    }

    /** Word processors curl the quotation marks, which Newick then takes for part of the label. */
    private static String unquoted(String text) {
        return text.replaceAll("^['\"\u2018\u2019\u201c\u201d]++|['\"\u2018\u2019\u201c\u201d]++$", "");
    }

    boolean bearsOnAge() {
        return !tie.isEmpty() || !calibration.isEmpty();
    }
}
