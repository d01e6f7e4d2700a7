"""Text, LaTeX and sympy to terms, and back. Input is parsed and never executed.

A formula is kept exactly as typed, and one with two readings is refused. `verify` reads stored claims with
this package, so it is trusted to read what was typed.

    reading, statements                  the readers: of formulas and conditions, and of statements on tables
    markup, tokens, events, source       from characters to tokens
    grammar, building, functions         from tokens to terms
    notations, naming, lookup            what the names mean
    ambiguity, sameness, limits, faults  what is refused, and how
    printing, cells                      terms as text and LaTeX
    symbols                              the bridge to sympy
"""
