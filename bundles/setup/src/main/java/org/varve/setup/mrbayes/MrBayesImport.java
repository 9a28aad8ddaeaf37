package org.varve.setup.mrbayes;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.runs.Providers;
import org.varve.setup.draft.Draft;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Quantity;
import org.varve.setup.draft.Sequences;
import org.varve.text.Spelling;

/** Carries over the model that a MrBayes block has set up when it first runs a chain. Where it is silent, MrBayes's defaults are written out. */
public final class MrBayesImport {
    private static final Pattern DATA = Pattern.compile("(?i)\\bda(?:ta?)?\\s*=\\s*(\\w+)");
    private static final Pattern MOVE_OFF = Pattern.compile("(?i)\\$\\s*pr\\w*\\s*=\\s*0*\\.?0+(?![\\d.])");

    private static final Pattern DIGITS = Pattern.compile("(?i)\\bsymbols\\h*+=\\h*+\"[\\d\\h~]*+\"");
    private static final Pattern RESTRICTION =
            Pattern.compile("(?i)\\bdatatype\\s*+=\\s*+(?:mixed[^);]*?)?restriction");

    private final Draft draft = new Draft();
    private final Findings findings = draft.findings;
    private final Matrix matrix;
    private final Location file;
    private final Members sites;
    private final Members taxa;
    private final TreeModel tree;
    private final Map<String, Supplier<Divisions>> partitionings = new LinkedHashMap<>();
    private final BitSet excluded = new BitSet();
    private final BitSet ordered = new BitSet();
    private Divisions divisions;
    private boolean usesData = true;

    private MrBayesImport(Matrix matrix, Location file) {
        this.matrix = matrix;
        this.file = file;
        sites = new Members("sites", matrix.columns(), List.of());
        taxa = new Members("taxa", matrix.taxa().size(), matrix.taxa().names());
        tree = new TreeModel(draft, matrix.taxa().names(), taxa);
        List<BitSet> stretches = matrix.stretches();
        Supplier<Divisions> whole = () -> new Divisions(
                stretches.stream()
                        .map(stretch -> stretches.size() == 1
                                ? "all"
                                : matrix.alphabet(stretch.nextSetBit(0)).label())
                        .toList(),
                stretches,
                file);
        partitionings.put("default", whole);
        divisions = whole.get();
    }

    public static Draft read(Path file, Source source, Job job) {
        Script script = new Script(file, source, job);
        if (script.commands.stream().noneMatch(command -> command.block().equals("mrbayes"))) {
            throw new InputException(
                    "The file is no BEAST XML, and has no commands in a MrBayes block.",
                    "For an alignment alone, use 'varve init'.");
        }
        Source matrix = script.matrix.orElseThrow(() -> new InputException(
                "The file has no matrix, and executes none.",
                "Add a line such as 'execute data.nex;' at the head of the MrBayes block."));
        List<String> notices = new ArrayList<>();
        // MrBayes counts states from 0, whatever digits the format lists.
        Source plain = new Source(matrix.name(), DIGITS.matcher(matrix.text()).replaceFirst(""));
        MrBayesImport importer = new MrBayesImport(
                new Matrix(Providers.format(job, AlignmentFormat.class, plain, "an alignment")
                        .read(plain, Integer.MAX_VALUE, notices::add)),
                source.location());
        if (RESTRICTION.matcher(matrix.text()).find()) {
            importer.findings.change(
                    "Restriction sites have frequencies of their own in MrBayes. They are now morphological characters, with two equally likely states.");
        }
        notices.forEach(importer.findings::note);
        importer.run(script.commands);
        return importer.translate();
    }

    private static boolean startsChain(Script.Command command) {
        return command.block().equals("mrbayes") && command.name().matches("mcmc|ss");
    }

