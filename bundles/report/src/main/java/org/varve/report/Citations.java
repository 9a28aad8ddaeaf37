package org.varve.report;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.Citation;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.command.Command;
import org.varve.api.format.HessianFormat;
import org.varve.api.model.ClockModel;
import org.varve.api.model.SiteModelParser;
import org.varve.api.model.SubstitutionModel;
import org.varve.api.model.TreePrior;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.host.Services;

/** Cites what a run's providers declare, and lists the papers that were cited. */
final class Citations {
    /** A study leases these for all its runs, so only a sentence about one run's own may cite them. */
    private static final Set<String> HAVE_SENTENCES = Stream.of(
                    Command.class,
                    SubstitutionModel.class,
                    ClockModel.class,
                    TreePrior.class,
                    HessianFormat.class,
                    EvidenceEstimator.class,
                    CheckpointScorer.class,
                    CrossValidator.class)
            .map(Class::getSimpleName)
            .collect(Collectors.toSet());

    private final Job job;
    private final List<? extends Map<?, ?>> used;
    private final Set<Citation> cited = new HashSet<>();

    Citations(Map<?, ?> manifest, Job job) {
        this.job = job;
        used = Page.list(manifest, "providers").stream()
                .map(lease -> (Map<?, ?>) lease)
                .toList();
    }

    /** The papers in parentheses, after a space; nothing if there are none. */
    String of(List<Citation> papers) {
        cited.addAll(papers);
        return papers.isEmpty()
                ? ""
                : papers.stream().map(Citation::work).distinct().collect(Collectors.joining("; ", " (", ")"));
    }

    /** The papers of one provider, if it is installed. */
    String of(Class<? extends Provider> service, String name) {
        return of(declared(service, name));
    }

    /** The papers of a substitution model's notation. */
    String ofModel(String notation) {
        return of(Stream.concat(
                        declared(SubstitutionModel.class, notation.split("[+{]", 2)[0]).stream(),
                        job.installed(SiteModelParser.class).stream()
                                .flatMap(parser -> parser.citations(notation).stream()))
                .toList());
    }

    /** The papers of whichever providers of a service the run used. */
    String ofUsed(Class<? extends Provider> service) {
        return of(namesUsed(service)
                .flatMap(name -> declared(service, name).stream())
                .toList());
    }

    /** A sentence for the providers with papers, such as density families and plug-ins, that have none of their own. */
    Optional<String> others() {
        List<String> others = Services.ALL.stream()
                .filter(service -> !HAVE_SENTENCES.contains(service.getSimpleName()))
                .flatMap(service -> namesUsed(service)
                        .filter(name -> !declared(service, name).isEmpty())
                        .map(name -> "the " + name
                                + service.getSimpleName()
                                        .replaceAll("(?=[A-Z])", " ")
                                        .toLowerCase(Locale.ROOT) + of(service, name)))
                .toList();
        return others.isEmpty() ? Optional.empty() : Optional.of("We also used " + String.join(" and ", others) + ".");
    }

    List<String> references() {
        return cited.stream()
                .map(paper -> paper.work() + ". " + paper.source() + ".")
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList();
    }

    private Stream<String> namesUsed(Class<? extends Provider> service) {
        return used.stream()
                .filter(lease -> service.getSimpleName().equals(lease.get("service")))
                .map(lease -> String.valueOf(lease.get("name")));
    }

    private List<Citation> declared(Class<? extends Provider> service, String name) {
        return job.installed(service).stream()
                .filter(provider -> provider.name().equalsIgnoreCase(name))
                .flatMap(provider -> provider.citations().stream())
                .toList();
    }
}
