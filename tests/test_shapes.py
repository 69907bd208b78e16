"""Raters side by side, one row per rating, and one file per rater."""

import random
from unittest import mock

import kappa
from kappa import agreement, read_agreement
from tests.support import OBSERVERS, PAIRS, FileCase, figures, lines, rows, run

MATRIX = [[6, 0], [3, 3]]  # of PAIRS
LONG = "item,rater,label\n" + rows("p{i},ann,{a}\np{i},bob,{b}\n")
ANN, BOB = "id,label\n" + rows("p{i},{a}\n"), "id,label\n" + rows("p{i},{b}\n")


class SideBySide(FileCase):
    def test_missing_skips_a_rating_as_it_says_and_the_item_stays(self):
        content = rows("{i},{a},{a},{b}\n") + "13,no,no,NA\n"
        self.assert_notices(self.read(content, raters="2,3,4"), "TEXT skips such a rating$")
        self.assertEqual(self.read(content, raters="2,3,4", missing="NA").n, 13)
        self.assertRegex(run("--help")[1], "--missing TEXT +skip a rating")

    def test_names_are_the_headers_unless_absent_or_clashing(self):
        body = rows("{i},{a},{b},{a}\n")
        for header, names in [
            ("id,Ann,Bob,Cy\n", ["Ann", "Bob", "Cy"]),
            ("id,x,Bob,x\n", ["column 2", "Bob", "column 4"]),
            ("id,column 3,,Cy\n", ["column 2", "column 3", "column 4"]),
            ("", ["column 2", "column 3", "column 4"]),
        ]:
            self.assertEqual(self.read(header + body, raters=[2, 3, 4]).raters, names)

    def test_gaps(self):
        result = read_agreement(OBSERVERS, raters="A,B,C,D")
        self.assert_notices(result, r"skipped 1 item .*line 13\)", "scored 3 items .*lacks")

    def test_items_that_a_rater_lacks_are_counted_one_by_one(self):
        content = rows("{i},{a},{b},{a}\n") + "13,no,no,\n14,no,no,\n15,no,no,\n"
        self.assert_notices(self.read(content, raters="2,3,4"), "scored 3 items .*lacks")

    def test_the_last_raters_labels_are_checked_too(self):
        for label, notice in [("No", "look alike"), ("NA", "no rating"), ("no;yes", "several")]:
            content = rows("{i},{a},{b},{a}\n") + f"13,no,no,{label}\n"
            self.assert_notices(self.read(content, raters="2,3,4"), notice)

    def test_disagreements_have_a_column_for_each_rater(self):
        path = self.file("id,=a,b,c\n1,x,x,\n2,x,,y\n3,,,y\n4,y,y,y\n")
        out = run(path, "--raters", "c,=a,b", "--disagreements")[1]
        self.assertEqual(out, "line,id,c,'=a,b\n3,2,y,x,\n")
        out = run(self.file("x,x\nx,y\n"), "--raters", "1,2", "--disagreements")[1]
        self.assertEqual(out, "line,id,column 1,column 2\n2,,x,y\n")

    def test_one_shape_at_a_time(self):
        self.assert_refused(LONG, "--raters and --long exclude", raters="2,3", long="1,2,3")
        self.assert_refused(LONG, "--join takes a file for each", join="1,3")
        self.assert_refused(LONG, "--raters takes A,B,C", raters="2")
        self.assert_refused(LONG, "--long takes ITEM,RATER,LABEL", long="2,3")


