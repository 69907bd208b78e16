"""Scoring each variable (--each) and each group (--by) in one command."""

import csv
import json
import os
import random
import re
import unittest
from unittest import mock

import kappa
from tests.support import FileCase, expand, lines, rows, run

RATERS = ("Ann", "Bob", "Cy")
SPLIT = ["--each", "topic,tone", "--by", "site"]
HEADINGS = "n,raters,coefficient,kappa,low,high,small_counts,exact_agreement"


def in_groups(tables):
    """Return a file of `id,site,a,b`, given each site's table of counts."""
    pairs = [(site, *pair) for site, table in tables.items() for pair in zip(*expand(table))]
    return lines(("id", "site", "a", "b"), *((f"P{i}", *row) for i, row in enumerate(pairs)))


class Parts(FileCase):
    def by_site(self, content, *flags):
        return run(self.file(content), "--columns", "id,a,b", "--by", "site", *flags)


class APartIsAWholeStudy(FileCase):
    """Items are (id, site, {variable: {rater: label}}). Each shape returns the arguments."""

    def side_by_side(self, items, variables, raters=RATERS, flag="--raters"):
        columns = [(variable, rater) for variable in variables for rater in raters]
        head = ["id", "site", *(f"{variable}_{rater}" for variable, rater in columns)]
        body = [[i, site, *(given[v][r] for v, r in columns)] for i, site, given in items]
        return [self.file(lines(head, *body)), flag, ",".join(f"*_{rater}" for rater in raters)]

    def two_columns(self, items, variables):
        return self.side_by_side(items, variables, RATERS[:2], "--columns")

    def long(self, items, variables):
        body = [
            [i, site, rater, *(given[variable][rater] for variable in variables)]
            for i, site, given in items
            for rater in RATERS
        ]
        return [self.file(lines(["id", "site", "who", *variables], *body)), "--long", "id,who,*"]

    def joined(self, items, variables):
        paths = []
        for rater in RATERS:
            body = [[i, site, *(given[v][rater] for v in variables)] for i, site, given in items]
            paths.append(self.file(lines(["id", "site", *variables], *body), f"{rater}.csv"))
        return [*paths, "--join", "id,*"]

    def study(self, rng):
        items = []
        for site in ("North", "South", "East"):
            scales = {"topic": rng.sample("abcd", 3), "tone": rng.sample(["1", "2", "3.0", "3"], 3)}
            absent = rng.choice([None, "Cy"])
            for number in range(rng.randint(10, 16)):  # the sites reuse each other's identifiers
                given = {
                    variable: {r: "" if r == absent else rng.choice(2 * own + [""]) for r in RATERS}
                    for variable, own in scales.items()
                }
                items.append((f"P{number}", site, given))
        rng.shuffle(items)
        return items

    def test_in_every_shape(self):
        rng = random.Random(13)
        variables = ["topic", "tone"]
        for shape in (self.two_columns, self.side_by_side, self.long, self.joined) * 4:
            items = self.study(rng)
            flags = rng.choice([[], ["--keep-blank"], ["--coefficient", "ac1"], ["--missing", "a"]])
            parts = json.loads(run(*shape(items, variables), *SPLIT, *flags, "--json")[1])
            sites = dict.fromkeys(site for _, site, _ in items)
            names = [(part.pop("variable"), part.pop("group")) for part in parts]
            self.assertEqual(names, [(variable, site) for variable in variables for site in sites])
            for (variable, site), part in zip(names, parts):
                *start, columns = shape([item for item in items if item[1] == site], [variable])
                alone = json.loads(run(*start, columns.replace("*", variable), *flags, "--json")[1])
                del part["notices"], alone["notices"]  # their line numbers differ
                self.assertIsNone(part.pop("rater"))
                with self.subTest(shape.__name__, flags=flags, variable=variable, site=site):
                    self.assertEqual(part, alone)

    def test_a_file_is_sampled_once_for_all_its_variables(self):
        items = self.study(random.Random(18))
        for shape, files in [(self.side_by_side, 1), (self.long, 1), (self.joined, 3)]:
            with mock.patch.object(kappa, "_best_sample", wraps=kappa._best_sample) as sample:
                self.assertEqual(run(*shape(items, ["topic", "tone"]), *SPLIT)[0], 0)
            self.assertEqual(sample.call_count, files)

    def test_each_joined_file_has_its_own_order_of_columns(self):
        ann = self.file("id,topic,tone\n" + rows("{i},{a},{a}\n"), "ann.csv")
        bob = self.file("tone,id,topic\n" + rows("{a},{i},{b}\n"), "bob.csv")
        out = run(ann, bob, "--join", "id,*", "--each", "topic,tone")[1]
        self.assertRegex(out, r"\ntopic,12,2,cohen,0.500,.*\ntone,12,2,cohen,1.000,")

    def test_every_variable_is_read_with_the_encoding_and_the_delimiter(self):
        path = self.file(("a:b:\xe9:x,y\n" + rows("{a}:{b}:{a}:x,y\n")).encode("cp1252"))
        flags = ["--encoding", "cp1252", "--delimiter", ":"]
        out = run(path, "--columns", "a,*", "--each", "b,\xe9", *flags)[1]
        self.assertRegex(out, r"\nb,12,2,cohen,0.500,.*\n\xe9,12,2,cohen,1.000,")

    def test_groups_in_a_file_of_many_blocks(self):
        tables = {"N": [[8000, 2000], [4000, 6000]], "S": [[9000, 1000], [1000, 9000]]}
        path = self.file(in_groups(tables))
        parts = json.loads(run(path, "--columns", "a,b", "--by", "site", "--json")[1])
        self.assertEqual({part["group"]: part["matrix"] for part in parts}, tables)


