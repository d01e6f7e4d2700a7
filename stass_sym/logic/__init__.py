"""What a claim means. Trusted: the kernel proves a sequent, and this package says which.

A `Statement` has a `Space` for its variables, hypotheses, a conclusion, and calls of measures that are left
open. A `Claim` gives each measure a formula. It is true if its conclusion holds at every instance: each
point of the space at which the hypotheses hold and every value is defined. `Claim.sequent` is that for the
kernel, and `Claim.fails_at` is its negation at one point, in exact arithmetic.

    tables, spaces       tables as terms, and what variables range over
    statements, claims   the two types above
    baseline             means under random labelling, and what shows them constant
    arguments            what follows for an unknown f from instances of its properties
    matrices, summation  claims on K classes, written out at one K, and the rules for every K
    parameters           declared ranges and fixed values
    assignments, points  instances and single tables as numbers and as JSON
    faces                tables by which cells are zero
"""
