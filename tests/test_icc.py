"""The intraclass correlation (--icc, Agreement.icc)."""

import json
import math
from itertools import chain

from kappa import KappaWarning, _f_quantile, agreement, agreement_from_table
from tests.support import DATA, Case, FileCase, lines, run

JUDGES = DATA / "four-judges.csv"  # Shrout and Fleiss's (1979) example
ITEMS = [[int(x) for x in line.split(",")[1:]] for line in JUDGES.read_text().splitlines()[1:]]
PSYCH = [  # R's psych 2.6: each form's estimate, and its low and high end
    [0.165741768405, -0.1329323248748, 0.722560062328],
    [0.289763779528, 0.0187865133747, 0.761084369649],
    [0.714840714841, 0.3424647650339, 0.945858259955],
    [0.442797133679, -0.8844421552381, 0.912415420341],
    [0.620050547599, 0.0711368153025, 0.927232040168],
    [0.909315542377, 0.6756747138163, 0.985891678169],
]
UNDEFINED = [None] * 3


def figures(rows):
    return [[row["icc"], row["low"], row["high"]] for row in rows]


def of_items(items, confidence=0.95, **options):
    return figures(agreement(*zip(*items), **options).icc(confidence))


class IccCase(FileCase):
    def assert_psychs(self, found):
        self.assert_close(list(chain(*found)), list(chain(*PSYCH)), 1e-11)

    def scored(self, *arguments):
        """Return the command's rows, and its notices."""
        status, out, err = run(*arguments, "--icc", "--json")
        self.assertEqual(status, 0, err)
        return json.loads(out), err


class Values(IccCase):
    def test_shrout_and_fleisss_example(self):
        rows = agreement(*zip(*ITEMS)).icc()
        self.assert_psychs(figures(rows))
        named = [{**row, "names": [*"ABCD"]} for row in rows]
        self.assertEqual(self.scored(JUDGES, "--raters", "A,B,C,D"), (named, ""))
        names = {"form": "ICC2k", "type": "agreement", "unit": "average", "n": 6, "raters": 4}
        self.assertEqual(list(rows[4].items())[:5], list(names.items()))

    def test_the_report_has_each_forms_name_figure_and_interval(self):
        out = run(JUDGES, "--raters", "A,B,C,D", "--icc", "--report")[1]
        self.assertEqual(
            [" ".join(line.split()[:7]) for line in out.splitlines() if line.startswith("ICC")],
            [  # psych's figures, rounded
                "ICC1 one-way, single 0.166 -0.133 to 0.723",
                "ICC2 agreement, single 0.290 0.019 to 0.761",
                "ICC3 consistency, single 0.715 0.342 to 0.946",
                "ICC1k one-way, average 0.443 -0.884 to 0.912",
                "ICC2k agreement, average 0.620 0.071 to 0.927",
                "ICC3k consistency, average 0.909 0.676 to 0.986",
            ],
        )

    def test_another_confidence(self):
        flags = JUDGES, "--raters", "A,B,C,D", "--confidence", 0.9
        rows, _ = self.scored(*flags)
        for found in (figures(rows), of_items(ITEMS, 0.9)):
            self.assert_close(found[1][1:], [0.0429011915405, 0.691070606618], 1e-11)  # psych's
        self.assertIn(",0.290,0.043,0.691,", run(*flags, "--form", "ICC2")[1])
        report = run(*flags, "--form", "ICC2", "--report")[1]
        self.assertRegex(report, "90% interval .*\nICC2 .* 0.043 to 0.691 ")
        with self.refuses("between 0 and 1"):
            of_items(ITEMS, 95)

    def test_eight_raters(self):
        items = [
            [3, 5, 4, 8, 2, 6, 7, 4],
            [6, 7, 5, 9, 4, 9, 8, 7],
            [2, 4, 4, 7, 1, 5, 7, 2],
            [8, 9, 7, 12, 6, 9, 11, 8],
            [5, 8, 6, 9, 5, 8, 10, 5],
        ]
        pingouins = [0.459051215483, 0.142706847118, 0.884853813963]  # version 0.7, unrounded
        self.assert_close(of_items(items)[1], pingouins, 1e-11)

    def test_only_the_spacing_counts(self):
        for spelled in ("1000000000.{:03}", "-{}e-300", "{}e400"):
            self.assert_psychs(of_items([map(spelled.format, item) for item in ITEMS]))
        self.assert_psychs(of_items([[1e9 + x / 8 for x in item] for item in ITEMS]))

    def test_kappas_choices_do_not(self):
        for options in ({"weights": "ordinal"}, {"coefficient": "ac1", "labels": range(20, 0, -1)}):
            self.assert_psychs(of_items(ITEMS, **options))

    def test_billions_of_items(self):
        # The mean squares of the items and of the rest near 3/8 and 1/8.
        rows = agreement_from_table([[3 * 10**9, 10**9], [10**9, 3 * 10**9]]).icc()
        # ICC3 is (F - 1) / (F + 1) at F = 3, and log F has a standard deviation of 2 / sqrt(n).
        margin = 1.959964 * 2 / math.sqrt(8e9) * 2 * 3 / (3 + 1) ** 2
        self.assert_close(figures(rows)[2], [0.5, 0.5 - margin, 0.5 + margin], 1e-8)
        with self.refuses("takes up to"):
            agreement_from_table([[10**12, 1], [1, 1]]).icc()


