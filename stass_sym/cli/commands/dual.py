from __future__ import annotations

from typing import Any

import click

from ...errors import InputError
from ...library.maps import DUALS
from ..options import build_measure, emit, json_option, measure_options

CONSTRUCTIONS = ("tnz", "inversion-symmetric", "correlation-antisymmetric")


@click.command()
@click.argument("measure")
@click.argument(
    "kinds", metavar="[KIND]...", nargs=-1, type=click.Choice(DUALS + CONSTRUCTIONS, case_sensitive=False)
)
@click.option("--of", metavar="PART", help="For tnz: the part that is kept from 0.  [default: m]")
@click.option("--epsilon", metavar="NUMBER", help="For tnz: what stands in for 0.  [default: 1e-9]")
@click.option(
    "--c", metavar="NUMBER", help="For correlation-antisymmetric: the shift.  [default: 1 - f(0, N)]"
)
@measure_options
@json_option
def command(
    measure: str,
    kinds: tuple[str, ...],
    of: str | None,
    epsilon: str | None,
    c: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Derive a measure's duals, or one of Naish's constructions.

    KIND is inversion, nm, rotation, correlation, error or transpose (by default, all six),
    or tnz, inversion-symmetric or correlation-antisymmetric.
    """
    from ...render import measures

    settings = {"tnz": {"of": of, "epsilon": epsilon}, "correlation-antisymmetric": {"c": c}}
    given = {kind: {k: v for k, v in own.items() if v is not None} for kind, own in settings.items()}
    for kind in given.keys() - kinds:
        if given[kind]:
            raise InputError(f"--{min(given[kind])} is for {kind}: name that after the measure")
    f = build_measure(measure, **reading)
    made = {
        kind: f.dual(kind) if kind in DUALS else getattr(f, kind.replace("-", "_"))(**given.get(kind, {}))
        for kind in kinds or DUALS
    }
    if as_json:
        duals = [{"kind": kind, "formula": str(g), "measure": g.to_dict()} for kind, g in made.items()]
        emit({"name": f.name, "formula": str(f), "duals": duals}, as_json)
        return
    labels = {kind: f"{kind} {'dual' if kind in DUALS else 'form'}" for kind in made}
    width = max(map(len, labels.values()))
    lines = [measures.reading(f), "", *(f"{labels[kind]:{width}} = {g}" for kind, g in made.items())]
    emit("\n".join(lines), as_json)
