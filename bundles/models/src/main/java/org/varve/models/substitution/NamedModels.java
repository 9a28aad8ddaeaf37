package org.varve.models.substitution;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.Source;
import org.varve.api.model.SubstitutionModel;
import org.varve.text.Spelling;

/** Finds the exchange rates that a notation starts with: a provider's, else those of a table here, else a user's file. */
final class NamedModels {
    /** Each model, and then its other names in IQ-TREE and RAxML-NG. */
    private static final Map<String, String> SYNONYMS = byOthers(
            "JC JC69",
            "K80 K2P",
            "HKY HKY85",
            "TN93 TN TRN",
            "GTR REV",
            "LG4M LG4",
            "TNe TNEF TRNEF TRNE TN93EF",
            "K3P K81 TPM1",
            "K3Pu K81U K81UF K3PUF TPM1U TPM1UF",
            "TPM2u TPM2UF",
            "TPM3u TPM3UF",
            "TIM TIM1 TIM1UF",
            "TIMe TIMEF TIM1E TIM1EF",
            "TIM2 TIM2UF",
            "TIM2e TIM2EF",
            "TIM3 TIM3UF",
            "TIM3e TIM3EF",
            "TVMe TVMEF",
            "JTTDCMut JTT-DCMUT",
            "mtREV MTREV24");

    /** Each model, and then its form with equal frequencies. */
    private static final Map<String, String> WITH_EQUAL_FREQUENCIES = byOthers(
            "TN93 TNe",
            "K3Pu K3P",
            "TPM2u TPM2",
            "TPM3u TPM3",
            "TIM TIMe",
            "TIM2 TIM2e",
            "TIM3 TIM3e",
            "TVM TVMe",
            "GTR SYM");

    private static final Map<String, String> TIES = byOthers(
            "201102 K3Pu", "010212 TPM2u", "012012 TPM3u", "301123 TIM", "010323 TIM2", "013023 TIM3", "012314 TVM");

    private static final List<String> MATRICES = List.of(
            "Blosum62",
            "cpREV",
            "Dayhoff",
            "DCMut",
            "FLAVI",
            "FLU",
            "HIVb",
            "HIVw",
            "JTTDCMut",
            "mtART",
            "mtInv",
            "mtMAM",
            "mtMet",
            "mtREV",
            "mtVer",
            "mtZOA",
            "PMB",
            "Q.bird",
            "Q.insect",
            "Q.LG",
            "Q.mammal",
            "Q.pfam",
            "Q.pfam_gb",
            "Q.plant",
            "Q.yeast",
            "rtREV",
            "VT");

    private static final String POISSON = "Poisson";
    private static final List<String> MIXTURES = List.of("LG4M", "LG4X");

    /**
     * A model that a name stands for.
     *
     * @param matrices one, or one for each rate category
     * @param equal whether the name makes the frequencies equal
     */
    record Found(String name, List<SubstitutionModel> matrices, boolean equal) {}

    private NamedModels() {}

    private static Map<String, String> byOthers(String... rows) {
        Map<String, String> firsts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String row : rows) {
            List<String> words = List.of(row.split(" "));
            words.stream().skip(1).forEach(word -> firsts.put(word, words.get(0)));
        }
        return firsts;
    }

    /** Empty if no model has the name. A plug-in's model comes before one of the tables. */
    static Optional<Found> find(String written, Job job) {
        return job.lease(SubstitutionModel.class, written)
                .map(model -> new Found(model.name(), List.of(model), false))
                .or(() -> Optional.ofNullable(SYNONYMS.get(written)).flatMap(name -> find(name, job)))
                .or(() -> Optional.ofNullable(WITH_EQUAL_FREQUENCIES.get(written))
                        .flatMap(name -> find(name, job))
                        .map(found -> new Found(written, found.matrices(), true)))
                .or(() -> tabled().filter(written::equalsIgnoreCase)
                        .findFirst()
                        .map(name -> new Found(name, matrices(name), false)));
    }

    private static Stream<String> tabled() {
        return Stream.of(TIES.keySet(), MATRICES, List.of(POISSON), MIXTURES).flatMap(Collection::stream);
    }

    private static List<SubstitutionModel> matrices(String name) {
        if (TIES.containsKey(name)) {
            return List.of(new TiedRates(name, TIES.get(name)));
        }
        if (name.equals(POISSON)) {
            return List.of(new EmpiricalProteinModel(
                    name,
                    "equal rates",
                    IntStream.range(0, PamlMatrix.PAIRS + PamlMatrix.STATES)
                            .mapToDouble(k -> k < PamlMatrix.PAIRS ? 1 : 1.0 / PamlMatrix.STATES)
                            .toArray()));
        }
        return (MIXTURES.contains(name) ? Term.numbered(4) : List.of(""))
                .stream()
                        .<SubstitutionModel>map(number -> new EmpiricalProteinModel(name + number, name))
                        .toList();
    }

    /** A file's name has a dot or a slash. */
    static boolean mayBeFile(String written) {
        return written.matches(".*[./].*");
    }

    /** The model of a name, or of a file in {@code folder}. */
    static Found require(String written, Path folder, Job job) {
        return find(written, job).orElseGet(() -> {
            if (!mayBeFile(written)) {
                throw unknown(written, job);
            }
            Source source;
            try {
                source = job.inputs().read(folder.resolve(written));
            } catch (InputException e) {
                throw e.location().isEmpty() && written.matches("(?i)N?Q\\.\\w+") ? unknown(written, job) : e;
            }
            return new Found(
                    written, List.of(new EmpiricalProteinModel(written, written, PamlMatrix.read(source))), false);
        });
    }

    static InputException unknown(String written, Job job) {
        if (written.equalsIgnoreCase("auto")) {
            return new InputException(
                    "auto stands alone, and chooses a model for the sequences of an analysis.",
                    "Name a model here, such as GTR+G4 or LG+G4.");
        }
        if (written.matches("(?i)MFP?|TEST(?:NEW)?(?:ONLY)?")) {
            return new InputException(
                    Spelling.quote(written) + " is IQ-TREE's search for a model.",
                    "Write auto, or the model that it found.");
        }
        List<String> known = Stream.of(
                        job.installed(SubstitutionModel.class).stream().map(Provider::name),
                        tabled(),
                        WITH_EQUAL_FREQUENCIES.keySet().stream(),
                        Stream.of("auto", "Mk", "Mkv"))
                .flatMap(names -> names)
                .toList();
        return new InputException(
                "There is no substitution model named " + Spelling.quote(written) + ".",
                (written.matches("(?i)NQ\\..*|NONREV|UNREST") ? "Varve's models are all reversible. " : "")
                        + Spelling.nearest(written, known)
                                .map(name -> "Did you mean " + Spelling.quote(name) + "?")
                                .orElse(
                                        "Use one such as GTR or LG, or auto, or a path such as ./matrix.dat. docs/models.md lists them all."));
    }
}
