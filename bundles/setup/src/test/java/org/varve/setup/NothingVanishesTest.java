package org.varve.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.text.Numbers;

/**
 * Changes one thing that bears on the model, in every way and at every place that a rule below finds. The import must
 * then write another analysis, list another change, or refuse the file. A note is not enough.
 */
class NothingVanishesTest {
    /** Tuning, output, starting values, and what repeats the data's taxa. */
    private static final Pattern NO_MODEL = Pattern.compile(
            "</?beast\\b.*|</?(?:logger|log|init|newick|treeModel id|tree id|operators?|\\w+Operator|deltaExchange|subtreeSlide|wilsonBalding)\\b.*"
                    + "|(?:chainLength|sumsTo|units|dimension)=\"[^\"]*\"|<taxa id=\"taxa\".*|id=\"(?!mu\\.|nu\\.|mean|turnover\" value)[^\"]*\"[^>]*value=\"[^\"]*\""
                    + "|<frequencies><parameter dimension=\"4\"/>|(?s:#NEXUS.*usebeagle=no;)|mcmc .*filename=peer");

    private record Rule(String pattern, UnaryOperator<String> change) {}

    private static final List<Rule> XML = List.of(
            new Rule("(?<=[\" ])\\d+\\.\\d+(?=[\" ])", number -> Numbers.exact(Numbers.parse(number) * 0.9)),
            new Rule(
                    "(?<=[\" -])[1-9]\\d*(?=[\" -])(?<!upper=\"1)",
                    number -> Integer.toString(Integer.parseInt(number) + 1)),
            new Rule("\"(?:true|false)\"", flag -> flag.equals("\"true\"") ? "\"false\"" : "\"true\""),
            new Rule("(?<=spec=\")\\w+", kind -> "Novel"),
            new Rule("(?<=<)(?![/!]|plate|taxon )[\\w]+(?![^>]*idref)(?=[ >])", tag -> tag + " novel=\"1\""),
            new Rule("</(?!plate)\\w+>", end -> "<novel/>" + end),
            new Rule("<(?:distribution|\\w+Prior|booleanLikelihood|partition)\\b.*(?:/>|</\\w+>)\n", line -> ""));

    private static final List<Rule> NEXUS = List.of(
            new Rule(
                    "\\d+(?:\\.\\d+)?(?<!= 2)",
                    number -> number.contains(".")
                            ? Numbers.exact(Numbers.parse(number) * 0.9)
                            : Integer.toString(Integer.parseInt(number) + 1)),
            new Rule("(?<=[=(:])[a-zA-Z]+", word -> "novel"),
            new Rule("(?<= )(?!applyto|data=yes)\\w+=[^\\s;]+", setting -> ""),
            new Rule("(?<=\n)(?:lset|prset|unlink|set)", command -> command + " novel=(1)"),
            new Rule("(?<=\n)\\w+ .*;\n", command -> ""),
            new Rule("(?<=data=)yes", word -> "no"));

    @TempDir
    Path folder;

    private String meaning(String text) {
        try {
            return Imported.of(folder, text).meaning();
        } catch (InputException refusal) {
            return "refused";
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "beast2-relaxed.xml",
                "beast2-fixed.xml",
                "beast1.xml",
                "mrbayes-clock.nex",
                "mrbayes-unrooted.nex"
            })
    void eachChangeAltersTheAnalysisOrIsListed(String name) {
        String text = Imported.resource("peers/" + name);
        String original = meaning(text);
        assertThat(original).endsWith("[]");
        BitSet exempt = new BitSet();
        NO_MODEL.matcher(text).results().forEach(found -> exempt.set(found.start(), found.end()));
        List<String> vanished = new ArrayList<>();
        int tried = 0;
        for (Rule rule : name.endsWith("xml") ? XML : NEXUS) {
            for (MatchResult found : Pattern.compile(rule.pattern)
                    .matcher(text)
                    .results()
                    .filter(found -> !exempt.get(found.start()))
                    .toList()) {
                String changed = rule.change.apply(found.group());
                tried++;
                if (meaning(text.substring(0, found.start()) + changed + text.substring(found.end()))
                        .equals(original)) {
                    vanished.add("line "
                            + text.substring(0, found.start() + 1).lines().count() + ": " + found.group() + " to "
                            + changed);
                }
            }
        }
        assertThat(tried).isGreaterThan(30);
        assertThat(vanished).isEmpty();
    }
}
