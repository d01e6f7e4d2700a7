"""Formulas as people type them: what each reads as, and what is refused."""

import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym.errors import InputError
from stass_sym.kernel.exact import Evaluation, simplest
from stass_sym.kernel.terms import HALF, TRUE, M, N, Term, apply, m, n, num, var
from stass_sym.syntax.faults import UnknownName
from stass_sym.syntax.limits import MAX_LENGTH
from stass_sym.syntax.notations import NOTATIONS, parameter
from stass_sym.syntax.printing import to_text
from stass_sym.syntax.reading import read, read_condition, read_statement


def at(text, table, notation=None):
    tp, fp, fn, tn = table
    return Evaluation({M: tp + fn, N: fp + tn, m: tp, n: fp}).value(read(text, notation).term)


def rows(table):
    return [tuple(part.strip() for part in line.split(" ==> ")) for line in table.strip().splitlines()]


# At tp = 3, fp = 1, fn = 2, tn = 4. The values were worked out apart from the reader.
VALUES = r"""
\frac{TP}{TP+FP} ==> 3/4
\frac{a_{ef}}{a_{ef}+a_{nf}+a_{ep}} ==> 1/2
\left|\frac{n}{N}-\frac{m}{M}\right| ==> 2/5
\frac{n(ad-bc)^2}{(a+b)(c+d)(a+c)(b+d)} ==> 5/3
\frac{m}{\sqrt{M(m+n+1)}} ==> 3/5
P(H|E) - P(H) ==> 1/4
P(H|~E) + P(~E|H) + P(!H,¬E) ==> 17/15
m/M^2 ==> 3/25
-m^2 ==> -9
2^m^2 ==> 512
2^-n + m^-1 ==> 5/6
m/2/M*n ==> 3/10
-1/(2*m-2*n+1) ==> -1/5
m - 0.1*n + 1e-2 + .5 ==> 341/100
2TP/(2TP+FP+FN) ==> 2/3
2*precision*recall/(precision+recall) ==> 2/3
TPR - FPR + NPV - FOR + FDR + FNR - TNR ==> 7/12
(TP+TN)/T + TP/P ==> 13/10
mp - no ==> 10
N_{CF}/N_F + N_{CS}/N_S ==> 4/5
EF/(EF+NF) ==> 3/5
e_fn_p - e_pn_f + ef/F ==> 53/5
N f11/(f_{1+} f_{+1}) ==> 3/2
n₁₀/n_{\cdot 0} + n_{0,1} ==> 11/5
\frac{a+d}{|U|} ==> 7/10
(A+D)/(A+B+C+D) ==> 7/10
\frac{P(A,B)}{P(A)P(B)} + P(A\overline{B}) ==> 8/5
\frac{NP(AB)+1}{NP(A)+2} ==> 2/3
conf(B→A) - supp(A ∪ B) + \Pr(h|e) ==> 21/20
\left|P(H|E) - P(E|H)\right| + |P(E\mid\neg H)| ==> 7/20
|n - m| + 2|m| - ||m|-|M|| + |m||n| ==> 9
tp² − fp×fn ÷ √(tp+1) + ½𝑡𝑛 ==> 10
\frac12 m + \frac mM + \tfrac1{n} + {m \over M} ==> 37/10
\log_2 tn + log2(tn) + log(tn, 2) + log₂(fn) + \log_{10}(T) + \ln fp ==> 8
SQRT(TN) + Abs(-fp) + np.sqrt(tn) + Max(tp, fp, tn) + \min\left\{tp, fn\right\} ==> 11
\sqrt[3]{2p} + m! + \binom{M}{m} + sign(n-m) + tanh(0) + e^{n-1} ==> 18
tnz(n-1) + tnz(n-1, 2) + tnz(m) ==> 5000000001/1000000000
hypertail(tp, fp, fn, tn) ==> 11/42
Piecewise((m, Eq(n, 0) | (m < 1)), (M, (m > 0) & ~(n > 1)), (0, True)) ==> 5
Piecewise((m, And(m > 0, Not(Or(n > 0, M < 1)))), (7, True)) ==> 7
1 if 0 < n < m <= 2 else 2 if not m = 3 or n != 1 else 3 ==> 3
m - h where h = g/2 if n = 1 and m = 3 else 0, g = M ==> 1/2
(TP+TN)/N where N = TP+TN+FP+FN ==> 7/10
2PR/(P+R), where P = TP/(TP+FP) and R = TP/(TP+FN) ==> 2/3
\frac{T P}{T P+F N} ==> 3/5
$$\mathrm{J} = \dfrac{\mathrm{TP}}{\left(\text{TP}+\mathit{FP}\right)\,+\quad\operatorname{FN}},$$ ==> 1/2
{\displaystyle \mathrm {F} _{1}={\frac {2\mathrm {TP} }{2\mathrm {TP} +\mathrm {FP} +\mathrm {FN} }}} ==> 2/3
\begin{equation}\label{eq:s} S(H,E) = P(H \mid E) - P\left(H \middle| \neg E\right). \end{equation} ==> 5/12
\begin{align} G &= m \\ &\quad + n \nonumber \end{align} ==> 4
\[ D^* := \frac{N_{CF}^2}{N_{UF}+N_{CS}} \] ==> 3
\begin{cases} m, & \text{if } n = 0, \\[2pt] M & \text{for $0 < n$ and $m>0$.} \end{cases} ==> 5
\left\{ \begin{array}{ll} 1 & \mbox{if}~m \geq M; \\ 2 & m < M \\ \end{array} \right. ==> 2
"""


