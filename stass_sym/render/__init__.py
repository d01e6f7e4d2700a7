"""Results as text, LaTeX, HTML and plots.

Each result is described once, as blocks of `document`, by the module that its class names as its `topic`.
The writers start from that description, and escape all plain strings, so users' names stay text.

    document                      the blocks
    terminal, latex, notebook     the writers; `layout` fits formulas to a line
    phrases, statements           how conditions, tables and statements are put
    evidence, counterexamples     a verdict's evidence in full
    derivation, derivation_*      a certificate as prose
    plots/                        pictures, on matplotlib
    the rest                      one description for each kind of result
"""
