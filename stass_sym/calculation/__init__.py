"""Calculating with terms, for a search or for a reader. No verdict rests on it.

floats, arrays         values on arrays of tables, with a bound on the error
local                  normal forms near one point
simplify, polynomials  formulas as a mathematician would write them
"""