class Edges(IccCase):
    def test_raters_who_never_differ(self):
        rows, err = self.scored(self.file("1,.1,.1,.1\n2,.7,.7,.7\n"), "--raters", "2,3,4")
        self.assertEqual((figures(rows), err), ([[1, 1, 1]] * 6, ""))

    def test_nothing_varies(self):
        path = self.file("1,4,4\n2,4,4.00\n")
        _, out, err = run(path, "--icc")
        self.assertIn("\nICC1,one-way,single,2,2,,,\n", out)
        self.assertRegex(err, "a figure of ICC1, .*ICC3k is undefined")
        self.assertNotIn("kappa is", err)
        self.assertEqual(figures(self.scored(path)[0]), [UNDEFINED] * 6)

    def test_only_the_raters_vary(self):
        with self.assertWarnsRegex(KappaWarning, "of ICC3, ICC1k, ICC3k is undefined"):
            found = of_items([[1, 2, 6]] * 4)
        self.assertEqual(found, [[-0.5] * 3, [0] * 3, UNDEFINED, UNDEFINED, [0] * 3, UNDEFINED])

    def test_one_rater_is_offset(self):
        # The mean squares are 2, 3/2 and 0, so ICC2 has 1 degree of freedom. F(2, 1) stays below
        # f with a chance of 1 - 1 / sqrt(1 + 2 * f).
        found = of_items([[1, 2], [2, 3], [3, 4]])
        quantiles = 1, (1 / 0.025**2 - 1) / 2, (1 / 0.975**2 - 1) / 2
        self.assert_close(found[1], [2 / (2 + f) for f in quantiles])
        self.assertEqual(found[2], [1, 1, 1])

    def test_an_end_past_the_pole_of_spearman_brown(self):
        with self.assertWarnsRegex(KappaWarning, "a figure of ICC2k is undefined"):
            _, single, _, _, average, _ = of_items([[1, 2], [2, 1], [3, 3]])
        self.assertLess(single[1], -1)
        self.assertAlmostEqual(average[0], 0.75)  # ICC2 is (3/2 - 1/2) / (3/2 + 1/2 - 1/3)
        self.assertEqual([figure is None for figure in average], [False, True, False])

    def test_an_interval_that_misses_its_estimate(self):
        with self.assertWarnsRegex(KappaWarning, "interval of ICC2, ICC2k is unreliable"):
            of_items([[1, 9], [2, 8], [3, 7.1]])
        # With hardly any degrees of freedom: ICC2 nears -noise / (noise + 2/3 * (raters - noise)).
        _, (estimate, low, high), *_ = of_items([[1, 9], [2, 8], [3, 7 + 1e-12]])
        self.assert_close([estimate, low, high], [-2 / (2 + 2 / 3 * (54 - 2))] * 3, 1e-9)

    def test_two_items_may_be_too_few(self):
        self.assertIn("too few", self.scored(self.file("1,20,21\n2,17,16.5\n"))[1])


