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

import csv
import io
import itertools
import math
import os
import re
import sys
import unicodedata
import warnings
from _thread import allocate_lock
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple, NoReturn, TextIO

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
    "main",
    "read_agreement",
    "read_csv_data",
]


# === Errors and limits ===

_MAX_CHARACTERS = 10_000_000  # in a line or a cell
_MAX_LABELS = 100_000
_MAX_PAIRS = 1_000_000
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
        label = text.replace("\ufe0f", "").strip('"').removesuffix(".")  # U+FE0F: emoji style
    number = _number(label)
    return str(label) if number is None else number


def _is_no_answer(label: _Label) -> bool:
    return isinstance(label, str) and bool(_NO_ANSWER.fullmatch(label.strip().lower()))


def _label_notices(firsts: Set[_Label], seconds: Set[_Label], items: float) -> Iterator[str]:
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
    fewer, more = sorted([len(firsts), len(seconds)])
    if firsts.isdisjoint(seconds):
        yield (
            "the raters share no label: the columns may be wrong (see --columns and --delimiter), "
            "or the data has one row per rating (item,rater,label) instead of one per item"
        )
    elif items >= 10 and more == items and fewer <= items / 2:
        yield "one rater never repeats a label: if those are identifiers, use --columns"


# === Tables ===

_Count = Any  # an int; only compute_kappa lets a float proportion in
_Pairs = list[tuple[_Label, _Label, _Count]]  # first, second, count; a pair may come twice

_EMPTY_TABLE = "nothing to score: the table holds no items"
_TWO_BY_TWO = ((0, 0), (0, 1), (1, 0), (1, 1))


class _Table:
    """Counts by (row, column) position in `labels`. Empty cells need not be stored."""

    def __init__(self, labels: Sequence[_Label], cells: dict[tuple[int, int], _Count]) -> None:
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
        return _Table((True, False), dict(zip(_TWO_BY_TWO, self.two_by_two(position))))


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


def _skipped(items: _Count) -> str:
    return f"skipped {_counted(items, 'item')} with a missing rating"


def _count_pairs(items: Iterable[tuple[_Label, _Label, _Count]]) -> tuple[_Pairs, list[str]]:
    """Add up (first, second, count) items, skipping those with a missing rating."""
    counts: dict[tuple[_Label, _Label], _Count] = {}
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
            counts[first, second] = counts.get((first, second), 0) + count
    pairs = [(first, second, count) for (first, second), count in counts.items()]
    return pairs, [_skipped(skipped)] if skipped else []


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
    if not any(count for _, _, count in pairs):
        raise KappaError("nothing to score: no item has two ratings")
    found = {pair[rater]: None for rater in (0, 1) for pair in pairs}
    order, notices = _ordered(found, weighted) if labels is None else (_distinct(labels), [])
    position = {label: index for index, label in enumerate(order)}
    cells: dict[tuple[int, int], _Count] = {}
    left_out = 0
    for first, second, count in pairs:
        row, col = position.get(first), position.get(second)
        if row is None or col is None:
            left_out += count
        elif count:
            cells[row, col] = cells.get((row, col), 0) + count
    unlisted = _listing(label for label in found if label not in position)
    if not cells:
        raise KappaError(f"nothing to score: every item has a label not in --labels: {unlisted}")
    if left_out:
        items = _counted(left_out, "item")
        notices.append(f"left out {items} with a label not in --labels: {unlisted}")
    table = _Table(order, cells)
    firsts = set(itertools.compress(order, table.row_sums))
    seconds = set(itertools.compress(order, table.col_sums))
    return table, [*notices, *_label_notices(firsts, seconds, table.total)]


def _has_margins(grid: list[list[_Count]]) -> bool:
    return all(math.isclose(sum(line[:-1]), line[-1]) for line in [*grid, *zip(*grid)])


def _each_sums_to_one(lines: Sequence[Sequence[_Count]]) -> bool:
    shares = any(isinstance(count, float) for line in lines for count in line)
    return shares and len(lines) > 1 and all(math.isclose(sum(line), 1) for line in lines)


def _crosstab_pairs(crosstab: Any, whole: bool) -> tuple[_Pairs, list[str]]:
    rows, cols = list(crosstab.index), list(crosstab.columns)
    grid = [[_as_count(value, whole) for value in row] for row in crosstab.to_numpy().tolist()]
    if not any(map(any, grid)):
        raise KappaError(_EMPTY_TABLE)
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
    if _each_sums_to_one(grid) or _each_sums_to_one(list(zip(*grid))):
        raise KappaError("the table is normalised by row or column; pass counts, or normalize=True")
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
        raise KappaError(_EMPTY_TABLE)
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
_INTERVAL_METHODS = ("wald", "add-one")
_SMALL_COUNT = 5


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
        observed, expected = _two_label_agreement(*[table.count(*cell) for cell in _TWO_BY_TWO])
    else:
        observed, expected = _weighted_agreement(table, weighting)
    if expected >= 1:
        raise KappaError("one count dwarfs the others beyond floating point; check the counts")
    return (observed - expected) / (1 - expected), observed, expected


def _standard_errors(table: _Table, weighting: _Weighting) -> tuple[float, float]:
    """Return se and se_null, as in Fleiss, Cohen and Everitt (1969).

    Their formulas are multiplied through to whole numbers. A true variance can be 0 or 1e-14,
    which floating point could not tell apart.
    """
    n, row_sums, col_sums = table.total, table.row_sums, table.col_sums
    row_credit, col_credit = [0] * table.size, [0] * table.size  # against the other's totals
    chance_squares = 0
    for row, col, credit in weighting.credited():
        row_credit[row] += col_sums[col] * credit
        col_credit[col] += row_sums[row] * credit
        chance_squares += row_sums[row] * col_sums[col] * credit**2
    chance = sum(total * credit for total, credit in zip(row_sums, row_credit))
    missed = n * weighting.full - weighting.earned(table)  # 1 - observed, scaled
    room = n**2 * weighting.full - chance  # 1 - expected, scaled

    terms = squares = 0
    for (row, col), count in table.cells.items():
        term = weighting.credit(row, col) * room - (row_credit[row] + col_credit[col]) * missed
        terms += count * term
        squares += count * term**2
    variance = n * (n * squares - terms**2) / room**4

    margins = zip(row_sums + col_sums, row_credit + col_credit)
    margin_squares = sum(total * credit**2 for total, credit in margins)
    null_variance = (n**2 * chance_squares - n * margin_squares + chance**2) / (n * room**2)
    return math.sqrt(variance), math.sqrt(null_variance)


