#!/usr/bin/env python3
"""Cohen's kappa: how well two raters agree, beyond chance.

=========================  ====================================================
read_agreement             Everything, from a CSV file.
agreement                  Everything, from two sequences of labels.
agreement_from_table       Everything, from a table of counts.
compute_kappa              (kappa, observed, expected), from a table.
read_csv_data              A file's ratings, as (first, second) pairs.
get_categories             The labels in such pairs.
compose_confusion_matrix   One label's [both, first only, second only, neither].
=========================  ====================================================

>>> result = agreement(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"])
>>> result.overall.kappa
0.5
>>> compute_kappa([1, 1, 0, 2])
(0.5, 0.75, 0.5)

Bad input raises KappaError. Whatever is skipped, merged or suspect is a KappaWarning.
"""

from __future__ import annotations

import itertools
import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any

__version__ = "0.1.0"
__all__ = [
    "Agreement",
    "Estimate",
    "KappaError",
    "KappaWarning",
    "agreement",
    "agreement_from_table",
    "compose_confusion_matrix",
    "compute_kappa",
    "get_categories",
]


# === Errors and limits ===

_MAX_GRID_LABELS = 1_000


class KappaError(ValueError):
    """The input cannot be scored. The message says why, and what to do."""


class KappaWarning(UserWarning):
    """A notice: something was skipped, merged or looks wrong."""


