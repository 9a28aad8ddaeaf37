package org.varve.setup.mrbayes;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.varve.api.Location;
import org.varve.text.Spelling;

/** The words that MrBayes accepts in one place. It takes any beginning of one that is the beginning of no other. */
record Vocabulary(List<String> words) {
    /** Commands that only print, summarise or write files. */
    static final Vocabulary PASSIVE = of(
            "about acknowledgments charstat citations comparetree disclaimer help log manual plot report showbeagle"
                    + " showmatrix showmcmctrees showmodel showmoves showparams showusertrees sump sumss sumt taxastat version quit");

    static final Vocabulary COMMANDS = PASSIVE.and(
            "calibrate charset constraint ctype databreaks delete exclude execute include link lset mcmc mcmcp"
                    + " outgroup pairs partition propset prset restore set speciespartition ss ssp startvals taxset unlink");

    /** Settings that matter only in a model that has their parameter. Whatever chooses such a model is reported itself. */
    static final Vocabulary CONDITIONAL_LSET =
            of("nst omegavar code coding ngammacat nbetacat nlnormcat nmixtcat ploidy usegibbs gibbsfreq");

    static final Vocabulary CONDITIONAL_PRSET =
            of("tratiopr revmatpr revratepr omegapr statefreqpr shapepr ratecorrpr pinvarpr covswitchpr symdirihyperpr"
                    + " speciationpr extinctionpr fossilizationpr sampleprob samplestrat popsizepr popvarpr growthpr ny98omega1pr ny98omega3pr codoncatfreqs"
                    + " m3omegapr aamodelpr aarevmatpr brownscalepr browncorrpr treeagepr nodeagepr clockratepr clockvarpr cppratepr cppmultdevpr tk02varpr"
                    + " bmvarpr igrvarpr ibrvarpr wnvarpr ilnvarpr mixedvarpr rootfreqpr");

    static final Vocabulary LSET =
            CONDITIONAL_LSET.and("applyto nucmodel aamodel parsmodel rates covarion augment statefreqmodel statefrmod");
    static final Vocabulary PRSET =
            CONDITIONAL_PRSET.and("applyto seqerror topologypr brlenspr ratepr calwaitpr generatepr");

    static final Vocabulary LINKS = of(
            "tratio revmat omega statefreq shape pinvar correlation ratemultiplier switchrates topology brlens speciationrate"
                    + " extinctionrate popsize aamodel growthrate cpprate cppmultdev cppevents tk02var tk02branchrates bmvar bmbranchrates igrvar igrbranchrates"
                    + " ibrvar ibrbranchlens wnvar wnbranchrates ilnvar ilnbranchlens browncorr mixedvar mixedbrchrates");

    static final Vocabulary SET = of(
            "autoclose partition nowarnings quitonerror autoreplace npthreads userlevel seed swapseed scientific dir usebeagle"
                    + " beagledevice beagleprecision beaglesse beagleopenmp beaglethreads beaglescaling beaglefreq speciespartition precision beagleresource"
                    + " beaglethreadcount beaglefloattips");

    static Vocabulary of(String words) {
        return new Vocabulary(List.of(words.split(" ", -1)));
    }

    private Vocabulary and(String more) {
        return new Vocabulary(
                Stream.concat(words.stream(), of(more).words.stream()).toList());
    }

    boolean has(String word) {
        return words.contains(word);
    }

    /** The word that was meant, or what was typed if it begins none. */
    String spelt(String typed, Location location) {
        String start = typed.toLowerCase(Locale.ROOT);
        List<String> meant =
                words.stream().filter(word -> word.startsWith(start)).toList();
        if (meant.size() > 1 && !has(start)) {
            throw location.error(
                    Spelling.quote(typed) + " could be " + Spelling.list(meant) + ".",
                    "Spell it out, as MrBayes also demands.");
        }
        return meant.size() == 1 ? meant.get(0) : start;
    }
}
