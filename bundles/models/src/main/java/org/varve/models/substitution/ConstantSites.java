package org.varve.models.substitution;

import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;

/** Tells the user what a model of variable sites does with the constant ones. */
final class ConstantSites {
    private ConstantSites() {}

    /** {@code unit} is the word for a column, and {@code plain} names the model that keeps them all. */
    static void report(String notation, String unit, String plain, SitePatterns all, Ascertainment collected, Job job) {
        long variable = all.given(collected).sites();
        if (variable == 0 && all.sites() > 0) {
            throw new InputException(
                    "No " + unit + " varies, and " + notation + " is a model of those that do.",
                    "Use " + plain + ", or leave these data out.");
        }
        if (variable < all.sites()) {
            job.notice(notation + " is a model of variable " + unit + "s, so it leaves out the "
                    + (all.sites() - variable) + " of " + all.sites()
                    + " in which all scored taxa could have one state. To keep them, use " + plain + ".");
        }
    }
}