class OneRowPerRating(FileCase):
    def assert_scores(self, content, *notices, long="item,rater,label", **options):
        result = self.read(content, long=long, **options)
        self.assertEqual((result.raters, result.matrix), (["ann", "bob"], MATRIX))
        self.assert_notices(result, *notices)

    def test_ordinary_files(self):
        self.assert_scores(LONG)
        self.assert_scores(LONG, "line 1 as a header", long="1,2,3")
        self.assert_scores(rows("ann;{a};{i};d\n") + rows(" bob ;{b}; {i} ;d\n"), long="4,3,1,2")

    def test_the_rater_who_comes_first_has_the_rows_of_the_matrix(self):
        result = self.read(rows("p{i},zoe,{a}\np{i},abe,{b}\n"), long="1,2,3")
        self.assertEqual((result.raters, result.matrix), (["zoe", "abe"], MATRIX))
        # The same, where the other comes first in every item but the first.
        content = "p1,zoe,yes\n" + rows("p{i},abe,{b}\np{i},zoe,{a}\n")
        self.assertEqual(self.read(content, long="1,2,3").matrix, MATRIX)

    def test_a_series_that_pandas_has_stacked(self):
        content = rows("d,{i},ann,{a}\nd,{i},bob,{b}\n").replace("yes", "1").replace("no", "0")
        self.assert_scores(",,,0\n" + content, "line 1 as a header", long="1,2,3,4")
        self.assert_refused(",,ann,0\n" + content, "line 1: .*blank item", long="1,2,3,4")

    def test_an_item_in_several_columns(self):
        content = '"a, b",c,ann,x\n"a, b",c,bob,x\na,"b, c",ann,y\na,"b, c",bob,y\n'
        self.assertEqual(self.read(content, long="1,2,3,4").n, 2)

    def test_identifiers_keep_their_letter_case(self):
        content = "a1,ann,x\na1,bob,x\nA1,ann,y\nA1,bob,y\n"
        for ignore_case in (False, True):
            result = self.read(content, long="1,2,3", ignore_case=ignore_case)
            self.assertEqual(result.matrix, [[1, 0], [0, 1]])

    def test_look_alikes_in_one_column_of_an_identifier(self):
        content = rows("d,{i},ann,{a}\nd,{i},bob,{b}\n") + "d,20,ann,no\nd,20.0,bob,no\n"
        notices = "matched ratings only", "'d, 20' and 'd, 20.0'", "skipped 2"
        self.assert_scores(content, *notices, long="1,2,3,4")

    def test_a_second_row_for_one_rating(self):
        self.assert_scores(LONG + "p1,ann,yes\np1,ann, yes\n", r"2 repeated .*line 26\)")
        self.assert_scores(LONG + "p1,ann,YES\n", "1 repeated", ignore_case=True)
        self.assert_scores(LONG.replace("\n", "\np1,ann,\n", 1) + "p1,bob,NA\n", missing="NA")
        cause = "line 26: 'ann' rated 'p1' twice, as 'yes' and 'no'.*another ITEM column"
        self.assert_refused(LONG + "p1,ann,no\n", cause, long="1,2,3")

    def test_a_kept_blank_is_a_rating_that_can_differ(self):
        for content in (LONG + "p1,ann,\n", LONG.replace("\n", "\np1,ann,\n", 1)):
            self.assert_refused(content, "'ann' rated 'p1' twice", long="1,2,3", keep_blank=True)
        self.assert_scores(LONG + "p1,ann,NA\n", keep_blank=True, missing="NA")

    def test_a_rating_needs_its_item_and_rater(self):
        self.assert_refused(LONG + ",bob,no\n", "line 26: .*blank item", long="1,2,3")
        self.assert_refused(LONG + "p1, ,no\n", "line 26: .*blank rater", long="1,2,3")
        self.assert_scores(LONG + "The end,,\n")
        for row in ("7,,ann,x\n", ",b,ann,x\n"):
            content = rows("{i},a,ann,{a}\n{i},a,bob,{b}\n") + row
            self.assert_refused(content, "line 25: .*blank item", long="1,2,3,4")

    def test_a_stray_row(self):
        result = self.read(LONG + "item,rater,label\n", long="item,rater,label")
        self.assertRegex(result.notices[0], "^read line 26 .*another header")

    def test_a_raters_name_spelled_two_ways(self):
        result = self.read(LONG.replace(",ann,", ",Ann,", 1), long="item,rater,label")
        self.assert_notices(result, "raters' names that look alike.*'Ann' and 'ann'", "lacks")
        content = LONG.replace(",bob,", ",zoe\u0308,", 1).replace(",bob,", ",zo\xeb,")
        self.assertEqual(self.read(content, long="1,2,3").raters, ["ann", "zo\xeb"])

    def test_a_lone_rating_and_its_rater_are_left_out(self):
        self.assert_scores(LONG + "p99,test,no\n", "1 item .*'p99'", "dropped 1 rater.*'test'")

    def test_an_item_with_a_gap_is_named_since_its_first_row_may_have_none(self):
        content = "p1,ann,1\np2,ann,2\np3,ann,3\np1,bob,1\np2,bob,\np3,bob,2\n"
        self.assert_notices(self.read(content, long="1,2,3"), r"skipped 1 item .* \(first 'p2'\)")
        titled = content.replace("p", "A trial of " * 10)
        self.assert_notices(self.read(titled, long="1,2,3"), r"A trial of 2'\)")

    def test_the_limits(self):
        with mock.patch.object(kappa, "_MAX_GATHERED_RATINGS", 23):
            self.assert_refused(LONG, "line 25: over 23 ratings.*SQL", long="1,2,3")
        with mock.patch.object(kappa, "_MAX_LABELS", 2):
            self.assert_refused(LONG + "p99,ann,x\n", "line 26: over 2 labels", long="1,2,3")


