"""Calls in a notebook that score something other than what was meant get a notice."""

import importlib.util
import unittest

from kappa import KappaWarning, agreement, compute_kappa
from tests.support import PAIRS, Case, expand

try:
    import pandas as pd
except ImportError:
    pd = None

NAMED = "like any other rater"
CROSSTAB = "DataFrame is scored as ratings, but looks like a table"


def crosstab(table, **options):
    return pd.crosstab(*map(pd.Series, expand(table)), **options)


@unittest.skipUnless(pd, "needs pandas")
class Identifiers(Case):
    def frame(self, name):
        return pd.DataFrame({name: [2, 1, 3, 4], "a": [1, 2, 3, 4], "b": [1, 2, 4, 4]})

    def test_a_column_is_suspect_by_its_name(self):
        for name in ("id", "ID", "study_id", "Item", "Unnamed: 0", "postId", "caseid", "index"):
            for weights in (None, "interval"):
                result = agreement(self.frame(name), weights=weights)
                self.assert_notices(result, f"scored '{name}' {NAMED}")
                self.assertEqual(result.raters, [name, "a", "b"])

    def test_a_rater_is_not(self):
        for name in ("patient", "subject", "David", "SID", "items_ann", "Unnamed: 2", 0):
            self.assert_notices(agreement(self.frame(name)))

    def test_nor_is_a_column_that_the_caller_picked(self):
        frame = self.frame("class_id")
        self.assert_notices(agreement(frame.class_id, frame.a))

    def test_one_row_per_rating(self):
        long = pd.DataFrame({"id": [1, 1, 2, 2], "rater": [1, 2, 1, 2], "label": [1, 1, 2, 2]})
        self.assert_notices(agreement(long), f"'id' {NAMED}.*pivot")

    @unittest.skipUnless(importlib.util.find_spec("polars"), "needs polars")
    def test_in_polars(self):
        import polars

        self.assert_notices(agreement(polars.DataFrame(self.frame("id").to_dict("list"))), NAMED)


@unittest.skipUnless(pd, "needs pandas")
class ColumnOfCounts(Case):
    def test_by_its_name_or_its_numbers_and_the_advice_works(self):
        sides = {"a": [1, 1, 2, 2], "b": [1, 2, 1, 2]}
        for name, columns, expected in [
            ("Count", {"Count": [2, 5, 5, 2], **sides}, -3 / 7),
            ("N", {**sides, "N": [2, 5, 5, 2]}, -3 / 7),
            ("n", {**sides, "n": [2, 1, 1, 2]}, 1 / 3),
            ("len", {**sides, "len": [20, 2, 2, 20]}, 9 / 11),
            (0, {**sides, 0: [20.0, 2.0, 2.0, 20.0]}, 9 / 11),
        ]:
            frame = pd.DataFrame(columns)
            self.assert_notices(agreement(frame), f"scored '?{name}'? {NAMED}.*counts=")
            counts = frame.pop(name)
            result = agreement(frame, counts=counts)
            self.assertAlmostEqual(result.kappa, expected)
            self.assert_notices(result)

    def test_a_rater_may_be_called_n(self):
        items = [(1, 1, 1), (1, 2, 2), (2, 1, 1), (2, 2, 2)]
        self.assert_notices(agreement(pd.DataFrame(items, columns=[*"LMN"])))
        self.assert_notices(agreement(pd.DataFrame([*items, (2, 2, 3)] * 2, columns=[*"lmn"])))
        self.assert_notices(agreement(pd.DataFrame(items * 2, columns=[*"lmn"])))
        self.assert_notices(agreement(pd.DataFrame(items, columns=[*"ABC"])))


