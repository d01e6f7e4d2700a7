"""A whole HTML file, which holds its own styles and script."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files


def _static(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text("utf-8")


def page(title: str, body: str, styles: Sequence[str] = (), script: str | None = None) -> str:
    """`title` is text and `body` is HTML. `styles` and `script` name files in static/."""
    # The browser itself then refuses the network, and any script but ours.
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    if script:
        code = _static(script)
        policy += f"; script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        body += f'\n<script type="module">{code}</script>'
    return f"""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>
{"".join(map(_static, ("page.css", *styles)))}</style>
</head>
<body>
{body}
</body>
</html>
"""
