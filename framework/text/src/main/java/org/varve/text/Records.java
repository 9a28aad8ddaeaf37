package org.varve.text;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns records into the maps, lists, strings, numbers and booleans of which JSON and tables are made. */
final class Records {
    private record Field(String key, boolean inline, Method accessor) {
        static Field of(RecordComponent component) {
            Key key = component.getAnnotation(Key.class);
            Inline inline = component.getAnnotation(Inline.class);
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            String snakeCase = component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
            return new Field(
                    inline != null ? inline.value() : key != null ? key.value() : snakeCase, inline != null, accessor);
        }

        @Nullable
        Object in(Record record) {
            try {
                Object value = accessor.invoke(record);
                return value instanceof Optional<?> optional ? optional.orElse(null) : value;
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Could not read " + accessor, e);
            }
        }
    }

    /** Kept with each class, so that a bundle that goes takes its entries with it. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents()).map(Field::of).toList();
        }
    };

    private Records() {}

    static Map<String, Object> map(Record record) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (Field field : FIELDS.get(record.getClass())) {
            Object value = field.in(record);
            if (value != null && field.inline) {
                ((Map<?, ?>) plain(value)).forEach((key, item) -> map.put(field.key + key, item));
            } else if (value != null) {
                map.put(field.key, plain(value));
            }
        }
        return map;
    }

    private static Object plain(Object value) {
        if (value instanceof Record record) {
            return map(record);
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Object> copy = new LinkedHashMap<>();
            map.forEach((key, item) -> copy.put(key.toString(), plain(item)));
            return copy;
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Records::plain).toList();
        }
        if (value instanceof double[] numbers) {
            return Arrays.stream(numbers).boxed().toList();
        }
        return value instanceof Path || value instanceof Enum<?> ? value.toString() : value;
    }
}
