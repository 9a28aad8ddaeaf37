package org.varve.acceptance;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.varve.text.Numbers;

/** Writes the least that makes an Excel workbook (ECMA-376), with shared strings as Excel has them. */
final class Workbooks {
    private static final String OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

    private Workbooks() {}

    /** Each sheet is rows of cells, divided by semicolons. */
    static byte[] of(String... sheets) {
        Map<String, String> parts = new LinkedHashMap<>();
        List<String> strings = new ArrayList<>();
        StringBuilder listed = new StringBuilder();
        StringBuilder related = new StringBuilder();
        for (int k = 1; k <= sheets.length; k++) {
            StringBuilder rows = new StringBuilder();
            int number = 0;
            for (String line : sheets[k - 1].lines().toList()) {
                rows.append("<row r='" + ++number + "'>");
                char column = 'A';
                for (String cell : line.split(";", -1)) {
                    strings.add(cell);
                    rows.append("<c r='" + column++ + number
                            + (cell.isEmpty()
                                    ? "'/>"
                                    : Numbers.isNumber(cell)
                                            ? "'><v>" + cell + "</v></c>"
                                            : "' t='s'><v>" + (strings.size() - 1) + "</v></c>"));
                }
                rows.append("</row>");
            }
            parts.put("xl/worksheets/sheet" + k + ".xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
            listed.append("<sheet name='Sheet%1$d' sheetId='%1$d' r:id='r%1$d'/>".formatted(k));
            related.append("<Relationship Id='r%1$d' Type='%2$s/worksheet' Target='worksheets/sheet%1$d.xml'/>"
                    .formatted(k, OFFICE));
        }
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + TYPE
                        + "sheet.main+xml'/><Override PartName='/xl/sharedStrings.xml' ContentType='" + TYPE
                        + "sharedStrings+xml'/></Types>");
        parts.put("xl/workbook.xml", "<workbook xmlns:r='" + OFFICE + "'><sheets>" + listed + "</sheets></workbook>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + related + "</Relationships>");
        parts.put(
                "xl/sharedStrings.xml",
                strings.stream()
                        .map(text -> "<si><t>" + text + "</t></si>")
                        .collect(Collectors.joining("", "<sst>", "</sst>")));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
