package org.varve.formats;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;

/** The matrix of a TNT, NONA or Hennig86 file, with its {@code ccode}. */
@Component
public final class TntFormat implements AlignmentFormat {
    private static final Pattern XREAD = Pattern.compile("(?im)(?:^|;)\\h*+xread\\b");
    private static final Pattern OTHER_FORMAT = Pattern.compile("\\s*+[><\\d]");

    @Override
    public String name() {
        return "TNT";
    }

    @Override
    public String description() {
        return "Morphological and mixed matrices in TNT's xread, with ccode.";
    }

    @Override
    public boolean recognises(Source source) {
        return !NexusScanner.isNexus(source)
                && !OTHER_FORMAT.matcher(source.text()).lookingAt()
                && XREAD.matcher(source.text()).find();
    }

    @Override
    public List<Alignment> read(Source source, int most, Consumer<String> notices) {
        return Matrices.chosen(source, new TntFile(source, notices).read(), List.of(), most, notices);
    }
}
