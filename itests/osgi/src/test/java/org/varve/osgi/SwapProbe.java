package org.varve.osgi;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.varve.api.Inputs;
import org.varve.api.Provider;
import org.varve.api.command.BundleManager;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;
import org.varve.host.LocalInputs;
import org.varve.host.Services;
import org.varve.runs.SafeFiles;
import org.varve.text.Words;

/** Changes providers and bundles under jobs. It runs as a bundle, where no assertion library is installed. */
public final class SwapProbe {
    private static final Path ROOT = Path.of(System.getProperty("varve.root", ""));
    private static final Path EXAMPLE = ROOT.resolve("itests/example-density/target/horizons.jar");
    private static final String SEQUENCES =
            ">A\nACGTACGTACGTAAAA\n>B\nACGTACGTACGTAACC\n>C\nACGTACGAACTTAACC\n>D\nACCTACGAACTTAAAC\n";

    /** A job in a folder of small inputs. It can act once, from inside the job, when the chains are under way. */
    private static final class Sitting implements Console {
        final Path folder;
        final List<String> notices = new CopyOnWriteArrayList<>();
        final BundleContext context;
        volatile Runnable midRun = () -> {};
        volatile Runnable whileSuspended = () -> {};

        Sitting(BundleContext context) throws IOException {
            this.context = context;
            folder = Files.createTempDirectory(ROOT.resolve("itests/osgi/target"), "job");
            Map.of(
                            "a.fasta",
                            SEQUENCES,
                            "t.nwk",
                            "((A,B),(C,D));",
                            "c.csv",
                            "clade,taxa,min,max\nroot,,10,20\nab,A B,2,9\ncd,C D,3,8\n",
                            "ages.csv",
                            "clade,age\nroot,15\nab,4\ncd,5\n",
                            "a.toml",
                            "alignment = 'a.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\nmodel.substitution = 'JC'\nrun.seed = 1\nrun.ess = 30",
                            "u.toml",
                            "alignment = 'a.fasta'\nmodel.substitution = 'JC'\nrun.seed = 1\nrun.heated = 0",
                            "a.phy",
                            "4 16\n" + SEQUENCES.replaceAll(">(.)\n", "$1  "))
                    .forEach((name, text) -> SafeFiles.replace(folder.resolve(name), text));
        }

        CommandRunner.Outcome run(String line) {
            return service(context, CommandRunner.class).run(Words.split(line).words(), this);
        }

        CommandRunner.Outcome succeed(String line) {
            CommandRunner.Outcome outcome = run(line);
            Probe.check(outcome.status() == 0, line + ": " + outcome.error());
            return outcome;
        }

        @Override
        public Path directory() {
            return folder;
        }

        @Override
        public Inputs inputs() {
            return new LocalInputs(folder);
        }

        @Override
        public void notice(String message) {
            notices.add(message);
        }

        @Override
        public void progress(String message) {
            if (message.startsWith("Sampling:")) {
                Runnable action = midRun;
                midRun = () -> {};
                action.run();
            } else if (message.startsWith("Suspended")) {
                Runnable action = whileSuspended;
                whileSuspended = () -> {};
                action.run();
            }
        }
    }

    private static <T> T service(BundleContext context, Class<T> type) {
        return context.getService(context.getServiceReference(type));
    }

    private static BundleManager bundles(BundleContext context) {
        return service(context, BundleManager.class);
    }

    public void oneProviderOfEveryServiceIsReplacedLive(BundleContext context) throws Exception {
        Sitting sitting = new Sitting(context);
        SafeFiles.replace(sitting.folder.resolve("labelled.nwk"), "4 1\n((A,B),(C,D))'B(1,2)';");
        String control =
                "seqfile = a.phy\ntreefile = labelled.nwk\nclock = 1\nmodel = 0\nrgene_gamma = 2 20\nBDparas = 1 1 0.1\n";
        SafeFiles.replace(sitting.folder.resolve("fit.ctl"), control + "usedata = 3\n");
        SafeFiles.replace(sitting.folder.resolve("use.ctl"), control + "usedata = 2 fitted/out.BV\n");
        SafeFiles.replace(sitting.folder.resolve("parts.txt"), "DNA, one = 1-8\nDNA, two = 9-16\n");
        sitting.succeed("date fit.ctl --ess 30 --out fitted");
        List<String> lines = List.of(
                "date a.toml",
                "date fit.ctl --ess 30",
                "date use.ctl --ess 30",
                "priors a.toml --set tree_prior=flat",
                "checkpoints --checkpoints c.csv ages.csv",
                "trees filter t.nwk --where 'clade(A B)'",
                "check a.toml --set partition_file=parts.txt",
                "evidence u.toml",
                "crossvalidate a.toml");
        Map<String, List<String>> uses = new HashMap<>();
        for (String line : lines) {
            ((List<?>) sitting.succeed(line).data().get("providers"))
                    .stream()
                            .map(used -> (Map<?, ?>) used)
                            .forEach(used -> uses.putIfAbsent(
                                    used.get("service").toString(),
                                    List.of(line, used.get("name").toString())));
        }
        for (Class<? extends Provider> service : Services.ALL) {
            Probe.check(uses.containsKey(service.getSimpleName()), "no job used a " + service.getSimpleName());
            replace(
                    context,
                    service,
                    uses.get(service.getSimpleName()).get(1),
                    () -> sitting.succeed(uses.get(service.getSimpleName()).get(0)));
        }
    }

