"""The one grammar, for formulas, conditions and theorems, in text or LaTeX. Its terminals are `tokens`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedToken

from .faults import fault

Node = Tree | Token

_GRAMMAR = """
?start: list
?list: test | list COMMA test
?test: equivalence | equivalence IF either ELSE test -> choice | equivalence IF either -> implication
    | equivalence QUERY test COLON test -> ternary
?equivalence: either | either IFF either
?either: both | either OR both
?both: negated | both AND negated
?negated: comparison | NOT negated
?comparison: sum | comparison RELATION sum
?sum: product | sum SIGN product
// A lone name or bracket goes straight to a product, or else to its operand: that halves the reductions.
?product.2: signed | product TIMES signed | NAME | OPEN sum CLOSE -> bracket
?signed.1: run | SIGN signed | NAME | OPEN sum CLOSE -> bracket
?run: factor | run factor
?factor: postfix | postfix POWER exponent -> power | function factor -> call
?exponent: factor | SIGN exponent -> signed
?function: FUNCTION | function UNDER atom | function POWER atom
?postfix: atom | postfix BANG -> factorial | postfix DOT NAME -> member
?atom: NUMBER | NAME
    | APPLIED OPEN list CLOSE -> at
    | OPEN list CLOSE -> bracket
    | OPEN sum CLOSE -> bracket  // the usual list, seven reductions sooner: Lark shifts rather than reduces
    | OPEN sum OVER sum CLOSE -> over
    | FRACTION atom atom -> fraction
    | ROOT atom atom -> root
    | BEGIN rows END -> cases
?rows: row | rows ROW row
row: sum COLUMN list
%declare NUMBER NAME FUNCTION FRACTION ROOT OPEN CLOSE BEGIN END ROW COLUMN OVER
%declare COMMA IF ELSE OR AND NOT RELATION SIGN TIMES POWER UNDER BANG
%declare IFF DOT APPLIED QUERY COLON
"""
ENDS_VALUE = frozenset(["NUMBER", "NAME", "CLOSE", "BANG", "END"])
_CHAINS = ("list", "either", "both", "comparison", "sum", "product", "run", "rows", "function")


def _tree(rule: str, children: list[Node]) -> Tree:
    """Chains such as a + b - c come out flat."""
    rule, first = str(rule), children[0]  # Lark gives a token, which is slow to compare
    if rule in _CHAINS and isinstance(first, Tree) and first.data == rule:
        first.children += children[1:]
        return first
    return Tree(rule, children)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", tree_class=_tree)


def _complaint(token: Token | None, before: Token, expected: set[str], text: str) -> str:
    previous = text[before.start_pos : before.end_pos]
    if before.type == "DOT":
        return "A cell or a measure must follow the dot, as in A.tp."
    if before.type not in ENDS_VALUE and token is not before:
        return f"The formula is incomplete: a value must follow {previous}."
    if "COLUMN" in expected and token is not None and token.type in ("ROW", "END"):
        return r"This case has no condition. Write value & condition, or value & \text{otherwise}."
    if token is None:
        return "The formula is incomplete: a value is missing."
    if token.type in ("IF", "COLON"):
        return "Write a choice as x if condition else y."
    if token.type == "IFF":
        return "It is unclear what this joins. Put brackets around the inner if or iff."
    if token.type == "WHERE":
        return "Put where after the whole formula, outside all brackets."
    return "This cannot stand here. Remove it, or add what is missing before it."


def parse(tokens: list[Token], text: str) -> Node:
    """The tree of one or more tokens, which were cut from the text."""
    parser = _parser().parse_interactive()
    before = token = tokens[0]
    try:
        for token in tokens:
            parser.feed_token(token)
            before = token
        return parser.feed_eof(token)
    except UnexpectedToken as error:
        message = _complaint(None if error.token.type == "$END" else token, before, error.expected, text)
        raise fault(text, *span(token), message) from None


def outermost(stream: list[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets, with their places."""
    depth = 0
    for i, token in enumerate(stream):
        depth += (token.type in ("OPEN", "BEGIN")) - (token.type in ("CLOSE", "END"))
        if not depth:
            yield i, token


def span(node: Node) -> tuple[int, int]:
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = last.children[-1]
    return first.start_pos or 0, last.end_pos or 0


def rule(node: Node) -> str:
    return node.data if isinstance(node, Tree) else node.type


def parts(node: Node) -> list[Node]:
    return node.children if isinstance(node, Tree) else []


def items(node: Node) -> list[Node]:
    """What commas separate."""
    return parts(node)[::2] if rule(node) == "list" else [node]
