package org.varve.api.format;

import java.util.List;
import java.util.Map;
import org.varve.api.Location;

/**
 * The rows of a table, without the empty ones.
 *
 * @param columns in lower case, with underscores for spaces
 */
public record Table(Location header, List<String> columns, List<Row> rows) {
    /** One row, with the cells that are not empty. */
    public record Row(Location location, Map<String, String> cells) {
        public boolean has(String column) {
            return cells.containsKey(column);
        }

        public String text(String column) {
            return cells.getOrDefault(column, "");
        }
    }
}