    /** Takes a component away, and puts in its place a provider of this bundle's that counts its calls. */
    private static <T extends Provider> void replace(
            BundleContext context, Class<T> service, String name, Supplier<CommandRunner.Outcome> job)
            throws Exception {
        ServiceReference<T> old = context.getServiceReferences(service, null).stream()
                .filter(reference -> context.getService(reference).name().equals(name))
                .findFirst()
                .orElseThrow();
        T original = context.getService(old);
        ServiceComponentRuntime components = service(context, ServiceComponentRuntime.class);
        ComponentDescriptionDTO component =
                components.getComponentDescriptionDTO(old.getBundle(), (String) old.getProperty("component.name"));
        AtomicInteger calls = new AtomicInteger();
        T substitute = service.cast(Proxy.newProxyInstance(
                service.getClassLoader(), new Class<?>[] {service}, (proxy, method, arguments) -> {
                    calls.addAndGet(method.getDeclaringClass() == Provider.class ? 0 : 1);
                    return method.invoke(original, arguments);
                }));
        components.disableComponent(component).getValue();
        ServiceRegistration<T> registration = context.registerService(service, substitute, null);
        try {
            Object used = job.get().data().get("providers");
            Probe.check(
                    calls.get() > 0
                            && used.toString()
                                    .contains("service=" + service.getSimpleName() + ", name=" + name + ", bundle="
                                            + context.getBundle().getSymbolicName()),
                    service + ": " + used);
        } finally {
            registration.unregister();
            components.enableComponent(component).getValue();
        }
    }

    public void aJobGoesOnWithTheOtherBackend(BundleContext context) throws IOException {
        Sitting sitting = new Sitting(context);
        sitting.midRun = () -> bundles(context).stop("likelihood-java");
        try {
            CommandRunner.Outcome outcome = sitting.succeed("date a.toml --backend java --ess 300");
            Probe.check(
                    outcome.data().get("backend").equals("beagle")
                            && sitting.notices.toString().contains("suspended"),
                    sitting.notices);
        } finally {
            bundles(context).start("likelihood-java");
        }
    }

    public void aJobWaitsForItsDensityAndEndsAsIfUnbroken(BundleContext context) throws IOException {
        bundles(context).install(EXAMPLE);
        try {
            Sitting sitting = new Sitting(context);
            SafeFiles.replace(sitting.folder.resolve("c.csv"), "clade,density\nroot,\"horizons(10, 8)\"\n");
            Object unbroken = sitting.succeed("date a.toml").data().get("ages");
            sitting.midRun = () -> bundles(context).update("org.example.horizons", EXAMPLE);
            Probe.check(
                    sitting.succeed("date a.toml").data().get("ages").equals(unbroken)
                            && sitting.notices.toString().contains("suspended"),
                    sitting.notices);
            sitting.midRun = () -> bundles(context).stop("org.example.horizons");
            sitting.whileSuspended = () -> bundles(context).start("org.example.horizons");
            Probe.check(sitting.succeed("date a.toml").data().get("ages").equals(unbroken), "after a stop");
        } finally {
            bundles(context).uninstall("org.example.horizons");
        }
    }

    /** Two densities that agree on all but their last thousandth, where the chain is unlikely to be. */
    private record Tailed(double end) implements DensityFamily, Density {
        @Override
        public String name() {
            return "tailed";
        }

        @Override
        public String description() {
            return "A test.";
        }

        @Override
        public List<DensityParameter> parameters() {
            return List.of();
        }

        @Override
        public Density create(DensityArguments arguments) {
            return this;
        }

        @Override
        public double logDensity(double age) {
            return age < 10 || age > end ? Double.NEGATIVE_INFINITY : Math.log(age < 20 ? 0.0999 : 0.001 / (end - 20));
        }

        @Override
        public Range support() {
            return new Range(10, end);
        }

        @Override
        public List<Double> landmarks() {
            return List.of(20.0);
        }
    }

