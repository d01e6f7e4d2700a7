"""From data to counts: each attribute's matches m and non-matches n with the base set."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...errors import InputError
from ...kernel.terms import M, N, m, n
from ...logic.points import CELLS, MARGINS, table_of

Place = Callable[[int, int], str]  # says where a cell is, given its row and column

_WORDS = {"true": 1, "t": 1, "yes": 1, "false": 0, "f": 0, "no": 0}
_SPECTRUM = dict(zip(("ef", "ep", "nf", "np"), CELLS, strict=True))
CHUNK = 1 << 21  # cells at a time, so that each pass over them stays in the cache


class Counts(NamedTuple):
    names: list[Any]
    M: int
    N: int
    m: Array
    n: Array


def _moved(place: Place, first_row: int = 0, columns: Sequence[int] | None = None) -> Place:
    """For a part of the matrix."""
    return lambda row, column: place(first_row + row, column if columns is None else columns[column])


def _bad_cell(value: Any, where: str) -> InputError:
    text = "" if value is None else str(value).strip()
    what = "is empty" if text in ("", "nan", "<NA>") else f"holds {text[:40]!r}"
    return InputError(
        f"{where} {what}, but a cell must be 0/1, true/false, T/F or yes/no."
        " Mend it, or leave the column out with --ignore (in Python, ignore=)."
    )


def meaning(cell: Any) -> int:
    """1, 0, or -1 for anything else."""
    word = unicodedata.normalize("NFKC", str(cell)).strip().lower()
    number = re.fullmatch(r"([01])(?!,000$)(?:[.,]0*)?(?:e[-+]?0+)?", word)
    return int(number[1]) if number else _WORDS.get(word, -1)


def flags(cells: Array, place: Place) -> Array:
    """A matrix of cells as booleans."""
    if cells.dtype == bool:
        return cells
    if cells.dtype.kind in "iuf":
        ones = cells == 1
        if np.count_nonzero(cells != 0) == np.count_nonzero(ones):
            return ones
        bad = (cells != 0) & ~ones
    else:
        from pandas import factorize

        codes, words = factorize(cells.ravel())
        meanings = list(map(meaning, words))
        coded = np.array([*meanings, -1], np.int8)[codes].reshape(cells.shape)  # a missing cell's code is -1
        if not (bad := coded < 0).any():
            return coded.view(bool)
    row, column = np.argwhere(bad)[0]
    raise _bad_cell(cells[row, column], place(row, column))


def matches(cells: Array, base: Array, place: Place) -> Array:
    """The rows m and n, for a matrix of cases by attributes."""
    cases, attributes = cells.shape
    found = np.zeros((2, attributes), np.int64)
    if abs(cells.strides[0]) < abs(cells.strides[1]):  # each attribute lies in one run of memory
        masks, step = np.packbits([base, ~base], axis=1), CHUNK // max(cases, 1) + 1
        for j in range(0, attributes, step):
            chunk = flags(cells[:, j : j + step], _moved(place, columns=range(j, attributes)))
            bits = np.packbits(chunk.T, axis=1)
            found[:, j : j + step] = [np.bitwise_count(bits & mask).sum(axis=1) for mask in masks]
        return found
    # Bytes add fastest, and hold a count of up to 255 rows.
    step, kind = (255, np.uint8) if attributes > 64 else (CHUNK // 64, np.int64)
    for i in range(0, cases, step):
        chunk = flags(cells[i : i + step], _moved(place, first_row=i)).view(np.uint8)
        for total, members in zip(found, (base[i : i + step], ~base[i : i + step]), strict=True):
            total += chunk[members].sum(axis=0, dtype=kind)
    return found


def _folded(name: Any) -> str:
    return " ".join(str(name).split()).casefold()


def columns_named(wanted: Any, names: Sequence[Any]) -> list[int]:
    """The columns with just this name or, failing that, with it in another letter case."""
    exact = [j for j, name in enumerate(names) if name == wanted]
    return exact or [j for j, name in enumerate(names) if _folded(name) == _folded(wanted)]


def column_of(wanted: Any, names: Sequence[Any]) -> int:
    found = columns_named(wanted, names)
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are called {wanted!r}: rename all but one")
    if not found:
        close = get_close_matches(str(wanted), list(map(str, names))) or [
            str(name) for name in names[:8] if name != ""
        ]
        raise InputError(f"there is no column {wanted!r}; there is {', '.join(repr(c[:40]) for c in close)}")
    return found[0]


def attribute_columns(names: Sequence[Any], ignore: Iterable[Any], base: int | None) -> list[int]:
    dropped = {base, *(column_of(name, names) for name in ignore)}
    return [j for j in range(len(names)) if j not in dropped]


def _is_a(data: Any, module: str, kind: str) -> bool:
    """isinstance, without importing a library that the caller has not."""
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], kind))


def _dense_parts(data: Any, kept: list[int]) -> Iterator[tuple[Sequence[int], Array]]:
    """Columns of one type, and their cells."""
    if isinstance(data, np.ndarray):
        for run in np.split(np.array(kept), np.flatnonzero(np.diff(kept) > 1) + 1):
            yield run.tolist(), data[:, run[0] : run[-1] + 1]
        return
    groups: dict[Any, list[int]] = {}
    types = data.dtypes.tolist()
    for j in kept:
        groups.setdefault(types[j], []).append(j)
    for group in groups.values():
        for start in range(0, len(group), 512):  # pandas may copy what it is asked for
            yield group[start : start + 512], data.iloc[:, group[start : start + 512]].to_numpy()


def _sparse_matches(data: Any, base: Array, place: Place) -> Array:
    data = data.copy()
    data.sum_duplicates()
    data = data.tocoo()
    ones = flags(data.data[:, None], lambda i, _: place(data.row[i], data.col[i]))[:, 0]
    cells = 2 * data.col[ones].astype(np.int64) + ~base[data.row[ones]]
    return np.bincount(cells, minlength=2 * data.shape[1]).reshape(-1, 2).T


def count_cases(data: Any, base: Any, names: Sequence[Any] | None, ignore: Iterable[Any]) -> Counts:
    """`data` has a row for each case. `base` names one of its columns, or has a cell for each case."""
    is_sparse = any(_is_a(data, "scipy.sparse", kind) for kind in ("sparray", "spmatrix"))
    is_frame = _is_a(data, "pandas", "DataFrame")
    if np.ma.is_masked(data):
        data = np.where(data.mask, None, data.data)
    if not is_sparse and not is_frame:
        data = np.asarray(data, dtype=None if hasattr(data, "dtype") else object)
    if data.ndim != 2:
        raise InputError("the data must be a table, with a row for each case and a column for each attribute")
    data = data.tocsr() if is_sparse else data
    cases, width = data.shape
    names = list(names if names is not None else data.columns if is_frame else range(width))
    if len(names) != width:
        raise InputError(f"there are {len(names)} names for {width} columns")
    rows = data.index if is_frame else range(cases)

    def place(row: int, column: int) -> str:
        return f"row {rows[row]}, column {names[column]!r}"

    own = column_of(base, names) if np.isscalar(base) or (isinstance(base, tuple) and base in names) else None
    if own is not None:
        base = data[:, [own]].toarray() if is_sparse else data.iloc[:, own] if is_frame else data[:, own]
    elif is_frame and _is_a(base, "pandas", "Series") and not base.index.equals(data.index):
        raise InputError("the base and the data have different indexes: align them, or pass base.to_numpy()")
    if (base := np.asarray(base)).shape not in ((cases,), (cases, 1)):
        raise InputError(f"the base must be a column's name, or have one cell for each of the {cases} cases")
    base = flags(
        base.reshape(-1, 1), lambda r, _: f"row {rows[r]} of the base" if own is None else place(r, own)
    )
    base, kept = base[:, 0], attribute_columns(names, ignore, own)
    found = np.zeros((2, len(kept)), np.int64)
    if is_sparse:
        found = _sparse_matches(
            data if len(kept) == width else data[:, kept], base, _moved(place, columns=kept)
        )
    elif kept:
        for part, cells in _dense_parts(data, kept):
            found[:, np.searchsorted(kept, part)] = matches(cells, base, _moved(place, columns=part))
    members = int(base.sum())
    return Counts([names[j] for j in kept], members, cases - members, *found)


def count_columns(header: Sequence[Any]) -> dict[str, int]:
    """Which columns hold ready counts, if any do."""
    given = [str(name).strip() for name in header]
    for keys, names in (
        (CELLS, [_SPECTRUM.get(name.lower(), name.lower()) for name in given]),
        (MARGINS, given),
    ):
        if all(names.count(key) == 1 for key in keys):
            return {key: names.index(key) for key in keys}
    return {}


NO_COUNTS = (
    "name the base set's column with --base (in Python, base=), or give ready counts"
    " in columns tp, fp, fn, tn, or ef, ep, nf, np, or M, N, m, n"
)


def ready_counts(header: Sequence[Any], rows: Iterable[Sequence[Any]], names: Iterable[Any] | None) -> Counts:
    """From a row of counts for each attribute. The first other column, if there is one, names them."""
    if not (columns := count_columns(header)):
        raise InputError(NO_COUNTS)
    rows = list(rows)
    label = next((j for j in range(len(header)) if j not in columns.values()), None)
    names = (
        list(names)
        if names is not None
        else [i if label is None else row[label] for i, row in enumerate(rows, 1)]
    )
    if len(names) != len(rows):
        raise InputError(f"there are {len(names)} names for {len(rows)} rows of counts")
    tables = []
    for name, row in zip(names, rows, strict=True):
        given: Mapping[str, Any] = {key: row[j] for key, j in columns.items()}
        try:
            tables.append(table := table_of(given, whole=True))
        except InputError as error:
            raise InputError(f"row {name!r}: {error}") from None
        if (table[M], table[N]) != (tables[0][M], tables[0][N]):
            raise InputError(
                f"row {name!r} has M = {table[M]}, N = {table[N]}, but row {names[0]!r} has"
                f" M = {tables[0][M]}, N = {tables[0][N]}: a ranking is against one base set"
            )
    sizes = (int(tables[0][M]), int(tables[0][N])) if tables else (0, 0)
    kind = np.int64 if sum(sizes) < 1 << 62 else object
    return Counts(names, *sizes, *(np.array([table[x] for table in tables], kind) for x in (m, n)))


def count_table(data: Any, base: Any, names: Sequence[Any] | None, ignore: Iterable[Any]) -> Counts:
    """From a row for each case or, with no base, from a DataFrame of ready counts."""
    if base is not None:
        return count_cases(data, base, names, ignore)
    if not hasattr(data, "itertuples"):
        raise InputError(NO_COUNTS)
    data = data.iloc[:, attribute_columns(list(data.columns), ignore, None)]
    if names is None and (data.shape[1] == 4 or data.index.dtype.kind != "i"):
        names = data.index
    return ready_counts(list(data.columns), data.itertuples(index=False), names)
