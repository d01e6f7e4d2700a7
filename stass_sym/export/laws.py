"""What each law of theories/Laws.v assumes and concludes. The names are those of that file."""

from __future__ import annotations

from functools import reduce

from ..kernel.normal import root_index
from ..kernel.terms import FALSE, ONE, PI, TRUE, ZERO, Term, apply, equal, negation, num
from .printing import RELATIONS, function_name
from .proofs import Theorem, code
from .terms import both, either, is_arithmetic, operands, root, whole


def _law(name: str, args: tuple[Term, ...], premise: Term, conclusion: Term) -> Theorem:
    return Theorem(code(name, *args), premise, conclusion)


def _at(function: Term, x: Term) -> Term:
    """The function of one argument that a term applies, at another argument."""
    return Term(function.op, (x, *function.args[1:]))


def _size(x: Term) -> Term:
    return apply("abs", x)


def _log(x: Term) -> Term:
    return apply("log", x)


def argument_is(t: Term, y: Term) -> Theorem:
    x = t.args[0]
    return _law(f"argument_is {function_name(t)}", (x, y), equal(x, y), equal(t, _at(t, y)))


def held(x: Term) -> Theorem:
    return _law("held", (x,), TRUE, equal(x, apply("hold", x)))


def branch(t: Term, taken: bool) -> Theorem:
    guard, then, otherwise = t.args
    name = f"if_{'yes' if taken else 'no'} {RELATIONS[guard.op]}"
    premise, value = (guard, then) if taken else (negation(guard), otherwise)
    return _law(name, (*guard.args, then, otherwise), premise, equal(t, value))


def abs_is(x: Term, y: Term, sign: int) -> Theorem:
    """y is x, or -x, or for the sign 0 has the same square."""
    name, why = {1: ("plus", equal(y, x)), -1: ("minus", equal(y, -x)), 0: ("is", equal(y**2, x**2))}[sign]
    return _law(f"abs_{name}", (x, y), both(y >= 0, why), equal(_size(x), y))


def extreme_is(t: Term) -> Theorem:
    x, y = t.args
    value = x + y + _size(x - y) if t.op == "max" else x + y - _size(x - y)
    return _law(f"{t.op}_is", t.args, TRUE, equal(t, value / 2))


def relation(t: Term) -> Theorem:
    """A power of a root or of an absolute value."""
    x, q = t.args[0], root_index(t)
    if q:
        return _law(f"root_raised {q}", (x,), x >= 0, equal(t**q, x))
    return _law("abs_squared", (x,), TRUE, equal(t**2, x**2))


def root_is(t: Term, y: Term) -> Theorem:
    x, q = t.args[0], root_index(t)
    return _law(f"root_is {q}", (x, y), both(x >= 0, y >= 0, equal(_size(x), y**q)), equal(t, y))


def exp_is(t: Term, y: Term) -> Theorem:
    return _law("exp_is", (*t.args, y), both(y > 0, equal(_log(y), *t.args)), equal(t, y))


def power_is(t: Term) -> Theorem:
    x, y = t.args
    return _law("power_is", t.args, x > 0, equal(t, apply("exp", y * _log(x))))


def zero_raised(t: Term) -> Theorem:
    x, y = t.args
    return _law("zero_raised", t.args, equal(x, 0), equal(t, apply("if", equal(y, 0), 1, 0)))


def spread(t: Term) -> tuple[Term, list[Term]]:
    """The logarithm of a product as a sum, and the factors whose logarithms it takes."""
    if t is ONE or t.op == "exp":
        return t.args[0] if t.args else ZERO, []
    if t.op not in ("mul", "div", "pow"):
        return _log(t), [t]
    logs, sizes = zip(*map(spread, operands(t)), strict=True)
    if t.op == "pow":
        total = logs[0] / root_index(t) if not is_arithmetic(t) else t.args[1] * logs[0]
    else:
        total = reduce(Term.__add__ if t.op == "mul" else Term.__sub__, logs)
    return total, [size for some in sizes for size in some]


def ln_is(t: Term, product: Term) -> Theorem:
    """For a log or an xlogy, whose argument has the size of the product."""
    x, y = t.args[0], t.args[-1]
    total, sizes = spread(product)
    facts = (equal(_size(y), product), *(size >= 0 for size in sizes))
    if t.op == "log":
        return _law("ln_is", (y, product), both(y > 0, *facts), equal(t, total))
    return _law("xlogy_is", (x, y, product), both(either(equal(x, 0), y > 0), *facts), equal(t, x * total))


