package org.varve.host;

import java.util.List;
import org.varve.api.InputException;
import org.varve.api.Provider;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Command;
import org.varve.api.command.ReportWriter;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParser;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.format.HessianFormat;
import org.varve.api.format.PartitionFormat;
import org.varve.api.format.TableFormat;
import org.varve.api.format.TreeFormat;
import org.varve.api.likelihood.HessianFitter;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.ClockModel;
import org.varve.api.model.SiteModelParser;
import org.varve.api.model.SubstitutionModel;
import org.varve.api.model.TreePrior;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Runner;
import org.varve.api.sampling.Sampler;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.MarginalLikelihoods;
import org.varve.api.trees.TreeFilter;
import org.varve.text.Spelling;

/** Every service that a job can lease. */
public final class Services {
    public static final List<Class<? extends Provider>> ALL = List.of(
            Command.class,
            AlignmentFormat.class,
            TreeFormat.class,
            TableFormat.class,
            HessianFormat.class,
            PartitionFormat.class,
            AnalysisReader.class,
            DensityFamily.class,
            DensityParser.class,
            SubstitutionModel.class,
            SiteModelParser.class,
            ClockModel.class,
            TreePrior.class,
            LikelihoodBackend.class,
            HessianFitter.class,
            Sampler.class,
            Runner.class,
            Executor.class,
            EffectivePrior.class,
            CheckpointScorer.class,
            CrossValidator.class,
            TreeFilter.class,
            EvidenceEstimator.class,
            MarginalLikelihoods.class,
            ReportWriter.class);

    private Services() {}

    /** The service with this simple name, in any case. */
    public static Class<? extends Provider> named(String name) {
        return ALL.stream()
                .filter(service -> service.getSimpleName().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "There is no service named " + Spelling.quote(name) + ".",
                        Spelling.suggest(
                                name, ALL.stream().map(Class::getSimpleName).toList())));
    }
}
