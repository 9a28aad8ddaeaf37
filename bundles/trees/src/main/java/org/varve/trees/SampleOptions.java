package org.varve.trees;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.domain.samples.Burnin;
import org.varve.domain.samples.FiledSample;
import org.varve.text.Json;

/** What the commands on tree samples have in common. */
final class SampleOptions {
    static final Parameter<String> FILES = Parameter.operands(
            "FILE", "Tree samples from Varve, MrBayes, BEAST, RevBayes or PhyloBayes, gzipped or not.");

    private SampleOptions() {}

    static List<Parameter<?>> with(Parameter<?>... own) {
        return Stream.of(
                        List.<Parameter<?>>of(FILES),
                        List.of(own),
                        List.<Parameter<?>>of(Burnin.OPTION, FiledSample.ROOTED, FiledSample.UNROOTED))
                .flatMap(List::stream)
                .toList();
    }

    static Map<String, Object> describe(FiledSample sample) {
        return Json.object(
                "files",
                sample.files(),
                "taxa",
                sample.taxa().size(),
                "rooted",
                sample.isRooted(),
                "weighted",
                sample.isWeighted(),
                "trees",
                sample.size());
    }

    /** The file that {@code --out} names, which must be new. */
    static Optional<Path> newFile(Parameter<String> option, Arguments arguments, Job job) {
        return arguments.find(option).map(name -> {
            Path file = job.inputs().permitted(job.directory().resolve(name).normalize());
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new InputException(
                        name + " already exists, and is never overwritten.", "Name a new file with --out.");
            }
            return file;
        });
    }
}
