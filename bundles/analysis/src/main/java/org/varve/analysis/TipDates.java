package org.varve.analysis;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.analysis.settings.Setting;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.phylo.Affinity;
import org.varve.phylo.Taxa;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** MCMCTree's TipDate: the last number in each name is a date, and ages count back from the latest, in a given unit. */
final class TipDates {
    private static final Pattern LAST_NUMBER = Pattern.compile("([\\d.-]++)[^\\d.-]*+$");
    private static final Pattern DAY = Pattern.compile("(\\d{4})-(\\d\\d?)(?:-(\\d\\d?))?");
    private static final int MID_MONTH = 15;

    private TipDates() {}

    static List<TipRow> rows(Setting unit, Taxa taxa, Job job) {
        List<String> texts = taxa.names().stream().map(TipDates::text).toList();
        double[] dates = IntStream.range(0, taxa.size())
                .mapToDouble(tip -> unit.location().blame(() -> date(texts.get(tip), taxa.name(tip))))
                .toArray();
        long inDays = texts.stream().filter(DAY.asMatchPredicate()).count();
        if (inDays > 0 && inDays < dates.length) {
            throw unit.location()
                    .error(
                            "Some names end in a date like 2020-02-10, and others in a number.",
                            "Write all dates alike.");
        }
        double latest = Arrays.stream(dates).max().orElseThrow();
        double span = latest - Arrays.stream(dates).min().orElseThrow();
        if (span == 0) {
            throw unit.location().error("All the sequences have one date.", "Remove TipDate, or correct the names.");
        }
        double given = Numbers.parse(unit.text());
        double scale = given > 0 ? given : 2.5 * span;
        job.notice("TipDate: ages count back from "
                + texts.get(Arrays.stream(dates).boxed().toList().indexOf(latest)) + ", in units of "
                + Numbers.exact(scale) + (inDays > 0 ? " days." : " of the dates' own."));
        return IntStream.range(0, dates.length)
                .mapToObj(tip -> new TipRow(
                        taxa.name(tip),
                        TipRow.Age.known((latest - dates[tip]) / scale),
                        "",
                        Affinity.Part.TOTAL,
                        "",
                        unit.location()))
                .toList();
    }

    private static String text(String name) {
        Matcher last = LAST_NUMBER.matcher(name);
        return last.find() ? last.group(1) : "";
    }

    private static double date(String text, String name) {
        Matcher day = DAY.matcher(text);
        String mend = "End each name in its date, such as 1995, 1995.5 or 2020-02-10.";
        if (!day.matches()) {
            if (!Numbers.isNumber(text) || Numbers.parse(text) <= 0) {
                throw new InputException("TipDate finds no date at the end of " + Spelling.quote(name) + ".", mend);
            }
            return Numbers.parse(text);
        }
        try {
            int ofMonth = day.group(3) == null ? 0 : Integer.parseInt(day.group(3));
            return (double) LocalDate.of(
                            Integer.parseInt(day.group(1)),
                            Math.max(1, Integer.parseInt(day.group(2))),
                            ofMonth == 0 ? MID_MONTH : ofMonth)
                    .toEpochDay();
        } catch (DateTimeException e) {
            throw new InputException(Spelling.quote(name) + " ends in a day that no calendar has.", mend);
        }
    }
}
