"""Separators, titles, headers and columns."""

from kappa import agreement, read_agreement, read_csv_data
from tests.support import PAIRS, FileCase, rows, run

HEADER = "id,first,second\n"
SKIPPED = "skipped line 1 as a header, comparing 'first' with 'second'"
WIDE = "id,text, Coder A ,note,Coder B\n" + rows('{i},"one, two",{a},,{b}\n')


class Separators(FileCase):
    def test_ordinary_ways_of_saving(self):
        for content in (
            rows(),
            rows().rstrip(),
            rows("{i};{a};{b}\r\n"),
            rows("{i}\t{a}\t{b}\r"),
            rows("{i} | {a} | {b}\n"),
            rows('{i}, "{a}" , "{b}" \n'),
            rows("{i},{a},{b},,\n\n  \n,,,,\n"),
            rows("{i},{a},{b}\n,,\n"),
            "\n" * 1500 + rows(),
            "\ufeff" + rows("{a},{b}\n"),
            rows("#{i},{a},{b}\n"),
            rows("Item {i}, part 1, page 2;{a};{b}\n"),
            rows("d{i}|s|t,{a},{b}\n"),
            rows('"Hi" said {i}\t{a}\t{b}\n'),
            rows("7,{a},{b}\n"),
        ):
            self.assert_reads(content, PAIRS)

    def test_commas_before_spaces_may_be_the_separators(self):
        for mark in ";|":
            pairs = [(f"x{mark}{a}", f"x{mark}{b}") for a, b in PAIRS]
            content, doubt = rows("{i}, {a}, {b}, ok\n", pairs), f'--delimiter "[{mark}]" settles'
            self.assert_reads(content, pairs, doubt, columns="2,3")
            self.assert_reads(content, pairs, columns="2,3", delimiter=",")
            self.assert_reads(rows("{i}, {a}, {b}\n", pairs), pairs)

    def test_commas_in_one_column_or_in_numbers_are_text(self):
        self.assert_reads(rows("Abe{i}, 2018;{a};{b};ok\n"), PAIRS, columns="2,3")
        pairs = [("1,5", "2,6"), ("3,5", "3,6"), ("4,5", "5,6")]
        self.assertEqual(read_csv_data(self.file(rows("{i};{a};{b}\n", pairs))), pairs)

    def test_prose_commas_in_several_columns_or_above_them(self):
        for mark in ";\t|":
            body = rows("Abe{i}, 2018;{a};{b};fine, checked\n").replace(";", mark)
            self.assert_reads(body, PAIRS, columns="2,3")
            sheet = "id;Ann, cm;Bob, cm\n1;1,5;1,4\n2;2,5;2,0\n".replace(";", mark)
            self.assertEqual(read_csv_data(self.file(sheet)), [("1,5", "1,4"), ("2,5", "2,0")])

    def test_the_cut_with_more_raters_side_by_side_wins(self):
        for between, inside, *doubt in [(";", ", "), (", ", ";", "';' fits as well")]:
            pairs = [(f"x{inside}{a}", f"x{inside}{b}") for a, b in PAIRS]
            row = between.join(["{a}", "{b}", "{a}", "ok\n"])
            self.assert_reads(rows(row, pairs), pairs, *doubt, columns="1,2")

    def joined(self, template, **options):
        """Return the result of a file per rater, where X stands for the label."""
        paths = [self.file(rows(template.replace("X", f"{{{r}}}")), f"{r}.csv") for r in "ab"]
        return read_agreement(*paths, join="1,2", **options)

    def test_authors_are_no_raters_side_by_side(self):
        for mark in ";\t|":
            long = rows("Abe, Abe, {i};Ann;{a}\nAbe, Abe, {i};Bob;{b}\n").replace(";", mark)
            for result in (self.joined(f"Abe, Abe, {{i}}{mark}X\n"), self.read(long, long="1,2,3")):
                self.assertEqual((result.n, result.kappa, result.notices), (12, 0.5, []))

    def test_a_tab_wins_any_tie(self):
        for mark in ",;|":
            content = rows("A,A,A,{i}\t{a}\t{b}\tok\n").replace(",", mark)
            self.assert_reads(content, PAIRS, columns="2,3")
        pairs = [(f"x,{a},{a}", f"x,{b},{b}") for a, b in PAIRS]  # the commas fit perfectly too
        self.assert_reads(rows("{i}\t{a}\t{b}\n", pairs), pairs)

    def test_a_tab_that_pads_or_fits_worse_does_not_win(self):
        self.assert_reads(rows("{i},\t{a},\t{b},\tok\n"), PAIRS, columns="2,3")
        self.assert_reads(rows("doc\t{i},{a},{b}\n"), PAIRS)

    def test_commas_that_fit_perfectly_win_with_a_notice(self):
        pairs = [(f"x;{a};{a}", f"x;{b};{b}") for a, b in PAIRS]
        self.assert_reads(rows("{i}, {a}, {b}\n", pairs), pairs, "at ',', but ';' fits as well")

    def test_the_notice_names_a_delimiter_that_works(self):
        for mark in ";\t":
            template = f"{{i}}{mark}X{mark}Abe, Cox, Cox\n"
            advised = self.joined(template).notices[0].split('"')[-2]
            result = self.joined(template, delimiter=advised)
            self.assertEqual((result.n, result.kappa, result.notices), (12, 0.5, []))

    def test_halves_of_decimals_are_no_shared_label(self):
        content = "7,4;3,6;4,7\n7,6;6,8;7,3\n3,4;2,8;8,8\n5,0;5,4;2,1\n"  # 4;2 comes in two columns
        self.assertIn("7,4", self.read(content, raters="1,2,3").labels)

    def test_separators_inside_documents_do_not_count(self):
        self.assert_reads(rows('"{i}\n' + "x;x\n" * 30 + '",{a},{b}\n'), PAIRS)

    def test_spaces_cannot_show_an_empty_cell(self):
        result = self.read(rows("{i} {a} {b}\n") + "13  no\n", delimiter=" ")
        self.assert_notices(result, "line 13: a cell is missing", "skipped 1 item")
        self.assert_reads(rows("{i}   {a}  {b}\n"), PAIRS, delimiter=" ")

    def test_a_named_separator(self):
        self.assert_reads(rows("{i}:{a}:{b}\n"), PAIRS, delimiter=":")
        self.assert_reads(rows("{i}\t{a}\t{b}\n"), PAIRS, delimiter="tab")
        self.assert_refused(rows("{i}:{a}:{b}\n"), "--delimiter")
        for delimiter in ("", "::", '"', "\n"):
            self.assert_refused(rows(), "one character", delimiter=delimiter)


