"""A range of columns in --raters and --each, which must do just what its list does."""

import csv
import io
import itertools
import json
import random
import re
import subprocess
import sys

from tests.support import ROOT, FileCase, run

RATERS = ["id", "Ann", "Bob", "Cy", "Di", "Eve", "note"]
CODEBOOK = ["id", "rater", "topic", "tone", "aim: main, or not", "a*b", "frame", "note"]
LONG = "--long", "id,rater,*"
PAIRED = "--columns", "*_ann,*_bob"
ACCENTS = "\xe9", "e\u0301"
AWKWARD = ["1", "2", "3", "7", "", "x", "X", "a,b", "a:b", "a", "b", "b:c", "c", "1:2", "*", "q*"]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def typed(*entries):
    return as_csv([entries]).strip()


def body(header):
    """Return rows in which every column has ratings of its own. A rater's rows come in twos."""
    draw = random.Random(len(header))
    rows = [draw.choices(["yes", "no"], k=len(header)) for _ in range(40)]
    for number, row in enumerate(rows):
        row[0] = f"P{number}"
        if header[1] == "rater":
            row[:2] = f"P{number // 2}", "AB"[number % 2]
    return rows


class Ranges(FileCase):
    def study(self, header, above="", name="study.csv"):
        return self.file(above + as_csv([header, *body(header)]), name)

    def assert_same(self, *arguments, listed):
        """Check that the last argument does what the `listed` entries do."""
        with self.subTest(arguments[1:]):
            expected = run(*arguments[:-1], listed, "--json")
            self.assertEqual(expected[0], 0, expected)
            self.assertEqual(run(*arguments, "--json"), expected)

    def assert_error(self, *arguments, cause):
        with self.subTest(arguments[1:]):
            status, out, err = run(*arguments)
            self.assertEqual((status, out, err.count("\n")), (1, "", 1))
            self.assertRegex(err, cause)


