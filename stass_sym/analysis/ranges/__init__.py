"""A measure's range: its tight bounds, and its value at independence.

extremes   guesses, from small tables and from lines of tables
limits     the exact limit along such a line
edges      poses each guess as a claim
bounds     what is found, with its evidence
"""