def _with_one_more_item(
    table: _Table, weighting: _Weighting, shares: dict[tuple[int, int], int]
) -> tuple[float, float]:
    """Return kappa and se, after spreading one imaginary item over cells by their `shares`."""
    scale = sum(shares.values())  # counting in parts of an item keeps the counts whole
    cells = Counter(shares)
    cells.update({cell: count * scale for cell, count in table.cells.items()})
    enlarged = _Table(table.labels, cells)
    se, _ = _standard_errors(enlarged, weighting)
    return _kappa(enlarged, weighting)[0], se * math.sqrt(scale)


def _add_one_interval(table: _Table, weighting: _Weighting, z: float) -> tuple[float, float]:
    _require_grid(table.size, "an add-one interval")
    uses = [row + col for row, col in zip(table.row_sums, table.col_sums)]
    disagreement = {(i, j): uses[i] * uses[j] for i, j in itertools.permutations(table.used, 2)}
    worse, worse_se = _with_one_more_item(table, weighting, disagreement)
    better, better_se = _with_one_more_item(table, weighting, {(i, i): 1 for i in table.used})
    return worse - z * worse_se, better + z * better_se


def _critical_value(confidence: float) -> float:
    from statistics import NormalDist

    if not isinstance(_plain(confidence), float) or not 0 < confidence < 1:
        raise KappaError(
            f"--confidence must be between 0 and 1, such as 0.95, not {_quoted(confidence)}"
        )
    return -NormalDist().inv_cdf((1 - float(confidence)) / 2)


# === Results ===

_UNDEFINED = (
    "kappa is undefined (0/0): both raters used one and the same label throughout, "
    "so chance alone would agree every time"
)


def _for_json(value: Any) -> Any:
    """Return a value as one of JSON's own, with None for NaN and text for the exotic."""
    plain = _plain(value)
    if isinstance(plain, float) and not math.isfinite(plain):
        return None if math.isnan(plain) else str(plain)
    return plain if type(plain) in (bool, int, float) else str(value)


def _names(labels: Sequence[_Label]) -> list[str]:
    """Return a different text for each label, even where 1 and "1" are both labels."""
    texts = [str(label) for label in labels]
    return texts if len(set(texts)) == len(texts) else [repr(_plain(label)) for label in labels]


class Estimate:
    """One `kappa`, with its `observed` and `expected` agreement, and its uncertainty on demand.

    Where kappa is undefined, it and its uncertainty are NaN.
    """

    def __init__(self, table: _Table, weights: str | None = None) -> None:
        self._table = table
        self._weighting = _Weighting(weights, table.size)
        self.kappa, self.observed, self.expected = _kappa(table, self._weighting)

    @cached_property
    def _errors(self) -> tuple[float, float]:
        if math.isnan(self.kappa):
            return math.nan, math.nan
        return _standard_errors(self._table, self._weighting)

    @property
    def se(self) -> float:
        """The standard error of kappa, as SAS, R's vcd and statsmodels give it."""
        return self._errors[0]

    @property
    def se_null(self) -> float:
        """The standard error if kappa were 0. It is for the test, never for an interval."""
        return self._errors[1]

    @property
    def p_value(self) -> float:
        """The two-sided p-value against a kappa of 0, or NaN if `se_null` is 0."""
        z = abs(self.kappa) / self.se_null if self.se_null else math.nan
        return math.erfc(z / math.sqrt(2))

    @property
    def small_counts(self) -> bool:
        """Whether there are too few disagreements, or rarer agreements, for a wald interval."""
        agreed: list[int] = [self._table.count(i, i) for i in self._table.used]
        return bool(min(self._table.total - sum(agreed), sum(agreed) - max(agreed)) < _SMALL_COUNT)

    def interval(self, confidence: float = 0.95, method: str = "wald") -> tuple[float, float]:
        """Return (low, high), by "wald" or by "add-one", which is safer on small counts."""
        z = _critical_value(confidence)
        if method not in _INTERVAL_METHODS:
            raise KappaError(f"the interval method is 'wald' or 'add-one', not {_quoted(method)}")
        if math.isnan(self.kappa):
            return math.nan, math.nan
        if method == "wald":
            low, high = self.kappa - z * self.se, self.kappa + z * self.se
        else:
            low, high = _add_one_interval(self._table, self._weighting, z)
        return max(low, -1.0), min(high, 1.0)

    def _to_dict(self, confidence: float, method: str) -> dict[str, Any]:
        figures = ("kappa", "observed", "expected", "se", "se_null", "p_value")
        return {
            **{name: _for_json(getattr(self, name)) for name in figures},
            "interval": [_for_json(end) for end in self.interval(confidence, method)],
            "small_counts": self.small_counts,
        }

    def __repr__(self) -> str:
        return (
            f"Estimate(kappa={_fixed(self.kappa, 3)}, observed={self.observed:.3f}, "
            f"expected={self.expected:.3f})"
        )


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
            self.notices.append(f"no scored item has {_listing(unused)}: its kappa is undefined")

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

    def to_dict(self, confidence: float = 0.95, interval_method: str = "wald") -> dict[str, Any]:
        """Return every figure in plain types that strict JSON can hold. Undefined is None."""
        table, how = self._table, (confidence, interval_method)
        overall = self.overall._to_dict(*how)
        categories = zip(_names(table.labels), self.by_category.values())
        return {
            "n": self.n,
            "labels": [_for_json(label) for label in table.labels],
            "weights": self.weights,
            "confidence": float(confidence),
            "interval_method": interval_method,
            "overall": overall,
            "by_category": {
                name: {**estimate._to_dict(*how), "counts": table.two_by_two(position)}
                for position, (name, estimate) in enumerate(categories)
            },
            "matrix": list(map(list, self.matrix)) if table.size <= _MAX_GRID_LABELS else None,
            "notices": list(self.notices),
        }

    def __repr__(self) -> str:
        return "\n".join(_report(self))

    def _repr_html_(self) -> str:
        return _html(self)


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


