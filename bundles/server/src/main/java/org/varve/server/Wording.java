package org.varve.server;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Commands advise users who have a terminal. A client has none, and does not know the server's folders. */
final class Wording {
    private record Rule(Pattern pattern, String replacement) {
        Rule(String pattern, String replacement) {
            this(Pattern.compile(pattern), replacement);
        }
    }

    /** A quotation mark, in text or in a report's HTML. */
    private static final String QUOTE = "(?:'|&#39;)";

    private static final List<Rule> QUOTED = List.of(
            new Rule("(?<=[.!] |^)" + QUOTE + "varve resume" + QUOTE, "Resuming the job"),
            new Rule("with " + QUOTE + "varve resume" + QUOTE, "by resuming the job"),
            new Rule("(?<=[.!] |^)(" + QUOTE + ")varve (?=[a-z])", "The command $1"),
            new Rule("(" + QUOTE + ")varve (?=[a-z])", "the command $1"));

    private static final List<Rule> LINES = List.of(
            new Rule("(?i)(go on|continue that run|finish it) with: varve resume .*", "$1 by resuming the job."),
            new Rule("Allow it more with VARVE_JAVA_OPTS=\\S+", "Ask whoever runs the server for more,"),
            new Rule("Allow it more, for example with VARVE_JAVA_OPTS=\\S+", "Ask whoever runs the server for more."),
            new Rule("See: varve ([a-z ]+) --help", "See the options of '$1'."),
            new Rule("(?<=: |\\d\\. )varve ([a-z]+) (\\S.*)", "the command '$1', on $2"));

    private Wording() {}

    static String text(String message, Path directory) {
        return apply(LINES, apply(QUOTED, message.replace(directory + "/", "")));
    }

    /** A report is headed by its folder's name, which is the same for every job. It gets the job's, if that has one. */
    static String html(String report, String name) {
        // As numbered characters, no name can be markup.
        String heading = name.codePoints().mapToObj(point -> "&#" + point + ";").collect(Collectors.joining());
        return apply(
                QUOTED, name.isEmpty() ? report : report.replaceAll("(?<=<title>|<h1>)" + ServerJob.RESULTS, heading));
    }

    private static String apply(List<Rule> rules, String message) {
        String text = message;
        for (Rule rule : rules) {
            text = rule.pattern.matcher(text).replaceAll(rule.replacement);
        }
        return text;
    }
}
