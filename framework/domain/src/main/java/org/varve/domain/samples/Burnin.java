package org.varve.domain.samples;

import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.command.Parameter;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** How much to drop from the start of each chain: a share of its records, or a number of them. One of the two is 0. */
public record Burnin(double share, int count) {
    public static final Parameter<Burnin> OPTION = Parameter.option(
            "burnin",
            "AMOUNT",
            "What to drop from the start of each chain: a share (0.1 or 10%) or a number of records (500). "
                    + "Default: 0 for Varve's files, weighted trees and one tree, otherwise 0.25.",
            Burnin::parse);

    static final Burnin NONE = new Burnin(0, 0);
    static final Burnin USUAL = new Burnin(0.25, 0);

    static Burnin parse(String text) {
        boolean percent = text.strip().endsWith("%");
        String digits = text.strip().replaceFirst("\\s*%$", "");
        double number = Numbers.isNumber(digits) ? Numbers.parse(digits) : -1;
        double share = percent ? number / 100 : number;
        if (share >= 0 && share < 1) {
            return new Burnin(share, 0);
        }
        if (!percent && number >= 1 && number == (int) number) {
            return new Burnin(0, (int) number);
        }
        throw new InputException(
                Spelling.quote(text) + " is no burn-in.",
                "Give a share below 1 (0.1), a percentage below 100 (10%), or a whole number of records (500).");
    }

    /** How many of a chain's records go. The slack keeps 0.29 of 100 from rounding down to 28. */
    int dropped(int records, Location chain) {
        if (count >= records) {
            throw chain.error(
                    "A burn-in of " + count + " leaves none of the chain's " + records + " records.",
                    "It counts trees or rows, not generations. Give fewer, or a share such as 10%.");
        }
        return count + Math.min(records - 1, (int) (share * records + 1e-9));
    }
}