class Raters(Ranges):
    def test_names_and_numbers_alone_or_in_a_list(self):
        for above in ("", "Pilot\n", "Saved,10:30,,,,,\n"):
            path = self.study(RATERS, above)
            for entries, listed in [
                ("Ann:Eve", "Ann,Bob,Cy,Di,Eve"),
                ("ann : CY", "Ann,Bob,Cy"),
                ("Eve,Ann:Cy", "Eve,Ann,Bob,Cy"),
                ("Di:Eve,Ann:Ann", "Di,Eve,Ann"),
                ("2:6", "2,3,4,5,6"),
                ("2:2,4", "2,4"),
                ("6,2:3,Cy:Di", "6,2,3,Cy,Di"),
            ]:
                self.assert_same(path, "--raters", entries, listed=listed)

    def test_in_python(self):
        content = as_csv([RATERS, *body(RATERS)])
        for raters in ("Bob:Di", ["Bob", "Cy:Di"], [3, "4:5"]):
            self.assertEqual(self.read(content, raters=raters).raters, ["Bob", "Cy", "Di"])

    def test_without_a_header(self):
        path = self.file(as_csv(body(RATERS)))
        self.assert_same(path, "--no-header", "--raters", "2:4", listed="2,3,4")
        self.assert_error(path, "--no-header", "--raters", "A:C", cause="choose them by number")

    def test_numbers_that_are_names_too_do_as_in_a_list(self):
        for header, entries, listed in [
            (["id", "1", "2", "3"], "2:3", "2,3"),
            (["id", "103", "101", "102"], "101:103", "101,102,103"),
        ]:
            self.assert_same(self.study(header), "--raters", entries, listed=listed)

    def test_a_rater_called_2_is_not_the_second_column(self):
        path = self.study(["id", "site", "A", "2", "*", "B"])
        self.assert_same(path, "--raters", "A:B", listed="A,4,*,B")
        self.assert_same(path, "--raters", "*:B", listed="*,B")

    def test_an_end_may_hold_a_colon(self):
        path = self.study(["id", "R: Ann", "R: Bob", "R: Cy"])
        self.assert_same(path, "--raters", "R: Ann:R: Cy", listed="R: Ann,R: Bob,R: Cy")

    def test_a_column_of_that_very_name_wins(self):
        for above in ("", "Saved,today,at,,10:30,\n"):
            content = above + as_csv([["id", "A", "B", "A:B", "2:3", "C"], *body("iABxyC")])
            self.assertEqual(self.read(content, raters="A:B,2:3").raters, ["A:B", "2:3"])

    def test_even_above_ratings_of_that_form_or_in_a_repeated_header(self):
        content = as_csv([["id", "2:3", "4:5", "x", "y"], *body("iABxy")])
        for text in (content.replace("yes", "1:16"), "Saved,today,,,\n" + content * 2):
            self.assertEqual(self.read(text, raters="2:3,4:5").raters, ["2:3", "4:5"])

    def test_and_under_a_row_that_holds_its_halves(self):
        content = as_csv([["", "Ann", "x", "Bob"], ["id", "Ann:x", "Bob:x", "n"], *body("iABx")])
        self.assertEqual(self.read(content, raters="Ann:x,Bob:x").raters, ["Ann:x", "Bob:x"])

    def test_but_never_two_numbers_alone(self):
        content = as_csv([["id", "A", "B", "2:3"], *body("iABx")])
        self.assertEqual(self.read(content, raters="2:3").raters, ["A", "B"])

    def test_and_in_a_second_row_that_another_name_shows_to_be_the_header(self):
        content = as_csv([["", *"RRRR"], ["id", "2:3", "x", "y", "z"], *body("iAxyz")])
        result = self.read(content.replace("yes", "1:16").replace("no", "1:4"), raters="2:3,z")
        self.assertEqual(result.raters, ["2:3", "z"])

    def test_an_items_time_is_no_column(self):
        header = ["time", *"ABCDEFGHIJK"]
        rows = [[f"2:{second:02}", *row[1:]] for second, row in enumerate(body(header))]
        for items, raters in [
            (rows, "2:12"),
            (rows[12:], "2:12"),
            (rows[:13], "2:12"),
            (rows, "2:10,J,K"),
            (rows[:11], "2:10,J:K"),
            (rows[:10], "2:10,11,12"),
        ]:
            result = self.read(as_csv([header, *items]), raters=raters)
            self.assertEqual((result.raters, result.n), (header[1:], len(items)))

    def test_but_is_refused_where_no_name_shows_the_header(self):
        header = ["time", *"ABCDEFGHIJK"]
        rows = [[f"2:{second:02}", *row[1:]] for second, row in enumerate(body(header))]
        for table in ([header, *rows], [header, *rows[:11]], rows[10:]):
            path, cause = self.file(as_csv(table)), "a cell holds '2:10'.*list the columns"
            self.assert_error(path, "--raters", "2:10,11,12", cause=cause)
        listed = typed(*range(2, 13))
        self.assert_same(path, "--no-header", "--raters", "2:10,11,12", listed=listed)

    def test_a_heading_of_two_lines(self):
        path = self.study(["id", "Ann", "Bob\n(new)", "Cy"])
        self.assert_same(path, "--raters", "Ann:Cy", listed="Ann,3,Cy")

    def test_an_accent_stored_two_ways(self):
        for stored, given in itertools.permutations(ACCENTS):
            path = self.study(["id", f"Zo{stored}", "Bob", "Cy"])
            self.assert_same(path, "--raters", f"Zo{given}:Cy", listed="2,Bob,Cy")

    def test_beside_a_pattern_but_not_between_two(self):
        path = self.study(["id", "x_ann", "y_ann", "x_bob", "y_bob", "Cy", "Di"])
        flags = path, "--each", "x,y", "--raters"
        self.assert_same(*flags, "*_ann,Cy:Di", listed="*_ann,Cy,Di")
        self.assert_error(*flags, "*_ann:*_bob", cause=r"in --raters without a \*")

    def test_beside_variables_whose_names_are_numbers(self):
        path = self.study(["id", "101", "2", "Cy", "Di"])
        self.assert_same(path, "--each", "2,101", "--raters", "*,Cy:Di", listed="*,Cy,Di")

    def test_what_is_refused(self):
        path = self.study(["id", "A", "B", "", "C", "x", "X", "D", "A:B", "B:C"])
        for entries, cause in [
            ("B:A", "'B:A' is not a column, so it is read as a range, but it runs backwards"),
            ("3:2", "backwards"),
            ("A:Z", "column 'Z' does not exist; the columns are 1 'id', 2 'A'"),
            ("2:99999999999", "'2:99999999999' .* longer than the file's 10 columns"),
            ("2:" + "9" * 30, "longer than"),
            ("2:" + "9" * 5000, "is a number"),
            ("2:11", "column '11' does not exist"),
            ("B:101", "two names or two numbers"),
            ("A:C", "a column in it has no name"),
            ("C:D", "column 'x' is ambiguous"),
            ("A:B:C", "more than one of its colons"),
            ("A,:C", "column ':C' does not exist; a range such as A:C works only in"),
            ("2:3,B", "the same column twice"),
            ("A-B", "column 'A-B' does not exist; a range takes a colon, as in A:C"),
            ("D,2-3", "a range takes a colon"),
            ("A..B", "--raters takes A,B,C or A:C"),
        ]:
            self.assert_error(path, "--raters", entries, cause=cause)

    def test_no_other_flag_takes_one(self):
        path = self.study(RATERS)
        for flags in (["--columns", "Ann:Bob"], ["--long", "id:Ann,Bob,Cy"]):
            self.assert_error(path, *flags, cause="exist; a range such as A:C works only in --rat")
        self.assert_error(path, "--raters", "2,3", "--by", "Cy:Di", cause="does not exist")
        self.assert_error(path, "--columns", "Ann:Bob,*", "--each", "Cy", cause="works only in")
        self.assert_error(path, "--columns", "Ann,Bo-b", cause="does not exist; the columns are")


