"""What the test files share."""

import io
import json
import tempfile
import unittest
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import kappa

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
STUDY = DATA / "ms-diagnoses.csv"
# Krippendorff's worked example, from "Computing Krippendorff's alpha-reliability" (2011).
OBSERVERS = DATA / "four-observers.csv"
STUDY_SCALE = ["Certain", "Probable", "Possible", "Doubtful"]
STUDY_TABLE = [[38, 5, 0, 1], [33, 11, 3, 0], [10, 14, 5, 6], [3, 7, 3, 10]]

PAIRS = [("yes", "yes"), ("yes", "no"), ("no", "no"), ("no", "no")] * 3
# A table of counts with one cell to a row, and the keywords that read it.
CELLS = [("no", "no", 20), ("no", "yes", 5), ("yes", "no", 10), ("yes", "yes", 15)]
BY_NUMBER = {"columns": "1,2", "counts": 3}


def rows(template="{i},{a},{b}\n", pairs=PAIRS):
    return "".join(template.format(i=i, a=a, b=b) for i, (a, b) in enumerate(pairs, 1))


def lines(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def stored(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def figures(estimate):
    return estimate.kappa, estimate.observed, estimate.expected


def expand(table):
    """Return the two raters' labels, one per item, for a table of counts."""
    pairs = [(i, j) for i, row in enumerate(table) for j, n in enumerate(row) for _ in range(n)]
    return [first for first, _ in pairs], [second for _, second in pairs]


def run(*args):
    """Run the command in this process, and return (status, stdout, stderr)."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = kappa.main([str(arg) for arg in args])
    return status, out.getvalue(), err.getvalue()


class Case(unittest.TestCase):
    """Keeps warnings off the screen; tests read `notices`, or use `assertWarns`."""

    def setUp(self):
        catcher = warnings.catch_warnings()
        catcher.__enter__()
        self.addCleanup(catcher.__exit__, None, None, None)
        warnings.simplefilter("ignore", kappa.KappaWarning)

    def refuses(self, pattern):
        return self.assertRaisesRegex(kappa.KappaError, pattern)

    def assert_close(self, actual, expected, within=1e-12):
        self.assertEqual(len(actual), len(expected))
        for got, want in zip(actual, expected):
            self.assertAlmostEqual(got, want, delta=within)

    def assert_notices(self, result, *patterns):
        self.assertEqual(len(result.notices), len(patterns), result.notices)
        for notice, pattern in zip(result.notices, patterns):
            self.assertRegex(notice, pattern)


class FileCase(Case):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, content, name="ratings.csv"):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, content, **options):
        return kappa.read_agreement(self.file(content), **options)

    def assert_reads(self, content, pairs, *notices, **options):
        """Check the pairs and the notices, and that both functions agree on them."""
        with self.subTest(content[:80], **options):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                self.assertEqual(kappa.read_csv_data(self.file(content), **options), pairs)
            result = self.read(content, **options)
            self.assertEqual(result.matrix, kappa.agreement(*zip(*pairs)).matrix)
            self.assert_notices(result, *notices)
            self.assertEqual([str(warning.message) for warning in caught], result.notices)

    def assert_refused(self, content, cause, **options):
        with self.subTest(content[:80], **options), self.refuses(cause):
            self.read(content, **options)
