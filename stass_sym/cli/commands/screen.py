from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import property_options
from ..options import (
    end_status,
    is_forced,
    jobs_option,
    notation_option,
    output_option,
    over_option,
    timeout_option,
    undefined_option,
)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@property_options
@output_option(help="Write to this file, or resume it.  [default: standard output]", resumed=True)
@click.option("--fail-fast", is_flag=True, help="Drop a formula at its first refuted property.")
@click.option("--group", is_flag=True, help="Group the formulas that pass by ranking.")
@click.option("--near-misses", is_flag=True, help="Look for a holds_if condition for each refuted property.")
@click.option("--thorough", is_flag=True, help="Use the slow methods too, as `stass check` does.")
@over_option
@notation_option
@undefined_option
@timeout_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def command(file: str, output: Path | None, **options: Any) -> None:
    """Check each formula in a file, and write JSON Lines.

    FILE has a formula a line, or is a table with a column of them; - is standard input.
    Run the same command again to resume an interrupted -o file.
    """
    import json
    import sys
    from collections import Counter
    from contextlib import closing

    from tqdm import tqdm

    from ...analysis.batch.listing import lines
    from ...analysis.batch.screening import screen

    end_status()  # it has a bar of its own
    counts = Counter(dict.fromkeys(("passed", "refuted", "unknown", "errors"), 0))
    with closing(screen(file, output=output, force=is_forced(), **options)) as records:
        shown = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
        total = (
            sum(1 for _ in lines(file, options["notation"]))
            if shown and file != "-" and Path(file).is_file()
            else None
        )
        for record in tqdm(records, total=total, unit=" formulas", disable=not shown, smoothing=0.02):
            if output is None:
                click.echo(json.dumps(record))
            if "error" in record:
                tqdm.write(f"line {record['line']}: {record['error'].splitlines()[0]}", sys.stderr)
            verdicts = {result["verdict"] for result in record.get("results", ())}
            failed = "refuted" if "refuted" in verdicts else "unknown" if verdicts else "errors"
            if "vacuous" in record:
                failed = "refuted" if failed == "refuted" else "vacuous"
            counts["passed" if record.get("passed") else failed] += 1
            if record.get("group") == record["line"]:
                counts["groups"] += 1
    click.echo(", ".join(f"{what}: {count}" for what, count in counts.items()), err=True)
    if counts["unknown"] and not options["thorough"] and (options["properties"] or options["sets"]):
        click.echo("--thorough may settle some of the unknown ones.", err=True)
