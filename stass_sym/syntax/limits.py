"""How large a formula may be. Each limit is far above what published measures need."""

from __future__ import annotations

from fractions import Fraction
from math import log10

from ..errors import InputError
from ..kernel.terms import TAILS, Rational, Term, constant

MAX_LENGTH = 10_000  # characters
MAX_DEPTH = 60  # operations or brackets inside one another
MAX_SIZE = 10_000  # nodes, with every name written out
MAX_DIGITS = 300  # of a constant's numerator or denominator
MAX_POWER = 1000  # a constant exponent, or the product of nested ones
MAX_CELL = 100  # of hypertail or twotail at fixed numbers

TOO_DEEP = f"The formula is nested past the limit of {MAX_DEPTH} levels. Write it with fewer levels."
_TOO_LARGE = f"This number is past the size limit of {MAX_DIGITS} digits. Use a more moderate one."
_LARGEST = 10**MAX_DIGITS


def decimal(text: str) -> Rational:
    """The exact value of a numeral such as 0.1 or 1e-9."""
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS + 2 or len(exponent) > 5 or abs(int(exponent or 0)) > 2 * MAX_DIGITS:
        raise InputError(_TOO_LARGE)
    return int(text) if text.isdigit() else Fraction(text)


def _magnitude(term: Term) -> Rational | float:
    """The size of a term with no variables, or 0 if it has no value."""
    if (value := constant(term)) is not None:
        return max(value, -value)
    from ..kernel import exact

    try:
        found = exact.Evaluation({}).value(term)
    except exact.Undecided:
        return 0
    return 0 if found is None else abs(exact.approximate(found))


class Limits:
    """Checks terms from the leaves up, so that nothing large is ever worked out."""

    def __init__(self) -> None:
        self.seen: dict[Term, tuple[int, Rational | float]] = {}  # depth, and highest power

    def admit(self, term: Term) -> Term:
        """Check a term whose new part is shallow."""
        if term in self.seen:
            return term
        depth = 0
        power: Rational | float = 1
        for arg in term.args:
            if arg not in self.seen:
                self.admit(arg)
            below, inner = self.seen[arg]
            depth, power = max(depth, below), max(power, inner)
        # A chain of conditions is read one at a time, so its length counts as depth.
        depth += len(term.args) if term.op in ("and", "or") else 1
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if term.order[0] > MAX_SIZE:
            raise InputError(f"Written out, the formula is past the size limit of {MAX_SIZE} symbols.")
        if term.op == "pow" and not term.args[1].free:
            power = self.seen[term.args[0]][1] * max(1, _magnitude(term.args[1]))
            if not power <= MAX_POWER:
                raise InputError(f"This power is past the size limit: exponents go up to {MAX_POWER}.")
        if term.op == "mul" and sum(map(_digits, term.args)) > 2 * MAX_DIGITS:  # before multiplying out
            raise InputError(_TOO_LARGE)
        if not term.free:
            _check_constant(term)
        self.seen[term] = depth, power
        return term


def _digits(term: Term) -> float:
    value = constant(term)
    return 0 if value is None else log10(max(abs(value.numerator), value.denominator))


def _check_constant(term: Term) -> None:
    if term.op in TAILS and any(_magnitude(cell) > MAX_CELL for cell in term.args):
        raise InputError(f"{term.op} of fixed numbers is past the size limit of {MAX_CELL} in a cell.")
    if constant(term) is not None:
        if _digits(term) > MAX_DIGITS:
            raise InputError(_TOO_LARGE)
    elif term.op == "pow" and constant(term.args[0]) and isinstance(constant(term.args[1]), int):
        raise InputError(_TOO_LARGE)  # too long for `constant` to write out
    elif term.op in ("pow", "exp", "factorial", "binomial") and not _magnitude(term) <= _LARGEST:
        raise InputError(_TOO_LARGE)