class Table(Parts):
    def test_a_row_for_each_group_in_order_of_appearance(self):
        # statsmodels gives an se of 0.12700 for the first. The second has one label.
        done = self.by_site(in_groups({"South": [[20, 5], [10, 15]], "North": [[4]]}))
        south, north = "50,2,cohen,0.400,0.151,0.649,false,0.700", "4,2,cohen,,,,true,1.000"
        self.assertEqual(done[:2], (0, f"group,{HEADINGS}\nSouth,{south}\nNorth,{north}\n"))

    def test_a_whole_row_of_three_raters_with_weights(self):
        # Kappa and its se of 0.29067 are irrCAC's. Of the 18 pairs of ratings, 11 are the same.
        items = ["111", "112", "222", "232", "333", "123"]
        path = self.file(lines(("site", *RATERS), *(("N", *item) for item in items)))
        out = run(path, "--raters", "Ann,Bob,Cy", "--by", "site", "--weights", "quadratic")[1]
        self.assertEqual(out, f"group,{HEADINGS}\nN,6,3,fleiss,0.543,-0.027,1.000,true,0.611\n")

    def test_a_part_is_named_by_its_variable_and_then_its_group(self):
        path = self.file("site,a,b,c\nN,y,y,y\nN,n,n,y\nS,y,y,y\nS,n,n,n\n")
        flags = ["--columns", "a,*", "--each", "b,c", "--by", "site", "--report"]
        _, out, err = run(path, *flags, "--min-kappa", 0.5)
        self.assertEqual(re.findall("=== (.*) ===", out), ["b in N", "b in S", "c in N", "c in S"])
        self.assertRegex(err, "^kappa.py: c in N: overall kappa is 0, ")

    def test_every_star_in_a_name_is_replaced(self):
        path = self.file("x_a_x,x_b\ny,y\nn,n\n")
        self.assertIn("\nx,2,2,cohen,1.000,", run(path, "--columns", "*_a_*,*_b", "--each", "x")[1])

    def test_groups_in_a_column_that_is_empty_in_the_sample(self):
        unrated = "0,,\n" * 1200
        path = self.file("id,a,b,\n" + unrated + rows("{i},{a},{b},N\n"))
        self.assertIn("\nN,12,2,cohen,0.500,", run(path, "--by", "4", "--header")[1])

    def test_groups_in_a_column_that_is_named_by_a_number(self):
        path = self.file("a,b,2024\ny,y,N\nn,n,N\n")
        self.assertIn("\nN,2,2,cohen,1.000,", run(path, "--columns", "a,b", "--by", "2024")[1])

    def test_small_counts_are_the_same_under_either_method(self):
        content = in_groups({"North": [[20, 1], [1, 15]], "South": [[20, 5], [10, 15]]})
        for method in ("wald", "add-one"):
            table = csv.DictReader(self.by_site(content, "--interval-method", method)[1].split())
            self.assertEqual([row["small_counts"] for row in table], ["true", "false"])

    def test_confidence_changes_the_ends_and_implies_no_report(self):
        content = in_groups({"South": [[20, 5], [10, 15]]})
        self.assertIn(",0.400,0.191,0.609,", self.by_site(content, "--confidence", 0.9)[1])
        # statsmodels' low end, with half an item more in each cell of disagreement.
        self.assertIn(",0.123,", self.by_site(content, "--interval-method", "add-one")[1])
        (part,) = json.loads(self.by_site(content, "--confidence", 0.9, "--json")[1])
        self.assert_close(part["overall"]["interval"], [0.191, 0.609], 5e-4)

    def test_each_model_against_a_reference(self):
        path = self.file("gold,small,large\ny,y,y\ny,n,y\nn,n,n\nn,n,n\n")
        out = run(path, "--columns", "gold,*", "--each", "small,large")[1]
        rows = [(row["variable"], row["kappa"]) for row in csv.DictReader(out.splitlines())]
        self.assertEqual(rows, [("small", "0.500"), ("large", "1.000")])
        parts = json.loads(run(path, "--columns", "1,*", "--each", "2,3", "--json")[1])
        self.assertEqual([(p["variable"], p["group"]) for p in parts], [("2", None), ("3", None)])

    def test_numbers_are_names_for_every_variable_or_for_none(self):
        body = rows("{i},A,{a},{a},{a}\n{i},B,{a},{b},{b}\n")
        flags = [self.file("id,rater,5,10,15\n" + body), "--long", "id,rater,*", "--each"]
        _, out, err = run(*flags, "5,10,15")
        kappas = [row["kappa"] for row in csv.DictReader(out.splitlines())]
        self.assertEqual((kappas, err), (["1.000", "0.500", "0.500"], ""))
        _, out, err = run(*flags, "5")
        self.assertIn("\n5,12,2,cohen,0.500,", out)
        self.assertRegex(err, "took '5' for positions.*names.*: 3\n$")

    def test_a_star_is_an_ordinary_character_without_each(self):
        self.assertEqual(self.read("a*,b\ny,y\nn,n\n", columns="a*,b").raters, ["a*", "b"])

    def test_a_group_of_several_columns(self):
        path = self.file("year,site,a,b\n2020,North,y,y\n2020, North ,n,n\n2021,North,y,n\n")
        out = run(path, "--columns", "a,b", "--by", "year,site")[1]
        rows = [(row["group"], row["n"]) for row in csv.DictReader(out.splitlines())]
        self.assertEqual(rows, [("2020, North", "2"), ("2021, North", "1")])

    def test_a_group_of_raters_splits_each_item(self):
        roles = {"A": "resident", "B": "resident", "C": "attending", "D": "attending"}
        given = {"A": "yynn", "B": "ynnn", "C": "yynn", "D": "yynn"}
        body = [(i, who, roles[who], given[who][i]) for i in range(4) for who in roles]
        out = run(self.file(lines(*body)), "--long", "1,2,4", "--by", "3")[1]
        self.assertRegex(out, r"\nresident,4,2,cohen,0.500,.*\nattending,4,2,cohen,1.000,")

    def test_every_group_has_the_raters_in_the_order_of_the_whole_file(self):
        north = [("N", i, day, size) for i in range(3) for day, size in [("b", i), ("a", i + 2)]]
        south = [("S", *row) for _, *row in reversed(north)]
        flags = [self.file(lines(*north, *south)), "--long", "2,3,4", "--by", 1, "--json"]
        iccs = json.loads(run(*flags, "--icc")[1])
        self.assertEqual([(row["names"], row["bias"]) for row in iccs], [(["b", "a"], 2)] * 12)
        parts = json.loads(run(*flags)[1])
        found = [(part["raters"], part["by_category"]["0"]["counts"]) for part in parts]
        self.assertEqual(found, [(["b", "a"], [0, 1, 0, 2])] * 2)

    def test_names_stay_text(self):
        content = in_groups({"=1+2": [[1, 1], [0, 1]], "a\x1b[2J": [[1, 1], [0, 1]]})
        self.assertRegex(self.by_site(content)[1], r"\n'=1\+2,3,.*\na\\x1b\[2J,3,")
        self.assertNotIn("\x1b", self.by_site(content, "--report")[1])

    def test_the_report_is_each_parts_own_under_its_name(self):
        tables = {"North": [[20, 5], [10, 15]], "South": [[3, 1], [1, 3]]}
        reports = []
        for site, table in tables.items():
            alone = run(self.file(in_groups({site: table})), "--columns", "a,b", "--report")[1]
            reports.append(f"=== {site} ===\n{alone}")
        self.assertEqual(self.by_site(in_groups(tables), "--report")[1], "\n".join(reports))

    def test_only_the_report_leaves_out_many_measured_values(self):
        path = self.file("site,a,b\n" + "".join(f"N,{n}.5,{n}.5\n" for n in range(13)))
        for split in ([], ["--by", "site"]):
            flags = [path, "--columns", "a,b", "--weights", "interval", *split]
            self.assertNotRegex(run(*flags, "--report")[1], "Category|matrix")
            printed = json.loads(run(*flags, "--json")[1])
            (facts,) = printed if split else [printed]
            self.assertEqual((len(facts["by_category"]), len(facts["matrix"])), (13, 13))

    def test_the_gate_holds_for_every_part_and_names_each_that_fails(self):
        tables = {"good": [[9, 1], [1, 9]], **{site: [[20, 5], [10, 15]] for site in "ABCDE"}}
        self.assertEqual(self.by_site(in_groups(tables), "--min-kappa", 0.4)[::2], (0, ""))
        status, out, err = self.by_site(in_groups(tables), "--min-kappa", 0.5)
        self.assertEqual((status, out.count("\n")), (3, 7))
        verdict = "overall kappa is 0.4, below --min-kappa 0.5"
        self.assertEqual(err.splitlines(), [f"kappa.py: {site}: {verdict}" for site in "ABCDE"])

    def test_each_gate_gives_a_line_to_each_failure_with_the_worst_first(self):
        tables = {site: [[n, 1], [1, 1]] for n, site in zip([5, 4, 1, 3, 2], "ABCDE")}
        content = in_groups(tables) + "P90,F,1,\n"
        status, _, err = self.by_site(content, "--min-items", 8)
        short = re.findall(r"(?m)^kappa.py: (\w): scored (\d) items, below --min-items 8$", err)
        self.assertEqual((status, short), (3, list(zip("FCEDB", "04567"))))
        err = self.by_site(content + "P91,G,1,1\n", "--min-kappa", 0.9)[2]
        self.assertEqual(re.findall(r"(?m)^kappa.py: (\w): .*--min-kappa 0.9$", err), [*"FGCEDBA"])
        self.assertRegex(err, "F: there is nothing .*\n.*G: .* undefined.*\n.*C: .* 0, ")


