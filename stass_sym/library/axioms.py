"""The axioms that reviewers ask about, as named sets of properties. docs/axioms.md gives their sources.

An axiom that compares tables of different domains has P for the one and builds the other from s, t and k.
"""

from __future__ import annotations

from ..kernel.terms import HALF, ZERO, M, N, Term, any_of, defined, equal, m, n, substitute
from ..logic.baseline import CONSTANT_MEAN
from ..logic.spaces import ONE_TABLE, THREE_SETS
from ..logic.statements import Property, Statement, f, same_sign
from ..logic.tables import D, P, Table, k, s, t
from .properties import CORE

_TP, _FP, _FN, _TN = P.cells.values()


def _core(id: str, words: str, *names: str) -> Property:
    return Property(id, words, tuple(statement for name in names for statement in CORE[name].statements))


def _renamed(id: str, name: str) -> Property:
    return _core(id, CORE[name].words, name)


_ZERO_AT_INDEPENDENCE = (
    "is 0 where the two sets are independent",
    (Statement(equal(f(P), 0), (equal(D, 0),)),),
)
_RISES_WITH_OVERLAP = (
    "rises with tp when the margins are fixed",
    (Statement(f(Table(M, N, m + k, n - k)) > f(P)),),
)
_FALLS_WITH_A_MARGIN = (
    "falls as either set grows when tp and the total are fixed",
    (Statement(f(P) > f(Table(M, N, m, n + k))), Statement(f(P) > f(Table(M + k, N - k, m, n)))),
)
_PRINCIPLES = (_ZERO_AT_INDEPENDENCE, _RISES_WITH_OVERLAP, _FALLS_WITH_A_MARGIN)
_ROWS_SCALED = Table(s * m + t * _FN, s * n + t * _TN, s * m, s * n)

_TAN = (
    *(Property(f"tan-p{i}", *principle) for i, principle in enumerate(_PRINCIPLES, 1)),
    _renamed("tan-o1", "commutative"),
    Property(
        "tan-o2",
        "scaling a row or a column keeps the value",
        (*CORE["absolute-general-scalable"].statements, Statement(equal(f(P), f(_ROWS_SCALED)))),
    ),
    _core(
        "tan-o3",
        "swapping the rows, or the columns, negates the value",
        "absolute-rotation-antisymmetric",
        "absolute-nm-antisymmetric",
    ),
    _renamed("tan-o3-prime", "inversion-invariant"),
    _renamed("tan-o4", "absolute-null-invariant"),
)

_EELLS_FITELSON = (
    _renamed("evidence-symmetry", "absolute-rotation-antisymmetric"),
    _renamed("hypothesis-symmetry", "absolute-nm-antisymmetric"),
    _renamed("commutativity-symmetry", "commutative"),
    _renamed("total-symmetry", "inversion-invariant"),
)

# Between them, these are all the tables of each kind.
_PERFECT, _WORST = Table(s, t, s, ZERO), Table(s, t, ZERO, t)  # fp = fn = 0, and tp = tn = 0
_ENTAILING = _PERFECT, Table(s + k, t, s, ZERO)  # fp = 0 < tp
_REFUTING = _WORST, Table(s, t + k, ZERO, t)  # tp = 0 < fp
_ERRORS, _AGREEMENTS = _FP + _FN, _TP + _TN

_EX1 = (
    "entailment scores strictly highest, and refutation strictly lowest",
    (
        *(Statement(f(top) > f(P), (any_of(n > 0, equal(m, 0)),)) for top in _ENTAILING),
        *(Statement(f(P) > f(bottom), (any_of(m > 0, equal(n, 0)),)) for bottom in _REFUTING),
    ),
)

_CRUPI = (
    Property("crupi-ex1", *_EX1),
    Property(
        "crupi-contraposition",
        "under confirmation, swapping tp and tn keeps the value",
        (Statement(equal(f(P), f(Table(_TN + _FN, m + n, _TN, n))), (D > 0,)),),
    ),
    Property(
        "crupi-commutativity",
        "under disconfirmation, swapping the two sets keeps the value",
        (Statement(CORE["commutative"].statements[0].conclusion, (D < 0,)),),
    ),
)

_MORE_TP, _MORE_TN = Table(M + k, N, m + k, n), Table(M, N + k, m, n)
_MORE_FP, _MORE_FN = Table(M, N + k, m, n + k), Table(M + k, N, m, n)

_GRECO = (
    Property(
        "greco-m",
        "never falls with tp or tn, never rises with fp or fn",
        (
            *(Statement(f(better) >= f(P)) for better in (_MORE_TP, _MORE_TN)),
            *(Statement(f(P) >= f(worse)) for worse in (_MORE_FP, _MORE_FN)),
        ),
    ),
    Property(
        "greco-l",
        "is maximal where fp = 0 < tp, and minimal where tp = 0 < fp",
        (
            *(Statement(f(top) >= f(P)) for top in _ENTAILING),
            *(Statement(f(P) >= f(bottom)) for bottom in _REFUTING),
        ),
    ),
    Property(
        "greco-weak-l",
        "is maximal where fp = fn = 0, and minimal where tp = tn = 0",
        (Statement(f(_PERFECT) >= f(P)), Statement(f(P) >= f(_WORST))),
    ),
    Property("greco-ex1", *_EX1),
    Property(
        "greco-weak-ex1",
        "fp = fn = 0 scores strictly highest, and tp = tn = 0 strictly lowest",
        (Statement(f(_PERFECT) > f(P), (_ERRORS > 0,)), Statement(f(P) > f(_WORST), (_AGREEMENTS > 0,))),
    ),
)