    private void run(List<Script.Command> commands) {
        int next = 0;
        boolean started = false;
        while (next < commands.size() && !started) {
            Script.Command command = commands.get(next++);
            started = startsChain(command);
            if (command.block().equals("mrbayes") || command.name().matches("charset|taxset")) {
                obey(command);
            } else if (command.block().equals("trees")) {
                tree.addUserTree(command);
            } else {
                findings.note(
                        "MrBayes skips these blocks, and so does the import: {}.",
                        command.block().isEmpty()
                                ? "the text at line " + command.location().line()
                                : command.block());
            }
        }
        List<Script.Command> later = commands.subList(next, commands.size()).stream()
                .filter(command -> command.block().equals("mrbayes") && !Vocabulary.PASSIVE.has(command.name()))
                .toList();
        if (later.stream().anyMatch(MrBayesImport::startsChain)
                && later.stream().anyMatch(command -> !command.name().matches("(?:mcmc|ss)p?"))) {
            findings.change("The file runs several analyses. Only the first is imported, and the commands from line "
                    + later.get(0).location().line() + " on are left out.");
        } else {
            later.forEach(command ->
                    findings.note("These commands come after the run, and do not bear on it: {}.", command.toString()));
        }
    }

    private void obey(Script.Command command) {
        Location location = command.location();
        switch (command.name()) {
            case "charset" -> sites.define(sides(command)[0], sites.read(sides(command)[1], location));
            case "taxset" -> taxa.define(sides(command)[0], taxa.read(sides(command)[1], location));
            case "partition" -> addPartitioning(sides(command)[0], sides(command)[1], location);
            case "constraint" -> tree.addConstraint(sides(command)[0], sides(command)[1], location);
            case "calibrate" -> Setting.allIn(command).forEach(tree::addCalibration);
            case "exclude" -> excluded.or(sites.read(command.text(), location));
            case "include" -> excluded.andNot(sites.read(command.text(), location));
            case "delete" -> tree.deleted.or(taxa.read(command.text(), location));
            case "restore" -> tree.deleted.andNot(taxa.read(command.text(), location));
            case "lset" -> divisions.apply(command, Vocabulary.LSET);
            case "prset" -> divisions.apply(command, Vocabulary.PRSET);
            case "link", "unlink" -> divisions.link(command, command.name().equals("link"), findings);
            case "set" -> Setting.allIn(command).forEach(setting -> set(setting.spelt(Vocabulary.SET)));
            case "mcmc", "mcmcp", "ss", "ssp", "startvals", "propset" -> readChainSettings(command);
            case "outgroup" ->
                findings.note(
                        "In MrBayes the outgroup only orders the trees that it writes, and roots none, so it is left out.");
            case "ctype" -> setType(command);
            case "pairs", "databreaks", "speciespartition" ->
                findings.note("These commands are for models that the imported one is not: {}.", command.name());
            default -> {
                if (!Vocabulary.PASSIVE.has(command.name())) {
                    findings.change("These commands are unknown, and are not carried over: {}.", command.toString());
                }
            }
        }
    }

    private void setType(Script.Command command) {
        String type = new Setting("ctype", command.text().replaceFirst("\\s*:", ":"), command.location())
                .choice("ordered unordered dollo irreversible");
        BitSet characters = sites.read(command.text().substring(command.text().indexOf(':') + 1), command.location());
        characters.stream().forEach(site -> ordered.set(site, type.equals("ordered")));
        if (!type.endsWith("ordered")) {
            findings.change("The type " + type + " is not carried over. Its characters are unordered.");
        }
    }

    private static String[] sides(Script.Command command) {
        String[] sides = command.text().split("=", 2);
        if (sides.length < 2 || sides[0].isBlank()) {
            throw command.location()
                    .error(
                            "The command " + command + " defines nothing.",
                            "Write it like: " + command.name() + " NAME = ...;");
        }
        return sides;
    }

