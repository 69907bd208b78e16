"""Weights by value (interval) and by rank (ordinal)."""

import math
import pickle
from fractions import Fraction

from kappa import agreement, agreement_from_table, compute_kappa, read_agreement
from tests.support import OBSERVERS, Case, FileCase, figures, rows, run

UNEVEN = [1, 1, 2, 2, 5, 5, 5, 1, 2, 5], [1, 2, 2, 5, 5, 5, 2, 1, 1, 5]
UNEVEN_TABLE = [[2, 1, 0], [1, 1, 1], [0, 1, 3]]
COHEN = 0.6763754045307443  # statsmodels', with squared differences for weights
ORDINAL = 0.7253401360544218  # the krippendorff package's


def relabelled(*labels):
    names = dict(zip((1, 2, 5), labels))
    return [[names[label] for label in rater] for rater in UNEVEN]


def observers(**options):
    return read_agreement(OBSERVERS, raters="A,B,C,D", **options)


class Interval(FileCase):
    def test_krippendorffs_example(self):
        self.assertEqual(round(observers(weights="interval", coefficient="alpha").kappa, 3), 0.849)

    def test_every_coefficient(self):
        for coefficient, value, se in [  # the last four are irrCAC's
            ("cohen", COHEN, 0.1934309097166571),
            ("fleiss", 0.676375404531, 0.203894081528),
            ("alpha", 0.692556634304, 0.203894081528),
            ("ac1", 0.659863945578, 0.199608542262),
            ("pabak", 0.653846153846, 0.203155579173),
        ]:
            result = agreement(*UNEVEN, weights="interval", coefficient=coefficient)
            self.assert_close((result.kappa, result.overall.se), (value, se))
            self.assert_notices(result)

    def test_only_the_spacing_counts_however_it_is_written(self):
        for labels in [
            ("-1,5", "-1", "+.5"),
            ("1e-05", "2E-5", "0.00005"),
            (1e-300, 2e-300, 5e-300),
            (Fraction(1, 4), Fraction(2, 4), Fraction(5, 4)),
            [f"{n}e99999999" for n in (1, 2, 5)],
            [f"{n}{'0' * 5000}" for n in (1, 2, 5)],
            [f"{'7' * 400}{n}" for n in (1, 2, 5)],
        ]:
            with self.subTest(str(labels)[:40]):
                result = agreement(*relabelled(*labels), weights="interval")
                self.assert_close((result.kappa, result.overall.se), (COHEN, 0.1934309097166571))
                self.assertEqual(result.labels, list(labels))

    def test_the_order_of_listed_labels_does_not_count(self):
        self.assertAlmostEqual(
            agreement(*UNEVEN, labels=[2, 5, 1], weights="interval").kappa, COHEN
        )

    def test_a_table_takes_its_values_from_labels(self):
        kappa, _, _ = compute_kappa(UNEVEN_TABLE, labels=[1, 2, 5], weights="interval")
        self.assertAlmostEqual(kappa, COHEN)

    def test_two_spellings_stand_at_one_place(self):
        first, second = relabelled("0.1", "0.2", "0.5")[0], relabelled("0.1", "0.2", "0.50")[1]
        overall = agreement(first, second, weights="interval").overall
        self.assertAlmostEqual(overall.kappa, COHEN)
        one_spelling = agreement(*UNEVEN, weights="interval").overall
        self.assertAlmostEqual(*(e.interval(0.9, "add-one")[0] for e in (overall, one_spelling)))
        self.assertTrue(math.isnan(agreement(["0.5"], ["0.50"], weights="interval").kappa))

    def test_a_pair_is_not_blurred_by_a_third_raters_outlier(self):
        result = agreement(*UNEVEN, [10**12, *UNEVEN[0][1:]], weights="interval")
        self.assertAlmostEqual(result.by_pair["rater 1", "rater 2"].kappa, COHEN)

    def test_an_unused_label_may_not_round_the_disagreements_away(self):
        near = agreement(*UNEVEN, labels=[1, 2, 5, 10**4], weights="interval")
        self.assertAlmostEqual(near.kappa, COHEN)
        for far in (10**5, 10**9):
            with self.refuses("unused, and far"):
                agreement(*UNEVEN, labels=[1, 2, 5, far], weights="interval")

    def test_unused_labels_make_no_measurements(self):
        two = [0, 1] * 30
        result = agreement(two, two, labels=range(13), weights="interval")
        self.assertTrue(result.overall.small_counts)
        self.assertIn("1.000 to 1.000*", repr(result))
        self.assertNotIn("Lin's", repr(result))

    def test_a_word_is_named(self):
        for labels in (None, ["1", "2", "high"]):
            with self.refuses("numbers, not 'high'.*use ordinal weights"):
                agreement(*relabelled("1", "2", "high"), labels=labels, weights="interval")
        with self.refuses("order of the labels"):
            agreement(*relabelled("1", "2", "1E3"), weights="quadratic")

    def test_a_comma_may_set_off_thousands(self):
        result = agreement(*relabelled("1,1", "1,200", "1,5"), weights="interval")
        self.assertAlmostEqual(result.kappa, COHEN)
        self.assert_notices(result, "comma or dot in '1,200' as a decimal.*thousands")
        self.assert_notices(agreement(*relabelled("0,100", "0,2", "0,5"), weights="interval"))

    def test_a_dot_may_too_where_all_dots_stand_so_and_some_numbers_have_none(self):
        result = agreement(*relabelled("950", "1.200", "12.345"), weights="interval")
        self.assert_notices(result, "'1.200', '12.345' as a decimal.*thousands")
        result = agreement(*relabelled("0.5", "1.200", "12,345"), weights="interval")
        self.assert_notices(result, "in '12,345' as a decimal.*thousands")
        for quiet in [("1.100", "1.200", "1.500"), ("2", "0.950", "1.200"), (2, 1.125, 1.375)]:
            self.assert_notices(agreement(*relabelled(*quiet), weights="interval"))

    def test_measurements_that_never_recur_get_no_notice(self):
        pairs = [("1e-05", "0.001"), *((f"{n}.25", f"{n}.5") for n in range(20))]
        self.assert_notices(self.read(rows(pairs=pairs), weights="interval"))

    def test_a_code_or_a_column_of_identifiers_still_does(self):
        self.assert_notices(agreement([1, 2, 3], [1, 2, -99], weights="interval"), "counted -99")
        numbered = agreement(range(10), *UNEVEN, weights="interval")
        self.assert_notices(numbered, "'rater 1' only counts up")

    def test_other_scoring_points_to_interval(self):
        self.assert_notices(agreement(*UNEVEN, weights="quadratic"), "unevenly.*--weights interval")
        halves = [number / 2 for number in range(13)] * 2
        self.assert_notices(
            agreement(halves, halves), "13 labels .*measurements.*--weights interval[^-]*$"
        )
        self.assertIn("--icc", run(self.file(rows(pairs=zip(halves, halves))))[2])
        self.assert_notices(agreement(halves, halves, weights="linear"))
        for quiet in (halves[:12] * 2, [*range(20)] * 2, [*halves, "word"] * 2):
            self.assertNotIn("measurements", str(agreement(quiet, quiet).notices))


