"""A measure's range: its tight bounds, and its value at independence.

extremes   guesses, from small tables and from lines of tables
optimum    a guess by climbing, where the best proportions are no simple ones
limits     the exact limit along such a line
magnitudes orders of magnitude, in several small variables
nearby     the limit along every path to a table
gap_limits whether there is one, where the measure is undefined
asking     poses a guess as a claim
domains    the bounds on one domain
edges      the bounds over all tables, and the value at independence
bounds     what is found, with its evidence
"""
