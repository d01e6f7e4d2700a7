"""What each notation calls the cells, margins and rates of a table, and how parameters are named."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from ..errors import InputError
from ..kernel.terms import M, N, Term, m, n, var
from .faults import either

CELLS = ("tp", "fp", "fn", "tn")
TP, FP, FN, TN = TABLE = m, n, M - m, N - n
TOTAL, HAS, LACKS = M + N, m + n, FN + TN


class Notation(NamedTuple):
    """Names are keyed without underscores or braces, so a_{ef} is aef."""

    cells: tuple[str, ...]  # tp, fp, fn, tn as text
    latex: tuple[str, ...]
    marks: dict[str, Term]  # names that show that this notation is in use
    others: dict[str, Term]  # names that it shares, or that could be anything when seen alone
    any_case: bool = False  # of its marks

    def mark(self, key: str) -> Term | None:
        return self.marks.get(key.lower() if self.any_case else key)

    def meaning(self, key: str) -> Term | None:
        found = self.mark(key)
        return self.others.get(key) if found is None else found


def _cells(*spellings: str) -> dict[str, Term]:
    return {name: cell for names in spellings for name, cell in zip(names.split(), TABLE, strict=True)}


def _synonyms(groups: dict[str, Term]) -> dict[str, Term]:
    return {name: term for names, term in groups.items() for name in names.split()}


RATES = _synonyms(
    {
        "tpr recall rec sensitivity sens sen se hitrate truepositiverate tpf": TP / M,
        "fpr fallout falsepositiverate falsealarmrate farate fpf": FP / N,
        "tnr specificity spec spe sp selectivity truenegativerate": TN / N,
        "fnr missrate falsenegativerate": FN / M,
        "ppv precision prec pre positivepredictivevalue": TP / HAS,
        "npv negativepredictivevalue": TN / LACKS,
        "fdr": FP / HAS,
        "prevalence prev": M / TOTAL,
        "accuracy acc": (TP + TN) / TOTAL,
    }
)

_EVENTS = {"H": M, "~H": N, "E": HAS, "~E": LACKS}
_PROBABILITIES = {f"P({event})": count / TOTAL for event, count in _EVENTS.items()}
for (_h, _e), _cell in zip([("H", "E"), ("~H", "E"), ("H", "~E"), ("~H", "~E")], TABLE, strict=True):
    _PROBABILITIES[f"P({_h},{_e})"] = _cell / TOTAL
    _PROBABILITIES[f"P({_h}|{_e})"] = _cell / _EVENTS[_e]
    _PROBABILITIES[f"P({_e}|{_h})"] = _cell / _EVENTS[_h]
PROBABILITY_NAMES = {term: name for name, term in _PROBABILITIES.items()}

_SPELT_OUT = [f"truepositive{s} falsepositive{s} falsenegative{s} truenegative{s}" for s in ("", "s")]
_IN_PROGRAMS = ["tps fps fns tns", "ntp nfp nfn ntn", "truepos falsepos falseneg trueneg", "vp fp fn vn"]
_FORECASTS = ["hits falsealarms misses correctnegatives", "hit falsealarm miss correctrejections"]
_TOTALS = dict.fromkeys(["n", "N", "T"], TOTAL)
_ITALIC = tuple(rf"\mathit{{{cell}}}" for cell in CELLS)


def _abcd(cells: str) -> Notation:
    letters = tuple(cells.split())
    marks, others = _cells(cells), _cells(cells.upper()) | _TOTALS | {"|U|": TOTAL}
    # Cells numbered by row and column from 1 are a, b, c, d too. Alone, n11 is of the n11 notation.
    marks |= {x + place: marks[y] for x in "nO" for y, place in zip("bcd", ("12", "21", "22"), strict=True)}
    return Notation(letters, letters, marks | {"O11": TP}, others | {"n11": TP})


def size_name(cells: int) -> str:
    """Of the set whose cells are these bits, from tp up."""
    return f"|{'+'.join(cell for i, cell in enumerate(CELLS) if cells >> i & 1)}|"


def _size(cells: int) -> Term:
    parts = tuple(cell for i, cell in enumerate(TABLE) if cells >> i & 1)
    return Term("add", parts) if parts[1:] else parts[0]


NOTATIONS = {
    "naish": Notation(tuple("mnop"), tuple("mnop"), _cells("m n o p") | {"M": M, "N": N, "T": TOTAL}, {}),
    "confusion": Notation(
        CELLS,
        _ITALIC,
        _cells("tp fp fn tn", *_SPELT_OUT, *_IN_PROGRAMS, *_FORECASTS) | RATES,
        _synonyms({"T total Total totalpopulation Totalpopulation": TOTAL, "Sn SN": TP / M})
        | {"P": M, "PP": HAS, "PN": LACKS, "FOR": FN / LACKS},
        any_case=True,
    ),
    "spectrum": Notation(
        ("ef", "ep", "nf", "np"),
        ("e_f", "e_p", "n_f", "n_p"),
        _cells("ef ep nf np", "aef aep anf anp", "ncf ncs nuf nus", "nef nep nnf nnp")
        | {"totalfailed": M, "totalpassed": N},
        {"T": TOTAL, "F": M, "P": N, "NS": N, "NC": HAS, "NU": LACKS},
        any_case=True,
    ),
    "abcd-fp": _abcd("a b c d"),
    "abcd-fn": _abcd("a c b d"),
    "n11": Notation(
        ("n11", "n10", "n01", "n00"),
        ("n_{11}", "n_{10}", "n_{01}", "n_{00}"),
        _cells("n11 n10 n01 n00", "f11 f10 f01 f00", "a11 a10 a01 a00", "m11 m10 m01 m00")
        | _cells("c11 c10 c01 c00", "ctt ctf cft cff", "ntt ntf nft nff")
        | {name: cell / TOTAL for name, cell in _cells("p11 p10 p01 p00").items()}
        | {
            letter + index.replace("+", dot): margin
            for index, margin in {"1+": HAS, "0+": LACKS, "+1": M, "+0": N}.items()
            for letter in "nf"
            for dot in "+."
        },
        _TOTALS,
        any_case=True,
    ),
    "probability": Notation(
        CELLS,  # a count is not a probability, so counts keep their usual names
        _ITALIC,
        _PROBABILITIES | _synonyms({"supp support": TP / TOTAL, "conf confidence": TP / HAS}),
        _TOTALS | _cells("tp fp fn tn"),
    ),
    "sets": Notation(
        CELLS,
        _ITALIC,
        {size_name(cells): _size(cells) for cells in range(1, 16)} | _synonyms({"J j": TP}),
        _synonyms({"a A": HAS, "b B": M, "c C": TP, "n N T P |U|": TOTAL}) | _cells("tp fp fn tn"),
    ),
}


def notation_named(name: str) -> Notation:
    if not isinstance(name, str) or name not in NOTATIONS:
        raise InputError(f"There is no notation {name!r}. Choose {either(list(NOTATIONS))}.")
    return NOTATIONS[name]


_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
GREEK = frozenset(
    f"{_LETTERS} phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()
)
IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")  # of a parameter or a measure
_GREEK_LETTER = r"\\(?:var)?([A-Za-z]+)|[^\x00-\x7f]"


def romanised(name: str) -> str:
    """A name with each Greek letter, whether a character or a LaTeX command, spelt out."""

    def spelt(match: re.Match[str]) -> str:
        if match[1]:
            return match[1] if match[1] in GREEK else match[0]
        words = unicodedata.name(match[0], "").replace("LAMDA", "LAMBDA").split()
        if words[:1] != ["GREEK"]:
            return match[0]
        return words[-1].capitalize() if "CAPITAL" in words else words[-1].lower()

    return name if name.isascii() and "\\" not in name else re.sub(_GREEK_LETTER, spelt, name)


def parameter(name: str) -> Term:
    """A parameter's variable. The $ keeps it apart from every cell and from the prover's variables."""
    plain = re.sub("[{}$]", "", romanised(unicodedata.normalize("NFKC", name.strip())))
    if not IDENTIFIER.fullmatch(plain):
        raise InputError(f"{name!r} cannot name a parameter. Use letters and digits, such as alpha or w1.")
    return var("$" + plain)
