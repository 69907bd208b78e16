"""A label that only one rater uses is named, if it is that rater's habit or seems mistyped."""

import unittest
import warnings
from collections import Counter

import kappa
from tests.support import FileCase, lines, rows, run

try:
    import numpy as np
    import pandas as pd
except ImportError:
    np = pd = None

SCREENED = [("include", "include"), ("exclude", "exclude")] * 4 + [("include", "exclude")] * 2
MISTYPED = [*SCREENED, ("include", "inclde")]


def named(label, times, rater):
    return f"only one rater uses {label!r} \\({times} times?, by '{rater}'\\); "


def shared(*labels):
    return [(label, label) for label in labels] * 3


class Rule(FileCase):
    def notices(self, pairs, **options):
        return self.read(rows(pairs=pairs), header=False, **options).notices

    def test_one_slip_is_enough(self):
        slips = ["inclde", "includes", "inklude", "inculde", "nclude", "Inclde", "include¬†"]
        for slip in [*slips, "in-clude"]:
            pairs = [*SCREENED, ("include", slip)]
            self.assert_reads(rows(pairs=pairs), pairs, named(slip, 1, "column 3"))

    def test_a_slip_in_any_word_and_any_script_with_letter_case(self):
        for label, slip in [("Not relevant", "Not relevnt"), ("да нет", "да нт"), ("yes", "ys")]:
            with self.subTest(slip):
                (notice,) = self.notices([*shared(label, "other"), (slip, label)])
                self.assertRegex(notice, named(slip, 1, "column 2"))

    def test_a_slip_in_a_label_that_starts_with_a_digit(self):
        pairs = [*shared("1 include", "2 exclude"), ("1 include", "1 inclde")]
        self.assert_reads(rows(pairs=pairs), pairs, named("1 inclde", 1, "column 3"))

    def test_a_slip_among_three_raters(self):
        trios = [("include",) * 3, ("exclude",) * 3] * 3 + [("include", "include", "inclde")]
        self.assert_notices(kappa.agreement(*zip(*trios)), named("inclde", 1, "rater 3"))
        result = self.read(lines(("Ann", "Bob", "Cy"), *trios), raters="Ann,Bob,Cy")
        self.assert_notices(result, named("inclde", 1, "Cy"))

    def test_six_letters_are_a_word_in_any_letter_case(self):
        for label, slip in [
            ("INCLUDE", "INCLDE"),
            ("NotRelevant", "NotRelevnt"),
            ("SEVERE", "SEVRE"),
            ("ТЯЖЕЛО", "ТЯЖЛО"),
        ]:
            pairs = [*shared(label, "other"), (label, slip)]
            self.assert_reads(rows(pairs=pairs), pairs, named(slip, 1, "column 3"))
            self.assert_notices(kappa.agreement(*zip(*pairs)), named(slip, 1, "rater 2"))

    def test_a_script_without_letter_case_has_habits_but_no_slips(self):
        for label, rare in [
            ("同意", "不同意"),
            ("긍정적", "부정적"),
            ("適切である", "不適切である"),
            ("COVID陽性", "COVID陰性"),
        ]:
            with self.subTest(rare):
                self.assertEqual(self.notices(shared(label, "0") + [(label, rare)] * 4), [])
                (notice,) = self.notices(shared(label, "0") + [(label, rare)] * 5)
                self.assertRegex(notice, named(rare, 5, "column 3"))

    def test_stray_punctuation_is_a_slip_in_any_script(self):
        for label, slip in [("はい", "はい。"), ("긍정적", "긍정적!"), ("非常同意", "非常-同意")]:
            pairs = [*shared(label, "0"), (label, slip)]
            self.assert_reads(rows(pairs=pairs), pairs, named(slip, 1, "column 3"))

    def test_a_word_beside_such_a_script_can_still_be_mistyped(self):
        (notice,) = self.notices([*shared("同意agree", "0"), ("同意agree", "同意agre")])
        self.assertRegex(notice, named("同意agre", 1, "column 3"))

    def test_a_rare_label_is_no_slip(self):
        for label, rare in [
            ("include", "maybe"),
            ("include", "inclu"),
            ("Grade II", "Grade III"),
            ("stage 2", "stage 3"),
            ("type b", "type c"),
            ("B-PER", "I-PER"),
            ("PRON", "PROPN"),
            ("no", "so"),
            ("1", "-1"),
            ("+", "++"),
        ]:
            with self.subTest(rare):
                self.assertEqual(self.notices([*shared(label, "0"), (label, rare)]), [])

    def test_close_labels_that_both_raters_use(self):
        self.assertEqual(self.notices([*shared("telic", "atelic"), ("telic", "atelic")]), [])

    def test_five_uses_make_a_habit(self):
        self.assertEqual(self.notices(SCREENED + [("include", "y")] * 4), [])
        (notice,) = self.notices(SCREENED + [("include", "y")] * 5)
        self.assertRegex(notice, named("y", 5, "column 3"))

    def test_two_raters_of_three_vouch_for_a_label(self):
        trios = [("a", "a", "a"), ("b", "b", "b"), ("a", "c", "c")] * 5
        self.assert_notices(kappa.agreement(*zip(*trios)))

    def test_blank_beside_zero(self):
        content = rows(pairs=[("1", "1"), ("", "0")] * 6)
        both = r"uses '' \(6 times, by 'column 2'\), '0' \(6 times, by 'column 3'\); "
        self.assert_notices(self.read(content, keep_blank=True), both)

    def test_the_commonest_few_are_shown(self):
        habits = [("include", label) for n, label in enumerate("uvwxyz", 5) for _ in range(n)]
        (notice,) = self.notices(SCREENED + habits)
        self.assertRegex(notice, r"uses 'z' \(10 times.*'y'.*'x'.*'w' \(7 [^)]*\) and 2 more; ")

    def test_no_slip_is_looked_for_in_a_long_text(self):
        for length, expected in [(60, 1), (61, 0)]:
            text = "a" * length
            self.assertEqual(len(self.notices([*shared(text, "b"), (text, text[1:])])), expected)

    def test_past_a_thousand_labels_only_habits_are_named(self):
        codes = [f"code {n}" for n in range(998)]
        self.assertRegex(self.notices(MISTYPED + shared(*codes[1:]))[0], "'inclde'")
        self.assertEqual(self.notices(MISTYPED + shared(*codes)), [])
        self.assertRegex(self.notices(MISTYPED * 5 + shared(*codes))[0], "'inclde'")

    def test_the_label_is_scored_as_typed(self):
        # Of 11 items 8 agree. Ann has 7 and 4 of the shared labels, Bob 4 and 6: chance is 52/121.
        self.assertAlmostEqual(self.read(rows(pairs=MISTYPED)).kappa, (88 - 52) / (121 - 52))


