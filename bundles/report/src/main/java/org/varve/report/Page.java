package org.varve.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.varve.api.Job;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.runs.RunRecord;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;

/** A report as it is put together. */
final class Page {

    final Path folder;
    final Job job;
    final Map<?, ?> manifest;
    final Citations citations;

    /** Whether the draws can be relied on, if there are any. */
    final boolean converged;

    final List<String> findings = new ArrayList<>();
    final List<String> doubts = new ArrayList<>();
    final List<String> methods = new ArrayList<>();

    private final List<Map<String, Object>> blocks = new ArrayList<>();

    Page(Path folder, Job job) {
        this.folder = folder;
        this.job = job;
        manifest = Files.exists(folder.resolve(RunRecord.FILE)) ? RunRecord.manifest(folder) : Map.of();
        citations = new Citations(manifest, job);
        // The first run of a marginal likelihood has its tables, but no record of its own.
        converged = manifest.isEmpty()
                ? !sheet("parameters.tsv").texts("converged").contains("false")
                : "converged".equals(manifest.get("status"));
    }

    Sheet sheet(String file) {
        return Sheet.read(folder, file, job);
    }

    Optional<Tree> tree(String file) {
        return Optional.of(folder.resolve(file))
                .filter(Files::exists)
                .map(path -> Providers.tree(job, job.inputs().read(path)));
    }

    static Map<?, ?> map(Map<?, ?> parent, String key) {
        return parent.get(key) instanceof Map<?, ?> map ? map : Map.of();
    }

    static List<?> list(Map<?, ?> parent, String key) {
        return parent.get(key) instanceof List<?> list ? list : List.of();
    }

    boolean isInMa() {
        return "Ma".equals(manifest.get("time_unit"));
    }

    /** What follows a span of time. */
    String myr() {
        return isInMa() ? " Myr" : "";
    }

    String ageTitle() {
        return isInMa() ? "Age (Ma)" : "Age";
    }

    /** Says what the draws show, unless they cannot be relied on. */
    void conclude(String finding) {
        if (converged) {
            findings.add(finding);
        }
    }

    /** Says what the draws give cause to doubt, unless they cannot be relied on. */
    void suspect(String doubt) {
        if (converged) {
            doubts.add(doubt);
        }
    }

    void paragraph(String text) {
        blocks.add(Map.of("paragraph", text));
    }

    void heading(String text) {
        blocks.add(Map.of("heading", text));
    }

    void figure(String name, Figure figure, String caption) {
        if (figure.equals(Figure.NONE)) {
            return;
        }
        SafeFiles.replace(folder.resolve("figures/" + name + ".svg"), figure.wide());
        blocks.add(Map.of(
                "figure",
                Map.of(
                        "svg",
                        figure.wide(),
                        "narrow",
                        figure.narrow().<Object>map(svg -> svg).orElse(false),
                        "caption",
                        caption,
                        "file",
                        "figures/" + name + ".svg")));
    }

    void table(Sheet sheet, String caption, String... wanted) {
        if (!sheet.isEmpty()) {
            blocks.add(Map.of("table", HtmlTable.of(sheet, caption, wanted)));
        }
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    private String verdict() {
        if (converged) {
            return manifest.isEmpty() && !Files.exists(folder.resolve("chain-1.log"))
                    ? "No posterior was sampled here, so there is no convergence to judge."
                    : "The run converged.";
        }
        List<?> unmet = list(map(manifest, "result"), "unmet");
        return "The run has NOT converged, so do not rely on these figures."
                + (unmet.isEmpty()
                        ? ""
                        : unmet.stream()
                                .map(one -> one.toString().replaceFirst("\\.$", ""))
                                .collect(Collectors.joining("; ", " Unmet: ", ".")))
                + " 'varve resume' goes on with it.";
    }

    void write() {
        SafeFiles.replace(
                folder.resolve("report.html"),
                Templates.fill(
                        "report",
                        Json.object(
                                "title",
                                String.valueOf(
                                        folder.toAbsolutePath().normalize().getFileName()),
                                "sound",
                                converged,
                                "verdict",
                                verdict(),
                                "findings",
                                findings,
                                "anyDoubts",
                                !doubts.isEmpty(),
                                "doubts",
                                doubts,
                                "blocks",
                                blocks.stream()
                                        .map(block -> {
                                            Map<String, Object> whole = Json.object(
                                                    "heading",
                                                    false,
                                                    "paragraph",
                                                    false,
                                                    "figure",
                                                    false,
                                                    "table",
                                                    false);
                                            whole.putAll(block);
                                            return whole;
                                        })
                                        .toList(),
                                "methods",
                                String.join(" ", methods),
                                "references",
                                citations.references(),
                                "notes",
                                Notes.merged(list(manifest, "notes")))));
    }
}
