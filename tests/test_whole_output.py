"""One small study's whole report and whole JSON, away from every default, and its warnings."""

import json

import kappa
from tests.support import FileCase, expand, rows, run

TABLE = [[7, 3, 1], [2, 5, 2], [1, 3, 3]]
FLAGS = ["--weights", "linear", "--confidence", 0.9, "--interval-method", "add-one"]

# statsmodels' figures. An interval's ends are its own, on the two tables with an added item.
FIGURES = ("kappa", "observed", "expected", "se", "se_null", "p_value")
PEER = {
    "overall": (0.38436482, 0.74074074, 0.57887517, 0.14392763, 0.14940114, 0.01009076),
    "0": (0.45533141, 0.74074074, 0.52400549, 0.17496178, 0.19186662, 0.01763632),
    "1": (0.21052632, 0.62962963, 0.53086420, 0.18963777, 0.19003599, 0.26793808),
    "2": (0.29213483, 0.74074074, 0.63374486, 0.20756430, 0.19146357, 0.12706004),
}
PEER_INTERVALS = {
    "overall": (0.11701279, 0.63920527),
    "0": (0.11197680, 0.75536306),
    "1": (-0.14143113, 0.54662844),
    "2": (-0.09344187, 0.66425580),
}

REPORT = """\
Raters               column 2, column 3
Items scored         27
Coefficient          Cohen's kappa
Overall kappa        0.384
Weighting            linear
90% interval         0.117 to 0.639 (add-one)
Standard error       0.144
p-value (kappa = 0)  0.0101
Observed agreement   weighted 0.741, exact 0.556
Expected agreement   weighted 0.579
Band                 fair, by Landis and Koch's convention

Category  Kappa     90% interval   Observed  Expected  Both  First  Second
0         0.455   0.112 to 0.755      0.741     0.524     7      4       3
1         0.211  -0.141 to 0.547      0.630     0.531     5      4       6
2         0.292  -0.093 to 0.664      0.741     0.634     3      4       3

Categories are unweighted. Both, First, Second: items given that label by both
raters, by the first only, by the second only.

Confusion matrix: rows are the first rater, columns the second
        0   1  2  Total
0       7   3  1     11
1       2   5  2      9
2       1   3  3      7
Total  10  11  6     27
"""


class WholeOutput(FileCase):
    def printed(self, output):
        status, out, err = run(self.file(rows(pairs=zip(*expand(TABLE)))), output, *FLAGS)
        self.assertEqual((status, err), (0, ""))
        return out

    def test_the_report(self):
        self.assertEqual(self.printed("--report"), REPORT)

    def test_the_json(self):
        printed = json.loads(self.printed("--json"))
        overall = [("overall", printed["overall"]), ("overall", printed["by_pair"][0])]
        for name, estimate in [*overall, *printed["by_category"].items()]:
            with self.subTest(name):
                self.assert_close([estimate.pop(key) for key in FIGURES], PEER[name], 1e-8)
                self.assert_close(estimate.pop("interval"), PEER_INTERVALS[name], 1e-8)
        the_rest = {
            "n": 27,
            "raters": ["column 2", "column 3"],
            "coefficient": "cohen",
            "by_pair": [{"raters": ["column 2", "column 3"], "n": 27, "small_counts": False}],
            "labels": ["0", "1", "2"],
            "weights": "linear",
            "confidence": 0.9,
            "interval_method": "add-one",
            "overall": {"small_counts": False},
            "exact_agreement": 15 / 27,
            "by_category": {
                "0": {"small_counts": False, "counts": [7, 4, 3, 13]},
                "1": {"small_counts": False, "counts": [5, 4, 6, 12]},
                "2": {"small_counts": True, "counts": [3, 4, 3, 17]},
            },
            "matrix": TABLE,
            "notices": [],
        }
        self.assertEqual(printed, the_rest)

    def test_every_function_warns_at_its_caller(self):
        path = self.file("1,a,a\n2,a,a\n")
        for function, arguments in [
            (kappa.read_agreement, [path]),
            (kappa.agreement, [["a"], ["a"]]),
            (kappa.agreement_from_table, [[[2]]]),
            (kappa.compute_kappa, [[[2]]]),
        ]:
            with self.subTest(function.__name__):
                with self.assertWarnsRegex(kappa.KappaWarning, "undefined") as caught:
                    function(*arguments)
                self.assertEqual(caught.filename, __file__)
