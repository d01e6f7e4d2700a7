"""Results as text, LaTeX, HTML and plots.

Each result is described once, as blocks of `document`, by the module that its class names as its `topic`.
The writers start from that description, and escape all plain strings, so users' names stay text.
To add a kind of result, subclass `display.Displayed`, set its `topic`, and write `describe` in that module.

    document                      the blocks
    terminal, latex, html         the writers; `layout` fits formulas to a line
    phrases, statements           how conditions, tables and statements are put
    evidence, counterexamples     a verdict's evidence in full
    derivation/                   a certificate as prose
    overview, summary             a report on one screen
    paper/                        a report as a section of a paper
    plots/                        pictures, on matplotlib
    the rest                      one description for each kind of result
"""
