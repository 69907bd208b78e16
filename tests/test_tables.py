"""compute_kappa and agreement_from_table on plain tables, and the two pair helpers."""

import math
import warnings
from decimal import Decimal
from fractions import Fraction

import kappa
from kappa import KappaWarning, agreement_from_table, compute_kappa
from tests.support import STUDY_SCALE, STUDY_TABLE, Case, figures


class Tables(Case):
    def test_every_form_of_one_table(self):
        # Observed (20 + 15) / 50; expected 0.5 * 0.6 + 0.5 * 0.4.
        for table in (
            [20, 5, 10, 15],
            (20.0, 5.0, 10.0, 15.0),
            [[20, 5], [10, 15]],
            [0.4, 0.1, 0.2, 0.3],
            [Decimal(20), Fraction(5), 10, 15],
            [[0.4, 0.1, 0], [0.2, 0.3, 0], [0, 0, 0]],
        ):
            with self.subTest(table):
                result = compute_kappa(confusion_matrix=table)
                self.assert_close(result, (0.4, 0.7, 0.5))
                self.assertEqual([type(x) for x in (result, *result)], [tuple, float, float, float])

    def test_the_order_of_operations_decides_a_tie(self):
        # Exactly 0.625, which would print as 0.62.
        self.assertEqual(f"{compute_kappa([13, 2, 1, 4])[0]:.2f}", "0.63")

    def test_two_labels_have_the_first_ones_kappa(self):
        for weights in (None, "linear", "quadratic"):
            result = agreement_from_table([[4, 1], [2, 13]], weights=weights)
            self.assertEqual(figures(result.overall), figures(result.by_category[0]))

    def test_one_label_throughout_is_undefined(self):
        for table in ([5, 0, 0, 0], [0, 0, 0, 5], [[7]], [[0, 0, 0], [0, 0.3, 0], [0, 0, 0]]):
            for weights in (None, "linear", "quadratic"):
                with self.subTest(table), self.assertWarnsRegex(KappaWarning, "undefined"):
                    result = compute_kappa(table, weights=weights)
                self.assertTrue(math.isnan(result[0]))
                self.assertEqual(result[1:], (1.0, 1.0))

    def test_labels_only_name_the_rows(self):
        result = agreement_from_table(STUDY_TABLE, labels=STUDY_SCALE, weights="linear")
        self.assertEqual((result.n, result.labels, result.weights), (149, STUDY_SCALE, "linear"))
        self.assertEqual((result.matrix, result.notices), (STUDY_TABLE, []))
        self.assertEqual(figures(result.by_category["Certain"]), compute_kappa([38, 6, 46, 59]))

    def test_totals_and_shares_of_rows_get_a_notice(self):
        for table, notice in [
            ([[20, 5, 25], [10, 15, 25], [30, 20, 50]], "totals"),
            ([[0.4, 0.1, 0.5], [0.2, 0.3, 0.5], [0.6, 0.4, 1]], "totals"),
            ([[0.8, 0.2], [0.4, 0.6]], "normalised"),
            ([0.67, 0.25, 0.33, 0.75], "normalised"),
            ([[0.8, 0.2, 0], [0.33, 0.33, 0.33], [0, 0, 0]], "normalised"),
        ]:
            with self.subTest(table), self.assertWarnsRegex(KappaWarning, notice):
                compute_kappa(table)

    def test_ordinary_tables_get_none(self):
        warnings.simplefilter("error")
        for table, expected in [([[5, 5], [5, 5]], 0), ([1, 0, 0, 1], 1), ([0.5, 0.5, 0, 0], 0)]:
            self.assertEqual(compute_kappa(table)[0], expected)

    def test_bad_tables(self):
        for table, cause in [
            ([], "no items"),
            ([0, 0, 0, 0], "no items"),
            ([1, 2, 3], "four counts"),
            ([[1, 2], [3]], "row 2 of 2 has 1"),
            ([[1, 2, 3], [4, 5, 6]], "row 1 of 2 has 3"),
            ([1, 2, 3, -4], "-4"),
            ([1, 2, 3, math.nan], "nan"),
            ([1, 2, 3, math.inf], "inf"),
            ([1, 2, 3, None], "None"),
            ([[1, 2], [3, "4"]], "'4'"),
            ([True, False, False, True], "True"),
            ([[[1], [2]], [[3], [4]]], "count"),
            ("1234", "not str"),
            ({1, 2, 3, 4}, "not set"),
            ({1: 1, 2: 2, 3: 3, 4: 4}, "not dict"),
            (None, "sequence"),
            ([1e-200, 0, 0, 1e-200], "scale them"),
            ([10**400, 0, 0, 10**400], "scale them"),
            ([[10**400] * 3] * 3, "scale them"),
            ([10**20, 1, 1, 1], "floating point"),
        ]:
            with self.subTest(table), self.refuses(cause):
                compute_kappa(table)

    def test_bad_options(self):
        for options, cause in [
            ({"labels": ["a"]}, "2 rows"),
            ({"labels": ["a", "a"]}, "repeats 'a'"),
            ({"labels": [["a"], ["b"]]}, "single values"),
            ({"weights": "cubic"}, "'linear' or 'quadratic'"),
            ({"weights": [[1, 0], [0, 1]]}, "'linear' or 'quadratic'"),
        ]:
            with self.subTest(options), self.refuses(cause):
                compute_kappa([1, 2, 3, 4], **options)

    def test_a_full_result_needs_whole_numbers(self):
        with self.refuses("whole number"):
            agreement_from_table([[0.4, 0.1], [0.2, 0.3]])

    def test_pair_helpers(self):
        data = [("2", "2"), ("2", "10"), ("2", "1"), ("1", "2"), ("1", "1")]
        self.assertEqual(kappa.get_categories(data=data), ["1", "10", "2"])
        self.assertEqual(kappa.get_categories([(10, 2)]), [2, 10])
        self.assertEqual(kappa.get_categories([("a", 2)]), [2, "a"])
        self.assertEqual(kappa.compose_confusion_matrix(category="2", data=data), [1, 2, 1, 1])