class Variables(Ranges):
    def test_one_row_per_rater_and_item(self):
        path = self.study(CODEBOOK, above="Codebook\n")
        for entries, listed in [
            ("topic:frame", typed(*CODEBOOK[2:7])),
            ("note,TOPIC:tone", "note,topic,tone"),
            (typed("aim: main, or not:a*b"), typed(*CODEBOOK[4:6])),
            ("3:5", "3,4,5"),
        ]:
            self.assert_same(path, *LONG, "--each", entries, listed=listed)

    def test_the_first_file_gives_the_names(self):
        ann = self.study(["id", "a", "b", "c", "d"], name="ann.csv")
        bob = self.study(["id", "c", "d", "b", "a", "e"], name="bob.csv")
        self.assert_same(ann, bob, "--join", "id,*", "--each", "a:c", listed="a,b,c")
        self.assert_same(bob, ann, "--join", "id,*", "--each", "c:b", listed="c,d,b")

    def test_side_by_side_in_either_layout(self):
        for header in (
            ["id", "a_ann", "B_Ann", "c_ann", "a_bob", "b_bob", "c_bob", "d_bob"],
            ["id", "a_ann", "a_bob", "note", "", "B_ann", "b_bob", "c_ann", "c_bob", "d_ann"],
        ):
            self.assert_same(self.study(header), *PAIRED, "--each", "a:c", listed="a,B,c")

    def test_a_variable_that_one_rater_lacks_is_never_left_out(self):
        whole = ["id", "a_ann", "b_ann", "c_ann", "a_bob", "b_bob", "c_bob"]
        for lacking in whole[1:]:
            path = self.study([name for name in whole if name != lacking])
            self.assert_error(path, *PAIRED, "--each", "a:c", cause=f"'{lacking}' does not exist")

    def test_a_bare_star_beside_another_pattern_finds_no_retest(self):
        path = self.study(["id", "H1", "H1_2", "H2", "H2_2", "H3", "H3_2"])
        self.assert_same(path, "--columns", "*,*_2", "--each", "H1:H3", listed="H1,H2,H3")
        self.assert_same(path, "--columns", "H*,H*_2", "--each", "1:3", listed="1,2,3")

    def test_but_loses_no_variable_whose_retest_stands_elsewhere(self):
        path = self.study(["id", "a", "b", "c", "a_2", "c_2", "b_2"])
        self.assert_same(path, "--columns", "*,*_2", "--each", "a:c", listed="a,b,c")
        path = self.study(["id", "a", "c", "b", "a_2", "b_2", "c_2"])
        self.assert_same(path, "--columns", "*,*_2", "--each", "a:c", listed="a,c,b")

    def test_nor_one_whose_retest_is_misspelled_or_absent(self):
        flags = "--columns", "*,*_2", "--each"
        for header in (
            ["id", "hip", "knee", "toe", "hip_2", "knee2", "toe_2"],
            ["id", "hip", "hip_2", "knee", "toe", "toe_2"],
        ):
            path = self.study(header)
            self.assert_error(path, *flags, "hip:toe", cause="column 'knee_2' does not exist")
            self.assert_same(path, *flags, "hip:hip,toe:toe", listed="hip,toe")

    def test_a_third_trial_is_named_with_the_range_that_takes_it_in(self):
        path = self.study(["id", "hip", "hip_2", "hip_3", "knee", "knee_2", "knee_3"])
        flags, cause = (path, "--columns", "*,*_2", "--each"), "'hip:knee' .* takes in 'hip_3'"
        self.assert_error(*flags, "hip:knee", cause=f"{cause}.* list the variables; the columns")
        self.assertEqual(run(*flags, "hip,knee")[0], 0)

    def test_nor_one_that_only_looks_like_a_retest(self):
        for names in (["item_1", "item_2", "item_3"], ["item", "item_2", "z"]):
            columns = dict.fromkeys([*names, *(f"{name}_2" for name in names)])
            flags = self.study(["id", *columns]), "--columns", "*,*_2", "--each"
            self.assert_same(*flags, f"{names[0]}:{names[2]}", listed=typed(*names))
        path = self.study(["id", "item", "item_2", "z", "z_2", "item_2_2"])
        self.assert_same(path, "--columns", "*,*_2", "--each", "item:z", listed="item,item_2,z")

    def test_a_pattern_is_plain_text(self):
        path = self.study(["id", *(f"{v} ({who})" for v in "abc" for who in ("Ann", "Bob"))])
        self.assert_same(path, "--columns", "* (Ann),* (Bob)", "--each", "a:c", listed="a,b,c")

    def test_an_accent_stored_two_ways_in_a_pattern(self):
        for stored, given in itertools.permutations(ACCENTS):
            path = self.study(["id", *(f"{v}_{stored}{n}" for v in "abc" for n in "12")])
            flags = "--columns", f"*_{given}1,*_{given}2", "--each"
            self.assert_same(path, *flags, "a:c", listed="a,b,c")

    def test_under_a_title_the_other_chosen_names_find_the_header(self):
        path = self.study(["id", "rater", "a", "b", "c"], above="Codes,a,c,,\n")
        self.assert_same(path, *LONG, "--each", "a:c", listed="a,b,c")

    def test_a_variable_may_be_called_by_a_number(self):
        path = self.study(["id", *(f"{v}_{who}" for v in "a2c" for who in ("ann", "bob"))])
        self.assert_same(path, *PAIRED, "--each", "a:c", listed="a,2,c")

    def test_a_file_that_cannot_be_read_is_blamed_and_not_the_range(self):
        flags = "--join", "id,*", "--each", "a:b"
        ann = self.study(["id", "a", "b"])
        self.assert_error(ann, self.folder / "bbo.csv", *flags, cause="bbo.csv: No such file")
        self.assert_error(ann, self.folder, *flags, cause="it is a folder")

    def test_a_pattern_that_fits_no_heading_is_refused(self):
        dotted = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"
        path = self.study(["id", *(f"{v}{dotted}{n}".lower() for n in "12" for v in "ab")])
        patterns = f"*{dotted}1,*{dotted}2"
        self.assert_error(path, "--columns", patterns, "--each", "a:b", cause="no heading fits")
        self.assert_same(path, "--columns", patterns.lower(), "--each", "a:b", listed="a,b")

    def test_numbers_keep_their_leading_zero(self):
        path = self.study(["id", "09_ann", "10_ann", "09_bob", "10_bob"])
        self.assert_same(path, *PAIRED, "--each", "09:10", listed="09,10")

    def test_and_gain_none(self):
        path = self.study(["id", *(f"{n}_{who}" for n in (8, 9, 10) for who in ("ann", "bob"))])
        self.assert_same(path, *PAIRED, "--each", "8:10", listed="8,9,10")

    def test_numbers_that_are_names_do_as_in_a_list(self):
        path = self.study(["id", "rater", "102", "101"])
        self.assert_same(path, *LONG, "--each", "101:102", listed="101,102")

    def test_what_is_refused(self):
        path = self.study(["id", "rater", "a", "b", "3", "c", "", "d", "x", "x", "e"])
        for entries, cause in [
            ("b:a", "study.csv: 'b:a' .* backwards"),
            ("a:z", "column 'z' does not exist; the columns are 1 'id'"),
            ("1:99999999999", "longer than"),
            ("a:c", "'3' in it would be taken for a position"),
            ("c:d", "has no name"),
            ("d:e", "'x' is ambiguous"),
            ("a-b", "a range takes a colon"),
            ("a:b,b", "--each names 'b' twice"),
        ]:
            self.assert_error(path, *LONG, "--each", entries, cause=cause)


