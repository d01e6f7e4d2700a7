"""Saved proofs and counterexamples, and checking them again. Trusted.

A claim is rebuilt from what a reader of the file sees. The stored steps are only hints to the kernel, so a
file can fail to show a true claim but cannot show a false one.

    formats       the keys of each version, and the migration from earlier ones
    packing       terms, claims and proofs as JSON tables
    verification  `verify`
    matrices      results on K classes
    possibility   answers on all measures
    solver        z3, whose word is taken only where a result says so
"""