class OneValueInAFile(FileCase):
    CONTENT = "1;0;0\n2;0,5;0.5\n3;0,5;5e-1\n4;1;1\n5;1;0\n"

    def test_its_spellings_are_one_label_with_one_notice(self):
        for weights in ("interval", "ordinal"):
            result = self.read(self.CONTENT, weights=weights)
            self.assertEqual(result.matrix, [[1, 0, 0], [0, 2, 0], [1, 0, 1]])
            self.assertEqual((result.exact_agreement, result.by_category["0,5"].kappa), (0.8, 1))
            self.assert_notices(result, "merged .*'0,5' and '0.5' and '5e-1'")
            self.assertEqual("use ordinal" in result.notices[0], weights == "interval")
            listing = run(self.file(self.CONTENT), "--weights", weights, "--disagreements")[1]
            self.assertEqual(listing, "line,id,first,second\n5,5,1,0\n")

    def test_a_disputed_item_is_listed_under_the_one_label(self):
        path = self.file(self.CONTENT + "6;5e-1;1\n7;0,5;0,5\n")
        self.assertIn('6,6,"0,5",1', run(path, "--weights", "interval", "--disagreements")[1])

    def test_the_commonest_spelling_stays(self):
        for usual, odd in [("0.5", "0,5"), ("0,5", "0.5")]:
            # The odd one is in more combinations, but in fewer ratings.
            content = f"{usual};{usual};5\n{odd};0;1\n0;{odd};1\n{odd};1;1\n"
            result = self.read(content, columns="1,2", counts=3, weights="interval", delimiter=";")
            self.assertEqual(result.labels, ["0", usual, "1"])

    def test_a_listed_spelling_stands_for_the_others(self):
        for labels in ("1,0.5,0", "1,0.5,0.50,0"):
            result = self.read(self.CONTENT + "6;7;1,000\n", weights="interval", labels=labels)
            self.assertEqual((result.labels, result.exact_agreement), (["1", "0.5", "0"], 0.8))
            self.assert_notices(result, "left out 1 item .*'7', '1,000'$", "merged")

    def test_steps_positions_and_sequences_keep_them_apart(self):
        for weights in ("ordinal", "linear"):
            result = self.read(self.CONTENT, weights=weights, labels=["0", "0,5", "0.5", "1"])
            self.assertEqual(result.exact_agreement, 2 / 4)
        result = agreement(["0", "0,5"], ["0", "0.5"], weights="interval")
        self.assertEqual(result.exact_agreement, 0.5)
        self.assert_notices(result, "^the weights take")

    def test_a_merged_label_keeps_its_notice_on_thousands(self):
        result = self.read("1;1.2;1,200\n2;950;950\n", weights="interval")
        self.assert_notices(result, "merged", "'1,200' as a decimal")