class OneFilePerRater(FileCase):
    def join(self, ann, bob, **options):
        return read_agreement(self.file(ann, "ann.csv"), self.file(bob, "bob.tsv"), **options)

    def test_each_file_has_its_own_layout_and_order(self):
        lines = rows("{b}\tnote\tp{i}\n").splitlines(keepends=True)
        result = self.join(ANN, "Pilot\nlabel\tx\tid\n" + "".join(lines[::-1]), join="id,label")
        self.assertEqual((result.raters, result.matrix), (["ann", "bob"], MATRIX))
        self.assert_notices(result, r"^\S*bob.tsv: skipped 1 row above")

    def test_two_columns_need_no_flag(self):
        result = self.join(ANN, BOB.replace("\n", ",\n"))
        self.assertEqual(result.matrix, MATRIX)
        self.assert_notices(result, "ann.csv, .*bob.tsv: skipped line 1 as a header")

    def test_a_column_chosen_by_number_may_be_another_variable_in_each_file(self):
        ann = "id,shape,sound\n" + rows("p{i},{b},{a}\n")
        bob = "id,notes,shape,sound\n" + rows("p{i},,{b},{a}\n")
        notice = r"^the scored column is called 'sound' in \S*ann.csv; 'shape' in \S*bob.tsv; if"
        for options in ({"join": "id,3"}, {"join": "1,3", "header": True}):
            result = self.join(ann, bob, **options)
            self.assertEqual(result.matrix, MATRIX)
            self.assert_notices(result, notice)
        guessed = self.join(ann, bob, join="1,3")
        self.assert_notices(guessed, "header, naming 'sound'", "header, naming 'shape'")
        self.assert_notices(self.join(ann, ann.replace("sound", "Sound"), join="id,3"))

    def test_files_of_two_columns_may_call_it_anything(self):
        bob = BOB.replace("label", "Bob")
        self.assert_notices(self.join(ANN, bob.replace("\n", ",\n"), join="id,2"))
        wider = bob.replace("\n", ",x\n")
        for files in ((ANN, wider), (wider, ANN)):
            self.assert_notices(self.join(*files, join="id,2"), "the scored column is called")

    def test_pandas_leaves_the_items_of_a_series_unnamed(self):
        digits = [[int(label == "yes") for label in pair] for pair in PAIRS]
        for top, pairs in [(",0\n", digits), (",0\n", PAIRS), (",label\n", PAIRS)]:
            files = [top + rows(line, pairs) for line in ("{i},{a}\n", "{i},{b}\n")]
            for header, notices in [(None, ["skipped line 1 as a header"]), (True, [])]:
                result = self.join(*files, header=header)
                self.assertEqual(result.matrix, MATRIX)
                self.assert_notices(result, *notices)
            with self.refuses("line 1: a rating with a blank item"):
                self.join(*files, header=False)

    def test_a_title_in_the_column_of_labels_is_no_header(self):
        for header in (None, True):
            result = self.join(",Pilot\n" + ANN, ",Pilot\n" + BOB, header=header)
            self.assertEqual(result.matrix, MATRIX)
            self.assertRegex(result.notices[0], "1 row above the table")
            self.assertNotRegex(str(result.notices), "line 1 as|like any other")

    def test_either_sign_of_a_header_keeps_the_row_above_it_a_title(self):
        for top, items in [("id,yes\n", range(12)), ("name,label\n", "abcdefghijkl")]:
            files = ["".join(map("{},{}\n".format, items, labels)) for labels in zip(*PAIRS)]
            result = self.join(*(",Pilot\n" + top + text for text in files), header=True)
            self.assert_notices(result, "1 row above the table")

    def test_a_title_over_a_spare_column_is_no_header(self):
        files = [",,Pilot\n" + rows(line) for line in ("{i},{a},x\n", "{i},{b},x\n")]
        self.assert_notices(self.join(*files, join="1,2"), "1 row above the table")

    def test_a_title_above_labels_that_come_first_is_no_header(self):
        result = self.join("Pilot\n" + rows("{a},{i}\n"), rows("{b},{i}\n"), join="2,1")
        self.assert_notices(result, "1 row above the table")

    def test_a_comma_and_another_separator_on_every_line(self):
        for line, labels in [
            ("Abe{i}, 2018\t{}\n", ["no", "yes"]),
            ("Abe{i}, 2018|{}\n", ["no", "yes"]),
            ("Abe{i}, 2018;{}\n", ["no, never", "yes, often"]),
            ("P{i};{}\n", ["-0,5", "1,5"]),
            ("P{i},{}\n", ["a;b", "c;d"]),
            ("P{i},{}\n", ["1;2", "3;4"]),
        ]:
            pairs = [[labels[label == "yes"] for label in pair] for pair in PAIRS]
            result = self.join(*(rows(line.replace("{}", x), pairs) for x in ("{a}", "{b}")))
            self.assertEqual((result.labels, result.matrix), (labels, MATRIX))

    def test_identifiers_that_look_alike_stay_apart_with_a_notice(self):
        for one, other in [("001", "1"), ("7", "7.0"), ("q1", "Q1")]:
            result = self.join(f"{ANN}{one},no\n", f"{BOB}{other},no\n", join="id,label")
            self.assertEqual(result.matrix, MATRIX)
            self.assert_notices(
                result, f"identifiers that look alike.*'{one}' and '{other}'", "2 it"
            )
        both = "01,no\n1,no\n"
        self.assertNotIn("alike", str(self.join(ANN + both, BOB + both, join="id,label").notices))

    def test_an_unmatched_item_is_named(self):
        result = self.join(ANN + "p77,no\n", BOB, join="id,label")
        self.assert_notices(result, r"skipped 1 item .*\(first 'p77'\)$")

    def test_the_encoding_holds_for_every_file(self):
        ann, bob = (text.replace("yes", "s\xed").encode("cp1252") for text in (ANN, BOB))
        result = self.join(ann, bob, encoding="cp1252")
        self.assertEqual((result.labels, result.matrix), (["no", "s\xed"], MATRIX))

    def test_a_stray_row(self):
        result = self.join(ANN, BOB + "Total,12\n", join="id,label")
        self.assertRegex(result.notices[0], r"bob.tsv: read line 14 \('Total', '12'\)")

    def test_names_that_clash_are_paths(self):
        paths = self.file(ANN, "ann.csv"), self.file(BOB, "ann.txt")
        self.assertEqual(read_agreement(*paths).raters, list(map(str, paths)))

    def test_a_line_is_in_the_first_file_that_has_the_item(self):
        texts = {"a.csv": "1,x\n2,x\n", "b.csv": "2,y\n1,x\n3,y\n", "c.csv": "3,x\n"}
        out = run(*(self.file(text, name) for name, text in texts.items()), "--disagreements")[1]
        self.assertEqual(out, "line,id,a,b,c\n2,2,x,y,\n3,3,,y,x\n")

    def test_refusals(self):
        for bob, options, cause in [
            (rows("{i},{b}\n"), {}, "'ann' has 'p1', 'bob' has '1'"),
            (rows(), {}, "bob.tsv: it has 3 columns.*--join"),
            (BOB + "p1,no\n", {}, "bob.tsv, line 14: 'bob' rated 'p1' twice"),
            (BOB, {"columns": "1,2"}, "takes one file.*--join"),
        ]:
            with self.subTest(cause), self.refuses(cause):
                self.join(ANN, bob, **options)
        with self.refuses("given twice"):
            read_agreement(self.folder / "ann.csv", f"{self.folder}/./ann.csv")