class Files(IccCase):
    def test_every_shape(self):
        ratings = [(i, who, x) for i, item in enumerate(ITEMS) for who, x in zip("ABCD", item)]
        joined = [
            self.file(lines(*enumerate(column)), f"{who}.csv")
            for who, column in zip("ABCD", zip(*ITEMS))
        ]
        european = "".join(";".join(f"{x},5" for x in item) + "\n" for item in ITEMS)
        for shape in (
            [self.file(lines(*ratings[::-1])), "--long", "1,2,3", "--weights", "interval"],
            joined,
            [self.file(european, "european.csv"), "--raters", "1,2,3,4"],
        ):
            self.assert_psychs(figures(self.scored(*shape)[0]))

    def test_a_column_of_counts(self):
        cells = [(*item, times) for times, item in enumerate(ITEMS)]
        flags = [self.file(lines(*cells)), "--raters", "1,2,3,4", "--counts", 5]
        rows, _ = self.scored(*flags)
        self.assertEqual([run(*flags, "--icc", "--min-items", n)[0] for n in (15, 16)], [0, 3])
        listed = [item for *item, times in cells for _ in range(times)]
        self.assertEqual((rows[0]["n"], figures(rows)), (15, of_items(listed)))

    def test_parts_put_their_columns_in_front(self):
        path = self.file(lines(("site", *"ABCD"), *(("=N", *item) for item in ITEMS)))
        flags = [path, "--raters", "A,B,*", "--each", "C,D", "--by", "site", "--against", "A"]
        heading, first, *rest = run(*flags, "--icc")[1].splitlines()
        self.assertEqual(heading, "variable,group,rater,form,type,unit,n,raters,icc,low,high")
        self.assertRegex(first, "^C,'=N,B,ICC1,one-way,single,6,2,")
        self.assertEqual(len(rest), 4 * 6 - 1)
        rows, _ = self.scored(path, "--raters", "A,B,C,D", "--by", "site")
        self.assertEqual(list(rows[0].items())[:2], [("group", "=N"), ("form", "ICC1")])

    def test_an_item_that_lacks_a_rater_is_left_out_and_counted(self):
        gaps = [[1, "", 3, 4], ["", "", "", 9], [1e99, 2, 3, "NA"]]
        path = self.file(lines("ABCD", *ITEMS, *gaps))
        flags = [path, "--raters", "A,B,C,D", "--missing", "NA"]
        rows, err = self.scored(*flags)
        self.assert_psychs(figures(rows))
        self.assertRegex(err, r"^kappa.py: skipped 3 items with a missing rating \(.* 8\).*\n$")
        self.assertEqual([run(*flags, "--icc", "--min-items", n)[0] for n in (6, 7)], [0, 3])
        with self.assertWarnsRegex(KappaWarning, "skipped 1 item .* for the ICC"):
            self.assert_psychs(of_items([*ITEMS, gaps[0]]))

    def test_alpha_is_offered_only_where_it_scores_more_items(self):
        alpha = "--coefficient alpha --weights interval"
        for raters, gap, more in [
            ("A,B,C,D", [1, "", "", 4], True),
            ("A,B,C,D", [1, "", "NA", ""], False),
            ("A,B", [1, "", 3, 4], False),
        ]:
            flags = self.file(lines("ABCD", *ITEMS, gap)), "--raters", raters, "--missing", "NA"
            rows, err = self.scored(*flags)
            self.assertRegex(err, "skipped 1 item with a missing rating")
            self.assertEqual(alpha in err, more)
            by_alpha = json.loads(run(*flags, *alpha.split(), "--json")[1])
            self.assertEqual((rows[0]["n"], by_alpha["n"]), (6, 7 if more else 6))
        with self.assertWarnsRegex(KappaWarning, f"for the ICC; in place of an ICC, {alpha}"):
            of_items([*ITEMS, [1, "", "", 4]])

    def test_a_rater_with_no_item_at_all_is_dropped_and_named(self):
        path = self.file(lines("ABCDE", *([*item, ""] for item in ITEMS)))
        rows, err = self.scored(path, "--raters", "A,B,C,D,E")
        self.assert_psychs(figures(rows))
        self.assertRegex(err, "^kappa.py: dropped 1 rater .*'E'\n$")

    def test_a_part_with_one_whole_item_has_nothing_to_score(self):
        path = self.file("site,a,b,c\nN,1,2,3\nN,5,7,7\nS,1,2,3\nS,1,2,\n")
        flags = [path, "--raters", "a,b,c", "--by", "site", "--icc"]
        status, out, err = run(*flags)
        self.assertEqual((status, out.count("\n")), (0, 7))
        self.assertIn("S: left out of the results: nothing to score: an ICC needs two items", err)
        self.assertEqual(run(*flags, "--min-items", 1)[0], 3)

    def test_what_looks_wrong_among_numbers_is_said(self):
        usual = "1,0.5,0.50\n2,2,3\n3,7,6\n"
        self.assertEqual(self.scored(self.file(usual))[1], "")
        for content, notice in [
            (usual + "4,-99,2\n", "counted '-99'"),
            (usual + '4,"1,200",900\n', "'1,200' as a decimal"),
            (usual + "4,3.0,3\n", "merged two spellings"),
            ("Pilot\n" + usual, "above the table"),
            (lines(*((n % 3, n, n % 4) for n in range(10))), "only counts up"),
            ("1,5,0\n2,4,1\n3,0,5\n", "counts per item"),
        ]:
            self.assertIn(notice, self.scored(self.file(content))[1])
        crowd = self.file(lines(range(7), range(20, 27)))
        self.assertIn("other way round", self.scored(crowd, "--raters", "1,2,3,4,5,6,7")[1])