class Titles(FileCase):
    def test_rows_above_the_table(self):
        for title in ("Pilot\n", "Pilot,,\n,,\n", "# Saved, today\n", "# note\n" * 20):
            self.assert_reads(title + rows(), PAIRS, "above the table")
            self.assert_reads(title + HEADER + rows(), PAIRS, "above the table", "as a header")
        self.assert_reads("sep=;\n" + rows("{i};{a};{b}\n"), PAIRS, "1 row above.*line 2")

    def test_each_row_of_a_title_is_counted_and_shown(self):
        content = "Pilot,,\nRound 2,,\n" + HEADER + rows()
        notice = "skipped 2 rows above the table, which starts on line 3: 'Pilot', 'Round 2'$"
        for options in ({"header": True}, {"columns": "first,second"}):
            self.assert_reads(content, PAIRS, notice, **options)

    def test_labels_that_equal_the_headings_do_not_move_the_table(self):
        pairs = [("a", "b"), ("a", "a"), ("b", "b"), ("b", "a")]
        self.assert_reads("id,a,b,note\n" + rows("{i},{a},{b},A\n", pairs), pairs, columns="a,b")

    def test_a_first_item_with_blank_ratings_is_no_title(self):
        for top, line, pair in [
            ("0,,\n", "{i},{a},{b}\n", ("", "")),
            ("0,yes\n", "{i},{a},{b}\n", ("yes", "")),
            (",no\n", "{a},{b}\n", ("", "no")),
        ]:
            self.assert_reads(top + rows(line), PAIRS, r"skipped 1 item .*line 1\)")
            for header in (None, False):
                result = self.read(top * 2 + rows(line), header=header, keep_blank=True)
                self.assertEqual(
                    result.matrix, agreement(*zip(*[[x or "-" for x in pair]] * 2, *PAIRS)).matrix
                )

    def test_a_number_alone_on_its_line_is_a_title(self):
        for header in (None, False):
            for title in ("2024", "3"):
                content, notice = f"{title}\n{rows()}", f"1 row above.*'{title}'"
                self.assert_reads(content, PAIRS, notice, header=header, keep_blank=True)
        self.assert_reads("yes\n" + rows("{a},{b}\n"), PAIRS, r"skipped 1 item .*line 1\)")

    def test_a_rater_who_starts_late(self):
        content = "Pilot,\nyes,\nrare,\nno,\n" + rows("{a},{b}\n")
        self.assert_reads(content, PAIRS, "1 row above", r"skipped 3 items .*line 2\)")

    def test_no_header_makes_a_full_first_row_an_item_unless_it_breaks_the_series(self):
        for identifier, items in [("{a}{b}", 13), ("{i}", 12)]:
            content = "Abe,,\n" + rows(identifier + ",{a},{b}\n")
            self.assertEqual(self.read(content, header=False, keep_blank=True).n, items)

    def test_a_title_like_the_names_below_it(self):
        content = "Week 1,,\nWeek 2,yes,no\n" + rows()
        self.assert_reads(content, PAIRS, "above the table", header=True)

    def test_a_padded_title_of_two_cells(self):
        self.assert_reads("Saved,today,\n" + HEADER + rows(), PAIRS, "'Saved,today'", header=True)


