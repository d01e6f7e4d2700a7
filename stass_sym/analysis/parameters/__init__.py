"""The values of a parameter for which a property or a statement holds.

intervals   sets of reals with exact ends, and where a condition in one variable is true
witnesses   a counterexample, solved for the values that it refutes
sets        the search, which poses claims on pieces of the range
families    `family`: that search for each property of a measure
"""