class SortedAsText(Ranges):
    """pandas' pivot puts R10 before R2."""

    def test_raters_are_refused_and_the_advice_works(self):
        for form in ("R{}", "day 2, r{} (cm)"):
            names = sorted(form.format(number) for number in range(1, 13))
            path = self.study(["id", *names])
            entry = typed(f"{form.format(1)}:{form.format(12)}".upper())
            lost = re.escape(repr(form.format(2)))
            self.assert_error(path, "--raters", entry, cause=f"leave out {lost}.*list.*positions")
            self.assert_same(path, "--header", "--raters", "2:13", listed=typed(*names))

    def test_the_number_that_changes_need_not_be_the_last(self):
        path = self.study(["id", *sorted(f"R{number} t1" for number in range(1, 13))])
        self.assert_error(path, "--raters", "R1 t1:R12 t1", cause="leave out 'R2 t1'")

    def test_variables_are_refused_under_any_pattern(self):
        names = ["Q1", "Q10", "Q2"]
        path = self.study(["id", "rater", *names])
        self.assert_error(path, *LONG, "--each", "Q1:Q10", cause="leave out 'Q2'")
        path = self.study(["id", *(f"{name}_{who}" for name in names for who in ("ann", "bob"))])
        self.assert_error(path, *PAIRED, "--each", "Q1:Q10", cause="'Q2_ann'.* the names; the col")

    def test_but_not_where_the_command_chooses_them_too(self):
        path = self.study(["id", "rater", "R1", "R10", "R11", "R2", "R3"])
        self.assert_same(path, "--raters", "R1:R10,R2:R3", listed="R1,R10,R2,R3")
        self.assert_same(path, "--raters", "R1:R10,6,r3", listed="R1,R10,R2,R3")
        self.assert_same(path, *LONG, "--each", "R1:R10,R2:R3", listed="R1,R10,R2,R3")
        self.assert_error(path, "--raters", "R1:R10,R2", cause="leave out 'R3',")

    def test_nor_where_the_entry_is_a_heading_or_counts_up(self):
        content = as_csv([["id", "T1:T3", "x", "y", "T2", "03"], *body("iABxyz")])
        self.assertEqual(self.read(content, raters="T1:T3,x").raters, ["T1:T3", "x"])
        self.assertEqual(self.read(content, raters="2:4").raters, ["T1:T3", "x", "y"])
        result = self.read(content, raters="2:4,T2")  # here a name shows the header
        self.assertEqual(result.raters, ["T1:T3", "x", "y", "T2"])

    def test_before_the_range_too_and_where_the_numbers_fall(self):
        path = self.study(["id", "r2", "R3", "R1"])
        self.assert_error(path, "--raters", "R3:R1", cause="leave out 'r2'")

    def test_other_names_outside_are_not_meant(self):
        path = self.study(["id", "R1", "S3", "R02", "R2", "R3", "R4", "R04", "R5", "R3b"])
        self.assert_same(path, "--raters", "R2:R4", listed="R2,R3,R4")
        path = self.study(["id", "R1_t1", "R3_t2", "R2_t1", "R2_t2"])
        self.assert_same(path, "--raters", "R1_t1:R3_t2", listed="R1_t1,R3_t2")


