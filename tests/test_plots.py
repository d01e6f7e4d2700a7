"""What the plots draw, read back from their axes."""

import matplotlib
import numpy as np
import pytest
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure

from stass_sym import InputError, Measure, check
from stass_sym.analysis.weighing.choosing import experiment
from stass_sym.analysis.weighing.roc import roc
from stass_sym.analysis.weighing.weight import weight_order
from stass_sym.render.plots.choosing import plot_experiment, plot_roc
from stass_sym.render.plots.differences import disagreement, plot_counterexample, plot_disagreement
from stass_sym.render.plots.surfaces import plot_contours, plot_duals, plot_surface
from stass_sym.render.plots.weight import plot_weight_order

from .running import stass

matplotlib.use("agg")


def fresh(**options):
    return Figure().add_subplot(**options)


def marked(ax, markers="x"):
    return {
        tuple(xy) for line in ax.lines if line.get_marker() in markers for xy in line.get_xydata().tolist()
    }


def lines_of(ax):
    lines = next(c for c in ax.collections if isinstance(c, ContourSet) and not c.filled)
    return [(level, *path.vertices.T) for level, path in zip(lines.levels, lines.get_paths(), strict=True)]


@pytest.mark.parametrize("in_roc_space", [False, True])
def test_contours_are_level_with_m_upwards(in_roc_space):
    ax = fresh()
    assert plot_contours("jaccard", 4, 9, roc=in_roc_space, ax=ax) is ax
    assert len(lines_of(ax)) > 5
    for level, x, y in lines_of(ax):
        m, n = (4 * y, 9 * x) if in_roc_space else (y, x)
        assert np.allclose(m / (4 + n), level, atol=1e-3)


def test_undefined_points_are_exactly_those_marked():
    assert marked(plot_contours("mcc", 3, 5, ax=fresh())) == {(0, 0), (5, 3)}
    assert marked(plot_contours("1/(m/3 - n/6)", 3, 6, ax=fresh())) == {(2 * m, m) for m in range(4)}
    assert not marked(plot_contours("jaccard", ax=fresh()))


@pytest.mark.parametrize("formula", ["M/N", "1/(M-10)", "fisher", "exp(100*m)", "1 if m > 3 else 0"])
def test_awkward_measures_are_drawn(formula):
    for ax in plot_contours(formula, ax=fresh()), plot_surface(formula, ax=fresh(projection="3d")):
        ax.figure.draw_without_rendering()
        assert ax.collections or ax.texts or ax.lines


def test_a_surface_needs_three_dimensions():
    with pytest.raises(InputError, match="3d"):
        plot_surface("jaccard", ax=fresh())


def test_each_dual_has_its_own_domain_and_a_downhill_arrow():
    axes = plot_duals("jaccard", 2, 3, axes=Figure().subplots(2, 3))
    assert [ax.get_ylim()[1] for ax in axes] == [2, 3, 3, 2, 2, 2]
    for ax in axes:
        (arrow,) = (text for text in ax.texts if not text.get_text())
        assert arrow.xy[0] > arrow.xyann[0] and arrow.xy[1] < arrow.xyann[1]
    assert all(np.allclose(-n / (2 + m), level, atol=1e-3) for level, n, m in lines_of(axes[2]))


def test_disagreement():
    # m ties the two points of each row, which m - n parts; m - n ties (0, 0) with (1, 1), which m parts.
    assert (3 * disagreement(Measure("m").term, Measure("m-n").term, 1, 1)[1]).tolist() == [[2, 1], [1, 2]]
    assert "agree" in plot_disagreement("jaccard", "f1", ax=fresh()).get_title()
    assert "differ" in plot_disagreement("jaccard", "ochiai", ax=fresh()).get_title()


@pytest.mark.parametrize("claim", ["monotone", "general-scalable", "error-symmetric", "nm-antisymmetric"])
def test_a_counterexample_shows_all_its_tables(claim):
    found = check("jaccard", [claim])[claim].counterexample
    axes = plot_counterexample("jaccard", found, axes=Figure().subplots(1, 2))
    drawn = {(ax.get_ylim()[1], ax.get_xlim()[1], m, n) for ax in axes for n, m in marked(ax, "osD^")}
    assert drawn == {tuple(map(float, table)) for table in found.tables}


def test_figures_8_and_9():
    assert marked(plot_experiment(experiment("op", ["M1", "M6"], tests=4), ax=fresh()), "o") == {
        (4 / 9, 1),
        (0, 2 / 3),
    }
    curve = roc("jaccard", model="M3", tests=5)
    ax = plot_roc(curve, 0.75, ax=fresh())
    assert marked(ax, "o") == {(float(curve.best.rates.fpr), float(curve.best.rates.tpr))}
    (dotted,) = (line for line in ax.lines if line.get_linestyle() == ":")
    fpr, tpr = dotted.get_xydata()[1]
    assert fpr / (1 - tpr + fpr) == 0.75


def test_heavier_measures_are_drawn_higher():
    ax = plot_weight_order(weight_order(["accuracy", "op", "faith", "mcc"], 5, 5), ax=fresh())
    height = {text.get_text(): text.get_position()[1] for text in ax.texts}
    assert height["op"] > height["faith"] > height["accuracy"]


def test_names_stay_text():
    name = r"_$\bad{$ \$x^"
    f = Measure("m-n", name=name)
    for ax in (
        plot_contours(f, ax=fresh()),
        plot_disagreement(f, "m", ax=fresh()),
        plot_weight_order(weight_order([f], 2, 2), ax=fresh()),
        plot_roc(roc(f, model="M1", tests=3), ax=fresh()),
    ):
        ax.figure.draw_without_rendering()  # as mathematics, it would not parse
        texts = [text.get_text().replace(r"\$", "$") for text in ax.figure.findobj(matplotlib.text.Text)]
        assert any(name in text for text in texts)


@pytest.mark.parametrize(
    ("line", "start"),
    [("plot contours jaccard -n --roc -o f.PNG", b"\x89PNG"), ("weight op faith -o f.pdf", b"%PDF")],
)
def test_commands_save(line, start, tmp_path):
    *args, name = line.split()
    assert stass(*args, tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("contours jaccard -o f.txt", ".png"),
        ("contours jaccard --domain 0 3 -o f.png", "positive"),
        ("disagreement jaccard -o f.png", "takes 2"),
        ("duals jaccard --roc -o f.png", "does not apply"),
        ("counterexample jaccard -o f.png", "-p"),
        ("counterexample jaccard -p uniform-scalable -o f.png", "proved"),
    ],
)
def test_bad_input_overwrites_nothing(line, words, tmp_path):
    *args, name = line.split()
    (tmp_path / name).write_text("mine")
    result = stass("plot", *args, tmp_path / name, "--force")
    assert result.exit_code == 2 and words in result.output
    assert (tmp_path / name).read_text() == "mine"


def test_a_title_states_the_values_that_were_given():
    f = Measure("(" + "tp*tn + " * 30 + "w*tp)/fp", params="w=3/4", undefined=0)
    assert "w = 3/4, 0 where undefined" in plot_contours(f, ax=fresh()).get_title()


def test_a_family_has_a_panel_for_each_of_a_few_members():
    titles = [ax.get_title().splitlines()[0] for ax in plot_contours("f-beta")]
    assert titles == [f"f-beta, beta = {value}" for value in ("1/2", "1", "2")]
    with pytest.raises(InputError, match="give beta a value"):
        plot_contours("f-beta", ax=fresh())
