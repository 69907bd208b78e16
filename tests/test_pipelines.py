"""JSON, the list of disagreements, and the gate."""

import json
import math

from kappa import agreement
from tests.support import PAIRS, STUDY, STUDY_SCALE, STUDY_TABLE, FileCase, rows, run


class Json(FileCase):
    def test_the_study(self):
        flags = ["--labels", ",".join(STUDY_SCALE), "--weights", "linear", "--confidence", 0.9]
        printed = json.loads(run(STUDY, "--json", *flags)[1])
        overall, certain = printed.pop("overall"), printed.pop("by_category")["Certain"]
        self.assertEqual([pair["n"] for pair in printed.pop("by_pair")], [149])
        self.assertEqual(
            printed,
            {
                "n": 149,
                "raters": ["column 2", "column 3"],
                "coefficient": "cohen",
                "labels": STUDY_SCALE,
                "weights": "linear",
                "confidence": 0.9,
                "interval_method": "wald",
                "exact_agreement": 64 / 149,
                "matrix": STUDY_TABLE,
                "notices": [],
            },
        )
        keys = {"kappa", "observed", "expected", "se", "se_null", "p_value", "small_counts"}
        self.assertEqual(set(overall), {*keys, "interval"})
        self.assertEqual(set(certain), {*overall, "counts"})
        self.assertEqual(certain["counts"], [38, 6, 46, 59])
        kappa, margin = 0.37973055, 1.6448536 * 0.05166683  # from vcd's kappa and se
        self.assert_close(overall["interval"], (kappa - margin, kappa + margin), 1e-7)

    def test_undefined_is_null_and_notices_go_both_ways(self):
        _, out, err = run(self.file("1,a,a\n2,a,a\n"), "--json")
        printed = json.loads(out)
        self.assertIsNone(printed["overall"]["kappa"])
        self.assertEqual(printed["overall"]["interval"], [None, None])
        self.assertEqual(err, f"kappa.py: {printed['notices'][0]}\n")

    def test_exact_agreement_of_more_raters_is_over_their_pairs(self):
        result = agreement([1, 1], [1, 2], [1, 2], weights="linear", coefficient="alpha")
        self.assertAlmostEqual(result.to_dict()["exact_agreement"], 4 / 6)

    def test_any_label_survives(self):
        labels = [1, "1", (2, 3), math.inf]
        data = agreement(labels, labels).to_dict()
        self.assertEqual(json.loads(json.dumps(data, allow_nan=False)), data)
        self.assertEqual(data["labels"], ["(2, 3)", "1", 1, "inf"])
        self.assertEqual(len(data["by_category"]), 4)

    def test_no_matrix_past_the_grid_limit(self):
        self.assertEqual(len(agreement(range(1000), range(1000)).to_dict()["matrix"]), 1000)
        self.assertIsNone(agreement(range(1001), range(1001)).to_dict()["matrix"])

    def test_outputs_exclude_one_another(self):
        self.assertEqual(run(STUDY, "--json", "--report")[:2], (1, ""))
        self.assertEqual(run(STUDY, "--json", "--disagreements")[:2], (1, ""))


class Disagreements(FileCase):
    def listed(self, content, *flags):
        header, *lines = run(self.file(content), "--disagreements", *flags)[1].splitlines()
        self.assertEqual(header, "line,id,first,second")
        return lines

    def test_a_line_is_where_its_row_starts(self):
        content = 'id,a,b\n\n1,x,x\n"2\nb",x,"y, z"\n 3 ,x,y\n4,x,y\n'
        expected = [r'4,2\nb,x,"y, z"', "6,3,x,y", "7,4,x,y"]
        self.assertEqual(self.listed(content, "--header"), expected)

    def test_only_scored_items_that_differ_once_cleaned(self):
        content = "1,3,3.0\n2,3,\n3,3,9\n4,3,4.0\n5,4 ,4\n"
        self.assertEqual(self.listed(content, "--labels", "3,4"), ["4,4,3,4"])

    def test_a_label_stays_under_its_rater_after_a_gap(self):
        wide = self.file("id,Ann,Bob,Cy\n1,x,x,x\n2,,x,y\n3,y,NA,x\n")
        body = "1,Ann,x\n1,Bob,x\n1,Cy,x\n2,Cy,y\n2,Bob,x\n3,Ann,y\n3,Bob,NA\n3,Cy,x\n"
        long = self.file(body, "long.csv")
        for shape in ([wide, "--raters", "Ann,Bob,Cy"], [long, "--long", "1,2,3"]):
            out = run(*shape, "--missing", "NA", "--disagreements")[1]
            self.assertRegex(out, r"^line,id,Ann,Bob,Cy\n\d,2,,x,y\n\d,3,y,,x\n$")

    def test_no_identifier(self):
        self.assertEqual(self.listed("a,a\na,b\n"), ["2,,a,b"])

    def test_cells_stay_text(self):
        content = "a1,-1,+2.5\n@a2,=1+1,-x\n+a3,\t=A1,\x1b\n"
        expected = ["1,a1,-1,+2.5", "2,'@a2,'=1+1,'-x", r"3,'+a3,'=A1,\x1b"]
        self.assertEqual(self.listed(content, "--no-header"), expected)

    def test_formulas_in_full_width_or_after_a_semicolon(self):
        for cell, safe in [
            ("x;=1+2;@A1", "x;'=1+2;'@A1"),
            ("x; -A1", "x;' -A1"),
            ("x;y=1", "x;y=1"),
            *((f"{sign}A1", f"'{sign}A1") for sign in "\uff1d\uff0b\uff0d\uff20"),
        ]:
            self.assertEqual(self.listed(f"1,a,a\n2,a,{cell}\n"), [f"2,2,a,{safe}"])


