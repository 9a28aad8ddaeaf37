package org.varve.report;

import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.ReportWriter;

/** One offline page for a folder of results. */
@Component
public final class HtmlReport implements ReportWriter {
    @Override
    public String name() {
        return "html";
    }

    @Override
    public String description() {
        return "One offline page, with each figure also as an SVG file.";
    }

    @Override
    public void write(Path folder, Job job) {
        Page page = new Page(folder, job);
        page.methods.addAll(Methods.of(page.manifest, page.citations));
        new StudySections(page).addAll();
        new PeakSections(page).add();
        new SampleSections(page).addTree();
        new FossilSections(page).add();
        new AdequacySection(page).add();
        new ChainSection(page).add();
        if (page.isEmpty()) {
            throw new InputException(
                    "There are no results in " + folder + ".",
                    page.manifest.isEmpty() ? "Name the folder of a run." : "Finish the run with 'varve resume'.");
        }
        page.citations.others().ifPresent(page.methods::add);
        page.write();
    }
}
