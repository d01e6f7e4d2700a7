"""A certificate, told as a proof. There is one method for each rule of the kernel.

The certificate is replayed, so each sentence speaks of the sequent that was checked. Changes of
variable are undone rather than told, and cases that close alike, or mirror each other, are told once.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from ..engine.verdict import Verdict
from ..kernel.calculus import comparisons
from ..kernel.normal import TooLarge, is_rational, rational_form
from ..kernel.rules import ON_WHOLE_NUMBERS, Sequent, Step, premises
from ..kernel.signs import difference
from ..kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    constant,
    defined,
    equal,
    is_integer,
    subterms,
    unequal,
)
from ..logic.claims import frame
from ..logic.statements import has_calls
from ..logic.tables import P, Q, Table
from .derivation_evident import Leaf
from .derivation_forced import clash, forced, zeros
from .derivation_mirror import is_symmetric, mirrored
from .derivation_signs import equation
from .derivation_substitution import BOOKKEEPING, Substitution, steps
from .derivation_view import View, known_at
from .document import (
    Block,
    Inline,
    Math,
    Nested,
    Paragraph,
    Role,
    Styled,
    Symbol,
    chain,
    listed,
    run_on,
    separated,
)
from .statements import StatementPrinter, has_branches, is_held, is_linear, measure_name, printer_of, relation
from .terminal import plain

_PHI = Symbol("phi", r"\varphi")
_END = Paragraph(Role("end"))


class Place(NamedTuple):
    """Where the telling has got to."""

    claim: Sequent
    substitution: Substitution
    label: Term  # the goal, as the reader knows it
    said: frozenset = frozenset()  # the equations that the reader has been given
    lead: Inline = "We have"
    name: Math | None = None  # of the goal's left side, if it is a derivative
    symmetric: bool = False  # exchanging the two points leaves the claim, and the case in hand, as they are


class Case(NamedTuple):
    conditions: tuple[Term, ...]  # any one of them
    body: list[Any]  # blocks, and lists of cases


class Lemma(NamedTuple):
    """A claim about any two tables of a domain, which a paper sets apart for several proofs to cite."""

    label: str
    statement: Inline
    proof: list[Block]


class _Whole(tuple):
    """Bounds that hold because counts are integers, gathered for one sentence."""


def _essence(condition: Term) -> frozenset:
    """What equations that say the same have in common."""
    try:
        polynomial = condition.op == "==" and is_rational(condition)
        return (
            frozenset(f for f, k in rational_form(difference(condition)).powers if k > 0)
            if polynomial
            else frozenset()
        )
    except TooLarge:
        return frozenset()


def _both(outer: Term, inner: Term) -> Term:
    """The conjunction, with comparisons of the same two terms made one."""
    parts = list(conjuncts(inner))
    for i, part in enumerate(parts if outer.op in SIGNS else ()):
        if part.op in SIGNS and part.args == outer.args:
            signs = tuple(sign for sign in SIGNS[part.op] if sign in SIGNS[outer.op])
            parts[i] = Term(next((op for op in SIGNS if SIGNS[op] == signs), part.op), part.args)
            return all_of(*parts)
        if part.op in SIGNS and part.op[0] == outer.op[0] in "<>" and part.args[0] is outer.args[0]:
            margin = constant(part.args[1] - outer.args[1]) or 0
            if margin > 0 if outer.op[0] == ">" else margin < 0:
                return inner
    return all_of(outer, inner)


def _is_direct(proof: Step) -> bool:
    """Whether it is told in one line of algebra, which needs no announcing."""
    return all(step.rule in (*BOOKKEEPING, "evident") for step in steps(proof))


class ProofWriter:
    def __init__(
        self, printer: StatementPrinter, lemmas: set[Sequent], apart: dict[str, Lemma] | None
    ) -> None:
        self.printer, self.lemmas, self.apart = printer, lemmas, apart
        self.has_mirrored = False

    def tell(self, at: Place, step: Step) -> list[Any]:
        left = () if step.rule in ("solver", "evident") else premises(at.claim, step.rule, step.terms)
        return getattr(self, step.rule)(at, step, *left)

    def _claim(self, at: Place) -> Inline:
        if at.name is None:
            return self.printer.condition(at.label)
        return Math(at.name, relation(at.claim.goal.op), "0")

    def evident(self, at: Place, _: Step) -> list[Any]:
        leaf = Leaf(at.claim, at.substitution, self.printer)
        try:
            if not leaf.context.faces:
                return clash(at.claim, at.substitution, self.printer)
            unsaid = [x for x in zeros(at.claim) if _essence(at.substitution.back(x)) not in at.said]
            told = forced(at.claim, at.substitution, self.printer, unsaid)
            lead = "Then" if told else at.lead
            if at.name is not None:
                return told + leaf.signed(lead, at.name, difference(at.claim.goal))
            return told + leaf.goal(at.label, lead)
        except TooLarge:
            return [
                Paragraph("The claim follows from the signs of its factors, which are too long to print.")
            ]

    def solver(self, at: Place, _: Step) -> list[Any]:
        return [
            Paragraph(
                [
                    Styled("emphasis", "This step rests on z3."),
                    " The solver reports that there is no exception to the claim (",
                    self._claim(at),
                    "); it gives no argument that could be checked or printed.",
                ]
            )
        ]

    def each(self, at: Place, step: Step, *parts: Sequent) -> list[Any]:
        labels = conjuncts(at.label)
        if len(labels) != len(parts):
            labels = tuple(at.substitution.fact(part.goal, self.printer) for part in parts)
        told: list[Any] = []
        for part, label, proof in zip(parts, labels, step.proofs, strict=True):
            if _is_direct(proof) and label.op in SIGNS:
                told += self.tell(
                    at._replace(claim=part, label=label, lead="Next," if told else "First,"), proof
                )
                continue
            told.append(
                Paragraph(
                    ["Next," if told else "First,", " we show that ", self.printer.condition(label), "."]
                )
            )
            told += self.tell(at._replace(claim=part, label=label, lead="We have"), proof)
        return told

    def cases(self, at: Place, step: Step, *parts: Sequent) -> list[Any]:
        found: list[Case] = []
        excluded: list[Term] = []
        treated: list[Term] = []
        symmetric, has_mirrored = at.symmetric and at.label is self.printer.statement.conclusion, False
        alternatives: Any = step.terms[0]
        if is_held(alternatives[0]) and all(proof.rule == "evident" for proof in step.proofs):
            return [Paragraph([at.lead, " ", self._claim(at), "."])]
        for alternative, part, proof in zip(alternatives, parts, step.proofs, strict=True):
            condition = TRUE
            with suppress(TooLarge):
                condition = View(at.claim, at.substitution, self.printer).condition(alternative)
            if self._cannot_arise(part, proof):
                excluded += [] if condition in (TRUE, FALSE) else [condition]
                continue
            if condition in (TRUE, FALSE):
                condition = at.substitution.fact(alternative, self.printer)
            if symmetric and any(mirrored(condition, other) for other in treated):
                self.has_mirrored = has_mirrored = True
                continue
            treated.append(condition)
            said = at.said | {_essence(condition), _essence(at.substitution.back(alternative))}
            there = at._replace(claim=part, said=said, symmetric=symmetric and mirrored(condition, condition))
            body = self.tell(there._replace(lead="Then"), proof)
            if len(body) == 1 and isinstance(body[0], list):
                inner = [
                    Case(tuple(_both(condition, c) for c in case.conditions), case.body) for case in body[0]
                ]
            else:
                inner = [Case((condition,), body)]
            for case in inner:
                same = next((i for i, other in enumerate(found) if other.body == case.body), None)
                if same is None:
                    found.append(case)
                else:
                    found[same] = Case(found[same].conditions + case.conditions, case.body)
        if not found:
            return [Paragraph("The assumptions cannot all hold.")]
        if (len(found) > 1 or has_mirrored) and excluded:
            others = self.printer.condition(any_of(*excluded), "deny")
            return [Paragraph(["The assumptions rule out ", others, "."]), found]
        if len(found) > 1 or has_mirrored:
            return [found]
        if len(found[0].conditions) >= len(parts):
            return self.tell_again(found[0].body, at.lead)
        either = self.printer.condition(any_of(*found[0].conditions))
        return [Paragraph(["The assumptions force ", either, "."]), *found[0].body]

    def tell_again(self, body: list[Any], lead: Inline) -> list[Any]:
        """The body of a case, which turned out to serve for all."""
        first = body[0]
        if isinstance(first, Paragraph) and isinstance(first.content, list) and first.content[0] == "Then":
            return [Paragraph([lead, *first.content[1:]]), *body[1:]]
        return [Paragraph(lead), *body[1:]] if first == Paragraph("Then") else body

    def _cannot_arise(self, claim: Sequent, proof: Step) -> bool:
        """Whether the proof only shows that the hypotheses clash."""
        if proof.rule == "evident":
            return not known_at(claim).faces
        if proof.rule not in (*BOOKKEEPING, "cases"):
            return False
        left = premises(claim, proof.rule, proof.terms)
        return all(map(self._cannot_arise, left, proof.proofs))

    def have(self, at: Place, step: Step, first: Sequent, then: Sequent) -> list[Any]:
        if first.goal is at.claim.goal:  # the same claim, from fewer hypotheses
            return self.tell(at._replace(claim=first), step.proofs[0])
        label = at.substitution.fact(first.goal, self.printer)
        goes_without_saying = not has_calls(label) and self.printer.tidy(label) is TRUE
        if goes_without_saying:
            return self.tell(at._replace(claim=then), step.proofs[1])
        told = self.tell(at._replace(claim=first, label=label, name=None), step.proofs[0])
        if first.goal is FALSE or label is at.label and step.proofs[1].rule == "evident":
            return told
        if step.proofs[0].rule != "slope" and not _is_direct(step.proofs[0]):  # those state it themselves
            told = [
                Paragraph(["We show that ", self.printer.condition(label), "."]),
                Nested(_numbered(self.printer, told)),
            ]
        return told + self.tell(at._replace(claim=then, lead="Hence"), step.proofs[1])

    def note(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        """The writing is shown where a sign is read off it."""
        return self.tell(at._replace(claim=then), step.proofs[0])

    def let(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        terms: Any = step.terms
        return self.tell(at._replace(claim=then, substitution=at.substitution.let(*terms)), step.proofs[0])

    def hold(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        terms: Any = step.terms
        return self.tell(at._replace(claim=then, substitution=at.substitution.held(terms[0])), step.proofs[0])

    def put(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        old, new = step.terms  # type: Any, Any
        after = at._replace(claim=then, substitution=at.substitution.replaced(old, new))
        fact = equal(at.substitution.back(old), at.substitution.back(new))
        if then.goal is at.claim.goal or equal(old, new) in at.claim.hypotheses and old.op != "var":
            return self.tell(after, step.proofs[0])
        if old.op == "var":
            tidy = self.printer.tidy(fact)
            is_said = not at.said.isdisjoint({_essence(fact), _essence(tidy)} - {frozenset()})
            is_solved = any(c.op == "==" and c.args[0] is old for c in at.substitution.claim.assumptions)
            value = self.printer.tidy(fact.args[1])
            if is_said and not (is_solved or old in at.substitution.behind or is_linear(value)):
                solved = equation("By assumption,", self.printer.math(equal(old, value)))
                return solved + self.tell(after._replace(lead="So"), step.proofs[0])
            if tidy is TRUE or is_said:
                return self.tell(after, step.proofs[0])
            fact = tidy if old in at.substitution.behind else equal(old, value)
        else:
            left, right = at.substitution.fact(equal(old, new), self.printer).args
            fact = equal(fact.args[0] if left is right else left, right)
        told = forced(at.claim, at.substitution, self.printer, [equal(old, new)], fact)
        return told + self.tell(after._replace(lead="So", said=at.said | {_essence(fact)}), step.proofs[0])

    def whole(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        bounds = [self.printer.math(at.substitution.plain(step.terms[0], self.printer) >= 1)]  # type: ignore[arg-type]
        told = self.tell(at._replace(claim=then, lead="Now"), step.proofs[0])
        if isinstance(told[0], _Whole):
            bounds += told.pop(0)
        return [_Whole(bounds), *told]

    def sine(self, at: Place, step: Step, then: Sequent) -> list[Any]:
        term = at.substitution.plain(step.terms[0], self.printer)  # type: ignore[arg-type]
        words: Inline = [
            "As ",
            self.printer.math(term),
            " is an integer, ",
            self.printer.math(is_integer(term)),
            ".",
        ]
        return [Paragraph(words), *self.tell(at._replace(claim=then, lead="Now"), step.proofs[0])]

    def _general(self, at: Place, claim: Sequent, bound: tuple[Term, ...]) -> tuple[Place, list[Any]]:
        """The start of a claim about any values of some variables, and words for other new ones in it."""
        kept = [v for v in at.substitution.new_variables(claim.goal, *claim.hypotheses) if v not in bound]
        named = [v for v in kept if v.value not in ("fn", "tn")]  # the cells need no introduction
        meanings = [
            self.printer.condition(equal(v, self.printer.tidy(at.substitution.behind[v])), "define")
            for v in named
        ]
        told = [Paragraph(["Write ", listed(meanings), "."])] if named else []
        return Place(claim, Substitution.of(at.substitution.claim), claim.goal, at.said), told

    def _region(self, conditions: tuple[Term, ...], known: set[Term]) -> Term:
        """The conditions that do not go without saying."""
        return all_of(*(self.printer.tidy(c) for c in conditions if c not in known))

    def lemma(self, at: Place, step: Step, general: Sequent, then: Sequent) -> list[Any]:
        variables, given, fact, *instances = step.terms  # type: Any, Any, Any, Any
        if not variables:
            return self.have(at, step, general, then)
        start, told = self._general(at, general, variables)
        source, proof = at.substitution.claim, step.proofs[0]
        start = start._replace(label=start.substitution.fact(fact, self.printer))
        on_tables, of_any_domain = set(variables) <= {*P, *Q}, variables[:4] == P
        such = "such " * (all_of(source.condition, source.given) is not TRUE)
        if any(part.rule in ON_WHOLE_NUMBERS for part in steps(proof)):
            such = such or ("whole " if P.m in general.whole else "such ")
        if of_any_domain:  # what is assumed of the tables in hand is then a condition of the lemma
            bound = (table.put_in(source.condition) for table in (P, Q))
            known = set(conjuncts(all_of(*frame(source.statement), source.ranges, *bound, defined(fact))))
        else:
            known = {h for h in at.claim.hypotheses if on_tables or h.free.isdisjoint(variables)}
        region = self._region(given, known)
        standing = at.substitution.back(all_of(*(c for c in given if c in known)))
        bounds: Inline = "" if region is TRUE else self.printer.condition(region, "mention")
        where: Inline = ["for ", bounds] if bounds else "in general"
        if on_tables and Q.m not in variables:
            where = [f"at every {such}table", [" with ", bounds] if bounds else ""]
        elif of_any_domain:
            where = [f"for any two {such}tables of one domain", [" with ", bounds] if bounds else ""]
        opened = Role("claim", all_of(standing, region, defined(fact)))
        statement: Inline = [opened, self.printer.condition(start.label), " ", where, "."]
        start = start._replace(said=frozenset(map(_essence, conjuncts(all_of(standing, region)))))
        rest = at._replace(claim=then, lead="Hence" if on_tables else "Now")
        if fact.op == "==" and not told and len(chain(*map(self.printer.math, start.label.args)).parts) == 1:
            return self.tell(rest, step.proofs[1])  # both sides print alike, so there is nothing to say
        if of_any_domain and self.apart is not None and not told and such != "such ":
            cited = self._cited(start, proof, statement)
            return self.tell(
                rest._replace(lead=["By Lemma ", cited, self._at(at, instances), ","]), step.proofs[1]
            )
        if general in self.lemmas:
            told.append(Paragraph(["As shown above, ", statement]))
        elif _is_direct(proof) and fact.op in SIGNS and on_tables and region is TRUE:
            told += [Paragraph(opened), *self.tell(start._replace(lead=f"At every {such}table,"), proof)]
        else:
            body = self.tell(start, proof)
            told.append(
                Paragraph(["We also show that " if at.lead == "Hence" else "We first show that ", statement])
            )
            told += body if _is_direct(proof) else [Nested(_numbered(self.printer, body))]
        told.append(_END)
        self.lemmas.add(general)
        if not all(tuple(values) in (variables, tuple(Q[4 - len(values) :])) for values in instances):
            told.append(Paragraph(Role("mention", TRUE, self._uses(at, variables, instances))))
        return told + self.tell(rest, step.proofs[1])

    def _cited(self, start: Place, proof: Step, statement: Inline) -> Styled:
        assert self.apart is not None
        if (key := plain(statement)) not in self.apart:
            body = _numbered(self.printer, ProofWriter(self.printer, set(), None).tell(start, proof))
            self.apart[key] = Lemma(f"lem:{len(self.apart) + 1}", ["We have ", statement], body)
        return Styled("ref", self.apart[key].label)

    def _at(self, at: Place, instances: list[tuple[Term, ...]]) -> str:
        """Which of the statement's tables a lemma on two tables is used at."""
        own = [Table(*map(at.substitution.back, values[:4])) in (P, Q) for values in instances]
        places = ["at the two points"] * any(own) + ["at their images"] * (not all(own))
        return " " + " and ".join(places)

    def _uses(self, at: Place, variables: tuple[Term, ...], instances: list[tuple[Term, ...]]) -> Inline:
        if variables[:4] == P:
            tables = [
                [
                    Table(*map(at.substitution.back, (*values[:2], *values[i : i + 2])))
                    for i in range(2, len(values), 2)
                ]
                for values in instances
            ]
            uses = [listed(map(self.printer.table, group)) for group in tables]
            return ["We apply this to ", separated(uses, ", and to ") if variables[4:] else listed(uses), "."]
        uses = [
            listed(
                self.printer.math(x, " = ", at.substitution.plain(y, self.printer))
                for x, y in zip(variables, values, strict=True)
            )
            for values in instances
        ]
        return ["We use this with ", listed(uses, "and with"), "."]

    def slope(self, at: Place, step: Step, ends: Sequent, between: Sequent, sign: Sequent) -> list[Any]:
        terms: Any = step.terms
        h, variables, speeds, start, end, _, _, within, generic = terms
        printer = self.printer
        place, told = self._general(at, sign, variables)
        on_tables = variables == tuple(P)
        source = at.substitution.claim
        name: Any = _PHI
        if on_tables and h in source.formulas:
            name = measure_name(source.statement.names[source.formulas.index(h)])
        if name is _PHI:
            meaning = printer.math(name, " = ", place.substitution.fact(h > 0, self.printer).args[0])
            told += equation("Let", meaning)
        along = apply("slope", h, *variables, *speeds)
        slope = Math(along, names={along: printer.slope(name, variables, speeds)})
        region = self._region(within, set(frame(printer.statement)))
        moving = {x for x, c in zip(variables, speeds, strict=True) if c is not ZERO}
        kinks = any(t.op in ("if", "abs", "min", "max") and t.free & moving for t in subterms(h))
        aside: list[Inline] = ["the points where branches meet"] * kinks
        aside += [["isolated zeros of ", printer.math(printer.tidy(e))] for e in generic]
        supposed: list[Inline] = [printer.condition(c, "mention") for c in _ranges(conjuncts(region))]
        supposed += [] if printer.tidy(defined(h)) is TRUE else [[Math(name), " is defined"]]
        opened = Role("claim", all_of(region, defined(h), *(unequal(e, 0) for e in generic)))
        lead: Inline = [
            opened,
            ["Where ", listed(supposed)] if supposed else "Everywhere",
            [", apart from ", listed(aside)] if aside else "",
            ",",
        ]
        said = frozenset(map(_essence, conjuncts(region)))
        body = self.tell(place._replace(lead=lead, name=slope, said=said), step.proofs[2])
        if not _starts_with(body, opened):
            first: Inline = ["Suppose that ", listed(supposed)] if supposed else "Take any point"
            body = [
                Paragraph([opened, first, [", and leave aside ", listed(aside)] if aside else "", "."]),
                *body,
            ]
        told += [*body, _END]

        def point(values: tuple[Term, ...]) -> Math:
            own = [at.substitution.back(x) for x in values]
            if on_tables:
                return printer.table(Table(*own))
            return printer.math(*own) if len(own) == 1 else printer.math("(", *separated(own, ", "), ")")

        words: list[Inline] = [
            "That region contains" if supposed else "Consider",
            " the open segment from ",
        ]
        words += [
            point(start),
            " to ",
            point(end),
            ", but for those points" * bool(aside and supposed),
            ". ",
            self._continuous(Math(name), h, moving),
        ]
        if any(part.rule == "solver" for proof in step.proofs[:2] for part in steps(proof)):
            words += [" ", Styled("emphasis", "This rests on z3.")]
        return [*told, Paragraph([*words, " By the mean value theorem, ", printer.condition(at.label), "."])]

    def _continuous(self, name: Math, h: Term, moving: set[Term]) -> Inline:
        """Why the function is continuous on the segment. The kernel has checked each part of the reason."""
        words: list[Inline] = ["On the closed segment ", name, " is continuous, "]
        if not has_branches(h):
            kind = "a rational function with no pole there"
            words += [
                "being ",
                kind if is_rational(h) else "defined there and built from continuous functions",
            ]
        else:
            words += ["as each branch is built from continuous functions"]
            guards = [
                c for t in subterms(h) if t.op == "if" for c in comparisons(t.args[0]) if c.free & moving
            ]
            seams = [
                x for x in dict.fromkeys(self.printer.tidy(equal(*c.args)) for c in guards) if x is not FALSE
            ]
            met = self.printer.condition(any_of(*seams), "mention")
            words += [" and they agree wherever it crosses ", met] if seams else []
        if any(t.op == "xlogy" and t.free & moving for t in subterms(h)):
            words += [" (", Math(Symbol("x log x", r"x \log x")), " tends to 0 with ", Math("x"), ")"]
        return [*words, "."]


