"""Questions about measures on K classes. The functions of `analysis` hand such measures on to these.

results          a result that says which K it is about, and the options under which claims are posed
checking         `check`
comparing        `compare` and `identify`
gaps, edges      where it is undefined; bounds, and the values of perfect and independent matrices
implementation   a Python function against its formula
files            a matrix from a CSV file
saving, atlas    certificates, and those of the whole catalogue
"""