class Headers(FileCase):
    def test_recognised(self):
        self.assert_reads(HEADER + rows(), PAIRS, SKIPPED)
        self.assert_reads(HEADER + rows("{i},{a},{b},\n"), PAIRS, SKIPPED)
        self.assert_reads(HEADER + rows("{a}{b},{a},{b}\n"), PAIRS, SKIPPED)
        self.assert_reads("first,second\n" + rows("{a},{b}\n"), PAIRS, SKIPPED)
        self.assert_reads("first,second\n1,1\n2,2\n", [("1", "1"), ("2", "2")], SKIPPED)
        self.assert_reads("V1,V2,V3\n" + rows(",{a},{b}\n"), PAIRS, "as a header")
        for header in ("V1,V2,V3\n", ",0,1\n"):
            self.assert_reads(header + rows(pairs=PAIRS[:3]), PAIRS[:3], "as a header")

    def test_one_off_labels_stay_data(self):
        pairs = [("cat", "dog"), ("owl", "owl"), ("eel", "eel")]
        self.assert_reads(rows("doc{i},{a},{b}\n", pairs), pairs)
        self.assert_reads(rows("{a},{a},{b}\n", pairs), pairs, "may be a header; --header")

    def test_a_single_sign_is_counted_with_a_notice(self):
        self.assert_reads("id,yes,no\n" + rows(), [("yes", "no"), *PAIRS], "--header")
        self.assert_reads("3,3\n1,1\n", [("3", "3"), ("1", "1")], "--header")
        pairs = [("cat", "dog"), *PAIRS, ("owl", "eel")]
        self.assert_reads(rows("{a},{b}\n", pairs), pairs, "--header")

    def test_a_name_for_identifiers_is_a_sign(self):
        body, pairs = "Abe,in,in\nBly,in,out\nCox,out,out\n", [("in", "in"), ("in", "out")]
        pairs.append(("out", "out"))
        for name in ("id", "Study", "record_id", "SubjectID"):
            self.assert_reads(f"{name},first,second\n{body}", pairs, SKIPPED)
            self.assert_reads(f"{name},in,out\n{body}", [pairs[1], *pairs], "may be a header")
        self.assert_reads(
            f"study,in,in\n{body}study,in,in\nstudy,in,out\n", [pairs[0], *pairs, *pairs[:2]]
        )

    def test_an_identifier_of_the_same_family_is_at_most_doubtful(self):
        pairs = [("y", "y"), ("n", "n"), ("n", "n")]
        self.assert_reads("NY-1,y,y\nLA-2,n,n\nLA-3,n,n\n", pairs, "may be a header")

    def test_a_header_that_is_one_name_short(self):
        self.assert_reads('"first","second"\n' + rows('"{i}","{a}","{b}"\n'), PAIRS, header=True)

    def test_a_title_is_not_a_header_that_is_one_name_short(self):
        for title in ("Pilot\n", "Pilot,\n"):
            self.assert_reads(title + "0,yes,no\n" + rows(), PAIRS, "above the table", header=True)

    def test_the_user_decides(self):
        self.assert_reads("0,yes,maybe\n" + rows(), PAIRS, header=True)
        self.assert_reads(HEADER + rows(), [("first", "second"), *PAIRS], header=False)
        self.assert_refused(HEADER + rows(), "True, False or None", header=0)

    def test_a_second_header_row(self):
        content, pairs = "Study,wave 2,March\n" + HEADER + rows(), [("first", "second"), *PAIRS]
        self.assert_reads(content, pairs, "read line 2 .*another header", header=True)

    def test_a_second_header_row_above_identifiers_that_are_words(self):
        content = "Study,March,April\n" + HEADER + rows("{a}{b},{a},{b}\n")
        self.assert_notices(self.read(content, header=True), "read line 2 .*another header")

    def test_joined_exports(self):
        pairs = [*PAIRS, ("first", "second"), *PAIRS]
        self.assert_reads((HEADER + rows()) * 2, pairs, SKIPPED, "read line 14 .*another header")


