"""How results and terms show themselves. The renderers sit above them, so they are loaded on first use."""

from __future__ import annotations

from importlib import import_module
from typing import Any, ClassVar


def typeset(latex: str) -> str:
    """What a `_repr_latex_` gives, as MathML, which shows in a viewer that has no MathJax too."""
    mathml = import_module("stass_sym.render.mathml")
    return mathml.in_notebook(mathml.inline(latex.strip("$")))


class Displayed:
    """A result that prints as the terminal shows it, and is typeset in a notebook or a paper.

    `topic` names the module of `render` whose `describe` turns it into a document.
    """

    topic: ClassVar[str] = "verdicts"

    @staticmethod
    def _renderer(name: str) -> Any:
        return import_module(f"stass_sym.render.{name}")

    def __repr__(self) -> str:
        return self._renderer("terminal").text(self)

    def _repr_html_(self) -> str:
        return self._renderer("mathml").in_notebook(self.to_html(fragment=True))

    def to_text(self, full: bool = True) -> str:
        """Plain text, with every proof and counterexample written out."""
        return self._renderer("terminal").text(self, full=full)

    def to_html(self, fragment: bool = False) -> str:
        """HTML that needs no network: a whole file or, with `fragment=True`, a part for your own page."""
        return self._renderer("html").html(self, fragment=fragment)

    def to_latex(self, fragment: bool = False, *, full: bool = False, prefix: str | None = None) -> str:
        """LaTeX for a paper: a whole document or, with `fragment=True`, a part to `\\input`.

        A report says each thing once, unless `full`. `prefix` goes into every label, and is by default the
        measure's name.
        """
        return self._renderer("latex").latex(self, fragment, full, prefix)


class Mathematics:
    """A term prints as a formula in tp, fp, fn, tn, and sympy takes it as an expression."""

    __slots__ = ()

    def __repr__(self) -> str:
        return import_module("stass_sym.syntax.printing").to_text(self)

    def _repr_html_(self) -> str:
        return typeset(self._repr_latex_())

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {import_module('stass_sym.syntax.printing').to_latex(self)}$"

    def _sympy_(self) -> Any:
        return import_module("stass_sym.syntax.symbols").to_sympy(self)
