#!/usr/bin/env python3
"""Cohen's kappa: how well two raters agree on the same items, beyond chance.

The input is a CSV file with one row per item: an identifier, the first rater's label, and the
second's. `python3 kappa.py ratings.csv` prints the kappa of each label in a file such as

    1,yes,yes
    2,yes,no
    3,no,no
    4,no,no

The first section below has the formula, and the four functions that do that job:

>>> data = [("yes", "yes"), ("yes", "no"), ("no", "no"), ("no", "no")]  # from read_csv_data
>>> get_categories(data)
['no', 'yes']
>>> compose_confusion_matrix("yes", data)
[1, 1, 0, 2]
>>> compute_kappa([1, 1, 0, 2])  # kappa, observed agreement, expected agreement
(0.5, 0.75, 0.5)

The second section scores a whole study, of two raters or more, with intervals and a report. The
rest serves those two, by one idea: all that agreement needs is how often each combination of
ratings occurs. So those are counted in one pass, and all else is done on the few distinct ones.

Bad input raises KappaError. What is skipped or looks wrong gets a notice, as a KappaWarning.
"""

from __future__ import annotations

import codecs
import csv
import errno
import io
import itertools
import math
import os
import re
import sys
import threading
import unicodedata
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, combinations, compress, filterfalse, islice, permutations, product
from operator import itemgetter, mul
from typing import Any, NamedTuple, NoReturn, Optional, TextIO, Union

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


# === Kappa ===
#
# In: a file of two raters' labels, the labels themselves, or a table of counts. Out: kappa, with
# its observed and expected agreement. It may use any section below, and knows nothing of flags.


def _kappa_of_two_by_two(
    both: float, first_only: float, second_only: float, neither: float
) -> tuple[float, float, float]:
    """Return (kappa, observed, expected) for one label, given who chose it on how many items.

                         second: yes    second: no
        first: yes       both = 20      first_only = 5
        first: no   second_only = 10       neither = 15

    These raters agree on 35 items of 50, so observed agreement is 0.7. The first says yes half
    the time, and the second 0.6 of the time. If they answered at random at those rates, they
    would agree on 0.5 * 0.6 + 0.5 * 0.4 = 0.5 of the items, which is the expected agreement.
    Kappa is how far they got from there to 1: (0.7 - 0.5) / (1 - 0.5).

    >>> [round(figure, 2) for figure in _kappa_of_two_by_two(20, 5, 10, 15)]
    [0.4, 0.7, 0.5]
    """
    # Keep exactly these operations: any other order changes printed last digits.
    items = both + first_only + second_only + neither
    observed = (both + neither) / items
    first_yes = (both + first_only) / items
    second_yes = (both + second_only) / items
    expected = first_yes * second_yes + (1 - first_yes) * (1 - second_yes)
    return _beyond_chance(observed, expected), observed, expected


def _beyond_chance(observed: float, expected: float) -> float:
    """Return kappa: 1 for perfect agreement, 0 for what chance would give, and less for worse."""
    if expected >= 1:
        raise KappaError("one count dwarfs the others beyond floating point; check the counts")
    return (observed - expected) / (1 - expected)


def compute_kappa(
    confusion_matrix: Any,
    *others: Iterable[_Label],
    labels: Iterable[_Label] | None = None,
    weights: str | None = None,
) -> tuple[float, float, float]:
    """Return (kappa, observed, expected) for a table of counts, or a sequence of labels per rater.

    Kappa is (observed - expected) / (1 - expected): 1 is perfect agreement, and 0 is chance. It is
    Cohen's for two raters and Fleiss' for more, but Krippendorff's alpha under ordinal weights. If
    every rating is the same, it is NaN. For intervals and a report, use `agreement`.

    confusion_matrix: alone, two raters' table: a flat [both, first only, second only, neither], or
        k rows of k, with the first rater down the side. It may hold shares of all the items, but
        no totals. pandas' crosstab and value_counts go by label. With `others`, it is the first
        rater's labels instead.
    others: each further rater's labels, for the same items in the same order.
    labels, weights: as for `agreement`. For a table that has no labels, `labels` names its rows.

    >>> compute_kappa(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"])
    (0.5, 0.75, 0.5)
    >>> compute_kappa([[1, 1], [0, 2]])  # the same four items
    (0.5, 0.75, 0.5)
    """
    if others:
        study = _study_of_sequences([confusion_matrix, *others], None, labels, weights)
    else:
        study = _study_of_table(confusion_matrix, labels, weights, whole=False)
    result = Agreement(study, weights)
    _warn([*result._own_notices, *_transposed_notice(len(result.raters), result.n)])
    return result.kappa, result.overall.observed, result.overall.expected


def compose_confusion_matrix(category: _Label, data: Iterable[Sequence[_Label]]) -> list[int]:
    """Return [both, first only, second only, neither]: who chose `category`, on how many items.

    `compute_kappa` turns those four counts into the kappa of "this label or not".

    category: the label to count.
    data: a (first, second) pair of labels for each item, as from `read_csv_data`.

    >>> compose_confusion_matrix("cat", [("cat", "cat"), ("cat", "dog"), ("dog", "owl")])
    [1, 1, 0, 1]
    """
    _refuse_frame(data, "data")
    answers = Counter((first == category, second == category) for first, second in data)
    chose: Counter[tuple[bool, bool]] = Counter()
    for (first, second), times in answers.items():  # a tensor answers with another tensor
        chose[_unwrapped(first), _unwrapped(second)] += times
    return [chose[first, second] for first in (True, False) for second in (True, False)]


def get_categories(data: Iterable[Sequence[_Label]]) -> list[_Label]:
    """Return a sorted list of the labels that either rater used. Text sorts as text: "10", "9".

    data: a (first, second) pair of labels for each item, as from `read_csv_data`.

    >>> get_categories([("dog", "dog"), ("dog", "cat")])
    ['cat', 'dog']
    """
    _refuse_frame(data, "data")
    labels = set(map(_unwrapped, set(chain.from_iterable(data))))
    try:
        return sorted(labels)
    except TypeError:  # mixed types have only a text order
        return sorted(labels, key=str)


def read_csv_data(
    path: str | os.PathLike[str],
    *,
    columns: _Choices = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    missing: object = None,
    keep_blank: bool = False,
    ignore_case: bool = False,
) -> list[tuple[str, str]]:
    r"""Return a list of the (first, second) labels, as text, of each item in a file that has both.

    Spaces around a label are trimmed, and an accent that is stored in two ways counts as one. That
    and `ignore_case` are silent. Whatever else is skipped, merged or looks wrong gets a
    KappaWarning.

    path: a CSV file with one row per item: an identifier, if any, and two raters' labels.
    columns: in a wider file, the two raters' columns, by name or by number from 1. An identifier's
        may come first. Give a list, or one text such as "id,Ann,Bob".
    header: True if the first row names the columns, and False if it is an item. None guesses.
    delimiter: the character between cells, or "tab". None tries , ; tab and |.
    encoding: such as "cp1252" or "utf-16". None is UTF-8.
    missing: a label, or a list of them, that means no rating, such as "NA" or -99. So does blank.
    keep_blank: whether a blank cell is a label, "", in place of a missing rating.
    ignore_case: whether to put every label in lower case, so that Yes and yes are one.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "study.csv")
    ...     _ = path.write_text("id,site,Ann,Bob\n1,N,yes,Yes\n2,S,no,yes\n")
    ...     read_csv_data(path, columns=["Ann", "Bob"], ignore_case=True)
    [('yes', 'yes'), ('no', 'yes')]
    """
    options = _options(
        paths=[os.fspath(path)],
        shapes={"columns": columns},
        header=header,
        delimiter=delimiter,
        encoding=encoding,
        missing=missing,
        keep_blank=keep_blank,
        ignore_case=ignore_case,
    )
    (raw,) = _read(options, surveys={}, keep=lambda ratings: True).values()
    study, items = _study_of_raw(raw, options, labels=None, weights=None)
    _warn([*study.notices, *_unmatched_notice(_unmatched_markers(raw.counts, options))])
    return [(item.ratings[0], item.ratings[1]) for item in items]


# === Whole studies ===
#
# In: sequences, a table or files, of any number of raters. Out: an Agreement. Each kind of input
# first becomes a _Study. It may use any section below, and knows nothing of flags.

_DEFAULT_CONFIDENCE = 0.95
_DEFAULT_METHOD = "wald"


def agreement(
    first: Iterable[_Label],
    second: Iterable[_Label] | None = None,
    *others: Iterable[_Label],
    labels: Iterable[_Label] | None = None,
    weights: str | None = None,
    coefficient: str | None = None,
    counts: Iterable[float] | None = None,
) -> Agreement:
    """Return the Agreement of one sequence of labels per rater, or of a DataFrame's columns.

    Labels are never trimmed or merged. None, NaN, "" and a library's own null are missing ratings,
    and an item needs two ratings to be scored. What is skipped or looks wrong gets a KappaWarning.

    first, second, others: each rater's labels, as a list, an array or a Series, matched by
        position. Or `first` alone is a pandas or polars DataFrame, in which every column is a
        rater, so leave identifiers out.
    labels: all the labels, in order from one end of the scale to the other. Any other is left out.
        Weights need this where the grades are words, unless those have an ordered type.
    weights: the credit for a near miss. None gives none. "linear" and "quadratic" go by the labels'
        positions, "interval" by their values as numbers, and "ordinal" by their ranks.
    coefficient: "cohen", the default for two raters; "fleiss", the default for more; "alpha"
        (Krippendorff's), the only one for ordinal weights; "ac1" (Gwet's); or "pabak".
    counts: a whole number for each position, which says how many items it stands for.

    Without `labels`, weights take their order from pandas' ordered categorical type or polars'
    Enum, if all the raters share it. But numbers keep their own order if the type holds nothing
    else, or if it is merely sorted as text (1, 10, 2, skip) and nobody used its words. Where a
    type has its numbers out of order, a warning says which order was used, unless the type is
    merely sorted as text and the numbers' order was.

    >>> result = agreement(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"])
    >>> result.kappa, result.n
    (0.5, 4)
    >>> grades = ["low", "mid", "high"]
    >>> agreement(grades, ["low", "high", "high"], labels=grades, weights="linear").overall
    Estimate(kappa=0.667, observed=0.833, expected=0.500)
    >>> agreement([1, 1, 2], [1, 2, 2], counts=[4, 2, 4]).matrix
    [[4, 2], [0, 4]]
    """
    if second is None and not others:
        study = _study_of_sequences(_columns_of(first), counts, labels, weights, frame=first)
    else:
        study = _study_of_sequences([first, second, *others], counts, labels, weights)
    result = Agreement(study, weights, coefficient)
    _warn(result.notices)
    return result


def read_agreement(
    path: str | os.PathLike[str],
    *more_paths: str | os.PathLike[str],
    labels: Iterable[object] | None = None,
    weights: str | None = None,
    coefficient: str | None = None,
    columns: _Choices = None,
    raters: _Choices = None,
    long: _Choices = None,
    join: _Choices = None,
    counts: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    missing: object = None,
    keep_blank: bool = False,
    ignore_case: bool = False,
) -> Agreement:
    r"""Return the Agreement of the raters in a CSV file, or in one file per rater.

    With no keywords, one file holds an identifier and two raters' labels in each row, and each of
    several files holds an identifier and a label. For any other layout, give one of `columns`,
    `raters`, `long` and `join`. Each takes columns by name or by number from 1, as a list or as
    one text such as "id,Ann,Bob". Labels are cleaned, and warnings given, as by `read_csv_data`.

    path, more_paths: the file. Several are separate arguments, so pass a list of them as *paths.
    columns: two raters side by side, after their identifier if you like.
    raters: two or more raters side by side. A range of names, such as "Ann:Eve", stands for the
        columns from one to the other in the header. One of numbers, such as "2:6", counts up.
    long: for one row per rating, the item, the rater and the label.
    join: for one file per rater, the item and the label. Each rater is named after their file.
        Here and in `long`, several columns may identify the item, but only the last is scored.
    counts: with `columns` or `raters`, the column that says how many items each row stands for.
    labels, weights, coefficient: how to score, as for `agreement`. A file's labels are text.
    header, delimiter, encoding, missing, keep_blank, ignore_case: as for `read_csv_data`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ann, bob = pathlib.Path(folder, "ann.csv"), pathlib.Path(folder, "bob.csv")
    ...     _ = ann.write_text("id,topic\n1,cost\n2,cost\n3,time\n4,time\n")
    ...     _ = bob.write_text("id,topic\n4,time\n3,time\n2,time\n1,cost\n")
    ...     result = read_agreement(ann, bob, join=["id", "topic"])
    >>> result.raters, result.kappa
    (['ann', 'bob'], 0.5)
    """
    options = _options(
        paths=[os.fspath(each) for each in (path, *more_paths)],
        shapes={"columns": columns, "raters": raters, "long": long, "join": join},
        counts=counts,
        header=header,
        delimiter=delimiter,
        encoding=encoding,
        missing=missing,
        keep_blank=keep_blank,
        ignore_case=ignore_case,
    )
    (raw,) = _read(options, surveys={}).values()
    study, _ = _study_of_raw(raw, options, labels, weights)
    result = Agreement(study, weights, coefficient, _unmatched_markers(raw.counts, options))
    _warn(result.notices)
    return result


def agreement_from_table(
    table: Any,
    *,
    labels: Iterable[_Label] | None = None,
    weights: str | None = None,
    coefficient: str | None = None,
) -> Agreement:
    """Return the Agreement of two raters, from a table of how many items got each pair of labels.

    table: k rows of k whole numbers, without totals. The first rater is down the side, and the
        second along the top, in the same order. A flat four is two rows of two. pandas' crosstab
        and value_counts are matched by their labels.
    labels: names for the rows, which are otherwise 0, 1, 2 and so on. For a table that has its own
        labels, it chooses and orders those, as for `agreement`.
    weights, coefficient: as for `agreement`.

    >>> agreement_from_table([[20, 5], [10, 15]], labels=["yes", "no"]).overall
    Estimate(kappa=0.400, observed=0.700, expected=0.500)
    """
    result = Agreement(_study_of_table(table, labels, weights, whole=True), weights, coefficient)
    _warn(result.notices)
    return result


class Agreement:
    """How well some raters agree. Print it for a report, or store its `to_dict()`.

    It is not made directly, but by `agreement`, `read_agreement` or `agreement_from_table`.

    kappa: the overall figure, whatever the coefficient. It is NaN if it is undefined.
    overall: that figure as an Estimate, which has its confidence interval.
    by_category: a dict of each label's own Estimate.
    by_pair: a dict of each two raters' own Agreement. Whatever the coefficient, those are Cohen's
        kappa, or Krippendorff's alpha under ordinal weights.
    exact_agreement: how often two ratings of an item are the same, whatever the weights.
    n, raters: how many items were scored, and the raters' names.
    labels, matrix: the labels in order, and two raters' confusion matrix in that order.
    coefficient, weights: how it was scored.
    notices: a list of what was skipped, merged or looks wrong. Read it before reporting a figure.

    For measurements, `icc()` gives the intraclass correlations and the error of measurement.

    >>> result = agreement(["yes", "yes", "no", "no"], ["yes", "no", "no", "no"])
    >>> result.kappa, result.exact_agreement, result.notices
    (0.5, 0.75, [])
    >>> result.labels, result.matrix
    (['no', 'yes'], [[2, 0], [1, 1]])
    """

    def __init__(
        self,
        study: _Study,
        weights: str | None,
        coefficient: str | None = None,
        unmatched: Sequence[str] = (),
    ) -> None:
        self._study = study
        self.raters = list(study.raters)
        self.labels = list(study.labels)
        self.weights = weights
        self._weighting = weighting = _weighting(weights)
        self.coefficient = _choose_coefficient(coefficient, weighting, len(study.raters))
        self._tally: _Tally = self._table if self.coefficient == "cohen" else _mixes(study)
        self.n: int = self._tally.total
        credit = _Credit(weighting, _places(weighting, study, self._tally.uses))
        self._by_scale = self.coefficient in _CHANCE_BY_SCALE and len(study.labels) > 1
        self._unused = [label for label, uses in zip(study.labels, self._tally.uses) if not uses]
        in_use = len(study.labels) - len(self._unused)
        self._measured = weighting.for_measurements and in_use > _MOST_GRADES
        self.overall = Estimate(
            self._tally, credit, self.coefficient, self._by_scale, self._measured
        )
        self.kappa = self.overall.kappa
        self.exact_agreement: float = sum(self._tally.agreed) / self.n
        undefined = _undefined_notice(self.kappa, self.coefficient in _CHANCE_BY_SCALE)
        self._own_notices = [*study.notices, *undefined]  # those that it has as a part, too
        as_a_whole = _whole_study_notices(unmatched, len(self.raters), self.n, self._unused)
        self.notices = [*self._own_notices, *as_a_whole]

    @cached_property
    def _table(self) -> _Table:
        """The counts as a table of the first rater against the second."""
        if len(self._study.raters) > 2:
            raise KappaError("a confusion matrix is for two raters; each of by_pair has one")
        cells = {positions: count for (_, positions), count in self._study.counts.items()}
        return _Table(len(self._study.labels), cells)

    @cached_property
    def by_category(self) -> dict[_Label, Estimate]:
        """Each label's own kappa, for "this label or not". It is never weighted."""
        credit, estimates = _Credit(_UNWEIGHTED, places=[0, 1]), {}
        tallies: Iterable[_Tally] = self._tally.categories()
        for label, used, tally in zip(self._study.labels, self._tally.uses, tallies):
            estimates[label] = Estimate(tally, credit, self.coefficient, self._by_scale and used)
        return estimates

    @cached_property
    def by_pair(self) -> dict[tuple[str, ...], Agreement]:
        """Cohen's kappa, or ordinal alpha, for each two raters who share an item, by name."""
        pairs = _pairs(self._study)
        if self._weighting.for_measurements:  # unused labels would only blur and slow a pair
            pairs = map(_without_unused_labels, pairs)
        return {tuple(pair.raters): Agreement(pair, self.weights) for pair in pairs}

    @cached_property
    def matrix(self) -> list[list[int]]:
        """The confusion matrix. Rows are the first rater, columns the second."""
        _require_grid(self._table.size, "a confusion matrix")
        matrix = [[0] * self._table.size for _ in range(self._table.size)]
        for (row, col), count in self._table.cells.items():
            matrix[row][col] = count
        return matrix

    def icc(self, confidence: float = _DEFAULT_CONFIDENCE) -> list[dict[str, Any]]:
        """Return Shrout and Fleiss's six intraclass correlations, each as a dict.

        They go by the labels' values, on the items that every rater has. Make the Agreement with
        `weights="interval"`, or its notices take each measured value for a category.

        `confidence` sets the intervals, the detectable change and the limits. The keys are:

        form, type, unit: which of the six it is, such as "ICC2", "agreement" and "single".
        n, raters, names: how many items and raters there are, and the raters' names in order.
        icc, low, high: the correlation and its confidence interval.
        mean, sd, lowest, highest: of all the scored ratings together. `sd` divides by their number
            less one. These and the figures below are in the ratings' own unit.
        sem, sdc: the standard error of measurement, and the smallest detectable change.
        bias, lower_limit, upper_limit: for two raters, the mean of the second less the first, and
            Bland and Altman's limits of agreement around it.

        A figure is None if it is undefined, does not apply, or is beyond what a float holds.

        >>> rows = agreement([1, 2, 3], [2, 3, 4], weights="interval").icc()
        >>> [(row["form"], round(row["icc"], 3), round(row["sem"], 3)) for row in rows[:3]]
        [('ICC1', 0.6, 0.707), ('ICC2', 0.667, 0.707), ('ICC3', 1.0, 0.0)]
        """
        study = self._study
        label_of = dict(enumerate(study.labels))
        rows, skipped, notices = _checked_iccs(
            study.counts, label_of, len(study.raters), confidence, study.from_file, study.meant
        )
        ending = " for the ICC" + _alpha_advice(skipped, label_of)
        _warn([*_skipped_notice(skipped, ending), *notices])
        return rows

    def to_dict(
        self, confidence: float = _DEFAULT_CONFIDENCE, interval_method: str = _DEFAULT_METHOD
    ) -> dict[str, Any]:
        """Return every figure in plain types that strict JSON can hold. Undefined is None.

        `confidence` and `interval_method` set the intervals, as for `Estimate.interval`. These
        keys stay in every release:

        n, raters, labels, coefficient, weights, exact_agreement, notices: as in the Agreement.
        confidence, interval_method: as they were given here.
        overall: an Estimate's kappa, observed, expected, se, se_null, p_value and small_counts,
            and its interval as [low, high].
        by_category: the same for each label, by its name as text. Its `counts` are two raters'
            [both, first only, second only, neither], and None for more.
        by_pair: a list of the same for each pair, with its `raters` and `n`. None past 12 raters.
        matrix: two raters' confusion matrix. None for more, or past 1,000 labels.
        """
        return self._facts(confidence, interval_method, for_report=False)

    def _facts(
        self,
        confidence: float = _DEFAULT_CONFIDENCE,
        interval_method: str = _DEFAULT_METHOD,
        for_report: bool = True,
    ) -> dict[str, Any]:
        """Return `to_dict`. A report leaves out what is too long to read, and slow to work out:
        a large matrix, and a row for each of many measured values. It says if they are "measured".
        """
        labels, two = self._study.labels, len(self.raters) == 2
        too_long = for_report and len(labels) > _MAX_REPORTED_LABELS
        by_category = {}
        if not (for_report and self._measured):
            for position, (label, name) in enumerate(zip(labels, _label_names(labels))):
                by_category[name] = self.by_category[label]._to_dict(confidence, interval_method)
                by_category[name]["counts"] = self._table.two_by_two(position) if two else None
        matrix = None
        if two and len(labels) <= _MAX_GRID_LABELS and not too_long:
            matrix = [list(row) for row in self.matrix]
        facts = {
            "n": self.n,
            "raters": list(self.raters),
            "labels": [_for_json(label) for label in labels],
            "coefficient": self.coefficient,
            "weights": self.weights,
            "confidence": float(confidence),
            "interval_method": interval_method,
            "overall": self.overall._to_dict(confidence, interval_method),
            "exact_agreement": self.exact_agreement,
            "by_category": by_category,
            "by_pair": self._pairs_to_list(confidence, interval_method),
            "matrix": matrix,
            "notices": list(self.notices),
        }
        return {**facts, "measured": self._measured} if for_report else facts

    def _pairs_to_list(self, confidence: float, method: str) -> list[dict[str, Any]] | None:
        """Return the pairs' part of `to_dict`. Cohen's kappa is its own one pair."""
        if len(self.raters) > _MAX_PAIRED_RATERS:
            return None
        pairs = [self] if self.coefficient == "cohen" else self.by_pair.values()
        return [
            {"raters": list(pair.raters), "n": pair.n, **pair.overall._to_dict(confidence, method)}
            for pair in pairs
        ]

    def __repr__(self) -> str:
        """Return the report, and then the notices, since Python shows a warning only once."""
        return "\n".join([*_report(self._facts()), *_notice_lines(self.notices)])

    def _repr_html_(self) -> str:
        """Return the report as a notebook shows it."""
        return _html(self._facts())


class Estimate:
    """One coefficient with its uncertainty: an Agreement's `overall`, or one of its `by_category`.

    kappa: its value, whatever the coefficient. Where that is undefined, it and its uncertainty
        are NaN.
    observed, expected: the agreement that was seen, and that which chance would give.
    se, interval(): its standard error, and its confidence interval.
    small_counts: whether the default interval is likely to be too narrow.
    se_null, p_value: the test against a kappa of 0. They are NaN for all but Cohen's kappa.

    >>> estimate = agreement_from_table([[20, 5], [10, 15]]).overall
    >>> [round(figure, 2) for figure in (estimate.kappa, *estimate.interval(0.95))]
    [0.4, 0.15, 0.65]
    """

    def __init__(
        self,
        tally: _Tally,
        credit: _Credit,
        coefficient: str,
        by_scale: bool,
        measured: bool = False,
    ) -> None:
        self._tally = tally
        self._measured = measured
        self._model = tally, credit, coefficient
        self.kappa, self.observed, self.expected = _figures(*self._model, by_scale)

    @cached_property
    def _errors(self) -> tuple[float, float]:
        """(se, se_null), which come out of one sum."""
        return (math.nan, math.nan) if math.isnan(self.kappa) else _standard_errors(*self._model)

    @property
    def se(self) -> float:
        """The standard error of kappa: for Cohen's as in SAS, and for the others Gwet's (2014).

        Those match his irrCAC, except that alpha's differs slightly where there are gaps.
        """
        return self._errors[0]

    @property
    def se_null(self) -> float:
        """The standard error if Cohen's kappa were 0. It is for the test, not for an interval."""
        return self._errors[1]

    @property
    def p_value(self) -> float:
        """The two-sided p-value against a kappa of 0, or NaN if `se_null` is 0 or NaN."""
        z = abs(self.kappa) / self.se_null if self.se_null else math.nan
        return math.erfc(z / math.sqrt(2))

    @property
    def small_counts(self) -> bool:
        """Whether there are too few disagreements, or rarer agreements, for a wald interval.

        Measurements seldom agree exactly, so of those it says whether there are too few items.
        """
        if self._measured:
            return bool(self._tally.total < _FEW_MEASURED_ITEMS)
        agreed = self._tally.agreed
        disagreements, rarer_agreements = self._tally.total - sum(agreed), sum(agreed) - max(agreed)
        fewest = min(disagreements, rarer_agreements)
        return bool(round(fewest, 9) < _SMALL_COUNT)  # fifteen thirds are five

    def interval(
        self, confidence: float = _DEFAULT_CONFIDENCE, method: str = _DEFAULT_METHOD
    ) -> tuple[float, float]:
        """Return (low, high), the confidence interval of kappa.

        confidence: its level, between 0 and 1.
        method: "wald", which reaches equally far to each side, or "add-one", which is safer on
            small counts.
        """
        z = _critical_value(confidence)
        _require_choice("the interval method", method, _INTERVAL_METHODS)
        if math.isnan(self.kappa):
            return math.nan, math.nan
        if method == "wald":
            low, high = self.kappa - z * self.se, self.kappa + z * self.se
        else:
            low, high = _add_one_interval(*self._model, z)
        return max(low, min(self.kappa, -1.0)), min(high, 1.0)  # weighted PABAK can be below -1

    def _to_dict(self, confidence: float, method: str) -> dict[str, Any]:
        """Return this estimate's part of `Agreement.to_dict`."""
        figures = ("kappa", "observed", "expected", "se", "se_null", "p_value")
        return {
            **{name: _for_json(getattr(self, name)) for name in figures},
            "interval": [_for_json(end) for end in self.interval(confidence, method)],
            "small_counts": self.small_counts,
        }

    def __repr__(self) -> str:
        """Return the three main figures."""
        return (
            f"Estimate(kappa={_fixed(self.kappa, 3)}, observed={self.observed:.3f}, "
            f"expected={self.expected:.3f})"
        )


# --- From each kind of input to a study ---


def _study_of_sequences(
    sequences: list[Any],
    counts: Any,
    labels: Iterable[_Label] | None,
    weights: str | None,
    frame: Any = None,
) -> _Study:
    """Make a study of one sequence of labels per rater. They may be a whole `frame`'s columns."""
    names = [getattr(sequence, "name", None) for sequence in sequences]
    raters = _rater_names(names, [f"rater {number}" for number, _ in enumerate(names, 1)])
    given = _count_sequences(raters, sequences, counts)
    rated, skipped = _without_missing(given)
    notices = [
        *_skipped_notice(skipped, survives_a_gap=len(raters) > 2),
        *_table_notice(frame, len(raters), rated),
        *_index_notice(sequences),
        *_identifier_column_notice([] if frame is None else names),
        *_counts_in_frame_notice(frame, names, given),
    ]
    labels = None if labels is None else _listed_labels(labels)
    if counts is not None:
        notices += _totals_notices(given, _as_they_are(given), by_name=labels or _labels_in(given))
    if labels is None and (scale := _ordered_type(sequences, _weighting(weights))):
        by_number = _gives_way_to_numbers(scale, rated)
        notices += _ordered_type_notice(scale, by_number)
        labels = None if by_number else scale
    return _arrange(raters, rated, notices, labels, weights)


def _study_of_table(
    table: Any, labels: Iterable[_Label] | None, weights: str | None, whole: bool
) -> _Study:
    """Make a study of a table: by label if pandas has labelled its cells, and else by position."""
    whole = _weighting(weights).by_rank or whole  # alpha depends on how many items there are
    if crosstab := _as_crosstab(table, whole):
        given = _count_crosstab(*crosstab)
        rated, skipped = _without_missing(given)
        labels = None if labels is None else _listed_labels(labels)
        notices = [
            *_skipped_notice(skipped),
            *_totals_notices(given, _as_they_are(given), by_name=labels or _labels_in(given)),
            *_tall_frame_notice(table),
        ]
        return _arrange(_TWO_RATERS, rated, notices, labels, weights)
    grid = _square_grid(table, whole)
    names = _listed_labels(range(len(grid)) if labels is None else labels)
    if len(names) != len(grid):
        raise KappaError(f"labels must name the table's {len(grid)} rows, but has {len(names)}")
    given = _count_grid(grid)
    notices = [
        *_grid_notices(table, grid),
        *_totals_notices(given, dict(enumerate(names)), by_name=names, unlabelled=labels is None),
    ]
    return _Study(_TWO_RATERS, names, given, notices)


def _study_of_raw(
    raw: _Raw, options: _Options, labels: Iterable[object] | None, weights: str | None
) -> tuple[_Study, Iterator[_Kept]]:
    """Make a study of what was read: clean the spellings, skip what is missing, and arrange it.

    Also return those of the kept items that were scored.
    """
    typed = [] if labels is None else _option_values(labels, "labels")
    label_of, listed, cleaning_notices = _clean(_labels_in(raw.counts), typed, options)
    rated, skipped = _translate(raw.counts, label_of)
    if not rated:
        advice = f"if the ratings are in other columns, choose them with --{options.shape}"
        if options.against:
            advice = "check that the rater and the reference have rated the same items"
        raise _NothingToScoreError(_about(options.paths, f"{_NO_ITEMS}; {advice}"))
    ending = _first_skipped(skipped, raw.first_seen) + _keep_blank_advice(skipped)
    notices = [
        *raw.notices,
        *cleaning_notices,
        *_skipped_notice(skipped, ending, survives_a_gap=len(raw.raters) > 2),
    ]
    if options.counts:
        unvouched = label_of.values() if labels is None else ()
        notices += _totals_notices(raw.counts, label_of, by_name=unvouched, from_file=True)
    weighting = _weighting(weights)
    order = None if labels is None else _with_other_spellings(listed, label_of.values(), weighting)
    study = _arrange(raw.raters, rated, notices, order, weights, from_file=True)
    # Merge after the checks, which name each spelling.
    if _share_places(study.labels, weighting, study.labels_given):
        study, merged = _merged_by_value(study)
        label_of = {text: merged.get(label, label) for text, label in label_of.items()}
    return study, _scored_items(raw.kept, label_of, study)


def _arrange(
    raters: Sequence[str],
    counts: _Counts,
    notices: list[str],
    labels: Iterable[_Label] | None,
    weights: str | None,
    from_file: bool = False,
) -> _Study:
    """Put the labels in order, leave out those that are not listed, and look the rest over."""
    weighting, labels_given = _weighting(weights), labels is not None
    if not any(counts.values()):
        raise _NothingToScoreError(f"nothing to score: {_NO_ITEMS}")
    found = _labels_in(counts)
    if labels is None:
        order = _natural_order(found, weighting)
        notices = [*notices, *_uneven_notice(order, weighting)]
    else:
        order = _listed_labels(labels)
    position = {label: index for index, label in enumerate(order)}
    scored, _ = _translate(counts, position)
    unlisted = [label for label in found if label not in position]
    if not any(scored.values()):
        raise _NothingToScoreError(f"nothing to score: --labels lacks {_listing(unlisted)}")
    uses = _uses_by_rater(scored, order)
    active = [rater for rater in raters if rater in uses]
    study = _Study(active, order, scored, [], labels_given, from_file)
    notices = [
        *notices,
        *_unlisted_notice(unlisted, counts, scored, len(raters)),
        *_absent_rater_notices(raters, uses, scored),
        *_label_notices(study, uses, weighting),
        *_counts_per_item_notice(counts, found),
    ]
    return study._replace(notices=notices)


def _checked_iccs(
    counts: _Counts,
    label_of: dict[Any, _Label],
    size: int,
    confidence: float,
    from_file: bool,
    meant: bool = False,
    form: str | None = None,
) -> tuple[list[dict[str, Any]], _Counts, list[str]]:
    """Return the ICCs of the items with all `size` raters, the others' counts, and notices.

    There are six ICCs, unless one `form` is chosen.
    """
    whole, skipped = _translate(counts, label_of, least=size)
    whole = {item: count for item, count in whole.items() if count}  # a crosstab has zeros
    rows = [row for row in _intraclass(whole, confidence) if form in (None, row["form"])]
    labels = _labels_in(whole)
    uses = _uses_by_rater(whole, {label: label for label in labels})
    notices = [
        *_value_notices(uses, sorted(labels, key=str), from_file, meant),
        *_counts_per_item_notice(whole, labels),
        *_icc_notices(rows),
    ]
    return rows, skipped, notices


# === Errors and limits ===
#
# In: a size, a choice, a user's value or some notices. Out: an error, a warning, or the words for
# a message. It knows nothing of the rest. From here on, a section uses only those above it. Of
# the two public ones, Statistics takes its formulas from Kappa, and only Parts, Display and the
# command line use Whole studies.

_MAX_CHARACTERS = 10_000_000  # in a line or a cell
_MAX_LABELS = 100_000  # in a file, as they are spelled
_MAX_COMBINATIONS = 1_000_000  # of those spellings
_MAX_GATHERED_RATINGS = 5_000_000  # where they must be held, to be matched by item
_COUNT_DIGITS = 15
_MAX_COUNT = 10**_COUNT_DIGITS  # in one row of a column of counts
_MAX_ICC_ITEMS = 10**12  # past which floating point blurs its intervals
_MAX_HELD_BYTES = 16_000_000  # of the files whose rows --each holds, all together
_MAX_HELD_CELLS = 12_000_000  # of those rows; on the worst file, a run then takes about 160 MB
_MAX_PARTS = 10_000  # variables times groups times raters beside a reference
_MAX_GRID_LABELS = 1_000  # where every pair of labels takes time or room
_MAX_REPORTED_LABELS = 12  # where the report shows the matrix
_MAX_PAIRED_RATERS = 12  # where every pair of raters is shown