def _ranges(conditions: tuple[Term, ...]) -> list[Term]:
    """x > 0 and x < b as 0 < x < b."""
    above = {c.args[0]: c for c in conditions if c.op == "<"}
    paired = {
        c: above[c.args[0]] for c in conditions if c.op == ">" and c.args[1] is ZERO and c.args[0] in above
    }
    return [
        all_of(ZERO < c.args[0], paired[c]) if c in paired else c
        for c in conditions
        if c not in paired.values()
    ]


def _starts_with(told: list[Any], words: Inline) -> bool:
    content = told[0].content if isinstance(told[0], Paragraph) else None
    while isinstance(content, list) and content is not words and content:
        content = content[0]
    return content is words


def _numbered(printer: StatementPrinter, told: list[Any], prefix: str = "") -> list[Block]:
    """The blocks, with each list of cases set out."""
    blocks: list[Block] = []
    number = 0
    for item in told:
        if isinstance(item, _Whole):
            item = Paragraph(["Since a positive integer is at least 1, ", listed(item), "."])
        for case in item if isinstance(item, list) else ():
            number += 1
            either = Role(
                "assume",
                any_of(*case.conditions),
                separated(map(printer.condition, case.conditions), "; or "),
            )
            title = Paragraph([Styled("emphasis", f"Case {prefix}{number}:"), " ", either, "."])
            blocks.append(Nested(run_on([title, *_numbered(printer, case.body, f"{prefix}{number}.")])))
        blocks += [] if isinstance(item, list) else [item]
    return run_on(blocks)


