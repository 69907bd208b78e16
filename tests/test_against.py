"""Scoring each rater against a reference (--against)."""

import csv
import json
import random
import re
from unittest import mock

import kappa
from tests.support import PAIRS, FileCase, lines, rows, run

WIDE = "id,small,gold,large\n" + rows("{i},{b},{a},{a}\n")
GOLD = "id,label\n" + rows("{i},{a}\n")


def column(out, heading):
    return [row[heading] for row in csv.DictReader(out.splitlines())]


class APartIsAStudyOfTwo(FileCase):
    """A study is {rater: {item: label}}. Each shape returns the arguments for some raters."""

    def side_by_side(self, study, raters):
        body = [[item, *(study[rater].get(item, "") for rater in study)] for item in range(20)]
        return [self.file(lines(["id", *study], *body)), "--raters", ",".join(raters)]

    def long(self, study, raters):
        # The others' rows are left empty, so that the lines keep their numbers.
        body = [
            [item, rater, study[rater][item]] if rater in raters else []
            for item in range(20)
            for rater in sorted(study, key="gold".__ne__)
            if item in study[rater]
        ]
        return [self.file(lines(["id", "who", "label"], *body)), "--long", "id,who,label"]

    def joined(self, study, raters):
        paths = [self.file(lines(["id", "x"], *study[r].items()), f"{r}.csv") for r in raters]
        return [*paths, "--join", "id,x"]

    def test_in_every_shape(self):
        rng = random.Random(23)
        for shape in (self.side_by_side, self.long, self.joined) * 8:
            study = {
                rater: {
                    item: rng.choice([*scale, *scale, "NA"])
                    for item in range(20)
                    if item < 2 or rng.random() < 0.8
                }
                for rater, scale in {"Zoe": "124", "gold": "12", "Abe": "123"}.items()
            }
            flags = rng.choice([[], ["--weights", "linear"], ["--coefficient", "ac1"]])
            flags += ["--missing", "NA", "--json"]
            parts = json.loads(run(*shape(study, list(study)), "--against", "gold", *flags)[1])
            self.assertEqual([part["rater"] for part in parts], ["Zoe", "Abe"])
            for part in parts:
                alone = json.loads(run(*shape(study, ["gold", part["rater"]]), *flags)[1])
                if shape == self.joined:  # which item is met first depends on the other files
                    for each in (part, alone):
                        each["notices"] = [re.sub(r"\(first.*", "", n) for n in each["notices"]]
                with self.subTest(shape.__name__, flags=flags):
                    self.assertEqual({key: part[key] for key in alone}, alone)


class Table(FileCase):
    def test_a_row_for_each_other_rater_with_the_reference_first(self):
        flags = [self.file(WIDE), "--raters", "small,gold,large", "--against", "gold"]
        status, out, err = run(*flags)
        self.assertEqual((status, err), (0, ""))
        self.assertRegex(out, r"^rater,n,.*\nsmall,12,2,cohen,0.500,.*\nlarge,12,2,cohen,1.000,")
        small, _ = json.loads(run(*flags, "--json")[1])
        self.assertEqual((small["raters"], small["matrix"]), (["gold", "small"], [[6, 0], [3, 3]]))

    def test_with_variables_and_groups(self):
        body = rows("N,{a},{b},{a},{a}\nS,{a},{a},{a},{b}\n")
        path = self.file("site,x_gold,x_m,y_gold,y_m\n" + body)
        flags = [path, "--raters", "*_m,*_gold", "--each", "x,y", "--by", "site"]
        out = run(*flags, "--against", "*_gold")[1]
        self.assertRegex(out, "^variable,group,rater,n,.*\nx,N,x_m,12,")
        self.assertEqual(column(out, "kappa"), ["0.500", "1.000", "1.000", "0.500"])
        self.assertIn("=== y in S for y_m ===", run(*flags, "--against", "*_gold", "--report")[1])

    def test_a_name_stays_text(self):
        path = self.file(rows("{i},gold,{a}\n{i},=cmd,{b}\n"))
        out = run(path, "--long", "1,2,3", "--against", "gold")[1]
        self.assertEqual(column(out, "rater"), ["'=cmd"])

    def test_a_marker_need_only_come_in_an_item_of_the_reference_alone(self):
        path = self.file(rows("{i},gold,{a}\n{i},m,{b}\n") + "13,gold,skip\n")
        err = run(path, "--long", "1,2,3", "--against", "gold", "--missing", "skip")[2]
        self.assertEqual(err, "kappa.py: skipped 1 item with a missing rating (first '13')\n")

    def test_a_crowd_is_split_without_a_visit_to_every_item_for_every_rater(self):
        body = [(i, who, "yn"[i % 2]) for i in range(200) for who in ("gold", f"R{i // 4}")]
        with mock.patch.object(kappa._Raw, "add", autospec=True, side_effect=kappa._Raw.add) as add:
            _, out, err = run(self.file(lines(*body)), "--long", "1,2,3", "--against", "gold")
        self.assertEqual(column(out, "n"), ["4"] * 50)
        self.assertIn("R0: skipped 196 items with a missing rating (first '4')", err)
        self.assertLess(add.call_count, 500)


