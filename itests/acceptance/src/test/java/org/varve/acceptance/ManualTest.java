package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.runs.Folders;
import org.varve.testkit.Prerequisites;

class ManualTest {
    private static final Path DOCS = Prerequisites.root().resolve("docs");

    @TempDir
    Path folder;

    /** Runs the shell blocks of a page, in a folder that has the product and its examples. */
    static void runChapter(String page, Path folder) throws Exception {
        String commands = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(DOCS.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Files.createSymbolicLink(folder.resolve("varve"), Varve.launcher());
        Files.createSymbolicLink(
                folder.resolve("examples"), Prerequisites.root().resolve("examples"));
        Varve.execute(folder, "bash", "-e", Varve.write(folder, "chapter.sh", commands))
                .expect(0);
    }

    @Test
    void theTutorialsCommandsRun() throws Exception {
        runChapter("tutorial.md", folder);
        Reports.assertDrawn(folder.resolve("study/dated"), "chronogram");
        Reports.assertDrawn(folder.resolve("study/priors"), "priors");
        Reports.assertDrawn(folder.resolve("study/sensitivity"), "sensitivity");
    }

    /** With {@code -Dvarve.generate}, this writes the page. */
    @Test
    void theReferenceIsTheCommandsOwnHelp() throws Exception {
        StringBuilder page = new StringBuilder(
                "# Command reference\n\n<!-- Generated from the commands' declarations. ManualTest says how. -->\n");
        for (String line : Varve.run("--help")
                .expect(0)
                .out()
                .lines()
                .filter(row -> row.startsWith("  "))
                .toList()) {
            List<String> command = List.of(line.strip().split("  ", 2)[0].split(" "));
            // An extension is loaded only by a process of its own.
            String help = (command.get(0).matches("serve|shell")
                            ? Varve.execute(folder, Varve.launcher(), command, "--help")
                            : Varve.run(command, "--help"))
                    .expect(0)
                    .out();
            assertThat(help).contains("Usage: varve " + String.join(" ", command), "--json");
            page.append("\n## " + String.join(" ", command) + "\n\n```text\n" + help.strip() + "\n```\n");
        }
        assertThat(page).contains("## date\n", "## trees filter\n", "## serve\n");
        if (Boolean.getBoolean("varve.generate")) {
            Files.writeString(DOCS.resolve("reference.md"), page);
        }
        assertThat(DOCS.resolve("reference.md")).hasContent(page.toString());
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : Stream.concat(
                        Stream.of(DOCS.resolveSibling("README.md")),
                        Folders.files(DOCS).stream().map(DOCS::resolve))
                .filter(file -> file.toString().endsWith(".md"))
                .toList()) {
            Pattern.compile("]\\(([\\w./-]+)[#)]")
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(link ->
                            assertThat(page.resolveSibling(link.group(1))).exists());
        }
    }
}
