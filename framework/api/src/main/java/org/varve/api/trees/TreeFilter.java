package org.varve.api.trees;

import java.util.function.Predicate;
import org.varve.api.Provider;
import org.varve.phylo.Constraint;
import org.varve.phylo.IndexedTree;

/** Decides which trees of a sample obey a constraint. */
public interface TreeFilter extends Provider {
    /** A test for one thread. */
    Predicate<IndexedTree> test(Constraint constraint, int tips, boolean rooted);
}
