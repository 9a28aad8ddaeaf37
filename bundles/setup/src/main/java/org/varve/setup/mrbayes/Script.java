package org.varve.setup.mrbayes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Spelling;

/** The commands of a NEXUS file as MrBayes meets them, with those of the files that it executes. */
final class Script {
    /** A command without its comments. The name is in lower case, and in a MrBayes block it is spelt out. */
    record Command(String block, String name, String text, Location location) {
        @Override
        public String toString() {
            return Spelling.quote((name + " " + text).strip().replaceAll("\\s+", " "));
        }
    }

    private static final int MOST_FILES = 20;

    final List<Command> commands = new ArrayList<>();

    /** The text of the blocks that hold the matrix, with the lines of the others left empty. */
    Optional<Source> matrix = Optional.empty();

    private final Job job;
    private int files;
    private int matrices;
    private boolean ended;

    Script(Path file, Source source, Job job) {
        this.job = job;
        add(file, source);
    }

    private void add(Path file, Source source) {
        String text = source.text();
        String bare = withoutComments(source);
        StringBuilder data = new StringBuilder("#NEXUS ");
        boolean hasMatrix = false;
        String block = "";
        int line = 1;
        int start = bare.stripLeading().regionMatches(true, 0, "#nexus", 0, 6) ? bare.indexOf('#') + 6 : 0;
        line += breaks(bare, 0, start);
        data.append("\n".repeat(line - 1));
        while (start < bare.length() && !ended) {
            int end = endOfCommand(bare, start);
            String whole = bare.substring(start, end);
            String[] words = (whole.strip() + " ").split("\\s+", 2);
            String name = words[0].toLowerCase(Locale.ROOT);
            Location location = source.at(line
                    + breaks(whole, 0, whole.length() - whole.stripLeading().length()));
            if (name.equals("begin")) {
                block = words[1].strip().toLowerCase(Locale.ROOT);
            }
            int lines = breaks(bare, start, end);
            boolean inData = block.matches("data|taxa|characters");
            data.append(inData ? text.substring(start, Math.min(end + 1, text.length())) : "\n".repeat(lines));
            if (inData && name.equals("matrix")) {
                if (++matrices > 1) {
                    throw location.error("A second matrix replaces the first.", "Import one analysis at a time.");
                }
                hasMatrix = true;
            }
            if (name.matches("end(?:block)?")) {
                block = "";
            } else if (!inData && !name.isEmpty() && !name.equals("begin")) {
                addCommand(
                        file,
                        new Command(
                                block,
                                block.equals("mrbayes") ? Vocabulary.COMMANDS.spelt(name, location) : name,
                                words[1].strip(),
                                location));
            }
            line += lines;
            start = end + 1;
        }

        if (hasMatrix) {
            matrix = Optional.of(new Source(source.name(), data.toString()));
        }
    }

    private void addCommand(Path file, Command command) {
        boolean ours = command.block.equals("mrbayes");
        if (ours && command.name.equals("execute")) {
            if (++files > MOST_FILES) {
                throw command.location.error(
                        "Files execute each other over " + MOST_FILES + " times.", "Check that none executes itself.");
            }
            String name = command.text.replaceAll("^[\"']|[\"']$", "");
            Path other = command.location.blame(() -> sibling(file, name));
            add(other, command.location.blame(() -> job.inputs().read(other)));
        } else {
            commands.add(command);
            ended = ours && command.name.equals("quit");
        }
    }

    private static Path sibling(Path file, String name) {
        if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
            throw new InputException("The command execute names no file.", "Write it like: execute data.nex;");
        }
        return file.resolveSibling(name);
    }

    private static int breaks(String text, int from, int to) {
        return (int) text.substring(from, to)
                .chars()
                .filter(letter -> letter == '\n')
                .count();
    }

    /** Where the quotation that starts here ends, or here if none does. A quote within a word is a letter. */
    private static int endOfQuotation(CharSequence text, int at) {
        char mark = text.charAt(at);
        if ((mark == '\'' || mark == '"') && (at == 0 || !Character.isLetterOrDigit(text.charAt(at - 1)))) {
            for (int k = at + 1; k < text.length() && text.charAt(k) != '\n'; k++) {
                if (text.charAt(k) == mark) {
                    return k;
                }
            }
        }
        return at;
    }

    private static int endOfCommand(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) != ';') {
            at = endOfQuotation(text, at) + 1;
        }
        return at;
    }

    /** The text with spaces for its comments, so that all else stays in place. */
    private static String withoutComments(Source source) {
        StringBuilder text = new StringBuilder(source.text().replaceAll("\\h", " "));
        int depth = 0;
        int opened = 0;
        int at = 0;
        while (at < text.length()) {
            char letter = text.charAt(at);
            if (letter == '[' && depth++ == 0) {
                opened = at;
            }
            if (depth == 0) {
                at = endOfQuotation(text, at);
            } else if (letter != '\n') {
                text.setCharAt(at, ' ');
                depth -= letter == ']' ? 1 : 0;
            }
            at++;
        }
        if (depth > 0) {
            throw source.at(1 + breaks(source.text(), 0, opened))
                    .error("A comment begins here and never ends.", "Close it with ].");
        }
        return text.toString();
    }
}
