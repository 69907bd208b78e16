"""More than two raters, and the coefficients other than Cohen's."""

import json
import math
import pickle
from collections import Counter
from fractions import Fraction

from kappa import agreement, agreement_from_table, read_agreement
from tests.support import OBSERVERS, STUDY, Case, figures, run

POOLED = ("fleiss", "alpha", "ac1", "pabak")
FOUR = [OBSERVERS, "--raters", "A,B,C,D"]


class Coefficients(Case):
    def test_the_default_follows_the_raters_who_have_a_scored_item(self):
        two = [1, 2, 2], [1, 2, 1]
        self.assertEqual(agreement(*two).coefficient, "cohen")
        self.assertEqual(agreement(*two, [1, 1, 1]).coefficient, "fleiss")
        result = agreement([None] * 3, *two)
        self.assertEqual((result.coefficient, result.raters), ("cohen", ["rater 2", "rater 3"]))
        self.assert_notices(result, "dropped 1 rater .*'rater 1'")

    def test_a_table_by_hand(self):
        # The two raters' pooled shares are 0.55 and 0.45. Alpha draws them without replacement.
        for name, observed, expected in [
            ("fleiss", 0.7, 0.505),
            ("alpha", 0.7, (55 * 54 + 45 * 44) / (100 * 99)),
            ("ac1", 0.7, 0.495),
            ("pabak", 0.7, 0.5),
        ]:
            result = agreement_from_table([[20, 5], [10, 15]], coefficient=name)
            kappa = (observed - expected) / (1 - expected)
            self.assert_close(figures(result.overall), (kappa, observed, expected))
            self.assertTrue(math.isnan(result.overall.se_null + result.overall.p_value))
            self.assertEqual(result.matrix, [[20, 5], [10, 15]])

    def test_alphas_agreements_are_krippendorffs(self):
        overall = read_agreement(OBSERVERS, raters="A,B,C,D", coefficient="alpha").overall
        self.assert_close(figures(overall)[1:], (1 - 8 / 40, 1 - 1216 / 1560))
        never = agreement([0, 0, 1, 1], [1, 1, 0, 0], coefficient="alpha")
        for estimate in (never.overall, never.by_category[0]):
            self.assert_close(figures(estimate), (-0.75, 0, 3 / 7))

    def test_alphas_standard_error_with_gaps_is_how_far_each_item_pulls_it(self):
        rows = [line.split(",")[1:] for line in OBSERVERS.read_text().splitlines()[1:]]
        items = [item for row in rows if len(item := list(filter(None, row))) > 1]

        def large_sample_alpha(weights):
            uses, disputed = Counter(), 0
            for item, weight in zip(items, weights):
                for label in item:
                    uses[label] += weight
                    disputed += weight * (len(item) - item.count(label)) / (len(item) - 1)
            total = sum(uses.values())
            return 1 - disputed * total / (total**2 - sum(n**2 for n in uses.values()))

        n, nudge = len(items), Fraction(1, 10**15)
        nudged = [[Fraction(1) + nudge * (i == j) for j in range(n)] for i in range(n)]
        alpha = large_sample_alpha([Fraction(1)] * n)
        squares = sum(((large_sample_alpha(each) - alpha) / nudge) ** 2 for each in nudged)
        se = read_agreement(OBSERVERS, raters="A,B,C,D", coefficient="alpha").overall.se
        self.assertAlmostEqual(se, math.sqrt(squares * n / (n - 1)), 12)
        self.assertAlmostEqual(se, 0.145574, delta=1e-4)  # irrCAC's, whose correction differs

    def test_alphas_chance_is_never_below_zero(self):
        for raters in range(2, 30):
            overall = agreement(*zip(range(raters)), coefficient="alpha").overall
            self.assertTrue(0 <= overall.expected < 1e-12, raters)

    def test_undefined(self):
        for name in POOLED:
            by_scale = name in ("ac1", "pabak")
            labels = None if by_scale else ["a", "b"]
            alike = agreement(["a"], ["a"], ["a"], labels=labels, coefficient=name)
            self.assertEqual("--labels" in str(alike.notices), by_scale)
            estimates = [alike.overall, *alike.by_category.values()]
            self.assertTrue(all(math.isnan(estimate.kappa) for estimate in estimates))
            one_item = agreement(["a"], ["a"], ["b"], coefficient=name)
            self.assertTrue(math.isfinite(one_item.overall.kappa))
            self.assertEqual(one_item.to_dict()["overall"]["interval"], [None, None])

    def test_unanimous_raters_on_a_known_scale(self):
        for name, expected in [("ac1", 0), ("pabak", 0.5)]:
            for result in (
                agreement([0] * 9, [0] * 9, labels=[0, 1], coefficient=name),
                agreement_from_table([[9, 0], [0, 0]], coefficient=name),
            ):
                self.assertEqual(figures(result.overall), (1, 1, expected))
                self.assertEqual(result.by_category[0].kappa, 1)
                self.assertTrue(math.isnan(result.by_category[1].kappa))
                self.assert_notices(result, "no scored item has 1")

    def test_add_one_imagines_a_disagreement_for_unanimous_raters(self):
        # Nine items earn 1 and one earns -1: a mean of 0.8, with a standard error of 0.2.
        overall = agreement_from_table([[9, 0], [0, 0]], coefficient="pabak").overall
        self.assert_close(overall.interval(0.95, "add-one"), (0.8 - 1.959963985 * 0.2, 1), 1e-9)

    def test_add_one_is_wald_on_the_study_with_one_more_item(self):
        # With two labels, the added disagreement is one whole item. The added agreement is half an
        # item for each label: doubled, 12 items of which se squared has 12/11 for our 6/5, and
        # half our size.
        raters = [0, 0, 1, 1, 0], [0, 1, 1, 0, 0], [1, 0, 0, 1, 0]
        low, high = agreement(*raters).overall.interval(0.8, "add-one")
        worse = agreement(*([*given, more] for given, more in zip(raters, [0, 1, None]))).overall
        self.assertAlmostEqual(low, worse.interval(0.8)[0])
        added = [0, 1], [0, 1], [None, None]
        better = agreement(*(2 * given + more for given, more in zip(raters, added))).overall
        se = better.se * math.sqrt(2 * (6 / 5) / (12 / 11))
        self.assertAlmostEqual(high, better.kappa + 1.2815515655 * se)

    def test_add_one_follows_the_weights_and_the_coefficient(self):
        # irrCAC's value and se for these items and one more, rated 1 and 2.
        raters = [1, 1, 2, 2, 1, 1, 1, 1], [1, 2, 2, 1, 1, 1, 1, 1], [2, 1, 2, 2, 1, 1, 1, 2]
        for coefficient, weights, value, se in [
            ("ac1", None, 0.519547047722, 0.1616670419),
            ("ac1", "linear", 0.789535845045, 0.075751014086),
            ("pabak", "quadratic", 0.837037037037, 0.053415574451),
        ]:
            how = {"labels": [1, 2, 3, 4], "weights": weights, "coefficient": coefficient}
            low, _ = agreement(*raters, **how).overall.interval(0.8, "add-one")
            self.assertAlmostEqual(low, value - 1.2815515655 * se)

    def test_an_interval_holds_a_value_below_minus_one(self):
        table = [[1, 0, 9], [0, 0, 0], [9, 0, 1]]  # (0.1 - 2/3) / (1 - 2/3)
        overall = agreement_from_table(table, weights="quadratic", coefficient="pabak").overall
        self.assert_close((overall.kappa, overall.interval()[0]), (-1.7, -1.7))

    def test_small_counts_spread_an_item_over_its_pairs(self):
        # Each 0,1,1 is a third of an agreement on the rarer label, and two thirds of a dispute.
        for times, small in [(15, False), (14, True)]:
            result = agreement([0, 0], [0, 1], [0, 1], counts=[90, times])
            self.assertIs(result.overall.small_counts, small)

    def test_refusals(self):
        with self.refuses("two raters, not 3.*--report"):
            agreement([1], [1], [2], coefficient="cohen")
        with self.refuses("'cohen' or 'fleiss'"):
            agreement([1], [2], coefficient="scott")
        with self.refuses("rater 3 ends after 1 value"):
            agreement([1, 2], [1, 2], [1])
        with self.refuses("two raters.*by_pair"):
            _ = agreement([1], [1], [2]).matrix

    def test_an_unlisted_rating_is_left_out_like_a_missing_one(self):
        listed = agreement([1, 2, 9, 9], [1, 2, 2, 9], [1, 1, 2, 1], labels=[1, 2])
        gaps = agreement([1, 2, None], [1, 2, 2], [1, 1, 2])
        self.assertEqual(figures(listed.overall), figures(gaps.overall))
        self.assert_notices(listed, r"3 ratings \(and so 1 item\).*: 9", "1 item .*lacks")


