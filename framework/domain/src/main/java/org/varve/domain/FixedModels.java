package org.varve.domain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** Trees and substitution models in which nothing is left to estimate. */
public final class FixedModels {
    private FixedModels() {}

    /** The one tree of a file, which must give every branch a length. */
    public static Tree.Resolution treeWithLengths(Job job, Source source) {
        Tree tree = Providers.tree(job, source);
        for (Tree.Node node : tree.nodes().subList(0, tree.nodes().size() - 1)) {
            if (!(node.length() >= 0)) {
                throw source.at(node.line())
                        .error(
                                "The branch to " + (node.isTip() ? Spelling.quote(node.label()) : "an internal node")
                                        + (Double.isNaN(node.length()) ? " has no length." : " has a negative length."),
                                "Give every branch a length of 0 or more, as in (A:0.1,B:0.2).");
            }
        }
        return tree.resolve();
    }

    /** A model whose values are all in braces. Frequencies that it leaves free are counted, as IQ-TREE counts them. */
    public static SiteModel siteModel(Job job, String notation, SitePatterns patterns) {
        return siteModel(job, notation, patterns, Optional.empty());
    }

    /** The same, with a way to get the sites' profiles from a mixture's notation. */
    public static SiteModel siteModel(
            Job job, String notation, SitePatterns patterns, Optional<Function<String, List<double[]>>> profiles) {
        SiteModelParser parser = Providers.only(job, SiteModelParser.class);
        List<String> free = new ArrayList<>();
        SiteModelParser.Binder binder = new SiteModelParser.Binder() {
            @Override
            public List<double[]> siteProfiles(String mixture) {
                return profiles.map(source -> source.apply(mixture))
                        .orElseGet(() -> SiteModelParser.Binder.super.siteProfiles(mixture));
            }

            @Override
            public ModelParameter bind(ParameterDeclaration declared, double @Nullable [] fixed) {
                if (fixed == null) {
                    free.add(declared.name());
                }
                double[] values = fixed == null ? new double[declared.size()] : fixed;
                return new ModelParameter(
                        declared.name(),
                        Collections.nCopies(values.length, declared.name()),
                        declared.domain(),
                        0,
                        new Prior.Fixed(values, ""));
            }
        };
        SiteModel model = parser.parse(notation, patterns, binder, job);
        if (free.equals(List.of("frequencies"))
                && !notation.toUpperCase(Locale.ROOT).contains("+F")) {
            if (!patterns.observedTaxa().isEmpty()) {
                job.notice("The model gives no frequencies, so they are counted in the alignment (+F).");
            }
            return parser.parse(notation + "+F", patterns, binder, job);
        }
        if (!free.isEmpty()) {
            throw new InputException(
                    Spelling.quote(notation) + " gives no value for " + Spelling.list(free) + ".",
                    "Put each value in braces, as in HKY{5}+F{0.24,0.28,0.27,0.21}+G4{0.3}.");
        }
        return model;
    }

    public static SiteProcess process(SiteModel model) {
        return model.process(model.parameters().stream()
                .flatMapToDouble(parameter -> Arrays.stream(((Prior.Fixed) parameter.prior()).values()))
                .toArray());
    }
}
