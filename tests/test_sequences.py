"""agreement() on two sequences of labels."""

import math
import pickle
import sqlite3
from contextlib import closing

from kappa import KappaWarning, agreement, compose_confusion_matrix, compute_kappa, get_categories
from tests.support import STUDY_TABLE, Case, expand


class Element:
    """Like an element of xarray's or, with `tolist`, of a tensor: it hashes by identity."""

    ndim = 0
    __hash__ = object.__hash__

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return type(self)(self.value == getattr(other, "value", other))

    def item(self):
        return self.value


class Tensor(Element):
    tolist = Element.item


class Sequences(Case):
    def test_any_iterables_are_paired_by_position(self):
        result = agreement(iter([(1, 2), (1, 2), 7]), (x for x in [(1, 2), 7, 7]))
        self.assertEqual((result.labels, result.matrix), ([(1, 2), 7], [[1, 1], [0, 1]]))

    def test_compute_kappa_takes_them_too(self):
        self.assert_close(compute_kappa(*expand([[20, 5], [10, 15]])), (0.4, 0.7, 0.5))
        self.assertAlmostEqual(compute_kappa(*expand(STUDY_TABLE), weights="linear")[0], 0.37973055)
        # Fleiss: the items agree in 3, 1 and 3 of their 3 pairs; the labels have 5 and 4 ratings.
        result = compute_kappa([1, 1, 2], [1, 1, 2], [1, 2, 2])
        self.assert_close(result, (22 / 40, 7 / 9, 41 / 81))

    def test_the_overall_kappa_is_at_hand(self):
        self.assertAlmostEqual(agreement(*expand(STUDY_TABLE)).kappa, 0.20794246)

    def test_the_rows_of_a_table_get_a_notice(self):
        with self.assertWarnsRegex(KappaWarning, "agreement_from_table"):
            compute_kappa([30, 10], [10, 30])
        self.assert_notices(agreement([30, 10] * 2, [10, 30] * 2))

    def test_no_label_is_altered(self):
        self.assertEqual(agreement([" a", "3.0"], ["a", "3"]).labels, [" a", "3", "3.0", "a"])

    def test_missing_ratings_are_skipped_with_a_warning_at_the_call(self):
        with self.assertWarnsRegex(KappaWarning, "skipped 3 items") as caught:
            result = agreement([0, 1, None, 1, ""], [0, 1, 1, math.nan, 0])
        self.assertEqual(caught.filename, __file__)
        self.assertEqual(result.matrix, [[1, 0], [0, 1]])
        self.assert_notices(result, "skipped 3 items")

    def test_elements_of_tensors_are_their_values(self):
        for kind in (Element, Tensor):
            first, second, labels, counts = (
                list(map(kind, values))
                for values in ([1, 1, 0, 0, math.nan], [1, 0, 1, 0, 1], [1, 0], [20, 5, 10, 15, 3])
            )
            result = agreement(first, second, labels=labels, counts=counts)
            self.assertEqual((result.labels, result.matrix), ([1, 0], [[20, 5], [10, 15]]))
            self.assertAlmostEqual(compute_kappa(counts[:4])[0], 0.4)
            pairs = list(zip(first[:3], second))
            self.assertEqual(get_categories(pairs), [0, 1])
            self.assertEqual(compose_confusion_matrix(1, pairs), [1, 1, 1, 0])
        with self.refuses("single label"):
            agreement([Tensor([1]), Tensor([0])], [1, 0])
        row = type("Row", (Element,), {"ndim": 1, "__hash__": None})
        with self.refuses("single label"):
            agreement([row(1), row(0)], [1, 0])

    def test_counts_stand_for_items(self):
        result = agreement([1, 2, 3, None], [1, 2, 3, 1], counts=[2, 3.0, 0, 7])
        self.assertEqual((result.labels, result.matrix), ([1, 2], [[2, 0], [0, 3]]))
        self.assert_notices(result, "skipped 7 items")

    def test_counts_from_sql(self):
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE TABLE ratings (a, b)")
            db.executemany("INSERT INTO ratings VALUES (?, ?)", zip(*expand(STUDY_TABLE)))
            rows = db.execute("SELECT a, b, COUNT(*) FROM ratings GROUP BY a, b").fetchall()
        first, second, counts = zip(*rows)
        self.assertEqual(agreement(first, second, counts=counts).matrix, STUDY_TABLE)

    def test_a_result_can_cross_processes(self):
        result = pickle.loads(pickle.dumps(agreement(*expand(STUDY_TABLE), weights="linear")))
        self.assertEqual(result.matrix, STUDY_TABLE)

    def test_bad_input(self):
        for first, second, counts, cause in [
            ([1, 2], [1], None, "second ends after 1 value"),
            ([1], [1, 2], None, "first ends"),
            ([1, 2], [1, 2], [1], "counts ends"),
            ([1], [1], [1, 1], "first ends"),
            ([1], [1], [1.5], "whole number"),
            ([1], [1], [-1], "0 or more"),
            ({"a": 1}, {"a": 2}, None, "not dict"),
            ([1, 2], {1, 2}, None, "not set"),
            ("rater1", "rater2", None, "not str"),
            ([[1]], [[1]], None, "single label"),
            ([], [], None, "nothing to score"),
            ([None], [1], None, "nothing to score"),
        ]:
            with self.subTest(cause), self.refuses(cause):
                agreement(first, second, counts=counts)

    def test_look_alikes_are_counted_apart_with_a_notice(self):
        for one, other in [
            ("Yes", "yes"),
            ("not sure", "not  sure"),
            ("no", "no\u200b"),
            ("\u2764", "\u2764\ufe0f"),
            ("no", "\uff4e\uff4f"),
            ("no", "no."),
            ("no", '"no"'),
            ("01", "1"),
            (1, "1"),
            ("2,5", "2.5"),
            ("don't", "don\u2019t"),
            ("1-2", "1\u20132"),
            ("-1", "\u22121"),
            ("\xe9lev\xe9", "eleve"),
        ]:
            with self.subTest(one=one, other=other):
                result = agreement([one, other], [one, other])
                self.assertEqual(len(result.labels), 2)
                self.assert_notices(result, "look alike")
                self.assertNotIn("--ignore-case", result.notices[0])  # a flag for files only

    def test_ordinary_labels_get_no_notice(self):
        labels = ["A+", "A-", "A", "+", "-", "None", "1.1", "11", "9" * 20, "9" * 19 + "8"]
        self.assert_notices(agreement(labels, labels))

    def test_markers_of_no_answer_are_counted_with_a_notice(self):
        for marker in ["NA", "n/a", "N.A.", "NaN", "NULL", "#N/A", "#REF!", "#DIV/0!", ".", "?"]:
            with self.subTest(marker):
                result = agreement(["a", marker], ["a", "a"])
                self.assertEqual(result.n, 2)
                self.assert_notices(result, "replace it with None")

    def test_raters_who_share_no_label(self):
        self.assert_notices(agreement(["a", "b"], ["x", "y"]), "share no label")

    def test_one_rater_who_shares_no_label(self):
        self.assert_notices(agreement([*"yyn"], [*"ynn"], [*"110"]), "no label with 'rater 3'")
        passer_by = agreement([*"yyn"], [*"ynn"], ["rare", None, None])
        self.assert_notices(passer_by, "some rater lacks")

    def test_stray_columns_that_share_labels_with_each_other(self):
        result = agreement([*"110"], [*"001"], [*"yyn"], [*"ynn"], [*"nnm"])
        self.assert_notices(result, "no label with 'rater 1', 'rater 2';")
        result = agreement([*"111"], [*"111"], [*"yyn"], [*"ynn"], [*"nnm"])
        self.assert_notices(result, "no label with 'rater 1', 'rater 2';")

    def test_a_split_panel_has_no_stray_column(self):
        yes, no = [*"yyy"], [*"nnn"]
        self.assert_notices(agreement(yes, yes, no, no))
        self.assert_notices(agreement(yes, yes, no), "no label with 'rater 3'")

    def test_raters_may_be_linked_through_another(self):
        self.assert_notices(agreement([*"aaa"], [*"ccc"], [*"aab"], [*"bcc"]))

    def test_a_crowds_rare_labels_and_a_team_with_its_own_items(self):
        rare = ["rare", "rare", None]
        self.assert_notices(agreement([*"yyn"], [*"ynn"], [*"ynn"], rare, rare), "rater lacks")
        english, spanish = [*"yyn", *[None] * 3], [*[None] * 3, *"sso"]
        self.assert_notices(agreement(english, english, spanish, spanish), "rater lacks")
        result = agreement(english, english, spanish, [*[None] * 3, *"110"])
        self.assert_notices(result, "rater lacks", "no label with 'rater 3', 'rater 4'")

    def test_a_notice_stays_short(self):
        labels = [f"{letter}{number}" for letter in "aA" for number in range(500)]
        self.assert_notices(agreement(labels, labels), "^.{,200} and 496 more.{,100}$")
