"""Weighted kappa, the order of labels, and choosing labels."""

import math

from kappa import agreement, agreement_from_table
from tests.support import STUDY_TABLE, Case, expand, figures

SEVEN = [0, 0, 1, 1, 2, 2, 2], [0, 1, 1, 1, 2, 0, 2]


class WeightsAndOrder(Case):
    def study_kappa(self, order, weights):
        return agreement(*expand(STUDY_TABLE), labels=order, weights=weights).overall.kappa

    def test_weighted_figures_by_hand(self):
        # Five agreements, one miss by one step and one by two. Margins 2, 2, 3 and 2, 3, 2 put
        # 16 of 49 chance pairs on the diagonal and 23 next to it.
        for weights, near in [(None, 0), ("linear", 0.5), ("quadratic", 0.75)]:
            observed, expected = (5 + near) / 7, (16 + 23 * near) / 49
            kappa = (observed - expected) / (1 - expected)
            result = agreement(*SEVEN, weights=weights)
            self.assert_close(figures(result.overall), (kappa, observed, expected))

    def test_reversing_the_order_changes_nothing(self):
        self.assertAlmostEqual(self.study_kappa([3, 2, 1, 0], "linear"), 0.37973055, 8)
        self.assertAlmostEqual(self.study_kappa([3, 2, 1, 0], "quadratic"), 0.52457646, 8)

    def test_another_order_changes_weighted_kappa(self):
        self.assertAlmostEqual(self.study_kappa([0, 3, 2, 1], "linear"), 0.18, 2)

    def test_unweighted_kappa_ignores_the_order(self):
        self.assertAlmostEqual(self.study_kappa([0, 3, 2, 1], None), 0.20794246, 8)

    def test_default_order(self):
        for order in (
            [8, 9, 10],
            ["8", "9", "10"],
            ["-1", ".5", "9,5", 10],
            ["10", "9", "x"],
            ["01", "1", "10", "2"],
            ["10", "1e1", "9"],
            [10, 9, math.inf],
        ):
            with self.subTest(order):
                self.assertEqual(agreement(order[::-1], order).labels, order)

    def test_words_need_an_order_from_three_labels_on(self):
        with self.refuses("'high', 'low', 'mid'.*--labels"):
            agreement(["low", "mid"], ["low", "high"], weights="linear")
        self.assert_notices(agreement(["no", "yes"], ["no", "yes"], weights="linear"))

    def test_a_gap_among_grades_is_to_be_skipped(self):
        for *grades, gap in [["1", "2", "3", "n/a"], ["1", "2", "skip"], ["low", "mid", "NA"]]:
            with self.refuses(f"if '{gap}' means no rating, skip it with --missing"):
                agreement([*grades, gap], [*grades, gap], weights="linear")
        with self.refuses("'mid'; list them"):
            agreement(["0", "low", "mid"], ["0", "low", "mid"], weights="linear")
        with self.refuses("not 'n/a'.*--missing"):
            agreement(["1", "2"], ["1", "n/a"], weights="interval")

    def test_uneven_steps_count_as_positions(self):
        first, second = ([(1, 2, 5)[i] for i in rater] for rater in SEVEN)
        result = agreement(first, second, weights="linear")
        self.assertAlmostEqual(result.overall.observed, 5.5 / 7)
        self.assert_notices(result, "unevenly.*--labels")
        self.assert_notices(agreement(first, second))
        self.assert_notices(agreement([1], [1], weights="linear"), "undefined")
        self.assert_notices(agreement([0.1, 0.2, 0.3], [0.1, 0.2, 0.3], weights="linear"))

    def test_an_unused_label_keeps_its_position(self):
        listed = agreement([1, 1, 4], [1, 2, 4], labels=[1, 2, 3, 4], weights="linear")
        on_axes = agreement_from_table(listed.matrix, weights="linear")
        for result in (listed, on_axes):
            self.assertAlmostEqual(result.overall.observed, (2 + 2 / 3) / 3)
        self.assertTrue(math.isnan(listed.by_category[3].kappa))
        self.assert_notices(listed, "has 3.*no kappa of its own")

    def test_unlisted_labels_leave_every_sum(self):
        self.assertAlmostEqual(agreement(*SEVEN).overall.kappa, 0.575757575758, 12)
        result = agreement(*SEVEN, labels=[1, 2])
        self.assertEqual((result.n, figures(result.overall)), (4, (1.0, 1.0, 0.5)))
        self.assert_notices(result, "left out 3 items.*: 0$")

    def test_bad_labels(self):
        for labels, cause in [
            ([1, 2, 1], "repeats 1"),
            (["1", "2"], "nothing to score"),
            ([], "nothing to score"),
            ({0, 1, 2}, "not set"),
        ]:
            with self.subTest(labels), self.refuses(cause):
                agreement(*SEVEN, labels=labels)

    def test_only_a_full_grid_is_limited(self):
        self.assertEqual(len(agreement(range(1000), range(1000)).matrix), 1000)
        result = agreement(range(1001), range(1001))
        self.assertEqual(result.overall.kappa, 1)
        with self.refuses("limit is 1,000"):
            _ = result.matrix
        with self.refuses("limit is 1,000"):
            agreement(range(1001), range(1001), weights="linear")
