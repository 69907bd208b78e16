"""The error of measurement and the limits of agreement, beside the ICC."""

import decimal
import json
import math
import random
import unittest

from kappa import agreement, agreement_from_table
from tests.support import DATA, FileCase, lines, run

try:
    import numpy as np
    import pandas
except ImportError:
    np = pandas = None

FLOWS = DATA / "peak-flow.csv"  # Bland and Altman's (1986) readings; ITEMS has each meter's first
ITEMS = [[int(x) for x in line.split(",")[1:3]] for line in FLOWS.read_text().splitlines()[1:]]
Z = {0.95: 1.959963984540054, 0.9: 1.6448536269514722}  # SciPy's
SPREAD = ("mean", "sd", "lowest", "highest")
LENGTHS = ("sem", "sdc", "bias", "lower_limit", "upper_limit")
# The differences are 1, 1 and 4: a mean of 2, a variance of 3, and a mean square of 6.
BY_HAND = [(10, 11), (20, 21), (27, 31)]


def icc(items, confidence=0.95):
    return agreement(*zip(*items)).icc(confidence)


def picked(row, keys=LENGTHS):
    return [row[key] for key in keys]


def printed(*arguments):
    return json.loads(run(*arguments, "--icc", "--json")[1])


class Figures(FileCase):
    def test_bland_and_altmans_example(self):
        for row in printed(FLOWS, "--columns", "wright,mini"):
            deviation = (row["upper_limit"] - row["lower_limit"]) / 2 / Z[0.95]
            self.assertEqual((round(row["bias"], 1), round(deviation, 1)), (2.1, 38.8))
            self.assertEqual(row["names"], ["wright", "mini"])

    def test_by_hand_at_each_confidence(self):
        for confidence, z in Z.items():
            variances = [6 / 2, 6 / 2, 3 / 2, 6 / 4, 6 / 4, 3 / 4]
            for row, variance in zip(icc(BY_HAND, confidence), variances):
                sem, reach = math.sqrt(variance), z * math.sqrt(3)
                self.assert_close(picked(row), [sem, z * 2**0.5 * sem, 2, 2 - reach, 2 + reach])
                # The distances from the mean are 10, 9, 0, 1, 7 and 11.
                self.assert_close(picked(row, SPREAD), [20, math.sqrt(352 / 5), 10, 31])

    def test_more_raters_have_no_limits(self):
        rows = printed(DATA / "four-judges.csv", "--raters", "A,B,C,D")
        within, residual = 6.26, 1.02  # Shrout and Fleiss's mean squares
        variances = [within, within, residual, within / 4, within / 4, residual / 4]
        self.assert_close([row["sem"] ** 2 for row in rows], variances, 0.005)
        self.assertEqual(picked(rows[0], LENGTHS[2:]), [None] * 3)

    def test_each_rater_less_the_reference(self):
        row, *_ = printed(self.file(lines("ab", *BY_HAND)), "--columns", "a,b", "--against", "b")
        self.assertEqual((row["names"], row["bias"]), (["b", "a"], -2))

    def test_values_far_from_zero_lose_nothing(self):
        far = icc([[f"{10**40 + x}.5" for x in item] for item in ITEMS])
        self.assertEqual(list(map(picked, far)), list(map(picked, icc(ITEMS))))
        self.assertEqual(picked(far[0], SPREAD), [1e40, icc(ITEMS)[0]["sd"], 1e40, 1e40])

    def test_the_range_is_exact_however_wide(self):
        row, *_ = icc([("-1e40", "0.1"), ("-5", "0.3")])
        self.assertEqual((row["lowest"], row["highest"]), (-1e40, 0.3))

    def test_a_rating_of_minus_zero_is_zero(self):
        self.assertEqual(str(icc([("-0.0", "1"), ("2", "3")])[0]["lowest"]), "0.0")

    def test_the_spread_is_that_of_the_scored_ratings_alone(self):
        expected = picked(icc(BY_HAND)[0], SPREAD)
        self.assertEqual(picked(icc([*BY_HAND, (99, None)])[0], SPREAD), expected)
        result = agreement(*zip(*BY_HAND), labels=range(50))
        self.assertEqual(picked(result.icc()[0], SPREAD), expected)

    @unittest.skipUnless(pandas, "needs pandas")
    def test_and_not_of_a_crosstabs_empty_cells(self):
        table = pandas.DataFrame([[0, 0, 0], [0, 2, 1], [0, 0, 2]], [1, 2, 3], [1, 2, 3])
        self.assertEqual(agreement_from_table(table).icc()[0]["lowest"], 2)

    def test_a_mean_of_zero_is_zero(self):
        self.assertEqual(icc([("-0.1", "-0.1"), ("0.2", "0.2"), ("-0.1", "-0.1")])[0]["mean"], 0)

    def test_any_unit_that_a_float_holds(self):
        for exponent in (-300, 300):
            row, *_ = icc([[f"{x}e{exponent}" for x in item] for item in BY_HAND])
            found = [figure / 10.0**exponent for figure in picked(row, [*SPREAD, "sem", "bias"])]
            self.assert_close(found, [20, math.sqrt(352 / 5), 10, 31, math.sqrt(3), 2])
        for exponent in (-400, 400, 999_999_999):
            path = self.file(lines(*([f"{x}e{exponent}" for x in item] for item in BY_HAND)))
            self.assertEqual(picked(printed(path)[0], [*SPREAD, *LENGTHS]), [None] * 9)
            self.assertRegex(run(path, "--icc", "--report")[1], "Mean +undefined")

    def test_raters_who_never_differ(self):
        for items in ([(3, 3), (5, 5)], [(4, 4), (4, 4)]):
            self.assertEqual(picked(icc(items)[0], ["mean", *LENGTHS]), [4, 0, 0, 0, 0, 0])

    def test_the_callers_decimal_context_changes_nothing(self):
        traps = [decimal.Inexact, decimal.FloatOperation]
        with decimal.localcontext(decimal.Context(prec=2, Emax=2, traps=traps)):
            found = icc(ITEMS)
        self.assertEqual(found, icc(ITEMS))

    def test_nor_does_the_default_for_new_contexts(self):
        expected, default = icc(ITEMS), decimal.DefaultContext
        self.addCleanup(setattr, default, "rounding", default.rounding)
        self.addCleanup(default.traps.__setitem__, decimal.Inexact, False)
        default.rounding, default.traps[decimal.Inexact] = decimal.ROUND_FLOOR, True
        self.assertEqual(icc(ITEMS), expected)

    @unittest.skipUnless(np, "needs NumPy")
    def test_against_numpy_with_groups_counts_and_gaps(self):
        rng = random.Random(32)
        for k in (2, 3, 5) * 3:
            body = [
                [site, rng.choice([0, 1, 4])]
                + [round(rng.gauss(i + j, 2), 2) if rng.random() < 0.95 else "" for j in range(k)]
                for site in "NS"
                for i in range(-5, 15)
            ]
            raters = "ABCDE"[:k]
            path = self.file(lines(("site", "n", *raters), *body))
            rows = printed(path, "--raters", ",".join(raters), "--by", "site", "--counts", "n")
            self.assertEqual(len(rows), 12)
            for row in rows:
                own = [(n, item) for site, n, *item in body if site == row["group"]]
                x = np.array([item for n, item in own if "" not in item for _ in range(n)])
                left = x - x.mean(axis=1, keepdims=True)
                variance = (left**2).sum() / (len(x) * (k - 1))
                if row["type"] == "consistency":
                    variance = left.var(axis=0, ddof=1).sum() / (k - 1)
                sem = np.sqrt(variance / (k if row["unit"] == "average" else 1))
                expected = [x.mean(), x.std(ddof=1), x.min(), x.max()]
                expected += [sem, Z[0.95] * np.sqrt(2) * sem]
                if k == 2:
                    gaps = x[:, 1] - x[:, 0]
                    expected += list(
                        gaps.mean() + Z[0.95] * gaps.std(ddof=1) * np.array([0, -1, 1])
                    )
                found = picked(row, [*SPREAD, *LENGTHS])
                self.assert_close(found[: len(expected)], expected, 1e-10)


