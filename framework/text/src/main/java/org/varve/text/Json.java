package org.varve.text;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON for records, maps, lists, strings, numbers and booleans. */
public final class Json {
    private Json() {}

    /** An ordered map from keys and values in turn. */
    public static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }

    /**
     * A record's components in order, each under its name in snake case, or as {@link Key} and {@link Inline} say. One that is
     * null or an empty {@code Optional} is left out. Records within it become maps too, and paths and enums their text.
     */
    public static Map<String, Object> of(Record record) {
        return Records.map(record);
    }

    public static List<Map<String, Object>> rows(List<? extends Record> records) {
        return records.stream().map(Json::of).toList();
    }

    /** JSON has no NaN and no infinity: they are written as null. */
    public static String write(Map<String, ?> object) {
        try {
            return JSON.std
                            .with(JSON.Feature.PRETTY_PRINT_OUTPUT, JSON.Feature.WRITE_NULL_PROPERTIES)
                            .asString(finite(object))
                    + "\n";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Map<String, Object> read(String text) throws IOException {
        return JSON.std.mapFrom(text);
    }

    /** An object of arrays of strings, as {@link #read} gave it. */
    public static Map<String, List<String>> textLists(Object value) {
        Map<String, List<String>> lists = new LinkedHashMap<>();
        ((Map<?, ?>) value)
                .forEach((key, items) -> lists.put(
                        key.toString(),
                        ((List<?>) items).stream().map(String::valueOf).toList()));
        return lists;
    }

    private static @Nullable Object finite(@Nullable Object value) {
        if (value instanceof Record record) {
            return finite(of(record));
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, item) -> copy.put(key, finite(item)));
            return copy;
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Json::finite).toList();
        }
        return value instanceof Double number && !Double.isFinite(number) ? null : value;
    }
}
