"""The formulas that are tried as witnesses, and the changes that make others of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial, reduce
from typing import NamedTuple

from ...calculation.simplify import simplified
from ...errors import InputError
from ...kernel.normal import TooLarge
from ...kernel.terms import CONDITIONS, HALF, ONE, M, N, Term, apply, defined, m, n, subterms
from ...library import catalogue
from ...library.maps import DUALS, MAPS
from ...library.measure import Measure
from ...library.named import reread
from ...logic.tables import D, Table
from ...syntax.printing import to_text

_D = "sign(N*m - M*n)"
# Kinds of formula that the catalogue lacks, as no one would publish them.
BUILT = (
    # Cells and rates, and their sums.
    *("m", "-n", "n", "m + n", "m - n", "m - M", "N - n", "m/M", "n/N", "-n/N", "m/M + n/N", "m/M - n/N"),
    *("N*m - M*n", "2*m - M", "N - 2*n", "m - M - n", "m + n - N", "2*m + n", "2*m - n", "2*m/M - n/N"),
    # Orders that one thing leads and another settles.
    *("m + 1/(n + 1)", "m + 1/(M + n)", f"{_D} + m/M", f"{_D} + (m + n)/(M + N)", f"{_D} + m/(M + N)"),
    *(f"2*{_D} + 2*m/M - 1", f"2*{_D} + m/M + n/N - 1", f"3*{_D} + 2*m/M - n/N"),
    *(f"{_D} + (2*m + n)/(2*M + N)", f"{_D} + (M + m + n)/(2*(M + N))"),
    # Formulas that treat an edge of the domain apart.
    *("sign(m)", "sign(n)", "-sign(n)", "sign(m) - sign(n)", "sign(m*n*(M - m)*(N - n))", _D),
    *("m if m > 0 else -1/(M + n)", "m if m > 0 else n - N", "m/M if m > 0 else n/N - 1"),
    "m/(m + n) - M/(M + N) if n > 0 else m",
    "M/(M + N) - (M - m)/(M + N - m - n) if n < N else m - M",
    "1 + m if n = 0 else -n if m = 0 else m/(m + n)",
    "1 + m/M if n = 0 else -n/N if m = 0 else N*m/(N*m + M*n)",
    "1 + N - n if m = M else m - M if n = N else (N - n)/(M + N - m - n)",
    "2 - n/N if m = M else m/M - 1 if n = N else M*(N - n)/(M*(N - n) + N*(M - m))",
    # Ratios and products.
    *("(m - n)/(m + n)", "(N*m - M*n)/(N*m + M*n)", "m/(M*(m + n))", "(N*m - M*n)/(M*(m + n)*(M + N))"),
    *("(N*m - M*n)/(2*M*N - N*m - M*n)", "m*(N - n)", "(M - N)*(N*m - M*n)"),
    # Formulas that change their ways with the scale, or between whole points.
    *("m^2 + n", "(N*m - M*n)*(m^2 + n)", "m/M - n/N + sin(pi*m)"),
    *(f"({x})*(2*M + 2*N - 5)" for x in ("m - n", "2*m - M", "N*m - M*n")),
)
FLAT = ("M", "M + N", "M - N", "M/N", "0", "1", "-1")  # the last resort: each is constant on every domain
# Other functions are slow to load, and the prover shows little of them.
_ELEMENTARY = {*CONDITIONS, "num", "var", "pi", "add", "neg", "mul", "div", "pow", "if"}
_ELEMENTARY |= {"abs", "min", "max", "log", "xlogy", "exp", "sin"}


class Candidate(NamedTuple):
    term: Term
    name: str | None = None  # in the catalogue
    changes: tuple[str, ...] = ()  # in words

    @property
    def size(self) -> int:
        return length(to_text(self.term, "naish"))


def length(text: str) -> int:
    """In symbols. M is one, however it is spelt."""
    return len(re.findall(r"\(?tp \+ fn\)?|\(?fp \+ tn\)?|\w+|[^\w\s()]", text))


@cache
def read(text: str, notation: str = "naish") -> Term:
    return reread(text, notation, ()).term


@cache
def _sources() -> list[tuple[str, str, str | None]]:
    rows: list[tuple[str, str, str | None]] = [
        (entry.formula, entry.notation, entry.id) for entry in catalogue.entries() if not entry.params
    ]
    return sorted([*rows, *((text, "naish", None) for text in BUILT)], key=lambda row: length(row[0]))


def written() -> Iterator[Candidate]:
    """The catalogue and the formulas above, shortest first. Each is read only when its turn comes."""
    found = (Candidate(read(text, notation), name) for text, notation, name in _sources())
    return (one for one in found if all(part.op in _ELEMENTARY for part in subterms(one.term)))


def tidied(term: Term) -> Term:
    """The shortest of some ways to write it."""
    ways = [term]
    with suppress(TooLarge):
        ways += (simplified(term, "naish", factored) for factored in (False, True))
    return min(ways, key=lambda way: Candidate(way).size + 2 * (way is term))


def _averaged(names: tuple[str, ...], f: Term) -> Term:
    """Over the group that the duals generate. Each dual permutes those before it, so none is undone."""
    return reduce(lambda g, name: (g + MAPS[name].dual(g)) / 2, names, f)


def _naish(form: Callable[[Measure], Measure], f: Term) -> Term:
    try:
        return form(Measure(f)).term
    except InputError:
        return f


def _plus(text: str, f: Term) -> Term:
    return f + read(text, "confusion") / 1000


def _times(text: str, f: Term) -> Term:
    return f * read(text, "confusion")


_T = M + N
_GROUPS = (
    *((name,) for name in DUALS),
    ("nm", "rotation"),
    ("inversion", "transpose"),
    ("correlation", "error"),
    ("nm", "rotation", "transpose"),
)
_TIE_BREAKS = ("TPR - FPR", "tp - fp", "tp", "-fp", "tp + fp", "-fp - fn", "(tp + tn)/T")
_WEIGHTS = (
    "1/T",
    "1/(tp + fn)",
    "1/(fp + tn)",
    "1/((tp + fn)*(fp + tn))",
    "tp + fn - fp - tn",
    "2*(tp + fn)/T - 1",
)

CHANGES: dict[str, Callable[[Term], Term]] = {
    "negate it": Term.__neg__,
    "take 0 where it is undefined": lambda f: apply("if", defined(f), f, 0),
    "add 1/2 to each cell": Table(M + 1, N + 1, m + HALF, n + HALF).put_in,
    "put shares of the total for the counts": Table(M / _T, N / _T, m / _T, n / _T).put_in,
    "put rates for the counts": Table(ONE, ONE, m / M, n / N).put_in,
    "take tn to be 0": Table(M, n, m, n).put_in,
    "subtract its value at independence": lambda f: (
        f - Table(M, N, M * (m + n) / _T, N * (m + n) / _T).put_in(f)
    ),
    "rank by the sign of the correlation first": lambda f: 3 * read(_D) + f,
    "multiply it by tp*tn - fp*fn": lambda f: D * f,
    **{f"break ties by {text}": partial(_plus, text) for text in _TIE_BREAKS},
    **{f"multiply it by {text}": partial(_times, text) for text in _WEIGHTS},
    **{f"average it over the {', '.join(x)} dual{'s' * bool(x[1:])}": partial(_averaged, x) for x in _GROUPS},
    **{f"take its {name} dual": MAPS[name].dual for name in DUALS},
    "take Naish's inversion-symmetric form": partial(_naish, Measure.inversion_symmetric),
    "take Naish's correlation-antisymmetric form": partial(_naish, Measure.correlation_antisymmetric),
}


def changed(one: Candidate) -> Iterator[Candidate]:
    for words, change in CHANGES.items():
        if words not in one.changes:
            yield Candidate(change(one.term), None, (*one.changes, words))


@cache
def derived() -> list[Candidate]:
    """Each of the formulas above, changed once."""
    return [other._replace(changes=()) for text in BUILT for other in changed(Candidate(read(text)))]
