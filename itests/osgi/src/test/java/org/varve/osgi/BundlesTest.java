package org.varve.osgi;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.ExamSystem;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.TestAddress;
import org.ops4j.pax.exam.TestContainer;
import org.ops4j.pax.exam.TestProbeBuilder;
import org.ops4j.pax.exam.spi.PaxExamRuntime;
import org.varve.testkit.Prerequisites;

/** Boots the distribution's own bundles in Pax Exam, and runs each public method of the probes inside the framework. */
class BundlesTest {
    private static final Map<String, TestAddress> ADDRESSES = new TreeMap<>();
    private static TestContainer container;

    @BeforeAll
    static void boot() throws IOException {
        List<Option> options = new ArrayList<>(List.of(
                CoreOptions.systemPackage("beagle"),
                CoreOptions.systemProperty("varve.root")
                        .value(Prerequisites.root().toString())));
        try (Stream<Path> jars =
                Files.list(Prerequisites.root().resolve("distributions/workstation/target/varve/varve/bundles"))) {
            jars.sorted()
                    .forEach(jar -> options.add(CoreOptions.bundle(jar.toUri().toString())));
        }
        ExamSystem system = PaxExamRuntime.createTestSystem(options.toArray(Option[]::new));
        TestProbeBuilder probe = system.createProbe();
        for (String name : List.of(
                "everyBundleIsActive",
                "bundlesMeetOnlyThroughTheApi",
                "aFamilyComesAndGoesWithItsBundle",
                "twoFamiliesWithOneNameAreAnError")) {
            ADDRESSES.put(name, probe.addTest(Probe.class, name));
        }
        Arrays.stream(SwapProbe.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .forEach(method -> ADDRESSES.put(method.getName(), probe.addTest(SwapProbe.class, method.getName())));
        container = PaxExamRuntime.createContainer(system);
        container.start();
        container.installProbe(probe.build().getStream());
    }

    @AfterAll
    static void stop() {
        container.stop();
    }

    @TestFactory
    Stream<DynamicTest> insideTheFramework() {
        return ADDRESSES.entrySet().stream()
                .map(entry -> DynamicTest.dynamicTest(entry.getKey(), () -> {
                    if (entry.getKey().matches(".*(?:Backend|Refresh|Leak).*")) {
                        Prerequisites.require(
                                Pattern.compile(":")
                                        .splitAsStream(System.getProperty("java.library.path"))
                                        .anyMatch(folder -> Files.exists(Path.of(folder, "libhmsbeagle-jni.so"))),
                                "BEAGLE");
                    }
                    container.call(entry.getValue());
                }));
    }
}
