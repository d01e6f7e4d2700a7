"""The `lemma` rule: a fact about any values of some variables, its proof, and its uses."""

from __future__ import annotations

from typing import Any

from ...kernel.normal import is_rational
from ...kernel.rules import ON_WHOLE_NUMBERS, Sequent, Step
from ...kernel.terms import SIGNS, TRUE, Term, all_of, conjuncts, defined
from ...logic.claims import frame
from ...logic.statements import Statement
from ...logic.tables import P, Q, Table
from ..document import Inline, Nested, Paragraph, Role, chain, listed, separated
from ..statements import printer_of
from .known import cited
from .place import END, Fact, Place, essence, is_direct, numbered
from .substitution import steps


def lemma(at: Place, step: Step, general: Sequent, then: Sequent) -> list[Any]:
    variables, given, fact, *instances = step.terms  # type: Any, Any, Any, Any
    printer, source, (proof, rest) = at.printer, at.substitution.claim, step.proofs
    start, told = at.general(general, variables)
    label = start.substitution.fact(fact, printer)
    on_tables, of_any_domain = set(variables) <= {*P, *Q}, variables[:4] == P
    is_real = not any(part.rule in ON_WHOLE_NUMBERS for part in steps(proof))
    such = "such " * (all_of(source.condition, source.given) is not TRUE)
    such = such or ("" if is_real else "whole " if P.m in general.whole else "such ")
    if of_any_domain:  # what is assumed of the tables in hand is then a condition of the lemma
        bound = (table.put_in(source.condition) for table in (P, Q))
        known = set(conjuncts(all_of(*frame(source.statement), source.ranges, *bound, defined(fact))))
    else:
        known = {h for h in at.claim.hypotheses if on_tables or h.free.isdisjoint(variables)}
    region = all_of(*(printer.tidy(c) for c in given if c not in known))
    standing = at.substitution.back(all_of(*(c for c in given if c in known)))
    bounds: Inline = "" if region is TRUE else printer.condition(region, "mention")
    where: Inline = ["for ", bounds] if bounds else "in general"
    if on_tables and Q.m not in variables:
        where = [f"at every {such}table", [" with ", bounds] if bounds else ""]
    elif of_any_domain:
        where = [f"for any two {such}points of one domain", [" with ", bounds] if bounds else ""]
    opened = Role("claim", all_of(standing, region, defined(fact)))
    statement: Inline = [opened, printer.condition(label), " ", where, "."]
    start = start._replace(label=label, said=frozenset(map(essence, conjuncts(all_of(standing, region)))))
    after = at._replace(claim=then, lead="Hence" if on_tables else "Now")
    if fact.op == "==" and not told and len(chain(*map(printer.math, label.args)).parts) == 1:
        return after.tell(rest)  # both sides print alike, so there is nothing to say
    if is_direct(proof) and all(c.op == "!=" and is_rational(c) for c in conjuncts(fact)):
        return at.tell(rest, claim=then)  # a later formula has no pole, as its denominator will show
    if of_any_domain and at.shown.in_paper and not told and such != "such ":
        if (earlier := cited(start, label)) is None:
            proved = source._replace(statement=Statement(label, conjuncts(region)))
            words = printer_of(proved, printer.notation).stated("real" if is_real else "whole", brief=True)
            stated: Inline = [opened, Role("mention", TRUE, words), Role("assert", label)]
            name = at.shown.lemma(stated, lambda: numbered(printer, start.tell(proof)))
            at.shown.facts.append(earlier := Fact(proved, is_real, name))
        own = [Table(*map(at.substitution.back, values[:4])) in (P, Q) for values in instances]
        places = ["at the two points"] * any(own) + ["at their images"] * (not all(own))
        return after.tell(rest, lead=["By ", earlier.name, " ", listed(places), ","])
    if not at.shown.is_new(general):
        told.append(Paragraph(["As shown above, ", statement]))
    elif is_direct(proof) and fact.op in SIGNS and on_tables and region is TRUE:
        told += [Paragraph(opened), *start.tell(proof, lead=f"At every {such}table,")]
    else:
        body = start.tell(proof)
        told.append(Paragraph([f"We {'also' if at.lead == 'Hence' else 'first'} show that ", statement]))
        told += body if is_direct(proof) else [Nested(numbered(printer, body))]
    told.append(END)
    if not all(tuple(values) in (variables, tuple(Q[4 - len(values) :])) for values in instances):
        told.append(Paragraph(Role("mention", TRUE, _uses(at, variables, instances))))
    return told + after.tell(rest)


def _uses(at: Place, variables: tuple[Term, ...], instances: list[tuple[Term, ...]]) -> Inline:
    printer, uses = at.printer, []
    for values in instances:
        if variables[:4] == P:
            points = (values[i : i + 2] for i in range(2, len(values), 2))
            tables = (Table(*map(at.substitution.back, (*values[:2], *point))) for point in points)
            uses.append(listed(map(printer.table, tables)))
        else:
            pairs = zip(variables, values, strict=True)
            uses.append(listed(printer.math(x, " = ", at.substitution.plain(y, printer)) for x, y in pairs))
    if variables[:4] != P:
        return ["We use this with ", separated(uses, ", and with "), "."]
    return ["We apply this to ", separated(uses, ", and to ") if variables[4:] else listed(uses), "."]
