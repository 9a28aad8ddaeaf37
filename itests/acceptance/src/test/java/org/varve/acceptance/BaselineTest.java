package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Domain;
import aQute.bnd.osgi.Instructions;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.version.Version;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.Job;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.command.Command;
import org.varve.api.density.DensityFamily;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.format.HessianFormat;
import org.varve.api.format.TableFormat;
import org.varve.api.format.TreeFormat;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.ClockModel;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SubstitutionModel;
import org.varve.api.model.TreePrior;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.TreeFilter;
import org.varve.phylo.Topology;

/**
 * bnd's baseline of each versioned package against its release. bnd's own verdict excuses versions below 1, so the rule in
 * docs/extending.md is applied here to the differences that it finds.
 */
class BaselineTest {
    private static final Instructions VERSIONED = new Instructions("org.varve.api.*,org.varve.phylo,org.varve.runs");

    /** The services that the release documented for plug-ins. */
    private static final List<Class<?>> DOCUMENTED = List.of(
            DensityFamily.class,
            LikelihoodBackend.class,
            EvidenceEstimator.class,
            Command.class,
            SubstitutionModel.class,
            ClockModel.class,
            TreePrior.class,
            AlignmentFormat.class,
            TreeFormat.class,
            TableFormat.class,
            HessianFormat.class,
            CheckpointScorer.class,
            CrossValidator.class,
            TreeFilter.class);

    private static Jar bundle(Path folder, String name) throws IOException {
        return new Jar(folder.resolve("varve-" + name + ".jar").toFile());
    }

    private static Set<Baseline.Info> compare(Jar newer, Jar older) throws Exception {
        try (Processor reporter = new Processor()) {
            return new Baseline(reporter, new DiffPluginImpl()).baseline(newer, older, VERSIONED);
        }
    }

    /** A package may be exported under several versions. */
    private static List<Version> versions(Jar jar, String name) throws Exception {
        return Domain.domain(jar.getManifest()).getExportPackage().entrySet().stream()
                .filter(export ->
                        Processor.removeDuplicateMarker(export.getKey()).equals(name))
                .map(export -> Version.parseVersion(export.getValue().getVersion()))
                .sorted()
                .toList();
    }

    /** The packages whose versions are too low for their changes. */
    private static List<String> faults(Jar newer, Jar older) throws Exception {
        List<String> faults = new ArrayList<>();
        for (Baseline.Info info : compare(newer, older)) {
            List<Version> before = versions(older, info.packageName);
            List<Version> now = versions(newer, info.packageName);
            if (!before.isEmpty()) {
                Version was = before.get(before.size() - 1);
                Version least = switch (info.packageDiff.getDelta()) {
                    case MAJOR, REMOVED -> was.bumpMajor();
                    case MINOR, ADDED -> was.bumpMinor();
                    default -> was;
                };
                if (now.isEmpty() || now.get(now.size() - 1).compareTo(least) < 0) {
                    faults.add(info.packageName + " needs the version " + least + ", for "
                            + changes(info.packageDiff).toList());
                }
            }
        }
        return faults;
    }

    private static Stream<String> changes(Diff diff) {
        return diff.getChildren().stream()
                .filter(child -> child.getDelta().compareTo(Delta.MINOR) >= 0)
                .map(child -> child.getName() + " " + child.getDelta());
    }

    @ParameterizedTest
    @ValueSource(strings = {"api", "phylo", "runs"})
    void eachVersionSaysHowItsPackageChanged(String name) throws Exception {
        try (Jar newer = bundle(OutsideBundle.CURRENT, name);
                Jar older = bundle(OutsideBundle.RELEASED, name)) {
            assertThat(compare(newer, older)).isNotEmpty();
            assertThat(faults(newer, older)).isEmpty();
        }
    }

    @Test
    void aRemovalAndAnAdditionAreCaughtBelowVersionOne() throws Exception {
        try (Jar whole = bundle(OutsideBundle.RELEASED, "api");
                Jar less = bundle(OutsideBundle.RELEASED, "api")) {
            assertThat(faults(less, whole)).isEmpty();
            less.remove("org/varve/api/trees/TreeFilter.class");
            assertThat(faults(less, whole))
                    .singleElement()
                    .asString()
                    .contains("org.varve.api.trees needs the version 1.0.0", "TreeFilter");
            assertThat(faults(whole, less))
                    .singleElement()
                    .asString()
                    .contains("org.varve.api.trees needs the version 0.2.0");
        }
    }

    /** A plug-in of the release asks for versions below 1, and may use any type that its service's signatures lead to. */
    @Test
    void nothingThatADocumentedServiceLeadsToIsBroken() throws Exception {
        Set<Class<?>> reached = new HashSet<>();
        DOCUMENTED.forEach(service -> reach(service, reached));
        assertThat(reached).contains(Job.class, RateDensity.class, Topology.class);
        Set<String> names =
                reached.stream().map(type -> type.getName().replace('$', '.')).collect(Collectors.toSet());
        for (String name : List.of("api", "phylo")) {
            try (Jar newer = bundle(OutsideBundle.CURRENT, name);
                    Jar older = bundle(OutsideBundle.RELEASED, name)) {
                for (Baseline.Info info : compare(newer, older)) {
                    List<? extends Diff> types = info.packageDiff.getChildren().stream()
                            .filter(type ->
                                    names.contains(type.getName().replace('$', '.')) && type.getDelta() != Delta.ADDED)
                            .toList();
                    for (Diff type : types) {
                        assertThat(type.getDelta())
                                .as("%s: %s", type.getName(), changes(type).toList())
                                .isNotIn(Delta.MAJOR, Delta.REMOVED);
                        assertThat(versions(newer, info.packageName).get(0).getMajor())
                                .as("the oldest export of %s", info.packageName)
                                .isZero();
                    }
                }
            }
        }
    }

    private static void reach(Type type, Set<Class<?>> reached) {
        if (type instanceof ParameterizedType generic) {
            reach(generic.getRawType(), reached);
            Arrays.stream(generic.getActualTypeArguments()).forEach(argument -> reach(argument, reached));
        } else if (type instanceof Class<?> plain && plain.getName().startsWith("org.varve.") && reached.add(plain)) {
            for (Method method : plain.getMethods()) {
                reach(method.getGenericReturnType(), reached);
                Arrays.stream(method.getGenericParameterTypes()).forEach(parameter -> reach(parameter, reached));
            }
        }
    }
}
