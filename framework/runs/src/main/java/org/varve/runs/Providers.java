package org.varve.runs;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.format.Format;
import org.varve.api.format.TreeFormat;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SiteModel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Tree;
import org.varve.text.Spelling;

/** Finds a job's providers, with errors that say what is installed. */
public final class Providers {
    public static final String AUTO = "auto";

    private Providers() {}

    /** The provider that the user named; {@code kind} says what it is, as in "clock". */
    public static <T extends Provider> T named(Job job, Class<T> service, String name, String kind) {
        return job.lease(service, name)
                .orElseThrow(() -> new InputException(
                        "There is no " + kind + " named " + Spelling.quote(name) + ".",
                        Spelling.suggest(
                                name,
                                job.installed(service).stream()
                                        .map(Provider::name)
                                        .toList())));
    }

    /** The only provider of a service that a job uses: the one that the user chose, or else Varve's own, or else the sole one. */
    public static <T extends Provider> T only(Job job, Class<T> service) {
        String kind = service.getSimpleName();
        List<String> names = job.installed(service).stream().map(Provider::name).toList();
        String name = Optional.ofNullable(job.choices().get(kind))
                .or(() -> job.standard(service))
                .or(() -> names.stream().distinct().count() == 1 ? Optional.of(names.get(0)) : Optional.empty())
                .orElseThrow(() -> names.isEmpty()
                        ? new IllegalStateException("No " + kind + " is installed.")
                        : new InputException(
                                "Varve's own " + kind + " is not installed, and several others are: "
                                        + Spelling.list(names) + ".",
                                "Choose one with --use " + kind + "=NAME."));
        return job.lease(service, name)
                .orElseThrow(() -> new InputException(
                        "The run uses the " + kind + " " + Spelling.quote(name) + ", which is not installed.",
                        "Install its plug-in again, or choose another with --use " + kind + "=NAME."));
    }

    /** The format that recognises a file; {@code kind} says what was expected, as in "an alignment". */
    public static <T extends Format> T format(Job job, Class<T> service, Source source, String kind) {
        List<T> formats = job.installed(service);
        for (T format : formats) {
            if (recognises(format, source, job)) {
                return job.lease(service, format.name()).orElseThrow();
            }
        }
        throw source.location()
                .error(
                        source.text().isBlank()
                                ? "The file is empty."
                                : "This is not " + kind + " that Varve can read.",
                        "Give " + kind + " as "
                                + formats.stream().map(Provider::name).collect(Collectors.joining(" or ")) + ".");
    }

    /** A faulty plug-in must not keep the other formats from their files. */
    public static boolean recognises(Format format, Source source, Job job) {
        try {
            return format.recognises(source);
        } catch (InputException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            job.notice("The format " + Spelling.quote(format.name()) + " ("
                    + format.getClass().getName() + ") failed, and is passed over: " + e);
            return false;
        }
    }

    /** The one tree in a file. */
    public static Tree tree(Job job, Source source) {
        List<Tree> trees = format(job, TreeFormat.class, source, "a tree").read(source, 2);
        if (trees.size() > 1) {
            throw source.at(trees.get(1).nodes().get(0).line())
                    .error("The file holds more than one tree.", "Keep only the tree that is meant.");
        }
        return trees.get(0);
    }

    /** The named backend or, for {@code auto}, the highest in rank of those that can take the partition. */
    public static LikelihoodBackend backend(Job job, String name, Partition partition) {
        return backend(job, name, List.of(partition), false);
    }

    /** The backend for a model's chains, which keep partials unless they run on a surrogate; null if no likelihood is computed. */
    public static @Nullable LikelihoodBackend backend(Job job, Arguments options, Model model) {
        return model.needsBackend()
                ? backend(job, options.find(RunOptions.BACKEND).orElse(AUTO), model.partitions(), !model.isSmooth())
                : null;
    }

    /** A backend by its name, or by its name, a colon and the number of a resource. */
    public static LikelihoodBackend namedBackend(Job job, String name) {
        String[] parts = name.split(":", 2);
        LikelihoodBackend backend = named(job, LikelihoodBackend.class, parts[0], "likelihood backend");
        if (parts.length == 1) {
            return backend;
        }
        if (!parts[1].matches("\\d{1,4}")
                || Integer.parseInt(parts[1]) >= backend.resources().size()) {
            throw new InputException(
                    "The backend " + Spelling.quote(parts[0]) + " has no resource " + Spelling.quote(parts[1])
                            + " here.",
                    "See: varve providers LikelihoodBackend");
        }
        return backend.on(Integer.parseInt(parts[1]));
    }

    private static LikelihoodBackend backend(Job job, String name, List<Partition> partitions, boolean inSteps) {
        Alphabet alphabet = partitions.get(0).patterns().alphabet();
        int categories = partitions.get(0).model().categories();
        String chosen = !name.equalsIgnoreCase(AUTO)
                ? name
                : job.installed(LikelihoodBackend.class).stream()
                        .sorted(Comparator.<LikelihoodBackend, Boolean>comparing(
                                        backend -> inSteps && !backend.keepsPartials())
                                .thenComparingInt(backend -> -backend.rank(alphabet, categories)))
                        .filter(backend -> obstacle(backend, partitions).isEmpty())
                        .map(Provider::name)
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("No installed likelihood backend can run here."));
        LikelihoodBackend backend = namedBackend(job, chosen);
        Optional<String> obstacle = obstacle(backend, partitions);
        if (obstacle.isPresent()) {
            throw new InputException(
                    "The backend " + Spelling.quote(chosen) + " cannot be used: " + obstacle.get(),
                    "Or leave out --backend, and Varve takes one that works here.");
        }
        return backend;
    }

    /** Why a backend cannot take one of these partitions. */
    private static Optional<String> obstacle(LikelihoodBackend backend, List<Partition> partitions) {
        for (Partition partition : partitions) {
            SiteModel model = partition.model();
            Optional<String> obstacle = backend.takes(model.kind())
                    ? backend.obstacle(partition.patterns().alphabet(), model.categories())
                    : Optional.of(
                            "it takes no model with " + model.kind().label() + ", such as " + model.notation() + ".");
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }
}
