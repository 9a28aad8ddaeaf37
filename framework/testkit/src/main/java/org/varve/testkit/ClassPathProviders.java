package org.varve.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.Provider;

/** The providers that the bundles on the class path declare. */
final class ClassPathProviders {
    static final List<Provider> ALL = find();

    private ClassPathProviders() {}

    private static List<Provider> find() {
        List<Provider> providers = new ArrayList<>();
        try {
            for (URL url :
                    Collections.list(ClassPathProviders.class.getClassLoader().getResources("META-INF/MANIFEST.MF"))) {
                try (InputStream in = url.openStream()) {
                    String components = Objects.toString(
                            new Manifest(in).getMainAttributes().getValue("Service-Component"), "");
                    // bnd names each descriptor after its class.
                    for (Matcher name =
                                    Pattern.compile("OSGI-INF/([\\w.]+)\\.xml").matcher(components);
                            name.find(); ) {
                        Class<?> type = Class.forName(name.group(1));
                        if (Provider.class.isAssignableFrom(type)) {
                            providers.add(type.asSubclass(Provider.class)
                                    .getConstructor()
                                    .newInstance());
                        }
                    }
                }
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("A provider on the class path cannot be made.", e);
        }
        return List.copyOf(providers);
    }
}
