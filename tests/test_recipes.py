"""The README's recipes, and its commands for each kind of study, give the right number."""

import csv
import importlib.util
import io
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import unittest
from contextlib import closing

import kappa
from tests.support import DATA, OBSERVERS, PAIRS, ROOT, FileCase, rows, run

README = (ROOT / "README.md").read_text(encoding="utf-8")
CODE = re.findall("(?s)```python\n(.*?)```", README)


def needs(*modules):
    return unittest.skipUnless(all(map(importlib.util.find_spec, modules)), f"needs {modules}")


def evaluate(code, names):
    """Run some lines, and return the value of the last."""
    *steps, last = code.strip().splitlines()
    exec("\n".join(steps), names)
    return eval(last, names)


class InAFolder(FileCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)


@needs("pandas")
class Recipes(InAFolder):
    """Each input has what its recipe could get wrong."""

    def follow(self, title):
        """Run the lines above a block's first comment, and then those under one title."""
        (block,) = [block for block in CODE if f"# {title}" in block]
        preamble, *recipes = block.split("\n\n# ")
        (recipe,) = [recipe for recipe in recipes if recipe.startswith(title)]
        return evaluate(f"{preamble}\n# {recipe}", {})

    def assert_wrote(self, table):
        with open("study.csv", newline="", encoding="utf-8") as file:
            self.assertEqual(list(csv.reader(file)), table)

    def test_every_recipe_has_a_test(self):
        titles = re.findall("(?m)^# (.*)", "".join(CODE))
        self.assertEqual(len(titles), len([name for name in dir(self) if "test_recipe_" in name]))

    @needs("openpyxl")
    def test_recipe_for_a_workbook(self):
        import openpyxl

        book = openpyxl.Workbook()
        for row in [["01", "None", "None"], [2, "NA", None], [3, 1, "01"]]:
            book.active.append(row)
        book.save("study.xlsx")
        self.follow("A workbook")
        self.assert_wrote([["01", "None", "None"], ["2", "NA", ""], ["3", "1", "01"]])

    def test_recipe_for_tokens(self):
        self.file('"\tO\tO\nnull\tNA\tO\n\n,\tO\tB\n"\tO\tO\n', "tokens.tsv")
        self.follow("Tokens")
        self.assert_wrote([['"', "O", "O"], ["null", "NA", "O"], [",", "O", "B"], ['"', "O", "O"]])

    def test_recipe_for_json_lines(self):
        records = [
            {"id": "007", "a": "01", "model": {"score": 0.3}},
            {"id": "7", "a": "1", "model": {"score": None}},
        ]
        self.file("".join(json.dumps(record) + "\n\n" for record in records), "study.jsonl")
        self.follow("JSON Lines")
        self.assert_wrote([["id", "a", "model.score"], ["007", "01", "0.3"], ["7", "1", ""]])

    def test_recipe_for_a_log(self):
        first = "01,Ann,None\n1,Ann,None\n1,Bob,None\n1,Ann,keep\n01,Bob,keep\n"
        self.file(
            "id,rater,decision\n" + first + "01,Bob,None\nNA,Ann,keep\nNA,Bob,keep\n", "log.csv"
        )
        self.follow("A log")
        result = kappa.read_agreement("study.csv", long="id,rater,decision")
        self.assertEqual((result.labels, result.matrix), (["None", "keep"], [[1, 0], [1, 1]]))

    def test_recipe_for_codes_applied(self):
        codes = "01,Ann,cost\n01,Ann,cost\n01,Bob,cost\n1,Ann,cost\n1,Ann,time\nNA,Bob,time\n"
        self.file("id,rater,code\n" + codes, "codes.csv")
        self.file("id\n01\n1\nuncoded\n", "units.csv")
        self.follow("A row for each code")
        (command,) = re.findall("`(study.csv --long.*?)`", README)
        cost, time = json.loads(run(*shlex.split(command), "--json")[1])
        self.assertEqual([cost["matrix"], time["matrix"]], [[[2, 0], [1, 1]], [[2, 1], [1, 0]]])

    def test_recipe_for_raters_in_rows(self):
        with OBSERVERS.open(newline="") as file:
            self.file("".join(", ".join(row) + "\n" for row in zip(*csv.reader(file))), "study.csv")
        result = self.follow("Raters in rows")
        self.assertEqual((result.raters, result.n), (list("ABCD"), 11))
        self.assertEqual(round(result.kappa, 3), 0.762)  # irrCAC's, without the lone rating

    def test_recipe_for_groups(self):
        north = rows("{i},NA,{a},{b}\n").replace("no", "None")
        self.file("id,site,Ann,Bob\n" + north + "1,EU,01,1\n2,EU ,1,01\n3,EU,1,\n", "study.csv")
        kappas = {site: result.kappa for site, result in self.follow("Each group").items()}
        self.assertEqual(kappas, {"NA": 0.5, "EU": -1})

    def test_recipe_for_stacked_variables(self):
        # Each variable has a kappa of 0.5. Stacked, 3/4 agree, and chance gives 1/4.
        body = rows("{i},{a},{b}_,{a}_,{b}\n")
        self.file("id,topic_ann,tone_bob,tone_ann,topic_bob\n" + body, "study.csv")
        result = self.follow("All variables stacked")
        self.assertEqual(result.n, 24)
        self.assertAlmostEqual(result.kappa, 2 / 3)

    def test_recipe_for_several_labels(self):
        body = "1,cost;time,time; cost\n2,cost,costly\n3,time,time\n4,None,NA\n5,cost, \n6,,\n"
        self.file("id,Ann,Bob\n" + body, "study.csv")
        result = self.follow("One of several labels")
        self.assertEqual((result.n, result.kappa), (4, 0.5))

    def test_recipe_where_blank_is_no_code(self):
        # 3 of 5 agree. Ann has cost 3 times and Bob once, so chance is (3 * 1 + 2 * 4) / 25.
        body = "1,cost;time,time; cost\n2,cost,costly\n3,time,time\n4,cost, \n5,,\n"
        self.file("id,Ann,Bob\n" + body, "study.csv")
        result = self.follow("The same, where blank")
        self.assertEqual(result.n, 5)
        self.assertAlmostEqual(result.kappa, (15 - 11) / (25 - 11))

    def test_recipe_for_counts_per_item(self):
        # The items agree on 1, 1/3 and 1 of their pairs. The mean share of yes is 5/9.
        self.file("id,yes,no\n1,2,\n2,2,1\n3,0,4\n", "study.csv")
        self.assertAlmostEqual(self.follow("Counts per").kappa, (7 / 9 - 41 / 81) / (1 - 41 / 81))
        # Two raters, who cannot be told apart: 3/4 agree, and the share of yes is 3/8.
        self.file("id,yes,no\n1,2.0,0\n2,1.0,1\n3,,2\n4,0.0,2\n", "study.csv")
        self.assertAlmostEqual(self.follow("Counts per").kappa, 7 / 15)