# === Display ===

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"  # with line and direction controls
_REPORT_COLUMNS = 80
_REPORT_MATRIX_LABELS = 12
_MATRIX_TITLE = "Confusion matrix: rows are the first rater, columns the second"
_BANDS = {-0.01: "poor", 0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial"}  # up to


def _escaped(value: object) -> str:
    """Return text that stays on one line and cannot drive a terminal."""
    text = str(value)
    return text if text.isprintable() else re.sub(_CONTROL, lambda m: ascii(m[0])[1:-1], text)


def _fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return "undefined"
    text = f"{value:.{decimals}f}"
    return text.removeprefix("-") if float(text) == 0 else text


def _classic_line(title: str, estimate: Estimate) -> str:
    return (
        f"{title}: {_fixed(estimate.kappa, 2)} (observed agreement: {estimate.observed:.2f}, "
        f"expected agreement: {estimate.expected:.2f})"
    )


def _classic_lines(result: Agreement, order: list[str], overall: bool) -> Iterator[str]:
    """Yield the default output. Scripts parse it, so its form is fixed to the byte."""
    yield "Extant categories: " + ", ".join(map(_escaped, order))
    for label in order:
        yield _classic_line(f"Kappa for {_escaped(label)}", result.by_category[label])
    if overall:
        weighting = f" ({result.weights} weights)" if result.weights else ""
        yield _classic_line(f"Overall kappa{weighting}", result.overall)


def _screen_width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.category(c) in ("Mn", "Me", "Cf") for c in text)


