"""`verify`: check certificate files again, with no search.

Each claim is rebuilt from what a reader of the file sees: the formula, the property, the points and
the conditions. The file's terms and steps serve only as hints to the kernel. A claim that is itself given
as terms is printed from them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..display import Displayed
from ..errors import InputError
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected, Sequent
from ..kernel.terms import CONDITIONS, FALSE, TRUE, Term, all_of, defined
from ..kernel.theorems import Theorem
from ..library.measure import Measure
from ..library.selection import resolve
from ..library.stating import read_theorem
from ..logic import assignments
from ..logic.baseline import CONSTANT_MEAN, sufficient
from ..logic.claims import Assignment, Claim
from ..logic.spaces import OVER, Space, valid_over
from ..logic.tables import P
from ..syntax.literal import stored_in
from ..syntax.printing import to_text
from ..syntax.reading import read_condition
from . import formats, solver
from .packing import Unpacker, claim_text

MAX_BYTES = 20 * 10**6
SOLVER_SECONDS = 30
STATUSES = CONFIRMED, NOT_REPLAYED, REJECTED = "confirmed", "not-replayed", "rejected"
Entry = dict[str, Any]


class Evidence(NamedTuple):
    """One statement of a result, as a reader of the file sees it, and what shows it or refutes it."""

    claim: Claim
    over: str
    shown_by: Theorem | Assignment


class Checked(NamedTuple):
    """One claim of a file, and what became of it."""

    property: str
    claim: str  # such as "proved on real points" or "holds if tp > 0"
    status: str
    reason: str | None = None
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, repr=False)
class VerifiedFile(Displayed):
    topic = "verification"
    path: str
    measure: Measure | None
    over: str
    assume: str | None
    claims: tuple[Checked, ...]

    def to_dict(self) -> dict[str, Any]:
        found = {
            "path": self.path,
            "measure": self.measure and self.measure.to_dict(),
            "over": self.over,
            "assume": self.assume,
        }
        keys = ("property", "claim", "status", "reason")
        return found | {"claims": [{key: getattr(claim, key) for key in keys} for claim in self.claims]}


@dataclass(frozen=True, repr=False)
class Verification(Displayed):
    """True if no claim was rejected."""

    topic = "verification"
    files: tuple[VerifiedFile, ...]

    @property
    def counts(self) -> dict[str, int]:
        return {status: sum(c.status == status for f in self.files for c in f.claims) for status in STATUSES}

    def __bool__(self) -> bool:
        return not self.counts[REJECTED]

    def to_dict(self) -> dict[str, Any]:
        return {"counts": self.counts, "files": [file.to_dict() for file in self.files]}


def _measure(saved: Any) -> Measure:
    if not all(isinstance(x, str) for x in formats.fields(saved, formats.MEASURE, "the measure")["params"]):
        raise InputError("the measure's parameters are not text")
    return Measure.from_dict(saved)


class _Replay:
    def __init__(self, document: dict[str, Any]) -> None:
        self.measure = None if document.get("measure") is None else _measure(document["measure"])
        self.over, self.assume = valid_over(document["over"]), document.get("assume")
        self.rows = Unpacker(document["terms"], document["steps"])
        self.evidence: list[Evidence] = []  # for the claim being replayed

    def subject(self, entry: Entry, negated: bool) -> tuple[str, list[Claim]]:
        """What to call a result, and the claims that it is about."""
        if "claims" in entry:
            claims = [self.rows.claim(formats.fields(c, formats.CLAIM, "a claim")) for c in entry["claims"]]
            if not claims or negated or self.assume:
                raise InputError("a result given as terms has some claims, and holds all that they assume")
            return "; and ".join(map(claim_text, claims)), claims
        if "statement" in entry:
            return self.statement(entry, negated)
        if (measure := self.measure) is None:
            raise InputError("there is a property, but no measure")
        formula = (-measure if negated else measure).term
        statements = resolve(entry["property"], measure).statements
        assumed = _condition(self.assume, measure.parameters)
        return entry["property"], [Claim(one, (formula,), assumed, measure.ranges) for one in statements]

    def statement(self, entry: Entry, negated: bool) -> tuple[str, list[Claim]]:
        where = {name: _measure(saved) for name, saved in entry["where"].items()}
        if negated or not all(isinstance(declared, str) for declared in entry["params"]):
            raise InputError("a statement has no negation, and its parameters are text")
        stated = read_theorem(entry["statement"], where, entry["params"], entry.get("notation"))
        formulas = tuple(measure.term for measure in stated.measures.values())
        claims = [Claim(one, formulas, ranges=stated.ranges) for one in stated.definition.statements]
        assumed = _condition(self.assume, claims[0].parameters)
        meanings = [f"{name} = {to_text(measure.term)}" for name, measure in stated.measures.items()]
        words = [
            entry["statement"],
            *meanings,
            *stated.params,
            *filter(None, [stated.notation]),
            *(note.rstrip(".") for note in stated.notes),
        ]
        return "; ".join(words), [claim._replace(condition=assumed) for claim in claims]

    def attempt(self, label: str, words: str, replay: Callable[[], str | None]) -> Checked:
        """`replay` gives what it leaves unchecked, if anything."""
        self.evidence = []
        try:
            gap = replay()
            status, reason = (NOT_REPLAYED, gap) if gap else (CONFIRMED, None)
        except Rejected as error:
            status, reason = REJECTED, str(error)
        except (TooLarge, Undecided, OverflowError, RecursionError):
            status, reason = REJECTED, "it is past the kernel's limits"
        return Checked(label, words, status, reason, () if status == REJECTED else tuple(self.evidence))

    def on_matrices(self, entry: Entry) -> Checked:
        from . import matrices

        if self.over != "whole":
            raise InputError("a result on K classes is of whole counts")
        saved = matrices.subject(entry, self.measure, self.assume)

        def replay() -> str | None:
            if entry["verdict"] == "unknown":
                return "there is no verdict to check"
            is_proof = entry["verdict"] == "proved"
            shown = (
                matrices.proof(entry, saved, self.rows) if is_proof else matrices.counterexample(entry, saved)
            )
            self.evidence = [Evidence(claim, "whole", by) for claim, by in shown]
            return None

        return self.attempt(saved.label, saved.words, replay)

    def checked(self, entry: Entry, negated: bool = False) -> Iterator[Checked]:
        if isinstance(entry, dict) and "having" in entry and not negated:
            from .possibility import checked  # it builds on this module

            yield from checked(self, entry)
            return
        if isinstance(entry, dict) and "classes" in entry and not negated:
            yield self.on_matrices(entry)
            return
        negated |= bool(formats.valid_result(entry).get("negated"))
        label, claims = self.subject(entry, negated)

        def attempt(words: str, replay: Callable[[Entry, list[Claim]], str | None]) -> Checked:
            return self.attempt(
                label, f"negation: {words}" if negated else words, lambda: replay(entry, claims)
            )

        if entry["verdict"] == "proved":
            vacuous = "vacuously " if entry.get("vacuous") else ""
            yield attempt(f"proved {vacuous}on {valid_over(entry['scope'])} points", self.proof)
        elif entry["verdict"] == "unknown":
            yield attempt("unknown", lambda *_: "there is no verdict to check")
        else:
            yield attempt("refuted", self.counterexample)
        if "holds_if" in entry:
            yield attempt(f"holds if {entry['holds_if']}", self.near_miss)
        if "holds_assuming" in entry:
            yield attempt(
                f"holds among tables that all have {entry['holds_assuming']}, images too", self.proof
            )
        if (negation := entry.get("negation")) is not None:
            if negated or negation.get("property", "") != entry.get("property"):
                raise InputError("a negation is not of its result's property")
            yield from self.checked(negation, negated=True)

    def _instance(self, claims: list[Claim], data: Any, truth: bool) -> Evidence | None:
        for claim in claims:
            if (values := assignments.read(claim, data)) and claim.truth_at(values, self.over, truth):
                return Evidence(claim, self.over, values)
        return None

    def counterexample(self, entry: Entry, claims: list[Claim]) -> None:
        if (found := self._instance(claims, entry["counterexample"], False)) is None:
            raise Rejected("the property does not fail at the counterexample")
        self.evidence.append(found)

    def near_miss(self, entry: Entry, claims: list[Claim]) -> str | None:
        given = _condition(entry["holds_if"], claims[0].parameters)
        claims = [claim._replace(given=all_of(claim.given, given)) for claim in claims]
        if not self._instance(claims, entry["instance"], True):
            raise Rejected("the condition is not shown to leave any instance")
        return self.proof(entry, claims)

    def proof(self, entry: Entry, claims: list[Claim]) -> str | None:
        """What the proofs leave unchecked, if anything."""
        if len(entry["proofs"]) != len(claims):
            raise Rejected("there is not one proof for each statement of the property")
        also, left = _condition(entry.get("holds_assuming"), claims[0].parameters), []  # type: Term, list[Sequent]
        for claim, proof in zip(claims, entry["proofs"], strict=True):
            scope = valid_over(formats.fields(proof, formats.PROOF, "a proof")["scope"])
            if not OVER.index(self.over) <= OVER.index(entry.get("scope", self.over)) <= OVER.index(scope):
                raise Rejected("the proof does not cover the points stated")
            stated = claim._replace(condition=all_of(claim.condition, also))
            condition = self._weaker(claim, stated.condition, proof.get("assumed"))
            claim = claim._replace(
                condition=condition, given=self._weaker(claim, claim.given, proof.get("given"))
            )
            witness = tuple(map(self.rows.quantity, proof.get("witness") or ()))
            if claim.statement == CONSTANT_MEAN and len(witness) in (1, 2):
                claim = claim._replace(statement=sufficient(witness), given=TRUE)
            sequent = claim.sequent(scope)
            sequent = sequent.show(FALSE) if entry.get("vacuous") else sequent
            theorem = Theorem(sequent, self.rows.step(proof["step"]))
            self.evidence.append(Evidence(stated, entry.get("scope", self.over), theorem))
            left += theorem.assumed
        if entry["checked_by"] != ("z3" if left else "kernel"):
            raise Rejected(f"it is said to be checked by {entry['checked_by']!r:.20}, and is not")
        if not all(solver.ask(sequent, SOLVER_SECONDS) is True for sequent in left):
            raise Rejected("it is said to rest on z3, which does not confirm it")
        return "it rests on z3, which confirms it" if left else None

    def _weaker(self, claim: Claim, stated: Term, position: int | None) -> Term:
        """A proof may start from its own spelling of a condition, if the stated one implies it."""
        own = TRUE if position is None else self.rows.term(position)
        if own not in (stated, TRUE) and not _implies(
            claim.statement.space, all_of(claim.ranges, stated), own
        ):
            raise Rejected("the proof assumes more than is stated")
        return own


def _condition(text: str | None, parameters: tuple[Term, ...]) -> Term:
    return TRUE if text is None else read_condition(text, None, tuple(v.value[1:] for v in parameters))


def _implies(space: Space, known: Term, condition: Term) -> bool:
    """On every table of the space."""
    table = Sequent(tuple(P), frozenset(), (), TRUE).given(space.is_table(P), known)
    return condition.op in CONDITIONS and table.entails(defined(condition)) and table.entails(condition)


def replay(data: str | bytes, path: str = "") -> VerifiedFile:
    """Check the contents of one file."""
    document = formats.document_of(data)
    with stored_in(document["version"]):
        file = _Replay(document)
        claims = tuple(claim for entry in document["results"] for claim in file.checked(entry))
    return VerifiedFile(path, file.measure, file.over, file.assume, claims)


def certificate_files(*paths: str | PathLike[str]) -> list[Path]:
    """Each file, and each .json file in or below each folder."""
    files = []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        found = sorted(path.rglob("*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"There is no certificate (a .json file) in {path}.")
        files += found
    if not files:
        raise InputError("Name a certificate file, or a folder of them.")
    return files


def verify_file(path: Path) -> VerifiedFile:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise InputError(f"it is past the limit of {MAX_BYTES // 10**6} MB")
        return replay(data, str(path))
    except InputError as error:
        raise InputError(f"Cannot verify {path}: {error}") from None


def verify(*paths: str | PathLike[str]) -> Verification:
    """Check certificate files, or folders of them, with no search. z3 is asked again where it was trusted."""
    return Verification(tuple(map(verify_file, certificate_files(*paths))))