    public void aChangedDensityServesNewJobsAndStopsTheOldOne(BundleContext context) throws IOException {
        Sitting sitting = new Sitting(context);
        SafeFiles.replace(sitting.folder.resolve("c.csv"), "clade,density\nroot,tailed()\n");
        AtomicReference<ServiceRegistration<DensityFamily>> family =
                new AtomicReference<>(context.registerService(DensityFamily.class, new Tailed(21), null));
        sitting.midRun = () -> family.getAndSet(context.registerService(DensityFamily.class, new Tailed(40), null))
                .unregister();
        try {
            CommandRunner.Outcome outcome = sitting.run("date a.toml --set priors.time_scale=15");
            Probe.check(outcome.status() == 2 && outcome.error().contains("another posterior"), outcome);
            Probe.check(
                    sitting.succeed("density tailed() --quantiles 0.9995")
                            .output()
                            .contains("30"),
                    "the new density");
        } finally {
            family.get().unregister();
        }
    }

    public void everyBundleSurvivesStopUpdateAndRefresh(BundleContext context) throws IOException {
        Sitting sitting = new Sitting(context);
        String job = "likelihood --alignment a.fasta --tree l.nwk --model HKY{2}+G4{1} --backend beagle";
        SafeFiles.replace(sitting.folder.resolve("l.nwk"), "((A:0.1,B:0.1):0.1,C:0.2,D:0.2);");
        List<Object> before = List.of(
                sitting.succeed(job).output(),
                sitting.succeed("providers").output(),
                sitting.succeed("date a.toml").data().get("ages"));
        // The bundles that this one is wired to would take it down with them, so PluginsTest has them.
        for (String name : bundles(context).names().stream()
                .filter(name -> name.matches("org\\.varve\\.(?!api|phylo|statistics|text|runs|domain|hppc|runtime).*"))
                .toList()) {
            bundles(context).update(name, null);
        }
        Probe.check(
                before.equals(List.of(
                        sitting.succeed(job).output(),
                        sitting.succeed("providers").output(),
                        sitting.succeed("date a.toml").data().get("ages"))),
                "the same results");
    }

    public void aHundredSwapsLeakNothing(BundleContext context) throws Exception {
        Sitting sitting = new Sitting(context);
        SafeFiles.replace(sitting.folder.resolve("l.nwk"), "((A:0.1,B:0.1):0.1,C:0.2,D:0.2);");
        sitting.succeed("date a.toml");
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        List<String> swapped = List.of("likelihood.beagle", "likelihood.java", "densities", "likelihood.beagle");
        for (int swap = 0; swap < 100; swap++) {
            String name = "org.varve." + swapped.get(swap % swapped.size());
            sitting.succeed("likelihood --alignment a.fasta --tree l.nwk --model JC --backend "
                    + (name.endsWith("java") ? "java" : "beagle"));
            sitting.succeed("density U(1)");
            loaders.add(new WeakReference<>(Arrays.stream(context.getBundles())
                    .filter(bundle -> bundle.getSymbolicName().equals(name))
                    .findFirst()
                    .orElseThrow()
                    .adapt(BundleWiring.class)
                    .getClassLoader()));
            sitting.midRun = () -> bundles(context).update(name, null);
            if (swap % 20 == 0) {
                sitting.succeed("date a.toml --backend beagle");
            } else {
                sitting.midRun.run();
            }
        }
        // Java 17 holds on to the last record class whose equals it linked (JDK-8078641), so that must be another.
        record Unrelated(int number) {}
        Probe.check(!new Unrelated(1).equals(new Unrelated(2)), "records");
        for (int tries = 0; tries < 50 && loaders.stream().anyMatch(loader -> loader.get() != null); tries++) {
            System.gc();
            Thread.sleep(100);
        }
        Probe.check(
                loaders.stream().allMatch(loader -> loader.get() == null),
                loaders.stream()
                        .map(WeakReference::get)
                        .filter(Objects::nonNull)
                        .toList());
        List<String> fresh = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threads.contains(thread))
                .map(Thread::getName)
                .toList();
        Probe.check(fresh.size() <= 1, fresh);
        // Releasing an instance succeeds only if it was still there.
        Class<?> wrapper = context.getBundle(0).loadClass("beagle.BeagleJNIWrapper");
        Object library = wrapper.getField("INSTANCE").get(null);
        Object details = context.getBundle(0)
                .loadClass("beagle.InstanceDetails")
                .getConstructor()
                .newInstance();
        // Instances are numbered in turn, so a new one's number is the count of all before it.
        int made = (Integer) Arrays.stream(wrapper.getMethods())
                .filter(method -> method.getName().equals("createInstance"))
                .findFirst()
                .orElseThrow()
                .invoke(library, 2, 3, 2, 4, 1, 1, 2, 1, 0, new int[] {0}, 1, 0L, 0L, details);
        Probe.check(made > 50, made);
        for (int instance = 0; instance <= made; instance++) {
            Probe.check(
                    wrapper.getMethod("finalize", int.class)
                                    .invoke(library, instance)
                                    .equals(0)
                            == (instance == made),
                    "the native instance " + instance);
        }
    }
}