class Advice(FileCase):
    def test_the_command_says_what_to_do(self):
        status, _, err = run(self.file(rows(pairs=MISTYPED)))
        self.assertEqual(status, 0)
        self.assertEqual(
            err,
            "kappa.py: in the scored items, only one rater uses 'inclde' (1 time, by 'column 3'); "
            "a real category can stay, but if that is another label's spelling, correct it, "
            "and if that means no rating, --missing TEXT skips such a rating\n",
        )

    def test_a_skip_can_be_skipped(self):
        content = rows(pairs=SCREENED + [("include", "cannot grade")] * 5)
        result = self.read(content, missing=["cannot grade"])
        self.assert_notices(result, "skipped 5 items")

    def test_a_sequence_has_no_flags(self):
        self.assert_notices(kappa.agreement(*zip(*MISTYPED)), "no rating, replace it with None$")


class Quiet(FileCase):
    GRADES = [(1, 1), (2, 2), (3, 3), (2, 3), (0, 1)] * 5

    def test_where_a_near_miss_earns_credit(self):
        path = self.file(rows(pairs=self.GRADES))
        self.assertRegex(run(path)[2], named("0", 5, "column 2"))
        weights = [["--weights", name] for name in ["linear", "quadratic", "ordinal", "interval"]]
        for flags in [*weights, ["--icc"], ["--form", "ICC2"]]:
            with self.subTest(flags):
                self.assertEqual(run(path, *flags)[::2], (0, ""))

    def test_where_a_files_labels_are_listed(self):
        labels = ["include", "exclude", "inclde"]
        self.assert_notices(self.read(rows(pairs=MISTYPED), labels=labels))
        # A sequence's list is often made of whatever it holds.
        self.assert_notices(kappa.agreement(*zip(*MISTYPED), labels=labels), "'inclde'")

    def test_for_a_bare_table(self):
        table = [[20, 5, 9], [10, 15, 0], [0, 0, 0]]
        self.assert_notices(kappa.agreement_from_table(table))
        self.assert_notices(kappa.agreement_from_table(table, labels=["yes", "no", "ys"]))

    def test_where_another_notice_gives_the_cause(self):
        for label, cause in [("Include", "look alike"), ("NA", "counted 'NA' like any other")]:
            with self.subTest(label):
                pairs = SCREENED + [("include", label)] * 5
                self.assert_notices(self.read(rows(pairs=pairs)), cause)

    def test_beside_a_wrong_column(self):
        pairs = [("north", "include"), ("south", "exclude")] * 5
        self.assert_reads(rows(pairs=pairs), pairs, "share no label")

    def test_for_measurements(self):
        pairs = [(n / 2, n / 2) for n in range(13)] + [(1.0, 1.25)] * 5
        self.assert_notices(kappa.agreement(*zip(*pairs)), "look like measurements")


