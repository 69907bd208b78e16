"""What the test files share."""

import json
import unittest
import warnings
from pathlib import Path

import kappa

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
STUDY = DATA / "ms-diagnoses.csv"
STUDY_SCALE = ["Certain", "Probable", "Possible", "Doubtful"]
STUDY_TABLE = [[38, 5, 0, 1], [33, 11, 3, 0], [10, 14, 5, 6], [3, 7, 3, 10]]


def stored(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def figures(estimate):
    return estimate.kappa, estimate.observed, estimate.expected


def expand(table):
    """Return the two raters' labels, one per item, for a table of counts."""
    pairs = [(i, j) for i, row in enumerate(table) for j, n in enumerate(row) for _ in range(n)]
    return [first for first, _ in pairs], [second for _, second in pairs]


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