@pytest.mark.parametrize(("text", "value"), rows(VALUES))
def test_value(text, value):
    assert simplest(at(text, (3, 1, 2, 4))) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("m/m", (0, 1, 1, 1)),
        ("2*precision*recall/(precision+recall)", (0, 1, 1, 0)),
        ("P(H|E)", (0, 0, 1, 1)),
        ("Piecewise((m, n > 0))", (1, 0, 1, 1)),
        (r"\begin{cases} m & n > 0 \end{cases}", (1, 0, 1, 1)),
        ("1 if m/n > 0 or true else 0", (1, 0, 1, 1)),
    ],
)
def test_gaps_are_kept(text, table):
    assert at(text, table) is None


def test_terms_are_as_typed():
    assert read("m + n - 2M*N").term is Term("add", (m, n, -Term("mul", (num(2), M, N))))
    assert read("sqrt(fn)/T").term is (M - m) ** HALF / (M + N)
    assert read("log m + n").term is apply("log", m) + n
    assert read("log(m)^2").term is apply("log", m) ** 2


def test_chosen_notation():
    assert at("a/(a+b)", (3, 1, 2, 4), "abcd-fp") == Fraction(3, 4)
    assert at("a/(a+b)", (3, 1, 2, 4), "abcd-fn") == Fraction(3, 5)
    assert at("m - np", (3, 2, 2, 4), "naish") == -5
    with pytest.raises(InputError, match="no notation"):
        read("m", "greek")
    with pytest.raises(UnknownName, match="belongs to the naish"):
        read("m/M", "confusion")


@pytest.mark.parametrize(
    "text",
    [
        "a/(a+b) + a/(a+c)",
        "abs(b-c)/sqrt((a+b)(a+c)) + max(b,a,c) + (sqrt(b)-sqrt(c))^2",
        "1 if b = 0 and c = 0 else ad/(bc)",
        "log(a+b) + log(a+c) if ad >= bc else 0",
    ],
)
def test_abcd_is_inferred_when_symmetric(text):
    assert read(text).notation == "abcd-fp"


@pytest.mark.parametrize(
    "text", ["a + b/b", "a + 0*log(b)", "min(b,1000) + min(c,2000)", "1 if b > c else 0"]
)
def test_abcd_is_refused_when_the_readings_differ_anywhere(text):
    with pytest.raises(InputError, match="abcd-fn"):
        read(text)


