package org.varve.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.PartitionFormat;
import org.varve.phylo.Subset;
import org.varve.text.Spelling;

/** RAxML's partition file, whose lines are like {@code DNA, first = 1-300\3, 400-500}. */
@Component
public final class RaxmlPartitionFormat implements PartitionFormat {
    private static final Pattern START =
            Pattern.compile("(?:\\s|#(?!(?i:nexus))[^\\n]*+)*+(?!(?i:begin |charset\\s|#))[^\\n=]++=");

    /** The model, which may have commas in its braces and may be absent, then the name and the sites. */
    private static final Pattern LINE =
            Pattern.compile("(?:((?:[^,;={\\s]|\\{[^}]*+})++)[\\s,;]++(?!=))?([^,;=]++)=(.+?);?");

    @Override
    public String name() {
        return "RAxML";
    }

    @Override
    public String description() {
        return "Partition files of RAxML and RAxML-NG.";
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public List<Subset> read(Source source, ToIntFunction<String> columns, Consumer<String> notices) {
        List<Subset> parts = new ArrayList<>();
        List<String> lines = source.text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i)
                    .replaceAll("\\h", " ")
                    .replaceFirst("(?:^| )#.*", "")
                    .strip();
            if (!line.isEmpty()) {
                parts.add(source.at(i + 1).blame(() -> part(line, columns)));
            }
        }
        return parts;
    }

    private static Subset part(String line, ToIntFunction<String> columns) {
        Matcher fields = LINE.matcher(line);
        if (!fields.matches() || fields.group(2).isBlank()) {
            throw new InputException(
                    Spelling.quote(line) + " is not a partition.", "Write it like: DNA, first = 1-300\\3, 400-500");
        }
        String model = fields.group(1) == null ? "DNA" : fields.group(1).strip();
        String name = fields.group(2).strip();
        if (model.matches("(?i)(?:ASC_)?(?:BIN|MULTI|MORPH|MK|CODON).*")) {
            throw new InputException(
                    "The partition " + Spelling.quote(name) + " has the type " + model
                            + ", for which Varve has no model.",
                    "Give partitions of DNA or protein.");
        }
        return new Subset(
                name,
                "",
                new Ranges(columns.applyAsInt(""))
                        .resolve(
                                List.of(fields.group(3).strip().split("[ ,]+")),
                                "The partition " + Spelling.quote(name)),
                ModelNames.fromRaxml(model));
    }
}
