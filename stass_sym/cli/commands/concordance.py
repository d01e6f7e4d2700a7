from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ..figures import picture_option, save_picture
from ..options import build_measures, emit, json_option, measure_options


@click.command()
@click.argument("measures", nargs=-1)
@click.option("--total", default=128, show_default=True, help="The number of cases in each table.")
@click.option("--regions", is_flag=True, help="Count the risk-prone and risk-averse tables too.")
@click.option("--strong", default=0.5, show_default=True, help="Confirmation is strong from this |c|.")
@click.option("--dependent", default=0.5, show_default=True, help="Dependence is strong from this χ²₀₁.")
@click.option("--sweep", is_flag=True, help="Vary the one parameter of each family, such as c1-family.")
@click.option("--at", metavar="VALUES", help="Sweep over these values, as in 0.1,0.5,0.9.")
@picture_option("--plot", help="Save the scatter plots, or the sweep, as an image.")
@picture_option("--histogram", help="Save the triple-region histograms as an image.")
@measure_options
@json_option
def command(
    measures: tuple[str, ...],
    total: int,
    regions: bool,
    strong: float,
    dependent: float,
    sweep: bool,
    at: str | None,
    plot: Path | None,
    histogram: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Correlate each measure's size with chi-squared.

    The correlation is with χ²₀₁, over all tables of one total. With no measure named, it takes the twelve
    that Szczęch and Susmaga study.
    """
    from ...analysis.data.concordance import STUDIED, concordance_sweep, concordances, risk_regions
    from ...library.measure import Measure
    from ...render import concordance as render
    from ...render.measures import reading as echoed
    from ...render.plots import concordance as plots

    sweep = sweep or at is not None
    if sweep and (regions or histogram):
        raise InputError("a sweep has no regions: fix the parameter with --param instead")
    names = measures or (("c1-family", "c2-family") if sweep else STUDIED)
    chosen = build_measures(names, **reading)
    if not measures:
        chosen = [Measure(f, name=name) for f, name in zip(chosen, names, strict=True)]
    echo = [echoed(f) for f in chosen if measures]
    if sweep:
        sweeps = [concordance_sweep(f, at.split(",") if at else None, total) for f in chosen]
        if plot:
            save_picture(plot, partial(plots.plot_sweeps, sweeps))
        data, table = [found.to_dict() for found in sweeps], "\n\n".join(map(render.text, sweeps))
    else:
        results = concordances(chosen, total)
        regions = bool(regions or plot or histogram or (strong, dependent) != (0.5, 0.5))
        maps = [risk_regions(f, total, strong, dependent) for f in chosen if regions]
        for path, draw in ((plot, plots.plot_risk), (histogram, plots.plot_risk_histogram)):
            if path:
                save_picture(path, partial(plots.plot_each, draw, maps))
        data, table = [found.to_dict() for found in results], render.table(results, maps)
        for row, found in zip(data, maps, strict=False):
            row["regions"] = found.to_dict()
    emit(data[0] if len(data) == 1 else {"results": data}, as_json, lambda _: "\n\n".join([*echo, table]))