class Pairs(Case):
    def test_each_pair_is_cohens_on_the_items_that_it_shares(self):
        result = read_agreement(OBSERVERS, raters="A,B,C,D", weights="linear", coefficient="alpha")
        self.assertEqual(
            ["".join(pair) for pair in result.by_pair], ["AB", "AC", "AD", "BC", "BD", "CD"]
        )
        pair = pickle.loads(pickle.dumps(result)).by_pair["A", "B"]
        self.assertEqual((pair.n, pair.coefficient, pair.labels), (9, "cohen", result.labels))
        self.assertAlmostEqual(pair.overall.kappa, 0.8941176470588236)  # scikit-learn's

    def test_their_mean_is_lights_kappa(self):
        # From R's irr 0.84.1: the mean of kappa2 over the pairs, and kappam.light.
        _, *items = OBSERVERS.read_text().splitlines()
        complete = [item for item in items if all(item.split(","))]
        for rows, light in [(items, 0.7001626371), (complete, 0.64350328)]:
            _, *raters = zip(*(row.split(",") for row in rows))
            kappas = [pair.kappa for pair in agreement(*raters).by_pair.values()]
            self.assertAlmostEqual(sum(kappas) / len(kappas), light)

    def test_raters_who_never_meet_are_no_pair(self):
        result = agreement([1, None], [2, 1], [None, 1])
        self.assertEqual(list(result.by_pair), [("rater 1", "rater 2"), ("rater 2", "rater 3")])

    def test_a_pair_does_not_inherit_the_studys_notices(self):
        result = agreement([*"yn?"], [*"yn?"], [*"nn?"])
        self.assert_notices(result, r"counted '\?'")
        self.assert_notices(result.by_pair["rater 1", "rater 2"])

    def test_json_has_cohens_kappa_for_two_raters_whatever_the_coefficient(self):
        for coefficient in ("cohen", *POOLED):
            result = agreement_from_table([[20, 5], [10, 15]], coefficient=coefficient)
            (pair,) = result.to_dict()["by_pair"]
            self.assertEqual((pair["raters"], pair["n"]), (["rater 1", "rater 2"], 50))
            self.assert_close((pair["kappa"], pair["se"]), (0.4, 0.1269960629311))  # statsmodels'

    def test_json_has_the_pairs_in_the_raters_order(self):
        pairs = json.loads(run(OBSERVERS, "--raters", "D,A,B,C", "--json")[1])["by_pair"]
        names = ["".join(pair["raters"]) for pair in pairs]
        self.assertEqual(names, ["DA", "DB", "DC", "AB", "AC", "BC"])
        peer = [0.85, 0.87012987, 0.61538462, 0.84482759, 0.47826087, 0.54237288]  # statsmodels'
        self.assert_close([pair["kappa"] for pair in pairs], peer, 1e-8)

    def test_json_has_pairs_up_to_twelve_raters(self):
        self.assertEqual(len(agreement(*[[1, 2]] * 12).to_dict()["by_pair"]), 66)
        many = agreement(*[[1, 2]] * 13)
        self.assertIsNone(many.to_dict()["by_pair"])
        self.assertNotRegex(repr(many) + many._repr_html_(), "Pair|matrix")
        self.assertRegex(repr(many), "Past 12 raters, pairs are not shown; by_pair")
        self.assertEqual(len(many.by_pair), 78)
        self.assertNotIn("not shown", repr(agreement([1, 2], [1, 2])))


