"""A certificate as prose. This file imports nothing, so that `gist` loads without the rest.

proof                          `derivation`, and a function for each rule of the kernel
place, substitution, view      the state of the proof, and terms in the reader's variables
cases, lemmas, slope, gibbs    the rules and patterns that need more than a few lines
evident, signs, forced         why a step that the kernel finds evident is so
variables                      polynomials in quantities that show their signs
sentences                      the words for signs, and sentences around a formula
known                          steps that earlier facts, or bounds on branches, settle
shortest                       another proof, where the first is long
gist                           a proof in a few words
"""
