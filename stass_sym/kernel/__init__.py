"""The trusted checker. It has no search, and imports only FLINT.

A `Sequent` says that a goal is false at no point where some hypotheses are true. A proof is a tree of
`Step`s, each of which leaves simpler sequents, and `Theorem(sequent, proof)` succeeds only if every step
follows. The leaves are settled by normal forms and the signs of their factors. Nothing outside this package
can make a `Theorem` in any other way, so a fault in the search can lose a proof but not forge one.

    terms      formulas as typed, and where each is defined
    normal     a term as a product of irreducible polynomials
    exact      values and signs at one point
    signs      the signs that a term can take under hypotheses
    calculus   derivatives and continuity along a line
    rules      sequents, the rules of proof, and the checker
    theorems   the type of checked proofs
"""
