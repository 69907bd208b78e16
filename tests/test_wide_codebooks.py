"""Many variables share the work on a file, and that changes nothing but the speed."""

import json
import os
import random
from operator import methodcaller
from unittest import mock

import kappa
from tests.support import FileCase, lines, run

ODD_LINES = [
    "",
    "P99",
    "Total,12" + ",9" * 19,
    '"P\n98"' + ",1" * 20,
    "P97" + ",1" * 22,
    'P96,"1',
]


class Codebooks(FileCase):
    def shapes(self, variables, change=lambda text: text):
        """Yield the arguments for one study of 30 items in each of three shapes."""
        draw, names = random.Random(4), [f"v{n}" for n in range(1, variables + 1)]
        each = "--each", f"v1:v{variables}"

        def file(name, header, starts):
            rows = ([*start, *draw.choices("123", k=len(header) - len(start))] for start in starts)
            return self.file(change(lines(header, *rows)), name)

        items = [[f"P{n}"] for n in range(30)]
        wide = file("wide.csv", ["id", *(f"{v}_{who}" for v in names for who in "ab")], items)
        yield wide, "--columns", "*_a,*_b", *each
        long = file("long.csv", ["id", "who", *names], [[*i, who] for i in items for who in "ab"])
        yield long, "--long", "id,who,*", *each
        files = [file(f"{who}.csv", ["id", *names], items) for who in "ab"]
        yield *files, "--join", "id,*", *each

    def calls(self, function, variables):
        """Return how often a function is called in each shape."""
        counts = []
        for arguments in self.shapes(variables):
            with mock.patch.object(kappa, function, wraps=getattr(kappa, function)) as watched:
                self.assertEqual(run(*arguments)[0], 0)
            counts.append(watched.call_count)
        return counts

    def test_small_files_are_cut_as_often_for_any_number_of_variables(self):
        self.assertEqual(self.calls("_cut", 10), self.calls("_cut", 19))

    def test_but_for_each_of_a_few_variables(self):
        wide, long, joined = self.calls("_cut", 8)
        self.assertEqual(self.calls("_cut", 9), [wide + 1, long + 1, joined + 2])

    def test_the_limits_are_on_all_the_files_together(self):
        *_, (ann, *_) = self.shapes(10)
        held = self.calls("_cut", 10)[-1]
        # A file has 31 rows of 11 cells, and 44 different texts.
        cells = 31 * 11 + 20 * (31 + 44)
        for limit, room, more_cuts in [
            ("_MAX_HELD_BYTES", ann.stat().st_size * 2, 0),
            ("_MAX_HELD_BYTES", ann.stat().st_size * 2 - 1, 2 * 10 - 2),
            ("_MAX_HELD_CELLS", cells * 2, 0),
            ("_MAX_HELD_CELLS", cells * 2 - 1, 10),  # the first file is still held
        ]:
            with self.subTest(limit, room=room), mock.patch.object(kappa, limit, room):
                self.assertEqual(self.calls("_cut", 10)[-1], held + more_cuts)

    def surveys(self, *arguments):
        """Return the surveys that a command reads its variables with."""
        with mock.patch.object(kappa, "_read", wraps=kappa._read) as read:
            self.assertEqual(run(*arguments)[0], 0)
        return read.call_args.args[1].values()

    def test_only_the_chosen_names_are_indexed(self):
        *_, joined = self.shapes(3)
        for survey in self.surveys(*joined[:-1], "v1:v2"):
            self.assertEqual(survey.rows_with, {"id": [0], "v1": [0], "v2": [0]})

    def test_a_name_that_was_never_indexed_is_not_taken_for_an_absent_one(self):
        survey = kappa._survey([], iter([(1, "Pilot,\na,b\n1,2\n")]), kappa._Options())
        self.assertEqual(kappa._table_start(survey.indexed(["c"]), {"c"}, None), 1)
        with self.assertRaises(KeyError):
            kappa._table_start(survey.indexed(["c"]), {"a"}, None)

    def test_held_rows_keep_their_line_numbers(self):
        for arguments in self.shapes(10, lambda text: f"Pilot\n\n\n\n{text}"):
            parts = json.loads(run(*arguments, "--json")[1])
            self.assertEqual([part["n"] for part in parts], [30] * 10)

    def test_held_rows_are_cut_at_the_files_separator(self):
        with_commas = [run(*arguments) for arguments in self.shapes(10)]
        self.assertEqual([out.count(",30,2,") for _, out, _ in with_commas], [10] * 3)
        for separator in ";\t|":
            shapes = self.shapes(10, methodcaller("replace", ",", separator))
            self.assertEqual([run(*arguments) for arguments in shapes], with_commas)

    def test_equal_cells_are_held_as_one_text(self):
        wide, *_ = self.shapes(10, lambda text: text.replace(",1", ",yes"))
        (survey,) = self.surveys(*wide)
        texts = {id(cell) for _, cells, _ in survey.held for cell in cells if cell == "yes"}
        self.assertEqual(len(texts), 1)

    def test_stray_quotes_are_noticed_in_held_rows(self):
        def with_stray_quotes(text):
            return text.replace("\nP20,", '\n"P20,', 1).replace("\nP22,", '\nP22",', 1)

        for arguments in self.shapes(10, with_stray_quotes):
            self.assertIn("look for stray quotes", run(*arguments)[2])

    def test_a_file_that_opens_where_it_was_left_is_read_from_its_start(self):
        """On macOS, to open /dev/stdin is to duplicate its descriptor."""
        (path, *flags), *_ = self.shapes(2)
        expected = run(path, *flags)
        with open(path, "rb") as shared:

            def duplicate(_, **options):
                return open(os.dup(shared.fileno()), **options)

            with mock.patch("kappa.open", duplicate, create=True):
                self.assertEqual(run(path, *flags), expected)

    def test_a_variable_does_not_go_through_every_heading(self):
        for few, many in zip(self.calls("_name", 10), self.calls("_name", 100)):
            self.assertLessEqual(many, 10 * few)

    def test_results_notices_and_errors_are_the_same_if_rows_are_not_held(self):
        statuses = set()
        for line in ODD_LINES:
            for arguments in self.shapes(10, lambda text, line=line: f"Pilot\n{text}{line}\n"):
                with mock.patch.object(kappa, "_SAMPLE_LINES", 14):
                    held = run(*arguments, "--json")
                    with mock.patch.object(kappa, "_MAX_HELD_BYTES", 0):
                        self.assertEqual(run(*arguments, "--json"), held, line)
                statuses.add(held[0])
        self.assertEqual(statuses, {0, 1})
