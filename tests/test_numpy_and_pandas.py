"""What people have in a notebook: arrays, Series and crosstabs."""

import importlib.util
import json
import unittest
import warnings
from functools import partial

from kappa import (
    KappaWarning,
    agreement,
    agreement_from_table,
    compose_confusion_matrix,
    compute_kappa,
    get_categories,
)
from tests.support import OBSERVERS, STUDY_SCALE, STUDY_TABLE, Case, expand

try:
    import numpy as np
    import pandas as pd
except ImportError:
    np = pd = None


def crosstab(first, second, **options):
    return pd.crosstab(pd.Series(first), pd.Series(second), **options)


@unittest.skipUnless(pd, "needs NumPy and pandas")
class NumpyAndPandas(Case):
    def test_arrays_and_series_as_tables(self):
        flat = np.array([20, 5, 10, 15])
        for table in (flat, flat.reshape(2, 2), list(flat), pd.Series(flat), flat / 50):
            result = compute_kappa(table)
            self.assert_close(result, (0.4, 0.7, 0.5))
            self.assertEqual({type(value) for value in result}, {float})

    def test_integers_do_not_overflow(self):
        for dtype, scale in [(np.uint8, 6), (np.int32, 10**7), (np.int64, 10**17)]:
            table = np.array(STUDY_TABLE, dtype=dtype) * dtype(scale)
            for result in (
                agreement_from_table(table),
                agreement_from_table([list(row) for row in table]),
                agreement(*np.indices((4, 4)).reshape(2, 16), counts=table.ravel()),
            ):
                self.assertEqual(result.n, 149 * scale)
                self.assertAlmostEqual(result.overall.kappa, 0.20794246, 8)

    def test_a_crosstab_is_aligned_by_label(self):
        # By position this is a perfect diagonal; by label, (0 - 1/4) / (1 - 1/4).
        self.assertAlmostEqual(compute_kappa(crosstab(["a", "b"], ["b", "c"]))[0], -1 / 3)
        uneven = agreement_from_table(crosstab(["a", "b", "b"], ["a", "b", "c"]))
        self.assertEqual(uneven.matrix, [[1, 0, 0], [0, 1, 1], [0, 0, 0]])

    def test_a_crosstab_follows_the_rules_on_order(self):
        first, second = ([STUDY_SCALE[i] for i in rater] for rater in expand(STUDY_TABLE))
        table = crosstab(first, second, normalize=True)
        with self.refuses("--labels"):
            compute_kappa(table, weights="linear")
        kappa, _, _ = compute_kappa(table, labels=STUDY_SCALE, weights="linear")
        self.assertAlmostEqual(kappa, 0.37973055, 8)
        with self.assertWarnsRegex(KappaWarning, "left out.*Doubtful"):
            compute_kappa(table, labels=STUDY_SCALE[:3])

    def test_a_crosstab_keeps_unused_labels_and_skips_missing_ones(self):
        axis = [1, 2, 3, np.nan]
        counts = [[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 0]]
        result = agreement_from_table(pd.DataFrame(counts, index=axis, columns=axis))
        self.assertEqual((result.n, result.labels), (3, [1, 2, 3]))
        self.assert_notices(result, "skipped 2 items", "has 2.*no kappa of its own")

    def test_bad_crosstabs(self):
        study = expand(STUDY_TABLE)
        for table, cause in [
            (crosstab(*study, margins=True), "margins"),
            (crosstab(*study, margins=True, margins_name="Sum", normalize=True), "margins"),
            (crosstab(["a", "a"], ["a", "b"], margins=True), "margins"),
            (crosstab(*study, normalize="index"), "by row or column"),
            (crosstab(*study, normalize="index").round(2), "by row or column"),
            (crosstab(*study, normalize="index") * 100, "by row or column"),
            (crosstab(*study, normalize="index").stack(), "by row or column"),
            (crosstab(*study, margins=True).stack(), "margins"),
            (pd.DataFrame([[0.8, 0.2, 0], [0.4, 0.6, 0], [0, 0, 0]]), "by row or column"),
            (crosstab(*study, normalize="columns"), "by row or column"),
            (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "b"]), r"\.to_numpy\(\)"),
            (pd.DataFrame([[1, 2], [3, pd.NA]]), "<NA>"),
            (pd.DataFrame(), "no items"),
        ]:
            with self.subTest(cause), self.refuses(cause):
                compute_kappa(table)

    def test_rounded_shares_get_no_notice(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            kappa, _, _ = compute_kappa(pd.DataFrame([[0.33, 0.33], [0, 0.33]]))
        self.assertAlmostEqual(kappa, 0.4)

    def test_margins_that_count_gaps_get_a_notice(self):
        # As from crosstab(margins=True, dropna=False), in those versions of pandas that count them.
        axis = ["n", "y", "All"]
        table = pd.DataFrame([[1, 0, 1], [0, 1, 2], [1, 2, 4]], axis, axis)
        self.assert_notices(agreement_from_table(table), "'All' like any other label; .* a total")

    def test_every_kind_of_missing_value(self):
        for first in (
            pd.Series([1, 2, None], dtype="Int64"),
            pd.Series([1, 2, None], dtype="category"),
            np.array([1, 2, np.nan], dtype=np.float32),
            [1, 2, pd.NaT],
            np.ma.array([1, 2, 3], mask=[0, 0, 1]),
            np.ma.array([1.0, 2.0, 3.0], mask=[0, 0, 1]),
        ):
            result = agreement(first, pd.Series([1, 2, 2], index=[9, 8, 7]))
            self.assertEqual(result.matrix, [[1, 0], [0, 1]])
            self.assert_notices(result, "skipped 1 item ")

    @unittest.skipUnless(importlib.util.find_spec("pyarrow"), "needs pyarrow")
    def test_nulls_of_pyarrow(self):
        import pyarrow

        array = pyarrow.array([1, 2, None])
        for first in (array, pyarrow.chunked_array([array]), list(array)):
            result = agreement(first, [1, 2, 2])
            self.assertEqual((result.labels, result.matrix), ([1, 2], [[1, 0], [0, 1]]))
        with self.refuses(r"agreement\(frame.a, frame.b\)"):
            compute_kappa(pyarrow.table({"a": array, "b": array}))

    @unittest.skipUnless(importlib.util.find_spec("pyarrow"), "needs pyarrow")
    def test_labels_and_counts_of_pyarrow(self):
        import pyarrow

        labels, counts = pyarrow.array(["y", "n"]), pyarrow.array([20, 5, 10, 15])
        result = agreement([*"yynn"], [*"ynyn"], labels=labels, counts=counts)
        self.assertEqual((result.labels, result.matrix), (["y", "n"], [[20, 5], [10, 15]]))

    def test_series_in_different_orders(self):
        series = pd.Series(["a", "b", "b", "a"])
        self.assert_notices(agreement(series, series[::-1]), "different orders.*sort_index")
        self.assert_notices(agreement(series[::-1], series[::-1]))
        self.assert_notices(agreement(series[::-1], list(series)))

    def test_value_counts_go_by_label(self):
        frame = pd.DataFrame(zip(*expand([[20, 5], [10, 15]])))
        for counts in (
            frame.value_counts(),
            frame.value_counts(normalize=True),
            frame.value_counts(ascending=True),
            frame.groupby([0, 1]).size(),
            frame.apply(tuple, axis=1).value_counts(),
        ):
            self.assert_close(compute_kappa(counts), (0.4, 0.7, 0.5))
        study = pd.DataFrame(zip(*expand(STUDY_TABLE))).value_counts()
        self.assertEqual(agreement_from_table(study).matrix, STUDY_TABLE)

    def test_value_counts_of_one_column_get_a_notice(self):
        counts = pd.Series(["yy", "yy", "nn", "nn", "yn", "ny"]).value_counts()
        counts = counts.rename("count")  # as pandas does itself, from version 2
        self.assert_notices(agreement_from_table(counts), "value_counts of one column")
        self.assert_notices(agreement_from_table(counts.sort_index()))

    def four_counts(self, rows, cols):
        return pd.Series([20, 5, 10, 15], pd.MultiIndex.from_product([[*rows], [*cols]]))

    def test_four_counts_in_a_tables_order_go_by_label_too(self):
        result = agreement_from_table(self.four_counts("ny", "ny"), labels=["y", "n"])
        self.assertEqual((result.labels, result.matrix), (["y", "n"], [[15, 10], [5, 20]]))
        self.assertEqual(agreement_from_table(self.four_counts("ny", "ny")).labels, ["n", "y"])

    def test_or_by_position_if_the_raters_share_no_label(self):
        result = agreement_from_table(self.four_counts("yn", "+-"), labels=["p", "q"])
        self.assertEqual((result.labels, result.matrix), (["p", "q"], [[20, 5], [10, 15]]))

    def test_which_says_how_it_paired_the_labels_that_pandas_sorted(self):
        first, second = expand([[20, 5], [10, 15]])
        frame = pd.DataFrame({"test": first, "scan": second})
        named = frame.replace({"test": {0: "pos", 1: "neg"}, "scan": {0: "abnormal", 1: "normal"}})
        result = agreement_from_table(named.groupby(["test", "scan"]).size())
        self.assertAlmostEqual(result.kappa, -0.4)
        self.assert_notices(result, "'neg' with 'abnormal', and 'pos' with 'normal'.*same labels")
        falling = pd.Series([20, 15, 10, 5], self.four_counts("yn", "+-").index, name="count")
        self.assert_notices(agreement_from_table(falling), "'y' with '\\+', and 'n' with '-'")

    def test_but_not_out_of_order_or_in_another_shape(self):
        for counts in (self.four_counts("yn", "+-").sort_values(), self.four_counts("y", "abcd")):
            self.assert_notices(agreement_from_table(counts), "share no label")

    def test_a_frame_of_ratings_is_shown_the_call(self):
        words = pd.DataFrame({"a": ["y", "n", "n"], "b": ["y", "n", "y"]})
        for function in (compute_kappa, get_categories, partial(compose_confusion_matrix, "y")):
            for frame in (words, (words == "y") * 1, pd.DataFrame(words.to_numpy())):
                with self.refuses(r"agreement\(frame.a, frame.b\)"):
                    function(frame)

    def test_a_tall_frame_with_unnamed_axes_is_counts_with_a_notice(self):
        frame = pd.DataFrame([[4, 1], [1, 2], [0, 2]])
        result = agreement_from_table(frame)
        self.assertAlmostEqual(result.kappa, (0.6 - 0.4) / (1 - 0.4))
        self.assert_notices(result, r"if it holds ratings, call agreement\(frame\)")
        for clear in (frame.rename_axis("a"), frame.T, frame[:2]):
            self.assert_notices(agreement_from_table(clear))

    def test_a_frame_has_a_column_for_each_rater(self):
        frame = pd.read_csv(OBSERVERS, index_col=0)
        result = agreement(frame, coefficient="alpha")
        self.assertEqual((result.raters, round(result.kappa, 3)), (list("ABCD"), 0.743))
        self.assertAlmostEqual(result.exact_agreement, 9 / 11)  # 8 items, and half of two more
        self.assertAlmostEqual(agreement(frame[["A", "C"]]).kappa, 11 / 23)

    @unittest.skipUnless(importlib.util.find_spec("polars"), "needs polars")
    def test_a_frame_of_polars(self):
        import polars

        result = agreement(polars.read_csv(OBSERVERS).select(list("ABCD")), coefficient="alpha")
        self.assertEqual((result.raters, round(result.kappa, 3)), (list("ABCD"), 0.743))

    def test_a_column_that_is_no_rater_is_named(self):
        frame = pd.DataFrame({"site": list("EEWW"), "a": list("yynn"), "b": list("ynnn")})
        self.assert_notices(agreement(frame), "share no label with 'site'")

    def test_one_argument_must_be_a_frame_of_several_columns(self):
        for bare in (np.eye(3), [[1, 2], [1, 1]], pd.Series([1, 2])):
            with self.refuses(r"agreement\(\*array.T\).*agreement\(\*array\)"):
                agreement(bare)
        with self.refuses("not DataFrame"):
            agreement(pd.DataFrame({"a": [1, 2], "b": [1, 2]}), None, [1, 2])
        with self.refuses("at least two"):
            agreement(pd.DataFrame({"a": [1, 2]}))

    def test_a_series_gives_its_raters_name(self):
        frame = pd.DataFrame({"Ann": [1, 2], 0: [1, 2]})
        self.assertEqual(agreement(frame.Ann, frame[0], [1, 2]).raters, ["Ann", "0", "rater 3"])
        self.assertEqual(agreement(frame.Ann, frame.Ann).raters, ["rater 1", "rater 2"])

    def test_dtypes_and_their_classes_are_labels_like_any_other(self):
        for one, other in [(np.dtype("int8"), np.dtype("float32")), (np.int8, np.float32)]:
            first, second = [one, one, other, other], [one, other, other, other]
            self.assertEqual(compute_kappa(first, second), (0.5, 0.75, 0.5))
            self.assertEqual(compose_confusion_matrix(one, zip(first, second)), [1, 1, 0, 2])
            self.assertEqual(set(get_categories(zip(first, second))), {one, other})

    def test_a_frame_takes_counts_and_labels(self):
        frame = pd.DataFrame({"a": [1, 1, 2, 2], "b": [1, 2, 1, 2]})
        result = agreement(frame, counts=[20, 5, 10, 15], labels=[2, 1])
        self.assertEqual(result.matrix, [[15, 10], [5, 20]])

    def graded(self, scale=STUDY_SCALE, ordered=True):
        return [
            pd.Series(pd.Categorical([STUDY_SCALE[i] for i in rater], scale, ordered))
            for rater in expand(STUDY_TABLE)
        ]

    def test_ordered_categoricals_give_words_their_order(self):
        frame = pd.concat(self.graded(), axis=1)
        for result in (
            agreement(frame, weights="linear"),
            agreement(*self.graded(), weights="linear"),
        ):
            self.assertAlmostEqual(result.kappa, 0.37973055, 8)  # vcd's
            self.assertEqual((result.labels, result.notices), (STUDY_SCALE, []))
        self.assertEqual(agreement(frame, weights="ordinal").labels, STUDY_SCALE)
        mixed = pd.Categorical(["1", "2", "3+"], ordered=True)
        self.assert_notices(agreement(mixed, mixed, weights="linear"))

    def test_every_rater_must_have_the_same_order(self):
        first, second = self.graded()
        for other in (self.graded(STUDY_SCALE[::-1])[1], list(second)):
            with self.refuses("order of the labels"):
                agreement(first, other, weights="linear")
        with self.refuses("order of the labels"):
            agreement(*self.graded(ordered=False), weights="linear")

    def test_an_ordered_type_vouches_for_no_label(self):
        scale = ["low", "high", "NA"]
        rater = pd.Categorical(scale, scale, ordered=True)
        self.assert_notices(agreement(rater, rater, weights="linear"), "counted 'NA'")

    def test_nor_do_labels_that_are_taken_from_the_ratings(self):
        first, second = np.array([1, 2, 3, -99]), np.array([1, 2, 3, 3])
        for weights in (None, "interval"):
            result = agreement(first, second, labels=np.unique(first), weights=weights)
            self.assert_notices(result, "counted -99")

    def test_a_type_with_its_numbers_out_of_order_says_which_order_was_taken(self):
        for scale, used, order, *notice in [
            ("3 7 1 DK 10", "1 3 7 10", "3 7 1 DK 10", "'3', '7', '1', .*by the type's.*labels="),
            ("22 23 0 1", "22 23 0 1", "0 1 22 23", "'22', '23', '0', .*by the numbers'.*labels="),
            ("1 10 2 3+", "1 10 2 3+", "1 10 2 3+", "by the type's"),
            ("1 10 2 skip", "1 10 2", "1 2 10"),
            ("1 10 2", "1 10 2", "1 2 10"),
            ("3 2 1", "3 2 1", "1 2 3"),
            ("3 2 1+ 1", "3 2 1+ 1", "3 2 1+ 1"),
        ]:
            with self.subTest(scale):
                rater = pd.Categorical(used.split(), scale.split(), ordered=True)
                result = agreement(rater, rater, weights="ordinal")
                self.assertEqual(result.labels, order.split())
                said = [text for text in result.notices if "no scored item" not in text]
                self.assertEqual(len(said), len(notice), said)
                self.assertRegex("".join(said), "".join(notice) or "^$")
                self.assert_notices(agreement(rater, rater, weights="ordinal", labels=used.split()))
                self.assert_notices(agreement(rater, rater))

    def test_a_dtypes_order_is_the_last_resort(self):
        self.assertEqual(agreement(*self.graded()).labels, sorted(STUDY_SCALE))
        listed = agreement(*self.graded(), weights="linear", labels=sorted(STUDY_SCALE))
        self.assertEqual(listed.labels, sorted(STUDY_SCALE))
        for given, scale, weights in [
            ([1, 2, 4], [4, 3, 2, 1], "linear"),
            (["1", "2", "4"], ["", "4", "3", "2", "1"], "linear"),
            (["1", "2"], ["1", "2", "3+"], "interval"),
        ]:
            rater = pd.Categorical(given, scale, ordered=True)
            self.assertEqual(agreement(rater, rater, weights=weights).labels, given)

    def test_a_scale_with_a_word_counts_whole_whatever_is_used_of_it(self):
        def scored(first, second, scale, **how):
            raters = (pd.Categorical(list(each), scale, ordered=True) for each in (first, second))
            return agreement(*raters, weights="linear", **how)

        # The items earn 1, 1/2, 1 and 1, and the nine pairs of three steps earn 5 between them.
        two_words = scored("aabb", "abbb", ["a", "b", "c"], coefficient="pabak")
        self.assertAlmostEqual(two_words.kappa, (7 / 8 - 5 / 9) / (1 - 5 / 9))
        # At steps 0, 1 and 3, the items are 2/4 of a step apart, and chance 22/16.
        for grades, scale in [
            ("012", ["0", "1", "1+", "2"]),
            ("abd", ["a", "", "b", "c", "d"]),
        ]:
            low, mid, high = grades
            result = scored([low, mid, mid, high], [low, mid, high, high], scale)
            self.assertAlmostEqual(result.kappa, 1 - (2 / 4) / (22 / 16))
            self.assertEqual(result.labels, list(filter(None, scale)))

    def test_a_scale_in_text_order_gives_way_to_the_numbers_in_use(self):
        in_text_order = sorted([*map(str, range(1, 11)), "skip"])
        for given, scale, order in [
            (["9", "10", "8"], in_text_order, ["8", "9", "10"]),
            (["1", "2", "3"], in_text_order, ["1", "2", "3"]),  # with no step for the unused 10
            (["9", "10", "8"], in_text_order[::-1], ["8", "9", "10"]),
            (["1", "2", "skip"], in_text_order, in_text_order),
            ([*"12345"], [*"12534", "DK"], [*"12534", "DK"]),
            (["0", "23"], ["22", "23", "0", "1", "late"], ["22", "23", "0", "1", "late"]),
            (["1", "3"], ["1", "2", "3", "DK"], ["1", "2", "3", "DK"]),
            (["1", "2"], ["3", "2", "1+", "1"], ["3", "2", "1+", "1"]),
            (["1.2", "1.10"], ["1.1", "1.2", "1.10"], ["1.1", "1.2", "1.10"]),
        ]:
            rater = pd.Categorical(given, scale, ordered=True)
            for weights in ("quadratic", "ordinal"):
                self.assertEqual(agreement(rater, rater, weights=weights).labels, order)

    @unittest.skipUnless(importlib.util.find_spec("polars"), "needs polars")
    def test_an_enum_of_polars_is_ordered_and_a_categorical_is_not(self):
        import polars

        frame = polars.DataFrame(dict(zip("ab", map(list, self.graded()))))
        result = agreement(frame.cast(polars.Enum(STUDY_SCALE)), weights="linear")
        self.assertAlmostEqual(result.kappa, 0.37973055, 8)
        with self.refuses("order of the labels"):
            agreement(frame.cast(polars.Categorical), weights="linear")

    def test_dates_stay_dates(self):
        days = np.array(["2024-01-01", "2024-01-02"], dtype="datetime64[ns]")
        self.assertEqual(
            [type(label) for label in agreement(days, days).labels], [np.datetime64] * 2
        )

    def test_a_frame_or_a_grid_is_not_a_rater(self):
        frame = pd.DataFrame({"label": [1, 2]})
        with self.refuses("not DataFrame"):
            agreement(frame, frame)
        with self.refuses("single label"):
            agreement(np.eye(2), np.eye(2))

    def test_to_dict_holds_plain_types(self):
        for labels in (np.array([1, 2]), np.array(["a", "b"]), np.array([0.5, 1], np.float32)):
            data = agreement(labels, labels, counts=np.array([3, 4])).to_dict(np.float64(0.9))
            self.assertEqual(repr(data), repr(json.loads(json.dumps(data, allow_nan=False))))
            self.assertEqual(data["labels"], labels.tolist())
