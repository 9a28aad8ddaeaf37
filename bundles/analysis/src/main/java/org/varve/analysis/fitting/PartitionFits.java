package org.varve.analysis.fitting;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;

/** One partition on a topology, under any model. {@code folder} holds the files that models name. */
record PartitionFits(SitePatterns patterns, Topology topology, Path folder, Job job) {
    SiteModel model(String notation) {
        return Providers.only(job, SiteModelParser.class)
                .parse(
                        notation,
                        patterns,
                        new SiteModelParser.Binder() {
                            @Override
                            public ModelParameter bind(ParameterDeclaration declared, double @Nullable [] fixed) {
                                List<String> columns =
                                        declared.components().isEmpty() ? List.of("") : declared.components();
                                return new ModelParameter(
                                        declared.name(),
                                        columns.stream()
                                                .map(column -> declared.name() + column + columns.size())
                                                .toList(),
                                        declared.domain(),
                                        0,
                                        fixed == null
                                                ? new Prior.Dirichlet(new double[0], "")
                                                : new Prior.Fixed(fixed, ""));
                            }

                            @Override
                            public Path folder() {
                                return folder;
                            }
                        },
                        job);
    }

    /** Only a backend that takes mixtures gives the likelihoods of single patterns. */
    LikelihoodBackend backend(SiteModel model) {
        return job.installed(LikelihoodBackend.class).stream()
                .filter(backend -> backend.takes(ProcessKind.MIXTURE)
                        && backend.obstacle(patterns.alphabet(), model.categories())
                                .isEmpty())
                .max(Comparator.comparing((LikelihoodBackend backend) -> backend.takes(ProcessKind.SITE_PROFILES))
                        .thenComparingInt(backend -> backend.rank(patterns.alphabet(), model.categories())))
                .flatMap(backend -> job.lease(LikelihoodBackend.class, backend.name()))
                .orElseThrow(() -> new InputException(
                        "No installed likelihood backend can fit " + model.notation() + ".",
                        "Start the Java backend."));
    }

    LikelihoodKernel open(SiteModel model) {
        return backend(model).open(patterns, model.categories());
    }

    Estimate fit(SiteModel model, Estimate start, boolean eachLength) {
        try (LikelihoodKernel kernel = open(model)) {
            return search(model, kernel).from(start, eachLength);
        }
    }

    MaximumLikelihood search(SiteModel model, LikelihoodKernel kernel) {
        return new MaximumLikelihood(patterns, model, topology, kernel, job::proceed);
    }
}