def _warn(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(notice, KappaWarning, stacklevel=3)  # the public function's caller


def _require_grid(size: int, purpose: str) -> None:
    if size > _MAX_GRID_LABELS:
        raise KappaError(
            f"{size:,} labels are too many for {purpose} (the limit is {_MAX_GRID_LABELS:,}); "
            "group the labels, or choose some with --labels"
        )


def _quoted(value: object) -> str:
    """Show a user's value in a message: short, and with invisible characters spelled out."""
    text = str(value)
    text = text if len(text) <= 60 else text[:57] + "..."
    return repr(text) if isinstance(value, str) else text


def _examples(texts: Collection[str], most: int = 8, separator: str = ", ") -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(itertools.islice(texts, most)) + rest


def _listing(values: Iterable[object]) -> str:
    return _examples([_quoted(value) for value in values])


def _counted(count: float, noun: str) -> str:
    return f"{round(count, 6):,} {noun}{'' if count == 1 else 's'}"


# === Labels ===

_Label = Any  # anything hashable

_DECIMAL = re.compile(r"[+-]?([0-9]+|[0-9]*[.,][0-9]+)")
# "none" and "-" are not here: they are ordinary grades, as in none/mild/severe and +/-.
_NO_ANSWER = re.compile(r"n[/.]?a\.?|<na>|nan|null|\\n|[.?]|#n/a|#[a-z/0]+!|#name\?")


def _is_missing(label: _Label) -> bool:
    if isinstance(label, str):
        return not label
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas.NA is neither true nor false
        return True


def _number(label: _Label) -> float | None:
    """Return the finite number that a label is or spells, if any."""
    if isinstance(label, str):
        if not _DECIMAL.fullmatch(label):
            return None
        label = label.replace(",", ".")
    try:
        number = int(label) if str(label).isdigit() else float(label)  # long codes stay exact
        return number if math.isfinite(number) else None
    except (TypeError, ValueError, OverflowError):
        return None


def _ordered(labels: Collection[_Label], weighted: bool) -> tuple[list[_Label], list[str]]:
    """Put labels in numeric order if they have one, else in text order; return notices too."""
    by_number = {number: label for label in labels if (number := _number(label)) is not None}
    order_matters = weighted and len(labels) > 2
    if len(by_number) < len(labels):
        ordered = sorted(labels, key=lambda label: (str(label), repr(label)))
        if order_matters:
            raise KappaError(
                f"weights need the order of the labels {_listing(ordered)}; "
                "list them with --labels, from one end of the scale to the other"
            )
        return ordered, []
    numbers = sorted(by_number)
    ordered = [by_number[number] for number in numbers]
    steps = [high - low for low, high in zip(numbers, numbers[1:])]
    if order_matters and not math.isclose(min(steps), max(steps), rel_tol=1e-5):
        return ordered, [
            f"{_listing(ordered)} are unevenly spaced, but weights put neighbours one step apart; "
            "--labels can restore the unused steps"
        ]
    return ordered, []


def _likeness(label: _Label) -> object:
    """Return a key that is equal for labels which a reader could take for the same one."""
    if isinstance(label, str):
        text = "".join(unicodedata.normalize("NFKC", label).casefold().split())
        if not text.isprintable():
            text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf"))
        label = text.replace("\ufe0f", "").removesuffix(".")  # U+FE0F only picks an emoji style
    number = _number(label)
    return str(label) if number is None else number


def _is_no_answer(label: _Label) -> bool:
    return isinstance(label, str) and bool(_NO_ANSWER.fullmatch(label.strip().lower()))


def _label_notices(firsts: Set[_Label], seconds: Set[_Label]) -> Iterator[str]:
    """Point out what is suspect in the labels that each rater used. Nothing is changed."""
    labels = sorted(firsts | seconds, key=str)
    by_likeness: dict[object, list[_Label]] = {}
    for label in labels:
        by_likeness.setdefault(_likeness(label), []).append(label)
    if groups := [group for group in by_likeness.values() if len(group) > 1]:
        shown = [_examples([_quoted(label) for label in group], 4, " and ") for group in groups]
        texts = [label for group in groups for label in group if isinstance(label, str)]
        case_differs = len({text.lower() for text in texts}) < len(texts)
        advice = "; --ignore-case merges letter case" if case_differs else ""
        yield (
            f"labels that look alike are counted as different categories: {_examples(shown, 4)}; "
            f"if they mean the same, spell them the same{advice}"
        )
    if no_answers := [label for label in labels if _is_no_answer(label)]:
        yield (
            f"counted {_listing(no_answers)} like any other label; "
            "if that means no rating, --missing TEXT skips such items"
        )
    if firsts.isdisjoint(seconds):
        yield (
            "the raters share no label: the columns may be wrong (see --columns and --delimiter), "
            "or the data has one row per rating (item,rater,label) instead of one per item"
        )


# === Tables ===

_Count = Any  # an int; only compute_kappa lets a float proportion in
_Pairs = dict[tuple[_Label, _Label], _Count]


class _Table:
    """Counts by (row, column) position in `labels`. Only the filled cells are stored."""

    def __init__(self, labels: list[_Label], cells: dict[tuple[int, int], _Count]) -> None:
        self.labels = labels
        self.cells = cells
        self.size = len(labels)
        self.row_sums: list[_Count] = [0] * self.size
        self.col_sums: list[_Count] = [0] * self.size
        for (row, col), count in cells.items():
            self.row_sums[row] += count
            self.col_sums[col] += count
        self.total: _Count = sum(self.row_sums)
        self.used = [i for i in range(self.size) if self.row_sums[i] or self.col_sums[i]]

    def count(self, row: int, col: int) -> _Count:
        return self.cells.get((row, col), 0)

    def two_by_two(self, position: int) -> list[_Count]:
        """Return one label's [both, first only, second only, neither]."""
        both = self.count(position, position)
        first, second = self.row_sums[position] - both, self.col_sums[position] - both
        return [both, first, second, self.total - both - first - second]

    def category(self, position: int) -> _Table:
        """Return the table of "this label or not"."""
        cells = zip([(0, 0), (0, 1), (1, 0), (1, 1)], self.two_by_two(position))
        return _Table([True, False], {cell: count for cell, count in cells if count})


def _plain(value: Any) -> Any:
    """Turn NumPy's and pandas' arrays and numbers into Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def _in_order(values: Iterable[Any], name: str) -> Iterator[Any]:
    """Iterate over a sequence, refusing what would iterate as keys or letters."""
    if not isinstance(values, (Mapping, Set, str, bytes)) and not hasattr(type(values), "columns"):
        try:
            return iter(values)
        except TypeError:
            pass
    raise KappaError(
        f"{name} must be a sequence, such as a list or one column, not {type(values).__name__}"
    )


def _as_count(value: Any, whole: bool) -> _Count:
    value = _plain(value)  # NumPy's integers would overflow
    try:
        if value >= 0 and not isinstance(value, bool):
            if value == int(value):
                return int(value)
            if not whole:
                return float(value)
    except (TypeError, ValueError, ArithmeticError):
        pass
    kind = "whole" if whole else "finite"
    raise KappaError(f"a count must be a {kind} number, 0 or more, not {_quoted(value)}")


def _distinct(labels: Iterable[_Label]) -> list[_Label]:
    listed = list(_in_order(labels, "labels"))
    try:
        repeated = [label for label, times in Counter(listed).items() if times > 1]
    except TypeError as error:
        raise KappaError(f"labels must be single values ({error})") from None
    if repeated:
        raise KappaError(f"--labels repeats {_listing(repeated)}; list each label once")
    return listed


def _count_pairs(items: Iterable[tuple[_Label, _Label, _Count]]) -> tuple[_Pairs, list[str]]:
    """Add up (first, second, count) items, skipping those with a missing rating."""
    pairs: _Pairs = {}
    skipped = 0
    for first, second, count in items:
        try:
            hash((first, second))
        except TypeError as error:
            raise KappaError(f"each rating must be a single label ({error})") from None
        # Before counting, because on Python 3.9 a dict of many NaNs takes quadratic time.
        if _is_missing(first) or _is_missing(second):
            skipped += count
        else:
            pairs[first, second] = pairs.get((first, second), 0) + count
    return pairs, [f"skipped {_counted(skipped, 'item')} with a missing rating"] if skipped else []


def _side_by_side(first: Any, second: Any, counts: Any) -> Iterator[tuple[_Label, _Label, int]]:
    """Yield (first, second, count) for each position that stands for at least one item."""
    end = object()
    columns = [_in_order(first, "first"), _in_order(second, "second")]
    if counts is not None:
        columns.append(_as_count(count, whole=True) for count in _in_order(counts, "counts"))
    for position, row in enumerate(itertools.zip_longest(*columns, fillvalue=end)):
        if row[0] is end or row[1] is end or row[-1] is end:
            short = next(n for n, value in zip(("first", "second", "counts"), row) if value is end)
            raise KappaError(f"unequal lengths: {short} ends after {_counted(position, 'value')}")
        if count := 1 if counts is None else row[2]:
            yield row[0], row[1], count


def _tabulate(
    pairs: _Pairs, labels: Iterable[_Label] | None, weighted: bool
) -> tuple[_Table, list[str]]:
    """Lay pair counts out in label order, leaving out unlisted labels; return notices too."""
    if not any(pairs.values()):
        raise KappaError("nothing to score: no item has two ratings")
    found = dict.fromkeys(itertools.chain.from_iterable(pairs))
    order, notices = _ordered(found, weighted) if labels is None else (_distinct(labels), [])
    position = {label: index for index, label in enumerate(order)}
    cells, left_out = {}, 0
    for (first, second), count in pairs.items():
        if first not in position or second not in position:
            left_out += count
        elif count:
            cells[position[first], position[second]] = count
    unlisted = _listing(label for label in found if label not in position)
    if not cells:
        raise KappaError(f"nothing to score: every item has a label not in --labels: {unlisted}")
    if left_out:
        items = _counted(left_out, "item")
        notices.append(f"left out {items} with a label not in --labels: {unlisted}")
    table = _Table(order, cells)
    firsts = set(itertools.compress(order, table.row_sums))
    seconds = set(itertools.compress(order, table.col_sums))
    return table, [*notices, *_label_notices(firsts, seconds)]


def _has_margins(grid: list[list[_Count]]) -> bool:
    return all(math.isclose(sum(line[:-1]), line[-1]) for line in [*grid, *zip(*grid)])


def _crosstab_pairs(crosstab: Any, whole: bool) -> tuple[_Pairs, list[str]]:
    rows, cols = list(crosstab.index), list(crosstab.columns)
    grid = [[_as_count(value, whole) for value in row] for row in crosstab.to_numpy().tolist()]
    if not any(map(any, grid)):
        raise KappaError("nothing to score: the table holds no items")
    if set(rows).isdisjoint(cols):
        raise KappaError(
            "the table's rows and columns share no label; pass .to_numpy() to match by position"
        )
    # A smaller table can add up like this by chance, so there it takes pandas' name too.
    if (min(len(rows), len(cols)) >= 3 or str(rows[-1]) == "All") and _has_margins(grid):
        raise KappaError(
            "the table's last row and column are the sums of the others; "
            "drop the margins, or pass .to_numpy() if they are real counts"
        )
    return _count_pairs(
        (row, col, count) for row, line in zip(rows, grid) for col, count in zip(cols, line)
    )


def _plain_table(table: Any, labels: Iterable[_Label] | None, whole: bool) -> _Table:
    rows = list(_in_order(_plain(table), "the table"))
    if len(rows) == 4 and not any(isinstance(_plain(row), Iterable) for row in rows):
        rows = [rows[:2], rows[2:]]
    shape = "a table is four counts, or k rows of k counts"
    grid = [list(_in_order(row, f"{shape}; each row")) for row in rows]
    cells = {}
    for row, line in enumerate(grid):
        if len(line) != len(grid):
            raise KappaError(f"{shape}, but row {row + 1} of {len(grid)} has {len(line)}")
        for col, value in enumerate(line):
            if count := _as_count(value, whole):
                cells[row, col] = count
    if not cells:
        raise KappaError("nothing to score: the table holds no items")
    names = _distinct(range(len(grid)) if labels is None else labels)
    if len(names) != len(grid):
        raise KappaError(f"labels must name the table's {len(grid)} rows, but has {len(names)}")
    return _Table(names, cells)


def _as_table(
    table: Any, labels: Iterable[_Label] | None, weighted: bool, whole: bool
) -> tuple[_Table, list[str]]:
    """Take a crosstab by label, and any other table by position."""
    if not (hasattr(type(table), "columns") and hasattr(table, "index")):
        return _plain_table(table, labels, whole), []
    pairs, skipped = _crosstab_pairs(table, whole)
    aligned, notices = _tabulate(pairs, labels, weighted)
    return aligned, skipped + notices


# === Statistics ===

_POWERS = {"linear": 1, "quadratic": 2}


class _Weighting:
    """The credit that two label positions earn, in whole numbers from 0 to `full`."""

    def __init__(self, name: str | None, size: int) -> None:
        if name is not None:
            if not isinstance(name, str) or name not in _POWERS:
                raise KappaError(f"weights must be 'linear' or 'quadratic', not {_quoted(name)}")
            _require_grid(size, "weights")
        self.size = size
        self.power = 0 if name is None else _POWERS[name]
        self.full: int = (size - 1) ** self.power

    def credit(self, row: int, col: int) -> int:
        return self.full if row == col else self.full - int(abs(row - col) ** self.power)

    def credited(self) -> Iterator[tuple[int, int, int]]:
        """Yield (row, col, credit) for the cells that can earn any: unweighted, the diagonal."""
        for row in range(self.size):
            for col in range(self.size) if self.power else [row]:
                yield row, col, self.credit(row, col)

    def earned(self, table: _Table) -> _Count:
        return sum(self.credit(*cell) * count for cell, count in table.cells.items())


def _two_label_agreement(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    # Keep exactly these operations: any other order changes printed last digits.
    n = a + b + c + d
    r, s = (a + b) / n, (a + c) / n
    return (a + d) / n, r * s + (1 - r) * (1 - s)


def _weighted_agreement(table: _Table, weighting: _Weighting) -> tuple[float, float]:
    row_sums, col_sums, total = table.row_sums, table.col_sums, table.total
    by_chance = math.fsum(
        # Term for term scikit-learn's expected count, which is the transpose of the obvious
        # one. Symmetric weights cannot tell the two apart, but others could: leave it so.
        credit * (col_sums[row] * row_sums[col] / total)
        for row, col, credit in weighting.credited()
    )
    most = weighting.full * total
    return weighting.earned(table) / most, by_chance / most


def _kappa(table: _Table, weighting: _Weighting) -> tuple[float, float, float]:
    """Return (kappa, observed agreement, expected agreement)."""
    if len(table.used) == 1:
        return math.nan, 1.0, 1.0
    if not 1e-100 < table.total < 1e100:
        raise KappaError("the counts are too large or too small for floating point; scale them")
    if table.size == 2:  # the first label's figures, so that a tie is not rounded a third way
        counts = (table.count(row, col) for row in (0, 1) for col in (0, 1))
        observed, expected = _two_label_agreement(*counts)
    else:
        observed, expected = _weighted_agreement(table, weighting)
    if expected >= 1:
        raise KappaError("one count dwarfs the others beyond floating point; check the counts")
    return (observed - expected) / (1 - expected), observed, expected


# === Results ===

_UNDEFINED = (
    "kappa is undefined (0/0): both raters used one and the same label throughout, "
    "so chance alone would agree every time"
)


class Estimate:
    """One `kappa`, with its `observed` and `expected` agreement. An undefined kappa is NaN."""

    def __init__(self, table: _Table, weights: str | None = None) -> None:
        self._table = table
        self._weighting = _Weighting(weights, table.size)
        self.kappa, self.observed, self.expected = _kappa(table, self._weighting)


class Agreement:
    """How well two raters agree: `overall` and `by_category`, on `n` items.

    `labels` gives the order of `matrix` and of the `weights`. `notices` says what was skipped,
    merged or suspect. Made by `agreement`, `agreement_from_table` and `read_agreement`.
    """

    def __init__(self, table: _Table, weights: str | None, notices: Iterable[str]) -> None:
        self._table = table
        self.n: int = table.total
        self.labels = list(table.labels)
        self.weights = weights
        self.overall = Estimate(table, weights)
        self.notices = list(notices)
        if math.isnan(self.overall.kappa):
            self.notices.append(_UNDEFINED)
        used = set(table.used)
        if unused := [label for index, label in enumerate(table.labels) if index not in used]:
            self.notices.append(f"kappa is undefined for {_listing(unused)}: on no scored item")

    @cached_property
    def by_category(self) -> dict[_Label, Estimate]:
        """Each label's own kappa, for "this label or not". It is never weighted."""
        table = self._table
        return {label: Estimate(table.category(i)) for i, label in enumerate(table.labels)}

    @cached_property
    def matrix(self) -> list[list[int]]:
        """The confusion matrix. Rows are the first rater, columns the second."""
        _require_grid(self._table.size, "a confusion matrix")
        positions = range(self._table.size)
        return [[self._table.count(row, col) for col in positions] for row in positions]


def agreement(
    first: Iterable[_Label],
    second: Iterable[_Label],
    *,
    labels: Iterable[_Label] | None = None,
    weights: str | None = None,
    counts: Iterable[float] | None = None,
) -> Agreement:
    """Score two raters' labels, paired by position.

    An item with None, NaN, pandas.NA or "" is skipped. `labels` sets the labels and their order,
    `weights` is "linear" or "quadratic", and `counts` says how many items each pair stands for.

    >>> agreement([1, 1, 2], [1, 2, 2], counts=[4, 2, 4]).matrix
    [[4, 2], [0, 4]]
    """
    pairs, skipped = _count_pairs(_side_by_side(first, second, counts))
    table, notices = _tabulate(pairs, labels, weights is not None)
    result = Agreement(table, weights, skipped + notices)
    _warn(result.notices)
    return result


def agreement_from_table(
    table: Any, *, labels: Iterable[_Label] | None = None, weights: str | None = None
) -> Agreement:
    """Score a table of whole numbers, laid out as for `compute_kappa`."""
    counts, notices = _as_table(table, labels, weights is not None, whole=True)
    result = Agreement(counts, weights, notices)
    _warn(result.notices)
    return result


def compute_kappa(
    confusion_matrix: Any, *, labels: Iterable[_Label] | None = None, weights: str | None = None
) -> tuple[float, float, float]:
    """Return (kappa, observed, expected) for a table of counts or proportions.

    The table is a flat [both, first only, second only, neither], or k rows of k, taken in its
    own order. A pandas crosstab is aligned by label instead, as `agreement` would do it.
    """
    table, notices = _as_table(confusion_matrix, labels, weights is not None, whole=False)
    estimate = Estimate(table, weights)
    _warn([*notices, _UNDEFINED] if math.isnan(estimate.kappa) else notices)
    return estimate.kappa, estimate.observed, estimate.expected


def get_categories(data: Iterable[Sequence[_Label]]) -> list[_Label]:
    """Return the sorted labels of (first, second) pairs."""
    labels = set(itertools.chain.from_iterable(data))
    try:
        return sorted(labels)
    except TypeError:  # mixed types have only a text order
        return sorted(labels, key=str)


def compose_confusion_matrix(category: _Label, data: Iterable[Sequence[_Label]]) -> list[int]:
    """Return [both, first only, second only, neither]: who chose `category`, on how many items."""
    chose = Counter((first == category, second == category) for first, second in data)
    return [chose[first, second] for first in (True, False) for second in (True, False)]
