"""A report as a section of a paper.

section         `paper`: what is said, and in what order
conventions     the opening paragraphs
implications    properties that follow from others, and so need no proof
refutations     a counterexample in one sentence
parts           letters for the parts that formulas repeat
displays        which formulas are displayed
"""
