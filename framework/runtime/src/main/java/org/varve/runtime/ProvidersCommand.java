package org.varve.runtime;

import java.util.ArrayList;
import java.util.List;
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
    private record Resource(String backend, String resource) {}

    private record Result(List<Job.Lease> installed, List<Resource> resources) {}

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
        List<Job.Lease> rows = services.stream()
                .flatMap(service -> catalogue.find(service).stream())
                .map(Catalogue.Entry::lease)
                .toList();
        List<Resource> resources = new ArrayList<>();
        for (LikelihoodBackend backend : services.contains(LikelihoodBackend.class)
                ? job.installed(LikelihoodBackend.class)
                : List.<LikelihoodBackend>of()) {
            List<String> own = backend.resources();
            IntStream.range(0, own.size())
                    .forEach(number -> resources.add(new Resource(backend.name() + ":" + number, own.get(number))));
        }
        return new Report(
                Json.of(new Result(rows, resources)),
                (rows.isEmpty()
                                ? "None is installed.\n"
                                : TextTable.ofRecords(rows).aligned())
                        + (resources.isEmpty()
                                ? ""
                                : "\n" + TextTable.ofRecords(resources).aligned()));
    }
}
