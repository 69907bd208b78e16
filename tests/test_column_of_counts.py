"""A table that is typed one cell to a row (--counts)."""

import json
import random
import re
import shlex
from itertools import permutations, product
from unittest import mock

from tests.support import BY_NUMBER, CELLS, STUDY_SCALE, STUDY_TABLE, FileCase, lines, rows, run

TABLE = lines(("nurse", "doctor", "count"), *CELLS)
MATRIX = [[20, 5], [10, 15]]
BY_NAME = {"columns": "nurse,doctor", "counts": "count"}


class Counting(FileCase):
    def test_a_published_table(self):
        cells = product(enumerate(STUDY_SCALE), repeat=2)
        content = lines(*((a, b, STUDY_TABLE[i][j]) for (i, a), (j, b) in cells))
        result = self.read(content, **BY_NUMBER, labels=STUDY_SCALE, weights="linear")
        self.assertEqual((result.n, result.notices), (149, []))
        self.assert_close(
            [result.kappa, result.overall.se], [0.37973055, 0.05166683], 1e-8
        )  # vcd's

    def test_a_row_is_that_many_rows_in_every_figure_and_notice(self):
        rng = random.Random(23)
        for flags in [[], ["--by", "site"], ["--against", "b"], ["--labels", "1,2"]] * 4:
            cells = [
                (rng.choice("NS"), *rng.choices(["1", "2", "3", ""], k=3), rng.choice([0, 1, 7]))
                for _ in range(40)
            ]
            counted = self.file(lines(("site", *"abcn"), *cells), "counted.csv")
            items = [row for *row, times in cells for _ in range(times)]
            listed = self.file(lines(("site", *"abc"), *items), "listed.csv")
            flags = ["--raters", "a,b,c", "--json", *flags]
            done = run(counted, "--counts", "n", *flags), run(listed, *flags)
            printed = [json.loads(re.sub(r"line \d+", "", out)) for _, out, _ in done]
            self.assertEqual(*printed)

    def test_a_row_of_none_brings_no_label_no_group_and_no_first_line(self):
        path = self.file("site,a,b,n\nS,x,x,0\nN,y,,0\nN,y,y,2\nN,n,n,2\nN,y,,3\n")
        _, out, err = run(path, "--columns", "a,b", "--counts", "n", "--by", "site", "--json")
        self.assertEqual([part["labels"] for part in json.loads(out)], [["n", "y"]])
        self.assertRegex(err, r"^kappa.py: skipped 3 items .*line 6\).*\n$")

    def test_rows_that_repeat_add_up_however_many_and_wherever_the_count_stands(self):
        content = lines(*((times * 10**9, a, b) for a, b, times in CELLS)) * 5_000
        result = self.read(content, columns="2,3", counts=1)
        self.assertEqual(result.matrix, [[n * 5 * 10**12 for n in row] for row in MATRIX])
        self.assertAlmostEqual(result.kappa, 0.4)

    def test_a_whole_number_as_programs_write_it(self):
        content = "no;no; 2e+01\nno;yes;5.00\nyes;no;10,0\nyes;yes;015\nno;no;0.0\n"
        self.assertEqual(self.read(content, **BY_NUMBER).matrix, MATRIX)

    def test_the_count_tells_a_header_from_a_cell(self):
        result = self.read(TABLE, **BY_NUMBER)
        self.assertEqual(result.matrix, MATRIX)
        self.assert_notices(result, "skipped line 1 as a header")
        result = self.read("cat,dog,3\n1,1,4\n2,2,4\n", **BY_NUMBER)
        self.assertEqual(result.n, 11)
        self.assertNotIn("header", str(result.notices))
        self.assert_refused("no,no,many\n" + lines(*CELLS), "line 1: .*'many'", **BY_NUMBER)

    def test_the_name_of_the_counts_shows_that_there_is_a_header(self):
        result = self.read("no,yes,count\n" + lines(*CELLS), columns="1,2", counts="count")
        self.assertEqual((result.matrix, result.notices), (MATRIX, []))

    def test_few_rows_are_no_sign_of_anything(self):
        self.assert_notices(self.read("11,11,40\n12,12,30\n", **BY_NUMBER))

    def test_a_number_above_the_counts_may_be_a_header(self):
        content = lines(("Ann", "Bob", 2020), *CELLS)
        doubt, lone = "line 1 .*may be a header; --header", "only one rater uses 'Ann'"
        self.assert_notices(self.read(content, **BY_NUMBER), doubt, lone)
        for header, items, notices in [(True, 50, []), (False, 2070, [lone])]:
            result = self.read(content, **BY_NUMBER, header=header)
            self.assertEqual(result.n, items)
            self.assert_notices(result, *notices)
        three_rows = lines(("Ann", "Bob", 2020), *CELLS[1:])
        self.assert_notices(self.read(three_rows, **BY_NUMBER), doubt, lone)
        for first in (("odd", "odd", 2), ("odd", "yes", 2)):
            self.assert_notices(self.read(lines(first, *CELLS), **BY_NUMBER))

    def test_a_first_count_with_an_exponent_is_no_header(self):
        result = self.read(lines(("odd", "odd", "1e+05"), *CELLS), **BY_NUMBER)
        self.assertEqual((result.n, result.notices), (100_050, []))

    def test_the_heading_that_pandas_gives_its_counts(self):
        content = TABLE.replace("count", "0")
        self.assertEqual(self.read(content, columns="nurse,doctor", counts=0).matrix, MATRIX)
        self.assert_refused("0,1,5\n1,1,4\n", "'0' does not exist", columns="0,1")


