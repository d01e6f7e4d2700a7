"""m-weights, described."""

from __future__ import annotations

from ..analysis.weighing.domains import Scope, label
from ..analysis.weighing.weight import (
    CardinalityWeight,
    Enumeration,
    SetWeight,
    WeightOrder,
    signs,
    witness_of,
)
from ..engine.results import Result
from ..kernel.terms import TRUE, Rational
from .document import Block, Inline, Math, Nested, Paragraph, Styled, Symbol, Table
from .phrases import on_z3

RELATIONS = {
    "greater": "{} has greater set m-weight than {}",
    "less": "{} has less set m-weight than {}",
    "equal": "{} and {} have equal set m-weight",
    "incomparable": "{} and {} are incomparable in set m-weight",
    "unknown": "It is unknown how {} and {} compare in set m-weight",
}
AT_LEAST = Math(Symbol("⊒", r"\sqsupseteq"))


def domain_words(M: Rational, N: Rational) -> Math:
    return Math("M = ", M, Symbol(", ", r",\ "), "N = ", N)


def scope_words(scope: Scope) -> Inline:
    domain = "every domain" if scope.M is None or scope.N is None else domain_words(scope.M, scope.N)
    where: Inline = "" if scope.where is TRUE else [" where ", Math(scope.where, notation="naish")]
    return [f"on the {scope.over} points of ", domain, where]


def _left_out(count: int, who: str) -> list[Block]:
    points = "1 point is" if count == 1 else f"{count:,} points are"
    return [Paragraph(f"{points} left out, where {who} is undefined.")] if count else []


def _direction(direction: Result | Enumeration, heavier: str, lighter: str) -> Block:
    words: list[Inline] = [
        f"{heavier} ",
        AT_LEAST,
        f" {lighter}: ",
        Styled(direction.verdict, direction.verdict),
    ]
    if (witness := witness_of(direction)) is not None:
        p, q = (Math("(", m, ", ", n, ")") for m, n in witness.points)
        ways: dict[int, Inline] = {
            -1: [" puts ", p, " below ", q],
            0: [" ties ", p, " with ", q],
            1: [" puts ", p, " above ", q],
        }
        words += [
            ". At ",
            domain_words(witness.M, witness.N),
            [[", ", Math(v, " = ", witness.assignment[v])] for v in witness.claim.parameters],
            ", with points as ",
            Math("(m, n)"),
            f", {heavier}",
        ]
        by_heavier, by_lighter = signs(witness)
        words += [ways[by_heavier], f", while {lighter}", ways[by_lighter]]
    elif isinstance(direction, Enumeration):
        words.append(" by comparing every pair of points, not by the kernel")
    else:
        words.append(on_z3(direction.checked_by))
    return Paragraph([*words, "."])


def _order(order: WeightOrder) -> list[Block]:
    rows = [
        [
            " = ".join(map(label, group)),
            ", ".join(label(order.classes[j][0]) for k, j in order.covers if k == i),
        ]
        for i, group in enumerate(order.classes)
    ]
    return [
        Paragraph(["Set m-weight ", scope_words(order.scope), "."]),
        Table(["measure", "is just above"], rows, "lp"),
        *_left_out(order.left_out, "one of the measures"),
    ]


def describe(result: CardinalityWeight | SetWeight | WeightOrder) -> list[Block]:
    if isinstance(result, WeightOrder):
        return _order(result)
    if isinstance(result, CardinalityWeight):
        exactly: Inline = [" (", Math(result.weight), ")"] if result.weight.denominator > 1 else ""
        opening = f"{label(result.measure)} has cardinality m-weight {float(result):.4f}"
        sentence = Paragraph([opening, exactly, " ", scope_words(result.scope), f", by {result.distance}."])
        return [sentence, *_left_out(result.left_out, "it")]
    first, second = label(result.first), label(result.second)
    is_family = result.first.parameters or result.second.parameters
    family = "A direction is proved for all values of the parameters, or refuted for some."
    return [
        Paragraph([RELATIONS[result.relation].format(first, second), " ", scope_words(result.scope), "."]),
        *([Paragraph(family)] if is_family else []),
        Nested([_direction(result.at_least, first, second), _direction(result.at_most, second, first)]),
        *_left_out(result.left_out, "either"),
    ]
