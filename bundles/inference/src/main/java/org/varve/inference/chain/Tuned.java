package org.varve.inference.chain;

/** A tuner, with its name in a snapshot, and the kind under which its acceptance is reported. One that only keeps an effort has no kind. */
record Tuned(String name, String kind, Tuner tuner) {}