REFUSALS = r"""
tp/(tp+fp ==> never closed
(m] ==> does not match
m) ==> closes nothing
m - ==> incomplete
m if n > 0 ==> x if condition else y
(TP+TN)/N ==> total or the negatives
ef/n ==> total or the negatives
ef/N_f ==> cell or a total
tp/M ==> one notation
a/bc ==> (a/b)*c or a/(b*c)
m/2M ==> (m/2)*M or m/(2*M)
m/-(M+1)(N+1) ==> ambiguous
sqrt 2m ==> sqrt(2*m) or sqrt(2)*m
\log m/n ==> \log(m/n) or \log(m)/n
\log m \sqrt{n} ==> ambiguous
\log(m)^2 ==> ambiguous
√(m+n)(M+N) ==> ambiguous
(m+n)2 ==> (m+n)*2 or (m+n)^2
2\frac{1}{2}m ==> 2 + \frac{1}{2}
10\,500 m ==> 10*500 or 10500
(m+n)^1/2 ==> (m+n)^(1/2)
\frac{m}{M} \quad (3). ==> label
e^2m ==> e^(2*m)
2{m+n} \cdot M ==> braces
|m-2|n|-M| ==> two ways
1,5*m ==> decimals with a point
max(m, 0,5*n) ==> decimal point
max(m,1,000) ==> no separators
1.000.000*m ==> one decimal point
m/(n+e) ==> exp(1)
m_n ==> Unknown name
m - np ==> n*p
op ==> Unknown name
P(A ∪ B) ==> union
P(\overline{AB}) ==> not understood
m > n ==> not a value
Piecewise((m, n)) ==> not a condition
tp = fp ==> equation
sqrt(m, n) ==> takes 1 argument
m!! ==> double factorial
Piecewise((m, True), (n, m > 0)) ==> Put it last
h where h = g + 1, g = h ==> in terms of itself
h where h = 1, h = 2 ==> one definition
__import__("os").getcwd() ==> not understood
9^9^9^9*m ==> size limit
1e999999999 ==> size limit
(1e-300)^1000 ==> size limit
m^(10^9) ==> size limit
(m^100)^100 ==> size limit
exp(exp(exp(9))) ==> size limit
factorial(10^9) ==> size limit
sqrt(hypertail(4000, 4000, 4000, 4000)) ==> size limit
1e300*1e300*1e300*m ==> size limit
"""


@pytest.mark.parametrize(("text", "cause"), rows(REFUSALS))
def test_refusal_names_its_cause_and_place(text, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert cause in str(error.value)
    assert "^ at character" in str(error.value)


def test_a_lost_fraction_bar_is_not_a_product():
    with pytest.raises(InputError, match="bar is lost"):
        read("TP\nTP + FP")
    assert read("m\n + n").term is m + n
    assert read("\\frac{m}{M}\n n").term is m / M * n


def test_unknown_name():
    with pytest.raises(UnknownName) as error:
        read("tp/(tp+fq)")
    assert (error.value.name, error.value.suggestions) == ("fq", ["fp", "fn"])
    assert str(error.value).splitlines()[1:] == ["  tp/(tp+fq)", "         ^^ at character 8"]


@pytest.mark.parametrize(
    "text",
    [
        "(" * 4000 + "m" + ")" * 4000,
        "-" * 9000 + "m",
        "m" + "^m" * 4000,
        "m" + "/m" * 4000,
        "log " * 2000 + "m",
        "log(m)" + "^m" * 4000,
        "m if n > 0 else " * 600 + "0",
        "1 if " + " and ".join(["m > 0"] * 900) + " else 0",
        "1 if " + "not " * 2000 + "m > 0 else 0",
        "Piecewise(" + ",".join(["(m,n>0)"] * 1000) + ")",
        "h40 where h0 = m, " + ", ".join(f"h{i + 1} = h{i} + h{i}" for i in range(40)),
        "h600 where h0 = m, " + ", ".join(f"h{i + 1} = h{i}" for i in range(600)),
        "9" * 5000,
        "tp = " * 1000 + "tp",
        "m+" * MAX_LENGTH + "m",
    ],
    ids=lambda text: text[:12],
)
def test_limits(text):
    with pytest.raises(InputError, match="limit"):
        read(text)


PIECES = r"""m n M tp a b e f 2 0 .5 ( ) [ ] { } | + - * / ^ _ ! , = < & \\ ' if else and not where h log
sqrt max Piecewise P(H|E) P \frac \sqrt \left \right \over \begin{cases} \end{cases}
\text{ otherwise true ² ½ α $ D"""


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9), st.sampled_from(["", " "]))
def test_any_text_is_read_or_refused(pieces, space):
    for reader in (read, read_condition, read_statement):
        try:
            assert reader(space.join(pieces)) is not None
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("F_1 = tp", "F_1"),
        (r"\chi^2 = tp", "chi^2"),
        ("Rogers-Tanimoto = tp", "Rogers-Tanimoto"),
        ("tp", None),
    ],
)
def test_name(text, name):
    reading = read(text)
    assert (reading.name, reading.term) == (name, m)


