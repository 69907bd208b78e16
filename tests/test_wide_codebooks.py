"""Many variables share the work on a file, and that changes nothing but the speed."""

import random
from unittest import mock

import kappa
from tests.support import FileCase, lines, run

ODD_LINES = [
    "",
    "P99",
    "Total,12,9,9,9,9,9",
    '"P\n98",1,1,1,1,1,1',
    "P97,1,1,1,1,1,1,1,1",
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
        self.assertEqual(self.calls("_cut", 2), self.calls("_cut", 9))

    def test_the_limit_is_on_all_the_files_together(self):
        *_, (ann, *_) = self.shapes(2)
        with mock.patch.object(kappa, "_MAX_HELD_BYTES", 10**6):
            held = self.calls("_cut", 2)[-1]
        with mock.patch.object(kappa, "_MAX_HELD_BYTES", ann.stat().st_size + 1):
            self.assertGreater(self.calls("_cut", 2)[-1], held)

    def test_a_variable_does_not_go_through_every_heading(self):
        for few, many in zip(self.calls("_name", 10), self.calls("_name", 100)):
            self.assertLessEqual(many, 10 * few)

    def test_results_notices_and_errors_are_the_same_if_rows_are_not_held(self):
        statuses = set()
        for line in ODD_LINES:
            for arguments in self.shapes(3, lambda text, line=line: f"Pilot\n{text}{line}\n"):
                with mock.patch.object(kappa, "_SAMPLE_LINES", 14):
                    held = run(*arguments, "--json")
                    with mock.patch.object(kappa, "_MAX_HELD_BYTES", 0):
                        self.assertEqual(run(*arguments, "--json"), held, line)
                statuses.add(held[0])
        self.assertEqual(statuses, {0, 1})
