"""Finds arguments about every measure, for `logic/arguments.py` to check.

A property's instances at finitely many tables are linear constraints on the values of f there. z3 picks
a few that clash, and those are argued again line by line. For an implication the tables are terms in the
goal's variables, told apart by their values on sample instances of the goal; whatever the argument needs
that only some samples have becomes a case. Geist and Endriss, "Automated Search for Impossibility Theorems
in Social Choice Theory" (cited at second hand), search for finite impossibilities in this way.

    tables       the tables to look among, and ways to add more
    instances    a statement's instances among them, as linear constraints
    cores        a few constraints that clash, from z3
    linear       why they clash: lines for a reader, and steps for the kernel
    search       `contradiction` and `implication`
"""
