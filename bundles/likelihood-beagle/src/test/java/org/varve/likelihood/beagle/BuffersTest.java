package org.varve.likelihood.beagle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.RandomProblems;

class BuffersTest {
    /** The case operations/beagle-gpu-ambiguity. BEAGLE numbers its partial and compact buffers together, and its GPU code has tips - compact partials for tips. */
    @Test
    void aTipWithAnAmbiguousSiteIsNotDeclaredCompact() {
        byte a = (byte) Alphabet.DNA.codeOf(0b0001);
        byte purine = (byte) Alphabet.DNA.codeOf(0b0101);
        byte[][] codes = {{a, a}, {a, purine}, {a, Alphabet.DNA.missing()}, {a, a}};
        SitePatterns patterns = SitePatterns.of(Alignment.of(RandomProblems.taxa(4), Alphabet.DNA, codes));
        SitePatterns clean =
                SitePatterns.of(Alignment.of(RandomProblems.taxa(4), Alphabet.DNA, new byte[][] {{a}, {a}, {a}, {a}}));
        // Three of the four taxa are compact in both partitions, and so is the tip without data.
        assertThat(new Buffers(4, 4, 1, 3, 7, false).compactTips(List.of(clean, patterns)).stream())
                .containsExactly(0, 2, 3, 4);
    }
}