class NumberedRaters(FileCase):
    """A header of 1, 2, 3 looks like an item's ratings."""

    def study(self, top, template, **options):
        items = rows(template, [(1, 1), (1, 2), (2, 2), (3, 3), (0, 0), (3, 0)] * 2)
        return self.read(f"{top}\n{items}", **options)

    def test_is_scored_with_a_notice_until_the_user_decides(self):
        for top, template, raters in [
            ("word,1,2,3", "dog,{a},{b},{a}\n", "2:4"),
            ("word,0,1,2", "dog,{a},{b},{a}\n", "4,2,3"),
            ("0,1,2", "{a},{b},{a}\n", "1:3"),
        ]:
            result = self.study(top, template, raters=raters)
            self.assertEqual(result.n, 13)
            self.assert_notices(result, "line 1 .*may be a header")
            for header, n in [(True, 12), (False, 13)]:
                result = self.study(top, template, raters=raters, header=header)
                self.assertEqual((result.n, result.notices), (n, []))

    def test_other_first_items_get_none(self):
        for top in ("cow,1,2,2", "cow,3,2,1", "cow,0,1,3"):
            self.assert_notices(self.study(top, "dog,{a},{b},{a}\n", raters="2:4"))
        self.assert_notices(self.study("cow,1,2,3", "dog,{a},{b},{a}\n", raters="2:3"))
        self.assert_notices(self.study("P0,1,2,3", "P{i},{a},{b},{a}\n", raters="2:4"))
        gap = self.study("cow,1,2,", "dog,{a},{b},{a}\n", raters="2:4")
        self.assert_notices(gap, "some rater lacks")