def derivation(
    outcome: Verdict, notation: str, lemmas: set[Sequent] | None = None, apart: dict[str, Lemma] | None = None
) -> list[Block]:
    """The proof of a claim, in prose.

    `lemmas` gathers those that the reader has seen proved. With `apart`, lemmas on two tables are put there
    and cited.
    """
    assert outcome.proof is not None and outcome.scope is not None
    claim = outcome.claim
    printer = printer_of(claim, notation)
    said = frozenset(
        map(_essence, (*claim.statement.hypotheses, *conjuncts(all_of(claim.condition, claim.given))))
    )
    start = Place(claim.sequent(outcome.scope), Substitution.of(claim), claim.statement.conclusion, said)
    telling = ProofWriter(printer, set() if lemmas is None else lemmas, apart)
    told = telling.tell(start._replace(symmetric=is_symmetric(claim)), outcome.proof)
    told += [Paragraph("The other cases follow on exchanging the two points.")] * telling.has_mirrored
    if outcome.vacuous and (needs := printer.tidy(all_of(*map(defined, claim.values.values())))) not in (
        TRUE,
        FALSE,
    ):
        told.insert(
            0, Paragraph(["The values are defined only if ", printer.condition(needs, "mention"), "."])
        )
    return _numbered(printer, told)
