package org.varve.runtime;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.command.BundleManager;
import org.varve.text.Spelling;

/** Installs, updates and stops bundles by the names that users know. */
@Component
public final class BundleChanges implements BundleManager {
    private final BundleContext context;

    @Activate
    public BundleChanges(BundleContext context) {
        this.context = context;
    }

    @Override
    public List<String> names() {
        return Arrays.stream(context.getBundles()).map(Bundle::getSymbolicName).toList();
    }

    private Bundle named(String name) {
        List<Bundle> found = Arrays.stream(context.getBundles())
                .filter(bundle -> List.of(Long.toString(bundle.getBundleId()), bundle.getSymbolicName())
                                .contains(name)
                        || bundle.getSymbolicName().equals("org.varve." + name.replace('-', '.')))
                .toList();
        if (found.size() != 1) {
            throw new InputException(
                    (found.isEmpty() ? "There is no bundle named " : "Several bundles are named ")
                            + Spelling.quote(name) + ".",
                    found.isEmpty() ? Spelling.suggest(name, names()) : "Give the number that 'lb' shows.");
        }
        Bundle system = context.getBundle(Constants.SYSTEM_BUNDLE_ID);
        if (system.adapt(FrameworkWiring.class).getDependencyClosure(found).stream()
                .anyMatch(bundle -> bundle.equals(context.getBundle())
                        || bundle.getSymbolicName().equals("org.varve.shell"))) {
            throw new InputException(
                    "The shell itself runs on " + found.get(0).getSymbolicName() + ".",
                    "Replace its jar, and start the shell again.");
        }
        return found.get(0);
    }

    private static String describe(Bundle bundle) {
        return bundle.getSymbolicName() + " " + bundle.getVersion();
    }

    @Override
    public String install(Path jar) {
        return new Location(jar.toString(), 0).blame(() -> {
            String location = jar.toUri().toString();
            if (context.getBundle(location) != null) {
                throw new InputException(
                        "It is installed already.",
                        "To load it again: update "
                                + context.getBundle(location).getSymbolicName());
            }
            Bundle bundle = Bundles.install(context, location, jar);
            try {
                Bundles.start(bundle);
            } catch (InputException e) {
                Bundles.uninstall(context, bundle);
                throw e;
            }
            return describe(bundle);
        });
    }

    @Override
    public String update(String name, @Nullable Path jar) {
        Bundle bundle = named(name);
        Bundles.update(context, bundle, jar);
        return describe(bundle);
    }

    @Override
    public String start(String name) {
        Bundles.start(named(name));
        return describe(named(name));
    }

    @Override
    public String stop(String name) {
        Bundles.stop(named(name));
        return describe(named(name));
    }

    @Override
    public String uninstall(String name) {
        Bundle bundle = named(name);
        Bundles.uninstall(context, bundle);
        return describe(bundle);
    }
}