class Report(FileCase):
    def report(self, content, *flags):
        return run(self.file(content), "--icc", "--report", *flags)[1]

    def test_two_raters(self):
        out = self.report(lines(("a", "b\x1b"), *BY_HAND), "--header", "--confidence", 0.9)
        self.assertEqual(
            out.splitlines()[:8],
            [
                r"Raters               a, b\x1b",
                "Items scored         3",
                "Mean                 20.000",
                "Standard deviation   8.3905",  # the root of 352 / 5
                "Range                10.000 to 31.000",
                r"Mean difference      2.0000 (b\x1b minus a)",
                "Limits of agreement  -0.84897 to 4.8490 (90%)",  # 2 -+ 1.644854 * sqrt(3)
                "",
            ],
        )
        self.assertRegex(out, "\nForm +ICC +90% interval +SEM +SDC\n")
        # The items' mean square is 171.5, so ICC3 is 170 / 173. SEM is the root of 3/2.
        self.assertRegex(out, r"\nICC3 +consistency, single +0.983 .* to .* 1.2247 +2.8490\n")
        self.assertRegex(out, r"\n\nSEM: standard error .* detectable change \(90%\).\n$")

    def test_large_figures_are_written_out_up_to_15_digits(self):
        for lowest, highest, shown in [
            ("-1218812.4", "9999.96", "-1218812 to 10000"),
            ("9999.6", "99999.7", "9999.6 to 100000"),
            ("-999999999999999", "1e15", "-999999999999999 to 1.0000e+15"),
        ]:
            out = self.report(lines((lowest, highest), (highest, lowest)))
            self.assertIn(f"\nRange                {shown}\n", out)

    def test_an_undefined_icc_is_called_so(self):
        out = self.report("5,5\n5,5\n5,5\n")
        self.assertRegex(out, r"\nICC2 +agreement, single +undefined +undefined to undefined ")

    def test_more_raters_have_no_difference(self):
        out = self.report("1,2,3\n4,6,5\n9,7,8\n", "--raters", "1,2,3")
        self.assertNotRegex(out, "difference|Limits")
        self.assertEqual(out.count("\nICC"), 6)

    def test_each_part_with_something_to_score_has_its_own(self):
        sites = {"N": BY_HAND, "E": ITEMS[:1], "S": ITEMS}
        body = [(site, *item) for site, items in sites.items() for item in items]
        out = self.report(lines(("site", *"ab"), *body), "--columns", "a,b", "--by", "site")
        north, south = (self.report(lines("ab", *sites[s]), "--columns", "a,b") for s in "NS")
        self.assertEqual(out, f"=== N ===\n{north}\n=== S ===\n{south}")

    def test_the_table_keeps_its_columns_and_a_null_limit_is_no_notice(self):
        _, out, err = run(DATA / "four-judges.csv", "--raters", "A,B,C,D", "--icc")
        self.assertEqual((out.split()[0], err), ("form,type,unit,n,raters,icc,low,high", ""))