class Ordinal(Case):
    def test_krippendorffs_example(self):
        result = observers(weights="ordinal")
        self.assertEqual((result.coefficient, round(result.kappa, 3)), ("alpha", 0.815))

    def test_two_raters_and_a_table(self):
        result = agreement(*UNEVEN, weights="ordinal")
        self.assert_notices(result)
        self.assertAlmostEqual(result.kappa, ORDINAL)
        self.assertAlmostEqual(compute_kappa(UNEVEN_TABLE, weights="ordinal")[0], ORDINAL)
        with self.refuses("whole number"):  # alpha depends on the number of items
            compute_kappa([[0.4, 0.1], [0.2, 0.3]], weights="ordinal")

    def test_words_need_labels_and_an_unused_step_changes_nothing(self):
        words = relabelled("low", "mid", "high")
        with self.refuses("--labels"):
            agreement(*words, weights="ordinal")
        scale = ["none", "low", "fair", "mid", "high", "top"]
        listed = agreement(*words, labels=scale, weights="ordinal")
        self.assertAlmostEqual(listed.kappa, ORDINAL)
        unlisted = agreement(*UNEVEN, weights="ordinal")
        self.assert_close(figures(listed.overall), figures(unlisted.overall))

    def test_numbers_are_read_as_for_interval(self):
        first = relabelled("1e-05", "0.5", "1E1")[0]
        second = relabelled("0.00001", "0,50", "10")[1]
        result = agreement(first, second, second, weights="ordinal")
        self.assertAlmostEqual(result.by_pair["rater 1", "rater 2"].kappa, ORDINAL)
        self.assertAlmostEqual(agreement(first, second, weights="ordinal").kappa, ORDINAL)
        rare = ["1e-05", *"12" * 10]
        self.assert_notices(agreement(rare, rare, weights="ordinal"))
        with self.refuses("if 'x' means no rating"):
            agreement([*rare, "x"], [*rare, "1"], weights="ordinal")

    def test_codes_that_are_listed_or_are_two_words_keep_their_own_ranks(self):
        codes = ["1.1", "1.10", "2"]
        result = agreement(*relabelled(*codes), labels=codes, weights="ordinal")
        self.assertAlmostEqual(result.kappa, ORDINAL)
        # Of 8 ratings, 3 are "a": alpha is 1 - (2 / 8) / (2 * 3 * 5 / (8 * 7)).
        self.assertAlmostEqual(agreement([*"aabb"], [*"abbb"], weights="ordinal").kappa, 8 / 15)

    def test_the_notice_says_whether_two_spellings_share_a_rank(self):
        codes = ["1.1", "1.10", "2"]
        for weights, labels, notice in [
            ("ordinal", None, "one value: '1.1' and '1.10'.*--labels"),
            ("interval", codes, "one value: '1.1' and '1.10'.*ordinal weights"),
            ("ordinal", codes, "counted as different"),
        ]:
            result = agreement(*relabelled(*codes), weights=weights, labels=labels)
            self.assert_notices(result, notice)

    def test_a_code_or_a_mark_for_thousands_gets_its_notice(self):
        for usual in (["1", "2"], [f"{n},5" for n in range(20)]):
            for odd, notice in [("-99", "counted '-99'"), ("1,200", "'1,200' as a decimal")]:
                ratings = [*usual, odd] * 2
                self.assert_notices(agreement(ratings, ratings, weights="ordinal"), notice)

    def test_no_other_coefficient(self):
        for coefficient in ("cohen", "fleiss", "ac1", "pabak"):
            with self.refuses("for alpha alone"):
                agreement_from_table(UNEVEN_TABLE, weights="ordinal", coefficient=coefficient)
        self.assertIn("alpha alone", run("absent.csv", "--weights=ordinal", "--coefficient=ac1")[2])

    def test_pairs_are_ordinal_alpha_on_their_own_ranks(self):
        result = pickle.loads(pickle.dumps(observers(weights="ordinal")))
        kappas = [result.by_pair["A", other].kappa for other in "BC"]
        self.assert_close(kappas, [0.9229024943310657, 0.53125])  # the krippendorff package's
        self.assertRegex(repr(result), r"\nPair +Items +Ordinal alpha .*\nA and B +9 +0.923 ")
