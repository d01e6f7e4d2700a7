"""`decide(claim)` gives a verdict. Nothing here is trusted.

Counterexamples are sought first, since most false claims fail on a few cases, and proofs and larger tables
then take turns at rising cost. A proof counts only as a `Theorem` of the kernel, and a counterexample only
once it fails in exact arithmetic.

    decide       the methods, their costs, and the schedules
    decision     the work on one claim
    verdict      what is known of one claim
    examiner     verdicts on whole properties
    near_misses  the conditions under which a refuted property is tried again
    convincing   counterexamples with no empty cell and no tie
    results      a property's verdict and instances, as users see them
    budget       time limits
    classes      the methods and the schedule for claims on confusion matrices
    refute/      the search for counterexamples
    tactics/     the search for proofs
    summing/     the search for proofs for every K
    impossibility/  the search for arguments about every measure
"""