class Notices(Parts):
    def test_each_part_tells_its_own_losses_and_values(self):
        content = in_groups({site: [[2, 1], [1, 2]] for site in "NSE"})
        err = self.by_site(content + "P20,N,1,\n" + "P21,S,1,\n" * 74)[2]
        self.assertRegex(err, r"^kappa.py: N: skipped 1 item .*\nkappa.py: S: skipped 74 .*\n$")
        err = self.by_site(content + "P20,N,1,NA\nP21,S,1,-99\n")[2]
        self.assertRegex(err, "N: counted 'NA' .*\nkappa.py: S: counted '-99' ")

    def test_the_same_words_share_a_line_that_names_the_first_few(self):
        empty = "".join(f"P9,{site},1,\n" for site in "ABCDEFGHIJ")
        err = self.by_site(in_groups({"N": [[2, 1], [1, 2]]}) + empty)[2]
        self.assertRegex(err, "^kappa.py: A; B; C; D; E; F; G; H and 2 more: .*no item has .*\n$")

    def test_one_that_every_part_has_names_none(self):
        content = "Pilot study\n" + in_groups({"N": [[2, 1], [1, 2]], "S": [[4]]})
        title, undefined = self.by_site(content)[2].splitlines()
        self.assertRegex(title, "^kappa.py: skipped 1 row above the table")
        self.assertRegex(undefined, "^kappa.py: S: kappa is undefined")

    def test_a_marker_need_only_come_in_one_part(self):
        content = in_groups({"N": [[2, 1], [1, 2]], "S": [[2, 1], [1, 2]]})
        for site in "SE":  # E has nothing to score
            flags = [f"{content}P20,{site},1,skip\n", "--missing", "skip"]
            self.assertNotIn("spelling", self.by_site(*flags)[2])
            err = self.by_site(*flags, "--missing", "skpi", "--missing", "skpi")[2]
            self.assertRegex(err, f"^kappa.py: {site}: .*\nkappa.py: no rating is 'skpi', so.*\n$")

    def test_a_parts_json_has_the_notices_of_a_whole_study(self):
        out = self.by_site(in_groups({"N": [[2, 1], [1, 2]]}), "--missing", "skpi", "--json")[1]
        self.assertRegex(json.loads(out)[0]["notices"][0], "no rating is 'skpi'")

    def test_a_listed_label_need_only_come_in_one_part(self):
        content = in_groups({"N": [[2, 1], [1, 2]], "S": [[2, 1, 0], [1, 2, 0], [0, 1, 2]]})
        self.assertEqual(self.by_site(content, "--labels", "0,1,2")[2], "")
        _, out, err = self.by_site(content, "--labels", "0,1,2,3", "--json")
        self.assertEqual(
            err, "kappa.py: no scored item has '3'; such a label has no kappa of its own\n"
        )
        self.assertRegex(json.loads(out)[0]["notices"][0], "no scored item has '2', '3'")

    def test_only_a_whole_study_can_be_the_other_way_round(self):
        def crowd(items):
            cells = [(i, who) for i in range(items) for who in range(20)]
            body = [(i, f"R{who}", i % 2, "yn"[who < i + 5], "yn"[who < 9]) for i, who in cells]
            return self.file(lines(("id", "who", "kind", "x", "y"), *body))

        flags = ["--long", "id,who,*", "--each", "x,y", "--by", "kind"]
        self.assertEqual(run(crowd(6), *flags)[::2], (0, ""))
        self.assertRegex(run(crowd(4), *flags)[2], "^kappa.py: scored 20 raters of only 4 .*\n$")

    def test_groups_on_different_scales(self):
        content = in_groups({"N": [[2, 1], [1, 2]], "S": [[2, 1, 0], [1, 2, 0], [0, 1, 2]]})
        for coefficient in ("ac1", "pabak"):
            flags = ["--coefficient", coefficient]
            self.assertRegex(self.by_site(content, *flags)[2], "different labels.*--labels\n$")
            self.assertNotIn("different", self.by_site(content, *flags, "--labels", "0,1,2")[2])
        self.assertEqual(self.by_site(content)[2], "")

    def test_groups_with_as_many_labels_but_other_ones(self):
        content = in_groups({"N": [[2, 1], [1, 2]], "S": [[0, 0, 0], [0, 2, 1], [0, 1, 2]]})
        self.assertIn("different labels", self.by_site(content, "--coefficient", "ac1")[2])

    def test_groups_of_two_columns_that_look_alike(self):
        path = self.file("year,site,a,b\n" + rows("2020,N,{a},{b}\n2020.0,N,{a},{b}\n"))
        err = run(path, "--columns", "a,b", "--by", "year,site")[2]
        self.assertRegex(err, "groups that look alike.*'2020, N' and '2020.0, N'")

    def test_a_part_with_nothing_to_score_shares_the_files_notices(self):
        err = self.by_site("Pilot\n" + in_groups({"N": [[2, 1], [1, 2]]}) + "P9,S,1,\n")[2]
        self.assertRegex(err, "^kappa.py: skipped 1 row above the table")

    def test_variables_may_have_different_scales(self):
        path = self.file("xa,xb,ya,yb\n1,1,u,u\n2,2,v,v\n1,2,w,u\n")
        done = run(path, "--columns", "*a,*b", "--each", "x,y", "--coefficient", "ac1")
        self.assertEqual(done[::2], (0, ""))

    def test_groups_that_look_alike(self):
        content = in_groups({"North": [[2, 1], [1, 2]], "north": [[2, 1], [1, 2]]})
        self.assertRegex(self.by_site(content)[2], "groups that look alike.*'North' and 'north'")

    def test_a_part_with_nothing_to_score(self):
        content = in_groups({"N": [[9, 1], [1, 9]]}) + "P90,S,1,\n"
        status, out, err = self.by_site(content)
        self.assertEqual((status, out.count("\n")), (0, 2))
        self.assertRegex(err, "^kappa.py: S: left out of the results: .*no item has two ratings")
        status, _, err = self.by_site(content, "--min-kappa", 0.1)
        self.assertEqual(status, 3)
        self.assertIn("S: there is nothing to score", err)

    def test_a_variable_or_a_rater_with_nothing_to_score_is_said_to_be_left_out(self):
        path = self.file("x_a,x_b,y_a,y_b\n" + "1,1,1,\n1,2,2,\n2,2,1,\n2,2,2,\n")
        for kind, kept, lost, *flags in [
            ("variable", "x", "y", "--columns", "*_a,*_b", "--each", "x,y"),
            ("rater", "x_b", "y_b", "--raters", "x_a,x_b,y_b", "--against", "x_a"),
        ]:
            for scoring in ([], ["--form", "ICC2"]):
                with self.subTest(kind, scoring=scoring):
                    status, out, err = run(path, *flags, *scoring, "--json")
                    self.assertEqual((status, [row[kind] for row in json.loads(out)]), (0, [kept]))
                    self.assertRegex(err, f"^kappa.py: {lost}: left out of the results: .*\n$")

    def test_without_results_nothing_is_said_to_be_left_out(self):
        status, _, err = self.by_site("id,site,a,b\nP1,N,1,\nP2,S,,1\n")
        self.assertEqual(status, 1)
        self.assertRegex(err, r"^kappa.py: error: \S*ratings.csv: no item has two ratings")

    def test_a_row_with_no_group_and_no_rating_is_empty(self):
        self.assertEqual(
            self.by_site(in_groups({"N": [[9, 1], [1, 9]]}) + "P90,,,\n")[::2], (0, "")
        )

    def test_unless_blanks_are_kept(self):
        _, out, err = self.by_site(in_groups({"N": [[2, 1], [1, 2]]}) + "P9,,,\n", "--keep-blank")
        self.assertIn("\n(blank),1,", out)
        self.assertIn("line 8: the group is blank", err)

    def test_a_blank_group_is_one_of_its_own_in_every_shape(self):
        items = [(1, "N", "y", "y"), (2, "", "y", "n"), (3, " ", "n", "y"), (4, "N", "n", "n")]
        wide = self.file(lines(("id", "site", "a", "b"), *items))
        other = self.file(lines(("id", "site", "b", "a"), *items), "other.csv")
        ratings = [(i, site, who, two[who]) for who in (0, 1) for i, site, *two in items]
        long = self.file(lines(("id", "site", "who", "a"), *ratings), "long.csv")
        for shape in (
            [wide, "--columns", "a,b"],
            [long, "--long", "id,who,a"],
            [wide, other, "--join", "id,a"],
        ):
            status, out, err = run(*shape, "--by", "site")
            self.assertEqual(status, 0)
            self.assertRegex(out, r"\nN,2,2,cohen,1.000,.*\n\(blank\),2,2,cohen,-1.000,.*\n$")
            self.assertRegex(err, "^kappa.py: .*line 3: the group is blank.*merged cells.*\n$")

    def test_one_of_a_groups_columns_may_be_blank(self):
        path = self.file("year,site,a,b\n2020,,y,y\n2021,,y,n\n")
        out = run(path, "--columns", "a,b", "--by", "year,site")[1]
        self.assertEqual(re.findall('"(.*)"', out), ["2020, (blank)", "2021, (blank)"])


