package org.varve.formats;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names by which partition files give substitution models. */
final class ModelNames {
    private static final String DNA =
            "JC(?:69)?|F8[14]|K80|K2P|HKY(?:85)?|TN(?:93|e)?|TRN|K81u?|K3Pu?|TPM[123]u?" + "|TIM[123]?e?|TVMe?|SYM|GTR";
    private static final String PROTEIN =
            "LG|LG4[MX]|WAG|JTT|JTTDCMUT|DAYHOFF|DCMUT|VT|PMB|BLOSUM62|CPREV|RTREV|STMTREV"
                    + "|MT(?:REV|MAM|ART|ZOA|MET|VER|INV)|HIV[BW]|FLU|FLAVI|POISSON|GTR20|C[1-6]0|(?:N?Q)\\.\\w+?";
    private static final Pattern MODEL = Pattern.compile(
            "(?:" + DNA + "|" + PROTEIN + ")(?:[+{].*)?|.+\\+(?:F[OQ]?|I|[GR]\\d*+|C[1-6]0)(?:[+{].*)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern RAXML_PROTEIN = Pattern.compile("(" + PROTEIN + ")([FX]?)");

    private ModelNames() {}

    /** Whether the label of a charpartition's part is a model, as IQ-TREE has it, and not a name. */
    static boolean isModel(String label) {
        return MODEL.matcher(label).matches();
    }

    /** A model of RAxML or RAxML-NG in IQ-TREE's notation; empty for a type of data that names no model. */
    static String fromRaxml(String written) {
        String model = written.toUpperCase(Locale.ROOT).replaceAll("\\s", "");
        if (model.startsWith("ASC_")) {
            String rest = fromRaxml(model.substring("ASC_".length()));
            return (rest.isEmpty() ? model.startsWith("ASC_DNA") ? "GTR+G4" : "LG+G4" : rest) + "+ASC";
        }
        if (model.matches("DNA[FX]?|AA|PROT(?:EIN)?")) {
            return "";
        }
        if (model.matches("AUTO[FX]?")) {
            return "auto";
        }
        // RAxML 8 names the matrix here, and its gamma rates on the command line.
        Matcher protein = RAXML_PROTEIN.matcher(model);
        if (protein.matches()) {
            if (protein.group(1).startsWith("LG4")) {
                return protein.group(1);
            }
            return protein.group(1)
                    + (protein.group(2).isEmpty() ? "" : protein.group(2).equals("F") ? "+F" : "+FO") + "+G4";
        }

        String first = written.split("[+{]", 2)[0];
        // A file keeps the case of its name. +B is the partition's relative rate, which Varve always estimates.
        return (first.matches("\\S*[./]\\S*") ? first + model.substring(first.length()) : model)
                .replaceAll("\\+X\\b", "+FO")
                .replaceAll("\\+F[CU]\\b", "+F")
                .replaceAll("\\+FE\\b", "+FQ")
                .replaceAll("\\+I[OUC]\\b", "+I")
                .replaceAll("\\+G(\\d*)M\\b", "+G$1")
                .replaceAll("\\+BU?(?:\\{[^}]*})?(?=\\+|$)", "");
    }
}
