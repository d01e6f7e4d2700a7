"""The search for proofs. Each function proposes steps, and the kernel takes or rejects them.

A plan is an overall argument, chosen by the shape of a claim. It leaves sequents to the general search, which
follows a sign down to whatever hides it and proposes a step to clear that. Sample points say where to aim.

    plans                                 which plans suit a statement
    pointwise, derivatives, restating     a lemma on one table; a sign along a line; an easier claim
    gaps, reciprocals                     monotonicity across a removable gap; or by bounds on divisors
    divisors                              the signs of divisors, proved once for all tables
    lexicographic, bounded_cells, means   rankings led by one count; cells that are 0 or 1; telescoping sums
    clashes                               hypotheses that no whole point meets
    rankings, monotone_maps, transfer     two rankings, through a monotone map
    chords, branches                      a root's triangle inequality from linear ones; guards kept whole
    handelman                             a polynomial as a sum of products of the hypotheses
    search, next_steps                    the general search, and the steps that it tries
    substitution, positivity, squares     polynomials: changes of variable, and sums of squares
    rewrites, bounds, descent             roots, logarithms and other functions
    extremes, finite                      a minimum or maximum, taken apart; each of a few whole tables
    classical                             a later search, on free tables, with the seven lines below
    gibbs, shannon                        sums of x log y; entropies of three sets
    generalising, dependence, termwise    new variables for parts, or for other measures; a sum's terms
    independence, convexity, faces        rates, and Taylor's theorem; a completed square; a bound on a face
    shares, rolle                         a goal in one or two rates; a function of one, by its derivatives
    parts                                 a bound in place of a logarithm, a power mean or a whole number
    gram                                  triangle inequalities for angles and chords
    sums_of_squares, semidefinite         squares of any length, and the solver that suggests them
    polynomials, samples, fingerprint     what those work with
"""
