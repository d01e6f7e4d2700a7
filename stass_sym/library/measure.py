"""A measure: a formula as typed, with its parameters, and the measures that are made from it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import cached_property, partialmethod
from numbers import Real
from typing import Any

from ..calculation.simplify import simplified
from ..display import Displayed, typeset
from ..errors import InputError
from ..kernel.exact import Evaluation, Undecided, simplest
from ..kernel.terms import (
    CONDITIONS,
    TRUE,
    M,
    N,
    Operand,
    Term,
    all_of,
    apply,
    as_term,
    defined,
    equal,
    m,
    n,
    num,
    substitute,
    subterms,
)
from ..logic.faces import KINDS
from ..logic.parameters import Declaration, Params, declarations, names_of, number, overriding, settled
from ..logic.points import decimal, is_met_somewhere, is_never_met, table_of
from ..logic.tables import P
from ..syntax.limits import MAX_LENGTH
from ..syntax.notations import notation_named
from ..syntax.printing import to_latex, to_text
from ..syntax.reading import Reading, read
from . import catalogue
from .maps import DUALS, MAPS
from .named import Formula, formula_or_name, reread, written_out

MAX_VALUE_DIGITS = 10**6  # in a power or factorial, which sympy would write out
PAST_LIMITS = "the value at this table is past the limits of exact arithmetic: try smaller counts"
_is_on_trust = ContextVar("is_on_trust", default=False)


class UnusedParameter(InputError):
    """A parameter is declared that the formula does not have."""

    declared: list[Declaration]


class DefinedNowhere(InputError):
    """A formula is shown to have a value on no table."""


def refuse_if_undefined(term: Term, ranges: Term, notation: str) -> None:
    """If it is evident that it has a value on no table."""
    has_value = defined(term)
    needs = (all_of(ranges, kind.restricted(has_value)) for kind in KINDS)
    if has_value is not TRUE and all(map(is_never_met, needs)):
        raise DefinedNowhere(
            f"{to_text(term, notation)[:200]} is defined nowhere: on every table it divides by zero"
            " or leaves the domain of a function"
        )


def on_trust(read: Callable[[], Measure]) -> Measure:
    """Leave `refuse_if_undefined` to the caller, who can skip it once a value has been seen."""
    token = _is_on_trust.set(True)
    try:
        return read()
    finally:
        _is_on_trust.reset(token)


def _own_names(variables: Iterable[Term]) -> tuple[str, ...]:
    """Of the parameters among some variables."""
    return tuple(sorted(v.value[1:] for v in variables if v.value.startswith("$")))


def _is_readable(text: str, notation: str, names: tuple[str, ...]) -> bool:
    try:
        return bool(reread(text, notation, names))
    except InputError:
        return False


def _term_of(source: Any, names: tuple[str, ...]) -> Term:
    if isinstance(source, Term):
        return source
    if isinstance(source, Real) and not hasattr(source, "free_symbols"):
        return number(source, "a constant measure")
    if not hasattr(source, "free_symbols"):
        raise InputError(
            f"a measure is text, a catalogue name or a sympy expression, not {type(source).__name__}"
        )
    from ..syntax.symbols import from_sympy

    return from_sympy(source, names)


class Measure(Displayed):
    """A partial real function of a 2x2 table.

    `source` is a formula as text, a catalogue name, a sympy expression or another measure.
    `params` declares parameters, as in "alpha>0", "0<=p<=1", "beta=2" or {"beta": 2}.
    `undefined` is a value to take wherever the formula has none.

    Arithmetic on measures gives a measure, and `f(tp, fp, fn, tn)` gives its values.
    """

    term: Term  # exactly as typed, with fixed parameters and `undefined` put in
    notation: str
    name: str | None
    notes: tuple[str, ...]
    is_distance: bool
    parameters: tuple[Term, ...]  # the free ones
    ranges: Term
    _recipe: dict[str, Any]  # all that is needed to read the same term again
    _derived: bool  # made by us, so shown simplified

    def __new__(cls, source: Any = None, notation: str | None = None, **options: Any) -> Measure:
        from .matrix_measure import NOTATION, MatrixMeasure, is_on_matrices

        return super().__new__(MatrixMeasure if notation == NOTATION or is_on_matrices(source) else cls)

    def __init__(
        self,
        source: Any,
        notation: str | None = None,
        *,
        params: Params = None,
        undefined: Any = None,
        name: str | None = None,
    ) -> None:
        if notation is not None:
            notation_named(notation)
        given = declarations(params)
        state: dict[str, Any] = {"name": None, "notes": (), "is_distance": False, "_derived": False}
        recipe: dict[str, Any] = {"params": (), "undefined": None}
        found = formula_or_name(source, notation, given) if isinstance(source, str) else source
        if isinstance(found, Measure):
            if notation is None and undefined is None and not given:
                vars(self).update(vars(found), name=name or found.name)
                return
            recipe = found.to_dict()
            state = {key: getattr(found, key) for key in (*state, "notation")}
        elif isinstance(found, catalogue.Entry):
            recipe |= {"formula": found.formula, "notation": found.notation, "params": found.params}
            state |= {"name": found.id, "is_distance": found.distance}
            state |= {} if given or undefined is not None else {"_asked_for": source}  # of K classes, perhaps
        elif isinstance(found, Formula):
            inherited = dict.fromkeys(d.text for d in found.declared if d not in given)
            recipe |= {"formula": found.text, "notation": found.notation, "params": inherited}
            state |= {key: getattr(found.typed, key) for key in ("name", "notes", "notation")}
            found = found.typed
        else:  # through text, so that a saved result names the very term that was checked
            term = _term_of(found, names_of(given))
            free = _own_names(term.free)
            written_in = "confusion" if {"M", "N", "m", "n"}.intersection(free) else "naish"
            recipe |= {"formula": to_text(term, written_in), "notation": written_in, "params": free}
            if len(recipe["formula"]) > MAX_LENGTH or (
                found is term and not _is_readable(recipe["formula"], written_in, free)
            ):
                found = Reading(term, written_in, None, ())  # a dual may outgrow the limits on what is typed
        own = declarations(recipe["params"])
        declared = overriding(given, own)
        if not isinstance(found, Reading):  # a new parameter must not hide a cell of a finished formula
            found = reread(recipe["formula"], recipe["notation"], names_of(own))
        recipe["params"] = tuple(d.text for d in declared)
        if undefined is not None:
            recipe["undefined"] = str(undefined).strip()
        state |= {"notation": notation or state.get("notation", recipe["notation"]), "_recipe": recipe}
        vars(self).update(state, name=name or state["name"])
        self._settle(found.term, declared, given)

    def _settle(self, typed: Term, declared: list[Declaration], given: list[Declaration]) -> None:
        """Put in the fixed values and the convention for gaps, and refuse what has no value at all."""
        if unused := [d for d in given if not d.variables <= typed.free]:
            label, family = self.name or "the formula", f"{self.name}-family"
            hint = f" For the family, use {family}." if catalogue.meanings(family) else ""
            error = UnusedParameter(f"{unused[0].text!r} declares a parameter that {label} lacks.{hint}")
            error.declared = unused
            raise error
        values, ranges = settled(declared)
        term = substitute(typed, values)
        free = sorted((term.free | ranges.free) - {M, N, m, n}, key=lambda v: v.value)
        if self._recipe["undefined"] is not None or not _is_on_trust.get():
            refuse_if_undefined(term, ranges, self.notation)
        if self._recipe["undefined"] is not None:
            filler = number(self._recipe["undefined"], "the value where a measure is undefined")
            term = term if defined(term) is TRUE else apply("if", defined(term), term, filler)
        vars(self).update(term=term, ranges=ranges, parameters=tuple(free))

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a Measure cannot be changed: make a new one")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measure) and self.term is other.term and self.ranges is other.ranges

    def __hash__(self) -> int:
        return hash((self.term, self.ranges))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("expr", "defined")}

    def __str__(self) -> str:
        return to_text(self.shown, self.notation)

    def __repr__(self) -> str:
        ranges = "" if self.ranges is TRUE else f" for {to_text(self.ranges, self.notation)}"
        return f"{self.name or 'f'} = {self}{ranges}"

    def _repr_html_(self) -> str:
        return typeset(self._repr_latex_())

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {to_latex(self.shown, self.notation)}$"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self._recipe, "params": list(self._recipe["params"])}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Measure:
        """The measure that `to_dict` wrote."""
        formula, notation, params, undefined, name = (
            saved.get(key) for key in ("formula", "notation", "params", "undefined", "name")
        )
        if not isinstance(formula, str) or not isinstance(params, list | tuple | None):
            raise InputError('a saved measure has a "formula" that is text, and "params" that are a list')
        return cls(formula, notation, params=params, undefined=undefined, name=name)

    @property
    def declared(self) -> list[Declaration]:
        """The declarations of the free parameters."""
        free = set(self.parameters)
        declared = [d for d in declarations(self._recipe["params"]) if d.variables & free]
        if all(d.variables <= free for d in declared):
            return declared
        return declarations([*_own_names(free), to_text(self.ranges)])  # some are tied to fixed ones

    @cached_property
    def shown(self) -> Term:
        """The term to print. It equals `term` wherever that is defined."""
        if not self._derived:
            return self.term
        return simplified(self.term, self.notation, factored=False, one_class=True)

    @cached_property
    def expr(self) -> Any:
        """A sympy expression in M, N, m, n. sympy may close gaps: `defined` has them."""
        from ..syntax.symbols import to_sympy

        return to_sympy(self.shown)

    @cached_property
    def defined(self) -> Any:
        """The sympy condition under which the measure has a value."""
        from ..syntax.symbols import to_sympy

        return to_sympy(simplified(defined(self.term), "naish", one_class=True))

    def at(self, *unnamed: Any, **table: Any) -> Any:
        """The exact sympy number at tp, fp, fn, tn or at M, N, m, n; None where undefined."""
        from ..syntax.symbols import to_sympy

        if "matrix" in table:
            from .matrix_measure import MatrixMeasure

            return MatrixMeasure(self).at(*unnamed, **table)
        if unnamed:  # libraries lay a table out in different orders
            raise InputError("name each count, as in f.at(tp=3, fp=1, fn=2, tn=4)")
        value = value_at(self, table)
        return None if value is None else to_sympy(as_term(value))

    def __call__(self, tp: Any, fp: Any, fn: Any, tn: Any) -> Any:
        """At numbers, as `at`. At arrays, floats with NaN for gaps. At sympy symbols, an expression."""
        cells = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
        if any(isinstance(x, list | tuple) or getattr(x, "ndim", 0) for x in cells.values()):
            from ..calculation.arrays import values_at

            return values_at(fixed(self).term, cells)
        if not any(hasattr(x, "free_symbols") and not x.is_Number for x in cells.values()):
            return self.at(**cells)
        from ..syntax.symbols import at_cells

        return at_cells(self.expr, self.defined, *cells.values())

    def _sympy_(self) -> Any:
        return self.expr

    def _latex(self, printer: Any) -> str:
        return printer.doprint(self.expr)

    def _combined(self, other: Any, operation: Callable[[Term, Term], Term], swap: bool = False) -> Measure:
        """It has a value where both operands have, for the parameter values that both allow."""
        if hasattr(self, "formula") or hasattr(other, "formula"):
            from .matrix_measure import combined

            return combined(other, self, operation) if swap else combined(self, other, operation)
        declared, derived = self.declared, self._derived
        if isinstance(other, Measure):
            term, declared, derived = other.term, declared + other.declared, derived or other._derived
        elif isinstance(other, Real) or hasattr(other, "free_symbols"):
            term = _term_of(other, names_of(declared))
        else:
            return NotImplemented
        if term.op in CONDITIONS:
            raise InputError(f"{other} is a condition, not a value")
        return self._computed(
            operation(*((term, self.term) if swap else (self.term, term))), declared, derived
        )

    def _computed(self, term: Term, declared: list[Declaration], derived: bool) -> Measure:
        formula = written_out(Reading(term, self.notation, None, ()), declared)
        made = Measure(formula._replace(declared=declared), self.notation)
        vars(made).update(_derived=derived)
        return made

    def __abs__(self) -> Measure:
        return self._computed(apply("abs", self.term), self.declared, self._derived)

    def __pos__(self) -> Measure:
        return self

    __add__ = partialmethod(_combined, operation=operator.add)
    __sub__ = partialmethod(_combined, operation=operator.sub)
    __mul__ = partialmethod(_combined, operation=operator.mul)
    __truediv__ = partialmethod(_combined, operation=operator.truediv)
    __pow__ = partialmethod(_combined, operation=operator.pow)
    __radd__ = partialmethod(_combined, operation=operator.add, swap=True)
    __rsub__ = partialmethod(_combined, operation=operator.sub, swap=True)
    __rmul__ = partialmethod(_combined, operation=operator.mul, swap=True)
    __rtruediv__ = partialmethod(_combined, operation=operator.truediv, swap=True)
    __rpow__ = partialmethod(_combined, operation=operator.pow, swap=True)
    # sympy and NumPy then leave their arithmetic with a measure to the measure, which keeps its gaps.
    _op_priority = 100.0
    __array_ufunc__ = None

    def _made(self, term: Term, what: str, distance: bool = False) -> Measure:
        made = Measure(term, self.notation, name=f"{what} of {self.name}" if self.name else what)
        params = (*_own_names(self.parameters), *([] if self.ranges is TRUE else [to_text(self.ranges)]))
        made._recipe["params"] = params
        vars(made).update(ranges=self.ranges, parameters=self.parameters, _derived=True, is_distance=distance)
        return made

    def dual(self, name: str) -> Measure:
        """One of the inversion, nm, rotation, correlation, error and transpose duals."""
        if name not in DUALS:
            raise InputError(f"unknown dual {name!r}: choose from {', '.join(DUALS)}")
        return self._made(MAPS[name].dual(self.term), f"{name} dual", self.is_distance)

    def __neg__(self) -> Measure:
        return self._made(self.term.args[0] if self.term.op == "neg" else -self.term, "negation")

    def tnz(self, of: str = "m", epsilon: Any = "1/10^9") -> Measure:
        """Naish's repair: a cell, or any other part of the formula, counts as epsilon where it is 0."""
        small = number(epsilon, "epsilon")
        if not Evaluation({}).truth(small > 0):
            raise InputError(f"epsilon must be positive, not {epsilon}")
        names = _own_names(self.parameters)
        try:
            part = read(of, self.notation, names).term
        except InputError:
            part = read(of, None, names).term
        nudges = {M - m: (m, M - small), N - n: (n, N - small)}  # these cells may be written in other ways
        old, new = nudges.get(part, (part, small))
        if old not in set(subterms(self.term)):
            raise InputError(f"{of} is not a part of {self}")
        made = self._made(
            substitute(self.term, {old: apply("if", equal(part, 0), new, old)}), f"tnz({of}) form"
        )
        vars(made).update(_derived=self._derived, is_distance=self.is_distance)
        return made

    def inversion_symmetric(self) -> Measure:
        """Naish's f2: an inversion-invariant measure that is this one wherever M < N."""
        f, dual = self.term, MAPS["inversion"].dual(self.term)
        term = apply("if", M < N, f, apply("if", equal(M, N), f + dual, dual))
        return self._made(term, "inversion-symmetric form", self.is_distance)

    def correlation_antisymmetric(self, c: Any = None) -> Measure:
        """Naish's f3: a correlation-antisymmetric measure that is this one plus c wherever Nm > Mn.

        A monotone f stays monotone if f + c is positive there. The default, 1 - f(0, N), ensures that,
        as (0, N) is the lowest point of its domain.
        """
        shift = 1 - P._replace(m=num(0), n=N).put_in(self.term) if c is None else number(c, "c")
        if not is_met_somewhere(all_of(self.ranges, defined(shift))):
            raise InputError(f"{self} has no value at m = 0, n = N to work c out from: give c, such as 1")
        below = MAPS["correlation"].dual(self.term) - shift
        term = apply("if", N * m > M * n, self.term + shift, apply("if", equal(N * m, M * n), 0, below))
        return self._made(term, "correlation-antisymmetric form")