_NO_ITEMS = "no item has two ratings"


class KappaError(ValueError):
    """The input cannot be scored. It is a ValueError, whose message says why, and what to do.

    >>> try:
    ...     compute_kappa(["yes", "no"], ["yes"])
    ... except KappaError as error:
    ...     print(error)
    unequal lengths: second ends after 1 value
    """


class KappaWarning(UserWarning):
    """A notice: something was skipped, merged or looks wrong, but there is a result.

    Python shows each warning only once, so an Agreement keeps them all in its `notices`. To stop
    at the first one instead, make it an error:

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", KappaWarning)
    ...     try:
    ...         compute_kappa(["yes", "no", "no"], ["yes", "no", None])
    ...     except KappaWarning as notice:
    ...         print(notice)
    skipped 1 item with a missing rating
    """


class _NothingToScoreError(KappaError):
    """An error for a whole study, but only a notice for one of its parts."""


def _warn(notices: Iterable[str]) -> None:
    """Give each notice as a warning, at the line that called the public function."""
    for notice in notices:
        warnings.warn(notice, KappaWarning, stacklevel=3)


def _require_grid(size: int, purpose: str, advice: str = "group the labels") -> None:
    """Refuse work on every pair of labels, where there are too many."""
    if size > _MAX_GRID_LABELS:
        raise KappaError(
            f"{size:,} labels are too many for {purpose} (the limit is {_MAX_GRID_LABELS:,}); "
            f"{advice}, or choose some with --labels"
        )


def _require_parts(parts: int) -> None:
    """Refuse too many parts."""
    if parts > _MAX_PARTS:
        raise KappaError(
            f"over {_MAX_PARTS:,} parts to score; check that no column of identifiers is taken "
            "for groups or raters, or score fewer at a time"
        )


def _require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse an option's value that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise KappaError(f"{name} must be {' or '.join(map(repr, choices))}, not {_quoted(value)}")


def _quoted(value: object, longest: int = 60) -> str:
    """Show a user's value in a message: short, and with invisible characters spelled out."""
    text = str(value)
    text = text if len(text) <= longest else text[: longest - 3] + "..."
    return repr(text) if isinstance(value, str) else text


def _first_few(texts: Collection[str], most: int = 8, separator: str = ", ") -> str:
    """Join some texts and count the others, so that a message stays short.

    >>> _first_few(["a", "b", "c", "d"], most=2)
    'a, b and 2 more'
    """
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(islice(texts, most)) + rest


def _listing(values: Iterable[object]) -> str:
    """Show the first few of a user's values in a message."""
    return _first_few([_quoted(value) for value in values])


def _plural(count: float, noun: str) -> str:
    """Return "1 item" or "1,200 items"."""
    return f"{round(count, 6):,} {noun}{'' if count == 1 else 's'}"


# === Labels ===
#
# In: a rating or its spelling. Out: whether it is missing, what number it is, and its order among
# the others, which depends on the kind of weights. It knows nothing of files or statistics.

_Label = Any  # anything hashable
_PLAIN_TYPES = (float, int, type(None))  # which, like str, need no unwrapping

_BLANK = "(blank)"  # as Excel's pivot tables show a blank cell
_MOST_GRADES = 12  # a scale from 0 to 10 fits; more numbers than this may be measurements
_GAP_ADVICE = "skip it with --missing (in a sequence, make it None)"

_DECIMAL = re.compile(r"[+-]?([0-9]+|[0-9]*[.,][0-9]+)")
_MEASUREMENT = re.compile(_DECIMAL.pattern + r"([eE][+-]?[0-9]{1,9})?")
_WHOLE_AS_DECIMAL = re.compile(r"([+-]?[0-9]+)(?:\.0+|,00?)")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# "none" and "-" are not here: they are ordinary grades, as in none/mild/severe and +/-.
_NO_ANSWER = re.compile(r"n[/.]?a\.?|<na>|nan|null|\\n|[.?]|#n/a|#[a-z/0]+!|#name\?")


class _Weighting(NamedTuple):
    """What a kind of weights goes by, to place the labels on a line. All rules ask this of it."""

    name: str | None
    power: int  # of two places' distance
    by_position: bool = False
    by_value: bool = False
    by_rank: bool = False

    @property
    def for_measurements(self) -> bool:
        """Whether it reads numbers as measurements, and takes any number of them."""
        return self.by_value or self.by_rank


_UNWEIGHTED = _Weighting(None, power=0)
_WEIGHTINGS = {
    "linear": _Weighting("linear", power=1, by_position=True),
    "quadratic": _Weighting("quadratic", power=2, by_position=True),
    "interval": _Weighting("interval", power=2, by_value=True),
    "ordinal": _Weighting("ordinal", power=2, by_rank=True),
}


def _weighting(weights: str | None) -> _Weighting:
    """Return the weights of some name, and refuse an unknown one."""
    if weights is None:
        return _UNWEIGHTED
    _require_choice("weights", weights, _WEIGHTINGS)
    return _WEIGHTINGS[weights]


def _unwrapped(value: Any) -> Any:
    """Take a value out of pyarrow's scalar, or out of an element of a tensor or of xarray.

    Those do not hash as their values do. NumPy's scalars do, and stay, so that dates stay dates.
    """
    if isinstance(value, type):  # a class such as numpy.int8 has methods, but no value
        return value
    if hasattr(value, "as_py"):
        return value.as_py()
    is_numpy_scalar = type(value) is getattr(getattr(value, "dtype", None), "type", None)
    if is_numpy_scalar or not hasattr(value, "ndim"):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.item() if value.ndim == 0 and hasattr(value, "item") else value


def _native(value: Any) -> Any:
    """Turn any library's arrays and numbers into Python's own."""
    return value.tolist() if hasattr(value, "tolist") else _unwrapped(value)


def _rating_or_none(value: Any) -> _Label:
    """Return None for every kind of missing value, and any other value as it is.

    >>> [_rating_or_none(value) for value in ["", math.nan, 0, "NA"]]
    [None, None, 0, 'NA']
    """
    if isinstance(value, str):
        return value or None
    if not isinstance(value, _PLAIN_TYPES):
        value = _unwrapped(value)
    try:
        return value if value == value else None  # NaN is not
    except TypeError:  # pandas.NA is neither true nor false
        return None
    except ValueError:  # nor is an array, which is refused when it is counted
        return value


def _is_no_answer(label: _Label) -> bool:
    """Whether a label is an everyday way to write "no rating".

    >>> [_is_no_answer(label) for label in ["N/A", "#DIV/0!", "?", "none"]]
    [True, True, True, False]
    """
    return isinstance(label, str) and bool(_NO_ANSWER.fullmatch(_tidy(label, ignore_case=True)))


def _number(label: _Label) -> float | None:
    """Return the finite number that a label is or spells, if any.

    >>> [_number(label) for label in ["7", "2,5", "1e3", math.inf]]
    [7, 2.5, None, None]
    """
    if isinstance(label, str):
        if not _DECIMAL.fullmatch(label):
            return None
        label = label.replace(",", ".")
    try:
        number = int(label) if str(label).isdigit() else float(label)  # long codes stay exact
        return number if math.isfinite(number) else None
    except (TypeError, ValueError, OverflowError):
        return None


def _numbers_among(labels: Iterable[_Label]) -> dict[_Label, float]:
    """Return the number of each label that has one."""
    return {label: number for label in labels if (number := _number(label)) is not None}


def _numeric_order(labels: Collection[_Label]) -> list[_Label] | None:
    """Return labels by their numbers, or None. 1.1 and 1.10, which may be codes, have no order."""
    numbers = _numbers_among(labels)
    if len(set(numbers.values())) < len(labels):
        return None
    return sorted(labels, key=numbers.__getitem__)


def _value(label: _Label) -> Any:
    """Return a label's value as a measurement, or None. It is a Decimal, which no number of
    digits overflows.

    >>> [_value(label) for label in ["2,5", "1e-05", 0.1, True, "high"]]
    [Decimal('2.5'), Decimal('0.00001'), Decimal('0.1'), Decimal('1'), None]
    """
    from decimal import Decimal

    if _MEASUREMENT.fullmatch(str(label)):
        return Decimal(str(label).replace(",", "."))
    number = _number(label)
    return None if number is None else Decimal.from_float(number)


def _count(cell: str) -> int | None:
    """Return the count that a cell spells, if any. 1.000 is none, as it may be one or a thousand.

    >>> [_count(text) for text in ["0", " 12 ", "3.0", "1e+05", "1.000", "-2"]]
    [0, 12, 3, 100000, None, None]
    """
    text = cell.strip()
    if text.isascii() and text.isdecimal() and len(text) <= _COUNT_DIGITS:  # a Decimal is slow
        return int(text)
    value = None if _MAYBE_THOUSANDS.fullmatch(text) else _value(text)
    if value is None or not 0 <= value <= _MAX_COUNT or value != int(value):
        return None
    return int(value)


def _valueless(labels: Iterable[_Label]) -> list[_Label]:
    """Return the labels that have no value as measurements."""
    return [label for label in labels if _value(label) is None]


def _values(labels: Collection[_Label], for_icc: bool = False) -> dict[_Label, Any]:
    """Return the value of each label, for interval weights or an ICC, and refuse a word."""
    values = {label: _value(label) for label in labels}
    if words := [label for label in labels if values[label] is None]:
        purpose = "intraclass correlations" if for_icc else "interval weights"
        instead = "kappa in their place" if for_icc else "ordinal weights"
        raise KappaError(
            f"{purpose} take numbers, not {_listing(words)}; "
            f"if that means no rating, {_GAP_ADVICE}; for grades in words, use {instead}"
        )
    return values


def _share_places(labels: Iterable[_Label], weighting: _Weighting, labels_given: bool) -> bool:
    """Whether labels of one value, such as 0.5 and 0.50, stand at one place on the line.

    They share a rank too, unless the user has listed them as two steps.
    """
    return weighting.by_value or (weighting.by_rank and not labels_given and not _valueless(labels))


def _with_other_spellings(
    listed: list[str], found: Iterable[str], weighting: _Weighting
) -> list[str]:
    """Return the listed labels and then, if the weights go by value, other spellings of those.

    1,000 is no spelling of a listed 1, since it may be a thousand.

    >>> _with_other_spellings(["0", "0.5"], ["0", "0,5", "7"], _weighting("interval"))
    ['0', '0.5', '0,5']
    """
    if not weighting.by_value:
        return listed
    values, others = set(_values(listed).values()), set(found).difference(listed)
    sure = [label for label in others if not _MAYBE_THOUSANDS.fullmatch(label)]
    return listed + sorted(label for label in sure if _value(label) in values)


def _count_non_numbers(labels: Iterable[_Label]) -> int:
    """Return how many labels are not plain numbers. 1e-05 is none, though it has a value."""
    return sum(_number(label) is None for label in labels)


def _tidy(spelling: str, ignore_case: bool) -> str:
    """Return a text without outer spaces, and with each accent stored one way."""
    return unicodedata.normalize("NFC", (spelling.lower() if ignore_case else spelling).strip())


def _name(text: str) -> str:
    """Return a column's name as it is compared."""
    return _tidy(text, ignore_case=True)


def _canonical(spelling: str, ignore_case: bool) -> str:
    """Return what the spellings of one label in a file have in common.

    A column with a gap comes out of pandas as floats, so 3.0 is 3, and so is 3,0. But 1,000 may
    be a thousand, and 1.10 and 01 may be codes.

    >>> [_canonical(text, False) for text in [" yes ", "3.0", "3,0", "1,000", "1.10", "01"]]
    ['yes', '3', '3', '1,000', '1.10', '01']
    """
    text = _tidy(spelling, ignore_case)
    return match[1] if (match := _WHOLE_AS_DECIMAL.fullmatch(text)) else text


def _natural_order(labels: Collection[_Label], weighting: _Weighting) -> list[_Label]:
    """Put labels in numeric order if they have one, and otherwise in text order.

    Weights cannot go by the alphabet, so under them more than two words are refused.

    >>> _natural_order(["10", "9"], _UNWEIGHTED), _natural_order(["10", "9", "x"], _UNWEIGHTED)
    (['9', '10'], ['10', '9', 'x'])
    """
    if _share_places(labels, weighting, labels_given=False):
        values = _values(labels)  # 0.5 and 0.50 may both be there
        return sorted(labels, key=lambda label: (values[label], repr(label)))
    if by_number := _numeric_order(labels):
        return by_number
    order = sorted(labels, key=lambda label: (str(label), repr(label)))
    if weighting is _UNWEIGHTED or len(order) <= 2:
        return order
    advice = "list them with --labels, from one end of the scale to the other"
    words = _valueless(order)
    among_numbers = len(order) - len(words) > 1
    if gaps := [word for word in words if among_numbers or _is_no_answer(word)]:
        advice = f"if {_listing(gaps)} means no rating, {_GAP_ADVICE}; or else {advice}"
    raise KappaError(f"weights need the order of the labels {_listing(order)}; {advice}")


def _label_names(labels: Sequence[_Label]) -> list[str]:
    """Return a different text for each label, even where 1 and "1" are both labels."""
    texts = [str(label) for label in labels]
    return texts if len(set(texts)) == len(texts) else [repr(_native(label)) for label in labels]


def _for_json(value: Any) -> Any:
    """Return a label or a figure as one of JSON's own: None for NaN, and text for the exotic."""
    plain = _native(value)
    if isinstance(plain, float) and not math.isfinite(plain):
        return None if math.isnan(plain) else str(plain)
    return plain if type(plain) in (bool, int, float) else str(value)


# === Counts ===
#
# In: sequences and tables. Out: how often each combination of ratings occurs, and the two views
# of that which statistics take. It knows nothing of files or text.

_Count = Any  # an int, unless compute_kappa was given proportions
_Item = tuple[tuple[str, ...], tuple[_Label, ...]]  # who rated it, and their ratings
_Counts = dict[_Item, _Count]  # such as {(("Ann", "Bob"), ("yes", "no")): 12}
_Uses = dict[str, dict[_Label, _Count]]  # how often each rater gave each label
_Grid = list[list[_Count]]
_Crosstab = tuple[list[_Label], list[_Label], _Grid]  # the rows' labels, the columns', the counts

_TWO_RATERS = ("rater 1", "rater 2")
_TWO_BY_TWO = ((0, 0), (0, 1), (1, 0), (1, 1))


class _Study(NamedTuple):
    """Ratings that are ready to score. In `counts`, each is a position in `labels`."""

    raters: Sequence[str]
    labels: Sequence[_Label]
    counts: _Counts
    notices: list[str]
    labels_given: bool = True  # whether their order is the user's, and not one that we found
    from_file: bool = False  # and so whether notices may advise the flags for reading one

    @property
    def meant(self) -> bool:
        """Whether the user listed the labels for a file, so that none stands for no rating.

        A sequence's list says less, since it is often made of whatever the sequence holds.
        """
        return self.labels_given and self.from_file


def _translate(
    counts: _Counts, mapping: Mapping[Any, Any], least: int = 2
) -> tuple[_Counts, _Counts]:
    """Pass the ratings through a mapping, and drop those that it lacks.

    Return the new counts, and the old counts of the items left with under `least` ratings.
    This one step skips missing ratings, merges spellings, and applies --labels.

    >>> who = ("Ann", "Bob")
    >>> _translate({(who, ("3", "3.0")): 5, (who, ("3", "")): 1}, {"3": 3, "3.0": 3})
    ({(('Ann', 'Bob'), (3, 3)): 5}, {(('Ann', 'Bob'), ('3', '')): 1})
    """
    translated: _Counts = {}
    dropped: _Counts = {}
    for item, count in counts.items():
        raters, ratings = item
        new_ratings = tuple([mapping[rating] for rating in ratings if rating in mapping])
        if len(new_ratings) < least:
            dropped[item] = count
            continue
        if len(new_ratings) < len(ratings):
            raters = tuple(compress(raters, [rating in mapping for rating in ratings]))
        new_item = raters, new_ratings
        translated[new_item] = translated.get(new_item, 0) + count
    return translated, dropped


def _labels_in(counts: _Counts) -> list[_Label]:
    """Return each label once. Where raters have 1 and 1.0, the first rater's stands for both."""
    firsts = (ratings[0] for _, ratings in counts if ratings)
    everyones = chain.from_iterable(ratings for _, ratings in counts)
    return list(dict.fromkeys(chain(firsts, everyones)))


def _as_they_are(counts: _Counts) -> dict[_Label, _Label]:
    """Return the mapping that keeps each label, and lacks only None, which is a missing rating."""
    return {label: label for label in _labels_in(counts) if label is not None}


def _without_missing(counts: _Counts) -> tuple[_Counts, _Counts]:
    """Drop the ratings that are None. Return the counts of the items kept, and of the others."""
    return _translate(counts, _as_they_are(counts))


def _uses_by_rater(counts: _Counts, labels: Sequence[_Label] | Mapping[Any, _Label]) -> _Uses:
    """Return how often each rater gave each label, from counts by the labels' positions or keys."""
    uses: _Uses = defaultdict(lambda: defaultdict(int))
    for (raters, positions), count in counts.items():
        if count:
            for rater, position in zip(raters, positions):
                uses[rater][labels[position]] += count
    return {rater: dict(own) for rater, own in uses.items()}


def _uses_by_label(by_rater: _Uses) -> Counter[_Label]:
    """Return how often each label was given, by all the raters together."""
    uses: Counter[_Label] = Counter()
    for own in by_rater.values():
        uses.update(own)
    return uses


def _pairs(study: _Study) -> Iterator[_Study]:
    """Yield the study of each two raters who share an item, in the raters' order."""
    by_pair: dict[tuple[str, ...], Counter[_Item]] = defaultdict(Counter)
    for (raters, positions), count in study.counts.items():
        for pair, ratings in zip(combinations(raters, 2), combinations(positions, 2)):
            by_pair[pair][pair, ratings] += count
    place = {rater: index for index, rater in enumerate(study.raters)}
    for names in sorted(by_pair, key=lambda pair: [place[rater] for rater in pair]):
        yield study._replace(raters=names, counts=by_pair[names], notices=[])


def _without_unused_labels(study: _Study) -> _Study:
    """Return a study with only the labels that were given, in the same order."""
    used = sorted(_labels_in(study.counts))
    counts, _ = _translate(study.counts, {old: new for new, old in enumerate(used)})
    return study._replace(labels=[study.labels[position] for position in used], counts=counts)


def _merged_by_value(study: _Study) -> tuple[_Study, dict[_Label, _Label]]:
    """Return a study with one label for each value, and what each label has become.

    The commonest spelling stays or, where the user listed the labels, the first.
    """
    spellings: dict[Any, list[int]] = defaultdict(list)  # of each value, by position
    for position, label in enumerate(study.labels):
        spellings[_value(label)].append(position)
    if len(spellings) == len(study.labels):
        return study, {}
    uses = _uses_by_label(_uses_by_rater(study.counts, range(len(study.labels))))
    labels: list[_Label] = []
    new_position = {}
    for alike in spellings.values():
        new_position.update(dict.fromkeys(alike, len(labels)))
        stays = alike[0] if study.labels_given else max(alike, key=uses.__getitem__)
        labels.append(study.labels[stays])
    counts, _ = _translate(study.counts, new_position)
    merged = {study.labels[old]: labels[new] for old, new in new_position.items()}
    return study._replace(labels=labels, counts=counts), merged


def _rater_names(names: Sequence[object], fallbacks: list[str]) -> tuple[str, ...]:
    """Return a different name for each rater: their own, unless it is absent or clashes.

    >>> _rater_names(["Ann", None, "x", "x"], ["#1", "#2", "#3", "#4"])
    ('Ann', '#2', '#3', '#4')
    """
    texts = ["" if name is None else str(name) for name in names]
    times = Counter(texts)
    chosen = list(fallbacks)
    for index, text in enumerate(texts):
        if text and times[text] == 1:
            chosen[index] = text
    return tuple(chosen if len(set(chosen)) == len(chosen) else fallbacks)


# --- From sequences and tables ---

_FRAME_ADVICE = "if it holds ratings, call agreement(frame) or agreement(frame.a, frame.b)"


def _is_pandas(value: object) -> bool:
    """Whether a value is pandas' Series or DataFrame, and so has labels along its side."""
    return hasattr(value, "iloc")


def _is_frame(value: object) -> bool:
    """Whether a value is a DataFrame, of pandas or of a library like it."""
    return hasattr(type(value), "columns")


def _refuse_frame(value: object, name: str) -> None:
    """Refuse a DataFrame in place of a sequence, since it iterates as its columns."""
    if _is_frame(value):
        raise KappaError(f"{name} must be a sequence, not {type(value).__name__}; {_FRAME_ADVICE}")


def _columns_of(frame: Any) -> list[Any]:
    """Return a DataFrame's columns, one for each rater. A bare array could lie either way."""
    if _is_frame(frame) and _is_pandas(frame):
        columns = [column for _, column in frame.items()]
    elif hasattr(frame, "get_columns"):  # polars
        columns = frame.get_columns()
    else:
        raise KappaError(
            f"give a sequence for each rater, or a DataFrame, not one {type(frame).__name__}; "
            "call agreement(*array.T) if raters are its columns, agreement(*array) if they are "
            "its rows, or agreement_from_table(array) if it holds counts"
        )
    if len(columns) < 2:
        raise KappaError("the DataFrame needs a column for each rater, and at least two")
    return columns


def _iterate(values: Iterable[Any], name: str) -> Iterator[Any]:
    """Iterate over a sequence, refusing what would iterate as keys or letters."""
    _refuse_frame(values, name)
    if not isinstance(values, (Mapping, Set, str, bytes)):
        try:
            return iter(values)
        except TypeError:
            pass
    raise KappaError(
        f"{name} must be a sequence, such as a list or one column, not {type(values).__name__}"
    )


def _listed_labels(labels: Iterable[_Label]) -> list[_Label]:
    """Return the labels that the user listed, refusing a repeat."""
    listed = list(map(_unwrapped, _iterate(labels, "labels")))
    try:
        repeated = [label for label, times in Counter(listed).items() if times > 1]
    except TypeError as error:
        raise KappaError(f"labels must be single values ({error})") from None
    if repeated:
        raise KappaError(f"--labels repeats {_listing(repeated)}; list each label once")
    return listed


def _valid_count(value: Any, whole: bool) -> _Count:
    """Return a count as an int, or as a float if it need not be `whole`."""
    value = _native(value)  # NumPy's integers would overflow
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


def _ratings_of(sequence: Any, name: str) -> Iterable[_Label]:
    """Return one rater's ratings, with None for each missing one."""
    values = _iterate(sequence, name)
    kind = getattr(getattr(sequence, "dtype", None), "kind", None)
    if kind in ("b", "i", "u") and hasattr(sequence, "tolist"):
        whole_numbers: list[_Label] = sequence.tolist()  # fast, but it would spoil dates
        return whole_numbers
    # Before counting, because on Python 3.9 a dict of many NaNs takes quadratic time.
    return map(_rating_or_none, values)


def _ordered_type(sequences: list[Any], weighting: _Weighting) -> list[_Label]:
    """Return the scale of raters who all have one ordered dtype, pandas' or polars' Enum, if the
    weights need an order. Otherwise it is empty.
    """
    orders = set()
    for sequence in sequences:
        dtype: Any = getattr(sequence, "dtype", None)
        if not (getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"):
            return []
        orders.add(tuple(dtype.categories))
    if len(orders) > 1 or not (weighting.by_position or weighting.by_rank):
        return []
    return [label for label in orders.pop() if _rating_or_none(label) is not None]


def _has_numbers_out_of_order(scale: list[_Label]) -> bool:
    """Whether a scale's numbers neither rise nor fall. Weights mind no direction.

    >>> [_has_numbers_out_of_order(scale) for scale in (["3", "7", "1"], ["7", "DK", "3", "1"])]
    [True, False]
    """
    numbers = list(_numbers_among(scale))
    return _numeric_order(numbers) not in (numbers, numbers[::-1], None)


def _is_sorted_as_text(scale: list[_Label]) -> bool:
    """Whether a scale's numbers stand in the order of their spelling, and not in their own.
    Nobody means that order: it is what sorting a column of text leaves.

    >>> _is_sorted_as_text(["1", "10", "2", "skip"]), _is_sorted_as_text(["1", "5", "3", "DK"])
    (True, False)
    """
    numbers = list(_numbers_among(scale))
    by_text = sorted(numbers, key=str)
    return by_text in (numbers, numbers[::-1]) and _has_numbers_out_of_order(scale)


def _gives_way_to_numbers(scale: list[_Label], rated: _Counts) -> bool:
    """Whether the labels take the order of their numbers, in place of an ordered type's scale.

    It believes that such a type is meant, even as 1, 2, 5, 3, DK, with two exceptions:
    - The type has only numbers, which have an order of their own.
    - The type is merely sorted as text, as 1, 10, 2, skip is, and only its numbers are in use.
    """
    return _numeric_order(_labels_in(rated) if _is_sorted_as_text(scale) else scale) is not None


def _count_sequences(raters: tuple[str, ...], sequences: list[Any], times: Any) -> _Counts:
    """Count the items in one sequence per rater. `times` may say how many each stands for."""
    names = ["first", "second", *raters[2:]]
    columns = [_ratings_of(sequence, name) for sequence, name in zip(sequences, names)]
    if times is not None:
        names.append("counts")
        columns.append(_valid_count(count, whole=True) for count in _iterate(times, "counts"))
    end = object()  # after each column, so that the last row shows whether they end together
    marked = [chain(column, [end]) for column in columns]
    try:
        rows = Counter(zip(*marked))
    except TypeError as error:
        raise KappaError(f"each rating must be a single label ({error})") from None
    *_, last_row = rows
    del rows[last_row]
    ended = [name for name, value in zip(names, last_row) if value is end]
    if ended != names:
        length = _plural(sum(rows.values()), "value")
        raise KappaError(f"unequal lengths: {ended[0]} ends after {length}")

    counts: Counter[_Item] = Counter()
    for row, repeats in rows.items():
        ratings = tuple(map(_rating_or_none, row[: len(raters)]))
        stands_for = 1 if times is None else row[-1]
        if stands_for:
            counts[raters, ratings] += repeats * stands_for
    return counts


def _valid_grid(rows: Iterable[Iterable[Any]], whole: bool) -> _Grid:
    """Return rows of counts, refusing a table with none."""
    grid = [[_valid_count(value, whole) for value in row] for row in rows]
    if not any(map(any, grid)):
        raise KappaError("nothing to score: the table holds no items")
    return grid


def _square_grid(table: Any, whole: bool) -> _Grid:
    """Return a table as k rows of k counts. A flat four is two rows of two."""
    rows = list(_iterate(_native(table), "the table"))
    if len(rows) == 4 and not any(isinstance(_native(row), Iterable) for row in rows):
        rows = [rows[:2], rows[2:]]
    shape = "a table is four counts, or k rows of k counts"
    grid = _valid_grid((_iterate(row, f"{shape}; each row") for row in rows), whole)
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid):
            raise KappaError(f"{shape}, but row {number} of {len(grid)} has {len(row)}")
    return grid


def _count_grid(grid: _Grid) -> _Counts:
    """Return the counts in a square table, by position."""
    cells = product(range(len(grid)), repeat=2)
    return {(_TWO_RATERS, (row, col)): grid[row][col] for row, col in cells if grid[row][col]}


def _has_totals(grid: _Grid) -> bool:
    """Whether the last row and column are the sums of the others, to nine digits.

    >>> _has_totals([[20, 5, 25], [10, 15, 25], [30, 20, 50]])
    True
    """
    lines = [*grid, *zip(*grid)]
    return all(abs(last - sum(counts)) * 10**9 <= last for *counts, last in lines)


def _is_normalised(grid: _Grid) -> bool:
    """Whether a table holds shares of each row, or of each column. Those hide the raters' rates.

    Shares may be rounded, or be percentages, and an empty row stays empty.

    >>> _is_normalised([[0.8, 0.2], [0.33, 0.66], [0, 0]]), _is_normalised([[1, 0], [0, 1]])
    (True, False)
    """
    if not any(isinstance(count, float) for row in grid for count in row):
        return False
    for lines in (grid, zip(*grid)):
        sums = [sum(line) for line in lines if any(line)]
        for full, rounding in [(1, 0.011), (100, 0.11)]:
            if len(sums) > 1 and all(abs(total - full) <= rounding for total in sums):
                return True
    return False


def _frame_as_crosstab(frame: Any, whole: bool) -> _Crosstab:
    """Return the labels and counts in a pandas DataFrame, refusing one that holds ratings."""
    rows, cols = list(frame.index), list(frame.columns)
    if rows and set(rows).isdisjoint(cols):
        raise KappaError(
            f"the DataFrame's rows and columns are not the same labels; {_FRAME_ADVICE}; "
            "if it holds counts, pass .to_numpy() to match them by position"
        )
    try:
        return rows, cols, _valid_grid(frame.to_numpy().tolist(), whole)
    except KappaError as error:
        raise KappaError(f"{error}; {_FRAME_ADVICE}") from None


def _is_counts_by_pair(table: Any) -> bool:
    """Whether a table is a pandas Series with a pair of labels for each count."""
    return _is_pandas(table) and all(
        isinstance(key, tuple) and len(key) == 2 for key in table.index
    )


def _series_as_crosstab(series: Any, whole: bool) -> _Crosstab | None:
    """Return the labels and counts in a pandas Series of counts by pair, as from value_counts.

    Return None for any other Series, and for four counts in a table's order whose raters share
    no label, since only their position can match those.
    """
    if not _is_counts_by_pair(series):
        return None
    cells: Counter[tuple[_Label, ...]] = Counter()
    for pair, count in series.items():
        cells[tuple(map(_rating_or_none, pair))] += _valid_count(count, whole)
    rows = list(dict.fromkeys(row for row, _ in cells))
    cols = list(dict.fromkeys(col for _, col in cells))
    two_by_two = len(rows) == len(cols) == 2
    if two_by_two and set(rows).isdisjoint(cols) and list(cells) == list(product(rows, cols)):
        return None
    _require_grid(max(len(rows), len(cols)), "a Series of counts")
    return rows, cols, _valid_grid([[cells[row, col] for col in cols] for row in rows], whole)


def _as_crosstab(table: Any, whole: bool) -> _Crosstab | None:
    """Return a table's labels and counts, if it is one that goes by label."""
    if not _is_pandas(table):
        return None
    return (
        _frame_as_crosstab(table, whole) if _is_frame(table) else _series_as_crosstab(table, whole)
    )


def _count_crosstab(rows: list[_Label], cols: list[_Label], grid: _Grid) -> _Counts:
    """Return the counts in a labelled table. Zeros stay, since they hold labels."""
    # A smaller table can add up like this by chance, so there it takes pandas' name too.
    if (min(len(rows), len(cols)) >= 3 or str(rows[-1]) == "All") and _has_totals(grid):
        raise KappaError(
            "the table's last row and column are the sums of the others; "
            "drop the margins, or pass .to_numpy() if they are real counts"
        )
    if _is_normalised(grid):
        raise KappaError("the table is normalised by row or column; pass counts instead")
    counts: Counter[_Item] = Counter()
    for pair, count in zip(product(rows, cols), chain.from_iterable(grid)):
        counts[_TWO_RATERS, tuple(map(_rating_or_none, pair))] += count
    return counts


# --- The views that statistics take ---


class _Table:
    """Two raters' counts by (row, column), for `size` labels. Empty cells need not be stored."""

    def __init__(self, size: int, cells: Mapping[Any, _Count]) -> None:
        self.size = size
        self.cells = cells
        self.row_sums: list[_Count] = [0] * size
        self.col_sums: list[_Count] = [0] * size
        for (row, col), count in cells.items():
            self.row_sums[row] += count
            self.col_sums[col] += count
        self.total: _Count = sum(self.row_sums)
        self.uses = [row + col for row, col in zip(self.row_sums, self.col_sums)]

    @property
    def agreed(self) -> list[_Count]:
        """For each label, the items on which the raters agreed on it."""
        return [self.count(position, position) for position in range(self.size)]

    def count(self, row: int, col: int) -> _Count:
        """Return how many items the first rater put at `row`, and the second at `col`."""
        return self.cells.get((row, col), 0)

    def two_by_two(self, position: int) -> list[_Count]:
        """Return one label's [both, first only, second only, neither]."""
        both = self.count(position, position)
        first, second = self.row_sums[position] - both, self.col_sums[position] - both
        return [both, first, second, self.total - both - first - second]

    def categories(self) -> Iterator[_Table]:
        """Yield each label's table of "this label or not"."""
        for position in range(self.size):
            yield _Table(2, dict(zip(_TWO_BY_TWO, self.two_by_two(position))))


_Mix = tuple[tuple[int, int], ...]  # an item's (position, times given), whoever gave them


class _Mixes:
    """Any number of raters' counts by the mix of an item's ratings, for `size` labels.

    An item counts once towards `agreed`, spread over its pairs of ratings.
    """

    def __init__(self, size: int, cells: Mapping[_Mix, _Count]) -> None:
        self.size = size
        self.cells = cells
        self.total: _Count = sum(cells.values())
        self.uses: list[_Count] = [0] * size
        self.agreed: list[_Count] = [0] * size
        for mix, count in cells.items():
            ratings = _ratings_in(mix)
            for position, times in mix:
                self.uses[position] += count * times
                self.agreed[position] += count * times * (times - 1) / (ratings * (ratings - 1))

    def categories(self) -> Iterator[_Mixes]:
        """Yield each label's mixes of "this label or not", from one pass over the items."""
        without: Counter[_Mix] = Counter()  # the items, as if none had the label
        changes: list[Counter[_Mix]] = [Counter() for _ in range(self.size)]
        for mix, count in self.cells.items():
            ratings = _ratings_in(mix)
            none = ((1, ratings),)
            without[none] += count
            for position, times in mix:
                changes[position][none] -= count
                changes[position][(0, times), (1, ratings - times)] += count
        return (_Mixes(2, without + change) for change in changes)


_Tally = Union[_Table, _Mixes]


def _mix(positions: Iterable[int]) -> _Mix:
    """Return the mix of an item's ratings.

    >>> _mix([4, 0, 4])
    ((0, 1), (4, 2))
    """
    return tuple(sorted(Counter(positions).items()))


def _ratings_in(mix: _Mix) -> int:
    """Return how many ratings an item has."""
    return sum(map(itemgetter(1), mix))


