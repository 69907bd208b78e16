"""The reader's shortcut changes nothing but the speed."""

import json
import random
from unittest import mock

import kappa
from tests.support import PAIRS, FileCase, rows, run

ODD_LINES = [
    *["", ",,", "7,,", "7,yes,", "7", "7,yes", ",yes,no", "7, yes,no", "7,Yes,no", "7,NA,no"],
    *["7,yes,no,", "7,yes,no,no", "id,first,second", "Total,12,9", "7\x0c,yes,no", "7;yes;no"],
    *['"7,8",yes,no', '"7\n8,yes,no\n9",yes,no', '7,"yes,no', '7,"yes","no"'],
    *['"7","yes,no"', '"7,yes","no"', '"7"," yes","no"', '"","",""', '"7","""yes""","no"', '"7","'],
]
FLAGS = [[], [], ["--keep-blank"], ["--missing", "NA"], ["--columns", "2,3"], ["--columns", "3,2"]]


def draw_file(rng):
    pairs = [rng.choices(["yes", "no"], k=2) for _ in range(rng.randint(5, 120))]
    lines = rows(rng.choice(["{i},{a},{b}\n", '"{i}","{a}","{b}"\n']), pairs).splitlines()
    for line in rng.choices(ODD_LINES, k=rng.choice([0, 1, 3])) * rng.choice([1, 4]):
        lines.insert(rng.randint(0, len(lines)), line)
    top = rng.choice([[], ["id,first,second"], ["Pilot"] * 9 + ["id,first,second"]])
    return rng.choice(["\n", "\r\n"]).join(top + lines).replace(",", rng.choice(",,;\t| "))


class Shortcut(FileCase):
    def test_results_notices_and_lines_are_the_same_without_it(self):
        rng, shortcut, taken = random.Random(11), kappa._shortcut, 0

        def watched(blocks, *others):
            nonlocal taken
            blocks = list(blocks)
            taken += len(blocks)
            for block in shortcut(iter(blocks), *others):
                taken -= 1
                yield block

        for _ in range(400):
            text = draw_file(rng)
            spaces = ["--delimiter", " "] if "1 " in text.replace('"', "") else []
            args = [self.file(text), "--json", *rng.choice(FLAGS), *spaces]
            with mock.patch.multiple(kappa, _SAMPLE_LINES=14, _shortcut=lambda blocks, *_: blocks):
                plain = run(*args)
                with mock.patch.multiple(kappa, _BLOCK_CHARACTERS=20, _shortcut=watched):
                    self.assertEqual(run(*args), plain, text)
        self.assertGreater(taken, 1000)  # blocks that never reached the reader

    def test_a_line_that_starts_with_a_space_has_no_identifier(self):
        path = self.file(rows("{i} {a} {b}\n", PAIRS * 2000) + " yes no\n")
        _, out, err = run(path, "--delimiter", " ", "--json")
        self.assertEqual(json.loads(out)["n"], 24_000)
        self.assertIn("line 24001: a cell is missing", err)