def fixed(source: Any) -> Measure:
    """The measure, for a use that needs a value for each of its parameters."""
    measure = Measure(source)
    if measure.parameters:
        name = measure.parameters[0].value[1:]
        raise InputError(
            f"{measure.name or measure} is a family, and this needs one member of it: give {name} a value,"
            f' as in --param "{name}=1/2" or params={{"{name}": "1/2"}}'
        )
    return measure


def value_at(measure: Measure, given: Mapping[str, Any]) -> Operand | None:
    """The exact value, as the kernel holds it, at a table given by its cells or by M, N, m, n."""
    term, table = fixed(measure).term, table_of(given)
    try:
        value = Evaluation(table).value(term) if table[M] or table[N] else None
    except Undecided:
        raise InputError(PAST_LIMITS) from None
    for part in subterms(value) if isinstance(value, Term) else ():
        if part.op in ("pow", "exp", "factorial", "binomial"):
            size = decimal(part, 1)
            if not (size and size.is_finite()) or (
                part.op != "exp" and abs(size.adjusted()) > MAX_VALUE_DIGITS
            ):
                raise InputError(PAST_LIMITS)
    return None if value is None else simplest(value)


def with_own(
    source: Any, notation: str | None, declared: list[Declaration], undefined: Any
) -> tuple[Measure, list[Declaration]]:
    """The measure, read with those of the declarations that bear on it, and those declarations."""
    try:
        return Measure(source, notation, params=[d.text for d in declared], undefined=undefined), declared
    except UnusedParameter as error:
        return with_own(source, notation, [d for d in declared if d not in error.declared], undefined)


def several(
    sources: Iterable[Any], notation: str | None = None, *, params: Params = None, undefined: Any = None
) -> list[Measure]:
    """Measures that share options. Each takes the parameters that it has; none may be left over."""
    declared, measures = declarations(params), []
    unused = set(declared)
    for source in sources:
        measure, own = with_own(source, notation, declared, undefined)
        measures.append(measure)
        unused -= set(own)
    if unused:
        raise InputError(f"{min(unused).text!r} declares a parameter that none of the measures has")
    return measures
