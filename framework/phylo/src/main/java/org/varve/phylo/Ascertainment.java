package org.varve.phylo;

/** Which characters could have entered a matrix. Where only variable ones could, each likelihood is divided by 1 - P(constant). */
public enum Ascertainment {
    /** Any character. */
    NONE,
    /** One that varies among the taxa that are scored for it. */
    SCORED_TAXA,
    /** One that varies among all taxa, as if none were missing. */
    ALL_TAXA,
    /** The same, with a binary character's P(constant) for every character, as MrBayes has it. */
    AS_BINARY,
    /** A site of molecules that varies among the taxa that have any of its partition, as if they had no gaps. That is IQ-TREE's +ASC. */
    SEQUENCED_TAXA
}
