"""What people have in a notebook: arrays, Series and crosstabs."""

import json
import unittest

from kappa import KappaWarning, agreement, agreement_from_table, compute_kappa
from tests.support import STUDY_SCALE, STUDY_TABLE, Case, expand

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
        self.assert_notices(result, "skipped 2 items", "has 2.*undefined")

    def test_bad_crosstabs(self):
        study = expand(STUDY_TABLE)
        for table, cause in [
            (crosstab(*study, margins=True), "margins"),
            (crosstab(*study, margins=True, margins_name="Sum", normalize=True), "margins"),
            (crosstab(["a", "a"], ["a", "b"], margins=True), "margins"),
            (crosstab(*study, normalize="index"), "by row or column"),
            (crosstab(*study, normalize="columns"), "by row or column"),
            (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "b"]), r"\.to_numpy\(\)"),
            (pd.DataFrame([[1, 2], [3, pd.NA]]), "<NA>"),
            (pd.DataFrame(), "no items"),
        ]:
            with self.subTest(cause), self.refuses(cause):
                compute_kappa(table)

    def test_every_kind_of_missing_value(self):
        for first in (
            pd.Series([1, 2, None], dtype="Int64"),
            pd.Series([1, 2, None], dtype="category"),
            np.array([1, 2, np.nan], dtype=np.float32),
            [1, 2, pd.NaT],
        ):
            result = agreement(first, pd.Series([1, 2, 2], index=[2, 1, 0]))
            self.assertEqual(result.matrix, [[1, 0], [0, 1]])
            self.assert_notices(result, "skipped 1 item ")

    def test_a_series_gives_its_raters_name(self):
        frame = pd.DataFrame({"Ann": [1, 2], 0: [1, 2]})
        self.assertEqual(agreement(frame.Ann, frame[0], [1, 2]).raters, ["Ann", "0", "rater 3"])
        self.assertEqual(agreement(frame.Ann, frame.Ann).raters, ["rater 1", "rater 2"])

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