class Columns(FileCase):
    def test_chosen_by_name_or_number(self):
        for columns in (["coder a", " CODER B"], "id,Coder A,Coder B", ["Coder A", 5]):
            self.assert_reads(WIDE, PAIRS, columns=columns)
        self.assert_reads(WIDE, PAIRS, "'Coder A' with 'Coder B'", columns=[1, 3, 5])
        self.assert_reads(WIDE, [(b, a) for a, b in PAIRS], columns="Coder B,Coder A")

    def test_a_last_comma_chooses_no_column_with_a_blank_name(self):
        content = ",a,b,site\n" + rows("{i},{a},{b},N\n")
        for columns in ("a,b,", "a,b, ", ",a,b", ",a,b,"):
            self.assert_reads(content, PAIRS, columns=columns)
        self.assertEqual(self.read(content, raters="2,3,", header=True).raters, ["a", "b"])
        out = run(self.file(content), "--columns", "a,b", "--by", "site,")[1]
        self.assertIn("\nN,12,2,", out)

    def test_a_star_may_be_part_of_a_name(self):
        self.assert_reads("id,A*,b\n" + rows(), PAIRS, columns="a*,b")

    def test_numbers_are_names_if_one_is_past_the_last_column(self):
        content = "item,3,101,2\n" + rows("{i},{a},{b},x\n")
        for columns in ("3,101", "item,3,101", [3, 101]):
            self.assert_reads(content, PAIRS, columns=columns)
        self.assertEqual(self.read(content, columns="2,3", header=True).raters, ["3", "101"])
        self.assert_refused(content, "'101' does not exist", columns="4,101")
        self.assert_refused(content, "'101' does not exist", columns="3,101", header=False)

    def test_a_position_that_is_another_columns_name_gets_a_notice(self):
        body = rows("{i},{a},{b},{a}\n").replace("yes", "1").replace("no", "2")
        for top, raters, header, positions in [
            ("id,1,2,3\n", "1,2,3", None, "2, 3, 4"),
            (",1,2,3\n", "1,2,3", None, "2, 3, 4"),
            ("0,3,2,4\n", "2,3,4", True, "3, 2, 4"),
            ("0,3,2,4\n", "2,3,4", None, None),  # a first item
            ("id,1,2,3\n", "1,2,3", False, None),
            ("id,1,2,3\n", "2,3,4", True, None),  # 4 is no name, so these are positions
            ("id,2,3,4\n", "2,3,4", True, None),
        ]:
            with self.subTest(top, raters=raters, header=header):
                notices = self.read(top + body, raters=raters, header=header).notices
                advised = [text.split(": ")[-1] for text in notices if "for positions" in text]
                self.assertEqual(advised, [positions] if positions else [])

    def test_a_header_of_nothing_but_the_chosen_numbers(self):
        self.assert_reads("7,9\n" + rows("{a},{b}\n"), PAIRS, columns="7,9")
        result = self.read("2,1\n" + rows("{a},{b}\n"), columns="1,2", header=True)
        self.assert_notices(result, "for positions.*: 2, 1$")

    def test_names_find_their_header(self):
        self.assert_reads("a,b,c,d,e\n" + WIDE, PAIRS, "1 row above", columns="Coder A,Coder B")

    def test_and_the_first_of_two(self):
        self.assertEqual(self.read(("id,a,b\n" + rows()) * 2, columns="a,b").n, 25)

    def test_a_header_can_be_longer_than_its_rows(self):
        content = "id,a,b,note\n" + rows() + "13,no,no,unsure\n"
        self.assert_refused(content, "4 columns")
        self.assert_reads(content, [*PAIRS, ("no", "no")], columns="a,b")

    def test_a_spare_column_may_be_first_filled_after_the_sample(self):
        content = "id,a,b,\n" + rows("{i},{a},{b},\n", PAIRS * 100) + "1201,no,no,unsure\n"
        self.assert_reads(content, [*PAIRS * 100, ("no", "no")], columns="a,b")

    def test_wrong_columns_get_a_notice(self):
        result = self.read(rows("{i},R1,{a}\n{i},R2,{b}\n"))
        self.assert_notices(result, "one row per rating", "share no label")
        self.assert_notices(self.read(rows("1,2,{i}\n")), "identifiers.*--raters")

    def test_ratings_shifted_into_a_spare_column(self):
        content = "id,text,a,b,note\n" + rows("{i},text,{a},{b},\n")
        self.assert_refused(content + "13,one, two,no,no,\n", "line 14: 6 cells", columns="a,b")
        self.assert_reads(content + "13,text,no,no,,\n", [*PAIRS, ("no", "no")], columns="a,b")

    def test_never_guessed(self):
        self.assert_refused(WIDE, "3 'Coder A', 4 'note', 5 'Coder B'.*--columns.*--raters.*--long")
        for columns, cause in [
            ("Coder A,Coder C", "'Coder C' does not exist.*'Coder B'"),
            ("x,y", "'x' does not exist"),
            ("3,6", "'6' does not exist"),
            ("0,1", "'0' does not exist"),
            ("3,Coder A", "twice"),
            ("3", r"takes \[ID,\]A,B"),
            ("1,2,3,5", "use --raters"),
            ("3\n5", "one row"),
        ]:
            self.assert_refused(WIDE, cause, columns=columns)
        self.assert_refused(WIDE, "by number", columns="Coder A,Coder B", header=False)
        self.assert_refused("a,b,B\n" + rows(), "ambiguous", columns="a,b")
        self.assert_refused("a,b\n" + rows(), "fewer names", columns="a,b")