class RatersAreShown(Ranges):
    """A column that stands between two raters is scored as one, so it must be seen."""

    def said(self, raters, *flags, names=("Ann", "sure", "Bob")):
        draw = random.Random(5)
        rows = [[f"P{n}", "NS"[n % 2], *draw.choices("1234", k=len(names))] for n in range(40)]
        path = self.file(as_csv([["id", "site", *names], *rows]))
        status, out, err = run(path, "--header", "--raters", raters, *flags)
        self.assertEqual(status, 0, err)
        return out, re.findall("--raters chose (.*); if one is no rater", err)

    def test_in_one_line_where_a_table_only_counts_them(self):
        for flags in (["--icc"], ["--form", "ICC2"], ["--by", "site"], ["--icc", "--by", "site"]):
            for raters in ("Ann:Bob", "3:5", "Ann,4:5"):
                self.assertEqual(self.said(raters, *flags)[1], ["'Ann', 'sure', 'Bob'"])
            self.assertEqual(self.said("Ann,sure,Bob", *flags)[1], [])

    def test_once_for_all_variables(self):
        names = "x_ann", "y_ann", "Cy", "sure", "Di"
        _, shown = self.said("*_ann,Cy:Di", "--each", "x,y", names=names)
        self.assertEqual(shown, ["'Cy', 'sure', 'Di'"])

    def test_not_where_the_output_names_them(self):
        for raters, flags in [
            ("Ann:Bob", []),
            ("Ann:Bob", ["--report"]),
            ("Ann:Bob", ["--confidence", "0.9"]),
            ("Ann:Bob", ["--disagreements"]),
            ("Ann:Bob", ["--icc", "--json"]),
            ("Ann:Bob", ["--icc", "--report"]),
            ("Ann:Bob", ["--against", "Ann", "--by", "site"]),
            ("3:4", ["--form", "ICC2"]),
        ]:
            out, shown = self.said(raters, *flags)
            self.assertEqual(("sure" in out, shown), (True, []), flags)
        self.assertEqual(self.said("3:4", "--icc")[1], ["'Ann', 'sure'"])

    def test_all_of_them_where_a_report_names_only_twelve(self):
        names = list("ABCDEFGHIJKLM")
        for flags in (["--report"], ["--confidence", "0.9"], ["--interval-method", "wald"]):
            self.assertEqual(self.said("A:L", *flags, names=names)[1], [])
            self.assertEqual(self.said("A:M", *flags, names=names)[1], [str(names)[1:-1]])
        for flags in ([], ["--disagreements", "--confidence", "0.9"]):
            self.assertEqual(self.said("A:M", *flags, names=names)[1], [])


