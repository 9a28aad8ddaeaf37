package org.varve.trees;

import java.util.function.Predicate;
import org.osgi.service.component.annotations.Component;
import org.varve.api.trees.TreeFilter;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;

/** Filters trees by their clades. A polytomy has only the clades that it shows. */
@Component
public final class CladeFilter implements TreeFilter {
    @Override
    public String name() {
        return "clades";
    }

    @Override
    public String description() {
        return "Keeps the trees that have a constraint's clades.";
    }

    @Override
    public Predicate<IndexedTree> test(Constraint constraint, int tips, boolean rooted) {
        return new ConstraintMatcher(constraint, tips, rooted)::matches;
    }
}