class Errors(FileCase):
    def test_what_is_no_count(self):
        for text in ("-2", "0.25", "", "many", "NA", "1.000", '"1,000"', "inf", "1e999999999"):
            self.assert_refused(f"{TABLE}no,no,{text}\n", "line 6: a count must be", **BY_NAME)

    def test_digits_alone_have_a_limit_too(self):
        self.assertEqual(self.read(f"{TABLE}no,yes,{10**15}\n", **BY_NAME).n, 10**15 + 50)
        for text in (10**15 + 1, "9" * 5000, "\u0663"):
            self.assert_refused(f"{TABLE}no,no,{text}\n", "line 6: a count must be", **BY_NAME)

    def test_no_items_at_all(self):
        self.assert_refused("a,a,0\nb,b,0\n", "no item has two ratings", **BY_NUMBER)

    def test_flags_that_do_not_fit(self):
        path, other = self.file(TABLE), self.file(TABLE, "other.csv")
        for flags, cause in [
            ([], "--columns or --raters"),
            (["--long", "1,2,3"], "--columns or --raters"),
            ([other, "--join", "1,2"], "--columns or --raters"),
            (["--columns", "1,2", "--disagreements"], "--disagreements"),
            (["--columns", "2,3"], "a column of ratings or groups"),
            (["--columns", "1,2", "--by", "3"], "a column of ratings or groups"),
        ]:
            status, out, err = run(path, *flags, "--counts", "count")
            self.assertEqual((status, out), (1, ""))
            self.assertIn(cause, err)