class BesideOtherNotices(FileCase):
    def test_none_hides_a_slip_or_a_habit(self):
        for other, cause in [
            ("NA", "counted 'NA' like any other"),
            ("Exclude", "look alike"),
            ("include;exclude", "several labels"),
        ]:
            for label, times in [("inclde", 1), ("x", 5)]:
                pairs = [*SCREENED, ("exclude", other), *[("include", label)] * times]
                self.assert_reads(rows(pairs=pairs), pairs, cause, named(label, times, "column 3"))
                result = kappa.agreement(*zip(*pairs))
                self.assert_notices(result, cause, named(label, times, "rater 2"))
                self.assertRegex(run(self.file(rows(pairs=pairs)))[2], f"{cause}.*\n.*{label!r}")

    def test_nor_do_lost_letters(self):
        pairs = MISTYPED + shared("??")
        self.assert_reads(rows(pairs=pairs), pairs, "CSV UTF-8", named("inclde", 1, "column 3"))

    def test_only_the_labels_that_they_leave_are_named(self):
        pairs = MISTYPED + [("include", "NA"), ("Exclude", "EXCLUDE")] * 5
        notices = "look alike", "counted 'NA'", named("inclde", 1, "column 3")
        self.assert_reads(rows(pairs=pairs), pairs, *notices)

    def test_a_slip_for_a_label_that_has_a_look_alike(self):
        pairs = [*MISTYPED, ("include", "Include")]
        self.assert_reads(rows(pairs=pairs), pairs, "look alike", named("inclde", 1, "column 3"))


class EveryShape(FileCase):
    NOTICE = named("inclde", 1, "Bob")

    def test_files(self):
        wide = "id,Ann,Bob\n" + rows(pairs=MISTYPED)
        long = "id,who,label\n" + rows("{i},Ann,{a}\n{i},Bob,{b}\n", MISTYPED)
        counted = "Ann,Bob,n\n" + lines(*((*pair, n) for pair, n in Counter(MISTYPED).items()))
        ann = self.file("id,label\n" + rows("{i},{a}\n", MISTYPED), "Ann.csv")
        bob = self.file("id,label\n" + rows("{i},{b}\n", MISTYPED), "Bob.csv")
        for arguments in [
            [self.file(wide, "wide.csv"), "--raters", "Ann,Bob"],
            [self.file(wide, "wide.csv"), "--raters", "Ann,Bob", "--against", "Ann"],
            [self.file(long, "long.csv"), "--long", "id,who,label"],
            [self.file(counted, "counted.csv"), "--columns", "Ann,Bob", "--counts", "n"],
            [ann, bob, "--join", "id,label"],
        ]:
            with self.subTest(arguments[1:]):
                (notice,) = run(*arguments)[2].splitlines()
                self.assertRegex(notice, self.NOTICE)

    def test_only_the_part_that_has_it_is_named(self):
        content = "site,Ann,Bob\n" + rows("N,{a},{b}\n", MISTYPED) + rows("S,{a},{b}\n", SCREENED)
        err = run(self.file(content), "--columns", "Ann,Bob", "--by", "site")[2]
        self.assertRegex(err, f"^kappa.py: N: [^\n]*{self.NOTICE}[^\n]*\n$")

    def test_compute_kappa_warns(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            kappa.compute_kappa(*zip(*MISTYPED))
        self.assertEqual([warning.category for warning in caught], [kappa.KappaWarning])
        self.assertRegex(str(caught[0].message), named("inclde", 1, "rater 2"))

    @unittest.skipUnless(pd, "needs pandas")
    def test_frames_arrays_and_crosstabs(self):
        frame = pd.DataFrame(MISTYPED, columns=["Ann", "Bob"])
        self.assert_notices(kappa.agreement(frame), self.NOTICE)
        self.assert_notices(kappa.agreement(*np.array(MISTYPED).T), "uses 'inclde' ")
        self.assert_notices(kappa.agreement(*map(list, np.array(MISTYPED).T)), "uses 'inclde' ")
        crosstab = pd.crosstab(frame.Ann, frame.Bob)
        self.assert_notices(kappa.agreement_from_table(crosstab), "uses 'inclde' ")
