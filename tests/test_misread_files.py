"""Files that can be scored, but are of another kind than they were taken for."""

import random
import re

from kappa import agreement
from tests.support import PAIRS, FileCase, rows, run

HEADER = "id,Ann,Bob\n"
GRADES = [(a, b) for a, b in ["11", "12", "22", "22", "33", "32", "11", "33"]] * 3


def panel(raters, labels, items=40):
    """Return each item's ratings, by raters who give its true label 80% of the time or more."""
    rng = random.Random(9)
    truths = rng.choices(labels, k=items)
    return [
        [t if rng.random() < 0.8 else rng.choice(labels) for _ in range(raters)] for t in truths
    ]


def text(table):
    return "".join(",".join(map(str, row)) + "\n" for row in table)


class AnotherShape(FileCase):
    def test_the_identifier_is_a_rater(self):
        for labels in (["yes", "no"], [1, 2, 3, 4, 5]):
            content = text(panel(3, labels))
            self.assert_notices(self.read(content), "identifiers look like ratings.*--raters")
            self.assert_notices(self.read("a,b,c\n" + content, columns="a,b,c"), "--raters")
            self.assert_notices(self.read(content, raters="1,2,3"))

    def test_two_raters_and_another_column(self):
        pairs = panel(2, [0, 1])
        agree = [[a, b, int(a == b)] for a, b in pairs]
        identifier_last = [[a, b, f"p{i}"] for i, (a, b) in enumerate(pairs)]
        for table in (agree, identifier_last):
            self.assertIn("--raters", self.read(text(table)).notices[0])

    def test_one_row_per_rating(self):
        ratings = list(enumerate(panel(2, [1, 2, 3]), 1))
        item_first = [[i, rater + 1, given[rater]] for i, given in ratings for rater in (0, 1)]
        rater_first = [[rater + 1, i, given[rater]] for rater in (0, 1) for i, given in ratings]
        for table in (item_first, rater_first):
            self.assertIn("--long ITEM,RATER,LABEL", self.read(text(table)).notices[0])
        self.assert_notices(self.read(text(item_first), long="1,2,3"))

    def test_one_row_per_rating_with_second_readings(self):
        readers = (1, 1, 2)
        table = [
            [i, *each]
            for i, given in enumerate(panel(3, [1, 2, 3]))
            for each in zip(readers, given)
        ]
        self.assertIn("--long ITEM,RATER,LABEL", self.read(text(table)).notices[0])

    def seems_long(self, pairs, agreements):
        """Read (item, rater) pairs, of which the first few have the rater's number for a label."""
        table = [[f"P{i}", who, who if at < agreements else 9] for at, (i, who) in enumerate(pairs)]
        return "--long ITEM" in str(self.read(text(table), header=False).notices)

    def test_it_takes_a_nearly_full_grid_or_hardly_any_agreement(self):
        def grid(raters):
            return [(i, (i + step) % raters) for i in range(10) for step in range(4)]

        self.assertTrue(self.seems_long(grid(5), agreements=20))
        self.assertFalse(self.seems_long(grid(6), agreements=10))
        self.assertTrue(self.seems_long(grid(6), agreements=9))

    def test_and_items_that_recur(self):
        for second_ratings, seems in [(8, True), (7, False)]:
            pairs = [(i, 0) for i in range(12)] + [(i, 1) for i in range(second_ratings)]
            self.assertIs(self.seems_long(pairs, agreements=0), seems)

    def test_second_readings_take_a_full_grid_and_frequent_disagreement(self):
        twice = [(i, who) for i in range(25) for who in (0, 1)] * 2
        self.assertTrue(self.seems_long(twice, agreements=60))
        self.assertFalse(self.seems_long(twice, agreements=61))
        self.assertFalse(self.seems_long([*twice, (0, 0)], agreements=0))
        self.assertTrue(self.seems_long(twice[1:50] + twice[1:9], agreements=0))
        self.assertFalse(self.seems_long(twice[3:50] + twice[3:9] + [(0, 0)], agreements=0))

    def test_identifiers_that_count_up_may_equal_the_grades(self):
        self.assert_notices(self.read("1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,4\n"))

    def test_identifiers_may_repeat(self):
        for labels in (["yes", "no"], [1, 2, 3]):
            for rows_each in (2, 5, 20):
                table = [[i // rows_each + 1, *pair] for i, pair in enumerate(panel(2, labels))]
                with self.subTest(labels, rows_each=rows_each):
                    self.assert_notices(self.read(text(table)))

    def test_raters_in_rows(self):
        for raters, items, notices in [
            (11, 5, ["11 raters of only 5 items"]),
            (10, 5, []),
            (25, 6, []),
        ]:
            table = panel(raters, ["yes", "no"], items)
            long = [[i, f"R{r}", x] for i, row in enumerate(table) for r, x in enumerate(row)]
            self.assert_notices(self.read(text(table), raters=range(1, raters + 1)), *notices)
            self.assert_notices(self.read(text(long), long="1,2,3"), *notices)
            self.assert_notices(agreement(*zip(*table)), *notices)

    def test_counts_per_item(self):
        table = [[5, 0], [0, 5], [4, 1], [1, 4]] * 3
        self.assert_notices(self.read(rows(pairs=table)), "add up to 5.*counts per item")
        self.assert_notices(agreement(*zip(*table)), "counts per item")
        for ratings in (
            [*table, [4, 4]],
            table[:2] * 3,
            [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 3,
            [[-2, 4], [4, -2], [1, 1]],
            [[0.5, 2.5], [2.5, 0.5], [1.5, 1.5]],
        ):
            self.assert_notices(agreement(*zip(*ratings)))

    def test_repeated_identifiers_may_each_have_every_label(self):
        self.assert_notices(self.read(text([i // 4, *pair] for i, pair in enumerate(PAIRS))))

    def test_a_table_of_counts(self):
        for content in (
            "30,10\n10,30\n",
            ",yes,no\nyes,30,10\nno,10,30\n",
            "9,1,0\n2,8,1\n0,1,7\n",
        ):
            with self.subTest(content):
                self.assertRegex(" ".join(self.read(content).notices), "table of counts.*--counts")
        self.assert_notices(self.read("1,10,10\n2,20,10\n"))

    def test_its_advice_keeps_the_labels_where_the_sides_differ(self):
        _, _, err = run(self.file(",mild,moderate\nnone,12,3\nmoderate,4,20\n"))
        (flags,) = re.findall("one cell to a row.* give (.*)", err)
        retyped = "none,mild,12\nnone,moderate,3\nmoderate,mild,4\nmoderate,moderate,20\n"
        # Of 39 items 20 agree, and chance is 24 * 23 / 39**2: (780 - 552) / (1521 - 552).
        for kept in ([], ["--header"]):  # which was true of the first file
            self.assertIn("0.235", run(self.file(retyped), *kept, *flags.split(), "--report")[1])


class StrayRows(FileCase):
    def test_counted_with_a_notice(self):
        for usual, stray in [
            (GRADES, "Total,3,2"),
            (GRADES, "N,20,20"),
            (GRADES, ",Kappa,0.62"),
            (GRADES, "Mean,2.1,2.2"),
            (PAIRS * 2, "Count,24,24"),
            (PAIRS * 2, "id,Ann,Bob"),
            (PAIRS * 2, "\ufeffid,Ann,Bob"),
            (PAIRS * 2, "case,Cy,Di"),
        ]:
            pairs = [*usual, tuple(stray.split(",")[1:])]
            with self.subTest(stray):
                result = self.read(HEADER + rows(pairs=usual) + stray + "\n", header=True)
                self.assertEqual(result.n, len(pairs))
                self.assertRegex(result.notices[0], "^read line 26 .*delete it")

    def test_beyond_the_sample(self):
        content = rows(pairs=PAIRS * 1000) + "Total,6000,3000\n"
        self.assertRegex(self.read(content).notices[0], "line 12001 \\('Total', '6000'")

    def test_the_first_cell_is_a_sign_even_if_it_is_left_out(self):
        content = "id,note,a,b\n" + rows("{i},,{a},{b}\n", GRADES) + "Total,,3,2\n"
        self.assert_notices(self.read(content, columns="a,b"), "line 26 \\('Total'")

    def test_a_total_may_stand_among_the_ratings(self):
        content = rows("{a},{b}\n").replace("no", "12") + "Total,12\n"
        self.assert_notices(self.read(content), "read line 13 .*if that is a total")

    def test_a_row_of_units(self):
        content = HEADER + ",points,points\n" + rows(pairs=GRADES)
        self.assertRegex(self.read(content, header=True).notices[0], "line 2 ")

    def test_the_column_numbers_of_pandas(self):
        pairs = [("1", "2"), *PAIRS]
        self.assert_reads("0,1,2\n" + rows(), pairs, r"line 1 \('1', '2'\).*may be a header")
        self.assert_reads("0,1,2\n" + rows(), pairs, header=False)

    def test_ordinary_rows_get_no_notice(self):
        for pairs in ([*PAIRS, ("maybe", "maybe")], [*GRADES, ("4", "5")], [*PAIRS, ("mean", "n")]):
            self.assert_reads(rows(pairs=pairs), pairs)
        pairs = [("0", "1"), ("1", "1"), ("0", "0")] * 4
        self.assert_reads("0,1\n" + rows("{a},{b}\n", pairs), pairs, header=True)

    def test_all_is_a_diagnosis_and_no_total(self):
        table = [[("ALL", "AML")[i % 2], *pair] for i, pair in enumerate(GRADES)]
        self.assert_notices(self.read(text(table), columns="2,3"))