class Output(Case):
    def test_titles(self):
        for flags, category, overall in [
            (["cohen"], "Kappa", "kappa"),
            (["fleiss"], "Fleiss' kappa", "Fleiss' kappa"),
            (["alpha"], "Krippendorff's alpha", "Krippendorff's alpha"),
            (["pabak"], "PABAK", "PABAK"),
            (["ac1"], "Gwet's AC1", "Gwet's AC1"),
            (["ac1", "--weights", "linear"], "Gwet's AC1", "Gwet's AC2 (linear weights)"),
        ]:
            out = run(STUDY, "--labels", "Certain,Probable", "--coefficient", *flags)[1]
            titles = [line.partition(":")[0] for line in out.splitlines()]
            self.assertTrue(out.startswith("Raters: column 2, column 3 (87 items)\n"))
            self.assertEqual(titles[-2:], [f"{category} for Probable", f"Overall {overall}"])

    def test_the_report_has_pairs_for_a_matrix(self):
        out = run(*FOUR, "--report", "--coefficient", "alpha")[1]
        for line in (
            "Raters +A, B, C, D",
            "Coefficient +Krippendorff's alpha",
            "Overall alpha +0.743",
        ):
            self.assertRegex(out, f"(?m)^{line}$")
        self.assertRegex(out, "(?m)^A and C +8 +0.478 ")  # (5/8 - 9/32) / (1 - 9/32)
        self.assertNotRegex(out, "matrix|p-value|Band|Both")

    def test_each_pair_in_the_report_has_its_own_interval(self):
        out = run(*FOUR, "--confidence", 0.9)[1]  # the ends are statsmodels'
        self.assertRegex(out, r"(?m)^A and C +8 +0.478 +0.126 to 0.831\*$")
        self.assertRegex(out, r"(?m)^B and C +9 +0.542 +0.187 to 0.898\*$")

    def test_a_star_on_a_pair_alone_has_its_footnote(self):
        # The first two raters never differ. The third differs from them on 20 items of 80.
        result = agreement([0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 0, 1], counts=[30, 10, 10, 30])
        pair, footnote = (line for line in repr(result).splitlines() if "*" in line)
        self.assertRegex(pair, "^rater 1 and rater 2 ")
        self.assertRegex(footnote, r"^\* Unreliable")

    def test_json_has_no_two_rater_counts(self):
        printed = json.loads(run(*FOUR, "--json")[1])
        self.assertEqual([printed["matrix"], printed["by_category"]["1"]["counts"]], [None, None])

    def test_the_gate_follows_the_coefficient(self):
        self.assertEqual(run(*FOUR, "--min-kappa", 0.75)[0], 0)
        status, _, err = run(*FOUR, "--min-kappa", 0.75, "--coefficient", "alpha")
        self.assertEqual(status, 3)
        self.assertIn("overall alpha is 0.743", err)