class AnIdentifierOfSeveralColumns(FileCase):
    def both_shapes(self, columns, first, second, *flags):
        """Return the notices of --join and of --long, given two raters' rows."""
        *item, label = names = columns.split(",")
        files = [
            self.file(lines(names, *own), f"{who}.csv") for who, own in zip("AB", (first, second))
        ]
        ratings = [(who, *row) for who, own in zip("AB", (first, second)) for row in own]
        long = self.file(lines(("who", *names), *ratings))
        return (
            run(*files, "--join", columns, *flags)[2],
            run(long, "--long", ",".join([*item, "who", label]), *flags)[2],
        )

    def test_where_it_leaves_a_gap_its_columns_are_named(self):
        first = [(i, "calm", a) for i, (a, _) in enumerate(PAIRS)]
        second = [(0, "angry", "yes"), *first[1:]]
        for notices in self.both_shapes("id,tone,topic", first, second):
            matched, skipped = notices.splitlines()
            self.assertEqual(
                matched,
                "kappa.py: matched ratings only where the columns 'id', 'tone' are all the same; "
                "if the raters coded one of those, it belongs in the command's --each instead",
            )
            self.assertIn("skipped 2 items", skipped)

    def test_only_for_the_group_that_has_the_gap(self):
        first = [(i // 6, i % 6, a) for i, (a, _) in enumerate(PAIRS)]
        for notices in self.both_shapes("site,id,topic", first, first[1:], "--by", "site"):
            self.assertRegex(notices, "^kappa.py: 0: matched ratings only .*\n.*0: skipped 1 .*\n$")

    def test_not_without_a_gap_or_for_one_column(self):
        first = [(i // 3, i % 3, a) for i, (a, _) in enumerate(PAIRS)]
        self.assertEqual(self.both_shapes("paper,study,topic", first, first), ("", ""))
        first = [(i, a) for i, (a, _) in enumerate(PAIRS)]
        for notices in self.both_shapes("id,topic", first, first[1:]):
            self.assertRegex(notices, "^kappa.py: skipped 1 item .*\n$")

    def test_under_each_too_until_the_advice_is_followed(self):
        ratings = [(i, "calm", who, a) for i, (a, _) in enumerate(PAIRS) for who in "AB"]
        path = self.file(
            lines(("id", "tone", "who", "topic"), (0, "sad", "A", "yes"), *ratings[1:])
        )
        _, _, notices = run(path, "--long", "id,tone,who,*", "--each", "topic")
        self.assertRegex(notices, "^kappa.py: matched ratings only .*'id', 'tone' .*\n.*skipped 2 ")
        _, out, notices = run(path, "--long", "id,who,*", "--each", "topic,tone")
        self.assertRegex(out, "\ntopic,12,.*\ntone,12,")
        self.assertNotIn("matched", notices)


class EveryShape(FileCase):
    def summary(self, result):
        estimates = [result.overall, *result.by_category.values()]
        pairs = {frozenset(names): pair.n for names, pair in result.by_pair.items()}
        numbers = [number for each in estimates for number in (*figures(each), each.se)]
        return (result.n, result.labels, result.coefficient, pairs), numbers

    def test_why_an_item_is_skipped_depends_on_the_number_of_raters(self):
        for names, cause in [("AB", "a missing rating"), ("ABC", "fewer than two ratings")]:
            items = [(a, b, b)[: len(names)] for a, b in PAIRS] + [("no", "", "")[: len(names)]]
            given = [(i, *each) for i, item in enumerate(items) for each in zip(names, item)]
            files = [
                self.file(lines("il", *((i, x) for i, r, x in given if r == n)), n) for n in names
            ]
            for result in (
                agreement(*zip(*items)),
                self.read(lines(names, *items), raters=list(names)),
                self.read(lines("irl", *given), long="i,r,l"),
                read_agreement(*files, join="i,l"),
            ):
                self.assert_notices(result, f"^skipped 1 item with {cause}")

    def test_one_study_gives_one_result(self):
        rng = random.Random(8)
        for _ in range(40):
            names = [f"rater {number + 1}" for number in range(rng.randint(2, 5))]
            items = [[label] * len(names) for label in "123"]
            items += [rng.choices(["1", "2", "3", ""], k=len(names)) for _ in PAIRS]
            how = {
                "weights": rng.choice([None, "linear", "quadratic"]),
                "coefficient": rng.choice([None, "alpha", "ac1", "pabak"]),
            }
            given = [(i, *each) for i, item in enumerate(items) for each in zip(names, item)]
            given = [row for row in given if row[2] or rng.random() < 0.5]
            rng.shuffle(given)
            wide = [["id", *names], *([str(i), *item] for i, item in enumerate(items))]
            long = "i,r,l\n" + "".join(f"{i},{rater},{label}\n" for i, rater, label in given)
            files = [
                self.file("i,l\n" + "".join(f"{i},{x}\n" for i, r, x in given if r == name), name)
                for name in names
            ]
            facts, numbers = self.summary(agreement(*zip(*items), **how))
            for result in (
                self.read("\n".join(map(",".join, wide)), raters=names, **how),
                self.read(long, long="i,r,l", **how),
                read_agreement(*files, join="i,l", **how),
            ):
                self.assertEqual(self.summary(result)[0], facts)
                self.assert_close(self.summary(result)[1], numbers)
