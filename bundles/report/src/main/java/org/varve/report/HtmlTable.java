package org.varve.report;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.varve.text.Json;

/** A sheet as the page shows it: in a reader's words, and without the columns that say nothing. */
final class HtmlTable {
    /** A longer table starts folded, and one that is longer still is cut. Its file has it all. */
    private static final int MOST_OPEN_ROWS = 30;

    private static final int MOST_ROWS = 1000;
    private static final int LONGEST_CELL = 240;

    /** A longer cell is prose, and gets a wider column. */
    private static final int LONGEST_NAME = 36;

    private static final Pattern NUMBER = Pattern.compile("-?\\d*\\.?\\d+(?:E-?\\d+)?");
    private static final Pattern ABBREVIATION = Pattern.compile("\\b(?:hpd|ess|sd|aic|bf)\\b");
    private static final Map<String, String> WORDS = Map.of("true", "yes", "false", "no", "NA", "–");

    /** The columns of users' own names, which may look like anything. */
    private static final Set<String> NAMES = Set.of(
            "clade", "taxon", "taxa", "name", "first", "second", "removed", "partition", "data", "variant", "fossil");

    private HtmlTable() {}

    static Map<String, Object> of(Sheet sheet, String caption, String... wanted) {
        List<String> columns = Arrays.stream(wanted)
                .filter(column -> sheet.columns().contains(column)
                        && !sheet.texts(column).stream().allMatch(String::isEmpty))
                .toList();
        return Json.object(
                "caption",
                caption + (sheet.rows().size() > MOST_ROWS ? " (the first " + MOST_ROWS + " rows)" : ""),
                "file",
                sheet.file(),
                "open",
                sheet.rows().size() <= MOST_OPEN_ROWS,
                "columns",
                columns.stream().map(HtmlTable::title).toList(),
                "rows",
                sheet.rows().stream()
                        .limit(MOST_ROWS)
                        .map(row -> Json.object(
                                "cells",
                                columns.stream()
                                        .map(column -> cell(row, column))
                                        .toList()))
                        .toList());
    }

    private static String title(String column) {
        return ABBREVIATION
                .matcher(column.replace('_', ' ').replace("two ln", "2 ln").replace("rhat", "R-hat"))
                .replaceAll(found -> found.group().toUpperCase(Locale.ROOT));
    }

    private static Map<String, Object> cell(Sheet.Row row, String column) {
        String text = row.text(column);
        if (!NAMES.contains(column) && NUMBER.matcher(text).matches()) {
            return Json.object("kind", "number", "text", Digits.of(row, column));
        }
        if (!NAMES.contains(column) && WORDS.containsKey(text)) {
            return Json.object("kind", "number", "text", WORDS.get(text));
        }
        return Json.object(
                "kind",
                text.length() > LONGEST_NAME ? "prose" : "name",
                "text",
                Svg.shortened(text.replaceAll(", ?", ", "), LONGEST_CELL));
    }
}
