package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.List;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/** Consecutive components, which BEAGLE takes as its rate categories. */
record Group(List<SiteProcess.Component> components) {
    /** A process in groups of one rate matrix each. */
    static List<Group> of(SiteProcess process) {
        List<SiteProcess.Component> all = componentsOf(process);
        List<Group> groups = new ArrayList<>();
        for (int first = 0, end = 1; end <= all.size(); end++) {
            if (end == all.size()
                    || end - first == Buffers.MOST_CATEGORIES
                    || !shareSystem(all.get(end), all.get(first))) {
                groups.add(new Group(all.subList(first, end)));
                first = end;
            }
        }
        return groups;
    }

    /** So many of a process's components, whatever their rate matrices. */
    static Group slice(SiteProcess process, int from, int count) {
        return new Group(componentsOf(process).subList(from, from + count));
    }

    private static List<SiteProcess.Component> componentsOf(SiteProcess process) {
        if (process.kind() == ProcessKind.SITE_PROFILES) {
            throw new IllegalArgumentException(
                    "BEAGLE takes no process with " + process.kind().label() + ".");
        }
        return process.components();
    }

    @SuppressWarnings("ReferenceEquality") // components share a rate matrix by sharing its object
    private static boolean shareSystem(SiteProcess.Component one, SiteProcess.Component other) {
        return one.system() == other.system();
    }

    boolean hasOneSystem() {
        return components.stream().allMatch(component -> shareSystem(component, components.get(0)));
    }

    /** The process in which each group is one component, for the sum over them. */
    static SiteProcess merged(SiteProcess process, List<Group> groups) {
        return new SiteProcess(
                groups.stream()
                        .map(group -> new SiteProcess.Component(group.weight(), 1, group.system()))
                        .toList(),
                process.frequencies(),
                process.invariant());
    }

    Eigensystem system() {
        return components.get(0).system();
    }

    double weight() {
        return components.stream().mapToDouble(SiteProcess.Component::weight).sum();
    }

    /** The component of one of BEAGLE's categories. Spare ones repeat the last, and have no share. */
    SiteProcess.Component inCategory(int category) {
        return components.get(Math.min(category, components.size() - 1));
    }

    /** The components' shares of the group. */
    double[] shares() {
        double whole = weight();
        return components.stream()
                .mapToDouble(one -> whole > 0 ? one.weight() / whole : 1.0 / components.size())
                .toArray();
    }

    /** The log likelihood of all sites, from the patterns' under this group, which holds all of a process's components. */
    double total(SitePatterns patterns, SiteProcess process, double[] logs) {
        return new PatternLikelihoods(patterns, merged(process, List.of(this)), new double[][] {logs}).total();
    }
}