class WithoutTheFlag(FileCase):
    def test_the_notice_shows_flags_that_work_and_changes_nothing(self):
        numbered = [(i, *cell) for i, cell in enumerate(CELLS, 1)]
        for content, flags in [
            (TABLE, []),
            (TABLE, ["--columns", "nurse,doctor"]),
            (lines(("N", "Dr A", "Dr B"), *((f"{n}.0", a, b) for a, b, n in CELLS)), []),
            (lines(("", "Var1", "Var2", "Freq"), *numbered), ["--columns", "Var1,Var2"]),
            (
                lines(("a", "b", "COUNT", "PERCENT"), *((*c, 2 * c[2]) for c in CELLS)),
                ["--raters", "1,2"],
            ),
            (lines(*CELLS), []),
            (lines(*CELLS), ["--columns", "1,2"]),
            (lines(*((a, b, f"{n}e+00") for a, b, n in CELLS)), ["--columns", "1,2"]),
            (lines(*((a, b, n, i) for i, a, b, n in numbered)), ["--columns", "1,2"]),
            (lines(("row", "a", "b", "len"), *numbered), ["--columns", "a,b"]),
            (lines(("a", "b", "_freq"), *CELLS), []),
            (lines(*((i * i, *cell) for i, *cell in numbered)), ["--columns", "2,3"]),
            *(
                (lines(header, *CELLS), ["--columns", "1,2", "--header"])
                for header in [
                    ("a", "b", "0"),
                    ("2", "1", "n"),
                    ('"Ann, MD"', "b", "n"),
                    ("-a", "b", "n"),
                    ("Dr A", "b", "n"),
                    ("Zo\xeb", "b", "n"),
                    ("label", "Label", "weight"),
                    ("a", "b"),
                ]
            ),
        ]:
            with self.subTest(content, flags=flags):
                path = self.file(content)
                _, out, err = run(path, *flags, "--json")
                self.assertLessEqual(json.loads(out)["n"], 5)
                self.assertNotIn("--long ITEM", err)
                (advice,) = re.findall("if so, give (.*--counts.*)", err)
                _, out, err = run(path, *shlex.split(advice), "--json")
                self.assertEqual((json.loads(out)["matrix"], err), (MATRIX, ""))

    def test_a_name_with_a_space_or_a_first_digit_is_advised_in_double_quotes(self):
        for names, flags in [
            (("Dr A", "b", "n"), '--columns "Dr A,b" --counts n'),
            (("2D", "b", "n"), '--columns "2D,b" --counts n'),
            (("a", ".5", "n"), '--columns "a,.5" --counts n'),
            (("r1", "r2", "2nd"), '--columns r1,r2 --counts "2nd"'),
        ]:
            self.assertEqual(self.advice(lines(names, *CELLS), columns=names[:2]), [flags])

    def test_any_other_awkward_name_is_advised_by_position(self):
        for name in ("a&b", "%a%", "a's", "(a)", "$a"):
            advice = self.advice(lines((name, "b", "n"), *CELLS), columns=[name, "b"])
            self.assertEqual(advice, ["--columns 1,2 --counts 3 --header"])

    def test_the_advice_works_under_a_title(self):
        for title, name in [("Table 2,Results", "Dr A"), ("Table 2,Results,", "A & B")]:
            content = f"{title}\n" + lines((name, "Dr B", "n"), *CELLS)
            (advice,) = self.advice(content, columns=[name, "Dr B"])
            _, out, _ = run(self.file(content), *shlex.split(advice), "--json")
            self.assertEqual(json.loads(out)["matrix"], MATRIX)

    def test_three_raters(self):
        content = lines((*"abc", "frequency"), *((*three, 4) for three in product("yn", repeat=3)))
        self.assert_notices(
            self.read(content, raters="a,b,c"), "--raters a,b,c --counts frequency$"
        )

    def test_the_chosen_raters_stay_in_the_advice(self):
        content = lines(("site", *"abn"), *((site, *cell) for site in "NS" for cell in CELLS))
        self.assert_notices(self.read(content, columns="b,a"), "--columns b,a --counts n$")

    def test_nearly_every_cell_is_enough_and_fewer_need_the_name(self):
        cells = [(a, b, 40 - 3 * i) for i, (a, b) in enumerate(product("xyz", repeat=2))]
        for name, listed, *notice in [("len", 7, "--counts len$"), ("len", 6), ("n", 6, "s n$")]:
            content = lines(("a", "b", name), *cells[:listed])
            self.assert_notices(self.read(content, columns="a,b"), *notice)

    def test_rs_row_numbers_and_sass_shares_are_no_side_of_the_table(self):
        # The raters agree too seldom, and fill too little of their square, for any other sign.
        cells = ["xx4", "xy7", "yx5", "yz6", "zx3", "zy8"]
        numbered = lines(("", "a", "b", "Freq"), *((n, *cell) for n, cell in enumerate(cells, 1)))
        shares = lines(("a", "b", "Freq", "Percent"), *((*c, 3 * int(c[2])) for c in cells))
        for content in (numbered, shares):
            self.assertEqual(self.advice(content, columns="a,b"), ["--columns a,b --counts Freq"])

    def test_the_name_that_excels_pivot_gives_its_counts(self):
        content = lines(("a", "b", "Count of id"), *["xx4", "xy7", "yx5", "yz6", "zx3", "zy8"])
        self.assert_notices(self.read(content, columns="a,b"), '--counts "Count of id"$')
        self.assert_notices(self.read(content.replace("Count", "Size"), columns="a,b"))

    def test_small_counts_may_recur_and_raters_are_never_the_counts(self):
        cells = [(0, 0, 2), (0, 5, 1), (5, 0, 1), (5, 5, 2)]
        self.assert_notices(self.read(lines(*cells), columns="1,2"), "--counts 3$")
        self.assert_notices(self.read(lines(*(cell[:2] for cell in cells))))

    def advice(self, content, **options):
        notices = "\n".join(self.read(content, **options).notices)
        return re.findall("if so, give (--.*--counts .*)", notices)

    def test_a_sparse_table_is_larger_where_the_raters_agree(self):
        pairs = ["11", "12", "21", "22", "32", "33"]
        for counts, *advice in [
            ([13, 2, 6, 16, 5, 19], "--columns a,b --counts Anzahl"),
            ([9, 4, 4, 8, 4, 8], "--columns a,b --counts Anzahl"),
            ([8, 4, 4, 8, 4, 8],),
            ([3, 1, 1, 3, 1, 3], "--columns a,b --counts Anzahl"),
            ([2, 0, 0, 2, 0, 2],),
        ]:
            content = lines(("a", "b", "Anzahl"), *((*two, n) for two, n in zip(pairs, counts)))
            self.assertEqual(self.advice(content, columns="a,b"), advice)
            self.assertEqual(self.advice(content), advice)

    def test_one_agreement_among_measurements_makes_no_table(self):
        items = [(5, 5, 90), (5, 6, 3), (7, 6, 4), (7, 8, 9), (9, 8, 2)]
        self.assertEqual(self.advice(lines(*items), columns="1,2"), [])

    def test_the_named_column_is_advised_or_else_the_leftmost(self):
        cells = [(a, b, 2 * n, n, 3 * n) for a, b, n in CELLS]
        for names, advised in [(("pc", "Freq", "cum"), "Freq"), (("len", "pc", "cum"), "len")]:
            content = lines(("a", "b", *names), *cells)
            self.assertEqual(
                self.advice(content, columns="a,b"), [f"--columns a,b --counts {advised}"]
            )

    def test_a_running_sum_is_not_advised(self):
        cells = [(*cell, 2 * cell[2], so_far) for cell, so_far in zip(CELLS, [20, 25, 35, 50])]
        content = lines(("a", "b", "Frequency", "Percent", "Cumulative"), *cells)
        self.assertEqual(self.advice(content, columns="a,b"), ["--columns a,b --counts Frequency"])

    def test_nor_is_an_index_or_a_mark_for_agreement(self):
        cells = [
            (i, a, b, int(a == b), n) for i, (a, b, _), n in zip([0, 1, 2, 4], CELLS, [6, 3, 5, 6])
        ]
        content = lines(("", "a", "b", "agree", "cases"), *cells)
        self.assertEqual(self.advice(content, columns="a,b"), ["--columns a,b --counts cases"])

    def test_nor_a_code_for_a_label_or_for_agreement(self):
        for codes in ([1, 1, 2, 2], [1, 2, 1, 2], [100, 0, 0, 100]):
            cells = [(a, b, code, n) for (a, b, _), code, n in zip(CELLS, codes, [3, 4, 6, 9])]
            content = lines(("a", "b", "code", "cases"), *cells)
            self.assertEqual(self.advice(content, columns="a,b"), ["--columns a,b --counts cases"])

    def test_though_counts_may_happen_to_go_by_agreement_alone(self):
        for agreed, disputed in [(20, 5), (2, 1)]:
            content = lines(
                *((a, b, int(a == b), agreed if a == b else disputed) for a, b, _ in CELLS)
            )
            self.assertEqual(self.advice(content, columns="1,2"), ["--columns 1,2 --counts 4"])

    def test_raters_who_hardly_agree_still_fill_a_square(self):
        pairs = ["zx", "xx", "xy", "xz", "yx", "yz", "zy"]
        cells = [(a, b, "xyz".index(a), n) for (a, b), n in zip(pairs, [9, 4, 7, 8, 3, 9, 6])]
        self.assertEqual(self.advice(lines(*cells), columns="1,2"), ["--columns 1,2 --counts 4"])

    def test_a_note_beside_the_first_count_makes_no_header(self):
        content = lines(*((*cell, "checked") for cell in CELLS))
        self.assertEqual(self.advice(content, columns="1,2"), ["--columns 1,2 --counts 3"])

    def test_counts_that_were_chosen_as_a_rater_leave_the_raters(self):
        advice = self.advice(lines("abcn", *((a, a, b, n) for a, b, n in CELLS)), raters="a,b,c,n")
        self.assertEqual(advice, ["--raters a,b,c --counts n"])

    def test_the_columns_beside_measurements_are_not_read_for_each_variable(self):
        content = lines(("a", "b", "age"), (5, 5, 90), (5, 6, 3), (7, 6, 4), (7, 8, 9))
        with mock.patch("kappa._count") as count:
            self.read(content, columns="a,b")
        count.assert_not_called()

    def test_raters_may_be_called_by_number(self):
        for name in ("count", "len"):
            content = lines((1, 2, name), (1, 1, 20), (1, 2, 5), (2, 1, 10), (2, 2, 15))
            for options in ({}, {"columns": "1,2"}):
                self.assertEqual(
                    self.advice(content, **options), ["--columns 1,2 --counts 3 --header"]
                )

    def test_a_count_is_whatever_the_flag_reads(self):
        for first, *advice in [("1.5e+07", "--columns a,b --counts n"), ("1.000",), (10**15 + 1,)]:
            content = lines("abn", ("no", "no", first), *CELLS[1:])
            self.assertEqual(self.advice(content, columns="a,b"), advice)

    def test_very_many_raters(self):
        rng = random.Random(31)
        content = lines(*([f"P{i}", *rng.sample(range(500), 200)] for i in range(12)))
        self.assertEqual(self.advice(content, raters=range(2, 202), weights="interval"), [])

    def test_one_label_makes_no_table(self):
        path = self.file("site,a,b,age\nN,y,y,30\nS,y,y,50\n")
        self.assertNotIn("--counts", run(path, "--columns", "a,b", "--by", "site")[2])
        path = self.file("site,arm,a,b,age\nN,1,y,y,30\nN,2,y,y,50\nS,1,y,y,41\n")
        self.assertNotIn("--counts", run(path, "--columns", "a,b", "--by", "site,arm")[2])

    def test_nor_does_agreement_alone(self):
        path = self.file("site,a,b,age\nN,y,y,30\nN,n,n,50\nS,y,y,41\nS,n,n,62\n")
        status, _, err = run(path, "--columns", "a,b", "--by", "site")
        self.assertEqual((status, err), (0, ""))

    def test_each_group_may_have_its_table(self):
        cells = [(site, *cell) for site in (1, 7) for cell in CELLS]
        flags = ["--columns", "a,b", "--by", "site"]
        for listed, advice in [(cells, ["len"]), (cells[:2] + cells[6:], [])]:
            path = self.file(lines(("a", "b", "len", "site"), *((*c, s) for s, *c in listed)))
            self.assertEqual(re.findall("--counts (.*)", run(path, *flags)[2]), advice)

    def test_one_row_per_rating_keeps_its_own_notice(self):
        def notices(pairs):
            return str(self.read(lines(*((*p, i * i % 7) for i, p in enumerate(pairs)))).notices)

        for pairs in (product("123", repeat=2), permutations("wxyz", 2)):
            self.assertEqual(re.findall("--long ITEM|--counts", notices(pairs)), ["--long ITEM"])
        table = notices(product("xyz", repeat=2))
        self.assertEqual(re.findall("--long ITEM|--counts", table), ["--counts"])
        self.assertIn("--columns 1,2 --counts 3", notices(product("01", repeat=2)))

    def test_a_design_of_two_factors_is_no_table(self):
        content = lines(*((a, b, n, n) for a, b, n in CELLS))
        self.assertNotIn("--counts", str(self.read(content, columns="3,4").notices))

    def test_a_sample_size_beside_items_gets_none(self):
        traits = [(30, i % 7, i % 8, i % 9, "yn"[i % 2], "yn"[i % 2]) for i in range(12)]
        for content in (
            "id,n,a,b\n" + rows("{i},2{i},{a},{b}\n"),
            "n,a,b\n" + rows("2{i},{a},{b}\n"),
            lines(("id", "a", "b", "n"), *((i, *cell) for i, cell in enumerate(CELLS * 2))),
            lines(("n", "author", "year", "land", "a", "b"), *traits),
            lines(("a", "b", "n"), *((a, b, f"{n}.5") for a, b, n in CELLS)),
            lines(("id", "a", "b"), *((i, a, b) for i, (a, b, _) in zip([3, 1, 2, 4], CELLS))),
            lines(("a", "b", "year"), *((a, b, 2020) for a, b, _ in CELLS)),
            "a,b,n\n" + rows("{a},{b}\n"),
        ):
            with self.subTest(content):
                self.assert_notices(self.read(content, columns="a,b"))
