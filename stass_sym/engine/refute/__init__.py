"""The search for counterexamples, in any space. Floats point, and exact arithmetic confirms.

enumeration  every instance up to a size, smallest first
sampling     random instances: large, lopsided and near the edges
grids        tables and lines of tables with cells from a short list, for guessing bounds
rare_values  instances that start from the few tables on which a measure has a value
sweep        a claim's truth on a batch of instances
neighbours   two rankings of a whole domain, compared by sorting
bisection    the places where a part of the formula changes sign
matrices     small and random confusion matrices of K classes
shrinking    a smaller counterexample nearby
"""
