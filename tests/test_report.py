"""The report, in a terminal and in a notebook."""

import html
import re
from unittest import mock

from kappa import agreement, agreement_from_table, read_agreement
from tests.support import STUDY, STUDY_TABLE, Case, run


class Report(Case):
    def test_the_study(self):
        # Kappa and its standard error are vcd's; Certain's row is statsmodels'.
        status, out, err = run(STUDY, "--report")
        self.assertEqual((status, err), (0, ""))
        for line in (
            "Items scored +149",
            "Overall kappa +0.208",
            r"95% interval +0.109 to 0.307 \(wald\)",
            "Standard error +0.050",
            "p-value.* < 0.0001",
            "Observed agreement +0.430",  # 64 of 149
            "Expected agreement +0.280",  # 6,211 of 149 * 149
            "Band +fair.*Landis and Koch.*",
            "Certain +0.337 +0.210 to 0.463 +0.651 +0.474 +38 +6 +46",
            "Probable +33 +0 +3 +11 +47",
            "Total +84 +17 +11 +37 +149",
        ):
            for report in (out, repr(read_agreement(STUDY))):
                self.assertRegex(report, f"(?m)^{line}$")
        self.assertNotIn("*", out)

    def test_interval_flags_imply_it(self):
        self.assertRegex(run(STUDY, "--confidence", 0.99)[1], "99% interval +0.078 to 0.338")
        self.assertIn("(add-one)", run(STUDY, "--interval-method", "add-one")[1])

    def test_a_level_keeps_its_decimals(self):
        out = run(STUDY, "--confidence", 0.975)[1]
        self.assertRegex(out, "\n97.5% interval +0.095 to 0.321")  # 0.2079 -+ 2.2414 * 0.05046

    def test_only_a_p_value_too_small_to_show_is_a_bound(self):
        # On these tables the test is Pearson's, with a chi-squared of 11, 15 and 16.
        for agree, differ, shown in [(55, 33, "0.0009"), (75, 45, "0.0001"), (24, 8, "< 0.0001")]:
            report = repr(agreement_from_table([[agree, differ], [differ, agree]]))
            self.assertIn(f"\np-value (kappa = 0)  {shown}\n", report)

    def test_bands_go_by_two_decimals(self):
        for thousandths, band in [
            (-6, "poor"),
            (-4, "slight"),
            (204, "slight"),
            (206, "fair"),
            (404, "fair"),
            (406, "moderate"),
            (604, "moderate"),
            (606, "substantial"),
            (804, "substantial"),
            (806, "almost perfect"),
        ]:
            agree, differ = 1000 + thousandths, 1000 - thousandths
            result = agreement_from_table([[agree, differ], [differ, agree]])
            self.assertRegex(repr(result), f"Band +{band},")

    def test_small_counts_are_marked(self):
        report = repr(agreement_from_table([[10, 0], [0, 10]]))
        self.assertIn("1.000 to 1.000* (wald)", report)
        self.assertIn("--interval-method add-one", report)

    def test_add_one_is_not_advised_as_it_is_where_it_would_be_refused(self):
        for labels, advice in [(1000, "; use"), (1001, "; round or group the labels, and use")]:
            report = repr(agreement(range(labels), range(labels)))
            self.assertIn(f"{advice} --interval-method add-one", report)

    def test_measurements_are_few_under_fifty_items(self):
        for weights, items, small in [
            ("interval", 49, True),
            ("interval", 50, False),
            ("ordinal", 50, False),
            ("quadratic", 50, True),
        ]:
            raters = [range(shift, shift + items) for shift in range(3)]
            result = agreement(*raters, weights=weights)
            self.assertEqual(
                (result.overall.small_counts, "Unreliable" in repr(result)), (small,) * 2
            )
        twelve = [*range(12)] * 5
        self.assertTrue(agreement(twelve, twelve, weights="interval").overall.small_counts)

    def test_a_limit_of_the_display_does_not_decide_what_measurements_are(self):
        ratings = [*range(13)] * 4
        with mock.patch("kappa._MAX_REPORTED_LABELS", 20):
            self.assertFalse(agreement(ratings, ratings, weights="interval").overall.small_counts)

    def test_measurements_have_lins_coefficient_and_no_band(self):
        for labels, coefficient, shown in [
            (13, "cohen", ["Lin's concordance"]),
            (13, "fleiss", []),
            (12, "cohen", ["Landis"]),
        ]:
            values = range(labels)
            report = repr(agreement(values, values, weights="interval", coefficient=coefficient))
            self.assertEqual(re.findall("Lin's concordance|Landis", report), shown)
        three = repr(agreement(*[range(13)] * 3, weights="interval"))
        self.assertRegex(three, "Pair +Items +Cohen's kappa .Lin's concordance")

    def test_the_pairs_heading_says_if_they_are_weighted(self):
        for weights, title in [(None, "Cohen's"), ("linear", "Weighted Cohen's")]:
            report = repr(agreement([1, 2, 3], [1, 2, 2], [1, 3, 3], weights=weights))
            self.assertRegex(report, f"\nPair +Items +{title} kappa ")

    def test_undefined_has_no_band_and_no_mark(self):
        report = repr(agreement_from_table([[9]]))
        self.assertRegex(report, "Overall kappa +undefined")
        self.assertNotRegex(report, r"Band|nan|\*")

    def test_the_matrix_fits_up_to_twelve_labels(self):
        labels = [f"label {letter}" for letter in "abcdefghijklm"]
        twelve = repr(agreement(labels[:12], labels[:12]))
        self.assertLessEqual(max(map(len, twelve.splitlines())), 80)
        self.assertRegex(twelve, "#12 label l( +0){11} +1 +1\n")
        thirteen = agreement(labels, labels)
        self.assertNotIn("matrix", repr(thirteen) + thirteen._repr_html_())

    def test_measured_values_have_rows_only_up_to_twelve(self):
        for weights, labels, shown in [
            ("interval", 12, True),
            ("interval", 13, False),
            ("ordinal", 13, False),
            ("quadratic", 13, True),
        ]:
            result = agreement(*[range(labels, 0, -1)] * 3, weights=weights)
            for report in (repr(result), result._repr_html_()):
                self.assertEqual("Categor" in report, shown)
                self.assertIn("rater 1 and rater 2", report)
            self.assertEqual(len(result.to_dict()["by_category"]), labels)

    def test_wide_characters_stay_aligned(self):
        lines = repr(agreement(["\u732b", "ab"], ["\u732b", "ab"])).splitlines()
        self.assertEqual(lines[-3:-1], ["ab      1   0      1", "\u732b      0   1      1"])

    def test_html_is_the_same_text_and_a_shaded_table(self):
        result = agreement_from_table(STUDY_TABLE)
        page = result._repr_html_()
        text = html.unescape(re.search("(?s)<pre>(.*)</pre>", page)[1])
        self.assertEqual(text, repr(result).partition("\n\nConfusion matrix")[0])
        shades = sorted((int(n), float(a)) for a, n in re.findall(r'([\d.]+)\)">(\d+)<', page))
        self.assertEqual([n for n, _ in shades], sorted(n for row in STUDY_TABLE for n in row))
        self.assertEqual(shades, sorted(shades, key=lambda shade: shade[1]))
        self.assertLess(shades[0][1], shades[-1][1])

    def test_labels_stay_text(self):
        result = agreement(["<script>", "\x1b[2J"], ["<script>", "\x1b[2J"])
        self.assertNotRegex(result._repr_html_(), "<script>|\x1b")
        self.assertIn("&lt;script&gt;", result._repr_html_())
        self.assertNotIn("\x1b", repr(result))

    def test_a_notebook_ends_with_the_notices(self):
        result = agreement(["<b>", "<B>", None], ["<b>", "<B>", "<b>"])
        self.assertRegex(repr(result), r"\n\nNotice: skipped 1 item.*\nNotice: .*'<B>'.*\Z")
        self.assertRegex(result._repr_html_(), "</table><p>Notice: skipped.*&lt;B&gt;.*</p></div>")
        self.assertNotIn("Notice", run(STUDY, "--report", "--missing", "x")[1])

    def test_an_estimate(self):
        estimate = agreement_from_table([[20, 5], [10, 15]]).overall
        self.assertEqual(repr(estimate), "Estimate(kappa=0.400, observed=0.700, expected=0.500)")
