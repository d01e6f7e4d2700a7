"""Seeded generators of formulas, as text that both the product and the brute force read."""

import random
import re

from hypothesis import strategies

from stass_sym.library import catalogue

CELLS = ("ef", "ep", "nf", "np")
CONSTANTS = ("1", "2", "3", "10", "0.5", "0.001", "1000")
D = "(ef*np - ep*nf)"


def _grown(rng, depth, stop=4 / 9):
    """Genetic programming's "grow" method over the four cells, with + - * / and sqrt: nine symbols in all."""

    def grow(left):
        if left == 0 or (left < depth and rng.random() < stop):
            return rng.choice(CELLS)
        op = rng.choice(("+", "-", "*", "/", "sqrt"))
        return f"sqrt({grow(left - 1)})" if op == "sqrt" else f"({grow(left - 1)} {op} {grow(left - 1)})"

    return grow(depth)


def tree(rng):
    """Its "ramped half-and-half": a depth from 2 to 5, and half of the trees full."""
    return _grown(rng, rng.randint(2, 5), rng.choice((0, 4 / 9)))


def rich(rng, depth=3):
    """Also constants, abs, min, max, branches, logs, exp and powers."""
    if depth == 0 or (depth < 3 and rng.random() < 0.3):
        return rng.choice((*CELLS, *CELLS, "(ef + nf)", "(ep + np)", "(ef + ep)", D, rng.choice(CONSTANTS)))
    shape = rng.choice(
        (
            *("(# + #)", "(# - #)", "(# * #)", "(# / #)") * 3,
            *(
                "sqrt(#)",
                "abs(#)",
                "min(#, #)",
                "max(#, #)",
                "log(#)",
                "log(1 + #)",
                "xlogy(#, #)",
                "exp(-#)",
            ),
            f"(#)^{rng.choice(('2', '3', '(-1)', '(1/3)', '(3/2)'))}",
            *[f"(# if @ {rng.choice(('<', '<=', '>', '==', '!='))} {rng.choice(('0', '2', '@'))} else #)"]
            * 2,
        )
    )
    return re.sub("[#@]", lambda hole: rich(rng, depth - 1 if hole[0] == "#" else 0), shape)


def renamed(text, names):
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def perturbed(rng):
    """A published measure with one cell, or one operator, changed."""
    entry = rng.choice([e for e in catalogue.entries() if not e.params and "tail(" not in e.formula])
    names = dict(zip(("tp", "fp", "fn", "tn"), CELLS, strict=True))
    text = renamed(entry.formula, names | {"m": "ef", "n": "ep", "M": "(ef+nf)", "N": "(ep+np)"})
    spot = rng.choice(list(re.finditer(r"\b(?:ef|ep|nf|np)\b|\+", text)))
    cell, c = spot[0], rng.choice(CONSTANTS)
    changes = (rng.choice(CELLS), f"({c}*{cell})", f"({cell}+{c})", f"({cell}^2)", f"sqrt({cell})")
    return text[: spot.start()] + rng.choice("-*" if cell == "+" else changes) + text[spot.end() :]


def _rising(rng, up, down, depth):
    """Non-negative, rising with the cells `up` and falling with `down`, but perhaps not strictly."""
    if depth == 0 or rng.random() < 0.15:
        good, bad = rng.choice(up), rng.choice(down)
        return rng.choice(
            (good, good, f"({good}/({good} + {bad}))", f"({good}/({rng.choice(CONSTANTS)} + {bad}))")
        )
    shape = rng.choice(
        (
            *("(# + #)", "(# * #)", "(# / @)", "(# / (1 + @))", "sqrt(#)") * 2,
            *("min(#, #)", "max(#, #)", "log(1 + #)", "(#)^2", "exp(-@)", f"({rng.choice(CONSTANTS)} * #)"),
        )
    )
    sides = {"#": (up, down), "@": (down, up)}
    return re.sub("[#@]", lambda hole: _rising(rng, *sides[hole[0]], depth - 1), shape)