class Pipes(Ranges):
    def piped(self, header, *flags):
        command = [sys.executable, ROOT / "kappa.py", "-", *flags]
        content = self.study(header).read_text()
        done = subprocess.run(command, input=content, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout, done.stderr

    def test_raters_and_a_single_variable_are_read_once(self):
        for header, flags in [
            (RATERS, ["--raters", "Ann:Eve"]),
            (RATERS, ["--raters", "*,Cy:Eve", "--each", "Ann"]),
            (CODEBOOK, [*LONG, "--each", typed("aim: main, or not")]),
        ]:
            self.assertEqual(self.piped(header, *flags), (0, *run(self.study(header), *flags)[1:]))

    def test_a_range_of_variables_needs_a_saved_file(self):
        for flags in (LONG, ("--raters", "note,*")):
            status, out, err = self.piped(CODEBOOK, *flags, "--each", "topic:tone")
            self.assertEqual((status, out), (1, ""))
            self.assertIn("--each on a saved file", err)


class AwkwardHeadings(Ranges):
    """A range prints what its columns print when they are chosen one by one, or else refuses."""

    def cases(self, before):
        draw = random.Random(42)
        for _ in range(200):
            outer = [draw.choices(AWKWARD, k=draw.randint(0, 2)) for _ in "lr"]
            inside = ["from", *draw.choices(AWKWARD, k=draw.randint(1, 3)), "to"]
            start = len(before) + len(outer[0]) + 1
            yield [*before, *outer[0], *inside, *outer[1]], range(start, start + len(inside))

    def test_raters(self):
        scored = 0
        for header, numbers in self.cases(["id"]):
            path = self.study(header)
            status, out, _ = run(path, "--raters", "from:to", "--json")
            if status == 0:
                by_number = run(path, "--header", "--raters", typed(*numbers), "--json")[1]
                # Numbers alone may bring a notice that they are headings too.
                got, expected = (json.loads(text) | {"notices": []} for text in (out, by_number))
                self.assertEqual(got, expected, header)
                scored += 1
            else:
                self.assertEqual((status, out), (1, ""))
        self.assertGreater(scored, 100)

    def test_variables(self):
        scored = 0
        for header, numbers in self.cases(["id", "rater"]):
            path = self.study(header)
            status, out, _ = run(path, *LONG, "--each", "from:to")
            if status == 0:
                by_number = run(path, *LONG, "--each", typed(*numbers))[1]
                _, *expected = csv.reader(by_number.splitlines())
                expected = [[header[int(number) - 1], *figures] for number, *figures in expected]
                self.assertEqual(list(csv.reader(out.splitlines()))[1:], expected, header)
                scored += 1
            else:
                self.assertEqual((status, out), (1, ""))
        self.assertGreater(scored, 50)
