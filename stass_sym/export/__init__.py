"""Certificates as Coq theorems.

A reader of the result trusts Coq and the printed statement, and nothing here besides. `theories/` is a
checker, proved sound in Coq, for proofs given as data. Its steps are far smaller than the kernel's, so
each of those is proved again from them. The Python side keeps track of what the checker will compute, and
so knows which claims it can export without running Coq.

    statements  a claim in the user's names. Trusted, as is the part of `printing` that writes it
    printing    terms as Coq's reals, and terms and proofs as the checker's data
    terms       the kernel's terms in the checker's operations    Syntax.v
    proofs      theorems, proofs and the facts in hand            Checker.v
    laws        what is known of each function                    Laws.v
    signs       the search for a proof by cases on signs          Signs.v
    algebra     normal forms, each with its proof                 Algebra.v
    functions   the normal form of a root, a logarithm and so on  Functions.v
    evident     the kernel's `evident`, from the four above
    slope       derivatives and continuity                        Slope.v, Crowded.v
    replay      the kernel's other rules, and counterexamples
    modules     one certificate as Coq text
    project     the folder that `stass coq` writes
    checking    running `coqc`
"""