def monotone(rng):
    """Built to be weakly monotone, or to miss it only on an edge or far from the origin."""
    up, down = ("ef", "np"), ("ep", "nf")
    text = _rising(rng, up, down, 2)
    cell, far = rng.choice(CELLS), rng.choice((0, 7, 50, 1000))
    return rng.choice(
        (
            text,
            f"{text} - {_rising(rng, down, up, 1)}",
            f"{text} + {rng.choice(CELLS)}/{rng.choice((1000, 10**6))}",
            f"({text} if {cell} {rng.choice(('!=', '<=', '>'))} {far} else {_rising(rng, up, down, 1)})",
        )
    )


def symmetric(rng):
    """Built to have a symmetry or a scalability, sometimes behind a monotone map."""
    text = rng.choice((_grown(rng, 2), rich(rng, 2), _rising(rng, ("ef", "np"), ("ep", "nf"), 1)))
    images = rng.choice(("np nf ep ef", "ep ef np nf", "nf np ef ep", "ef nf ep np")).split()
    text = f"({text} {rng.choice('+-*/')} {renamed(text, dict(zip(CELLS, images, strict=True)))})"
    rates = {cell: f"({cell}/({'ef + nf' if 'f' in cell else 'ep + np'}))" for cell in CELLS}
    shares = {cell: f"({cell}/(ef + ep + nf + np))" for cell in CELLS}
    text = renamed(text, rng.choice(({}, {}, rates, shares)))
    return rng.choice(("#", "#", "#", "#^3", "exp(#)", "#*(ef + nf)", "# + ep + np", f"{D}*abs(#)")).replace(
        "#", text
    )


def _nest(rng, depth, far):
    cell = rng.choice(CELLS)
    turning = rng.choice((f"({far} - {cell})", f"({cell} - {far})"))
    if depth == 0:
        return rng.choice((turning, turning, cell, cell, rng.choice(("1", "2", "0.5"))))
    a, b = _nest(rng, depth - 1, far), _nest(rng, rng.randrange(depth), far)
    outer = rng.choice(("atan", "asin", "acos", "sin", "cos", "exp", "exp", "log", "sqrt", "abs"))
    return rng.choice(
        (
            *(f"({a} {rng.choice('+-*/')} {b})", f"{outer}({a})", f"{outer}({a} {rng.choice('+-*/')} {b})")
            * 2,
            f"{outer}({a}/abs({a}))",
            f"{outer}({a}/sqrt({rng.choice('1234')}*({a})^2))",
            f"{outer}(xlogy({turning}, {rng.choice(CELLS)}) + {b})",
            f"{rng.choice(('exp', 'exp', 'abs', 'sqrt'))}({a} + xlogy({turning}, {cell}))",
            f"xlogy({a}, {b})",
            f"{rng.choice(('min', 'max'))}({a}, {b})",
            f"({a})^{rng.choice(('2', '(-1)', '(1/3)', '(3/2)', '(-1/2)'))}",
            f"(({a})^2)^{rng.choice(('(1/2)', '(1/4)', '(3/2)'))}",
            f"({a})^({cell}/(1 + {cell}))",
            f"({a} if {turning} {rng.choice(('<', '<=', '==', '!='))} 0 else {b})",
        )
    )


def nested(rng):
    """Functions of functions, of parts whose signs change only where a cell passes a large constant."""
    return _nest(rng, rng.choice((1, 2, 2, 3)), rng.choice((10, 50, 1000, 10**6)))


KINDS = {kind.__name__: kind for kind in (tree, rich, perturbed, monotone, symmetric, nested)}
USUAL = ("tree", "rich", "perturbed", "monotone", "symmetric")


def formula(seed, index, kinds=USUAL):
    """One formula of an endless stream that takes the kinds in turn. Any one can be made again alone."""
    return KINDS[kinds[index % len(kinds)]](random.Random(f"{seed}/{index}"))


def formulas(*kinds):
    """A hypothesis strategy."""
    return strategies.builds(
        formula, strategies.just(0), strategies.integers(0, 10**9), strategies.just(kinds or USUAL)
    )