class Gates(FileCase):
    def assert_fails_for(self, name, *arguments, cause="no item has two ratings.*reference"):
        for gate in (["--min-kappa", 0.4], ["--min-items", 1]):
            status, out, err = run(*arguments, "--against", "gold", *gate)
            self.assertEqual((status, set(column(out, "rater")) - {"lost"}), (3, {"good"}))
            self.assertRegex(err, f"(?m)^kappa.py: {name}: .*{cause}")
            self.assertRegex(err, f"kappa.py: {name}: [^;]*{gate[0]} {gate[1]}\n$")

    def test_one_model_of_two_stopped(self):
        texts = {"gold": GOLD, "good": GOLD, "stopped": "id,label\n" + rows("{i},{a}\n", PAIRS[:3])}
        flags = [*(self.file(text, f"{name}.csv") for name, text in texts.items()), "--min-items"]
        self.assertEqual(run(*flags, 12)[0], 0)
        status, _, err = run(*flags, 12, "--against", "gold")
        self.assertEqual(status, 3)
        self.assertRegex(err, "kappa.py: stopped: scored 3 items, below --min-items 12\n$")

    def test_a_blank_column_or_a_rater_of_other_items(self):
        wide = self.file("gold,good,lost\n" + rows("{a},{b},\n"))
        self.assert_fails_for("lost", wide, "--raters", "gold,good,lost")
        for last in ("99,lost,yes\n", "1,lost,\n"):
            long = self.file(rows("{i},gold,{a}\n{i},good,{b}\n") + last)
            self.assert_fails_for("lost", long, "--long", "1,2,3")

    def test_a_blank_file(self):
        others = self.file(GOLD, "gold.csv"), self.file(GOLD, "good.csv")
        for content in ("id,label\n", "id,label\n1,\n2,\n"):
            with self.subTest(content):
                self.assert_fails_for("lost", self.file(content, "lost.csv"), *others)
        self.assertRegex(
            run(self.file("", "lost.csv"), *others)[2], "error: .*lost.csv: it is empty"
        )

    def test_a_file_that_cannot_be_read_keeps_its_cause(self):
        gold, good = self.file(GOLD, "gold.csv"), self.file(GOLD, "good.csv")
        for content, cause in [("", "it is empty"), (GOLD.replace(",", " "), ".*--delimiter")]:
            lost, cause = self.file(content, "lost.csv"), f"lost.csv: {cause}"
            self.assert_fails_for("lost", lost, gold, good, cause=cause)
            # Without the reference, or without another rater, nothing is left to score.
            for arguments in ([gold, good, "--against", "lost"], [gold, "--against", "gold"]):
                self.assertRegex(run(lost, *arguments)[2], f"^kappa.py: error: .*{cause}")

    def test_a_damaged_file_is_an_error_and_not_a_shorter_one(self):
        others = self.file(GOLD, "gold.csv"), self.file(GOLD, "good.csv")
        for damage, cause in [("13,yes,no\n", "3 cells"), ('13,"yes\n', "quote")]:
            damaged = self.file(GOLD + damage, "damaged.csv")
            status, out, err = run(*others, damaged, "--against", "gold", "--min-kappa", 0.6)
            self.assertEqual((status, out), (1, ""))
            self.assertRegex(err, f"damaged.csv, line 14: .*{cause}")

    def test_a_blank_file_of_several_variables(self):
        texts = {"gold": rows("{i},{a},{b}\n"), "good": rows("{i},{a},{b}\n"), "lost": ""}
        paths = [self.file(text, f"{name}.csv") for name, text in texts.items()]
        flags = ["--join", "1,*", "--each", "2,3", "--against", "gold", "--min-items", 1]
        status, out, _ = run(*paths, *flags)
        self.assertEqual((status, column(out, "rater")), (3, ["good", "good"]))

    def test_a_rater_who_is_absent_from_one_group(self):
        body = rows("N,{i},gold,{a}\nN,{i},good,{b}\nN,{i},lost,{a}\n")
        without = rows("S,{i},gold,{a}\nS,{i},good,{b}\n")
        for content in (body + without, without + body):
            self.assert_fails_for("S for lost", self.file(content), "--long", "2,3,4", "--by", "1")


class Errors(FileCase):
    def test_flags_that_do_not_fit(self):
        flags = [self.file(WIDE), "--raters", "small,gold,large", "--against"]
        for more, cause in [
            (["Gold"], "'Gold' is no rater; the raters are 'small', 'gold', 'large'"),
            ([""], "'' is no rater"),
            (["gold", "--disagreements"], "leave out .*--against"),
        ]:
            status, out, err = run(*flags, *more)
            self.assertEqual((status, out), (1, ""))
            self.assertRegex(err, cause)

    def test_the_only_file_is_empty(self):
        self.assertIn("it is empty", run(self.file(""), "--long", "1,2,3", "--against", "a")[2])

    def test_raters_count_towards_the_limit_on_parts(self):
        flags = [self.file(WIDE), "--raters", "small,gold,large", "--against", "gold"]
        for limit, status in [(1, 1), (2, 0)]:
            with mock.patch.object(kappa, "_MAX_PARTS", limit):
                self.assertEqual(run(*flags)[0], status)