def _aligned(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Lay rows out in columns: the first to the left, the others to the right."""
    texts = [[_escaped(cell) for cell in row] for row in rows]
    # Capped, so that one very long label does not pad every row.
    widths = [min(max(map(_screen_width, column)), _REPORT_COLUMNS) for column in zip(*texts)]
    for row in texts:
        pads = [" " * (width - _screen_width(cell)) for cell, width in zip(row, widths)]
        yield "  ".join([row[0] + pads[0], *(pad + cell for pad, cell in zip(pads[1:], row[1:]))])


def _band(kappa: float) -> str:
    return next((name for top, name in _BANDS.items() if round(kappa, 2) <= top), "almost perfect")


def _interval_text(estimate: Estimate, confidence: float, method: str) -> str:
    """Return an interval that ends in "*" if it is unreliable, and in a space if not."""
    low, high = estimate.interval(confidence, method)
    if math.isnan(low):
        return "undefined "
    mark = "*" if method == "wald" and estimate.small_counts else " "
    return f"{_fixed(low, 3)} to {_fixed(high, 3)}{mark}"


def _findings(result: Agreement, confidence: float, method: str) -> Iterator[str]:
    """Yield the report without its matrix."""
    overall, level = result.overall, f"{confidence * 100:g}% interval"
    interval = _interval_text(overall, confidence, method)
    facts = {
        "Items scored": f"{result.n:,}",
        "Overall kappa": _fixed(overall.kappa, 3),
        "Weighting": result.weights or "unweighted",
        level: f"{interval.rstrip()} ({method})",
        "Standard error": _fixed(overall.se, 3),
        "p-value (kappa = 0)": "< 0.0001" if overall.p_value < 1e-4 else _fixed(overall.p_value, 4),
        "Observed agreement": _fixed(overall.observed, 3),
        "Expected agreement": _fixed(overall.expected, 3),
    }
    if not math.isnan(overall.kappa):
        facts["Band"] = f"{_band(overall.kappa)}, by Landis and Koch's convention"
    yield from (f"{name:<20} {text}" for name, text in facts.items())

    rows = [
        [
            name,
            _fixed(estimate.kappa, 3),
            _interval_text(estimate, confidence, method),
            _fixed(estimate.observed, 3),
            _fixed(estimate.expected, 3),
            *map(str, estimate._table.two_by_two(0)[:3]),
        ]
        for name, estimate in zip(_names(result._table.labels), result.by_category.values())
    ]
    heads = ["Category", "Kappa", f"{level} ", "Observed", "Expected", "Both", "First", "Second"]
    yield ""
    yield from _aligned([heads, *rows])
    yield ""
    yield "Categories are unweighted. Both, First, Second: items given that label by both"
    yield "raters, by the first only, by the second only."
    if any(text.endswith("*") for text in [interval, *(row[2] for row in rows)]):
        yield "* Unreliable on such small counts; use --interval-method add-one"


def _matrix_rows(result: Agreement, heads: list[str], sides: list[str]) -> list[list[Any]]:
    table = result._table
    body = [[side, *row, total] for side, row, total in zip(sides, result.matrix, table.row_sums)]
    return [["", *heads, "Total"], *body, ["Total", *table.col_sums, table.total]]


def _report(result: Agreement, confidence: float = 0.95, method: str = "wald") -> Iterator[str]:
    yield from _findings(result, confidence, method)
    if len(result.labels) <= _REPORT_MATRIX_LABELS:
        names = _names(result._table.labels)
        lines = list(_aligned(_matrix_rows(result, names, names)))
        if _screen_width(lines[0]) > _REPORT_COLUMNS and max(map(len, names)) > 3:
            keys = [f"#{number}" for number in range(1, len(names) + 1)]
            sides = [f"{key} {name}" for key, name in zip(keys, names)]
            lines = list(_aligned(_matrix_rows(result, keys, sides)))
        yield from ["", _MATRIX_TITLE, *lines]


def _html(result: Agreement) -> str:
    from html import escape

    parts = ["<pre>" + escape("\n".join(_findings(result, 0.95, "wald"))) + "</pre>"]
    if (size := len(result.labels)) <= _REPORT_MATRIX_LABELS:
        names, most = _names(result._table.labels), max(map(max, result.matrix))
        parts.append(f'<p>{_MATRIX_TITLE}</p><table style="border-collapse:collapse">')
        for i, row in enumerate(_matrix_rows(result, names, names)):
            parts.append('<tr style="background:none">')
            for j, value in enumerate(row):
                tag, style = "td" if i and j else "th", "padding:0.3em 0.8em;text-align:right"
                if 0 < i <= size and 0 < j <= size:  # translucent, to suit light and dark themes
                    style += f";background:rgba(56,132,220,{0.6 * value / most:.2f})"
                parts.append(f'<{tag} style="{style}">{escape(_escaped(value))}</{tag}>')
            parts.append("</tr>")
        parts.append("</table>")
    # The classes stop a notebook from typesetting labels with dollar signs as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _spreadsheet_cell(value: object) -> str:
    """Return text that a spreadsheet will not run as a formula."""
    text = _escaped(value)
    return "'" + text if text.startswith(("=", "+", "-", "@")) and _number(text) is None else text


def _spreadsheet_lines(rows: Iterable[Iterable[object]]) -> list[str]:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_spreadsheet_cell, row) for row in rows)
    return text.getvalue().splitlines()  # one to a row, since line breaks in cells are escaped


# === Reading ===

_DELIMITERS = ",;\t|"  # the earlier one wins a tie
_SAMPLE_LINES = 1_000
_SAMPLE_CHARACTERS = 1_000_000
_BLOCK_CHARACTERS = 65_536
_CSV_LIMIT_LOCK = allocate_lock()  # the limit is process-wide; `threading` is slow to import

_UNCLOSED = "a quote opens in this row and is never closed; close it or remove it"
_LONG_CELL = f"a cell has over {_MAX_CHARACTERS:,} characters; look for an unclosed quote"
_NO_ITEMS = "no item has two ratings"
_ENCODINGS = "name the file's own with --encoding, such as cp1252 or utf-16"


class _Options(NamedTuple):
    columns: Iterable[str | int] | None
    header: bool | None
    delimiter: str | None
    encoding: str | None
    missing: object
    keep_blank: bool
    ignore_case: bool


class _Row(NamedTuple):
    record: int  # how many rows come before it, empty ones included
    line: int
    cells: list[str]


class _Sample(NamedTuple):
    """The first filled rows as one delimiter cuts them, and the fault that ended them, if any."""

    delimiter: str
    rows: list[_Row]
    fault: str | None


class _Columns(NamedTuple):
    identifier: int | None
    first: int
    second: int

    def pick(self, cells: list[str]) -> tuple[str, str, str]:
        """Return a row's three cells. Those that it lacks are blank."""
        identifier, first, second = self
        size = len(cells)
        return (
            cells[identifier] if identifier is not None and identifier < size else "",
            cells[first] if first < size else "",
            cells[second] if second < size else "",
        )


class _Layout(NamedTuple):
    delimiter: str
    skip: int  # rows above the first item
    usual: int  # cells in the usual row, which may be padded or short
    width: int  # cells that may be filled
    columns: _Columns
    names: tuple[str, ...]  # of the two raters, if there is a header


class _Ratings(NamedTuple):
    pairs: _Pairs
    labels: list[str] | None  # the listed ones, cleaned like ratings
    label_of: dict[str, str]  # by raw spelling; missing ratings are absent
    notices: list[str]


_Visitor = Callable[[int, str, str, str], None]  # line, identifier, first, second


# --- Options and spellings ---


def _delimiters(given: str | None) -> str:
    if given is None:
        return _DELIMITERS
    delimiter = "\t" if given in ("tab", r"\t") else given
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise KappaError(f"--delimiter takes one character or 'tab', not {_quoted(given)}")
    return delimiter


def _texts(values: Iterable[object], name: str) -> list[str]:
    """Take a list of values as text, or split one CSV row of them."""
    if not isinstance(values, str):
        return [str(value).strip() for value in _in_order(values, name)]
    try:
        return [cell.strip() for cell in next(csv.reader([values], skipinitialspace=True))]
    except csv.Error:
        raise KappaError(f"--{name} must be one row of values, with commas between") from None


def _tidy(spelling: str, ignore_case: bool) -> str:
    return unicodedata.normalize("NFC", (spelling.lower() if ignore_case else spelling).strip())


def _without_point_zero(label: str) -> str:
    whole, point, zeros = label.partition(".")
    return whole if point and set(zeros) == {"0"} and _number(whole) is not None else label


# --- Text and rows ---


def _blocks(file: TextIO) -> Iterator[str]:
    """Yield whole lines, many at a time, so that checking them costs nothing per row."""
    line = 1
    while block := file.read(_BLOCK_CHARACTERS):
        block += file.readline(_MAX_CHARACTERS + 1)
        block = block.removeprefix("\ufeff" if line == 1 else "").removesuffix("\n")
        line += block.count("\n") + 1
        if len(block) - block.rfind("\n") - 1 > _MAX_CHARACTERS:
            raise KappaError(f"line {line - 1}: over {_MAX_CHARACTERS:,} characters; shorten it")
        if "\0" in block:
            raise KappaError(f"it holds NUL characters, so the encoding is wrong; {_ENCODINGS}")
        yield block + "\n"


def _reader(blocks: Iterable[str], delimiter: str) -> Any:
    """Return a csv reader whose last row is empty, unless a quote was left open."""
    # strict=True would find an open quote too, but also refuses `"Hi" she said` in a TSV.
    parts: Iterable[Iterable[str]] = itertools.chain(map(io.StringIO, blocks), [[""]])
    lines = itertools.chain.from_iterable(parts)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _replay(head: list[str], blocks: Iterator[str]) -> Iterator[str]:
    """Yield the blocks from the start, keeping them in `head`, since a pipe cannot seek."""
    yield from head
    for block in blocks:
        head.append(block)
        yield block


def _sample(blocks: Iterable[str], delimiter: str) -> _Sample:
    reader = _reader(blocks, delimiter)
    rows: list[_Row] = []
    cells: list[str] = []
    start = end = characters = 0
    try:
        for record, cells in enumerate(reader):
            start, end = end + 1, reader.line_num
            text = "".join(cells)
            characters += len(text) + len(cells)
            if text.strip():
                rows.append(_Row(record, start, list(map(str.strip, cells))))
            if len(rows) >= 2 and (end >= _SAMPLE_LINES or characters >= _SAMPLE_CHARACTERS):
                return _Sample(delimiter, rows, None)
    except csv.Error:
        return _Sample(delimiter, rows, f"line {end + 1}: {_LONG_CELL}")
    return _Sample(delimiter, rows, f"line {start}: {_UNCLOSED}" if cells else None)


# --- Step 1, layout: every guess, made once, from the sample ---


def _filled(row: _Row) -> int:
    return len(row.cells) - row.cells.count("")


def _extent(row: _Row) -> int:
    """Return a row's length without its empty trailing cells."""
    return max(itertools.compress(itertools.count(1), row.cells))


def _usual_rows(rows: list[_Row]) -> list[_Row]:
    """Return the rows of the commonest length. A row with one filled cell has no vote."""
    lengths = Counter(len(row.cells) for row in rows if _filled(row) > 1)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    return [row for row in rows if len(row.cells) == usual]


def _fit(sample: _Sample) -> tuple[float, bool]:
    """Rank a delimiter: by the share of rows that it cuts alike, then by a shared label."""
    # A share and not a count, since a wrong delimiter cuts a multi-line cell into many rows.
    alike = _usual_rows(sample.rows)
    ends = [list(filter(None, row.cells))[-2:] for row in alike if _filled(row) > 1]
    firsts, seconds = ({_without_point_zero(end[i].lower()) for end in ends} for i in (0, 1))
    return len(alike) / max(len(sample.rows), 1), not firsts.isdisjoint(seconds)


def _menu(row: _Row) -> str:
    shown = [f"{number} {_quoted(cell)}" for number, cell in enumerate(row.cells[:100], 1)]
    return ", ".join(shown) + (", ..." if len(row.cells) > len(shown) else "")


def _column_index(choice: str, row: _Row, width: int) -> int:
    if choice.isdecimal():
        found = [int(choice) - 1] if 1 <= float(choice) <= width else []
    else:
        name = _tidy(choice, True)
        found = [index for index, cell in enumerate(row.cells) if _tidy(cell, True) == name]
    if len(found) != 1:
        problem = "is ambiguous, so give its number" if found else "does not exist"
        raise KappaError(f"column {_quoted(choice)} {problem}; the columns are {_menu(row)}")
    return found[0]


def _choose_columns(choices: list[str] | None, row: _Row, width: int) -> _Columns:
    if choices is None:
        return _Columns(None, 0, 1) if width == 2 else _Columns(0, 1, 2)
    if len(choices) not in (2, 3):
        raise KappaError(f"--columns takes A,B or ID,A,B; the columns are {_menu(row)}")
    *identifier, first, second = indexes = [_column_index(c, row, width) for c in choices]
    if len(set(indexes)) < len(indexes):
        raise KappaError("--columns chooses the same column twice; give each rater their own")
    return _Columns(identifier[0] if identifier else None, first, second)


def _identifier_signs(identifier: str, others: list[str]) -> tuple[bool, bool]:
    """Return whether an identifier matches the next one, and whether it breaks their pattern."""
    shape, *shapes = (re.sub(r"\d+", "0", text) for text in [identifier, *filter(None, others)])
    matches = "0" in shape and (not others or shapes[:1] == [shape])
    numbered = bool(shapes) and all("0" in other for other in shapes)
    return matches, numbered and ("0" not in shape or len(set(shapes)) == 1)


def _is_header(rows: list[_Row], columns: _Columns, ignore_case: bool) -> bool | None:
    """Say whether the first row is a header, or None if the signs leave it open."""
    top, *rest = (columns.pick(row.cells) for row in rows)
    rest = [row for row in rest if row != top]  # joined exports repeat their header
    matches, breaks_pattern = _identifier_signs(top[0], [row[0] for row in rest])
    if matches:
        return False
    names, *ratings = (
        {_without_point_zero(_tidy(cell, ignore_case)) for cell in row[1:] if cell}
        for row in [top, *rest]
    )
    rows_with = Counter(itertools.chain.from_iterable(ratings))
    if not names or not names.isdisjoint(rows_with):
        return None if breaks_pattern else False
    if breaks_pattern:
        return True
    two_words = sum(_number(name) is None for name in names) == 2
    numeric = all(_number(label) is not None or _is_no_answer(label) for label in rows_with)
    one_offs = any(sum(rows_with[label] == 1 for label in row) == 2 for row in ratings)
    return True if two_words and (numeric or (len(rest) >= 10 and not one_offs)) else None


def _table_by_names(rows: list[_Row], names: list[str], width: int) -> list[_Row]:
    """Return the rows from the one that holds the most of these column names."""
    wanted = {_tidy(name, True) for name in names}
    held = [len(wanted.intersection(_tidy(cell, True) for cell in row.cells)) for row in rows]
    if not any(held):
        return []
    table = rows[held.index(max(held)) :]
    if max(held) == len(wanted) and len(table[0].cells) < width:  # R leaves out the first name
        raise KappaError(
            f"line {table[0].line}: the header has fewer names than the {width} columns below it; "
            "give --columns by number"
        )
    return table


def _find_table(
    rows: list[_Row], width: int, choices: list[str] | None, options: _Options
) -> tuple[list[_Row], _Columns, bool | None]:
    """Return the rows below any title, the columns, and whether the first row is a header."""
    table = list(itertools.dropwhile(lambda r: len(r.cells) < width or _filled(r) == 1, rows))
    if names := [choice for choice in choices or [] if not choice.isdecimal()]:
        if options.header is False:
            raise KappaError("--no-header leaves the columns unnamed; give --columns by number")
        table = _table_by_names(rows, names, width) or table
    columns = _choose_columns(choices, table[0], max(width, len(table[0].cells)))
    if names or options.header is False:
        return table, columns, bool(names)
    # A spreadsheet pads a title of several cells to the table's width; it still lacks a rating.
    rated = list(itertools.dropwhile(lambda row: not all(columns.pick(row.cells)[1:]), table))
    if 0 < len(rated) < len(table) and _is_header(rated, columns, options.ignore_case):
        return rated, columns, True
    return table, columns, options.header or _is_header(table, columns, options.ignore_case)


def _layout_notices(
    titles: list[str], line: int, names: tuple[str, str], header: bool | None, told: bool
) -> Iterator[str]:
    """Say what was guessed about the table that starts on `line`. `told` is the user's word."""
    if titles:
        yield (
            f"skipped {_counted(len(titles), 'row')} above the table, "
            f"which starts on line {line}: {_listing(titles)}"
        )
    if header is None:
        yield (
            f"line {line} ({_listing(names)}) is counted as an item, but may be a header; "
            "--header skips it, --no-header keeps it"
        )
    elif header and not told:
        yield (
            f"skipped line {line} as a header, comparing {_quoted(names[0])} with "
            f"{_quoted(names[1])}; --no-header counts it as an item"
        )


def _layout(samples: list[_Sample], options: _Options) -> tuple[_Layout, list[str]]:
    """Decide how to read the file, given its start as each delimiter cuts it."""
    delimiter, rows, fault = max(samples, key=_fit)
    if fault or not rows:
        raise KappaError(fault or "it is empty")
    if not (alike := _usual_rows(rows)):
        raise KappaError(f"{_NO_ITEMS}: no row has two filled cells; is --delimiter needed?")
    usual = len(alike[0].cells)
    width = max(*map(_extent, alike), min(usual, 3))
    choices = None if options.columns is None else _texts(options.columns, "columns")
    table, columns, header = _find_table(rows, width, choices, options)
    top = table[0]
    names = columns.pick(top.cells)[1:]
    if header:
        width = max(width, _extent(top))
    if choices is not None:
        width = max(width, usual)  # a column that is empty in the sample may be filled further on
    elif width > 3:
        raise KappaError(
            f"it has {width:,} columns: {_menu(top)}; "
            "choose the raters with --columns A,B or --columns ID,A,B, by name or number"
        )
    skip = top.record + bool(header)
    layout = _Layout(delimiter, skip, usual, width, columns, names if header else ())
    told = options.header is not None or not all(map(str.isdecimal, choices or []))
    titles = [delimiter.join(row.cells[: _extent(row)]) for row in rows[: -len(table)]]
    notices = list(_layout_notices(titles, top.line, names, header, told))
    if header and len(table) > 3 and _is_header(table[1:], columns, options.ignore_case):
        notices.append(f"line {table[1].line} is counted as an item; if it is a header, delete it")
    return layout, notices


# --- Step 2, count: the only code that runs per row ---


def _count(
    blocks: Iterable[str], layout: _Layout, visit: _Visitor | None
) -> tuple[dict[str, dict[str, int]], dict[str, int], list[str]]:
    """Return counts[first][second] by raw spelling, each spelling's first line, and notices."""
    reader = _reader(blocks, layout.delimiter)
    width, columns = layout.width, layout.columns
    _, a, b = columns
    quick = layout.usual if visit is None and max(a, b) < layout.usual <= width else -1
    counts: dict[str, dict[str, int]] = {}
    first_line: dict[str, int] = {}
    row: list[str] = []
    line = pairs = empty = unrated = 0

    def rows_read() -> int:
        return layout.skip + empty + unrated + sum(sum(c.values()) for c in counts.values())

    try:
        for row in itertools.islice(reader, layout.skip, None):
            if len(row) == quick:
                try:
                    counts[row[a]][row[b]] += 1
                    continue
                except KeyError:
                    pass
            text = "".join(row)
            line = reader.line_num - text.count("\n")
            if not text.strip():
                empty += 1
                continue
            # Ratings pushed to the right can land in a spare column, so look there too.
            if len(row) > width and "".join(row[max(columns.identifier or 0, a, b) + 1 :]).strip():
                raise KappaError(
                    f"line {line}: {len(row):,} cells, expected {width}; "
                    f"put quotes around a cell that contains {layout.delimiter!r}"
                )
            identifier, first, second = columns.pick(row)
            if first.strip() or second.strip():
                if first not in counts:
                    counts[first] = {}
                    first_line.setdefault(first, line)
                seconds = counts[first]
                pairs += second not in seconds
                seconds[second] = seconds.get(second, 0) + 1
            else:  # kept off the quick path, which would take bare separators for such an item
                first = second = ""
                unrated += 1
            first_line.setdefault(second, line)
            if len(first_line) - ("" in first_line) > _MAX_LABELS or pairs > _MAX_PAIRS:
                raise KappaError(
                    f"line {line}: over {_MAX_LABELS:,} labels or {_MAX_PAIRS:,} distinct pairs "
                    "of them; if a column holds identifiers or free text, use --columns"
                )
            if visit:
                visit(line, identifier, first, second)
    except csv.Error:
        raise KappaError(f"line {rows_read() + 1} or later: {_LONG_CELL}") from None
    if row:
        start = reader.line_num - "".join(row).count("\n")
        raise KappaError(f"line {start}: {_UNCLOSED}")

    rows, lines = rows_read() - 1, reader.line_num - 1  # without the reader's own empty line
    if unrated:
        counts.setdefault("", {})[""] = unrated
    spanning = (
        f"{_counted(rows, 'row')} came from {lines:,} lines, as quoted cells span lines; "
        "that is fine unless two stray quotes swallowed the rows between them"
    )
    return counts, first_line, [spanning] if rows < lines else []


# --- Step 3, clean: from spellings to labels ---


def _clean(
    spellings: Collection[str], listed: list[str], options: _Options
) -> tuple[dict[str, str], list[str], list[str]]:
    """Return the label of each spelling that is not missing, the listed labels, and notices."""
    given = [] if options.missing is None else options.missing
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    absent = [str(value) for value in values]
    tidy = {raw: _tidy(raw, options.ignore_case) for raw in [*spellings, *listed, *absent]}
    known = set(tidy.values())
    label = {
        raw: whole if (whole := _without_point_zero(text)) in known else text
        for raw, text in tidy.items()
    }
    missing = {label[raw] for raw in absent} | (set() if options.keep_blank else {""})
    label_of = {raw: label[raw] for raw in spellings if label[raw] not in missing}

    forms = {tidy[raw]: label[raw] for raw in label_of}
    spelled = Counter(forms.values())
    merges = [
        f"{_quoted(a)} as {_quoted(b)}" for a, b in forms.items() if a != b and spelled[b] > 1
    ]
    notice = f"merged two spellings of a whole number, counting {_examples(merges, 3)}"
    return label_of, [label[raw] for raw in listed], [notice] if merges else []


def _labelled_pairs(
    counts: dict[str, dict[str, int]], first_line: dict[str, int], label_of: dict[str, str]
) -> tuple[_Pairs, list[str]]:
    """Turn counts by spelling into pairs of labels, skipping items with a missing rating."""
    pairs: _Pairs = []
    skipped = 0
    for first, seconds in counts.items():
        for second, count in seconds.items():
            if first in label_of and second in label_of:
                pairs.append((label_of[first], label_of[second], count))
            else:
                skipped += count
    if not pairs:
        raise KappaError(f"{_NO_ITEMS}; if the ratings are in other columns, use --columns")
    missing = [raw for raw in first_line if raw not in label_of]
    if not missing:
        return pairs, []
    advice = "; --keep-blank counts blank as a category" if "" in map(str.strip, missing) else ""
    return pairs, [f"{_skipped(skipped)} (first on line {first_line[missing[0]]}){advice}"]


# --- The three steps together ---


def _parse(
    file: TextIO, labels: Iterable[object] | None, options: _Options, visit: _Visitor | None
) -> _Ratings:
    """Run the three steps on an open file."""
    if options.header is not None and not isinstance(options.header, bool):
        raise KappaError("header must be True, False or None, not a row number")
    listed = [] if labels is None else _texts(labels, "labels")
    blocks = _blocks(file)
    head: list[str] = []
    layout, notices = _layout(
        [_sample(_replay(head, blocks), each) for each in _delimiters(options.delimiter)], options
    )
    counts, first_line, spanning = _count(itertools.chain(head, blocks), layout, visit)
    label_of, listed, merges = _clean(first_line, listed, options)
    pairs, skipped = _labelled_pairs(counts, first_line, label_of)
    notices += spanning + merges + skipped
    names = tuple(_tidy(name, options.ignore_case) for name in layout.names)
    if names and any(pair[:2] == names for pair in pairs):
        notices.append(
            f"the header's names ({_listing(names)}) come up again and are counted as ratings; "
            "if two files were joined, delete the repeated header"
        )
    return _Ratings(pairs, None if labels is None else listed, label_of, notices)


def _open(path: str | None, encoding: str) -> TextIO:
    try:
        return open(0 if path is None else path, encoding=encoding, closefd=path is not None)
    except LookupError:
        raise KappaError(f"{_quoted(encoding)} is not a text encoding; {_ENCODINGS}") from None


def _read(
    path: str | None,
    labels: Iterable[object] | None,
    options: _Options,
    visit: _Visitor | None = None,
) -> _Ratings:
    """Read a file, or standard input for None, and turn every failure into one KappaError."""
    name = "standard input" if path is None else path
    if name.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        raise KappaError(f"{name} is a workbook; save the sheet as CSV and give that file")
    with _CSV_LIMIT_LOCK:
        limit = csv.field_size_limit(_MAX_CHARACTERS)
        try:
            with _open(path, options.encoding or "utf-8-sig") as file:
                return _parse(file, labels, options, visit)
        except KappaError as error:
            problem = str(error)
        except UnicodeError as error:
            problem = f"it is not {options.encoding or 'UTF-8'} text"
            if isinstance(error, UnicodeDecodeError):
                problem += f" near {repr(error.object[max(error.start - 12, 0) :][:24])[1:]}"
            problem += f"; {_ENCODINGS}"
        except OSError as error:
            problem = "it is a folder, not a file" if os.path.isdir(name) else str(error.strerror)
        finally:
            csv.field_size_limit(limit)
    raise KappaError(f"{name}{',' if problem.startswith('line ') else ':'} {problem}")


def _score(ratings: _Ratings, weights: str | None) -> Agreement:
    table, notices = _tabulate(ratings.pairs, ratings.labels, weights is not None)
    return Agreement(table, weights, ratings.notices + notices)


def read_agreement(
    path: str | os.PathLike[str],
    *,
    labels: Iterable[object] | None = None,
    weights: str | None = None,
    columns: Iterable[str | int] | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    missing: object = None,
    keep_blank: bool = False,
    ignore_case: bool = False,
) -> Agreement:
    """Score a CSV file. Each keyword does what the command's flag of that name does."""
    options = _Options(columns, header, delimiter, encoding, missing, keep_blank, ignore_case)
    result = _score(_read(os.fspath(path), labels, options), weights)
    _warn(result.notices)
    return result


def read_csv_data(
    path: str | os.PathLike[str],
    *,
    columns: Iterable[str | int] | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    missing: object = None,
    keep_blank: bool = False,
    ignore_case: bool = False,
) -> list[tuple[str, str]]:
    """Return the (first, second) labels of the items that `read_agreement` would score."""
    options = _Options(columns, header, delimiter, encoding, missing, keep_blank, ignore_case)
    rows: list[tuple[str, str]] = []
    ratings = _read(os.fspath(path), None, options, lambda _line, _id, a, b: rows.append((a, b)))
    _warn(ratings.notices + _tabulate(ratings.pairs, None, weighted=False)[1])
    label_of = ratings.label_of
    return [(label_of[a], label_of[b]) for a, b in rows if a in label_of and b in label_of]


# === Command line ===

_USAGE = "kappa.py [options] FILE"
_DESCRIPTION = """\
Print Cohen's kappa for each category. FILE is a CSV file, or - for standard
input, with one row per item: identifier, first rater's label, second's."""
_EXAMPLES = """\
examples:
  kappa.py ratings.csv
  kappa.py study.csv --columns "Coder A,Coder B" --missing NA --overall
  kappa.py grades.csv --weights linear --labels low,medium,high --report

exit status: 0 done, 1 bad usage or input, 3 below --min-kappa"""
_GATE_TOLERANCE = 1e-9  # rounding must not fail a kappa that is exactly the minimum


def _parser() -> Any:
    import argparse

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            self.exit(1, f"usage: {_USAGE}\nkappa.py: error: {_escaped(message)}; see --help\n")

    parser = Parser("kappa.py", _USAGE, _DESCRIPTION, _EXAMPLES, add_help=False, allow_abbrev=False)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter

    # Adding to groups only: adding to the parser itself imports shutil, which slows the start.
    add = parser.add_argument_group("reading").add_argument
    add("file", metavar="FILE", help=argparse.SUPPRESS)
    add("--columns", metavar="[ID,]A,B", help="the raters' columns, by name or number from 1")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", action="store_false", dest="header", help="the first row is an item")
    add("--delimiter", metavar="CHAR", help="one character, or tab (default: , ; tab or |)")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--missing", metavar="TEXT", action="append", help="skip items rated TEXT; repeatable")
    add("--keep-blank", action="store_true", help="count a blank rating as a category")
    add("--ignore-case", action="store_true", help="put every label in lower case")

    add = parser.add_argument_group("scoring").add_argument
    add("--overall", action="store_true", help="add the kappa of all categories together")
    add("--weights", choices=_POWERS, help="give near misses partial credit; implies --overall")
    add(
        "--labels",
        metavar="A,B,C",
        help="the labels to score, in order; for a scale from below zero, write --labels=-1,0,1",
    )

    output = parser.add_argument_group("output")
    add = output.add_mutually_exclusive_group().add_argument
    add("--report", action="store_true", help="print intervals, tests and the matrix")
    add("--json", action="store_true", help="print every figure as JSON")
    add("--disagreements", action="store_true", help="list the disputed items as CSV")
    add = output.add_argument
    add("--confidence", metavar="LEVEL", type=float, help="of the intervals (default: 0.95)")
    add("--interval-method", choices=_INTERVAL_METHODS, help="add-one is safer on small counts")
    add("--min-kappa", metavar="X", type=float, help="exit with 3 if overall kappa is below X")

    add = parser.add_argument_group("about").add_argument
    add("-h", "--help", action="help", help="show this help")
    add("--version", action="version", version=f"kappa.py {__version__}", help="show the version")
    return parser


def _write(stream: TextIO, lines: Iterable[str]) -> None:
    """Write all the lines or none, with escapes for what the terminal cannot encode."""
    encoding = stream.encoding or "utf-8"
    text = "".join(f"{line}\n" for line in lines)
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes again at exit
        if not isinstance(error, BrokenPipeError):
            raise KappaError(f"cannot write the result: {error.strerror}") from None


def _say(*messages: str) -> None:
    _write(sys.stderr, (f"kappa.py: {_escaped(message)}" for message in messages))


def _disagreements(
    rows: Iterable[tuple[int, str, str, str]], ratings: _Ratings, result: Agreement
) -> Iterator[Sequence[object]]:
    yield "line", "id", "first", "second"
    scored = set(result.labels)
    for line, identifier, *spellings in rows:
        first, second = map(ratings.label_of.get, spellings)
        if first != second and first in scored and second in scored:
            yield line, identifier.strip(), first, second


def _gate(kappa: float, minimum: float | None) -> int:
    if minimum is None or kappa >= minimum - _GATE_TOLERANCE:
        return 0
    verdict = "undefined, so it does not reach" if math.isnan(kappa) else f"{kappa:.10g}, below"
    _say(f"overall kappa is {verdict} --min-kappa {minimum}")
    return 3


def _run(argv: Sequence[str] | None) -> int:
    try:
        args = _parser().parse_args(argv)
    except SystemExit as stop:  # argparse has printed the help, the version or a usage error
        _write(sys.stdout, [])  # flush now, while a closed pipe can still end quietly
        return int(stop.code or 0)
    confidence = 0.95 if args.confidence is None else args.confidence
    method = args.interval_method or "wald"
    if args.confidence is not None:
        _critical_value(confidence)  # refuse a bad level before a long read
    if args.min_kappa is not None and not -1 <= args.min_kappa <= 1:
        raise KappaError(f"--min-kappa must be between -1 and 1, such as 0.6, not {args.min_kappa}")

    differing: list[tuple[int, str, str, str]] = []

    def keep_differing(line: int, identifier: str, first: str, second: str) -> None:
        if first != second:
            differing.append((line, identifier, first, second))

    options = _Options(*(getattr(args, name) for name in _Options._fields))
    path = None if args.file == "-" else args.file
    ratings = _read(path, args.labels, options, keep_differing if args.disagreements else None)
    result = _score(ratings, args.weights)

    lines: Iterable[str]
    if args.disagreements:
        lines = _spreadsheet_lines(_disagreements(differing, ratings, result))
    elif args.json:
        import json

        lines = [json.dumps(result.to_dict(confidence, method), allow_nan=False)]
    elif args.report or args.confidence or args.interval_method:
        lines = _report(result, confidence, method)
    else:
        overall = args.overall or args.weights or args.min_kappa is not None
        lines = _classic_lines(result, ratings.labels or sorted(result.labels), overall)
    _write(sys.stdout, lines)
    _say(*result.notices)
    return _gate(result.overall.kappa, args.min_kappa)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        return _run(argv)
    except KappaError as error:
        _say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
