"""Text, LaTeX and sympy to terms, and back. Input is parsed and never executed.

A formula is kept exactly as typed, and one with two readings is refused. `verify` reads stored claims with
this package, so it is trusted to read what was typed.

    reading, statements                  the readers: of formulas and conditions, and of statements on tables
    tidying                              rewrites a pasted formula before it is read
    markup, tokens, events, source       from characters to tokens
    programs, sets, chains               lines of code, sizes of sets, and F = ... = ...
    grammar, building, functions         from tokens to terms
    matrices, sums                       the reader and the terms for confusion matrices of K classes
    notations, naming, letters, lookup   what the names mean
    ambiguity, pasting, sameness         what is refused as unclear
    literal                              the reading that stored certificates rest on
    limits, faults                       what is refused as too large, and how errors point
    printing, cells                      terms as text and LaTeX
    symbols                              the bridge to sympy
"""