def _improves(better: Table, *hypotheses: Term) -> Statement:
    """From a table on which the attribute is neither always there nor always absent."""
    return Statement(f(better) > f(P), (m + n > 0, _FN + _TN > 0, *hypotheses))


# The table expected by chance when none of s + t cases has the attribute, and when k have.
_BY_CHANCE = Table(s, t, ZERO, ZERO), Table(s, t, s * k / (s + t), t * k / (s + t))

_GOSGENS = (
    Property(
        "maximal-agreement",
        "tables with fp = fn = 0 tie, and outscore all others",
        (Statement(same_sign(f(_PERFECT) - f(P), _ERRORS)),),
    ),
    Property(
        "minimal-agreement",
        "tables with tp = tn = 0 tie, and score below all others",
        (Statement(same_sign(f(P) - f(_WORST), _AGREEMENTS)),),
    ),
    Property(
        "strong-monotonicity",
        "rises when right cases are added or wrong ones removed",
        (
            *(_improves(better, _ERRORS > 0) for better in (_MORE_TP, _MORE_TN)),
            *(_improves(b, _AGREEMENTS > 0) for b in (Table(M, N - k, m, n - k), Table(M - k, N, m, n))),
        ),
    ),
    Property(
        "constant-baseline",
        "has one mean under random labelling, whatever the margins",
        (CONSTANT_MEAN,),
    ),
    Property(
        "approximate-constant-baseline",
        "has one value wherever the two sets are independent",
        tuple(Statement(equal(f(P), f(chance)), (equal(D, 0),)) for chance in _BY_CHANCE),
    ),
)

_XY, _YZ, _XZ = THREE_SETS.tables.values()

_METRIC = (
    Property(
        "zero-self-distance",
        "is 0 between a set and itself",
        (Statement(equal(f(P), 0), (equal(_FP, 0), equal(_FN, 0)), ONE_TABLE),),
    ),
    Property(
        "positive-distance",
        "is positive between different sets",
        (Statement(f(P) > 0, (_ERRORS > 0,), ONE_TABLE),),
    ),
    Property(
        "symmetric-distance",
        CORE["commutative"].words,
        (CORE["commutative"].statements[0]._replace(within=ONE_TABLE),),
    ),
    Property(
        "triangle-inequality",
        "the way through a third set is never shorter",
        (Statement(f(_XZ) <= f(_XY) + f(_YZ), (), THREE_SETS),),
    ),
)


def _of_distance(statement: Statement, root: bool = False) -> Statement:
    """The statement of 1 - f, or of its square root."""
    distances = {call: (1 - call) ** HALF if root else 1 - call for call in statement.calls}
    hypotheses = (*statement.hypotheses, *map(defined, distances.values() if root else ()))
    return statement._replace(conclusion=substitute(statement.conclusion, distances), hypotheses=hypotheses)


# A root has the signs and symmetry of what is under it. Asking those of 1 - f also rules out f > 1.
_SIGNS = tuple(_of_distance(axiom.statements[0]) for axiom in _METRIC[:3])
(_TRIANGLE,) = _METRIC[3].statements
DISTANCES = (
    Property("complement-metric", "1 - f is a metric", (*_SIGNS, _of_distance(_TRIANGLE))),
    Property(
        "root-complement-metric", "sqrt(1 - f) is a metric", (*_SIGNS, _of_distance(_TRIANGLE, root=True))
    ),
)

SETS: dict[str, tuple[Property, ...]] = {
    "core": tuple(CORE.values()),
    "tan": _TAN,
    "piatetsky-shapiro": tuple(Property(f"ps-p{i}", *entry) for i, entry in enumerate(_PRINCIPLES, 1)),
    "eells-fitelson": _EELLS_FITELSON,
    "crupi": _CRUPI,
    "greco": _GRECO,
    "gosgens": _GOSGENS,
    "metric": _METRIC,
}
NAMED = {entry.id: entry for entries in (*SETS.values(), DISTANCES) for entry in entries}
ON_ALL_TABLES = (*_METRIC, *DISTANCES)  # the properties that include one-class tables


def is_an_axiom(definition: Property) -> bool:
    return NAMED.get(definition.id) == definition and definition.id not in CORE


def takes_higher_as_better(definition: Property) -> bool:
    """Whether it is a named property of similarities that f and -f need not share."""
    is_directed = any(s.conclusion.op != "==" and not s.compares_rankings for s in definition.statements)
    return is_directed and NAMED.get(definition.id) == definition and definition not in ON_ALL_TABLES