@unittest.skipUnless(pd, "needs pandas")
class Crosstabs(Case):
    def test_of_shares_or_of_any_shape(self):
        wide = [[9, 1, 1, 2, 1], [2, 8, 1, 3, 1]]
        words = crosstab([[*row, 1, 1] for row in wide]).rename(index="ab".__getitem__)
        for table in (
            crosstab([[20, 5], [10, 15]]),
            crosstab([[20, 5], [10, 15]], normalize=True),
            crosstab([[20, 5], [10, 15]], normalize=True).rename(columns=str),
            crosstab(wide),
            crosstab(wide).T,
            words.rename(columns="abcdefg".__getitem__).T,
        ):
            with self.subTest(table):
                about_tables = [text for text in agreement(table).notices if "a table" in text]
                self.assertEqual(len(about_tables), 1)
                self.assertIn(CROSSTAB, about_tables[0])

    def test_ratings_by_numbered_raters_are_none(self):
        def numbered(pairs):
            return pd.DataFrame(pairs, index=range(1, len(pairs) + 1), columns=[1, 2])

        grades = [(1, 1), (1, 2), (2, 2)]
        for frame in (
            numbered(grades * 2),
            numbered(PAIRS[:4]),
            pd.DataFrame(grades),
            pd.DataFrame(grades * 2, index=[*"ABCDEF"], columns=["A", "Bob"]),
            pd.DataFrame(grades[:1], index=["P1"], columns=["a", "b"]),
        ):
            self.assertNotIn("table", str(agreement(frame).notices))


@unittest.skipUnless(pd, "needs pandas")
class Indexes(Case):
    def test_gaps_that_were_dropped_from_each_series(self):
        frame = pd.DataFrame({"a": [1, None, 1, 2, 1], "b": [1, 2, 1, None, 1]})
        first, second = frame.a.dropna(), frame.b.dropna()
        result = agreement(first, second)
        self.assertAlmostEqual(result.kappa, -1 / 3)  # (1/2 - 5/8) / (1 - 5/8)
        self.assert_notices(result, "different indexes, and are paired by position")
        self.assertEqual(agreement(pd.concat([first, second], axis=1)).n, 3)
        self.assert_notices(agreement(first.reset_index(drop=True), first, second), "indexes")

    def test_an_index_goes_by_its_keys_whatever_their_type(self):
        def series(keys, dtype, levels):
            index = pd.Index(keys, dtype=dtype)
            if levels == 2:
                index = pd.MultiIndex.from_arrays([index, ["a"] * 3])
            return pd.Series([1, 0, 0], index=index)

        for one, other, notices in [
            (([7, 3, 5], "int64"), ([7, 3, 5], "Int64"), []),
            (([7, None, 5], "float64"), ([7, None, 5], "Int64"), []),
            (([7, 3, 5], "int64"), ([3, 7, 5], "Int64"), ["different orders"]),
            (([0, None, 5], "Int64"), ([0, 3, 5], "Int64"), ["different indexes"]),
        ]:
            for levels in (1, 2):
                with self.subTest(one=one, other=other, levels=levels):
                    result = agreement(series(*one, levels), series(*other, levels))
                    self.assert_notices(result, *notices)

    def test_a_gap_in_a_frames_index(self):
        index = pd.Index([0, None, 2], dtype="Int64")
        self.assert_notices(agreement(pd.DataFrame({"a": [1, 0, 0], "b": [1, 0, 1]}, index=index)))

    def test_a_default_index_goes_with_any(self):
        held_out = pd.Series([1, 0, 0], index=[70, 31, 55])
        self.assert_notices(agreement(held_out, pd.Series([1, 0, 1])))
        self.assert_notices(agreement(pd.Series([1, 0, 1]), held_out, held_out))


class Sequences(Case):
    def test_items_given_in_place_of_raters(self):
        with self.assertWarnsRegex(KappaWarning, "12 raters of only 2 items"):
            compute_kappa(*PAIRS)


class Floats(Case):
    def test_one_number_stored_two_ways(self):
        for one, other in [(0.3, 0.1 + 0.2), ("0.3", "0.30000000000000004"), (3, 0.1 * 3 * 10)]:
            first, second = [one, 1, 2], [other, 1, 2]
            self.assert_notices(agreement(first, second), f"look alike.*{other}")
            for weights in ("interval", "ordinal"):
                self.assert_notices(agreement(first, second, weights=weights))

    @unittest.skipUnless(pd, "needs NumPy")
    def test_float32_beside_float64(self):
        import numpy

        grades = numpy.array([2.7, 1, 2])
        result = agreement(grades.astype("float32"), grades)
        self.assert_notices(result, "look alike.*2.700000047683716")

    def test_numbers_that_really_differ(self):
        labels = [1.000001, 1.000002, 1e9 + 1, 1e9 + 2] * 2
        self.assert_notices(agreement(labels, labels))