class Errors(Parts):
    def assert_error(self, done, cause):
        self.assertEqual(done[:2], (1, ""))
        self.assertRegex(done[2], f"^kappa.py: error: .*{cause}.*\n$")

    def test_flags_that_do_not_fit(self):
        path = self.file(in_groups({"N": [[2, 1], [1, 2]]}))
        for arguments, cause in [
            ([path, "--columns", "a,b", "--each", "x"], r"needs a \*"),
            (["-", "--columns", "a,*", "--each", "b,c"], "standard input: .*save it to a file"),
            ([path, "--columns", "a,*"], r"'\*' does not exist; a \* needs the command's --each"),
            ([path, "--columns", "*_a,*_b"], "needs the command's --each.*the columns are 1 'id'"),
            ([path, "--columns", "a,*", "--each", "b,b"], "different names"),
            ([path, "--columns", "a,*", "--each", "b,,c"], "different names"),
            ([path, "--columns", "a,*", "--each", "b", "--disagreements"], "--disagreements"),
            ([path, "--columns", "a,*", "--each", "b,c"], "c: .*column 'c' does not exist"),
            ([path, "--columns", "a,b", "--by", "b"], "--by names a column of ratings"),
            ([path, "--columns", "a,b", "--by", "site", "--disagreements"], "--disagreements"),
        ]:
            with self.subTest(arguments):
                self.assert_error(run(*arguments), cause)

    def test_by_or_each_twice_would_lose_parts(self):
        path = self.file("model,prompt,x_a,x_b,y_a,y_b\n" + rows("m,p,{a},{b},{a},{a}\n"))
        for columns, flag, one, other, names in [
            ("x_a,x_b", "--by", "model", "prompt", ['"m, p"']),
            ("*_a,*_b", "--each", "x", "y", ["x", "y"]),
        ]:
            with self.subTest(flag):
                start = path, "--columns", columns, flag
                cause = f"{flag} is repeated, with '{one}', '{other}'; give it once, with commas"
                self.assert_error(run(*start, one, flag, other), cause)
                self.assert_error(run(*start, one, flag, other, flag, one), "is repeated")
                self.assertEqual(run(*start, one, flag, one), run(*start, one))
                advised = run(*start, f"{one},{other}")[1]
                self.assertEqual(re.findall("(?m)^(.*),12,2,cohen", advised), names)

    def test_other_flags_keep_their_last_value(self):
        content = in_groups({"N": [[9, 1], [1, 9]]})  # kappa is 0.8
        self.assertEqual(self.by_site(content, "--min-kappa", 0.9, "--min-kappa", 0.7)[0], 0)
        self.assertEqual(self.by_site(content, "--min-kappa", 0.7, "--min-kappa", 0.9)[0], 3)

    @unittest.skipUnless(os.path.isdir("/dev/fd"), "needs a path for a pipe")
    def test_a_pipe_serves_one_variable_and_no_more(self):
        def piped(each):
            reader, writer = os.pipe()
            self.addCleanup(os.close, reader)
            os.write(writer, b"a,b,c\ny,y,y\nn,n,y\n")
            os.close(writer)
            return run(f"/dev/fd/{reader}", "--columns", "a,*", "--each", each)

        self.assertIn("\nb,2,2,cohen,1.000,", piped("b")[1])
        self.assert_error(piped("b,c"), "once for each name; save it to a file")

    def test_an_error_in_one_part_names_it(self):
        content = in_groups({"N": [[2, 1], [1, 2]]}) + "P8,S,x,y\nP9,S,z,z\n"
        self.assert_error(self.by_site(content, "--weights", "linear"), "S: weights need the order")

    def test_blank_groups_that_leave_nothing_to_score_may_be_merged_cells(self):
        body = "site,id,who,x\nN,1,A,y\n,1,B,y\nN,2,A,n\n,2,B,n\n"
        for more, flags in [("", []), (",2,C,n\n", ["--against", "A"])]:
            flags += ["--long", "id,who,x", "--by", "site"]
            done = run(self.file(body + more), *flags)
            self.assert_error(done, "no item has two ratings.* merged cells, fill the group in")
            done = run(self.file((body + more).replace("\n,", "\nS,")), *flags)
            self.assert_error(done, "no item has two ratings")
            self.assertNotIn("merged", done[2])

    def test_a_blank_group_does_not_hide_identifiers_that_differ(self):
        path = self.file("site,id,who,x\nN,a1,A,y\nN,A-1,B,y\n,a2,A,n\n")
        done = run(path, "--long", "id,who,x", "--by", "site")
        self.assert_error(done, "merged cells.*; identifiers must match .*'a1'.*'A-1'")

    def test_no_part_has_anything_to_score(self):
        for title in ("", "Pilot\n"):  # the error is the cause, and not the first notice
            done = self.by_site(title + "id,site,a,b\n1,N,y,\n2,S,,n\n")
            self.assert_error(done, "no item has two ratings")

    def test_a_rating_given_twice_is_named_with_its_group(self):
        path = self.file("id,site,who,x\n1,N,a,y\n1,S,a,y\n1,S,a,n\n")
        done = run(path, "--long", "id,who,x", "--by", "site")
        self.assert_error(done, "line 4: 'a' rated 'S', '1' twice")

    def test_too_many_groups_are_refused_before_the_rest_is_read(self):
        content = in_groups({site: [[1]] for site in "ABC"}) + "P9,C,0,0,extra\n"
        with mock.patch.object(kappa, "_MAX_PARTS", 2):
            self.assert_error(self.by_site(content), "over 2 parts")

    def test_groups_count_towards_the_limit_on_combinations(self):
        content = in_groups({site: [[1, 1], [1, 1]] for site in "NS"})
        with mock.patch.object(kappa, "_MAX_COMBINATIONS", 7):
            self.assertEqual(run(self.file(content), "--columns", "a,b")[0], 0)
            self.assert_error(self.by_site(content), "line 9: over 7 .*fewer groups")

    def test_too_many_parts(self):
        content = in_groups({site: [[1]] for site in range(10_001)})
        self.assert_error(self.by_site(content), "over 10,000 parts")
        path = self.file("site,a,b,c\nN,y,y,y\nS,y,n,n\n")
        flags = ["--columns", "a,*", "--each", "b,c", "--by", "site"]
        for limit, status in [(3, 1), (4, 0)]:
            with mock.patch.object(kappa, "_MAX_PARTS", limit):
                self.assertEqual(run(path, *flags)[0], status)
