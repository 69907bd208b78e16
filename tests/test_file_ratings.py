"""How a file's ratings are skipped, merged or left alone."""

from kappa import agreement
from tests.support import PAIRS, FileCase, rows

GAPS = rows() + "13,yes,\n,,\n14, ,no\n15,no\n16,,\n,,\n"


class Ratings(FileCase):
    def test_blank_ratings_are_skipped(self):
        self.assert_reads(GAPS, PAIRS, r"skipped 4 items.*line 13\).*--keep-blank")

    def test_or_kept(self):
        kept = [("yes", ""), ("", "no"), ("no", ""), ("", "")]
        result = self.read(GAPS, keep_blank=True)
        self.assertEqual((result.n, result.labels), (len(PAIRS + kept), ["", "no", "yes"]))
        self.assertEqual(result.matrix, [[1, 1, 0], [1, 6, 0], [1, 3, 3]])
        self.assert_notices(result)

    def test_missing_values_are_cleaned_like_ratings(self):
        for marker, missing in [("NA", "NA"), ("99.0", 99), ("99", ["NA", 99.0]), ("a;b", "a;b")]:
            content = rows() + f"13,{marker},no\n"
            self.assert_reads(content, PAIRS, r"1 item .*line 13\)$", missing=missing)
        self.assert_reads(rows() + "13,na,no\n", PAIRS, "1 item", missing="NA", ignore_case=True)
        self.assert_reads(rows() + "13,NA,no\n", [*PAIRS, ("NA", "no")], "--missing")

    def test_labels_are_cleaned_like_ratings(self):
        result = self.read("1,1.0,1.0\n2,2.0,1.0\n", labels=[2, 1])
        self.assertEqual((result.labels, result.matrix), (["2", "1"], [[0, 1], [0, 1]]))
        self.assertEqual(self.read(rows(), labels=[" YES", "No"], ignore_case=True).n, 12)
        self.assert_refused("1,1,2\n2,2,2\n", "repeats '1'", labels=[1, 1.0, 2])

    def test_whole_numbers_merge_with_their_floats(self):
        self.assert_reads("1,3,3.0\n2,-1,-1.0\n", [("3", "3"), ("-1", "-1")], "'3.0' as '3'")
        self.assert_reads("1,3.0,3.0\n2,4.0,4.0\n", [("3.0", "3.0"), ("4.0", "4.0")])

    def test_codes_stay_apart(self):
        pairs = [("1.1", "1.10"), ("01", "1"), ("1", "1"), ("v1", "v1.0")]
        self.assert_reads(rows(pairs=pairs), pairs, "'01' and '1', '1.1' and '1.10';")

    def test_decimal_commas(self):
        result = self.read("1;9,5;9,5\n2;10,5;10,5\n3;10;9,5\n", weights="linear")
        self.assertEqual((result.labels, result.notices), (["9,5", "10", "10,5"], []))

    def test_a_whole_number_with_a_decimal_comma(self):
        self.assert_reads("1;3;3,0\n2;4,0;4\n", [("3", "3"), ("4", "4")], "'3,0' as '3'")
        self.assertIn("1,000", self.read("1;1;1,000\n2;2;2\n").labels)

    def test_other_ways_to_say_no_rating(self):
        grades = [(a, b) for a in "123" for b in "123"] * 2
        for usual, marker in [
            (PAIRS, "-"),
            (PAIRS, "\u2014"),
            (grades, "-99"),
            (grades, "-9"),
            (grades, "-1"),
            ([("1", "2"), ("2", "1")], "-1.0"),
            (grades, "999"),
            (grades, "9"),
            ([("0", "0"), ("5", "5")], "9.0"),
            ([("1", "1")], "9"),
            ([("1", "1"), ("10", "10")], "99"),
            ([("1", "1"), ("2", "2")] * 2, "c"),  # a tenth of the ratings
            *((PAIRS, word) for word in ("error", "Errored", "TIMEOUT", "parse_error", "abstain")),
            (grades, "?x"),
            (grades, "c"),
        ]:
            pairs = [*usual, (marker, usual[0][0])]
            self.assert_reads(rows(pairs=pairs), pairs, "if that means no rating, --missing")

    def test_grades_that_only_look_like_markers(self):
        nines = "1 6 9", "1 2.5 9", "-1 1 9", "0 50 99", "-9 -5 0 9", "1 2 98.6", "9 x", "1 2a 3 9"
        for labels in ("+ -", "- +/- ++", "0 1 many", "ok error", "-1 1", "-1 0 1 2", *nines):
            pairs = [(label, label) for label in labels.split()] * 4
            self.assert_reads(rows(pairs=pairs), pairs)

    def test_a_minus_one_hides_no_other_code(self):
        pairs = [("1", "1"), ("2", "2"), ("3", "3"), ("-1", "1"), ("9", "2")]
        self.assert_reads(rows(pairs=pairs), pairs, "counted '-1', '9' like")

    def test_markers_that_may_be_as_common_as_any_label(self):
        for labels, *named in [
            ("-1 0 1 3", "'-1'"),
            ("-1 0 1 2.5 3",),
            ("-2 -1 0 3",),
            ("None 1 2", "'None'"),
            ("None NA 0.5", "'NA', 'None'"),
            ("None 1 2+",),
            ("None Mild",),
            ("None NA", "'NA'"),
            ("none 1 2",),
            ("(blank) 1 2", r"'\(blank\)'"),
            ("(blank) yes", r"'\(blank\)'"),
            ("(Blank) yes", r"'\(Blank\)'"),
            ("blank yes no", "'blank'"),
            ("BLANK 1 2", "'BLANK'"),
            ("blanket yes",),
        ]:
            pairs = [(label, label) for label in labels.split()] * 4
            notices = [f"counted {each} like .*--missing" for each in named]
            self.assert_reads(rows(pairs=pairs), pairs, *notices)

    def test_the_word_blank_is_still_scored(self):
        pairs = [("yes", "yes"), ("yes", "no"), ("no", "no"), ("Blank", "Blank")] * 3
        content = rows(pairs=pairs)
        # 3/4 agree, and chance is 2/4 * 1/4 + 1/4 * 2/4 + 1/4 * 1/4. Without it, 2/3 and 4/9.
        self.assertAlmostEqual(self.read(content).kappa, 7 / 11)
        self.assertAlmostEqual(self.read(content, missing="Blank").kappa, 2 / 5)
        self.assert_notices(self.read(content, labels="yes,no,Blank"))
        self.assert_notices(agreement(*zip(*pairs)), "counted 'Blank' .*replace it with None")

    def test_the_word_blank_is_no_sign_of_a_header(self):
        pairs = [("low", "high"), *[("1", "1"), ("2", "blank"), ("blank", "2")] * 2]
        self.assertEqual(self.read(rows("{a},{b}\n", pairs)).n, 7)

    def test_a_listed_label_is_meant(self):
        content = rows(pairs=[(label, label) for label in (-99, 1, 2, 3, 4, 5)] * 2)
        for weights in (None, "ordinal", "interval"):
            self.assert_notices(self.read(content, weights=weights), "counted '-99'")
            result = self.read(content, weights=weights, labels=[-99, 1, 2, 3, 4, 5])
            self.assert_notices(result)

    def test_letters_that_were_lost_on_saving(self):
        pairs = [("??", "??"), ("m??ig", "??"), ("m??ig", "m??ig"), ("gut", "gut")] * 3
        self.assert_reads(rows(pairs=pairs), pairs, r"counted '\?\?', 'm\?\?ig' like .*CSV UTF-8$")
        self.assert_notices(self.read(rows(pairs=pairs), labels="??,m??ig,gut"))
        self.assert_notices(agreement(*zip(*pairs)))  # which was never saved

    def test_one_question_mark_is_the_users_own(self):
        pairs = [("yes?", "yes?"), ("?flu?", "yes?"), ("?flu?", "?flu?")] * 3
        self.assert_reads(rows(pairs=pairs), pairs)

    def test_a_failure_is_a_label_only_if_every_rater_has_the_word(self):
        body = rows("{i},{a},{a},{b}\n") + "13,no,error,error\n"
        self.assert_notices(self.read(body, raters="2,3,4"), "counted 'error' .*--missing")
        self.assert_notices(self.read(body + "14,Error,no,no\n", raters="2,3,4"), "look alike")
        self.assert_reads(rows() + "13,no,no error\n", [*PAIRS, ("no", "no error")])

    def test_a_missing_value_that_matches_nothing(self):
        self.assert_reads(rows(), PAIRS, "no rating is '8,9'.*repeat the flag", missing="8,9")
        pairs = [*PAIRS, ("Skip", "no")]
        self.assert_reads(rows(pairs=pairs), pairs, "'skip'.*letter case", missing="skip")
        self.assert_reads(rows(), PAIRS, missing=["NA", "-", ""])

    def test_several_labels_in_a_cell(self):
        for one, other in [
            ("cost;time", "time;cost"),
            ("yes#no", "no"),
            ("yes, no", "no"),
            ("['yes', 'no']", "no"),
            ("yes\nno", "no"),
            ("yes,\n\nno", "no"),
            ("air%water", "water%air"),
            ("fat (%);no", "fat (%)"),
            ("yes\N{FULLWIDTH COMMA}no", "no"),
            ("yes\N{IDEOGRAPHIC COMMA}no", "no"),
            ("cost\N{FULLWIDTH SEMICOLON}time", "time;cost"),
        ]:
            pairs = [*PAIRS, (one, other)]
            self.assert_reads(rows('{i},"{a}","{b}"\n', pairs), pairs, "several labels.*as one")
        for labels in [
            ["Agree", "Agree, strongly"],
            ["3", "4", "3+4"],
            ["1", "5", "1,5"],
            ["5", "fat", "5% fat"],
        ]:
            pairs = [(label, label) for label in labels] * 4
            self.assert_reads(rows('{i},"{a}","{b}"\n', pairs), pairs)

    def test_a_list_of_percentages_is_still_a_list(self):
        for low, high in [("10%", "20%"), ("10 %", "20 %")]:
            pairs = [(low, low), (high, high), (f"{low};{high}", high)] * 4
            self.assert_reads(rows(pairs=pairs), pairs, "several labels")

    def test_accents_and_letter_case(self):
        self.assert_reads("1,\xe9,e\u0301\n2,a,a\n", [("\xe9", "\xe9"), ("a", "a")])
        self.assert_reads(rows() + "13,No,no\n", [*PAIRS, ("No", "no")], "--ignore-case")
        self.assert_reads(rows() + "13,No,no\n", [*PAIRS, ("no", "no")], ignore_case=True)

    def test_a_marker_is_missing_in_any_spelling_of_its_whole_number(self):
        for marker in ("-99", "-99.0", "-99.00"):
            self.assert_reads(rows() + "13,no,-99.00\n", PAIRS, "skipped 1 item", missing=marker)

    def test_a_row_that_is_mostly_gaps_is_no_stray(self):
        for gap, options in [("skip", {"missing": "skip"}), ("NA", {}), ("", {"keep_blank": True})]:
            notices = self.read(rows() + f"last,{gap},rare\n", **options).notices
            self.assertNotIn("like any other item", str(notices))
