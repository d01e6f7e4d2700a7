"""One certificate as two Coq files: theorems to read, and proofs that nobody need read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..certificate.verification import REJECTED, Checked, Evidence, VerifiedFile
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from .printing import Data, comment
from .proofs import listed
from .replay import proof_of, refutation_of
from .statements import Glossary, Stated
from .terms import Unexportable

IMPORTS = "From Stass Require Import Signs Algebra Checker Functions Laws Slope."
ON_MATRICES = (
    "Ci_j counts the cases of class i that are predicted as j. Where f treats all classes alike, a property"
    " that names some classes is stated for the first ones alone. That f does so is not checked by Coq."
)


class Argument(NamedTuple):
    """One statement, and the checker's evidence for it or against it."""

    stated: Stated
    evidence: tuple[Term, ...]
    refutes: bool

    @property
    def data(self) -> tuple[Term, ...]:
        stated = self.stated
        return (
            listed(map(stated.meaning, stated.hypotheses)),
            stated.meaning(stated.conclusion),
            *self.evidence,
        )


class Export(NamedTuple):
    """What becomes of one claim of a certificate."""

    checked: Checked
    theorem: str | None = None
    arguments: tuple[Argument, ...] = ()
    reason: str | None = None  # why it has no theorem


def _argument(evidence: Evidence, notation: str | None, glossary: Glossary, mark: str) -> Argument:
    stated = Stated(evidence.claim, evidence.over, notation, glossary, mark)
    if isinstance(evidence.shown_by, Theorem):
        return Argument(stated, (proof_of(stated, evidence.shown_by),), False)
    return Argument(stated, refutation_of(stated, evidence.shown_by), True)


def _export(checked: Checked, notation: str | None, glossary: Glossary, place: int) -> Export:
    if checked.status == REJECTED:
        return Export(checked, reason=f"the kernel rejects it: {checked.reason}")
    if not checked.evidence:
        return Export(
            checked, reason=checked.reason or "it is about every number of classes, or every measure"
        )
    mark = "_negated" * checked.claim.startswith("negation")
    try:
        arguments = tuple(_argument(one, notation, glossary, mark) for one in checked.evidence)
    except Unexportable as error:
        return Export(checked, reason=str(error))
    except (Rejected, TooLarge, Undecided, RecursionError):
        return Export(checked, reason="it is past the exporter's limits")
    name = checked.property if re.fullmatch(r"[\w-]+", checked.property) else "statement"
    name = f"{'not_' * arguments[0].refutes}{name}{mark}{'_if' * ('holds ' in checked.claim)}"
    return Export(checked, glossary.names.of(place, name), arguments)


class Module:
    """One certificate's claims, made ready for Coq."""

    def __init__(self, file: VerifiedFile, name: str) -> None:
        self.file, self.name, self.glossary = file, name, Glossary()
        notation = file.measure.notation if file.measure else None
        self.exports = [_export(checked, notation, self.glossary, i) for i, checked in enumerate(file.claims)]

    def sources(self, exports: Iterable[Export] | None = None) -> dict[str, str]:
        """Its two files, for all its claims or for some."""
        exports = list(self.exports if exports is None else exports)
        return {
            f"proofs/{self.name}.v": self._proofs(exports),
            f"theorems/{self.name}.v": self._theorems(exports),
        }

    def _theorems(self, exports: list[Export]) -> str:
        measure = self.file.measure
        about = f"f = {measure.to_dict()['formula']}" if measure else "Claims"
        blocks = [
            comment(
                f"{about}. Written by stass_sym. Only this file and library/Vocabulary.v need to be read."
            ),
            f"From Stass Require Import Vocabulary.\nFrom Proofs Require {self.name}.",
        ]
        stated = [argument.stated for export in exports for argument in export.arguments]
        blocks += [comment(ON_MATRICES)] * any(x.claim.statement.space.kind == "counts" for x in stated)
        calls = {call.op[1:] for one in stated for call in one.bodies}
        names = sorted(self.glossary.definitions, key=lambda name: name.startswith("defined"))
        blocks += [self.glossary.definition(name) for name in names if name in calls]
        for checked, theorem, arguments, reason in exports:
            words = f"{checked.property}: {checked.claim}"
            if theorem is None:
                blocks.append(comment(f"{words}. Not exported: {reason}."))
                continue
            texts = [argument.stated.text() for argument in arguments]
            text = (
                "~ " * arguments[0].refutes + texts[0]
                if len(texts) == 1
                else " /\\\n  ".join(f"({one})" for one in texts)
            )
            proof = f"Proof. exact Proofs.{self.name}.proof_of_{theorem}. Qed."
            blocks.append(f"{comment(words)}\nTheorem {theorem} : {text}.\n{proof}")
        return "\n\n".join(blocks) + "\n"

    def _proofs(self, exports: list[Export]) -> str:
        data = Data(*(term for e in exports for argument in e.arguments for term in argument.data))
        for export in (e for e in exports if e.theorem):
            *others, proof = (_lemma(argument, data) for argument in export.arguments)
            for other in reversed(others):
                proof = f"(conj {other} {proof})"
            data.lines.append(f"Definition proof_of_{export.theorem} := {proof}.")
        head = [comment("Written by stass_sym. Coq checks this file, and nobody need read it.")]
        head += ["From Interval Require Import Tactic."] * data.needs_interval
        return "\n".join([*head, IMPORTS, *data.lines]) + "\n"


def _lemma(argument: Argument, data: Data) -> str:
    hypotheses, goal, *evidence = map(data.text, argument.data)
    indices = [data.index(x) for x in argument.stated.variables]
    binders = " ".join(f"x{i}" for i in range(len(indices)))
    env = f"(values [{'; '.join(f'({index}, x{i})' for i, index in enumerate(indices))}])"
    claim, name = f"forall {binders} : R, claim {env} {hypotheses} {goal}", f"lemma{len(data.lines)}"
    checked = f"{hypotheses} {goal} {' '.join(evidence)} _"
    if argument.refutes:
        values = " ".join(f"(env {index})" for index in indices)
        claim, start = f"~ {claim}", f"intro H. refine (by_counterexample {checked} (fun env => H {values}))."
    else:
        start = f"intros {binders}. refine (by_proof {checked} {env})."
    data.lines += [f"Lemma {name} : {claim}.", f"Proof. {start} vm_cast_no_check (eq_refl true). Qed."]
    return name