class Gate(FileCase):
    def test_the_unrounded_kappa_decides_with_any_output(self):
        for output in ([], ["--report"], ["--json"], ["--disagreements"]):
            status, passed, err = run(STUDY, "--min-kappa", 0.2, *output)
            self.assertEqual((status, err), (0, ""))
            status, failed, err = run(STUDY, "--min-kappa", 0.21, *output)
            self.assertEqual((status, failed), (3, passed))
            self.assertRegex(err, r"0\.2079.*0\.21")

    def test_exactly_the_minimum_passes(self):
        pairs = [("a", "a"), ("b", "b")] * 7 + [("a", "b"), ("b", "a")] * 3  # (0.7 - 0.5) / 0.5
        status, out, _ = run(self.file(rows(pairs=pairs)), "--min-kappa", 0.4)
        self.assertEqual(status, 0)
        self.assertIn("Overall kappa: 0.40", out)

    def test_a_kappa_just_below_the_minimum_fails(self):
        for agree, differ in [(15_995, 4_005), (1_599_999, 400_001)]:  # 0.5995 and 0.599999
            path = self.file(f"a,a,{agree}\na,b,{differ}\nb,a,{differ}\nb,b,{agree}\n")
            statuses = [
                run(path, "--columns", "1,2", "--counts", 3, "--min-kappa", minimum)[0]
                for minimum in (0.599, 0.6)
            ]
            self.assertEqual(statuses, [0, 3])

    def test_a_kappa_below_zero_fails_a_minimum_of_zero_or_more(self):
        for minimum, status in [(0.5, 3), (0, 3), (-1, 0)]:
            done = run(self.file("1,a,b\n2,b,a\n"), "--min-kappa", minimum)
            self.assertEqual(done[0], status)
            self.assertIn("Overall kappa: -1.00", done[1])

    def test_undefined_fails(self):
        self.assertEqual(run(self.file("1,a,a\n"), "--min-kappa", -1)[0], 3)

    def test_a_minimum_that_is_no_kappa(self):
        for minimum in ("60", "nan"):
            self.assertEqual(run(STUDY, "--min-kappa", minimum)[:2], (1, ""))

    def test_too_few_items_fail_and_change_no_output(self):
        for output in ([], ["--report"], ["--json"], ["--disagreements"]):
            printed = run(STUDY, *output)[1]
            self.assertEqual(run(STUDY, "--min-items", 149, *output), (0, printed, ""))
            failure = "kappa.py: scored 149 items, below --min-items 150\n"
            self.assertEqual(run(STUDY, "--min-items", 150, *output), (3, printed, failure))

    def test_either_gate_fails_the_run(self):
        for least_kappa, least_items, status in [(0.2, 149, 0), (0.3, 149, 3), (0.2, 150, 3)]:
            done = run(STUDY, "--min-kappa", least_kappa, "--min-items", least_items)
            self.assertEqual(done[0], status)
        err = run(STUDY, "--min-kappa", 0.3, "--min-items", 150)[2]
        self.assertRegex(err, "--min-kappa 0.3\n.*--min-items 150\n$")

    def test_a_judge_that_stops_halfway_in_every_shape(self):
        human, judge = rows("{i},{a}\n"), rows("{i},{a}\n", PAIRS[:6])
        long = rows("{i},human,{a}\n") + rows("{i},judge,{a}\n", PAIRS[:6])
        for shape in (
            [self.file(rows(pairs=[(a, a * (i < 6)) for i, (a, _) in enumerate(PAIRS)]))],
            [self.file(long, "long.csv"), "--long", "1,2,3"],
            [self.file(human, "human.csv"), self.file(judge, "judge.csv")],
        ):
            self.assertEqual(run(*shape, "--min-kappa", 0.9)[0], 0)
            status, _, err = run(*shape, "--min-kappa", 0.9, "--min-items", 12)
            self.assertEqual(status, 3)
            self.assertRegex(err, "scored 6 items, below --min-items 12\n$")

    def test_a_minimum_that_is_no_count(self):
        for minimum in ("-1", "0.9"):
            self.assertEqual(run(STUDY, "--min-items", minimum)[:2], (1, ""))
        self.assertEqual(run(STUDY, "--min-items", 0)[0], 0)