class WithoutPandas(InAFolder):
    def sql_recipe(self):
        """Fill a database, with one row per rating at first, and return the recipe's commands."""
        (commands,) = re.findall("(?s)```sh\n(.*?)```", README)
        (pivot,) = re.findall("`(MAX.*?)`", README)
        body = [(1, 1), (1, 2), (2, 2), (2, 2), (None, 2), (None, None)] * 3
        with closing(sqlite3.connect("study.db", isolation_level=None)) as db:
            db.execute("CREATE TABLE long (item, rater, label)")
            for item, pair in enumerate(body):
                db.execute(
                    "INSERT INTO long VALUES (?1, 'Ann', ?2), (?1, 'Bob', ?3)", (item, *pair)
                )
            columns = f"{pivot} AS a, {pivot.replace('Ann', 'Bob')} AS b"
            db.execute(f"CREATE TABLE ratings AS SELECT {columns} FROM long GROUP BY item")
        shutil.copy(kappa.__file__, ".")
        return commands.replace("python3", shlex.quote(sys.executable))

    def assert_scored_the_database(self, command, piped=None):
        done = subprocess.run(command, shell=True, input=piped, capture_output=True, text=True)
        self.assertIn("Overall kappa: 0.50", done.stdout)
        self.assertRegex(done.stderr, "^kappa.py: skipped 6 items .*\n$")

    def test_the_sql_recipe_on_the_querys_result(self):
        engine, command = self.sql_recipe().split("|")
        with closing(sqlite3.connect("study.db")) as db:
            result, text = db.execute(shlex.split(engine)[-1]), io.StringIO()
            csv.writer(text).writerows([[name for name, *_ in result.description], *result])
        self.assert_scored_the_database(command, text.getvalue())

    def test_the_sql_recipe_where_a_gap_is_printed_as_null(self):
        _, command = self.sql_recipe().split("|")
        self.assert_scored_the_database(command, "a,b,n\n1,1,3\n1,2,3\n2,2,6\nNULL,2,6\n")

    def test_punctuation_for_missing_as_it_is_typed(self):
        flags = re.findall('`(--missing ".*?)`', README)
        gaps = [("?", "yes"), ("(blank)", "no"), ("no", "--")]
        self.file(rows(pairs=PAIRS + gaps), "study.csv")
        self.file("", "x")  # which a ? without quotes would match
        command = shlex.join([sys.executable, kappa.__file__, "study.csv", "--overall"])
        done = subprocess.run(
            " ".join([command, *flags]), shell=True, capture_output=True, text=True
        )
        self.assertIn("Overall kappa: 0.50", done.stdout)
        self.assertRegex(done.stderr, "^kappa.py: skipped 3 items .*\n$")

    def test_groups_of_several_columns(self):
        (flags,) = re.findall("`(--by site,.*?)`", README)
        path = self.file("site,year,a,b\n" + rows("N,2020,{a},{b}\nN,2021,{a},{a}\n"))
        out = run(path, "--columns", "a,b", *shlex.split(flags))[1]
        self.assertRegex(out, '\n"N, 2020",12,2,cohen,0.500,.*\n"N, 2021",12,2,cohen,1.000,')

    def test_the_command_for_a_typed_table(self):
        (command,) = re.findall("`(table.csv --columns 1.*?)`", README)
        self.file("yes,yes,20\nyes,no,5\nno,yes,10\nno,no,15\n", "table.csv")
        _, out, err = run(*shlex.split(command))
        self.assertEqual((out.count(": 0.40 "), err), (2, ""))

    def test_the_icc_of_a_retest(self):
        (flags,) = re.findall("`(--long id,trial.*?)`", README)
        body = "".join(f"{i},Ann,{trial},{i + trial}\n" for i in range(3) for trial in (1, 2))
        out = run(self.file("id,rater,trial,size\n" + body), *shlex.split(flags))[1]
        self.assertIn("Ann,ICC2,agreement,single,3,2,0.667,", out)  # mean squares 2, 3/2 and 0

    @needs("pandas")
    def test_the_icc_of_a_frame(self):
        import pandas

        (call,) = re.findall(r"`(agreement\(frame, .*?icc\(\))`", README)
        frame = pandas.read_csv(DATA / "four-judges.csv")[list("ABCD")]
        rows = eval(call, {"agreement": kappa.agreement, "frame": frame})
        self.assertAlmostEqual(rows[1]["icc"], 0.29, 2)  # Shrout and Fleiss's

    @unittest.skipUnless(shutil.which("sqlite3"), "needs the sqlite3 command")
    def test_the_sql_recipe_as_it_is_typed(self):
        self.assert_scored_the_database(self.sql_recipe())

    def test_the_commands_for_each_kind_of_study(self):
        pairs = [("low", "low"), ("low", "high"), ("high", "high"), ("high", "high")]
        head = "id,site,Ann,Bob,Cy,Eve,topic_ann,topic_bob,tone_ann,tone_bob\n"
        self.file(head + rows("{i},N,{a},{b},,,{a},{b},{a},{b}\n", pairs), "study.csv")
        long = rows("{i},Ann,{a},{a},{a},{a}\n{i},Bob,{b},{b},{b},{b}\n", pairs)
        sized = long.replace("low\n", "1.5\n").replace("high\n", "7\n")
        self.file("id,rater,topic,tone,frame,size\n" + sized, "ratings.csv")
        self.file("id,topic,tone\n" + rows("{i},{a},{a}\n", pairs), "ann.csv")
        self.file("id,topic,tone\n" + rows("{i},{b},{b}\n", pairs), "bob.csv")
        self.file("Ann,Bob,count\nlow,low,1\nlow,high,1\nhigh,high,2\n", "table.csv")
        commands = re.findall(r"(?m)^\|.*\| `(\w+\.csv .*)` \|$", README)
        self.assertEqual(len(commands), 12)
        for command in commands:
            printed = json.loads(run(*shlex.split(command), "--json")[1])
            if "--form" in command:  # in steps, the mean squares are 11/24, 1/8 and 1/8
                self.assertAlmostEqual(printed[0]["icc"], 4 / 7)
                continue
            for part in printed if isinstance(printed, list) else [printed]:
                self.assertAlmostEqual(part["overall"]["kappa"], 0.5, msg=command)
