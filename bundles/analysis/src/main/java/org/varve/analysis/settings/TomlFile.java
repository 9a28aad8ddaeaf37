package org.varve.analysis.settings;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Collectors;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import org.varve.api.Location;
import org.varve.api.Source;

/** Reads a TOML analysis file. */
final class TomlFile {
    private static final int LARGEST = 1 << 24;

    private TomlFile() {}

    static void read(Source source, Settings settings) {
        String start = source.text().stripLeading();
        if (start.startsWith(">")
                || start.startsWith("(")
                || start.regionMatches(true, 0, "#nexus", 0, 6)
                || source.text().length() > LARGEST) {
            throw source.location()
                    .error(
                            "This is not an analysis file.",
                            "Give a TOML or MCMCTree control file, or name data files with --alignment, --tree and --calibrations.");
        }
        TomlParseResult toml = Toml.parse(source.text());
        if (toml.hasErrors()) {
            TomlParseError error = toml.errors().get(0);
            throw source.at(error.position().line())
                    .error(
                            "This is not valid TOML: " + error.getMessage() + " (column "
                                    + error.position().column() + ").",
                            "Write key = value, with text in straight double quotes, and with / in paths.");
        }
        readTable(toml, "", source, settings);
    }

    private static void readTable(TomlTable table, String prefix, Source source, Settings settings) {
        for (String name : table.keySet()) {
            String key = prefix + name;
            Object value = requireNonNull(table.get(List.of(name)));
            TomlPosition position = table.inputPositionOf(List.of(name));
            Location at = source.at(position == null ? 0 : position.line());
            boolean ofPartitions = value instanceof TomlTable && PartitionKey.isUnderTable(key + ".");
            if (!ofPartitions && Settings.TABLES.contains(key) != value instanceof TomlTable) {
                if (!Settings.TABLES.contains(key)) {
                    Settings.checked(key, at);
                }
                throw at.error(
                        key + (value instanceof TomlTable ? " is a value, not a table." : " is a table, not a value."),
                        value instanceof TomlTable
                                ? "Write " + name + " = ..., and put a name with a dot in quotes."
                                : "Write [" + key + "] on a line of its own, and its settings below it.");
            }
            if (value instanceof TomlTable inner) {
                readTable(inner, key + ".", source, settings);
            } else {
                List<Object> items = value instanceof TomlArray array ? array.toList() : List.of(value);
                settings.put(
                        Settings.checked(key, at),
                        items.stream().map(item -> text(item, key, at)).toList(),
                        at);
            }
        }
    }

    private static String text(Object item, String key, Location at) {
        if (item instanceof String || item instanceof Number) {
            return item.toString();
        }
        if (item instanceof TomlArray pair && key.equals(Settings.OLDER)) {
            return pair.toList().stream()
                    .map(name -> '"' + text(name, key, at) + '"')
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        throw at.error(
                key + " holds something that is neither text nor a number.",
                "Give text in quotes, a number, or one list of those.");
    }
}
