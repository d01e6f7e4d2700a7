"""Questions about measures on K classes. The functions of `analysis` hand such measures on to these.

results          verdicts and counterexamples, as users see them
checking         `check`, `prove` and `table`
comparing        `compare` and `identify`
gaps, edges      where it is undefined; bounds, and the values of perfect and independent matrices
implementation   a Python function against its formula
files            a matrix from a CSV file
saving, atlas    certificates, and those of the whole catalogue
"""
