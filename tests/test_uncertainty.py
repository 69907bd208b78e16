"""Standard errors, intervals and the mark on small counts."""

import math

from kappa import agreement, agreement_from_table
from tests.support import STUDY_TABLE, Case


def overall(table, weights=None):
    return agreement_from_table(table, weights=weights).overall


class Uncertainty(Case):
    def test_a_category_has_the_errors_of_its_own_table(self):
        # statsmodels on [[38, 6], [46, 59]].
        certain = agreement_from_table(STUDY_TABLE, weights="linear").by_category[0]
        self.assert_close((certain.se, certain.se_null), (0.06445127152239, 0.07045492027651))

    def test_a_true_zero_is_exactly_zero(self):
        for weights in (None, "linear", "quadratic"):
            perfect = overall([[7, 0, 0], [0, 2, 0], [0, 0, 1]], weights)
            self.assertEqual((perfect.se, perfect.interval()), (0, (1, 1)))
            constant = overall([[7, 3, 1], [0, 0, 0], [0, 0, 0]], weights)
            self.assertEqual((constant.se, constant.se_null), (0, 0))
            self.assertTrue(math.isnan(constant.p_value))

    def test_a_tiny_variance_is_not_zero(self):
        # With two labels and equal margins, se_null is 1 / sqrt(n).
        self.assertAlmostEqual(overall([[1, 0], [0, 10**8 - 1]]).se_null, 1e-4, delta=1e-18)

    def test_undefined(self):
        estimate = overall([[9]], "linear")
        intervals = [*estimate.interval(), *estimate.interval(method="add-one")]
        self.assertTrue(all(map(math.isnan, [estimate.se, estimate.se_null, estimate.p_value])))
        self.assertTrue(all(map(math.isnan, intervals)))

    def test_another_confidence(self):
        kappa, margin = 0.20794246, 2.5758293 * 0.05045537
        self.assert_close(
            overall(STUDY_TABLE).interval(0.99), (kappa - margin, kappa + margin), 1e-7
        )

    def test_clipping(self):
        self.assertEqual(overall([[5, 1], [0, 4]]).interval()[1], 1)
        self.assertEqual(overall([[0, 5], [4, 1]]).interval()[0], -1)

    def test_add_one(self):
        # statsmodels' ends for the two enlarged tables, clipped.
        unused_step = [[6, 1, 0, 0], [2, 5, 0, 1], [0, 0, 0, 0], [0, 1, 0, 4]]
        for table, weights, interval in [
            ([[7, 0, 0], [0, 2, 0], [0, 0, 1]], None, (0.46139411819885, 1)),
            (unused_step, "quadratic", (0.47872541140483, 1)),
            ([[1, 2], [1, 36]], None, (-0.22577144256960, 0.97476476772758)),
            ([[3, 4, 0], [5, 2, 0], [0, 0, 0]], None, (-0.80619170031643, 0.29140882983926)),
        ]:
            self.assert_close(overall(table, weights).interval(method="add-one"), interval)

    def test_small_counts(self):
        for table, small in [
            ([[90, 2], [3, 5]], False),
            ([[90, 2], [2, 5]], True),
            ([[90, 2], [3, 4]], True),
            ([[2, 5, 0], [0, 90, 0], [0, 0, 3]], False),
        ]:
            self.assertIs(overall(table).small_counts, small)

    def test_only_add_one_needs_a_grid(self):
        estimate = agreement(range(5000), range(5000)).overall
        self.assertEqual(estimate.interval(), (1, 1))
        with self.refuses("limit is 1,000"):
            estimate.interval(method="add-one")

    def test_bad_arguments(self):
        for confidence in (0, 1.0, 95, math.nan, "0.95"):
            with self.refuses("between 0 and 1"):
                overall(STUDY_TABLE).interval(confidence)
        with self.refuses("'wald' or 'add-one'"):
            overall(STUDY_TABLE).interval(method="exact")