class Errors(IccCase):
    def assert_error(self, cause, *arguments):
        status, out, err = run(*arguments, "--icc")
        self.assertEqual((status, out), (1, ""))
        self.assertRegex(err, f"^kappa.py: error: .*{cause}.*\n$")

    def test_too_few_whole_items(self):
        for content in ("a,b,c\n1,2,3\n1,2,\n,3,4\n", "a,b,c\n1,,\n2,,\n"):
            advice = "side by side.*report ICC1.*--coefficient alpha --weights interval"
            self.assert_error(advice, self.file(content), "--raters", "a,b,c")

    def test_a_word_is_named(self):
        path = self.file("a,b,c\n1,2,3\n4,5,6\n7,NA,\n")
        self.assert_error(
            "correlations take numbers, not 'NA'.*--missing.*use kappa", path, "--raters", "a,b,c"
        )
        with self.refuses("correlations take numbers, not 'high'.*use kappa"):
            of_items([[1, 2], [3, "high"]])

    def test_repeated_trials_are_sent_to_by(self):
        ratings = [(i, who, x) for i, item in enumerate(ITEMS) for who, x in zip("ABCD", item)]
        path = self.file(lines(*((i, who, x + t, t) for t in (1, 2) for i, who, x in ratings)))
        self.assert_error("twice.*repeated trials.*--by", path, "--long", "1,2,3")
        rows, _ = self.scored(path, "--long", "1,2,3", "--by", 4)
        self.assert_psychs(figures(rows[6:]))

    def test_flags_that_mean_nothing_here(self):
        for flag in (
            "--min-kappa=0",
            "--coefficient=cohen",
            "--weights=ordinal",
            "--weights=linear",
            "--labels=1,2",
            "--overall",
            "--disagreements",
            "--interval-method=wald",
            "--keep-blank",
        ):
            self.assert_error(flag.split("=")[0], JUDGES, "--raters", "A,B", flag)


class Quantiles(Case):
    def test_against_scipy(self):
        for df1, df2, low, high in [
            (0.1, 5, 1.29977612701e-31, 15.8881177445),
            (5, 0.4, 0.0780240798631, 26594832.4324),
            (1, 1, 0.00154371250867, 647.789011478),
            (2, 2, 0.025641025641, 39),
            (3, 10, 0.0693532158655, 4.82562149341),
            (29, 17.5, 0.442097491584, 2.48046084426),
            (599, 600, 0.851926568371, 1.17379734811),
            (4, 3_000_000, 0.121104608681, 2.78582594069),
            (2_000_000, 1.5, 0.239012644339, 114.390100415),
            (5_000_000, 4_000_000, 0.998142439425, 1.00186121261),
            (8_000_000_000, 6, 0.415242863916, 4.84909516607),
            (6, 8_000_000_000, 0.20622404093, 2.40822922415),
        ]:
            with self.subTest(df1=df1, df2=df2):
                self.assertAlmostEqual(_f_quantile(0.025, df1, df2) / low, 1, delta=1e-7)
                self.assertAlmostEqual(_f_quantile(0.975, df1, df2) / high, 1, delta=1e-7)