    private void readChainSettings(Script.Command command) {
        findings.note(
                "The chain's length, its moves and its starting values are left out: Varve tunes itself and stops when it has converged.");
        DATA.matcher(command.text())
                .results()
                .forEach(found -> usesData = new Setting("data", found.group(1), command.location())
                        .choice("yes no")
                        .equals("yes"));
        if (command.name().equals("propset") && MOVE_OFF.matcher(command.text()).find()) {
            findings.change(
                    "The command propset turns moves off, which may hold part of the model at its starting value. Varve estimates all of it.");
        }
    }

    private void addPartitioning(String name, String definition, Location location) {
        List<String> lists = Stream.of(
                        definition.replaceFirst("^\\s*\\d+\\s*:", "").split(",", -1))
                .map(String::strip)
                .toList();
        List<BitSet> parts =
                lists.stream().map(list -> sites.read(list, location)).toList();
        BitSet covered = new BitSet();
        parts.forEach(covered::or);
        if (covered.cardinality() != matrix.columns()
                || parts.stream().mapToInt(BitSet::cardinality).sum() != matrix.columns()) {
            throw location.error(
                    "The partition " + Spelling.quote(name.strip()) + " does not put each of the " + matrix.columns()
                            + " sites in exactly one part.",
                    "MrBayes demands that too. To leave sites out, use 'exclude'.");
        }
        List<String> names = IntStream.range(0, lists.size())
                .mapToObj(k -> lists.get(k).matches("[\\w.]*[a-zA-Z][\\w.]*") ? lists.get(k) : "part" + (k + 1))
                .toList();
        partitionings.put(Members.key(name), () -> new Divisions(names, parts, file));
    }

    private void set(Setting setting) {
        if (setting.key().equals("partition")) {
            List<String> names = List.copyOf(partitionings.keySet());
            int index = new Members("partitions", names.size(), names)
                    .find(setting.value())
                    .orElseThrow(() -> setting.location()
                            .error(
                                    "No partition is named " + Spelling.quote(setting.value()) + ".",
                                    Spelling.suggest(setting.value(), names)));
            if (!divisions.isUntouched()) {
                findings.note("'set partition' returns MrBayes to its defaults, so the settings before line "
                        + setting.location().line() + " have no effect.");
            }
            divisions = requireNonNull(partitionings.get(names.get(index))).get();
        } else if (!Vocabulary.SET.has(setting.key())) {
            findings.change("These settings are unknown, and are not carried over: {}.", "set " + setting);
        }
    }

    /** The sequences of each part that has any sites left. */
    private Map<Integer, Sequences> data() {
        Map<Integer, Sequences> data = new LinkedHashMap<>();
        for (int part = 0; part < divisions.size(); part++) {
            int[] columns = divisions.sites.get(part).stream()
                    .filter(site -> !excluded.get(site))
                    .toArray();
            if (columns.length > 0) {
                data.put(part, matrix.sequences(divisions.names.get(part), columns, ordered, tree.deleted));
            }
        }
        List<String> kept = tree.kept(taxa.read("all", file));
        if (data.isEmpty() || kept.isEmpty()) {
            throw new InputException(
                    "The block excludes every site, or deletes every taxon.", "Include or restore some.");
        }
        draft.clades.addTaxa(kept);
        return data;
    }

    private Draft translate() {
        Map<Integer, Sequences> data = data();
        List<Integer> parts = List.copyOf(data.keySet());
        if (!usesData) {
            findings.change(
                    "The file samples from the prior (data=no). The analysis uses the sequences, unless you add --prior-only.");
        }
        for (String parameter : List.of("topology", "brlens")) {
            if (parts.stream()
                            .map(part -> divisions.group(parameter, part))
                            .distinct()
                            .count()
                    > 1) {
                findings.change(
                        "The partitions are unlinked in {}. They now share one tree with its lengths.", parameter);
            }
        }
        Optional<Quantity> clockRate = tree.carry(key -> divisions.shared(key, parts, findings));
        draft.setPartitions(new PartModels(divisions, data, findings).partitions(clockRate), clockRate.isPresent());
        divisions.audit(parts, findings);
        return draft;
    }
}
