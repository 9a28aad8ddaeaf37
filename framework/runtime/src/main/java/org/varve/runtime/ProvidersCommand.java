package org.varve.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.host.Services;
import org.varve.text.Json;
import org.varve.text.TextTable;

/** Lists what is installed. */
@Component
public final class ProvidersCommand implements Command {
    private static final Parameter<String> SERVICE =
            Parameter.operand("SERVICE", "Only this service, such as DensityFamily.");

    @Override
    public String name() {
        return "providers";
    }

    @Override
    public String description() {
        return "List the installed providers of each service, with their bundles.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SERVICE);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Catalogue catalogue =
                new Catalogue(FrameworkUtil.getBundle(ProvidersCommand.class).getBundleContext(), job::notice);
        List<Class<? extends Provider>> services = arguments
                .find(SERVICE)
                .<List<Class<? extends Provider>>>map(name -> List.of(Services.named(name)))
                .orElse(Services.ALL);
        List<Map<String, Object>> rows = services.stream()
                .flatMap(service -> catalogue.find(service).stream())
                .map(entry -> Json.of(entry.lease()))
                .toList();
        List<Map<String, Object>> resources = new ArrayList<>();
        for (LikelihoodBackend backend : services.contains(LikelihoodBackend.class)
                ? job.installed(LikelihoodBackend.class)
                : List.<LikelihoodBackend>of()) {
            List<String> own = backend.resources();
            IntStream.range(0, own.size())
                    .forEach(number -> resources.add(
                            Json.object("backend", backend.name() + ":" + number, "resource", own.get(number))));
        }
        return new Report(
                Json.object("installed", rows, "resources", resources),
                (rows.isEmpty() ? "None is installed.\n" : TextTable.of(rows).aligned())
                        + (resources.isEmpty()
                                ? ""
                                : "\n" + TextTable.of(resources).aligned()));
    }
}