def _mixes(study: _Study) -> _Mixes:
    """Count a study's items by their mix."""
    cells: Counter[tuple[int, ...]] = Counter()
    for (_, positions), count in study.counts.items():
        cells[tuple(sorted(positions))] += count
    return _Mixes(len(study.labels), {_mix(each): count for each, count in cells.items()})


# === Statistics ===
#
# In: counts by the labels' positions, the credit that two ratings earn, and a coefficient, which
# is a model of chance. Out: figures, standard errors and intervals. It knows no files or text.
# The intraclass correlation stands last, and apart: it takes counts of the measured values.

_COEFFICIENTS = {
    "cohen": "Cohen's kappa",
    "fleiss": "Fleiss' kappa",
    "alpha": "Krippendorff's alpha",
    "ac1": "Gwet's AC1",
    "pabak": "PABAK",
}
_CHANCE_BY_SCALE = ("ac1", "pabak")  # their chance draws on every label, used or not
_VALUE_DIGITS = 30  # to which a value is placed within the range of them all
_INTERVAL_METHODS = ("wald", "add-one")
_SMALL_COUNT = 5
_FEW_MEASURED_ITEMS = 50  # in a simulation, wald covered 88% at 15 items, 91% at 30 and 93% at 50


def _places(weighting: _Weighting, study: _Study, uses: list[_Count]) -> Sequence[int]:
    """Return where each label stands on the line, in whole numbers: by value, rank or position."""
    labels = study.labels
    if weighting.by_value:
        return _places_by_value(list(_values(labels).values()))
    if weighting.by_rank:
        shared = _share_places(labels, weighting, study.labels_given)
        return _places_by_rank(list(map(_value, labels)) if shared else labels, uses)
    if weighting.by_position:
        advice = "for measurements use interval weights"
        _require_grid(len(labels), f"{weighting.name} weights", advice)
    return range(len(labels))


def _arithmetic() -> Any:
    """Return a decimal context of our own, so that the caller's changes nothing."""
    import decimal

    return decimal.Context(
        prec=_VALUE_DIGITS,
        rounding=decimal.ROUND_HALF_EVEN,
        Emin=decimal.MIN_EMIN,
        Emax=decimal.MAX_EMAX,
        traps=[decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow],
    )