def test_parameters():
    alpha = parameter("alpha")
    assert alpha is parameter("α") is parameter(r"\alpha") is var("$alpha")
    assert read(r"αm + \alpha n + alpha", parameters=["α"]).term is apply("add", alpha * m, alpha * n, alpha)
    assert read(r"w_{1} m", parameters=["w_1"]).term is parameter("w_1") * m
    shadowed = read("pm - n", parameters=["p"])
    assert shadowed.term is parameter("p") * m - n
    assert shadowed.notes == ("p is the parameter, not tn as in the naish notation.",)
    assert read("tp^a + b", parameters=["a", "b"]).notation == "confusion"
    with pytest.raises(InputError):
        parameter("a b")
    with pytest.raises(InputError, match="one name"):
        read("w1*m + w_1", parameters=["w1", "w_1"])


@pytest.mark.parametrize(
    ("text", "reading"),
    rows("""
    fp>0, fn>0 ==> fp > 0 and fn > 0
    fp, fn > 0 ==> fp > 0 and fn > 0
    0<=alpha<=1 ==> 0 <= alpha <= 1
    D > 0 ==> tp*tn - fp*fn > 0
    tp > 0, M >= N ==> tp > 0 and tp + fn >= fp + tn
    ad > bc ==> tp*tn > fp*fn
    n = 0 ==> fp = 0
    """),
)
def test_condition(text, reading):
    assert to_text(read_condition(text, parameters=["alpha"])) == reading


@pytest.mark.parametrize(
    "text",
    ["tp", "tp > N/2", "b > 0", "0 < fp, fn < 5", "0 < tp, fp, fn < 1/2", "tp > 0,5", "a > 0, D > 0", ""],
)
def test_bad_condition(text):
    with pytest.raises(InputError):
        read_condition(text)


def test_statement():
    f = Term("call", (m, n, M - m, N - n))
    moved = Term("call", (m + 1, n, M - m - 1, N - n))
    assert read_statement("f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)") == (moved > f, TRUE)
    conclusion, condition = read_statement("f(tp, fp, fn, tn + k) >= f if fp > 0")
    assert conclusion is (Term("call", (m, n, M - m, N - n + var("k"))) >= f)
    assert condition is (n > 0)
    for text in ("f(M, N, m, n) > 0", "f(m, n) > 0", "f + 1", "f > 0 if"):
        with pytest.raises(InputError):
            read_statement(text)


def test_reading_does_not_import_sympy():
    script = (
        "import sys; from stass_sym.syntax.reading import read; read('a+d'); print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_cells_keep_their_names_in_a_statement(notation):
    assert (
        to_text(read_statement("f > 0 if fn > tp and tn > fp", notation).condition) == "fn > tp and tn > fp"
    )
    assert read_condition("n > 0", notation) is (n > 0)


@pytest.mark.parametrize(
    ("text", "notation"), [("ef/FP", "spectrum"), ("m/TN", "naish"), ("d - acc", "abcd-fp")]
)
def test_a_cell_or_rate_is_never_a_product(text, notation):
    with pytest.raises(UnknownName):
        read(text, notation)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Se + Sp - 1", "TPR + TNR - 1"),
        (r"\frac{\text{True Positives}}{\text{false negative}}", "tp/fn"),
        (r"\frac{T N}{T N+F N}", "tn/(tn+fn)"),
        ("M_{11}/M_{01}", "tp/fn"),
        ("“tp/fp”", "tp/fp"),
    ],
)
def test_other_spellings(text, meant):
    assert read(text).term is read(meant).term