def xlogy_zero(t: Term) -> Theorem:
    return _law("xlogy_zero", t.args, equal(t.args[0], 0), equal(t, 0))


def odd(t: Term, y: Term) -> Theorem:
    return _law(f"odd {function_name(t)}", (*t.args, y), equal(t.args[0], -y), equal(t, -_at(t, y)))


def complement(t: Term) -> Theorem:
    """A function of an angle, or an angle, by way of the complementary one."""
    (x,), right = t.args, PI / 2
    name, premise, value = {
        "cos": ("cos_is", TRUE, apply("sin", right - x)),
        "acos": ("acos_is", TRUE, right - apply("asin", x)),
        "atan": ("atan_reciprocal", x > 0, right - apply("atan", 1 / x)),
        "asin": ("asin_complement", both(x >= 0, x <= 1), right - apply("asin", root(1 - x * x, 2))),
    }[t.op]
    return _law(name, (x,), premise, equal(t, value))


SPECIAL = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}  # twelfths of pi, and four times the square of the sine


def angle(twelfths: int) -> Term:
    return num(twelfths) * PI / 12


def special_sine(k: int, x: Term) -> Theorem:
    conclusion = both(equal(apply("sin", angle(k)), x), equal(apply("asin", x), angle(k)))
    return _law(
        f"special_sine {k} {SPECIAL[k]}", (x,), both(x >= 0, equal(4 * (x * x), SPECIAL[k])), conclusion
    )


def special_tangent(k: int, x: Term) -> Theorem:
    premise = both(x >= 0, equal(4 * (x * x), SPECIAL[k] * (1 + x * x)))
    return _law(f"special_tangent {k} {SPECIAL[k]}", (x,), premise, equal(apply("atan", x), angle(k)))


def _outside(t: Term) -> Term:
    x = t.args[0]
    if t.op == "pow":
        return FALSE if is_arithmetic(t) else x < 0
    return {"log": x <= 0, "asin": either(x < -ONE, x > 1)}.get(t.op, FALSE)


def is_increasing(t: Term) -> bool:
    return t.op in ("log", "exp", "asin", "atan") or (t.op == "pow" and t.args[1].value % 2 != 0)


def increasing(s: Term, t: Term) -> Theorem:
    """For one increasing function at two arguments."""
    x, y = s.args[0], t.args[0]
    conclusion = either(_outside(s), _outside(t), apply("same", s - t, x - y))
    return _law(f"increasing {function_name(s)}", (x, y), TRUE, conclusion)


def sign_of(t: Term) -> Theorem:
    x, y = (t.args[0], t.args[-1]) if t.args else (t, t)

    def like(other: Term) -> Term:
        return apply("same", t, other)

    match t.op:
        case "pi" | "exp":
            fact = t > 0
        case "abs":
            fact = like(x**2)
        case "pow" | "asin" | "atan":
            fact = either(_outside(t), like(x))
        case "log":
            fact = either(x <= 0, like(x - 1))
        case "sin":
            fact = both(either(x < -PI, x > PI, like(x * (PI - x) * (PI + x))), t >= -ONE, t <= 1)
        case "min":
            fact = either(both(x <= y, like(x)), both(x >= y, like(y)))
        case "max":
            fact = either(both(x >= y, like(x)), both(x <= y, like(y)))
        case _:
            fact = TRUE
    return _law("sign_of", (t,), TRUE, fact)


def _whole_parts(t: Term) -> Term:
    if t.op == "num":
        return TRUE
    return both(*map(_whole_parts, operands(t))) if is_arithmetic(t) and t.op != "div" else whole(t)


def whole_is(x: Term, polynomial: Term) -> Theorem:
    return _law("whole_is", (x, polynomial), both(equal(x, polynomial), _whole_parts(polynomial)), whole(x))


def at_least_one(x: Term) -> Theorem:
    return _law("at_least_one", (x,), both(whole(x), x > 0), x >= 1)


def whole_sine(x: Term) -> Theorem:
    return _law("whole_sine", (x,), whole(x), equal(apply("sin", PI * x), 0))