def _places_by_value(values: list[Any]) -> list[int]:
    """Return the smallest whole numbers that are spaced as some Decimals are.

    >>> _places_by_value([_value(text) for text in ["-0.5", "0", "1.25"]])
    [0, 2, 7]
    """
    arithmetic, lowest = _arithmetic(), min(values)
    distances = [arithmetic.subtract(value, lowest) for value in values]
    shift = _VALUE_DIGITS - max(distances).adjusted()
    places = [int(arithmetic.scaleb(distance, shift)) for distance in distances]
    unit = math.gcd(*places) or 1
    return [place // unit for place in places]


def _places_by_rank(steps: Sequence[object], uses: list[int]) -> list[int]:
    """Return twice the middle rank of each label's step among the ratings (Krippendorff, 2011).

    An unused step has no rank. It is put in the middle, where it cannot stretch the line.

    >>> _places_by_rank("abccd", [2, 1, 4, 1, 0])
    [2, 5, 11, 11, 8]
    """
    uses_of: Counter[object] = Counter()
    for step, times in zip(steps, uses):
        uses_of[step] += times
    place_of, below, total = {}, 0, sum(uses)
    for step, times in uses_of.items():
        place_of[step] = 2 * below + times if times else total
        below += times
    return [place_of[step] for step in steps]


def _sum(terms: Collection[_Count]) -> _Count:
    """Return a sum that is whole if its terms are, and is otherwise rounded only once."""
    total = sum(terms)
    return math.fsum(terms) if isinstance(total, float) else total


def _sum_of_products(totals: Iterable[_Count], values: Iterable[_Count]) -> _Count:
    """Return the sum of each total times its value."""
    return _sum(list(map(mul, totals, values)))


def _distance_sums(points: list[tuple[int, _Count]], power: int) -> list[_Count]:
    """Return, for each place x among some (place y, total t), the sum of t * |x - y| ** power.

    An even power needs no pass over the pairs. The sum of t * (x - y) ** 2 expands to x ** 2 times
    the sum of t, less 2 * x times that of t * y, plus that of t * y ** 2: the totals' moments.

    >>> _distance_sums([(0, 2), (3, 1)], power=1), _distance_sums([(0, 2), (3, 1)], power=2)
    ([3, 6], [9, 18])
    """
    if power == 1:
        return [_sum([t * abs(x - y) for y, t in points]) for x, _ in points]
    sums = [0] * len(points)
    for k in range(power + 1):  # by Horner's rule, from the highest power of x
        factor = math.comb(power, k) * _sum([t * (-y) ** k for y, t in points])
        sums = [so_far * x + factor for so_far, (x, _) in zip(sums, points)]
    return sums


class _Credit:
    """What two ratings earn, by the distance between their labels' `places`: from 0 to `full`.

    It is a whole number, so that sums of it are exact.

    >>> credit = _Credit(_weighting("quadratic"), places=[0, 1, 2, 3])
    >>> credit.full, [credit.between(0, position) for position in range(4)]
    (9, [9, 8, 5, 0])
    """

    def __init__(self, weighting: _Weighting, places: Sequence[int]) -> None:
        self.places = places
        self.weighting = weighting
        self.power = weighting.power
        self.full: int = (max(places) - min(places)) ** self.power

    def distance(self, row: int, col: int) -> int:
        """Return how far apart the labels at two positions stand."""
        return abs(self.places[row] - self.places[col])

    def between(self, row: int, col: int) -> int:
        """Return the credit of the labels at two positions."""
        distance = self.distance(row, col)
        return self.full - int(distance**self.power) if distance else self.full

    def against(self, totals: Mapping[int, _Count], squared: bool = False) -> list[_Count]:
        """Return what each label in `totals` earns against all the ratings that those count.

        Each credit may be `squared` first.

        >>> credit = _Credit(_weighting("quadratic"), places=[0, 1, 2, 3])
        >>> credit.against({0: 2, 2: 1})  # 9+9+5 and 5+5+9
        [23, 19]
        """
        if self.power == 0:
            return list(totals.values())
        points = [(self.places[position], total) for position, total in totals.items()]
        most = self.full * _sum(totals.values())
        lost = _distance_sums(points, self.power)
        if not squared:
            return [most - loss for loss in lost]
        squares = _distance_sums(points, 2 * self.power)
        return [self.full * (most - 2 * loss) + square for loss, square in zip(lost, squares)]

    def earned(self, table: _Table) -> _Count:
        """Return the credit of all the items in a table."""
        return sum(self.between(*cell) * count for cell, count in table.cells.items())


def _choose_coefficient(coefficient: str | None, weighting: _Weighting, raters: int) -> str:
    """Return the coefficient that was asked for, or the usual one for these weights and raters."""
    if coefficient is None and weighting.by_rank:
        return "alpha"
    if coefficient is None:
        return "cohen" if raters == 2 else "fleiss"
    _require_choice("coefficient", coefficient, _COEFFICIENTS)
    if weighting.by_rank and coefficient != "alpha":  # other tools mean other things by it
        raise KappaError(
            f"ordinal weights are for alpha alone; for {coefficient}, use linear or quadratic"
        )
    if coefficient == "cohen" and raters > 2:
        raise KappaError(
            f"Cohen's kappa is for two raters, not {raters:,}; leave --coefficient out, "
            "and --report (by_pair in Python) gives it for each pair"
        )
    return coefficient


def _figures(
    tally: _Tally, credit: _Credit, coefficient: str, by_scale: bool
) -> tuple[float, float, float]:
    """Return (kappa, observed, expected). Where chance cannot disagree, kappa is 0/0, or NaN.

    Chance draws on the labels in use, or `by_scale` on them all.
    """
    drawn_on = credit.places if by_scale else list(compress(credit.places, tally.uses))
    span = max(drawn_on) - min(drawn_on)
    if not span:
        return math.nan, 1.0, 1.0
    if credit.full > 10**8 * span**credit.power:  # every disagreement would be rounded away
        raise KappaError("a label in --labels is unused, and far from the ratings; leave it out")
    if not 1e-100 < tally.total < 1e100:
        raise KappaError("the counts are too large or too small for floating point; scale them")
    if isinstance(tally, _Table):
        return _cohen(tally, credit)
    kappa, observed, expected, _ = _pooled(tally, credit, coefficient)
    return kappa, observed, expected


def _standard_errors(tally: _Tally, credit: _Credit, coefficient: str) -> tuple[float, float]:
    """Return se and se_null. Only Cohen's kappa has the second."""
    if isinstance(tally, _Table):
        return _cohen_errors(tally, credit)
    *_, se = _pooled(tally, credit, coefficient)
    return se, math.nan


def _cohen(table: _Table, credit: _Credit) -> tuple[float, float, float]:
    """Return (kappa, observed, expected), where by chance each rater keeps their own rates."""
    if table.size == 2:  # the first label's figures, so that a tie is not rounded a third way
        return _kappa_of_two_by_two(*[table.count(*cell) for cell in _TWO_BY_TWO])
    if not credit.weighting.for_measurements:
        by_chance = math.fsum(
            # Term for term scikit-learn's expected count, which is the transpose of the obvious
            # one. Symmetric weights cannot tell the two apart, but others could: leave it so.
            credit.between(row, col) * (table.col_sums[row] * table.row_sums[col] / table.total)
            for row in range(table.size)
            for col in (range(table.size) if credit.power else [row])
        )
    else:
        row_credit = credit.against(dict(enumerate(table.col_sums)))
        by_chance = _sum_of_products(table.row_sums, row_credit) / table.total
    most = credit.full * table.total
    observed, expected = credit.earned(table) / most, by_chance / most
    return _beyond_chance(observed, expected), observed, expected


def _cohen_errors(table: _Table, credit: _Credit) -> tuple[float, float]:
    """Return se and se_null, as in Fleiss, Cohen and Everitt (1969).

    Their formulas are multiplied through to whole numbers. A true variance can be 0 or 1e-14,
    which floating point could not tell apart.
    """
    n, row_sums, col_sums = table.total, table.row_sums, table.col_sums
    rows, cols = dict(enumerate(row_sums)), dict(enumerate(col_sums))
    row_credit, col_credit = credit.against(cols), credit.against(rows)
    chance = _sum_of_products(row_sums, row_credit)
    chance_squares = _sum_of_products(row_sums, credit.against(cols, squared=True))
    missed = n * credit.full - credit.earned(table)  # 1 - observed, scaled
    room = n**2 * credit.full - chance  # 1 - expected, scaled

    terms = squares = 0
    for (row, col), count in table.cells.items():
        term = credit.between(row, col) * room - (row_credit[row] + col_credit[col]) * missed
        terms += count * term
        squares += count * term**2
    variance = n * (n * squares - terms**2) / room**4

    margins = zip(row_sums + col_sums, row_credit + col_credit)
    margin_squares = sum(total * points**2 for total, points in margins)
    null_variance = (n**2 * chance_squares - n * margin_squares + chance**2) / (n * room**2)
    return math.sqrt(variance), math.sqrt(null_variance)


def _discord(mix: _Mix, credit: _Credit) -> float:
    """Return an item's disagreement, from 0 to 1, over all its ordered pairs of ratings.

    >>> _discord(_mix([0, 0, 0, 1]), _Credit(_UNWEIGHTED, places=[0, 1]))  # 6 pairs of 12 differ
    0.5
    """
    times, ratings = dict(mix), _ratings_in(mix)
    earned: int = _sum_of_products(times.values(), credit.against(times))
    # A rating paired with itself is in both terms, and cancels.
    return (credit.full * ratings**2 - earned) / (credit.full * ratings * (ratings - 1))


def _chance_discord(shares: list[float], credit: _Credit, coefficient: str) -> list[float]:
    """Return, for each label, how much a rating of it would disagree with another by chance.

    For Fleiss and Krippendorff, the other is drawn by the labels' `shares` of all ratings. For
    PABAK, all labels are equally likely. For Gwet, there is the less chance agreement, the more
    one label dominates.
    """
    size = len(shares)
    if coefficient in ("fleiss", "alpha"):
        return [1 - earned / credit.full for earned in credit.against(dict(enumerate(shares)))]
    all_credit = sum(credit.against(dict.fromkeys(range(size), 1))) / credit.full
    if coefficient == "pabak":
        return [1 - all_credit / size**2] * size
    return [1 - all_credit * (1 - share) / (size * (size - 1)) for share in shares]


def _pooled(mixes: _Mixes, credit: _Credit, coefficient: str) -> tuple[float, float, float, float]:
    """Return (kappa, observed, expected, se), where chance treats all raters alike (Gwet, 2014).

    Krippendorff's alpha differs from Fleiss' kappa in two ways: an item weighs as much as it has
    ratings, and chance never pairs a rating with itself.
    """
    alpha = coefficient == "alpha"
    items = []
    for mix, count in mixes.cells.items():
        weight = _ratings_in(mix) if alpha else 1
        items.append((mix, count, weight, _discord(mix, credit)))
    total = sum(count * weight for _, count, weight, _ in items)
    seen = math.fsum(count * weight * discord for _, count, weight, discord in items) / total
    shares = [0.0] * mixes.size
    for mix, count, weight, _ in items:
        per_rating = count * weight / _ratings_in(mix) / total
        for position, times in mix:
            shares[position] += times * per_rating
    chance_of = _chance_discord(shares, credit, coefficient)
    by_chance = _sum_of_products(shares, chance_of)
    observed, expected = 1 - seen, 1 - by_chance
    if alpha:
        # 1 - Do / De, with the correction moved from De to Do. Keep it so, for the last digit.
        kappa = _beyond_chance(1 - seen * (1 - 1 / total), expected)
        expected = max(1 - by_chance * total / (total - 1), 0.0)
    else:
        kappa = _beyond_chance(observed, expected)

    squares = 0.0  # of how far each item pulls the coefficient, through both kinds of agreement
    for mix, count, weight, discord in items:
        chance = sum(chance_of[position] * times for position, times in mix) / _ratings_in(mix)
        pull = discord - seen - 2 * (chance - by_chance) * seen / by_chance
        squares += count * (weight * pull) ** 2
    n = mixes.total
    se = math.sqrt(n / (n - 1) * squares) / (total * by_chance) if n > 1 else math.nan
    return kappa, observed, expected, se


def _with_one_more_item(
    tally: _Tally, credit: _Credit, coefficient: str, shares: dict[Any, int]
) -> tuple[float, float]:
    """Return kappa and se, after spreading one imaginary item over pairs by their `shares`."""
    parts = sum(shares.values())
    if isinstance(tally, _Table):  # counted in parts of an item, which keeps the counts whole
        cells = Counter(shares)
        cells.update({cell: count * parts for cell, count in tally.cells.items()})
        table = _Table(tally.size, cells)
        kappa, _, _ = _cohen(table, credit)
        se, _ = _cohen_errors(table, credit)
        return kappa, se * math.sqrt(parts)
    mixes = defaultdict(float, tally.cells)  # in fractions, since parts would spoil n / (n - 1)
    for pair, share in shares.items():
        mixes[_mix(pair)] += share / parts
    kappa, _, _, se = _pooled(_Mixes(tally.size, mixes), credit, coefficient)
    return kappa, se


def _add_one_interval(
    tally: _Tally, credit: _Credit, coefficient: str, z: float
) -> tuple[float, float]:
    """Return wald's low end after one more disagreement, and its high end after one agreement.

    The disagreement is spread by the product of two labels' use, and the agreement evenly.
    Unanimous raters use no two labels, so theirs is spread evenly over the rest of the scale.
    """
    _require_grid(tally.size, "an add-one interval")
    uses, apart = tally.uses, credit.distance
    used = list(compress(range(tally.size), uses))
    disagreement = {(i, j): uses[i] * uses[j] for i, j in permutations(used, 2) if apart(i, j)}
    if not disagreement:
        disagreement = {(used[0], j): 1 for j in range(tally.size) if apart(used[0], j)}
    worse, worse_se = _with_one_more_item(tally, credit, coefficient, disagreement)
    better, better_se = _with_one_more_item(tally, credit, coefficient, {(i, i): 1 for i in used})
    return worse - z * worse_se, better + z * better_se


def _critical_value(confidence: float) -> float:
    """Return how many standard errors an interval reaches to each side: 1.96 for 0.95."""
    from statistics import NormalDist

    return -NormalDist().inv_cdf(_tail(confidence))


def _tail(confidence: float) -> float:
    """Return the chance that an interval leaves out on each side: 0.025 for 0.95."""
    if not isinstance(_native(confidence), float) or not 0 < confidence < 1:
        raise KappaError(
            f"--confidence must be between 0 and 1, such as 0.95, not {_quoted(confidence)}"
        )
    return (1 - float(confidence)) / 2


# --- The intraclass correlation: a second reading of the same counts ---

_ICC_FORMS = {  # each one's type and unit
    "ICC1": ("one-way", "single"),
    "ICC2": ("agreement", "single"),
    "ICC3": ("consistency", "single"),
    "ICC1k": ("one-way", "average"),
    "ICC2k": ("agreement", "average"),
    "ICC3k": ("consistency", "average"),
}
_Exact = Any  # a Fraction, so that large values lose nothing, and a zero is a zero


class _Ruler:
    """Each label's `place`, in whole steps above the lowest, and the way back to their own unit.

    >>> ruler = _Ruler(["10", "10.5", "12"])
    >>> ruler.place, ruler.length(3), ruler.mean(5, ratings=2)
    ({'10': 0, '10.5': 1, '12': 4}, 1.5, 11.25)
    """

    def __init__(self, labels: list[_Label]) -> None:
        values = list(_values(labels, for_icc=True).values())
        places = _places_by_value(values)
        self.place = dict(zip(labels, places))
        self.arithmetic, self.lowest, self.highest = _arithmetic(), min(values), max(values)
        span = self.arithmetic.subtract(self.highest, self.lowest)
        self.step = self.arithmetic.divide(span, max(places) or 1)

    def length(self, steps: float) -> float | None:
        """Return some steps in the ratings' unit."""
        return _held_by_float(self.arithmetic.multiply(self.step, _value(steps)))

    def mean(self, steps: int, ratings: int) -> float | None:
        """Return the mean of some ratings, given the sum of their places."""
        above_lowest = self.arithmetic.multiply(self.step, steps)
        total = self.arithmetic.fma(self.lowest, ratings, above_lowest)
        return _held_by_float(self.arithmetic.divide(total, ratings))


def _held_by_float(value: Any) -> float | None:
    """Return a Decimal as a float, or None if that would make it infinite or round it to 0."""
    if not value:
        return 0.0  # and never -0.0
    figure = float(value)
    return figure if 0 < abs(figure) < math.inf else None


class _Variation(NamedTuple):
    """How the measurements of n items by k raters vary, as mean squares in a ruler's steps."""

    n: int
    k: int
    between: _Exact  # the items
    between_raters: _Exact
    noise: _Exact  # what is left
    rater_sums: list[int]


def _intraclass(counts: _Counts, confidence: float) -> list[dict[str, Any]]:
    """Return the six rows of Shrout and Fleiss (1979), from counts of items that lack no rater.

    Each single form is (between - error) / (between + rest), where `between` is the items' mean
    square. Its interval is the same, with `between` divided by a high and by a low quantile of F.

    A form's error of measurement is the mean square within items or, where the raters' offsets
    are forgiven, that of the noise.
    """
    from fractions import Fraction

    tail, n = _tail(confidence), sum(counts.values())
    if n < 2:
        raise _NothingToScoreError(
            "nothing to score: an ICC needs two items that every rater has measured; "
            "if each item had its own raters, put its ratings side by side, with no gaps, and "
            "report ICC1; or in place of an ICC, --coefficient alpha --weights interval allows gaps"
        )
    if n > _MAX_ICC_ITEMS:
        raise KappaError(f"an ICC takes up to {_MAX_ICC_ITEMS:,} items; check the counts")
    everyone, _ = next(iter(counts))
    ruler = _Ruler(_labels_in(counts))
    variation = _variation(counts, ruler.place, n, k=len(everyone))
    n, k, between, between_raters, noise, _ = variation
    offsets = (between_raters - noise) / n  # the variance of the raters' own levels
    within = noise + offsets
    models = {  # each type's error, the rest, and the error's degrees of freedom
        "one-way": (within, (k - 1) * within, n * (k - 1)),
        "agreement": (noise, (k - 1) * noise + k * offsets, _satterthwaite(variation)),
        "consistency": (noise, (k - 1) * noise, (n - 1) * (k - 1)),
    }
    singles = {}
    for kind, (error, rest, df) in models.items():
        quantiles = 1, 1 / _f_quantile(tail, df, n - 1), _f_quantile(tail, n - 1, df)
        scaled = [between / Fraction(quantile) for quantile in quantiles]
        singles[kind] = [(b - error) / (b + rest) if b + rest else None for b in scaled]
    rows = []
    for form, (kind, unit) in _ICC_FORMS.items():
        averaged = k if unit == "average" else 1
        icc, low, high = (_spearman_brown(figure, averaged) for figure in singles[kind])
        error = (noise if kind == "consistency" else within) / averaged
        rows.append(
            {
                "form": form,
                "type": kind,
                "unit": unit,
                "n": n,
                "raters": k,
                "icc": icc,
                "low": low,
                "high": high,
                "names": list(everyone),
                **_in_ratings_unit(variation, error, confidence, ruler),
            }
        )
    return rows


def _in_ratings_unit(
    variation: _Variation, error: _Exact, confidence: float, ruler: _Ruler
) -> dict[str, float | None]:
    """Return the figures that have the ratings' own unit, given the variance of a form's `error`.

    The smallest detectable change is as far as two measurements of an unchanged item may differ.
    Bland and Altman's limits are for two raters, whose differences vary twice as much as the noise.
    """
    n, k, between, between_raters, noise, rater_sums = variation
    squares = (n - 1) * between + (k - 1) * between_raters + (n - 1) * (k - 1) * noise
    sem, z = math.sqrt(error), _critical_value(confidence)
    bias = lower = upper = None
    if k == 2:
        first, second = rater_sums
        middle, reach = (second - first) / n, z * math.sqrt(2 * noise)
        bias, lower, upper = map(ruler.length, [middle, middle - reach, middle + reach])
    return {
        "mean": ruler.mean(sum(rater_sums), n * k),
        "sd": ruler.length(math.sqrt(squares / (n * k - 1))),
        "lowest": _held_by_float(ruler.lowest),
        "highest": _held_by_float(ruler.highest),
        "sem": ruler.length(sem),
        "sdc": ruler.length(z * math.sqrt(2) * sem),
        "bias": bias,
        "lower_limit": lower,
        "upper_limit": upper,
    }


def _variation(counts: _Counts, place_of: dict[_Label, int], n: int, k: int) -> _Variation:
    """Return how the ratings of n items by k raters vary: a two-way analysis of variance."""
    from fractions import Fraction

    rater_sums: Counter[str] = Counter()
    squares = item_squares = 0
    for (who, ratings), count in counts.items():
        places = [place_of[rating] for rating in ratings]
        squares += count * _sum_of_products(places, places)
        item_squares += count * sum(places) ** 2
        for rater, place in zip(who, places):
            rater_sums[rater] += count * place
    sums = list(rater_sums.values())
    correction = sum(sums) ** 2
    of_items = Fraction(n * item_squares - correction, n * k)
    of_raters = Fraction(k * _sum_of_products(sums, sums) - correction, n * k)
    left = squares - Fraction(correction, n * k) - of_items - of_raters
    noise = left / ((n - 1) * (k - 1))
    return _Variation(n, k, of_items / (n - 1), of_raters / (k - 1), noise, sums)


def _satterthwaite(variation: _Variation) -> float:
    """Return ICC2's degrees of freedom, from the mean squares of items, raters and noise.

    These are Shrout and Fleiss's two terms, with ICC2 written out and a common factor dropped.
    Where they add up to 0, the interval is one point for any degrees of freedom.
    """
    n, k, between, between_raters, noise, _ = variation
    of_raters = (between - noise) * between_raters
    of_noise = ((n - 1) * between + between_raters) * noise
    if not of_raters + of_noise:
        return 1
    return float((k - 1) * (of_raters + of_noise) ** 2 / (of_raters**2 + of_noise**2 / (n - 1)))


def _spearman_brown(single: _Exact | None, averaged: int) -> float | None:
    """Return the reliability of some raters' mean, given one's. Past its pole it is undefined.

    >>> _spearman_brown(0.5, 3), _spearman_brown(-0.5, 3)
    (0.75, None)
    """
    if single is None or (averaged - 1) * single <= -1:
        return None
    return float(averaged * single / (1 + (averaged - 1) * single))


def _f_quantile(chance: float, df1: float, df2: float) -> float:
    """Return the value that F stays below with some chance, by bisection on its logarithm.

    The chance of staying below f is the incomplete beta function at odds of f * df1 to df2.

    >>> round(_f_quantile(0.95, 3, 10), 2)  # as in any table
    3.71
    """
    # Any further apart, they would move the result by under 1e-7, and rounding would move it more.
    df1, df2 = min(df1, 3e7 * math.sqrt(1 + df2)), min(df2, 3e7 * math.sqrt(1 + df1))
    low, high = -200.0, 200.0
    while high - low > 1e-13:
        middle = (low + high) / 2
        if _incomplete_beta(math.exp(middle) * df1 / df2, df1 / 2, df2 / 2) < chance:
            low = middle
        else:
            high = middle
    return math.exp(low)


def _incomplete_beta(odds: float, a: float, b: float) -> float:
    """Return the share of the integral of t ** (a - 1) * (1 - t) ** (b - 1) that lies below x.

    That is x ** a * (1 - x) ** b / (a * B(a, b)), divided by a continued fraction. x is given as
    its odds, x / (1 - x), so that it loses no digits near 1.

    >>> round(_incomplete_beta(1, 1, 2), 9)  # below 1/2 lies 3/4 of a falling triangle
    0.75
    """
    mirrored = odds > (a + 1) / (b + 1)  # the fraction converges fast only below the middle
    if mirrored:
        odds, a, b = 1 / odds, b, a
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    log_powers = -a * math.log1p(1 / odds) - b * math.log1p(odds)
    share = math.exp(log_powers - log_beta) / (a * _beta_fraction(odds / (1 + odds), a, b))
    return 1 - share if mirrored else share


def _beta_fraction(x: float, a: float, b: float) -> float:
    """Return the incomplete beta function's continued fraction, 1 + d1 / (1 + d2 / (1 + ...)).

    Each further term multiplies the value by the growth of its numerator over that of its
    denominator (Lentz's method), until those are the same.
    """
    value, numerator, denominator, step = 1.0, 1.0, math.inf, 0
    while not math.isclose(numerator, denominator, rel_tol=1e-14):
        step += 1
        m = step // 2
        factor = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = factor * x / ((step - 1 + a) * (step + a))  # a may be too small to add to 1
        numerator, denominator = 1 + term / numerator, 1 + term / denominator
        value *= numerator / denominator
    return value


# === Checks ===
#
# In: labels, counts, or the start of a file as Reading understood it. Out: notices. Each function
# named for a notice yields it or yields nothing, and none changes a result. They know nothing of
# streams or statistics. They are told Reading's verdict on the layout, and may doubt it: one may
# try how the sample would read with another header, or in another shape, only to say so.

# --- What was left out or merged ---


def _undefined_notice(kappa: float, by_scale: bool = False) -> Iterator[str]:
    """Explain a kappa that is NaN. Where chance goes by the scale, more labels would define it."""
    if math.isnan(kappa):
        advice = "; list the whole scale with --labels" if by_scale else ""
        yield (
            "kappa is undefined (0/0): the raters used one and the same label throughout, "
            f"so chance alone would agree every time{advice}"
        )


def _icc_notices(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Name the forms of the ICC with an undefined figure, or an interval below their estimate.

    Satterthwaite's approximation gives such an interval as its degrees of freedom near 0.
    """
    cause = "the items may be too few, or differ too little from one another"
    defined = [row for row in rows if None not in (row["icc"], row["low"], row["high"])]
    if forms := [row["form"] for row in rows if row not in defined]:
        yield f"a figure of {', '.join(forms)} is undefined: {cause}"
    if forms := [row["form"] for row in defined if row["high"] < row["icc"]]:
        yield f"the interval of {', '.join(forms)} is unreliable: {cause}"


def _unused_notice(unused: list[_Label]) -> Iterator[str]:
    """Name the labels that were listed and never given, since one may be misspelled."""
    if unused:
        yield f"no scored item has {_listing(unused)}; such a label has no kappa of its own"


def _skipped_notice(
    skipped: _Counts, ending: str = "", survives_a_gap: bool = False
) -> Iterator[str]:
    """Count the items that had too few ratings to score. Where an item `survives_a_gap`, as it
    does in the kappa of three raters, one missing rating is not the cause.
    """
    if items := sum(skipped.values()):
        cause = "fewer than two ratings" if survives_a_gap else "a missing rating"
        yield f"skipped {_plural(items, 'item')} with {cause}{ending}"


def _first_skipped(skipped: _Counts, first_seen: dict[_Item, int | str]) -> str:
    """Return where a file's first skipped item is, if it has one: its line, or its identifier."""
    if not skipped:
        return ""
    where = first_seen[next(iter(skipped))]
    if isinstance(where, int):
        return f" (first on line {where})"
    return f" (first {_quoted(where, longest=300)})"  # titles and links often start alike


def _keep_blank_advice(skipped: _Counts) -> str:
    """Return how to score a file's skipped items, if any has a blank."""
    has_blank = "" in map(str.strip, _labels_in(skipped))
    return "; --keep-blank counts blank as a category" if has_blank else ""


def _alpha_advice(skipped: _Counts, label_of: Mapping[Any, _Label]) -> str:
    """Return how to score the items that an ICC has skipped, if any has two ratings."""
    scored_by_alpha, _ = _translate(skipped, label_of)
    advice = (
        "; in place of an ICC, --coefficient alpha --weights interval scores every item with two "
        "ratings or more"
    )
    return advice if scored_by_alpha else ""


def _unlisted_notice(
    unlisted: list[_Label], before: _Counts, after: _Counts, raters: int
) -> Iterator[str]:
    """Count what --labels left out. Of more than two raters, an item may lose only a rating."""
    if not unlisted:
        return
    gone = set(unlisted)
    ratings_lost = 0
    for (_, ratings), count in before.items():
        ratings_lost += count * sum(rating in gone for rating in ratings)
    if ratings_lost:
        lost = _plural(sum(before.values()) - sum(after.values()), "item")
        if raters > 2:
            lost = f"{_plural(ratings_lost, 'rating')} (and so {lost})"
        yield f"left out {lost} with a label not in --labels: {_listing(unlisted)}"


def _absent_rater_notices(
    raters: Sequence[str], active: Collection[str], scored: _Counts
) -> Iterator[str]:
    """Name the raters who have no scored item, and count the items that lack one of the rest."""
    if idle := [rater for rater in raters if rater not in active]:
        yield f"dropped {_plural(len(idle), 'rater')} with no scored item: {_listing(idle)}"
    if items := sum(count for (who, _), count in scored.items() if len(who) < len(active)):
        yield f"scored {_plural(items, 'item')} that some rater lacks, on the ratings that remain"


def _repeat_notice(lines: list[int]) -> Iterator[str]:
    """Count the rows that gave a rater's rating of an item again."""
    if lines:
        yield f"counted {_plural(len(lines), 'repeated rating')} once (first on line {lines[0]})"


def _matching_notice(item_columns: list[str]) -> Iterator[str]:
    """Say how an identifier of several columns matched the ratings, where that left gaps.

    One of those columns may be a second variable, which keeps apart the raters who dispute it.
    """
    if len(item_columns) > 1:
        yield (
            f"matched ratings only where the columns {_listing(item_columns)} are all the same; "
            "if the raters coded one of those, it belongs in the command's --each instead"
        )


def _unmatched_notice(markers: Sequence[str]) -> Iterator[str]:
    """Name what --missing did not find, unless it is a marker that people give by habit."""
    if odd := [text for text in markers if text and not (_is_no_answer(text) or _is_dash(text))]:
        yield (
            f"no rating is {_listing(odd)}, so --missing skips nothing for it; "
            "check its spelling and letter case, and repeat the flag for each value"
        )


def _merge_notice(label_of: dict[str, str]) -> Iterator[str]:
    """Name the spellings that now count as another, given the label of each."""
    spelled = Counter(label_of.values())
    shown = []
    for text, label in label_of.items():
        if text != label and spelled[label] > 1:
            shown.append(f"{_quoted(text)} as {_quoted(label)}")
    if shown:
        yield f"merged two spellings of a whole number, counting {_first_few(shown, 3)}"


# --- Labels that look wrong ---

_Alike = list[list[_Label]]  # groups of labels or names, each of two or more that look the same

_FEW_VALUES = 4  # the fewest beside which another may be wild
_SHORT_SCALE = frozenset(range(6))  # beside which any nines are a code
_CODE_REACH = 9  # times the largest grade, so that 99 is a code beside 10, and 999 beside 100
_RATINGS_PER_SLIP = 10  # the fewest, for words among numbers to be slips
_HABIT = 5  # uses of a label, from which it is telling that no other rater has it
_LONGEST_CODE = 60  # characters that someone may have typed, and that a message shows whole
_MOST_CODES = 1_000  # labels among which slips are looked for
_SHORT_WORD = 3  # letters, from which a word such as yes or Yes can be mistyped
_LONG_WORD = 6  # letters, from which a run with more capitals is a word too, and no abbreviation
_LETTERS = re.compile(r"[^\W\d_]+")
_COLUMN_ADVICE = "check that each column holds one rater's labels"
_USUAL_SEPARATORS = r"[;,|/&#\r\n]|\+(?!\d)"  # of labels in a cell; 3+4 is one grade
# With the commas and semicolon of Chinese and Japanese keyboards. 10% is a percentage.
_ALL_SEPARATORS = _USUAL_SEPARATORS + r"|[\uff0c\u3001\uff1b]|(?<!\d)%"
_FAILURE = re.compile(r"(?i)((parse|parsing|api)[ _-]?)?error(ed)?|timed?[ _-]?out|abstain(ed)?")
_PLAIN_MARKS = {
    **dict.fromkeys([0x2018, 0x2019, 0x02BC], "'"),
    **dict.fromkeys([0x201C, 0x201D], '"'),
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),  # dashes, and the minus sign
    **dict.fromkeys([*range(0x0300, 0x0334), 0xFE0F], ""),  # accents, and the emoji style
}


def _label_notices(study: _Study, uses: _Uses, weighting: _Weighting) -> Iterator[str]:
    """Look over a study's labels, given how often each rater used each.

    What can go wrong depends on how the weights read them. Only a caller who has a file has the
    flags for reading one, so only they are told of those.
    """
    labels, from_file = (
        sorted(dict.fromkeys(chain.from_iterable(uses.values())), key=str),
        study.from_file,
    )
    # Two spellings of one number either stand at one place, or are a disagreement.
    if _share_places(study.labels, weighting, study.labels_given):
        alike = _look_alikes(labels, _value)
        yield from _one_value_notice(alike, weighting, merged=from_file)
    else:
        alike = _look_alikes(labels, _likeness_when_rounded)
        yield from _look_alike_notice(alike, "labels", has_flags=from_file)
    # By value, one far number can decide the result, and raters need share no label: as in an ICC.
    if weighting.by_value:
        yield from _value_notices(uses, labels, from_file, study.meant)
        return
    markers = set() if study.meant else _no_ratings(uses)
    yield from _no_rating_notice(markers, from_file)
    if from_file and not study.meant:
        yield from _lost_letters_notice(labels)
    # By rank, distance is harmless, but 1,200 would still rank below 950.
    if weighting.by_rank:
        yield from _thousands_notice(_maybe_thousands(labels))
    # Measurements need not recur, so the checks on categories would blame clean columns. Weights by
    # position make any labels the steps of a scale, which raters should share.
    if not weighting.by_position and _are_measurements(labels):
        yield from _numbering_notice(uses)
        if weighting is _UNWEIGHTED:
            yield from _measurements_notice(labels, from_file)
        return
    yield from _several_labels_notice([label for label in labels if isinstance(label, str)])
    # A column that is no rater's has labels of its own, and that one cause explains them all.
    if wrong_column := list(_wrong_column_notice(uses, study.counts, from_file)):
        yield from wrong_column
    elif weighting is _UNWEIGHTED and not study.meant:
        yield from _lone_label_notice(uses, explained=markers.union(*alike), from_file=from_file)


def _value_notices(
    uses: _Uses, labels: list[_Label], from_file: bool, meant: bool
) -> Iterator[str]:
    """Look over labels that are scored by their values. None is named twice."""
    markers, unsure = _no_ratings(uses), _maybe_thousands(labels)
    wild = _wild_values([label for label in labels if label not in markers])
    if not meant:
        yield from _no_rating_notice(markers, from_file)
    yield from _thousands_notice(unsure)
    yield from _wild_value_notice([label for label in wild if label not in unsure], from_file)
    yield from _numbering_notice(uses)


def _uneven_notice(order: list[_Label], weighting: _Weighting) -> Iterator[str]:
    """Yield a notice if numbers are unevenly spaced, under weights that go by position.

    The scale probably has an unused step, and is scored wrongly without it.

    >>> [any(_uneven_notice(order, _weighting("linear"))) for order in ([1, 2, 5], [0, 5, 10])]
    [True, False]
    """
    if weighting.by_position and len(order) > 2 and not _count_non_numbers(order):
        numbers = list(_numbers_among(order).values())
        steps = [high - low for low, high in zip(numbers, numbers[1:])]
        if not math.isclose(min(steps), max(steps), rel_tol=1e-5):
            yield (
                f"{_listing(order)} are unevenly spaced, but weights put neighbours one step "
                "apart; --labels can restore the unused steps, or --weights interval goes by value"
            )


def _are_measurements(labels: Collection[_Label]) -> bool:
    """Whether the labels are all numbers, too many for grades, and some with a fraction.

    >>> _are_measurements([n / 2 for n in range(13)]), _are_measurements(range(13))
    (True, False)
    """
    many_numbers = len(labels) > _MOST_GRADES and not _valueless(labels)
    return many_numbers and any(value != value.to_integral_value() for value in map(_value, labels))


def _measurements_notice(labels: list[_Label], has_flags: bool) -> Iterator[str]:
    """Say that measurements are scored as categories."""
    icc = ", and --icc gives their intraclass correlation" if has_flags else ""
    yield (
        f"the {len(labels):,} labels look like measurements, but a near miss earns nothing; "
        f"--weights interval gives it credit{icc}"
    )


def _wild_values(labels: list[_Label]) -> list[_Label]:
    """Return the highest or lowest labels, if they lie further from the others than those span.

    That takes a few other values, since the span of two or three says little.

    >>> _wild_values([90, 110, 120, 130, 150, 888]), _wild_values([90, 110, 120, 888])
    ([888], [])
    """
    value_of = {label: float(value) for label, value in _values(labels).items()}
    values = sorted(set(value_of.values()))
    if len(values) <= _FEW_VALUES:
        return []
    for end, nearest, *_, furthest in (values, values[::-1]):
        if abs(end - nearest) > abs(nearest - furthest):
            return [label for label in labels if value_of[label] == end]
    return []


def _wild_value_notice(wild: list[_Label], from_file: bool) -> Iterator[str]:
    """Name a value that may decide the result alone."""
    if wild:
        yield (
            f"{_listing(wild)} lies far from all other values, and may decide the result; "
            f"if it is a slip, correct it, and {_no_rating_advice(from_file)}"
        )


def _maybe_thousands(labels: list[_Label]) -> list[str]:
    """Return the labels whose mark before three digits may set off thousands.

    A comma always may. A dot may if all the dots stand so, and some numbers have none.

    >>> _maybe_thousands(["950", "1.200"]), _maybe_thousands(["2", "0.950", "1.200"])
    (['1.200'], [])
    """
    texts = [label for label in labels if isinstance(label, str)]
    grouped = [text for text in texts if _MAYBE_THOUSANDS.fullmatch(text)]
    dotted = {text for text in texts if "." in text}
    dots_may_group = dotted.issubset(grouped) and len(dotted) < len(labels)
    return [text for text in grouped if dots_may_group or text not in dotted]


def _thousands_notice(unsure: list[str]) -> Iterator[str]:
    """Say that a mark which may set off thousands is read as a decimal one."""
    if unsure:
        yield (
            f"read the comma or dot in {_listing(unsure)} as a decimal mark; "
            "if it sets off thousands, remove it"
        )


def _likeness(label: _Label) -> object:
    """Return a key that is equal for labels which a reader could take for the same one.

    >>> _likeness("Très  élevé.") == _likeness("tres eleve"), _likeness("01") == _likeness(1)
    (True, True)
    """
    if isinstance(label, str):
        text = unicodedata.normalize("NFKD", label).casefold().translate(_PLAIN_MARKS)
        if not text.isprintable():
            text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf"))
        label = "".join(text.split()).strip('"').removesuffix(".")
    number = _number(label)
    return str(label) if number is None else number


def _likeness_when_rounded(label: _Label) -> object:
    """Return a label's `_likeness`, with a fraction cut to the seven digits that a float32 holds.

    >>> _likeness_when_rounded(0.1 + 0.2), _likeness_when_rounded(10_000_001.0)
    (0.3, 10000001.0)
    """
    key = _likeness(label)
    return float(f"{key:.7g}") if isinstance(key, float) and not key.is_integer() else key


def _likeness_by_cell(name: str) -> object:
    """Return the `_likeness` of each cell in a name made of several, such as "2020.0, North"."""
    return tuple(map(_likeness, name.split(", ")))


def _look_alikes(names: Iterable[_Label], likeness: Callable[[_Label], object]) -> _Alike:
    """Return each group of names that look the same."""
    by_likeness: dict[object, list[_Label]] = {}
    for name in names:
        by_likeness.setdefault(likeness(name), []).append(name)
    return [group for group in by_likeness.values() if len(group) > 1]


def _listing_of_groups(alike: _Alike) -> str:
    """Show the first few groups of look-alikes in a message."""
    shown = [_first_few([_quoted(_native(n)) for n in group], 4, " and ") for group in alike]
    return _first_few(shown, 4)


def _look_alike_notice(alike: _Alike, what: str, has_flags: bool = False) -> Iterator[str]:
    """Yield a notice of labels or names that look the same, as they were probably meant to be."""
    if shown := _listing_of_groups(alike):
        texts = [name for name in chain.from_iterable(alike) if isinstance(name, str)]
        case_differs = len({text.lower() for text in texts}) < len(texts)
        advice = "; --ignore-case merges letter case" if case_differs and has_flags else ""
        yield (
            f"{what} that look alike are counted as different ones: {shown}; "
            f"if they mean the same, spell them the same{advice}"
        )


def _one_value_notice(alike: _Alike, weighting: _Weighting, merged: bool) -> Iterator[str]:
    """Name the labels that share a value or a rank, since 1.1 and 1.10 may be codes."""
    if shown := _listing_of_groups(alike):
        seen = "merged labels that have" if merged else "the weights take some labels for"
        ordinal = "" if weighting.by_rank else "use ordinal weights, and "
        yield (
            f"{seen} one value: {shown}; "
            f"if they are different steps, {ordinal}list every step with --labels"
        )


def _minus_one_is_a_code(others: list[float]) -> bool:
    """Whether -1 seems to mean "not scored", given the other numbers in use.

    It does beside two grades or more that start at 1 or above, and beside whole classes that run
    from 0 to 3 or more. A scale that really goes below 0 seldom reaches so much further above it.

    >>> [_minus_one_is_a_code(others) for others in ([1, 2], [0, 1, 3], [0, 1, 2], [1])]
    [True, True, False, False]
    """
    if len(others) < 2:
        return False
    are_classes = min(others) == 0 and max(others) >= 3 and not any(n % 1 for n in others)
    return min(others) >= 1 or are_classes


def _off_the_scale(uses: dict[_Label, _Count]) -> set[_Label]:
    """Return the labels that seem to be no grades, among numeric ones.

    It believes that people code a gap as -1, or in nines, such as 9, 99 or -999. Nines are a code:
    - beside whole grades from 0 to 5, the short scales on which 9 is the custom;
    - beside two grades or more, if they are further from 0 than nine times any grade;
    - beside two grades or more, if they are negative and no grade is.

    Beside two grades or more, words are slips if they make up a tenth of the ratings at most. If
    they are commoner, the scale is not one of numbers, and a 9 may be one of its steps.

    >>> _off_the_scale({"1": 9, "2": 9, "c": 1}), _off_the_scale({0: 1, 100: 1, -99: 1, 99: 1})
    ({'c'}, {-99})
    >>> _off_the_scale({1: 1, 5: 1, 9: 1}), _off_the_scale({1: 1, 6: 1, 9: 1})
    ({9}, set())
    """
    numbers = _numbers_among(uses)
    suspects = {label for label in numbers if re.fullmatch(r"-?9+(\.0)?", str(numbers[label]))}
    if _minus_one_is_a_code(
        [n for label, n in numbers.items() if label not in suspects and n != -1]
    ):
        suspects.update(label for label in numbers if numbers[label] == -1)  # it goes as -99 does
    grades = [number for label, number in numbers.items() if label not in suspects]
    if not grades:
        return set()
    words = set(_valueless(uses.keys() - numbers.keys() - {""}))
    words_are_rare = _RATINGS_PER_SLIP * sum(uses[word] for word in words) <= sum(uses.values())
    codes = suspects if words_are_rare and _SHORT_SCALE.issuperset(grades) else set()
    if len(grades) < 2:
        return codes
    low, reach = min(grades), _CODE_REACH * max(map(abs, grades))
    codes |= {
        label for label in suspects if abs(numbers[label]) > reach or numbers[label] < 0 <= low
    }
    return codes | words if words_are_rare else codes


def _failures(by_rater: _Uses) -> set[_Label]:
    """Return the labels that seem to say that a model failed to judge.

    Words such as "error" do, unless every rater has the word, in any letter case.

    >>> _failures({"Ann": {"ok": 2, "error": 1}, "model": {"ok": 1, "Error": 1, "Timeout": 1}})
    {'Timeout'}
    """
    found = [set(filter(_FAILURE.fullmatch, map(str, own))) for own in by_rater.values()]
    everyones = set.intersection(*({word.lower() for word in words} for words in found))
    return {word for word in chain(*found) if word.lower() not in everyones}


def _no_ratings(by_rater: _Uses) -> set[_Label]:
    """Return the labels that probably mean no rating.

    NA and the like do, the word blank, and Excel's (blank). So does a dash, unless a plus is its
    opposite, and Python's None where the other labels are numbers. Among words, None is a grade.

    >>> [_no_ratings({"Ann": {"None": 9, other: 1}}) for other in ["2", "Mild"]]
    [{'None'}, set()]
    """
    uses = _uses_by_label(by_rater)
    suspects = _off_the_scale(uses) | _failures(by_rater)
    suspects.update(filter(_is_no_answer, uses))
    suspects.update(label for label in uses if str(label).lower() in ("blank", _BLANK))
    if not any(str(label).startswith("+") for label in uses):
        suspects.update(filter(_is_dash, uses))
    if "None" in uses:
        others = uses.keys() - suspects - {"None", ""}
        if others and not _valueless(others):
            suspects.add("None")
    return suspects


def _no_rating_advice(from_file: bool) -> str:
    """Return what to do about a label that means no rating."""
    advice = "--missing TEXT skips such a rating" if from_file else "replace it with None"
    return f"if that means no rating, {advice}"


def _no_rating_notice(markers: set[_Label], from_file: bool) -> Iterator[str]:
    """Name the labels that probably mean no rating."""
    if markers:
        shown = _listing(sorted(markers, key=str))
        yield f"counted {shown} like any other label; {_no_rating_advice(from_file)}"


def _lost_letters_notice(labels: list[str]) -> Iterator[str]:
    """Name a file's labels that hold ??. Excel's plain CSV has a ? for each letter that the
    computer's code page lacks, which makes one label of any two such words of equal length.
    """
    if damaged := [label for label in labels if "??" in label]:
        yield (
            f"counted {_listing(damaged)} like any other label; if letters were lost on saving, "
            "save the original again as CSV UTF-8"
        )


def _is_dash(label: _Label) -> bool:
    """Whether a label is nothing but dashes, of any length."""
    return set(str(label).translate(_PLAIN_MARKS)) == {"-"}


def _lists_among(texts: list[str], separators: str) -> Iterator[str]:
    """Yield the labels that seem to be lists, when they are cut at some separators.

    A label is a list if its parts are labels too, or come in another order elsewhere.

    >>> list(_lists_among(["cost;time", "time; cost", "Agree", "Agree, strongly"], "[;,]"))
    ['cost;time', 'time; cost']
    """
    separator = re.compile(rf"(?:{separators})\s*")
    wrapping = " []{}'\""  # as in ['cost', 'time']
    singles = {text.strip(wrapping) for text in texts}
    parts_of = {}
    for text in filter(separator.search, texts):
        parts = tuple(part.strip(wrapping) for part in separator.split(text))
        if all(parts) and _number(text) is None and not _is_no_answer(text):
            parts_of[text] = parts
    orders = Counter(map(frozenset, set(parts_of.values())))
    for text, parts in parts_of.items():
        if singles.issuperset(parts) or orders[frozenset(parts)] > 1:
            yield text


def _several_labels_notice(texts: list[str]) -> Iterator[str]:
    """Name the labels that seem to be lists. The usual separators are also tried alone, since the
    others may be a label's own, as in "fat (%);weight".
    """
    found = [*_lists_among(texts, _USUAL_SEPARATORS), *_lists_among(texts, _ALL_SEPARATORS)]
    if lists := dict.fromkeys(found):
        yield (
            f"a cell seems to hold several labels, and is scored as one: {_listing(lists)}; "
            "for a kappa of each, give every label a yes or no of its own"
        )


def _circles(uses: _Uses) -> Iterator[set[str]]:
    """Yield each set of raters who are linked by shared labels, directly or through one another.

    >>> list(map(sorted, _circles({"site": "N", "Ann": "ab", "Bob": "bc", "Cy": "c"})))
    [['site'], ['Ann', 'Bob', 'Cy']]
    """
    raters_with = defaultdict(list)
    for rater, own in uses.items():
        for label in own:
            raters_with[label].append(rater)
    unvisited = dict(uses)
    for first in uses:
        if first in unvisited:
            reached = [first]
            for rater in reached:  # which grows meanwhile
                for label in unvisited.pop(rater, ()):
                    reached += raters_with.pop(label, [])
            yield set(reached)


def _cut_off(uses: _Uses, circles: list[set[str]], counts: _Counts) -> list[str]:
    """Return the raters who share no label with anyone, or with the largest circle of others.

    But in a crowd, someone's only rating or two may be rare labels. A team with items of its own
    may have labels of its own. And where each rater keeps to one label, a panel is only split.
    """
    largest = max(circles, key=len)
    suspects = {rater for circle in circles if len(circle) == 1 for rater in circle}
    if len(circles) > 1 and any(len(own) > 1 for own in uses.values()):
        suspects.update(*(who for who, _ in counts if not largest.isdisjoint(who)))
    suspects -= largest
    return [rater for rater in uses if rater in suspects and sum(uses[rater].values()) > 2]


def _wrong_column_notice(uses: _Uses, counts: _Counts, from_file: bool) -> Iterator[str]:
    """Yield a notice of columns that seem no raters', since raters share and repeat labels.

    >>> uses = {"site": {"A": 9, "B": 9}, "Ann": {"yes": 12, "no": 6}}
    >>> any(_wrong_column_notice(uses, {}, from_file=True))
    True
    """
    circles = list(_circles(uses))
    fewest, most = min(uses.values(), key=len), max(uses.values(), key=len)
    advice = _COLUMN_ADVICE
    if from_file:
        advice += " (see --raters, --long and --delimiter)"
    if len(circles) == len(uses):
        yield f"the raters share no label; {advice}"
    elif apart := _cut_off(uses, circles, counts):
        yield f"the other raters share no label with {_listing(apart)}; {advice}"
    elif len(most) == sum(most.values()) >= max(10, 2 * len(fewest)):
        yield f"one rater never repeats a label, as if those were identifiers; {advice}"


def _numbering_notice(uses: _Uses) -> Iterator[str]:
    """Yield a notice of a column of identifiers among measurements.

    Ten or more whole numbers that only ever rise are identifiers.

    >>> any(_numbering_notice({"id": dict.fromkeys(range(10), 1)}))
    True
    """
    for rater, own in uses.items():
        texts = [str(label).removesuffix(".0") for label in own]  # 7 may be a float's 7.0
        once_each = len(own) == sum(own.values()) >= 10
        if once_each and all(map(str.isdecimal, texts)) and _counts_up(texts):
            yield f"{_quoted(rater)} only counts up, as identifiers do; {_COLUMN_ADVICE}"
            return


def _has_case(text: str) -> bool:
    """Whether a text has a letter of a script with capitals, such as Latin, Greek or Cyrillic."""
    return text.lower() != text.upper()


@lru_cache(_MOST_CODES)  # since every part has much the same labels
def _slip_keys(label: str) -> frozenset[str]:
    """Return a label's letters and digits: whole, and with each letter of a word left out in turn.

    It believes that only words get mistyped: six letters or more, or three with no capital after
    the first. So the III of Grade III stays whole, as do PROPN and the c of type c. Only letters
    that have case count, since in Chinese, Japanese or Korean one character makes another word.

    >>> sorted(_slip_keys("Pain II")), sorted(_slip_keys("I-PER"))
    (['ainii', 'paiii', 'painii', 'panii', 'pinii'], ['iper'])
    """
    spellings = [label]
    cased_only = "".join(letter if _has_case(letter) else " " for letter in label)
    for word in _LETTERS.finditer(cased_only):
        rest = word[0][1:]
        if len(word[0]) >= (_SHORT_WORD if rest == rest.lower() else _LONG_WORD):
            spellings += [label[:place] + label[place + 1 :] for place in range(*word.span())]
    return frozenset("".join(filter(str.isalnum, spelling)).lower() for spelling in spellings)


def _slips(labels: Collection[_Label]) -> set[str]:
    """Return the labels that are one slip from another, which is to say that they share a key.

    A label without a letter has no spelling to get wrong: -1 is no slip for 1, nor + for -.

    >>> sorted(_slips(["include", "inculde", "exclude", "stage 2", "stage 3", "1", "-1"]))
    ['include', 'inculde']
    """
    if len(labels) > _MOST_CODES:
        return set()
    labels_with = defaultdict(list)
    for label in labels:
        if isinstance(label, str) and len(label) <= _LONGEST_CODE and _LETTERS.search(label):
            for key in _slip_keys(label):
                labels_with[key].append(label)
    return {label for alike in labels_with.values() if len(alike) > 1 for label in alike}


def _lone_label_notice(uses: _Uses, explained: Set[_Label], from_file: bool) -> Iterator[str]:
    """Name the labels that only one rater uses, if that is a habit or they are one slip from
    another label. The commonest come first, since they move kappa most. Those that are already
    `explained`, as no rating or as a look-alike, are not named again.

    Having one rater is not enough, since a rare label often has. Nor is being one slip from another
    label, since two that everyone uses may be as close as telic and atelic.

    >>> uses = [{"Ann": {"yes": 9}, "Bob": {"yes": 8, label: 1}} for label in ["yse", "maybe"]]
    >>> [any(_lone_label_notice(each, set(), from_file=True)) for each in uses]
    [True, False]
    """
    raters_with = Counter(chain.from_iterable(uses.values()))
    slips = _slips(raters_with)
    lone: Counter[tuple[_Label, str]] = Counter()
    for rater, own in uses.items():
        for label, times in own.items():
            is_lone = raters_with[label] == 1 and label not in explained
            if is_lone and (times >= _HABIT or label in slips):
                lone[label, rater] = times
    if lone:
        shown = [
            f"{_quoted(label)} ({_plural(times, 'time')}, by {_quoted(rater)})"
            for (label, rater), times in lone.most_common()
        ]
        yield (
            f"in the scored items, only one rater uses {_first_few(shown, 4)}; "
            "a real category can stay, but if that is another label's spelling, correct it, "
            f"and {_no_rating_advice(from_file)}"
        )


# --- Studies in another layout ---


def _transposed_notice(raters: int, items: _Count) -> Iterator[str]:
    """Yield a notice if the raters and the items seem to be the other way round.

    They probably are with five items or fewer, and over twice as many raters.

    >>> any(_transposed_notice(raters=12, items=4)), any(_transposed_notice(raters=25, items=20))
    (True, False)
    """
    if 1 <= items <= 5 and raters > 2 * items:  # shares of the whole can add up to under 1
        yield (
            f"scored {_plural(raters, 'rater')} of only {_plural(items, 'item')}; "
            "if it is the other way round, swap the raters and the items"
        )


def _counts_per_item_notice(counts: _Counts, labels: list[_Label]) -> Iterator[str]:
    """Yield a notice if the ratings seem to say how many raters chose each label.

    Three different rows of whole numbers with one sum probably do.

    >>> counts = {(("yes", "no"), row): 1 for row in [(5, 0), (4, 1), (0, 5)]}
    >>> any(_counts_per_item_notice(counts, [0, 1, 4, 5]))
    True
    """
    whole = {label: int(n) for label, n in _numbers_among(labels).items() if n == abs(int(n))}
    if len(whole) < len(labels):
        return
    rows = {ratings for (_, ratings), count in counts.items() if count}
    total, *other_totals = {sum(whole[rating] for rating in row) for row in rows}
    if len(rows) >= 3 and total >= 2 and not other_totals:
        yield (
            f"every item's ratings add up to {_quoted(total)}, so they may be counts per item, "
            "but are scored as ratings; if so, see the README's recipe for counts per item"
        )


# --- Sequences and tables that look wrong ---

# What a column of identifiers is called. So are "patient" and the like, but those may be raters.
_IDENTIFIER_NAME = r"(\w+[ _.]|item|study|subject|case|patient|record)?id|item|study|record"
# In a DataFrame there are also programs' names for it: post-id, postId, and a saved index.
_NEVER_A_RATER = rf"(?i:{_IDENTIFIER_NAME}|.*[ _.-]id|index)|.*[a-z]I[Dd]|Unnamed: 0"
_TOTAL = "(grand |sub)?totals?|sum|all"
_LIKE_A_TABLE = "these numbers are scored as ratings, but look like a table of counts"


def _is_square_of_counts(rows: Sequence[Sequence[object]]) -> bool:
    """Whether rows are likelier a table than a study: a square of whole numbers that add up to
    ten or more.

    >>> _is_square_of_counts([[30, 10], [10, 30]]), _is_square_of_counts([[1, 1], [0, 1]])
    (True, False)
    """
    full_rows = [row for row in rows if len(row) == len(rows)]
    cells = list(map(str, chain(*full_rows)))
    return all(map(str.isdecimal, cells)) and sum(map(float, cells)) >= 10


def _index_keys(index: Any) -> list[list[_Label]]:
    """Return each level of an index of pandas' as a list that compares by value, whatever its type.

    A gap is None there, since pandas.NA cannot be compared.
    """
    levels = map(index.get_level_values, range(index.nlevels))
    return [list(map(_rating_or_none, level)) for level in levels]


def _same_index(one: Any, other: Any) -> bool:
    """Whether two indexes hold the same keys in the same order. `equals` minds their types too."""
    return one.equals(other) or _index_keys(one) == _index_keys(other)


def _is_default_index(index: Any) -> bool:
    """Whether an index of pandas' has no name, and only counts the rows from 0."""
    return index.name is None and _index_keys(index) == [list(range(len(index)))]


def _is_crosstab(frame: Any) -> bool:
    """Whether a DataFrame holds numbers, with much the same labels down its side as along its top.

    Items and raters may both be numbered, as in a pivot on raters 1 and 2. So unless the shared
    labels are words, at most three may be on one side only.
    """
    if not _is_pandas(frame) or len(frame) > _MAX_GRID_LABELS or _is_default_index(frame.index):
        return False
    rows, cols = (set(map(_likeness, axis)) for axis in frame.axes)
    shared = rows & cols
    alike = _count_non_numbers(shared) > 1 or (len(rows ^ cols) <= 3 and bool(shared))
    return alike and all(dtype.kind in "iuf" for dtype in frame.dtypes)


def _table_notice(frame: Any, raters: int, counts: _Counts) -> Iterator[str]:
    """Say if the raters' sequences, or the frame that they are from, seem to be a table."""
    is_square = sum(counts.values()) == raters
    if _is_crosstab(frame):
        yield (
            "the DataFrame is scored as ratings, but looks like a table of counts or shares; "
            "if so, give it to agreement_from_table (counts) or compute_kappa (either)"
        )
    elif is_square and _is_square_of_counts([ratings for _, ratings in Counter(counts).elements()]):
        yield _LIKE_A_TABLE + "; if so, give its rows as one list to agreement_from_table"


def _index_notice(sequences: list[Any]) -> Iterator[str]:
    """Say if Series seem to hold different items in the same places, as after dropna on each.

    A default index says nothing of the items, unless another holds the same numbers.
    """
    indexes = [series.index for series in sequences if _is_pandas(series)]
    others = [index for index in indexes if not _same_index(index, indexes[0])]
    if any(set(index) == set(indexes[0]) for index in others):
        yield (
            "the Series have the same index in different orders, and are paired by position; "
            "to pair them by index, call .sort_index() on each"
        )
    elif others:
        own = [index for index in indexes if not _is_default_index(index)]
        if not all(_same_index(index, own[0]) for index in own):
            yield (
                "the Series have different indexes, and are paired by position; "
                "to pair them by index, call agreement(pandas.concat([first, second], axis=1))"
            )


def _ordered_type_notice(scale: list[_Label], by_number: bool) -> Iterator[str]:
    """Say which order the weights took, where an ordered type's is not that of its numbers.

    A type that is merely sorted as text needs no word for giving way.
    """
    if _has_numbers_out_of_order(scale) and not (by_number and _is_sorted_as_text(scale)):
        taken = "the numbers' order" if by_number else "the type's order"
        yield (
            f"the ordered type has its numbers out of order ({_listing(scale)}), and the weights "
            f"go by {taken}; labels= sets another"
        )


def _identifier_column_notice(names: list[Any]) -> Iterator[str]:
    """Name a DataFrame's columns that are called as identifiers are. A patient may be a rater.

    >>> [any(_identifier_column_notice([name])) for name in ["study_id", "patient", "David"]]
    [True, False, False]
    """
    if suspects := [name for name in names if re.fullmatch(_NEVER_A_RATER, str(name))]:
        yield (
            f"scored {_listing(suspects)} like any other rater; if that holds identifiers, leave "
            "it out, or for one row per rating, pivot so that each rater has a column"
        )


def _exact_totals(counts: _Counts, label_of: Mapping[Any, _Label]) -> list[_Label]:
    """Return the one label whose counts add up like a table's totals, or an empty list.

    In the first two raters' table, a row of totals holds as many items as the ordinary cells do
    together. So does a column of totals, and so does the corner where the two meet. The ordinary
    cells include those with a gap. A table of only two labels has no room for totals.

    >>> cells = {"yy": 2, "nn": 1, "yT": 2, "nT": 1, "Ty": 2, "Tn": 1, "TT": 3}
    >>> counts = {(_TWO_RATERS, tuple(cell)): n for cell, n in cells.items()}
    >>> _exact_totals(counts, _as_they_are(counts))
    ['T']
    """
    labels = list(dict.fromkeys(label_of.values()))
    if len(labels) <= 2:
        return []
    position = {label: index for index, label in enumerate([*labels, None])}
    cells: Counter[tuple[int, int]] = Counter()
    for (_, (first, second, *_)), count in counts.items():
        cells[position[label_of.get(first)], position[label_of.get(second)]] += count
    table = _Table(len(labels) + 1, cells)
    for label in reversed(labels):  # totals usually stand last
        both, first_only, second_only, neither = table.two_by_two(position[label])
        if both and _has_totals([[neither, second_only], [first_only, both]]):
            return [label]
    return []


def _totals_notices(
    counts: _Counts,
    label_of: Mapping[Any, _Label],
    by_name: Iterable[_Label],
    from_file: bool = False,
    unlabelled: bool = False,
) -> Iterator[str]:
    """Name the labels that may be the totals of a table of counts, given each rating's label.

    Those are one that adds up exactly, and any among `by_name` that are called as totals are. A
    name proves nothing, as "total" is a grade too, so labels that are listed for a file vouch for
    it. Those listed for a table are often just its index, and do not. In an `unlabelled` table,
    labels count from 0.
    """
    exact = _exact_totals(counts, label_of)
    for label in exact:
        which = f"of the label {_quoted(label)}"
        if unlabelled:
            which = f"in row {label + 1} and column {label + 1}"
        yield f"the counts {which} add up like totals; if they are, delete them"
    others = set(label_of.values()).intersection(by_name).difference(exact)
    if named := [label for label in others if re.fullmatch(_TOTAL, str(label).lower())]:
        advice = "; if none is, list every label with --labels" if from_file else ""
        yield (
            f"read {_listing(sorted(named, key=str))} like any other label; "
            f"delete any that is a total{advice}"
        )


def _tall_frame_notice(table: Any) -> Iterator[str]:
    """Say if a DataFrame may list items: it has more rows than columns, and the default index."""
    if _is_frame(table) and len(table) > len(table.columns) and _is_default_index(table.index):
        yield f"the DataFrame is scored as a table of counts; {_FRAME_ADVICE}"


def _grid_notices(table: Any, grid: _Grid) -> Iterator[str]:
    """Say if a table seems to be something else. With no labels to go by, that is not certain."""
    if _is_counts_by_pair(table):
        (first, its_match), *_, (second, other_match) = table.index
        yield (
            f"the raters share no label, so their labels were paired by position: {_quoted(first)} "
            f"with {_quoted(its_match)}, and {_quoted(second)} with {_quoted(other_match)}; "
            "if that is wrong, give both raters the same labels"
        )
    elif (
        _is_pandas(table)
        and table.name in ("count", "proportion")
        and table.is_monotonic_decreasing
    ):
        yield "value_counts of one column is no table; count two raters' columns together"
    if _is_normalised(grid):
        yield (
            "the table seems to be normalised by row or column, which gives another kappa; "
            "pass counts, or shares of the whole"
        )


# --- Files that look wrong ---

# The first words of a row that is no item. Not "all", which begins ordinary rows as a diagnosis.
_SUMMARY = re.compile(f"(?!all:?$)({_TOTAL}|count|n|mean|average|(.* )?(kappa|agreement)):?")
_DIGIT = re.compile(r"\d")


class _Entry(NamedTuple):
    """What the checks see of a row: the trimmed cells of the columns in use."""

    line: int
    identifier: str
    ratings: tuple[str, ...]
    first_cell: str = ""  # where "Total" would stand, even if that column is not in use
    times: str = ""  # its cell in the column of counts, if there is one


class _Sheet:
    """Every cell of a sample from its top row on, and what is true of them whichever are chosen.

    All variables share it, so that none of them pays for the width of the file.
    """

    def __init__(self, rows: list[list[str]], titles: Sequence[str] = ()) -> None:
        self.rows = rows
        self.titles = titles
        self.top = rows[0]
        self.width = max(map(len, rows))
        self.positions: dict[str, list[int]] = {}  # of each name in the top row
        for index, cell in enumerate(self.top):
            self.positions.setdefault(_name(cell), []).append(index)

    @cached_property
    def named_as_counts(self) -> dict[int, tuple[list[int], bool]]:
        """For each column of counts that is called so, the columns that could be its table's sides,
        and whether those list a table's cells.
        """
        names, column = [name.lower() for name in self.top], partial(_column, self.rows[1:])
        found = {}
        for index, name in enumerate(names):
            if re.fullmatch(_COUNT_NAME, name) and None not in map(_count, column(index)):
                sides = [
                    i for i, other in enumerate(names) if other not in (name, *_BESIDE_A_TABLE)
                ]
                found[index] = sides, _are_cells(list(map(column, sides)))
        return found


class _Head(NamedTuple):
    """The start of a file, as Reading understood it.

    The `verdict` on its top row is "header", "none" or "doubtful" where that is a guess, and
    "stated" where the user settled it. A doubtful row is counted as an item.
    """

    sheet: _Sheet
    header: _Entry | None
    entries: list[_Entry]
    verdict: str
    namesakes: dict[str, int]  # the column that has each chosen number for its name, if in doubt
    rival: str | None  # a delimiter that fits as well as the one that was taken
    second_header: bool = False  # whether the first entry looks like a header too


def _delimiter_notice(delimiter: str, rival: str | None) -> Iterator[str]:
    """Say if another delimiter may be the right one. cmd.exe knows only double quotes."""
    if rival:
        flags = f"--delimiter {delimiter!r} or --delimiter {rival!r}".replace("'", '"')
        yield f"cut the rows at {delimiter!r}, but {rival!r} fits as well; {flags} settles it"


def _head_notices(head: _Head, shape: str) -> Iterator[str]:
    """Say what was skipped above the first item."""
    top = head.header or head.entries[0]
    if titles := head.sheet.titles:
        yield (
            f"skipped {_plural(len(titles), 'row')} above the table, "
            f"which starts on line {top.line}: {_listing(titles)}"
        )
    if head.verdict == "header":
        names = f"naming {_listing(top.ratings)}"
        if shape == "columns":
            names = f"comparing {' with '.join(map(_quoted, top.ratings))}"
        yield f"skipped line {top.line} as a header, {names}; --no-header counts it as an item"


def _headings_notice(files_calling_it: Mapping[str, list[str]]) -> Iterator[str]:
    """Say what each rater's file calls the scored column, if they call it differently.

    Where it is chosen by number, an extra column in one file pairs unlike variables.
    """
    if len(set(map(_name, files_calling_it))) > 1:
        shown = [
            f"{_quoted(heading)} in {_first_few(files)}"
            for heading, files in files_calling_it.items()
        ]
        yield (
            f"the scored column is called {_first_few(shown, separator='; ')}; "
            "if those are different variables, give every file the same order of columns"
        )


def _namesake_notice(namesakes: dict[str, int]) -> Iterator[str]:
    """Say that numbers chose columns by position, though the header has them as names."""
    if namesakes:
        yield (
            f"took {_listing(namesakes)} for positions, though other columns have those names; "
            f"for those, give --header and their positions: {_listing(namesakes.values())}"
        )


def _summary_signs(cells: Sequence[str]) -> int:
    """Return how many signs a row shows of being a summary.

    A number after Total is two signs. After "mean" or N it is one, since a study may be rating such
    words.

    >>> [_summary_signs([word, "20"]) for word in ("Total", "mean", "N", "P7")]
    [2, 1, 1, 0]
    """
    for word, after in zip(cells, cells[1:]):
        if _SUMMARY.fullmatch(word.lower()) and _number(after.removesuffix("%")) is not None:
            return 2 if len(word) > 1 and not word.islower() else 1
    return 0


def _kind(cell: str) -> str:
    """Return whether a cell is blank, has digits, or is all words."""
    if not cell:
        return "blank"
    return "digits" if _DIGIT.search(cell) else "words"


def _rated_rows(entries: list[_Entry], is_missing: Callable[[str], bool]) -> list[_Entry]:
    """Return each row that is scored, once and without its gaps, which are no sign of anything."""
    texts = {text for entry in entries for text in entry.ratings if text}
    real = {text for text in texts if not (is_missing(text) or _is_no_answer(text))}
    by_line = {}
    for entry in entries:
        ratings = tuple(filter(real.__contains__, entry.ratings))
        if ratings == entry.ratings:
            by_line[entry.line] = entry
        elif len(ratings) >= 2:
            by_line[entry.line] = entry._replace(ratings=ratings)
    return list(by_line.values())


def _stray_rows(rows: list[_Entry], header: _Entry | None) -> Iterator[_Entry]:
    """Yield the rows that seem to be no items.

    That takes two of these signs: it sums up, it repeats the header, its labels are its own, or its
    digits and blanks stand where hardly any other row has them.

    >>> items = [_Entry(line, "", ("y", "n"), "P1") for line in (1, 2, 3)]
    >>> odd = [_Entry(4, "", ("rare", "rare"), "P4"), _Entry(5, "", ("20", "20"), "")]
    >>> [row.line for row in _stray_rows(items + odd, None)]
    [5]
    """
    kinds = {ratings: frozenset(map(_kind, ratings)) for ratings in {row.ratings for row in rows}}
    looks = [(_kind(row.first_cell), kinds[row.ratings]) for row in rows]
    rows_like = Counter(looks)
    rows_with = Counter(label for row in rows for label in set(row.ratings))
    rare = {label for label, times in rows_with.items() if times == 1}
    texts = {*rows_with, *(row.first_cell for row in rows)}
    may_sum_up = any(_SUMMARY.fullmatch(text.lower()) for text in texts)  # seldom, so ask once
    for row, look in zip(rows, looks):
        signs = _summary_signs([row.first_cell, *row.ratings]) if may_sum_up else 0
        if header and row.ratings == header.ratings:
            whole = row.first_cell.removeprefix("\ufeff") == header.first_cell
            signs += 2 if whole and _count_non_numbers(row.ratings) else 1  # 0,1 may be an item
        signs += rare.issuperset(row.ratings)
        signs += rows_like[look] <= min(3, len(rows) // 3)
        if signs >= 2:
            yield row


def _stray_row_notices(head: _Head, rated: list[_Entry]) -> Iterator[str]:
    """Name the rated rows that may be no items. One at the very top may be a header."""
    strays = {row.line: row for row in _stray_rows(rated, head.header)}
    if head.second_header:
        top = head.entries[0]
        strays = {top.line: top, **strays}
    elif not head.header:
        top = head.entries[0]
        top_is_stray = strays.pop(top.line, None) is not None
        if head.verdict == "doubtful" or (head.verdict == "none" and top_is_stray):
            yield (
                f"line {top.line} ({_listing(top.ratings)}) is counted as an item, "
                "but may be a header; --header skips it, --no-header keeps it"
            )
    shown = []
    for line, row in strays.items():
        cells = filter(None, [row.first_cell, *row.ratings])
        shown.append(f"line {line} ({_listing(cells)})")
    if shown:
        yield (
            f"read {_first_few(shown, 3)} like any other item; "
            "if that is a total, a note or another header, delete it"
        )


def _counts_up(texts: Sequence[str]) -> bool:
    """Whether texts have numbers that only ever rise, and so are identifiers.

    >>> _counts_up(["P9", "P10"]), _counts_up(["1", "1", "2"]), _counts_up(["a", "b"])
    (True, False, False)
    """
    rising = list(texts) == sorted(set(texts), key=lambda text: (len(text), text))
    return rising and all(_kind(text) == "digits" for text in texts)


def _file_holds_a_table(rows: list[_Entry], header: _Entry | None) -> bool:
    """Whether a file's rows seem to be a square of counts.

    It may have its labels around it, but no identifiers that count up.
    """
    sides = tuple(row.identifier for row in rows)
    if _counts_up(sides):
        return header is not None and header.ratings == sides
    whole_rows = [(row.identifier, *row.ratings) for row in rows]
    return _is_square_of_counts([row.ratings for row in rows]) or _is_square_of_counts(whole_rows)


def _is_one_row_per_rating(rows: list[_Entry]) -> bool:
    """Whether a file of an identifier and two ratings seems to hold an item, a rater and a label.

    It believes that items and raters both come up again and again, but seldom the same two
    together. Either column of "ratings" may be the one that pairs with the identifier.

    Real ratings under repeated identifiers can do that by chance, so it takes one more sign: most
    items have every rater, or the two "raters" hardly ever agree. Where some pairs do come twice,
    as second readings do, it takes both a full grid and "raters" who often differ.

    >>> _is_one_row_per_rating([_Entry(0, item, (rater, "1")) for item in "123" for rater in "12"])
    True
    """
    identifiers = [row.identifier for row in rows]
    agree = sum(len(set(row.ratings)) == 1 for row in rows)
    for column in zip(*(row.ratings for row in rows)):
        sizes = len(set(identifiers)), len(set(column))
        enough = len(rows) >= 6  # three items by two raters
        recur = enough and max(sizes) <= 0.6 * len(rows)  # 0.5 if each has two rows; allow for gaps
        pairs, grid = len(set(zip(identifiers, column))), math.prod(sizes)
        if pairs == len(rows):
            mostly_full = pairs >= 0.8 * grid  # a study may lack a fifth of its ratings
            hardly_agree = agree < 0.25 * len(rows)  # less than chance gives on four labels
            crossed = mostly_full or hardly_agree
        else:
            full = pairs >= 0.98 * grid  # the sample may end within an item
            twice_at_most = pairs >= len(rows) / 2  # on average
            often_differ = agree <= 0.6 * len(rows)  # chance gives 0.5 on two labels, raters more
            crossed = full and twice_at_most and often_differ
        if recur and crossed:
            return True
    return False


def _identifier_is_rater(rows: list[_Entry]) -> bool:
    """Whether the identifiers seem to be a rater's labels.

    They are if they mostly equal the next cell, or keep coming back. Those that only repeat in
    runs, as 1, 1, 2, 2, may number the patients.

    >>> _identifier_is_rater([_Entry(0, first, ("y", "n")) for first in "nynnyn"])
    True
    """
    labels = {label for row in rows for label in row.ratings}
    identifiers = [row.identifier for row in rows]
    are_labels = sum(each in labels for each in identifiers) >= 0.8 * len(rows) >= 3
    agree = sum(row.identifier == row.ratings[0] for row in rows) > 0.6 * len(rows)
    runs = 1 + sum(one != other for one, other in zip(identifiers, identifiers[1:]))
    come_back = len(set(identifiers)) <= 0.7 * runs
    return are_labels and not _counts_up(identifiers) and (agree or come_back)


def _shape_notice(rows: list[_Entry], header: _Entry | None, shape: str) -> Iterator[str]:
    """Say if a file that is read side by side seems to have another shape."""
    named = [row for row in rows if row.identifier] if shape == "columns" else []
    if _file_holds_a_table(rows, header):  # its bare rows would not do, if its sides differ
        yield _LIKE_A_TABLE + (
            "; if so, retype it one cell to a row, as in yes,no,5, without its totals, "
            "and give --columns 1,2 --counts 3 --no-header"
        )
    elif _is_one_row_per_rating(named):
        yield (
            "the file seems to have one row per rating, but is scored as one per item; "
            "if so, give its columns to --long ITEM,RATER,LABEL"
        )
    elif _identifier_is_rater(named):
        yield (
            "the identifiers look like ratings, and are not scored; "
            "if they are a rater's, list every rater's column, as in --raters 1,2,3"
        )


def _swallowed_rows(text: str, delimiter: str, width: int, labels: Set[str]) -> bool:
    r"""Whether a row seems to hold other rows, between two stray quotes.

    Each of its lines then still looks like a row: as wide, and with a label.

    >>> _swallowed_rows("14,yes,no\n15,no,no", ",", 3, {"yes", "no"})
    True
    >>> _swallowed_rows("Aims, methods, results.\nThe end,no,no", ",", 3, {"yes", "no"})
    False
    """
    lines = [line.split(delimiter) for line in text.split("\n")]
    wide = [cells for cells in lines if len(cells) == width]
    return sum(not labels.isdisjoint(map(str.strip, cells)) for cells in wide) >= 2


def _row_doubt(
    cells: list[str], spans_lines: bool, delimiter: str, usual: int, width: int, labels: Set[str]
) -> str | None:
    """Say what looks wrong about how a row was cut into cells, given what the sample was like."""
    if spans_lines and _swallowed_rows(delimiter.join(cells), delimiter, usual, labels):
        return "a cell seems to hold whole rows, which are not scored; look for stray quotes"
    if delimiter == " " and 1 < len(cells) < max(usual, width):
        return "a cell is missing, and spaces cannot show which; mark it NA, and use --missing NA"
    return None


# --- A column of counts that is not given as one ---

_COUNT_NAME = r"count|count\(\*\)|count of .+|freq|frequency|n"  # Excel's pivot says Count of id
_BESIDE_A_TABLE = ("", "percent")  # what R's row numbers are called, and SAS's shares
_TYPABLE_NAME = re.compile(r"(?!\d+$|-)[\w. -]+")  # no position or flag, and plain in any shell

_Cells = list[str]  # a column's


class _CountSigns(NamedTuple):
    """What speaks for a column holding counts, with the weightiest first."""

    has_such_a_name: bool
    is_no_code: bool  # for a label, or for agreement
    goes_past_one: bool
    larger_on_agreement: bool
    falls_somewhere: bool  # as an index or a running sum does not


class _Counted(NamedTuple):
    """A column that seems to say how many items each row stands for."""

    signs: _CountSigns
    top: list[str]  # the header, if there is one
    raters: Sequence[int]
    column: int


def _column(rows: list[list[str]], index: int) -> _Cells:
    """Return one column's cells. To turn every column would slow a wide file's many variables."""
    return [cells[index] if index < len(cells) else "" for cells in rows]


def _are_cells(columns: list[_Cells]) -> bool:
    """Whether some columns seem to list the cells of a table.

    Then each repeats its values, but no row repeats. And the rows fill enough of their grid, as a
    few items with many traits do not.

    >>> _are_cells([["y", "y", "n"], ["y", "n", "n"]]), _are_cells([["P1", "P2"], ["y", "y"]])
    (True, False)
    """
    sizes, rows = [len(set(column)) for column in columns], list(zip(*columns))
    recur = max(sizes, default=0) < len(rows)
    return recur and len(set(rows)) == len(rows) and math.prod(sizes) <= len(rows) ** 2


def _fill_a_square(raters: list[_Cells], groups: list[_Cells]) -> bool:
    """Whether a table lists three quarters of the combinations of its labels, in each group.

    >>> _fill_a_square(["yyn", "ynn"], []), _fill_a_square(["yynn", "abab"], [])
    (True, False)
    """
    labels = set(chain(*raters))
    cells: int = len(labels) ** len(raters) * len(set(zip(*groups)) or [()])
    return len(labels) > 1 and 4 * len(raters[0]) >= 3 * cells  # too many for a float


def _diagonal(raters: list[_Cells], groups: list[_Cells]) -> list[bool]:
    """Return whether each row is an agreement, if the rows could be a table's, and else nothing.

    A table has some disagreement, and an agreement on most of each group's labels. Measurements,
    whose combinations do not repeat either, seldom have that.

    >>> _diagonal(["112", "122"], []), _diagonal(["112", "123"], [])
    ([True, False, True], [])
    """
    agrees = [len(set(row)) == 1 for row in zip(*raters)]
    labels = {cell for rater in raters for cell in zip(rater, *groups)}
    return agrees if len(labels) / 2 < sum(agrees) < len(agrees) else []


def _larger_on_agreement(counts: list[Any], diagonal: list[bool]) -> bool:
    """Whether numbers are clearly larger where the raters agree, as a table's counts are.

    That takes over twice the mean of the other rows, and over 2, so that grades from 0 to 2 never
    are.

    >>> [_larger_on_agreement(counts, [True, False, True]) for counts in ([9, 2, 7], [9, 6, 7])]
    [True, False]
    """
    agreed = list(compress(counts, diagonal))
    others = (sum(counts) - sum(agreed)) / (len(counts) - len(agreed))
    return bool(agreed and sum(agreed) / len(agreed) > 2 * max(others, 1))


def _vary_like_counts(numbers: list[Any]) -> bool:
    """Whether some whole numbers differ, and do not just number the rows.

    >>> [_vary_like_counts(numbers) for numbers in ([2, 9, 1, 5], [2, 3, 1, 4], [7, 7, 7, 7])]
    [True, False, False]
    """
    different = len(set(numbers))
    return different > 1 and not len(numbers) == different == max(numbers) - min(numbers) + 1


def _is_a_code(numbers: list[Any], columns: Iterable[Sequence[object]]) -> bool:
    """Whether numbers only say again what one of some columns says.

    >>> _is_a_code([1, 1, 2], ["yyn"]), _is_a_code([9, 1, 2], ["yyn"])
    (True, False)
    """
    return any(len(set(zip(column, numbers))) == len(set(column)) for column in columns if column)


def _columns_of_counts(
    sheet: _Sheet,
    has_header: bool,
    raters: Sequence[int],
    groups: Sequence[int] = (),
    square_is_a_sign: bool = True,
) -> Iterator[_Counted]:
    """Yield each column of whole numbers that seems to count the items, from left to right.

    It believes that a table lists no combination of ratings twice, and that its counts are larger
    where the raters agree. If they agree poorly, the table nearly fills its square instead. A name
    such as "count" is a second sign, with which all other columns may be the table's sides.

    >>> table = [["a", "b", "len"], ["1", "1", "13"], ["1", "2", "2"], ["2", "2", "19"]]
    >>> [found.column for found in _columns_of_counts(_Sheet(table), True, raters=[0, 1])]
    [2]
    """
    in_use = {*raters, *groups}
    spare = partial(filterfalse, in_use.__contains__, range(sheet.width))
    if has_header or all(_count(_column([sheet.top], index)[0]) is None for index in spare()):
        top, rows, named = sheet.top, sheet.rows[1:], sheet.named_as_counts
    else:
        top, rows, named = [], sheet.rows, {}
    column = partial(_column, rows)
    ratings, strata = list(map(column, raters)), list(map(column, groups))
    is_table = _are_cells([*ratings, *strata])
    is_square = is_table and square_is_a_sign and _fill_a_square(ratings, strata)
    diagonal = _diagonal(ratings, strata) if is_table else []
    for index in sorted({*named, *(spare() if is_square or diagonal else [])}):
        counts: list[Any] = list(map(_count, column(index)))
        if None in counts:
            continue
        beside_table = index not in in_use and _vary_like_counts(counts)
        larger = beside_table and _larger_on_agreement(counts, diagonal)
        sides, by_name = named.get(index, (raters, False))
        if larger or by_name or (beside_table and is_square):
            signs = _CountSigns(
                has_such_a_name=index in named,
                is_no_code=not _is_a_code(counts, [*ratings, diagonal]),
                goes_past_one=max(counts) > 1,
                larger_on_agreement=larger,
                falls_somewhere=counts != sorted(counts),
            )
            yield _Counted(signs, top, sides if index in raters else raters, index)


def _as_argument(names: str) -> str:
    """Return a list of names as every shell takes it. PowerShell 5.1 reads a bare 2D,3D as 2,3.

    >>> [_as_argument(names) for names in ["a,b2", "a,Dr B", "a,3D"]]
    ['a,b2', '"a,Dr B"', '"a,3D"']
    """
    return f'"{names}"' if re.search(r" |(^|,)[\d.]", names) else names


def _flags_for_counts(top: list[str], raters: Sequence[int], count: int) -> str:
    """Return the flags that read a column of counts: by name, if that works, or by position.

    >>> [_flags_for_counts(["a", name, "n"], [0, 1], 2) for name in ["Dr B", "B's"]]
    ['--columns "a,Dr B" --counts n', '--columns 1,2 --counts 3 --header']
    """
    chosen, times = [*raters, count], Counter(map(str.lower, top))
    name_of = {index: name for index, name in enumerate(top) if times[name.lower()] == 1}
    by_name = all(_TYPABLE_NAME.fullmatch(name_of.get(index, "")) for index in chosen)
    *columns, counts = [name_of[index] if by_name else str(index + 1) for index in chosen]
    flag, listed = "--raters" if len(raters) > 2 else "--columns", ",".join(columns)
    if by_name:
        return f"{flag} {_as_argument(listed)} --counts {_as_argument(counts)}"
    return f"{flag} {listed} --counts {counts}{' --header' if top else ''}"


def _counts_in_file_notice(
    head: _Head, chosen: Sequence[int], groups: Sequence[int]
) -> Iterator[str]:
    """Say if a file's column seems to count the items. Of several with the same signs, advise
    the leftmost, since shares stand to the right of their counts.

    Of three columns, the first two may be the raters. But items and their raters fill a square
    too, and those are seldom called alike, except by number.
    """
    beside = partial(_columns_of_counts, head.sheet, bool(head.header), groups=groups)
    found = list(beside(chosen))
    if head.sheet.width == 3:
        firsts, seconds = _column(head.sheet.rows, 0), _column(head.sheet.rows, 1)
        called_alike = any(a == b and _kind(a) == "words" for a, b in zip(firsts, seconds))
        may_be_raters = called_alike or not _is_one_row_per_rating(head.entries)
        found += beside([0, 1], square_is_a_sign=may_be_raters)
    if found:
        best = max(found, key=lambda each: each.signs)
        yield (
            "each row is scored as one item, but a column seems to say how many it stands for; "
            f"if so, give {_flags_for_counts(best.top, best.raters, best.column)}"
        )


def _counts_in_frame_notice(frame: Any, names: list[Any], given: _Counts) -> Iterator[str]:
    """Say if a DataFrame's column seems to count the items: the last one, or one with such a name.

    Every column was chosen as a rater's, so a square that happens to be full is no sign. Nor is
    the name N, above nothing but the other raters' labels.
    """
    if frame is None or len(given) < len(frame):  # a table repeats no row
        return
    rows = [list(map(str, ratings)) for _, ratings in islice(given, _MAX_GRID_LABELS)]
    table = _Sheet([list(map(str, names)), *rows])
    for found in _columns_of_counts(table, True, range(len(names) - 1), square_is_a_sign=False):
        name, own = names[found.column], set(_column(rows, found.column))
        if name != "N" or own.difference(*(_column(rows, rater) for rater in found.raters)):
            yield (
                f"scored {_quoted(name)} like any other rater, but it seems to say how many items "
                "a row stands for; if so, take it out, and give the counts to agreement as counts="
            )


# --- Many parts ---

_MERGED_CELLS_ADVICE = "if the blanks come from merged cells, fill the group in on every row"
_BLANK_GROUP_NOTICE = (
    f"the group is blank, so this row and any like it are scored apart, as {_BLANK!r}; "
    f"{_MERGED_CELLS_ADVICE}"
)


def _blank_group_cause(groups: Iterable[str]) -> str:
    """Return what to add to an error that nothing was scored, if a group's name shows a blank."""
    cause = f"; rows with a blank group are scored apart; {_MERGED_CELLS_ADVICE}"
    return cause if any(_BLANK in group for group in groups) else ""


def _whole_study_notices(
    unmatched: Sequence[str], raters: int, items: _Count, unused: list[_Label]
) -> Iterator[str]:
    """Yield the notices that are alarming only in a whole study.

    One of its parts may well lack a marker or a listed label, or have very few items.
    """
    yield from _unmatched_notice(unmatched)
    yield from _transposed_notice(raters, items)
    yield from _unused_notice(unused)


def _folded_notices(parts: list[tuple[str, Sequence[str]]]) -> Iterator[str]:
    """Yield each notice once, given each part's name and notices. Unless every part has those very
    words, the parts that do are named.

    >>> parts = [("A", ["no title", "lost 1"]), ("B", ["no title", "lost 1"]), ("C", ["no title"])]
    >>> list(_folded_notices(parts))
    ['no title', 'A; B: lost 1']
    """
    parts_with: dict[str, list[str]] = defaultdict(list)
    for name, notices in parts:
        for notice in notices:
            parts_with[notice].append(name)
    for notice, names in parts_with.items():
        in_every_part = len(names) == len(parts)
        yield notice if in_every_part else f"{_first_few(names, separator='; ')}: {notice}"


def _scales_notice(variables: list[str | None]) -> Iterator[str]:
    """Name the variables whose parts use different labels, where chance depends on those."""
    if variables:
        of_variables = f" of {_listing(variables)}" if any(variables) else ""
        yield (
            f"the parts{of_variables} use different labels, and AC1 and PABAK depend on how many "
            "there are; to compare them on one scale, give it with --labels"
        )


# === Reading ===
#
# In: options, which name the files. Out: each group's counts of ratings as they are spelled, and
# the label of each spelling. It knows nothing of statistics, and leaves notices to Checks.
#
#     text -> blocks -> sample -> survey      guesses the delimiter, once for all variables
#                       survey -> sheet       where each heading stands, once for each top row
#                       survey -> lists       finds the ranges' header and columns, once too
#                       survey -> layout      guesses the titles and the header, for each variable
#             blocks -> rows -> counts        by raw spelling; or gathered by item, then counted
#                               clean         from spellings to labels
#
# A row takes three forms:
#
#     _Row     its line and all its cells. Every row passes as one, so it is a bare tuple.
#     _Entry   only the cells in use, by their role, for the header's signs and for Checks. It is
#              made for the sample, and for the latest rows that brought a new label.
#     _Kept    a whole item, which may come from several rows, for a caller who lists items.

_DELIMITERS = ",;\t|"  # where all else is equal, the earlier one wins
_SAMPLE_LINES = 1_000
_SAMPLE_CHARACTERS = 1_000_000
_BLOCK_CHARACTERS = 65_536
_SHORTCUT_ENDINGS = 20_000
_MANY_VARIABLES = 10  # from which it pays to hold a file's rows
_CELLS_PER_OBJECT = 20  # that a held row, or a text that is new, counts for besides
_CSV_LIMIT_LOCK = threading.Lock()  # csv's limit on a cell is one for the whole process

_ENCODINGS = ("utf-8", "cp1252", "utf-16", "mac-roman")  # to suggest, as codecs names them
_OTHER_FORMATS = {
    "a workbook; save it as CSV UTF-8": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"),
    "JSON or JSON Lines; save its records as CSV": (".json", ".jsonl", ".ndjson"),
    "Parquet or Arrow; save the table as CSV": (".parquet", ".feather", ".arrow"),
    "SPSS, Stata, SAS or R data; save it as CSV": (".sav", ".dta", ".sas7bdat", ".rds", ".rdata"),
    "compressed with gzip; unpack the CSV": (".gz", ".tgz"),
    "a zip or other archive; unpack the CSV": (".zip", ".7z", ".bz2", ".xz", ".zst"),
}

# The flags that say where an item's ratings are, and the columns that each takes.
_SHAPES = {
    "columns": "[ID,]A,B",
    "raters": "A,B,C or A:C",
    "long": "ITEM,RATER,LABEL",
    "join": "ITEM,LABEL",
}
_FLAGS_FOR_COLUMNS = "--columns ID,A,B (two raters), --raters A,B,C or --long ITEM,RATER,LABEL"

_Path = Optional[str]  # None is standard input
_Choices = Optional[Iterable[Union[str, int]]]  # of columns, by name or number
_Block = tuple[int, str]  # a line's number, and whole lines from there on
_Row = tuple[int, list[str]]  # the line on which it starts, and its cells
_Cut = tuple[int, list[str], bool]  # the same, and whether it spans several lines
_Group = tuple[str, ...]  # a row's cells in the columns of --by, so () without it
_Keep = Callable[[tuple[str, ...]], bool]  # by its raw ratings, whether to keep an item for later


class _Options(NamedTuple):
    """Which files to read and how, once the flags are checked."""

    paths: Sequence[_Path] = ()
    shape: str = "columns"
    choices: list[str] | None = None
    by: Sequence[str] = ()
    against: str | None = None
    counts: Sequence[str] = ()  # the one column that says how many items a row is, if any
    variables: Sequence[str | None] = (None,)  # without --each there is one, with no name
    numbers: Sequence[str] = ()  # the columns that are chosen by number, for any variable
    header: bool | None = None
    delimiters: str = _DELIMITERS
    encoding: str | None = None
    missing: Sequence[str] = ()
    keep_blank: bool = False
    ignore_case: bool = False

    def is_missing(self, spelling: str) -> bool:
        """Whether a text in the file stands for no rating."""
        gaps = self.missing if self.keep_blank else ["", *self.missing]
        canonical = _canonical(spelling, self.ignore_case)
        return any(canonical == _canonical(gap, self.ignore_case) for gap in gaps)

    @property
    def chosen(self) -> list[str]:
        """Every column that the user chose."""
        return [*(self.choices or []), *self.by, *self.counts]

    @property
    def side_by_side(self) -> bool:
        """Whether a row holds all of an item's ratings."""
        return self.shape in ("columns", "raters")


class _Sample(NamedTuple):
    """The first rows as one delimiter cuts them, trimmed, and any fault that ended them."""

    delimiter: str
    rows: list[_Row]
    fault: KappaError | None


class _Survey(NamedTuple):
    """What is true of a file, whichever variable is read. All of them share it.

    It caches its `sheets`, which are thus the one thing in it that changes.
    """

    delimiter: str
    rival: str | None  # another delimiter, which may be the right one
    rows: list[_Row]  # the sample's
    usual: int  # cells in the usual row, which may be padded or short
    width: int  # how many of those are the table's
    sheets: dict[int, _Sheet]  # those that have been asked for
    rows_with: Mapping[str, list[int]] = {}  # which of the rows hold each name, once `indexed`
    held: list[_Cut] | None = None  # all of a small file's rows, if many variables need them

    def indexed(self, columns: Iterable[str]) -> _Survey:
        """Return the survey, knowing which rows hold the names of some columns.

        To index every cell would take more memory than the sample does. A name that no row holds
        gets an empty list, so that only one which was never indexed raises KeyError.
        """
        names = set(map(_name, columns))
        rows_with: dict[str, list[int]] = {name: [] for name in names}
        for index, (_, cells) in enumerate(self.rows):
            for name in names.intersection(map(_name, set(cells))):
                rows_with[name].append(index)
        return self._replace(rows_with=rows_with)

    def sheet(self, start: int) -> _Sheet:
        """Return the sample from one of its rows on."""
        if start not in self.sheets:
            rows = [cells for _, cells in self.rows]
            titles = [self.delimiter.join(cells[: _extent(cells)]) for cells in rows[:start]]
            self.sheets[start] = _Sheet(rows[start:], titles)
        return self.sheets[start]


class _Columns(NamedTuple):
    """Where a row has its identifier, if any, its ratings, and its group and count, if any.

    Under --long, the "ratings" are the rater's name and the rating.
    """

    identifier: Sequence[int]
    ratings: Sequence[int]
    group: Sequence[int] = ()
    times: Sequence[int] = ()

    @property
    def last(self) -> int:
        """The rightmost column in use."""
        return max(chain(*self))

    def identifier_in(self, cells: list[str]) -> str:
        """Return a row's identifier as one text."""
        return ", ".join([cells[index].strip() for index in self.identifier])

    def entries(self, rows: Iterable[_Row]) -> list[_Entry]:
        """Return each row's cells in these columns. Those that it lacks are blank."""
        entries, width, has_first = [], self.last + 1, 0 not in self.ratings
        for line, cells in rows:
            cells = _padded(cells, width)
            ratings = tuple([cells[index].strip() for index in self.ratings])
            first_cell = cells[0].strip() if has_first else ""
            identifier = self.identifier_in(cells) if self.identifier else ""
            times = cells[self.times[0]].strip() if self.times else ""
            entries.append(_Entry(line, identifier, ratings, first_cell, times))
        return entries


class _Layout(NamedTuple):
    """How to read a file."""

    delimiter: str
    start: int  # the first line that may hold an item
    usual: int  # cells in the usual row, which may be padded or short
    width: int  # cells that may be filled
    columns: _Columns
    labels: Set[str]  # those in the sample


class _Kept(NamedTuple):
    """One item, with its first line, who rated it, and their ratings."""

    line: int
    identifier: str
    raters: Sequence[str]
    ratings: Sequence[str]


class _Raw(NamedTuple):
    """What was read, with the ratings as they are spelled."""

    raters: Sequence[str]
    counts: _Counts
    first_seen: dict[_Item, int | str]  # a line, or the identifier of an item of several rows
    kept: list[_Kept]
    notices: list[str]
    unread: Mapping[str | None, str] = {}  # why a rater's file gave nothing, under --against

    def add(self, item: _Item, count: int, where: int | str) -> None:
        """Count some more items of one kind."""
        self.counts[item] = self.counts.get(item, 0) + count
        self.first_seen.setdefault(item, where)


class _QuoteError(KappaError):
    """A fault that may be the delimiter's, since that decides where a quote can open."""


# --- Options ---


def _options(
    *,
    paths: Sequence[_Path],
    shapes: dict[str, _Choices],
    header: bool | None,
    delimiter: str | None,
    encoding: str | None,
    missing: object,
    keep_blank: bool,
    ignore_case: bool,
    counts: str | int | None = None,
    by: str | None = None,
    each: str | None = None,
    against: str | None = None,
) -> _Options:
    """Check the flags for reading. `shapes` has the columns given to each of `_SHAPES`."""
    shape, choices = _choose_shape(shapes, len(paths))
    if header is not None and not isinstance(header, bool):
        raise KappaError("header must be True, False or None, not a row number")
    options = _Options(
        paths=paths,
        shape=shape,
        choices=None if choices is None else _columns_given(choices, shape),
        by=[] if by is None else _names_given(by, "by"),
        against=against,
        counts=[] if counts is None else [str(counts).strip()],
        header=header,
        delimiters=_delimiters(delimiter),
        encoding=encoding,
        missing=_missing_values(missing),
        keep_blank=keep_blank,
        ignore_case=ignore_case,
    )
    if options.counts and not (options.side_by_side and options.choices):
        raise KappaError("--counts takes ratings side by side, chosen with --columns or --raters")
    return _with_numbers(options._replace(variables=_variables(each, options)))


def _chosen_for_all(options: _Options) -> list[str]:
    """Return the columns that are chosen for each variable in turn."""
    return [column for name in options.variables for column in _for_variable(options, name).chosen]


def _with_numbers(options: _Options) -> _Options:
    """Return the options, with every column that they choose by number among their `numbers`."""
    numbers = filter(str.isdecimal, _chosen_for_all(options))
    return options._replace(numbers=list(dict.fromkeys(numbers)))


def _choose_shape(shapes: dict[str, _Choices], files: int) -> tuple[str, _Choices]:
    """Return the one shape that was given, or the usual one for so many files, and its columns."""
    given = [shape for shape, choices in shapes.items() if choices is not None]
    if len(given) > 1:
        raise KappaError(f"--{' and --'.join(given)} exclude one another; choose one")
    if not given:
        return "join" if files > 1 else "columns", None
    (shape,) = given
    if shape == "join" and files == 1:
        raise KappaError("--join takes a file for each rater; for one file, use --long or --raters")
    if shape != "join" and files > 1:
        raise KappaError(f"--{shape} takes one file; for a file per rater, use --join ITEM,LABEL")
    return shape, shapes[shape]


def _delimiters(given: str | None) -> str:
    """Return the delimiters to try."""
    if given is None:
        return _DELIMITERS
    delimiter = "\t" if given in ("tab", r"\t") else given
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise KappaError(f"--delimiter takes one character or 'tab', not {_quoted(given)}")
    return delimiter


def _option_values(values: Iterable[object], name: str) -> list[str]:
    """Take a list of values as text, or split one CSV row of them.

    >>> _option_values('1, "2,5"', "labels"), _option_values([1, 2], "labels")
    (['1', '2,5'], ['1', '2'])
    """
    if not isinstance(values, str):
        return [str(_unwrapped(value)).strip() for value in _iterate(values, name)]
    try:
        return [cell.strip() for cell in next(csv.reader([values], skipinitialspace=True))]
    except csv.Error:
        raise KappaError(f"--{name} must be one row of values, with commas between") from None


def _columns_given(choices: Iterable[object], flag: str) -> list[str]:
    """Return a list of columns. A last comma, as macOS's `seq -s,` leaves, chooses none.

    >>> _columns_given(",Ann,Bob,", "columns")  # R and pandas leave the identifier's name blank
    ['', 'Ann', 'Bob']
    """
    return _option_values(choices.rstrip(", ") if isinstance(choices, str) else choices, flag)


def _names_given(text: str, flag: str) -> list[str]:
    """Return the names that were given to --each or --by."""
    names = _columns_given(text, flag)
    if not names or not all(names) or len(set(names)) < len(names):
        raise KappaError(f"--{flag} takes different names with commas between, not {_quoted(text)}")
    return names


def _variables(each: str | None, options: _Options) -> Sequence[str | None]:
    """Return the variables that --each names. Without it there is one, with no name."""
    if each is None:
        return [None]
    if not any("*" in choice for choice in options.choices or []):
        raise KappaError(
            "--each needs a * in the chosen columns, "
            'as in --columns "*_ann,*_bob" --each topic,tone'
        )
    return _names_given(each, "each")


def _substituted(patterns: Sequence[str], names: Iterable[str]) -> list[str]:
    """Return the columns that some names choose, each in place of the * of each pattern."""
    return [pattern.replace("*", name) for name in names for pattern in patterns]


def _for_variable(options: _Options, variable: str | None) -> _Options:
    """Return the options for reading one variable, whose name takes the place of every *."""
    if variable is None or options.choices is None:
        return options
    choices = _substituted(options.choices, [variable])
    against = options.against and options.against.replace("*", variable)
    return options._replace(choices=choices, against=against)


def _missing_values(missing: object) -> list[str]:
    """Return the texts that the user called missing, given none, one or several."""
    if isinstance(missing, Iterable) and not isinstance(missing, str):
        return list(dict.fromkeys(map(str, missing)))
    return [] if missing is None else [str(missing)]


# --- Text and rows ---


def _file_name(path: _Path) -> str:
    """Return what to call a file in a message."""
    return "standard input" if path is None else path


def _about(paths: Sequence[_Path], message: str) -> str:
    """Begin a message with the files that it is about."""
    names = _first_few(list(map(_file_name, paths)))
    return f"{names}{',' if message.startswith('line ') else ':'} {message}"


def _encoding_advice(tried: str = "utf-8") -> str:
    """Return what to do about a wrong encoding, with examples other than the one that failed."""
    others = [name for name in _ENCODINGS if name not in codecs.lookup(tried).name]
    return (
        "save it as CSV UTF-8 and give no --encoding, or else give --encoding (which applies to "
        f"every file) the name of its own, such as {' or '.join(others)}"
    )


def _open_text(path: _Path, encoding: str) -> TextIO:
    """Open a file, unless its name shows that it is not CSV."""
    for problem, extensions in _OTHER_FORMATS.items():
        if (path or "").lower().endswith(extensions):
            raise KappaError(f"it is {problem} and give that file")
    try:
        return open(0 if path is None else path, encoding=encoding, closefd=path is not None)
    except LookupError:
        problem = f"it cannot be read as {_quoted(encoding)}, which is not a text encoding"
        raise KappaError(f"{problem}; {_encoding_advice()}") from None


@contextmanager
def _reading(path: _Path, encoding: str | None) -> Iterator[Iterator[_Block]]:
    """Give a file's blocks, and turn any failure while they are read into one KappaError."""
    with _CSV_LIMIT_LOCK:
        limit = csv.field_size_limit(_MAX_CHARACTERS)
        try:
            with _open_text(path, encoding or "utf-8-sig") as file:
                encoding = encoding and file.encoding  # "locale" only stands for one
                if path is not None and file.seekable():
                    file.seek(0)  # on macOS, /dev/stdin opens where it was last left
                yield _blocks(file)
            return
        except _NothingToScoreError as error:
            raise _NothingToScoreError(_about([path], str(error))) from None
        except KappaError as error:
            problem = str(error)
        except UnicodeError as error:
            problem = f"it is not {encoding or 'UTF-8'} text"
            if isinstance(error, UnicodeDecodeError):
                problem += f" near {repr(error.object[max(error.start - 12, 0) :][:24])[1:]}"
            problem += f"; {_encoding_advice(encoding or 'utf-8')}"
        except OSError as error:
            is_folder = os.path.isdir(path or "")
            problem = "it is a folder, not a file" if is_folder else str(error.strerror)
        finally:
            csv.field_size_limit(limit)
    raise KappaError(_about([path], problem)) from None


def _blocks(file: TextIO) -> Iterator[_Block]:
    """Yield whole lines, many at a time, so that checking them costs nothing per row."""
    line = 1
    while text := file.read(_BLOCK_CHARACTERS):
        text += file.readline(_MAX_CHARACTERS + 1)
        text = text.removeprefix("\ufeff" if line == 1 else "").removesuffix("\n")
        last_line = line + text.count("\n")
        if len(text) - text.rfind("\n") - 1 > _MAX_CHARACTERS:
            raise KappaError(f"line {last_line}: over {_MAX_CHARACTERS:,} characters; shorten it")
        if "\0" in text:
            advice = _encoding_advice(file.encoding)
            raise KappaError(f"it holds NUL characters, so the encoding is wrong; {advice}")
        yield line, text + "\n"
        line = last_line + 1


def _replay(seen: list[_Block], blocks: Iterator[_Block]) -> Iterator[_Block]:
    """Yield the blocks from the start, keeping them in `seen`, since a pipe cannot seek."""
    yield from seen
    for block in blocks:
        seen.append(block)
        yield block


def _cut(blocks: Iterable[_Block], delimiter: str) -> Iterator[_Cut]:
    """Yield the line and cells of each row that is not empty, and whether it spans several lines.

    A quote that stays open is an error.
    """
    done = 0  # how many of the reader's lines have become rows
    origin = 1  # what to add to that for the next row's line, as blocks may be left out

    def feed() -> Iterator[Iterable[str]]:
        """Give the reader its lines, and notice if it asks for more in the middle of a row."""
        nonlocal origin
        for first_line, text in blocks:
            origin = first_line - reader.line_num
            yield io.StringIO(text)
        # strict=True would find this too, but it also refuses `"Hi" she said` in a TSV.
        if reader.line_num > done:
            problem = "a quote opens in this row and is never closed; close it or remove it"
            raise _QuoteError(f"line {origin + done}: {problem}")

    reader = csv.reader(chain.from_iterable(feed()), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            before, done = done, reader.line_num
            if cells and (cells[0].strip() or "".join(cells).strip()):  # a wide join is slow
                yield origin + before, cells, done - before > 1
    except csv.Error:
        problem = f"a cell has over {_MAX_CHARACTERS:,} characters; look for an unclosed quote"
        raise _QuoteError(f"line {origin + done}: {problem}") from None


def _padded(cells: list[str], width: int) -> list[str]:
    """Return a row's cells, with blanks for those that it lacks."""
    return cells if len(cells) >= width else cells + [""] * (width - len(cells))


def _refuse_extra_cells(line: int, cells: list[str], layout: _Layout) -> None:
    """Refuse a row that is too long, unless all that follows the columns in use is blank.

    Ratings that were pushed to the right can land in a spare column, so those count too.
    """
    if len(cells) > layout.width and "".join(cells[layout.columns.last + 1 :]).strip():
        raise KappaError(
            f"line {line}: {len(cells):,} cells, expected {layout.width}; "
            f"put quotes around a cell that contains {layout.delimiter!r}"
        )


# --- Layout: the delimiter ---

_CUT_NUMBERS = re.compile(r"\d[;\t|][;\t| +-]*\d")


def _sample(blocks: Iterable[_Block], delimiter: str) -> _Sample:
    """Cut the start of a file with one delimiter."""
    rows: list[_Row] = []
    characters = 0
    try:
        for line, cells, _ in _cut(blocks, delimiter):
            rows.append((line, [cell.strip() for cell in cells]))
            characters += sum(map(len, cells)) + len(cells)
            if len(rows) >= 2 and (line >= _SAMPLE_LINES or characters >= _SAMPLE_CHARACTERS):
                break
    except _QuoteError as fault:
        return _Sample(delimiter, rows, fault)
    return _Sample(delimiter, rows, None)


def _filled(cells: list[str]) -> list[str]:
    """Return the cells that are not blank."""
    return list(filter(None, cells))


def _extent(cells: list[str]) -> int:
    """Return a row's length without its blank trailing cells."""
    return next(number for number in range(len(cells), 0, -1) if cells[number - 1])


def _usual_rows(rows: list[_Row]) -> list[list[str]]:
    """Return the cells of the rows of the commonest length. One filled cell has no vote."""
    lengths = Counter(len(cells) for _, cells in rows if len(_filled(cells)) > 1)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    return [cells for _, cells in rows if len(cells) == usual]


def _ends_share_a_label(rows: list[list[str]]) -> bool:
    """Whether the last two filled cells of some rows could be two raters' labels."""
    ends = {tuple(cells[-2:]) for cells in map(_filled, rows) if len(cells) > 1}
    firsts = {_canonical(first, ignore_case=True) for first, _ in ends}
    seconds = {_canonical(second, ignore_case=True) for _, second in ends}
    return not firsts.isdisjoint(seconds)


def _fit(sample: _Sample) -> tuple[float, bool]:
    r"""Return the share of rows that a delimiter cuts alike, and whether their last two columns
    share a label. The right delimiter does best on the first, and then on the second.

    That is a share of the rows and not a count, since a wrong delimiter cuts a cell of several
    lines into many rows. A row with an open quote counts in favour, so that its error is shown.

    >>> text = [(1, "Smith, 2020;a;a\nJones, 2021;a;b\n")]
    >>> _fit(_sample(text, ",")), _fit(_sample(text, ";"))
    ((1.0, False), (1.0, True))
    """
    alike, faults = _usual_rows(sample.rows), bool(sample.fault)
    share = (len(alike) + faults) / max(len(sample.rows) + faults, 1)
    return share, _ends_share_a_label(alike)


def _neighbours_alike(sample: _Sample) -> int:
    r"""Return how many columns share a label with the next one, as raters' columns do.

    The 5;2 in 1,5;2,5 is no label, but what is left of two numbers that were cut at their commas.

    >>> text = [(1, "P1, a;b, a;b, ok\n")]
    >>> _neighbours_alike(_sample(text, ",")), _neighbours_alike(_sample(text, ";"))
    (1, 0)
    """
    columns = [set(filter(None, column)) for column in zip(*_usual_rows(sample.rows))]
    shared = (left & right for left, right in zip(columns, columns[1:]))
    return sum(not all(map(_CUT_NUMBERS.search, labels)) for labels in shared)


def _commas_are_text(sample: _Sample) -> bool:
    r"""Whether each comma is prose or a decimal mark, so that this delimiter wins a tie with it.

    >>> texts = ["Abe, 2018;yes\n", "P1;1,5\n", "P1,a;b\n", "P1,2;3\n"]
    >>> [_commas_are_text(_sample([(1, text)], ";")) for text in texts]
    [True, True, False, False]
    """
    text = "\n".join(cell for _, cells in sample.rows for cell in cells)
    return sample.delimiter != "," and "," not in re.sub(r", |(?<!\S)[+-]?\d*,\d", "", text)


def _leaves_tabs(sample: _Sample) -> bool:
    r"""Whether a delimiter leaves a tab inside a cell. Tabs may pad, but are hardly ever text.

    >>> [_leaves_tabs(_sample([(1, text)], ",")) for text in ["Abe, 2018\tyes\n", "P1,\tyes\n"]]
    [True, False]
    """
    return any("\t" in cell for _, cells in sample.rows for cell in cells)


def _best_sample(samples: list[_Sample], side_by_side: bool) -> _Sample:
    """Return the sample of the delimiter that fits best. Each further sign only breaks a tie."""

    def signs(sample: _Sample) -> tuple[Any, ...]:
        """Return what speaks for a delimiter, with the weightiest first."""
        fit = _fit(sample)
        return (
            fit,
            not _leaves_tabs(sample),
            sample.delimiter == "," and fit == (1, True),  # a plain file, and a perfect fit
            side_by_side and _neighbours_alike(sample),  # or else they may be a paper's authors
            _commas_are_text(sample),
        )

    return max(samples, key=signs)


def _rival(best: _Sample, samples: list[_Sample], side_by_side: bool) -> str | None:
    r"""Return a delimiter that lost, but may be the right one: it fits as well, and leaves no tab
    and no comma but prose or a decimal mark. Shared labels count only for raters side by side.

    >>> samples = [_sample([(1, "P1, a;b, a;b, ok\n")], delimiter) for delimiter in ",;"]
    >>> _rival(samples[0], samples, side_by_side=True)
    ';'
    """
    share, ends_alike = _fit(best)
    for sample in samples:
        fits = sample is not best and _fit(sample) >= (share, ends_alike and side_by_side)
        if fits and _commas_are_text(sample) and not _leaves_tabs(sample):
            return sample.delimiter
    return None


# --- Layout: the header ---

_ABOVE_IDENTIFIERS = re.compile(f"{_IDENTIFIER_NAME}|subject|case|patient")


def _pattern(identifier: str) -> str:
    """Return an identifier with 0 for each run of digits, so that P7 and P12 are alike."""
    return re.sub(r"\d+", "0", identifier)


def _starts_the_series(top: str, below: list[str]) -> bool:
    """Whether the top identifier is numbered like the next one, and so belongs to an item.

    >>> _starts_the_series("P9", ["P10", "P11"]), _starts_the_series("id", ["P10", "P11"])
    (True, False)
    """
    following = next(filter(None, below), "") if below else top
    return "0" in _pattern(top) and _pattern(top) == _pattern(following)


def _is_of_the_family(top: _Entry, below: list[str]) -> bool:
    """Whether the top identifier is like the next one but for its letters.

    NY-1 above LA-2 is probably an item too. V1 beside V2 and V3 only numbers the columns.

    >>> _is_of_the_family(_Entry(1, "NY-1", ("y", "n")), ["LA-2"])
    True
    >>> _is_of_the_family(_Entry(1, "V1", ("V2", "V3")), ["P2"])
    False
    """
    first, *others = (_LETTERS.sub("a", text) for text in [top.identifier, *below[:1]])
    numbers_columns = _pattern(top.identifier) in map(_pattern, top.ratings)
    return _starts_the_series(first, others) and not numbers_columns


def _breaks_the_series(top: str, below: list[str]) -> bool:
    """Whether the top identifier seems to be a name, above numbered ones.

    It is if it has no number, or a pattern of its own.

    >>> _breaks_the_series("id", ["P1", "Q2"]), _breaks_the_series("V1", ["1", "2"])
    (True, True)
    """
    patterns = {_pattern(identifier) for identifier in below if identifier}
    numbered = bool(patterns) and all("0" in pattern for pattern in patterns)
    return numbered and ("0" not in _pattern(top) or len(patterns) == 1)


def _names_the_identifiers(top: str, below: list[str]) -> bool:
    """Whether the top identifier is a word such as "id" or "study" that does not recur below.

    >>> [_names_the_identifiers(top, ["Abe", "Bly"]) for top in ["Study ID", "A study of eels"]]
    [True, False]
    """
    return top not in below and any(map(_ABOVE_IDENTIFIERS.fullmatch, top.lower().split(", ")))


def _words_above_numbers(top: set[str], below: list[set[str]], least: int = 2) -> bool:
    """Whether the top row has two different words where all below are numbers, as a header would.

    >>> _words_above_numbers({"Ann", "Bob"}, [{"1", "2"}, {"3"}])
    True
    """
    labels = set().union(*below)
    numbers = all(_number(label) is not None or _is_no_answer(label) for label in labels)
    return numbers and _count_non_numbers(top) >= least


def _words_above_regulars(top: set[str], below: list[set[str]], least: int = 2) -> bool:
    """Whether the top row has two words above ten or more items, none of which has two rare
    labels.

    Where labels recur like that, a first item would hardly bring two of its own.

    >>> _words_above_regulars({"Ann", "Bob"}, [{"yes", "no"}] * 10)
    True
    >>> _words_above_regulars({"cat", "dog"}, [{"yes", "no"}] * 10 + [{"owl", "eel"}])
    False
    """
    rows_with = Counter(chain.from_iterable(below))
    rare = {label for label, rows in rows_with.items() if rows == 1}
    one_offs = any(len(row & rare) >= least for row in below)
    return len(below) >= 10 and not one_offs and _count_non_numbers(top) >= least


class _HeaderSigns(NamedTuple):
    """What speaks for a first row being a header."""

    own_labels: bool = False  # it has ratings, and no row below has any of them
    odd_identifier: bool = False
    odd_words: bool = False


def _header_signs(entries: list[_Entry], ignore_case: bool) -> _HeaderSigns:
    """Return the signs that the first of some rows is a header, by comparing it with the rest."""
    top = entries[0]
    # Exports that were put end to end repeat their header, which must not vouch for itself.
    rest = [
        row for row in entries if row.identifier != top.identifier or row.ratings != top.ratings
    ]
    identifiers = [row.identifier for row in rest]
    if _starts_the_series(top.identifier, identifiers):
        return _HeaderSigns()
    labels_in = {
        ratings: {_canonical(cell, ignore_case) for cell in ratings if cell}
        for ratings in {row.ratings for row in entries}
    }
    names, below = labels_in[top.ratings], [labels_in[row.ratings] for row in rest]
    own_labels = bool(names) and all(map(names.isdisjoint, below))
    if _is_of_the_family(top, identifiers):
        return _HeaderSigns(own_labels)
    least = min(len(top.ratings), 2)  # a file for one rater has one name only
    odd_words = own_labels and (
        _words_above_numbers(names, below, least) or _words_above_regulars(names, below, least)
    )
    named = _names_the_identifiers(top.identifier, identifiers)
    odd_identifier = named or _breaks_the_series(top.identifier, identifiers)
    return _HeaderSigns(own_labels, odd_identifier, odd_words)


def _numbers_the_raters(entries: list[_Entry], columns: Sequence[int]) -> bool:
    """Whether the top row may head its raters by number: from left to right, three ratings or more
    count up by one, and its identifier starts no series. Few items count up so.

    >>> tops = [_Entry(1, identifier, ("0", "1", "2")) for identifier in ["word", "P1"]]
    >>> [_numbers_the_raters([top, _Entry(2, "P2", ("3", "3", "1"))], [1, 2, 3]) for top in tops]
    [True, False]
    """
    top, *below = entries
    numbers: list[Any] = [_number(rating) for _, rating in sorted(zip(columns, top.ratings))]
    if len(numbers) < 3 or None in numbers or any(b - a != 1 for a, b in zip(numbers, numbers[1:])):
        return False
    return not _starts_the_series(top.identifier, [row.identifier for row in below])


def _header_verdict(entries: list[_Entry], ignore_case: bool) -> str:
    """Return "header" if the first row's labels are its own, and its identifier or words are odd.

    With only one of those signs it is "doubtful", and with no sign "none". Above a column of
    counts, a word leaves no doubt. A number may be a year, if it stands beside different labels of
    its own, above three rows or more.

    >>> items = [_Entry(2, "1", ("y", "y")), _Entry(3, "2", ("y", "n"))]
    >>> tops = [("id", ("Ann", "Bob")), ("id", ("y", "n")), ("0", ("y", "n"))]
    >>> [_header_verdict([_Entry(1, *top), *items], False) for top in tops]
    ['header', 'doubtful', 'none']
    """
    signs = _header_signs(entries, ignore_case)
    top = entries[0]
    if top.times:
        if signs.own_labels and _value(top.times) is None:
            return "header"
        may_be_names = signs.own_labels and len(set(top.ratings)) > 1 and len(entries) > 3
        return "doubtful" if may_be_names else "none"
    if signs.own_labels and (signs.odd_identifier or signs.odd_words):
        return "header"
    return "doubtful" if any(signs) else "none"


def _has_only_a_label(row: _Row, columns: _Columns, options: _Options) -> bool:
    """Whether a row has a label but no item or rater, where ratings are matched by those. On top
    of a file that is a header, as pandas writes one for a Series. Of two raters, it is an item.

    >>> row = (1, ["", "0"])
    >>> _has_only_a_label(row, _Columns([0], [1]), _Options(shape="join"))
    True
    >>> _has_only_a_label(row, _Columns([], [0, 1]), _Options(shape="columns"))
    False
    """
    (entry,) = columns.entries([row])
    *rater, label = entry.ratings
    return not (options.side_by_side or entry.identifier.strip(", ") or any(rater)) and bool(label)


def _header_above(
    row: _Row, entries: list[_Entry], width: int, columns: _Columns, options: _Options
) -> _Row | None:
    """Return the row above a table as its header, if it lacks only the identifiers' name, and the
    table's top shows no sign of a header.

    pandas leaves that name blank. R leaves it out, so there the user must say that it is a header.

    >>> entries, columns = [_Entry(2, "1", ("y", "n"))], _Columns([0], [1, 2])
    >>> _header_above((1, ["Ann", "Bob"]), entries, 3, columns, _Options(header=True))
    (1, ['', 'Ann', 'Bob'])
    """
    signs = _header_signs(entries, ignore_case=False)
    if signs.odd_identifier or signs.odd_words:
        return None
    line, names = row
    if options.header and all(names) and len(names) == width - 1 > 1:
        return line, ["", *names]
    return row if len(names) >= width and _has_only_a_label(row, columns, options) else None


def _find_header(
    above: list[_Row], table: list[_Row], width: int, columns: _Columns, options: _Options
) -> tuple[_Row | None, str]:
    """Return the header, if there is one, and the verdict that `_Head` describes.

    A header is the table's top row, unless a spreadsheet has padded a title of several cells to
    the table's width. Such a title still lacks a rating, or its count.

    >>> table = [(1, ["Saved", "today", ""]), (2, ["id", "Ann", "Bob"]), (3, ["1", "y", "n"])]
    >>> _find_header([], table, 3, _Columns([0], [1, 2]), _Options())
    ((2, ['id', 'Ann', 'Bob']), 'header')
    """
    if options.header is False:
        return None, "stated"
    found = "stated" if options.header else "header"
    if _has_only_a_label(table[0], columns, options):
        return table[0], found
    entries = columns.entries(table)
    if above and (header := _header_above(above[-1], entries, width, columns, options)):
        return header, found
    full = (all(entry.ratings) and (entry.times or not columns.times) for entry in entries)
    top = next((index for index, is_full in enumerate(full) if is_full), 0)
    verdict = _header_verdict(entries[top:], options.ignore_case)
    if top > 0 and verdict != "header":
        top, verdict = 0, _header_verdict(entries, options.ignore_case)
    if options.header or verdict == "header":
        return table[top], found
    return None, "doubtful" if _numbers_the_raters(entries, columns.ratings) else verdict


# --- Layout: the table and its columns ---

_SHORTHAND = {
    "*": "a * needs the command's --each, with the names to put in its place",
    ":": "a range such as A:C works only in --raters without a *, or in --each on a saved file",
}
_NEAR_A_RANGE = {"-": "a range takes a colon, as in A:C"}


def _plain_width(shape: str) -> int:
    """Return the most columns that a file can have, and need no flag to choose among them."""
    return 2 if shape == "join" else 3


def _survey(seen: list[_Block], blocks: Iterator[_Block], options: _Options) -> _Survey:
    """Return the best sample with its measure, or refuse it if it holds no table.

    The blocks it took are left in `seen`.
    """
    samples = [_sample(_replay(seen, blocks), delimiter) for delimiter in options.delimiters]
    sample = _best_sample(samples, options.side_by_side)
    if sample.fault:
        raise sample.fault
    if not sample.rows:
        raise _NothingToScoreError("it is empty")
    alike = _usual_rows(sample.rows)
    if not alike:
        problem = "no row has two filled cells; is --delimiter needed?"
        raise _NothingToScoreError(f"{_NO_ITEMS}: {problem}")
    usual, filled = len(alike[0]), max(map(_extent, alike))
    width = max(filled, min(usual, _plain_width(options.shape)))
    rival = _rival(sample, samples, options.side_by_side)
    return _Survey(sample.delimiter, rival, sample.rows, usual, width, sheets={})


def _chosen_names(chosen: list[str], header: bool | None) -> set[str]:
    """Return the names of those columns that the user chose by name, and not by number."""
    names = {_name(choice) for choice in chosen if not choice.isdecimal()}
    if names and header is False:
        raise KappaError("--no-header leaves the columns unnamed; choose them by number")
    return names


def _is_title(cells: list[str], width: int) -> bool:
    """Whether a row above a table is a title: it is too short, or has only one cell filled."""
    return len(cells) < width or len(_filled(cells)) == 1


def _is_unrated_item(cells: list[str], below: list[_Row], width: int, header: bool | None) -> bool:
    """Whether a seeming title is an item after all, since its first filled cell is like those
    below.

    Where the user says that the first row is an item, it need only be full, and break no series.
    A number with no separator on its line, such as a year, is a title.

    >>> below = [(2, ["P2", "yes"]), (3, ["P3", "no"])]
    >>> [_is_unrated_item([first, ""], below, 2, False) for first in ["P1", "Pilot"]]
    [True, False]
    """
    cell = _filled(cells)[0]
    if len(cells) == 1 and _number(cell) is not None:
        return False
    index = cells.index(cell)
    column = [others[index] for _, others in below if index < len(others)]
    if cell in column or _starts_the_series(cell, column):
        return not header
    return header is False and len(cells) >= width and not _breaks_the_series(cell, column)


def _below_the_titles(rows: list[_Row], width: int, header: bool | None) -> int:
    """Return the index of the first row that is no title."""
    start = next(index for index, (_, cells) in enumerate(rows) if not _is_title(cells, width))
    table = rows[start:]
    for index, (_, cells) in enumerate(rows[:start]):
        if _is_unrated_item(cells, table, width, header):
            return index
    return start


def _table_start(survey: _Survey, names: set[str], header: bool | None) -> int:
    r"""Return how many rows stand above the table. It starts at the first row with most of the
    column `names` that the user gave, or else at the first that is no title.

    >>> survey = _survey([], iter([(1, "Pilot,\nby,Ann\na,b\n")]), _Options()).indexed(["a", "b"])
    >>> _table_start(survey, set(), None), _table_start(survey, {"a", "b"}, None)
    (1, 2)
    """
    width = survey.width
    found = Counter(index for name in names for index in survey.rows_with[name])
    if not found:
        return _below_the_titles(survey.rows, width, header)
    start = max(sorted(found), key=found.__getitem__)
    line, cells = survey.rows[start]
    if found[start] == len(names) and len(cells) < width:  # R leaves out the first name
        raise KappaError(
            f"line {line}: the header has fewer names than the {width} columns below it; "
            "choose the columns by number"
        )
    return start


def _menu(top: list[str]) -> str:
    """Show the columns to choose from, by number and name."""
    shown = [f"{number} {_quoted(cell)}" for number, cell in enumerate(top[:100], 1)]
    return ", ".join(shown) + (", ..." if len(top) > len(shown) else "")


def _has_every_number(sheet: _Sheet, options: _Options) -> bool:
    """Whether the top row may be a header that has every chosen number for a name."""
    return options.header is not False and all(map(sheet.positions.get, options.numbers))


def _numbers_are_names(options: _Options, sheet: _Sheet, width: int) -> bool:
    """Whether the numbers that the user chose are names: one is past the last column, and the top
    row has them all, as after a pivot on raters' numbers. So is a lone 0 among names, which is
    what pandas calls a column of counts.

    >>> _numbers_are_names(_Options(numbers=["2", "101"]), _Sheet([["item", "101", "2"]]), 3)
    True
    """
    if not _has_every_number(sheet, options):
        return False
    last = max(width, len(sheet.top))
    return options.numbers == ["0"] or any(float(number) > last for number in options.numbers)


def _namesakes(table: list[_Row], verdict: str, options: _Options) -> dict[str, int]:
    """Return the columns that a header names with the numbers of other, chosen columns.

    It takes a top row that has all of those numbers. That is a first item, unless something such
    as its first cell gives it away.

    >>> items, options = [(2, ["1", "1", "1"]), (3, ["2", "1", "2"])], _Options(numbers=["1", "2"])
    >>> _namesakes([(1, ["id", "1", "2"]), *items], "none", options)
    {'1': 2, '2': 3}
    >>> _namesakes([(1, ["3", "1", "2"]), *items], "none", options)
    {}
    """
    _, top = table[0]
    named = {number: top.index(number) + 1 for number in options.numbers}
    if all(float(number) == column for number, column in named.items()):
        return {}
    by_name = _Columns([0], [column - 1 for column in named.values()])
    if verdict == "none":
        verdict = _header_verdict(by_name.entries(table), options.ignore_case)
    return {} if verdict == "none" else named


def _column_index(choice: str, sheet: _Sheet, width: int, all_by_name: bool) -> int:
    """Find a column by its name in the top row, or by its number from 1."""
    top = sheet.top
    if all_by_name or not choice.isdecimal():
        found = sheet.positions.get(_name(choice), [])
    elif 1 <= float(choice) <= max(width, len(top)):  # int() would refuse thousands of digits
        found = [int(choice) - 1]
    else:
        found = []
    if len(found) != 1:
        problem = "is ambiguous, so give its number" if found else "does not exist"
        raise KappaError(f"column {_quoted(choice)} {problem}; the columns are {_menu(top)}")
    return found[0]


def _refuse_shorthand(options: _Options, sheet: _Sheet) -> None:
    """Refuse a * or a range that nothing has replaced, unless a column really has that name."""
    takes_ranges = options.shape == "raters" or any(options.variables)
    signs = _SHORTHAND | _NEAR_A_RANGE if takes_ranges else _SHORTHAND
    for choice, (sign, advice) in product(options.choices or [], signs.items()):
        if sign in choice and _name(choice) not in sheet.positions:
            menu = _menu(sheet.top)
            raise KappaError(
                f"column {_quoted(choice)} does not exist; {advice}; the columns are {menu}"
            )


def _choose_columns(options: _Options, sheet: _Sheet, width: int, all_by_name: bool) -> _Columns:
    """Return the columns that the user chose, or else the first two or three."""
    shape, choices, top = options.shape, options.choices, sheet.top
    index_of = partial(_column_index, sheet=sheet, width=width, all_by_name=all_by_name)
    _refuse_shorthand(options, sheet)
    if choices is None:
        indexes = list(range(min(width, _plain_width(shape))))
    elif len(choices) < (3 if shape == "long" else 2):
        raise KappaError(f"--{shape} takes {_SHAPES[shape]}; the columns are {_menu(top)}")
    elif len(choices) > 3 and shape == "columns":
        raise KappaError("--columns takes A,B or ID,A,B; for more than two raters, use --raters")
    else:
        indexes = list(map(index_of, choices))
    if len(set(indexes)) < len(indexes):
        raise KappaError(f"--{shape} chooses the same column twice; give each column once")
    if shape == "raters":
        identifier, ratings = [] if 0 in indexes else [0], indexes
    else:
        rated = 1 if shape == "join" else 2
        identifier, ratings = indexes[:-rated], indexes[-rated:]
    group = list(map(index_of, options.by))
    if not set(group).isdisjoint(ratings):
        raise KappaError(
            f"--by names a column of ratings or raters; choose another of {_menu(top)}"
        )
    times = list(map(index_of, options.counts))
    if not set(times).isdisjoint([*ratings, *group]):
        raise KappaError(f"--counts names a column of ratings or groups; choose from {_menu(top)}")
    return _Columns(identifier, ratings, group, times)


def _fillable_width(
    survey: _Survey, header: _Row | None, top: list[str], columns: _Columns, options: _Options
) -> int:
    """Return how many of a row's cells may be filled. A header may be wider than its table.

    Refuse a wide file whose columns the user has not chosen, since those are never guessed.
    """
    width = max(survey.width, _extent(top)) if header else survey.width
    if options.choices is None and width > _plain_width(options.shape):
        flags = "--join ITEM,LABEL" if options.shape == "join" else _FLAGS_FOR_COLUMNS
        advice = f"choose by name or number: {flags}"
        raise KappaError(f"it has {width:,} columns: {_menu(top)}; {advice}")
    if options.chosen:  # a column that is empty in the sample may be filled later
        return max(width, survey.usual, columns.last + 1)
    return width


def _lay_out(survey: _Survey, options: _Options) -> tuple[_Layout, _Head]:
    """Find the start of a file's table, choose its columns, and find its header."""
    rows, width = survey.rows, survey.width
    names = _chosen_names(options.chosen, options.header)
    start = _table_start(survey, names, options.header)
    above, table = rows[:start], rows[start:]
    all_by_name = _numbers_are_names(options, survey.sheet(start), width)
    columns = _choose_columns(options, survey.sheet(start), width, all_by_name)
    header: _Row | None
    if names or all_by_name:
        header, verdict = table[0], "stated"
    else:
        header, verdict = _find_header(above, table, width, columns, options)

    top_line, top_cells = top = header or table[0]
    first_line = top_line + 1 if header else top_line
    items = [(line, cells) for line, cells in table if line >= first_line]
    entries = columns.entries(items)
    labels = {label for entry in entries for label in entry.ratings if label}
    fillable = _fillable_width(survey, header, top_cells, columns, options)
    layout = _Layout(survey.delimiter, first_line, survey.usual, fillable, columns, labels)

    sheet = survey.sheet(sum(line < top_line for line, _ in rows))
    may_be_names = _has_every_number(sheet, options) and not all_by_name
    namesakes = _namesakes([top, *items], verdict, options) if may_be_names else {}
    head = _Head(sheet, None, entries, verdict, namesakes, survey.rival)
    if not header:
        return layout, head
    second_header = len(entries) > 2 and _header_verdict(entries, options.ignore_case) == "header"
    return layout, head._replace(header=columns.entries([header])[0], second_header=second_header)


# --- Ranges: FIRST:LAST is a short way to write a list ---

_TWO_NUMBERS = re.compile(r"(\d{1,99}) *: *(\d{1,99})")  # int() would refuse thousands of digits
_INNER_COLON = re.compile(r"(?<=\S) *: *(?=\S)")
_BACKWARDS = "it runs backwards; swap its ends, or list its columns"


def _possible_ends(entry: str) -> list[tuple[str, str]]:
    """Return each way to read an entry as two ends, which may hold colons of their own.

    >>> _possible_ends("a:b : c"), _possible_ends("a:")
    ([('a', 'b : c'), ('a:b', 'c')], [])
    """
    return [
        (entry[: colon.start()], entry[colon.end() :]) for colon in _INNER_COLON.finditer(entry)
    ]


def _is_among(entry: str, patterns: list[str], names: Collection[str]) -> bool:
    """Whether an entry, just as it is typed, chooses a column that has one of some names."""
    return any(_name(column) in names for column in _substituted(patterns, [entry]))


def _ends(entries: list[str], patterns: list[str], survey: _Survey) -> Iterator[str]:
    """Yield the columns at which entries may end, unless a cell has the entry's very name."""
    for entry in entries:
        if not any(survey.rows_with[_name(column)] for column in _substituted(patterns, [entry])):
            yield from _substituted(patterns, chain(*_possible_ends(entry)))


def _header_for_ranges(ends: list[str], survey: _Survey, options: _Options) -> _Sheet:
    """Return the sample from the header on, or an empty sheet if no entry can be a heading.

    Two numbers, such as 2:12, may be an item's time, so they never show which row that is. They
    are a heading only in a row that is the header anyway, and never alone in --raters, since one
    rater is no study. If no name shows the header, one that stands in another row is refused.
    """
    chosen = _chosen_for_all(options)
    survey = survey.indexed(chosen + ends)
    numeric = dict.fromkeys(filter(_TWO_NUMBERS.fullmatch, chosen))
    others = [column for column in chosen if column not in numeric]
    names = _chosen_names(others + ends, options.header)
    if options.header is False or options.choices == list(numeric)[:1]:
        return _Sheet([[]])
    start = _table_start(survey, names, options.header)
    in_cells = [column for column in numeric if survey.rows_with[_name(column)]]
    if names or not in_cells:
        return survey.sheet(start)
    table, every_column = survey.rows[start:], _Columns([0], range(1, survey.width))
    header, verdict = _find_header([], table, survey.width, every_column, options)
    _, top = header or table[0]
    if unsure := [column for column in in_cells if verdict == "none" or column not in top]:
        raise KappaError(
            f"a cell holds {_listing(unsure)}, which may be a column's name or a range; "
            "list the columns by number, and delete any rows above the header"
        )
    return _Sheet([top])


def _number_range(first: str, last: str, survey: _Survey) -> list[str]:
    """Return the numbers from one to another. Those from 01 have two digits, as it has."""
    start, stop = int(first), int(last) + 1
    if stop <= start:
        raise KappaError(_BACKWARDS)
    if stop - start > (most := max(len(cells) for _, cells in survey.rows)):
        raise KappaError(f"it is longer than the file's {most:,} columns; shorten it")
    return [str(number).zfill(len(first)) for number in range(start, stop)]


def _numbered_between(first: str, last: str, headings: list[str]) -> Iterator[str]:
    """Yield the headings that differ from two ends only in a number, which lies between theirs.

    >>> list(_numbered_between("R2_a", "R11_a", ["R1_a", "R3_a", "R3_b", "R12_a"]))
    ['R3_a']
    """
    first, last = _name(first), _name(last)
    for start in re.finditer(r"\d+", first):
        before, after = map(re.escape, [first[: start.start()], first[start.end() :]])
        alike = re.compile(rf"{before}(\d+){after}").fullmatch
        if stop := alike(last):
            low, high = sorted(map(float, [start[0], stop[1]]))
            for heading in headings:
                if (number := alike(_name(heading))) and low < float(number[1]) < high:
                    yield heading


def _refuse_losses(
    entries: list[str], patterns: list[str], top: list[str], options: _Options
) -> None:
    """Refuse a range if a column is numbered between its ends, and yet nothing chooses it.

    pandas' pivot sorts names as text, so R1:R12 would be only R1, R10, R11 and R12.
    """
    chosen = set(map(_name, _chosen_for_all(options)))
    others = [
        heading
        for number, heading in enumerate(top, 1)
        if chosen.isdisjoint([_name(heading), str(number)])
    ]
    for entry in filterfalse(_TWO_NUMBERS.fullmatch, entries):
        if _is_among(entry, patterns, chosen):
            continue  # it is a heading
        for ends, pattern in product(_possible_ends(entry), patterns):
            first, last = _substituted([pattern], ends)
            if lost := _listing(_numbered_between(first, last, others)):
                positions = ", or give a range of positions" if patterns == ["*"] else ""
                raise KappaError(
                    f"{_quoted(entry)} would leave out {lost}, numbered between its ends but "
                    f"standing outside them; list the names{positions}; "
                    f"the columns are {_menu(top)}"
                )


def _between(entry: str, patterns: list[str], sheet: _Sheet) -> list[str]:
    """Return what stands for the * in each heading that a pattern finds between a range's ends.

    The range is cut at the colon that leaves two known ends. A bare * finds every heading but
    those that are only another pattern's column, as hip_2 is under "*,*_2" if there is a hip.
    """

    def lacking(*names: str) -> list[str]:
        """Return the columns that the patterns make of some names, and that the header lacks."""
        columns = _substituted(patterns, names)
        return [column for column in columns if _name(column) not in sheet.positions]

    possible = _possible_ends(entry)
    known = [ends for ends in possible if not lacking(*ends)]
    if len(known) > 1:
        raise KappaError("more than one of its colons could part its ends; list its columns")
    of_a_variable = set(map(_name, _substituted(patterns, filterfalse(lacking, sheet.top))))
    found: dict[str, str] = {}  # by the name as it is compared
    for pattern in patterns:
        ends = _substituted([pattern], (known or possible)[0])
        if any(map(str.isdecimal, ends)):
            raise KappaError("one end is a number; give two names or two numbers")
        first, last = (_column_index(end, sheet, sheet.width, all_by_name=True) for end in ends)
        if last < first:
            raise KappaError(_BACKWARDS)
        fitting = re.escape(_tidy(pattern, ignore_case=False)).replace(r"\*", "(.*)")
        for heading in sheet.top[first : last + 1]:
            match = re.fullmatch(fitting, _tidy(heading, ignore_case=False), re.I | re.S)
            is_anothers = _name(heading) in of_a_variable and lacking(heading)
            if match and not (pattern == "*" and is_anothers):
                found.setdefault(_name(match[1]), match[1])
    if not found:  # re and lower() differ on a few letters, such as Turkish's dotted I
        raise KappaError("no heading fits the patterns; type them as the header spells them")
    if "" in found:  # as beside a merged cell, where it is seldom meant
        raise KappaError("a column in it has no name; name it, or give a range on each side of it")
    for name in found.values():
        if absent := lacking(name):
            raise KappaError(
                f"it takes in {_quoted(name)}, whose column {_quoted(absent[0])} does not exist; "
                f"if that is no variable, list the variables; the columns are {_menu(sheet.top)}"
            )
    return list(found.values())


def _expanded(
    entry: str, patterns: list[str], sheet: _Sheet, survey: _Survey, of_raters: bool
) -> list[str]:
    """Return the list that an entry of --raters or --each stands for.

    Names follow the header, and numbers count up. A column that has the entry's very name wins.
    """
    if not _possible_ends(entry) or _is_among(entry, patterns, sheet.positions):
        return [entry]
    try:
        if numbers := _TWO_NUMBERS.fullmatch(entry):
            return _number_range(numbers[1], numbers[2], survey)
        names = _between(entry, patterns, sheet)
        if of_raters:  # One called 2 is not the second column. A space makes it a name.
            return [f" {name}" if name.isdecimal() else name for name in names]
        if numbered := list(filter(str.isdecimal, _substituted(patterns, names))):
            raise KappaError(f"{_listing(numbered)} in it would be taken for a position; rename it")
    except KappaError as error:
        cause = f"{_quoted(entry)} is not a column, so it is read as a range"
        raise KappaError(f"{cause}, but {error}") from None
    return names


def _with_ranges_listed(options: _Options, survey: _Survey) -> _Options:
    """Return the options, with each range in --raters and --each turned into its list.

    No variable may have been chosen yet, since *_ann:*_eve is no range: other variables' columns
    may stand between topic_ann and topic_eve.
    """
    typed, entries = options.choices or [], list(filter(None, options.variables))
    patterns = [choice for choice in typed if entries and "*" in choice]
    raters = [choice for choice in typed if options.shape == "raters" and choice not in patterns]
    if not any(map(_possible_ends, raters + entries)):
        return options
    survey = survey.indexed(_chosen_for_all(options))
    ends = [*_ends(raters, ["*"], survey), *_ends(entries, patterns, survey)]
    sheet = _header_for_ranges(ends, survey, options)

    lists = {entry: _expanded(entry, ["*"], sheet, survey, of_raters=True) for entry in raters}
    choices = [column for entry in typed for column in lists.get(entry, [entry])]
    variables = []
    for entry in entries:
        variables += _expanded(entry, patterns, sheet, survey, of_raters=False)
    if twice := [name for name, times in Counter(variables).items() if times > 1]:
        raise KappaError(f"--each names {_listing(twice)} twice; give each name once")
    options = options._replace(choices=choices, variables=variables or [None])
    _refuse_losses(raters, ["*"], sheet.top, options)
    _refuse_losses(entries, patterns, sheet.top, options)
    return _with_numbers(options)


# --- A file that is being read ---


def _key(cells: list[str], indexes: Sequence[int]) -> tuple[str, ...]:
    """Return the cells that name a row's item or group, as they are compared."""
    return tuple([_tidy(cells[index], ignore_case=False) for index in indexes])


class _Source:
    """A file that is laid out and ready to read, and what its rows have shown so far."""

    def __init__(
        self,
        blocks: Iterator[_Block],
        options: _Options,
        survey: _Survey | None,
        variable: str | None = None,
    ) -> None:
        sampled: list[_Block] = []
        if survey is None:  # it is read only this once, so `_surveys` has left it alone
            survey = _survey(sampled, blocks, options)
            if options.shape == "raters":
                options = _with_ranges_listed(options, survey)
            survey = survey.indexed(_for_variable(options, variable).chosen)
        self.options = _for_variable(options, variable)
        self.layout, self.head = _lay_out(survey, self.options)
        self.blocks: Iterator[_Block] = chain(sampled, blocks)
        self.held = survey.held
        self.doubts: dict[str, int] = {}  # with the first line that raised each
        self.spellings = {""}
        self.novel_rows: deque[_Row] = deque(maxlen=_SAMPLE_LINES)  # each brought a new spelling
        self.groups: dict[_Group, None] = {}  # in order of appearance

    def rows(self, blocks: Iterable[_Block]) -> Iterator[_Row]:
        """Yield each row of the table in some of the file's blocks, with every cell that is in use.

        Rows that the survey holds are not cut again. A row that is too long is an error. One that
        only looks wrong raises a doubt.
        """
        layout = self.layout
        delimiter, start, usual, width, columns, labels = layout
        in_use = columns.last + 1
        for line, cells, spans_lines in self.held or _cut(blocks, delimiter):
            if line < start:
                continue
            if len(cells) == usual == width and not spans_lines:
                yield line, cells
                continue
            _refuse_extra_cells(line, cells, layout)
            if doubt := _row_doubt(cells, spans_lines, delimiter, usual, width, labels):
                self.doubts.setdefault(doubt, line)
            yield line, _padded(cells, in_use)

    def note(self, ratings: Sequence[str], row: _Row, combinations: int = 0) -> None:
        """Take in a row's spellings. Refuse too many to be ratings, before they fill the memory."""
        if not self.spellings.issuperset(ratings):
            self.spellings.update(ratings)
            self.novel_rows.append(row)
        line, _ = row
        if len(self.spellings) - 1 > _MAX_LABELS:
            raise KappaError(
                f"line {line}: over {_MAX_LABELS:,} labels; round measurements, "
                "and if a column holds identifiers or free text, choose others"
            )
        if combinations > _MAX_COMBINATIONS:
            raise KappaError(
                f"line {line}: over {_MAX_COMBINATIONS:,} distinct combinations of labels, counted "
                "anew in each group; score fewer groups at a time, if there are any, round "
                "measurements, and if a column holds identifiers or free text, choose others"
            )

    def group_of(self, row: _Row, ratings: Sequence[str]) -> _Group | None:
        """Return a row's group, or None if the row has neither a group nor a rating."""
        if not self.options.by:
            return ()
        line, cells = row
        group = _key(cells, self.layout.columns.group)
        if not all(group):
            if not (self.options.keep_blank or "".join(ratings).strip()):
                return None
            group = tuple([cell or _BLANK for cell in group])
            self.doubts.setdefault(_BLANK_GROUP_NOTICE, line)
        self.groups[group] = None
        _require_parts(len(self.groups))
        return group

    def notices(self) -> Iterator[str]:
        """Yield what the checks say of the sample, and of the rows that brought a new spelling."""
        head, options, columns = self.head, self.options, self.layout.columns
        novel = columns.entries(self.novel_rows)
        # Under --counts a row is no item, which the checks on rows and shapes take it for.
        rated = [] if options.counts else _rated_rows(head.entries + novel, options.is_missing)
        yield from _delimiter_notice(self.layout.delimiter, head.rival)
        yield from _head_notices(head, options.shape)
        yield from _namesake_notice(head.namesakes)
        yield from _stray_row_notices(head, rated)
        if head.entries and not options.counts and options.side_by_side:
            counts = _counts_in_file_notice(head, columns.ratings, columns.group)
            yield from list(counts) or _shape_notice(head.entries, head.header, options.shape)
        for doubt, line in self.doubts.items():
            yield f"line {line}: {doubt}"


def _is_pipe(path: _Path) -> bool:
    """Whether a file can be read only once."""
    if path is None:
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _with_rows_held(surveys: dict[_Path, _Survey], encoding: str | None) -> dict[_Path, _Survey]:
    """Return the surveys, with all the rows of as many files as there is room for.

    Equal cells share one text, so a cell takes only 8 bytes. A row or a new text takes about 20
    times that, which is why measurements fill the room sooner than codes do.
    """
    surveys, room = dict(surveys), _MAX_HELD_CELLS
    for path, survey in surveys.items():
        # A fault is met again when the file is read, after those that come before it.
        with suppress(KappaError), _reading(path, encoding) as blocks:
            held: list[_Cut] = []
            texts: dict[str, str] = {}
            for line, cells, spans_lines in _cut(blocks, survey.delimiter):
                known = len(texts)
                held.append((line, list(map(texts.setdefault, cells, cells)), spans_lines))
                room -= len(cells) + _CELLS_PER_OBJECT * (1 + len(texts) - known)
                if room < 0:
                    return surveys
            surveys[path] = survey._replace(held=held)
    return surveys


def _surveys(options: _Options) -> tuple[_Options, dict[_Path, _Survey]]:
    """Survey each file that --each may read several times, so that its variables share the work.

    For many variables, small files are cut into cells here too. Otherwise they are cut for each
    variable, in flat memory. Also return the options with their ranges listed, by the first file's
    header.
    """
    surveys: dict[Any, _Survey] = {}
    can_repeat = any(options.variables) and not any(map(_is_pipe, options.paths))
    for path in options.paths if can_repeat or len(options.variables) > 1 else []:
        # A blank file is met again when it is read, and is an error or a notice there.
        with suppress(_NothingToScoreError), _reading(path, options.encoding) as blocks:
            if _is_pipe(path):
                raise KappaError("--each must read it once for each name; save it to a file first")
            survey = _survey([], blocks, options)
            if not surveys:
                options = _with_ranges_listed(options, survey)
            surveys[path] = survey.indexed(_chosen_for_all(options))
    are_many = len(options.variables) >= _MANY_VARIABLES
    if are_many and sum(map(os.path.getsize, surveys)) <= _MAX_HELD_BYTES:
        surveys = _with_rows_held(surveys, options.encoding)
    return options, surveys


def _read(
    options: _Options,
    surveys: Mapping[_Path, _Survey],
    keep: _Keep | None = None,
    variable: str | None = None,
) -> dict[_Group, _Raw]:
    """Read one variable in files of any shape. Return one group or more, in order of appearance.

    Survey those that are not among the `surveys`. Keep the items whose raw ratings `keep` accepts.
    """
    if not options.side_by_side:
        return _gather_files(_for_variable(options, variable), surveys, keep)
    (path,) = options.paths
    with _reading(path, options.encoding) as blocks:
        return _count_file(_Source(blocks, options, surveys.get(path), variable), keep)


# --- Count: one row per item ---


class _Seen:
    """The first line with one group and combination of ratings, and how many have had it."""

    __slots__ = ("count", "group", "line")

    def __init__(self, line: int, group: _Group | None, count: int) -> None:
        self.line = line
        self.group = group
        self.count = count


def _shared(texts: Iterable[str]) -> tuple[str, ...]:
    """Return texts that are to be held, so that each spelling is in memory only once."""
    return tuple(map(sys.intern, texts))


def _without_needless_quotes(text: str, delimiter: str) -> str:
    r"""Take the quotes off lines where every cell has them, and no cell needs them.

    >>> _without_needless_quotes('"1","a"\n', ","), _without_needless_quotes('"1,2","a"\n', ",")
    ('1,a\n', '"1,2","a"\n')
    """
    bare = text.replace('"', "")
    quoted_again = '"' + bare.replace(delimiter, f'"{delimiter}"').replace("\n", '"\n"')
    return bare if quoted_again == text + '"' else text


def _shortcut(
    blocks: Iterator[_Block], delimiter: str, seen: dict[tuple[str, ...], _Seen]
) -> Iterator[_Block]:
    """Add to the counts in `seen` each block that holds nothing new, and yield the others.

    This is only for speed, where the keys of `seen` are all that follows a row's first cell. It
    never decides what a row means: every line must end in a key that has already come as a row.
    """
    endings_of = re.compile(re.escape(delimiter) + "(.*)").findall
    known: dict[str, _Seen] = {}  # by how a line ends
    learned = 0
    for line, text in blocks:
        bare = _without_needless_quotes(text, delimiter) if '"' in text else text
        # After a quote, a line need not be a row. Among very many endings, few blocks are known.
        if '"' in bare or len(known) > _SHORTCUT_ENDINGS:
            yield from chain([(line, text)], blocks)
            return
        endings = Counter(endings_of(bare))
        if endings.keys() <= known.keys() and sum(endings.values()) == text.count("\n"):
            for ending, times in endings.items():
                known[ending].count += times
        else:
            yield line, text
            for key in islice(reversed(seen), len(seen) - learned):
                if "".join(key).strip():  # bare separators are an empty row, not an item
                    known[delimiter.join(key)] = seen[key]
            learned = len(seen)


def _count_in(line: int, cell: str) -> int:
    """Return how many items a row stands for, and refuse a cell that holds no count."""
    count = _count(cell)
    if count is None:
        raise KappaError(
            f"line {line}: a count must be a whole number from 0 to {_MAX_COUNT:,}, not "
            f"{_quoted(cell.strip())}; write it in digits alone, or if the line is a header, "
            "give --header"
        )
    return count


def _column_raters(source: _Source) -> tuple[str, ...]:
    """Name a rater after each column of ratings."""
    header = source.head.header
    numbered = [f"column {index + 1}" for index in source.layout.columns.ratings]
    return _rater_names(header.ratings if header else numbered, numbered)


def _count_file(source: _Source, keep: _Keep | None) -> dict[_Group, _Raw]:
    """Count each group and combination of ratings in a file with one row per item, and split."""
    layout, columns, raters = source.layout, source.layout.columns, _column_raters(source)
    key_columns, rated_from = [*columns.group, *columns.ratings], len(columns.group)
    seen: dict[tuple[str, ...], _Seen] = {}
    kept: dict[_Group | None, list[_Kept]] = defaultdict(list)
    blocks = source.blocks
    ends_in_key = key_columns == list(range(1, layout.usual)) and not columns.times
    if ends_in_key and layout.delimiter != " " and not keep:  # spaces come in runs
        blocks = _shortcut(blocks, layout.delimiter, seen)
    key_of, counted = itemgetter(*key_columns), columns.times
    for row in source.rows(blocks):
        line, cells = row
        times = _count_in(line, cells[counted[0]]) if counted else 1
        if not times:  # such a row brings no label and no group
            continue
        key = key_of(cells)
        if known := seen.get(key):
            known.count += times
        else:
            ratings = key[rated_from:]
            seen[_shared(key)] = _Seen(line, source.group_of(row, ratings), times)
            source.note(ratings, row, len(seen))
        if keep and keep(ratings := key[rated_from:]):
            item = _Kept(line, columns.identifier_in(cells), raters, _shared(ratings))
            kept[seen[key].group].append(item)

    notices = list(source.notices())
    raws = {group: _Raw(raters, {}, {}, kept[group], notices) for group in source.groups or [()]}
    for key, each in seen.items():
        if each.group is not None:
            raws[each.group].add((raters, key[rated_from:]), each.count, each.line)
    return raws


# --- Gather: one row per rating, in one file or in a file per rater ---

_Identifier = tuple[str, ...]


def _file_raters(paths: Sequence[_Path]) -> tuple[str, ...]:
    """Name a rater after each file.

    >>> _file_raters(["round1/ann.csv", "round2/ann.csv", "bob.tsv"])
    ('round1/ann.csv', 'round2/ann.csv', 'bob')
    """
    names = list(map(_file_name, paths))
    real_paths = Counter(map(os.path.realpath, names))
    if twice := [name for name in names if real_paths[os.path.realpath(name)] > 1]:
        raise KappaError(f"{twice[0]} is given twice; give each rater's file once")
    return _rater_names([os.path.splitext(os.path.basename(name))[0] for name in names], names)


class _Gathering:
    """One group's ratings, while they are brought together by their item's identifier."""

    def __init__(self, order: dict[str, int]) -> None:
        # Each rater's place, by first appearance. All groups share it, or a difference between
        # two raters would change its sign from one group to the next.
        self.order = order
        # Each item's first line, and each rater's spelling.
        self.items: dict[_Identifier, tuple[int, dict[str, str]]] = {}
        self.first_item: dict[str, _Identifier] = {}  # of each rater

    def add(self, line: int, item: _Identifier, rater: str, text: str, options: _Options) -> bool:
        """Add a rating to its item's, and return whether it only repeats one.

        A missing rating gives way to a real one. Two real ones that differ are an error.
        """
        if rater not in self.first_item:
            self.first_item[rater] = item
            self.order.setdefault(rater, len(self.order))
        _, ratings = self.items.setdefault(item, (line, {}))
        if rater in ratings:
            if options.is_missing(text):
                return False
            earlier = ratings[rater]
            if _canonical(text, options.ignore_case) == _canonical(earlier, options.ignore_case):
                return True
            if not options.is_missing(earlier):
                raise KappaError(
                    f"line {line}: {_quoted(rater)} rated {_listing(item)} twice, as "
                    f"{_quoted(earlier)} and {_quoted(text)}; remove one, or if they are repeated "
                    "trials, score each trial alone, as the command's --by does; if they are "
                    f"different items, give --{options.shape} another ITEM column"
                )
        ratings[rater] = text
        return False

    def count(
        self, file_raters: Sequence[str], notices: list[str], keep: _Keep | None, options: _Options
    ) -> _Raw:
        """Count the items. The raters are those of several files, or else those in the rows."""
        joined = len(file_raters) > 1
        place_of = self.order.__getitem__
        raters = list(file_raters) if joined else sorted(self.first_item, key=place_of)
        incomplete = [
            ", ".join(item) for item, (_, given) in self.items.items() if len(given) < len(raters)
        ]
        item_columns = (options.choices or [])[: -1 if joined else -2]
        notices = [
            *notices,
            *_matching_notice(item_columns if incomplete else []),
            *_look_alike_notice(_look_alikes(raters, _likeness), "raters' names"),
            *_look_alike_notice(_look_alikes(incomplete, _likeness_by_cell), "identifiers"),
        ]
        raw = _Raw(raters, {}, {}, [], notices)
        for item, (line, by_rater) in self.items.items():
            who = tuple(sorted(by_rater, key=place_of))
            ratings, identifier = tuple([by_rater[rater] for rater in who]), ", ".join(item)
            raw.add((who, ratings), 1, identifier)
            if keep and keep(ratings):
                raw.kept.append(_Kept(line, identifier, who, ratings))
        return raw


def _gather_file(
    source: _Source, file_rater: str, groups: dict[_Group, _Gathering], numbers: Iterator[int]
) -> list[int]:
    """Add a file's ratings to their groups, and return the lines that only repeat one.

    The rater is named in each row, or else is the file's. `numbers` counts every file's rows.
    """
    columns = source.layout.columns
    repeats = []
    for row, number in zip(source.rows(source.blocks), numbers):
        line, cells = row
        if number > _MAX_GATHERED_RATINGS:
            raise KappaError(
                f"line {line}: over {_MAX_GATHERED_RATINGS:,} ratings to match by item; "
                "let a database match and count them, as in the README's SQL recipe"
            )
        *named, spelling = _shared([cells[index].strip() for index in columns.ratings])
        rater = sys.intern(_tidy(named[0], ignore_case=False)) if named else file_rater
        source.note([spelling], row)
        item, group = _key(cells, columns.identifier), source.group_of(row, [spelling])
        if rater and all(item) and group is not None:
            if groups[group].add(line, group + item, rater, spelling, source.options):
                repeats.append(line)
        elif spelling:
            blank = "item" if rater else "rater"  # as below a merged cell
            raise KappaError(f"line {line}: a rating with a blank {blank}; fill it in on every row")
    return repeats


def _refuse_unmatched(groups: dict[_Group, _Gathering], paths: Sequence[_Path]) -> None:
    """Refuse ratings of which no two share an item, and show how their identifiers differ."""
    shown = []
    for group in groups.values():
        if any(len(ratings) > 1 for _, ratings in group.items.values()):
            return
        shown += [f"{_quoted(who)} has {_listing(item)}" for who, item in group.first_item.items()]
    advice = f"; identifiers must match to the letter: {_first_few(shown, 2)}" if shown else ""
    cause = _blank_group_cause(map(", ".join, groups))
    raise KappaError(_about(paths, _NO_ITEMS + cause + advice))


def _gather_files(
    options: _Options, surveys: Mapping[_Path, _Survey], keep: _Keep | None
) -> dict[_Group, _Raw]:
    """Bring each item's ratings together by its group and identifier, and count them."""
    paths, file_raters = options.paths, _file_raters(options.paths)
    shared_order: dict[str, int] = {}  # of the raters, which is one for all groups
    groups: dict[_Group, _Gathering] = defaultdict(partial(_Gathering, shared_order))
    files_with: dict[str, list[_Path]] = defaultdict(list)  # each notice
    unread: dict[str | None, str] = {}
    files_calling_it: dict[str, list[str]] = defaultdict(list)  # by the scored column's heading
    has_other_columns = False
    numbers = itertools.count(1)
    for path, file_rater in zip(paths, file_raters):
        try:
            with _reading(path, options.encoding) as blocks:
                source = _Source(blocks, options, surveys.get(path))
                repeats = _gather_file(source, file_rater, groups, numbers)
        except _NothingToScoreError as problem:
            unread[file_rater] = str(problem)
            if options.against in (None, file_rater) or len(paths) - len(unread) < 2:
                raise
            continue  # it is one rater's part, with nothing to score
        head = source.head
        has_other_columns |= any(any(islice(cells, 2, None)) for cells in head.sheet.rows)
        if head.header and head.verdict == "stated":  # a guessed one is named in its own notice
            files_calling_it[head.header.ratings[-1]].append(_file_name(path))
        for notice in [*source.notices(), *_repeat_notice(repeats)]:
            files_with[notice].append(path)
    _refuse_unmatched(groups, paths)
    notices = list(files_with)
    if len(paths) > 1:
        notices = [_about(files, notice) for notice, files in files_with.items()]
    if has_other_columns:
        notices += _headings_notice(files_calling_it)
    return {
        group: each.count(file_raters, notices, keep, options)._replace(unread=unread)
        for group, each in groups.items()
    }


# --- Clean: from spellings to labels ---


def _clean(
    spellings: list[str], listed: list[str], options: _Options
) -> tuple[dict[str, str], list[str], list[str]]:
    """Return the label of each spelling that is not missing, the listed labels, and notices.

    Whatever the user typed is cleaned like the ratings, so that it matches them. 3.0 becomes 3
    only where 3 is spelled too.

    >>> _clean(["3", "3.0", " 4.0", ""], [], _Options())[0]
    {'3': '3', '3.0': '3', ' 4.0': '4.0'}
    """
    tidy = {text: _tidy(text, options.ignore_case) for text in [*spellings, *listed]}
    spelled = set(tidy.values())
    label = {}
    for text, form in tidy.items():
        whole = _canonical(form, ignore_case=False)
        label[text] = whole if whole in spelled else form
    label_of = {text: label[text] for text in spellings if not options.is_missing(text)}
    notices = [*_merge_notice({tidy[text]: label[text] for text in label_of})]
    return label_of, [label[text] for text in listed], notices


def _unmatched_markers(counts: _Counts, options: _Options) -> list[str]:
    """Return the texts given to --missing that no rating has."""
    spellings = _labels_in(counts) if options.missing else []  # which spares a plain run a pass
    found = {_canonical(text, options.ignore_case) for text in spellings}
    return [text for text in options.missing if _canonical(text, options.ignore_case) not in found]


def _scored_items(kept: list[_Kept], label_of: dict[str, str], study: _Study) -> Iterator[_Kept]:
    """Yield the kept items that were scored, with the labels that they were scored on."""
    on_scale = set(study.labels)
    for line, identifier, raters, spellings in kept:
        scored = [label_of.get(spelling) in on_scale for spelling in spellings]
        labels = [label_of[spelling] for spelling in compress(spellings, scored)]
        if len(labels) >= 2:
            yield _Kept(line, identifier, list(compress(raters, scored)), labels)


# === Parts ===
#
# In: options, and how to score. Out: each part of the study, scored as if it were all there is,
# and the notices, each under the parts that it is about. It knows nothing of flags, or of text for
# the screen.

_UNSHARED: _Item = (), ()  # an item that only one of two raters has, and so is only counted


class _PartName(NamedTuple):
    """Which ratings a part has. A plain run is one part, with none of these."""

    variable: str | None = None
    group: str | None = None
    rater: str | None = None

    def __str__(self) -> str:
        """Return such as "tone in 2020, North for Ann", or "" for a plain run."""
        where = " in ".join(filter(None, [self.variable, self.group]))
        return " for ".join(filter(None, [where, self.rater]))

    def columns(self) -> dict[str, str]:
        """Return those that it has, by their headings."""
        return {heading: name for heading, name in self._asdict().items() if name}


class _Part(NamedTuple):
    """Ratings that are scored together, and then their `result` or their `iccs`.

    One that has nothing to score keeps an `n` of 0, which its last notice explains.
    """

    name: _PartName
    unmatched: list[str]  # the texts given to --missing that its variable lacks, in its group
    chosen: Sequence[str]  # the raters who were read, whether or not this part scores them
    notices: Sequence[str] = ()  # its own, without those that only a whole study gets
    n: int = 0
    raters: Collection[str] = ()
    result: Agreement | None = None
    items: Iterable[_Kept] = ()
    iccs: Sequence[dict[str, Any]] = ()


def _named(part: _PartName, message: str) -> str:
    """Begin a message with the name of the part that it is about, if that has one."""
    return f"{part}: {message}" if any(part) else message


@contextmanager
def _naming(part: _PartName) -> Iterator[None]:
    """Begin any error with the name of the part that it is about, if that has one."""
    try:
        yield
    except KappaError as error:
        raise KappaError(_named(part, str(error))) from None


def _other_raters(raws: Iterable[_Raw], reference: str | None) -> list[str]:
    """Return the raters who are to be scored against a reference, if there is one.

    They are those of all groups, so that none passes by being absent from a group.
    """
    if reference is None:
        return []
    raters = dict.fromkeys(chain.from_iterable(raw.raters for raw in raws))
    if reference not in raters:
        names = _first_few(list(map(_quoted, raters)), most=100)
        raise KappaError(f"--against {_quoted(reference)} is no rater; the raters are {names}")
    return [rater for rater in raters if rater != reference]


def _against(raw: _Raw, reference: str, others: list[str]) -> dict[str | None, _Raw]:
    """Return what would have been read of the reference and each other rater alone.

    In a crowd, a rater lacks nearly all of the reference's items. So those are not visited for
    each: the first is marked, for the notice's sake, and their number is found by subtraction.
    """
    pairs: dict[str | None, _Raw] = {
        rater: _Raw((reference, rater), {}, {}, [], raw.notices, raw.unread) for rater in others
    }
    lack_none, reference_items = set(others), 0
    for item, count in raw.counts.items():
        given, where = dict(zip(*item)), raw.first_seen[item]
        standard = given.pop(reference, None)
        for rater, rating in given.items():
            both = (reference, rater), (standard, rating)
            pairs[rater].add(_UNSHARED if standard is None else both, count, where)
        if standard is not None:
            reference_items += count
            for rater in lack_none.difference(given):
                pairs[rater].add(_UNSHARED, 0, where)
            lack_none.intersection_update(given)
    for pair in pairs.values():
        if _UNSHARED in pair.counts:
            shared = sum(pair.counts.values()) - pair.counts[_UNSHARED]
            pair.counts[_UNSHARED] += reference_items - shared
    return pairs


def _split(options: _Options, keep: _Keep | None) -> Iterator[tuple[_Part, _Raw]]:
    """Yield each part, not yet scored, and its ratings. The rows are counted for each variable."""
    options, surveys = _surveys(options)
    for variable in options.variables:
        against = _for_variable(options, variable).against
        with _naming(_PartName(variable)):
            raws = _read(options, surveys, keep, variable)
            others = _other_raters(raws.values(), against)
        _require_parts(len(options.variables) * len(raws) * (len(others) or 1))
        for cells, raw in raws.items():
            unmatched = _unmatched_markers(raw.counts, options)
            by_rater = _against(raw, against, others) if against else {None: raw}
            for rater, ratings in by_rater.items():
                name = _PartName(variable, ", ".join(cells) or None, rater)
                yield _Part(name, unmatched, raw.raters), ratings


def _score_kappa(
    part: _Part,
    raw: _Raw,
    options: _Options,
    labels: str | None,
    weights: str | None,
    coefficient: str | None,
) -> _Part:
    """Return a part with its Agreement."""
    study, items = _study_of_raw(raw, options, labels, weights)
    result = Agreement(study, weights, coefficient, part.unmatched)
    return part._replace(
        notices=result._own_notices, n=result.n, raters=result.raters, result=result, items=items
    )


def _score_icc(
    part: _Part, raw: _Raw, options: _Options, confidence: float, form: str | None
) -> _Part:
    """Return a part with its intraclass correlations, and those notices that are true of them."""
    label_of, _, cleaning_notices = _clean(_labels_in(raw.counts), [], options)
    rated, _ = _translate(raw.counts, label_of)
    _values(_labels_in(rated), for_icc=True)  # a word is refused even beside a gap
    active = set(chain.from_iterable(who for who, _ in rated))
    iccs, skipped, icc_notices = _checked_iccs(
        raw.counts, label_of, max(len(active), 2), confidence, from_file=True, form=form
    )
    ending = _first_skipped(skipped, raw.first_seen) + _alpha_advice(skipped, label_of)
    notices = [
        *raw.notices,
        *cleaning_notices,
        *_skipped_notice(skipped, ending),
        *_absent_rater_notices(raw.raters, active, scored={}),
        *icc_notices,
    ]
    if options.counts:  # a word such as Total has been refused
        notices += _totals_notices(raw.counts, label_of, by_name=())
    return part._replace(notices=notices, n=iccs[0]["n"], raters=active, iccs=iccs)


def _score_parts(
    options: _Options, score: Callable[[_Part, _Raw, _Options], _Part], keep: _Keep | None = None
) -> list[_Part]:
    """Score each part as if it were all there is. It is an error if none has anything to score."""
    parts, causes = [], []
    for part, raw in _split(options, keep):
        with _naming(part.name):
            try:
                parts.append(score(part, raw, options))
            except _NothingToScoreError as problem:
                cause = raw.unread.get(part.name.rater, str(problem))
                causes.append(cause)
                left_out = f"left out of the results: {cause}"
                parts.append(part._replace(notices=[*raw.notices, left_out]))
    if not any(part.n for part in parts):
        groups = (part.name.group or "" for part in parts)
        raise KappaError(causes[0] + _blank_group_cause(groups))
    return parts


def _in_all(lists: Sequence[Sequence[_Label]]) -> list[_Label]:
    """Return what some lists without repeats have in common, in the order of the first."""
    times = Counter(chain.from_iterable(lists))
    return [value for value in times if times[value] == len(lists)]


def _notices_of_parts(parts: list[_Part]) -> Iterator[str]:
    """Yield the parts' own notices, then the whole study's, and what shows only across parts."""
    unused, raters = [], set[str]()
    items: Counter[str | None] = Counter()  # by variable, since each rates the same items again
    scales: dict[str | None, set[frozenset[str]]] = defaultdict(set)  # of each variable's parts
    for part in parts:
        raters.update(part.raters)
        items[part.name.variable] += part.n
        if result := part.result:
            unused.append(result._unused)
            if result.coefficient in _CHANCE_BY_SCALE:
                scales[part.name.variable].add(frozenset(result.labels))
    unmatched = _in_all([part.unmatched for part in parts])
    groups = dict.fromkeys(part.name.group for part in parts if part.name.group)
    yield from _folded_notices([(str(part.name), part.notices) for part in parts])
    yield from _whole_study_notices(unmatched, len(raters), max(items.values()), _in_all(unused))
    yield from _look_alike_notice(_look_alikes(groups, _likeness_by_cell), "groups")
    yield from _scales_notice([variable for variable in scales if len(scales[variable]) > 1])


# === Display ===
#
# In: an Agreement, the facts from its to_dict, the scored parts, or the disputed items. Out: lines
# of text, CSV or HTML, in which the user's text stays text. It knows nothing of files, arithmetic
# or private attributes.

_Facts = dict[str, Any]  # what Agreement.to_dict returns, or a report's share of that

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"  # with line and direction controls
_BEFORE_A_FORMULA = '(^|;)(?=[ "]*[-=+@\\uff0d\\uff1d\\uff0b\\uff20])'  # in full width too
_REPORT_COLUMNS = 80
_ICC_COLUMNS = ("form", "type", "unit", "n", "raters", "icc", "low", "high")  # scripts read these
_UNIT_COLUMNS = (  # those of --form that are in the ratings' own unit
    "mean",
    "sd",
    "lowest",
    "highest",
    "sem",
    "sdc",
    "bias",
    "lower_limit",
    "upper_limit",
)
_FORM_COLUMNS = (*_ICC_COLUMNS, *_UNIT_COLUMNS, "difference")
_MATRIX_TITLE = "Confusion matrix: rows are the first rater, columns the second"
_BANDS = {-0.01: "poor", 0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial"}  # up to


def _escaped(value: object) -> str:
    """Return text that stays on one line and cannot drive a terminal."""
    text = str(value)
    return text if text.isprintable() else re.sub(_CONTROL, lambda m: ascii(m[0])[1:-1], text)


def _fixed(value: float | None, decimals: int) -> str:
    """Return a figure as text, and never as -0.00."""
    if value is None or math.isnan(value):
        return "undefined"
    text = f"{value:.{decimals}f}"
    return text.removeprefix("-") if float(text) == 0 else text


def _classic_line(title: str, estimate: Estimate) -> str:
    """Return one line of the default output."""
    return (
        f"{title}: {_fixed(estimate.kappa, 2)} (observed agreement: {estimate.observed:.2f}, "
        f"expected agreement: {estimate.expected:.2f})"
    )


def _title(coefficient: str, weights: str | None) -> str:
    """Return a coefficient's name. Gwet's has another when it is weighted."""
    return "Gwet's AC2" if coefficient == "ac1" and weights else _COEFFICIENTS[coefficient]


def _capitalised(text: str) -> str:
    """Return a text with a capital first, and the rest as it is."""
    return text[:1].upper() + text[1:]


def _classic_lines(
    result: Agreement, order: list[str], overall: bool, raters: bool
) -> Iterator[str]:
    """Yield the default output. Scripts parse it, so its form is fixed to the byte."""
    unweighted = _title(result.coefficient, None).removeprefix("Cohen's ")
    weighted = _title(result.coefficient, result.weights).removeprefix("Cohen's ")
    if raters:
        yield f"Raters: {', '.join(map(_escaped, result.raters))} ({_plural(result.n, 'item')})"
    yield "Extant categories: " + ", ".join(map(_escaped, order))
    for label in order:
        title = f"{_capitalised(unweighted)} for {_escaped(label)}"
        yield _classic_line(title, result.by_category[label])
    if overall:
        weighting = f" ({result.weights} weights)" if result.weights else ""
        yield _classic_line(f"Overall {weighted}{weighting}", result.overall)


def _screen_width(text: str) -> int:
    """Return the columns that a text takes in a terminal, where Chinese takes two a character."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.category(c) in ("Mn", "Me", "Cf") for c in text)


def _aligned(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Lay rows out in columns: the first to the left, the others to the right."""
    texts = [[_escaped(cell) for cell in row] for row in rows]
    # Capped, so that one very long label does not pad every row.
    widths = [min(max(map(_screen_width, column)), _REPORT_COLUMNS) for column in zip(*texts)]
    for row in texts:
        cells = []
        for column, (cell, width) in enumerate(zip(row, widths)):
            pad = " " * (width - _screen_width(cell))
            cells.append(cell + pad if column == 0 else pad + cell)
        yield "  ".join(cells)


def _band(kappa: float) -> str:
    """Return Landis and Koch's (1977) word for a kappa. Their table goes by two decimals."""
    for top, name in _BANDS.items():
        if round(kappa, 2) <= top:
            return name
    return "almost perfect"


def _percent(confidence: float) -> str:
    """Return such as "95%"."""
    return f"{confidence * 100:g}%"


def _interval_title(facts: _Facts) -> str:
    """Return such as "95% interval"."""
    return f"{_percent(facts['confidence'])} interval"


def _interval_text(estimate: _Facts, facts: _Facts) -> str:
    """Return an interval that ends in "*" if it is unreliable, and in a space if not."""
    low, high = estimate["interval"]
    if low is None:
        return "undefined "
    mark = "*" if facts["interval_method"] == "wald" and estimate["small_counts"] else " "
    return f"{_fixed(low, 3)} to {_fixed(high, 3)}{mark}"


def _who_and_how_many(raters: list[str], items: int) -> dict[str, str]:
    """Return the lines that begin any report, by their headings."""
    return {
        "Raters": _escaped(_first_few(raters, _MAX_PAIRED_RATERS)),
        "Items scored": f"{items:,}",
    }


def _headed(lines: dict[str, str]) -> Iterator[str]:
    """Yield each line after its heading."""
    return (f"{heading:<20} {text}" for heading, text in lines.items())


def _summary(facts: _Facts) -> Iterator[str]:
    """Yield the top of the report: the overall figures, where the coefficient has them."""
    overall, title = facts["overall"], _title(facts["coefficient"], facts["weights"])
    kappa, p_value = overall["kappa"], overall["p_value"]
    measured = facts["measured"]
    interval = _interval_text(overall, facts).rstrip()
    lines = {
        **_who_and_how_many(facts["raters"], facts["n"]),
        "Coefficient": title,
        f"Overall {title.split()[-1]}": _fixed(kappa, 3),
        "Weighting": facts["weights"] or "unweighted",
        _interval_title(facts): f"{interval} ({facts['interval_method']})",
        "Standard error": _fixed(overall["se"], 3),
    }
    if facts["coefficient"] == "cohen":
        if measured:
            lines["Coefficient"] += ", which here is Lin's concordance coefficient"
        tiny = p_value is not None and p_value < 1e-4
        lines["p-value (kappa = 0)"] = "< 0.0001" if tiny else _fixed(p_value, 4)
    observed, expected = _fixed(overall["observed"], 3), _fixed(overall["expected"], 3)
    if facts["weights"]:  # partial credit is easily mistaken for how often the raters agreed
        observed = f"weighted {observed}, exact {_fixed(facts['exact_agreement'], 3)}"
        expected = f"weighted {expected}"
    lines["Observed agreement"], lines["Expected agreement"] = observed, expected
    if kappa is not None and title.endswith("kappa") and not measured:  # bands are for categories
        lines["Band"] = f"{_band(kappa)}, by Landis and Koch's convention"
    return _headed(lines)


def _category_table(facts: _Facts) -> Iterator[str]:
    """Yield each category's figures. Two raters' have the counts behind them too."""
    two = len(facts["raters"]) == 2
    title = _capitalised(_COEFFICIENTS[facts["coefficient"]].split()[-1])
    heads = ["Category", title, f"{_interval_title(facts)} ", "Observed", "Expected"]
    rows = [[*heads, "Both", "First", "Second"] if two else heads]
    for name, estimate in facts["by_category"].items():
        kappa, *agreements = (_fixed(estimate[key], 3) for key in ("kappa", "observed", "expected"))
        counts = estimate["counts"][:3] if two else []
        rows.append([name, kappa, _interval_text(estimate, facts), *agreements, *counts])
    yield from [*_aligned(rows), ""]
    if two:
        yield "Categories are unweighted. Both, First, Second: items given that label by both"
        yield "raters, by the first only, by the second only."
    else:
        yield "Categories are unweighted."


def _findings(facts: _Facts) -> Iterator[str]:
    """Yield the report without its matrix. More than two raters have their pairs instead."""
    yield from _summary(facts)
    if not facts["measured"]:
        yield from ["", *_category_table(facts)]
    pairs = facts["by_pair"] if len(facts["raters"]) > 2 and facts["by_pair"] else []
    title = "Weighted Cohen's kappa" if facts["weights"] else "Cohen's kappa"
    if _weighting(facts["weights"]).by_rank:
        title = "Ordinal alpha"
    elif facts["measured"]:
        title = "Cohen's kappa (Lin's concordance)"
    rows = [["Pair", "Items", title, f"{_interval_title(facts)} "]]
    for pair in pairs:
        figures = f"{pair['n']:,}", _fixed(pair["kappa"], 3), _interval_text(pair, facts)
        rows.append([" and ".join(pair["raters"]), *figures])
    if pairs:
        yield from ["", *map(str.rstrip, _aligned(rows))]
    elif facts["by_pair"] is None:
        yield f"Past {_MAX_PAIRED_RATERS} raters, pairs are not shown; by_pair in Python has them."
    estimates = [facts["overall"], *facts["by_category"].values(), *pairs]
    if any(_interval_text(estimate, facts).endswith("*") for estimate in estimates):
        first = "round or group the labels, and " if len(facts["labels"]) > _MAX_GRID_LABELS else ""
        yield f"* Unreliable on such small counts; {first}use --interval-method add-one"


def _matrix_rows(facts: _Facts, heads: list[str], sides: list[str]) -> list[list[Any]]:
    """Return the matrix, with names and totals around it."""
    body = [[*row, sum(row)] for row in facts["matrix"]]
    named = [[side, *row] for side, row in zip(sides, body)]
    return [["", *heads, "Total"], *named, ["Total", *map(sum, zip(*body))]]


def _report(facts: _Facts) -> Iterator[str]:
    """Yield the report for a terminal. Where labels make the matrix too wide, they are numbered."""
    yield from _findings(facts)
    if facts["matrix"]:
        names = list(facts["by_category"])
        lines = list(_aligned(_matrix_rows(facts, names, names)))
        if _screen_width(lines[0]) > _REPORT_COLUMNS and max(map(len, names)) > 3:
            keys = [f"#{number}" for number in range(1, len(names) + 1)]
            sides = [f"{key} {name}" for key, name in zip(keys, names)]
            lines = list(_aligned(_matrix_rows(facts, keys, sides)))
        yield from ["", _MATRIX_TITLE, *lines]


def _notice_lines(notices: list[str]) -> list[str]:
    """Return the end of a notebook's report."""
    return ["", *(f"Notice: {_escaped(notice)}" for notice in notices)] if notices else []


def _html(facts: _Facts) -> str:
    """Return the report for a notebook, with the matrix as a shaded table."""
    from html import escape

    parts = ["<pre>" + escape("\n".join(_findings(facts))) + "</pre>"]
    if facts["matrix"]:
        names, most = list(facts["by_category"]), max(map(max, facts["matrix"]))
        parts.append(f'<p>{_MATRIX_TITLE}</p><table style="border-collapse:collapse">')
        for i, row in enumerate(_matrix_rows(facts, names, names)):
            parts.append('<tr style="background:none">')
            for j, value in enumerate(row):
                tag, style = "td" if i and j else "th", "padding:0.3em 0.8em;text-align:right"
                if min(i, j) > 0 and max(i, j) <= len(names):  # translucent, for any theme
                    style += f";background:rgba(56,132,220,{0.6 * value / most:.2f})"
                parts.append(f'<{tag} style="{style}">{escape(_escaped(value))}</{tag}>')
            parts.append("</tr>")
        parts.append("</table>")
    parts += [f"<p>{escape(line)}</p>" for line in _notice_lines(facts["notices"]) if line]
    # The classes stop a notebook from typesetting labels with dollar signs as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _spreadsheet_cell(value: object) -> str:
    """Return text that a spreadsheet will not run as a formula, even if it splits cells at ";".

    >>> [_spreadsheet_cell(text) for text in ["=1+2", "x;=1+2", "-1"]]
    ["'=1+2", "x;'=1+2", '-1']
    """
    text = _escaped(value)
    return text if _number(text) is not None else re.sub(_BEFORE_A_FORMULA, r"\1'", text)


def _csv_lines(rows: Iterable[Iterable[object]]) -> list[str]:
    """Return rows as CSV. Any text of the user's in them must be a `_spreadsheet_cell`."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().splitlines()  # one to a row, since line breaks in cells are escaped


def _disagreement_rows(
    items: Iterable[_Kept], raters: list[str], heads: list[str]
) -> Iterator[list[object]]:
    """Yield the items whose labels differ. `heads` stand above the raters' columns."""
    yield ["line", "id", *map(_spreadsheet_cell, heads)]
    unrated = dict.fromkeys(raters, "")  # in a crowd, nearly every cell
    for item in items:
        if _differ(item.ratings):
            cells = unrated | dict(zip(item.raters, map(_spreadsheet_cell, item.ratings)))
            yield [item.line, _spreadsheet_cell(item.identifier), *cells.values()]


def _differ(ratings: Iterable[_Label]) -> bool:
    """Whether an item's ratings are not all the same."""
    return len(set(ratings)) > 1


def _part_row(part: _Part, result: Agreement, confidence: float, method: str) -> dict[str, object]:
    """Return a part's cells in the table of parts, by their headings."""
    low, high = result.overall.interval(confidence, method)
    return {
        **part.name.columns(),
        "n": result.n,
        "raters": len(result.raters),
        "coefficient": result.coefficient,
        "kappa": result.kappa,
        "low": low,
        "high": high,
        "small_counts": "true" if result.overall.small_counts else "false",
        "exact_agreement": result.exact_agreement,
    }


def _difference(row: _Facts) -> str | None:
    """Return who is subtracted from whom in a row of the ICC, if it has two raters."""
    return " minus ".join(reversed(row["names"])) if row["raters"] == 2 else None


def _icc_rows(parts: list[_Part], keys: Sequence[str] = ()) -> list[_Facts]:
    """Return each part's rows, or some `keys` of them, with the part's name in front."""
    rows = []
    for part in parts:
        for row in part.iccs:
            cells = {**row, "difference": _difference(row)}
            rows.append({**part.name.columns(), **{key: cells[key] for key in keys or row}})
    return rows


def _significant(value: float | None) -> str:
    """Return a figure in the ratings' unit, to five digits, however small that unit is. A large
    one is written out, up to the digits that a spreadsheet keeps.

    >>> [_significant(value) for value in [2.5, 0.00000266348, 45141.2, 1218812.4, 1e15]]
    ['2.5000', '2.6635e-06', '45141', '1218812', '1.0000e+15']
    """
    if value is None:
        return "undefined"
    is_large = 5 < len(f"{abs(value):.0f}") <= 15
    return f"{value:.0f}" if is_large else f"{value:#.5g}".removesuffix(".")


def _icc_report(rows: Sequence[_Facts], confidence: float) -> Iterator[str]:
    """Yield the report on a study of measurements, given a row for each form."""
    study, level = rows[0], _percent(confidence)
    lines = {
        **_who_and_how_many(study["names"], study["n"]),
        "Mean": _significant(study["mean"]),
        "Standard deviation": _significant(study["sd"]),
        "Range": f"{_significant(study['lowest'])} to {_significant(study['highest'])}",
    }
    if difference := _difference(study):
        lower, upper = _significant(study["lower_limit"]), _significant(study["upper_limit"])
        lines["Mean difference"] = f"{_significant(study['bias'])} ({_escaped(difference)})"
        lines["Limits of agreement"] = f"{lower} to {upper} ({level})"
    table = [["Form", "ICC", f"{level} interval", "SEM", "SDC"]]
    for row in rows:
        form = f"{row['form']:<6} {row['type']}, {row['unit']}"
        icc, low, high = (_fixed(row[key], 3) for key in ("icc", "low", "high"))
        table.append([form, icc, f"{low} to {high}", *map(_significant, [row["sem"], row["sdc"]])])
    yield from [*_headed(lines), "", *_aligned(table), ""]
    yield f"SEM: standard error of measurement. SDC: smallest detectable change ({level})."


def _table_cell(heading: str, value: object) -> str:
    """Return a figure as a report spells it, or empty if it is undefined. Anything else is text."""
    if not isinstance(value, float):
        return "" if value is None else _spreadsheet_cell(value)
    if heading in _UNIT_COLUMNS:
        return _significant(value)
    return "" if math.isnan(value) else _fixed(value, 3)


def _table_lines(rows: list[_Facts]) -> list[str]:
    """Return some rows as CSV, under their headings."""
    return _csv_lines([rows[0], *(map(_table_cell, row.keys(), row.values()) for row in rows)])


def _part_reports(reports: Iterable[tuple[_PartName, Iterable[str]]]) -> Iterator[str]:
    """Yield each part's report under its name, if it has one, with an empty line between two."""
    for number, (name, report) in enumerate(reports):
        if number:
            yield ""
        if any(name):
            yield f"=== {_escaped(name)} ==="
        yield from report


# === Command line ===
#
# In: the arguments. Out: a result on standard output, notices on standard error, and an exit
# status. It does no arithmetic, and it alone prints.

_USAGE = "kappa.py [options] FILE..."
_DESCRIPTION = """\
Print Cohen's kappa for each category. FILE is a CSV file, or - for standard
input, with one row per item: identifier, first rater's label, second's.
For more raters or another layout, see --raters, --long and --join."""
_EXAMPLES = """\
examples:
  kappa.py ratings.csv
  kappa.py study.csv --columns "Coder A,Coder B" --missing NA --overall
  kappa.py grades.csv --weights linear --labels low,medium,high --report
  kappa.py sizes.csv --raters Ann:Eve --form ICC2
  kappa.py ann.csv bob.csv --join id,decision
  kappa.py coding.csv --columns "*_ann,*_bob" --each topic,tone --by site
  kappa.py codebook.csv --long "id,rater,*" --each topic:frame
  kappa.py human.csv small.csv large.csv --against human --min-kappa 0.6

exit status: 0 done, 1 bad usage or input, 3 below --min-kappa or --min-items"""
_WEIGHTS_HELP = """partial credit for near misses: linear or quadratic (by position),
interval (by value) or ordinal (by rank, for alpha); implies --overall"""
_FOR_KAPPA_ALONE = (
    "coefficient",
    "disagreements",
    "interval-method",
    "keep-blank",
    "labels",
    "min-kappa",
    "overall",
)
_GATE_TOLERANCE = 1e-9  # rounding must not fail a kappa that is exactly the minimum


def _argument_parser() -> Any:
    """Return the flags, grouped as --help shows them."""
    import argparse

    class Parser(argparse.ArgumentParser):
        """The usual parser, but for its errors."""

        def error(self, message: str) -> NoReturn:
            """Exit with 1 like any other error, and not with argparse's 2."""
            self.exit(1, f"usage: {_USAGE}\nkappa.py: error: {_escaped(message)}; see --help\n")

    parser = Parser("kappa.py", _USAGE, _DESCRIPTION, _EXAMPLES, add_help=False, allow_abbrev=False)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter

    # Adding to groups only: adding to the parser itself imports shutil, which slows the start.
    add = parser.add_argument_group("columns, by name or by number from 1").add_argument
    add("files", metavar="FILE", nargs="+", help=argparse.SUPPRESS)
    add("--columns", metavar=_SHAPES["columns"], help="two raters in a wider file")
    add("--raters", metavar=_SHAPES["raters"], help="two or more raters, side by side")
    add("--long", metavar=_SHAPES["long"], help="one row per rating; ITEM may be several")
    add("--join", metavar=_SHAPES["join"], help="one FILE per rater; ITEM may be several")
    add("--counts", metavar="COLUMN", help="how many items each row stands for")

    add = parser.add_argument_group("parts, each scored alone, as a row of CSV").add_argument
    add("--each", metavar="A,B,C or A:C", action="append", help="each name in turn, in place of *")
    add("--by", metavar="COLUMN[,COLUMN]", action="append", help="each group of rows")
    add("--against", metavar="RATER", help="each other rater, with RATER as the reference")

    add = parser.add_argument_group("reading").add_argument
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", action="store_false", dest="header", help="the first row is an item")
    add("--delimiter", metavar="CHAR", help="one character, or tab (default: , ; tab or |)")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--missing", metavar="TEXT", action="append", help="skip a rating of TEXT; repeatable")
    add("--keep-blank", action="store_true", help="count a blank rating as a category")
    add("--ignore-case", action="store_true", help="put every label in lower case")

    add = parser.add_argument_group("scoring").add_argument
    add("--overall", action="store_true", help="add the kappa of all categories together")
    add("--coefficient", choices=_COEFFICIENTS, help="default: cohen for two raters, else fleiss")
    add("--weights", choices=_WEIGHTINGS, metavar="NAME", help=_WEIGHTS_HELP)
    add("--labels", metavar="A,B,C", help="the labels, in order; from below 0, --labels=-1,0,1")
    add("--icc", action="store_true", help="for measurements: intraclass correlations instead")
    add(
        "--form",
        choices=_ICC_FORMS,
        type=lambda name: name.upper().replace("K", "k"),
        metavar="NAME",
        help="one of those, such as ICC2, with the error of measurement; implies --icc",
    )

    output = parser.add_argument_group("output")
    add = output.add_mutually_exclusive_group().add_argument
    add(
        "--report",
        action="store_true",
        help="print intervals, tests and the matrix; with --icc, the error of measurement",
    )
    add("--json", action="store_true", help="print every figure as JSON")
    add("--disagreements", action="store_true", help="list the disputed items as CSV")
    add = output.add_argument
    add("--confidence", metavar="LEVEL", type=float, help=f"default: {_DEFAULT_CONFIDENCE}")
    add("--interval-method", choices=_INTERVAL_METHODS, help="add-one is safer on small counts")
    add("--min-kappa", metavar="X", type=float, help="exit with 3 if overall kappa is below X")
    add("--min-items", metavar="N", type=int, default=0, help="exit with 3 if under N are scored")

    add = parser.add_argument_group("about").add_argument
    add("-h", "--help", action="help", help="show this help")
    add("--version", action="version", version=f"kappa.py {__version__}", help="show the version")
    return parser


def _write(stream: TextIO | None, lines: Iterable[str]) -> bool:
    """Write all the lines or none. Return whether the stream's encoding forced any escapes.

    A stream that is closed, or that nobody reads any more, is no error.
    """
    if stream is None or getattr(stream, "closed", False):
        return False
    encoding = stream.encoding or "utf-8"
    text = "".join(f"{line}\n" for line in lines)
    written = text.encode(encoding, "backslashreplace").decode(encoding)
    try:
        stream.write(written)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes again at exit
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe, and one on Windows
            raise KappaError(f"cannot write the result: {error.strerror}") from None
    return written != text


def _say(*messages: str) -> None:
    """Write notices or an error to standard error."""
    _write(sys.stderr, (f"kappa.py: {_escaped(message)}" for message in messages))


def _gate_on_kappa(parts: list[_Part], minimum: float | None) -> Iterator[tuple[float, str]]:
    """Yield the kappa and the verdict of each part below --min-kappa. To have none is worst."""
    if minimum is None:
        return
    for part in parts:
        kappa, verdict = -math.inf, "there is nothing to score, so it does not reach"
        if result := part.result:
            title = f"overall {_title(result.coefficient, result.weights).split()[-1]}"
            if math.isnan(result.kappa):
                verdict = f"{title} is undefined, so it does not reach"
            else:
                kappa, verdict = result.kappa, f"{title} is {result.kappa:.10g}, below"
        if kappa < minimum - _GATE_TOLERANCE:
            yield kappa, _named(part.name, f"{verdict} --min-kappa {minimum}")


def _gate_on_items(parts: list[_Part], minimum: int) -> Iterator[tuple[float, str]]:
    """Yield the number of items and the verdict of each part that fails --min-items."""
    for part in parts:
        if part.n < minimum:
            verdict = f"scored {_plural(part.n, 'item')}, below --min-items {minimum}"
            yield part.n, _named(part.name, verdict)


def _worst_first(failures: Iterable[tuple[float, str]]) -> list[str]:
    """Return a gate's verdicts, from the lowest figure up."""
    return [verdict for _, verdict in sorted(failures, key=itemgetter(0))]


def _interval_choices(args: Any) -> tuple[float, str]:
    """Return the intervals' confidence and method."""
    return args.confidence or _DEFAULT_CONFIDENCE, args.interval_method or _DEFAULT_METHOD


def _json_lines(facts: object) -> list[str]:
    """Return one line of strict JSON."""
    import json

    return [json.dumps(facts, allow_nan=False)]


def _plain_output(
    args: Any, shape: str, result: Agreement, items: Iterable[_Kept]
) -> Iterable[str]:
    """Return the lines that the flags ask for, of a study that is one part."""
    if args.disagreements:
        heads = ["first", "second"] if shape == "columns" else result.raters
        return _csv_lines(_disagreement_rows(items, result.raters, heads))
    if args.json or args.report or args.confidence or args.interval_method:
        facts = result._facts(*_interval_choices(args), for_report=not args.json)
        return _json_lines(facts) if args.json else _report(facts)
    order = sorted(result.labels) if args.labels is None else result.labels
    raters = shape != "columns" or args.coefficient
    overall = raters or args.overall or args.weights or args.min_kappa is not None
    return _classic_lines(result, order, overall, raters)


def _icc_output(args: Any, parts: list[_Part]) -> Iterable[str]:
    """Return the lines that the flags ask for, of intraclass correlations."""
    if args.json:
        return _json_lines(_icc_rows(parts))
    if args.report:
        confidence, _ = _interval_choices(args)
        return _part_reports((part.name, _icc_report(part.iccs, confidence)) for part in parts)
    return _table_lines(_icc_rows(parts, _FORM_COLUMNS if args.form else _ICC_COLUMNS))


def _output(args: Any, shape: str, parts: list[_Part]) -> Iterable[str]:
    """Return the lines that the flags ask for. Named parts make a table, or a list.

    `_most_raters_named` must follow any change in which outputs name the raters.
    """
    if args.icc:
        return _icc_output(args, [part for part in parts if part.iccs])
    names, records = [], []
    for part in parts:
        if part.result is None:
            continue
        if not any(part.name):
            return _plain_output(args, shape, part.result, part.items)
        names.append(part.name)
        with _naming(part.name):
            if args.json or args.report:
                facts = part.result._facts(*_interval_choices(args), for_report=not args.json)
                records.append({**part.name._asdict(), **facts})
            else:
                records.append(_part_row(part, part.result, *_interval_choices(args)))
    if args.json:
        return _json_lines(records)
    if args.report:
        return _part_reports(zip(names, map(_report, records)))
    return _table_lines(records)


def _most_raters_named(args: Any) -> float:
    """Return how many raters the output names. Of more, it gives only a count."""
    if args.json or args.against or args.disagreements:
        return math.inf
    if args.report:
        return _MAX_PAIRED_RATERS
    if args.icc or args.by or args.each:
        return 2 if args.form else 0  # as who is subtracted from whom
    return _MAX_PAIRED_RATERS if args.confidence or args.interval_method else math.inf


def _unseen_raters_notice(args: Any, options: _Options, parts: list[_Part]) -> Iterator[str]:
    """Name the raters that all variables share, if a range hides some and so does the output."""
    seen = max(len(options.choices or []), _most_raters_named(args))
    if options.shape == "raters" and len(parts[0].chosen) > seen:
        raters = ", ".join(map(_quoted, _in_all([part.chosen for part in parts])))
        yield (
            f"--raters chose {raters}; "
            "if one is no rater, list the columns, or give a range on each side of it"
        )


def _given_once(flag: str, values: list[str] | None) -> str | None:
    """Return a flag's value, and refuse different ones, since to keep the last would lose parts.

    Other flags do keep the last, so that advice can be added to the end of a command.
    """
    if values is None:
        return None
    if len(set(values)) > 1:
        raise KappaError(
            f"--{flag} is repeated, with {_listing(values)}; "
            "give it once, with commas between the names"
        )
    return values[0]


def _refuse_kappas_flags(args: Any) -> None:
    """Refuse the flags that mean nothing to an intraclass correlation."""
    icc = "--form" if args.form else "--icc"
    for flag in _FOR_KAPPA_ALONE:
        value = getattr(args, flag.replace("-", "_"))
        if value is not None and value is not False:  # --min-kappa 0 is given
            raise KappaError(f"--{flag} does not apply to {icc}; leave one of them out")
    if args.weights and not _weighting(args.weights).by_value:
        raise KappaError(f"{icc} goes by the numbers' own values; leave --weights out")


def _refuse_bad_flags(args: Any) -> None:
    """Refuse what the parser lets through, before a long read."""
    if args.icc:
        _refuse_kappas_flags(args)
    _choose_coefficient(args.coefficient, _weighting(args.weights), raters=2)
    if args.confidence is not None:
        _tail(args.confidence)
    if args.min_kappa is not None and not -1 <= args.min_kappa <= 1:
        raise KappaError(f"--min-kappa must be between -1 and 1, such as 0.6, not {args.min_kappa}")
    if args.min_items < 0:
        raise KappaError(f"--min-items must be 0 or more, such as 100, not {args.min_items}")
    if args.disagreements and args.counts is not None:
        raise KappaError("--disagreements lists single items, which --counts has added up")
    if args.disagreements and (args.each or args.by or args.against):
        raise KappaError(
            "--disagreements lists one study's items; leave out --each, --by and --against"
        )


def _run(argv: Sequence[str]) -> int:
    """Parse the flags, read, score and print."""
    try:
        args = _argument_parser().parse_args(argv)
    except SystemExit as stop:  # argparse has printed the help, the version or a usage error
        _write(sys.stdout, [])  # flush now, while a closed pipe can still end quietly
        return int(stop.code or 0)
    args.icc |= bool(args.form)
    args.by, args.each = _given_once("by", args.by), _given_once("each", args.each)
    _refuse_bad_flags(args)
    options = _options(
        paths=[None if name == "-" else name for name in args.files],
        shapes={shape: getattr(args, shape) for shape in _SHAPES},
        header=args.header,
        delimiter=args.delimiter,
        encoding=args.encoding,
        missing=args.missing,
        keep_blank=args.keep_blank,
        ignore_case=args.ignore_case,
        by=args.by,
        each=args.each,
        against=args.against,
        counts=args.counts,
    )
    if args.icc:
        confidence, _ = _interval_choices(args)
        score = partial(_score_icc, confidence=confidence, form=args.form)
    else:
        score = partial(
            _score_kappa, labels=args.labels, weights=args.weights, coefficient=args.coefficient
        )
    parts = _score_parts(options, score, keep=_differ if args.disagreements else None)
    if _write(sys.stdout, _output(args, options.shape, parts)):
        _say(
            "some characters are escaped, as the output's encoding lacks them; "
            "set the environment variable PYTHONUTF8 to 1"
        )
    failures = [
        *_worst_first(_gate_on_kappa(parts, args.min_kappa)),
        *_worst_first(_gate_on_items(parts, args.min_items)),
    ]
    _say(*_unseen_raters_notice(args, options, parts), *_notices_of_parts(parts), *failures)
    return 3 if failures else 0


def main(argv: Sequence[str] | None = None) -> int:
    r"""Run the command, and return its exit status, without exiting.

    That is 0 when it is done, 1 for bad usage or input, 3 below --min-kappa or --min-items, and
    130 if it is interrupted. Results go to standard output, and notices to standard error.

    argv: the words after "kappa.py", as a list of texts. None takes them from the command line.
        ["--help"] lists the flags.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "ratings.csv")
    ...     _ = path.write_text("1,yes,yes\n2,yes,no\n3,no,no\n4,no,no\n")
    ...     main([str(path), "--disagreements"])
    line,id,first,second
    2,2,yes,no
    0
    """
    try:
        return _run(sys.argv[1:] if argv is None else list(argv))
    except KappaError as error:
        problem = str(error)
    except MemoryError:  # said below, once the memory is free again
        problem = "out of memory; let a database count the ratings, as in the README's SQL recipe"
    except KeyboardInterrupt:
        return 130
    _say(f"error: {problem}")
    return 1


if __name__ == "__main__":
    sys.exit(main())
